"""A link under one reading, with shapes found for its undeclared symbols."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from derive.language.build import equal
from derive.language.calculus import Arbitrary
from derive.language.expr import Expr, ShapeError, Statement
from derive.reader.effort import FOR_READINGS
from derive.reader.meaning import claims, events, facts, indices, ranks, unmodelled
from derive.reader.meaning.claims import Link
from derive.reader.meaning.rules import RULES
from derive.reader.meaning.scope import Scope, pattern_of
from derive.reader.meaning.sizes import Sizes
from derive.reader.meaning.world import Clash, Guess, Retry, Setting, World
from derive.reader.prose.context import Context
from derive.reader.reading import Reading, Unreadable
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, letter

MOST_ATTEMPTS = 60  # for one choice of ranks
MOST_RANKINGS = 8
_FREE_OF_RANKS = (
    "kind",
    "indexed",
    "shaped",
    "rank",
    "only a size",
    "probabilities",
    "events summed",
    "solving",
    "decisions",
)
Result = TypeVar("Result")


@dataclass
class Model:
    claim: Statement
    left: Expr
    right: Expr
    world: World

    @property
    def assumptions(self) -> list[Statement]:
        return self.world.assumptions

    @property
    def reading(self) -> Reading:
        return self.world.reading

    @property
    def demoted(self) -> list[str]:
        """The symbols that had to be taken as scalars, though they are typed as vectors or matrices."""
        evidence = self.world.setting.evidence
        return [
            pattern.rstrip("_^.")
            for pattern, rank in self.world.guess.ranks.items()
            if evidence.get(pattern) and not rank
        ]


def setting_of(scope: Scope, context: Context, *phrases: Phrase, neighbours: tuple[Tree, ...] = ()) -> Setting:
    trees = tuple(phrase.tree for phrase in phrases if phrase.tree)
    return Setting(scope, context, trees, ranks.evidence((*neighbours, *trees)), RULES)


def model(
    link: Link, setting: Setting, reading: Reading, rankings: int = MOST_RANKINGS, like: Model | None = None
) -> Model:
    """`like` is the model of nearly the same link, whose shapes need not be found again."""
    if events.are_means(setting.parts):
        setting = replace(setting, trees=tuple(tree.rewrite(events.as_mean) for tree in setting.trees), has_tails=True)

    def attempt(world: World) -> Model:
        if any(equation.is_solved for equation in link.assumed):
            world.guess.learned["solving",] = setting.scope.reached_letters(
                *(tree for known in link.assumed for tree in known.trees)
            )
        if setting.evidence:
            world.guess.learned["shaped",] = True
        if any(equation.is_solved and equation.is_implicit for equation in link.assumed):
            world.learn("implicit")
        claim = claims.claim(world, link)
        unmodelled.refuse(world)
        for equation in link.assumed:
            statement = facts.statement_of(world, equation)
            calls = [part for part in statement.walk() if isinstance(part, Arbitrary)]
            if not (equation.is_solved or all(world.knows("regular", call.name) for call in calls)):
                raise Unreadable("a condition on a function with no formula cannot be met at random")
            world.assume(statement)
        _name_the_size(world)
        facts.assume_declared(world)
        return Model(claim.statement, claim.left, claim.right, world)

    try:
        if like is None:
            return settle(setting, reading, attempt, rankings)
        return _repeat(setting, reading, like.world.guess.copy(), attempt)
    except (Clash, Unreadable) as problem:
        problem.offered = reading.offered
        raise


def _name_the_size(world: World) -> None:
    """In det(cA) = cⁿ det A with A undeclared, n is its size."""
    sizes = world.guess.sizes
    unknown = {size: use.name for use in world.uses.values() for size in use.symbol.shape if sizes.is_unknown(size)}
    counts = [
        use.name
        for use in world.uses.values()
        if use.name.key in "ndmpkDN" and not (use.declaration and use.declaration.firm)
    ]
    for name in counts:
        for axis, (size, owner) in enumerate(unknown.items() if len(unknown) < 4 else ()):
            if owner.key != name.key and world.instead(
                f"{name.key} {'the' if len(unknown) == 1 else 'a' if not axis else 'another'} size of {owner.key}"
            ):
                world.unite(size, indices.size(world, letter(name.key)))
    if world.written_lengths and world.instead("no more entries than are written out"):
        for size, length in world.written_lengths.items():
            world.assume(equal(size, length))


def settle(
    setting: Setting, reading: Reading, attempt: Callable[[World], Result], rankings: int = MOST_RANKINGS
) -> Result:
    """The result under the likeliest ranks that fit. If none do, the clash under the likeliest is raised."""
    waiting: deque[dict[str, int]] = deque([{}])
    seen: list[dict[str, int]] = [{}]
    first: Clash | None = None
    lasting: dict[tuple[Hashable, ...], Any] = {}
    for _ in range(rankings):
        if not waiting or (first and setting.effort.is_spent):
            break
        chosen = waiting.popleft()
        try:
            return _repeat(
                setting,
                reading,
                Guess(Sizes(setting.letters | setting.scope.size_letters), chosen, dict(lasting)),
                attempt,
            )
        except Clash as clash:
            first = first or clash
            lasting = (
                {fact: value for fact, value in clash.world.guess.learned.items() if fact[0] in _FREE_OF_RANKS}
                if clash.world
                else {}
            )
            for other in _other_rankings(setting, chosen, clash):
                if other not in seen:
                    seen.append(other)
                    waiting.append(other)
        except Unreadable:
            if first is None:
                raise
    assert first
    raise first


def _repeat(setting: Setting, reading: Reading, guess: Guess, attempt: Callable[[World], Result]) -> Result:
    for _ in range(MOST_ATTEMPTS):
        if setting.effort.left < -FOR_READINGS:
            raise Unreadable("finding the shapes of its symbols is too much work")
        world = World(setting, reading, guess)
        try:
            try:
                result = attempt(world)
            except ShapeError as error:
                raise world.blame(error, None) from error
        except Retry:
            continue
        except (Clash, Unreadable) as error:
            if world.outdated:
                continue
            if isinstance(error, Clash):
                error.world = world
            raise
        if world.random:
            world.learn("random", value=tuple(world.random.values()))
        if not world.outdated:
            return result
    raise Unreadable("the shapes of its symbols could not be settled")


def _other_rankings(setting: Setting, chosen: dict[str, int], clash: Clash) -> list[dict[str, int]]:
    """One more symbol given another rank; those at the clash first. What is transposed is never made a scalar."""
    near = {pattern_of(name) for name in clash.tree.names} if clash.tree else set()
    transposed = {
        pattern_of(part.parts[0]) for tree in setting.trees for part in tree.walk()
        if part.kind == "transpose" and part.text and part.parts[0].kind == "name"
    }  # fmt: skip
    open_ranks = clash.world.open_ranks if clash.world else {}
    others = []
    for pattern in sorted(open_ranks, key=lambda pattern: (pattern not in near, pattern in setting.evidence)):
        if pattern not in chosen:
            usual = 2 if ranks.is_capital(pattern.rstrip("_^.()")) else 1
            options = [0, usual, 3 - usual] if usual == 2 or open_ranks[pattern] else [1]
            others += [
                chosen | {pattern: rank}
                for rank in options[: 2 if usual == 1 else 3]
                if rank != open_ranks[pattern] and (rank or pattern not in transposed)
            ]
    all_scalars = {pattern: 0 for pattern, rank in open_ranks.items() if rank and pattern not in setting.evidence}
    return [*others[:6], chosen | all_scalars, *others[6:]]
