"""From one typed line to its lexemes, and from those to a meaning under the first reading that gives one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import TypeVar

from derive import limits
from derive.errors import CannotRun
from derive.reader.expressions.keyboard import as_latex, unwrapped
from derive.reader.meaning.world import Clash
from derive.reader.reading import Alternative, Reading, Standing, Unreadable
from derive.reader.source import read_text
from derive.reader.source.document import Formula
from derive.reader.syntax.brackets import nest
from derive.reader.syntax.lexeme import Lexeme, Lexemes, walk
from derive.reader.syntax.lexer import lex

LONGEST_LINE = 2_000  # characters
MOST_READINGS = 12
Meaning = TypeVar("Meaning")


class CannotRead(Exception):
    """The message is the cause, as a clause for the user."""


class IllFormed(CannotRead):
    """The notation is known, but the shapes clash."""


def within_limits(typed: str) -> str:
    if len(typed) > LONGEST_LINE:
        raise CannotRead(f"it is longer than the limit of {LONGEST_LINE:,} characters")
    if max(accumulate((sign in "([{") - (sign in ")]}") for sign in typed), default=0) > limits.NESTING_DEPTH:
        raise CannotRead(f"it is nested deeper than the limit of {limits.NESTING_DEPTH} brackets")
    return unwrapped(typed)


def latex_of(typed: str) -> str:
    return as_latex(within_limits(typed))


def formula_of(typed: str) -> tuple[Formula, str]:
    """The formula, and the text that its offsets point into."""
    latex = latex_of(typed)
    if not latex:
        raise CannotRead("it is empty")
    if "%" in latex.replace(r"\%", "") or "$" in latex:
        raise CannotRead(f"{'$' if '$' in latex else '%'} is not expected here")
    braces = latex.replace(r"\\", "").replace(r"\{", "").replace(r"\}", "")
    if braces.count("{") != braces.count("}"):
        raise CannotRead("a brace has no partner")
    try:
        document = read_text(f"\\[ {latex} \\]", "the text.tex")
    except CannotRun as error:
        raise CannotRead("it is not text") from error
    formulas = [block for block in document.blocks if isinstance(block, Formula)]
    if len(formulas) != 1 or (formula := formulas[0]).span != (0, len(document.text)):
        raise CannotRead("it is not one formula")
    if formula.problem:
        raise CannotRead(formula.problem.rstrip("."))
    return formula, document.text


def lexemes_of(formula: Formula, words: Sequence[str] = ()) -> Lexemes:
    """Without the marks of alignment, or the punctuation at its end."""
    lexemes = [lexeme for lexeme in nest(lex(formula.tokens, words)) if not lexeme.is_sign("&", "row", "gap")]
    while lexemes and lexemes[-1].is_sign(".", ",", ";"):
        lexemes.pop()
    for lexeme in walk(lexemes):
        if problem := _problem(lexeme):
            raise CannotRead(problem)
    return tuple(lexemes)


def _problem(lexeme: Lexeme) -> str | None:
    if lexeme.kind == "stray":
        return f"a {lexeme.text} has no partner"
    return f"{lexeme.text} is not known" if lexeme.kind == "unknown" and lexeme.text != r"\dagger" else None


def first_meaning(mean: Callable[[Reading], Meaning]) -> Meaning:
    """Another reading is taken only where the usual one makes no sense, so none can turn a slip into a right line."""
    waiting: list[frozenset[Alternative]] = [frozenset()]
    problems: list[Clash | Unreadable] = []
    while len(problems) < min(len(waiting), MOST_READINGS):
        reading = Reading(waiting[len(problems)])
        try:
            return mean(reading)
        except (Clash, Unreadable) as problem:
            problems.append(problem)
        except RecursionError:
            raise CannotRead("its operations are nested too deeply") from None
        offered = sorted(reading.offered, key=lambda other: other.standing is not Standing.FALLBACK)
        others = [reading.taken | {other} for other in offered if other.standing is not Standing.DOUBTFUL]
        waiting += [other for other in others if other not in waiting]
    raise (IllFormed if isinstance(problems[0], Clash) else CannotRead)(str(problems[0]))
