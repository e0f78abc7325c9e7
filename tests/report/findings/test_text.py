"""The report reads as the author's document."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markupsafe import Markup

from derive.reader.source import read_text
from derive.reader.source.document import Formula
from derive.report import web
from derive.report.findings import tex
from derive.report.findings.page import render_report

INPUTS = Path(__file__).parent / "inputs"
MACROS = web.environment().get_template("note-text.html").module


def page_of(text):
    document = read_text(text, "a.tex")
    return tex.page_of(document, [block for block in document.blocks if isinstance(block, Formula)], [], MACROS)


def words(html):
    return " ".join(Markup(re.sub("[\ue000-\ue001]|</(?:div|td|span|h.)>", " ", html)).striptags().split())


def test_an_article_keeps_its_labels_numbers_and_accents():
    html, numbering = page_of((INPUTS / "article.tex").read_text("utf-8"))
    for part in (
        "A Note on Ridge Regression Universität A",
        "We present FastRidge, a solver",
        "[tikhonov1963, p. 12]",
        "Cramér–Rao",
        "Section 2—see Theorem 1 and Figure 1.",
        "Theorem 1 (Ridge gradient) . The gradient of (1)",
        "Differentiating (4) and using (2)",
        "2.1 A trace lemma",
        "FastRidge 0.4 0.22",
    ):
        assert part in words(html)
    assert re.findall("</?[ou]l>", html) == ["<ul>", "<ol>", "</ol>", "</ul>"]
    assert ["5", "6", None] in numbering.equations.values()


def test_numbers_follow_the_counters_of_the_preamble():
    html, _ = page_of(
        r"""\documentclass{article}\numberwithin{equation}{section}
        \newtheorem{thm}{Satz}[section]\newtheorem{lem}[thm]{Lemma}
        \begin{document}\section{A}\[a\]\section*{B}\section{C}\begin{thm}\end{thm}\begin{lem}\label{l}\end{lem}
        \begin{subequations}\begin{align}a\\b\label{b}\\c\tag{T}\label{c}\end{align}\end{subequations}
        \appendix\section{D}\begin{equation}d\label{d}\end{equation} % a comment
        \cref{l} \ref{b} \ref{c} \eqref{d} \ref{none}\end{document}"""
    )
    assert words(html).endswith("Lemma 2.2 2.1b T (A.1) none")


def test_a_display_with_text_in_it_is_marked_on_both_sides(note):
    steps = [("(a-b)(a-b)", "proved", {}), ("a^2 - 2ab - b^2", "refuted", {})]
    page = render_report([note((INPUTS / "intertext.tex").read_text("utf-8"), *steps, name="a.tex")])
    assert re.findall('class="link (\\w+)|(and multiplying)', page) == [
        ("proved", ""),
        ("", "and multiplying"),
        ("refuted", ""),
    ]


@pytest.mark.parametrize("text", ["{" * 2000 + "$a$", r"\def\a{\a\a}\a $a$", r"\href{ \cite \item $a$ \end{x} }"])
def test_broken_text_keeps_its_formula(text):
    assert "\ue0000\ue001" in page_of(text)[0]


PIECES = [*"{}[]&%$ \n", "<img>", '"', r"\href{javascript:", r"\url{http://", r"\ref{", r"\cite{", r"\verb|", r"\'"]
PIECES += [r"\item", r"\begin{itemize}", r"\begin{tabular}", r"\begin{proof}", r"\section", r"\def\a#1", r"\a", "#1"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_text_becomes_markup(text):
    html, _ = page_of(text)
    assert "<img" not in html and 'href="javascript' not in html


def test_a_dialects_marks_become_words(note):
    text = "---\ntitle: Mine\n---\n````{prf:theorem} Big\n:label: x\n$$a \\label{e}$$\n````\n> [!TIP]\n> By \\eqref{e}."
    article = render_report([note(text)]).partition("<article")[2].partition("</article>")[0]
    assert words(article).endswith("Mine Theorem. Big a (1) Tip. By (1).")


@pytest.mark.parametrize(
    ("text", "lang"), [("设 $a$ 为实数, see", "zh"), ("これは実数", "ja"), ("The mean 均值 of it", "en")]
)
def test_a_page_says_its_language(note, text, lang):
    assert f'<html lang="{lang}">' in render_report([note(text)])
