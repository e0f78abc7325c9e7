"""From the reader's findings, which point into one text, to steps with their files and lines."""

from __future__ import annotations

import hashlib
from bisect import bisect_right

from derive.checking.results import CheckedStep, Explanation, Fact
from derive.language import printing
from derive.reader.finding import Citation, Finding
from derive.reader.source.document import Document, Formula, Span

_CONTEXT = 40  # the characters of a formula before a span that count towards its fingerprint


def step_of(finding: Finding, document: Document, line_end: str) -> CheckedStep:
    judgement, example = finding.judgement, finding.judgement.counterexample
    start, end = document.place(finding.span.start), document.place(finding.span.end)
    return CheckedStep(
        file=document.name,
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
        fix=finding.fix and finding.fix.replace("\n", line_end),
        hint=finding.hint,
        trials=judgement.trials,
        severity=finding.severity,
        relies_on=finding.relies_on,
        read_as=finding.account.read_as,
        facts=tuple(_fact(citation, document) for citation in finding.account.facts),
        weighed=tuple(Explanation(*weighed) for weighed in finding.account.weighed),
        span=finding.span,
        fingerprint=_fingerprint(finding.span, document),
    )


def _fact(citation: Citation, document: Document) -> Fact:
    if not citation.source:
        return Fact(citation.text, citation.standing)
    place = document.place(citation.source.start)
    return Fact(citation.text, citation.standing, document.name, place.cell, place.line)


def _fingerprint(span: Span, document: Document) -> str:
    """Of the span and what leads up to it, without white space. Baselines store it, so it must never change."""
    blocks = document.blocks
    block = blocks[bisect_right(blocks, span.start, key=lambda block: block.span.start) - 1] if blocks else None
    start = min(block.span.start, span.start) if isinstance(block, Formula) else span.start
    before, inside = ("".join(document.text[a:b].split()) for a, b in ((start, span.start), span))
    return hashlib.sha256(f"{before[-_CONTEXT:]} {inside}".encode(errors="replace")).hexdigest()[:16]
