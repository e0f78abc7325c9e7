"""What each verdict promises."""

import ast
from fractions import Fraction
from pathlib import Path

import pytest

import derive.judge
from derive.judge import DISAGREEMENT, TIES, Verdict, annotated, cross_examine, judge, probe
from derive.language import build as L
from derive.language.build import det, equal, exp, gradient, identity, infinity, log, norm, total, trace, unequal
from derive.language.calculus import Optimum
from derive.language.expr import ONE, Neg, ShapeError, as_expr
from derive.language.statements import FreeOf
from derive.prover import Proof
from tests.judge.symbols import A, B, K, S, X, a, b, call, f, i, j, k, l, m, n, s, u, v, w, x, y


def witness(claim, *assumptions, **options):
    example = judge(claim, assumptions, **options).counterexample
    return dict(example.values), example.left, example.right


@pytest.fixture
def prover_says(monkeypatch):
    def accept(*conditions):
        monkeypatch.setattr(derive.judge, "prove", lambda claim, assumptions: Proof(conditions, "by fiat"))

    return accept


def test_only_the_judge_makes_a_judgement():
    package = Path(derive.judge.__file__).parent
    calls = [
        (path.name, ast.unparse(node.func).rpartition(".")[2], [keyword.arg for keyword in node.keywords])
        for path in package.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call)
    ]
    assert {file for file, name, _ in calls if name == "Judgement"} == {"judge.py"}
    assert {file for file, name, keywords in calls if name == "replace" and "verdict" in keywords} == {"judge.py"}


class TestProved:
    def test_it_needs_both_witnesses(self):
        judgement = judge(equal(gradient(norm(X * w - y) ** 2 / 2, w), X.T * (X * w - y)))
        assert judgement.verdict is Verdict.PROVED
        assert judgement.trials >= 8

    def test_a_named_theorem_makes_it_checked(self):
        judgement = judge(equal(trace(A * B), trace(B * A)), theorem="the cyclic rule")
        assert judgement.verdict is Verdict.CHECKED
        assert "the cyclic rule" in judgement.reason

    def test_conditions_that_hold_only_at_size_one_prove_nothing(self, prover_says):
        prover_says(L.invertible(u * u.T))
        assert judge(equal(u + v, v + u)).verdict is Verdict.CHECKED
        assert judge(equal((u * u.T).inv() * (u * u.T), identity(n))).verdict is Verdict.UNDECIDED
        prover_says(L.invertible(u * u.T + identity(n)))
        assert judge(equal(u + v, v + u)).verdict is Verdict.PROVED

    def test_a_false_proof_is_called_our_bug(self, prover_says):
        prover_says()
        assert judge(equal(A * B, B * A)).verdict is Verdict.REFUTED
        judgement = cross_examine(equal(A * B, B * A))
        assert (judgement.verdict, judgement.reason) == (Verdict.UNDECIDED, DISAGREEMENT)

    def test_a_proof_under_a_condition_is_no_disagreement(self, prover_says):
        prover_says(x > 0)
        assert cross_examine(equal(L.sqrt(x**2), x)).verdict is Verdict.REFUTED

    def test_it_says_so_where_no_evaluation_exists(self, prover_says):
        prover_says()
        judgement = judge(FreeOf(u.T * u - u.T * u, (n,)))
        assert (judgement.verdict, judgement.trials) == (Verdict.PROVED, 0)
        assert "not evaluated" in judgement.reason


class TestImpossibleAssumptions:
    @pytest.mark.parametrize(
        "assumptions",
        [
            [x > 1, x < 0],
            [equal(x**2, -1)],
            [equal(exp(x), 0)],
            [a > 1, a < 0],
            [m > n, n > m],
            [L.positive(u), equal(L.ones(n).T * u, 0)],
            [L.full_column_rank(X), m < n],
        ],
    )
    def test_they_prove_nothing_and_refute_nothing(self, assumptions):
        for claim in (equal(x, x), equal(x, x + 1)):
            judgement = judge(claim, assumptions)
            assert judgement.verdict is Verdict.UNDECIDED
            assert "impossible" in judgement.reason

    def test_a_sum_assumed_zero_cannot_be_divided_by(self):
        whole = total(y[i], i)
        assert judge(equal(whole / whole, 1), [equal(whole, 0)]).verdict is Verdict.UNDECIDED

    def test_unrelated_ones_are_neither_shown_nor_listed(self, no_prover):
        unrelated = [L.positive_definite(S), equal(u.T * u, 1), y[i] > 0]
        assert judge(equal(L.absolute(x), x), [*unrelated, x > 0]).conditions == (x > 0,)
        assert witness(equal(2 * x, x), *unrelated) == ({"x": 1}, 2, 1)


