#!/usr/bin/env python3
"""Records what Transformers computes, in tests/references/, so that the tests need no PyTorch."""

import argparse
import base64
import json
import random
import tempfile
from collections import OrderedDict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
import transformers
from export_weights import Checkpoint
from make_marian import VARIANTS, make_marian
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, MarianTokenizer

ROOT = Path(__file__).resolve().parents[1]
T5_MODELS = ["t5-small", "t5-base", "flan-t5-small"]
LANGUAGE_NAMES = {"fr": "French", "de": "German", "ro": "Romanian"}
LANGUAGE_TOKENS = {"fr": ">>fra<<", "de": ">>deu<<"}
KINDS = ["encoder", "decoder", "cross"]
RANDOM_MODEL_TOKENS = 12  # a random model seldom stops, so only the start of its output is kept

# Target language, source, and a translation to force.
CASES = [
    ("fr", "The door is open.", "La porte est ouverte."),
    ("fr", "She bought a red car, but the old man sleeps.", "Elle a acheté une voiture rouge."),
    ("fr", "Is the small bird in the garden?", "Est-ce que le petit oiseau est dans le jardin ?"),
    ("de", "Prices rose by 3.5% in May.", "Im Mai stiegen die Preise um 3,5 %."),
    ("ro", "We will meet at the station.", "Ne vom vedea la gară."),
]
# Long enough to reach the relative position buckets that hold a range of distances.
LONG_CASE = (
    "fr",
    "After three weeks of talks, the two governments agreed on Tuesday to reopen the northern"
    " border crossing, which had been closed since the floods of last winter.",
    "Après trois semaines de pourparlers, les deux gouvernements ont décidé mardi de rouvrir le"
    " poste frontalier du nord.",
)


class Reference:
    """One model in Transformers, in 32-bit floats, with attention computed the plain way."""

    def __init__(self, name: str, scratch: Path) -> None:
        self.name = name
        if name in T5_MODELS:
            pinned = Checkpoint(name)
            where = {
                "pretrained_model_name_or_path": pinned.repository,
                "revision": pinned.revision,
            }
            self.tokenizer = AutoTokenizer.from_pretrained(**where)
        else:
            if name in VARIANTS:
                make_loadable_marian(name, scratch)
            else:
                unpack_tiny(scratch)
            where = {"pretrained_model_name_or_path": scratch}
            self.tokenizer = MarianTokenizer.from_pretrained(**where)
        self.model = AutoModelForSeq2SeqLM.from_pretrained(
            **where, dtype=torch.float32, attn_implementation="eager"
        ).eval()
        self.start = self.model.config.decoder_start_token_id
        self.banned = [] if name in T5_MODELS else [self.start]

    def cases(self) -> list[tuple[str, str, str]]:
        languages = {"t5-small": LANGUAGE_NAMES, "multilingual": LANGUAGE_TOKENS}
        cases = [case for case in CASES if case[0] in languages.get(self.name, ["fr"])]
        return [*cases, LONG_CASE] if self.name.endswith("t5-small") else cases

    def encode(self, language: str, source: str) -> torch.Tensor:
        if self.name in T5_MODELS:
            source = f"translate English to {LANGUAGE_NAMES[language]}: {source}"
        if self.name == "multilingual":
            source = f"{LANGUAGE_TOKENS[language]} {source}"
        return self.tokenizer(source, return_tensors="pt").input_ids

    def generate(self, source: torch.Tensor, beams: int) -> list[int]:
        """The decoder's inputs: the start token, then the output without its end mark."""
        output = self.model.generate(
            source,
            num_beams=beams,
            early_stopping=beams > 1,  # end once that many have finished, as T5's config asks
            max_new_tokens=RANDOM_MODEL_TOKENS if self.name in VARIANTS else 100,
            bad_words_ids=[self.banned] if self.banned else None,
            forced_eos_token_id=None,
        )[0].tolist()
        return output[:-1] if output[-1] == self.model.config.eos_token_id else output

    def source_pieces(self, ids: list[int]) -> list[str]:
        if self.name in T5_MODELS:
            return self.tokenizer.convert_ids_to_tokens(ids)
        piece_of = {index: piece for piece, index in self.tokenizer.encoder.items()}
        return [piece_of[index] for index in ids]

    def record(self, language: str, source: str, target: str) -> dict[str, Any]:
        ids = self.encode(language, source)
        greedy = self.generate(ids, 1)
        output = self.model(ids, decoder_input_ids=torch.tensor([greedy]), output_attentions=True)
        record = {
            "to": language,
            "source": source,
            "source_tokens": self.source_pieces(ids[0].tolist()),
            "greedy": self.tokenizer.convert_ids_to_tokens(greedy),
            "target": target,
            "log_probabilities": self.log_probabilities(ids, target),
            "attention": list(attention_rows(output)),
        }
        if self.name not in VARIANTS:
            record["beam_4"] = self.tokenizer.convert_ids_to_tokens(self.generate(ids, 4))
        return record

    def log_probabilities(self, source: torch.Tensor, target: str) -> list[float]:
        labels = self.tokenizer(text_target=target).input_ids
        inputs = torch.tensor([[self.start, *labels[:-1]]])
        logits = self.model(source, decoder_input_ids=inputs).logits[0]
        logits[:, self.banned] = -torch.inf
        return rounded(logits.log_softmax(-1)[range(len(labels)), labels])


