import gc
import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from filelock import FileLock

from derive import chapters
from derive.cli import main
from derive.derivation import A, Chapter, Erratum, Measurement, Quoted, Remark, Update
from derive.language import build as b
from tests.marking import some_or_all

ROOT = Path(__file__).parents[3]
HOSTILE = '<script>alert(1)</script> & 100% #1 a_b ^ ~ {x} \\input{secret} [bold] "θ ≤ 中文" ☃'


@pytest.fixture(scope="session")
def build():
    """Runs `derive all` on the real chapters."""

    def run(out, *options, hash_seed="1"):
        command = [sys.executable, "-m", "derive", "all", "--out", out, *options]
        environment = {**os.environ, "PYTHONHASHSEED": hash_seed}
        return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, encoding="utf-8", check=False)

    return run


@pytest.fixture(scope="session")
def built(build, tmp_path_factory):
    """The folder and the run. It takes half a minute, so the processes of one test run share it."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    out, record = shared / "guide", shared / "guide.json"
    with FileLock(shared / "guide.lock"):
        if not record.exists():
            run = build(out, "--jobs", "2")
            record.write_text(json.dumps([run.returncode, run.stdout, run.stderr]))
    return out, subprocess.CompletedProcess("derive all", *json.loads(record.read_text()))


@pytest.fixture(scope="session")
def guide(built):
    """The folder of the real guide."""
    out, run = built
    assert run.returncode == 0, run.stdout + run.stderr
    return out


@pytest.fixture
def sample(monkeypatch):
    """A small chapter that stands in for the whole guide. A test may add to it."""
    n = b.size("n")
    x, y, t = b.vector("x", n), b.vector("y", n), b.scalar("t")
    chapter = Chapter("squares", "Squares of $x$", "平方", HOSTILE, {x: HOSTILE})

    @chapter.result("square-of-a-sum", "The square of a sum", "和的平方", A(3), covers=["square"])
    def square(d):
        """Multiply out."""
        d.equal(b.norm(x + y) ** 2, (x + y).T * (x + y), HOSTILE)
        d.then(x.T * x + x.T * y + y.T * x + y.T * y, "Expand.")
        d.then(x.T * x + 2 * x.T * y + y.T * y, "A scalar is its own transpose.")

    @chapter.demo("length", "A length", result="square-of-a-sum")
    def length(seed):
        """Three, four, five."""
        return [Measurement("By hand", 5, b.norm(x), {x: [3, 4]})]

    about = {"matters": HOSTILE, "result": "square-of-a-sum", "covers": []}
    chapter.add(Erratum(A(1), "typo", HOSTILE, printed=Quoted(HOSTILE, HOSTILE + "!"), correct=x, **about))
    wrong, right = Update(t, t + t**2), Update(t, t - t**2)
    chapter.add(Erratum(A(9), "math", "A sign", printed=wrong, correct=right, changes_answer=True, **about))
    chapter.add(Remark(A(4), "A remark", HOSTILE, result="square-of-a-sum", claim=b.equal(x, y)))
    monkeypatch.setattr(chapters, "load", lambda: (chapter,))
    return chapter


@pytest.fixture
def write(sample, tmp_path):
    """Runs `derive all` on the sample, into `tmp_path`, and gives the status."""
    return lambda *options: main(["all", "--jobs", "1", "--out", str(tmp_path), *options])


@pytest.fixture
def hostile():
    return HOSTILE


# A link within a page changes the address at once, but the page's scripts hear of it only in a later task.
LISTEN = "window.heard = location.hash; addEventListener('hashchange', () => { window.heard = location.hash })"
HAS_HEARD = "(window.heard ?? location.hash) == location.hash"


class Chromium:
    """The little that the tests ask of either browser."""

    def __init__(self, browser):
        self.context = browser.new_context(viewport={"width": 1000, "height": 700})
        self.page = self.context.new_page()
        self.open, self.reload, self.back = self.page.goto, self.page.reload, self.page.go_back
        self.value, self.close = self.page.evaluate, self.context.close

    def click(self, selector):
        self.value(LISTEN)
        self.page.locator(selector).first.click()
        self.page.wait_for_load_state()
        self.page.wait_for_function(f"() => {HAS_HEARD}")

    def search(self, words):
        self.page.fill("[name=q]", words)
        with self.page.expect_navigation():
            self.page.press("[name=q]", "Enter")

    @contextmanager
    def on_a_phone(self, address):
        self.page.set_viewport_size({"width": 360, "height": 740})
        self.open(address)
        yield


class Firefox:
    def __init__(self, marionette):
        self.marionette = marionette
        self.open, self.reload, self.back = marionette.navigate, marionette.refresh, marionette.go_back

    def value(self, expression):
        return self.marionette.execute_script("return window.eval(arguments[0])", [expression], sandbox=None)

    def click(self, selector):
        element = self.marionette.find_element("css selector", selector)
        self.marionette.execute_script("arguments[0].closest('.bar') || arguments[0].scrollIntoView()", [element])
        self.value(LISTEN)
        element.click()
        self._wait_until(HAS_HEARD)

    def _wait_until(self, condition):
        from marionette_driver import Wait, errors

        wait = Wait(self.marionette, 30, ignored_exceptions=errors.JavascriptException)
        wait.until(lambda _: self.value(condition))

    def search(self, words):
        from marionette_driver import keys

        box = self.marionette.find_element("css selector", "[name=q]")
        box.clear()
        box.send_keys(words + keys.Keys.ENTER)
        self._wait_until("location.search != '' && document.readyState == 'complete'")

    @contextmanager
    def on_a_phone(self, address):
        """No window of Firefox is as narrow as a phone, but a frame can be."""
        self.open(address)
        frame = f"<iframe src='{address}?framed' width=360 height=740 style='border: 0'></iframe>"
        self.marionette.execute_async_script(
            "document.body.innerHTML = arguments[0]; document.body.firstChild.onload = () => arguments[1]()", [frame]
        )
        self.marionette.switch_to_frame(0)
        yield
        self.marionette.switch_to_frame()

    def close(self):
        self.value("memory.write('')")


@pytest.fixture(scope="session")
def marionette(tmp_path_factory):
    """Stock Firefox, which Playwright cannot drive."""
    path = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("needs firefox-esr on the PATH")
    from marionette_driver.marionette import Marionette

    folder = tmp_path_factory.mktemp("firefox")
    client = Marionette(bin=path, headless=True, port=0, workspace=str(folder), gecko_log=str(folder / "log"))
    try:
        client.start_session()
        client.set_window_rect(width=1000, height=800)
        yield client
    finally:
        client.instance.close(clean=True)
        client.instance = None
        gc.collect()  # or its profile would be tidied up while Python exits, with a traceback


@pytest.fixture(params=some_or_all(["chromium", "firefox"], ["chromium"]))
def browser(request):
    """A browser that remembers nothing of the guide."""
    is_chromium = request.param == "chromium"
    opened = (
        Chromium(request.getfixturevalue("chromium")) if is_chromium else Firefox(request.getfixturevalue("marionette"))
    )
    yield opened
    opened.close()
