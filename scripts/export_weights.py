#!/usr/bin/env python3
"""Writes a Transformers checkpoint as JSON weights: the same bytes as `regard models export`."""

import argparse
import json
import sys
from pathlib import Path

from weights.json_weights import Array, write_json_weights
from weights.readers import read_weights

CATALOGUE = Path(__file__).resolve().parents[1] / "models" / "catalogue.json"
# Of each list, the first file that exists.
TOKENIZER_FILES = {
    "t5": [["spiece.model", "tokenizer.json"]],
    "marian": [["source.spm"], ["target.spm"], ["vocab.json"]],
}
OPTIONAL_TOKENIZER_FILES = {
    "t5": ["added_tokens.json", "regard.json"],
    "marian": ["target_vocab.json", "tokenizer_config.json", "regard.json"],
}


class Checkpoint:
    """A folder, or a repository whose files are fetched as they are asked for."""

    def __init__(self, name: str) -> None:
        known = {entry["name"]: entry for entry in json.loads(CATALOGUE.read_bytes())["models"]}
        entry = known.get(name, {})
        if "adapter" in entry:
            raise ValueError(f"{name} has an adapter; use `regard models export {name}`")
        self.name = name
        self.is_local = not entry and Path(name).is_dir()
        self.revision = entry.get("revision")
        short_for = f"Helsinki-NLP/{name}" if name.startswith("opus-mt-") else name
        self.repository = entry.get("repository", short_for)

    def find(self, file: str) -> Path | None:
        if self.is_local:
            path = Path(self.name, file)
            return path if path.is_file() else None
        from huggingface_hub import errors, hf_hub_download

        try:
            return Path(hf_hub_download(self.repository, file, revision=self.revision))
        except errors.EntryNotFoundError:
            return None

    def get(self, file: str) -> Path:
        if path := self.find(file):
            return path
        raise ValueError(f"{self.name} has no {file}")

    def weights(self) -> list[Path]:
        for file in ["model.safetensors", "pytorch_model.bin"]:
            if whole := self.find(file):
                return [whole]
            if index := self.find(f"{file}.index.json"):
                shards = set(json.loads(index.read_bytes())["weight_map"].values())
                return [self.get(shard) for shard in shards]
        raise ValueError(f"{self.name} has no model.safetensors or pytorch_model.bin")


def export(checkpoint: Checkpoint, output: Path) -> None:
    config = json.loads(checkpoint.get("config.json").read_bytes())
    family = config.get("model_type")
    if family not in TOKENIZER_FILES:
        raise ValueError(f"{checkpoint.name} is a {family} model; choose a t5 or marian one")
    optional = [file for file in OPTIONAL_TOKENIZER_FILES[family] if checkpoint.find(file)]
    needed = [next(filter(checkpoint.find, names), names[0]) for names in TOKENIZER_FILES[family]]
    files = needed + optional
    tokenizer = {file: checkpoint.get(file).read_bytes() for file in files}
    tensors: dict[str, Array] = {}
    for path in checkpoint.weights():
        try:
            tensors |= read_weights(path)
        except Exception as error:  # a damaged file can raise nearly any kind
            raise ValueError(f"cannot load {path}: {error}") from error
    write_json_weights(output, config, tokenizer, tensors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a name from the catalogue, ORG/REPO or a folder")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the JSON file to write")
    arguments = parser.parse_args()
    try:
        export(Checkpoint(arguments.model), arguments.output)
    except (OSError, ValueError) as error:
        sys.exit(f"{parser.prog}: {str(error).splitlines()[0]}")


if __name__ == "__main__":
    main()
