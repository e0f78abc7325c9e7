"""Everything that was judged, run and drawn for one seed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from derive.derivation import Chapter, Figure, Guide, JudgedErratum, JudgedRemark, RunDemo, WorkedResult, numbers
from derive.judge import Verdict
from derive.report.guide.exercises import Exercise, exercises
from derive.report.guide.listing import Listed, by_line
from derive.report.guide.sheet import Gloss, SheetEntry, SheetSection, notation, section

KINDS_OF_ERRATUM = ("math", "typo", "prose")
# A figure's id, then a file type, gives one file for each panel.
Pictures = Mapping[str, Mapping[str, Sequence[bytes]]]


@dataclass(frozen=True)
class WorkedChapter:
    chapter: Chapter
    results: tuple[WorkedResult, ...]
    errata: tuple[JudgedErratum, ...]
    remarks: tuple[JudgedRemark, ...]
    demos: tuple[RunDemo, ...] = ()
    exercises: tuple[Exercise, ...] = ()


def work_chapter(guide: Guide, chapter: Chapter, *, for_study: bool) -> WorkedChapter:
    """One chapter without the others, which `joined` brings in. Demonstrations and exercises are only `for_study`."""
    results = tuple(map(guide.work_alone, chapter.results))
    errata = tuple(map(guide.judge_erratum, chapter.errata))
    remarks = tuple(map(guide.judge_remark, chapter.remarks))
    if not for_study:
        return WorkedChapter(chapter, results, errata, remarks)
    demos = tuple(map(guide.run_demo, chapter.demos))
    return WorkedChapter(chapter, results, errata, remarks, demos, exercises(results, guide.seed))


def joined(chapters: Iterable[WorkedChapter]) -> Iterator[WorkedChapter]:
    """Chapters worked apart, in the guide's order, with no result left stronger than one that it uses."""
    earlier: dict[str, WorkedResult] = {}
    for chapter in chapters:
        for alone in chapter.results:
            earlier[alone.result.id] = alone.resting_on(earlier[used] for used in alone.uses)
        yield replace(chapter, results=tuple(earlier[alone.result.id] for alone in chapter.results))


def count_steps(results: Iterable[WorkedResult]) -> dict[Verdict, int]:
    """How many claims got each verdict."""
    counts = Counter(step.verdict for worked in results for step in worked.steps)
    return {verdict: counts[verdict] for verdict in Verdict if counts[verdict] and verdict is not Verdict.GIVEN}


def by_importance(errata: Sequence[JudgedErratum]) -> list[JudgedErratum]:
    """Those that change an answer first, then by kind, then in the order of the notes."""

    def rank(judged: JudgedErratum) -> tuple[bool, int, str, int]:
        erratum, source = judged.erratum, judged.erratum.source
        return not erratum.changes_answer, KINDS_OF_ERRATUM.index(erratum.kind), source.notes, source.line

    return sorted(errata, key=rank)


@dataclass(frozen=True)
class Book:
    seed: int
    chapters: Sequence[WorkedChapter]
    pictures: Pictures = field(default_factory=dict)

    @cached_property
    def results(self) -> dict[str, WorkedResult]:
        return {worked.result.id: worked for chapter in self.chapters for worked in chapter.results}

    @cached_property
    def numbers(self) -> dict[str, str]:
        return numbers([worked.chapter for worked in self.chapters])

    @cached_property
    def errata(self) -> list[JudgedErratum]:
        return by_importance([judged for chapter in self.chapters for judged in chapter.errata])

    @cached_property
    def listing(self) -> list[Listed]:
        remarks = [judged for chapter in self.chapters for judged in chapter.remarks]
        errata = [judged for chapter in self.chapters for judged in chapter.errata]
        return by_line([*errata, *remarks])

    @cached_property
    def sheet(self) -> list[SheetSection]:
        return [section(worked.chapter, worked.results) for worked in self.chapters]

    @cached_property
    def sheet_entries(self) -> dict[str, SheetEntry]:
        return {entry.worked.result.id: entry for each in self.sheet for entry in each.entries}

    @cached_property
    def notation(self) -> list[Gloss]:
        return notation(self.results.values())

    def sympy_says(self, agrees: bool) -> list[str]:
        return [id for id, worked in self.results.items() if worked.sympy and worked.sympy.agrees is agrees]

    def weakened_by(self, id: str) -> list[str]:
        """The results used that explain a verdict weaker than that of every step."""
        worked = self.results[id]
        if any(step.verdict is worked.verdict for step in worked.steps):
            return []
        return [used for used in worked.uses if self.results[used].verdict is worked.verdict]

    def errata_of(self, id: str) -> list[Listed]:
        """Like the next three, it gives what stands beside one result, from whichever chapter."""
        return [listed for listed in self.listing if listed.is_erratum and listed.entry.result == id]

    def remarks(self, id: str) -> list[JudgedRemark]:
        return [judged for worked in self.chapters for judged in worked.remarks if judged.remark.result == id]

    def demos(self, id: str) -> list[RunDemo]:
        return [run for worked in self.chapters for run in worked.demos if run.demo.result == id]

    def figures(self, id: str) -> list[Figure]:
        return [figure for worked in self.chapters for figure in worked.chapter.figures if figure.result == id]

    @cached_property
    def step_counts(self) -> dict[Verdict, int]:
        return count_steps(self.results.values())

    @cached_property
    def failures(self) -> list[str]:
        """A line for each thing of ours that is wrong. The notes' own errata are expected, and are not among them."""
        found = [f"{id} is {worked.verdict}" for id, worked in self.results.items() if not worked.verdict.holds]
        found += [f"SymPy disagrees with {id}" for id in self.sympy_says(False)]
        for chapter in self.chapters:
            doubtful = [
                *(("erratum", each.erratum.title) for each in chapter.errata if not each.confirmed),
                *(("remark", each.remark.title) for each in chapter.remarks if not each.confirmed),
                *(("demonstration", each.demo.title) for each in chapter.demos if not each.confirmed),
            ]
            found += [f"the {kind} “{title}” was not confirmed" for kind, title in doubtful]
        return found
