"""What independent readers find in a catalogue or a table: each message, by its key."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from typing import Any
from xml.etree import ElementTree

import yaml
from translate.storage import properties

Messages = dict[tuple[Any, ...], Any]
PLACEHOLDER = re.compile(r"%\{\w+\}|%<\w+>|\{\d[^{}]*\}|%#@\w+@|%(?:\d\$)?[.\d]*l*[@dsf](?![a-z])")


def leaves(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Any]]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, key))
    else:
        yield path, value


def without_plural_forms(messages: Messages) -> Messages:
    """Only "other" is in every language."""
    forms = {"zero", "one", "two", "few", "many"}
    return {path: value for path, value in messages.items() if forms.isdisjoint(path)}


def inner_xml(element: ElementTree.Element) -> str:
    """With each tag on its own, and in brackets that text does not have."""
    text = element.text or ""
    for child in element:
        name = f"{child.tag.rpartition('}')[2]} {sorted(child.attrib.items())}"
        text += f"⟦{name}⟧{inner_xml(child)}⟦/⟧{child.tail or ''}"
    return text


def xliff_messages(data: bytes) -> Messages:
    """A unit's target or, if it has none yet, its source."""
    messages: Messages = {}
    for unit in ElementTree.fromstring(data).iter():
        if unit.tag.endswith(("trans-unit", "segment")):
            source, target = unit.find("{*}source"), unit.find("{*}target")
            shown = target if target is not None and inner_xml(target).strip() else source
            assert source is not None and shown is not None
            messages[len(messages), inner_xml(source)] = inner_xml(shown)
    return messages


def android_messages(data: bytes) -> Messages:
    messages: Messages = {}
    for resource in ElementTree.fromstring(data):
        for number, item in enumerate([resource] if resource.tag == "string" else resource):
            key = resource.tag, *resource.attrib.values(), item.get("quantity", number)
            messages[key] = inner_xml(item)
    return without_plural_forms(messages)


def toolkit_messages(dialect: str) -> Callable[[bytes], Messages]:
    def read(data: bytes) -> Messages:
        store = properties.propfile(io.BytesIO(data), personality=dialect, encoding="utf-8")
        return {(unit.name,): unit.source for unit in store.units if unit.name}

    return read


def xcstrings_messages(data: bytes) -> Messages:
    """French or, if there is none yet, the source."""
    catalogue = json.loads(data)
    for key, string in catalogue["strings"].items():
        languages = string.setdefault("localizations", {})
        source = languages.get(catalogue["sourceLanguage"], {"stringUnit": {"value": key}})
        languages.setdefault("fr", source)
    found = leaves(catalogue)
    return without_plural_forms({path: value for path, value in found if path[-1] != "state"})


def yaml_messages(data: bytes) -> Messages:
    tree = yaml.safe_load(data)
    if isinstance(tree, dict) and len(tree) == 1 and str(*tree)[:2] in ("en", "fr"):
        (tree,) = tree.values()
    return without_plural_forms(dict(leaves(tree)))


def csv_messages(data: bytes) -> Messages:
    text = data.decode()
    separator = max("\t;,", key=text.partition("\n")[0].count)
    csv.field_size_limit(len(text) + 1)
    return dict(leaves(list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))))


MESSAGE_READERS: dict[str, Callable[[bytes], Messages]] = {
    "xliff": xliff_messages,
    "android": android_messages,
    "strings": toolkit_messages("strings-utf8"),
    "xcstrings": xcstrings_messages,
    "yaml": yaml_messages,
    "properties": toolkit_messages("java-utf8"),
    "csv": csv_messages,
}


def shape_of(format_name: str, message: Any) -> Any:
    """What a translation must leave."""
    if not isinstance(message, str) or not re.search(r"[^\W\d]|\d[,.]\d|[$£€]\d|\d[$£€]", message):
        return message
    codes = re.findall("⟦.*?⟧", message)
    is_formula = format_name == "csv" and message.startswith("=")
    # Each branch of a choice may get its own copy of a code.
    return set(codes) if re.search(r", (plural|select),", message) else sorted(codes), is_formula


def catalogue_structure(format_name: str, data: bytes) -> Any:
    messages = MESSAGE_READERS[format_name](data)
    return {key: shape_of(format_name, text) for key, text in messages.items()}


def placeholders(format_name: str, data: bytes) -> Any:
    return {
        key: sorted(re.sub(r"\d\$", "", found) for found in PLACEHOLDER.findall(text))
        for key, text in MESSAGE_READERS[format_name](data).items()
        if isinstance(text, str) and not re.search(r"\{\w+, ?(choice|plural|select)", text)
    }
