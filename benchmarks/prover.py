"""The prover, for all sizes, beside SymPy's `as_explicit()` and `simplify` at size 4.

    python benchmarks/prover.py

Each side builds a claim and decides it once, in a new process, so nothing is cached. Times are processor time without
the imports. SymPy is stopped at the cap, which then counts as its time: the ratio is a lower bound.
The exit status is 1 if the target is missed. Needs Linux or macOS.
"""

from __future__ import annotations

import signal
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, NamedTuple

import sympy

from derive.language import build as B
from derive.language.expr import Statement, Symbol
from derive.prover import Proof, prove

SIZE = 4
CAP_SECONDS = 20
TARGET = 100

Claim = tuple[Statement, list[Statement]]
Matrix = Any  # SymPy has no type hints


class Result(NamedTuple):
    """One identity: as a claim for the prover, and as a difference of explicit matrices that SymPy must find zero."""

    claim: Callable[[], Claim]
    difference: Callable[[], Matrix]


def explicit(name: str, columns: int = SIZE) -> Matrix:
    return sympy.MatrixSymbol(name, SIZE, columns).as_explicit()


def slopes(function: Any, by: Matrix) -> Matrix:
    return by.applyfunc(function.diff)


def regression() -> tuple[Symbol, Symbol, Symbol]:
    m, n = B.size("m"), B.size("n")
    return B.matrix("X", m, n), B.vector("y", m), B.vector("w", n)


def least_squares_claim() -> Claim:
    X, y, w = regression()
    return B.equal(B.gradient(B.norm(X * w - y) ** 2 / 2, w), X.T * X * w - X.T * y), []


def least_squares_difference() -> Matrix:
    X, y, w = explicit("X"), explicit("y", 1), explicit("w", 1)
    return slopes((X * w - y).dot(X * w - y) / 2, w) - (X.T * X * w - X.T * y)


def trace_claim() -> Claim:
    m, n = B.size("m"), B.size("n")
    A, M, C = B.matrix("A", m, n), B.matrix("B", n, n), B.matrix("C", m, m)
    return B.equal(B.gradient(B.trace(A * M * A.T * C), A), C * A * M + C.T * A * M.T), []


def trace_difference() -> Matrix:
    A, M, C = map(explicit, "ABC")
    return slopes((A * M * A.T * C).trace(), A) - (C * A * M + C.T * A * M.T)


def logistic_claim() -> Claim:
    X, y, w = regression()
    i = B.index("i", X.shape[0])
    h = B.sigmoid((X * w)[i])
    likelihood = B.total(y[i] * B.log(h) + (1 - y[i]) * B.log(1 - h), i)
    return B.equal(B.gradient(likelihood, w), X.T * (y - B.sigmoid(X * w))), []


def logistic_difference() -> Matrix:
    X, y, w = explicit("X"), explicit("y", 1), explicit("w", 1)
    h = (X * w).applyfunc(lambda z: 1 / (1 + sympy.exp(-z)))
    likelihood = sum(y[i] * sympy.log(h[i]) + (1 - y[i]) * sympy.log(1 - h[i]) for i in range(SIZE))
    return slopes(likelihood, w) - X.T * (y - h)


def normal_equation_claim() -> Claim:
    X, y, w = regression()
    slope = B.gradient(B.norm(X * w - y) ** 2 / 2, w)
    return B.equal(B.at(slope, w, (X.T * X).inv() * X.T * y), 0), [B.full_column_rank(X)]


def normal_equation_difference() -> Matrix:
    X, y, w = explicit("X"), explicit("y", 1), explicit("w", 1)
    best = (X.T * X).inv(method="LU") * X.T * y
    return slopes((X * w - y).dot(X * w - y) / 2, w).xreplace(dict(zip(w, best, strict=True)))


def covariance_claim() -> Claim:
    m, n = B.size("m"), B.size("n")
    S, x, mean, i = B.matrix("S", n, n), B.family("x", m, n), B.vector("c", n), B.index("i", m)
    gap = x[i] - mean
    likelihood = -B.total(B.log(B.det(S)) + gap.T * S.inv() * gap, i) / 2
    expected = (S.inv() * B.total(gap * gap.T, i) * S.inv() - m * S.inv()) / 2
    return B.equal(B.gradient(likelihood, S), expected), [B.positive_definite(S)]


def covariance_difference() -> Matrix:
    S, x, mean = explicit("S"), explicit("x"), explicit("c", 1)
    gaps, inverse = [x[:, i] - mean for i in range(SIZE)], S.inv(method="LU")
    likelihood = -sum(sympy.log(S.det()) + (gap.T * inverse * gap)[0] for gap in gaps) / 2
    expected = (inverse * sum((gap * gap.T for gap in gaps), sympy.zeros(SIZE)) * inverse - SIZE * inverse) / 2
    symmetric = {S[i, j]: S[j, i] for i in range(SIZE) for j in range(i)}
    return (slopes(likelihood, S) - expected).xreplace(symmetric)


RESULTS = {
    "least-squares gradient": Result(least_squares_claim, least_squares_difference),
    "gradient of tr ABAᵀC": Result(trace_claim, trace_difference),
    "logistic gradient": Result(logistic_claim, logistic_difference),
    "normal equation": Result(normal_equation_claim, normal_equation_difference),
    "Gaussian covariance gradient": Result(covariance_claim, covariance_difference),
}


class Timing(NamedTuple):
    seconds: float
    outcome: str


class PastTheCap(BaseException):
    """Not an `Exception`, which SymPy would catch in places."""


def by_prover(name: str) -> str:
    return "proved" if isinstance(prove(*RESULTS[name].claim()), Proof) else "NOT PROVED"


def by_sympy(name: str) -> str:
    return "zero" if all(sympy.simplify(entry) == 0 for entry in RESULTS[name].difference()) else "not decided"


def timed(decide: Callable[[str], str], name: str) -> Timing:
    def stop(*_: object) -> None:
        raise PastTheCap

    sympy.simplify(sympy.sin(sympy.Symbol("t")) + 1)  # its first call imports more of SymPy
    signal.signal(signal.SIGPROF, stop)
    start = time.thread_time()  # with a timer set, the clock of the process moves only at each tick
    signal.setitimer(signal.ITIMER_PROF, CAP_SECONDS)
    try:
        outcome = decide(name)
    except PastTheCap:
        return Timing(CAP_SECONDS, "stopped")
    signal.setitimer(signal.ITIMER_PROF, 0)
    return Timing(time.thread_time() - start, outcome)


def main() -> int:
    ratios, all_proved = [], True
    print(f"{'':<30}{'prover, all sizes':>20}{f'SymPy {sympy.__version__}, size {SIZE}':>26}{'ratio':>9}")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name in RESULTS:
            ours, theirs = (pool.submit(timed, decide, name).result() for decide in (by_prover, by_sympy))
            ratios.append(theirs.seconds / ours.seconds)
            all_proved &= ours.outcome == "proved"
            times = f"{1000 * ours.seconds:7.1f} ms {ours.outcome:<11}{theirs.seconds:9.2f} s {theirs.outcome:<12}"
            print(f"{name:<32}{times}{ratios[-1]:7.0f}", flush=True)
    mean = statistics.geometric_mean(ratios)
    met = all_proved and mean >= TARGET
    print(f"geometric mean: {mean:.0f} times faster, target {TARGET}  {'ok' if met else 'MISSED'}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
