"""Keyed catalogues through random changes on both sides, read back by other libraries."""

import json
import random
import re
from xml.etree import ElementTree

import pytest
import yaml
from catalogue_structure import MESSAGE_READERS

NOUNS = {"door": "La porte", "car": "La voiture", "house": "La maison"}
COLOURS = {"red": "rouge", "green": "verte", "black": "noire"}
FRENCH = {f"The {n} is {c}.": f"{NOUNS[n]} est {COLOURS[c]}." for n in NOUNS for c in COLOURS}


def lines(pattern, entries):
    return "".join(pattern.format(key=key, text=text) for key, text in entries.items())


def xcstrings(entries):
    strings = {
        key: {"localizations": {"en": {"stringUnit": {"state": "translated", "value": text}}}}
        for key, text in entries.items()
    }
    return json.dumps({"sourceLanguage": "en", "strings": strings}, indent=2)


UNIT = '<trans-unit id="{key}">\n <source>{text}</source>\n</trans-unit>\n'
WRITERS = {
    "a.xlf": lambda e: f'<xliff version="1.2"><file><body>\n{lines(UNIT, e)}</body></file></xliff>',
    "a.xml": lambda e: (
        "<resources>\n"
        + lines('  <!-- c -->\n  <string name="{key}">{text}</string>\n', e)
        + "</resources>"
    ),
    "a.strings": lambda e: lines('/* c */\n"{key}" = "{text}";\n\n', e),
    "a.xcstrings": xcstrings,
    "a.yml": lambda e: "en:\n" + lines("  g{key}:\n    {key}: {text}  # c\n", e),
    "a.properties": lambda e: lines("# c\n{key}={text}\n", e).rstrip(),
}
FORMATS = {"xlf": "xliff", "xml": "android", "yml": "yaml"}


def french_in(path):
    name = FORMATS.get(path.suffix[1:], path.suffix[1:])
    messages = MESSAGE_READERS[name](path.read_bytes())
    if name == "xliff":
        return dict(
            zip(re.findall(r'id="(k\d+)"', path.read_text()), messages.values(), strict=True)
        )
    return {
        re.findall(r"k\d+", str(key))[-1]: text
        for key, text in messages.items()
        if "en" not in key and text != "en"
    }


def correct(path, key, old, new):
    text = path.read_text()
    place = text.index(old, re.search(rf"\b{key}\b", text).end())
    path.write_text(text[:place] + new + text[place + len(old) :])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", WRITERS)
def test_nothing_is_stale_and_no_correction_is_lost(regard, name, seed):
    rng, output = random.Random(seed), regard.folder / f"fr-{name}"
    entries = {f"k{n}": text for n, text in enumerate(rng.sample(list(FRENCH), 3))}
    corrections, written = {}, set()  # by the English
    for step in range(3, 15):
        (regard.folder / name).write_text(WRITERS[name](entries))
        regard("-m", "tiny", "-i", name, "-o", output)
        found = french_in(output)
        corrections = {
            text: words for text, words in corrections.items() if text in entries.values()
        }
        assert found == {key: corrections.get(text, FRENCH[text]) for key, text in entries.items()}
        review = regard.folder / ".regard-review.txt"
        assert all(words in review.read_text() for words in written - set(found.values()))
        regard("-i", name, "-o", output, "--check")

        key = rng.choice(list(entries))
        if entries[key] not in corrections:
            # Near the model's words, since corrections also steer it.
            words = corrections[entries[key]] = f"{found[key]} Mot{step}"
            written.add(words)
            correct(output, key, found[key], words)
        key, items = rng.choice(list(entries)), list(entries.items())
        unused = rng.choice([text for text in FRENCH if text not in entries.values()])
        change = rng.choice(["add", "change", "rename"] + ["remove"] * (len(entries) - 1))
        if change in ("add", "rename"):
            items.insert(
                rng.randrange(len(items) + 1),
                (f"k{step}", unused if change == "add" else entries[key]),
            )
        entries = {k: unused if k == key and change == "change" else text for k, text in items}
        if change in ("remove", "rename"):
            del entries[key]


