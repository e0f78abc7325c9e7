"""Read the chains of one formula: declarations go into the scope, and links go to be judged."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from derive import judge as verdicts
from derive.reader.declaring import Declaring
from derive.reader.finding import Finding
from derive.reader.links import brackets
from derive.reader.links.chain import Walk
from derive.reader.links.repairs import Workshop
from derive.reader.meaning import ranks
from derive.reader.meaning.scope import ChainRoles, Scope, pattern_of
from derive.reader.prose.context import Context
from derive.reader.prose.cues import Cue
from derive.reader.roles import chains_of, roles_for
from derive.reader.source.document import Document, Formula, Span
from derive.reader.syntax.chains import Chain, Side
from derive.reader.syntax.lexeme import walk
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree

_LINKS = ("=", "≡", ":=", "←", "≈", "∝", "~", "<", "<=", ">", ">=", "!=")


@dataclass
class FormulaReader:
    """`open_chain` is the head and last row of the latest chain, for a display that starts with = to go on from."""

    document: Document
    scope: Scope
    seed: int
    open_chain: tuple[Tree | None, Phrase] | None = None

    def read(
        self, formula: Formula, context: Context, about: frozenset[str], tick: Callable[[], None]
    ) -> Iterator[Finding]:
        if formula.problem:
            yield Finding(formula.span, verdicts.undecided(formula.problem))
            return
        found = chains_of(formula, self.scope)
        roles = roles_for(self.scope, found)
        sides = [side for chain in found for side in chain.sides if side] if len(found) > 1 else []
        in_formula = [tree for side in sides if (tree := Phrase.of(side, roles).tree)]
        # Side conditions and "where" clauses come after what they are about, and must be known before it.
        for previous, chain in sorted(zip([None, *found], found, strict=False), key=lambda pair: _turn(*pair)):
            roles = roles if len(found) == 1 else roles_for(self.scope, [chain])
            if chain.relations:
                phrases = [Phrase.of(side, roles) if side else None for side in chain.sides]
                declaring = Declaring(self.scope, _context_of(chain, context), roles, chain, phrases, previous)
                yield from self._chain(declaring, in_formula, about, tick)
            elif chain.sides[0]:
                yield from self._lone_side(chain.sides[0], roles)
        if formula.display and not any(chain.relations for chain in found):
            yield from self._unknown_notation(formula, found)

    def _unknown_notation(self, formula: Formula, found: Sequence[Chain]) -> Iterator[Finding]:
        sides = [side for chain in found for side in chain.sides if side]
        unknown = [
            lexeme
            for side in sides
            for lexeme in walk(side.lexemes)
            if lexeme.kind == "unknown" and len(lexeme.text) > 2
        ]
        if unknown:
            yield Finding(formula.span, verdicts.undecided(f"`{unknown[0].text}` is not known."))

    def _lone_side(self, side: Side, roles: ChainRoles) -> Iterator[Finding]:
        if (problem := brackets.bracket_problem(side)) and not brackets.strays(side):
            yield Finding(side.span, verdicts.ill_formed(problem))
        elif len(side.lexemes) > 3:
            self.open_chain = (None, Phrase.of(side, roles))
        elif tree := Phrase.of(side, roles).tree:
            self.scope.leanings |= ranks.evidence([tree])

    def _chain(
        self, declaring: Declaring, in_formula: list[Tree], about: frozenset[str], tick: Callable[[], None]
    ) -> Iterator[Finding]:
        phrases, comparisons = declaring.phrases, declaring.chain.comparisons
        trees = [phrase.tree for phrase in phrases if phrase and phrase.tree]
        self.scope.leanings |= ranks.evidence(trees)
        self.scope.typed_bold |= {pattern_of(name) for tree in trees for name in tree.names if name.bold}
        if declaring.declares():
            stated = [] if comparisons == ["→"] else phrases[1:]
            yield from (Finding(phrase.span, verdicts.given("A declaration.")) for phrase in stated if phrase)
            return
        while "∈" in comparisons:
            at = comparisons.index("∈")
            declaring.membership(phrases[at + 1])
            del phrases[at + 1], comparisons[at]
        head, resumed = None, False
        if phrases[0] is None and self.open_chain and not declaring.chain.lead and comparisons:
            (head, phrases[0]), resumed = self.open_chain, True
        breaks = (at for at, phrase in enumerate(phrases) if not phrase or (at and comparisons[at - 1] not in _LINKS))
        rows = [phrase for phrase in phrases[: next(breaks, None)] if phrase]
        if len(rows) < 2:
            return
        if in_formula and (unbound := brackets.unbound_index(trees, in_formula)):
            yield Finding(Span(unbound[0].start, unbound[0].end), verdicts.ill_formed(unbound[1]))
            return
        workshop = Workshop(self.document, declaring.roles, self.seed)
        links = comparisons[: len(rows) - 1]
        walk = Walk(self.scope, declaring.context, workshop, rows, links, about, tick, head, resumed)
        yield from walk.findings()
        self.open_chain = (walk.head, walk.good)


def _turn(previous: Chain | None, chain: Chain) -> tuple[int, bool]:
    is_range = bool(chain.after) or set(chain.comparisons) <= {"∈", "!="}
    is_explanation = bool(Cue.EXPLAINS.within(chain.lead) or Cue.IS_A_CASE.within(chain.lead))
    is_aside = previous is not None and bool(chain.relations) and (is_range or is_explanation)
    return chain.row, not is_aside


def _context_of(chain: Chain, context: Context) -> Context:
    """Words inside the formula are nearer than those before it."""
    if chain.lead:
        return replace(context, lead=f"{context.lead} {chain.lead}", since=f"{context.since} {chain.lead}")
    if chain.implied:
        return replace(context, lead=f"{context.lead} so", since="")
    return context
