"""What to say of a link that holds under no reading: an error, a condition, a name for something, or undecided."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from derive import judge as verdicts
from derive.judge import Judgement, judge, probe
from derive.language.build import equal
from derive.language.expr import ONE, Comparison, Kind, Relation, relate
from derive.language.printing import to_unicode
from derive.language.statements import Expansion, FreeOf, Proportional, UpToConstant
from derive.reader.links.evidence import Unknowns, dropped_terms, is_operator, unknowns
from derive.reader.links.premises import CONSTRAINTS
from derive.reader.links.repairs import Repair, Workshop
from derive.reader.links.rescues import find_rescue
from derive.reader.links.trial import Trial
from derive.reader.meaning.definitions import FOLDED, RECALL, SOLVED_FOR, TABLES, VALUES
from derive.reader.meaning.facts import real_symbols
from derive.reader.meaning.models import Model
from derive.reader.meaning.names import UNHAT
from derive.reader.meaning.symbols import FORGET
from derive.reader.meaning.world import Clash
from derive.reader.prose.cues import INLINE, Cue
from derive.reader.reading import Alternative, Unreadable
from derive.reader.syntax.tree import Tree

_LATEX = re.compile(r"^(?!`).*(\\|[_^]\{)|^\{\w\}")  # what stands in backticks is quoted as typed
_RECENT = 700  # characters within which a value such as x = 2 is still the one meant
_SENTENCE_OPENERS = ("a", "an", "the", "it", "its", "only", "this", "with", "words", "conditioning")
FLIPPED: dict[str, Comparison] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Role(Enum):
    CLAIM = auto()
    CONDITION = auto()
    NAMING = auto()


@dataclass(frozen=True)
class Place:
    """Where a link stands in its chain and its note."""

    is_first: bool
    is_bypassed: bool = False  # the next row equals the one before this
    restates: bool = False  # its left side is a name that has a definition
    is_solving: bool = False  # an equation is being solved, and this one comes straight after it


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
    link = trial.link
    if (
        isinstance(trial.problem, Clash)
        and not trial.doubtful
        and (clash := _clash(trial, trial.problem, place, workshop))
    ):
        return clash
    if not trial.failed:
        return _not_evaluated(trial, place)
    model = _most_telling(trial)
    known = unknowns(model)
    if (
        link.comparison == "="
        and unknowns(trial.failed[0]).names_left
        and (place.is_first or _is_quantity(link.left.tree))
    ):
        if known.names_left or not known.is_nested or trial.doubtful:
            return NAMING
    if place.is_first and link.context.imposes() and not _is_worked_out(trial, place):
        return CONDITION
    if _is_constraint(trial, model, known, place):
        return _condition(trial, known)
    if words := link.context.objection():
        if not (link.comparison == "≈" or _has_weaker_claim(trial)) or Cue.DISOWNS.within(words):
            return undecided(f'the sides differ, but the text says "{words}"')
    if rescue := find_rescue(model, trial.seed):
        if rescue.granted:
            return Diagnosis(judge(model.claim, [*model.assumptions, *rescue.statements], seed=trial.seed))
        if not rescue.excluded:
            return undecided(f"it holds {rescue}", rescue.hint)
    elif trial.doubtful:
        return _doubtful(trial.doubtful)
    if clause := _vague_restriction(trial, model):
        return undecided(f'the sides differ in general, but the text says "{clause}"')
    if link.left.tree and link.right.tree and (dropped := dropped_terms(link.left.tree, link.right.tree)):
        # A term that is simply left out is more often known to vanish than forgotten.
        if link.comparison == "=" and (not known.all_declared or Cue.VANISHES.within(link.context.around)):
            term = " ".join(workshop.document.text[dropped[0].start : dropped[0].end].split())
            return undecided("it holds only if the terms left out add up to 0", f"suppose ${term} = 0$")
    if trial.cut_short:
        return undecided("the sides differ as usually read, and trying the other readings is too much work")
    if any(Alternative(RECALL) in other.reading.taken for other in trial.failed[:1]):
        return undecided("the sides differ, but only if definitions from far above still stand")
    untried = {part.words for part in trial.unknown.reading.taken} if trial.unknown else set()
    if trial.unknown and not rescue and (not untried or untried & {words for words, _ in link.conditions}):
        return undecided(
            f"it could not be tried {'with ' + ' and '.join(sorted(untried)) if untried else 'as written'}"
        )
    is_reversed = _is_reversed(trial, model)
    is_sure = _is_closed(trial, model, known, place) or (rescue is not None and known.is_nested) or is_reversed
    repair = None
    if not is_sure and _is_worth_mending(known, place):
        repair = workshop.repair(link, trial.setting, model.reading.taken, telling=True)
        # Exchanging a symbol also mends a true step that puts in what an unknown stands for.
        is_weak = bool(model.world.doubts or known.opaque - known.declared or known.left - known.right - known.declared)
        repair = None if repair and repair.edit.kind == "symbol" and is_weak else repair
    if not (is_sure or repair):
        return _open(trial, model, known, place)
    judgement = confirmed(model, judge(model.claim, model.assumptions, seed=trial.seed))
    if rescue and judgement.verdict.is_error:
        judgement = verdicts.annotated(judgement, f"It holds {rescue}.")
    return Diagnosis(judgement, repair=repair, taken=model.reading.taken, is_reversed=is_reversed)


def _is_reversed(trial: Trial, model: Model) -> bool:
    """An inequality whose opposite always holds is no condition, and no bound that rests on something unsaid."""
    claim = model.claim
    if not isinstance(claim, Relation) or claim.comparison not in FLIPPED or not claim.free_symbols:
        return False
    opposite = relate(FLIPPED[claim.comparison], claim.left, claim.right)
    is_tie = probe(equal(claim.left, claim.right), model.assumptions, seed=trial.seed)
    is_likely = not is_tie and probe(opposite, model.assumptions, seed=trial.seed)
    return bool(is_likely) and judge(opposite, model.assumptions, seed=trial.seed).verdict.holds


def _condition(trial: Trial, known: Unknowns) -> Diagnosis:
    """After "then", an equation between declared symbols is not offered as a condition, though it can only be one."""
    if known.all_declared and Cue.THEN.within(trial.link.context.lead[-24:]) and not is_operator(trial.link.left.tree):
        found = undecided("it is no identity, but it may rest on a condition that is not in symbols")
        return replace(found, role=Role.CONDITION)
    return CONDITION


def _doubtful(model: Model) -> Diagnosis:
    if model.demoted:
        return undecided(f"it holds only if {model.demoted[0]} is a scalar", rf"${model.demoted[0]} \in \mathbb{{R}}$")
    return undecided(f"it holds only with {model.reading.describe()}")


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


def is_firm(clash: Clash) -> bool:
    """Whether the shapes that clash are all the note's own words, and recent."""
    world = clash.world
    if world is None or any(not known.moment.is_fresh(world.scope.now) for known in world.unfolded):
        return False
    if any(ONE not in pair and bool(pair[0].free_symbols) != bool(pair[1].free_symbols) for pair in clash.sizes):
        return False  # an example with n = 2
    if Cue.RESTRICTS.within(world.context.lead) and all(ONE not in pair for pair in clash.sizes):
        return False  # the case may be one in which the sizes agree
    uses = list(world.uses.values())
    shaped = [use for use in uses if not use.symbol.is_scalar]
    is_stated = all(
        use.declaration and use.declaration.firm and use.declaration.moment.is_fresh(world.scope.now) for use in shaped
    )
    guessed = [pattern for pattern in world.open_ranks if pattern != "I" and not world.knows("kind", pattern)]
    is_partial = any(use.pattern in guessed and not use.declaration for use in uses if use.symbol.kind is Kind.REAL)
    return is_stated and not is_partial and not any(pattern.endswith("()") for pattern in guessed)


