"""Mathematics is read wherever a renderer would show it, and what is skipped is named."""

from pathlib import Path

import pytest

from derive.checking import check_files
from derive.checking.skipped import skipped
from derive.reader.source import read_text
from derive.reader.source.document import Formula


def formulas(text, name="a.md"):
    found = [block for block in read_text(text, name).blocks if isinstance(block, Formula)]
    return [block.problem or "".join(token.text for token in block.tokens).replace(" ", "") for block in found]


def test_each_dialect_shows_its_one_false_line():
    notes = check_files(Path(__file__).parent / "inputs" / "unseen", jobs=1)
    assert len(notes) == 14
    for note in notes:
        assert (note.file, [note.document.text[slice(*step.span)] for step in note.errors]) in [
            (note.file, ["a^2 - 2ab + b^2"]),
            (note.file, ["a^2-2ab+b^2"]),
        ]


@pytest.mark.parametrize(
    "text",
    [
        "````{prf:theorem} Name\n:label: x\n```{math}\n---\nlabel: y\n---\na=b\n```\n```python\n'$c$'\n```\n````",
        "```{math} a=b\n```",
        ":::{math}\n:label: x\na=b\n:::",
        "::: {.callout-note}\n$$a=b$$ {#eq-one}\n:::",
        "```ad-note\n$a=b$\n```\n%% $c$ %%\n\n%%\n$d$\n%%",
        "> [!note]\n> ```{tip}\n> $a=b$\n> ```",
        "Term\n: meaning\n\n    $$a=b$$",
        "(iv) item\n\n     more\n\n     $$a=b$$",
        "{/* $c$ */} :math:`a=b`",
        ".. code-block:: sh\n\n   echo $c$\n\n.. note::\n\n    .. math::\n        :label: x\n\n        a=b\n\ntext",
        "```{eval-rst}\n.. math:: a=b\n```",
        "```\n.. math:: c\n```\n$a=b$",
    ],
)
def test_markdown(text):
    assert formulas(text) == ["a=b"]
    assert list(skipped(read_text(text))) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\def\bq{\[}\def\eq{\]} \bq a=b \eq", "a=b"),
        (r"\newcommand{\m}[1]{$#1$}\newcommand{\name}{$\beta$-VAE} \name: \m{a=b}", "a=b"),
        (r"\newcommand{\eq}[1]{{\small $$#1$$}} \eq{a=b}", "a=b"),
        (r"\def\be{\[}\def\ee{\]}\newcommand{\eq}[1]{\be#1\ee} \eq{a=b}", "a=b"),
        (r"\NewDocumentCommand{\eq}{O{a} m}{\[#1=#2\]} \eq{b}", "a=b"),
        (r"\newenvironment{eq}{\begin{center}\[}{\]\end{center}} \begin{eq}a=b\end{eq}", "a=b"),
        (r"\newenvironment{eq}[1]{\align #1}{\endalign} \begin{eq}{a}=b\end{eq}", r"\begin{align}a=b\end{align}"),
        (r"\NewEnviron{eq}{\begin{align}\BODY\end{align}} \begin{eq}a=b\end{eq}", r"\begin{align}a=b\end{align}"),
        (r"\def\ba#1\ea{\begin{align}#1\end{align}} \ba a=b \ea", r"\begin{align}a=b\end{align}"),
        (r"\newenvironment{aside}{\small}{} \begin{aside}$a=b$\end{aside}", "a=b"),
        (r"\iffalse \ifx\a\b $c$ \fi $d \iff e$ \else $a=b$ \fi", "a=b"),
        (r"\newcommand{\stop}{\end{document}} $a=b$", "a=b"),
        (r"\def\a{a}\let\a@b\c \def\a{\@ifstar\x\y}\renewcommand{\label}[1]{} $\a=b\label{x}$", r"a=b\label{x}"),
    ],
)
def test_latex(text, expected):
    assert formulas(text, "a.tex") == [expected]


@pytest.mark.parametrize(
    ("name", "text", "count"),
    [
        ("a.md", "text\n\n    $$a=b$$", 1),
        ("a.md", "```{unheard-of}\n$$a=b$$\n```", 1),
        ("a.md", "```latex\n\\[a=b\\]\n```", 1),
        ("a.md", "<!-- derive: ignore -->\n```latex\n\\[a=b\\]\n```", 0),
        ("a.md", "```python\nprint('$$a=b$$')\n```\n\n    x = $HOME", 0),
        ("a.md", "so \\frac{a}{b} = c", 1),
        ("a.md", "so x = a^b in C", 0),
        ("a.tex", "\\begin{mine}\na^2 = b \\\\\n c^2 = d\n\\end{mine}", 1),
        ("a.tex", "\\includegraphics[width=3cm]{a_b} h\\^otel \\verb|a^2=b|", 0),
    ],
)
def test_what_is_skipped_and_looks_like_mathematics_is_named(name, text, count):
    assert len(list(skipped(read_text(text, name)))) == count
