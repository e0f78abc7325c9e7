"""`derive all` replaces its own files, and no others."""

import shutil
import stat

import pytest
from matplotlib.figure import Figure

from derive.report.guide import writing
from derive.report.guide.files import publish

# How the first release opened a page. It has no other mark.
RELEASED_PAGE = """<!DOCTYPE html>
<html lang="en">
<title>Errata · Machine learning, derived</title>
<link rel="icon" href="data:,">
<!-- A subset of STIX Two Math. -->
"""


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    "name", ["index.html", "zh/index.html", "squares.html", "guide.tex", "results.json", "sympy/squares.ipynb"]
)
def test_a_users_file_stops_the_run_before_any_work(write, tmp_path, capsys, monkeypatch, name):
    monkeypatch.setattr(writing, "make_book", lambda *_: pytest.fail("the work began"))
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("<h1>My site</h1>")
    before = contents(tmp_path)
    assert write() == 2
    assert f"{name}: derive did not write this file" in capsys.readouterr().err and contents(tmp_path) == before


def test_a_users_figure_is_kept_and_nothing_is_written(write, sample, tmp_path):
    @sample.figure("plot", alt="Empty axes", result="square-of-a-sum")
    def plot(seed, axes):
        """Nothing to see."""

    (tmp_path / "figures").mkdir()
    Figure().savefig(tmp_path / "figures/plot-1.pdf")
    before = contents(tmp_path)
    assert write("--format", "latex") == 2 and contents(tmp_path) == before


def test_only_a_pdf_of_the_guide_is_replaced(pdflatex, write, tmp_path):
    assert write("--format", "pdf") == 0
    ours = (tmp_path / "guide.pdf").read_bytes()
    publish(tmp_path, {"guide.pdf": ours.replace(rb"\000M\000a\000c", rb"\000O\000t\000h")})
    assert write("--format", "pdf") == 2


def test_every_file_of_a_run_can_be_replaced_by_the_next(guide, tmp_path):
    copy = shutil.copytree(guide, tmp_path / "copy")
    files = {name: b"new" for name, content in contents(copy).items() if content}
    publish(copy, files)
    assert {name: content for name, content in contents(copy).items() if content} == files


def test_modes_symlinks_and_neighbours_are_kept(write, tmp_path, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("site") / "home.html"
    for path in (elsewhere, tmp_path / "errata.html"):
        path.write_text(RELEASED_PAGE, "utf-8")
    (tmp_path / "index.html").symlink_to(elsewhere)
    (tmp_path / "errata.html").chmod(0o640)
    (tmp_path / "guide.tex").write_text("mine")
    assert write("--format", "html") == 0
    assert (tmp_path / "index.html").is_symlink() and "A study guide" in elsewhere.read_text("utf-8")
    assert stat.S_IMODE((tmp_path / "errata.html").stat().st_mode) == 0o640
    assert "A sign" in (tmp_path / "errata.html").read_text("utf-8") and (tmp_path / "guide.tex").read_text() == "mine"
