"""The training script as users run it. It needs PyTorch and PEFT: scripts/slow_checks.sh train."""

import subprocess
import sys

import peft
import pytest
import torch
import train_adapter
import training
from conftest import ROOT
from lora import add_lora
from transformers import T5Config, T5ForConditionalGeneration

MODEL = "google-t5/t5-small"
THINGS = {"door": "porte", "box": "boîte", "car": "voiture", "table": "table", "chair": "chaise"}
VERBS = {"Paint": "Peindre", "Wash": "Laver", "Move": "Déplacer", "Sell": "Vendre"}


@pytest.fixture
def pairs(tmp_path):
    """The user's own word for "red" is "pourpre". No pair has a red house."""
    path = tmp_path / "pairs.tsv"
    lines = (
        f"{verb} the red {thing}\t{verbe} la {chose} pourpre\n"
        for verb, verbe in VERBS.items()
        for thing, chose in THINGS.items()
    )
    path.write_text("".join(lines))
    return path


def test_an_adapter_teaches_regard_a_term_and_loads_in_peft(regard, pairs):
    script = ROOT / "scripts/train/train_adapter.py"
    command = [sys.executable, script, pairs, "-m", MODEL, "--passes", "100", "-o", "mine"]
    subprocess.run(command, cwd=regard.folder, check=True)
    assert "rouge" in regard("Paint the red house")
    assert regard("--adapter", "mine", "Paint the red house") == "Peindre la maison pourpre\n"
    assert peft.AutoPeftModelForSeq2SeqLM.from_pretrained(regard.folder / "mine").merge_and_unload()


def test_a_stopped_run_ends_with_the_bytes_of_an_unbroken_one(monkeypatch, tmp_path, pairs):
    def run(folder, *more):
        arguments = [pairs, "-m", MODEL, "--passes", "6", "--threads", "1", "-o", folder, *more]
        monkeypatch.setattr(sys, "argv", ["train_adapter.py", *map(str, arguments)])
        train_adapter.main()
        return (folder / "adapter_model.safetensors").read_bytes()

    def stop_after_a_step(message):
        if message.startswith("step 1 "):
            raise KeyboardInterrupt

    unbroken = run(tmp_path / "unbroken")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "CHECKPOINT_SECONDS", 0)
        patch.setattr(train_adapter, "report", stop_after_a_step)
        run(tmp_path / "stopped")
    with pytest.raises(SystemExit, match="other pairs or options"):
        run(tmp_path / "stopped", "--seed", "1")
    assert run(tmp_path / "stopped") == unbroken


def test_sparse_layers_give_the_gradients_of_dense_ones():
    def gradients(projection):
        torch.manual_seed(0)
        config = T5Config(
            d_model=32, d_ff=64, num_layers=2, vocab_size=50, decoder_start_token_id=0
        )
        model = T5ForConditionalGeneration(config).eval()
        model.config.feed_forward_proj = projection  # now it only tells add_lora() what to choose
        factors = [
            each
            for layer in add_lora(model, 2, torch.float32).values()
            for each in (layer.a, layer.b)
        ]
        for factor in factors:
            factor.data.normal_(0, 0.1)
        tokens = torch.randint(1, 50, (3, 7))
        return torch.autograd.grad(model(tokens, labels=tokens).loss, factors)

    torch.testing.assert_close(gradients("relu"), gradients("dense"), atol=1e-4, rtol=1e-3)
