"""From a claim and its assumptions to the problems that the numeric witness must find no fault with."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from derive.caching import cached
from derive.language.calculus import Arbitrary, Derivative, Expectation, Integral, Reduction, Where
from derive.language.definitions import fresh, substitute, unfold
from derive.language.expr import (
    Kind,
    Relation,
    Statement,
    Symbol,
)
from derive.language.matrices import Indicator
from derive.language.node import Node
from derive.language.statements import (
    All,
    Equivalent,
    Expansion,
    ForEach,
    Implies,
    Near,
    Property,
    Quality,
    Regular,
)
from derive.language.translate import statements, terms
from derive.language.translate.assumptions import connected, pieces, subjects
from derive.language.translate.data import lengths, stored
from derive.language.translate.statements import elsewhere, suggested_domain, twin
from derive.language.translate.tables import has_information, tabulated
from derive.language.translate.tails import Trend, tails
from derive.language.translate.translator import Translator
from derive.language.translate.unknowns import CHANCES, GENTLE, OUTCOME, OUTCOMES, at_outcome, tail_of
from numeric import tree
from numeric.budget import NoValue
from numeric.drawing.domains import Domain, Structure
from numeric.drawing.problem import Problem, Variable
from numeric.tree import Term, compare, number

RULES = terms.RULES | statements.RULES

KINDS = {
    Kind.REAL: Domain(),
    Kind.INTEGER: Domain(whole=True),
    Kind.COUNT: Domain(0, whole=True),
    Kind.SIZE: Domain(1, whole=True),
    Kind.INDEX: Domain(1, whole=True),
}


def obligations(claim: Statement, assumptions: Sequence[Statement]) -> Iterator[Obligation]:
    """A premise becomes an assumption, so that points are drawn where it holds."""
    match claim:
        case All(parts):
            for part in parts:
                yield from obligations(part, assumptions)
        case Implies(premise, conclusion):
            yield from obligations(conclusion, (*assumptions, premise))
        case Equivalent(left, right):
            yield from obligations(right, (*assumptions, left))
            yield from obligations(left, (*assumptions, right))
        case ForEach(body, index):
            taken = {symbol.name for assumption in assumptions for symbol in assumption.free_symbols}
            if any(index in assumption.free_symbols for assumption in assumptions):
                body = substitute(body, {index: fresh(index, taken | {symbol.name for symbol in body.free_symbols})})
            yield from obligations(body, assumptions)
        case Property(quality, Symbol(axes=(_, *_)) as family) if not family.is_scalar:
            indices = [Symbol("i" + "'" * place, kind=Kind.INDEX, upto=axis) for place, axis in enumerate(family.axes)]
            taken = {symbol.name for assumption in assumptions for symbol in assumption.free_symbols}
            member = family[tuple(fresh(index, taken) if index.name in taken else index for index in indices)]
            yield from obligations(Property(quality, member), assumptions)
        case _ if has_information(claim, *assumptions):
            written, given = tabulated(claim, assumptions)
            yield Obligation(written, *connected(written, given), is_tabulated=has_information(claim))
        case _:
            yield Obligation(claim, *connected(claim, assumptions))


@dataclass(frozen=True)
class Obligation:
    """A statement with no logic round it, the assumptions that bear on it, and those that do not."""

    claim: Statement
    assumptions: tuple[Statement, ...]
    unrelated: tuple[Statement, ...] = ()
    is_tabulated: bool = False  # its entropies are those of a small table

    def uses(self, assumption: Statement) -> bool:
        """Whether the assumption bears on more than the claim's sizes."""
        return any(
            piece in self.assumptions
            for piece in pieces(assumption)
            if subjects(piece) == subjects(assumption) or isinstance(assumption, All | ForEach)
        )

    @cached
    def translator(self) -> Translator:
        translator = Translator(RULES, tails=tails((self.claim, *self.assumptions)))
        for subject, domain in filter(None, map(suggested_domain, self.assumptions)):
            if isinstance(subject, Arbitrary):
                translator.ranges[subject.name] = translator.ranges.get(subject.name, Domain()) & domain
        for fact in self.assumptions:
            if isinstance(fact, Regular):
                translator.regular.setdefault(fact.function.name, []).append(fact)
        return translator

    @cached
    def problem(self) -> Problem:
        t = self.translator
        if isinstance(self.claim, Regular):
            raise NoValue("it is about a function at all points, which can only be assumed")
        claim = t.term(self.claim)
        assumed = {assumption: t.term(assumption) for assumption in self.assumptions}
        domains: dict[Symbol, Domain] = {}
        for call, *coefficients in t.functions.values():
            domains |= dict.fromkeys(coefficients if tail_of(t, call) else (), GENTLE)
        drawn_true = set()
        for assumption, term in assumed.items():
            if suggestion := suggested_domain(assumption):
                subject, domain = suggestion
                drawn_true.add(term)
                if isinstance(subject, Symbol):
                    domains[subject] = _both(domains.get(subject, Domain()), domain)
        premises = [*assumed.values(), *self._about_twins(claim, list(assumed.values()), domains, drawn_true)]
        premises = self._about_outcomes(claim, premises, domains, drawn_true)
        sides = (t.term(self.claim.left), t.term(self.claim.right)) if isinstance(self.claim, Near | Expansion) else ()
        variables = self._variables([claim, *premises, *sides], domains)
        for variable in variables.values():
            premises += _kind_conditions(t.symbols[variable.name], variable)
        premises += [
            compare(size, ">=", tree.ONE)
            for size in t.sizes
            if size.op == "add"
            and size.free.issubset(variables)
            and any(part.op == "negate" for part in tree.walk(size))
        ]
        return Problem(variables, tuple(premises), claim, sides, frozenset(drawn_true))

    def _about_twins(
        self, claim: Term, premises: list[Term], domains: dict[Symbol, Domain], drawn_true: set[Term]
    ) -> Iterator[Term]:
        """The second point at which a claim about dependence is tested must meet the assumptions too, and differ."""
        t, varying = self.translator, getattr(self.claim, "varying", ())
        names = {t.name(symbol) for symbol in varying}
        for symbol in varying:
            domains[twin(symbol)] = domains.get(symbol, Domain())
        for premise in premises:
            if not names.isdisjoint(premise.free):
                yield (moved := elsewhere(t, premise, varying))
                if premise in drawn_true:
                    drawn_true.add(moved)
        if varying:
            here, there = (
                Term("join", *(Term("flatten", t.variable(s)) for s in symbols), data=-2)
                for symbols in (varying, map(twin, varying))
            )
            yield compare(here, "!=", there)

    def _about_outcomes(
        self, claim: Term, premises: list[Term], domains: dict[Symbol, Domain], drawn_true: set[Term]
    ) -> list[Term]:
        """What is assumed of a random variable holds at every outcome."""
        t = self.translator
        if not t.outcomes:
            return premises
        result = []
        for premise in premises:
            random = tuple(symbol for symbol in t.outcomes if t.name(symbol) in premise.free)
            if not random or any(t.name(symbol) in claim.free for symbol in random):
                result.append(premise)
            if random:
                result.append(
                    Term("for each", at_outcome(t, premise, random), t.size(OUTCOMES), binds=(t.name(OUTCOME),))
                )
                if premise in drawn_true:
                    drawn_true.add(result[-1])
        domains.update({table: domains[symbol] for symbol, table in t.outcomes.items() if symbol in domains})
        domains[CHANCES] = Domain(0, open_low=True, structure=Structure.FAMILY_SUMS_TO_ONE)
        law = [t.term(Property(quality, CHANCES)) for quality in (Quality.POSITIVE, Quality.SUMS_TO_ONE)]
        drawn_true.update(law)
        return result + law

    def _variables(self, roots: list[Term], domains: Mapping[Symbol, Domain]) -> dict[str, Variable]:
        t = self.translator
        free = frozenset().union(*(root.free for root in roots))
        symbols = {symbol for name in free for symbol in t.symbols[name].free_symbols}
        variables = {}
        for symbol in sorted(symbols, key=lambda symbol: (symbol.name, repr(symbol) if symbol.axes else "")):
            rows, columns = map(t.size, symbol.dims)
            upto = t.size(symbol.upto) if symbol.upto else None
            name = t.name(symbol)
            variables[name] = Variable(name, rows, columns, tuple(map(t.size, symbol.axes)), upto=upto)
        shaping = frozenset().union(*(size.free for size in t.sizes))
        for name, variable in variables.items():
            symbol = t.symbols[name]
            is_size = name in shaping and variable.is_scalar
            domain = KINDS[symbol.kind] & domains.get(symbol, Domain())
            if symbol.kind is Kind.REAL and (is_size or name in t.wholes):
                domain &= KINDS[Kind.SIZE if is_size else Kind.INTEGER]
            variables[name] = replace(variable, domain=domain, is_size=is_size, in_exponent=name in t.exponents)
            shape = (variable.rows, variable.columns, *variable.axes, variable.upto or tree.ONE)
            if not all(variables[used].is_scalar for size in shape for used in size.free):
                raise NoValue(f"a size of {symbol.name} depends on the data")
        return variables

    @property
    def may_turn_on_rare_outcomes(self) -> bool:
        """Whether agreement may be owed to the laws having few outcomes. A false bound on a tail needs a rare one."""
        if self.is_tabulated or any(map(self._is_never_met, _counted_ties(unfold(self.claim)))):
            return True
        if not (self.translator.outcomes and isinstance(self.claim, Relation) and self.claim.comparison != "="):
            return False
        means = (part for part in unfold(self.claim).walk() if isinstance(part, Expectation) and not part.law)
        return any(isinstance(part, Indicator) for mean in means for part in mean.walk())

    def _is_never_met(self, tie: Relation) -> bool:
        """A random function or real number never takes just the value that is asked of it."""
        movable = {variable.name for variable in self.problem.movable}
        names = {self.translator.name(symbol) for symbol in tie.free_symbols if symbol.kind is Kind.REAL}
        return any(isinstance(part, Arbitrary) for part in tie.walk()) or not movable.isdisjoint(names)

    @property
    def may_turn_on_tails(self) -> bool:
        """Whether agreement may be owed to the choice of functions that behave well far out.

        They are all of a like size, which may meet a bound, and they leave no boundary term in an integral by parts.
        """
        t = self.translator
        if not t.tails:
            return False
        parts = list(unfold(self.claim).walk())
        running = {part.variable for part in parts if isinstance(part, Integral)}
        has_slope = any(isinstance(part, Derivative) and part.symbol in running for part in parts)
        return self.problem.is_piecewise or (has_slope and any(own.trend is Trend.FADING for own in t.tails.values()))

    def condition(self, statements: Sequence[Statement]) -> Term | None:
        """The statements as one term; None if the problem's points do not give it a value."""
        term = self.translator.term(All(tuple(statements)))
        return term if term.free.issubset(self.problem.variables) else None

    def at(self, instance: Mapping[Symbol, Any]) -> Problem:
        """The problem with some symbols held at given values, and their sizes read from those."""
        t, problem = self.translator, self.problem
        pins, sizes = [], []
        for symbol, given in instance.items():
            if t.name(symbol) in problem.variables:
                values = np.array(given, dtype=object)
                sizes += [compare(t.size(size), "=", number(length)) for size, length in lengths(symbol, values)]
                rows = [[number(Fraction(str(entry))) for entry in row] for row in stored(symbol, values)]
                literal = Term("join", *(Term("join", *row, data=-1) for row in rows), data=-2)
                pins.append(compare(t.variable(symbol), "=", literal))
        return problem.assuming(*sizes, *pins)


