"""What was said of only some members of a family, and so cannot serve a link that is about others."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from derive.caching import cached
from derive.reader.compare import counters, matching, selections
from derive.reader.compare.members import COUNTERS, may_be_outside, misses_an_entry, runs_past
from derive.reader.meaning.dependence import run_by
from derive.reader.meaning.domains import arguments_of, limits_on
from derive.reader.meaning.indices import INDEX_LETTERS
from derive.reader.meaning.origins import PART, SOME, WHERE, Origin, Restriction
from derive.reader.meaning.ranks import is_capital
from derive.reader.meaning.scope import SPECIAL, Declaration, Definition, Equation, Law, Scope
from derive.reader.outline.roles import INEQUALITIES
from derive.reader.prose.lexicon import Trait
from derive.reader.syntax.times import time_of
from derive.reader.syntax.tree import Tree, bound_letters, letter, mul_of

_OF_MEMBERS = SPECIAL - {Trait.IDENTITY, Trait.ONES}  # the n of I_n picks no member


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
            for key, said in scope.declarations.items()
            if (stem := re.split(r"[_^]", key)[0]) != key and stem in letters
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

    @cached
    def _sums(self) -> list[Tree]:
        return [total for part in self._parts if (total := counters.as_sum(part))]

    def _with_covered_qualities(self, stem: str, said: Declaration) -> Declaration:
        def stands(origin: Origin) -> bool:
            members = [own for own in (origin.sentence.members if origin.sentence else ()) if own.text == stem]
            own = [name for name in members if origin.span and origin.span.start <= name.start < origin.span.end]
            return self._is_covered(origin, own or members)

        kept = {trait: at for trait, at in said.traits.items() if trait not in _OF_MEMBERS or stands(at)}
        return replace(said, traits=kept)

    def _is_covered(self, origin: Origin, fact: Sequence[Tree]) -> bool:
        binding = (own for own in origin.restrictions if not (own.is_presumed and origin.is_stipulated))
        is_covered = not any(self._exceeds(restriction, fact, origin) for restriction in binding)
        self.exceeded += [origin] * (not is_covered)
        return is_covered

    def _exceeds(self, restriction: Restriction, fact: Sequence[Tree], said: Origin) -> bool:
        if not any(restriction.letter in tree.free_letters for tree in fact):
            return False
        members = [part for tree in fact for part in tree.walk() if restriction.letter in _places(part, restriction)]
        kinds = {(member.kind, _stem(member)) for member in members}
        uses = [part for part in self._parts if (part.kind, _stem(part)) in kinds]
        places = frozenset[str]().union(*(_places(use, restriction) for use in uses))
        sums = [total for total in self._sums if not places.isdisjoint(bound_letters(total))]
        if restriction.comparison in (SOME, "="):  # "some point x" often means any, and may then be summed over
            is_summed = bool(sums) and any(member.kind == "name" for member in members)
            return is_summed or not {use.key for use in uses} <= {member.key for member in members}
        if _selects(restriction):
            return not self._is_selected(selections.condition_of(restriction), fact, members, uses)
        wholes = (use for use in uses if use.kind == "name" and not use.indices)
        if any(misses_an_entry(use, restriction, self._scope) for use in wholes):
            return True
        if any(self._is_no_member(use, members, restriction, said) for use in uses):
            return True
        for use in uses:
            round_it = self._sums_round(use)
            for total in [own for own in sums if own in round_it] or sums:  # those round a name that is defined by it
                shifts = list(_shifts(use, members, restriction, total))
                if shifts and all(runs_past(total, round_it, restriction, own, self._scope) for own in shifts):
                    return True
        return False

    def _is_selected(
        self, condition: Tree | None, fact: Sequence[Tree], members: Sequence[Tree], uses: Sequence[Tree]
    ) -> bool:
        if condition is None:
            running = (name for use in uses for total in self._sums_round(use) for name in bound_letters(total))
            return {use.key for use in uses} <= {own.key for own in members} and _letters_in(uses).isdisjoint(running)
        if _is_supposed_too(members, condition):
            return True
        if _is_of_a_pair(fact, condition):
            return self._are_pairs_selected(condition, fact[0], uses)
        each = ((use, [selections.picks_of(use, own) for own in members if _stem(own) == _stem(use)]) for use in uses)
        return all(any(own is not None and self._meets(condition, own, use) for own in picks) for use, picks in each)

    def _are_pairs_selected(self, condition: Tree, head: Tree, uses: Sequence[Tree]) -> bool:
        """Each place that the fact would rewrite must have such a pair. With none, it serves for its own indices."""
        shared = set.intersection(*({part.key for part in side.walk()} for side in self._sides))
        places = (part for part in self._parts if part.key not in shared)
        found = [(own, part) for part in places for own in matching.instances(head, condition.letters, part)]
        return all(self._meets(condition, *own) for own in found or [({}, use) for use in uses])

    def _meets(self, condition: Tree, picks: Mapping[str, Tree], place: Tree) -> bool:
        return selections.is_met(condition, picks, self._sums_round(place), self._scope.now.restrictions)

    def _sums_round(self, place: Tree) -> list[Tree]:
        return [total for total in self._sums if place in total.parts[0].walk()]

    def _is_no_member(self, use: Tree, members: Sequence[Tree], restriction: Restriction, said: Origin) -> bool:
        """Whether it lies outside whichever member it is taken for: x_5 is x_{t+1} at t = 4, and x_t at t = 5."""
        running = frozenset[str]().union(*map(bound_letters, self._parts))
        if len(use.lowered) > 1 and all(len(own.indices) == 1 for own in members):
            use = self._as_member(use, members[0])
        outside = [
            may_be_outside(pick, -time_of(own).shift, restriction, said, self._scope)
            and time_of(pick).base not in running
            for own, pick in _paired(use, members, restriction)
        ]
        return bool(outside) and all(outside)

    def _as_member(self, use: Tree, member: Tree) -> Tree:
        """x_{km} is an entry of x_k only if that may be a vector. Otherwise its indices multiply."""
        said, law = self._scope.declaration(member), self._scope.laws.get(member.key)
        is_vector = member.bold or (said and said.rank) or (law and any(map(is_capital, _spread_letters(law))))
        return letter(use.text, use.lowered[0] if is_vector else mul_of(use.lowered))


def _paired(use: Tree, members: Sequence[Tree], restriction: Restriction) -> Iterator[tuple[Tree, Tree]]:
    """Each index of a member that has the restricted letter, with the index of the use in its place."""
    for member in (own for own in members if len(own.indices) == len(use.indices) and _stem(own) == _stem(use)):
        pairs = zip(member.indices, use.indices, strict=True)
        yield from ((own, pick) for own, pick in pairs if time_of(own).base == restriction.letter)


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
    return _letters_in(picks)


def _selects(restriction: Restriction) -> bool:
    """As i ≠ j, i < j and i ∉ S do, which are no range."""
    limit = restriction.limit
    if restriction.comparison in INEQUALITIES:
        return limit is not None and time_of(limit).base.rstrip("'") in COUNTERS - {"k", "t"}
    return restriction.comparison in ("!=", "other", PART, WHERE)


def _is_supposed_too(members: Sequence[Tree], condition: Tree) -> bool:
    """A condition on members limits the facts before it. "For x_i > 0 and y_i > 0" supposes both, of all."""
    return any(name.indices for name in condition.names) and all(own.start >= condition.start for own in members)


def _is_of_a_pair(fact: Sequence[Tree], condition: Tree) -> bool:
    """As x_i ⊥ x_j for i ≠ j is, where no one member has both indices."""
    picks = [condition.letters & _letters_in(name.indices) for tree in fact for name in tree.names]
    return frozenset[str]().union(*picks) not in picks


def _letters_in(trees: Sequence[Tree]) -> frozenset[str]:
    return frozenset[str]().union(*(tree.letters for tree in trees))


def _shifts(use: Tree, members: Sequence[Tree], restriction: Restriction, total: Tree) -> Iterator[int]:
    """How far the fact's counter is ahead of the sum's, for each member that the use may be."""
    for member in (own for own in members if len(own.indices) == len(use.indices)):
        for own, pick in zip(member.indices, use.indices, strict=True):
            if restriction.letter in own.letters and pick.letters & bound_letters(total):
                is_shifted = time_of(pick).base in bound_letters(total) and time_of(own).base == restriction.letter
                yield (time_of(pick).shift - time_of(own).shift) * is_shifted
