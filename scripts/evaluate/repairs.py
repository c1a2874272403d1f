#!/usr/bin/env python3
"""Counts how often each rule that edits the model's output helps, and how often it harms.

    scripts/evaluate/repairs.py CORPUS [SET...] [--model NAME] [--show RULE]

A change helps if it brings the line nearer to its reference, in characters to insert or delete.
The informal set is left out by default: its references do not follow their source's case and stops.
"""

import argparse
import json
import re
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

from evaluate import SETS


def distance(text: str, reference: str) -> int:
    """By the longest common subsequence, with a row of its table held in the bits of an integer."""
    # References differ in which apostrophe and which space they use, and neither is an error.
    text, reference = (re.sub(r"\s", " ", each).replace("’", "'") for each in (text, reference))
    places: dict[str, int] = defaultdict(int)
    for place, character in enumerate(reference):
        places[character] |= 1 << place
    row = everywhere = (1 << len(reference)) - 1
    for character in text:
        matches = row & places[character]
        row = ((row + matches) | (row - matches)) & everywhere
    common = len(reference) - row.bit_count()
    return len(text) + len(reference) - 2 * common


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("sets", nargs="*", default=["flores", "news2014", "tatoeba", "interface"])
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[2] / "build")
    parser.add_argument("--model", default="regard-en-fr")
    parser.add_argument("--show", metavar="RULE", help="print the changes of this rule that harm")
    arguments = parser.parse_args()

    pairs = [pair for name in arguments.sets for pair in SETS[name](arguments.corpus)]
    command = [arguments.build / "tests/repairs", arguments.model, "fr"]
    text = "".join(english + "\n" for english, _ in pairs)
    done = subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for (english, reference), line in zip(pairs, done.stdout.splitlines(), strict=True):
        result = json.loads(line)
        whole = result["translation"].encode()
        for repair in result["repairs"]:
            start, end = whole[: repair["begin"]].decode(), whole[repair["end"] :].decode()
            before, after = (
                distance(start + repair[side] + end, reference) for side in ("before", "after")
            )
            verdict = "helps" if after < before else "harms" if after > before else "neither"
            counts[repair["rule"]][verdict] += 1
            if verdict == "harms" and repair["rule"] == arguments.show:
                print(english, repair["before"], repair["after"], reference, "", sep="\n")
    print(f"{len(pairs)} lines\n{'rule':16} helps  harms  neither")
    for rule, count in sorted(counts.items()):
        print(f"{rule:16}{count['helps']:6}{count['harms']:7}{count['neither']:9}")


if __name__ == "__main__":
    main()
