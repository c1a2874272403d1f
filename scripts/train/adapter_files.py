"""Reads and writes a LoRA adapter's folder, in PEFT's layout."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import safetensors.torch
from torch import Tensor

KEY = "base_model.model.{}.lora_{}.weight"


@dataclass
class Adapter:
    base: str  # a repository or a folder
    factors: dict[str, tuple[Tensor, Tensor]]  # for each layer, A [rank, in] and B [out, rank]
    settings: dict[str, Any]  # for regard; docs/adapters.md lists them

    @property
    def rank(self) -> int:
        return len(next(iter(self.factors.values()))[0])


def read_adapter(folder: Path) -> Adapter:
    """Only for what write_adapter() wrote. Raises ValueError for another."""
    config = json.loads((folder / "adapter_config.json").read_bytes())
    if config["lora_alpha"] != config["r"] or "peft_version" in config:
        raise ValueError(f"{folder} was not made by this script; merge it into its base first")
    tensors = safetensors.torch.load_file(folder / "adapter_model.safetensors")
    names = {key.removeprefix("base_model.model.").rpartition(".lora_")[0] for key in tensors}
    factors = {
        name: (tensors[KEY.format(name, "A")].float(), tensors[KEY.format(name, "B")].float())
        for name in names
    }
    settings = json.loads((folder / "regard.json").read_bytes())
    return Adapter(config["base_model_name_or_path"], factors, settings)


def balanced(a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
    """Factors of one size, with the same product. Both then fit in half precision."""
    balance = (b.norm() / a.norm()).sqrt().clamp(min=1e-3)
    return a * balance, b / balance


def halfway(start: Adapter, trained: Adapter) -> Adapter:
    """The mean of an adapter and what further training made of it, which forgets less."""
    factors = {}
    for name, pair in trained.factors.items():
        (a, b), (first_a, first_b) = balanced(*pair), balanced(*start.factors[name])
        factors[name] = ((a + first_a) / 2, (b + first_b) / 2)
    return Adapter(trained.base, factors, trained.settings)


def write_adapter(adapter: Adapter, folder: Path) -> None:
    tensors = {
        KEY.format(name, letter): factor.half().contiguous()
        for name, pair in adapter.factors.items()
        for letter, factor in zip("AB", balanced(*pair), strict=True)
    }
    config = {
        "peft_type": "LORA",
        "task_type": "SEQ_2_SEQ_LM",
        "base_model_name_or_path": adapter.base,
        "r": adapter.rank,
        "lora_alpha": adapter.rank,
        "target_modules": sorted({name.rpartition(".")[2] for name in adapter.factors}),
    }
    weights = safetensors.torch.save(tensors, {"format": "pt"})
    (folder / "adapter_model.safetensors").write_bytes(weights)
    for file, content in [("regard.json", adapter.settings), ("adapter_config.json", config)]:
        (folder / file).write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")
