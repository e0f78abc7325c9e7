"""What was said of only some members of a family, and so cannot serve a link that is about others."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from derive.caching import cached
from derive.language.statements import Quality
from derive.reader.compare.members import COUNTERS, is_past, may_be_outside
from derive.reader.meaning.dependence import run_by
from derive.reader.meaning.domains import arguments_of, limits_on
from derive.reader.meaning.indices import INDEX_LETTERS
from derive.reader.meaning.origins import SOME, WHERE, Origin, Restriction
from derive.reader.meaning.ranks import is_capital
from derive.reader.meaning.scope import Declaration, Definition, Equation, Law, Scope
from derive.reader.syntax.times import Time, time_of
from derive.reader.syntax.tree import Tree, bound_letters, letter, mul_of, number


class Reach:
    """That of one link, through its definitions. `exceeded` gathers where the facts that fall short were said."""

    def __init__(self, scope: Scope, sides: Sequence[Tree]) -> None:
        self._scope, self._sides = scope, sides
        self.exceeded: list[Origin] = []

    def scope(self) -> Scope:
        """Without what falls short; the very same one if nothing does."""
        scope, letters = self._scope, self._letters
        definitions = {
            stem: tuple(known for known in found if self._is_covered(known.origin, _members_in(known)))
            for stem in letters
            if (found := scope.definitions.get(stem))
        }
        declarations = {
            key: self._with_covered_qualities(stem, said)
            for stem in letters
            for key in (f"{stem}_.", f"{stem}^.", *(f"{stem}_{{{name}}}" for name in COUNTERS))
            if (said := scope.declarations.get(key))
        }
        bounds = tuple(known for known in scope.bounds if known.letters.isdisjoint(letters) or self.covers(known))
        laws = {
            key: Law(law.variables, None, None, law.origin)
            for key, law in scope.laws.items()
            if law.variables[0].text in letters and not self._is_covered(law.origin, law.variables)
        }
        if not self.exceeded:
            return scope
        return replace(
            scope,
            definitions={**scope.definitions, **definitions},
            declarations={**scope.declarations, **declarations},
            bounds=bounds,
            laws={**scope.laws, **laws},
        )

    def covers(self, equation: Equation) -> bool:
        return self._is_covered(equation.origin, equation.trees) and not self._leaves_range(equation)

    def _leaves_range(self, equation: Equation) -> bool:
        """What is said of f(x) for a range of x serves for that x, and not for another, or for one that runs."""
        calls = [part for tree in equation.trees for part in tree.walk() if part.kind == "call"]
        calls = [call for call in calls if any(limits_on(arguments_of(call), equation.origin, self._scope))]
        uses = {
            part.key for part in self._parts for call in calls if part.kind == "call" and _stem(part) == _stem(call)
        }
        running = {name for part in self._parts if part.kind != "derivative" for name in run_by(part)}
        is_run = any(running & arguments_of(call) for call in calls)
        is_run |= any(self._is_freed(name, equation.origin) for call in calls for name in arguments_of(call))
        is_left = is_run or not uses <= {part.key for tree in equation.trees for part in tree.walk()}
        self.exceeded += [equation.origin] * is_left
        return is_left

    def _is_freed(self, name: str, said: Origin) -> bool:
        """Whether a later sentence takes the letter over again, without the limits that it had."""
        later = self._scope.freed.get(name)
        if not (later and said.sentence) or said.sentence.is_past(later.sentence):
            return False
        before, after = (
            {(own.comparison, own.limit and own.limit.key) for own in origin.restrictions if own.letter == name}
            for origin in (said, later)
        )
        return not before <= after

    @cached
    def _letters(self) -> frozenset[str]:
        return self._scope.reached_letters(*self._sides)

    @cached
    def _parts(self) -> list[Tree]:
        bodies = [known.body.tree for stem in self._letters for known in self._scope.definitions.get(stem, ())[:1]]
        summing = [body for body in bodies if body and body.has("reduction")]
        return [part for tree in (*self._sides, *summing) for part in tree.walk()]

    def _with_covered_qualities(self, stem: str, said: Declaration) -> Declaration:
        def stands(origin: Origin) -> bool:
            members = [letter(stem, letter(own.letter)) for own in origin.restrictions if own.letter in COUNTERS]
            return self._is_covered(origin, members)

        kept = {trait: at for trait, at in said.traits.items() if not isinstance(trait, Quality) or stands(at)}
        return replace(said, traits=kept)

    def _is_covered(self, origin: Origin, fact: Sequence[Tree]) -> bool:
        binding = (own for own in origin.restrictions if not (own.is_presumed and origin.is_stipulated))
        is_covered = not any(self._exceeds(restriction, fact, origin) for restriction in binding)
        self.exceeded += [origin] * (not is_covered)
        return is_covered

    def _exceeds(self, restriction: Restriction, fact: Sequence[Tree], said: Origin) -> bool:
        if restriction.comparison == WHERE or not any(restriction.letter in tree.free_letters for tree in fact):
            return False
        members = [part for tree in fact for part in tree.walk() if restriction.letter in _places(part, restriction)]
        kinds = {(member.kind, _stem(member)) for member in members}
        uses = [part for part in self._parts if (part.kind, _stem(part)) in kinds]
        places = frozenset[str]().union(*(_places(use, restriction) for use in uses))
        sums = [part for part in self._parts if not places.isdisjoint(bound_letters(part)) and part.kind == "reduction"]
        if restriction.comparison in (SOME, "="):  # "some point x" often means any, and may then be summed over
            is_summed = bool(sums) and any(member.kind == "name" for member in members)
            return is_summed or not {use.key for use in uses} <= {member.key for member in members}
        assert restriction.limit
        is_whole = any(not use.indices for use in uses)
        if _is_about_others(restriction):
            picked = {index.key for use in uses for index in use.indices}
            is_pair = any(restriction.limit.key in _places(member, restriction) for member in members)
            is_excluded = len(picked) == 1 if is_pair else restriction.limit.key in picked
            if sums:
                return not any(map(_leaves_some_out, sums))
            return is_whole or (is_excluded and restriction.comparison in ("!=", "<", ">"))
        if any(self._is_no_member(use, members, restriction, said) for use in uses):
            return True
        shifts = ((total, list(_shifts(use, members, restriction, total))) for use, total in product(uses, sums))
        return any(each and all(_runs_past(total, restriction, own) for own in each) for total, each in shifts)

    def _is_no_member(self, use: Tree, members: Sequence[Tree], restriction: Restriction, said: Origin) -> bool:
        """Whether it lies outside whichever member it is taken for: x_5 is x_{t+1} at t = 4, and x_t at t = 5."""
        running = frozenset[str]().union(*map(bound_letters, self._parts))
        if len(use.lowered) > 1 and all(len(own.indices) == 1 for own in members):
            use = self._as_member(use, members[0])
        outside = [
            may_be_outside(pick, -time_of(own).shift, restriction, said, self._scope)
            and time_of(pick).base not in running
            for member in members
            if len(member.indices) == len(use.indices) and _stem(member) == _stem(use)
            for own, pick in zip(member.indices, use.indices, strict=True)
            if time_of(own).base == restriction.letter
        ]
        return bool(outside) and all(outside)

    def _as_member(self, use: Tree, member: Tree) -> Tree:
        """x_{km} is an entry of x_k only if that may be a vector. Otherwise its indices multiply."""
        said, law = self._scope.declaration(member), self._scope.laws.get(member.key)
        is_vector = member.bold or (said and said.rank) or (law and any(map(is_capital, _spread_letters(law))))
        return letter(use.text, use.lowered[0] if is_vector else mul_of(use.lowered))


def _spread_letters(law: Law) -> frozenset[str]:
    return law.covariance.letters if law.covariance else frozenset()


def _members_in(known: Definition) -> list[Tree]:
    """A recurrence also reaches the member before its first."""
    return [
        known.head,
        *(own for own in (known.body.tree.names if known.body.tree else ()) if own.text == known.head.text),
    ]


def _stem(part: Tree) -> str:
    return part.parts[0].text if part.kind == "call" else part.text


def _places(part: Tree, restriction: Restriction) -> frozenset[str]:
    """The letters that pick a member. The range of a function's argument is assumed where it is called."""
    is_point = part.kind == "call" and restriction.comparison == SOME
    is_member = part.kind == "name" and restriction.letter.rstrip("'") in INDEX_LETTERS  # f_α is one function
    picks = part.parts[1:] if is_point else part.indices if is_member else ()
    return frozenset[str]().union(*(pick.letters for pick in picks))


