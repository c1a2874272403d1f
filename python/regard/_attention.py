"""Attention weights, in the shape that Transformers gives and BertViz takes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np


class _Size(int):
    """An array's `size`, which can also be called as a tensor's is."""

    shape: tuple[int, ...]

    def __call__(self, axis: int) -> int:
        return self.shape[axis]


class Weights(np.ndarray[Any, np.dtype[np.float32]]):
    """A NumPy array with the two things more that BertViz asks of a PyTorch tensor."""

    @property
    def size(self) -> _Size:
        size = _Size(super().size)
        size.shape = self.shape
        return size

    @classmethod
    def __torch_function__(
        cls,
        function: Callable[..., Any],
        types: object,
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        import torch  # only PyTorch calls this

        def tensors(value: Any) -> Any:
            if isinstance(value, list | tuple):
                return [tensors(item) for item in value]
            return torch.from_numpy(np.asarray(value)) if isinstance(value, cls) else value

        return function(*tensors(args), **{k: tensors(v) for k, v in (kwargs or {}).items()})

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """A sum or a maximum is an ordinary number."""
        return np.asarray(array)[()] if array.ndim == 0 else array.view(Weights)


@dataclass(frozen=True, eq=False)
class Attention:
    """One sentence's weights. Each kind has an array [1, head, query, key] for each layer."""

    source: str
    translation: str
    source_tokens: list[str]
    """Every encoder input, prompt and end mark included."""
    target_tokens: list[str]
    """Every decoder input, start token first."""
    encoder: tuple[Weights, ...] = field(repr=False)
    decoder: tuple[Weights, ...] = field(repr=False)
    cross: tuple[Weights, ...] = field(repr=False)

    @property
    def for_bertviz(self) -> dict[str, Any]:
        """The arguments of `head_view` and `model_view`."""
        return {
            "encoder_attention": self.encoder,
            "decoder_attention": self.decoder,
            "cross_attention": self.cross,
            "encoder_tokens": self.source_tokens,
            "decoder_tokens": self.target_tokens,
        }
