"""Marks in the protocol's terms: diagnostics, hovers and quick fixes."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace

from lsprotocol import types

from derive.editor.buffers import Buffer, Mark
from derive.reader.source.document import Markup
from derive.report.findings import wording

_FIRST_LOOK = "At a first look, before the rest of the note is read: "
_HOVER_WIDTH = 88  # VS Code would wrap plain text in the middle of a word
# The codec in which a column is counted, and the bytes of one unit.
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Messages:
    """pygls's own positions are not used, since it ends a line at a form feed and at U+2028 too."""

    def __init__(self, uri: str, buffer: Buffer, encoding: str) -> None:
        self._uri, self._buffer = uri, buffer
        self._codec, self._unit = _UNITS[encoding]

    def diagnostics(self) -> list[types.Diagnostic]:
        found = [self._diagnostic(mark) for mark in self._buffer.marks if mark.step.is_flagged]
        if failure := self._buffer.failure:
            severity = types.DiagnosticSeverity.Error
            found.insert(0, types.Diagnostic(self._range(0, 0), failure, severity, "could-not-run", source="derive"))
        return found

    def hover(self, position: types.Position) -> types.Hover | None:
        at = self._offset(position)
        marks = [mark for mark in self._buffer.marks if mark.start <= at <= mark.end]
        if not marks:
            return None
        mark = min(marks, key=lambda mark: mark.end - mark.start)
        # The weights would fill the window. They are left to `--explain`.
        explanation = wording.explanation(replace(mark.step, weighed=()), self._buffer.markup, explain=True)
        lines = f"{_FIRST_LOOK * mark.is_first_look}{wording.label(mark.step)}: {explanation}".splitlines()
        text = "\n".join(textwrap.fill(line, _HOVER_WIDTH, break_on_hyphens=False) for line in lines)
        # Plain text, so that nothing in a note becomes a link or a picture.
        return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, text), self._range(mark.start, mark.end))

    def actions(self, within: types.Range) -> Iterator[types.CodeAction]:
        """For the marks on these lines."""
        buffer = self._buffer
        for mark in buffer.marks:
            if buffer.line_of(mark.end) < within.start.line or buffer.line_of(mark.start) > within.end.line:
                continue
            step = mark.step
            if step.fix is not None:
                change = wording.change(buffer.text[mark.start : mark.end], step.fix)
                old, new = (" ".join(part.split()) for part in (change.old, change.new))
                title = f"Change {old} to {new}" if old and new else f"Insert {new}" if new else f"Delete {old}"
                yield self._action(
                    title, mark, mark.start, mark.end, step.fix, step.is_error and not mark.is_first_look
                )
            if mark.formula is not None and not buffer.path.lower().endswith(".rst"):
                if step.hint:
                    yield self._comment(f"Add the hint: {step.hint}", mark, mark.formula, step.hint)
                if step.is_flagged:
                    yield self._comment("Ignore this formula", mark, mark.formula, "ignore")

    def _comment(self, title: str, mark: Mark, formula: int, content: str) -> types.CodeAction:
        """On a line of its own if the formula opens one, and else just before it."""
        buffer = self._buffer
        before = buffer.text[buffer.line_start(buffer.line_of(formula)) : formula]
        comment = wording.comment(content, buffer.markup)
        comment = f"{{/* derive: {content} */}}" if buffer.path.lower().endswith(".mdx") else comment
        line_end = "\r\n" if "\r\n" in buffer.text else "\n"
        if re.fullmatch(r"[\s>]*", before):
            comment += line_end + before
        elif buffer.markup is Markup.TEX:
            comment += line_end
        return self._action(title, mark, formula, formula, comment, False)

    def _action(self, title: str, mark: Mark, start: int, end: int, new: str, is_sure: bool) -> types.CodeAction:
        return types.CodeAction(
            title,
            types.CodeActionKind.QuickFix,
            diagnostics=[self._diagnostic(mark)] if mark.step.is_flagged else None,
            is_preferred=is_sure,
            edit=types.WorkspaceEdit(changes={self._uri: [types.TextEdit(self._range(start, end), new)]}),
        )

    def _diagnostic(self, mark: Mark) -> types.Diagnostic:
        """A first look lacks some of the note's facts, so it calls nothing an error."""
        is_error = mark.step.is_error and not mark.is_first_look
        return types.Diagnostic(
            self._range(mark.start, mark.end),
            _FIRST_LOOK * mark.is_first_look + mark.step.message,
            types.DiagnosticSeverity.Error if is_error else types.DiagnosticSeverity.Warning,
            wording.label(mark.step),
            source="derive",
        )

    def _range(self, start: int, end: int) -> types.Range:
        return types.Range(self._position(start), self._position(end))

    def _position(self, offset: int) -> types.Position:
        line = self._buffer.line_of(offset)
        before = self._buffer.text[self._buffer.line_start(line) : offset]
        return types.Position(line, len(before.encode(self._codec, "replace")) // self._unit)

    def _offset(self, position: types.Position) -> int:
        start, end = self._buffer.line_start(position.line), self._buffer.line_start(position.line + 1)
        before = self._buffer.text[start:end].encode(self._codec, "replace")[: position.character * self._unit]
        return start + len(before.decode(self._codec, "ignore"))