def make_loadable_marian(name: str, folder: Path) -> None:
    make_marian(VARIANTS[name], folder)
    if VARIANTS[name].form == "stream":
        # PyTorch reads this form only when told to trust the file, which Transformers never does.
        weights = folder / "pytorch_model.bin"
        torch.save(torch.load(weights, weights_only=False), weights)


def unpack_tiny(folder: Path) -> None:
    weights = json.loads((ROOT / "models" / "tiny.json").read_bytes())
    (folder / "config.json").write_text(json.dumps(weights["config"]))
    for name, file in weights["tokenizer"].items():
        content = file["text"].encode() if "text" in file else base64.b64decode(file["base64"])
        (folder / name).write_bytes(content)
    tensors = {n: torch.tensor(t["data"]).view(t["shape"]) for n, t in weights["tensors"].items()}
    torch.save(tensors, folder / "pytorch_model.bin")


def rounded(numbers: torch.Tensor) -> list[float]:
    return [round(number, 5) for number in numbers.tolist()]


def attention_rows(output: Any) -> Iterator[list[Any]]:
    """Kind, layer, head, query, and that query's weights."""
    for kind in KINDS:
        for layer, heads in enumerate(output[f"{kind}_attentions"]):
            for head, rows in enumerate(heads[0]):
                for query, row in enumerate(rows):
                    yield [kind, layer, head, query, rounded(row)]


def keep_one_row_of_each_head(cases: list[dict[str, Any]]) -> None:
    rows = [(case, row) for case in cases for row in case["attention"]]
    random.Random(1).shuffle(rows)
    for case in cases:
        case["attention"] = []
    for case, row in {tuple(row[:3]): (case, row) for case, row in rows}.values():
        case["attention"].append(row)


def write_torch_samples(folder: Path) -> None:
    """The same few tensors as torch.save writes them, in both of its forms."""
    counting = torch.arange(24, dtype=torch.float32) / 4
    state = torch.nn.Linear(1, 1).state_dict()  # for its _metadata
    state.clear()
    state |= OrderedDict(
        matrix=counting.view(4, 6),
        tied=counting.view(4, 6),
        transposed=counting.view(4, 6).T,
        slice=counting[5:8],
        scalar=torch.tensor(-2.5),
        empty=torch.zeros(0, 3),
        half=counting[:3].half(),
        brain=counting[:3].bfloat16(),
        parameter=torch.nn.Parameter(counting[:2].clone()),
    )
    torch.save(state, folder / "torch-zip.bin")
    torch.save(state, folder / "torch-stream.bin", _use_new_zipfile_serialization=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=[*T5_MODELS, "tiny", *VARIANTS])
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "tests" / "references")
    parser.add_argument("--all-rows", action="store_true", help="keep all attention: many MB")
    arguments = parser.parse_args()
    torch.set_grad_enabled(False)
    write_torch_samples(arguments.output)
    for name in arguments.models:
        with tempfile.TemporaryDirectory() as scratch:
            reference = Reference(name, Path(scratch))
            cases = [reference.record(*case) for case in reference.cases()]
        if not arguments.all_rows:
            keep_one_row_of_each_head(cases)
        lines = ",\n".join(json.dumps(c, ensure_ascii=False, separators=(",", ":")) for c in cases)
        text = f'{{"transformers":"{transformers.__version__}","cases":[\n{lines}]}}\n'
        (arguments.output / f"{name}.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
