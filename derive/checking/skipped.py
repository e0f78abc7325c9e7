"""Mathematics that the reader never saw. Silence about it would pass for "no errors"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from derive.reader.source.document import Document, Markup, Prose, Skip, Span

_COMMANDS = r"\\(?:[dt]?frac|sum|prod|int|partial|nabla|sqrt|cdot|left|math(?:bb|bf|cal)|log|exp)(?![A-Za-z])"
# LaTeX refuses a caret outside mathematics, but in other text it may be anything.
_NOTATION = {
    markup: re.compile(_COMMANDS + (r"|(?<!\\)\^" if markup is Markup.TEX else r"|\w[_^]\{")) for markup in Markup
}
_WITH_RELATION = re.compile(r"^.*?(?:=|\\(?:[lg]eq?|approx|propto)\b).*", re.MULTILINE)
_LOOSE = "This looks like mathematics, but was not read: it is in no delimiters or environment that derive knows."


def skipped(document: Document) -> Iterator[Skip]:
    """A stretch of prose counts once, at its first such line."""
    yield from document.skipped
    for block in document.blocks:
        if isinstance(block, Prose):
            lines = _WITH_RELATION.finditer(block.text)
            if line := next((line for line in lines if _NOTATION[document.markup].search(line[0])), None):
                start = block.span.start + line.end() - len(line[0].lstrip())
                yield Skip(Span(start, start + len(line[0].strip())), _LOOSE)
