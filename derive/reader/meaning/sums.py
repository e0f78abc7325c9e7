"""Sums and products: over a range, over a set, or over an index with no stated range."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, cast

from derive.language import build
from derive.language.calculus import Reduction, Where
from derive.language.expr import ONE, Add, Constant, Expr, Kind, Member, Mul, Statement, Symbol
from derive.language.statements import All
from derive.reader.meaning import algebra, definitions, indices, outcomes, processes, symbols
from derive.reader.meaning.scope import pattern_of
from derive.reader.meaning.world import Binding, Use, World
from derive.reader.prose.lexicon import Trait
from derive.reader.reading import Unreadable
from derive.reader.syntax import dots
from derive.reader.syntax.tree import Tree, add_of, letter, number, over, running_names, terms_of

Operation = Literal["sum", "product", "max", "min"]
_HORIZON = r"H_\infty"


@dataclass
class _Range:
    """Several `names` run together only over a set, as in (x, y) ∈ D."""

    names: list[Tree]
    low: Tree | None = None
    high: Tree | None = None
    over: Tree | None = None
    horizon: Tree | None = None  # what stands for an infinite upper limit


@dataclass
class _Limits:
    ranges: list[_Range] = field(default_factory=list)
    conditions: list[Tree] = field(default_factory=list)


def reduction(world: World, tree: Tree) -> Expr:
    body = tree.parts[0]
    if tree.text in ("union", "intersection"):
        raise Unreadable("a union or an intersection is read only inside a probability")
    if world.knows("decisions") and (decided := processes.total(world, tree)) is not None:
        return decided
    if variables := outcomes.variables_of(world, tree):
        return outcomes.over_outcomes(world, tree.text, variables, lambda: world.value(body))
    limits = _limits(world, tree)
    for span in (
        limits.ranges if tree.text == "sum" and r"\infty" in tree.parts[2].letters and not world.episodes else ()
    ):
        span.horizon = _horizon(world, span.names[0], body)

    def innermost() -> Expr:
        term = world.value(body)
        conditions = tuple(algebra.condition(world, condition) for condition in limits.conditions)
        return Where(term, conditions[0] if len(conditions) == 1 else All(conditions)) if conditions else term

    return _nest(world, cast(Operation, tree.text), limits.ranges, innermost)


def _horizon(world: World, counter: Tree, body: Tree) -> Tree | None:
    """A series in an unknown sequence stops where the sequence does, at a horizon H that can be any.

    What holds for every H holds in the limit, wherever the series converge.
    """
    moving = {index.key: index for name in body.names for index in name.indices if counter.text in index.letters}
    if len(moving) != 1 or any(definitions.find(world.scope, name) for name in body.names if name.indices):
        return None
    terms = terms_of(*moving.values())
    offset = [term for term in terms if term.key != counter.key]
    if len(offset) != len(terms) - 1 or any(term.kind not in ("name", "number") for term in offset):
        return None
    outer = (world.ranges.get(own.value) for own in world.bindings.values() if isinstance(own.value, Symbol))
    if any(own.name == _HORIZON for ends in outer if ends for own in ends[1].free_symbols):
        return None  # finite sums can always be swapped, and nested series cannot
    end = letter(_HORIZON)
    world.customs["each series stopping at one horizon, however far"] = False
    world.doubts.append("an infinite series is cut off at a horizon")
    world.assume(indices.size(world, end) >= indices.size(world, add_of([*offset, number(1)])))
    return add_of([end, *(over("neg", term) for term in offset)])


def _limits(world: World, tree: Tree) -> _Limits:
    body, below, above = tree.parts[0], tree.parts[1].parts, tree.parts[2].parts
    limits, waiting = _Limits(), cast(list[Tree], [])
    high = above[0] if above else None
    for item in below or _unstated_index(world, body):
        names = list(running_names(item))
        if _is_condition(item, [*waiting, *(name for span in limits.ranges for name in span.names)]):
            limits.conditions.append(item)
            continue
        is_numbered = high and item.text == "=" and names and all(own.kind == "number" for own in names[0].indices)
        if not names or (names[0].indices and not is_numbered) or item.has("label"):
            raise Unreadable(f"the range under the {tree.text} sign is not read")
        if item.kind != "relation":
            waiting += names
        elif item.text == "∈":
            limits.ranges.append(_over_set(waiting + names, item.parts[1]))
            waiting = []
        elif item.text == "=":
            limits.ranges += [_Range([name], item.parts[1], high) for name in (*waiting, *names)]
            waiting = []
        else:
            limits.ranges += [_Range([name], None, high) for name in waiting]
            waiting = []
            _add_comparison(world, limits, item, body, high)
    limits.ranges += [_Range([name], None, high) for name in waiting]
    if not limits.ranges:
        raise Unreadable(f"the range under the {tree.text} sign is not read")
    for span in limits.ranges:
        is_open = not (span.low or span.over) and _may_start_at_zero(world, span.names[0], body)
        if is_open and not world.custom(f"{span.names[0].key} starting at 1", contested=True):
            span.low = number(0)
    return limits


def _may_start_at_zero(world: World, counter: Tree, body: Tree) -> bool:
    """Whether the note has let the counter be 0, or has listed a family that it picks from as x_0, …, x_d."""
    said = world.scope.declaration(counter)
    is_ranged = said is not None and (said.kind is Kind.COUNT or Trait.RANGED in said.traits)
    families = (name.text for name in body.names if any(index.key == counter.key for index in name.indices))
    return is_ranged or any(world.scope.runs.get(stem, ("1",))[0] == "0" for stem in families)


def _is_condition(item: Tree, counters: list[Tree]) -> bool:
    """As the second item of `n : y_n = k` is."""
    subscripts = {index.key for name in item.names for index in name.indices}
    is_plain = item.kind == "relation" and item.text in algebra.COMPARISONS and not item.has("call", "label")
    return is_plain and not item.parts[0].is_letter and any(counter.key in subscripts for counter in counters)


def _unstated_index(world: World, body: Tree) -> list[Tree]:
    free = body.free_letters - world.bindings.keys()
    found = sorted({index.text for name in body.names for index in name.indices if index.text in free & set("ijkn")})
    if len(found) != 1:
        raise Unreadable("the sum does not say which index runs")
    return [letter(found[0])]


def _over_set(names: list[Tree], members: Tree) -> _Range:
    if members.kind == "group" and members.text == "[]":
        return _Range(names[-1:], None, members.core)
    members = members.core
    if members.kind == "set" and any(map(dots.is_dots, members.parts)):
        return _Range(names[-1:], members.parts[0], members.parts[-1])
    return _Range(names, over=members)


def _add_comparison(world: World, limits: _Limits, item: Tree, body: Tree, high: Tree | None) -> None:
    """j ≠ i, i < j, k ≥ 0 and 1 ≤ i < j ≤ n."""
    terms, signs = [item.parts[1]], [item.text]
    while item.parts[0].kind == "relation":
        item = item.parts[0]
        terms, signs = [item.parts[1], *terms], [item.text, *signs]
    terms.insert(0, item.parts[0])
    low = None
    if terms[0].kind == "number" and signs[0] == "<=":
        low, terms, signs = terms[0], terms[1:], signs[1:]
        if signs and signs[-1] == "<=":
            high, terms, signs = terms[-1], terms[:-1], signs[:-1]
    elif signs == [">="] and terms[1].kind == "number":
        low, high, terms, signs = terms[1], high or letter(r"\infty"), terms[:1], []
    bound = {name.key for span in limits.ranges for name in span.names}
    for at, term in enumerate(terms):
        is_new = term.is_letter and term.key not in bound and (at == 0 or term.key not in world.bindings)
        is_pair = low is not None or (not bound and term.text in body.free_letters and _runs_too(world, term))
        if is_new and (at == 0 or is_pair):
            limits.ranges.append(_Range([term], low, high))
    limits.conditions += [
        over("relation", a, b, text=sign) for a, sign, b in zip(terms, signs, terms[1:], strict=False)
    ]


def _runs_too(world: World, name: Tree) -> bool:
    """Under i ≠ j both run, unless the other side of the link has j free."""
    sides = [side.free_letters for side in world.setting.trees]
    usual = name.text in "ijkl" and not world.unfolding and not all(name.text in letters for letters in sides)
    return name.text in "ijkl" and usual != world.instead(f"{name.text} {'staying fixed' if usual else 'running too'}")


def _nest(world: World, operation: Operation, ranges: list[_Range], innermost: Callable[[], Expr]) -> Expr:
    if not ranges:
        return innermost()
    span = ranges[0]

    def inner() -> Expr:
        return _nest(world, operation, ranges[1:], innermost)

    if span.over is not None:
        return _over_members(world, operation, span.names, span.over, inner)
    (name,) = span.names
    declared = world.scope.declaration(name)
    low = indices.size(world, span.low) if span.low else ONE
    stated = span.high or (declared.upto if declared else None)
    high = indices.size(world, stated) if stated else world.unknown_size("range", name.key)
    if high == Constant("infinity") and span.horizon:
        high = indices.size(world, span.horizon)
    if high == Constant("infinity") or low != ONE:
        variable = symbols.bound_variable(world, name, Kind.INTEGER)
    else:
        variable = symbols.bound_variable(world, name, Kind.INDEX, high)
    if span.low and span.low.kind == "number" and int(float(span.low.text)) > 1 and not name.end and high.free_symbols:
        world.assume(high >= indices.shifted(low, -1))  # the terms written out before the dots are all there
    outer = world.ranges.get(variable)
    world.ranges[variable] = (low, high)
    with world.binding({name.key: Binding(variable)}):
        body = inner()
    if outer:
        world.ranges[variable] = outer
    return Reduction(body, variable, low, high, operation)


def _over_members(
    world: World, operation: Operation, names: list[Tree], members: Tree, inner: Callable[[], Expr]
) -> Expr:
    if members.kind == "set" and len(names) == 1 and operation in ("sum", "product"):
        terms = []
        for member in members.parts:
            with world.binding({names[0].key: Binding(world.value(member))}):
                terms.append(inner())
        if any(isinstance(term, Where) for term in terms):
            raise Unreadable("a condition on a sum over listed values is not read")
        return Add(tuple(terms)) if operation == "sum" else Mul(tuple(terms))
    if members.kind != "name":
        raise Unreadable("the set under the sum is not read")
    if any(index.text in world.bindings for index in members.indices):
        return _over_subset(world, operation, names, members, inner)
    world.learn("set", members.key)
    length = world.unknown_size("set", members.key)
    place = symbols.bound_variable(world, letter(r"\iota"), Kind.INDEX, length)
    world.ranges[place] = (ONE, length)
    bindings = {}
    for at, name in enumerate(names):
        declared = world.scope.declaration(name)
        is_index = name.text in indices.INDEX_LETTERS
        is_index = is_index or bool(declared and declared.kind is Kind.INDEX)
        # A set has the same members whichever letter runs over it.
        label = world.guess.learned.setdefault(("member", members.key, at, is_index), rf"{name.text} \in {members.key}")
        if is_index:
            upto = (
                indices.size(world, declared.upto) if declared and declared.upto else world.unknown_size("range", label)
            )
            family = Symbol(label, axes=(length,), kind=Kind.INDEX, upto=upto)
        else:
            family = Symbol(label, symbols.shape_of(world, name, name.key), (length,))
        world.uses[label] = Use(family, name, pattern_of(name), declared)
        bindings[name.key] = Binding(Member(family, (place,)))
    with world.binding(bindings):
        return Reduction(inner(), place, ONE, length, operation)


def _membership(world: World, members: Tree) -> tuple[Symbol, Statement]:
    """Each set of a family is any subset of one pool. The place in the pool, and whether it is in this set."""
    pattern = pattern_of(members)
    pool = world.unknown_size("pool", pattern)
    axes = tuple(world.unknown_size(pattern, "axis", axis) for axis in range(len(members.indices)))
    holds = Symbol(rf"\in {members.text}", axes=(*axes, pool))
    world.assume(build.binary(holds))
    place = symbols.bound_variable(world, letter(r"\iota"), Kind.INDEX, pool)
    world.ranges[place] = (ONE, pool)
    return place, build.equal(Member(holds, (*indices.fitted(world, members.indices, axes, pattern), place)), 1)


def _over_subset(
    world: World, operation: Operation, names: list[Tree], members: Tree, inner: Callable[[], Expr]
) -> Expr:
    world.learn("family of sets", pattern_of(members))
    world.doubts.append(f"the note does not say in symbols what {members.key} holds")
    place, is_member = _membership(world, members)
    assert place.upto
    bindings = {}
    for name in names:
        if name.text in indices.INDEX_LETTERS:
            bindings[name.key] = Binding(place)
        else:
            family = Symbol(rf"{name.text} \in {members.text}", symbols.shape_of(world, name, name.key), (place.upto,))
            world.uses[family.name] = Use(family, name, pattern_of(name), world.scope.declaration(name))
            bindings[name.key] = Binding(Member(family, (place,)))
    with world.binding(bindings):
        term = inner()
    if isinstance(term, Where):
        raise Unreadable("a condition on a sum over a set is not read")
    return Reduction(Where(term, is_member), place, ONE, place.upto, operation)


def size_of_set(world: World, members: Tree) -> Expr | None:
    if members.kind != "name":
        return None
    if world.knows("family of sets", pattern_of(members)):
        place, is_member = _membership(world, members)
        return build.total(Where(ONE, is_member), place)
    return world.unknown_size("set", members.key) if world.knows("set", members.key) else None
