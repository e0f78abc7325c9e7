"""The formula sheet and the errata can be read without the chapters."""

import re

import pytest

from derive.derivation import A, B, Erratum, Guide, Problem, Remark, named
from derive.language import build as b
from derive.language.calculus import Optimum
from derive.language.printing import text
from derive.report.guide import listing, names, sheet

n = b.size("n")
s, t, v = b.scalar("s"), b.scalar("t"), b.vector("v", n)
double, spare = named("D", 2 * t), named("S", s + t)
square = named("Q", double() ** 2 + v.T * v)


def section(chapter):
    return sheet.section(chapter, [Guide([chapter]).work(chapter.results[-1].id)])


def test_every_name_and_symbol_is_explained_once_and_no_other(sample):
    @sample.result("names", "Names", "名", symbols={"t": "the time"})
    def bound(d):
        d.define(spare)
        d.claim(square() >= 0)

    (entry,) = section(sample).entries
    assert entry.definitions == [square, double]
    assert [(each.name, each.meaning) for each in entry.glosses] == [
        ("v", sheet.UNEXPLAINED),
        ("t", "the time"),
        ("n", sheet.UNEXPLAINED),
    ]
    sample.symbols.update({square: "the square", v: "a speed", n: "its length", s: "unused"})
    found = section(sample)
    assert found.definitions == [(square, "the square"), (double, "")] and found.entries[0].definitions == []
    assert [each.meaning for each in found.glosses][:2] == ["a speed", "its length"]
    assert "unused" not in [each.meaning for each in found.glosses]


def test_a_name_is_not_defined_by_saying_it_twice(sample):
    @sample.result("chain", "Chain", "链", problem=Problem(Optimum(spare(), s, "min"), [s >= 0]))
    def chain(d):
        d.equal(double(), t + t)

    (entry,) = section(sample).entries
    assert list(map(text, entry.formulas)) == ["D = 2t = t + t"] and entry.definitions == [spare]
    assert {each.name for each in entry.glosses} == {"s", "t"}


def test_a_counterexample_comes_with_all_that_it_needs(sample):
    points = b.family("p", 2, n)
    score = named("z", b.sigmoid(points[1].T * points[2]))
    remark = Remark(B(3) + A(9, 12), "Low", "", result="square-of-a-sum", claim=score() < 0)
    judged = Guide([sample]).judge_remark(remark)
    assert listing.definitions(judged) == [score, names.SIGMOID]
    assert list(listing.evidence(judged).counterexample.values) == ["n", "p_{1}", "p_{2}"]
    erratum = Erratum(A(9), "prose", "Word", printed="a", correct="b", matters="", result="", covers=[])
    entries = listing.by_line([judged, Guide([sample]).judge_erratum(erratum)])
    assert [(each.anchor, each.entry.title) for each in entries] == [("a-9", "Word"), ("a-9-2", "Low"), ("b-3", "Low")]


def words(page, id, end):
    """The text and the symbols of one part of a page."""
    part = re.search(rf'(?s)id="{id}".*?{end}', page)[0]
    return re.sub(r"<[^>]*>|\s", "", part)


@pytest.mark.parametrize(
    ("page", "id", "end", "shown"),
    [
        ("formulas", "chapter-5", "</section>", "R(θ)=‖Xθ−y‖2+λθ⊤θ"),
        ("formulas", "chapter-9", "</section>", "s(η)=exp"),
        ("formulas", "chapter-11", "</section>", "Sb=(m1−m2)(m1−m2)⊤"),
        ("formulas", "chapter-14", "</section>", "L(w,b,λ)=12w⊤w+∑"),
        ("formulas", "svm-margin", "</ul>", "subjecttoyi(w⊤xi+b)≥1"),
        ("formulas", "soft-margin-dual", "provided", "0≤λi≤C"),
        ("errata", "a-10", "</article>", "refuted"),
        ("errata", "a-78", "</article>", "ℓ(θ)=∑"),
        ("errata", "b-113", "</article>", "J(w)=w⊤Sbw"),
        ("errata", "b-23", "</article>", "RestatedThevariance"),
    ],
)
def test_the_real_pages_stand_alone(guide, page, id, end, shown):
    found = words((guide / f"{page}.html").read_text("utf-8"), id, end)
    assert shown in re.sub("[\u2061-\u2064]", "", found)