def _clash(trial: Trial, clash: Clash, place: Place, workshop: Workshop) -> Diagnosis | None:
    link = trial.link
    if link.context.objection() and Cue.DISOWNS.within(link.context.objection() or ""):
        return undecided(f'the shapes clash, but the text says "{link.context.objection()}"')
    if clash.in_definition and (trial.failed or not is_firm(clash)):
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


def _most_telling(trial: Trial) -> Model:
    """The failing reading that leaves least unknown: with the rules of probability, the values or the premise."""
    usual = trial.failed[0]
    premises = {words for words, group in trial.link.conditions if group[0].premise}
    best = usual
    for model in trial.failed[1:]:
        extra = {part.words for part in model.reading.taken - usual.reading.taken}
        now = model.world.scope.now
        if extra == {VALUES} and all(known.moment.is_fresh(now, _RECENT) for known in model.world.unfolded):
            is_better = len(unknowns(model).lopsided) < len(unknowns(best).lopsided)
        elif extra == {CONSTRAINTS}:
            is_better = best is usual
        elif len(extra & premises) == 1 and extra <= premises | {UNHAT, SOLVED_FOR}:
            is_better = len(model.reading.taken) > len(best.reading.taken)
        else:
            is_better = len(model.world.doubts) == 0 < len(best.world.doubts) and extra <= {
                TABLES,
                "the optima themselves compared",
            }
        best = model if is_better else best
    return best


