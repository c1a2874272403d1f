#!/usr/bin/env python3
"""Runs regard and CTranslate2 int8 in turn on the same text, and prints the ratios.

    scripts/benchmark/benchmark.py TEXT_FILE [-m t5-small] [--lines 1000]
        [--work batch beam pipe start]

regard is timed as a whole process with its default options. CTranslate2 is timed while it
translates, without start-up, except for `start`, where both are whole processes. Each figure is
the median of --runs alternating runs. The work `fp32` sets regard's reference path against
Transformers. `-m FOLDER` takes a Marian checkpoint whose max_length fixes the output's length.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"
HUB_NAMES = {name: f"google-t5/{name}" for name in ["t5-small", "t5-base", "t5-large"]}
# The default model has t5-base's shape, so the peer runs t5-base in its place.
HUB_NAMES["regard-en-fr"] = HUB_NAMES["t5-base"]
WORK = {
    "batch": "batch, greedy",
    "beam": "batch, beam 4",
    "pipe": "one sentence at a time",
    "start": "start to first translation",
    "fp32": "fp32 against Transformers",
}


@dataclass
class Run:
    seconds: float
    megabytes: float
    reported_seconds: float  # the peer's own figure for its translating time


def run(command: list[str], lines: list[str], one_by_one: bool, env: dict[str, str]) -> Run:
    with tempfile.TemporaryDirectory() as name:
        source, errors, memory = (Path(name) / file for file in ("source", "errors", "memory"))
        source.write_text("".join(lines), encoding="utf-8")
        with source.open() as source_file, errors.open("w") as error_file:
            start = time.perf_counter()
            process = subprocess.Popen(
                ["/usr/bin/time", "-f", "%M", "-o", str(memory), *command],
                stdin=subprocess.PIPE if one_by_one else source_file,
                stdout=subprocess.PIPE,
                stderr=error_file,
                encoding="utf-8",
                env=env,
            )
            assert process.stdout is not None
            answers = []
            if process.stdin is not None:
                for line in lines:
                    process.stdin.write(line)
                    process.stdin.flush()
                    answers.append(process.stdout.readline())
                process.stdin.close()
            answers += process.stdout.readlines()
            status = process.wait()
            seconds = time.perf_counter() - start
        messages = errors.read_text()
        if status != 0 or len(answers) != len(lines):
            sys.exit(f"{command[0]} failed:\n{messages}")
        _, found, reported = messages.rpartition("translating seconds:")
        return Run(seconds, int(memory.read_text()) / 1024, float(reported) if found else seconds)


def converted_model(model: str, folder: Path) -> Path:
    target = folder / f"ct2-{Path(HUB_NAMES.get(model, model)).name}"
    if not target.exists():
        pieces = "spiece.model" if model in HUB_NAMES else "source.spm"
        converter = Path(sys.executable).with_name("ct2-transformers-converter")
        options = ["--quantization", "int8", "--output_dir", str(target), "--copy_files", pieces]
        subprocess.run([converter, "--model", HUB_NAMES.get(model, model), *options], check=True)
    return target


def compare(work: str, args: argparse.Namespace, text: list[str]) -> str:
    count = {"pipe": args.pipe_lines, "start": 1}.get(work, args.lines)
    # Evenly spaced through the file. Past its end the lines are numbered, so none is a repeat.
    lines = list(islice(cycle(text[:: max(1, len(text) // count)]), count))
    lines = [
        line if i < len(text) else f"In part {i // len(text)}, {line}"
        for i, line in enumerate(lines)
    ]
    shared = ["--to", args.to] + (["--beam", "4"] if work == "beam" else [])
    ours = [str(args.regard.resolve()), "-m", args.model, "--quiet", *shared] + ["--raw"] * args.raw
    ours += ["--draft", args.draft] if args.draft else []
    peer = [sys.executable, str(HERE / "benchmark_peer.py"), *shared]
    if work == "fp32":
        ours += ["--precision", "fp32"]
        peer += ["--transformers", HUB_NAMES.get(args.model, args.model)]
    else:
        peer += [str(converted_model(args.model, args.folder))]
        peer += ["--one-by-one"] * (work in ("pipe", "start"))
        if args.model not in HUB_NAMES:
            peer += ["--length-of", args.model]
    env = dict(os.environ)
    if args.avx2:
        env |= {"REGARD_ISA": "avx2", "CT2_FORCE_CPU_ISA": "AVX2"}
        env |= {"ONEDNN_MAX_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}

    run(ours, lines[:1], False, env)  # downloads and packs, if it must
    pairs = [
        (run(ours, lines, work == "pipe", env), run(peer, lines, work == "pipe", env))
        for _ in range(args.runs * (3 if work == "start" else 1))
    ]
    our_time = statistics.median(mine.seconds for mine, _ in pairs)
    peer_time = statistics.median(
        theirs.seconds if work == "start" else theirs.reported_seconds for _, theirs in pairs
    )
    our_memory = max(mine.megabytes for mine, _ in pairs)
    peer_memory = max(theirs.megabytes for _, theirs in pairs)
    speed = f"{our_time:.3f} | {peer_time:.3f} | {peer_time / our_time:.2f}x"
    memory = f"{our_memory:.0f} | {peer_memory:.0f} | {our_memory / peer_memory:.2f}"
    return f"| {WORK[work]} | {count} | {speed} | {memory} |"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("text", type=Path, help="English, one line for each sentence")
    parser.add_argument("-m", "--model", default="t5-small")
    parser.add_argument("--to", default="fr")
    parser.add_argument("--work", nargs="+", choices=WORK, default=list(WORK)[:4])
    parser.add_argument("--lines", type=int, default=1000)
    parser.add_argument("--pipe-lines", type=int, default=60)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--raw", action="store_true", help="time regard without text handling")
    parser.add_argument("--draft", help="regard's draft model, or none")
    parser.add_argument("--avx2", action="store_true", help="hold both to AVX2")
    parser.add_argument("--regard", type=Path, default=BUILD / "regard")
    parser.add_argument("--folder", type=Path, default=BUILD / "benchmark")
    args = parser.parse_args()

    text = args.text.read_text(encoding="utf-8").removesuffix("\n").split("\n")
    print("| work | lines | regard, s | peer, s | speed | regard, MB | peer, MB | memory |")
    print("|---|---|---|---|---|---|---|---|")
    for work in args.work:
        print(compare(work, args, [line + "\n" for line in text]), flush=True)


if __name__ == "__main__":
    main()
