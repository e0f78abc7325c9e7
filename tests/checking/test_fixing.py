"""A fix changes its span and no other byte."""

import json
from pathlib import Path

import pytest

from derive.checking.fixing import mended_files
from derive.checking.results import CheckedNote
from derive.checking.sources import Source
from derive.checking.steps import step_of
from derive.errors import CannotRun
from derive.judge import Judgement, Verdict
from derive.reader.finding import Finding
from derive.reader.source.document import Span

TEXT = "设 😀 $a +\nb + c$ \t\n\n$d$\n"


def checked(name, encoding="utf-8", fixes=(("a +\nb + c", "a +\nb - \\θ"),), verdict=Verdict.REFUTED):
    document = Source(name, encoding=encoding).document()
    steps = []
    for old, new in fixes:
        span = Span(document.text.index(old), document.text.index(old) + len(old))
        finding = Finding(span, Judgement(verdict, "why"), fix=new, is_warning=True)
        steps.append(step_of(finding, document, lambda _: "\n"))
    return [CheckedNote(name, tuple(steps), document=document)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("named", "mark", "real"),
    [
        ("utf-8", "", "utf-8"),
        ("utf-8", "\ufeff", "utf-8"),
        ("utf-8-sig", "", "utf-8"),
        ("utf-16", "\ufeff", "utf-16-be"),
        ("gb18030", "", "gb18030"),
    ],
)
def test_encoding_and_line_ends_are_kept(write, line_end, named, mark, real):
    text = mark + TEXT.replace("\n", line_end)
    write({"a.md": text.encode(real)})
    (mended,) = mended_files(checked("a.md", named), named)
    assert mended.content == text.replace("+ c", "- \\θ").encode(real)


@pytest.mark.parametrize("layout", [{"indent": 1, "ensure_ascii": False}, {"separators": (",", ":")}])
@pytest.mark.parametrize("split", [str, lambda text: text.splitlines(keepends=True)])
def test_a_notebook_keeps_its_layout(write, layout, split):
    def notebook(text):
        code = {"cell_type": "code", "source": split(TEXT), "outputs": [{"source": ['"],{']}]}
        return json.dumps({"cells": [code, {"source": split(text), "cell_type": "markdown"}]}, **layout)

    write({"a.ipynb": notebook(TEXT)})
    assert mended_files(checked("a.ipynb"), "utf-8")[0].new == notebook(TEXT.replace("+ c", "- \\θ"))
    (joined,) = mended_files(checked("a.ipynb", fixes=[("a +\nb", "x"), ("d", "d2")]), "utf-8")
    assert "".join(json.loads(joined.new)["cells"][1]["source"]) == TEXT.replace("a +\nb", "x").replace("d", "d2")


def test_of_two_fixes_that_overlap_one_is_made_and_a_warning_gets_none(write):
    write({"a.md": TEXT})
    (mended,) = mended_files(checked("a.md", fixes=[("b + c", "x"), ("c", "y")]), "utf-8")
    assert (mended.new, mended.fixes) == (TEXT.replace("b + c", "x"), 1)
    assert mended_files(checked("a.md", verdict=Verdict.UNDECIDED), "utf-8") == []


def test_a_file_that_changed_meanwhile_is_not_fixed(write):
    write({"a.md": TEXT})
    notes = checked("a.md")
    Path("a.md").write_text("\n" + TEXT, "utf-8")
    with pytest.raises(CannotRun, match="changed while"):
        mended_files(notes, "utf-8")
