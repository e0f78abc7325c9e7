"""Whether a link's failure shows a slip, or only that the note has left something unsaid."""

from __future__ import annotations

from dataclasses import dataclass

from derive.judge import judge, probe
from derive.language.build import equal
from derive.language.expr import ONE, Comparison, Kind, Relation, relate
from derive.language.statements import FreeOf
from derive.reader.links.evidence import Unknowns, is_operator, unknowns
from derive.reader.links.premises import CONSTRAINTS
from derive.reader.links.trial import Trial
from derive.reader.meaning.definitions import SOLVED_FOR, TABLES, VALUES
from derive.reader.meaning.facts import real_symbols
from derive.reader.meaning.models import Model
from derive.reader.meaning.names import UNHAT
from derive.reader.meaning.symbols import FORGET
from derive.reader.meaning.world import Clash
from derive.reader.prose.cues import Cue

_RECENT = 700  # characters within which a value such as x = 2 is still the one meant
FLIPPED: dict[str, Comparison] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


@dataclass(frozen=True)
class Place:
    """Where a link stands in its chain and its note."""

    is_first: bool
    is_bypassed: bool = False  # the next row equals the one before this
    restates: bool = False  # its left side is a name that has a definition
    is_solving: bool = False  # an equation is being solved, and this one comes straight after it


def most_telling(trial: Trial) -> Model:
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


def is_constraint(trial: Trial, model: Model, known: Unknowns, place: Place) -> bool:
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


def is_closed(trial: Trial, model: Model, known: Unknowns, place: Place) -> bool:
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
        is_at_point = link.left.tree is not None and any(part.kind == "call" for part in link.left.tree.parts)
        if is_at_point and known.all_declared:
            return known.is_nested
        return not known.lopsided and (
            known.all_declared or is_worked_out or bool(Cue.CONCLUDES.within(link.context.lead))
        )
    is_bare = any(side.tree and side.tree.core.kind == "name" for side in (link.left, link.right))
    if is_operator(link.right.tree) and not is_bare and known.all_declared:
        return not known.opaque
    return known.all_declared and known.is_nested and not (is_bare and known.lopsided)


def is_reversed(trial: Trial, model: Model) -> bool:
    """An inequality whose opposite always holds is no condition, and no bound that rests on something unsaid."""
    claim = model.claim
    if not isinstance(claim, Relation) or claim.comparison not in FLIPPED or not claim.free_symbols:
        return False
    opposite = relate(FLIPPED[claim.comparison], claim.left, claim.right)
    is_tie = probe(equal(claim.left, claim.right), model.assumptions, seed=trial.seed)
    is_likely = not is_tie and probe(opposite, model.assumptions, seed=trial.seed)
    return bool(is_likely) and judge(opposite, model.assumptions, seed=trial.seed).verdict.holds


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
