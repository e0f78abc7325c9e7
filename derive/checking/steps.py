"""From the reader's findings, which point into one text, to steps with their files and lines."""

from __future__ import annotations

import hashlib
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace

from derive.checking.results import CheckedStep, Explanation, Fact
from derive.judge import undecided
from derive.language import printing
from derive.reader.finding import Citation, Finding
from derive.reader.source.document import Block, Document, Formula, Skip, Span

_CONTEXT = 40  # the characters of a formula before a span that count towards its fingerprint


def skipped_step(skip: Skip, document: Document) -> CheckedStep:
    source = document.text[slice(*skip.span)]
    span = Span(skip.span.end - len(source.lstrip()), skip.span.start + len(source.rstrip()))
    return step_of(Finding(span, undecided(skip.reason), is_warning=skip.is_warning), document, lambda _: "\n")


def step_of(finding: Finding, document: Document, line_end: Callable[[str], str]) -> CheckedStep:
    judgement, example = finding.judgement, finding.judgement.counterexample
    block = _block_at(finding.span.start, document)
    if isinstance(block, Formula) and block.problem:  # it was not even read
        finding = replace(finding, is_warning=True)
    excerpt = document.excerpt(finding.span.start)
    if document.excerpt(max(finding.span.start, finding.span.end - 1)) != excerpt:  # it goes on in another file
        following = document.excerpts[document.excerpts.index(excerpt) + 1]
        finding = replace(finding, span=Span(finding.span.start, following.start - 1), fix=None)
    start, end = document.place(finding.span.start), document.place(finding.span.end)
    if document.excerpt(finding.span.end) != excerpt:  # it ends with its file's last line
        end = document.place(finding.span.end - 1)
    return CheckedStep(
        file=excerpt.file,
        cell=start.cell,
        line=start.line,
        column=start.column,
        end_line=end.line,
        end_column=end.column,
        verdict=judgement.verdict.value,
        message=judgement.reason,
        conditions=tuple(map(printing.text, judgement.conditions)),
        counterexample=dict(example.values) if example else None,
        sides=(example.left, example.right) if example else None,
        fix=finding.fix and finding.fix.replace("\n", line_end(excerpt.file)),
        hint=finding.hint,
        trials=judgement.trials,
        severity=finding.severity,
        relies_on=finding.relies_on,
        read_as=finding.account.read_as,
        facts=tuple(_fact(citation, document) for citation in finding.account.facts),
        weighed=tuple(Explanation(*weighed) for weighed in finding.account.weighed),
        span=finding.span,
        formula=document.place(block.span.start)[1:] if isinstance(block, Formula) else None,
        fingerprint=_fingerprint(finding.span, document),
    )


def _fact(citation: Citation, document: Document) -> Fact:
    if not citation.source:
        return Fact(citation.text, citation.standing)
    place = document.place(citation.source.start)
    return Fact(citation.text, citation.standing, document.excerpt(citation.source.start).file, place.cell, place.line)


def _block_at(offset: int, document: Document) -> Block | None:
    index = bisect_right(document.blocks, offset, key=lambda block: block.span.start)
    return document.blocks[index - 1] if index and offset < document.blocks[index - 1].span.end else None


def _fingerprint(span: Span, document: Document) -> str:
    """Of the span and what leads up to it, without white space. Baselines store it, so it must never change."""
    block = _block_at(span.start, document)
    start = block.span.start if isinstance(block, Formula) else span.start
    before, inside = ("".join(document.text[a:b].split()) for a, b in ((start, span.start), span))
    return hashlib.sha256(f"{before[-_CONTEXT:]} {inside}".encode(errors="replace")).hexdigest()[:16]
