"""Brings pairs to the form in which regard hands text to the model, and drops doubtful ones."""

import re
import unicodedata
from collections.abc import Iterator

from pair_files import Pair

LITERAL = re.compile(
    r"""(?::[\w:]+:)?(`+)[^`]+\1(?!_)             # code, in Markdown or reST
      | \{\{[^{}]*\}\} | \$?\{[^{}]*\}            # {{name}} {name}
      | %(?:\d\$|\(\w+\))?[\d.]*l?[sdifuS@] | %\d | %[A-Z]{3,}
      | \$\(\w+\) | \$\d\b(?![.,]\d|\ [bm]illion)
      | </?\w[^<>]*> | https?://\S*\w""",
    re.VERBOSE,
)
COUNT = re.compile(r"%.*[diu]$|[{%].*((?<!ac)count(?!r)|num|total)", re.IGNORECASE)
MARKUP = re.compile(r"[`*_{}<>\\|~^#\[\]]")
SENTENCE_BREAK = re.compile(r"(?<=[a-zé\d)\]]{2}[.?!]) (?=[A-ZÀÇÉÊ])|(?<= [?!]) (?=[A-ZÀÇÉÊ])")
ENDING = re.compile(r" ?[.?!:,;]*$")
MINOR_WORDS = {"a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the"}
MINOR_WORDS |= {"to", "with"}
MOST_STAND_INS = 4


def plain(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    text = text.translate(str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "…": "..."}))
    return " ".join(text.replace("\u200b", "").split())


def with_stand_ins(english: str, french: str) -> Pair | None:
    """Code and placeholders become [1], [2] and so on, and a count becomes a number."""
    literals = [match[0] for match in LITERAL.finditer(english)]
    if sorted(literals) != sorted(match[0] for match in LITERAL.finditer(french)):
        return None
    if len(literals) > MOST_STAND_INS or MARKUP.search(LITERAL.sub("", english + french)):
        return None
    stand_ins = [
        str(17 + 6 * serial) if COUNT.match(literal) else f"[{serial}]"
        for serial, literal in enumerate(literals, 1)
    ]

    def replaced(text: str) -> str:
        left = list(zip(literals, stand_ins, strict=True))
        return LITERAL.sub(lambda found: left.pop([a for a, _ in left].index(found[0]))[1], text)

    return replaced(english), replaced(french)


def in_sentence_case(english: str, french: str) -> str:
    """Lowers Title Case, but for the names, which the French repeats."""
    first, *rest = english.split()
    if english.endswith((".", ",", "?", "!", '"')) or any(
        w.islower() and w not in MINOR_WORDS for w in rest
    ):
        return english
    common = [w.istitle() and w != "I" and w.strip(":?!.,()") not in french for w in rest]
    if first.islower() or re.search(r" [A-ZÉ][a-zé]", french) and len(rest) > 3:
        return english
    return " ".join([first, *(w.lower() if c else w for w, c in zip(rest, common, strict=True))])


def with_ending_of(english: str, french: str) -> str:
    if english.endswith(('"', ")")):
        return french
    ending = english[len(english.rstrip(".?!:,;")) :]
    return ENDING.sub("", french, count=1) + (
        " " + ending if ending[:1] in list("?!:;") else ending
    )


def is_doubtful(english: str, french: str) -> bool:
    def digits(text: str) -> list[str]:
        return sorted(re.findall(r"[1-9]", text))

    slack = 45 if english.endswith(",") else 14  # French closes a letter at length
    clock = re.search(r"\d ?[ap]\.?m\b", english, re.IGNORECASE)
    return (
        not re.search(r"[A-Za-z]{2}", english)
        or bool(re.fullmatch(r"\w+(\.\w+)+", english))  # a key, and no text
        or not 0.7 * len(english) - 6 <= len(french) <= 1.7 * len(english) + slack
        or (digits(english) != digits(french) and not clock)
        or english.count("(") != french.count("(")
        or english.endswith("?") != french.endswith("?")
        or (english[0].isupper() and french[0].islower())
        or (english == french and len(english.split()) > 2)
    )


def cleaned(pair: Pair) -> Iterator[Pair]:
    """A pair's sentences, one by one."""
    sides = [SENTENCE_BREAK.split(plain(side)) for side in pair]
    if len(sides[0]) != len(sides[1]):
        return
    for sentences in zip(*sides, strict=True):
        masked = with_stand_ins(*sentences)
        if masked is None or not all(masked) or is_doubtful(*masked):
            continue
        english, french = masked
        french = re.sub(r" ?([?!;])", r" \1", french).replace("? !", "?!")
        yield in_sentence_case(english, french), with_ending_of(english, french)


def key_of(text: str) -> str:
    """The same for texts that differ only in case, punctuation or placeholders."""
    words = re.sub(r"\[\d\]", "", LITERAL.sub("", plain(text))).casefold()
    return "".join(re.findall(r"[^\W\d]", words))
