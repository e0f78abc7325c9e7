"""Enormous input ends by a stated limit or a budget of work, never by a backstop, and the rest is still checked."""

from itertools import pairwise

import pytest

from derive.checking import check_text
from tests.marking import some_or_all

DECLARED = r"Let $A, B \in \mathbb{R}^{n \times n}$, $u \in \mathbb{R}^n$ and $x, y \in \mathbb{R}$."
AFTERWARDS = "\n\n# Afterwards\n\n" + r"Let $P \in \mathbb{R}^{m \times m}$. Then $$(2P)^T = 2 P^T$$"
MANY = range(1, 1001)
GREEK = r"\alpha \beta \gamma \eta \theta \kappa \lambda \mu \nu \xi \rho \tau \phi \psi \omega"
LETTERS = ["y", *"abcghpqrstwz", *GREEK.split()]

PAST_A_LIMIT = {
    "50,000 brackets": ("(" * 50_000 + "x" + ")" * 50_000, "20,000 characters"),
    "fractions in fractions": (r"\frac{1}{" * 1500 + "x" + "}" * 1500, "50 levels"),
    "a long number": ("7" * 5000, "100 digits"),
    "a macro that is itself": (r"\def\a{\a} \a", "20,000 tokens"),
    "a macro that doubles": (r"\def\a{\a\a} \a", "20,000 tokens"),
    "macros that call each other": (r"\def\a#1{\b{#1#1}} \def\b#1{\a{#1}} \a x", "20,000 tokens"),
    "signs": ("-" * 5000 + "x", "limit of 100"),
    "functions": (r"\sin " * 3000 + "x", "limit of 100"),
    "transposes": ("x" + "^T" * 5000, "limit of 100"),
    "factorials": ("9" + "!" * 5000, "limit of 100"),
    "summation signs": (r"\sum_{i=1}^n " * 1000 + "x", "limit of 100"),
    "bars that never close": ("|x+" * 400 + "x", "limit of 100"),
    "gradients of products": (r"\nabla_x (x " * 25 + "x" + ") x + 1" * 25, "limit of 100"),
}

# Each is true with the first of the two choices, and false with the second.
TWINS = {
    "a tower": "9^{9^{9^9}} = 9^{9^{9^9}} + ⟪0|1⟫",
    "a tower over a symbol": "x^{9^{9^9}} x = x^{9^{9^9} + ⟪1|2⟫}",
    "a matrix to a huge power": "A^{9^9} = A A^{9^9 - ⟪1|2⟫}",
    "a sum to 10^12": r"\sum_{i=1}^{10^{12}} i = \frac{10^{12} (10^{12} ⟪+|-⟫ 1)}{2}",
    "a triple sum": r"\sum_{i=1}^{999} \sum_{j=1}^{999} \sum_{k=1}^{999} \sin(ijk) \le ⟪|-⟫999^3",
    "dots to 10^12": r"1 + 2 + \cdots + 1000000000000 ⟪>|<⟫ 5",
    "a trace of a 40th power": r"\operatorname{tr}((A+B)^{40}) = \operatorname{tr}((B^T ⟪+|-⟫ A^T)^{40})",
    "a factorial": r"1000000000! = 1000000000 \cdot 99999999⟪9|8⟫!",
    "a factorial of a factorial": "((9!)!)! ⟪>|<⟫ 2",
    "a binomial": r"\binom{10^{12}}{10^6} = \binom{10^{12}}{10^{12} - 10^⟪6|5⟫}",
    "a derivative of high order": r"\frac{d^{1000000000}}{dx^{1000000000}} e^x = ⟪|2⟫e^x",
    "a matrix of 10^10 entries": r"C \in \mathbb{R}^{100000 \times 100000}$$ $$(C C^T)^T = ⟪C C^T|C^T C⟫",
    "a vector of 10^12 entries": r"v \in \mathbb{R}^{10^{12}}$$ $$v^T v = \sum_i v_i^⟪2|3⟫",
    "a thousand terms": " + ".join(f"{k} x" for k in MANY) + " = 50050⟪0|1⟫ x",
    "nine thousand terms": "+".join("x" * 9000) + " = 900⟪0|1⟫ x",
    "a thousand factors": "AB" * 500 + " = (⟪AB|BA⟫)^{500}",
    "sixty brackets": "".join(f"(x + {k})" for k in range(60)) + r" = \prod_{k=0}^{⟪59|60⟫} (x + k)",
    "ninety sums": r"\sum_{i=1}^n " * 90 + "x = n^{⟪90|91⟫} x",
    "forty maxima": r"\max_t " * 40 + "(x - t^2) = ⟪|2⟫x",
}

