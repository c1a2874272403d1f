"""Running a command again, through the program. update_test.cpp has the merges themselves."""

import json
import os
import random
import shutil
import stat
import subprocess
import time

import polib
import pytest
from conftest import ROOT
from model_fixtures import files_under

CALL = ("-m", "tiny", "-i", "in", "-o", "out")
DOOR, CAR, CAT = "The door is open.", "She bought a red car.", "The cat is black."
PORTE, VOITURE = "La porte est ouverte.", "Elle a acheté une voiture rouge."
NO_MODEL = {"REGARD_MODEL": "./no-such-model"}


@pytest.fixture
def site(regard, tmp_path):
    """A translated folder, in which a person has corrected one paragraph."""
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.md").write_text(f"{DOOR}\n\n{CAR}\n")
    (tmp_path / "in/logo.png").write_text("logo")
    regard(*CALL)
    replace(tmp_path / "out/a.md", "rouge", "pourpre")
    return tmp_path


def replace(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_an_update_keeps_corrections_and_counts_each_kind(regard, site):
    replace(site / "in/a.md", DOOR, f"{CAT}\n\nThe door is green.")
    said = regard.run(*CALL).stderr
    assert "1 new, 1 changed, 0 removed, 1 correction kept, 0 to review" in said
    assert (
        (site / "out/a.md").read_text().endswith("verte.\n\nElle a acheté une voiture pourpre.\n")
    )

    replace(site / "in/a.md", "red", "blue")
    assert (
        "1 to review; the earlier words are in out/.regard-review.txt" in regard.run(*CALL).stderr
    )
    assert "pourpre" not in (site / "out/a.md").read_text()
    assert "voiture pourpre" in (site / "out/.regard-review.txt").read_text()


def test_a_corrected_sentence_outlasts_a_change_to_its_neighbour(regard, site):
    (site / "in/a.md").write_text(f"{DOOR} {CAT}\n")
    regard(*CALL)
    replace(site / "out/a.md", "chat", "matou")
    replace(site / "in/a.md", "open", "green")
    regard(*CALL)
    assert (site / "out/a.md").read_text() == "La porte est verte. Le matou est noir.\n"


def test_check_writes_nothing_and_needs_no_model(regard, site):
    assert regard("-i", "in", "-o", "out", "--check", env=NO_MODEL) == ""
    replace(site / "in/a.md", "red", "blue")
    (site / "in/b.md").write_text(DOOR)
    (site / "in/logo.png").unlink()
    before = files_under(site)
    listed = regard("-i", "in", "-o", "out", "--check", env=NO_MODEL, status=1)
    assert sorted(listed.splitlines()) == [
        "out/a.md: stale: in/a.md:3 is changed",
        "out/b.md: missing",
        "out/logo.png: stale: its source is gone",
    ]
    assert files_under(site) == before


def test_branches_merge_in_git_and_a_clone_goes_on(regard, site):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        subprocess.run(["git", *identity, *arguments], cwd=site, check=True, capture_output=True)

    def change_and_commit(old, new):
        replace(site / "in/a.md", old, new)
        regard(*CALL)
        git("add", "--all")
        git("commit", "-m", new)

    git("init", "-b", "one")
    change_and_commit(CAR, f"{CAR}\n\n{CAT}")
    git("branch", "two")
    change_and_commit("open", "green")
    git("checkout", "two")
    change_and_commit("black", "white")
    git("merge", "one", "-m", "both")
    git("-c", "core.autocrlf=true", "clone", ".", "clone")
    elsewhere = {"cwd": site / "clone", "env": {"REGARD_CACHE": site / "cache"}}
    assert regard(*CALL, "--check", **elsewhere) == ""
    replace(site / "clone/in/a.md", "white", "black")
    assert "0 new, 1 changed, 0 removed, 1 correction" in regard.run(*CALL, **elsewhere).stderr


def test_both_sides_of_a_conflict_in_the_state_count(regard, site):
    states = {"base": (site / "out/.regard-state").read_text()}
    for name in ("b.md", "c.md"):
        (site / "out/.regard-state").write_text(states["base"])
        (site / "in" / name).write_text(DOOR)
        regard("-m", "tiny", "-i", f"in/{name}", "-o", "out/")
        states[name] = (site / "out/.regard-state").read_text()
    for name, state in states.items():
        (site / name).write_text(state)
    merge = ["git", "merge-file", "-p", "b.md", "base", "c.md"]
    merged = subprocess.run(merge, cwd=site, capture_output=True, check=False).stdout
    assert b"<<<<<<<" in merged
    (site / "out/.regard-state").write_bytes(merged)
    assert regard(*CALL, "--check") == ""


def test_two_sources_can_fill_one_catalogue(regard, tmp_path):
    (tmp_path / "fr.json").write_text('{"a": "Entrez", "b": "Minou"}')
    for key in "aba":
        (tmp_path / f"{key}.json").write_text(json.dumps({key: DOOR}))
        regard("-m", "tiny", "-i", f"{key}.json", "-o", "fr.json")
    assert (tmp_path / "fr.json").read_text() == '{"a": "Entrez", "b": "Minou"}'


def test_words_from_a_private_folder_stay_private_in_review(regard, tmp_path):
    (tmp_path / "in/secret").mkdir(0o700, parents=True)
    (tmp_path / "in/secret/a.md").write_text(CAR)
    regard(*CALL)
    replace(tmp_path / "out/secret/a.md", "rouge", "pourpre")
    (tmp_path / "in/secret/a.md").unlink()
    regard(*CALL)
    kept = files_under(tmp_path / "out")
    assert len(kept) == 2 and all(path.stat().st_mode & 0o077 == 0 for path in kept)


def test_other_options_translate_again_all_but_the_corrections(regard, site):
    (site / "terms.csv").write_text("door,portière\n")
    regard(*CALL, "--glossary", "terms.csv")
    french = (site / "out/a.md").read_text()
    assert "portière" in french and "pourpre" in french


def test_force_starts_afresh_and_puts_a_corrected_file_aside(regard, site):
    regard(*CALL, "--force")
    assert (site / "out/a.md").read_text() == f"{PORTE}\n\n{VOITURE}\n"
    assert "pourpre" in next((site / "out/.regard-before").iterdir()).read_text()


def test_another_language_replaces_only_what_nobody_corrected(regard, site):
    call = ("-m", "t5-small", "--to", "de", "-i", "in", "-o", "out", "--resume")
    assert "kept out/a.md" in regard.error(*call)
    replace(site / "out/a.md", "pourpre", "rouge")
    regard(*call)
    assert "Tür" in (site / "out/a.md").read_text()


def test_a_removed_source_takes_its_output_and_leaves_the_corrections(regard, site):
    (site / "in/a.md").unlink()
    regard(*CALL)
    assert not (site / "out/a.md").exists()
    assert "pourpre" in (site / "out/.regard-review.txt").read_text()


def test_a_copy_follows_its_source_until_a_person_replaces_it(regard, site):
    (site / "in/logo.png").write_text("new logo")
    regard(*CALL)
    assert (site / "out/logo.png").read_text() == "new logo"
    (site / "out/logo.png").write_text("French logo")
    regard(*CALL)
    (site / "in/logo.png").write_text("third logo")
    assert "kept out/logo.png" in regard.error(*CALL)
    assert (site / "out/logo.png").read_text() == "French logo"
    regard(*CALL, "--resume")
    assert regard(*CALL, "--check") == ""


def test_a_copy_is_translated_once_it_is_included(regard, site):
    (site / "in/en.json").write_text(json.dumps([DOOR]))
    regard(*CALL)
    regard(*CALL, "--include", "*.json", "--resume")
    assert json.loads((site / "out/en.json").read_text()) == [PORTE]


def test_resume_adopts_outputs_that_have_no_record(regard, site):
    (site / "out/.regard-state").unlink()
    assert "no record" in regard.error(*CALL)
    regard(*CALL, "--resume")
    replace(site / "in/a.md", DOOR, "The door is green.")
    regard(*CALL)
    assert (
        site / "out/a.md"
    ).read_text() == "La porte est verte.\n\nElle a acheté une voiture pourpre.\n"


@pytest.mark.parametrize("source", [["-i", "a.en"], []], ids=["file", "pipe"])
def test_lines_replace_only_their_own_output_and_leave_nothing_beside_it(regard, tmp_path, source):
    def run(text, *more, status=0):
        (tmp_path / "a.en").write_text(text)
        regard("-m", "tiny", *source, "-o", "a.fr", *more, input=text, status=status)
        return (tmp_path / "a.fr").read_text()

    (tmp_path / "a.fr").write_text("Someone's notes")
    assert run(DOOR, status=1) == "Someone's notes"
    assert run(DOOR, "--force") == PORTE
    assert run(CAR) == VOITURE
    (tmp_path / "a.fr").write_text("")
    assert run(DOOR) == PORTE
    assert sorted(os.listdir(tmp_path)) == ["a.en", "a.fr"]


def test_a_catalogue_that_people_wrote_is_filled_and_still_compiles(regard, tmp_path):
    shutil.copy(ROOT / "tests/samples/po/photos.pot", tmp_path)
    call = ("-m", "tiny", "-i", "photos.pot", "-o", "fr.po")
    template = polib.pofile(tmp_path / "photos.pot")
    theirs = polib.POFile()
    theirs.metadata = {"Language": "fr", "Content-Type": "text/plain; charset=UTF-8"}
    first = next(entry for entry in template if not entry.msgid_plural and not entry.flags)
    theirs.append(polib.POEntry(msgid=first.msgid, msgctxt=first.msgctxt, msgstr="À nous"))
    theirs.append(polib.POEntry(msgid="Only ours", msgstr="Rien qu'à nous"))
    theirs.save(tmp_path / "fr.po")
    regard(*call)
    filled = polib.pofile(tmp_path / "fr.po")
    assert {"À nous", "Rien qu'à nous"} <= {entry.msgstr for entry in filled.translated_entries()}
    assert {e.msgid for e in filled} == {e.msgid for e in template if not e.obsolete} | {
        "Only ours"
    }
    subprocess.run(
        ["msgfmt", "--check-format", "-f", "-o", "fr.mo", "fr.po"], cwd=tmp_path, check=True
    )
    assert regard(*call, "--check") == ""


@pytest.mark.parametrize(
    "content", ['{"name": "a package"}', '{"a": "Un",', '{"a": {"one": "Un"}}']
)
def test_a_catalogue_that_cannot_be_merged_is_kept(regard, tmp_path, content):
    (tmp_path / "en.json").write_text(json.dumps({"a": DOOR}))
    (tmp_path / "fr.json").write_text(content)
    assert "kept fr.json" in regard.error("-m", "tiny", "-i", "en.json", "-o", "fr.json")
    assert (tmp_path / "fr.json").read_text() == content


def test_outputs_are_as_private_as_their_inputs(regard, tmp_path):
    (tmp_path / "in/secret").mkdir(0o700, parents=True)
    for name in ("a.md", "b.bin"):
        (tmp_path / "in/secret" / name).write_text(DOOR)
        (tmp_path / "in/secret" / name).chmod(0o600)
    regard(*CALL)
    modes = {p.name: stat.S_IMODE(p.stat().st_mode) for p in (tmp_path / "out").rglob("*")}
    assert modes == {"secret": 0o700, "a.md": 0o600, "b.bin": 0o600, ".regard-state": 0o600}


def test_a_replaced_output_keeps_its_owner_and_mode(regard, site):
    owner = (4321, 8765) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(site / "out/a.md", *owner)
    (site / "out/a.md").chmod(0o640)
    replace(site / "in/a.md", "open", "green")
    regard(*CALL)
    status = (site / "out/a.md").stat()
    assert (status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)) == (*owner, 0o640)


