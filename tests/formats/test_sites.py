"""Translated sites, built by their own generators."""

import subprocess
import sys
from pathlib import Path

import html5lib
import pytest

TOOLS = Path(sys.executable).parent
MKDOCS = {
    "mkdocs.yml": """site_name: Garden
docs_dir: fr
theme: {name: mkdocs, custom_dir: fr/.overrides}
validation: {anchors: warn}
markdown_extensions: [admonition, attr_list, footnotes, tables, {toc: {separator: _}}]
""",
    "en/index.md": """# The garden

Read about [the water](care.md#watering_the_plants){ .big } and [the tools](#tools_seeds).[^1]

!!! warning "Hot stove"
    Close the door.

        keep this code

## Tools & seeds

| Name | Colour |
|-|-|
| The house | The red car |

[^1]: The cat is black.
""",
    "en/.overrides/note.html": "",
    "en/care.md": "# Care\n\n## Watering the plants\n\nDo it in the evening.\n",
}
HUGO = {
    "hugo.toml": 'contentDir = "fr"\ndisableKinds = ["taxonomy", "term", "home", "section"]\n',
    "layouts/_default/single.html": "<title>{{ .Title }}</title>{{ .Content }}",
    "layouts/shortcodes/hint.html": '<div class="{{ .Get 0 }}">{{ .Inner | markdownify }}</div>',
    "en/index-page.md": """---
title: The garden
---
Read about [the water]({{< relref "care.md#watering-the-plants" >}}) first.

{{< hint warning >}}
Close the door.
{{< /hint >}}

{{< figure src="/a b.png" alt="The red car" caption="The cat is black." >}}

{{< highlight text >}}
keep this code
{{< /highlight >}}
""",
    "en/care.md": "## Watering the plants\n\nDo it in the evening.\n",
}


def page(path):
    return html5lib.parse(
        path.read_bytes(), transport_encoding="utf-8", namespaceHTMLElements=False
    )


def text_of(element):
    return "".join(element.itertext())


@pytest.mark.parametrize(
    ("files", "build", "home", "anchor"),
    [
        (MKDOCS, ["mkdocs", "build", "--strict", "-d", "out"], "", "watering_the_plants"),
        (HUGO, ["hugo", "--panicOnWarning", "-d", "out"], "index-page", "watering-the-plants"),
    ],
)
def test_a_site_builds_strictly_with_its_links_callouts_and_code(
    regard, files, build, home, anchor
):
    for name, content in files.items():
        (regard.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (regard.folder / name).write_text(content)
    regard("-i", "en", "-o", "fr")
    subprocess.run([TOOLS / build[0], *build[1:]], cwd=regard.folder, check=True)

    index = page(regard.folder / "out" / home / "index.html")
    care = page(regard.folder / "out/care/index.html")
    (link,) = (a for a in index.iter("a") if a.get("href", "").endswith("#" + anchor))
    assert "eau" in text_of(link)
    assert care.find(f".//*[@id='{anchor}']") is not None and "Watering" not in text_of(care)
    (callout,) = (div for div in index.iter("div") if "warning" in div.get("class", ""))
    assert "porte" in text_of(callout)
    assert "keep this code" in text_of(index.find(".//pre"))
    assert "chat" in text_of(index) and "red car" not in text_of(index)


def test_code_and_configuration_are_copied_in_a_folder_and_refused_by_name(regard, tmp_path):
    (tmp_path / "en").mkdir()
    (tmp_path / "en/robots.txt").write_text("Disallow: the door\n")
    regard("-i", "en", "-o", "fr")
    assert (tmp_path / "fr/robots.txt").read_text() == "Disallow: the door\n"
    assert "configuration files" in regard.error("-i", "en/robots.txt")
    assert "porte" in regard("-i", "en/robots.txt", "--format", "lines")


def test_a_page_is_read_in_its_own_charset(regard):
    page = '<meta charset="iso-8859-1"><p translate="no">Café</p>'
    output = regard("--format", "html", input=page.encode("latin-1"))
    assert output == page.replace("iso-8859-1", "utf-8")


def test_an_update_keeps_a_catalogues_comments(regard, tmp_path):
    (tmp_path / "en.json").write_text('{"a": "The door is open.", "b": "The car is red.",}')
    (tmp_path / "fr.json").write_text('{\n  // checked\n  "a": "Entrez !", // twice\n}')
    regard("-m", "tiny", "-i", "en.json", "-o", "fr.json")
    assert (tmp_path / "fr.json").read_text() == (
        '{\n  // checked\n  "a": "Entrez !", // twice\n  "b": "La voiture est rouge.",\n}'
    )


def test_a_removed_keys_comment_takes_no_other_key_with_it(regard, tmp_path):
    call = ("-m", "tiny", "-i", "en.json", "-o", "fr.json")
    (tmp_path / "en.json").write_text('{"a": "1", // one\n // pets\n "b": "2", "c": "3"}')
    regard(*call)
    (tmp_path / "en.json").write_text('{"a": "1", "c": "3"}')
    regard(*call)
    assert (tmp_path / "fr.json").read_text() == '{"a": "1", // one\n "c": "3"}'
    assert "// pets" in (tmp_path / ".regard-review.txt").read_text()


def test_a_cue_that_is_too_fast_is_reported(regard):
    cue = "1\n00:00:01,000 --> 00:00:02,000\nThe door is open.\n"
    assert ":3: warning: this cue has 21" in regard.run("--format", "srt", input=cue).stderr
