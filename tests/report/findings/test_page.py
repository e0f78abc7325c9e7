"""The annotated note."""

import json

import pytest

from derive.errors import CannotRun
from derive.reader.source import read_text
from derive.report.findings.converter import Converter
from derive.report.findings.numbering import Numbering
from derive.report.findings.page import render_report, write_report
from derive.report.findings.typeset import Typesetter

WRONG = {"counterexample": {"x": [1, 2], r"\unknown{<b>}": 1}, "sides": (1, 2), "fix": "<b>2x</b>"}
HOSTILE = """# <script>alert(1)</script>

<img src="x" onerror="alert(1)"> ![alt](https://example.invalid/a.png) [a](javascript:alert(1)) [b](//example.invalid)
[c](https://example.invalid "$t$") &#xe000;999&#xe001; \ue0000\ue001 <!-- font -->

```"><script>alert(1)</script>
code
```

Inline $a = b$ here.

$$x + x = 3x$$

$$\\text{<script>alert(1)</script>} \\href{javascript:alert(1)}{x}$$ $$\\end{<script>}$$
"""


@pytest.fixture(scope="module")
def typeset():
    """Gives the MathML of a note's first block, with the verdict and "!" for each sign."""
    with Converter() as converter:
        setter = Typesetter(converter, Numbering(), lambda step: f"<mtext>{step.verdict}!</mtext>", lambda _: "a")
        yield lambda document, steps=(): "".join(part.html for part in setter.parts(document.blocks[0], steps))


@pytest.mark.parametrize(
    "latex",
    [
        r"\begin{equation}\label{a} \begin{split} a &= b \\[2pt] &= c \nonumber \end{split} \tag{1} \end{equation}",
        r"\begin{alignat}{1} a &= b \end{alignat}",
        r"\begin{eqnarray*} a &=& b \end{eqnarray*}",
        r"a &= b \\ &= c",
        r"\textcolor{my green}{a} \color{red!50!black} b",
        r"\ensuremath{a} + \text{each \ensuremath{y \in Y}}",
        r"\sum_{\substack{i \\ j}} \mathop{\arg\min}\limits_{w} \operatorname*{argmin}_w \mbox{if $x^2$}",
        r"误差 \unknown{x}，\widetilde{x} \dotsc",
    ],
)
def test_common_latex_that_the_converter_lacks_is_still_typeset(latex, typeset):
    assert typeset(read_text(f"$${latex}$$")).startswith("<math")


def test_many_open_brackets_are_shown_as_source_since_they_would_hang_the_converter(typeset):
    opener = r"\llbracket "
    assert typeset(read_text(f"$${opener * 40}x$$")) == ""
    assert typeset(read_text(f"$${opener * 4}{'(' * 30}x{')' * 30}$$")).startswith("<math")


def test_a_name_that_is_not_utf_8_is_shown(note):
    assert "caf\ufffd.md" in render_report([note("$a$", name="caf\udce9.md")])


def test_a_link_is_marked_across_rows_and_braces(note, typeset):
    checked = note(r"$$a &= b \\ &+ c = \boxed{d = e}$$", (r"b \\ &+ c", "proved", {}), ("e}", "refuted", {}))
    markup = typeset(checked.document, checked.steps)
    assert [markup.count(part) for part in ("link proved", "proved!", "link refuted", "refuted!")] == [2, 1, 1, 1]


def test_an_error_that_cannot_be_underlined_still_gets_its_sign(note, typeset):
    checked = note(r"$$a = x^{2}$$", ("x^", "refuted", {}))
    markup = typeset(checked.document, checked.steps)
    assert "link refuted" not in markup and markup.count("refuted!") == 1


