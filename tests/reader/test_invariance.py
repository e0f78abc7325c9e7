"""What carries no mathematics changes no verdict: the letters chosen, code and comments, and the words between."""

import random
import re

import pytest

from derive.reader.check import check_document
from derive.reader.source import read_text

# Each step stands after a connective, <>. A slip is marked ⟪right|wrong⟫.
STEPS = [
    r"""Let $a, b \in \mathbb{R}$. <>
$$(a + b)^3 = (a + b)(a^2 + 2ab + b^2) = a^3 + 3a^2 b ⟪+|-⟫ 3ab^2 + b^3$$""",
    r"""Let $A, B \in \mathbb{R}^{n \times n}$ and $x \in \mathbb{R}^n$. <>
$$\nabla_x \|ABx\|^2 = ⟪2|4⟫ B^T A^T A B x$$""",
    r"""Let $w, x \in \mathbb{R}$ and $z = \frac{1}{1 + \exp(-wx)}$. <>
$$\frac{\partial z}{\partial w} = z (1 ⟪-|+⟫ z) x$$""",
    r"""Let $x_1, \ldots, x_n \in \mathbb{R}$ and $c = \frac{1}{n} \sum_{i=1}^n x_i$. <>
$$\begin{aligned}
\sum_{i=1}^n (x_i - c)^2 &= \sum_{i=1}^n x_i^2 - 2c \sum_{i=1}^n x_i + n c^2 \\
&= \sum_{i=1}^n x_i^2 ⟪-|+⟫ n c^2
\end{aligned}$$""",
    r"""Let $b > 0$. <>
$$\int_0^\infty x \exp(-bx) \, dx = \frac{1}{b^{⟪2|3⟫}}$$""",
]
CONNECTIVES = ["Then", "A short calculation, which is left to the reader, shows that", "由此可得"]
UNREAD_CONNECTIVES = ["Daraus ergibt sich sofort", "On en déduit que", "Отсюда получаем", "Grinding on,"]
FILLERS = [
    "```python\nx = x + 1  # $a = b$\nassert a == 2 * b\n```",
    "<!-- an older draft had $a = 2b$ and $x = 0$ -->",
    "    indented = code($x = 1$)",
    "Run `x = $y$` to see it.",
]
TWIN = re.compile(r"⟪(.*?)\|(.*?)⟫")
_LETTER = re.compile(r"\\[a-zA-Z]+(?:\{aligned\})?|([abcwxzAB])")


def note(steps, *, is_wrong, connective="Then", filler=""):
    parts = [f"# Part\n\n{filler}\n\n{step.replace('<>', connective)}\n" for step in steps]
    return TWIN.sub(r"\2" if is_wrong else r"\1", "\n".join(parts))


def outcome(text):
    found = check_document(read_text(text))
    return [(finding.judgement.verdict, finding.severity) for finding in found if finding.judgement.verdict != "given"]


def renamed(text, seed):
    rng = random.Random(seed)
    names = dict(zip("abcwxzAB", (*rng.sample("abcrsuvwxyz", 6), *rng.sample("ABMQUW", 2)), strict=True))

    def in_formula(formula):
        return _LETTER.sub(lambda found: names[found[1]] if found[1] else found[0], formula[0])

    return re.sub(r"\$\$.*?\$\$|\$.*?\$", in_formula, text, flags=re.DOTALL)


NOTES = [
    *(
        pytest.param([step], id=f"short-{at}", marks=[pytest.mark.exhaustive] * (at % 2))
        for at, step in enumerate(STEPS)
    )
]
NOTES.append(pytest.param(STEPS * 8, id="long", marks=pytest.mark.exhaustive))
each_note = pytest.mark.parametrize("steps", NOTES)
both_twins = pytest.mark.parametrize("is_wrong", [False, True])


@each_note
def test_the_plain_notes_are_judged(steps):
    assert all(verdict.holds for verdict, _ in outcome(note(steps, is_wrong=False)))
    assert [severity for _, severity in outcome(note(steps, is_wrong=True)) if severity] == ["error"] * len(steps)


@each_note
@both_twins
def test_other_letters_change_nothing(steps, is_wrong):
    text = note(steps, is_wrong=is_wrong)
    assert [outcome(renamed(text, seed)) for seed in range(3)] == [outcome(text)] * 3


@each_note
@both_twins
def test_code_and_comments_change_nothing(steps, is_wrong):
    plain = outcome(note(steps, is_wrong=is_wrong))
    for filler in FILLERS:
        assert outcome(note(steps, is_wrong=is_wrong, filler=filler)) == plain, filler


@each_note
@both_twins
def test_other_words_between_the_formulas_change_nothing(steps, is_wrong):
    plain = outcome(note(steps, is_wrong=is_wrong))
    for connective in CONNECTIVES[1:]:
        assert outcome(note(steps, is_wrong=is_wrong, connective=connective)) == plain, connective


@each_note
@both_twins
def test_words_that_are_not_read_cost_at_most_a_confirmation(steps, is_wrong):
    plain = outcome(note(steps, is_wrong=is_wrong))
    for connective in UNREAD_CONNECTIVES:
        found = outcome(note(steps, is_wrong=is_wrong, connective=connective))
        for own, (verdict, severity) in zip(found, plain, strict=True):
            assert own == (verdict, severity) or (verdict.holds and own[1] == "note"), connective
