"""Adapters, and the choice of a model. test_transformers.py compares merged models with PEFT's."""

import json
import shutil

import numpy as np
import pytest
from conftest import ROOT
from safetensors.numpy import save_file

LAYER = "model.decoder.layers.1.fc1"
SENTENCE = "She bought a red car."
FOR_T5_SMALL = ROOT / "tests/references/t5-small+lora"


def factors(layer=LAYER, outputs=128, inputs=64, rank=3, size=1.0):
    rng = np.random.default_rng(0)
    shapes = {"A": (rank, inputs), "B": (outputs, rank)}
    return {
        f"base_model.model.{layer}.lora_{letter}.weight": size * rng.normal(size=shape).astype("f4")
        for letter, shape in shapes.items()
    }


@pytest.fixture
def adapter(regard):
    """Writes an adapter for the tiny model."""

    def write(tensors=None, settings=None, **config):
        folder = regard.folder / "adapter"
        folder.mkdir(exist_ok=True)
        config = {"peft_type": "LORA", "base_model_name_or_path": "tiny", "lora_alpha": 6} | config
        (folder / "adapter_config.json").write_text(json.dumps(config))
        save_file(factors() if tensors is None else tensors, folder / "adapter_model.safetensors")
        if settings is not None:
            (folder / "regard.json").write_text(json.dumps(settings))
        return folder

    return write


@pytest.fixture
def own_cache(tmp_path):
    return {"REGARD_CACHE": tmp_path / "cache", "REGARD_MODEL": None}


def exported(regard, *arguments):
    regard("models", "export", "tiny", *arguments, "-o", "weights.json")
    tensors = json.loads((regard.folder / "weights.json").read_bytes())["tensors"]
    return {name: np.reshape(each["data"], each["shape"]) for name, each in tensors.items()}


def test_export_holds_the_sum_of_the_base_and_the_update(regard, adapter):
    patterns = {"layers.1.fc1": 30, "fc1": 3}  # the first that matches counts
    base, merged = exported(regard), exported(regard, "--adapter", adapter(alpha_pattern=patterns))
    a, b = factors().values()
    update = merged.pop(f"{LAYER}.weight") - base.pop(f"{LAYER}.weight")
    assert update == pytest.approx(30 / 3 * b @ a, abs=1e-4)
    assert merged.keys() == base.keys() and all((merged[n] == base[n]).all() for n in base)


@pytest.mark.parametrize("view", [["attention"], ["explain"], ["align"], []])
@pytest.mark.parametrize("precision", ["int8", "fp32"])
def test_every_command_runs_the_merged_model(regard, adapter, own_cache, view, precision):
    folder = adapter(factors("model.encoder.layers.0.fc1", size=0.5))
    exported(regard, "--adapter", folder)

    def output(*model):
        text = regard(*view, *model, "--precision", precision, "--raw", SENTENCE, env=own_cache)
        return text.replace("weights.json", "tiny")

    assert output("--adapter", folder) == output("-m", "weights.json") != output("-m", "tiny")


def test_a_changed_adapter_is_packed_again_and_can_be_removed(regard, adapter, own_cache):
    def translation(*arguments):
        return regard("--raw", *arguments, SENTENCE, env=own_cache)

    plain = translation("-m", "tiny")
    assert translation("--adapter", adapter(factors(size=0))) == plain
    assert translation("--adapter", adapter(factors(size=9))) != plain
    assert translation("-m", "tiny") == plain
    regard("models", "remove", "tiny", "--adapter", "adapter", env=own_cache)
    assert len(list(own_cache["REGARD_CACHE"].rglob("*.pack"))) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"tensors": factors(inputs=65)}, "shape [128, 65], and the model's is [128, 64]"),
        ({"tensors": factors("encoder.block.0.q")}, "which the model does not have"),
        ({"tensors": factors("model.shared", 710)}, "only layers' matrices"),
        ({"tensors": factors(size=np.nan)}, "NaN"),
        ({"tensors": dict([*factors().items()][:1])}, "no matrix lora_B"),
        ({"tensors": factors(rank=2) | dict([*factors().items()][:1])}, "differ in rank"),
        ({"tensors": {}}, "no tensors"),
        ({"r": 8}, "differ in the rank"),
        ({"peft_type": "IA3"}, "only LORA"),
        ({"use_dora": True}, "use_dora"),
        ({"init_lora_weights": "pissa"}, "pissa"),
        ({"lora_alpha": "six"}, "malformed"),
        ({"settings": {"pairs": [{"to": "fr"}]}}, "regard.json"),
        ({"base_model_name_or_path": "/gone/model"}, "name it with -m"),
    ],
)
def test_an_adapter_that_cannot_be_merged_is_refused(
    regard, adapter, own_cache, arguments, message
):
    assert message in regard.error("--adapter", adapter(**arguments), SENTENCE, env=own_cache)


def test_a_folder_that_is_no_adapter_is_refused(regard, adapter):
    assert "no adapter_config.json" in regard.error("--adapter", ".", SENTENCE)
    (adapter() / "adapter_model.safetensors").write_bytes(b"cut")
    assert "cut short" in regard.error("-m", "tiny", "--adapter", "adapter", SENTENCE)


def test_another_base_of_the_same_shapes_is_refused_before_any_download(regard, hub):
    said = regard.error("-m", "flan-t5-small", "--adapter", FOR_T5_SMALL, SENTENCE, env=hub.env)
    assert "trained on google-t5/t5-small, not on flan-t5-small" in said
    assert hub.requests == []


def test_settings_give_the_prompts_and_survive_export(regard, adapter, own_cache):
    pair = {"from": "en", "to": "fr", "prompt": "the ", "informal_prompt": "a "}
    exported(regard, "--adapter", adapter(factors(size=0), {"pairs": [pair]}))
    for model in (["--adapter", "adapter"], ["-m", "weights.json"]):
        for flags, first in [([], "▁the"), (["--formality", "informal"], "▁a")]:
            dump = regard("attention", *model, *flags, SENTENCE, env=own_cache)
            assert json.loads(dump)["sentences"][0]["source_tokens"][0] == first


@pytest.mark.parametrize(
    ("flags", "model"),
    [([], "regard-en-fr"), (["--to", "FR"], "regard-en-fr"), (["--to", "de"], "t5-base")],
)
def test_the_language_chooses_the_model(regard, flags, model):
    dump = regard("attention", *flags, "Yes.", env={"REGARD_MODEL": None})
    assert json.loads(dump)["model"] == model


@pytest.mark.parametrize("formality", ["formal", "informal"])
def test_a_model_that_cannot_choose_the_address_says_so(regard, formality):
    said = regard.error("--formality", formality, SENTENCE, status=2)
    assert "t5-small cannot choose a form of address" in said


def test_removing_the_default_model_keeps_the_download_that_it_shares(regard, own_cache):
    download = own_cache["REGARD_CACHE"] / "downloads/models--google-t5--t5-base/file"
    pack = own_cache["REGARD_CACHE"] / "derived/models--google-t5--t5-base/regard-en-fr/a.pack"
    for path in (download, pack):
        path.parent.mkdir(parents=True)
        shutil.copy(ROOT / "LICENSE", path)
    said = regard.run("models", "remove", "regard-en-fr", env=own_cache).stderr
    assert "regard models remove t5-base" in said and download.exists() and not pack.exists()
