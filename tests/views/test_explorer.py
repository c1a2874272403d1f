"""The HTML explorer, in headless Chromium."""

import json

import numpy as np
import pytest
from browsing import Page
from selenium.webdriver import Keys

HOSTILE = "The </script><img src=x onerror=alert(1)> <!-- <script> & door is open."
LINES = f"She bought a red car.\n{HOSTILE}\n"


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


@pytest.mark.parametrize(("key", "kind"), [("1", "encoder"), ("2", "decoder"), ("3", "cross")])
def test_every_weight_is_the_dumps(page, sentences, key, kind):
    assert page.text("#head-title") == "Layer 1, head 7"
    page.press(key)
    assert len(page.all("#grid canvas")) == 6 * 8
    page.all("#head-5-7")[0].click()
    page.press(Keys.ARROW_UP, Keys.ARROW_LEFT)
    assert page.text("#head-title") == "Layer 4, head 6"

    weights = np.array(sentences[0][kind][4][6])
    cells = page.all("#cells")[0]
    size = cells.size["width"] / weights.shape[1]
    for row, column in [(0, 0), (4, 2), (len(weights) - 1, weights[-1].argmax()), (1, 3)]:
        x, y = column + 0.5 - weights.shape[1] / 2, row + 0.5 - weights.shape[0] / 2
        page.point_at(cells, x * size, y * size)
        value = page.text("#tip").split()[-1]
        if kind == "decoder" and column > row:
            assert value == "masked"
        else:
            assert float(value) == pytest.approx(weights[row, column], abs=5.1e-5)


def test_the_keyboard_reaches_cells_and_themes(page, sentences):
    page.all("#head")[0].send_keys(Keys.ARROW_DOWN, Keys.ARROW_DOWN, Keys.ARROW_RIGHT)
    query, key = sentences[0]["target_tokens"][1], sentences[0]["source_tokens"][1]
    pair, value = page.text("#cell-value").split(": ")
    assert pair == f"{query} → {key}".replace("▁", "_")
    assert float(value) == pytest.approx(sentences[0]["cross"][1][7][1][1], abs=5.1e-5)
    light = page.background()
    page.press("t")
    assert page.background() != light


def test_the_users_text_stays_text(page, sentences):
    page.press("n")
    assert page.texts("#sentence option") == [
        f"{number}. {sentence['source']}" for number, sentence in enumerate(sentences, 1)
    ]
    assert page.text("#source-words") == sentences[1]["source"]
    assert "</script><img" in page.text("#source-words")
    assert not page.all("img")
    assert not any(script.is_displayed() for script in page.all("script"))
