"""The server's page, in headless Chromium."""

import pytest
from browsing import Page
from selenium.webdriver import Keys
from serving import serve

CAR = "She bought a red car."


@pytest.fixture(scope="module")
def server(module_regard):
    with serve(module_regard, "-m", "regard-en-fr") as serving:
        yield serving


@pytest.fixture
def page(browser, server):
    browser.get(server.url)
    page = Page(browser)
    page.wait(lambda: page.text("#target-name") == "French")
    yield page
    assert browser.get_log("browser") == []  # no script error, and nothing that it could not load


def type_in(page, text, server, **fields):
    page.all("#text")[0].send_keys(text)
    expected = server.translate(text, **fields)["translatedText"]
    page.wait(lambda: page.text("#translation") == expected and not page.all(".stale"))


def test_pointing_at_a_word_marks_its_source(page, server):
    type_in(page, CAR, server)
    page.point_at(page.all("#translation span")[page.texts("#translation span").index("rouge")])
    assert page.texts("#mirror .marked") == ["red"]


def test_the_keyboard_reaches_a_sentences_explorer(page, server):
    type_in(page, f"The door is open. {CAR}", server)
    page.press(Keys.TAB, Keys.TAB, Keys.ARROW_RIGHT * 10)
    assert page.text("#link") == "voiture ← car"
    first = page.browser.current_window_handle
    page.press(Keys.ENTER)
    page.browser.switch_to.window(
        page.wait(lambda: set(page.browser.window_handles) - {first}).pop()
    )
    page.wait(lambda: page.texts("#source-words") == [CAR])
    assert "car" not in page.browser.current_url
    page.press("4")
    page.browser.refresh()  # it was a form's answer, and must still come back
    page.wait(lambda: page.all("#step")[0].is_displayed())
    page.browser.close()
    page.browser.switch_to.window(first)


def test_tu_or_vous_and_alternatives(page, server):
    type_in(page, "Are you ready?", server)
    assert "vous" in page.text("#translation").lower()
    page.all("#formality button")[1].click()
    page.wait(lambda: "tu" in page.text("#translation").lower().replace("-", " ").split())
    best, other = (
        page.text("#translation"),
        page.wait(lambda: page.texts("#alternatives button"))[0],
    )
    page.all("#alternatives button")[0].click()
    page.wait(lambda: page.text("#translation") == other)
    assert page.texts("#alternatives button")[0] == best


def test_a_dropped_file_comes_back(page, tmp_path):
    page.browser.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)}
    )
    page.browser.execute_script("""const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["# The door is open.\\n"], "été.md"));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));""")
    page.wait((tmp_path / "été.fr.md").exists)
    assert "La porte est ouverte." in (tmp_path / "été.fr.md").read_text()


def test_text_stays_text_and_fits_a_phone(page, server):
    metrics = {"width": 340, "height": 700, "deviceScaleFactor": 1, "mobile": True}
    page.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    type_in(page, f"See <img src=x onerror=alert(1)> at https://example.org/{'a' * 90}", server)
    assert not page.all("img")
    assert page.browser.execute_script("return document.documentElement.scrollWidth") == 340
    page.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
