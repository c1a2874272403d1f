#!/usr/bin/env python3
"""Makes a Marian checkpoint of seeded random weights, for tests and timings. Needs no PyTorch.

It translates nothing, but it loads as OPUS-MT does. For benchmark.py:

    make_marian.py opus-mt-en-fr --form safetensors --length 32 --sentencepiece spiece.model -o DIR
"""

import argparse
import itertools
import json
import math
import string
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from json_weights import Array
from piece_models import pieces_in, sentencepiece_model
from weight_writers import FORMS, write_weights

END, UNKNOWN, PAD = "</s>", "<unk>", "<pad>"
CHARACTERS = "▁" + string.ascii_letters + string.digits + ".,;:!?'\"()-%àçèéêôù"


@dataclass(frozen=True)
class Variant:
    width: int
    heads: int
    hidden: int
    layers: tuple[int, int]  # encoder, decoder
    tokens: int
    form: str  # see weight_writers.FORMS
    dtype: str = "F32"
    activation: str = "swish"
    positions: int = 512
    scale_embedding: bool = True
    languages: tuple[str, ...] = ()
    target_tokens: int | None = None  # for a target vocabulary of its own
    output_length: int | None = None  # for timings: every output has this many tokens
    pad_bias: float = 0.0  # when large, only its ban keeps the pad token out of the output


VARIANTS = {
    "opus-mt-en-fr": Variant(512, 8, 2048, (6, 6), 59_514, "stream"),
    "odd-width": Variant(45, 5, 70, (2, 3), 601, "zip", activation="relu", positions=64),
    "one-head": Variant(26, 1, 33, (1, 1), 333, "stream", "F16", "gelu", scale_embedding=False),
    "multilingual": Variant(
        60, 3, 100, (3, 1), 500, "safetensors", "F16", languages=("fra", "deu")
    ),
    "two-vocabularies": Variant(48, 4, 96, (2, 2), 555, "zip", "BF16", target_tokens=400),
    "sharded": Variant(64, 4, 128, (2, 2), 450, "shards", "BF16", pad_bias=12.0),
}