class TestCounterexamples:
    @pytest.mark.parametrize("seed", range(4))
    def test_they_are_the_smallest_whatever_the_seed(self, seed):
        assert witness(equal((a + b) ** 2, a**2 + b**2), seed=seed) == ({"a": 1, "b": 1}, 4, 2)
        assert witness(equal(L.sqrt(x**2), x), seed=seed) == ({"x": -1}, 1, -1)
        assert witness(equal(x**2, x), x >= 0, seed=seed) == ({"x": 2}, 4, 2)
        assert witness(equal(A, A.T), seed=seed) == (
            {"n": 2, "A": [[0, 1], [0, 0]]},
            [[0, 1], [0, 0]],
            [[0, 0], [1, 0]],
        )

    def test_fractions_are_used_where_needed(self):
        assert witness(equal(x**2, x), L.probability(x)) == ({"x": 0.5}, 0.25, 0.5)
        assert witness(equal(u.T * u, 1), L.positive(u), L.sums_to_one(u)) == ({"n": 2, "u": [0.5, 0.5]}, 0.5, 1)

    def test_they_meet_an_equation(self):
        assert witness(equal(a, b), equal(a * b, 1), a > 0) in [
            ({"a": 2, "b": 0.5}, 2, 0.5),
            ({"a": 0.5, "b": 2}, 0.5, 2),
        ]

    def test_a_function_and_a_law_are_text(self):
        assert witness(equal(f(x), f(-x))) == ({"x": 1, "f": "z ↦ z"}, 1, -1)
        values, left, right = witness(equal(L.expectation(x**2, x), L.expectation(x, x) ** 2))
        assert (values, left, right) == ({"x": "1 with probability 0.5; 0 with probability 0.5"}, 0.5, 0.25)

    def test_a_claim_true_only_up_to_two_by_two_is_refuted(self):
        assert witness(equal(trace(A * A * B * B * A * B), trace(B * A * B * B * A * A)))[0]["n"] == 3
        assert witness(equal(2 * det(A), trace(A) ** 2 - trace(A * A)), n >= 2)[0]["n"] == 3

    def test_a_claim_true_only_at_equal_sizes_is_refuted(self):
        assert judge(equal(det(X.T * X), det(X * X.T))).verdict is Verdict.REFUTED

    def test_an_instance_is_confirmed_and_kept(self):
        instance = {A: [[1, 2], [3, 4]], B: [[0, 1], [1, 0]]}
        values = {"n": 2, "A": [[1, 2], [3, 4]], "B": [[0, 1], [1, 0]]}
        assert witness(equal(A * B, B * A), instance=instance) == (values, [[2, 1], [4, 3]], [[3, 4], [1, 2]])
        assert witness(equal(a * x, x), instance={a: Fraction(7, 2)}) == ({"a": 3.5, "x": 1}, 3.5, 1)

    def test_an_instance_that_breaks_an_assumption_refutes_nothing(self):
        assert judge(equal(A, A.T), [L.symmetric(A)], instance={A: [[1, 2], [3, 4]]}).verdict.holds

    def test_a_note_leaves_the_verdict_alone(self):
        judgement = annotated(judge(equal(x, 2 * x)), "Read as a product.")
        assert judgement.verdict is Verdict.REFUTED
        assert judgement.reason.endswith("values. Read as a product.")


