#!/usr/bin/env python3
"""Measures what text handling does for quality, against the same model with --raw.

    scripts/evaluate/evaluate.py CORPUS [SET...] [--model NAME] [--lines N] [--keep FOLDER]

docs/quality.md describes the sets and the files that CORPUS must hold.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sacrebleu

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "train"))
from address import Address, AddressReader

Pairs = list[tuple[str, str]]
Result = dict[str, Any]

PLACEHOLDER = re.compile(r"\{\{[^{}]*\}\}|\$?\{[^{}]*\}|%(?:\d\$|\(\w+\))?[sd]|https?://\S*\w")
SAMPLE_PLACEHOLDERS = ["%1$s", "%2$d", "{name}", "{0}", "{{user}}", "${HOME}", "https://a.org/b"]


@dataclass
class Translator:
    binary: Path
    flags: list[str]
    with_raw: bool

    def run(self, lines: list[str], *flags: str) -> list[Result]:
        command = [str(self.binary), *self.flags, "--quiet", "--jsonl", *flags]
        text = "".join(line + "\n" for line in lines)
        done = subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True)
        return [json.loads(line) for line in done.stdout.splitlines()]


def lines_of(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def parallel(name: str) -> Callable[[Path], Pairs]:
    def read(corpus: Path) -> Pairs:
        english, french = (lines_of(corpus / "mt" / f"{name}.{code}") for code in ("en", "fr"))
        return list(zip(english, french, strict=True))

    return read


def three_sentences(corpus: Path) -> Pairs:
    pairs = parallel("flores200-devtest")(corpus)
    triples = zip(pairs[::3], pairs[1::3], pairs[2::3], strict=False)
    return [(" ".join(e for e, _ in each), " ".join(f for _, f in each)) for each in triples]


def interface_strings(corpus: Path) -> Pairs:
    pairs = []
    for path in sorted((corpus / "files" / "json").glob("*.en.json")):
        english = json.loads(path.read_bytes())
        french = json.loads(path.with_name(path.name.replace(".en.", ".fr.")).read_bytes())
        pairs += [(text, french[key]) for key, text in english.items() if key in french]
    return [pair for pair in pairs if "\n" not in pair[0] + pair[1]]


def capitals(corpus: Path) -> Pairs:
    return [(e.upper(), f.upper()) for e, f in parallel("tatoeba-sample")(corpus)]


def with_placeholders(corpus: Path) -> Pairs:
    """Everyday sentences in which a seeded choice of words became placeholders."""
    rng = random.Random(0)
    pairs = []
    for english, french in parallel("tatoeba-sample")(corpus):
        words = english.split()
        places = rng.sample(range(len(words)), min(len(words), rng.randint(1, 3)))
        for place, placeholder in zip(places, rng.sample(SAMPLE_PLACEHOLDERS, 3), strict=False):
            words[place] = placeholder
        pairs.append((" ".join(words), french))
    return pairs


SETS: dict[str, Callable[[Path], Pairs]] = {
    "flores": parallel("flores200-devtest"),
    "news2013": parallel("newstest2013"),
    "news2014": parallel("newstest2014"),
    "tatoeba": parallel("tatoeba-sample"),
    "informal": parallel("rocs-mt-raw"),
    "dialogue": parallel("dialogue"),
    "three": three_sentences,
    "interface": interface_strings,
    "capitals": capitals,
    "placeholders": with_placeholders,
}


def scores(results: list[Result], references: list[str]) -> str:
    texts = [result["translation"] for result in results]
    bleu = sacrebleu.corpus_bleu(texts, [references]).score
    return f"BLEU {bleu:.2f}  chrF {sacrebleu.corpus_chrf(texts, [references]).score:.2f}"


def placeholders_kept(results: list[Result]) -> str:
    wanted = kept = 0
    for result in results:
        for placeholder, count in Counter(PLACEHOLDER.findall(result["source"])).items():
            wanted += count
            text = result["translation"]
            kept += count * (text.count(placeholder) == result["source"].count(placeholder))
    return f"  placeholders {kept}/{wanted}" if wanted else ""


def by_confidence(results: list[Result], references: list[str]) -> str:
    """chrF of each fifth of the lines, the least confident first, and of the flagged lines."""

    def chrf(rows: list[tuple[Result, str]]) -> str:
        texts = [result["translation"] for result, _ in rows]
        return f"{sacrebleu.corpus_chrf(texts, [[reference for _, reference in rows]]).score:.1f}"

    rows = sorted(zip(results, references, strict=True), key=lambda row: row[0]["confidence"])
    fifths = [chrf(rows[i * len(rows) // 5 : (i + 1) * len(rows) // 5]) for i in range(5)]
    flagged = [row for row in rows if row[0]["warnings"]]
    return " ".join(fifths) + (f"; {len(flagged)} flagged: {chrf(flagged)}" if flagged else "")


def compare(name: str, pairs: Pairs, translator: Translator, keep: Path | None) -> None:
    sources, references = [e for e, _ in pairs], [f for _, f in pairs]
    print(f"{name}, {len(pairs)} lines")
    for label, flags in [("raw", ["--raw"])] * translator.with_raw + [("default", [])]:
        results = translator.run(sources, *flags)
        print(f"  {label:8}{scores(results, references)}{placeholders_kept(results)}", flush=True)
        if keep:
            rows = ({**r, "reference": f} for r, f in zip(results, references, strict=True))
            text = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
            (keep / f"{name}.{label}.jsonl").write_text(text, encoding="utf-8")
    print(f"  chrF by confidence: {by_confidence(results, references)}")


def count_address(lines: list[str], translator: Translator) -> None:
    """Of the translations that say tu or vous, the share that say only the one asked for."""
    for formality, wanted in [("formal", Address.VOUS), ("informal", Address.TU)]:
        texts = [each["translation"] for each in translator.run(lines, "--formality", formality)]
        found = Counter(AddressReader([]).read(text, imperatives=False) for text in texts)
        addressed = len(texts) - found[Address.NONE]
        print(f"address, {formality}: {found[wanted]} of {addressed}")


def count_sentence_cases(corpus: Path, splitter: Path) -> None:
    cases = [json.loads(line) for line in lines_of(corpus / "sentences/golden-rules-en.jsonl")]
    text = "".join(case["text"] + "\n" for case in cases)
    done = subprocess.run([splitter], input=text.encode(), stdout=subprocess.PIPE, check=True)
    found = [line.split("\t")[:-1] for line in done.stdout.decode().splitlines()]
    right = sum(case["sentences"] == parts for case, parts in zip(cases, found, strict=True))
    print(f"sentences: {right} of {len(cases)} cases")


def time_text_handling(lines: list[str], translator: Translator) -> None:
    """Runs alternate, so that a busy machine slows both alike."""
    ratios = []
    for _ in range(5):
        seconds = []
        for flags in (["--raw"], []):
            start = time.perf_counter()
            translator.run(lines, *flags)
            seconds.append(time.perf_counter() - start)
        ratios.append(seconds[1] / seconds[0])
    print(f"cost: {statistics.median(ratios) - 1:+.1%} on {len(lines)} lines of news")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    names = [*SETS, "address", "sentences", "cost"]
    parser.add_argument("corpus", type=Path)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"of {', '.join(names)}")
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[2] / "build")
    parser.add_argument("--model", default="regard-en-fr")
    parser.add_argument("--adapter", type=Path)
    parser.add_argument("--beam", type=int, default=1)
    parser.add_argument("--no-raw", action="store_true", help="leave out the runs with --raw")
    parser.add_argument("--lines", type=int, help="use about this many, evenly spread")
    parser.add_argument("--keep", type=Path, help="a folder for the translations")
    arguments = parser.parse_args()
    if unknown := set(arguments.sets) - set(names):
        parser.error(f"no set is named {unknown.pop()}")

    flags = ["-m", arguments.model, "--beam", str(arguments.beam)]
    flags += ["--adapter", str(arguments.adapter)] if arguments.adapter else []
    translator = Translator(arguments.build / "regard", flags, not arguments.no_raw)
    for name in arguments.sets or [name for name in names if name != "address"]:
        if name == "sentences":
            count_sentence_cases(arguments.corpus, arguments.build / "tests" / "split_sentences")
            continue
        if name == "address":
            talk = SETS["tatoeba"](arguments.corpus) + SETS["dialogue"](arguments.corpus)
            count_address([e for e, _ in talk if re.search(r"(?i)\byou", e)], translator)
            continue
        pairs = SETS["news2014" if name == "cost" else name](arguments.corpus)
        pairs = pairs[:: max(1, len(pairs) // (arguments.lines or len(pairs)))]
        if name == "cost":
            time_text_handling([english for english, _ in pairs], translator)
        else:
            compare(name, pairs, translator, arguments.keep)


if __name__ == "__main__":
    main()
