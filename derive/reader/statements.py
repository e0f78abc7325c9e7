"""Read the chains of one formula: declarations go into the scope, and links go to be judged."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from derive import judge as verdicts
from derive.reader.finding import Finding
from derive.reader.links import brackets, naming
from derive.reader.links.chain import Walk
from derive.reader.links.repairs import Workshop
from derive.reader.meaning import declarations, definitions, laws, ranks
from derive.reader.meaning.scope import ChainRoles, Condition, Declaration, Scope, pattern_of
from derive.reader.prose.context import Context
from derive.reader.prose.cues import Cue
from derive.reader.source.document import Document, Formula, Span
from derive.reader.syntax.chains import Chain, Side, chains
from derive.reader.syntax.lexeme import Lexeme, spell, split, walk
from derive.reader.syntax.lexer import lex
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, letter, over

_LINKS = ("=", "≡", ":=", "←", "≈", "∝", "~", "<", "<=", ">", ">=", "!=")
_CONFUSION_COUNTS = re.compile(r"(?<![A-Za-z^])[TF][PN](?![A-Za-z])")
_BOUNDS = ("<", "<=", ">", ">=", "!=", "≻", "⪰")


def chains_of(formula: Formula, scope: Scope) -> list[Chain]:
    found = chains(lex(formula.tokens, scope.words))
    coined = {word for chain in found for word in _coined_words(chain, scope)}
    counts = set(_CONFUSION_COUNTS.findall("".join(token.text for token in formula.tokens)))
    coined |= {"TP", "TN", "FP", "FN"} if len(counts) > 1 else set()
    scope.words |= coined
    return chains(lex(formula.tokens, scope.words)) if coined else found


def _coined_words(chain: Chain, scope: Scope) -> Iterator[str]:
    """Letters typed together that are declared or defined as one thing, as in `ELBO = …`, `LL(θ) = …` and `dA ∈ …`."""
    if chain.comparisons[:1] not in (["="], [":="], ["∈"]):
        return
    rest = {lexeme.text for side in chain.sides[1:] if side for lexeme in walk(side.lexemes)}
    for side in (*chain.before, chain.sides[0]):
        run: list[Lexeme] = []
        for lexeme in side.lexemes if side else ():
            if lexeme.kind != "name" or len(lexeme.text) > 1 or lexeme.style or (run and run[-1].end != lexeme.start):
                break
            run.append(lexeme)
        word, tail = spell(run), [lexeme.kind for lexeme in side.lexemes[len(run) :]] if side else []
        if len(word) < 2 or not set(tail) <= {"sub", "bracket"}:
            continue
        is_differential = chain.comparisons[0] == "∈" and len(word) == 2 and word[0] == "d"
        is_one_case = word.isupper() or word.islower()
        is_new = (
            not any(name in scope.declarations or name in scope.definitions for name in word)
            and len(rest & set(word)) < 2
        )
        if is_differential or (is_new and is_one_case and (len(word) > 2 or (word.isupper() and "bracket" in tail))):
            yield word


def roles_for(scope: Scope, found: Sequence[Chain]) -> ChainRoles:
    """A letter that also stands with no bracket after it is a value, so p(1 − p) is a product."""
    values: set[str] = set()

    def visit(lexemes: Sequence[Lexeme]) -> None:
        for lexeme, following in zip(lexemes, (*lexemes[1:], None), strict=False):
            is_bare = following is None or not (following.kind in ("bracket", "sub", "sup") or following.is_sign("'"))
            if lexeme.kind == "name" and is_bare:
                values.add(lexeme.text)
            is_derivative = lexeme.kind == "fraction" and spell(lexeme.inside)[:1] in ("∂", "d")
            if (
                not (is_derivative and len(lexeme.inside) < 5)
                and lexeme.kind != "sub"
                and not any(x.is_sign("∇") for x in lexemes)
            ):
                for part in lexeme.parts:
                    visit(part)

    for chain in found:
        for side in chain.sides:
            if side and not (len(side.lexemes) == 2 and side.lexemes[0].is_sign("∇")):
                visit(side.lexemes)
        _note_iterates(scope, chain)
        _note_error_function(scope, chain)
    return ChainRoles(scope, frozenset(values))


def _note_error_function(scope: Scope, chain: Chain) -> None:
    """E(w) = … defines a function, and no expectation, if the right side depends on w and averages over nothing."""
    first, second = (*chain.sides, None)[:2]
    if not (first and second and re.fullmatch(r"E(_\{\w+\})?\([^-+^]*\)", first.spelling)):
        return
    arguments = {lexeme.text for lexeme in first.lexemes[-1].inside if lexeme.kind == "name"}
    used = {lexeme.text for lexeme in walk(second.lexemes)}
    reached = scope.reached_letters(*map(letter, used))
    if arguments & reached and used.isdisjoint(("E", "integral", "p", "P", "f")) and arguments.isdisjoint(scope.laws):
        scope.functions["E"] = Declaration(scope.now)


def _note_iterates(scope: Scope, chain: Chain) -> None:
    """w^{t+1} = … w^t … numbers its iterates upstairs, and so do the other letters with ^t there."""
    first = chain.sides[0]
    if first and len(first.lexemes) == 2 and first.lexemes[1].kind == "sup" and len(chain.sides) > 1 and chain.sides[1]:
        counter, _, step = spell(first.lexemes[1].inside).partition("+")
        lexemes = [*walk(chain.sides[1].lexemes)]
        raised = {a.text for a, b in pairwise(lexemes) if b.kind == "sup" and spell(b.inside) == counter}
        if step == "1" and first.lexemes[0].text in raised and chain.sides[1].lexemes[0].text == first.lexemes[0].text:
            is_sum = any(lexeme.is_sign("+", "-") for lexeme in chain.sides[1].lexemes)
            scope.iterates |= raised if is_sum else set()


@dataclass
class FormulaReader:
    """`open_chain` is the head and the last row of the latest chain, which a display that starts with = goes on from."""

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
        # Side conditions and "where" clauses come after what they are about, and must be known before it.
        for chain in sorted(found, key=lambda chain: (chain.row, not _is_aside(chain, found))):
            roles = roles if len(found) == 1 else roles_for(self.scope, [chain])
            local = _context_of(chain, context, is_first=chain is found[0])
            yield from self._chain(chain, found, local, roles, about, tick)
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

    def _chain(
        self,
        chain: Chain,
        found: Sequence[Chain],
        context: Context,
        roles: ChainRoles,
        about: frozenset[str],
        tick: Callable[[], None],
    ) -> Iterator[Finding]:
        if not chain.relations:
            side = chain.sides[0]
            if side and (problem := brackets.bracket_problem(side)) and not brackets.strays(side):
                yield Finding(side.span, verdicts.ill_formed(problem))
            elif side:
                self.open_chain = (None, Phrase.of(side, roles)) if len(side.lexemes) > 3 else self.open_chain
            return
        phrases = [Phrase.of(side, roles) if side else None for side in chain.sides]
        subjects = [tree for side in chain.before if (tree := Phrase.of(side, roles).tree)]
        comparisons = chain.comparisons
        trees = [phrase.tree for phrase in phrases if phrase and phrase.tree]
        self.scope.leanings |= ranks.evidence(trees)
        self.scope.typed_bold |= {pattern_of(name) for tree in trees for name in tree.names if name.bold}
        if given := self._declaration(chain, found, phrases, subjects, context, roles):
            yield from given[1:]
            return
        while "∈" in comparisons:
            at = comparisons.index("∈")
            self._membership(phrases[0], subjects, phrases[at + 1], context)
            del phrases[at + 1], comparisons[at]
        head, resumed = None, False
        if phrases[0] is None and self.open_chain and not chain.lead and comparisons:
            (head, phrases[0]), resumed = self.open_chain, True
        stop = next(
            (at for at, phrase in enumerate(phrases) if not phrase or (at and comparisons[at - 1] not in _LINKS)),
            len(phrases),
        )
        rows = [phrase for phrase in phrases[:stop] if phrase]
        if len(rows) < 2:
            return
        others = (
            [tree for other in found for side in other.sides if side and (tree := Phrase.of(side, roles).tree)]
            if len(found) > 1
            else trees
        )
        if unbound := brackets.unbound_index(trees, others) if len(found) > 1 else None:
            yield Finding(Span(unbound[0].start, unbound[0].end), verdicts.ill_formed(unbound[1]))
            return
        workshop = Workshop(self.document, roles, self.seed)
        walk = Walk(self.scope, context, workshop, rows, comparisons[: stop - 1], about, tick, head, resumed)
        yield from walk.findings()
        self.open_chain = (walk.head, walk.good)

    def _membership(self, first: Phrase | None, subjects: list[Tree], space: Phrase | None, context: Context) -> None:
        if first and first.tree and space and space.tree:
            anew = bool(Cue.DEFINES.within(context.lead[:40])) and not Cue.EXPLAINS.within(context.lead)
            declarations.declare(self.scope, [*subjects, first.tree], space.tree, anew=anew)

    def _declaration(
        self,
        chain: Chain,
        found: Sequence[Chain],
        phrases: list[Phrase | None],
        subjects: list[Tree],
        context: Context,
        roles: ChainRoles,
    ) -> list[Finding] | None:
        """The findings of a chain that only declares, after a first one that stands for "yes"; None for any other."""
        comparisons = chain.comparisons
        trees = [phrase.tree if phrase else None for phrase in phrases]
        spans = [phrase.span for phrase in phrases[1:] if phrase]
        stated = [Finding(span, verdicts.given("A declaration.")) for span in [Span(0, 0), *spans]]
        if comparisons == ["→"] and trees[1] and (at := found.index(chain)) and (name := found[at - 1].sides[-1]):
            if (tree := Phrase.of(name, roles).tree) and tree.kind == "name" and not found[at - 1].relations:
                declarations.declare_function(self.scope, tree, trees[1])
            return stated[:1]
        if comparisons == ["~"]:
            return stated if self._law(chain, phrases, subjects, roles) else None
        if not all(trees) or trees[0] is None:
            return None
        known = [tree for tree in trees if tree]
        if comparisons == ["="] and chain.after:
            if last := Phrase.of(chain.after[-1], roles).tree:
                for counter in (*subjects, known[0]):
                    declarations.declare_range(self.scope, counter, known[1], last)
            return stated
        if set(comparisons) <= set(_BOUNDS) and self._bound(chain, known, [p for p in phrases if p], subjects, context):
            return stated
        return None

    def _law(self, chain: Chain, phrases: list[Phrase | None], subjects: list[Tree], roles: ChainRoles) -> bool:
        """Declare a distribution, unless the left side already has one, which makes the link a claim."""
        left, right = phrases
        if not (left and left.side and right and right.tree):
            return bool(right)
        halves = split(left.side.lexemes, lambda lexeme: lexeme.is_sign("|", "mid"))
        parts = [Phrase.of(Side(half), roles).tree for half in halves if half]
        known = [part for part in parts if part]
        if len(known) < len(halves):
            return True
        stated = self.scope.laws
        is_block = known[0].key in stated and len(stated[known[0].key].variables) > 1
        is_derived = known[0].kind not in ("name", "grid") or definitions.find(self.scope, known[0]) is not None
        reached = self.scope.reached_letters(known[0])
        if (
            laws.is_normal(right.tree)
            and (is_block or (is_derived and len(known) == 1))
            and not reached.isdisjoint(stated)
        ):
            phrases[0] = left if len(known) == 1 else Phrase(lambda _: over("list", *known), left.side)
            return False
        if len(known) == 1:
            declarations.declare_law(self.scope, [*subjects, known[0]], right.tree)
        return True

    def _bound(
        self, chain: Chain, trees: list[Tree], phrases: list[Phrase], subjects: list[Tree], context: Context
    ) -> bool:
        """σ > 0, 0 < p < 1, 1 ≤ d ≤ m − 2: limits on plain symbols."""
        comparisons = chain.comparisons
        is_plain = all(
            part.kind in ("name", "list", "number", "add", "neg", "div", "group")
            for tree in trees
            for part in tree.walk()
        )
        is_plain = is_plain or (len(trees) == 2 and trees[0].key.startswith(r"pow(\sigma") and trees[1].key == "0")
        names = [name for tree in trees for name in tree.names]
        if (
            not is_plain
            or not names
            or any(naming.has_value(self.scope, context, Phrase.fixed(name)) for name in names)
        ):
            return False
        if len({name.key for name in names}) < len([name for name in names if name.text not in "ijk"]):
            return False
        is_case = context.opens_case() and all(name.text in "ijkl" for name in names)
        is_case |= comparisons == ["!="] and all(tree.is_letter and tree.text in "ijkl" for tree in trees)
        if not is_case:
            if len(trees) == 3 and declarations.declare_sign(self.scope, trees[1:2], comparisons, trees[::2]):
                return True
            if len(trees) == 2 and declarations.declare_sign(self.scope, [*subjects, trees[0]], comparisons, trees[1:]):
                return True
        for left, comparison, right in zip(phrases, comparisons, phrases[1:], strict=False):
            condition = Condition(left, comparison, right, self.scope.now, case=is_case)
            if is_case:
                self.scope.conditions.append(condition)
            elif comparison in _LINKS:
                kept = [
                    old for old in self.scope.bounds if old.letters != condition.letters or old.moment == self.scope.now
                ]
                self.scope.bounds.clear()
                self.scope.bounds.extend([*kept, condition])
        return True


def _is_aside(chain: Chain, found: Sequence[Chain]) -> bool:
    is_range = bool(chain.after) or set(chain.comparisons) <= {"∈", "!="}
    return (
        chain is not found[0]
        and bool(chain.relations)
        and (is_range or bool(Cue.EXPLAINS.within(chain.lead) or Cue.IS_A_CASE.within(chain.lead)))
    )


def _context_of(chain: Chain, context: Context, *, is_first: bool) -> Context:
    """Words inside the formula are nearer than those before it."""
    if chain.lead:
        return replace(context, lead=f"{context.lead} {chain.lead}", since=f"{context.since} {chain.lead}")
    if chain.implied:
        return replace(context, lead=f"{context.lead} so", since="")
    return context
