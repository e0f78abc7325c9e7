"""Fixtures for the programs that pip cannot install. A test that lacks one skips, except in CI, where none may."""

import os
import shutil
import signal

import pytest

# Our matrices are tiny, so a pool of BLAS threads only slows parallel tests down.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# A result remembered from an earlier run would test nothing, and the user's cache is not ours to fill.
os.environ["DERIVE_NO_CACHE"] = "1"

# A shell's background job ignores Ctrl-C, and so would the programs that the tests start and interrupt.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as failed")


def _fail_if_skipped(report, config):
    if report.skipped and not hasattr(report, "wasxfail") and config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"no test may be skipped here: {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _fail_if_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _fail_if_skipped((yield), collector.config)


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"needs {names[0]} on the PATH")


@pytest.fixture(scope="session")
def pdflatex():
    """The path of pdflatex."""
    return _program("pdflatex")


@pytest.fixture(scope="session")
def git():
    """The path of git."""
    return _program("git")


@pytest.fixture(scope="session")
def chromium():
    """A Playwright browser. Open pages with `chromium.new_page()`, and close them."""
    path = _program("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()
