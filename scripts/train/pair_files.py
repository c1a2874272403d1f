"""Reads English and French pairs from TSV, PO and TMX files."""

import re
import xml.etree.ElementTree as ElementTree
from collections.abc import Callable, Iterator
from pathlib import Path

import polib

Pair = tuple[str, str]

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
TMX_CODES = ("bpt", "ept", "it", "ph", "ut")  # they hold the markup of the original file


class PairFileError(Exception):
    pass


def read_tsv(path: Path) -> Iterator[Pair]:
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1):
        if not line.strip():
            continue
        cells = line.rstrip().split("\t")
        if len(cells) > 2 or "\t" not in line:
            raise ValueError(f"line {number} is not English, a tab and French")
        # A spreadsheet quotes a cell that holds a quotation mark, and doubles the mark.
        cells = [
            cell[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]*"")+[^"]*"', cell) else cell
            for cell in cells
        ]
        if len(cells) == 2:
            yield cells[0], cells[1]


def read_po(path: Path) -> Iterator[Pair]:
    """Fuzzy and obsolete entries are left out."""
    path.stat()  # polib would take the name of a missing file for a catalogue's text
    for entry in polib.pofile(str(path)).translated_entries():
        if entry.msgid_plural:
            forms = [entry.msgstr_plural[index] for index in sorted(entry.msgstr_plural)]
            yield from [(entry.msgid, forms[0]), (entry.msgid_plural, forms[-1])]
        else:
            yield entry.msgid, entry.msgstr


def text_of(element: ElementTree.Element) -> str:
    inner = (
        ("" if child.tag in TMX_CODES else text_of(child)) + (child.tail or "") for child in element
    )
    return (element.text or "") + "".join(inner)


def read_tmx(path: Path) -> Iterator[Pair]:
    for unit in ElementTree.parse(path).iter("tu"):
        texts = {}
        for variant in unit.iter("tuv"):
            tag = variant.get(XML_LANG) or variant.get("lang", "")
            texts[re.split("[-_]", tag.lower())[0]] = "".join(map(text_of, variant.iter("seg")))
        if "en" in texts and "fr" in texts:
            yield texts["en"], texts["fr"]


READERS: dict[str, Callable[[Path], Iterator[Pair]]] = {
    ".tsv": read_tsv,
    ".po": read_po,
    ".tmx": read_tmx,
}


def read_pairs(path: Path) -> list[Pair]:
    reader = READERS.get(path.suffix.lower())
    if reader is None:
        raise PairFileError(f"{path}: the name must end in {', '.join(READERS)}")
    try:
        pairs = list(reader(path))
    except UnicodeDecodeError:
        raise PairFileError(f"{path} is not UTF-8; save it in that encoding") from None
    except (OSError, ValueError, ElementTree.ParseError) as error:
        raise PairFileError(f"{path}: {error}") from None
    if not pairs:
        raise PairFileError(f"{path} has no English text with a French translation")
    return pairs
