"""Languages, prompts and tokenizers of models that are not in the catalogue."""

import json
import random
import shutil
from dataclasses import replace

import pytest
import tokenizers
from make_marian import VARIANTS, make_marian
from sentencepiece import SentencePieceTrainer
from sentencepiece.sentencepiece_model_pb2 import ModelProto

DOOR = "The door is open."


def source_tokens(regard, model, *options, text=DOOR):
    arguments = ["attention", "--raw", "--precision=fp32", "-m", model, *options]
    return [
        each["source_tokens"] for each in json.loads(regard(*arguments, input=text))["sentences"]
    ]


def labelled(folder, source, target, tokens=()):
    """A checkpoint of random weights that carries a published model's labels."""
    make_marian(replace(VARIANTS["odd-width"], languages=tokens), folder)
    labels = {"source_lang": source, "target_lang": target}
    (folder / "tokenizer_config.json").write_text(json.dumps(labels))
    return folder


@pytest.mark.parametrize(
    ("target", "tokens", "asked", "chosen"),
    [
        ("zho", "cmn_Hant yue_Hant cmn_Hans wuu", None, "cmn_Hans"),
        ("zho", "cmn_Hant yue_Hant cmn_Hans wuu", "zh", "cmn_Hans"),
        ("zho", "cmn_Hant yue_Hant cmn_Hans wuu", "zh-TW", "cmn_Hant"),
        ("ar", "afb apc ara arq arz", None, "ara"),
        ("ROMANCE", "fr_BE fr pt_PT pt_BR pt", "pt-br", "pt_BR"),
        ("ROMANCE", "fr_BE fr fr_CA pt", "fr-CH", "fr"),
        ("ROMANCE", "es fr_BE fr", None, "fr"),
        ("zls", "srp_Latn bul", "sr", "srp_Latn"),
        ("gmq", "nno nob swe", "no", "nob"),
    ],
)
def test_a_tag_finds_the_models_token(regard, tmp_path, target, tokens, asked, chosen):
    model = labelled(tmp_path / "model", "en", target, tuple(tokens.split()))
    (found,) = source_tokens(regard, model, *(["--to", asked] if asked else []))
    assert found[0] == f">>{chosen}<<"


def test_no_other_language_or_script_is_written_instead(regard, tmp_path):
    model = labelled(tmp_path / "model", "en", "mul", ("cmn_Hans", "deu"))
    assert "does not translate to zh-TW" in regard.error("-m", model, "--to=zh-TW", DOOR, status=2)
    assert "choose one with --to" in regard.error("-m", model, DOOR, status=2)
    assert "Try -m opus-mt-en-br" in regard.error("--to=br", DOOR, status=2)
    assert "no language tag" in regard.error("--to=French", DOOR, status=2)


@pytest.mark.parametrize("label", ["mul", "gem", "ROMANCE", "fr+de+es", "deu"])
def test_a_model_of_many_sources_takes_the_users_word(regard, tmp_path, label):
    model = labelled(tmp_path / "model", label, "en")
    assert source_tokens(regard, model, "--from=de-AT")


def test_a_region_is_served_by_its_language_and_written_into_documents(regard):
    page = regard("--to=fr-ca", "--format=html", input=f'<html lang="en"><p>{DOOR}</p></html>')
    assert 'lang="fr-CA"' in page and "La porte est ouverte." in page
    template = f'msgid ""\nmsgstr "Language: \\n"\n\nmsgid "{DOOR}"\nmsgstr ""\n'
    assert "Language: fr_CA" in regard("--to=fr-CA", "--format=po", input=template)


@pytest.mark.parametrize("pair", [["--from=fr", "--to=en"], ["--from=fr-CA"], ["--to=eng"]])
def test_the_pair_chooses_the_model(regard, hub, tmp_path, pair):
    hub.publish("Helsinki-NLP/opus-mt-fr-en", labelled(tmp_path / "model", "fr", "en"))
    chosen = regard(*pair, "--raw", "La porte.", env=hub.env | {"REGARD_MODEL": None})
    assert chosen.strip() and chosen == regard("-m", tmp_path / "model", "--raw", "La porte.")


def test_a_thai_letter_that_the_tokenizer_takes_apart_reaches_the_model(regard, tmp_path):
    model = labelled(tmp_path / "model", "th", "en")
    with (model / "source.spm").open("wb") as file:
        options = {"vocab_size": 9, "hard_vocab_limit": False, "model_type": "char"}
        SentencePieceTrainer.train(sentence_iterator=iter(["ทำงาน"]), model_writer=file, **options)
    ids = json.loads((model / "vocab.json").read_bytes())
    spare = [piece for piece in ids if len(piece) > 2 and "<" not in piece]
    ids |= {letter: ids.pop(piece) for letter, piece in zip("ทงาน\u0e4d", spare, strict=False)}
    (model / "vocab.json").write_text(json.dumps(ids))
    result = json.loads(regard("-m", model, "--jsonl", "ทำงาน"))
    assert result["confidence"] < 1  # a copy would be sure of itself


