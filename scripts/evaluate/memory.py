#!/usr/bin/env python3
"""Measures what a translation memory gains and costs; docs/memory.md gives the method.

scripts/evaluate/memory.py CORPUS [REGARD_FLAG...]
"""

import argparse
import json
import re
import tempfile
import time
from pathlib import Path

import polib
import sacrebleu
from evaluate import Pairs, Translator, lines_of, parallel

HELD_OUT = 5  # one string in this many is translated, and the others are the memory
LARGE = 100_000


def catalogues(corpus: Path) -> dict[str, Pairs]:
    english, french = (
        json.loads((corpus / f"files/json/uptime-kuma.{code}.json").read_bytes())
        for code in ("en", "fr")
    )
    entries = polib.pofile(str(corpus / "files/po/sphinx.fr.po")).translated_entries()
    help_lines = (
        [re.sub("<[^>]*>", "", line) for line in lines_of(corpus / f"markup/salesforce.{code}")]
        for code in ("en", "fr")
    )
    sets = {
        "Uptime Kuma": [(text, french[key]) for key, text in english.items() if key in french],
        "Sphinx": [(entry.msgid, entry.msgstr) for entry in entries if entry.msgstr],
        "Salesforce": list(zip(*help_lines, strict=True)),
    }
    return {
        name: [pair for pair in dict(pairs).items() if not re.search("[\n\t]", "".join(pair))]
        for name, pairs in sets.items()
    }


def run(translator: Translator, pairs: Pairs, memory: Pairs) -> tuple[float, float]:
    """chrF, and seconds."""
    with tempfile.NamedTemporaryFile("w", suffix=".tsv", encoding="utf-8") as file:
        file.writelines(f"{english}\t{french}\n" for english, french in memory)
        file.flush()
        start = time.perf_counter()
        results = translator.run(
            [e for e, _ in pairs], *(["--memory", file.name] if memory else [])
        )
        seconds = time.perf_counter() - start
    texts = [result["translation"] for result in results]
    return sacrebleu.corpus_chrf(texts, [[french for _, french in pairs]]).score, seconds


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[2] / "build")
    arguments, flags = parser.parse_known_args()
    translator = Translator(arguments.build / "regard", flags, with_raw=False)
    unrelated = parallel("newstest2013")(arguments.corpus)
    rows = (
        line.split("\t")
        for p in sorted(arguments.corpus.glob("train/*.tsv"))
        for line in lines_of(p)
    )
    large = [(english, french) for english, french in rows][-LARGE:]

    for name, pairs in catalogues(arguments.corpus).items():
        held_out = pairs[::HELD_OUT]
        own = [pair for number, pair in enumerate(pairs) if number % HELD_OUT]
        print(f"{name}: {len(held_out)} strings, {len(own)} in its own memory")
        for label, memory in [("none", []), ("own", own), ("news", unrelated), ("large", large)]:
            chrf, seconds = run(translator, held_out, memory)
            print(f"  {label:6}chrF {chrf:.1f}  {seconds:.2f} s", flush=True)
    for memory in ([], large):
        seconds = min(run(translator, [("1", "1")], memory)[1] for _ in range(3))
        print(f"start-up with {len(memory)} pairs: {seconds:.2f} s")


if __name__ == "__main__":
    main()
