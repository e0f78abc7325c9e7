"""The words and helpers that the HTML and LaTeX templates share."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby
from string import ascii_uppercase
from typing import Any

from derive.derivation import Agreement, Form, JudgedErratum, Quoted, Role
from derive.judge import Verdict
from derive.language.expr import Statement
from derive.language.mutants import Slip
from derive.report.guide import formulas, headlines
from derive.report.values import excerpt, rounded, told_apart, value_latex

TITLE = "Machine learning, derived"
NOTES = (
    "Notes A run from least squares to generalised linear models, and notes B from linear regression to support vector "
    "machines. Both are in Chinese, and are cited by line. You do not need them to follow the guide."
)
PROMISES = {
    Verdict.PROVED: "It holds for all sizes, by symbolic proof, and random data that meets its conditions agrees.",
    Verdict.CHECKED: "Every trial on random data agrees, but there is no proof, or the step leans on a named theorem.",
    Verdict.GIVEN: "A line marked define, assume, suppose or update. There is nothing to check.",
    Verdict.REFUTED: "It is false. The counterexample is small enough to redo on paper.",
    Verdict.ILL_FORMED: "It has no meaning as written: its shapes, brackets or indices do not fit.",
}
ROLES = {Role.DEFINITION: "define", Role.ASSUMPTION: "assume", Role.SUPPOSITION: "suppose", Role.UPDATE: "update"}
SLIPS = {
    Slip.SIGN: "A sign is wrong.",
    Slip.FACTOR: "A factor is wrong.",
    Slip.TRANSPOSE: "A transpose is wrong.",
    Slip.ORDER: "Two things have changed places.",
    Slip.INDEX: "An index is wrong.",
    Slip.BOUND: "A limit is wrong.",
    Slip.EXPONENT: "A power is wrong.",
    Slip.DROPPED_TERM: "A term is missing.",
}
HEADINGS = {"math": "Other errors in the mathematics", "typo": "Slips of the pen", "prose": "Slips in the wording"}


def heading(judged: JudgedErratum) -> str:
    return "Errors that change an answer" if judged.erratum.changes_answer else HEADINGS[judged.erratum.kind]


def sections(errata: list[JudgedErratum]) -> list[tuple[str, list[tuple[int, JudgedErratum]]]]:
    """Errata in order of importance, numbered from 1 and gathered under their headings."""
    return [(title, list(entries)) for title, entries in groupby(enumerate(errata, 1), lambda pair: heading(pair[1]))]


def side_labels(judged: JudgedErratum) -> tuple[str, str]:
    """What the two values of an erratum's counterexample are."""
    erratum = judged.erratum
    compares_forms = erratum.claim is None and judged.claim != erratum.printed
    return ("as printed", "corrected") if compares_forms else ("left side", "right side")


def consequence(judged: JudgedErratum) -> Statement | None:
    """The claim that was judged, where it is neither the printed form nor a plain comparison of the two forms."""
    return judged.claim if judged.erratum.claim is not None and judged.claim != judged.erratum.printed else None


def compared(form: Form, other: Form) -> list[formulas.Part]:
    """A formula, marked where it differs from the other form if that is a formula too."""
    assert not isinstance(form, str | Quoted)
    return formulas.parts(form) if isinstance(other, str | Quoted) else formulas.marked(form, other)


def measured(agreement: Agreement) -> tuple[str, str]:
    return excerpt(agreement.found, agreement.tolerance), excerpt(agreement.derived, agreement.tolerance)


def tolerance(value: float) -> str:
    return value_latex(value).removeprefix(r"1 \times ")


FILTERS: dict[str, Callable[..., Any]] = {
    "parts": formulas.parts,
    "compared": compared,
    "marked": formulas.marked,
    "segments": formulas.segments,
    "plain": formulas.plain,
    "cited": formulas.cited,
    "symbol_name": formulas.symbol_name,
    "symbol_range": formulas.symbol_range,
    "provisos": headlines.provisos,
    "glossary": headlines.glossary,
    "lines": headlines.lines,
    "differences": formulas.differences,
    "consequence": consequence,
    "sections": sections,
    "side_labels": side_labels,
    "measured": measured,
    "rounded": rounded,
    "tolerance": tolerance,
    "value_latex": value_latex,
}
GLOBALS = {
    "TITLE": TITLE,
    "NOTES": NOTES,
    "PROMISES": PROMISES,
    "ROLES": ROLES,
    "SLIPS": SLIPS,
    "told_apart": told_apart,
    "LETTERS": ascii_uppercase,
}
TESTS = {"quoted": lambda form: isinstance(form, Quoted)}
