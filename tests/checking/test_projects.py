"""LaTeX projects, and the macros of a site."""

import os
from pathlib import Path

import pytest

from derive import limits
from derive.checking import check_files
from derive.checking.files import Disk
from derive.checking.pool import checking
from derive.checking.protocol import Settings
from derive.checking.sources import find_sources
from derive.checking.walking import Patterns
from derive.reader.source.document import Formula


def main(body, preamble=""):
    return f"\\documentclass{{article}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def read(*paths, excluded=()):
    """Each formula that would be reported, with its place."""
    found = []
    for source in find_sources(paths, Disk(), excluded):
        document = source.document()
        for block in document.blocks:
            file = document.excerpt(block.span.start).file
            if isinstance(block, Formula) and file not in source.hidden:
                spelt = "".join(token.text for token in block.tokens)
                found.append((spelt, Path(file).as_posix(), *document.place(block.span.start)[1:]))
    return found


@pytest.mark.exhaustive
def test_the_paper_has_its_slip_in_its_own_file():
    paper = Path(__file__).parent / "inputs" / "paper"
    (note,) = check_files(paper / "sections" / "vae.tex")
    assert [(Path(step.file).name, step.line) for step in note.errors] == [("vae.tex", 8)]


def test_every_way_of_loading_keeps_the_order_and_the_places(write):
    preamble = r"\usepackage[x]{amsmath, my/style}\def\dir{parts}\newcommand{\chap}[1]{\include{\dir/#1}}"
    body = "$a$ \\input{one} $b$\n% \\input{no}\n\\chap{two}\\subfile{parts/three}\n\\import{parts/}{four}\\input six"
    write(
        {
            "main.tex": main(body, preamble),
            "my/style.sty": "\\def\\s{styled}\n\\endinput\n\\def\\s{no}",
            "one.tex": "\ufeff\r\n $\\s$ % no line end",
            "no.tex": "$no$",
            "parts/two.tex": "$2$\n",
            "parts/three.tex": "\\documentclass[../main]{subfiles}\n\\begin{document}\n$3$\\end{document} $no$",
            "parts/four.tex": "\\input{five}",
            "parts/five.tex": "$5$",
            "six.tex": "$6$",
        }
    )
    assert read("main.tex") == [
        ("a", "main.tex", 3, 1),
        ("styled", "one.tex", 2, 2),
        ("b", "main.tex", 3, 17),
        ("2", "parts/two.tex", 1, 1),
        ("3", "parts/three.tex", 3, 1),
        ("5", "parts/five.tex", 1, 1),
        ("6", "six.tex", 1, 1),
    ]


def test_a_folder_has_each_chapter_once_and_a_chapter_finds_its_project(write):
    chapters = {"c/a.tex": r"$\m a$", "c/b.tex": r"$\m b$", "c/spare.tex": r"$\m c$"}
    write({"z.tex": main(r"\input{c/a}\input{c/b}", r"\def\m{M}"), **chapters})
    assert sorted(each[0] for each in read(".")) == ["M a", "M b", "M c"]
    assert read("c/b.tex") == [("M b", "c/b.tex", 1, 1)]
    assert read("z.tex", excluded=[Patterns(["b.tex"], ".")]) == [("M a", "c/a.tex", 1, 1)]


def test_a_chapter_of_two_main_files_is_reported_once_with_its_own_line_ends(write):
    write({"a.tex": main(r"\input{c}\input{c}"), "b.tex": main(r"\input{c} $b$"), "c.tex": "\r\n$wrong$\r\n"})
    with checking(find_sources(["."], Disk()), Settings(checker="tests.checking.stand_in:check_document"), 1) as notes:
        steps = [(Path(step.file).name, step.line, step.fix) for note in notes for step in note.steps]
    assert steps == [("c.tex", 2, "two\r\nlines"), ("b.tex", 3, None)]


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("missing", "no such file"),
        ("main", "cycle"),
        ("../outside", "outside the project's folder"),
        ("link", "outside the project's folder"),
        ("data.csv", "not a TeX source"),
        ("latin", "--encoding"),
        (r"\jobname", "a macro makes its name"),
    ],
)
def test_what_is_left_out_is_said_at_its_place(write, name, why):
    write(
        {
            "p/main.tex": main(f"\\input{{{name}}} $a$"),
            "outside.tex": "$x$",
            "p/data.csv": "$x$",
            "p/latin.tex": b"\xe9",
        }
    )
    os.symlink("../outside.tex", "p/link.tex")
    document = find_sources(["p/main.tex"], Disk())[0].document()
    (skip,) = document.skipped
    assert (why in skip.reason, skip.is_warning, document.place(skip.span.start)) == (True, True, (None, 3, 1))
    assert [each[0] for each in read("p/main.tex")] == ["a"]


def test_settings_mark_the_top_of_a_project(write):
    write({"p/main.tex": main(r"\input{../shared}"), "shared.tex": "$x$", "derive.toml": ""})
    assert read("p/main.tex") == [("x", "shared.tex", 1, 1)]


def test_files_that_double_each_other_stop_at_a_limit(write, monkeypatch):
    monkeypatch.setattr(limits, "PROJECT_LOADS", 50)
    write({f"{n}.tex": f"\\input{{{n + 1}}}" * 2 for n in range(40)})
    assert any("limit" in skip.reason for skip in find_sources(["0.tex"], Disk())[0].skipped)


PAGE = r"$\R\sq{x}$"
DEFINITIONS = r"\newcommand{\R}{\mathbb{R}} \newcommand{\sq}[1]{#1^2}"
TABLE = r"""MathJax = {tex: {macros: { // ours
  R: "\\mathbb{R}", 'sq': ['#1^2', 1]}}}"""


@pytest.mark.parametrize(
    "files",
    [
        {"_config.yml": "sphinx:\n config:\n  tex:\n   macros:\n    R: '\\mathbb{R}'\n    sq: ['#1^2', 1]"},
        {"myst.yml": "project:\n math:\n  '\\R': '\\mathbb{R}'\n  '\\sq':\n   macro: '#1^2'"},
        {"_quarto.yml": "format:\n html:\n  include-in-header:\n   - file: m.html", "m.html": TABLE},
        {"_quarto.yml": "include-before-body: m.tex", "m.tex": DEFINITIONS},
        {"mkdocs.yml": "x: !!python/name:a.b\nextra_javascript: [m.js]", "docs/m.js": TABLE},
        {"conf.py": 'raise SystemExit\nc = {"macros": {"R": r"\\mathbb{R}", "sq": ("#1^2", 1)}}'},
        {"_includes/head.html": TABLE},
        {"preamble.sty": DEFINITIONS},
        {"pages/a.md": f"---\nheader-includes: |\n  {DEFINITIONS}\n---\n{PAGE}"},
        {"pages/a.md": "{{< include ../_m.qmd >}}\n" + PAGE, "_m.qmd": f"$$\n{DEFINITIONS}\n$$", "_quarto.yml": ""},
    ],
    ids=lambda files: next(iter(files)),
)
def test_a_site_gives_its_pages_macros(write, files):
    write({"pages/a.md": PAGE})
    assert read("pages/a.md")[0][0] == r"\R\sq{x}"
    write(files)
    assert read("pages/a.md")[0][0] == r"\mathbb{R}x^2"


@pytest.mark.parametrize("settings", ["macros: [", "a: &a\n  macros: *a", "macros: {R: [], 5: x}"])
def test_broken_settings_give_no_macros(write, settings):
    write({"a.md": PAGE, "_config.yml": settings})
    assert read("a.md")[0][0] == r"\R\sq{x}"
