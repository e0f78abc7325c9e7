"""`derive check` from end to end, with the real reader."""

import contextlib
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from derive.checking import check_files, check_text
from derive.cli import main
from derive.errors import CannotRun

ROOT = Path(__file__).parents[2]
DECLARATION = r"Let $A \in \mathbb{R}^{n \times n}$ and $B \in \mathbb{R}^{n \times n}$."
RIGHT = DECLARATION + "\n\n$$\n(AB)^T = B^T A^T\n$$\n"
WRONG = RIGHT.replace("B^T A^T", "A^T B^T")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("right.md").write_text(RIGHT)
    Path("wrong.md").write_text(WRONG)
    return tmp_path


@pytest.fixture
def check(capsys):
    """Gives the status, the steps that are not `given`, and the complaints."""

    def run(*words):
        status = main(["check", "--format", "json", *words])
        output = capsys.readouterr()
        return status, [step for step in json.loads(output.out)["steps"] if step["verdict"] != "given"], output.err

    return run


def verdicts(steps):
    return [(step["file"], step["verdict"]) for step in steps]


def test_a_right_note_passes_and_a_wrong_one_is_shown(capsys):
    assert main(["check", "right.md"]) == 0
    assert capsys.readouterr().out.startswith("No errors. Judged 1 of ")
    assert main(["check", "wrong.md"]) == 1
    output = capsys.readouterr().out
    assert output.startswith("wrong.md:4:")
    assert "left side = " in output
    assert output.splitlines()[-1].startswith("Found 1 error. Judged 1 of ")
    assert Path("wrong.md").read_text() == WRONG


def test_a_fix_put_in_place_of_its_span_mends_the_note():
    text = WRONG.replace("(AB)", "所以 (AB)").replace("\n", "\r\n")
    (error,) = check_text(text).errors
    lines = text.split("\n")
    lines[error.line - 1] = (
        lines[error.line - 1][: error.column - 1] + error.fix + lines[error.line - 1][error.end_column - 1 :]
    )
    mended = check_text("\n".join(lines))
    assert (mended.errors, mended.counts["proved"]) == ((), 1)


def test_every_format_of_file_and_standard_input(check, monkeypatch):
    Path("more").mkdir()
    Path("more/a.TEX").write_text(WRONG)
    Path("more/b.txt").write_bytes(
        WRONG.replace("\n", "  \r\n").replace(" and ", "\u00a0and\u00a0").encode("utf-8-sig")
    )
    cells = [{"cell_type": "markdown", "source": part} for part in WRONG.split("\n\n")]
    Path("more/c.ipynb").write_text(json.dumps({"cells": cells}))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(WRONG.encode())))
    status, steps, _ = check("-", "more")
    assert (status, {step["verdict"] for step in steps}) == (1, {"refuted"})
    assert [(Path(step["file"]).name, step["cell"], step["line"]) for step in steps] == [
        ("-", None, 4),
        ("a.TEX", None, 4),
        ("b.txt", None, 4),
        ("c.ipynb", 2, 2),
    ]


def test_bad_files_do_not_stop_the_others(check):
    Path("binary.md").write_bytes(bytes(range(128)))
    Path("chinese.md").write_bytes(("矩阵。" + RIGHT).encode("gb18030"))
    Path("cut.ipynb").write_text('{"cells": [{"cell_type": "mark')
    Path("empty.md").touch()
    status, steps, complaints = check(".", "missing.md")
    assert (status, [step["verdict"] for step in steps]) == (2, ["proved", "refuted"])
    causes = ["binary", "--encoding", "cut off", "No such file"]
    assert all(cause in line for cause, line in zip(causes, complaints.splitlines(), strict=True))
    assert verdicts(check("--encoding", "gb18030", "chinese.md")[1]) == [("chinese.md", "proved")]
    assert check("empty.md") == (0, [], "")


def test_given_supplies_macros_and_declarations(check):
    Path("preamble.tex").write_text("\\newcommand{\\T}{^\\top}\n" + DECLARATION + " $A$ is symmetric.")
    Path("chapter.tex").write_text(r"\[ (AB)\T = B\T A \]")
    assert verdicts(check("chapter.tex", "--given", "preamble.tex")[1]) == [("chapter.tex", "proved")]
    assert verdicts(check("chapter.tex")[1]) == [("chapter.tex", "undecided")]


