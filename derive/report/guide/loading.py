"""The project's own guide, as every command opens it."""

from __future__ import annotations

from derive import chapters
from derive.derivation import Guide
from derive.judge import Judgement


def load_guide(seed: int) -> Guide:
    return Guide(chapters.load(), seed, _first_error)


def _first_error(source: str) -> Judgement | None:
    """What `derive check` says of a formula that is quoted from the notes."""
    from derive.reader.check import check_document
    from derive.reader.source import read_text

    judgements = (finding.judgement for finding in check_document(read_text(f"$${source}$$")))
    return next((judgement for judgement in judgements if judgement.verdict.is_error), None)
