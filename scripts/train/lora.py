"""LoRA: a frozen matrix W becomes W + B A, where A and B have a low rank and are learnt."""

import torch
from sparse_layers import SparseGradient, SparseInput
from torch import Tensor, nn

# Where the CPU has them, products in bfloat16 are four times as fast. The factors stay in fp32.
PRODUCT_TYPE = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


class LoraLinear(nn.Module):
    def __init__(self, layer: nn.Linear, frozen: nn.Module, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.weight = layer.weight  # Transformers reads its type
        self.a = nn.Parameter(torch.zeros(rank, layer.in_features))
        self.b = nn.Parameter(torch.zeros(rank, layer.out_features))  # B, transposed

    def forward(self, inputs: Tensor) -> Tensor:
        rows, a, b = (
            each.to(self.weight.dtype) for each in (inputs.flatten(0, -2), self.a, self.b)
        )
        outputs = self.frozen(rows).addmm_(rows @ a.T, b)
        return outputs.view(*inputs.shape[:-1], -1).float()


def add_lora(model: nn.Module, rank: int, product_type: torch.dtype) -> dict[str, LoraLinear]:
    """Freezes the model, and adapts every linear layer but the output head."""
    model.requires_grad_(False)
    has_relu = getattr(model.config, "feed_forward_proj", "") == "relu"
    faster = {"wi": SparseGradient, "wo": SparseInput} if has_relu else {}
    layers = {}
    for name, layer in list(model.named_modules()):
        if not isinstance(layer, nn.Linear):
            continue
        layer.weight = nn.Parameter(layer.weight.to(product_type), requires_grad=False)
        if name == "lm_head":
            layer.register_forward_pre_hook(lambda _, inputs: inputs[0].to(product_type))
            layer.register_forward_hook(lambda _, __, logits: logits.float())
        else:
            kind = name.rpartition(".")[2]
            layers[name] = LoraLinear(layer, faster[kind](layer) if kind in faster else layer, rank)
            model.set_submodule(name, layers[name])
    return layers
