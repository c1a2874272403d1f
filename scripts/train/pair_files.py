"""Reads English and French pairs from TSV, PO and TMX files."""

import re
import xml.etree.ElementTree as ElementTree
from collections.abc import Callable, Iterator
from pathlib import Path

import polib

Pair = tuple[str, str]

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
TMX_CODES = ("bpt", "ept", "it", "ut")  # they hold the markup of the original file
MNEMONIC = re.compile(r"([^&_]{0,40})[&_](\w[^&_;]{0,40})")
FRENCH_WORDS = re.compile(r"\b(les?|la|des?|du|une|est|pas|vous|pour)\b|[éèà]")


class PairFileError(Exception):
    pass


def read_tsv(path: Path) -> Iterator[Pair]:
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1):
        if not line.strip():
            continue
        cells = line.rstrip().split("\t")
        if len(cells) > 2 or "\t" not in line:
            raise ValueError(f"line {number} is not English, a tab and French")
        # A spreadsheet quotes every cell, or those that hold a quotation mark, which it doubles.
        quoted = [bool(re.fullmatch(r'"([^"]|"")*"', cell)) for cell in cells]
        cells = [
            cell[1:-1].replace('""', '"') if is_quoted and (all(quoted) or '""' in cell) else cell
            for cell, is_quoted in zip(cells, quoted, strict=True)
        ]
        is_heading = number == 1 and cells[0].lower() in ("en", "english", "source")
        if len(cells) == 2 and not is_heading:
            yield cells[0], cells[1]


def read_po(path: Path) -> Iterator[Pair]:
    """Fuzzy and obsolete entries are left out, and so is the mark of a menu's shortcut key."""
    path.stat()  # polib would take the name of a missing file for a catalogue's text
    catalogue = polib.pofile(str(path))
    language = catalogue.metadata.get("Language") or "fr"
    if not language.lower().startswith("fr"):
        raise ValueError(f"it holds translations into '{language}', not French")
    for entry in catalogue.translated_entries():
        forms = [form for _, form in sorted(entry.msgstr_plural.items())] or [entry.msgstr]
        for pair in [(entry.msgid, forms[0]), (entry.msgid_plural, forms[-1])]:
            has_key = all(MNEMONIC.fullmatch(side) for side in pair)
            english, french = (MNEMONIC.sub(r"\1\2", side) if has_key else side for side in pair)
            if english:
                yield english, french


def local_name(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def text_of(element: ElementTree.Element) -> str:
    """A <ph> stands in the sentence as a placeholder does."""
    if local_name(element) == "ph":
        return "{" + re.sub(r"\W", "", element.get("x") or element.text or "") + "}"
    if local_name(element) in TMX_CODES:
        return ""
    return (element.text or "") + "".join(text_of(child) + (child.tail or "") for child in element)


def read_tmx(path: Path) -> Iterator[Pair]:
    for unit in ElementTree.parse(path).iterfind(".//{*}tu"):
        texts = {}
        for variant in unit.iterfind("{*}tuv"):
            tag = variant.get(XML_LANG) or variant.get("lang", "")
            text = "".join(map(text_of, variant.iterfind("{*}seg")))
            texts[re.split("[-_]", tag.lower())[0]] = text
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
    except (OSError, ValueError, LookupError, ElementTree.ParseError) as error:
        raise PairFileError(f"{path}: {error}") from None
    if not pairs:
        raise PairFileError(f"{path} has no English text with a French translation")
    first, second = (sum(bool(FRENCH_WORDS.search(pair[i])) for pair in pairs) for i in (0, 1))
    if first > second:
        raise PairFileError(f"{path} seems to have the French first; put the English first")
    return pairs
