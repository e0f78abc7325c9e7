"""What to say of a link that holds under no reading: an error, a condition, a name for something, or undecided."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from derive import judge as verdicts
from derive.judge import Judgement, judge, probe
from derive.language.printing import to_unicode
from derive.language.statements import Expansion, Proportional, UpToConstant
from derive.reader.effort import FOR_EVIDENCE, Effort
from derive.reader.links.closure import Place, is_closed, is_constraint, is_firm, is_reversed, most_telling
from derive.reader.links.evidence import Unknowns, dropped_terms, is_operator, unknowns
from derive.reader.links.repairs import Repair, Workshop
from derive.reader.links.rescues import Rescue, find_rescue
from derive.reader.links.trial import Trial
from derive.reader.meaning import models, ranks
from derive.reader.meaning.definitions import FOLDED, RECALL
from derive.reader.meaning.facts import real_symbols
from derive.reader.meaning.models import Model
from derive.reader.meaning.symbols import FORGET
from derive.reader.meaning.world import Clash
from derive.reader.prose.cues import INLINE, Cue
from derive.reader.reading import Alternative, Reading, Unreadable
from derive.reader.syntax.tree import Tree

_LATEX = re.compile(r"^(?!`).*(\\|[_^]\{)|^\{\w\}")  # what stands in backticks is quoted as typed
_SENTENCE_OPENERS = ("a", "an", "the", "it", "its", "only", "this", "with", "words", "conditioning")


class Role(Enum):
    CLAIM = auto()
    CONDITION = auto()
    NAMING = auto()


@dataclass(frozen=True)
class Diagnosis:
    judgement: Judgement
    role: Role = Role.CLAIM
    hint: str | None = None
    repair: Repair | None = None
    taken: frozenset[Alternative] = frozenset()
    is_reversed: bool = False  # it would hold with its inequality sign turned round


def confirmed(model: Model, judgement: Judgement) -> Judgement:
    """The judge's word, with the reading and the customs that it rests on."""
    taken = [part.words for part in model.reading.taken if part.words != FOLDED]
    notes = sorted(taken) + list(dict.fromkeys(model.world.conventions))
    return verdicts.annotated(judgement, f"Read with {_plain(' and '.join(notes))}.") if notes else judgement


def if_held(trial: Trial) -> Diagnosis | None:
    return Diagnosis(confirmed(trial.held, trial.judgement)) if trial.held and trial.judgement else None


def _plain(words: str) -> str:
    return " ".join(to_unicode(word) if _LATEX.search(word) else word for word in words.split(" "))


def undecided(reason: str, hint: str | None = None) -> Diagnosis:
    first, _, rest = _plain(reason).partition(" ")
    first = first.capitalize() if first in _SENTENCE_OPENERS else first
    return Diagnosis(verdicts.undecided(f"{first} {rest}."), hint=hint)


CONDITION = Diagnosis(verdicts.given("A condition on the symbols."), Role.CONDITION)
NAMING = Diagnosis(verdicts.given("This gives a value to the quantity on the left."), Role.NAMING)


def diagnose(trial: Trial, place: Place, workshop: Workshop) -> Diagnosis:
    is_clash = isinstance(trial.problem, Clash) and not trial.doubtful
    if is_clash and (clash := _clash(trial, place, workshop)):
        return clash
    if not trial.failed:
        return _not_evaluated(trial, place)
    model = most_telling(trial)
    known = unknowns(model)
    if found := _no_claim(trial, model, known, place) or _disowned(trial):
        return found
    rescue = find_rescue(model, trial.seed)
    if rescue and rescue.granted:
        return Diagnosis(judge(model.claim, [*model.assumptions, *rescue.statements], seed=trial.seed))
    if found := _excuse(trial, model, rescue) or _vanishing(trial, known, workshop):
        return found
    is_turned = is_reversed(trial, model)
    is_sure = is_turned or is_closed(trial, model, known, place) or (rescue is not None and known.is_nested)
    repair = None if is_sure else _telling_repair(trial, model, known, place, workshop)
    if not (is_sure or repair):
        return _open(trial, model, known, place)
    judgement = confirmed(model, judge(model.claim, model.assumptions, seed=trial.seed))
    if rescue and judgement.verdict.is_error:
        judgement = verdicts.annotated(judgement, f"It holds {rescue}.")
    return Diagnosis(judgement, repair=repair, taken=model.reading.taken, is_reversed=is_turned)


