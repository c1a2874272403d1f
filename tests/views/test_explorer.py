"""The HTML explorer, in headless Chromium."""

import json
import re

import numpy as np
import pytest
from browsing import Page
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

HOSTILE = "The </script><img src=x onerror=alert(1)> <!-- <script> & door is open."
CAR = "She bought a red car."
LINES = f"{CAR}\n{HOSTILE}\n"


@pytest.fixture(scope="module")
def sentences(module_regard):
    module_regard("attention", "--layer=1", "--head=7", "-o", "page.html", input=LINES)
    return json.loads(module_regard("attention", input=LINES))["sentences"]


@pytest.fixture
def page(browser, module_regard, sentences):
    browser.set_network_conditions(offline=True, latency=0, throughput=0)
    browser.get((module_regard.folder / "page.html").as_uri())
    yield Page(browser)
    assert browser.get_log("browser") == []  # no script error, and nothing that it tried to load


def test_pointing_at_a_word_finds_its_source(page):
    words = page.texts("#target-words .label")
    page.point_at(page.all("#target-words .label")[words.index("rouge")])
    assert page.text("#word-value").startswith("rouge → red: 0.")
    assert page.all("#word-links path")


KINDS = {"1": "encoder", "2": "decoder", "3": "cross"}
HIDDEN = {"encoder": (5, 5), "decoder": (1, 1), "cross": (1, 5)}  # t5-small's prompt and start


def point_at_cell(page, shape, row, column):
    cells = page.all("#cells")[0]
    page.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", cells)
    size = cells.size["width"] / shape[1]
    page.point_at(cells, (column + 0.5 - shape[1] / 2) * size, (row + 0.5 - shape[0] / 2) * size)


def numbers(page, selector):
    return [float(text.replace("∞", "inf")) for text in page.texts(selector)]


def open_at(page, address):
    page.browser.get(page.browser.current_url.partition("#")[0] + "#" + address)
    page.browser.refresh()


@pytest.mark.parametrize("shows_all", [False, True])
@pytest.mark.parametrize(("key", "kind"), KINDS.items())
def test_every_weight_is_the_dumps(page, sentences, key, kind, shows_all):
    assert page.text("#head-title") == "Layer 1, head 7"
    page.press(key)
    assert len(page.all("#grid canvas")) == 6 * 8
    if shows_all:
        page.all("#special")[0].click()
    page.all("#head-5-7")[0].click()
    page.press(Keys.ARROW_UP, Keys.ARROW_LEFT)
    assert page.text("#head-title") == "Layer 4, head 6"

    first_row, first_column = (0, 0) if shows_all else HIDDEN[kind]
    weights = np.array(sentences[0][kind][4][6])[first_row:, first_column:]
    assert bool(page.all("#keys .special:first-child")) == shows_all
    for row, column in [(0, 0), (4, 2), (len(weights) - 1, weights[-1].argmax()), (1, 3)]:
        point_at_cell(page, weights.shape, row, column)
        value = page.text("#tip").split()[-1]
        if kind == "decoder" and column > row:
            assert value == "masked"
        else:
            assert float(value) == pytest.approx(weights[row, column], abs=5.1e-5)


def assert_why_is(page, trace, key):
    """To the three decimals that are printed, with a little room for the rounding of a sum."""
    head = trace["head"]
    mask = [-np.inf if score is None else 0 for score in trace["masked"]]
    for selector, expected in {
        "#why-query td:not([class])": trace["query"][:6],
        "#why-key td:not([class])": trace["keys"][key][:6],
        "#why-value td:not([class])": trace["values"][key][:6],
        "#why-dot": [trace["dot_products"][key]],
        "#why-keys .dot_products": trace["dot_products"],
        "#why-keys .position_bias": trace["position_bias"],
        "#why-keys .scaled": trace["scaled"],
        "#why-keys .mask": mask,
        "#why-keys .weights": trace["weights"],
        "#why-sum td:not([class])": trace["heads"][head][:6],
        "#why-head-0 td:not([class])": trace["heads"][0][:6],
        "#why-projected td:not([class])": trace["projected"][:6],
    }.items():
        assert numbers(page, selector) == pytest.approx(expected, abs=5.1e-4, rel=5e-4), selector


@pytest.mark.parametrize("kind", HIDDEN)
def test_a_clicked_cell_has_the_numbers_of_explain(page, module_regard, sentences, kind):
    open_at(page, f"kind={kind}")
    first_row, first_column = HIDDEN[kind]
    shape = np.array(sentences[0][kind][1][7])[first_row:, first_column:].shape
    point_at_cell(page, shape, 3, 2)
    ActionChains(page.browser).click().perform()
    flags = [f"--kind={kind}", "--layer=1", "--head=7", f"--token={3 + first_row}", "--json"]
    assert_why_is(page, json.loads(module_regard("explain", CAR, *flags)), 2 + first_column)


def test_the_original_transformer_in_fp32(page, module_regard):
    model = ["-m", "tiny", "--precision=fp32", CAR]
    module_regard("attention", *model, "-o", "tiny.html")
    page.browser.get((module_regard.folder / "tiny.html").as_uri())
    open_at(page, "kind=decoder&layer=1&head=2&query=3&key=5")
    flags = ["--kind=decoder", "--layer=1", "--head=2", "--token=3", "--json"]
    assert_why_is(page, json.loads(module_regard("explain", *model, *flags)), 5)
    assert "1/√16" in page.text("#why-scale")


