"""Floors for translation quality and word alignment, with default options.

Both sets are this project's own, model-written and model-labelled. They are small, so they catch
breakage and are no benchmark; docs/quality.md and docs/alignment.md have the public test sets.

sentences.tsv  English, and a French reference
links.tsv      English and French split into words, and their links, counted from 0:
               `i-j` is a sure link and `ipj` a possible one
"""

import re
from pathlib import Path

import pytest
from evaluate_alignment import alignment_error, links_of
from sacrebleu import corpus_bleu, corpus_chrf

# The limits leave room for other kernel sets. With avx2, t5-base has BLEU 74.4, chrF 84.4 and an
# alignment error of 1.1%; t5-small has 69.9, 82.6 and 1.6%.
LEAST_BLEU_AND_CHRF = {
    "regard-en-fr": (80.0, 88.5),
    "t5-base": (72.5, 83.0),
    "t5-small": (68.0, 81.0),
}
MOST_ALIGNMENT_ERROR = {"regard-en-fr": 2.5, "t5-base": 2.5, "t5-small": 2.5}


def columns(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return zip(*(line.split("\t") for line in lines), strict=True)


def bleu_and_chrf(regard, *options):
    english, french = columns("sentences.tsv")
    found = regard(*options, input="\n".join(english)).splitlines()
    assert len(found) == len(french)
    return corpus_bleu(found, [french]).score, corpus_chrf(found, [french]).score


def error_rate(answers):
    _, _, gold = columns("links.tsv")
    assert len(answers) == len(gold)
    return 100 * alignment_error(
        links_of(answers, "-", 0), sure=links_of(gold, "-", 0), possible=links_of(gold, "-p", 0)
    )


def run_on_pairs(regard, *arguments):
    english, french, _ = columns("links.tsv")
    (regard.folder / "french").write_text("\n".join(french), encoding="utf-8")
    return regard(*arguments, "--target-file", "french", input="\n".join(english))


@pytest.mark.parametrize("model", LEAST_BLEU_AND_CHRF)
def test_translations_reach_the_floors(regard, model):
    bleu, chrf = bleu_and_chrf(regard, "-m", model)
    least_bleu, least_chrf = LEAST_BLEU_AND_CHRF[model]
    assert bleu >= least_bleu and chrf >= least_chrf


def test_the_form_of_address_holds_throughout_a_document_and_spares_buttons(regard):
    page = "# Save your work\n\nYou can open your file. Are you sure? Close the window.\n"
    for formality, wanted, other in [("formal", "Fermez", "tu"), ("informal", "Ferme ", "vous")]:
        flags = ["-m", "regard-en-fr", "--formality", formality]
        french = regard(*flags, "--format", "markdown", input=page)
        assert wanted in french and not re.search(rf"(?i)\b{other}\b", french)
        assert regard(*flags, input="Save\nCut\nLock\n") == "Enregistrer\nCouper\nVerrouiller\n"


@pytest.mark.parametrize("model", ["t5-base", "t5-small"])
def test_translations_without_text_handling_miss_the_floors(regard, model):
    bleu, chrf = bleu_and_chrf(regard, "-m", model, "--raw")
    least_bleu, least_chrf = LEAST_BLEU_AND_CHRF[model]
    assert bleu < least_bleu and chrf < least_chrf


@pytest.mark.parametrize("model", MOST_ALIGNMENT_ERROR)
def test_alignment_error_stays_low(regard, model):
    answers = run_on_pairs(regard, "align", "-m", model).splitlines()
    assert error_rate(answers) <= MOST_ALIGNMENT_ERROR[model]


def test_links_in_word_order_have_too_high_an_error():
    english, _, _ = columns("links.tsv")
    diagonals = [" ".join(f"{i}-{i}" for i in range(len(line.split()))) for line in english]
    assert error_rate(diagonals) > 2 * max(MOST_ALIGNMENT_ERROR.values())
