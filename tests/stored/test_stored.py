"""Files that a release wrote or read, one for each format version. They must never be updated."""

import hashlib
import json
import shutil
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
WEIGHTS_1_SHA256 = "50ae1420811c93f4c69eb4f3b3a42af293bd75c9033c17cda915e8a647750eb6"


def assert_holds(new, old):
    """`new` has all that `old` has, with the same numbers; it may have more keys."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_holds(new[key], value)
    elif isinstance(old, list):
        for ours, theirs in zip(new, old, strict=True):
            assert_holds(ours, theirs)
    elif isinstance(old, float):
        np.testing.assert_allclose(new, old, atol=0.03)  # the stored ones are int8's
    else:
        assert new == old


def test_json_weights_1(regard, root):
    weights = root / "models" / "tiny.json"
    digest = hashlib.sha256(weights.read_bytes()).hexdigest()
    assert digest == WEIGHTS_1_SHA256, "keep the old file here, as the sample of format 1"
    assert regard("-m", weights, "The door is open.") == "La porte est ouverte.\n"


def test_attention_dump_1(regard, tmp_path):
    regard("attention", "-m", "tiny", "--precision=fp32", "The door is open.", "-o", "dump.json")
    stored = json.loads((HERE / "attention-1.json").read_bytes())
    assert_holds(json.loads((tmp_path / "dump.json").read_bytes()), stored)


def test_glossary_1(regard):
    output = regard("--glossary", HERE / "glossary-1.csv", input="Dashboard\nsign-in page\nApple\n")
    assert output == "Tableau de bord\npage de connexion\nApple\n"


def test_state_1(regard, tmp_path):
    """In each output of the sample, a person has written "auto" for "voiture"."""
    shutil.copytree(HERE / "state-1", tmp_path, dirs_exist_ok=True)
    regard("-i", "en", "-o", "fr", "--include", "*", "--check")
    for source in (tmp_path / "en").iterdir():
        source.write_text(source.read_text().replace("open", "green"))
    said = regard.run("-m", "tiny", "-i", "en", "-o", "fr", "--include", "*").stderr
    assert "3 corrections kept, 0 to review" in said
    for source in (tmp_path / "en").iterdir():
        french = (tmp_path / "fr" / source.name).read_text()
        assert "auto rouge" in french and "verte" in french and "ouverte" not in french
