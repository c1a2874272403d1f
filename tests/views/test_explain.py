"""`regard explain`: each step follows from the one before."""

import json
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

SENTENCE = "She has a red car."
BLOCKS = {
    "encoder": "encoder.layers.1.self_attn",
    "decoder": "decoder.layers.1.self_attn",
    "cross": "decoder.layers.1.encoder_attn",
}


def arguments(model, kind, precision="fp32"):
    choice = f"--kind {kind} --layer 1 --head 2 -m {model} --precision {precision}"
    return [SENTENCE, *choice.split()]


def trace_of(regard, *options):
    trace = json.loads(regard("explain", *options, "--token", "3", "--json"))
    trace["masked"] = [-np.inf if score is None else score for score in trace["masked"]]
    return {name: np.array(value) for name, value in trace.items()}


@pytest.mark.parametrize("kind", BLOCKS)
@pytest.mark.parametrize(
    ("model", "precision"), [("tiny", "fp32"), ("tiny", "int8"), ("t5-small", "int8")]
)
def test_each_step_follows_from_the_one_before(regard, model, precision, kind):
    options = arguments(model, kind, precision)
    trace = trace_of(regard, *options)
    close = {"rtol": 1e-4, "atol": 1e-3}

    assert_allclose(trace["keys"] @ trace["query"], trace["dot_products"], **close)
    assert trace["scale"] == (len(trace["query"]) ** -0.5 if model == "tiny" else 1)
    assert (trace["position_bias"].size > 0) == (model == "t5-small" and kind != "cross")
    bias = trace["position_bias"] if trace["position_bias"].size else 0
    assert_allclose(trace["dot_products"] * trace["scale"] + bias, trace["scaled"], **close)
    later = np.arange(len(trace["key_tokens"])) > 3
    mask = np.where(later & (kind == "decoder"), -np.inf, 0)
    assert_allclose(trace["scaled"] + mask, trace["masked"], **close)
    powers = np.exp(trace["masked"] - trace["masked"].max())
    assert_allclose(powers / powers.sum(), trace["weights"], **close)
    assert_allclose(trace["weights"] @ trace["values"], trace["heads"][2], **close)

    dump = json.loads(regard("attention", *options))["sentences"][0]
    assert_allclose(dump[kind][1][2][3], trace["weights"], atol=1e-6)


@pytest.mark.parametrize("kind", BLOCKS)
def test_the_last_step_is_the_heads_times_the_checkpoints_own_matrix(regard, root, kind):
    trace = trace_of(regard, *arguments("tiny", kind))
    tensors = json.loads((root / "models" / "tiny.json").read_text())["tensors"]
    weight, bias = (tensors[f"model.{BLOCKS[kind]}.out_proj.{part}"] for part in ("weight", "bias"))
    expected = np.reshape(weight["data"], weight["shape"]) @ trace["heads"].ravel() + bias["data"]
    assert_allclose(expected, trace["projected"], atol=1e-4)


@pytest.mark.parametrize(("model", "third"), [("tiny", "1/√16 = 0.25"), ("t5-small", "+ bias")])
def test_the_lesson_prints_the_traces_numbers(regard, model, third):
    options = arguments(model, "decoder", "int8")
    trace = trace_of(regard, *options)
    lesson = regard("explain", *options, "--token", "3")
    assert max(map(len, lesson.split("\n"))) <= 80
    steps = re.split(r"\n\d\. ", lesson)[1:]
    assert len(steps) == 8 and third in " ".join(steps[2].split())

    for step, name in zip(steps[1:5], ["dot_products", "scaled", "masked", "weights"], strict=True):
        last_column = re.findall(r"^ +\d+ \S+  .* (-?[\d.]+|-∞)[ █]*$", step, re.MULTILINE)
        printed = [float(number.replace("∞", "inf")) for number in last_column]
        assert_allclose(printed, trace[name], atol=6e-4)
    for step, line, vector in [
        (steps[0], "query q", trace["query"]),
        (steps[5], "sum: head 2", trace["heads"][2]),
        (steps[6], r"concat × W\^O", trace["projected"]),
    ]:
        printed = [float(number) for number in re.search(line + "(.*) …", step)[1].split()]
        assert_allclose(printed, vector[: len(printed)], atol=6e-4, rtol=1e-3)