def _is_about_others(restriction: Restriction) -> bool:
    """As i ≠ j and i ∉ S are, which are no range. A set with a plain name may be a part, where 𝒮 or ℕ is all."""
    limit = restriction.limit
    if restriction.comparison in ("!=", "other"):
        return True
    if restriction.comparison == "∈":
        return False
    return limit is not None and limit.is_letter and limit.text.rstrip("'") in COUNTERS - {"k", "t"}


def _leaves_some_out(total: Tree) -> bool:
    below, above = total.parts[1].parts, total.parts[2].parts
    limits = [*(item.parts[1] for item in below if item.kind == "relation"), *above]
    is_conditioned = any(item.kind == "relation" and item.text != "=" for item in below)
    return is_conditioned or any(not limit.letters.isdisjoint("ijl") for limit in limits)


def _shifts(use: Tree, members: Sequence[Tree], restriction: Restriction, total: Tree) -> Iterator[int]:
    """How far the fact's counter is ahead of the sum's, for each member that the use may be."""
    for member in (own for own in members if len(own.indices) == len(use.indices)):
        for own, pick in zip(member.indices, use.indices, strict=True):
            if restriction.letter in own.letters and pick.letters & bound_letters(total):
                is_shifted = time_of(pick).base in bound_letters(total) and time_of(own).base == restriction.letter
                yield (time_of(pick).shift - time_of(own).shift) * is_shifted


def _runs_past(total: Tree, restriction: Restriction, shift: int) -> bool:
    """A sum that stops at a counter, as a partial sum does, is taken to stay inside."""
    assert restriction.limit
    starts = [item.parts[1] for item in total.parts[1].parts if item.kind == "relation" and item.text == "="]
    if restriction.comparison == "∈":
        return bool(starts) and restriction.limit.kind == "name" and len(restriction.limit.text) == 1
    if ">" in restriction.comparison:
        ends = starts or [number(1)] * all(item.kind == "name" for item in total.parts[1].parts)
    else:
        ends = [end for end in total.parts[2].parts if end.letters.isdisjoint({restriction.letter, *"ijt"})]
    base = time_of(restriction.limit).base
    is_comparable = base or "<" in restriction.comparison  # a sum to n passes any number
    reached = (Time(own.base, own.shift + shift) for own in map(time_of, ends))
    return any(is_past(end, restriction) or (is_comparable and end.base != base) for end in reached)