def _no_claim(trial: Trial, model: Model, known: Unknowns, place: Place) -> Diagnosis | None:
    link, usual = trial.link, unknowns(trial.failed[0])
    if link.comparison == "=" and usual.names_left and (place.is_first or _is_quantity(link.left.tree)):
        if known.names_left or not known.is_nested or trial.doubtful or usual.opaque.isdisjoint(usual.right):
            return NAMING
    if place.is_first and link.context.imposes() and not _is_worked_out(trial):
        return CONDITION
    is_alone = place.is_first and not (place.restates or place.is_solving or place.is_bypassed)
    if is_alone and not is_operator(link.left.tree) and (words := Cue.SEEKS_ROOT.within(link.context.lead)):
        reason = f'it is no identity, but after "{words.replace(INLINE, "…")}" it may be an equation to solve'
        return replace(undecided(reason), role=Role.CONDITION)
    return _condition(trial, known) if is_constraint(trial, model, known, place) else None


def _disowned(trial: Trial) -> Diagnosis | None:
    """Words of approximation are no excuse for a claim that allows for it already."""
    words = trial.link.context.objection()
    is_approximate = trial.link.comparison == "≈" or _has_weaker_claim(trial)
    if words and (not is_approximate or Cue.DISOWNS.within(words)):
        return undecided(f'the sides differ, but the text says "{words}"')
    return None


def _excuse(trial: Trial, model: Model, rescue: Rescue | None) -> Diagnosis | None:
    if rescue and not rescue.excluded:
        return undecided(f"it holds {rescue}", rescue.hint)
    if trial.doubtful and not rescue:
        return _doubtful(trial.doubtful)
    if clause := _vague_restriction(trial, model):
        return undecided(f'the sides differ in general, but the text says "{clause}"')
    if trial.cut_short:
        return undecided("the sides differ as usually read, and trying the other readings is too much work")
    if Alternative(RECALL) in trial.failed[0].reading.taken:
        return undecided("the sides differ, but only if definitions from far above still stand")
    untried = {part.words for part in trial.unknown.reading.taken} if trial.unknown else set()
    if trial.unknown and not rescue and (not untried or untried & {words for words, _ in trial.link.conditions}):
        return undecided(
            f"it could not be tried {'with ' + ' and '.join(sorted(untried)) if untried else 'as written'}"
        )
    return None


def _vanishing(trial: Trial, known: Unknowns, workshop: Workshop) -> Diagnosis | None:
    """A term that is simply left out is more often known to be 0 than forgotten."""
    link = trial.link
    dropped = dropped_terms(link.left.tree, link.right.tree) if link.left.tree and link.right.tree else None
    if not dropped or link.comparison != "=" or (known.all_declared and not Cue.VANISHES.within(link.context.around)):
        return None
    if workshop.repair(link, trial.setting, frozenset(), telling=True):
        return None
    term = " ".join(workshop.document.text[dropped[0].start : dropped[0].end].split())
    return undecided("it holds only if the terms left out add up to 0", f"suppose ${term} = 0$")


def _telling_repair(trial: Trial, model: Model, known: Unknowns, place: Place, workshop: Workshop) -> Repair | None:
    """A small edit that mends the link shows it to be a slip. One edit changes one symbol at most."""
    is_near = len(known.right - known.left) <= 1 and bool(known.left & known.right or not known.right)
    if not (is_near or place.is_solving):
        return None
    unsaid = known.left - known.right - known.declared
    if len(unsaid) == 1 and not model.world.doubts and workshop.stands_once(min(unsaid), trial.link.left):
        repair = workshop.repair(trial.link, trial.setting, model.reading.taken, left=True, telling=True)
        if repair and repair.edit.kind == "symbol":
            return repair
    # Assumed equations make each try dear, so the usual reading goes first.
    for taken in dict.fromkeys([*([] if place.is_solving else [trial.failed[0].reading.taken]), model.reading.taken]):
        if repair := workshop.repair(trial.link, trial.setting, taken, telling=True):
            # Exchanging a symbol also mends a true step that puts in what an unknown stands for.
            is_weak = bool(model.world.doubts or known.opaque - known.declared or unsaid)
            return None if repair.edit.kind == "symbol" and is_weak else repair
    return None


def _condition(trial: Trial, known: Unknowns) -> Diagnosis:
    """After "then", an equation between declared symbols is not offered as a condition, though it can only be one."""
    if known.all_declared and Cue.THEN.within(trial.link.context.lead[-24:]) and not is_operator(trial.link.left.tree):
        found = undecided("it is no identity, but it may rest on a condition that is not in symbols")
        return replace(found, role=Role.CONDITION)
    return CONDITION


def _doubtful(model: Model) -> Diagnosis:
    if model.demoted:
        return undecided(f"it holds only if {model.demoted[0]} is a scalar", rf"${model.demoted[0]} \in \mathbb{{R}}$")
    ending = "" if model.reading.doubtful else ", which makes both sides 0"
    return undecided(f"it holds only with {model.reading.describe()}{ending}")


def _vague_restriction(trial: Trial, model: Model) -> str | None:
    clause = trial.link.context.restriction()
    free = [symbol for symbol in model.claim.free_symbols if symbol.upto is not None and not symbol.axes]
    is_understood = len(free) == 2 and clause and (Cue.SAME_INDEX.within(clause) or Cue.OTHER_INDEX.within(clause))
    return clause[:60].replace(INLINE, "…") if clause and not is_understood and real_symbols(model.left) else None


