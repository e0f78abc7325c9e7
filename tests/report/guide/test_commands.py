import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace

import pytest

from derive import chapters
from derive.cli import main
from derive.derivation import Chapter, Quoted
from derive.errors import CannotRun
from derive.language import build as b
from derive.rederiving import Reason, Rederivation
from derive.report.guide import latex, writing

t = b.scalar("t")


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def add_false_result(chapter):
    @chapter.result("false-square", "A false square", "错")
    def false_square(d):
        d.equal((t + 1) ** 2, t**2 + 1, "Square each term.")

    @chapter.result("dependant", "A dependant", "依赖")
    def dependant(d):
        d.equal(t + t, 2 * t, "True in itself.", uses="false-square")


def test_progress_goes_to_stderr_and_the_path_comes_last(built, guide):
    _, run = built
    assert "Least squares" in run.stderr and "Least squares" not in run.stdout
    assert "Warning" not in run.stderr
    assert run.stdout.splitlines()[-1] == f"Open {guide / 'index.html'}"


@pytest.mark.exhaustive
def test_the_same_seed_gives_the_same_bytes(guide, build, tmp_path):
    assert build(tmp_path, "--jobs", "1", hash_seed="2").returncode == 0
    first, second = contents(guide), contents(tmp_path)
    assert first.keys() == second.keys()
    assert [name for name in first if first[name] != second[name]] == []


def test_json_has_the_promised_fields(write, tmp_path):
    assert write("--format", "json", "--seed", "7") == 0
    assert set(contents(tmp_path)) == {"results.json", "sympy/square-of-a-sum.py", "sympy/squares.ipynb"}
    report = json.loads((tmp_path / "results.json").read_bytes())
    (result,), (erratum, typo), (remark,) = report["results"], report["errata"], report["remarks"]
    assert (report["schema"], report["seed"]) == (1, 7)
    assert (result["id"], result["chapter"], result["verdict"]) == ("square-of-a-sum", "squares", "proved")
    assert (result["sources"], result["covers"], result["conditions"]) == ([{"notes": "A", "line": 3}], ["square"], [])
    assert result["steps"][0]["latex"] == r"\lVert x + y \rVert^{2} = (x + y)^{\top} (x + y)"
    assert all(step["trials"] > 0 for step in result["steps"])
    assert (erratum["printed"], erratum["correct"]) == ("t := t + t^{2}", "t := t - t^{2}")
    assert (erratum["verdict"], erratum["counterexample"], erratum["sides"]) == ("refuted", {"t": 1}, [2, 0])
    assert (typo["verdict"], typo["counterexample"]) == (None, None)
    assert (remark["notes"], remark["line"]) == ("A", 4)


def test_json_alone_runs_no_demonstration(write, sample):
    sample.demos[0] = replace(sample.demos[0], run=lambda seed: pytest.fail("a demonstration was run"))
    assert write("--format", "json") == 0


def test_a_failing_derivation_is_shown_as_failed(write, sample, tmp_path, capsys):
    add_false_result(sample)
    assert write() == 1
    assert "FAILED: false-square is refuted\nFAILED: dependant is refuted" in capsys.readouterr().out
    page = (tmp_path / "squares.html").read_text(encoding="utf-8")
    assert page.count("Failed: do not rely") == 2 and page.count('<details class="evidence" open>') == 1
    assert "which failed" in page
    assert "Failed on this run" in (tmp_path / "index.html").read_text(encoding="utf-8")
    assert (tmp_path / "guide.tex").read_text(encoding="utf-8").count("do not rely") == 2


@pytest.mark.parametrize(
    ("reason", "status", "english", "chinese"),
    [
        (None, 0, "SymPy agrees", "SymPy 结果一致"),
        (Reason.OVER_BUDGET, 0, Reason.OVER_BUDGET, "限定的计算量"),
        (Reason.DISAGREES, 1, "Failed: do not rely", "请勿依赖此结论"),
    ],
)
def test_the_page_says_what_sympy_found_and_a_disagreement_fails_the_run(
    write, tmp_path, monkeypatch, capsys, reason, status, english, chinese
):
    script = None if reason is Reason.OVER_BUDGET else "assert 1 < 2  # </pre>"
    monkeypatch.setattr("derive.derivation.guide.rederive", lambda *_: Rederivation(script, "n = 2", reason))
    assert write("--format", "html") == status
    assert ("FAILED: SymPy disagrees with square-of-a-sum" in capsys.readouterr().out) == bool(status)
    assert (tmp_path / "sympy/square-of-a-sum.py").exists() == bool(script)
    for name, words in [("squares.html", english), ("zh/squares.html", chinese)]:
        page = (tmp_path / name).read_text(encoding="utf-8")
        assert words in page and ("assert 1 &lt; 2  # &lt;/pre&gt;</pre>" in page) == bool(script)


@pytest.mark.parametrize(("used", "verdict"), [("square-of-a-sum", "proved"), ("dependant", "refuted")])
def test_a_result_is_no_stronger_than_what_it_uses_from_another_chapter(
    write, sample, tmp_path, monkeypatch, used, verdict
):
    add_false_result(sample)
    later = Chapter("later", "Later", "以后", "It builds on the squares.", {})

    @later.result("far-dependant", "A far dependant", "依赖")
    def far_dependant(d):
        d.equal(t + t + t, 3 * t, "True in itself.", uses=used)

    monkeypatch.setattr(chapters, "load", lambda: (sample, later))
    write("--format", "json")
    results = json.loads((tmp_path / "results.json").read_text(encoding="utf-8"))["results"]
    assert (results[-1]["id"], results[-1]["verdict"]) == ("far-dependant", verdict)


