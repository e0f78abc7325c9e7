"""Fuzz the reader with atheris, starting from the notes in tests/reader/cases.

    python -m benchmarks.fuzz parse [--seconds N]     the scanner and the parser
    python -m benchmarks.fuzz check [--seconds N]     the whole reader, with the judge

It stops at the first crash or hang, and saves that input in the current folder. Needs `pip install atheris`.
"""

from __future__ import annotations

import argparse
import re
import sys
import tempfile
from pathlib import Path
from random import Random

import atheris

import derive.judge  # noqa: F401 (loaded first, so that only the reader is slowed by instrumentation)

with atheris.instrument_imports(include=["derive"]):
    from derive import limits
    from derive.errors import CannotRun
    from derive.reader.check import check_document
    from derive.reader.meaning.scope import Scope
    from derive.reader.outline.letters import chains_of, roles_for
    from derive.reader.source import read_text
    from derive.reader.source.document import Document, Formula, Span
    from derive.reader.syntax import spellings
    from derive.reader.syntax.phrase import Phrase

CASES = Path(__file__).parents[1] / "tests" / "reader" / "cases"
LONGEST_INPUT = 1200
# An input's length picks its kind of file, so that any note is an input as it stands.
NAMES = ["notes.md", "notes.md", "notes.tex", "notes.txt"]
_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\*?\}|\\[A-Za-z]+|\\.|[A-Za-z]{3,}|.", re.DOTALL)
_MARKUP = r"""$ $$ \[ \] \( \) \\( \\) ``` ```math ` <!-- --> <!--derive: % %derive: ignore > # --- {%math%} {%endmath%}
    \def\a#1{ \newcommand{\a}[1]{ \let\a \a #1 \DeclareMathOperator \begin{document} \section{ \iffalse \fi \verb|
    \begin{cases} \end{cases} \begin{array} \end{array} \begin{vmatrix} \end{vmatrix} \begin{align} \end{align}
    \underbrace \overset \underset \sqrt[ ^ _ { } ^{ _{ 0 1 -1 2 0.5 99 ² ₁ ½ 𝐱"""
_TABLES = [table for name, table in vars(spellings).items() if name.isupper() and isinstance(table, dict | frozenset)]
WORDS = sorted({*_MARKUP.split(), "\n", "\n\n", *(word for table in _TABLES for word in table)})
NOTES = [path.read_text("utf-8") for path in sorted(CASES.glob("*/*.right.md"))]


def mutate(data: bytes, longest: int, seed: int) -> bytes:
    """Mostly by whole tokens, since a change of bytes seldom makes another formula."""
    random = Random(seed)
    if random.random() < 0.2:
        return atheris.Mutate(data, longest)
    tokens, other = (_TOKEN.findall(text) for text in (data.decode(errors="ignore"), random.choice(NOTES)))
    at, start = random.randint(0, len(tokens)), random.randrange(len(other))
    new = random.choice([[], [random.choice(WORDS), " "], other[start : start + random.randint(1, 12)]])
    tokens[at : at + random.choice([0, 1, 1, 3])] = new
    return "".join(tokens).encode()[:longest]


def parse(data: bytes) -> None:
    document, scope = _read(data), Scope()
    _require_within(document, *(block.span for block in document.blocks))
    for formula in (block for block in document.blocks if isinstance(block, Formula)):
        chains, scope = chains_of(formula, scope)
        roles = roles_for(scope, chains)
        for side in (side for chain in chains for side in (*chain.before, *chain.sides) if side):
            tree = Phrase.of(side, roles).tree
            _require_within(
                document, side.span, *(Span(part.start, part.end) for part in (tree.walk() if tree else ()))
            )


def check(data: bytes) -> None:
    document = _read(data)
    _require_within(document, *(finding.span for finding in check_document(document)))


def _read(data: bytes) -> Document:
    try:
        return read_text(data.decode(errors="ignore"), NAMES[len(data) % len(NAMES)])
    except CannotRun:
        return read_text("")


def _require_within(document: Document, *spans: Span) -> None:
    for span in spans:
        assert 0 <= span.start <= span.end <= len(document.text), span


def main() -> None:
    targets = {"parse": parse, "check": check}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("target", choices=targets)
    parser.add_argument("--seconds", type=int, default=600, metavar="N", help="by the wall clock (default: 600)")
    arguments = parser.parse_args()
    corpus = Path(tempfile.gettempdir(), f"derive-fuzz-{arguments.target}")
    corpus.mkdir(exist_ok=True)
    for number, note in enumerate(NOTES):
        (corpus / str(number)).write_text(note, "utf-8")
    options = {
        "max_total_time": arguments.seconds,
        "max_len": LONGEST_INPUT,
        "timeout": 3 * limits.STEP_SECONDS,  # instrumented code is slower
        "print_final_stats": 1,
    }
    words = [sys.argv[0], str(corpus), *(f"-{name}={value}" for name, value in options.items())]
    atheris.Setup(words, targets[arguments.target], custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
