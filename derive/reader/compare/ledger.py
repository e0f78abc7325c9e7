"""The equations of a note so far, with what came of each, and which of them a link may rest on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive.reader.meaning.origins import Origin
from derive.reader.meaning.scope import Definition, Equation, Scope, without_hat
from derive.reader.outline import naming
from derive.reader.outline.roles import EQUALITIES, NO_UNKNOWNS, Derivation, Role, branching, is_operator
from derive.reader.prose.cues import Cue
from derive.reader.source.document import Span
from derive.reader.syntax.tree import Tree

_COUNTS = frozenset("ijklmnN")
_MATCHED = 60  # earlier equations
_MOST_PREMISES = 3


class Ledger:
    """Rows are known by their spans. One that is `doubted` has an error or a warning, or follows one that has."""

    def __init__(self, given: Scope) -> None:
        self.doubted: set[Span | None] = set()
        self.unconfirmed: set[Span | None] = set()
        self.failed: set[Span | None] = set()  # first links that are false as read
        self.confirmed: set[Span | None] = set()
        self.unconditional: set[Span | None] = set()  # confirmed with no fact of the note
        self.pending: set[Span | None] = set()  # results that are stated, and whose proof is being read
        self._conditional: set[Span | None] = set()  # they hold at best for some values
        self._gainsaid: dict[str, Span] = {}  # where each name last had a formula that does not follow
        self._equations = list(given.conditions)  # the latest first
        self._imposed = set(given.conditions)
        self._identities: set[Equation] = set()
        self._slopes: list[Equation] = []

    def record(self, chain: Derivation, *, is_identity: bool, needs_facts: bool) -> None:
        """A confirmed equation that needed facts is not reused, but derived again wherever those still hold."""
        is_imposed = not {Role.CONDITION, Role.CONSTRAINT}.isdisjoint(chain.roles.values())
        kept = [known for known in chain.equations if is_imposed or not (is_identity and needs_facts)]
        self._equations[:0] = reversed(kept)
        self._imposed.update(known for known in kept if is_imposed and not known.is_solved)
        self._identities.update(kept if is_identity and Role.CONSTRAINT not in list(chain.roles.values())[1:] else ())
        if len(self._equations) > 8 * _MATCHED:  # further back, only a citation reaches
            old = self._equations[_MATCHED:]
            self._equations[_MATCHED:] = [known for known in old if known.labels]
            self._identities &= set(self._equations)
            self._imposed &= set(self._equations)
        if chain.slope and is_operator(chain.head):
            self._slopes = [chain.slope, *self._slopes[:1]]

    def qualify(self, chain: Derivation, at: int) -> None:
        """Of a link that holds only by some facts, as the rows after it then do."""
        self._conditional.update(row.span for row in chain.rows[at:])

    def gainsay(self, chain: Derivation, at: int) -> None:
        """Of a link that fails. With a name on one side it may be no slip, but a new definition."""
        self.failed.add(chain.rows[at].span)
        names = [row.tree for row in chain.rows[at - 1 : at + 1] if row.tree and naming.is_name(row.tree)]
        if chain.comparisons[at - 1] in EQUALITIES:
            self._conditional |= {chain.rows[at].span} if len(names) == 2 else set()  # f(x) = g(x) is to be solved
            self._gainsaid |= {naming.stem(name).key: chain.rows[at].span for name in names}

    def stands(self, known: Definition) -> bool:
        """A later form that held only by some facts is derived again."""
        later, own = self._gainsaid.get(known.name.key), known.origin.span
        is_gainsaid = later is not None and own is not None and own < later
        return not (is_gainsaid or (known.restated and own in self._conditional))

    def trusted(self, scope: Scope) -> Scope:
        """Without the definitions that are in doubt."""
        barred = self.doubted | self.pending
        stems = (
            [stem for stem, found in scope.definitions.items() if any(known.origin.span in barred for known in found)]
            if barred
            else []
        )
        kept = {
            stem: tuple(known for known in scope.definitions[stem] if known.origin.span not in barred) for stem in stems
        }
        return replace(scope, definitions={**scope.definitions, **kept}) if kept else scope

    def narrows(self, known: Equation) -> bool:
        """Whether it limits its symbols by itself. A derivative is only zero where the link's own words say so."""
        return known not in self._identities and known not in self._slopes and not known.trees[0].has("derivative")

    def is_sound(self, origin: Origin, now: Origin) -> bool:
        """Whether what was said there can confirm a link here."""
        return origin.span not in self.doubted and origin.is_stated(now)

    def to_match(self, chain: Derivation, now: Origin) -> list[Equation]:
        """The cited ones first. An equation for a quantity holds beyond its passage, unless it was supposed."""
        found = [known for known in self._equations if known.labels & chain.cites] + self._equations[:_MATCHED]
        lasting = [
            replace(known, origin=replace(known.origin, passage=now.passage)) if self._lasts(known, chain) else known
            for known in dict.fromkeys(found)
        ]
        return [known for known in lasting if known.origin.reaches(now) and not _is_superseded(known, chain.scopes[1])]

    def _lasts(self, known: Equation, chain: Derivation) -> bool:
        is_quantity = not known.is_solved and known not in self._imposed
        return bool(known.labels & chain.cites) or (is_quantity and not known.origin.passage.is_sentence)

    def premises(
        self, chain: Derivation, at: int, scope: Scope, sides: Sequence[Tree]
    ) -> Iterator[tuple[Equation, ...]]:
        """The sets of equations that the link may assume, the likeliest first."""
        now, is_equality = scope.now, chain.comparisons[at - 1] == "="
        letters = _letters(scope, *sides)
        near = [
            known
            for known in self._equations[:_MATCHED]
            if known not in self._identities and not _is_superseded(known, scope)
        ]
        section = now.passage.parent or now.passage
        imposed: list[Equation] = []
        uses_bounds = not is_equality or bool(branching(*sides))
        for known in near:
            is_here = known.origin.reaches(now) or (
                known.origin.passage.parent is section and now.turn - known.origin.turn < 3
            )
            if (
                known in self._imposed
                and is_here
                and (known.comparison in ("=", "!=") or uses_bounds or len(known.letters) < 2)
            ):
                own = _letters(scope, *known.trees)
                is_case = own <= _COUNTS and own <= letters and not any(old.letters == known.letters for old in imposed)
                if is_case or (own - _COUNTS and (own - _COUNTS <= letters or len(own & letters - _COUNTS) > 1)):
                    imposed.append(known)
        sound = tuple(known for known in imposed if self.is_sound(known.origin, now))[:4]
        yield from filter(None, dict.fromkeys((sound, sound[:1])))
        # A gradient that is being worked out is not yet zero: any multiple of it would pass.
        is_equation = chain.is_first(at) and not (is_operator(sides[0]) and sides[1].key not in ("0", r"\mathbf{0}"))
        is_zeroed = (
            Cue.SETS_TO_ZERO.within(chain.context.around)
            or chain.roles[at] is not Role.CLAIM
            or sides[0].kind == "name"
        )
        slopes = [chain.slope] if chain.slope and not is_operator(chain.head) else self._slopes if is_zeroed else []
        solved = [
            known for known in near if known.is_solved and known not in self._imposed and known.origin.is_close(now, 4)
        ]
        solved += [known for known in slopes if known.origin.is_close(now, 4)]
        solved = [
            *(known for known in near if known.labels & chain.cites),
            *sorted(solved, key=lambda known: known.origin.span or (0, 0), reverse=True),
        ]
        solved = [
            known
            for known in dict.fromkeys(solved)
            if _is_about(known, scope, sides) and (known.comparison == "=" or not is_equality)
        ]
        solved = [known for known in solved if is_equation or (chain.is_first(at) and known.is_implicit)][
            :_MOST_PREMISES
        ]
        yield from ((known,) for known in solved)
        if (
            len(together := tuple(known for known in (*solved, *sound) if self.is_sound(known.origin, now))) > 1
            and solved
        ):
            yield together
        yield from ((known,) for known in imposed[:2] if known not in sound)


def _is_superseded(known: Equation, scope: Scope) -> bool:
    """An equation between unknowns says nothing of a letter that is declared anew under another heading."""
    said = (scope.declarations.get(name) for name in known.letters) if known.is_solved else ()
    origins = [each.origin for each in said if each and each.firm]
    return any(new.turn > known.origin.turn and new.passage is not known.origin.passage for new in origins)


def _letters(scope: Scope, *trees: Tree) -> frozenset[str]:
    return frozenset(map(without_hat, scope.reached_letters(*trees))) - NO_UNKNOWNS


def _is_about(known: Equation, scope: Scope, sides: Sequence[Tree]) -> bool:
    """A consequence of an equation brings in hardly a letter of its own."""
    theirs, own = _letters(scope, *known.trees), _letters(scope, *sides) - _COUNTS
    return bool(own & theirs) and len(own - theirs - scope.definitions.keys()) < 2
