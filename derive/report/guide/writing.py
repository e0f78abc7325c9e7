"""From chapters to files. Each format's libraries load only if it is asked for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence

from derive.derivation import Chapter, Guide
from derive.judge import Verdict
from derive.report.guide.book import Book, Pictures, WorkedChapter, count_steps, joined
from derive.report.guide.editions import page_paths
from derive.report.guide.formulas import plain
from derive.report.guide.interrupts import interrupts_held
from derive.report.guide.notebooks import notebook_path, script_path, sympy_files
from derive.report.guide.workers import working

PICTURE_TYPES = {"html": "svg", "latex": "pdf", "pdf": "pdf"}
Tell = Callable[[str], None]


def make_book(guide: Guide, formats: Collection[str], jobs: int, tell: Tell) -> Book:
    file_types = sorted({PICTURE_TYPES[name] for name in formats if name in PICTURE_TYPES})
    with working(guide, jobs, for_study=bool(file_types)) as chapters:
        pictures = _pictures(guide.chapters, guide.seed, file_types, tell) if file_types else {}
        worked = []
        for number, chapter in enumerate(chapters, 1):
            tell(f"[{number:>2}/{len(guide.chapters)}] {_outcome(chapter)}")
            worked.append(chapter)
    order = [chapter.id for chapter in guide.chapters]
    worked.sort(key=lambda each: order.index(each.chapter.id))
    return Book(guide.seed, list(joined(worked)), pictures)


def _pictures(chapters: Sequence[Chapter], seed: int, file_types: Sequence[str], tell: Tell) -> Pictures:
    figures = [figure for chapter in chapters for figure in chapter.figures]
    tell(f"Deriving {sum(len(chapter.results) for chapter in chapters)} results and drawing {len(figures)} figures")
    pictures = {}
    for figure in figures:
        with interrupts_held():  # matplotlib loads its parts as it needs them
            from derive.report.guide.figures import draw

            pictures[figure.id] = draw(figure, seed, file_types)
    return pictures


def _outcome(worked: WorkedChapter) -> str:
    steps = count_steps(worked.results)
    return f"{plain(worked.chapter.title)}, {sum(steps.values())} steps: {_counted(steps)}"


def foreseen(guide: Guide, formats: Collection[str]) -> list[str]:
    """The paths of the pages, scripts and notebooks, which are known before anything is derived."""
    paths = page_paths(guide.chapters) if "html" in formats else []
    if _names_scripts(formats):
        paths += [*map(script_path, guide.results), *(notebook_path(chapter.id) for chapter in guide.chapters)]
    return paths


def _names_scripts(formats: Collection[str]) -> bool:
    return "html" in formats or "json" in formats


def render(book: Book, formats: Collection[str], tell: Tell) -> dict[str, bytes]:
    """The files by their paths within the reports' folder."""
    files: dict[str, bytes] = {}
    if "html" in formats:
        from derive.report.guide.html import html_files

        files |= html_files(book)
    if "latex" in formats or "pdf" in formats:
        from derive.report.guide.latex import latex_files, pdf_files

        sources = latex_files(book)
        files |= sources if "latex" in formats else {}
        if "pdf" in formats:
            tell("Running pdflatex")
            files |= pdf_files(sources)
    if "json" in formats:
        from derive.report.guide.data import json_files

        files |= json_files(book)
    if _names_scripts(formats):
        files |= sympy_files(book)
    return files


def summary(book: Book) -> list[str]:
    results = Counter(worked.verdict for worked in book.results.values())
    refuted = sum(judged.judgement is not None and judged.judgement.verdict.is_error for judged in book.errata)
    return [
        f"{len(book.results)} results: {_counted(results)}",
        f"{sum(book.step_counts.values())} steps: {_counted(book.step_counts)}",
        f"SymPy re-derived {len(book.sympy_says(True))} of the results",
        f"{len(book.errata)} errata in the notes, {refuted} of them shown wrong by the judge",
        *(f"FAILED: {plain(failure)}" for failure in book.failures),
    ]


def _counted(counts: Mapping[Verdict, int]) -> str:
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts.get(verdict))
