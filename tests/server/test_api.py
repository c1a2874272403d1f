"""LibreTranslate's API, through its own clients and against the command line."""

import io
import json
import re

import docx
import pytest
from deep_translator import LibreTranslator
from libretranslatepy import LibreTranslateAPI
from serving import serve

DOOR, PORTE = "The door is open.", "La porte est ouverte."


@pytest.fixture(scope="module")
def server(module_regard):
    with serve(module_regard) as serving:
        yield serving


def test_libretranslatepy(server):
    client = LibreTranslateAPI(server.url, api_key="not asked for")
    assert client.translate(DOOR, "en", "fr") == PORTE
    assert client.translate(DOOR, "auto", "de") == "Die Tür ist offen."
    assert client.detect("La porte est ouverte et le chat dort.")[0]["language"] == "fr"
    assert client.detect("Cancel")[0]["language"] == "en"
    targets = {language["code"]: language["targets"] for language in client.languages()}
    assert targets == {"en": ["fr", "de", "ro"], "fr": [], "de": [], "ro": []}


def test_deep_translator(server):
    client = LibreTranslator("en", "fr", api_key="any", custom_url=server.url + "/")
    assert client.translate_batch([DOOR, "Salt & pepper = 100%"])[0] == PORTE
    assert client.translate(" ".join([DOOR] * 270)) == " ".join([PORTE] * 270)  # in the address


def test_the_french_is_the_command_lines(server, regard, root):
    text = (root / "data/sample.en").read_text()
    text += "A line long enough to be taken for wrapped prose, and\nthat goes on.\r\n\n 🙂 Hi\n"
    expected = regard(input=text)
    assert server.translate(text)["translatedText"] == expected
    assert server.translate(text.splitlines())["translatedText"] == expected.splitlines()
    fields = {"q": text, "source": "en-US", "target": "fr_FR"}
    multipart = {name: (None, value) for name, value in fields.items()}
    for way in [{"data": fields}, {"params": fields}, {"files": multipart}]:
        assert server.post("/translate/", **way).json()["translatedText"] == expected


def test_the_extra_fields_are_those_of_jsonl(server, regard):
    lines = ["She bought a red car.", "Der Hund schläft unter dem Tisch und träumt.", ""]
    output = regard("--jsonl", "--alternatives", 2, input="\n".join(lines) + "\n")
    expected = [json.loads(line) for line in output.splitlines()]
    answer = server.translate(lines, alternatives=2, source="auto")
    assert answer["alternatives"] == [one["alternatives"] for one in expected]
    assert answer["confidence"] == [one["confidence"] for one in expected]
    assert [[w["kind"] for w in ws] for ws in answer["warnings"]] == [[], ["other-language"], []]
    assert len(answer["detectedLanguage"]) == 3
    assert set(server.translate(DOOR)) == {"translatedText", "confidence", "warnings"}


def test_alignment_counts_characters_across_lines(server):
    text = "🙂 Zoé is here.\nShe bought a red car. The door is open."
    answer = server.translate(text, alignment=True)
    alignment = answer["alignment"]
    source = [text[begin:end] for begin, end in alignment["source"]]
    target = [answer["translatedText"][begin:end] for begin, end in alignment["target"]]
    pairs = {(source[i], target[j]) for i, j in alignment["links"]}
    assert {("Zoé", "Zoé"), ("red", "rouge"), ("door", "porte")} <= pairs
    assert [text[begin:end] for begin, end in alignment["sentences"]][1:] == [
        "She bought a red car.",
        DOOR,
    ]


def test_html_keeps_its_markup_and_its_escapes(server):
    pages = ["<p>She bought a <b>red</b> car.</p>", "", "The door is &lt;open&gt;."]
    first, empty, escaped = server.translate(pages, format="html")["translatedText"]
    assert (first, empty) == ("<p>Elle a acheté une voiture <b>rouge</b>.</p>", "")
    assert "<" not in escaped and "&lt;" in escaped


