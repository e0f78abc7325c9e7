"""The errata and the remarks, in the order of the notes' own lines."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby

from derive.derivation import Erratum, JudgedErratum, JudgedRemark, Quoted, Remark, Source
from derive.judge import Judgement
from derive.language.definitions import Definition
from derive.report.guide import names

Judged = JudgedErratum | JudgedRemark


@dataclass(frozen=True)
class Listed:
    """`anchor` is such as "a-30", and "a-30-2" for the next entry on that line."""

    source: Source
    anchor: str
    judged: Judged

    @property
    def entry(self) -> Erratum | Remark:
        return entry_of(self.judged)

    @property
    def is_erratum(self) -> bool:
        return isinstance(self.judged, JudgedErratum)

    @property
    def place(self) -> str:
        return f"{self.source.notes} {self.source.line}"


def entry_of(judged: Judged) -> Erratum | Remark:
    return judged.erratum if isinstance(judged, JudgedErratum) else judged.remark


def by_line(entries: Iterable[Judged]) -> list[Listed]:
    """What concerns both sets of notes is listed in each, at its first line there."""
    placed = [
        (next(lines), judged)
        for judged in entries
        for _, lines in groupby(entry_of(judged).sources, lambda source: source.notes)
    ]
    placed.sort(key=lambda pair: (pair[0], isinstance(pair[1], JudgedRemark)))
    return [
        Listed(source, f"{source.notes.lower()}-{source.line}" + (f"-{count}" if count > 1 else ""), judged)
        for source, on_line in groupby(placed, lambda pair: pair[0])
        for count, (_, judged) in enumerate(on_line, 1)
    ]


def definitions(judged: Judged) -> list[Definition]:
    """What it takes to read an entry's formulas, and to redo its counterexample."""
    entry = entry_of(judged)
    forms = (entry.printed, entry.correct) if isinstance(entry, Erratum) else ()
    formulas = [each for each in (*forms, judged.claim) if not isinstance(each, str | Quoted | None)]
    return names.definitions([*formulas, *entry.assumptions])


def evidence(judged: Judged) -> Judgement | None:
    """The judgement, with its counterexample as a reader needs it."""
    judgement = judged.judgement
    if judgement is None or judgement.counterexample is None or judged.claim is None:
        return judgement
    claims = [judged.claim, *entry_of(judged).assumptions]
    return replace(judgement, counterexample=names.by_member(judgement.counterexample, claims))
