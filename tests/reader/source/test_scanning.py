"""Finding the formulas, prose, headings and hints of a note."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from derive.reader.source import read_text
from derive.reader.source.document import Formula, Heading, Hint, Prose


def spelt(formula):
    return "".join(token.text for token in formula.tokens)


def blocks(kind, text, name="notes.md"):
    return [block for block in read_text(text, name).blocks if isinstance(block, kind)]


def formulas(text, name="notes.md"):
    return [formula.problem or spelt(formula) for formula in blocks(Formula, text, name)]


@pytest.mark.parametrize(
    ("text", "display"),
    [
        ("so $a=b$ holds", False),
        ("so $ a=b $ holds", False),
        ("所以$a=b$成立", False),
        ("so $`a=b`$ holds", False),
        (r"so \(a=b\) holds", False),
        (r"so \\(a=b\\) holds", False),
        ("so $$a=b$$ holds", False),
        ("so {% m %}a=b{% em %} holds", False),
        ("so\n\n$a=b$\n\nholds", True),
        ("so\n$$a=b$$.\nholds", True),
        ("$$\na=b\n$$", True),
        ("$$\n\na=b\n\n$$", True),
        ("so $$\na=b\n$$ holds", True),
        (r"so \[a=b\] holds", True),
        (r"\\[a=b\\]", True),
        ("{% math %}\na=b\n{% endmath %}", True),
        ("```math\na=b\n```", True),
        ("```{math}\na=b\n```\nafter", True),
        ("> $$\n> a=b\n> $$", True),
        ("> > ```math\n> > a=b\n> > ```", True),
        ("1. item\n\n    $$a=b$$", True),
        ("!!! note\n\n    $$a=b$$", True),
        ("\u3000\u3000\u3000\u3000$$a=b$$", True),
        ("<div>\n$$a=b$$\n</div>", True),
        ("$$\u00a0a=b\u200b$$", True),
    ],
)
def test_delimiters(text, display):
    (formula,) = blocks(Formula, text)
    assert (spelt(formula), formula.display) == ("a=b", display)


@pytest.mark.parametrize("name", ["notes.md", "notes.tex", "notes.txt"])
@pytest.mark.parametrize("environment", ["align", "align*", "equation", "eqnarray*", "gather", "multline", "flalign"])
def test_a_bare_environment_keeps_its_begin_and_end(environment, name):
    source = rf"\begin{{{environment}}}a=\begin{{cases}}b\end{{cases}}\end{{{environment}}}"
    assert formulas(f"text\n{source}\ntext", name) == [source]


def test_double_dollars_in_a_line_are_a_display_where_the_note_has_single_ones():
    assert [f.display for f in blocks(Formula, "With $a$ and $b$, so $$a=b$$ holds.")] == [False, False, True]
    assert [f.display for f in blocks(Formula, "so $$a=b$$ holds.", "notes.txt")] == [True]


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 and $6.",
        "From $5-$6, or $1,000/$2,000.",
        "It costs 5$ and 6$ there.",
        r"It costs \$a=b\$.",
        "Set $HOME and $PATH first.",
        "One $ here.\n\nAnother $ there.",
        r"\(1\) The first case, as in \[Ng, 2000\].",
        "`$a=b$` and ``$`a=b$``",
        "```\n$$a=b$$\n```",
        "~~~python\n$$a=b$$\n~~~",
        "text\n\n    $$a=b$$",
        "<!-- $$a=b$$ -->",
        "<!--\n\n$$a=b$$\n\n-->",
        "<pre>$a=b$</pre> <code>$a=b$</code>",
        "{% highlight sh %}$a=b${% endhighlight %}",
        "---\ntitle: $a=b$\n---\ntext",
        r"$$\newcommand{\R}{\mathbb{R}}$$",
        "$$ $$",
        "",
    ],
)
def test_not_mathematics(text):
    assert formulas(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It costs $5 for $x=1$ and $6.", ["x=1"]),
        ("A stray $x is followed by $y=1$.", ["y=1"]),
        ("$a$$b$", ["a", "b"]),
        ("$2x$ and $3 y$", ["2x", "3 y"]),
        (r"$a \text{ if $b$}$", [r"a \text{ if $b$}"]),
        ("$a =\nb$", ["a = b"]),
        ("A lone ` and\n\n$a$ and `", ["a"]),
        ("$$\na\n> b\n$$", ["a > b"]),
        ("> $$\n> a\n> = b\n> $$", ["a = b"]),
        ("$$\na\n\n    = b\n$$", ["a = b"]),
        (r"\[a\\[2pt]b\]", [r"a\\[2pt]b"]),
        (r"\[a\\\]", ["a\\\\"]),
        (r"$x\_i a\*b \mathrm{batch\_size} &lt; 1$", [r"x_i a*b \mathrm{batch\_size} < 1"]),
        (r"\\(\\{a\\} \\\\ \\alpha\\)", [r"\{a\} \\ \alpha"]),
        ("$$a % = c\n= 50% b$$", ["a = 50% b"]),
        ("---\n$a$\n---\n", ["a"]),
    ],
)
def test_awkward_markdown(text, expected):
    assert formulas(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "$$ a = b\n\nThen we have\n\n$$ c = d $$\n\nand\n\n$$ e = f $$",
        "$$\na = b\n\n于是\n\n$$\nc = d\n$$\n\n$$\ne = f\n$$",
        "$$\na = b\n\n$$\nc = d\n$$\n\n$$\ne = f\n$$",
        "$$ a = b\nThen we have\n$$ c = d $$\nand\n$$ e = f $$",
        "\\[ a = b\n\\[ c = d \\] \\[ e = f \\]",
        "\\begin{align} a = b\n\n$$c = d$$ $$e = f$$",
    ],
)
def test_an_unclosed_display_does_not_swallow_the_rest(text):
    problem, *rest = formulas(text)
    assert "never closed" in problem
    assert rest == ["c = d", "e = f"]


def test_tex_skips_what_is_not_typeset():
    text = r"""\documentclass{article} $a$