def test_an_erratum_that_is_true_as_printed_fails(write, sample, capsys):
    sample.errata[1] = replace(sample.errata[1], printed=sample.errata[1].correct)
    assert write("--format", "json") == main(["errata"]) == 1
    assert capsys.readouterr().out.count("was not confirmed") == 2


def test_a_failed_run_leaves_the_last_reports_whole(write, tmp_path, monkeypatch, capsys):
    def fail(sources):
        raise CannotRun("pdflatex failed")

    assert write() == 0
    (tmp_path / "results.json").unlink()
    (tmp_path / "results.json").mkdir()
    before = contents(tmp_path)
    assert write("--seed", "1") == 2
    assert capsys.readouterr().err.endswith("results.json: it is a folder\n")
    monkeypatch.setattr("shutil.which", lambda name: name)
    monkeypatch.setattr(latex, "pdf_files", fail)
    assert write("--seed", "1", "--format", "html,pdf") == 2
    assert contents(tmp_path) == before and not list(tmp_path.glob(".*"))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--out", "file"], "it is a file"),
        (["--out", "file/below"], "cannot write to"),
        (["--format", "pdf"], "needs pdflatex"),
        (["--format", "html,docx"], "'docx' is not one of"),
        (["--format", ""], "'' is not one of"),
        (["--seed", "-1"], "not a whole number"),
    ],
)
def test_bad_input_is_one_line_before_any_work(options, words, tmp_path, monkeypatch, capsys):
    (tmp_path / "file").write_text("mine")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(writing, "make_book", lambda *_: pytest.fail("the work began"))
    assert main(["all", *options]) == 2
    out, error = capsys.readouterr()
    assert out == "" and words in error and error.count("\n") == 1
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_no_worker_outlives_an_interrupted_run(stop, tmp_path):
    command = [sys.executable, "-m", "derive", "all", "--jobs", "2", "--out", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as run:
        run.stderr.readline()
        time.sleep(0.5)
        (os.killpg if stop == "SIGINT" else os.kill)(run.pid, getattr(signal, stop))
        _, errors = run.communicate(timeout=60)  # every worker holds this pipe open for as long as it lives
    assert run.returncode == (130 if stop == "SIGINT" else -signal.SIGKILL)
    assert b"Traceback" not in errors and not list(tmp_path.iterdir())


@pytest.mark.parametrize(("pressed", "status"), [(True, 130), (False, 0)])
def test_an_interrupt_is_not_lost_in_a_library_that_swallows_it(write, sample, tmp_path, pressed, status):
    @sample.figure("careless", alt="Empty axes", result="square-of-a-sum")
    def careless(seed, axes):
        """Nothing to see."""
        with suppress(KeyboardInterrupt):
            if pressed:
                signal.raise_signal(signal.SIGINT)

    assert write() == status
    assert (tmp_path / "index.html").exists() is not pressed


def test_list_judges_nothing(sample, capsys):
    sample.results[0] = replace(sample.results[0], write=lambda d: pytest.fail("a result was derived"))
    assert main(["list"]) == 0
    assert "square-of-a-sum  The square of a sum" in capsys.readouterr().out


def test_show_derives_only_what_is_asked(sample, capsys):
    add_false_result(sample)
    assert main(["show", "square-of-a-sum"]) == 0
    out = capsys.readouterr().out
    assert "= xᵀx + 2xᵀy + yᵀy" in out and "[bold]" in out and "false" not in out
    assert main(["show", "false-square"]) == 1
    assert "take t = 1" in capsys.readouterr().out
    for name, count in [("squares", 3), ("1", 3), ("1.2", 1)]:
        assert main(["show", name]) == 1
        assert capsys.readouterr().out.count("Result:") == count


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("normal-equasion", "normal-equation?"),
        ("LDA-DIRECTION", "lda-direction"),
        ("正规方程", "normal-equation"),
        ("kkt", "svm-optimality"),
        ("%%%", "`derive list`"),
    ],
)
def test_an_unknown_id_suggests_the_nearest(typed, hint, capsys):
    assert main(["show", typed]) == 2
    error = capsys.readouterr().err
    assert hint in error and error.count("\n") == 1


def test_a_quoted_formula_is_judged_as_a_users_note_would_be(write, sample, tmp_path):
    sample.errata[:] = [
        replace(sample.errata[0], printed=Quoted(source, "")) for source in ("y = (1 + x", "y = (1 + x)")
    ]
    assert write("--format", "json") == 0
    errata = json.loads((tmp_path / "results.json").read_bytes())["errata"]
    assert [erratum["verdict"] for erratum in errata] == ["ill-formed", None]


def test_errata_and_remarks_are_listed_by_line(sample, capsys):
    assert main(["errata"]) == 0
    out = capsys.readouterr().out
    assert out.index("A 1  ") < out.index("A 4  A remark (remark)") < out.index("A 9  A sign (changes an answer)")
    assert "restated: t := t + t²" in out and "as printed: 2; corrected: 0" in out
    assert "t := t − t²\n" + " " * 21 + "^\n" in out
