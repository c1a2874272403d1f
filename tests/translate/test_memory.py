"""--memory, and the memory that an output's own translations make."""

import json

import pytest

PAIRS = [
    ("Open the dashboard", "Ouvrir le cockpit"),
    ("Close the dashboard", "Fermer le cockpit"),
    ("The dashboard is empty.", "Le cockpit est vide."),
    ("Hello {name}", "Salut {name}"),
    ("She bought a red car.", "Elle s'est offert une auto rouge."),
]
UNITS = "".join(
    f'<tu><tuv xml:lang="fr-FR"><seg>{b}</seg></tuv>'
    f'<tuv xml:lang="EN"><seg><ph>x</ph>{a}</seg></tuv></tu>'
    for a, b in PAIRS
)
FILES = {
    "m.tsv": "".join(f"{a}\t{b}\n" for a, b in PAIRS).encode(),
    "excel.tsv": ("French\tEnglish\r\n" + "".join(f"{b}\t{a}\r\n" for a, b in PAIRS)).encode(
        "utf-16"
    ),
    "m.po": "".join(f'msgid "{a}"\nmsgstr "{b}"\n\n' for a, b in PAIRS).encode(),
    "m.tmx": f'<!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx><body>{UNITS}</body></tmx>'.encode("utf-16"),
}


@pytest.fixture
def translate(regard):
    def run(*lines, name="m.tsv", flags=()):
        (regard.folder / name).write_bytes(FILES[name])
        output = regard("--jsonl", "--memory", name, *flags, input="\n".join(lines))
        return [(row["translation"], row["origin"]) for row in map(json.loads, output.splitlines())]

    return run


@pytest.mark.parametrize("name", FILES)
def test_an_exact_match_is_reused_as_it_is(translate, name):
    assert translate(*dict(PAIRS), name=name) == [(french, "memory") for _, french in PAIRS]


def test_a_sentence_of_a_paragraph_is_reused(translate):
    assert translate("The door is open. She bought a red car.") == [
        ("La porte est ouverte. Elle s'est offert une auto rouge.", "both")
    ]


def test_markup_follows_the_words_of_an_exact_match(translate, regard):
    translate()
    page = "<p>She bought a <b>red</b> car.</p>"
    french = regard("--format", "html", "--memory", "m.tsv", page)
    assert french == "<p>Elle s'est offert une auto <b>rouge</b>.</p>\n"


def test_near_matches_carry_a_term_and_nothing_else(translate, regard):
    lines = ["Print the dashboard", "The dashboard is not empty.", "Birds sing at dawn."]
    plain = regard(input="\n".join(lines)).splitlines()
    printing, negated, unrelated = translate(*lines)
    assert "cockpit" not in plain[0] and printing == ("Imprimer le cockpit", "both")
    assert "pas vide" in negated[0]
    assert unrelated == (plain[2], "model")


def test_a_result_does_not_depend_on_its_batch(translate):
    lines = ["Print the dashboard", "Hello again {name}", "He bought a blue car."]
    assert translate(*lines) == [translate(line, flags=["--threads", 1])[0] for line in lines]


def test_a_catalogue_is_its_own_memory(regard, tmp_path):
    english, french = ({str(i): pair[side] for i, pair in enumerate(PAIRS)} for side in (0, 1))
    added = {"again": "Hello {name}", "near": "Print the dashboard"}
    (tmp_path / "en.json").write_text(json.dumps(english | added))
    (tmp_path / "fr.json").write_text(json.dumps(french))
    regard("-i", "en.json", "-o", "fr.json")
    filled = json.loads((tmp_path / "fr.json").read_text())
    assert filled == french | {"again": "Salut {name}", "near": "Imprimer le cockpit"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("m.tsv", b"Yes\tOui\nNo,Non\n", "line 2: expected a text, a tab"),
        ("m.tsv", b"en\tde\nYes\tJa\n", "heading says en and de"),
        ("m.tsv", b"Coffee\tCaf\xe9\n", "not UTF-8"),
        ("m.po", b'msgid ""\nmsgstr "Language: de\\n"\nmsgid "Yes"\nmsgstr "Ja"\n', "into 'de'"),
        ("m.po", b'#, fuzzy\nmsgid "Yes"\nmsgstr "Non"\n', "no translation from en into fr"),
        ("m.tmx", b"<tmx><body>", "line 1"),
    ],
)
def test_a_bad_memory_is_refused_with_its_cause(regard, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    assert message in regard.error("-m", "tiny", "--memory", name, "Yes")
