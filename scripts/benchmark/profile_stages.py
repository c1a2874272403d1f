#!/usr/bin/env python3
"""Profiles a T5 batch by stage with perf, and sets its dense products against the machine's peak.

Needs linux-perf, and the build that scripts/test.sh makes.
"""

import argparse
import json
import re
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import sentencepiece
from huggingface_hub import hf_hub_download

BUILD = Path(__file__).resolve().parents[2] / "build"
DENSE = "dense products, the screen's included"
STAGES = {
    DENSE: r"Dense<",
    "sparse products": r"Sparse<",
    "quantising inputs": r"Quantising<|Int8Linear",
    "attention": r"Cache<|softmax|Attention|split_tokens|KeyValues|PositionBias",
    "shortlist and exact logits": r"Logits<|ScreenedHead|choose_candidates",
    "norms, activations, residuals": r"Rows<|Matrix|Norm|FeedForward|Tensor::read",
    "text, search, memory, the system": r"",
}


def dense_multiply_adds(model: str, sources: list[str], targets: list[str]) -> int:
    config = json.loads(Path(hf_hub_download(f"google-t5/{model}", "config.json")).read_text())
    pieces = sentencepiece.SentencePieceProcessor(
        model_file=hf_hub_download(f"google-t5/{model}", "spiece.model")
    )
    width, layers = config["d_model"], config["num_layers"]
    # Either side does six square products and one expansion in each layer.
    body = layers * width * (6 * width + config["d_ff"])
    screen = width // 4 * (width + config["vocab_size"])
    read = sum(len(pieces.encode(f"translate English to French: {line}")) + 1 for line in sources)
    written = sum(len(pieces.encode(line)) + 1 for line in targets)
    return body * read + (body + screen) * written


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("-m", "--model", choices=["t5-small", "t5-base"], default="t5-small")
    args = parser.parse_args()

    command = [str(BUILD / "regard"), "--quiet", "-m", args.model, "-i", str(args.text)]
    start = time.perf_counter()
    targets = subprocess.check_output(command, text=True).splitlines()
    seconds = time.perf_counter() - start
    peak = subprocess.check_output([BUILD / "tests" / "peak"], text=True)
    with tempfile.NamedTemporaryFile() as data:
        subprocess.run(
            ["perf", "record", "-o", data.name, *command], capture_output=True, check=True
        )
        report = ["perf", "report", "-i", data.name, "--stdio", "-n", "--sort", "symbol"]
        rows = re.findall(r"% +(\d+) +(.*)", subprocess.check_output(report, text=True))
    samples: Counter[str] = Counter()
    for count, symbol in rows:
        samples[next(name for name, part in STAGES.items() if re.search(part, symbol))] += int(
            count
        )

    for stage in STAGES:
        print(f"| {stage} | {samples[stage] / samples.total():.0%} |")
    work = dense_multiply_adds(args.model, args.text.read_text().splitlines(), targets)
    rate = work / seconds / 1e9
    print(f"{rate:.0f} GMAC/s over the whole process")
    if peak:
        share = rate / float(peak)
        within = share * samples.total() / samples[DENSE]
        print(
            f"peak {peak.strip()} GMAC/s: {share:.0%} overall, {within:.0%} in the dense products"
        )


if __name__ == "__main__":
    main()
