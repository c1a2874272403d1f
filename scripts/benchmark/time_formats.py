#!/usr/bin/env python3
"""Time each document format against plain lines, on the same sentences.

Every sentence gets a bold word where the format has markup, so that all of them need alignment.
Each format's time is set against the mean of the plain runs before and after it.
"""

import argparse
import csv
import html
import io
import json
import re
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "fixtures"))
import office_files  # noqa: E402

REGARD = Path(__file__).resolve().parents[2] / "build" / "regard"


def around_a_word(line: str) -> tuple[str, str, str]:
    words = list(re.finditer(r"(?<= )[A-Za-z]+(?= )", line))
    if not words:
        return line, "", ""
    word = words[len(words) // 2]
    return line[: word.start()], word[0], line[word.end() :]


def marked(line: str, start: str = "<b>", end: str = "</b>") -> str:
    before, word, after = around_a_word(line)
    return f"{before}{start}{word}{end}{after}" if word else line


def subtitles(lines: list[str], mark: str) -> str:
    cues = []
    for line in lines:
        rows = textwrap.wrap(marked(line), 42, break_long_words=False, break_on_hyphens=False)
        cues += ["\n".join(rows[i : i + 2]) for i in range(0, len(rows), 2)]
    stamps = [time.strftime("%H:%M:%S", time.gmtime(i)) for i in range(len(cues))]
    return "".join(
        f"{number}\n{stamp}{mark}000 --> {stamp}{mark}900\n{cue}\n\n"
        for number, (stamp, cue) in enumerate(zip(stamps, cues, strict=True), 1)
    )


def each(pattern: str, lines: list[str], start: str = "<b>", end: str = "</b>") -> str:
    return "".join(pattern.format(n, marked(line, start, end)) for n, line in enumerate(lines))


def quoted(lines: list[str]) -> list[str]:
    return [line.replace("\\", "").replace('"', '\\"').replace("'", "\\'") for line in lines]


def table(lines: list[str]) -> str:
    file = io.StringIO()
    csv.writer(file).writerows([("id", "text"), *enumerate(map(marked, lines))])
    return file.getvalue()


def xliff(lines: list[str]) -> str:
    unit = '<trans-unit id="{}"><source>{}</source></trans-unit>\n'
    units = each(unit, escaped(lines), '<g id="1">', "</g>")
    return f'<xliff version="1.2"><file source-language="en"><body>{units}</body></file></xliff>'


def android(lines: list[str]) -> str:
    strings = each('<string name="k{}">{}</string>\n', quoted(escaped(lines)))
    return f"<resources>\n{strings}</resources>"


def xcstrings(lines: list[str]) -> str:
    strings: dict[str, object] = {marked(line, "**", "**"): {} for line in lines}
    return json.dumps({"sourceLanguage": "en", "strings": strings}, indent=2)


def zipped(name: str) -> Callable[[list[str]], bytes]:
    return lambda lines: getattr(office_files, f"{name}_file")(list(map(around_a_word, lines)))


def escaped(lines: list[str]) -> list[str]:
    return [html.escape(line, quote=False) for line in lines]


WRITERS: dict[str, Callable[[list[str]], str | bytes]] = {
    "text": lambda lines: "".join(textwrap.fill(line, 72) + "\n\n" for line in lines),
    "markdown": lambda lines: "".join(marked(line, "**", "**") + "\n\n" for line in lines),
    "html": lambda lines: "".join(f"<p>{marked(line)}</p>\n" for line in escaped(lines)),
    "srt": lambda lines: subtitles(lines, ","),
    "vtt": lambda lines: "WEBVTT\n\n" + subtitles(escaped(lines), "."),
    "po": lambda lines: "".join(
        f'msgid {json.dumps(marked(line), ensure_ascii=False)}\nmsgstr ""\n\n' for line in lines
    ),
    "json": lambda lines: json.dumps(dict(enumerate(map(marked, lines))), indent=2),
    "xliff": xliff,
    "android": android,
    "strings": lambda lines: each('"k{}" = "{}";\n', quoted(lines)),
    "xcstrings": xcstrings,
    "yaml": lambda lines: each("k{}: >-\n  {}\n", lines),
    "properties": lambda lines: each("k{}={}\n", quoted(lines)),
    "csv": table,
    **{name: zipped(name) for name in ("docx", "xlsx", "pptx", "odf", "epub")},
}


def seconds(model: str, format_name: str, content: str | bytes) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in").write_bytes(content.encode() if isinstance(content, str) else content)
        command = [str(REGARD), "-q", "-m", model, "--format", format_name, "-i", "in", "-o", "out"]
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True)
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sentences", type=Path, help="a file of one sentence a line")
    parser.add_argument("--lines", type=int, default=500)
    parser.add_argument("--model", default="t5-small")
    parser.add_argument("--formats", nargs="+", default=list(WRITERS))
    options = parser.parse_args()
    lines = options.sentences.read_text(encoding="utf-8").splitlines()[: options.lines]

    plain = "\n".join(lines) + "\n"
    before = min(seconds(options.model, "lines", plain) for _ in range(2))
    for format_name in options.formats:
        taken = seconds(options.model, format_name, WRITERS[format_name](lines))
        after = seconds(options.model, "lines", plain)
        print(f"{format_name:11}{taken:6.2f} s{(before + after) / 2 / taken:6.0%} of plain speed")
        before = after


if __name__ == "__main__":
    main()