@pytest.mark.parametrize("link", ["a.md", "sub", ".regard-state"])
def test_no_link_leads_out_of_the_output_folder(regard, tmp_path, link):
    for folder in ("in/sub", "out", "elsewhere"):
        (tmp_path / folder).mkdir(parents=True)
    for name in ("in/a.md", "in/sub/a.md", "elsewhere/a.md"):
        (tmp_path / name).write_text(DOOR)
    (tmp_path / "out" / link).symlink_to("../elsewhere" if link == "sub" else "../elsewhere/a.md")
    assert "link" in regard.error(*CALL, "--force")
    assert files_under(tmp_path / "elsewhere") == {tmp_path / "elsewhere/a.md": DOOR.encode()}


def test_a_state_file_cannot_have_a_file_outside_removed(regard, site):
    shutil.copy(site / "in/logo.png", site / "precious.png")
    replace(site / "out/.regard-state", "logo.png ../in/logo.png", "../precious.png ../in/gone.png")
    regard(*CALL)
    assert (site / "precious.png").exists()


def test_an_earlier_output_folder_is_no_source(regard, site):
    for language in ("fr", "second"):
        regard("-m", "tiny", "-i", "in", "-o", f"in/{language}")
    assert sorted(os.listdir(site / "in/second")) == [".regard-state", "a.md", "logo.png"]


