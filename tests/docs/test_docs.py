"""The manual's commands work, print what the manual shows, and its links lead somewhere.

A page's `sh` blocks run in order in one folder, so one may use the files of another. A page shows
output in three ways, and each is compared with what the block really gives:

- a comment `# → text`, whose text must be in the block's output;
- a `text` block after it, whose lines must be among the output's lines, in order;
- a figure in docs/images with the name of a file that the block wrote.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import ROOT

PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
CODE = re.compile(r"^ *```.*?^ *```$|`[^`\n]*`", re.MULTILINE | re.DOTALL)
DECIMAL = re.compile(r"-?\d+\.(\d+)")


def examples_in(page):
    """Each `sh` block, with the `text` block that follows it under the same heading, or ""."""
    text = page.read_text()
    blocks = list(BLOCK.finditer(text))
    for block, after in zip(blocks, [*blocks[1:], None], strict=False):
        if block[1] == "sh":
            shown = after and after[1] == "text" and "\n#" not in text[block.end() : after.start()]
            yield block[2], after[2] if shown else ""


def same_line(shown, printed):
    """A decimal's last digit may differ by one, since processors round sums differently."""
    return DECIMAL.sub("#", shown) == DECIMAL.sub("#", printed) and all(
        abs(float(a[0]) - float(b[0])) < 1.5 * 10 ** -len(a[1])
        for a, b in zip(DECIMAL.finditer(shown), DECIMAL.finditer(printed), strict=True)
    )


def assert_same_figure(shown, drawn):
    """The labels are equal and the cells' colours close, since int8 varies with the kernel set."""

    def read(path):
        svg = ElementTree.parse(path)
        labels = ["".join(text.itertext()) for text in svg.iterfind(".//{*}g/{*}g/{*}text")]
        fills = [cell.get("fill")[1:] for cell in svg.iterfind(".//{*}g/{*}g/{*}rect")]
        return labels, list(bytes.fromhex("".join(fills)))

    (labels, colours), (drawn_labels, drawn_colours) = read(shown), read(drawn)
    assert labels and labels == drawn_labels, shown
    assert drawn_colours == pytest.approx(colours, abs=25), shown


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples_in(p))], ids=lambda p: p.name)
def test_examples_give_what_the_page_shows(page, binary, tmp_path):
    for folder in ("data", "scripts"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    folders = [str(binary.parent), str(Path(sys.executable).parent), os.environ["PATH"]]
    environment = {**os.environ, "PATH": os.pathsep.join(folders)}
    environment.pop("REGARD_MODEL", None)
    for commands, shown in examples_in(page):
        result = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", commands],
            cwd=tmp_path,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
            check=False,
        )
        assert result.returncode == 0, f"{commands}\n{result.stderr}"
        for text in re.findall(r"# → (.*)", commands):
            assert text in result.stdout, commands
        printed = iter(result.stdout.splitlines())
        for line in filter(None, shown.splitlines()):
            assert any(same_line(line, other) for other in printed), f"{line}\n{result.stdout}"
    for drawn in tmp_path.glob("*.svg"):
        if (ROOT / "docs/images" / drawn.name).exists():
            assert_same_figure(ROOT / "docs/images" / drawn.name, drawn)


def test_the_python_examples_give_what_the_page_shows(binary, tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    blocks = BLOCK.findall((ROOT / "docs/python.md").read_text())
    script = "".join(code for language, code in blocks if language == "python")
    environment = {**os.environ, "PYTHONPATH": str(binary.parent / "python")}
    output = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True
    )
    for text in re.findall(r"# → (.*)", script):
        assert text in output


def test_links_lead_somewhere():
    broken = [
        f"{page.name}: {target}"
        for page in PAGES
        for target in re.findall(r"\]\(([^)#:\s]+)[)#]", CODE.sub("", page.read_text()))
        if not (page.parent / target).exists()
    ]
    assert broken == []
