"""Say something of every link in a note."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from derive import judge as verdicts
from derive.reader.compare.ledger import Ledger
from derive.reader.explain import brackets
from derive.reader.finding import Finding
from derive.reader.outline.notes import Outline, Parsed, Watch, scope_of
from derive.reader.outline.roles import Derivation, Role
from derive.reader.source.document import Document, Formula, Span
from derive.reader.syntax.lexeme import walk
from derive.reader.syntax.tree import Tree
from derive.reader.walk import Walk

_IN_SIGHT = 30  # formulas on each side in which a symbol is looked for
_HELD = 2_000  # formulas and chains, beyond which whole sections are judged and let go
_NEAR = 4  # chains on each side that may correct a quoted mistake, or solve an equation


def check_document(
    document: Document, given: Sequence[Document] = (), *, seed: int = 0, watch: Watch = lambda span: None
) -> Iterator[Finding]:
    """`watch` is told of each formula as work on it starts or moves on."""
    scope = scope_of(given)
    ledger, entries = Ledger(scope), list[Parsed | Derivation]()
    formulas = [block for block in document.blocks if isinstance(block, Formula)]
    for section in Outline(document, scope, watch).sections():
        entries += section
        if len(entries) > _HELD:
            yield from _of_entries(document, formulas, entries, ledger, seed, watch)
            entries = []
    yield from _of_entries(document, formulas, entries, ledger, seed, watch)


def _of_entries(
    document: Document,
    formulas: list[Formula],
    entries: list[Parsed | Derivation],
    ledger: Ledger,
    seed: int,
    watch: Watch,
) -> Iterator[Finding]:
    chains = [entry for entry in entries if isinstance(entry, Derivation)]
    places = {chain: at for at, chain in enumerate(chains)}
    last_proofs = {chain.theorem: chain for chain in chains if chain.is_proof}
    stated: list[Derivation] = []
    trees: Sequence[Tree] = ()

    def judged(chain: Derivation) -> Iterator[Finding]:
        watch(chain.formula)
        near = [other for other in chains[max(0, places[chain] - _NEAR) : places[chain] + _NEAR + 1] if other.rows]
        at = bisect_left(formulas, chain.formula, key=lambda formula: formula.span)

        def count_of(letter: str) -> int:
            return sum(
                token.text == letter
                for formula in formulas[max(0, at - _IN_SIGHT) : at + _IN_SIGHT]
                for token in formula.tokens
            )

        return Walk(document, ledger, chain, near, seed, count_of).findings(lambda: watch(chain.formula))

    for entry in entries:
        if isinstance(entry, Parsed):
            trees = entry.trees
            yield from _of_formula(entry)
        elif trees and (unbound := brackets.unbound_index([row.tree for row in entry.rows if row.tree], trees)):
            yield Finding(Span(unbound[0].start, unbound[0].end), verdicts.ill_formed(unbound[1]))
        elif (
            entry.theorem in last_proofs and not entry.is_proof and entry.theorem and Role.CLAIM in entry.roles.values()
        ):
            # A stated result is judged after its proof, which may not lean on it.
            stated.append(entry)
            ledger.pending |= {row.span for row in entry.rows}
        else:
            yield from judged(entry)
        if isinstance(entry, Derivation) and last_proofs.get(entry.theorem) is entry:
            ledger.pending.clear()
            while stated:
                yield from judged(stated.pop(0))


def _of_formula(parsed: Parsed) -> Iterator[Finding]:
    """Its declarations, and what is amiss with it outside any link."""
    formula = parsed.formula
    if formula.problem:
        yield Finding(formula.span, verdicts.undecided(formula.problem))
    yield from (Finding(span, verdicts.given("A declaration.")) for span in parsed.declared)
    lone = [side for chain in parsed.chains if not chain.relations for side in chain.sides if side]
    for side in lone if not parsed.is_split else ():
        if (problem := brackets.bracket_problem(side)) and not brackets.strays(side):
            yield Finding(side.span, verdicts.ill_formed(problem))
    unknown = [
        lexeme for side in lone for lexeme in walk(side.lexemes) if lexeme.kind == "unknown" and len(lexeme.text) > 2
    ]
    if unknown and formula.display and not any(chain.relations for chain in parsed.chains):
        yield Finding(formula.span, verdicts.undecided(f"`{unknown[0].text}` is not known."))