def _is_worked_out(trial: Trial, place: Place) -> bool:
    right = trial.link.right.tree
    return is_operator(trial.link.left.tree) and right is not None and bool(right.letters - {r"\mathbf{0}"})


def _is_constraint(trial: Trial, model: Model, known: Unknowns, place: Place) -> bool:
    """∇f = 0, uᵀu = 1, x > 0: one side is a constant, and the other is not."""
    link = trial.link
    if link.comparison in FLIPPED or link.comparison == "!=":
        return place.is_first and not (known.left and known.left == known.right) and bool(known.left | known.right)
    if link.comparison != "=" or bool(known.left) == bool(known.right):
        return False
    constant, varying = (link.right, model.left) if known.left else (link.left, model.right)
    is_zero = constant.tree is not None and constant.tree.key in ("0", r"\mathbf{0}")
    is_at_point = is_operator(link.left.tree) and not known.all_declared
    if not (is_zero or is_at_point) and (not place.is_first or is_operator(link.left.tree) or place.is_solving):
        return False
    return not probe(
        FreeOf(varying, tuple(sorted(real_symbols(varying), key=str))), model.assumptions, seed=trial.seed
    ) or bool(known.opaque)


def _is_closed(trial: Trial, model: Model, known: Unknowns, place: Place) -> bool:
    link, world = trial.link, model.world
    if any(side.side and side.side.uncertain for side in (link.left, link.right)):
        return False
    if place.is_bypassed and known.is_nested and known.right - known.left <= known.declared:
        return True
    if world.doubts or known.opaque - known.declared:
        return False
    is_stale = any(not used.moment.is_fresh(world.scope.now) for used in world.unfolded)
    is_stale = (is_stale or FORGET in model.reading.describe()) and not is_operator(link.left.tree)
    if is_stale and len({side.free_letters - {"n", "m", "N"} for side in trial.setting.trees}) > 1:
        return False  # it takes what was said long ago to relate the letters of one side to those of the other
    if not known.left and not known.right:
        return True
    if link.comparison in FLIPPED:
        return known.all_declared and not place.is_first and known.is_nested
    if is_operator(link.left.tree) and known.lopsided.isdisjoint(known.opaque):
        is_mean = link.left.tree is not None and not link.left.tree.has("derivative", "integral", "limit")
        return known.all_declared or (known.right <= known.left and not (is_mean and known.lopsided - known.declared))
    if not place.is_first:
        return not known.lopsided or (known.lopsided <= known.declared and known.is_nested)
    if place.is_solving:
        return False
    if link.comparison == "~":
        return known.right <= known.left
    if TABLES in model.reading.describe():
        return not known.lopsided
    if place.restates:
        bodies = [used.body.tree for used in world.unfolded[:1] if used.body.tree]
        is_worked_out = any(body.has("integral", "reduction", "limit", "derivative") for body in bodies)
        is_worked_out &= link.right.tree is not None and not link.right.tree.has("integral", "reduction")
        return not known.lopsided and (
            known.all_declared or is_worked_out or bool(Cue.CONCLUDES.within(link.context.lead))
        )
    is_bare = any(side.tree and side.tree.core.kind == "name" for side in (link.left, link.right))
    if is_operator(link.right.tree) and not is_bare and known.all_declared:
        return not known.opaque
    return known.all_declared and known.is_nested and not (is_bare and known.lopsided)


def _is_worth_mending(known: Unknowns, place: Place) -> bool:
    """One edit changes one symbol at most."""
    return place.is_solving or (
        len(known.right - known.left) <= 1 and bool(known.left & known.right or not known.right)
    )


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
