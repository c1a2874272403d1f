#!/usr/bin/env python3
"""Trains a LoRA adapter for English to French, on a CPU.

    scripts/train/train_adapter.py FILE[:COUNT]... -o FOLDER

FILE is TSV, PO or TMX, and COUNT takes only that many of its pairs. If training is stopped, the
same command goes on from its last checkpoint. docs/adapters.md says more.
"""

import argparse
import json
import random
import re
import sys
from pathlib import Path
from typing import Any

import polib
import torch
import transformers
from adapter_files import Adapter, halfway, read_adapter, write_adapter
from cleaning import SENTENCE_BREAK, key_of, plain
from lora import PRODUCT_TYPE, add_lora
from pair_files import PairFileError
from training import Checkpoint, train

from examples import Example, Portion, Tokens, batches_of, draw_examples

ROOT = Path(__file__).resolve().parents[2]
SHIPPED = "regard-en-fr"
# Each token of the prompt costs as much as one of the text, so these are shorter than T5's own.
T5_SETTINGS = {
    "pairs": [
        {"from": "en", "to": "fr", "prompt": "French: ", "informal_prompt": "informal French: "}
    ],
    "short_text_prefix": "",
    "phrase_prefix": "",
}
RESTORED_LETTERS = set("ÀÂÇÈÊÔŒœæëï")  # T5 lacks them, and regard puts them back
MOST_TOKENS = 100  # on each side
BATCH_TOKENS = 560


def report(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def portion_of(argument: str) -> Portion:
    match = re.fullmatch(r"(.+):(\d+)", argument)
    return Portion(Path(match[1]), int(match[2])) if match else Portion(Path(argument))


def strings_in(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        inner = value.values() if isinstance(value, dict) else value
        return [string for each in inner for string in strings_in(each)]
    return [value] if isinstance(value, str) else []


def english_in(path: Path) -> list[str]:
    """The strings of a JSON or PO catalogue, or the first column of any other file."""
    text = path.read_text(encoding="utf-8-sig")
    if path.suffix == ".json":
        return strings_in(json.loads(text))
    if path.suffix in (".po", ".pot"):
        return [each for entry in polib.pofile(text) for each in (entry.msgid, entry.msgid_plural)]
    return [line.partition("\t")[0] for line in text.splitlines()]


def excluded_keys(paths: list[Path]) -> set[str]:
    lines = [line for path in paths for line in english_in(path)]
    return {key_of(part) for line in lines for part in [line, *SENTENCE_BREAK.split(plain(line))]}


def tokenised(examples: list[Example], tokenizer: Any, settings: dict[str, Any]) -> list[Tokens]:
    """A model with no prompt cannot be told to say tu, and learns the pairs as they are."""
    prompts = settings.get("pairs", [{}])[0]
    sources = [
        prompts.get("informal_prompt" if example.informal else "prompt", "") + example.english
        for example in examples
    ]
    targets = [example.french for example in examples]
    unknown = tokenizer.unk_token_id
    unwritable = {
        letter
        for letter in set("".join(targets)) - RESTORED_LETTERS
        if unknown in tokenizer(text_target=letter).input_ids
    }
    ids = tokenizer(sources, text_target=targets)
    return [
        Tokens(source, target)
        for source, target, french in zip(ids.input_ids, ids.labels, targets, strict=True)
        if unknown not in source
        and unwritable.isdisjoint(french)
        and max(len(source), len(target)) <= MOST_TOKENS
    ]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("portions", nargs="+", type=portion_of, metavar="FILE[:COUNT]")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER")
    add("-m", "--model", default=SHIPPED, help="what to start from (default: %(default)s)")
    add("--exclude", type=Path, nargs="+", default=[], help="files of English lines to leave out")
    add("--rank", type=int, default=16, choices=range(1, 129), metavar="N", help="if new")
    add("--passes", type=int, default=1, choices=range(1, 101), metavar="N")
    add("--halfway", action="store_true", help="write the mean of the start and the result")
    add("--seed", type=int, default=0)
    add("--threads", type=int, default=torch.get_num_threads(), choices=range(1, 1025), metavar="N")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    if (options.output / "adapter_config.json").exists():
        sys.exit(f"{options.output} already holds an adapter; choose another -o")
    rng = random.Random(options.seed)
    torch.manual_seed(options.seed)
    transformers.logging.disable_progress_bar()
    folder = ROOT / "models" / SHIPPED if options.model == SHIPPED else Path(options.model)
    try:
        start = read_adapter(folder) if (folder / "adapter_config.json").exists() else None
        base = start.base if start else str(folder.resolve()) if folder.is_dir() else options.model
        examples = draw_examples(options.portions, excluded_keys(options.exclude), rng, report)
        tokenizer = transformers.AutoTokenizer.from_pretrained(base)
        model = transformers.AutoModelForSeq2SeqLM.from_pretrained(base, dtype=torch.float32).eval()
        options.output.mkdir(parents=True, exist_ok=True)
    except (PairFileError, OSError, ValueError) as error:
        sys.exit(str(error))
    settings = start.settings if start else T5_SETTINGS if model.config.model_type == "t5" else {}
    tokens = tokenised(examples, tokenizer, settings) if examples else []
    if not tokens:
        sys.exit("none of the pairs is usable; docs/adapters.md says which are left out")
    batches = [
        each for _ in range(options.passes) for each in batches_of(tokens, BATCH_TOKENS, rng)
    ]
    report(f"training on {len(tokens)} pairs")

    layers = add_lora(model, start.rank if start else options.rank, PRODUCT_TYPE)
    for name, (a, b) in start.factors.items() if start else ():
        layers[name].a.data, layers[name].b.data = (
            a.clone(),
            b.T.clone(memory_format=torch.contiguous_format),
        )
    first_values = [layer.b.sum().item() for layer in layers.values()]
    recipe = repr((base, first_values, options.rank, options.seed, batches))
    checkpoint = Checkpoint(options.output / "checkpoint.pt", recipe)
    train(model, list(layers.values()), batches, checkpoint, options.threads, report)

    factors = {name: (layer.a.detach(), layer.b.detach().T) for name, layer in layers.items()}
    trained = Adapter(base, factors, settings)
    write_adapter(halfway(start, trained) if start and options.halfway else trained, options.output)
    checkpoint.path.unlink()
    report(f"done; use it as regard --adapter {options.output}")


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("stopped; the same command goes on from the last checkpoint")
