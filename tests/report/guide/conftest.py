import os
import subprocess
import sys
from pathlib import Path

import pytest

from derive import chapters
from derive.cli import main
from derive.derivation import A, Chapter, Erratum, Measurement, Quoted, Remark, Update
from derive.language import build as b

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
    out = tmp_path_factory.mktemp("guide")
    return out, build(out, "--jobs", "2")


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
