"""What an XML parser finds in a zipped document, and whether its own library opens it."""

import io
import re
import warnings
import zipfile
from collections import Counter
from typing import Any
from xml.etree import ElementTree

import openpyxl
import pptx

PACKAGES = ["xlsx", "pptx", "odf", "epub"]
# Elements that hold formatting or layout inside a paragraph, and that may be split or joined.
RUNS = {"r", "t", "rPr", "span", "s"}
TEXT_ATTRIBUTES = re.compile(
    r"(^|\})(lang|language|country|descr|title|alt|aria-label|fullCalcOnLoad|value|placeholder|content)$"
)


def parts_of(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def parse(name: str, part: bytes) -> ElementTree.Element | None:
    if not name.endswith((".xml", ".xhtml", ".html", ".opf", ".ncx")) or not part:
        return None
    try:  # XHTML 1.1 has its entities in a DTD, which is not read
        return ElementTree.fromstring(re.sub(rb"&(?!amp;|lt;|gt;|#)\w+;", b"_", part))
    except ElementTree.ParseError:
        return None


def count_elements(element: ElementTree.Element, counts: Counter[str]) -> Counter[str]:
    name = element.tag.rpartition("}")[2]
    if name not in RUNS:
        kept = {k: v for k, v in element.attrib.items() if not TEXT_ATTRIBUTES.search(k)}
        counts[f"{name} {kept} {element.text if name in ('f', 'v') else ''}"] += 1
    for child in element if name != "rPr" else []:
        count_elements(child, counts)
    return counts


def package_structure(format_name: str, data: bytes) -> Any:
    """Each part's elements, in any order; a part that is neither XML nor a page, whole."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if format_name == "xlsx":
            openpyxl.load_workbook(io.BytesIO(data), rich_text=True)
        if format_name == "pptx":
            pptx.Presentation(io.BytesIO(data))
    trees = {name: (parse(name, part), part) for name, part in parts_of(data).items()}
    return [
        (
            name,
            (None if name.endswith("html") else part)
            if tree is None
            else count_elements(tree, Counter()),
        )
        for name, (tree, part) in trees.items()
    ]


def without_languages(data: bytes) -> dict[str, bytes]:
    fields = (
        rb"""(lang(?:uage)?=|language[^<>]*>|country=)["']?[\w-]+"""
        rb"""| fullCalcOnLoad="\w+"|encoding=["'][\w-]+"""
    )
    return {name: re.sub(fields, b"", part) for name, part in parts_of(data).items()}