def test_a_file_comes_back_once(server, regard):
    document, content = docx.Document(), io.BytesIO()
    document.add_paragraph(DOOR)
    document.save(content)
    url = server.upload("../../été 1.docx", content.getvalue(), source="auto").json()[
        "translatedFileUrl"
    ]
    assert server.session.head(url).status_code == 405
    download = server.session.get(url)
    assert download.headers["Content-Disposition"].endswith("''%C3%A9t%C3%A9%201.fr.docx")
    assert docx.Document(io.BytesIO(download.content)).paragraphs[0].text == PORTE
    assert server.session.get(url).status_code == 404
    assert ".docx" in server.get("/frontend/settings").json()["supportedFilesFormat"]


@pytest.mark.parametrize("name", ["markdown/guide.md", "po/photos.pot", "text/notice.txt"])
def test_a_file_is_translated_as_on_the_command_line(server, regard, root, name):
    path = root / "tests/samples" / name
    url = server.upload(path.name, path.read_bytes()).json()["translatedFileUrl"]
    assert server.session.get(url).content.decode() == regard("-i", path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", b"%PDF", "a.pdf: regard does not read PDF files"),
        ("a.docx", b"no archive", "a.docx: "),
        ("a.json", b'{\n"a": }', "a.json: line 2"),
        ("a.txt", b"caf\xe9", "a.txt: line 1, column 4"),
        ("a" * 300, b"", "the file's name is longer"),
    ],
)
def test_a_bad_file_is_named(server, name, content, message):
    response = server.upload(name, content)
    assert response.status_code == 400 and response.json()["error"].startswith(message)


@pytest.mark.parametrize(
    ("fields", "status", "message"),
    [
        ({"q": None}, 400, "q is missing"),
        ({"q": ["a", 1]}, 400, "list of texts"),
        ({"q": {"a": "b"}}, 400, "list of texts"),
        ({"q": "\n" * 5001}, 413, "5000"),
        ({"q": "a" * 2**20}, 413, "1 MiB"),
        ({"source": ""}, 400, "source is missing"),
        ({"target": "es"}, 400, "does not translate from en to es"),  # and downloads nothing
        ({"target": "../../etc/passwd"}, 400, "language's code"),
        ({"format": "docx"}, 400, "text or html"),
        ({"alternatives": 17}, 400, "0 to 16"),
        ({"formality": "informal"}, 400, "cannot be chosen"),
        ({"alignment": "perhaps"}, 400, "true or false"),
    ],
)
def test_a_wrong_request_is_told_why(server, fields, status, message):
    response = server.ask(**{"q": DOOR, **fields})
    assert response.status_code == status and message in response.json()["error"]


def test_an_upload_in_another_encoding(server):
    answer = server.upload("a.en.txt", b"The caf\xe9 is open.", encoding="windows-1252").json()
    assert answer["translatedFileUrl"].endswith(".a.fr.txt")
    assert "café" in server.session.get(answer["translatedFileUrl"]).content.decode()


def test_the_language_of_html_is_that_of_its_words(server):
    page = '<div class="the main container of the page">Das ist ein sehr schönes Haus.</div>'
    answer = server.translate(page, source="auto", format="html")
    assert answer["detectedLanguage"]["language"] == "de"


def test_a_request_cannot_choose_a_model_or_a_file(server):
    answer = server.translate(DOOR, model="t5-large", glossary="/etc/passwd", memory="/etc/passwd")
    assert answer["translatedText"] == PORTE


def test_options_hold_for_their_own_languages_only(regard):
    (regard.folder / "terms.csv").write_text("door,portière\n")
    (regard.folder / "memory.tsv").write_text("Good morning.\tBien le bonjour.\n")
    flags = ["-m", "regard-en-fr", "--glossary", "terms.csv", "--memory", "memory.tsv"]
    with serve(regard, *flags, "--also", "t5-small") as server:
        (regard.folder / "terms.csv").unlink()  # they were read at the start
        texts = ["Are you ready?", DOOR, "Good morning."]
        ready, door, morning = server.translate(texts, formality="informal")["translatedText"]
        assert re.search(r"\btu\b", ready, re.I) and "portière" in door
        assert morning == "Bien le bonjour."
        assert "vous" in server.translate(texts[0])["translatedText"].lower()
        assert server.translate(DOOR, target="de")["translatedText"] == "Die Tür ist offen."
        assert server.get("/languages").json()[0]["formality"] == ["fr"]
