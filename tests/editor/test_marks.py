"""Marks between one check and the next."""

import pytest
from lsprotocol import types

from derive.checking.pool import Stale, Worker, check_note
from derive.checking.protocol import Settings
from derive.checking.results import CheckedStep
from derive.checking.sources import Source
from derive.editor.buffers import Buffer
from derive.editor.messages import Messages
from derive.reader.source import read_text
from derive.reader.source.document import Formula, Hint

STAND_IN = "tests.checking.stand_in:check_document"


def error(line, column, **fields):
    """Of the one letter in a formula that opens just before it."""
    place = (line, column, line, column + 1)
    return CheckedStep("a", None, *place, "refuted", "why", severity="error", formula=(line, column - 1), **fields)


def shown(buffer):
    return [(each.range.start.line, each.severity) for each in Messages("a", buffer, "utf-16").diagnostics()]


def test_an_edit_clears_its_mark_and_moves_the_rest_and_a_first_look_only_warns():
    buffer = Buffer("a.md", "$a$\n$b$\n$c$", 1)
    buffer.mark([error(1, 2), error(2, 2), error(3, 2)])
    buffer.change("$a$\n$x$\n$c$", 2)
    assert (buffer.edited, shown(buffer)) == (2, [(0, 1), (2, 1)])
    buffer.mark([error(2, 2)], is_first_look=True)
    buffer.change("\r\n" + buffer.text, 3)
    assert shown(buffer) == [(1, 1), (2, 2), (3, 1)]


@pytest.mark.parametrize("name", ["a.md", "a.mdx", "a.tex"])
@pytest.mark.parametrize("before", ["  ", "so "])
def test_the_comments_that_are_offered_are_understood(name, before):
    buffer = Buffer(name, f"$k$\n{before}$a$ $z$", 1, markup=read_text("", name).markup)
    buffer.mark([error(2, len(before) + 2, hint="$a$ real")])
    documents = []
    for action in Messages("a", buffer, "utf-16").actions(types.Range(types.Position(1, 0), types.Position(1, 0))):
        (edit,) = action.edit.changes["a"]
        at = len("$k$\n") + edit.range.start.character
        documents.append(read_text(buffer.text[:at] + edit.new_text + buffer.text[at:], name))
    hinted, ignored = documents
    assert [type(block) for block in hinted.blocks if isinstance(block, Formula | Hint)][:3] == [Formula, Hint, Formula]
    assert [formula.tokens[0].text for formula in ignored.ignored] == ["a"]


def test_a_worker_gives_up_stale_work_and_lives_on_to_take_a_first_look():
    def stale(*_):
        raise Stale

    def messages(text, **settings):
        return [
            step.message
            for step in check_note(Source("a.md", text), Settings(checker=STAND_IN, **settings), worker).steps
        ]

    worker = Worker()
    try:
        (process,) = messages("$pid$")
        with pytest.raises(Stale):
            check_note(Source("a.md", "$nap$ " * 500 + "$crash$"), Settings(checker=STAND_IN), worker, stale)
        assert messages("$$crash$$\n\n$$b$$\n\n$$\npid\n$$\n\n$$crash$$", focus=("a.md", 6)) == [process]
    finally:
        worker.stop()