def test_a_file_that_people_wrote_keeps_its_layout_and_its_own_keys(regard):
    (regard.folder / "en.yml").write_text(
        "en:\n  a:\n    door: The door is red.\n    # For the shop\n"
        "    car: |\n      The car is red.\n"
        "    empty: The car is green.\n  b:\n    house: The house is red.\n"
    )
    theirs = (
        "# Ours\nfr:\n    own: Oui\n    a:\n        empty:\n\n"
        "        door: 'La porte est rouge !'  # polite\n"
    )
    (regard.folder / "fr.yml").write_text(theirs)
    regard("-m", "tiny", "-i", "en.yml", "-o", "fr.yml")
    assert (regard.folder / "fr.yml").read_text() == theirs.replace(
        "empty:", "empty: La voiture est verte."
    ) + (
        "        # For the shop\n        car: |\n          La voiture est rouge.\n"
        "    b:\n      house: La maison est rouge.\n"
    )


def test_androids_own_folder_gets_only_what_is_translated(regard, root):
    source = root / "tests/samples/android/strings.xml"
    (regard.folder / "values-fr").mkdir()
    regard("-i", source, "-o", "values-fr/strings.xml")
    assert "app_name" not in (regard.folder / "values-fr/strings.xml").read_text()
    assert '"false">Green Garden<' in regard("-i", source)


def after_update(regard, name, first, second, edit=("", "")):
    output = regard.folder / f"fr-{name}"
    for text in (first, second):
        (regard.folder / name).write_text(text)
        regard("-m", "tiny", "-i", name, "-o", output)
        if text is first:
            output.write_text(output.read_text().replace(*edit))
    return output.read_text()


RED, GREEN = "The door is red.", "The car is green."


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (f"a: {RED}\n", f"a: &d {RED}\nb: *d\n"),
        (f"a:\n  b: {RED}\n", f"a: &d\n  b: {RED}\nc:\n  <<: *d\n"),
        (f"a: &x {RED}\nb: {GREEN}\nc: *x\n", f"a: {RED}\nb: &x {GREEN}\nc: *x\n"),
        (f"a: {RED}  # note\n", f"a: |\n  {GREEN}\n"),
        (f"a: {RED}\n", f"a:\n  b: {GREEN}\n"),
        (f"a:\n  b: {GREEN}\n", f"a: {RED}\n"),
        (f"- {RED}\n- a: {RED}\n", f"- a: {GREEN}\n- {GREEN}\n"),
        (f"- b: {RED}\n", f"- a: {GREEN}\n  b: {RED}\n- {RED}\n"),
    ],
)
def test_an_updated_yaml_file_means_what_a_fresh_one_does(regard, first, second):
    updated = after_update(regard, "a.yml", first, second)
    assert yaml.safe_load(updated) == yaml.safe_load(regard("-m", "tiny", "-i", "a.yml"))


def test_a_correction_outlasts_a_change_beside_it_in_a_list(regard):
    item = "- name: The house is black.\n  note: {}\n"
    edit = ("est noire", "est toute noire")
    assert edit[1] in after_update(regard, "a.yml", item.format(RED), item.format(GREEN), edit)


def test_tags_follow_the_source(regard):
    first = f'<resources><string name="a">{RED}</string></resources>'
    second = first.replace('"a"', '"a" formatted="false"').replace("s><", 's xmlns:X="g"><')
    second = second.replace("</r", '<string name="b"><X:g>%s</X:g></string></r')
    updated = ElementTree.fromstring(after_update(regard, "a.xml", first, second))
    assert updated[0].get("formatted") == "false" and updated[1][0].tag == "{g}g"

    unit = '<xliff><file><body><trans-unit id="1" resname="{}"><source>The door is <ph id="1">{}'
    unit += "</ph></source></trans-unit></body></file></xliff>"
    updated = after_update(regard, "a.xlf", unit.format("a", "%s"), unit.format("b", "%d"))
    assert 'resname="b"' in updated and updated.count("%d") == 2


def test_a_properties_file_in_latin1_with_a_bare_key(regard):
    (regard.folder / "a.properties").write_text(f"a=Tea\nb={RED}\n")
    (regard.folder / "fr.properties").write_bytes(b"a=Th\xe9\nb\n")
    regard("-m", "tiny", "-i", "a.properties", "-o", "fr.properties")
    assert (regard.folder / "fr.properties").read_text() == "a=Th\\u00E9\nb=La porte est rouge.\n"


