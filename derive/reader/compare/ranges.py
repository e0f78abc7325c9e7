"""A link may hold for most values, and fail at some that the note allows or even gives."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.judge import Judgement, Verdict, judge
from derive.language.build import equal
from derive.language.calculus import Arbitrary, Reduction
from derive.language.definitions import substitute, unfold
from derive.language.expr import ONE, ZERO, Expr, Kind, Number, Relation, Statement, linear_terms
from derive.language.printing import text
from derive.language.statements import SQUARE_QUALITIES, Property, Quality
from derive.reader.compare import counts, ends
from derive.reader.compare.bench import Bench, Way
from derive.reader.compare.omissions import left_out
from derive.reader.meaning import laws
from derive.reader.meaning.definitions import VALUES
from derive.reader.meaning.domains import ANYTHING_ELSEWHERE
from derive.reader.meaning.models import Model
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.scope import Equation, Remark
from derive.reader.meaning.world import Use
from derive.reader.outline.roles import INEQUALITIES
from derive.reader.outline.signs import sign_of
from derive.reader.prose.lexicon import Trait
from derive.reader.reading import Alternative, Standing
from derive.reader.syntax.tree import Tree

_MOST_ROOM = 4  # as a term or a factor of a bound that trials alone may confirm
_RANGED = (Trait.BOUNDED, Trait.RANGED)
_LARGE = 10  # as a number anywhere in one


def leaves_a_domain(bench: Bench, way: Way, model: Model) -> bool:
    """Whether a side depends on what a function is outside the range that its formula was given for."""
    if ANYTHING_ELSEWHERE not in model.reading.offered:
        return False
    general = bench.model(replace(way, taken=way.taken | {ANYTHING_ELSEWHERE}), model)
    if not isinstance(general, Model):
        return True
    pairs = ((model.left, general.left), (model.right, general.right))
    return not all(own == other or bench.look(equal(own, other), general.assumptions) for own, other in pairs)


def narrower_range(bench: Bench, way: Way, model: Model, judgement: Judgement) -> str | None:
    """Words that complete "It holds only …", for a link that the judge has confirmed."""
    found = (
        _side_conditions(bench, model, judgement),
        _of_matrices(way, model, judgement),
        _values(bench, way, model, judgement),
        ends.avoided(bench, model, judgement),
        counts.avoided(bench, model),
    )
    return next((words for each in found for words in each), None)


def is_beyond_trials(model: Model, judgement: Judgement) -> bool:
    """Whether a bound with no proof has more room than trials can use up. The harmonic sum passes 10 at n = 12,367."""
    claim = model.claim
    if judgement.verdict is Verdict.PROVED or not (_is_order(claim) and claim.free_symbols):
        return False
    sides = (side for side in (model.left, model.right) if side.is_scalar)
    room = 1 if _may_grow_with_size(claim) else _MOST_ROOM
    is_roomy = any(abs(factor) > room for side in sides for factor in linear_terms(side).values())
    return is_roomy or any(isinstance(part, Number) and abs(part.value) >= _LARGE for part in claim.walk())


def _may_grow_with_size(claim: Statement) -> bool:
    """A sum or a matrix norm may outgrow any constant, at a size that no trial has: ‖A‖_F ≤ 3‖A‖₂ holds up to 9."""
    parts = list(unfold(claim).walk())
    is_large = any(isinstance(part, Reduction) or (isinstance(part, Expr) and ONE not in part.shape) for part in parts)
    has_size = any(symbol.kind is Kind.SIZE for symbol in claim.free_symbols)
    return is_large and has_size and not any(isinstance(part, Arbitrary) for part in parts)


def _is_any_real(use: Use, now: Origin) -> bool:
    """Or any count, 0 included."""
    if (said := use.declaration) is None or not said.origin.is_close(now, 0):
        return False
    if use.symbol.kind is Kind.COUNT and Quality.NONNEGATIVE in said.traits:
        return True
    is_ranged = (said.firm and said.rank == 0) or not said.traits.keys().isdisjoint(_RANGED)
    return is_ranged and said.traits.keys().isdisjoint(Quality)


def _is_order(statement: Statement) -> bool:
    return isinstance(statement, Relation) and statement.comparison in INEQUALITIES


def _side_conditions(bench: Bench, model: Model, judgement: Judgement) -> Iterator[str]:
    """One is a blemish only where the note has just said that the symbol ranges further."""
    free = {use.symbol for use in model.world.uses.values() if _is_any_real(use, bench.scope.now)}
    for condition in judgement.conditions:
        is_order = _is_order(condition)
        is_order |= isinstance(condition, Property) and condition.quality in (Quality.POSITIVE, Quality.NONNEGATIVE)
        is_unstated = is_order and condition not in model.assumptions and condition.free_symbols <= free
        if _has_a_chance_to_fail(bench, model, condition):
            yield f"where {text(condition)}"
        if is_unstated and bench.look(condition, model.assumptions) is False:
            yield f"where {text(condition)}"


def _has_a_chance_to_fail(bench: Bench, model: Model, condition: Statement) -> bool:
    """Who divides by a real number says that it is not 0. A count that is drawn, or a bit, often is."""
    for use in (own for own in model.world.uses.values() if {own.symbol} == condition.free_symbols):
        law, said = bench.scope.laws.get(use.name.key), use.declaration
        family = laws.family_of(law.named) if law and law.named else None
        is_discrete = bool(family and family.is_discrete) or bool(said and Quality.BINARY in said.traits)
        if is_discrete and use.symbol.is_scalar and not use.symbol.axes and condition not in model.assumptions:
            return bench.look(substitute(condition, {use.symbol: ZERO}), []) is False
    return False


def _of_matrices(way: Way, model: Model, judgement: Judgement) -> Iterator[str]:
    """Any quality of a matrix just described must be stated.

    Who writes an inverse says that there is one, unless the note says more of the matrix than the link used.
    """
    needed = [own for own in judgement.conditions if isinstance(own, Property) and own.quality in SQUARE_QUALITIES]
    if not (needed := [own for own in needed if own not in model.assumptions]):
        return
    world, now = model.world, model.world.scope.now
    trees = [*world.setting.trees, *world.unfolded_bodies()]
    is_inverted = any(_is_inverse(part) for tree in trees for part in tree.walk())
    is_inverted &= not world.context.describes_in_words()
    omitted = {name for _, about in left_out(world, way.equations) for name in about}
    doubted = {use.symbol for use in world.uses.values() if use.name.text in omitted}
    used = {known.origin.place for known in way.equations}
    unused = [own for own in world.scope.conditions if own.comparison == "=" and own.origin.place not in used]
    said_of: list[Equation | Remark] = [*unused, *(own for own in world.scope.remarks.values() if not own.is_notation)]
    spoken_of = {name for own in said_of if own.origin.is_close(now, 0) for name in own.letters}
    regular = (Quality.INVERTIBLE, Quality.POSITIVE_DEFINITE)
    vouched_for = {name for own, tree, _ in world.scope.properties if own in regular for name in tree.letters}
    for use in world.uses.values():
        if (said := use.declaration) and not use.symbol.is_scalar:
            recent = [at for at in (said.origin, *said.traits.values()) if at.is_close(now, 0)]
            is_contested = world.scope.unread_words(use.name) in recent or use.name.text in spoken_of
            is_contested |= Quality.INVERTIBLE in said.denied
            if recent and ((is_contested and use.name.text not in vouched_for) or not is_inverted):
                doubted.add(use.symbol)
    yield from (f"if {text(own)}" for own in needed if own.free_symbols & doubted)


def _is_inverse(part: Tree) -> bool:
    """Or a determinant, or a negative power such as −T."""
    is_negative = part.kind == "pow" and part.parts[1].core.key.startswith(("-", "div(-", "mul(-"))
    return is_negative or sign_of(part) in ("det", "logdet", "absolute value")


def _values(bench: Bench, way: Way, model: Model, judgement: Judgement) -> Iterator[str]:
    """A link that holds only for some values must hold for those that the note has just given, or else allows."""
    scope = bench.scope
    is_partial = judgement.diverges or not {*judgement.conditions} <= {*model.assumptions}
    values = [known for name in sorted(model.world.setting.letters) for known in scope.definitions_of(name)]
    given = [known for known in values if known.head.is_letter and known.origin.is_close(scope.now, 1)]
    if is_partial and (given := [known for known in given if known not in model.world.unfolded]):
        readings = {Alternative(VALUES, standing) for standing in (Standing.ORDINARY, Standing.DOUBTFUL)}
        exact = bench.model(replace(way, abstract=False, taken=way.taken | readings))
        judgement = judge(exact.claim, exact.assumptions, seed=bench.seed) if isinstance(exact, Model) else judgement
        if not judgement.verdict.holds:
            yield f"for other values of {given[0].name.key}"
    if judgement.diverges:
        yield "where it converges"
