"""The text format."""

import io
import sys

import pytest
from rich.cells import cell_len

from derive.checking.results import CheckedNote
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
    assert summary([unchecked]) == (
        "Nothing was checked: 0 proved, 0 checked, 0 refuted, 0 ill-formed, 1 undecided, 0 given."
    )
    assert summary([right, unchecked]).startswith("No errors in 2 files: 0 proved, 1 checked")
    assert summary([wrong]).startswith("Found 1 error: ")
    assert summary([right, CheckedNote("b.md", failure="why")]).endswith("; 1 file could not be checked.")