def filled_in(regard, name, source, theirs):
    (regard.folder / name).write_text(source)
    (regard.folder / f"fr-{name}").write_text(theirs)
    regard("-m", "tiny", "-i", name, "-o", f"fr-{name}")
    regard("-i", name, "-o", f"fr-{name}", "--check")
    return ElementTree.parse(regard.folder / f"fr-{name}").getroot()


def array(*texts, tag="string-array"):
    items = "".join(f"<item>{text}</item>" for text in texts)
    return f'<resources><{tag} name="a">{items}</{tag}></resources>'


def test_an_empty_item_is_filled_in_an_array_however_that_is_spelled(regard):
    (merged,) = filled_in(
        regard, "a.xml", array(RED, GREEN), array("Entrez vite.", "", tag="array")
    )
    assert [item.text for item in merged] == ["Entrez vite.", "La voiture est verte."]


def test_a_corrected_item_outlasts_a_new_one(regard):
    edit = ("La porte est rouge.", "Entrez vite.")
    updated = after_update(
        regard, "a.xml", array(RED, GREEN), array("The car is red.", RED, GREEN), edit
    )
    assert updated == array("La voiture est rouge.", "Entrez vite.", "La voiture est verte.")


def test_an_xliff_file_gets_its_missing_segment_and_its_language(regard):
    file = '<xliff version="2.0" srcLang="en"><file><unit id="1"><segment><source>{}</source>{}'
    file += "</segment><segment><source>{}</source></segment></unit></file></xliff>"
    theirs = file.format(RED, "<target>Entrez vite.</target>", GREEN)
    merged = filled_in(regard, "a.xlf", file.format(RED, "", GREEN), theirs)
    assert merged.get("trgLang") == "fr"
    assert [one.text for one in merged.iter("target")] == ["Entrez vite.", "La voiture est verte."]


ONE_UNIT = (
    '<xliff><file><body><trans-unit id="1"><source>{}</source>{}</trans-unit></body></file></xliff>'
)


def test_a_new_translation_is_not_approved(regard):
    first, second = (ONE_UNIT.format(text, "") for text in (RED, GREEN))
    updated = after_update(regard, "a.xlf", first, second, ('id="1"', 'id="1" approved="yes"'))
    assert "verte" in updated and "approved" not in updated


def test_a_persons_note_in_an_entry_goes_to_the_review_file(regard):
    theirs = ONE_UNIT.format(RED, "<target/><note>Ask first</note>")
    filled_in(regard, "a.xlf", ONE_UNIT.format(RED, ""), theirs)
    after_update(regard, "a.xml", array(RED), array(GREEN), ("<item>", "<!-- Mine --><item>"))
    review = (regard.folder / ".regard-review.txt").read_text()
    assert "Ask first" in review and "Mine" in review


def test_a_comment_never_becomes_text(regard):
    (regard.folder / "a.yml").write_text(f"a: {RED}\n  # note\nb: {GREEN}\n")
    regard("-m", "tiny", "-i", "a.yml", "-o", "fr.yml")
    (regard.folder / "a.yml").write_text(f"a: |\n  {GREEN}\nb: {GREEN}\n")
    assert "a would be misread" in regard.error("-m", "tiny", "-i", "a.yml", "-o", "fr.yml")


def plural(**forms):
    items = "".join(f'<item quantity="{name}">{text}</item>' for name, text in forms.items())
    return f'<resources><plurals name="p">{items}</plurals></resources>'


@pytest.mark.parametrize(
    ("source", "theirs"),
    [
        ([RED, RED, GREEN], ["Entrez.", "Sortez.", ""]),
        (["The <b>door</b> is red.", RED, GREEN], ["Entrez <b>vite</b>.", RED, ""]),
        (["@string/a", RED, GREEN], ["Aucun", "@string/b", ""]),
    ],
)
def test_filling_a_gap_leaves_a_persons_other_items_as_they_are(regard, source, theirs):
    filled_in(regard, "a.xml", array(*source), array(*theirs))
    assert (regard.folder / "fr-a.xml").read_text() == array(*theirs[:2], "La voiture est verte.")
    assert not (regard.folder / ".regard-review.txt").exists()


