"""The assumptions that authors most often leave unsaid, tried one at a time on a link that fails."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from derive.judge import judge
from derive.language import build
from derive.language.expr import ONE, Kind, Relation, Statement
from derive.language.printing import text
from derive.language.statements import Property, Quality
from derive.reader.effort import FOR_EVIDENCE, Effort
from derive.reader.meaning import facts
from derive.reader.meaning.models import Model
from derive.reader.meaning.world import Use
from derive.reader.prose import cues
from derive.reader.prose.cues import Cue

# Each quality, the letters that it is usual for (any, if empty), and the words of a hint that declares it.
_USUAL = (
    (Quality.SYMMETRIC, "", "symmetric"),
    (Quality.POSITIVE, "", "positive"),
    (Quality.ORTHONORMAL, "U V Q W P R u v w e q", "orthonormal"),
    (Quality.BINARY, "y t z", "binary"),
    (Quality.SIGN, "y t", "is -1 or +1"),
    (Quality.SUMS_TO_ONE, r"p q w y t r \pi \alpha \gamma \phi \lambda \beta \theta \omega", "sums to one"),
    (Quality.ONE_HOT, "y t z", "one-hot"),
    (Quality.DIAGONAL, r"D \Lambda \Sigma S W", "diagonal"),
)


@dataclass(frozen=True)
class Rescue:
    """`granted` says that the prose hints at it; `excluded`, that the note declares the symbol without it."""

    statements: tuple[Statement, ...]
    hint: str | None
    granted: bool = False
    excluded: bool = False

    def __str__(self) -> str:
        """Completes "it holds ...". Positive values are often more than a link needs."""
        is_ample = any(isinstance(part, Property) and part.quality is Quality.POSITIVE for part in self.statements)
        return f"{'if' if is_ample else 'only if'} {' and '.join(map(text, self.statements))}"


def find_rescue(model: Model, seed: int) -> Rescue | None:
    effort = Effort(FOR_EVIDENCE)
    for rescue in takewhile(lambda _: not effort.is_spent, _candidates(model)):
        assumptions = [*model.assumptions, *rescue.statements]
        if effort.probe(model.claim, assumptions, seed) and not _leaves_nothing(model, rescue, effort, seed):
            # A quick look may have seen only the smallest sizes.
            if not judge(model.claim, assumptions, seed=seed).verdict.is_error:
                return rescue
    return None


def _leaves_nothing(model: Model, rescue: Rescue, effort: Effort, seed: int) -> bool:
    """Whether the link then says only 0 = 0, though neither side was written as 0."""
    if not (model.left.free_symbols and model.right.free_symbols):
        return False
    is_zero = build.equal(build.norm(model.left), 0)
    return bool(effort.probe(is_zero, [*model.assumptions, *rescue.statements], seed))


def _candidates(model: Model) -> Iterator[Rescue]:
    world = model.world
    uses = [use for use in world.uses.values() if use.symbol in model.claim.free_symbols]
    yield from _index_cases(model, uses)
    equations = [known for known in model.assumptions if isinstance(known, Relation) and known.comparison == "="]
    tied = {symbol for equation in equations for symbol in equation.free_symbols}
    for quality, letters, words in _USUAL:
        fitting = [
            use
            for use in uses
            if use.symbol.kind is Kind.REAL and (not letters or use.name.text in letters.split())
            if quality is not Quality.ONE_HOT or use.symbol not in tied
            if quality not in facts.qualities_of(world, use) and facts.as_properties(quality, use.symbol)
        ]
        groups = [[use] for use in fitting] if quality is not Quality.POSITIVE or len(fitting) < 4 else []
        for group in groups + ([fitting] if len(fitting) > 1 else []):
            statements = tuple(statement for use in group for statement in facts.as_properties(quality, use.symbol))
            hint = ", ".join(f"${use.name.key}$ {words}" for use in group)
            yield Rescue(statements, hint, excluded=any(_is_excluded(model, use, quality) for use in group))
    for use in uses:
        if len(use.symbol.axes) == 1 and use.name.text in "xyz" and not use.declaration:
            i = build.index("i", use.symbol.axes[0])
            yield Rescue((build.equal(build.total(use.symbol[i], i), 0),), rf"$\sum_i {use.name.text}_i = 0$")


def _is_excluded(model: Model, use: Use, quality: Quality) -> bool:
    declared = use.declaration
    if declared is None or not declared.moment.is_fresh(model.world.scope.now):
        return False
    is_continuous = not declared.traits.isdisjoint((Quality.POSITIVE, Quality.PROBABILITY))
    if quality in declared.denied or (is_continuous and quality in (Quality.BINARY, Quality.SIGN)):
        return True
    # A word that was pinned to no symbol may still have been meant for this one.
    is_in_the_air = any(
        quality in traits and pattern.search(model.world.context.around) for pattern, traits in cues.TRAITS
    )
    constraints = [known for known in model.world.scope.conditions if known.comparison == "=" and not known.premise]
    is_in_the_air |= any(known.letters - {"I"} == {use.name.text} for known in constraints)
    is_pinned = any(quality in facts.qualities_of(model.world, other) for other in model.world.uses.values())
    return (
        declared.firm
        and (is_pinned or not is_in_the_air)
        and (quality is not Quality.POSITIVE or use.symbol.shape[1] == ONE)
    )


def _index_cases(model: Model, uses: list[Use]) -> Iterator[Rescue]:
    free = [use.symbol for use in uses if use.symbol.kind is Kind.INDEX and not use.symbol.axes]
    if len(free) == 2:
        clause = model.world.context.restriction() or ""
        is_other = bool(Cue.OTHER_INDEX.within(clause))
        is_same = bool(Cue.SAME_INDEX.within(clause)) and not is_other
        first, second = free
        cues_of_case = (Cue.SAME_INDEX, Cue.OTHER_INDEX, Cue.IS_A_CASE, Cue.RESTRICTS)
        words = f"{model.world.context.heading} {model.world.context.around}"
        has_cases = any(cue.within(words) for cue in cues_of_case) or any(c.case for c in model.world.scope.conditions)
        # An index that the left side lacks is left over, whatever cases there are.
        is_left_over = not clause and not {first, second} <= model.left.free_symbols
        excluded = is_left_over or (not has_cases and model.world.mentions("derivative", "entry", "expectation"))
        if not is_other:
            yield Rescue(
                (build.equal(first, second),), f"if ${first.name} = {second.name}$", granted=is_same, excluded=excluded
            )
        if not is_same:
            yield Rescue(
                (build.unequal(first, second),),
                rf"if ${first.name} \neq {second.name}$",
                granted=is_other,
                excluded=excluded,
            )
