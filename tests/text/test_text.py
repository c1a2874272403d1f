"""Text handling with real models. tests/translate stages the faults that these seldom show."""

import json
import random
import re

import pytest

NBSP = "\u00a0"
CLAUSES = ", ".join(
    f"a valve numbered {n} that opens when the soil is dry" for n in range(101, 121)
)

# Each line, and a pattern that its translation must hold.
CASES = {
    "The kettle is boiling. I like tea. The train leaves at noon. Thanks.": "thé.*train.*Merci",
    f"It has {CLAUSES}, and a yellow handle.": ".*".join(map(str, range(101, 121))) + ".*jaune",
    "\t  The door is open.  ": r"^\t  La porte est ouverte\.  $",
    "  ...  ": r"^  \.\.\.  $",
    "4. How to care for indoor plants": r"^4\. Comment .*plantes",
    "\x1b[32mShe bought a car.\x1b[0m": r"^\x1b\[32mElle a acheté une voiture\.\x1b\[0m$",
    "The <b>big</b> door is open.": r"<b>\w+.*</b>",
    "Open about:addons with Ctrl-S, under CC BY 4.0.": "about:addons.*Ctrl-S.*CC BY 4\\.0",
    "Wed": r"^Mer\.$",
    "We are callin' the 'main cabin'.": "appel.*cabine",
    "No.": r"^Non\.$",
    "%d photo was deleted.": "^%d photo a ",
    "%d photo was sent to %s.": "^%d photo a .*%s",
    "%d photos were deleted.": "^%d photos ont ",
    "Welcome back %1$s, your basket is %2$.1f%% full.": r"%1\$s, votre panier .*%2\$\.1f%%",
    "Write to me@example.org or read https://example.org/a?b=c.": r"me@example\.org ou .*b=c\.$",
    "The cake is ready. 🎂 Call the family 👨‍👩‍👧.": r"gâteau.* 🎂 .*famille 👨‍👩‍👧\.$",
    "In Tromsø it is < 5 degrees, and the sign says 出口.": "Tromsø.*< 5.* et .*出口",
    "My sister left her heart in Haiti at Christmas.": "sœur.*cœur.*Haïti.*Noël",
    "WHY ARE THE SHOPS CLOSED THIS MORNING?": f"^POURQUOI [^a-z]*FERMÉS CE MATIN{NBSP}\\?$",
    "Do NOT open the door, it is VERY IMPORTANT.": "porte, c'est TRÈS IMPORTANT",
    'She said "the water is cold" to me.': f"«{NBSP}l'eau est froide{NBSP}»",
    "The bridge is 470.4 metres long.": "470,4 mètres",
}


def records(regard, lines, *flags):
    output = regard("--jsonl", *flags, input="".join(line + "\n" for line in lines))
    return [json.loads(line) for line in output.split("\n")[:-1]]


def translations(regard, lines, *flags):
    return [record["translation"] for record in records(regard, lines, *flags)]


@pytest.fixture(scope="module")
def french(module_regard):
    return dict(zip(CASES, translations(module_regard, CASES), strict=True))


@pytest.mark.parametrize("line", CASES, ids=lambda line: line[:24])
def test_case(french, line):
    assert re.search(CASES[line], french[line])


def test_a_translation_does_not_depend_on_its_company(regard, french):
    lines = [*reversed(CASES)][:-2] * 2
    assert translations(regard, lines, "--threads", "1") == [french[line] for line in lines]


def test_every_placeholder_survives_anywhere_in_a_sentence(regard):
    placeholders = [
        "%s",
        "%2$d",
        "{name}",
        "{{a.b}}",
        "${HOME}",
        "`x y`",
        "/etc/hosts",
        "👍🏽",
        "±",
    ]
    sentence = "the old man gave his three letters to a friend after work"
    rng = random.Random(3)
    lines = []
    for _ in range(40):
        words = sentence.split()[: rng.randint(1, 12)]
        for placeholder in rng.sample(placeholders, rng.randint(1, 4)):
            words.insert(rng.randint(0, len(words)), placeholder)
        lines.append(" ".join(words) + rng.choice(["", ".", "?"]))
    for line, translation in zip(lines, translations(regard, lines), strict=True):
        assert [translation.count(p) for p in placeholders] == [line.count(p) for p in placeholders]
        assert not re.search(r"⁇|\[\d|X\d|•", translation)


def test_german_and_romanian_get_their_letters(regard):
    assert re.match("Ärzte .*Österreich", regard("--to", "de", "Doctors work in Austria."))
    assert regard("--to", "ro", "Science and the country are old.").startswith("Știința și țara")


def test_glossary_fixes_and_keeps_terms(regard, tmp_path):
    table = "English;French\r\ndashboard;écran d'accueil\r\nApple;\r\n"
    (tmp_path / "terms.csv").write_text(table, encoding="utf-16")
    lines = ["Open the dashboard and call Apple.", "Dashboard"]
    first, second = translations(regard, lines, "--glossary", "terms.csv")
    assert re.search("l'écran d'accueil .*Apple", first)
    assert second == "Écran d'accueil"


def test_alternatives_are_distinct_and_change_nothing(regard):
    lines = ["The weather is nice today, {name}. We can go for a walk."]
    (record,) = records(regard, lines, "--alternatives", "3")
    assert [record["translation"]] == translations(regard, lines)
    assert len({record["translation"], *record["alternatives"]}) == 4
    assert all(other.count("{name}") == 1 for other in record["alternatives"])


def test_raw_refuses_an_overlong_line_and_goes_on(regard):
    long, short = records(regard, ["door " * 3000, "The door is open."], "--raw")
    assert long["translation"] == long["source"] and "too-long" in str(long["warnings"])
    assert short["translation"] == "La porte est ouverte."


def test_tiny_model_copies_and_names_a_word_that_it_lacks(regard):
    (record,) = records(regard, ["The zebra is red."], "-m", "tiny")
    assert record["translation"] == "Le zebra est rouge."
    assert "zebra" in str(record["warnings"])
