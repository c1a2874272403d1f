"""What independent readers find in a document, apart from its words.

`structure(format, data)` must be the same for a file and its translation. Inline markup may move
within its block, so it is compared in sorted order.
"""

import io
import json
import re
import subprocess
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any
from xml.etree import ElementTree

import docx
import html5lib
import polib
import pyicumessageformat
import pysubs2
import yaml
from catalogue_structure import MESSAGE_READERS, catalogue_structure
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from package_structure import PACKAGES, package_structure

TEXT_ATTRIBUTES = {"title", "alt", "placeholder", "aria-label", "content", "label", "value", "lang"}
INLINE = {
    *("a", "abbr", "b", "br", "button", "cite", "code", "del", "em", "font", "i", "img", "input"),
    *("kbd", "label", "q", "s", "small", "span", "strong", "sub", "sup", "time", "u"),
}
VERBATIM = {"code", "pre", "script", "style", "kbd"}
WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def describe(element: ElementTree.Element) -> str:
    attributes = {k: "" if k in TEXT_ATTRIBUTES else v for k, v in element.attrib.items()}
    is_verbatim = element.tag in VERBATIM or element.get("translate") == "no"
    text = "".join(element.itertext()) if is_verbatim else ""
    name = "s" if element.tag == "del" else element.tag  # readers differ on which ~~ is
    return f"{name} {sorted(attributes.items())} {text!r}"


def outline(element: ElementTree.Element) -> list[Any]:
    """Blocks in order, then the inline elements in any order."""
    blocks: list[Any] = []
    inlines: list[str] = []

    def visit(parent: ElementTree.Element) -> None:
        for child in parent:
            if not isinstance(child.tag, str):
                inlines.append(f"comment {child.text}")
            elif child.tag in INLINE:
                inlines.append(describe(child))
                visit(child)
            else:
                blocks.append(outline(child))

    visit(element)
    return [describe(element), blocks, sorted(inlines)]


def html_structure(data: bytes) -> Any:
    """Apart from the charset and the anchors of headings, which a translation is given."""
    page = re.sub(r'<meta charset="utf-8"/>|<a id="[^"]*"></a>', "", data.decode("utf-8-sig"))
    return outline(html5lib.parse(page, namespaceHTMLElements=False))


def markdown_structure(data: bytes) -> Any:
    text = data.decode("utf-8-sig")
    fields = None
    if front := re.match(r"---\r?\n(\w+:.*?\n)(---|\.\.\.)\r?\n", text, re.S):
        fields = yaml.safe_load(front[1])
        fields |= {key: type(fields[key]) for key in ("title", "description") if key in fields}
        text = text[front.end() :]
    page = MarkdownIt().enable(["table", "strikethrough"]).use(footnote_plugin).render(text)
    return fields, html_structure(page.encode())


def subtitle_structure(data: bytes) -> Any:
    # pysubs2 would take two time stamps in a line of text for a timing.
    text = re.sub(r"<[\d:.]+>|\r", "", data.decode("utf-8-sig"))
    cues = pysubs2.SSAFile.from_string(text, keep_html_tags=True)
    speakers = [re.findall(r"<v[ .][^>]*>", cue.text) for cue in cues]
    tags = set(re.findall(r"</?[a-z][^<>]*>", " ".join(cue.text for cue in cues)))
    return [(cue.start, cue.end, bool(cue.text)) for cue in cues], speakers, tags


def po_structure(data: bytes) -> Any:
    return [
        (e.msgctxt, e.msgid, e.msgid_plural, e.occurrences, e.comment, set(e.flags) - {"fuzzy"})
        for e in polib.pofile(data.decode("utf-8-sig"))
    ]


def msgfmt_faults(data: bytes) -> str:
    """Fuzzy entries are checked too, since every new translation is one."""
    command = ["msgfmt", "--check", "--use-fuzzy", "-o", "-", "-"]
    run = subprocess.run(command, input=data, capture_output=True, check=False)
    return run.stderr.decode() if run.returncode else ""


def icu_arguments(parts: list[Any], path: str = "") -> Iterator[str]:
    """Each argument and branch. A word may move into the branches, so only # has a path."""
    for part in parts:
        if isinstance(part, dict):
            yield f"{path if part.get('hash') else ''}{part['name']} {part.get('type')}"
            for key, branch in part.get("options", {}).items():
                yield f"{part['name']} {key}"
                yield from icu_arguments(branch, f"{key} ")


def message_structure(message: str) -> Any:
    tags = sorted(re.findall(r"</?\w+>", message))
    if re.search(r"\{\w+, (plural|select)", message):
        return set(tags), set(icu_arguments(pyicumessageformat.Parser().parse(message)))
    return tags, sorted(re.findall(r"\{[^{}]*\}|\||\n", message))


def json_structure(data: bytes) -> Any:
    def shape(value: Any) -> Any:
        if isinstance(value, str):
            return message_structure(value)
        return [shape(item) for item in value] if isinstance(value, list) else value

    def members(pairs: list[tuple[str, Any]]) -> tuple[Any, ...]:
        return tuple((key, shape(value)) for key, value in pairs)

    return shape(json.loads(data, object_pairs_hook=members, parse_float=str))


def word_paragraphs(xml: bytes) -> Iterator[Any]:
    """Each paragraph's properties, and whatever it holds besides runs of text."""
    run_parts = {WORD + name for name in ("r", "t", "rPr", "noBreakHyphen", "dataBinding")}
    for paragraph in ElementTree.fromstring(xml).iter(WORD + "p"):
        properties = {part for run in paragraph.iter(WORD + "rPr") for part in run.iter()}
        yield sorted(
            f"{part.tag} {sorted(part.attrib.items())}"
            for part in paragraph.iter()
            if part.tag not in run_parts and part not in properties
        )


def docx_structure(data: bytes) -> Any:
    document = docx.Document(io.BytesIO(data))
    paragraphs = [(p.style and p.style.name, bool(p.text.strip())) for p in document.paragraphs]
    tables = [[len(row.cells) for row in table.rows] for table in document.tables]
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    text_part = re.compile(r"word/(document|header|footer|footnotes|endnotes|comments)\d*\.xml")
    contents = {
        name: list(word_paragraphs(part)) if text_part.fullmatch(name) else part
        for name, part in parts.items()
        if name not in ("word/styles.xml", "word/settings.xml")  # they name the language
    }
    return paragraphs, tables, contents


READERS: dict[str, Callable[[bytes], Any]] = {
    "text": lambda data: re.findall(rb"(?m)^[ \t]*(?=\S)|\r?\n", data),
    "markdown": markdown_structure,
    "html": html_structure,
    "srt": subtitle_structure,
    "vtt": subtitle_structure,
    "po": po_structure,
    "json": json_structure,
    "docx": docx_structure,
    **{name: partial(catalogue_structure, name) for name in MESSAGE_READERS},
    **{name: partial(package_structure, name) for name in PACKAGES},
}


def structure(format_name: str, data: bytes) -> Any:
    return READERS[format_name](data)