def test_each_step_of_decoding(page, module_regard, sentences):
    page.all('.box[data-part="decoding"]')[0].click()
    tokens = [*sentences[0]["target_tokens"], "</s>"]
    for step in range(1, 4):
        page.press(Keys.ARROW_RIGHT)
        assert page.text("#next-tokens .chosen span") == tokens[step + 1].replace("▁", "_")
        assert page.all("#step-mask canvas")[0].get_attribute("height") == str(step + 1)
    names, chances = zip(
        *json.loads(module_regard("explain", CAR, "--token=3", "--json"))["next"]["likeliest"],
        strict=True,
    )
    assert page.texts("#next-tokens li > span:first-child") == [n.replace("▁", "_") for n in names]
    assert numbers(page, "#next-tokens output") == pytest.approx(chances, abs=5.1e-4)
    Select(page.all("#looks")[0]).select_by_value("2")
    looks = [float(token.get_attribute("title")) for token in page.all("#step-source .label")[:-1]]
    assert looks == pytest.approx(np.mean(sentences[0]["cross"][2], 0)[3, 5:-1], abs=6e-4)


def test_every_box_of_the_diagram_opens_its_part(page):
    boxes = page.all(".box")
    assert len({box.get_attribute("data-part") for box in boxes}) == 7
    for box in boxes:
        box.send_keys(Keys.ENTER)
        (shown,) = [part for part in page.all("#stage > [data-part]") if part.is_displayed()]
        assert shown.get_attribute("data-part") == box.get_attribute("data-part")
        assert box.get_attribute("aria-pressed") == "true"


def test_finding_and_overlaying_heads(page, module_regard, sentences):
    Select(page.all("#from")[0]).select_by_visible_text("voiture")
    Select(page.all("#to")[0]).select_by_visible_text("car")
    ranking = json.loads(module_regard("heads", CAR, "--query=voiture", "--key=car", "--json"))
    heads = [(one["layer"], one["head"]) for one in ranking["heads"]]
    assert page.texts("#ranking button")[:3] == [f"Layer {a}, head {b}" for a, b in heads[:3]]
    assert page.text("#why-title").startswith("Why _voiture gives")
    for tick in range(2):
        page.all("#ranking input")[tick].click()

    def shown_weight():
        point_at_cell(page, mean.shape, 2, 1)
        return float(page.text("#tip").split()[-1])

    mean = np.mean([sentences[0]["cross"][a][b] for a, b in heads[:2]], 0)[1:, 5:]
    assert shown_weight() == pytest.approx(mean[2, 1], abs=1.1e-4)
    why = page.text("#why")
    page.browser.refresh()  # the address keeps all of that
    assert shown_weight() == pytest.approx(mean[2, 1], abs=1.1e-4) and page.text("#why") == why
    assert len(page.all("#ranking input:checked")) == 2


def test_any_address_gives_a_view(page):
    open_at(
        page,
        "kind=constructor&part=x&layer=99&query=99&key=1&overlay=9.9,a,01.1&from=slength&to=s1&step=-4",
    )
    assert page.text("#head-title") == "Layer 5, head 7"


def test_tab_goes_through_the_page_and_back_returns(page):
    reached = set()
    for _ in range(30):
        page.press(Keys.TAB)
        reached.add(page.browser.switch_to.active_element.get_attribute("id"))
    assert {"words", "grid", "from", "head", "why-next"} <= reached
    page.press("4")
    page.browser.back()
    page.wait(page.all("#why")[0].is_displayed)


def test_the_keyboard_reaches_cells_and_themes(page, sentences):
    page.all("#head")[0].send_keys(Keys.ARROW_DOWN, Keys.ARROW_DOWN, Keys.ARROW_RIGHT, Keys.ENTER)
    query, key = sentences[0]["target_tokens"][2], sentences[0]["source_tokens"][6]
    pair, value = page.text("#cell-value").split(": ")
    assert pair == f"{query} → {key}".replace("▁", "_")
    assert float(value) == pytest.approx(sentences[0]["cross"][1][7][2][6], abs=5.1e-5)
    assert "query=2&key=6" in page.browser.current_url
    light = page.background()
    page.press("t")
    assert page.background() != light


def test_a_long_sentence_with_the_default_model_stays_under_10_mb(regard):
    sentence = (
        "The committee said on Tuesday that the new rules would protect small farmers from sudden "
        "changes in prices, although several members strongly disagreed with it."
    )
    page = regard("attention", "-m", "regard-en-fr", "--as=html", sentence)
    tokens = json.loads(re.search(r'"sourceTokens":(\[.*?\])', page)[1])
    assert len(tokens) >= 30 and len(page) < 10_000_000


def test_the_users_text_stays_text(page, sentences):
    page.press("n")
    assert page.texts("#sentence option") == [
        f"{number}. {sentence['source']}" for number, sentence in enumerate(sentences, 1)
    ]
    assert page.text("#source-words") == sentences[1]["source"]
    assert "</script><img" in page.text("#source-words")
    assert not page.all("img")
    assert not any(script.is_displayed() for script in page.all("script"))
