"""What must hold of every chapter."""

import re
from collections import Counter
from random import Random

import pytest

from derive.chapters import load
from derive.derivation import Guide, Quoted, Role
from derive.judge import Verdict, judge, probe
from derive.language.mutants import mutants
from derive.language.printing import text
from derive.prover import Proof, prove
from derive.report.guide import sheet
from derive.report.guide.catalogue import CHINESE_CATALOGUE, read_catalogue
from derive.report.guide.loading import load_guide
from derive.report.guide.messages import messages
from tests.chapters.headlines import HEADLINE_RESULTS
from tests.marking import some_or_all

CHAPTERS = load()
GUIDE = Guide(CHAPTERS)

each_chapter = pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.id)
each_result = pytest.mark.parametrize("id", GUIDE.results)


def each(kind, name):
    entries = [entry for chapter in CHAPTERS for entry in getattr(chapter, kind)]
    return pytest.mark.parametrize("entry", entries, ids=lambda entry: getattr(entry, name))


def claims(id):
    return [step for step in GUIDE.work(id).steps if step.role is Role.CLAIM]


@each_result
def test_derivation_holds(id):
    assert [(step.reason, step.judgement) for step in claims(id) if step.fails] == []
    assert GUIDE.work(id).verdict.holds
    assert all(step.reason for step in GUIDE.work(id).steps)


@pytest.mark.parametrize("id", HEADLINE_RESULTS)
def test_headline_result_is_proved(id):
    assert GUIDE.work(id).verdict is Verdict.PROVED


def test_most_steps_are_proved():
    verdicts = Counter(step.verdict for id in GUIDE.results for step in claims(id))
    assert verdicts[Verdict.PROVED] >= 0.85 * verdicts.total()


@each("errata", "title")
def test_erratum_is_confirmed(entry):
    assert GUIDE.judge_erratum(entry).confirmed


def test_the_repair_of_a_quoted_formula_has_no_error():
    quoted = [each.printed for chapter in CHAPTERS for each in chapter.errata if isinstance(each.printed, Quoted)]
    find_error = load_guide(0).find_error
    assert any(find_error(each.text) for each in quoted)
    assert [each for each in quoted if each.mended == each.text or find_error(each.mended)] == []


@each("remarks", "title")
def test_remark_is_confirmed(entry):
    assert GUIDE.judge_remark(entry).confirmed


@pytest.mark.parametrize("kind", ["results", "demos", "figures"])
def test_ids_are_unique(kind):
    ids = Counter(entry.id for chapter in CHAPTERS for entry in getattr(chapter, kind))
    assert [id for id, count in ids.items() if count > 1] == []


@each_chapter
def test_chapter_is_complete(chapter):
    assert chapter.introduction and chapter.symbols and chapter.results
    assert all(result.summary and not result.chinese.isascii() for result in chapter.results)
    assert all(figure.caption and figure.alt for figure in chapter.figures)
    assert {entry.result for entry in chapter.errata} <= set(GUIDE.results)
    beside = {entry.result for entry in (*chapter.remarks, *chapter.demos, *chapter.figures)}
    assert beside <= {result.id for result in chapter.results}


@each("figures", "id")
def test_a_caption_does_not_count_on_panels_standing_side_by_side(entry):
    placing = re.findall(r"(?i)\b(?:left|right):|(?:on the|from) (?:left|right)|beside", f"{entry.caption} {entry.alt}")
    assert entry.panels == 1 or placing == []


@each("errata", "title")
def test_a_restated_formula_comes_with_the_notes_own(entry):
    assert bool(entry.original) != isinstance(entry.printed, Quoted | str)


@each_chapter
def test_every_symbol_on_the_formula_sheet_has_a_meaning(chapter):
    section = sheet.section(chapter, [GUIDE.work(result.id) for result in chapter.results])
    glosses = [*section.glosses, *(gloss for entry in section.entries for gloss in entry.glosses)]
    assert [gloss.name for gloss in glosses if gloss.meaning == sheet.UNEXPLAINED] == []


def test_the_formula_sheet_explains_all_notation_beyond_school():
    school = """Add All Arbitrary Block Call Cases Constant Derivative Div Entry Equivalent Filled ForEach Implies
        Integral Limit Member Mul Neg Number Optimum Pow Property Reduction Relation Symbol
        abs exp factorial max sqrt"""
    used = sheet.kinds(map(GUIDE.work, GUIDE.results))
    assert used - {*school.split(), *sheet.NOTATION} == {"sigmoid"}  # which is given a definition


def test_the_perceptron_rule_starts_from_zero_weights():
    (rule,) = GUIDE.work("perceptron-update").headlines
    assert text(rule.assumptions[-1]) == "ywᵀx ≤ 0"


def test_no_sentence_of_the_chinese_edition_is_missing_or_stale(monkeypatch):
    """To mend it, run `python -m derive.report.guide.messages`, and translate the empty entries."""
    monkeypatch.setattr(GUIDE, "find_error", load_guide(0).find_error)
    wanted, translated = set(messages(GUIDE)), read_catalogue(CHINESE_CATALOGUE).entries.keys()
    assert (wanted - translated, translated - wanted) == (set(), set())


@pytest.mark.exhaustive
@each_chapter
def test_other_seeds_give_the_same_verdicts(chapter):
    """Seed 0 is the guide's own. The tests above confirm its errata and remarks."""
    steps = [step for result in chapter.results for step in claims(result.id)]
    expected = {(step.formula, step.assumptions, step.theorem): step.verdict for step in steps}

    def asides(guide):
        entries = [*map(guide.judge_erratum, chapter.errata), *map(guide.judge_remark, chapter.remarks)]
        return [(entry.confirmed, entry.judgement and entry.judgement.verdict) for entry in entries]

    first = asides(GUIDE)
    for seed in range(1, 20):
        changed = [
            text(claim)
            for (claim, assumptions, theorem), verdict in expected.items()
            if judge(claim, assumptions, seed=seed, theorem=theorem).verdict is not verdict
        ]
        assert (changed, asides(Guide(CHAPTERS, seed))) == ([], first), f"seed {seed}"


@each("demos", "id")
def test_algorithm_agrees_with_its_formula(entry):
    assert [seed for seed in range(20) if not Guide(CHAPTERS, seed).run_demo(entry).confirmed] == []


def false_mutants(step):
    """One for each kind of slip, from a random place. Each failed proof spends the prover's whole budget."""
    candidates = list(mutants(step.formula))
    Random(0).shuffle(candidates)
    found = {}
    for mutant in candidates:
        if mutant.kind not in found and probe(mutant.tree, step.assumptions) is False:
            found[mutant.kind] = mutant.tree
    return found.values()


@pytest.mark.parametrize("id", some_or_all(GUIDE.results, ["normal-equation", "gaussian-natural-parameters"]))
def test_no_false_mutant_is_proved(id):
    """The prover is asked directly, as the judge would hide its mistake behind a counterexample."""
    false = [(claim, step.assumptions) for step in claims(id) for claim in false_mutants(step)]
    assert false, "no slip would be noticed in any step of this result"
    assert [text(claim) for claim, assumptions in false if isinstance(prove(claim, assumptions), Proof)] == []
