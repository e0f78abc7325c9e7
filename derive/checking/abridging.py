"""A note cut down to one formula and what most bears on it, for an answer while the author still looks at the line."""

from __future__ import annotations

from dataclasses import replace

from derive.reader.source.document import Block, Document, Formula, Heading, Hint, Prose, Span

_DISPLAYS_BEFORE = 1
_BLOCKS_BEFORE = 120  # of prose and inline formulas


def abridged(document: Document, file: str, line: int) -> tuple[Document, Span]:
    """Kept are the formulas on that line, the display before, the text since the heading, and all earlier hints.

    Also gives the span of those formulas.
    """
    blocks = document.blocks
    edited = [index for index, block in enumerate(blocks) if _is_on(block, document, file, line)]
    if not edited:
        return replace(document, blocks=()), Span(0, 0)
    first, last = edited[0], edited[-1]
    headings = [index for index in range(first) if isinstance(blocks[index], Heading)]
    start = max(first - _BLOCKS_BEFORE, *headings, 0)
    displays = [index for index in range(start, first) if _is_display(blocks[index])]
    dropped = set(displays[:-_DISPLAYS_BEFORE])
    # The sentence after a display may say what its symbols are.
    while last + 1 < len(blocks) and not (_is_display(blocks[last + 1]) or isinstance(blocks[last + 1], Heading)):
        last += 1
        if isinstance(following := blocks[last], Prose) and "\n\n" in following.text.strip():
            break
    kept = [block for block in blocks[:start] if isinstance(block, Hint)]
    near = [blocks[index] for index in range(start, last + 1) if index not in dropped]
    return replace(document, blocks=(*kept, *near)), Span(blocks[first].span.start, blocks[edited[-1]].span.end - 1)


def _is_display(block: Block) -> bool:
    return isinstance(block, Formula) and block.display


def _is_on(block: Block, document: Document, file: str, line: int) -> bool:
    if not isinstance(block, Formula) or document.excerpt(block.span.start).file != file:
        return False
    return document.place(block.span.start).line <= line <= document.place(block.span.end - 1).line
