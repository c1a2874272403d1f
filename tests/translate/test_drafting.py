"""A small model that drafts for a large one, as a user meets it."""

import json

import pytest

DOOR = "The door is open."


def one_at_a_time(regard, lines, *options):
    with regard.start("--jsonl", *options) as process:
        answers = []
        for line in lines:
            process.stdin.write(f"{line}\n".encode())
            process.stdin.flush()
            answers.append(json.loads(process.stdout.readline()))
        process.stdin.close()
    return answers


@pytest.mark.parametrize("model", ["t5-base", "regard-en-fr"])
def test_a_draft_changes_no_byte(regard, root, model):
    lines = (root / "data/sample.en").read_text().splitlines()
    plain = one_at_a_time(regard, lines, "-m", model, "--draft=none")
    assert one_at_a_time(regard, lines, "-m", model, "--draft=t5-small") == plain
    page = ["-m", model, "--format=html"]
    markup = "<p>She bought a <b>red</b> car for her <i>youngest</i> brother.</p>"
    assert regard(*page, "--draft=t5-small", input=markup) == regard(
        *page, "--draft=none", input=markup
    )


def test_a_downloaded_model_drafts_for_single_sentences_only(regard, root):
    regard("models", "pull", "t5-small")

    def maps_small_model(text, *options):
        with regard.start("-m", "t5-base", *options) as process:
            process.stdin.write(text.encode())  # one write, so that the lines arrive together
            process.stdin.flush()
            process.stdout.readline()
            with open(f"/proc/{process.pid}/maps") as maps:
                found = "t5-small/int8" in maps.read()
            process.communicate()
        return found

    assert maps_small_model(DOOR + "\n")
    assert not maps_small_model(DOOR + "\n", "--draft=none")
    assert not maps_small_model((root / "data/sample.en").read_text())


def test_no_draft_model_is_downloaded_unasked(regard, hub, t5_folder):
    folder = t5_folder("t5-base")
    assert regard("-m", folder, DOOR, env=hub.env) == "La porte est ouverte.\n"
    assert hub.requests == []


def test_a_draft_that_cannot_work_is_refused(regard, hub):
    assert "takes none" in regard.error("--draft=off", DOOR, env=hub.env) and not hub.requests
    assert "vocabulary is another" in regard.error("--draft=tiny", DOOR, status=2)
    assert "only in int8" in regard.error("--draft=t5-small", "--precision=fp32", DOOR, status=2)
