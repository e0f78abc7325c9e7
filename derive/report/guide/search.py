"""The words by which the search page finds each entry, in both languages whichever the edition."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from derive.derivation import Chapter, Erratum, WorkedResult
from derive.report.guide.catalogue import Catalogue
from derive.report.guide.formulas import segments
from derive.report.guide.listing import Listed


class Terms(NamedTuple):
    """In falling order of weight."""

    names: Sequence[str]
    chapter: Sequence[str]
    text: Sequence[str]


@dataclass(frozen=True)
class Index:
    catalogues: Sequence[Catalogue]

    def of_chapter(self, chapter: Chapter, number: int) -> Terms:
        return Terms([str(number), *_names(chapter)], [], self._translations(chapter.introduction))

    def of_result(self, worked: WorkedResult, chapter: Chapter, number: str) -> Terms:
        result = worked.result
        names = [number, result.id, _words(result.title), result.chinese, *result.aliases]
        lines = [f"{source.notes} {source.line}" for source in result.sources]
        reasons = [text for step in worked.steps for text in (step.reason, step.theorem) if text]
        return Terms(names, _names(chapter), [*lines, *self._translations(result.summary, *reasons)])

    def of_listed(self, listed: Listed) -> Terms:
        """Its title counts as text, so that a result comes before the remarks on it."""
        entry = listed.entry
        text = entry.matters if isinstance(entry, Erratum) else entry.text
        lines = [f"{source.notes} {source.line}" for source in entry.sources if source.notes == listed.source.notes]
        return Terms(lines, [], self._translations(entry.title, text))

    def _translations(self, *texts: str) -> list[str]:
        return list(dict.fromkeys(_words(catalogue.gettext(text)) for text in texts for catalogue in self.catalogues))


def _names(chapter: Chapter) -> list[str]:
    return [chapter.id, _words(chapter.title), chapter.chinese, *chapter.aliases]


def _words(prose: str) -> str:
    return " ".join(segment.text.strip() for segment in segments(prose) if not segment.is_math)
