"""A claim as a whole note: its declarations, its delimiters and its kind of file."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from benchmarks.random_notes.claims import random_claim
from benchmarks.random_notes.spelling import MACROS, Hand, kind_of
from benchmarks.random_notes.subjects import random_statement
from benchmarks.random_notes.terms import Term, symbols

# In a display, # is the chain on one line, and @ is the chain in aligned rows.
_ANYWHERE = ["$$#$$", r"$$# \tag{1}$$", "$$\n#.\n$$", r"\[ # \]", "$#$.", r"\(#\)", "\\begin{align*}\n@\n\\end{align*}"]
_DISPLAYS = {
    ".md": [*_ANYWHERE, "$$\n\\begin{aligned}\n@\n\\end{aligned}\n$$", "\n```math\n#\n```", "\n> $$#$$"],
    ".tex": [*_ANYWHERE, "\\begin{equation}\\label{eq:1}\n#\n\\end{equation}", "\\begin{eqnarray}\n@\n\\end{eqnarray}"],
    ".ipynb": _ANYWHERE,
    ".txt": _ANYWHERE,
}
_REALS = [r"\mathbb{R}", r"\mathbb{R}", r"\mathbb R", "R", "ℝ"]
_QUALITIES = {
    "symmetric": ("symmetric", "对称"),
    "definite": ("symmetric positive definite", "对称正定"),
    "orthogonal": ("orthogonal", "正交"),
}
_MANNERS = ["let", "let", "words", "where", "chinese", "hint"]


@dataclass(frozen=True)
class Note:
    """Every link holds, but for the last one of a note that is not `true`. `last_side` is where that leads."""

    name: str
    text: str
    subject: str
    true: bool
    links: int
    last_side: str


def random_note(seed: int) -> Note:
    """The claim is true if the seed is even."""
    random = Random(seed)
    return _with_setting(seed, random) if seed // 2 % 3 == 2 else _with_declarations(seed, random)


def _with_setting(seed: int, random: Random) -> Note:
    statement, suffix = random_statement(random, true=seed % 2 == 0), random.choice([".md", *_DISPLAYS])
    left, sign, right = statement.left, statement.comparison, statement.right
    display = (
        random.choice(_DISPLAYS[suffix]).replace("#", f"{left} {sign} {right}").replace("@", f"{left} &{sign} {right}")
    )
    text = f"{statement.setting} {random.choice(['Then', 'Hence', 'It follows that'])}\n{display}\n"
    return Note(f"{seed}{suffix}", _as_file(text, suffix, random), statement.subject, seed % 2 == 0, 1, right)


def _with_declarations(seed: int, random: Random) -> Note:
    claim = random_claim(random, true=seed % 2 == 0)
    hand, suffix = Hand(random), random.choice([".md", ".md", *_DISPLAYS])
    sides = [hand.write(side) for side in claim.sides]
    sign = hand.comparison(claim.comparison)
    rows = f"{sides[0]} &{sign} " + f" \\\\\n&{sign} ".join(sides[1:])
    display = random.choice(_DISPLAYS[suffix]).replace("#", f" {sign} ".join(sides)).replace("@", rows)
    # With nothing declared, a slip may be right for other shapes than ours.
    manner = random.choice([*_MANNERS, "nothing"] if claim.true else _MANNERS)
    facts = list(_facts(symbols(*claim.sides), hand, manner, random.choice(_REALS)))
    hint = f"% derive: {', '.join(facts)}" if suffix == ".tex" else f"<!-- derive: {', '.join(facts)} -->"
    text = {
        "let": f"Let {', '.join(facts)}. Then\n{display}\n",
        "words": f"Suppose that {', and '.join(facts)}.\n\nWe have\n{display}\n",
        "where": f"We have\n{display.replace('.', ',')}\n\nwhere {', '.join(facts)}.\n",
        "chinese": f"设 {'，'.join(facts)}。则有\n{display}\n",
        "hint": f"{hint}\n\n{display}\n",
        "nothing": f"Note that\n{display}\n",
    }[manner]
    return Note(f"{seed}{suffix}", _as_file(text, suffix, random), claim.family, claim.true, len(sides) - 1, sides[-1])


def _facts(declared: list[Term], hand: Hand, manner: str, reals: str) -> Iterator[str]:
    for symbol in declared:
        name = hand.sample(symbol, "i") if symbol.quality == "sample" else hand.write(symbol)
        kind, (rows, columns) = kind_of(symbol), symbol.shape
        size = {"scalar": "", "vector": rows, "matrix": rf"{rows} \times {columns}"}[kind]
        english, chinese = _QUALITIES.get(symbol.quality, ("", ""))
        member = rf"${name} \in {reals}" + (f"^{{{size}}}$" if size else "$")
        if symbol.quality == "positive":
            yield f"${name}$ is a positive number" if manner == "words" else f"${name} > 0$"
        elif manner == "words":
            noun = {"scalar": "a scalar", "vector": f"an ${size}$-dimensional vector"}
            yield f"${name}$ is " + noun.get(kind, f"an ${size}$ {english} matrix".replace("  ", " "))
        elif not english:
            yield member
        else:
            yield member + {"chinese": f" 是{chinese}矩阵", "let": f" be {english}"}.get(manner, f" is {english}")


def _as_file(text: str, suffix: str, random: Random) -> str:
    used = set(re.findall(r"\\[A-Za-z]+", text))
    macros = "".join(definition for name, definition in MACROS.items() if name in used)
    if suffix == ".tex":
        text = f"\\documentclass{{article}}\n{macros}\n\\begin{{document}}\n{text}\\end{{document}}\n"
    elif macros:
        text = f"${macros}$\n\n{text}"
    if suffix == ".ipynb":
        cell = {"cell_type": "markdown", "metadata": {}, "source": text.splitlines(keepends=True)}
        return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
    return text.replace("\n", "\r\n") if random.random() < 0.1 else text
