"""The text format."""

import io
import sys

import pytest
from rich.cells import cell_len

from derive.checking.results import CheckedNote, Explanation, Fact
from derive.report.findings.terminal import Terminal
from derive.report.findings.wording import summary

EXAMPLE = {"n": 2, "A": [[0, 1], [-10, 0.5]], r"\theta": [1, 0]}


@pytest.fixture(autouse=True)
def no_colour(monkeypatch):
    monkeypatch.delenv("FORCE_COLOR", raising=False)


def underlined(output):
    """The text above the carets, by terminal cells."""
    lines = output.splitlines()
    row = next(index for index, line in enumerate(lines) if set(line) == set(" |^"))
    source, carets = lines[row - 1], lines[row]
    return "".join(c for i, c in enumerate(source) if carets[cell_len(source[:i]) :].startswith("^"))


def test_an_error_shows_its_place_evidence_and_repair(note):
    fields = {
        "counterexample": EXAMPLE,
        "sides": (1.00001, 1.00002),
        "conditions": ("A is invertible",),
        "fix": "B^T A^T",
    }
    checked = note("Text\n$$(AB)^T = A^T B^T$$\n", ("A^T B^T", "refuted", fields))
    assert Terminal(verbose=False).note(checked) == (
        """notes.md:2:12: refuted: why
 2 | $$(AB)^T = A^T B^T$$
   |            ^^^^^^^
   = assuming: A is invertible
   = for example: n = 2   A = [  0    1]   θ = [1, 0]
                              [-10  0.5]
   = which gives: left side = 1.00001   right side = 1.00002
   = fix: it holds with this change
 2 - $$(AB)^T = A^T B^T$$
 2 + $$(AB)^T = B^T A^T$$
   |            ~~~~~

"""
    )


@pytest.mark.parametrize("before", ["所以，", "\t\t", "e\u0301 ", "很长的一行" * 200, "long " * 200])
def test_the_underline_stays_under_the_span(note, before):
    output = Terminal(verbose=False).note(note(f"a{before}$x = 误差+y${before}", ("误差+y", "refuted", {})))
    assert underlined(output) == "误差+y"
    assert max(map(cell_len, output.splitlines())) <= 120


def test_a_long_span_keeps_its_two_ends(note):
    wide, tall = "a" + "+b" * 500 + "+z", "p\n" + "+q\n" * 40 + "+r"
    output = Terminal(verbose=False).note(
        note(f"$x={wide}$ $$y={tall}$$", (wide, "refuted", {}), (tall, "refuted", {}))
    )
    assert underlined(output).startswith("a+b")
    assert underlined(output).endswith("b+z")
    assert "42 | +r$$" in output
    assert len(output.splitlines()) < 20


def test_the_diff_of_a_long_span_shows_the_change_in_one_column(note):
    side = "p\n" + "+a" * 200 + r"+\beta" + "+c" * 200 + "\n+q"
    checked = note(f"$$x={side}$$", (side, "refuted", {"fix": side.replace("beta", "bar{x}")}))
    old, new, marks = Terminal(verbose=False).note(checked).splitlines()[-4:-1]
    assert (old[:5], new[:5]) == (" 2 - ", " 2 + ")
    assert old.index(r"\beta") == new.index(r"\bar{x}") == marks.index("~")


def test_a_terminal_without_chinese_keeps_the_underline_in_place(note, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    output = Terminal(verbose=False).note(note("所以 $x = y$", ("y", "refuted", {})))
    assert output.isascii()
    assert underlined(output) == "y"


@pytest.mark.parametrize("colour", [False, True])
def test_the_notes_text_is_never_markup_or_a_control_sequence(note, monkeypatch, colour):
    if colour:
        monkeypatch.setenv("FORCE_COLOR", "1")
        monkeypatch.setenv("TERM", "xterm")
    hostile = "[bold]:smile:\x1b[2J\x9b\u202e"
    fields = {"message": hostile + "\n::error", "fix": hostile}
    output = Terminal(verbose=False).note(note(f"$x = {hostile}$", (hostile, "refuted", fields), name="\x1b[2J.md"))
    assert output.count("[bold]:smile:") == 4
    assert not any(control in output for control in ("\x1b[2J", "\x9b", "\u202e", "\n::"))
    assert ("\x1b[" in output) == colour


@pytest.mark.parametrize(("name", "hint"), [("a.md", "<!-- derive: $A$ real -->"), ("a.tex", "% derive: $A$ real")])
def test_only_verbose_lists_every_link_and_its_hint(note, name, hint):
    checked = note("$a = b = c$", ("b", "proved", {}), ("c", "undecided", {"hint": "$A$ real"}), name=name)
    assert Terminal(verbose=False).note(checked) == ""
    assert all(part in Terminal(verbose=True).note(checked) for part in ("1:6: proved", "1:10: undecided", hint))


def test_the_summary_never_hides_that_nothing_was_checked(note):
    unchecked, right, wrong = (note("$a$", ("a", verdict, {})) for verdict in ("undecided", "checked", "ill-formed"))
    warned, unread = note("$a$", ("a", "undecided", {"severity": "warning"}), name="w.md"), CheckedNote("b", (), "why")
    assert summary([unchecked]) == "Nothing was checked. Judged 0 of 1 step; 1 undecided."
    assert summary([right, warned]) == (
        "No errors, but 1 warning in 2 files. Judged 1 of 2 steps (1 checked); 1 undecided."
    )
    assert summary([wrong]) == "Found 1 error. Judged 1 of 1 step (1 ill-formed)."
    assert summary([right, unread]).startswith("Could not check 1 of 2 files. No errors in what was read. Judged 1")
    assert summary([unread]) == "Could not check the file."


@pytest.mark.parametrize(
    ("fields", "second"),
    [
        ({}, " 1 | $a = b + c$"),
        ({"fix": "b\n- c", "hint": "h"}, "   = it holds with: b - c"),
        ({"hint": "$b$ real"}, "   = to settle it, add above the formula: <!-- derive: $b$ real -->"),
    ],
)
def test_a_warning_takes_two_lines(note, fields, second):
    checked = note("$a = b + c$", ("b + c", "undecided", {"severity": "warning", "sides": (1, 2), **fields}))
    assert Terminal().note(checked) == f"notes.md:1:6: warning: why\n{second}\n\n"


def test_explain_gives_the_reading_the_facts_and_the_weights(note):
    account = {
        "read_as": "a = b",
        "facts": (Fact("a > 0", "stated", "notes.md", None, 3), Fact("b > 0", "stated", "x.tex", None, 9)),
        "weighed": (Explanation("one sign mends it", 3), Explanation("it may define a", -1)),
    }
    checked = note("$a = b$", ("b", "refuted", account))
    assert "read as" not in Terminal().note(checked)
    assert Terminal(explain=True).note(checked).splitlines()[3:-1] == [
        "   = read as: a = b",
        "   = facts used: a > 0 (stated, line 3)",
        "                 b > 0 (stated, x.tex, line 9)",
        "   = for a slip: one sign mends it (+3)",
        "   = against a slip: it may define a (-1)",
    ]


def test_what_a_confirmation_needed_is_counted_and_shown_beside_it(note):
    checked = note("$a = b$", ("b", "proved", {"relies_on": ("log is natural",)}))
    assert Terminal().closing([checked]).startswith("1 confirmed step needed a condition or a reading.")
    assert "= relying on: log is natural" in Terminal(verbose=True).note(checked)