def _counted_ties(claim: Node) -> Iterator[Relation]:
    """The equations that choose the terms of a sum or a mean."""
    inside = (own for part in claim.walk() if isinstance(part, Reduction | Expectation) for own in part.walk())
    tests = (test for own in inside if isinstance(own, Indicator | Where) for test in own.condition.walk())
    return (test for test in tests if isinstance(test, Relation) and test.comparison in ("=", "!="))


def _both(first: Domain, second: Domain) -> Domain:
    structures = {first.structure, second.structure}
    if structures & {Structure.DIAGONAL, Structure.DESCENDING} and structures & {
        Structure.DEFINITE,
        Structure.SEMIDEFINITE,
    }:
        return first & second & Domain(0, open_low=Structure.DEFINITE in structures)
    return first & second


def _kind_conditions(symbol: Symbol, variable: Variable) -> list[Term]:
    """Its domain ensures these for a value that is drawn, but not for one that is computed or shrunk."""
    value, domain = tree.variable(variable.name), variable.domain
    if variable.is_size and symbol.kind is Kind.SIZE:
        return []
    conditions = [Term("whole", value)] if domain.whole else []
    if KINDS[symbol.kind].low >= 0:
        conditions.append(compare(value, ">=", number(int(KINDS[symbol.kind].low))))
    if variable.upto:
        conditions.append(compare(value, "<=", variable.upto))
    return conditions
