"""Claims that need a setting in words, such as a law, a decision process or a class of functions."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random

import numpy as np

from benchmarks.random_notes.subjects import chance, decisions, learning, sums
from benchmarks.random_notes.subjects.formulas import Draft, Pen

SUBJECTS = (
    chance.independence,
    chance.sequences,
    chance.information,
    chance.means,
    chance.tails,
    chance.densities,
    decisions.bellman,
    learning.backprop,
    learning.convexity,
    learning.noisy_gradients,
    learning.spheres,
    sums.families,
    sums.classes,
    sums.windows,
)
_SAME, _DIFFERENT = 1e-6, 1e-3  # slopes are taken by differences
_POINTS = 40


@dataclass(frozen=True)
class Statement:
    subject: str
    setting: str
    left: str
    comparison: str
    right: str


def random_statement(random: Random, true: bool) -> Statement:
    """A true bound is a theorem with no slip in it. A false claim has a counterexample."""
    subject = random.choice(SUBJECTS)
    while True:
        pen = Pen(random, slips=not true)
        draft = subject(pen)
        worst = _worst_gap(draft)
        assert pen.has_slipped or worst < _SAME, f"a law of {subject.__name__} is false: {draft.right.tex}"
        if draft.left.tex != draft.right.tex and (worst < _SAME if true else worst > _DIFFERENT):
            return Statement(subject.__name__, draft.setting, draft.left.tex, draft.comparison, draft.right.tex)


def _worst_gap(draft: Draft) -> float:
    generator, gaps = np.random.default_rng(0), [0.0]
    for _ in range(_POINTS):
        point = draft.draw(generator)
        left, right = (np.asarray(side.value(point), dtype=float) for side in (draft.left, draft.right))
        excess = {"=": np.abs(left - right), r"\le": left - right, r"\ge": right - left}[draft.comparison]
        gaps.append(float(excess.max() / (1 + np.abs(left).max())))
    return max(gaps)