def test_a_pair_with_no_model_is_named(regard, hub):
    env = hub.env | {"REGARD_MODEL": None}
    assert "opus-mt-de-ja" in regard.error("--from=de", "--to=ja", DOOR, env=env)
    assert "same language" in regard.error("--from=en", "--to=en-GB", DOOR, env=env, status=2)


@pytest.fixture
def tuned(tmp_path, t5_folder):
    """t5-small's folder, with no tasks in its config."""
    t5_small, folder = t5_folder("t5-small"), tmp_path / "tuned"
    folder.mkdir()
    config = json.loads((t5_small / "config.json").read_bytes())
    del config["task_specific_params"]
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "model.safetensors").symlink_to(t5_small / "model.safetensors")
    shutil.copy(t5_small / "spiece.model", folder)
    return folder


def test_a_fine_tune_is_given_its_prompt_and_languages(regard, tuned):
    run = ["-m", tuned, "--precision=fp32", DOOR]
    prompt = "translate English to German: "
    assert regard(*run, "--from=en", "--to=de", "--prompt", prompt) == "Die Tür ist offen.\n"
    assert source_tokens(regard, tuned, "--from=en", "--to=fr")[0][0] == "▁The"

    pairs = [{"from": "en", "to": "de", "prompt": prompt}]
    (tuned / "regard.json").write_text(json.dumps({"pairs": pairs}))
    assert regard(*run) == "Die Tür ist offen.\n"
    assert "it has en to de" in regard.error(*run, "--to=fr", status=2)
    assert "needs --to" in regard.error(*run, "--prompt", prompt, status=2)
    (tuned / "regard.json").write_text(json.dumps({"pairs": pairs}).replace("prompt", "promt"))
    assert "'promt'" in regard.error(*run)


def save_as_transformers_does(folder, renamed=(), added=()):
    """Puts tokenizer.json in place of spiece.model, and returns its own tokenizer."""
    pieces = ModelProto.FromString((folder / "spiece.model").read_bytes())
    vocabulary = [(each.piece, each.score) for each in pieces.pieces]
    vocabulary[len(vocabulary) - len(renamed) :] = [(piece, 0.0) for piece in renamed]
    sentinels = [f"<extra_id_{number}>" for number in reversed(range(100))]
    vocabulary += [(piece, 0.0) for piece in sentinels]
    tokenizer = tokenizers.Tokenizer(tokenizers.models.Unigram(vocabulary, unk_id=2))
    rules = pieces.normalizer_spec.precompiled_charsmap
    tokenizer.normalizer = tokenizers.normalizers.Precompiled(rules)
    steps = tokenizers.pre_tokenizers
    tokenizer.pre_tokenizer = steps.Sequence([steps.WhitespaceSplit(), steps.Metaspace()])
    tokenizer.add_special_tokens(["<pad>", "</s>", "<unk>", *sentinels])
    tokenizer.add_tokens(list(added))
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "spiece.model").unlink()
    return tokenizer


def test_tokenizer_json_gives_its_own_tokens(regard, tuned, root):
    tokenizer = save_as_transformers_does(tuned, added=["{", "{{", "ñ", "Kubernetes"])
    with (tuned / "tokenizer.json").open("a") as file:
        file.write(" " * 5_000_000)  # mT5's is larger still
    words = (root / "data/sample.en").read_text().split()
    words += [
        "{{a}}",
        "señor",
        "Kubernetes's",
        "ﬁne",
        "１２",
        "\t",
        "出口",
        "<extra_id_3>",
        "a\u00a0b",
    ] * 9
    chance = random.Random(5)
    lines = ["x " + " ".join(chance.sample(words, 6)) for _ in range(20)]
    expected = [[*map(tokenizer.id_to_token, tokenizer.encode(x).ids), "</s>"] for x in lines]
    assert source_tokens(regard, tuned, text="\n".join(lines)) == expected
    prompt = "--prompt=translate English to French: "
    assert regard("-m", tuned, prompt, "--to=fr", DOOR) == "La porte est ouverte.\n"


def test_a_tokenizer_json_that_cannot_be_matched_is_refused(regard, tuned):
    tokenizer = save_as_transformers_does(tuned)
    tokenizer.normalizer = tokenizers.normalizers.Lowercase()
    tokenizer.save(str(tuned / "tokenizer.json"))
    assert "step Lowercase" in regard.error("-m", tuned, DOOR).replace("'", "")


def test_madlads_language_token_goes_first(regard, tuned):
    tokenizer = save_as_transformers_does(tuned, renamed=["<2de>", "<2fr>", "<2zh_Hant>"])
    for asked, token in [("fr", "<2fr>"), ("zh-TW", "<2zh_Hant>")]:
        expected = [*tokenizer.encode(f"{token} {DOOR}").tokens, "</s>"]
        assert source_tokens(regard, tuned, "--from=en", "--to", asked) == [expected]
