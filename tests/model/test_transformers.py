"""regard against what Transformers and PEFT computed, as make_references.py recorded it."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from conftest import BINARY, ROOT
from local_hub import LocalHub
from make_marian import VARIANTS

REFERENCES = Path(os.environ.get("REGARD_REFERENCES", ROOT / "tests" / "references"))
TRAINED = ["t5-small", "t5-base", "flan-t5-small", "tiny", "t5-small+lora", "regard-en-fr"]
RANDOM = [*VARIANTS, "odd-width+lora"]


class Comparison:
    """Runs one model on its recorded cases, and pairs each case with regard's result."""

    def __init__(self, regard, name, model, env):
        self.regard, self.model, self.env = regard, model, env
        self.adapter = [REFERENCES / name] if "+" in name else []
        self.is_trained = name in TRAINED
        self.cases = json.loads((REFERENCES / f"{name}.json").read_bytes())["cases"]

    def by_language(self, run):
        for language in dict.fromkeys(case["to"] for case in self.cases):
            cases = [case for case in self.cases if case["to"] == language]
            yield from zip(cases, run(language, cases), strict=True)

    def translations(self, *options):
        def run(language, cases):
            source = self.regard.folder / "source"
            source.write_text("".join(case["source"] + "\n" for case in cases))
            command = ["attention", "--raw", "-m", self.model, "--to", language, "-i", source]
            command += [f"--adapter={folder}" for folder in self.adapter]
            return json.loads(self.regard(*command, *options, env=self.env))["sentences"]

        return self.by_language(run)

    def score_errors(self, precision):
        tool = BINARY.with_name("tests") / "forced_scores"

        def run(language, cases):
            variables = {
                name: str(value) for name, value in (os.environ | self.env).items() if value
            }
            return subprocess.check_output(
                [tool, self.model, language, precision, *self.adapter],
                input="".join(f"{case['source']}\n{case['target']}\n" for case in cases).encode(),
                env=variables,
            ).splitlines()

        return [
            abs(float(ours) - theirs)
            for case, line in self.by_language(run)
            for ours, theirs in zip(line.split(), case["log_probabilities"], strict=True)
        ]


@pytest.fixture(scope="module", params=[*TRAINED, *RANDOM])
def comparison(request, module_regard, marian, tmp_path_factory):
    name = request.param
    base = name.partition("+")[0]
    if name in TRAINED:
        yield Comparison(module_regard, name, base, {})
        return
    with LocalHub(tmp_path_factory.mktemp("hub")) as hub:
        model = base if base.startswith("opus-mt-") else f"someone/{base}"
        hub.publish(f"Helsinki-NLP/{base}" if model == base else model, marian(base))
        yield Comparison(module_regard, name, model, hub.env)


def test_fp32_has_the_same_greedy_tokens_and_attention(comparison):
    for case, ours in comparison.translations("--precision", "fp32"):
        assert ours["source_tokens"] == case["source_tokens"]
        # Of a random model's endless output, only the start is on record.
        recorded = None if comparison.is_trained else len(case["greedy"])
        assert ours["target_tokens"][:recorded] == case["greedy"]
        for kind, layer, head, query, weights in case["attention"]:
            row = ours[kind][layer][head][query]
            assert row[: len(weights)] == pytest.approx(weights, abs=1e-3), (kind, layer, head)


@pytest.mark.parametrize("comparison", TRAINED, indirect=True)
def test_fp32_has_the_same_best_of_four_beams(comparison):
    for case, ours in comparison.translations("--precision", "fp32", "--beam", 4):
        assert ours["target_tokens"] == case["beam_4"]


def test_fp32_has_the_same_log_probabilities(comparison):
    assert max(comparison.score_errors("fp32")) < 1e-3


def test_int8_log_probabilities_are_close(comparison):
    errors = comparison.score_errors("int8")
    assert sum(errors) / len(errors) < 0.1