def test_a_report_is_written_but_never_over_an_input(capsys):
    assert main(["check", "wrong.md", "--report", "out/report.html"]) == 1
    assert 'class="link refuted"' in Path("out/report.html").read_text("utf-8")
    Path("note.html").write_text(RIGHT)
    assert main(["check", "--report", "right.md", "wrong.md"]) == 2
    assert main(["check", "note.html", "--report", "out/../note.html"]) == 2
    assert main(["check", "missing.md", "--report", "note.html"]) == 2
    assert Path("right.md").read_text() == Path("note.html").read_text() == RIGHT


def test_a_report_replaces_only_a_report_and_never_keeps_old_news(capsys):
    Path("mine.html").write_text("mine")
    assert main(["check", "--report", "mine.html", "right.md"]) == 2
    assert Path("mine.html").read_text() == "mine"
    assert main(["check", "--report", "out.html", "right.md"]) == 0
    assert main(["check", "--report", "out.html", "right.md", "--given", "missing.md"]) == 2
    assert "out.html was not brought up to date" in capsys.readouterr().err
    assert main(["check", "--report", "out.html", "missing.md"]) == 2
    assert "No errors" not in Path("out.html").read_text("utf-8")


def test_strict_fails_on_a_warning_and_when_nothing_was_judged():
    Path("-skips.md").write_text(RIGHT + "\n    $$a = b$$\n")
    Path("empty.md").touch()
    assert main(["check", "empty.md", "--", "-skips.md"]) == 0
    assert [main(["check", "--strict", "--", name]) for name in ("right.md", "-skips.md", "empty.md")] == [0, 1, 1]


@pytest.mark.parametrize("words", [["script.py"], ["-m", "derive", "check", "right.md"]])
def test_a_users_own_numeric_module_is_not_run(words):
    Path("numeric.py").write_text("raise SystemExit(3)")
    Path("script.py").write_text("import derive\nassert derive.check_files('right.md')[0].counts['proved']")
    run = subprocess.run([sys.executable, *words], env={**os.environ, "PYTHONPATH": str(ROOT)}, capture_output=True)
    assert (run.returncode, run.stderr) == (0, b"")


@pytest.mark.parametrize("line", ["from derive import Derivation", "from derive.testing import assert_matches"])
def test_a_users_numeric_module_that_would_hide_ours_is_named_and_not_run(line):
    Path("numeric.py").write_text("raise SystemExit(3)")
    Path("script.py").write_text(line)
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    run = subprocess.run([sys.executable, "script.py"], env=environment, capture_output=True, text=True)
    assert run.returncode == 1
    assert "numeric.py hides the package `numeric`" in run.stderr


def test_a_worker_that_cannot_start_says_why(folder, monkeypatch):
    Path("broken").mkdir()
    Path("broken/numpy.py").write_text("raise ImportError('half installed')")
    monkeypatch.syspath_prepend(folder / "broken")
    assert "status 1 (ImportError: half installed)" in check_files("right.md")[0].failure


def test_from_python(folder):
    right, missing = check_files(folder / "right.md", "missing.md")
    assert (right.failure, right.steps[-1].holds, missing.failure) == (
        None,
        True,
        "missing.md: No such file or directory",
    )
    with pytest.raises(CannotRun, match="binary"):
        check_text("\0")


def test_only_the_worker_loads_the_mathematics():
    program = (
        "import sys, derive.cli; print(derive.cli.main(['check', 'wrong.md']), {'numpy', 'sympy'} & {*sys.modules})"
    )
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, env=environment, check=True)
    assert run.stdout.splitlines()[-1] == b"1 set()"


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress_apart_from_the_results():
    ours, theirs = os.openpty()
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "TERM": "xterm"}
    command = [sys.executable, "-m", "derive", "check", "."]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs, env=environment) as run:
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):  # how Linux says that the other end has closed
            while more := os.read(ours, 4096):
                shown += more
        results = run.stdout.read()
    os.close(ours)
    assert b"/2 files" in shown
    assert b"wrong.md:4:" in results
    assert b"\x1b" not in results
