"""LoRA: a frozen matrix W becomes W + B A, where A and B have a low rank and are learnt."""

import torch
from sparse_layers import SparseGradient, SparseInput
from torch import Tensor, nn


class LoraLinear(nn.Module):
    def __init__(self, layer: nn.Linear, frozen: nn.Module, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.weight = layer.weight  # Transformers reads its type
        self.a = nn.Parameter(torch.zeros(rank, layer.in_features))
        self.b = nn.Parameter(torch.zeros(rank, layer.out_features))  # B, transposed

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        outputs = self.frozen(rows).addmm_(rows @ self.a.T, self.b)
        return outputs.view(*inputs.shape[:-1], -1)


def add_lora(model: nn.Module, rank: int) -> dict[str, LoraLinear]:
    """Freezes the model, and adapts every linear layer but the output head."""
    model.requires_grad_(False)
    has_relu = getattr(model.config, "feed_forward_proj", "") == "relu"
    faster = {"wi": SparseGradient, "wo": SparseInput} if has_relu else {}
    layers = {}
    for name, layer in list(model.named_modules()):
        if isinstance(layer, nn.Linear) and name != "lm_head":
            kind = name.rpartition(".")[2]
            layers[name] = LoraLinear(layer, faster[kind](layer) if kind in faster else layer, rank)
            model.set_submodule(name, layers[name])
    return layers
