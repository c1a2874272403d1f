"""The Python package, against the command line."""

import ast
import json
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from browsing import Page

import regard as package

DOOR, PORTE, CAR = "The door is open.", "La porte est ouverte.", "She bought a red car."
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(Path(package.__file__).parents[1])}


@pytest.fixture(scope="module")
def translator():
    return package.Translator(model="t5-small")


def test_the_french_is_the_command_lines(translator, regard, root):
    text = (root / "data/sample.en").read_text()
    text += "A line long enough to be taken for wrapped prose, and\nthat goes on.\r\n\n 🙂 Hi\n"
    expected = regard(input=text)
    assert translator.translate(text).text == expected
    lines = translator.translate(iter(text.splitlines()))
    assert [one.text for one in lines] == expected.splitlines()
    assert translator.translate([]) == [] and translator.translate("").text == ""


def test_options_and_a_shared_model(translator, regard):
    other = package.Translator(translator, to="de", beam=2, alternatives=2)
    expected = json.loads(regard("--to=de", "--beam=2", "--alternatives=2", "--jsonl", CAR))
    for copy in [other, pickle.loads(pickle.dumps(other))]:
        result = copy.translate(CAR)
        assert (result.text, result.confidence) == (expected["translation"], expected["confidence"])
        assert list(result.alternatives) == expected["alternatives"]
    assert repr(other) == "<regard.Translator t5-small, en to de>"


def test_alignment(translator):
    result = translator.translate(f"🙂 Zoé is here.\n{CAR}", align=True)
    assert {("Zoé", "Zoé"), ("red", "rouge")} <= set(result.alignment.pairs)
    assert all(result.text[begin:end] == word for word, begin, end in result.alignment.target)
    assert pickle.loads(pickle.dumps(result)) == result
    assert ("car", "auto") in translator.align(CAR, "Elle a acheté une auto rouge.").pairs


def test_documents_and_files(translator, regard, root):
    path = root / "tests/samples/markdown/guide.md"
    expected = regard("-i", path)
    assert translator.translate_document(path.read_text(), "markdown").content == expected
    assert translator.translate_document(path.read_bytes(), "markdown").content == expected.encode()

    source, output = regard.folder / "en", regard.folder / "fr"
    source.mkdir()
    (source / "good.md").write_text(DOOR)
    assert translator.translate_files(source, output, check=True).outdated
    (source / "bad.md").write_bytes(b"\xff")
    with pytest.raises(package.Error, match="bad.md: line 1"):
        translator.translate_files(source, output)
    assert (output / "good.md").read_text().strip() == PORTE


def test_attention_is_the_dumps(translator, regard):
    dump = json.loads(regard("attention", f"{DOOR} {CAR}"))["sentences"]
    for attention, sentence in zip(translator.attention(f"{DOOR} {CAR}"), dump, strict=True):
        assert attention.target_tokens == sentence["target_tokens"]
        for kind in ["encoder", "decoder", "cross"]:
            layers = getattr(attention, kind)
            assert np.array_equal(np.concatenate(layers), np.array(sentence[kind], np.float32))
            assert layers[0][0].size(0) == 8 and layers[0].size == np.prod(layers[0].shape)
            assert type(layers[0].max()) is np.float32


def test_the_explorer_runs_inline(translator, browser, tmp_path):
    text = 'The "door" </iframe><img src=x> is open.'
    (tmp_path / "notebook.html").write_text(
        '<meta charset="utf-8">' + translator.explorer(text)._repr_html_()
    )
    browser.get((tmp_path / "notebook.html").as_uri())
    page = Page(browser)
    assert not page.all("img")
    browser.switch_to.frame(0)
    page.wait(lambda: page.texts("#source-words") == [text])
    assert page.all("#grid canvas") and browser.get_log("browser") == []


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda t: package.Translator(t, to="es"), package.UsageError, "does not translate"),
        (lambda t: package.Translator(t, beam=0), ValueError, "from 1 to 32"),
        (lambda t: package.Translator(t, beam="4"), TypeError, "beam cannot be '4'"),
        (lambda t: package.Translator(t, formality="tu"), package.UsageError, "formal or informal"),
        (lambda t: package.Translator(t, threads=1), package.UsageError, "shared model"),
        (lambda t: package.Translator(t, glossary="absent.csv"), package.Error, "absent.csv"),
        (lambda t: t.translate(["a", None]), TypeError, "text 1 must be a str, not NoneType"),
        (lambda t: t.translate(b"a"), TypeError, "not bytes"),
        (lambda t: t.translate(["\ud800"]), ValueError, "text 0 is not valid Unicode"),
        (lambda t: t.translate({"key": "text"}), TypeError, "not a dict"),
        (lambda t: t.translate_document("{", "json"), package.Error, "^line 1"),
        (lambda t: t.translate_document("", "pdf"), package.UsageError, "no format"),
        (lambda t: t.attention(" "), package.Error, "no attention"),
    ],
)
def test_errors_are_exceptions(translator, call, error, message):
    with pytest.raises(error, match=message) as raised:
        call(translator)
    assert type(pickle.loads(pickle.dumps(raised.value))) is type(raised.value)


def test_other_threads_go_on_meanwhile(translator):
    texts = [f"The train number {n} left the station before dawn." for n in range(600)]
    with ThreadPoolExecutor() as pool:
        long = pool.submit(translator.translate, texts)
        threading.Event().wait(0.1)
        assert translator.translate("The cat is black.").text == "Le chat est noir."
        assert not long.done()


def run_python(script):
    return subprocess.Popen(
        [sys.executable, "-c", script],
        env=ENVIRONMENT,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


def test_ctrl_c_stops_the_work_and_the_translator_goes_on():
    with run_python("""if True:
        import regard
        translator = regard.Translator("t5-small")
        try:
            print(flush=True)
            translator.translate(f"The train number {n} left." for n in range(200_000))
        except KeyboardInterrupt:
            print(translator.translate("The door is open."))""") as process:
        process.stdout.readline()
        threading.Event().wait(0.5)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=20) == (PORTE + "\n", "")
        assert process.returncode == 0


def test_a_forked_child_translates_and_exits():
    with run_python("""if True:
        import os, regard
        translator = regard.Translator("t5-small")
        if os.fork():
            raise SystemExit(os.waitstatus_to_exitcode(os.wait()[1]))
        print(translator.translate("The door is open."))""") as process:
        assert process.communicate(timeout=60)[0] == PORTE + "\n" and process.returncode == 0


@pytest.mark.parametrize("texts", [1, 50_000])
def test_python_exits_cleanly_while_a_daemon_thread_translates(texts):
    for _ in range(5):
        with run_python(f"""if True:
            import itertools, threading, time, regard
            translator = regard.Translator("t5-small")
            def loop():
                for round in itertools.count():
                    translator.translate(f"{{n + round}} cats." for n in range({texts}))
            threading.Thread(target=loop, daemon=True).start()
            time.sleep(0.1)""") as process:
            assert process.communicate(timeout=20) == ("", "") and process.returncode == 0


def test_the_stub_names_what_the_extension_has(root):
    def public(names):
        return {name for name in names if not name.startswith("_")}

    stub = ast.parse((root / "python/regard/_core.pyi").read_text())
    for node in stub.body:
        if isinstance(node, ast.ClassDef) and not node.bases:
            names = [getattr(item, "name", None) or item.target.id for item in node.body]
            assert public(names) == public(dir(getattr(package._core, node.name)))
    assert f'version = "{package.__version__}"' in (root / "pyproject.toml").read_text()
