"""Each kind of check passes a true claim and catches its false twin. What SymPy cannot settle is no disagreement."""

import ast
import threading

import pytest

from derive.bridge.budget import OverBudget
from derive.derivation import named
from derive.language import build as b
from derive.language.calculus import Arbitrary
from derive.language.matrices import Apply
from derive.language.statements import All, Equivalent, Expansion, FreeOf, Implies, UpToConstant
from derive.rederiving import Goal, Reason, layout, rederive
from derive.rederiving.running import passes
from derive.rederiving.sizes import choose_sizes

m, n = b.size("m"), b.size("n")
i = b.index("i", m)
s, t, z = b.scalar("s"), b.scalar("t"), b.scalar("z")
w, v, y = b.vector("w", n), b.vector("v", n), b.vector("y", m)
X, A, K = b.matrix("X", m, n), b.matrix("A", n, n), b.matrix("K", n, n)
eq = b.equal
f = named("f(#1)", Arbitrary("f", (t,)), t)
slope = named("f'(#1)", b.gradient(f(t), t), t)
size_of = named("g(#1)", named("h", b.absolute(t))(), t)
area = named("F(#1)", b.integral(t * z, z, 0, 1), t)

# A true claim, its false twin, and the assumptions of both.
TWINS = {
    "gradient": (eq(b.gradient(w.T * A * w, w), (A + A.T) * w), eq(b.gradient(w.T * A * w, w), 2 * A * w)),
    "symmetric": (eq(b.gradient(w.T * A * w, w), 2 * A * w), eq(b.gradient(w.T * A * w, w), A * w), b.symmetric(A)),
    "unequal sizes": (eq(b.trace(b.identity(m)) - n, m - n), eq(b.trace(b.identity(m)), b.trace(b.identity(n)))),
    "every index": (eq((X * w)[i], (w.T * X.T)[i]), eq((X * w)[i], (X * w)[1])),
    "system": (Equivalent(eq(A * w, v), eq(w, A.inv() * v)), Equivalent(eq(A * w, v), eq(w, A.T.inv() * v))),
    "one root": (Equivalent(eq(2 * t, 4), eq(t, 2)), Equivalent(eq(t**2, 4), eq(t, 2))),
    "multiple": (Equivalent(eq(2 * A * w, 2 * s * w), eq(A * w, s * w)), Equivalent(eq(A * w, w), eq(A * w, s * w))),
    "interval": (Equivalent(b.absolute(t) < 1, All((t > -1, t < 1))), Equivalent(b.absolute(t) < 1, t < 1)),
    "direction": (Equivalent(z * s > z * t, s > t), Equivalent(z * s < z * t, s > t), z > 0),
    "logarithm": (eq(b.log(s**2 * t), b.log(s**2) + b.log(t)), eq(b.log(s + t), b.log(s) + b.log(t)), t > 0),
    "power": (eq((s**t) ** 2, s ** (2 * t)), eq((s**t) ** z, s ** (t + z)), s > 0),
    "negative base": (eq(s**t * s**z, s ** (t + z)), eq((s ** (6 * t)) ** z, s ** (6 * t * z)), s < 0),
    "square": ((w.T * v) ** 2 >= 0, (w.T * v) ** 2 > 0),
    "definite": (w.T * K * w >= 0, w.T * K * v >= 0, b.positive_definite(K)),
    "bound": (z * (w.T * v) >= z, z * (w.T * v) >= 2 * z, z > 0, w.T * v >= 1),
    "kink": (b.maximum(s, t) >= s, b.absolute(s + t) >= b.absolute(s)),
    "tangent": (b.log(t) <= t - 1, b.log(t) <= t - 2, t > 0),
    "labels": (eq(y[i] ** 3, y[i]), eq(y[i] ** 2, y[i]), b.plus_or_minus_one(y)),
    "both factors": (eq(s * t * z, 0), eq(s, 0), eq(s * t, 0)),
    "orthonormal": (eq(A * A.T, b.identity(n)), eq(A * A, b.identity(n)), b.orthonormal(A)),
    "premise": (Implies(t > 1, t**2 > 1), Implies(t**2 > 1, t > 1)),
    "constant": (UpToConstant((t + s) ** 2, t**2 + 2 * s * t, (t,)), FreeOf(s * t, (t,))),
    "unknown function": (eq(b.gradient(f(2 * s), s), 2 * slope(2 * s)), eq(b.gradient(f(2 * s), s), slope(2 * s))),
    "capture": (eq(area(z), z / 2), eq(area(z), b.half * 2 / 3)),
    "bound variable": (eq(b.integral(b.absolute(t), t, -1, 1), 1), eq(b.integral(b.absolute(t), t, -1, 1), 0), t > 0),
    "hidden parameter": (eq(size_of(-t), t), eq(size_of(-t), -t), t > 0),
}
# No value that is drawn meets these twins, so SymPy fails them without disagreeing.
NO_COUNTEREXAMPLE = {"negative base", "square"}