def test_tex_and_notebooks_are_shown_as_their_readers_see_them(note):
    tex = "\\documentclass{article}\n\\begin{document}\\section{Title}\\def\\a{b}\nSome \\emph{words}. % secret\n$\\a$"
    cells = [{"cell_type": "code", "source": "secret"}, {"cell_type": "markdown", "source": "*Words* $c$"}]
    page = render_report([note(tex, name="a.tex"), note(json.dumps({"cells": cells}), name="b.ipynb")])
    for part in (
        "1\u2002Title</h2>",
        "Some <em>words</em>.",
        "<mi>b</mi>",
        '<section data-cell="2">',
        "<em>Words</em>",
    ):
        assert part in page
    assert not any(word in page for word in ("secret", "documentclass", "\ue000"))


def test_an_empty_code_block_leaves_no_empty_box(note):
    assert "<pre>" not in render_report([note("```\n\n```\n$a$")])
    assert "<pre>" in render_report([note("```\ncode\n```\n$a$")])


def test_in_a_browser_the_note_is_marked_and_nothing_in_it_runs(note, chromium, tmp_path):
    proviso = {"message": "<script>", "relies_on": ("log is natural",)}
    steps = [("t$", "given", {}), ("b$", "proved", proviso), ("3x", "refuted", WRONG)]
    write_report([note(HOSTILE, *steps)], str(tmp_path / "new" / "report.html"))
    page, requests, complaints = chromium.new_page(), [], []
    page.route(
        lambda url: not url.startswith("file:"), lambda route: (requests.append(route.request.url), route.abort())
    )
    page.on("console", complaints.append)
    page.goto((tmp_path / "new" / "report.html").as_uri())
    assert (requests, complaints) == ([], [])
    assert page.locator("main script, header script, img, [onerror], [title], main b").count() == 0
    assert page.locator("main a[href]").evaluate_all("links => links.map(a => a.href)") == ["https://example.invalid/"]
    assert page.inner_text("article h1") == "<script>alert(1)</script>"
    assert page.text_content(".link.refuted") == "3x"
    assert page.inner_text(".error[open] ins") == "<b>2x</b>"
    assert page.locator(page.get_attribute(".errors a", "href")).count() == 1
    assert "log is natural" in page.inner_text(".proviso")
    assert page.locator(".step").count() == 2
    assert not page.locator(".step").first.is_visible()
    page.locator(".evidence:not(.flagged) summary").first.click()
    assert "<script>" in page.locator(".step").first.inner_text()
    page.close()


def test_in_a_browser_keys_lead_to_each_term_and_paper_loses_nothing(note, chromium, tmp_path):
    text = "# One\n\n$$" + "a + " * 60 + r"\color{black} b = y$$" + "\n\ntext" * 60 + "\n\n# Two\n\n$p = q = r$"
    steps = [("y", "refuted", {}), ("q", "undecided", {"severity": "warning"}), ("r$", "undecided", {"hint": "h"})]
    write_report([note(text, *steps), note("words", name="empty.md")], str(tmp_path / "report.html"))
    page = chromium.new_page(viewport={"width": 390, "height": 700}, color_scheme="dark")
    page.goto((tmp_path / "report.html").as_uri())
    assert "empty.md nothing was checked" in page.inner_text(".tally")
    assert page.locator(".contents a").all_inner_texts() == ["One", "Two"]
    assert page.eval_on_selector(".tinted", "term => getComputedStyle(term).color").startswith("oklch(0.8")
    for key, kind in zip("nnpu", ["refuted", "warning", "refuted", "undecided"], strict=True):
        page.keyboard.press(key)
        box = page.locator(f".link.{kind}").bounding_box()
        assert 0 <= box["x"] <= 390 - box["width"] and 0 <= box["y"] <= 700
        assert kind in page.inner_text(".current")
    assert "before line 127 of notes.md" in page.inner_text(".current")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    assert page.eval_on_selector(".display", "each => each.scrollWidth <= each.clientWidth")
    page.close()


def test_a_report_that_cannot_be_written_says_so_and_leaves_nothing(note, tmp_path):
    (tmp_path / "report.html").mkdir()
    with pytest.raises(CannotRun, match="is a folder"):
        write_report([note("$a$")], str(tmp_path / "report.html"))
    assert [path.name for path in tmp_path.iterdir()] == ["report.html"]
