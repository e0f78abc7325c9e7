"""Simple facts that a note may have left unsaid, tried one at a time on a link that fails."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations

from derive.judge import judge
from derive.language import build
from derive.language.expr import ONE, Kind, Statement, Symbol
from derive.language.printing import text
from derive.language.statements import Quality
from derive.reader.compare.bench import Bench, Way
from derive.reader.meaning import facts
from derive.reader.meaning.definitions import PROBABILITIES
from derive.reader.meaning.models import Model
from derive.reader.meaning.world import Use
from derive.reader.outline.roles import INEQUALITIES
from derive.reader.prose.lexicon import Trait
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, number, over

_FOR_A_VERDICT = 400  # the effort of about ten quick looks
# The words of a hint that declares each quality.
_QUALITIES = {
    Quality.SYMMETRIC: "symmetric",
    Quality.POSITIVE: "positive",
    Quality.ORTHONORMAL: "orthonormal",
    Quality.BINARY: "binary",
    Quality.SIGN: "is -1 or +1",
    Quality.SUMS_TO_ONE: "sums to one",
    Quality.ONE_HOT: "one-hot",
    Quality.DIAGONAL: "diagonal",
    Quality.POSITIVE_DEFINITE: "positive definite",
    Quality.PROBABILITY: "is a probability",
    Quality.NONNEGATIVE: "non-negative",
}
_DISCRETE = (Quality.BINARY, Quality.SIGN, Quality.ONE_HOT)
_OF_SQUARE_MATRICES: dict[str, Callable[[Symbol], Statement]] = {
    "{0}^2 = {0}": lambda matrix: build.equal(matrix * matrix, matrix),
    "{0}^T = -{0}": lambda matrix: build.equal(matrix.T, -matrix),
}


@dataclass(frozen=True)
class Premise:
    """It is about `uses`, and is a `quality` of them if it has one."""

    statements: tuple[Statement, ...]
    hint: str
    uses: tuple[Use, ...]
    quality: Quality | None = None

    @property
    def is_usual(self) -> bool:
        return not self.uses or self.quality in (Quality.SYMMETRIC, Quality.POSITIVE, Quality.SUMS_TO_ONE)

    def __str__(self) -> str:
        return " and ".join(map(text, self.statements))


def find_premise(bench: Bench, model: Model, *, only_said: bool = False) -> Premise | None:
    for premise in _candidates(bench, model):
        if bench.effort.is_spent:
            break
        if only_said and not (
            premise.uses and all(use.declaration and premise.quality in use.declaration.guesses for use in premise.uses)
        ):
            continue
        assumptions = [*model.assumptions, *premise.statements]
        if bench.look(model.claim, assumptions):
            is_trivial = (
                model.left.free_symbols
                and model.right.free_symbols
                and bench.look(build.equal(build.norm(model.left), 0), assumptions)
            )
            if not is_trivial and _is_enough(bench, model, assumptions):
                return premise
    return None


def _is_enough(bench: Bench, model: Model, assumptions: list[Statement]) -> bool:
    """Where a quick look misses the fault itself, it passes any premise, and only the judge can tell them apart."""
    if not bench.look(model.claim, model.assumptions):
        return True
    bench.effort.left -= _FOR_A_VERDICT
    return judge(model.claim, assumptions, seed=bench.seed).verdict.holds


def holds_for_weights(bench: Bench, way: Way) -> bool:
    """Of an inequality. A function with no formula is drawn from all functions, though it may count or weigh things."""
    if not bench.trees or bench.comparison not in INEQUALITIES:
        return False
    factors = (
        {own.key: own for part in side.walk() if part.kind == "mul" for own in part.parts} for side in bench.trees
    )
    left, right = factors
    calls = (own for key, own in left.items() if key in right and own.kind == "call")
    weights = {own.key for own in calls if own.parts[0].text not in (*bench.scope.definitions, *PROBABILITIES)}

    def in_range(part: Tree) -> Tree | None:
        if part.kind == "call" and part.parts[0].text in ("P", r"\mathbb{P}"):
            return over("function", over("list"), part, number(1), text="min")
        return over("function", over("list"), part, text="abs") if part.key in weights else None

    one, other = (Phrase.fixed(side.rewrite(in_range)) for side in bench.trees)
    is_changed = any(in_range(part) for side in bench.trees for part in side.walk())
    model = replace(bench, left=one, right=other).model(way) if is_changed else None
    return isinstance(model, Model) and bool(bench.look(model.claim, model.assumptions))


def _is_continuous(use: Use) -> bool:
    said = use.declaration
    return said is not None and not {*said.traits, *said.guesses}.isdisjoint(
        (Quality.POSITIVE, Quality.PROBABILITY, Trait.BOUNDED)
    )


def _candidates(bench: Bench, model: Model) -> Iterator[Premise]:
    """What the prose may have said comes first."""
    world, change = model.world, bench.change
    letters = bench.scope.reached_letters(change.left, change.right) if change else world.setting.letters
    uses = [use for use in world.uses.values() if use.symbol in model.claim.free_symbols]
    if len(free := [use.symbol for use in uses if use.symbol.kind is Kind.INDEX and not use.symbol.axes]) == 2:
        for relate, sign in ((build.equal, "="), (build.unequal, r"\neq")):
            yield Premise((relate(*free),), f"suppose ${free[0].name} {sign} {free[1].name}$", ())
    for use in (own for own in uses if own.declaration and Trait.FACTOR in own.declaration.traits):
        is_square = build.equal(use.symbol * use.symbol.T, build.identity(use.symbol.shape[0]))
        yield Premise((is_square,), f"${use.name.key}$ orthogonal", (use,), Quality.ORTHONORMAL)
    uses = [use for use in uses if use.symbol.kind is Kind.REAL and use.name.text in letters]
    said = [
        quality for quality in _QUALITIES if any(use.declaration and quality in use.declaration.guesses for use in uses)
    ]
    for quality in dict.fromkeys((*said, *list(_QUALITIES)[:8])):
        fitting = [
            use
            for use in uses
            if quality not in facts.qualities_of(world, use) and facts.as_properties(quality, use.symbol)
        ]
        if quality in _DISCRETE and quality not in said:
            fitting = [use for use in fitting if ONE in use.symbol.shape and not _is_continuous(use)]
        if quality is Quality.ORTHONORMAL:  # a definite matrix would be the identity
            fitting = [use for use in fitting if Quality.POSITIVE_DEFINITE not in facts.qualities_of(world, use)]
        is_shared = len(fitting) > 1 and (quality not in _DISCRETE or quality in said)
        for group in [*([use] for use in fitting), *([fitting] if is_shared else [])]:
            statements = tuple(statement for use in group for statement in facts.as_properties(quality, use.symbol))
            yield Premise(
                statements, ", ".join(f"${use.name.key}$ {_QUALITIES[quality]}" for use in group), tuple(group), quality
            )
    plain = [use for use in uses if not use.symbol.axes]
    squares = [use for use in plain if use.symbol.is_square and not use.symbol.is_scalar]
    for use in uses:
        if use in squares:
            yield from (
                Premise((make(use.symbol),), f"suppose ${hint.format(use.name.key)}$", (use,))
                for hint, make in _OF_SQUARE_MATRICES.items()
            )
        elif use.symbol.is_scalar and use in plain and not _is_continuous(use):
            yield Premise((use.symbol < 0,), f"${use.name.key} < 0$", (use,))
        elif len(use.symbol.axes) == 1:
            i = build.index("i", use.symbol.axes[0])
            yield Premise(
                (build.equal(build.total(use.symbol[i], i), 0),), rf"suppose $\sum_i {use.name.text}_i = 0$", (use,)
            )
    for one, other in combinations(plain, 2):
        a, b, names = one.symbol, other.symbol, (one.name.key, other.name.key)
        if a.shape == b.shape and one in squares:
            yield Premise((build.equal(a * b, b * a),), "suppose ${0} {1} = {1} {0}$".format(*names), (one, other))
        elif a.shape == b.shape and a.shape[0] != ONE == a.shape[1]:
            yield Premise((build.equal(a.T * b, 0),), "suppose ${}^T {} = 0$".format(*names), (one, other))