@pytest.mark.parametrize("kind", TWINS)
def test_sympy_agrees_with_a_claim_and_not_with_its_false_twin(kind):
    true, false, *assumptions = TWINS[kind]
    assert rederive(kind, [Goal(true, tuple(assumptions))]).reason is None
    twin = rederive(kind, [Goal(false, tuple(assumptions))])
    assert twin.agrees is False or (kind in NO_COUNTEREXAMPLE and twin.agrees is None)


def test_an_assumption_of_one_goal_does_not_help_another():
    claim = eq(b.absolute(t), t)
    assert rederive("", [Goal(claim, (t > 0,))]).agrees is True
    assert rederive("", [Goal(claim, (t > 0,)), Goal(claim)]).agrees is False


def test_a_wrong_solution_of_a_large_system_is_a_disagreement():
    wrong = Equivalent(eq(X.T * X * w, X.T * y), eq(-w, (X.T * X).inv() * X.T * y))
    assert rederive("", [Goal(wrong, (b.full_column_rank(X),))]).agrees is False


def test_a_true_claim_that_the_script_cannot_close_is_no_disagreement():
    outcome = rederive("", [Goal(eq(Apply("sin", (t,)) ** 2 + Apply("cos", (t,)) ** 2, 1))])
    assert (outcome.agrees, outcome.reason, outcome.script) == (None, Reason.UNSETTLED, None)


def test_a_claim_with_no_check_says_so_and_so_does_no_claim():
    assert rederive("", [Goal(Expansion(b.exp(t), 1 + t, (t,), 2))]).reason is Reason.NO_METHOD
    assert rederive("", []).reason is Reason.NO_METHOD


def test_work_past_the_budget_says_so():
    goals = [Goal(eq(b.det(A * K * A), b.det(A) ** 2 * b.det(K)))]
    assert rederive("", goals, budget=2000).reason is Reason.OVER_BUDGET
    assert rederive("", goals).agrees is True


def test_the_count_decides_and_the_clock_does_not():
    slow_with_few_calls = "sum(range(3_000_000))\nsorted(range(9), key=lambda x: x)"
    endless = "def f(): pass\nwhile True:\n    try: any(f() is None for _ in range(9))\n    except Exception: pass"
    outcomes = []

    def run():
        outcomes.append(passes(slow_with_few_calls, 1000))
        with pytest.raises(OverBudget):
            passes(endless, 1000)
        outcomes.append("stopped")

    run()
    thread = threading.Thread(target=run)  # which can have no timer
    thread.start()
    thread.join()
    assert outcomes == [True, "stopped"] * 2


@pytest.mark.parametrize("ending", ["", "assert False"])
def test_the_cheapest_calls_cannot_slip_past_the_budget_uncounted(ending):
    script = f"def f(): pass\nfor _ in range(1_000_000): f()\n{ending}"
    with pytest.raises(OverBudget):
        passes(script, 200_000)
    assert passes(script, 1_100_000) is (not ending)


@pytest.mark.filterwarnings("error")
def test_a_stop_that_lands_in_a_finaliser_is_not_lost():
    slow = "class Slow:\n    def __del__(self):\n        for _ in range(1_000_000): f()\n"
    script = f"def f(): pass\n{slow}Slow()\n"
    with pytest.raises(OverBudget):
        passes(f"{script}while True: f()", 1000)
    assert passes(script, 1_100_000)


def test_sizes_are_unequal_and_above_one_as_far_as_the_assumptions_allow():
    claim = eq(X * w, y)
    assert choose_sizes([Goal(claim, (b.full_column_rank(X),))]) == {n: 2, m: 3}
    assert choose_sizes([Goal(claim, (m < n,))]) == {n: 3, m: 2}
    assert choose_sizes([Goal(claim, (eq(m, n),))]) == {n: 2, m: 2}
    assert choose_sizes([Goal(claim, (eq(m, 1),))]) == {n: 2, m: 1}


def test_titles_and_names_stay_text(capsys):
    hostile = '"""\nprint("run")\n# \\N coding: utf-7 \r\x00'
    odd, like_a_tool = b.scalar(hostile), b.scalar("found")
    outcome = rederive(hostile, [Goal(eq(odd + like_a_tool, like_a_tool + odd), (odd > 0,))])
    assert outcome.agrees is True
    assert ast.get_docstring(ast.parse(outcome.script), clean=False).startswith(hostile)
    exec(outcome.script, {})
    assert capsys.readouterr().out == "SymPy agrees.\n"


def test_a_long_line_is_broken_without_changing_its_meaning():
    value = " - ".join(f"sum(a[{k}] * (b + c) / g(d, e)[0, 0] for d in range({k}) if d) * h**2" for k in range(4))
    for source in (value, f"f({value}, {value}).T", f"-({value})**2 * 3"):
        laid_out = layout.assigned("x", source)
        assert ast.dump(ast.parse(laid_out)) == ast.dump(ast.parse(f"x = {source}"))
        assert max(map(len, laid_out.splitlines())) <= layout.WIDTH
