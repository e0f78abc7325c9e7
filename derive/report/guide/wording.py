"""The words and helpers that the HTML and LaTeX templates share."""

from __future__ import annotations

from collections.abc import Callable
from string import ascii_uppercase
from typing import Any

from derive.derivation import Agreement, Erratum, Form, Quoted, Role
from derive.judge import Verdict
from derive.language.expr import Statement
from derive.language.mutants import Slip
from derive.report.guide import formulas, headlines, listing
from derive.report.guide.catalogue import N_
from derive.report.guide.listing import Judged, Listed, entry_of
from derive.report.values import excerpt, rounded, told_apart, value_latex

TITLE = N_("Machine learning, derived")
NOTES = N_(
    "Notes A run from least squares to generalised linear models, and notes B from linear regression to support vector "
    "machines. Both are in Chinese, and are cited by line. You do not need them to follow the guide."
)
PROMISES = {
    Verdict.PROVED: N_("It holds for all sizes, by symbolic proof, and random data that meets its conditions agrees."),
    Verdict.CHECKED: N_(
        "Every trial on random data agrees, but there is no proof, or the step leans on a named theorem."
    ),
    Verdict.GIVEN: N_("A line marked define, assume, suppose or update. There is nothing to check."),
    Verdict.REFUTED: N_("It is false. The counterexample is small enough to redo on paper."),
    Verdict.ILL_FORMED: N_("It has no meaning as written: its shapes, brackets or indices do not fit."),
}
ROLES = {
    Role.DEFINITION: N_("define"),
    Role.ASSUMPTION: N_("assume"),
    Role.SUPPOSITION: N_("suppose"),
    Role.UPDATE: N_("update"),
}
SLIPS = {
    Slip.SIGN: N_("A sign is wrong."),
    Slip.FACTOR: N_("A factor is wrong."),
    Slip.TRANSPOSE: N_("A transpose is wrong."),
    Slip.ORDER: N_("Two things have changed places."),
    Slip.INDEX: N_("An index is wrong."),
    Slip.BOUND: N_("A limit is wrong."),
    Slip.EXPONENT: N_("A power is wrong."),
    Slip.DROPPED_TERM: N_("A term is missing."),
}
KINDS = {
    "math": N_("error in the mathematics"),
    "typo": N_("slip of the pen"),
    "prose": N_("slip in the wording"),
}
VERDICTS = (N_("proved"), N_("checked"), N_("refuted"), N_("ill-formed"), N_("undecided"), N_("given"))
ERRATA = N_(
    "Every line of the notes that is wrong or needs a remark, in the order of the notes. Wherever there is something "
    "to run, it is judged afresh each time this guide is made."
)
FORMS = N_(
    "“Printed” is the notes' own formula. “Restated” says the same in this guide's symbols or words. What differs "
    "from the right form is underlined."
)
SHEET = N_(
    "What each result shows, with its conditions. Symbols are explained at the head of each chapter, or under the "
    "result where it has its own."
)


TRANSLATED = N_(
    "This edition is model-translated from the English one, and no person has reviewed it. "
    "The formulas and the verdicts are the same in both."
)


def kind(listed: Listed) -> str:
    entry = listed.entry
    if not isinstance(entry, Erratum):
        return N_("remark")
    return N_("changes an answer") if entry.changes_answer else KINDS[entry.kind]


def side_labels(judged: Judged) -> tuple[str, str]:
    """What the two values of a counterexample are."""
    entry = entry_of(judged)
    compares_forms = isinstance(entry, Erratum) and entry.claim is None and judged.claim != entry.printed
    return (N_("as printed"), N_("corrected")) if compares_forms else (N_("left side"), N_("right side"))


def consequence(judged: Judged) -> Statement | None:
    """The claim that was judged, where it is neither the printed form nor a plain comparison of the two forms."""
    entry = entry_of(judged)
    is_shown = isinstance(entry, Erratum) and (entry.claim is None or judged.claim == entry.printed)
    return None if is_shown else judged.claim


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
    "quotation": formulas.quotation,
    "entry": entry_of,
    "definitions": listing.definitions,
    "evidence": listing.evidence,
    "lines": headlines.lines,
    "differences": formulas.differences,
    "consequence": consequence,
    "kind": kind,
    "side_labels": side_labels,
    "measured": measured,
    "rounded": rounded,
    "tolerance": tolerance,
    "value_latex": value_latex,
}
GLOBALS = {
    "TITLE": TITLE,
    "NOTES": NOTES,
    "ERRATA": ERRATA,
    "FORMS": FORMS,
    "SHEET": SHEET,
    "TRANSLATED": TRANSLATED,
    "PROMISES": PROMISES,
    "ROLES": ROLES,
    "SLIPS": SLIPS,
    "told_apart": told_apart,
    "LETTERS": ascii_uppercase,
}
TESTS = {"quoted": lambda form: isinstance(form, Quoted)}
