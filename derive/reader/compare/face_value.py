"""A link that holds only because a letter is taken for a plain number, where the note may mean more by it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import pairwise, product

from derive.reader.meaning import dependence, functions
from derive.reader.meaning.indices import INDEX_LETTERS
from derive.reader.meaning.names import ONES
from derive.reader.meaning.normalising import may_vanish
from derive.reader.meaning.randomness import found_random, is_drawn, is_moment
from derive.reader.meaning.ranks import is_capital
from derive.reader.meaning.variables import is_probability
from derive.reader.meaning.world import World
from derive.reader.outline.signs import RANGE, sign_of
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import Trait, words_in
from derive.reader.prose.notation import BRACKETS, INNER_PRODUCT
from derive.reader.source.document import Span
from derive.reader.syntax.tree import Tree, factors_of

_UNSETTLING = (Trait.RANDOM, Trait.DESCRIBED)
_FUNCTIONS = frozenset("fgh")


def condition(world: World) -> str | None:
    """Words that complete "It holds only …"."""
    sides = world.setting.trees[:2]
    return next(
        (
            words
            for found in (_factors, _constants, _optima, _draws, _supports, _edges, _limits, _powers, _transposes)
            for words in found(world, *sides)
        ),
        None,
    )


def contested_sign(world: World, sides: Sequence[Tree], usual: Collection[Span | None]) -> str | None:
    """One in the link or its definitions, to which the note may have given its own meaning.

    The formulas at the places in `usual` only spell out the usual one.
    """
    contested = {
        sign
        for sign, origin in world.scope.signs
        if origin.reaches(world.scope.now) and (origin.span is None or origin.span not in usual)
    }
    # Where two sides differ only in their brackets, the part that is compared has none.
    brackets = {sign_of(part) for side in sides for part in side.walk() if part.kind == "group"}
    return min(contested & (_signs_in(world) | brackets), default=None) if contested else None


def redefined_signs(world: World, is_unusual: Callable[[Span], bool]) -> set[str]:
    """Those in the link that were given another formula than their usual one."""
    found = {sign for sign, origin in world.scope.signs if origin.span and is_unusual(origin.span)}
    return found and found & _signs_in(world)


def _signs_in(world: World) -> set[str | None]:
    bodies = (part for body in world.unfolded_bodies() for part in body.walk())
    symbols = {*world.uses, *(known.name.key for known in world.unfolded)}  # such an e or π is no constant
    symbols.update(own.key for part in world.setting.parts if part.kind == "reduction" for own in part.parts[1].names)
    symbols.update(part.parts[0].key for part in world.setting.parts if part.kind == "call")
    parts = [part for part in (*world.setting.parts, *bodies) if part.kind == "group" or part.key not in symbols]
    dotted = [part.parts for part in parts if part.kind == "mul" and part.text == "·"]
    may_be_vectors = any(all(own.is_letter and own.key in world.open_ranks for own in pair) for pair in dotted)
    sets = (part.parts[1] for part in parts if part.kind == "relation" and part.text == "∈")
    has_range = any(sign_of(own) == BRACKETS for own in sets)
    primes = ("prime" for part in parts if (part.kind, part.text) == ("transpose", "'"))
    return {*map(sign_of, parts), *primes, *world.signs, *[INNER_PRODUCT] * may_be_vectors, *[RANGE] * has_range}


def _factors(world: World, left: Tree, right: Tree) -> Iterator[str]:
    """A letter before a bracket may be an operator, and a link that opens the bracket then takes it for a factor."""
    before, after = (
        dict(_applied(side, is_said=bool(Cue.OPERATOR.within(world.context.since)))) for side in (left, right)
    )
    one, other = (dict(_applied_sums(side)) for side in (left, right))
    for key in sorted(one.keys() ^ other.keys()):
        bracket = (one | other)[key]
        names = [name for name in bracket.names if name.key in world.uses]
        are_usual = all(name.text in _FUNCTIONS and not world.scope.role(name) for name in names)
        for name in names:
            acts = name is factors_of(bracket.core)[0] is not bracket.core and dependence.may_be_operator(world, name)
            if are_usual or acts or world.scope.role(name) == "function":
                yield f"if {name.key} is a factor, and no function"
    for key in sorted(before.keys() ^ after.keys()):
        name = (before | after)[key]
        is_factor = name.key in world.uses or world.scope.role(name) == "value" or name.key in ONES
        if is_factor and dependence.may_be_operator(world, name):
            yield f"if {name.key} is a factor, and no operator"


def _applied_sums(side: Tree) -> Iterator[tuple[tuple[str, str], Tree]]:
    """Each bracket before another, as in (f + g)(x), keyed by the two."""
    for first, second in (pair for part in side.walk() if part.kind == "mul" for pair in pairwise(part.parts)):
        if first.kind == second.kind == "group" and not first.has("call"):
            yield (first.key, second.key), first


def _applied(side: Tree, *, is_said: bool) -> Iterator[tuple[tuple[str, str], Tree]]:
    """Each letter before a bracket, keyed by the two. An E needs none, nor one that `is_said` to be an operator."""
    for part in side.walk():
        if part.kind == "call" and len(part.parts) == 2 and part.parts[1].core.kind != "relation":
            yield (part.parts[0].key, part.parts[1].core.key), part.parts[0]
        for sign, name, operand in zip(part.text * (part.kind == "mul"), part.parts, part.parts[1:], strict=False):
            if sign == " " and name.kind == "name" and (operand.kind == "group" or name.key == "E" or is_said):
                yield (name.key, operand.core.key), name


def _constants(world: World, left: Tree, right: Tree) -> Iterator[str]:
    """A letter was held fixed in a sum, a mean or the like that the link rewrites. Not every reading asks."""
    before, after = ({part.key: part for part in side.walk() if dependence.run_by(part)} for side in (left, right))
    for key in sorted(before.keys() ^ after.keys()):
        operator = (before | after)[key]
        heads = {own.key for part in operator.walk() if part.kind == "call" for own in part.parts[0].names}
        for name, variable in product(operator.parts[0].names, sorted(dependence.run_by(operator))):
            if name.key not in heads and dependence.is_unasked(world, name, variable):
                yield f"with {dependence.fixed(name, variable)}"


def _optima(world: World, *sides: Tree) -> Iterator[str]:
    """An optimum or a solution is kept as a letter, but it moves with what it was found from."""
    scope, operators = world.scope, [part for side in sides for part in side.walk()]
    for stem in sorted(frozenset[str]().union(*(side.free_letters for side in sides))):
        known = next(scope.definitions_of(stem), None)
        if known is None or not known.weak or known.head.kind != "name":
            continue
        if known.head.has("label") and all(part.key != known.head.key for part in operators):  # d_max is no d_i
            continue
        sources = scope.reached_letters(*filter(None, [known.body.tree])) - known.head.letters
        cases = {own.letter for own in known.origin.restrictions} - known.head.letters  # s = 1 if i is even
        around = (run for part in operators if (run := dependence.run_by(part)) and stem in part.parts[0].letters)
        running = {name for run in around if stem not in run for name in run}
        if known not in world.unfolded and (moving := running & (sources | cases)):
            yield f"with {dependence.fixed(known.head, min(moving))}"
        drawn = {name for name in sources if is_drawn(world, name)} if any(map(is_moment, operators)) else set()
        if drawn and not (drawn if known in world.unfolded else {stem}) <= found_random(world):
            yield f"with {stem} not random"


def _draws(world: World, *sides: Tree) -> Iterator[str]:
    """An index or a count is never averaged over, though it may be drawn."""
    means = [{part.key: part for part in side.walk() if is_moment(part)} for side in sides]
    has_chance = any(Trait.RANDOM in word.traits for word in words_in(f"{world.context.since} {world.context.lead}"))
    for key in sorted(means[0].keys() ^ means[1].keys()):
        mean = (means[0] | means[1])[key]
        counters = {index.key for name in mean.names for index in name.indices if index.text in INDEX_LETTERS}
        for name in (own for own in mean.names if own.is_letter and own.text in mean.free_letters):
            if name.key in counters or world.knows("kind", name.key):
                declared = world.scope.declaration(name)
                is_described = declared is not None and not declared.traits.keys().isdisjoint(_UNSETTLING)
                is_picked = has_chance and name.key in counters and world.scope.unread_words(name)
                is_left_bare = not any(name.key in own.letters for own in means[key in means[0]].values())
                is_drawn_count = name.key not in counters and any(
                    is_drawn(world, own) for own in world.scope.reached_letters(name)
                )
                if is_left_bare and (is_described or is_picked or is_drawn_count):
                    yield f"with {name.key} not random"


def _supports(world: World, *sides: Tree) -> Iterator[str]:
    """A density is modelled as positive. A mean that divides by its own law, or takes its score, needs that."""
    before, after = ({part.key: part for part in side.walk() if part.kind == "expectation"} for side in sides)
    for mean in ((before | after)[key] for key in sorted(before.keys() ^ after.keys())):
        parts = mean.parts[0].walk()
        in_functions = {id(own) for part in parts if part.kind == "function" for own in part.walk()}
        divisors = [part.parts[1] for part in parts if part.kind == "div" and id(part) not in in_functions]
        needy = (
            own for tree in (*divisors, *(own for own in parts if own.kind == "derivative")) for own in tree.walk()
        )
        heads = (own.parts[0] for own in needy if own.kind == "call" and own.parts[0].text in mean.parts[1].letters)
        for name in heads:
            world.customs[f"{name.key} nowhere 0"] = False
            yield from [f"if {name.key} is nowhere 0"] * may_vanish(world, name)


def _edges(world: World, *sides: Tree) -> Iterator[str]:
    """A density's total stays 1 under a derivative only if the edge of its support stays where it is."""
    scope, parts = world.scope, [part for side in sides for part in side.walk()]
    moving = frozenset[str]().union(*(dependence.run_by(part) for part in parts if part.kind == "derivative"))
    for call in filter(is_probability, parts if moving and world.knows("summed") else ()):
        name = call.parts[0]
        bounds = (known.letters for known in scope.bounds if known.origin.is_close(scope.now))
        is_bounded = any(own & moving and own & call.parts[1].letters - moving for own in bounds)
        of_its_family = scope.unread_words(name, Trait.LAW) and scope.unread_words(name)  # "a Pareto density"
        said = scope.unread_words(name, Trait.RANGED) or of_its_family
        if is_bounded or (said and said.is_close(scope.now, 0)) or Cue.EDGE.within(world.context.since):
            yield f"if the support of {name.key} does not move"


