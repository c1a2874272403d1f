"""regard -i FOLDER -o FOLDER."""

import os

import pytest

ENGLISH = "The door is open.\n"
FRENCH = "La porte est ouverte.\n"
CALL = ("-m", "tiny", "-i", "in", "-o", "out")


@pytest.fixture
def put(tmp_path):
    def write(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode("cp1252"))

    return write


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "/.regard" not in str(path))
    return {str(path.relative_to(folder)): path.read_text() for path in files}


def test_a_folder_is_mirrored(regard, put, tmp_path):
    copied = {"a/run.sh": ENGLISH, "paper.pdf": ENGLISH, "strings.json": '{"a": "the door"}'}
    translated = ["one.txt", "a/b c/TWO.MD"]
    hidden = [".notes.txt", ".git/three.txt"]
    put({f"in/{name}": ENGLISH for name in translated + hidden})
    put({f"in/{name}": content for name, content in copied.items()})
    (tmp_path / "in/a/run.sh").chmod(0o755)
    (tmp_path / "in/empty").mkdir()
    (tmp_path / "in/loop").symlink_to(".")
    os.mkfifo(tmp_path / "in/pipe.txt")
    notes = regard.run(*CALL).stderr
    assert contents(tmp_path / "out") == copied | dict.fromkeys(translated, FRENCH)
    assert (tmp_path / "out/empty").is_dir() and os.access(tmp_path / "out/a/run.sh", os.X_OK)
    assert all(word in notes for word in ["1 PDF", "--include '*.json'", "in/loop", "in/pipe.txt"])


def test_include_adds_files(regard, put, tmp_path):
    catalogue = '{"a": "The door is open."}'
    put({"in/l/en.json": catalogue, "in/other.json": catalogue, "in/a.en": ENGLISH})
    regard(*CALL, "--include", "l/*.json", "--include", "*.en")
    assert contents(tmp_path / "out") == {
        "l/en.json": '{"a": "La porte est ouverte."}',
        "other.json": catalogue,
        "a.en": FRENCH,
    }


def test_corrections_survive_unless_forced(regard, put, tmp_path):
    put({"in/a.txt": ENGLISH, "in/b.txt": ENGLISH, "out/a.txt": "corrected"})
    assert "--force" in regard.error(*CALL)
    assert contents(tmp_path / "out") == {"a.txt": "corrected", "b.txt": FRENCH}
    regard(*CALL, "--resume")
    assert contents(tmp_path / "out")["a.txt"] == "corrected"
    regard(*CALL, "--force")
    assert contents(tmp_path / "out") == {"a.txt": FRENCH, "b.txt": FRENCH}


def test_a_bad_file_does_not_stop_the_others(regard, put, tmp_path):
    put({"in/a.txt": ENGLISH, "in/b.md": "café", "in/c.json": '{\n"a": }', "in/d.txt": ENGLISH})
    errors = regard.run(*CALL, "--include", "*.json", status=1).stderr
    assert "in/b.md: line 1, column 4" in errors and "in/c.json: line 2" in errors
    assert contents(tmp_path / "out") == {"a.txt": FRENCH, "d.txt": FRENCH}


def test_an_output_folder_inside_the_input_is_skipped(regard, put, tmp_path):
    put({"in/a.txt": ENGLISH})
    for _ in range(2):
        regard("-m", "tiny", "-i", "in", "-o", "in/fr", "--force")
    assert contents(tmp_path / "in") == {"a.txt": ENGLISH, "fr/a.txt": FRENCH}


def test_no_layout_lets_an_output_land_on_an_input(regard, put, tmp_path):
    files = {"in/a.txt": ENGLISH, "in/in/a.txt": ENGLISH}
    put(files)
    for source, output in [("in", "in/"), ("in", "."), ("in/a.txt", "in")]:
        assert "overwrite" in regard.error("-i", source, "-o", output, "--force", status=2)
    assert contents(tmp_path) == files


def test_several_inputs_keep_their_names(regard, put, tmp_path):
    put({"in/a.txt": ENGLISH, "more/a.txt": ENGLISH, "b.md": ENGLISH})
    regard("-m", "tiny", "-i", "in/", "more", "b.md", "-o", "out")
    assert contents(tmp_path / "out") == dict.fromkeys(["in/a.txt", "more/a.txt", "b.md"], FRENCH)
    assert "both" in regard.error("-i", "in/a.txt", "more/a.txt", "-o", "new/", status=2)
    assert "folder" in regard.error("-i", "in/a.txt", "b.md", "-o", "new.md", status=2)