def _has_weaker_claim(trial: Trial) -> bool:
    return any(isinstance(model.claim, Expansion | UpToConstant | Proportional) for model in trial.failed)


def _is_quantity(tree: Tree | None) -> bool:
    return tree is not None and tree.core.kind in ("call", "entry", "derivative", "expectation")


def _not_evaluated(trial: Trial, place: Place) -> Diagnosis:
    left = trial.link.left.tree
    if trial.doubtful:
        return _doubtful(trial.doubtful)
    if place.is_first and trial.link.context.imposes():
        return CONDITION
    if trial.unknown:
        if trial.link.comparison == "=" and unknowns(trial.unknown).names_left and place.is_first:
            return NAMING
        judgement = judge(trial.unknown.claim, trial.unknown.assumptions, seed=trial.seed)
        is_settled = judgement.verdict.holds or (judgement.verdict.is_error and unknowns(trial.unknown).all_declared)
        if judgement.verdict.is_error and not (is_settled and not trial.unknown.world.doubts):
            return undecided("the sides could not be compared under what the note has said")
        return Diagnosis(confirmed(trial.unknown, judgement) if is_settled else judgement)
    if isinstance(trial.problem, Unreadable):
        return undecided(str(trial.problem), trial.problem.hint)
    name = next((name.key for name in (left.names if left else ())), "X")
    return undecided(f"the shapes do not fit as guessed: {trial.problem}", rf"${name} \in \mathbb{{R}}^{{m \times n}}$")


def _fits_alone(trial: Trial) -> bool:
    """Whether the shapes clash only as guessed from the rows round the link, one of which may be mistyped."""
    alone = replace(trial.setting, evidence=ranks.evidence(trial.setting.trees), effort=Effort(FOR_EVIDENCE))
    try:
        model = models.model(trial.link, alone, Reading())
    except (Clash, Unreadable) as problem:
        return isinstance(problem, Unreadable)
    return probe(model.claim, model.assumptions, seed=trial.seed) is not False


def _clash(trial: Trial, place: Place, workshop: Workshop) -> Diagnosis | None:
    link, clash = trial.link, trial.problem
    assert isinstance(clash, Clash)
    if link.context.objection() and Cue.DISOWNS.within(link.context.objection() or ""):
        return undecided(f'the shapes clash, but the text says "{link.context.objection()}"')
    is_elsewhere = clash.in_definition or (clash.tree and not place.is_first and clash.tree.end <= link.left.span.end)
    if trial.failed and (clash.in_definition or (place.restates and clash.tree is None)):
        return None  # it is the old meaning of a name that does not fit
    if not is_firm(clash) and (is_elsewhere or _fits_alone(trial)):
        return None
    is_afresh = any(FORGET in model.reading.describe() for model in trial.failed)
    repair = None
    left, right = (*trial.setting.trees, None, None)[:2]
    is_between_equals = (
        place.is_bypassed and left and right and right.letters <= trial.setting.scope.reached_letters(left)
    )
    if is_afresh or not (is_firm(clash) or is_between_equals):
        if trial.failed or trial.unknown or not trial.setting.evidence:
            return None
        if (repair := workshop.repair(link, trial.setting, frozenset(), telling=True)) is None:
            return None
    return Diagnosis(verdicts.ill_formed(f"The shapes clash: {clash}."), repair=repair)


def _is_worked_out(trial: Trial) -> bool:
    right = trial.link.right.tree
    return is_operator(trial.link.left.tree) and right is not None and bool(right.letters - {r"\mathbf{0}"})


def _open(trial: Trial, model: Model, known: Unknowns, place: Place) -> Diagnosis:
    link = trial.link
    if (
        place.is_first
        and not place.restates
        and not known.is_nested
        and not place.is_solving
        and not is_operator(link.left.tree)
    ):
        return _condition(trial, known)
    role = Role.CONDITION if place.is_first and not place.restates and not is_operator(link.left.tree) else Role.CLAIM
    unsaid = sorted(known.lopsided - known.declared) or sorted(known.opaque - known.declared)
    if model.world.doubts:
        found = undecided(f"the sides differ, but {model.world.doubts[0]}")
    elif unsaid:
        found = undecided(f"the sides differ, but the note gives no formula for {unsaid[0]}", f"${unsaid[0]} = …$")
    elif place.is_solving:
        found = undecided("it does not follow from the equation before it alone")
    else:
        names = ", ".join(sorted((known.left | known.right) - known.declared))
        hint = rf"${names} \in \mathbb{{R}}$" if names else None
        found = undecided("it is no identity, but it may be a condition, or rest on one that is not in symbols", hint)
    return replace(found, role=role)
