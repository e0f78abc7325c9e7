"""The guide's SymPy scripts and notebooks, as a student gets them."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random

import mpmath
import nbformat
import pytest
import sympy
from nbclient import NotebookClient

from derive import chapters
from derive.bridge import CannotTranslate
from derive.derivation import Derivation, Guide
from derive.derivation.conclusions import goals_of
from derive.judge import Verdict, probe
from derive.language import build as b
from derive.language.mutants import mutants
from derive.language.statements import Expansion
from derive.rederiving import Goal, Reason
from derive.rederiving.running import BUDGET, passes
from derive.rederiving.script import write_script
from tests.chapters.headlines import HEADLINE_RESULTS
from tests.marking import some_or_all

GUIDE = Guide(chapters.load())
BEYOND_SYMPY = {"pocket": Reason.NO_METHOD, "gda-maximum": Reason.UNSETTLED}
AGREEING = [id for id in GUIDE.results if id not in BEYOND_SYMPY]


@cache
def outcomes(folder):
    return {each["id"]: each["sympy"] for each in json.loads((folder / "results.json").read_text("utf-8"))["results"]}


@pytest.fixture(scope="session")
def bare_python(tmp_path_factory):
    """Runs a Python that can import the standard library, SymPy and the mpmath that it requires, and nothing else."""
    packages = tmp_path_factory.mktemp("packages")
    for package in (sympy, mpmath):
        (packages / package.__name__).symlink_to(Path(package.__file__).parent)

    def run(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(packages)}
        command = [sys.executable, "-S", "-P", *arguments]
        return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", timeout=120)

    assert run("-c", "import numpy").returncode == run("-c", "import derive").returncode == 1
    return run


def test_sympy_agrees_with_all_but_two_and_says_why_not(guide):
    expected = {id: {"agrees": True, "script": f"sympy/{id}.py"} for id in AGREEING}
    expected |= {id: {"agrees": None, "reason": reason} for id, reason in BEYOND_SYMPY.items()}
    assert outcomes(guide) == expected
    assert sorted(path.stem for path in guide.glob("sympy/*.py")) == sorted(AGREEING)


def test_the_scripts_are_short_and_import_only_sympy(guide):
    sources = [path.read_text("utf-8") for path in guide.glob("sympy/*.py")]
    assert {line for source in sources for line in re.findall(r".*\bimport\b.*", source)} == {"import sympy as sp"}
    assert max(len(line) for source in sources for line in source.splitlines()) <= 100
    assert sorted(source.count("\n") for source in sources)[len(sources) // 2] <= 70


def test_the_headline_scripts_pass_with_only_sympy(guide, bare_python):
    paths = [guide / outcomes(guide)[id]["script"] for id in HEADLINE_RESULTS]
    run = bare_python("-W", "error", "-c", "import runpy, sys; [*map(runpy.run_path, sys.argv[1:])]", *paths)
    assert (run.returncode, run.stdout) == (0, "SymPy agrees.\n" * len(paths)), run.stderr


@pytest.mark.parametrize("id", some_or_all(AGREEING, ["normal-equation"]))
def test_a_script_ends_with_status_0_and_not_when_its_last_claim_is_changed(id, guide, bare_python, tmp_path):
    script = guide / outcomes(guide)[id]["script"]
    run = bare_python("-W", "error", script)
    assert (run.returncode, run.stdout) == (0, "SymPy agrees.\n"), run.stderr

    # The slip goes in just before the last claim's check, and moves the claimed value the wrong way.
    source = script.read_text("utf-8")
    *_, last = re.finditer(r"^( *)claimed = .*\n(?:\1[ )\]].*\n)*", source, re.MULTILINE)
    check = source[last.end() :]
    if "as_set()" in last[0]:
        slip = "claimed.complement(sp.Reals)"
    elif "claimed - found" in check or "sp.log(claimed) -" in check:
        slip = "claimed - 1000"
    else:
        slip = "claimed + (sp.ones(*claimed.shape) if isinstance(claimed, sp.MatrixBase) else 1000)"
    (tmp_path / "slip.py").write_text(f"{source[: last.end()]}{last[1]}claimed = {slip}\n{check}", "utf-8")
    run = bare_python(tmp_path / "slip.py")
    assert (run.returncode, run.stdout) == (1, "") and run.stderr.endswith("AssertionError\n"), run.stderr


@pytest.mark.parametrize("id", some_or_all(AGREEING, HEADLINE_RESULTS))
def test_a_slip_in_the_chapters_conclusion_fails_the_script(id):
    worked = GUIDE.work_alone(GUIDE.results[id])
    for goal in reversed(goals_of(worked.steps, worked.headlines)):
        slips = [mutant.tree for mutant in mutants(goal.claim)]
        Random(0).shuffle(slips)
        for slip in (each for each in slips if probe(each, goal.assumptions) is False):
            with suppress(CannotTranslate):  # a slip may leave a claim for which there is no script
                assert not passes(write_script(id, [Goal(slip, goal.assumptions)]).source, BUDGET)
                return
    pytest.fail("no false mutant was found")


def test_each_notebook_is_valid_and_holds_its_chapters_scripts(guide):
    for chapter in GUIDE.chapters:
        notebook = nbformat.read(guide / "sympy" / f"{chapter.id}.ipynb", as_version=4)
        nbformat.validate(notebook)
        scripts = [guide / "sympy" / f"{result.id}.py" for result in chapter.results if result.id in AGREEING]
        cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        assert cells == [script.read_text("utf-8").rstrip() for script in scripts]


@pytest.mark.parametrize("id", some_or_all([chapter.id for chapter in GUIDE.chapters], ["matrix-calculus"]))
def test_a_notebook_executes(id, guide):
    notebook = NotebookClient(nbformat.read(guide / "sympy" / f"{id}.ipynb", as_version=4), timeout=300).execute()
    printed = ["".join(out.text for out in cell.outputs) for cell in notebook.cells if cell.cell_type == "code"]
    assert printed and set(printed) == {"SymPy agrees.\n"}


def test_a_disagreement_fails_the_run_even_if_the_judge_is_fooled(sample, write, tmp_path, monkeypatch, capsys):
    t = b.scalar("t")
    proved = Derivation()
    proved.equal(t, t)
    monkeypatch.setattr("derive.derivation.builder.judge", lambda *_, **__: proved.steps[0].judgement)
    sample.result("wrong", "Wrong", "错")(lambda d: d.equal(b.gradient(t**3, t), 2 * t**2, "A slip."))
    assert write("--format", "json") == 1
    *_, wrong = json.loads((tmp_path / "results.json").read_text("utf-8"))["results"]
    assert wrong["verdict"] == Verdict.PROVED
    assert wrong["sympy"] == {"agrees": False, "script": "sympy/wrong.py", "reason": Reason.DISAGREES}
    assert "FAILED: SymPy disagrees with wrong" in capsys.readouterr().out


def test_the_page_says_why_sympy_did_not_and_the_run_goes_on(sample, write, tmp_path):
    t = b.scalar("t")
    sample.result("series", "A series", "级数")(lambda d: d.claim(Expansion(b.exp(t), 1 + t, (t,), 2), "Taylor."))
    assert write("--format", "html") == 0
    assert Reason.NO_METHOD in (tmp_path / "squares.html").read_text("utf-8")
    assert [path.name for path in tmp_path.glob("sympy/*.py")] == ["square-of-a-sum.py"]


def test_a_notebook_that_a_student_saved_is_not_replaced(write, tmp_path):
    assert write("--format", "json") == write("--format", "json") == 0
    path = tmp_path / "sympy" / "squares.ipynb"
    nbformat.write(nbformat.read(path, as_version=4), path)
    saved = path.read_bytes()
    assert write("--format", "json") == 2
    assert path.read_bytes() == saved
