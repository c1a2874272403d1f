"""The training loop, and the checkpoint from which it goes on after a stop."""

import hashlib
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from pathlib import Path
from typing import Any

import torch
from lora import LoraLinear
from optimiser import Optimiser
from torch import Tensor, nn

from examples import Tokens

# A step's batches run side by side, which uses two cores better than sharing out each product.
BATCHES_IN_STEP = 2
SAMPLE_BATCHES = 20  # for the optimiser's statistics
WARM_UP_STEPS = 8
LONGEST_STEP = 0.002
LONGEST_WALK = 0.032  # noise adds up as the root of the number of steps, so more are shorter
SHARE_IF_TRAINED = 0.3  # of those lengths: factors that have grown make each step count for more
CHECKPOINT_SECONDS = 120


class Checkpoint:
    """`recipe` is a text that changes with anything that the result depends on."""

    def __init__(self, path: Path, recipe: str) -> None:
        self.path = path
        self.recipe = hashlib.sha256(recipe.encode()).hexdigest()

    def load(self) -> tuple[int, Any]:
        """The number of steps done, and the optimiser's state."""
        if not self.path.exists():
            return 0, None
        recipe, steps, state = torch.load(self.path)
        if recipe != self.recipe:
            sys.exit(f"{self.path} is from other pairs or options; delete it, or choose another -o")
        return steps, state

    def save(self, steps: int, state: Any) -> None:
        unfinished = self.path.with_suffix(".part")
        torch.save((self.recipe, steps, state), unfinished)
        unfinished.replace(self.path)


def loss_of(model: nn.Module, batch: list[Tokens]) -> Tensor:
    """The sum over the batch's target tokens."""

    def padded(rows: list[list[int]], value: int) -> Tensor:
        return nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), True, value)

    padding = model.config.pad_token_id
    sources = padded([each.source for each in batch], padding)
    labels = padded([each.target for each in batch], -100)
    output = model(sources, attention_mask=sources != padding, labels=labels, use_cache=False)
    return output.loss * (labels >= 0).sum()


def use_threads(count: int) -> None:
    torch.set_num_threads(count)
    torch.set_flush_denormal(True)  # tiny gradients would slow the products many times over


def train(
    model: nn.Module,
    layers: list[LoraLinear],
    batches: list[list[Tokens]],
    checkpoint: Checkpoint,
    threads: int,
    report: Callable[[str], None],
) -> None:
    def run_samples() -> None:
        for batch in batches[:SAMPLE_BATCHES]:
            loss_of(model, batch).backward()

    def loss_and_gradients(batch: list[Tokens]) -> tuple[float, tuple[Tensor, ...]]:
        loss = loss_of(model, batch)
        return loss.item(), torch.autograd.grad(loss, optimiser.factors)

    done, state = checkpoint.load()
    share = SHARE_IF_TRAINED if layers[0].b.any() else 1
    use_threads(threads)
    optimiser = Optimiser(layers, run_samples)
    if done > 0:
        optimiser.restore(state)
        report(f"going on from step {done}")

    steps = [batches[i : i + BATCHES_IN_STEP] for i in range(0, len(batches), BATCHES_IN_STEP)]
    longest = share * min(LONGEST_STEP, LONGEST_WALK / len(steps) ** 0.5)
    workers = min(threads, BATCHES_IN_STEP)
    loss_sum, tokens, saved_at = 0.0, 0, time.monotonic()
    with ThreadPoolExecutor(workers, "", use_threads, (threads // workers,)) as pool:
        for number, step in enumerate(steps[done:], done + 1):
            losses, gradients = zip(*pool.map(loss_and_gradients, step), strict=True)
            sums = map(sum, zip(*gradients, strict=True))
            length = longest * min(number / WARM_UP_STEPS, 1 - (number - 1) / len(steps))
            list(pool.map(optimiser.step, optimiser.factors, sums, repeat(length)))

            loss_sum += sum(losses)
            tokens += sum(len(each.target) for batch in step for each in batch)
            if time.monotonic() - saved_at >= CHECKPOINT_SECONDS or number == len(steps):
                checkpoint.save(number, optimiser.state())
                report(f"step {number} of {len(steps)}: loss {loss_sum / tokens:.3f}")
                loss_sum, tokens, saved_at = 0.0, 0, time.monotonic()
