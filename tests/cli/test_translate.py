"""regard translate on text, streams and single files."""

import codecs
import json
import os
import select
import unicodedata

import pytest

ENGLISH = "The door is open.\nShe bought a red car.\n"
FRENCH = "La porte est ouverte.\nElle a acheté une voiture rouge.\n"
TINY = ("-m", "tiny")


def test_translates_text_into_each_language(regard):
    assert regard("The door is open.") == "La porte est ouverte.\n"
    assert regard("translate", "The", "door", "--to", "de", "is open.") == "Die Tür ist offen.\n"
    assert "en" in regard.error("--to", "xx", "Hello", status=None)


@pytest.mark.parametrize(
    "text",
    ["[1,2]", "++", "%%", "{}", "-5", "- 3", "---", "-", "", "-¿Qué?", "-...", "-$5", "-.5"]
    + ["-Who is it?", "-oh no", "-quite so", "-hello there", "-it is late", "--to be sure"],
)
def test_text_is_never_read_as_syntax(regard, tmp_path, text):
    assert json.loads(regard(*TINY, "--jsonl", text, input="unread"))["source"] == text
    words = ["well", text, "there"]
    assert json.loads(regard("translate", *words, *TINY, "--jsonl"))["source"] == " ".join(words)
    assert not os.listdir(tmp_path)


def test_a_value_may_look_like_anything(regard, tmp_path):
    for name in ("-oh no", "align", "--to=", "--"):
        regard(*TINY, "-qo", name, "The door is open.")
        assert (tmp_path / name).read_text() == "La porte est ouverte.\n"


def test_a_command_may_follow_flags_and_its_name_may_be_text(regard):
    assert "0-0" in regard(*TINY, "align", "The door is open.")
    flags = ("--kind", "cross", "--as", "text", *TINY)
    assert regard(*flags, "attention", "The door") == regard("attention", *flags, "The door")
    for escape in ("translate", "--"):
        assert json.loads(regard(*TINY, "--jsonl", escape, "align"))["source"] == "align"
    assert json.loads(regard("Now", "align", *TINY, "--jsonl"))["source"] == "Now align"
    assert json.loads(regard("translate", *TINY, "--jsonl", "--", "-q", "++"))["source"] == "-q ++"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--beem", "4"], "unknown flag --beem"),
        (["--beam", "0"], "0 not in range"),
        (["--beam", "2x"], "'2x' is no whole number"),
        (["--beam"], "--beam: 1 required"),
        (["Hello", "-qo", "a.docx"], "keeps the input's format"),
        (["--format", "pdf"], "markdown"),
        (["--encoding", "klingon"], "klingon"),
        (["-o", ""], "empty"),
        (["--output=", "hello"], "empty"),
        (["--to=", "fr"], "empty"),
        (["--to=", "--raw", "hello"], "empty"),
        (["-i", ".", "Hello"], "not both"),
        (["-i", "."], "-o must name a folder"),
        (["--resume"], "needs the -o"),
        (["--format", "html", "--alternatives", "2"], "--jsonl"),
        (["--force", "align"], "unknown flag --force; see regard align --help"),
        (["align", "--target", "a", "--target-file", "b"], "excludes"),
        (["explain", "Hello", "--layer", ""], "--layer"),
        (["models"], "list pull export remove"),
        (["models", "pull"], "MODEL is required"),
        (["models", "pull", "tiny", "b"], "unexpected argument 'b'"),
        (["models", "list", "all"], "unexpected argument 'all'"),
    ],
)
def test_a_wrong_call_is_refused_before_the_model_is_sought(regard, arguments, message):
    assert message in regard.error(*arguments, status=2, env={"REGARD_MODEL": "./absent"})


def test_lines_keep_their_ends(regard):
    text = "The door is open.\r\n\n  \nThe door is open."
    assert regard(*TINY, input=text) == text.replace("The door is open", "La porte est ouverte")
    assert regard(*TINY, input="") == ""


def test_a_pipe_is_answered_line_by_line(regard):
    with regard.start(*TINY, bufsize=0) as process:
        for english, french in [("\n", "\n"), ("The door is open.\n", "La porte est ouverte.\n")]:
            process.stdin.write(english.encode())
            assert select.select([process.stdout], [], [], 60)[0]
            assert process.stdout.readline().decode() == french
        process.stdin.close()
        assert process.wait() == 0