DEFINITIONS = {
    "doubling": [*(rf"{new} := {old} \cdot {old} + {old}" for old, new in pairwise(LETTERS)), r"\omega - y = 2y"],
    "doubling functions": [
        "f_{0}(x) := x + 1",
        *(f"f_{{{k + 1}}}(x) := f_{{{k}}}(f_{{{k}}}(x))" for k in range(40)),
        "f_{40}(x) - x = 2^{39}",
    ],
    "a thousand in a row": ["a_{0} := x", *(f"a_{{{k}}} := a_{{{k - 1}}} + 1" for k in MANY), "a_{1000} - x = 2x"],
    "a cycle": ["a := b + 1", "b := c + 1", "c := a + 1", "a + b = 2c"],
    "a cycle of functions": ["f(x) := g(x) + 1", "g(x) := f(x + 1)", "f(x) + g(x) = 2x"],
    "a function of itself": ["f(x) := f(f(x)) + 1", "f(x) + 1 = 2x"],
    "a recurrence": ["F_0 = 0", "F_1 = 1", "F_{k+2} = F_{k+1} + F_k", "F_{1000000} + 1 = 5"],
}

PROSE = {
    "a long listing": "```\n" + "print(1)  # a line of code\n" * 8000 + "```\nSo.",
    "blank lines": "So" + "\n" * 90_000 + "far.",
    "quotations in quotations": "> " * 50_000,
    "lists in lists": "- " * 50_000,
    "backticks": "` " * 50_000,
    "open tags": "<a " * 50_000,
    "one endless sentence": "if the matrix is not symmetric " * 5000,
    "phrases that never end": "Let $x$ " + "of the size " * 100 + "nor " + ", the $y$" * 100 + " whereas.",
}


def steps_of(text):
    """What is said of the text, which must stop no worker and spoil nothing after it."""
    note = check_text(f"{DECLARED}\n\n{text}{AFTERWARDS}")
    *steps, last = (step for step in note.steps if step.verdict != "given")
    assert (note.stops, last.verdict) == ((), "proved")
    return steps


@pytest.mark.parametrize("name", some_or_all(PAST_A_LIMIT, list(PAST_A_LIMIT)[::4]))
def test_a_formula_past_a_limit_is_undecided_and_the_limit_is_named(name):
    side, limit = PAST_A_LIMIT[name]
    (step,) = steps_of(f"$$x + 1 = {side}$$")
    assert (step.verdict, limit in step.message) == ("undecided", True), step.message


@pytest.mark.parametrize("name", some_or_all(TWINS, list(TWINS)[::8]))
def test_an_enormous_claim_gets_no_wrong_verdict(name):
    before, choices, after = TWINS[name].replace("⟫", "⟪").split("⟪")
    true, false = (steps_of(f"$${before}{choice}{after}$$") for choice in choices.split("|"))
    assert [step.message for step in true if step.is_error] == []
    assert [step.message for step in false if step.holds] == []


@pytest.mark.parametrize("name", some_or_all(DEFINITIONS, list(DEFINITIONS)[::4]))
def test_definitions_are_not_unfolded_without_end(name):
    steps = steps_of("\n\n".join(f"$${formula}$$" for formula in DEFINITIONS[name]))
    assert not any(step.holds for step in steps)


@pytest.mark.parametrize("name", some_or_all(PROSE, list(PROSE)[::4]))
def test_long_prose_is_passed_over(name):
    assert steps_of(PROSE[name]) == []


def test_the_one_slip_in_a_chain_of_a_thousand_links_is_found():
    sides = [f"x + {k} - {k + (k == 700)}" for k in range(1001)]
    steps = steps_of("$$\n" + "\n= ".join(sides) + "\n$$")
    (error,) = (step for step in steps if not step.holds)
    assert (error.verdict, error.line, len(steps)) == ("refuted", 704, 1000)