@pytest.mark.usefixtures("no_prover")
class TestPrecision:
    @pytest.mark.parametrize(
        ("left", "right", "wrong"),
        [
            (x + 10**30, 10**30 + x, 10**30 + 2 * x),
            (x + exp(300), exp(300) + x, exp(300) + 2 * x),
            (x + 10**20 - 10**20, x, 0),
            (x, x + 0, x + Fraction(1, 10**18) * x**2),
            (x * exp(-900), x / exp(900), 2 * x * exp(-900)),
            (L.factorial(200) / L.factorial(199), 200, 199),
            (L.integral(1 / L.sqrt(1 - x**2), x, 0, 1), L.pi / 2, L.pi),
            (log(x - 100), log(2 * x - 200) - log(2), log(x)),
            (log(1 - a) + log(-b) + total(log(y[i]), i), log((a - 1) * b * L.product(y[i], i)), log((a - 1) * b)),
        ],
    )
    def test_what_float64_cannot_see_is_still_decided(self, left, right, wrong):
        assert judge(equal(left, right)).verdict is Verdict.CHECKED
        assert judge(equal(left, wrong)).verdict is Verdict.REFUTED

    @pytest.mark.parametrize("claim", [L.sigmoid(x) < 1, call("tanh", x) < 1, call("erf", x) > -1, exp(-(x**2)) > 0])
    def test_a_narrow_win_is_no_tie(self, claim):
        assert not judge(claim).verdict.is_error

    def test_a_few_points_that_underflow_do_not_undo_the_rest(self):
        assert judge(exp(-(norm(u - v) ** 2) / s**2) > 0).reason == TIES

    def test_a_quadrature_does_not_pass_what_it_cannot_see(self):
        area = L.integral(exp(-(x**2)), x)
        assert not judge(equal(area, L.sqrt(L.pi) + Fraction(1, 10**10))).verdict.holds
        assert not judge(equal(area * exp(-40), exp(-40))).verdict.holds
        assert not judge(L.integral(exp(-(x**2)), x, -infinity, a) < L.sqrt(L.pi)).verdict.is_error

    @pytest.mark.parametrize(
        "unsettled",
        [
            L.argmin(x**3 - 3 * x, x),
            L.argmin((x**2 - 1) ** 2, x),
            L.argmin(x**4 - 4 * x**2 + x, x),
            L.integral(1 / x, x, 0, 1),
            L.integral(call("sin", x), x, 0, infinity),
            total(1 / k, k, 1, infinity),
            total((-ONE) ** k, k, 0, infinity),
            L.limit(call("sin", 1 / x), x, 0),
            L.limit((-ONE) ** n, n, infinity),
            L.limit(x / L.absolute(x), x, 0),
        ],
    )
    def test_it_abstains_where_a_method_does_not_settle(self, unsettled):
        assert judge(equal(unsettled, 1)).verdict is Verdict.UNDECIDED
        assert probe(equal(unsettled, 1)) is None


class TestIndices:
    def test_one_that_is_always_out_of_range_is_ill_formed(self):
        for side in (total(y[i + 1], i), total(y[i - 1], i), total(y[i + 1], i, 2), y[0]):
            assert judge(equal(side, side)).verdict is Verdict.ILL_FORMED

    def test_one_that_is_sometimes_out_of_range_narrows_the_claim(self):
        assert judge(equal(y[i + 1] - y[i], -(y[i] - y[i + 1]))).verdict.holds
        assert judge(equal(y[10] + y[1], y[1] + y[10])).verdict.holds

    def test_one_that_is_left_over_is_ill_formed(self):
        assert judge(equal(total(y[i], i), m * y[i])).verdict is Verdict.ILL_FORMED
        assert judge(equal(total(y[i] * y[j], i), y.T * y)).verdict is Verdict.ILL_FORMED
        assert judge(equal(total(L.indicator(equal(i, j)), i), 1)).verdict.holds


class TestLargeWrittenSizes:
    W, pixels = L.matrix("W", 10, 784), L.vector("x", 784)

    def test_a_true_step_is_proved_with_its_own_conditions(self):
        W = self.W
        judgement = judge(equal((W * W.T).inv() * W * W.T, identity(10)))
        assert (judgement.verdict, judgement.conditions) == (Verdict.PROVED, (L.invertible(W * W.T),))
        assert "in place of 10, 784" in judgement.reason

    def test_the_order_of_the_sizes_is_kept(self):
        gram = self.W.T * self.W
        assert judge(equal(gram.inv() * gram, identity(784))).verdict is Verdict.UNDECIDED

    def test_a_false_step_is_not_passed(self):
        claim = equal(gradient(norm(self.W * self.pixels) ** 2, self.pixels), self.W.T * self.W * self.pixels)
        assert probe(claim) is False
        assert "false with smaller sizes" in judge(claim).reason

    def test_a_counterexample_has_the_written_size(self):
        assert len(witness(equal(norm(self.pixels) ** 2, norm(self.pixels)))[0]["x"]) == 784
        assert judge(equal(L.ones(784).T * L.ones(784) * self.pixels / 2, 392 * self.pixels)).verdict.holds


