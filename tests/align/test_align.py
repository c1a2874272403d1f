"""`regard align`: Pharaoh pairs, and tags that follow their words."""

import pytest


def linked_words(source, target, pairs):
    indices = (map(int, pair.split("-")) for pair in pairs.split())
    return {(source.split()[i], target.split()[j]) for i, j in indices}


@pytest.mark.parametrize("model", ["tiny", "t5-small"])
def test_the_models_own_translation_is_printed_with_its_pairs(regard, model):
    source = "She has a red car. The black cat sleeps."
    translation, pairs = regard("align", "-m", model, source).removesuffix("\n").split("\t")
    assert translation + "\n" == regard("-m", model, source)
    expected = {("red", "rouge."), ("car.", "voiture"), ("black", "noir"), ("cat", "chat")}
    assert expected <= linked_words(source, translation, pairs)


def test_heads_are_chosen_for_another_language_too(regard):
    source, target = "I have read the book today", "Heute habe ich das Buch gelesen"
    pairs = regard("align", "--to", "de", source, "--target", target)
    expected = {("today", "Heute"), ("I", "ich"), ("book", "Buch"), ("read", "gelesen")}
    assert expected <= linked_words(source, target, pairs)


def test_a_parallel_text_gets_a_line_for_each_line_counted_in_its_own_words(regard, tmp_path):
    (tmp_path / "fr").write_bytes(b"oui , la maison ( bleue ) .\r\n\r\n\r\n12  +  7\r\n")
    sources = "yes , the ( blue ) house .\n\nalone\n12 + 7\n"
    lines = regard("align", "--target-file", "fr", input=sources).split("\n")
    assert {"0-0", "1-1", "4-5", "6-3", "7-7"} <= set(lines[0].split())
    assert lines[1:] == ["", "", "0-0 1-1 2-2", ""]


def test_a_target_that_is_too_long_is_named_and_the_other_lines_go_on(regard, tmp_path):
    (tmp_path / "fr").write_text("la porte\n" + "la porte " * 5000 + "\nla porte\n")
    run = regard.run("align", "--target-file", "fr", input="the door\n" * 3)
    assert run.stdout == "0-0 1-1\n\n0-0 1-1\n"
    assert "line 2: not read" in run.stderr


@pytest.mark.parametrize(("targets", "word"), [("a\n", "fewer"), ("a\nb\nc\n", "more")])
def test_files_of_unequal_length_are_refused(regard, tmp_path, targets, word):
    (tmp_path / "fr").write_text(targets)
    arguments = ["align", "-m", "tiny", "--target-file", "fr", "-o", "out"]
    assert f"fr has {word} lines" in regard.error(*arguments, input="a\nb\n")
    assert not (tmp_path / "out").exists()


def test_tags_move_onto_a_given_translation(regard):
    source = 'She bought a <a href="/x"><b>red</b> car</a>,<br/> as 1 < 2.'
    target = "Elle a acheté une voiture rouge, car 1 < 2."
    assert regard("align", "--tags", source, "--target", target) == (
        'Elle a acheté une <a href="/x">voiture <b>rouge</b></a>,<br/> car 1 < 2.\n'
    )
