"""Bellman's equations. The values come from adding up the rewards of a small process, step by step."""

from __future__ import annotations

import numpy as np

from benchmarks.random_notes.subjects.formulas import Draft, Formula, Pen, Point, letter, number

_STEPS = 120


def _process(generator: np.random.Generator) -> Point:
    """The axes are the state, the action, the next state and the next action."""
    policy, moves = generator.dirichlet([1, 1], 3), generator.dirichlet([1, 1, 1], (3, 2))
    rewards, discount = generator.normal(size=(3, 2)), generator.uniform(0.2, 0.8)
    worth = np.zeros((3, 2))
    for _ in range(_STEPS):
        worth = rewards + discount * moves @ (policy * worth).sum(1)
    values = (policy * worth).sum(1)
    now = {"π": policy, "Q": worth, "r": rewards, "V": values[:, None]}
    point = {name: table[:, :, None, None] for name, table in now.items()}
    point |= {f"{name}'": table[None, None] for name, table in now.items()}
    return {**point, "P": moves[..., None], r"\gamma": discount}


def bellman(pen: Pen) -> Draft:
    v, q = pen.any((r"v_\pi", r"q_\pi"), (r"V^\pi", r"Q^\pi"), ("V", "Q"))
    mean, bar = pen.any(r"\mathbb{E}_\pi", r"E_\pi"), pen.any("|", r" \mid ")
    state, action, reward, first = pen.any(("S_t", "A_t", "R_{t+k+1}", "R_{t+1}"), ("s_t", "a_t", "r_{t+k}", "r_t"))
    setting = (
        rf"Let $G_t = \sum_{{k=0}}^\infty \gamma^k {reward}$, ${v}(s) = {mean}[G_t {bar} {state} = s]$ and "
        rf"${q}(s, a) = {mean}[G_t {bar} {state} = s, {action} = a]$."
    )

    def table(tex: str, name: str) -> Formula:
        return Formula(tex, lambda at: at[name])

    def total(name: str, axis: int, term: Formula) -> Formula:
        return Formula(rf"\sum_{{{name}}} {term.factor}", lambda at: term.value(at).sum(axis, keepdims=True))

    discount = pen.write(letter(r"\gamma"), number(1), letter(r"\gamma") ** 2)
    value, worth, policy = table(f"{v}(s)", "V"), table(f"{q}(s, a)", "Q"), table(rf"\pi(a{bar}s)", "π")
    later = pen.any(
        pen.write(table(f"{v}(s')", "V'"), value),
        total("a'", 3, table(rf"\pi(a'{bar}s')", "π'") * table(f"{q}(s', a')", "Q'")),
    )
    backup = pen.plus(table("r(s, a)", "r"), discount * total("s'", 2, table(f"P(s'{bar}s, a)", "P") * later))
    tex = rf"{mean}[{first} + {(discount * letter('G_{t+1}')).tex} {bar} {state} = s]"
    ahead = table("", "r") + discount * total("s'", 2, table("", "P") * table("", "V'"))
    claims = [
        (worth, backup),
        (value, total("a", 1, policy * backup)),
        (value, Formula(tex, total("a", 1, policy * ahead).value)),
        (value, total("a", 1, pen.write(policy * worth, policy * worth * letter(r"\gamma")))),
    ]
    left, right = pen.any(*claims)
    return Draft(setting, left, "=", right, _process)
