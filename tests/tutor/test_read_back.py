"""Every formula that the guide prints reads back as the same expression, from its LaTeX and from its Unicode."""

from itertools import islice

import pytest

from derive import chapters
from derive.derivation import Update
from derive.judge import Verdict, judge, probe
from derive.language.build import equal, exp, expm, matrix, size
from derive.language.definitions import Definition
from derive.language.expr import Expr, Relation, same_shape
from derive.language.mutants import mutants
from derive.language.node import Node
from derive.language.statements import All, Property, Quality
from derive.reader.expressions import CannotRead, Vocabulary
from derive.report.guide import formulas
from tests.marking import some_or_all

CHAPTERS = chapters.load()
RESULTS = [result.id for chapter in CHAPTERS for result in chapter.results]
PRINTERS = {"latex": formulas.latex, "unicode": formulas.text}


def as_node(formula):
    if isinstance(formula, Definition):
        return equal(formula(*formula.parameters), formula.body)
    return equal(formula.target, formula.value) if isinstance(formula, Update) else formula


def as_printed(node):
    """Three qualities of a scalar are printed as inequalities."""
    if not isinstance(node, Property) or not node.subject.is_scalar:
        return node
    x = node.subject
    inequalities = {Quality.POSITIVE: x > 0, Quality.NONNEGATIVE: x >= 0}
    inequalities[Quality.PROBABILITY] = All((Relation("<", (x > 0).right, x), x < 1))
    return inequalities.get(node.quality, node)


def is_same(first, second):
    """The same tree; or the same statement about expressions that the judge proves equal, with nothing assumed."""
    first, second = as_printed(first), as_printed(second)
    if first == second:
        return True
    if isinstance(first, Expr) and isinstance(second, Expr):
        return same_shape(first.shape, second.shape) and judge(equal(first, second)).verdict is Verdict.PROVED
    labels = [
        (type(node), [part for part in node.parts if isinstance(part, str | Quality)]) for node in (first, second)
    ]
    return (
        labels[0] == labels[1]
        and len(first.children) == len(second.children)
        and all(map(is_same, first.children, second.children))
    )


def of_result(guide, id):
    worked = guide.work(id)
    headlines = [headline.formula for headline in worked.headlines]
    return [*(step.formula for step in worked.steps), *headlines, *worked.conditions]


def of_asides(guide, chapter):
    """The errata, the remarks and the demonstrations."""
    found = [form for erratum in chapter.errata for form in (erratum.printed, erratum.correct, erratum.claim)]
    found += [remark.claim for remark in chapter.remarks]
    found += [fact for entry in (*chapter.errata, *chapter.remarks) for fact in entry.assumptions]
    found += [measurement.formula for demo in chapter.demos for measurement in demo.run(guide.seed)]
    return [form for form in found if isinstance(form, Node | Definition | Update)]


def read_back(formula, printed, beside):
    names = [each if isinstance(each, Definition) else as_node(each) for each in (formula, *beside)]
    return Vocabulary(names).read(printed)


def misread(printed_formulas):
    faults = []
    for formula in dict.fromkeys(printed_formulas):
        for printer in PRINTERS.values():
            try:
                if not is_same(as_node(formula), read := read_back(formula, printer(formula), printed_formulas)):
                    faults.append(f"{printer(formula)} was read as {formulas.text(read)}")
            except CannotRead as problem:
                faults.append(f"{printer(formula)}: {problem}")
    return faults


@pytest.mark.parametrize("id", some_or_all(RESULTS, RESULTS[::8]))
def test_every_line_of_a_result_reads_back(guide, id):
    assert not misread(of_result(guide, id))


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.id)
def test_every_formula_of_an_aside_reads_back(guide, chapter):
    assert not misread(of_asides(guide, chapter))


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.id)
def test_a_slip_does_not_read_back_as_the_right_line(guide, chapter):
    tried = 0
    for result in chapter.results:
        lines = of_result(guide, result.id)
        for right in islice((line.right for line in lines if isinstance(line, Relation)), 2):
            slips = (mutant.tree for mutant in mutants(right) if probe(equal(mutant.tree, right)) is False)
            for slip in islice(slips, 1):
                tried += 1
                read = read_back(slip, formulas.latex(slip), lines)
                assert is_same(slip, read), formulas.latex(slip)
                assert not is_same(right, read)
    assert tried


@pytest.mark.parametrize("printer", PRINTERS.values(), ids=PRINTERS)
def test_the_two_exponentials_of_a_matrix_stay_apart(printer):
    square = matrix("A", size("n"), size("n"))
    for expr in (exp(square), expm(square)):
        assert read_back(expr, printer(expr), []) == expr
