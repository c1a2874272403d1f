"""Faster forms of two frozen layers, for a CPU.

After its ReLU, about 3% of a T5 feed-forward layer's hidden values are not zero. So three of the
four products of a training step are sums of a few rows of a matrix.
"""

from typing import Any

import torch
from torch import Tensor, nn


def sparse_product(values: Tensor, keep: Tensor, rows: Tensor) -> Tensor:
    """values [..., n] times rows [n, width], with only the values where `keep` holds."""
    size = rows.shape[0]
    places = keep.flatten().nonzero().squeeze(1)
    starts = torch.searchsorted(places, torch.arange(0, values.numel(), size))
    sums = nn.functional.embedding_bag(
        places % size, rows, starts, mode="sum", per_sample_weights=values.flatten()[places]
    )
    return sums.view(*values.shape[:-1], -1)


class SparseInput(nn.Module):
    """The layer after a ReLU."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.rows = layer.weight.T.contiguous()

    def forward(self, hidden: Tensor) -> Tensor:
        return sparse_product(hidden, hidden > 0, self.rows)


class SparseBackward(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor) -> Tensor:
        context.weight = weight
        return inputs @ weight.T

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return sparse_product(gradient, gradient != 0, context.weight), None


class SparseGradient(nn.Module):
    """The layer before a ReLU."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.rows = layer.weight.detach()

    def forward(self, inputs: Tensor) -> Tensor:
        return SparseBackward.apply(inputs, self.rows)