class Noise:
    """From the generator's raw bits, which NumPy keeps the same in every release."""

    def __init__(self, seed: int) -> None:
        self.bits = np.random.PCG64(seed)

    def __call__(self, deviation: float, *shape: int) -> Array:
        count = math.prod(shape)
        evenly = self.bits.random_raw(count // 4 + 1).view("<i2")[:count].reshape(shape)
        return evenly.astype(np.float32) * np.float32(deviation * math.sqrt(3) / 2**15)

    def shuffled(self, items: list[str]) -> list[str]:
        return [items[at] for at in np.argsort(self.bits.random_raw(len(items)), kind="stable")]


def made_up_pieces() -> Iterator[str]:
    for length in itertools.count(1):
        for letters in itertools.product("etaoinsrhldcumfpgwybvk", repeat=length):
            yield "▁" + "".join(letters)
            if length > 1:
                yield "".join(letters)


def vocabulary(known: list[str], size: int, noise: Noise) -> list[str]:
    """As in OPUS-MT: the end mark and <unk> first, <pad> last, and no order shared with a .spm."""
    pieces = dict.fromkeys(known)
    for piece in itertools.takewhile(lambda _: len(pieces) < size - 3, made_up_pieces()):
        pieces[piece] = None
    return [END, UNKNOWN, *noise.shuffled(list(pieces)), PAD]


def tokenizer_files(variant: Variant, noise: Noise, borrowed: Path | None) -> dict[str, bytes]:
    known = list(CHARACTERS)
    if borrowed:
        known += pieces_in(borrowed)
    known += [f">>{language}<<" for language in variant.languages]
    source = vocabulary(known, variant.tokens, noise)
    target = vocabulary(known, variant.target_tokens, noise) if variant.target_tokens else source

    def model_for(entries: list[str]) -> bytes:
        if borrowed:
            return borrowed.read_bytes()
        # Each side gets its own half of the longer pieces.
        longer = [piece for piece in entries[2:-1] if len(piece) > 1 and ">>" not in piece]
        pieces = [*CHARACTERS, *noise.shuffled(longer)[: len(longer) // 2]]
        return sentencepiece_model(dict(zip(pieces, noise(1.0, len(pieces)) - 8, strict=True)))

    documents: dict[str, object] = {
        "vocab.json": {piece: index for index, piece in enumerate(source)},
        "tokenizer_config.json": {
            "source_lang": "en",
            "target_lang": "mul" if variant.languages else "fr",
            **({"separate_vocabs": True} if variant.target_tokens else {}),
        },
    }
    if variant.target_tokens:
        documents["target_vocab.json"] = {piece: index for index, piece in enumerate(target)}
    files = {name: json.dumps(document).encode() for name, document in documents.items()}
    return files | {"source.spm": model_for(source), "target.spm": model_for(target)}


def config_of(variant: Variant) -> dict[str, object]:
    pad = (variant.target_tokens or variant.tokens) - 1
    config: dict[str, object] = {
        "model_type": "marian",
        "architectures": ["MarianMTModel"],
        "activation_function": variant.activation,
        "d_model": variant.width,
        "vocab_size": variant.tokens,
        "decoder_vocab_size": pad + 1,
        "share_encoder_decoder_embeddings": variant.target_tokens is None,
        "max_position_embeddings": variant.positions,
        "scale_embedding": variant.scale_embedding,
        "eos_token_id": 0,
        "forced_eos_token_id": 0,
        "pad_token_id": pad,
        "decoder_start_token_id": pad,
        "bad_words_ids": [[pad]],
    }
    if variant.output_length:
        config["max_length"] = variant.output_length + 1  # it counts the start token
    for side, layers in zip(["encoder", "decoder"], variant.layers, strict=True):
        config[f"{side}_layers"] = layers
        config[f"{side}_attention_heads"] = variant.heads
        config[f"{side}_ffn_dim"] = variant.hidden
    return config


def sinusoids(positions: int, width: int) -> Array:
    angles = np.arange(positions)[:, None] / 10_000 ** (np.arange(width) // 2 * 2 / width)
    return np.hstack([np.sin(angles[:, 0::2]), np.cos(angles[:, 1::2])]).astype(np.float32)


def layer_tensors(variant: Variant, blocks: list[str], noise: Noise) -> dict[str, Array]:
    width = variant.width
    # Outputs, inputs and gain. Strong queries make attention sharp; weak outputs keep the tokens
    # from blurring into one.
    linears = {"fc1": (variant.hidden, width, 1.0), "fc2": (width, variant.hidden, 0.4)}
    for block in blocks:
        for part, gain in {"q": 2.0, "k": 1.0, "v": 1.0, "out": 0.4}.items():
            linears[f"{block}.{part}_proj"] = (width, width, gain)
    tensors = {}
    for name, (outputs, inputs, gain) in linears.items():
        tensors[f"{name}.weight"] = noise(gain / math.sqrt(inputs), outputs, inputs)
        tensors[f"{name}.bias"] = noise(0.05, outputs)
    for norm in [*blocks, "final"]:
        tensors[f"{norm}_layer_norm.weight"] = 1 + noise(0.1, width)
        tensors[f"{norm}_layer_norm.bias"] = noise(0.05, width)
    return tensors


def embedding_tensors(variant: Variant, noise: Noise) -> dict[str, Array]:
    def embedding(tokens: int) -> Array:
        table = noise(2 / math.sqrt(variant.width), tokens, variant.width)
        table[-1] = 0  # the pad token
        return table

    source = embedding(variant.tokens)
    target = embedding(variant.target_tokens) if variant.target_tokens else source
    tensors = {"model.shared.weight": source} if source is target else {}
    tensors["model.encoder.embed_tokens.weight"] = source
    tensors["model.decoder.embed_tokens.weight"] = target
    tensors["lm_head.weight"] = target
    tensors["final_logits_bias"] = noise(0.5, 1, len(target))
    tensors["final_logits_bias"][0, -1] = variant.pad_bias
    if variant.output_length:
        tensors["final_logits_bias"][0, 0] = -100  # the end mark
    return tensors


def tensors_of(variant: Variant, noise: Noise) -> dict[str, Array]:
    tensors = embedding_tensors(variant, noise)
    blocks = {"encoder": ["self_attn"], "decoder": ["self_attn", "encoder_attn"]}
    for side, layers in zip(blocks, variant.layers, strict=True):
        if variant.form == "stream" and variant.dtype == "F32":  # as the published files do
            tensors[f"model.{side}.embed_positions.weight"] = sinusoids(
                variant.positions, variant.width
            )
        for layer in range(layers):
            for name, tensor in layer_tensors(variant, blocks[side], noise).items():
                tensors[f"model.{side}.layers.{layer}.{name}"] = tensor
    # With tied embeddings a random model predicts its own input for ever, unless signs are mixed.
    last_norm = f"model.decoder.layers.{variant.layers[1] - 1}.final_layer_norm.weight"
    tensors[last_norm] *= np.sign(noise(1.0, variant.width))
    return tensors


def make_marian(
    variant: Variant, folder: Path, seed: int = 1, borrowed: Path | None = None
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.json").write_text(json.dumps(config_of(variant), indent=2))
    for file, content in tokenizer_files(variant, Noise(seed), borrowed).items():
        (folder / file).write_bytes(content)
    write_weights(folder, tensors_of(variant, Noise(seed + 1)), variant.form, variant.dtype)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variant", choices=VARIANTS)
    parser.add_argument("-o", "--output", type=Path, required=True, help="the folder to write")
    parser.add_argument(
        "--form", choices=FORMS, help="another form of file; Transformers no longer loads stream"
    )
    parser.add_argument("--length", type=int, help="make every output this many tokens long")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--sentencepiece",
        type=Path,
        help="a real model, such as T5's spiece.model, so that text has its usual number of tokens",
    )
    arguments = parser.parse_args()
    variant = VARIANTS[arguments.variant]
    variant = replace(variant, form=arguments.form or variant.form, output_length=arguments.length)
    make_marian(variant, arguments.output, arguments.seed, arguments.sentencepiece)


if __name__ == "__main__":
    main()
