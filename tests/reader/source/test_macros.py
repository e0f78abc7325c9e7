"""Macros, and the limits on a formula."""

import pytest

from derive import limits
from derive.reader.source import read_text
from derive.reader.source.document import Formula


def formulas(text, name="notes.tex", macros=None):
    return [block for block in read_text(text, name, macros).blocks if isinstance(block, Formula)]


def spelt(formula):
    return formula.problem or "".join(token.text for token in formula.tokens)


@pytest.mark.parametrize("name", ["notes.tex", "notes.md"])
@pytest.mark.parametrize("inside_math", [False, True])
@pytest.mark.parametrize(
    ("definition", "use", "expected"),
    [
        (r"\newcommand{\R}{\mathbb{R}}", r"\R^n\Re", r"\mathbb{R}^n\Re"),
        (r"\newcommand*\f[2]{#2/#1}", r"\f a{bc}", "bc/a"),
        (r"\newcommand{\E}[2][x]{E_{#1}#2}", r"\E{a}+\E[y]{b}", "E_{x}a+E_{y}b"),
        (r"\newcommand{\E}[1][]{E#1}", r"\E+\E[y]", "E+Ey"),
        (r"\renewcommand{\vec}[1]{\mathbf{#1}}", r"\vec x", r"\mathbf{x}"),
        (r"\def\a{1}\providecommand{\a}{2}\providecommand{\b}{3}", r"\a\b", "13"),
        (r"\def\f#1#2{#1-#2}", r"\f{\f ab}c", "a-b-c"),
        (r"\global\long\def\a{\alpha}", r"\a", r"\alpha"),
        (r"\def\f(#1){#1}", r"\f(a)", r"\f(a)"),
        (r"\let\old=\vec \def\vec#1{\old{\bf#1}}", r"\vec a", r"\vec{\bfa}"),
        (r"\def\a{1}\let\b\a\def\a{2}", r"\a\b", "21"),
        (r"\DeclareMathOperator*{\tr}{tr}", r"\tr A", r"\operatorname{tr} A"),
        (r"\DeclarePairedDelimiter\abs{\lvert}{\rvert}", r"\abs*{a}", r"\left\lverta\right\rvert"),
        (r"\DeclarePairedDelimiter\abs||", r"\abs[\big]{a}", r"\left|a\right|"),
        (r"\newcommand{\x}{\ensuremath{x}\xspace}", r"\x", "{x}"),
        (r"\def\a{\b}\def\b{c}", r"\a", "c"),
    ],
)
def test_definitions(definition, use, expected, inside_math, name):
    text = f"$${definition}$$\n\n${use}$" if inside_math else f"{definition}\n\n${use}$"
    assert [spelt(formula) for formula in formulas(text, name)] == [expected]


def test_a_macro_applies_from_its_definition_on():
    assert [spelt(f) for f in formulas(r"$\a$ \def\a{1} $\a$ \def\a{2} $\a$ % \def\a{3}" + "\n$\\a$")] == [
        r"\a",
        *"122",
    ]


def test_macros_pass_from_a_preamble_without_changing_it():
    preamble = read_text(r"\newcommand{\T}{^\top}", "preamble.tex")
    assert [spelt(f) for f in formulas(r"$A\T$ $\def\T{'}A\T$", "a.md", preamble.macros)] == [r"A^\top", "A'"]
    assert preamble.macros[r"\T"].body == ("^", r"\top")


def test_a_body_has_the_span_of_its_call_and_an_argument_its_own():
    text = r"\def\n#1{|#1|}\def\m#1{\n{#1}} $\m{x} +$"
    (formula,) = formulas(text)
    found = [(token.text, text[token.start : token.end], token.verbatim) for token in formula.tokens]
    assert found == [
        ("|", r"\m{x}", False),
        ("x", "x", True),
        ("|", r"\m{x}", False),
        (" ", " ", True),
        ("+", "+", True),
    ]


def test_macros_that_stand_for_an_environment():
    text = r"""\def\be{\begin{equation}} \def\ee{\end{equation}} \newcommand{\eq}[1]{\begin{align}#1\end{align}}
        \newenvironment{mine}{\begin{align}}{\end{align}}
        \be a \ee text \eq{b} text \be c \end{equation}"""
    found = [spelt(formula).replace(" ", "") for formula in formulas(text)]
    assert found == [
        r"\begin{equation}a\end{equation}",
        r"\begin{align}b\end{align}",
        r"\begin{equation}c\end{equation}",
    ]


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        (r"\def\a{\a}\a", "expands past"),
        (r"\def\a{\a\a}\a", "expands past"),
        (r"\def\a#1{\a{#1#1}}\a x", "expands past"),
        (r"\def\a#1{#1}\a", "argument is missing"),
        (r"\newcommand{\a}[x]{}", "0 to 9"),
        ("(" * 50_000 + "x" + ")" * 50_000, "longer than"),
        ("(" * (limits.NESTING_DEPTH + 1), "nested deeper"),
        ("9" * (limits.NUMBER_DIGITS + 1), "digits"),
    ],
    ids=lambda text: text[:24],
)
def test_past_a_limit_only_that_formula_is_lost(formula, cause):
    first, second = formulas(f"$${formula}$$ and $x$")
    assert cause in first.problem
    assert (first.tokens, spelt(second)) == ((), "x")


def test_at_a_limit_the_formula_is_read():
    deep = "(" * limits.NESTING_DEPTH + "9" * limits.NUMBER_DIGITS + ")" * limits.NESTING_DEPTH
    assert [spelt(formula) for formula in formulas(f"${deep}$")] == [deep]


def test_a_note_full_of_runaway_macros_is_given_up_on():
    *_, last, plain = formulas(r"\def\a{\a}" + r"$\a$ " * 1000 + "$x$")
    assert "this note's macros" in last.problem
    assert spelt(plain) == "x"
