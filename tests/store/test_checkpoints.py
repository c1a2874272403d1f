"""Models in folders and as JSON weights: round trips, and files that are wrong."""

import contextlib
import json
import os
import random
import re
import shutil
import signal
from pathlib import Path

import pytest
import tiny_grammar
from export_weights import Checkpoint, export
from model_fixtures import disk_full_at, files_under


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("REGARD_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def folder(marian, tmp_path):
    return shutil.copytree(marian("odd-width"), tmp_path / "my model")


@pytest.fixture
def tiny(root):
    return json.loads((root / "models/tiny.json").read_bytes())


def test_tiny_model_gets_fresh_sentences_of_its_grammar_right(regard, root):
    rng = random.Random(2024)
    phrases = [tiny_grammar.sentence(rng) for _ in range(2000)]
    # Short sentences are few enough to have come up in training.
    phrases = [p for p in phrases if len(p.english) > 6 and tiny_grammar.UNKNOWN not in p.english]
    source = "".join(tiny_grammar.english_text(phrase) + "\n" for phrase in phrases)
    lines = regard("-m", "tiny", "--raw", input=source).splitlines()
    right = [line == tiny_grammar.french_text(p) for line, p in zip(lines, phrases, strict=True)]
    assert len(right) > 500 and sum(right) >= 0.98 * len(right)
    assert (root / "models/tiny.json").stat().st_size < 2_000_000


def test_tiny_model_copies_an_unknown_word_and_says_so(regard):
    result = regard.run("-m", "tiny", "Bob sees a red zebra. She bought a yak.")
    assert result.stdout == "Bob voit un zebra rouge. Elle a acheté un yak.\n"
    assert all(f'"{word}"' in result.stderr for word in ["Bob", "zebra", "yak"])


def test_tiny_model_shows_the_reordering(regard):
    dump = json.loads(regard("attention", "-m", "tiny", "--raw", "She bought a red car."))
    sentence = dump["sentences"][0]
    assert sentence["translation"] == "Elle a acheté une voiture rouge."
    for french, english in [("▁voiture", "▁car"), ("▁rouge", "▁red")]:
        row = sentence["cross"][0][0][sentence["target_tokens"].index(french)]
        assert row[sentence["source_tokens"].index(english)] > 0.9


def test_export_of_json_weights_gives_the_same_bytes(regard, root, tmp_path):
    regard("models", "export", "tiny", "-o", "Copy.JSON")
    assert (tmp_path / "Copy.JSON").read_bytes() == (root / "models/tiny.json").read_bytes()
    assert regard("-m", "Copy.JSON", "The door is open.") == "La porte est ouverte.\n"


@pytest.mark.parametrize("variant", ["odd-width", "one-head", "two-vocabularies", "sharded"])
def test_both_exporters_agree_and_the_model_is_unchanged(regard, marian, tmp_path, variant):
    regard("models", "export", marian(variant), "-o", "native.json")
    export(Checkpoint(str(marian(variant))), tmp_path / "python.json")
    assert (tmp_path / "native.json").read_bytes() == (tmp_path / "python.json").read_bytes()
    for precision in ["fp32", "int8"]:
        command = [
            "attention",
            "--raw",
            "--precision",
            precision,
            "Good day.",
            "--target",
            "Salut.",
        ]
        dumps = [json.loads(regard(*command, "-m", m)) for m in [marian(variant), "native.json"]]
        assert dumps[0]["sentences"] == dumps[1]["sentences"]


def test_export_to_a_full_disk_keeps_the_earlier_file(regard, tmp_path):
    (tmp_path / "out.json").write_text("earlier")
    arguments = ["models", "export", "tiny", "-o", "out.json"]
    assert "cannot write out.json" in regard.error(*arguments, preexec_fn=disk_full_at(1000))
    assert files_under(tmp_path) == {tmp_path / "out.json": b"earlier"}


@pytest.mark.parametrize(
    "name, cause",
    [
        ("t5-smal", "choose regard-en-fr, t5-base"),
        ("./gone", "./gone"),
        ("a/gone.json", "a/gone.json"),
    ],
)
def test_unknown_model(regard, name, cause):
    assert cause in regard.error("-m", name, "Hello")


@pytest.mark.parametrize("file", ["config.json", "target.spm", "vocab.json", "pytorch_model.bin"])
def test_missing_or_cut_file_is_named(regard, folder, file):
    os.truncate(folder / file, (folder / file).stat().st_size // 2 + 1)
    assert file in regard.error("-m", folder, "Hello")
    (folder / file).unlink()
    assert re.search(f"has no .*{file}", regard.error("-m", folder, "Hello"))


def test_clone_without_git_lfs(regard, folder):
    (folder / "pytorch_model.bin").write_text("version https://git-lfs.github.com/spec/v1\n")
    assert "git lfs pull" in regard.error("-m", folder, "Hello")


def test_file_of_a_checkpoint_points_to_its_folder(regard, folder):
    assert "give -m the folder" in regard.error("-m", folder / "config.json", "Hello")


FC1 = "model.encoder.layers.1.fc1.weight"
DAMAGE = {
    "wrong shape": (lambda w: w["tensors"][FC1]["shape"].reverse(), rf"{FC1}.*64.*128.*128.*64"),
    "missing tensor": (lambda w: w["tensors"].pop(FC1), FC1),
    "unknown architecture": (lambda w: w["config"].update(model_type="bart"), "bart"),
    "missing setting": (lambda w: w["config"].pop("d_model"), "d_model"),
    "setting of the wrong type": (lambda w: w["config"].update(d_model="wide"), "d_model"),
    "no heads": (lambda w: w["config"].update(encoder_attention_heads=0), "heads"),
    "token out of range": (lambda w: w["config"].update(decoder_start_token_id=9999), "token"),
    "missing tokenizer file": (lambda w: w["tokenizer"].pop("target.spm"), "target.spm"),
    "vocabulary past the embeddings": (
        lambda w: w["tokenizer"]["vocab.json"].update(text='{"<unk>": 1, "▁Hello": 5000}'),
        "vocab",
    ),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_model_that_contradicts_itself(regard, tiny, tmp_path, damage):
    change, cause = DAMAGE[damage]
    change(tiny)
    (tmp_path / "wrong.json").write_text(json.dumps(tiny))
    assert re.search(cause, regard.error("-m", "wrong.json", "Hello"))


def test_changed_weights_are_packed_again(regard, tiny, tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps(tiny))
    assert regard("-m", "mine.json", "--raw", "The door is open.") == "La porte est ouverte.\n"
    ids = json.loads(tiny["tokenizer"]["vocab.json"]["text"])
    tiny["tensors"]["final_logits_bias"]["data"][ids["▁porte"]] = -99
    (tmp_path / "mine.json").write_text(json.dumps(tiny))
    assert "porte" not in regard("-m", "mine.json", "--raw", "The door is open.")


def test_remove_takes_what_was_packed_and_leaves_the_users_folder(regard, folder, cache):
    before = files_under(folder)
    regard("-m", folder, "--raw", "Hello")
    regard("models", "remove", folder)
    assert files_under(folder) == before and files_under(cache) == {}
    regard("-m", folder, "--raw", "Hello")
    shutil.rmtree(folder)
    regard("models", "remove", re.search(r"local-\S+", regard("models", "list"))[0])
    assert files_under(cache) == {}


def is_packing(process, cache):
    with contextlib.suppress(OSError):
        files = [link.readlink() for link in Path(f"/proc/{process.pid}/fd").iterdir()]
        return any(file.is_relative_to(cache) and file.suffix != ".lock" for file in files)


def test_run_after_a_killed_pack_works(regard, cache):
    command = ["-m", "tiny", "The door is open."]
    for _ in range(200):  # the packed file is open for a moment only, and the kill may come late
        shutil.rmtree(cache, ignore_errors=True)
        with regard.start(*command) as process:
            while process.poll() is None and not is_packing(process, cache):
                pass
            process.kill()
        if not any(files_under(cache).values()):
            break
    assert process.returncode == -signal.SIGKILL and not any(files_under(cache).values())
    assert regard(*command) == "La porte est ouverte.\n"
