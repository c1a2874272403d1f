"""Gradient descent for LoRA factors, in steps that change every layer's predictions alike.

T5's matrices differ greatly in size, and a few channels of each input dwarf the rest, so one
learning rate suits none of them. Here a step is measured in whitened space, as in K-FAC: A's
against the covariance of the layer's inputs, and B's against that of its output's gradients.
There every direction of a step gets the same length, as in Muon.
"""

from collections.abc import Callable

import torch
from lora import LoraLinear
from torch import Tensor

MOMENTUM = 0.9
DAMPING = 0.5
FIRST_LENGTH = 0.07  # of each row of A, in whitened space
WIDEST_FULL_COVARIANCE = 1024


class Covariance:
    """Of the vectors that one factor meets. A wide one is kept as its diagonal."""

    def __init__(self, width: int) -> None:
        self.full = width <= WIDEST_FULL_COVARIANCE
        self.sum = torch.zeros((width, width) if self.full else width)
        self.count = 0

    def add(self, vectors: Tensor) -> None:
        rows = vectors.detach().flatten(0, -2).float()
        self.sum += rows.T @ rows if self.full else rows.square().sum(0)
        self.count += len(rows)

    def variances(self) -> Tensor:
        return (self.sum.diagonal() if self.full else self.sum) / self.count + 1e-20

    def inverse(self) -> Tensor:
        variances = self.variances()
        damping = DAMPING * (variances + variances.median()) + 1e-6 * variances.mean()
        if not self.full:
            return 1 / (variances + damping + variances.mean())
        return torch.cholesky_inverse(torch.linalg.cholesky(self.sum / self.count + damping.diag()))

    def length_of(self, rows: Tensor) -> Tensor:
        """In whitened space."""
        product = rows @ self.sum if self.full else rows * self.sum
        return ((product * rows).sum() / self.count).sqrt()

    def random_rows(self, count: int) -> Tensor:
        """They lean towards the directions in which the vectors vary most."""
        noise, deviations = torch.randn(count, len(self.sum)), self.variances().sqrt()
        return (noise / deviations) @ self.sum / self.count if self.full else noise * deviations


def unit_step(gradient: Tensor, inverse: Tensor) -> Tensor:
    """Whitens a gradient [rank, width], sets its singular values to 1, and whitens it again."""
    natural = gradient @ inverse if inverse.dim() == 2 else gradient * inverse
    squares, axes = torch.linalg.eigh((natural @ gradient.T).double())
    scales = (squares + 1e-4 * squares[-1] + 1e-40).rsqrt()
    return ((axes * scales) @ axes.T @ natural.double()).float()


def observe(layers: list[LoraLinear], run_samples: Callable[[], None]) -> dict[Tensor, Covariance]:
    """The covariance for each factor, over the forward and backward passes of `run_samples`."""
    covariances = {
        factor: Covariance(factor.shape[1]) for layer in layers for factor in (layer.a, layer.b)
    }

    def watch(layer: LoraLinear, inputs: tuple[Tensor], outputs: Tensor) -> None:
        covariances[layer.a].add(inputs[0])
        outputs.register_hook(covariances[layer.b].add)

    hooks = [layer.register_forward_hook(watch) for layer in layers]
    run_samples()
    for hook in hooks:
        hook.remove()
    return covariances


class Optimiser:
    """Also sets the factors to start from, in a way that leaves the model unchanged."""

    def __init__(self, layers: list[LoraLinear], run_samples: Callable[[], None]) -> None:
        covariances = observe(layers, run_samples)
        self.factors = list(covariances)
        self.inverses = {factor: each.inverse() for factor, each in covariances.items()}
        self.momenta = {factor: torch.zeros_like(factor) for factor in covariances}
        for layer in layers:
            layer.a.grad = layer.b.grad = None
            if layer.b.any():  # trained before: a step must change both factors by one share
                a, b = (covariances[each].length_of(each.data) for each in (layer.a, layer.b))
                layer.a.data *= (b / a).sqrt()
                layer.b.data *= (a / b).sqrt()
            else:
                rows = covariances[layer.a].random_rows(len(layer.a))
                layer.a.data = FIRST_LENGTH * unit_step(rows, self.inverses[layer.a])

    def step(self, factor: Tensor, gradient: Tensor, length: float) -> None:
        momentum = self.momenta[factor].lerp_(gradient, 1 - MOMENTUM)
        ahead = gradient.lerp(momentum, MOMENTUM)  # Nesterov's
        factor.data -= length * unit_step(ahead, self.inverses[factor])

    def state(self) -> list[tuple[Tensor, Tensor]]:
        return [(factor.data, momentum) for factor, momentum in self.momenta.items()]

    def restore(self, state: list[tuple[Tensor, Tensor]]) -> None:
        for factor, (value, momentum) in zip(self.factors, state, strict=True):
            factor.data, self.momenta[factor] = value, momentum