\begin{document}
% $b$
50\% of $c$ \verb|$d$| \\% $e$
\begin{verbatim} $f$ \end{verbatim} \iffalse $g$ \fi \begin{comment} $h$ \end{comment}
\[ i % = j \]
\]
\end{document} $k$"""
    assert formulas(text, "notes.TEX") == ["c", "i"]
    assert formulas(text, "-") == ["c", "i"]


def test_a_comment_line_does_not_end_a_paragraph():
    assert formulas("$a\n% why\n= b$", "notes.tex") == ["a = b"]
    assert formulas("$a\n\n= b$", "notes.tex") == []


def test_prose_keeps_its_place_with_code_and_comments_blanked():
    text = "Let `code` be <!-- no --> this $x$."
    first, last = blocks(Prose, text)
    assert (first.text, first.span) == ("Let        be             this ", (0, text.index("$")))
    assert last.text == "."


def test_headings():
    text = "# One\n\nTwo\n---\n\n```\n# code\n```\n<!--\n# comment\n-->\n$$\na\n=\nb\n$$\n---\n### Of $x$ here\n"
    assert [(h.text, h.level) for h in blocks(Heading, text)] == [("One", 1), ("Two", 2), ("Of $x$ here", 3)]
    assert formulas(text) == ["a = b", "x"]
    tex = "\\section{One}\n% \\section{No}\n\\subsection*{T\\emph{w}o}\\begin{frame}{Three}"
    assert [(h.text, h.level) for h in blocks(Heading, tex, "a.tex")] == [("One", 1), (r"T\emph{w}o", 2), ("Three", 4)]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("x <!-- derive: $S$ symmetric --> y", "a.md"),
        ("x <!--derive:\n$S$ symmetric\n--> y", "a.txt"),
        ("x\n% derive: $S$ symmetric\ny", "a.txt"),
        ("x %% derive: $S$ symmetric\ny", "a.tex"),
    ],
)
def test_a_hint_holds_prose_and_formulas(text, name):
    (hint,) = blocks(Hint, text, name)
    (formula,) = (block for block in hint.blocks if isinstance(block, Formula))
    assert text[slice(*formula.span)] == "$S$"
    assert hint.blocks[-1].text.strip() == "symmetric"
    assert formulas(text, name) == []


def test_ignore_drops_the_next_formula_only():
    assert formulas("$a$ <!-- derive: ignore --> <!-- derive: $h$ real --> $$b$$ $c$") == ["a", "c"]
    assert formulas("$a$ % derive: ignore\n\\[b\\] \\[c % derive: ignore\n\\] $d$", "a.tex") == ["a", "d"]


PIECES = st.sampled_from(
    [
        *("$", "$$", r"\[", r"\]", r"\(", r"\)", "\\", "{", "}", "`", "```", "<!--", "-->", "derive:", "%", "#", "> "),
        *("\n", "\n\n", " ", "    ", "a", "=", "---", "词", r"\begin{align}", r"\end{align}", r"\def\a", r"\a", "#1"),
        *("math", r"\newcommand", "[1]", r"\section{", "ignore", r"\let"),
    ]
)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(PIECES, max_size=30).map("".join), st.sampled_from(["a.md", "a.tex", "a.txt"]))
def test_any_text_gives_blocks_that_point_into_it(text, name):
    done = 0
    for block in read_text(text, name).blocks:
        assert block.span.start < block.span.end <= len(text)
        if not isinstance(block, Hint):
            assert done <= block.span.start
            done = block.span.end
        if isinstance(block, Prose):
            assert len(block.text) == block.span.end - block.span.start
        if isinstance(block, Formula):
            assert bool(block.tokens) != bool(block.problem)
            assert all(block.span.start <= token.start < token.end <= block.span.end for token in block.tokens)
