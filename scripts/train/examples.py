"""Chooses the pairs to train on, and cuts them into batches."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from address import TU_WORDS, Address, AddressReader
from cleaning import cleaned, key_of
from pair_files import Pair, read_pairs

# Some pairs that address nobody get the prompt for tu, so that it changes nothing else.
NEUTRAL_AS_INFORMAL = 0.15
# A file with fewer tu than this has no bare imperatives: its "Affiche" is a third person.
LEAST_SHARE_OF_TU = 0.01


@dataclass(frozen=True)
class Portion:
    path: Path
    count: int | None = None  # how many pairs to draw; all if None


@dataclass(frozen=True)
class Example:
    english: str
    french: str
    informal: bool


@dataclass(frozen=True)
class Tokens:
    source: list[int]
    target: list[int]


def examples_of(pairs: list[Pair], reader: AddressReader, rng: random.Random) -> list[Example]:
    """In random order, with one translation of a text for each form of address."""
    with_tu = sum(bool(TU_WORDS.search(french.lower())) for _, french in pairs)
    chosen = {}
    for english, french in rng.sample(pairs, len(pairs)):
        address = reader.read(french, imperatives=with_tu >= LEAST_SHARE_OF_TU * len(pairs))
        if address is not Address.BOTH:
            by_chance = address is Address.NONE and rng.random() < NEUTRAL_AS_INFORMAL
            informal = address is Address.TU or by_chance
            chosen[english, address is Address.TU] = Example(english, french, informal)
    return list(chosen.values())


def draw_examples(
    portions: list[Portion], excluded: set[str], rng: random.Random, report: Callable[[str], None]
) -> list[Example]:
    """`excluded` holds the keys of English texts that must not be learnt."""
    files = [read_pairs(portion.path) for portion in portions]
    reader = AddressReader(french for pairs in files for _, french in pairs)
    drawn = []
    for portion, pairs in zip(portions, files, strict=True):
        sentences = [sentence for pair in pairs for sentence in cleaned(pair)]
        allowed = [pair for pair in sentences if key_of(pair[0]) not in excluded]
        examples = examples_of(allowed, reader, rng)
        drawn += examples[: portion.count]
        taken = len(examples[: portion.count])
        report(f"{portion.path.name}: {len(pairs)} pairs, {len(examples)} usable, {taken} taken")
    return drawn


def batches_of(examples: list[Tokens], size: int, rng: random.Random) -> list[list[Tokens]]:
    """One pass in random order. A batch has about `size` tokens, and pairs of like lengths."""
    ordered = rng.sample(examples, len(examples))
    ordered.sort(key=lambda example: (len(example.target) // 2, len(example.source)))
    batches: list[list[Tokens]] = [[]]
    for example in ordered:
        batch = [*batches[-1], example]
        width = max(len(each.source) for each in batch) + max(len(each.target) for each in batch)
        if len(batch) * width > size and batches[-1]:
            batches.append([])
        batches[-1].append(example)
    return rng.sample(batches, len(batches))
