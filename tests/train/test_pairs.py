"""What the training script makes of its pairs. slow_training.py tests the rest, with PyTorch."""

import random

import polib
import pytest
from address import Address, AddressReader
from cleaning import cleaned, key_of
from conftest import ROOT
from pair_files import PairFileError, read_pairs

from examples import Portion, Tokens, batches_of, draw_examples

PAIRS = [('Open "all" & close', "Tout ouvrir et fermer"), ("One café", "Un café")]
TMX = """<?xml version="1.0" encoding="{}"?>
<tmx version="1.4"><header srclang="en-US"/><body>
<tu><tuv xml:lang="fr-FR"><seg>Tout <hi>ouvrir</hi> et fermer</seg></tuv>
<tuv xml:lang="EN-us"><seg><bpt i="1">&lt;b></bpt>Open "all" &amp; close</seg></tuv></tu>
<tu><tuv xml:lang="en"><seg>No French</seg></tuv><tuv xml:lang="de"><seg>Nein</seg></tuv></tu>
<tu><tuv xml:lang="en"><seg>One café</seg></tuv><tuv xml:lang="fr"><seg>Un café</seg></tuv></tu>
</body></tmx>"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", "".join(f"{a}\t{b}\n" for a, b in PAIRS).encode()),
        (
            "a.TSV",
            '\ufeff"Open ""all"" & close"\tTout ouvrir et fermer\t\r\n'.encode()
            + "\r\nOne café\tUn café".encode(),
        ),
        ("a.tmx", TMX.format("UTF-8").encode()),
        ("a.tmx", TMX.format("UTF-16").encode("utf-16")),
    ],
)
def test_files_give_their_pairs(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_pairs(tmp_path / name) == PAIRS


def test_a_catalogue_gives_only_its_finished_translations(tmp_path):
    catalogue = polib.POFile()
    catalogue.extend(
        [
            polib.POEntry(msgid="&Done", msgstr="Ter&miné"),
            polib.POEntry(msgid="Doubt", msgstr="Doute", flags=["fuzzy"]),
            polib.POEntry(msgid="Empty"),
            polib.POEntry(msgid="cat", msgid_plural="cats", msgstr_plural={0: "chat", 1: "chats"}),
        ]
    )
    catalogue.save(tmp_path / "a.po")
    assert read_pairs(tmp_path / "a.po") == [
        ("Done", "Terminé"),
        ("cat", "chat"),
        ("cats", "chats"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", b"Yes\tOui\nNo,Non\n", "line 2"),
        ("a.tsv", b"Coffee\tCaf\xe9\n", "not UTF-8"),
        ("a.tsv", b"", "no English text"),
        ("a.tmx", b"<tmx>", "no element found"),
        ("a.tsv", "Un café\tA coffee\n".encode(), "French first"),
        ("a.po", b'msgid ""\nmsgstr "Language: de\\n"\n', "not French"),
        ("a.csv", b"Yes,Oui", ".tsv, .po, .tmx"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(PairFileError, match=message):
        read_pairs(tmp_path / name)


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        (
            ("Use {a} in `b`", "Dans `b`, prendre {a}"),
            [("Use [1] in [2]", "Dans [2], prendre [1]")],
        ),
        (("%d new files", "%d nouveaux fichiers"), [("23 new files", "23 nouveaux fichiers")]),
        (
            ("Open Firefox Menu", "Ouvrir le menu Firefox"),
            [("Open Firefox menu", "Ouvrir le menu Firefox")],
        ),
        (
            ("It’s late. Run.", "C’est tard. Courez\u202f!"),
            [("It's late.", "C'est tard."), ("Run.", "Courez.")],
        ),
        (("Hello {name}", "Bonjour {nom}"), []),
        (("Wait 5 days", "Attendre 6 jours"), []),
    ],
)
def test_pairs_are_brought_to_what_the_model_sees(pair, expected):
    assert list(cleaned(pair)) == expected


@pytest.mark.parametrize(
    ("french", "address"),
    [
        ("As-tu faim ?", Address.TU),
        ("Ferme la fenêtre.", Address.TU),
        ("Ne le jette pas !", Address.TU),
        ("Allez, viens !", Address.TU),
        ("Fermez la fenêtre.", Address.VOUS),
        ("Dites oui.", Address.VOUS),
        ("Toi et lui, vous partez.", Address.BOTH),
        ("Fermer la fenêtre", Address.NONE),
        ("La ferme est chez lui.", Address.NONE),
        ("Il a un rendez-vous.", Address.NONE),
    ],
)
def test_the_form_of_address_is_read(french, address):
    assert AddressReader(["Fermez.", "Jetez."]).read(french) is address


def test_excluded_texts_are_left_out_in_any_case_and_punctuation(tmp_path):
    (tmp_path / "a.tsv").write_text("Wait.\tAttends.\nWait.\tAttendez.\nYour turn!\tÀ toi !\n")
    drawn = draw_examples([Portion(tmp_path / "a.tsv")], set(), random.Random(0), print)
    assert {(each.french, each.informal) for each in drawn} == {
        ("Attends.", True),
        ("Attendez.", False),
        ("À toi !", True),
    }
    drawn = draw_examples([Portion(tmp_path / "a.tsv")], {key_of("WAIT…")}, random.Random(0), print)
    assert [each.french for each in drawn] == ["À toi !"]


@pytest.mark.parametrize("seed", range(3))
def test_batches_hold_each_pair_once_and_keep_to_their_size(seed):
    rng = random.Random(seed)
    pairs = [Tokens([i] * rng.randint(1, 40), [i] * rng.randint(1, 40)) for i in range(500)]
    batches = batches_of(pairs, 200, rng)
    assert sorted(each.source[0] for batch in batches for each in batch) == list(range(500))
    for batch in batches:
        width = max(len(each.source) for each in batch) + max(len(each.target) for each in batch)
        assert len(batch) * width <= 200


def test_the_written_pairs_hold_none_of_the_sentences_that_test_the_model():
    tests = [ROOT / "tests/quality" / name for name in ("sentences.tsv", "held_out.txt")]
    held_out = {key_of(line.split("\t")[0]) for p in tests for line in p.read_text().splitlines()}
    written = [pair[0] for path in ROOT.glob("data/pairs/*.tsv") for pair in read_pairs(path)]
    assert len(written) > 10_000
    assert [english for english in written if key_of(english) in held_out] == []
