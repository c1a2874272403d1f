#!/usr/bin/env python3
"""Check the document formats on real files: a folder that holds one folder for each format.

identity  with each segment as its own translation, a file comes back unchanged, but for the
          fields that its format must update
hostile   with translations full of syntax, an independent reader finds the same structure
model     the same with regard's own translations; with --consumers, the format's own program must
          accept them too

The examples of the CommonMark specification count as files too, if it is in the folder.
"""

import argparse
import io
import re
import subprocess
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import polib
from catalogue_structure import MESSAGE_READERS, placeholders
from consumers import complaints
from document_structure import READERS, msgfmt_faults, structure
from package_structure import PACKAGES, without_languages

BUILD = Path(__file__).resolve().parents[2] / "build"
EXAMPLE = re.compile(r"^`{32} example\n(.*?)^\.\n", re.S | re.M)
UPDATED_FIELD = re.compile(
    rb"""((?:lang|charset|encoding)=["']?|^lang(?:uage)?: *)[\w-]+""", re.I | re.M
)


def documents(folder: Path, examples: bool) -> Iterator[tuple[str, str, bytes]]:
    """Each one's format, name and bytes."""
    for path in sorted(folder.glob("*/*")):
        if path.parent.name in READERS:
            data = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
            if data.startswith((b"\xff\xfe", b"\xfe\xff")):
                data = data.decode("utf-16").encode()
            yield path.parent.name, path.name, data
            if examples and path.parent.name == "markdown":
                for number, example in enumerate(EXAMPLE.findall(data.decode()), 1):
                    yield "markdown", f"example {number}", example.replace("→", "\t").encode()


def is_unchanged_catalogue(source: bytes, output: bytes) -> bool:
    """Old translations are kept, new ones are the source, and other lines are as they were."""
    old_entries, new_entries = (polib.pofile(data.decode()) for data in (source, output))
    for old, new in zip(old_entries, new_entries, strict=True):
        forms = [new.msgstr] if new.msgstr else list(new.msgstr_plural.values())
        if old.msgstr or any(old.msgstr_plural.values()):
            if (old.msgstr, old.msgstr_plural) != (new.msgstr, new.msgstr_plural):
                return False
        elif not new.fuzzy or forms != [text for text in (old.msgid, old.msgid_plural) if text]:
            return False
    updated = re.compile(rb'^(msgstr.*\n(".*\n)*|#,.*\n)', re.M)
    return updated.sub(b"", source) == updated.sub(b"", output)


def word_text(data: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return re.sub(rb"<w:(lang|dataBinding) [^>]*>", b"", archive.read("word/document.xml"))


def is_right(check: str, format_name: str, source: bytes, output: bytes) -> bool:
    if format_name == "po" and msgfmt_faults(output):
        return False
    if (
        check == "model"
        and format_name in MESSAGE_READERS
        and placeholders(format_name, source) != placeholders(format_name, output)
    ):
        return False
    if check != "identity":
        return bool(structure(format_name, source) == structure(format_name, output))
    if format_name == "po":
        return is_unchanged_catalogue(source, output)
    if format_name in PACKAGES:
        return without_languages(source) == without_languages(output)
    if format_name in ("xliff", "android", "xcstrings", "yaml"):  # they gain targets or forms
        before, after = (MESSAGE_READERS[format_name](data) for data in (source, output))
        return before.keys() == after.keys() and all(
            str(before[key]).split() == str(after[key]).split() for key in before
        )
    if format_name == "docx":  # its proofing language changes
        return word_text(source) == word_text(output) and is_right("model", "docx", source, output)
    if b"charset" not in source:
        output = output.replace(b'<meta charset="utf-8"/>', b"")
    if format_name in ("html", "vtt"):
        return UPDATED_FIELD.sub(rb"\1", source) == UPDATED_FIELD.sub(rb"\1", output)
    return source == output


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("check", choices=["identity", "hostile", "model"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--no-examples", action="store_true")
    parser.add_argument("--consumers", action="store_true")
    parser.add_argument("--keep", type=Path, help="a folder for the outputs")
    options = parser.parse_args()

    passed: Counter[str] = Counter()
    failed: Counter[str] = Counter()
    for format_name, name, source in documents(options.folder, not options.no_examples):
        command = {
            "identity": [str(BUILD / "tests/splice"), format_name, "identity"],
            "hostile": [str(BUILD / "tests/splice"), format_name, options.seed],
            "model": [str(BUILD / "regard"), "--quiet", "--format", format_name],
        }[options.check]
        run = subprocess.run(command, input=source, capture_output=True, check=False)
        if options.keep:
            (options.keep / name).write_bytes(run.stdout)
        right = run.returncode == 0 and is_right(options.check, format_name, source, run.stdout)
        if right and options.consumers:
            suffix = Path(name).suffix
            new = complaints(format_name, suffix, run.stdout) - complaints(
                format_name, suffix, source
            )
            right = not new
            print(*new, sep="\n", end="\n" if new else "")
        (passed if right else failed)[format_name] += 1
        if not right:
            print(f"{name}: {source[:150]!r}\n    {run.stdout[:300] or run.stderr!r}")
    for format_name, total in (passed + failed).items():
        print(f"{format_name}: {passed[format_name]} of {total}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