@pytest.mark.parametrize("extension", ["en", "TXT", "Md"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16-le", "utf-16-be"])
def test_files_as_people_save_them(regard, tmp_path, extension, encoding):
    name = f"my café notes.{extension}"
    text = ENGLISH.replace("\n", "\r\n\r\n")
    (tmp_path / name).write_bytes((text if "sig" in encoding else "\ufeff" + text).encode(encoding))
    french = FRENCH.replace("\n", "\r\n\r\n")
    assert regard(*TINY, "-i", name, env={"LC_ALL": "C"}) == french
    regard(*TINY, "-i", name, "-o", "out")
    assert (tmp_path / "out").read_bytes() == codecs.BOM_UTF8 + french.encode()


def test_accents_in_any_form_give_the_same_french(regard):
    text = "The café serves crème brûlée.\n"
    french = regard(input=text)
    assert "café" in french
    assert regard(input=unicodedata.normalize("NFD", text)) == french
    assert regard("--encoding", "windows-1252", input=text.encode("cp1252")) == french


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"Yes.\ncaf\xe9\n", "a.txt: line 2, column 4: byte 0xE9 is not valid UTF-8"),
        ("a.md", b"caf\xe9\n", "--encoding windows-1252"),
        ("a.bin", b"\x7fELF\x02\x00", "binary file"),
        ("a.PDF", b"Hello", "does not read PDF"),
        ("scan", b"%PDF-1.4\n", "does not read PDF"),
    ],
)
def test_an_unreadable_file_is_named_and_spares_the_old_output(
    regard, tmp_path, name, content, message
):
    (tmp_path / name).write_bytes(content)
    (tmp_path / "out").write_text("earlier")
    assert message in regard.error(*TINY, "-i", name, "-o", "out", "--force")
    assert (tmp_path / "out").read_text() == "earlier"
    assert sorted(os.listdir(tmp_path)) == sorted([name, "out"])


def test_missing_paths_are_reported_before_the_model_is_sought(regard):
    assert "cannot read absent.txt" in regard.error("-m", "./none", "-i", "absent.txt")
    assert "cannot write absent/out" in regard.error("-m", "./none", "Hello", "-o", "absent/out")


def test_an_input_is_never_overwritten(regard, tmp_path):
    source = tmp_path / "in"
    source.write_text(ENGLISH)
    (tmp_path / "soft").symlink_to("in")
    (tmp_path / "hard").hardlink_to(source)
    for name in ("./in", "soft", "hard"):
        assert "overwrite" in regard.error("-i", "in", "-o", name, "--force", status=2)
    assert "overwrite" in regard.error("Hello", "--glossary", "in", "-o", "in", status=2)
    with source.open() as reading, source.open("a") as appending:
        assert "overwrite" in regard.error("-o", "in", stdin=reading, input=None, status=2)
        assert "overwrite" in regard.error("-i", "in", stdout=appending, status=2)
    assert source.read_text() == ENGLISH


def test_several_files_follow_each_other(regard, tmp_path):
    for name, line in zip("ab", ENGLISH.splitlines(), strict=True):
        (tmp_path / name).write_text(line)
    assert regard(*TINY, "-i", "a", "b") == FRENCH.rstrip()
    result = regard.run(*TINY, "-i", "a", "-i", "absent", "-i", "b", "--jsonl", status=1)
    assert [json.loads(line)["file"] for line in result.stdout.splitlines()] == ["a", "b"]
    assert "absent" in result.stderr


def test_jsonl_has_an_object_for_each_line(regard, tmp_path):
    lines = ['He said "hello".', "", "The door is open."]
    (tmp_path / "a.txt").write_text("\n".join(lines))
    objects = [json.loads(line) for line in regard("-i", "a.txt", "--jsonl").splitlines()]
    assert [entry["source"] for entry in objects] == lines
    assert [entry["translation"] for entry in objects] == regard("-i", "a.txt").split("\n")
    assert all(
        list(entry) == ["source", "translation", "confidence", "origin", "warnings"]
        for entry in objects
    )
    assert all(0 < entry["confidence"] <= 1 for entry in objects)


def test_alternatives_in_each_kind_of_output(regard):
    call = ("--alternatives", "2")
    text = "She left the meeting early."
    entry = json.loads(regard(*call, "--jsonl", text))
    expected = [entry["translation"], *entry["alternatives"]]
    assert len(set(expected)) == 3
    assert regard(*call, text).splitlines() == expected
    assert regard(*call, input=text).split("\t") == expected


def test_warnings_have_a_place_and_fail_strict(regard, tmp_path):
    (tmp_path / "in").write_text(ENGLISH + "The zeppelin is open.\n" * 30)
    result = regard.run(*TINY, "-i", "in")
    warnings = [line for line in result.stderr.splitlines() if "warning" in line]
    assert warnings[0].startswith("regard: in:3: warning: ")
    assert len(warnings) == 11 and "more warnings" in warnings[-1]
    assert regard.run(*TINY, "-i", "in", "--quiet").stderr == ""
    assert "30 translations were flagged" in regard.error(
        *TINY, "-i", "in", "--strict", "-o", "out"
    )
    assert (tmp_path / "out").read_text() == result.stdout
    assert regard(*TINY, "--strict", input=ENGLISH) == FRENCH


def test_help_and_version(regard):
    for command in ([], ["translate"], ["attention"], ["explain"], ["align"], ["models"]):
        text = regard(*command, "--help")
        assert "Examples:" in text and "--quiet" in text
    assert "portable" in regard("--version", env={"REGARD_ISA": "portable"})


def test_models_are_pulled_listed_and_removed(regard, tmp_path):
    env = {"REGARD_CACHE": tmp_path / "cache"}

    def tiny_row():
        return next(row for row in regard("models", "list", env=env).splitlines() if "tiny" in row)

    before = tiny_row()
    assert "built in" in before
    regard("models", "pull", "tiny", env=env)
    assert tiny_row() != before
    assert "freeing" in regard.run("models", "remove", "tiny", env=env).stderr
    assert tiny_row() == before
