"""The HTML explorer, in headless Chromium."""

import json
import shutil

import numpy as np
import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

HOSTILE = "The </script><img src=x onerror=alert(1)> <!-- <script> & door is open."
LINES = f"She bought a red car.\n{HOSTILE}\n"


class Page:
    def __init__(self, browser):
        self.browser = browser

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.browser.execute_script(script, selector)

    def text(self, selector):
        return self.texts(selector)[0]

    def point_at(self, element, x=0, y=0):
        ActionChains(self.browser, duration=0).move_to_element_with_offset(element, x, y).perform()

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def background(self):
        return self.browser.execute_script("return getComputedStyle(document.body).backgroundColor")


@pytest.fixture(scope="module")
def browser():
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("the explorer was not tried in a browser: install chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in [
        "--headless",
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--window-size=1400,1100",
    ]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    service = webdriver.ChromeService(shutil.which("chromedriver"))
    with webdriver.Chrome(options, service) as driver:
        driver.set_network_conditions(offline=True, latency=0, throughput=0)
        yield driver


@pytest.fixture(scope="module")
def sentences(module_regard):
    module_regard("attention", "--layer=1", "--head=7", "-o", "page.html", input=LINES)
    return json.loads(module_regard("attention", input=LINES))["sentences"]


@pytest.fixture
def page(browser, module_regard, sentences):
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