def test_an_array_of_another_length_stays(regard):
    (merged,) = filled_in(regard, "a.xml", array(RED, GREEN), array("Un.", "Deux.", ""))
    assert [item.text for item in merged] == ["Un.", "Deux.", None]


def test_a_final_segment_stays_final_beside_a_new_one(regard):
    file = '<xliff version="2.0"><file><unit id="1"><segment{}><source>The <pc id="1">door</pc> is'
    file += " red.</source>{}</segment><segment><source>" + GREEN + "</source></segment></unit>"
    file += "</file></xliff>"
    theirs = file.format(' state="final"', '<target>Entrez <pc id="1">vite</pc>.</target>')
    merged = filled_in(regard, "a.xlf", file.format("", ""), theirs)
    assert [one.get("state") for one in merged.iter("segment")] == ["final", "translated"]
    assert next(merged.iter("target"))[0].text == "vite"


def test_a_persons_plural_forms_keep_their_categories(regard):
    def forms(root):
        return {item.get("quantity"): item.text for item in root[0]}

    theirs = {"one": "", "many": "%d de portes", "other": "%d portes"}
    first = forms(filled_in(regard, "a.xml", plural(one=RED, other="%d doors"), plural(**theirs)))
    assert first == theirs | {"one": "La porte est rouge."}
    source = plural(one=GREEN, other="%d doors")
    second = forms(filled_in(regard, "a.xml", source, plural(**first)))
    assert second == theirs | {"one": "La voiture est verte."}


def test_a_heading_in_a_block_of_text_is_no_comment(regard):
    for text in (RED, GREEN):
        (regard.folder / "a.yml").write_text(f"a: |\n  # The door\n  {text}\n")
        regard("-i", "a.yml", "-o", "fr.yml")
    assert not (regard.folder / ".regard-review.txt").exists()


def test_a_persons_value_with_no_words_goes_to_the_review_file(regard):
    after_update(regard, "a.yml", f"a: {RED}\nday: 0\n", f"a: {RED}\nday: 6\n", ("0", "1"))
    assert "day: 1" in (regard.folder / ".regard-review.txt").read_text()


def test_a_corrected_segment_takes_its_new_id(regard):
    def unit(*texts):
        one = '<segment id="s{}"><source>{}</source></segment>'
        segments = "".join(one.format(i, text) for i, text in enumerate(texts))
        return f'<xliff version="2.0"><file><unit id="1">{segments}</unit></file></xliff>'

    edit = ("La porte est rouge.", "Entrez vite.")
    first, second = unit(RED, GREEN), unit("The car is red.", RED, GREEN)
    segments = ElementTree.fromstring(after_update(regard, "a.xlf", first, second, edit))[0][0]
    assert [one.get("id") for one in segments] == ["s0", "s1", "s2"]
    assert segments[1].find("target").text == "Entrez vite."


def test_a_persons_name_for_a_unit_stays(regard):
    theirs = ONE_UNIT.format(RED, "<target>Entrez.</target>").replace('"1"', '"1" resname="door"')
    merged = filled_in(regard, "a.xlf", ONE_UNIT.format(RED, ""), theirs)
    assert next(merged.iter("trans-unit")).get("resname") == "door"


def test_resources_with_no_words_are_left_out_of_an_overlay(regard):
    others = '<string name="s">The door is red.</string><string name="r">@string/s</string></re'
    (regard.folder / "a.xml").write_text(array("title", "last_change").replace("</re", others))
    (regard.folder / "values-fr").mkdir()
    regard("-m", "tiny", "-i", "a.xml", "-o", "values-fr/a.xml")
    root = ElementTree.parse(regard.folder / "values-fr/a.xml").getroot()
    assert [one.get("name") for one in root] == ["s"]


def test_a_source_that_is_only_spelled_anew_keeps_a_persons_words(regard):
    first = array("The <font color='red'>door -> car</font> is red.")
    second = first.replace("'", '"').replace("->", "-&gt;")
    assert "<item>Oui" in after_update(regard, "a.xml", first, second, ("<item>", "<item>Oui "))


def test_an_unchanged_form_keeps_a_persons_markup(regard):
    first, second = (plural(one=RED, other=text) for text in (GREEN, "The car is red."))
    edit = ("La porte est rouge.", "<b>Entrez</b>")
    assert "<b>Entrez</b>" in after_update(regard, "a.xml", first, second, edit)
