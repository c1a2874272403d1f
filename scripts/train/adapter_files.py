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


def write_adapter(adapter: Adapter, folder: Path) -> None:
    tensors = {}
    for name, (a, b) in adapter.factors.items():
        # Factors of one size both stay within the range of half precision.
        balance = (b.norm() / a.norm()).sqrt().clamp(min=1e-3)
        tensors[KEY.format(name, "A")] = (a * balance).half().contiguous()
        tensors[KEY.format(name, "B")] = (b / balance).half().contiguous()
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