def _limits(world: World, *sides: Tree) -> Iterator[str]:
    """A function with no formula is modelled as smooth. Who writes its derivative says so, but a limit does not."""
    parts, scope = [part for side in sides for part in side.walk()], world.scope
    is_derived = any(part.kind == "derivative" or (part.kind == "name" and part.text.endswith("'")) for part in parts)
    for limit in (own for own in parts if own.kind == "limit" and not is_derived):
        calls = (own for own in limit.parts[0].walk() if own.kind == "call" and own.letters & dependence.run_by(limit))
        heads = (own.parts[0] for own in calls if own.parts[0].is_letter and not functions.is_known(own))
        for name in (own for own in heads if not any(scope.definitions_of(own.text))):
            if not scope.unread_words(name, Trait.DIFFERENTIABLE):
                yield f"if {name.key} is differentiable"


def _powers(world: World, *sides: Tree) -> Iterator[str]:
    """Nobody writes a matrix's first power beside another of its powers, unless the superscripts number things."""
    for term in (part for side in sides for part in side.walk() if part.kind == "mul"):
        powers = [factor.parts for factor in term.parts if factor.kind == "pow" and factor.parts[0].is_letter]
        for base, exponent in powers:
            is_label = (exponent.key == "1" and is_capital(base.text)) or Cue.SUPERSCRIPTS.within(world.context.since)
            if is_label and sum(other.key == base.key for other, _ in powers) > 1:
                yield f"if the superscripts of {base.key} are powers"


def _transposes(world: World, *sides: Tree) -> Iterator[str]:
    is_marked = any(part.kind == "transpose" and part.text == "T" for side in sides for part in side.walk())
    is_raised = any(part.kind == "pow" and "T" in part.parts[1].letters for side in sides for part in side.walk())
    if is_raised and (is_marked or "T" in world.uses) and Cue.TRANSPOSE.within(world.context.since):
        yield "if T is a number, and no transpose"