@pytest.mark.parametrize(
    ("option", "message"),
    [("--token=99", "tokens 0 to 6"), ("--head=9", "heads 0 to 3"), ("--sentence=1", "0 to 0")],
)
def test_a_number_out_of_range_gives_the_range(regard, option, message):
    assert message in regard.error("explain", "-m", "tiny", SENTENCE, option, status=2)


def test_a_token_may_be_a_word(regard):
    def query(word, *flags):
        sentence = "The cat saw the café in 1992."
        trace = json.loads(regard("explain", sentence, "--token", word, "--json", *flags))
        return trace["kind"], trace["token"], trace["query_tokens"][trace["token"]]

    assert query("CHAT")[::2] == ("cross", "▁chat")
    assert query("the") == ("encoder", 5, "▁The") and query("the#2") == ("encoder", 8, "▁the")
    assert query("1992", "--kind=encoder")[2] == "▁1992" and query("<pad>")[1] == 0
    assert "1 ▁Elle" in regard.error("explain", "-m", "tiny", SENTENCE, "--token=dog", status=2)


def test_the_next_tokens_are_the_ones_that_decoding_saw(regard):
    """The confidence of a raw translation is the geometric mean of their probabilities."""
    options = ["--raw", "--precision=fp32", SENTENCE]
    tokens = json.loads(regard("attention", *options))["sentences"][0]["target_tokens"]
    steps = [
        json.loads(
            regard("explain", *options, "--layer=0", f"--token={n}", "--kind=decoder", "--json")
        )["next"]
        for n in range(len(tokens))
    ]
    assert [step["likeliest"][0][0] for step in steps] == [*tokens[1:], "</s>"]
    confidence = json.loads(regard(*options, "--jsonl"))["confidence"]
    assert np.exp(np.mean([np.log(step["taken"][1]) for step in steps])) == pytest.approx(
        confidence, abs=1e-3
    )
    forced = regard("explain", SENTENCE, "--target", "Elle a un chien.", "--token=un")
    assert re.search(r"→ ▁chien +0\.00", forced)


def test_heads_are_ranked_by_the_dumps_weights(regard):
    text = "The animal didn't cross the street because it was too tired."
    dump = json.loads(regard("attention", text))["sentences"][0]
    ranking = json.loads(
        regard("heads", text, "--query=didn't", "--key=animal", "--top=99", "--json")
    )
    assert [dump["source_tokens"][n] for n in ranking["queries"]] == ["▁didn", "'", "t"]
    expected = np.array(dump["encoder"])[:, :, ranking["queries"], 6].mean(-1)
    assert_allclose(
        [one["weight"] for one in ranking["heads"]], np.sort(expected.ravel())[::-1], atol=1e-6
    )
    assert all(abs(expected[h["layer"], h["head"]] - h["weight"]) < 1e-6 for h in ranking["heads"])
    assert "cannot look at" in regard.error("heads", text, "--query=street", "--key=rue", status=2)
    assert "no word 'dog'" in regard.error("heads", text, "--query=it", "--key=dog", status=2)
    assert "the mask hides" in regard.error("heads", text, "--query=pas", "--key=rue", status=2)


def test_an_overlay_is_the_mean_of_its_heads(regard):
    dump = json.loads(regard("attention", "-m", "tiny", SENTENCE))["sentences"][0]["cross"]
    drawn = regard("attention", "-m", "tiny", SENTENCE, "--overlay", "0.2,1.3", "--as=text")
    largest = [float(number) for number in re.findall(r" (\d\.\d\d) \S+$", drawn, re.M)]
    assert_allclose(largest, np.mean([dump[0][2], dump[1][3]], 0).max(-1), atol=0.0051)
    assert "heads 0 to 3" in regard.error(
        "attention", "-m", "tiny", SENTENCE, "--overlay=0.0,0.4", status=2
    )