def test_a_tower_of_powers_ends():
    tower = as_expr(9) ** as_expr(9) ** 9
    assert not judge(equal(x**tower, x ** (tower + 1))).verdict.holds


def test_a_size_that_depends_on_the_data_has_no_value():
    counted = L.vector("c", total(y[i], i))
    assert probe(equal(norm(counted), 1)) is None


def test_a_size_cannot_change_under_a_vector_that_has_it():
    for side in (L.at(L.ones(n).T * u, n, 2), total(trace(identity(n) + A), n, 2, 2)):
        assert judge(equal(side, 1)).verdict is Verdict.UNDECIDED


def nested(wrap, depth):
    expr = x
    for _ in range(depth):
        expr = wrap(expr)
    return expr


@pytest.mark.parametrize(
    "huge",
    [
        total(k, k, 1, 10**12),
        total(total(total(k * s * a, k, 1, 10**4), s, 1, 10**4), a, 1, 10**4),
        as_expr(9) ** as_expr(9) ** as_expr(9) ** 9,
        L.factorial(L.factorial(L.factorial(9))),
        trace(identity(10**6)),
        nested(Neg, 5000),
        nested(lambda expr: Optimum(expr, x, "max"), 40),
        nested(lambda expr: total(expr, k, 1, K), 90),
        nested(lambda expr: gradient(exp(expr * x), x), 25),
    ],
    ids=lambda _: "",
)
def test_work_past_the_budget_is_undecided(huge):
    assert judge(equal(huge, 1)).verdict is Verdict.UNDECIDED
    assert probe(equal(huge, 1)) is None


class TestWhereSymPyGoesWrong:
    C = L.matrix("C", n, n)

    @pytest.mark.parametrize(
        ("left", "right", "wrong"),
        [
            (gradient(trace(A * B) + trace(A * C), A), B.T + C.T, 0),
            (gradient(log(det(A)), A), A.inv().T, 0),
            (gradient((w.T * w)[1, 1], w), 2 * w, 0),
            (
                gradient(trace(A * B) / trace(A), A),
                B.T / trace(A) - trace(A * B) / trace(A) ** 2 * identity(n),
                B.T / trace(A),
            ),
            (
                u[l] * total(v[l], l) + total(w[l], l),
                u[l] * (L.ones(n).T * v) + L.ones(n).T * w,
                total(u[l] * v[l] + w[l], l) + 0 * u[l],
            ),
            (L.at(total(y[i] * y[j], i), j, i), y[i] * total(y[j], j), y.T * y + 0 * y[i]),
            (gradient(total(y[j] ** 2, j), y[j]), 2 * y[j], total(2 * y[j], j) + 0 * y[j]),
            (total(y[i], i, 3, 1), 0, -y[2]),
            (trace(X * X.T * X * X.T), trace(X.T * X * X.T * X), trace(X.T * X) ** 2),
            (trace(A * B), trace(B * A), trace(A.T * B)),
            (total(y[i], i), total(y[j], j), total(y[j], j, 2)),
            (det(L.diag(u)) + trace(L.diag(u)), L.product(u[l], l) + total(u[l], l), 2 * total(u[l], l)),
        ],
    )
    def test_the_right_value_holds_and_the_wrong_one_is_refuted(self, left, right, wrong):
        assert judge(equal(left, right)).verdict.holds
        assert cross_examine(equal(left, wrong)).verdict is Verdict.REFUTED

    def test_a_cancelled_divisor_stays_a_condition(self):
        judgement = judge(equal(x / x, 1))
        assert (judgement.verdict, judgement.conditions) == (Verdict.PROVED, (unequal(x, 0),))

    def test_a_singular_matrix_has_no_inverse_to_cancel(self):
        assert judge(equal((w * w.T).inv() * (w * w.T), identity(n))).verdict is Verdict.UNDECIDED

    def test_shapes_must_fit(self):
        for misfit in (lambda: X * X, lambda: X + X.T):
            with pytest.raises(ShapeError):
                misfit()
