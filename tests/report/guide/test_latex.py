import re
import shutil
import subprocess

import pytest

from derive.errors import CannotRun
from derive.language import build as b
from derive.report.guide.latex import pdf_files


def complaints(pdflatex, folder):
    """What the log says of lines that run over, of missing characters, and of fonts or links that are not there."""
    for _ in range(2):
        command = [pdflatex, "-interaction=nonstopmode", "-halt-on-error", "guide.tex"]
        run = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        assert run.returncode == 0, run.stdout[-2000:]
    log = (folder / "guide.log").read_text(errors="replace")
    return re.findall(r"^(?:Overfull|Missing character|LaTeX Warning|Package hyperref Warning).*|\w+\.\d+pk", log, re.M)


@pytest.mark.exhaustive
def test_the_guide_compiles_cleanly(pdflatex, guide, tmp_path):
    assert complaints(pdflatex, shutil.copytree(guide, tmp_path / "copy")) == []
    assert "[U+" not in (guide / "guide.tex").read_text(encoding="utf-8")


def test_awkward_text_long_formulas_and_failures_compile_cleanly(pdflatex, sample, write, tmp_path):
    terms = [b.scalar(f"a_{{{number}}}") ** 2 for number in range(40)]
    long = sum(terms[1:], terms[0])

    @sample.result("long", "Long", "长")
    def long_lines(d):
        d.equal(b.exp(long / 2 + long), b.exp(long / 2) * b.exp(long), "Too wide for a line, inside a fraction too.")
        d.equal(terms[0], terms[1], "False.")

    assert write("--format", "latex") == 1
    assert r"\input" not in (tmp_path / "guide.tex").read_text(encoding="utf-8")
    assert complaints(pdflatex, tmp_path) == []


def test_a_pdf_is_all_that_is_left_and_is_the_same_each_time(pdflatex, write, tmp_path, monkeypatch):
    assert write("--format", "pdf") == 0
    first = (tmp_path / "guide.pdf").read_bytes()
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1000000")
    assert write("--format", "pdf") == 0
    assert [path.name for path in tmp_path.iterdir()] == ["guide.pdf"]
    assert first.startswith(b"%PDF") and (tmp_path / "guide.pdf").read_bytes() == first


def test_a_missing_package_is_named(pdflatex):
    with pytest.raises(CannotRun, match=r"pdflatex failed: .*absent\.sty"):
        pdf_files({"guide.tex": rb"\documentclass{article}\usepackage{absent}\begin{document}x\end{document}"})