def test_a_kill_during_an_update_loses_nothing(regard, tmp_path):
    rng = random.Random(0)
    pages = [tmp_path / f"in/{number}.md" for number in range(30)]
    (tmp_path / "in").mkdir()

    def write(colour):
        for page in pages:
            page.write_text(f"The door is {colour}.\n\n{CAR}\n")

    write("open")
    regard(*CALL)
    for page in pages:
        replace(tmp_path / "out" / page.name, "rouge", f"rouge {page.stem}")
    for english, french in [("green", "verte"), ("white", "blanche"), ("black", "noire")] * 2:
        write(english)
        watched = tmp_path / "out" / rng.choice(pages).name
        with regard.start(*CALL) as process:
            while process.poll() is None and french not in watched.read_text():
                time.sleep(0.0005)
            process.kill()
        assert "30 corrections kept, 0 to review" in regard.run(*CALL).stderr
        for page in pages:
            expected = f"La porte est {french}.\n\n{VOITURE[:-1]} {page.stem}.\n"
            assert (tmp_path / "out" / page.name).read_text() == expected


def test_processes_can_share_a_state_file(regard, tmp_path):
    calls = [("-m", "tiny", "-i", f"{n}.md", "-o", f"{n}.fr.md") for n in range(6)]
    for call in calls:
        (tmp_path / call[3]).write_text(DOOR)
    for process in [regard.start(*call) for call in calls]:
        assert not process.communicate()[1]
    assert [regard(*call, "--check") for call in calls] == [""] * len(calls)
