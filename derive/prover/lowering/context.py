"""The free symbols of one attempt, and the side conditions that it has taken on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from itertools import combinations
from typing import Any

from derive.language import build
from derive.language.definitions import fresh
from derive.language.expr import ONE, Entry, Expr, Kind, Statement, Symbol
from derive.language.statements import ForEach, Quality
from derive.prover.budget import EVIDENCE_WORK, Contradiction, Unsupported
from derive.prover.deciding import inequality, learning
from derive.prover.deciding.rewriting import rewritten
from derive.prover.forms import contraction, heads, signs
from derive.prover.forms.facts import LOCAL, Fact, Signs, Sources
from derive.prover.forms.form import Form, Range, Tensor, Variable
from derive.prover.forms.space import Space
from derive.prover.lowering import lower
from derive.prover.lowering.lower import Place
from derive.prover.lowering.site import Demand, Need, Site

LOWEST = {Kind.COUNT: 0, Kind.SIZE: 1, Kind.INDEX: 1}
SYMMETRIC = (Quality.SYMMETRIC, Quality.DIAGONAL, Quality.POSITIVE_DEFINITE, Quality.POSITIVE_SEMIDEFINITE)
TWO_VALUED = {Quality.BINARY: (0, 1), Quality.ONE_HOT: (0, 1), Quality.SIGN: (-1, 1)}
ORDER_OF_NEEDS = (Need.OWN, Need.SMOOTH, Need.GENERIC, Need.EVIDENT)


class Context:
    """`declared` and `defined` are filled from the assumptions before anything is lowered."""

    def __init__(self, space: Space, rules: Mapping[type, Callable[[Any, Place, Site], Form]]) -> None:
        self.space = space
        self.rules = rules
        self.declared: dict[Symbol, dict[Quality, Sources]] = {}
        self.defined: dict[Symbol, tuple[Expr, Sources]] = {}
        self.sizes: dict[Range, Expr] = {}
        self.conditions: list[Statement] = []
        self.own: list[Statement] = []  # those of the conditions without which the claim is not defined
        self.contradicting: set[int] = set()
        self.generic: list[Form] = []
        self.stand_ins: dict[Symbol, Tensor] = {}  # in an induction, for the size; shapes keep the size itself
        self.peeled: Variable | None = None  # in an induction, sums that grow with it have their last term apart
        self.site = Site(self)
        self._values: dict[Symbol, tuple[Variable | Tensor, Sources]] = {}

    def value(self, symbol: Symbol, site: Site) -> Variable | Tensor:
        if symbol in site.values:
            return site.values[symbol]
        if symbol in self.stand_ins and site is not self.site:
            return self.stand_ins[symbol]
        if symbol not in self._values:
            self._values[symbol] = self._definition(symbol) if symbol in self.defined else self._declaration(symbol)
        value, sources = self._values[symbol]
        self.space.facts.used |= sources
        return value

    def tensor(self, symbol: Symbol, site: Site) -> Tensor:
        value = self.value(symbol, site)
        return heads.whole_of(self.space, value) if isinstance(value, Variable) else value

    def variable(self, symbol: Symbol, site: Site) -> Variable:
        """A new variable of the symbol's shape, about which nothing is known."""
        sizes = (*symbol.axes, *(size for size in symbol.dims if size != ONE))
        return self.space.variable(symbol, tuple(self.axis(size, site) for size in sizes))

    def axis(self, size: Expr, site: Site) -> Range:
        if not size.free_symbols.isdisjoint(site.values):
            raise Unsupported("a size varies within the claim")
        count = lower.scalar(size, self.site)
        if not signs.is_positive(count):
            self.site.demand(count - 1, Signs.NONNEGATIVE, lambda: size >= 1)
        self.absorb(self.site.demands)
        self.sizes.setdefault(self.space.range(count), size)
        return self.space.range(count)

    def _declaration(self, symbol: Symbol) -> tuple[Variable, Sources]:
        facts, qualities = self.space.facts, self.declared.get(symbol, {})
        variable = self.variable(symbol, self.site)
        variable.integer, variable.lowest = symbol.kind is not Kind.REAL, LOWEST.get(symbol.kind)
        if symbol.kind is Kind.INDEX and symbol.upto is not None:
            variable.highest = self.axis(symbol.upto, self.site).count
            facts.mentioned.add(variable)
        for quality in filter(qualities.__contains__, TWO_VALUED):
            facts.two_valued[variable] = (*TWO_VALUED[quality], qualities[quality])
            if not variable.integer:
                variable.integer, facts.declared["integer", variable] = True, qualities[quality]
        structure = [qualities[quality] for quality in SYMMETRIC if quality in qualities and ONE not in symbol.dims]
        sizes = frozenset().union(*(self._values[own][1] for own in symbol.free_symbols if own in self._values))
        if not structure:
            return variable, sizes
        last = len(variable.axes) - 1
        variable.symmetries = ((*range(last - 1), last, last - 1),)
        variable.diagonal = Quality.DIAGONAL in qualities
        return variable, sizes | qualities.get(Quality.DIAGONAL, structure[0])

    def _definition(self, symbol: Symbol) -> tuple[Tensor, Sources]:
        expr, sources = self.defined[symbol]
        site = Site(self, masked=LOCAL in sources)
        stand_ins, self.stand_ins = self.stand_ins, {}
        with self.space.facts.apart() as used:
            used |= sources
            tensor = lower.tensor(expr, site)
            if sources:
                self.take_as_given(site.demands)
            else:
                self.absorb(site.demands)
            if symbol.kind in LOWEST:
                learning.learn(tensor.form - LOWEST[symbol.kind], Signs.NONNEGATIVE, sources)
            if symbol.upto is not None:
                learning.learn(self.axis(symbol.upto, site).count - tensor.form, Signs.NONNEGATIVE, sources)
        self.stand_ins = stand_ins
        return tensor, frozenset(used)

    def take_as_given(self, demands: list[Demand]) -> None:
        """An assumption is true, so it is defined. Anything more that it needs has to be evident."""
        for demand in _in_order(demands):
            if demand.need is Need.OWN:
                self._learn(demand, frozenset(self.space.facts.used))
            elif not is_evident(demand):
                raise Unsupported("an assumption holds only where a further condition does")
        self._note_lemmas(demands)

    def absorb(self, demands: list[Demand], needs: Iterable[Need] = ORDER_OF_NEEDS) -> None:
        """Take on the conditions with these needs, list those that are not evident, and remove them from `demands`."""
        due = [demand for demand in _in_order(demands) if demand.need in needs]
        self._note_lemmas(demands)
        demands[:] = [demand for demand in demands if demand.need not in (*needs, Need.LEMMA)]
        for demand in due:
            if is_evident(demand):
                if signs.sign_of(demand.form) not in demand.signs:
                    self._learn(demand, frozenset(self.space.facts.used))
                continue
            if demand.need is Need.EVIDENT:
                raise Unsupported("a term that is left out, or a case that does not apply, may be undefined")
            self._take_on(demand)

    def _take_on(self, demand: Demand) -> None:
        try:
            _require_possible(demand)
            self._learn(demand, frozenset())
        except Contradiction as error:
            if demand.need is Need.OWN:
                raise
            raise Unsupported("it is taken at a kink, or at a zero that the rules cannot handle") from error
        if demand.need is Need.GENERIC:
            self.generic.append(demand.form)
        self.conditions.append(demand.statement())
        if demand.need is Need.OWN:
            self.own.append(self.conditions[-1])

    def _learn(self, demand: Demand, sources: Sources) -> None:
        learning.learn(demand.form, demand.signs, sources)
        if (again := heads.refreshed(demand.form)) != demand.form:
            learning.learn(again, demand.signs, sources | self.space.facts.used)

    def _note_lemmas(self, demands: list[Demand]) -> None:
        for form in dict.fromkeys(demand.form for demand in demands if demand.need is Need.LEMMA):
            learning.note(Fact(form, Signs.NONNEGATIVE))

    def entrywise(self, expr: Expr, allowed: Signs) -> Statement:
        if allowed != Signs.NONZERO:
            return expr > 0 if allowed == Signs.POSITIVE else expr >= 0
        taken = {symbol.name for symbol in expr.free_symbols}
        sized = [build.index(name, size) for name, size in zip("ij", expr.shape, strict=True) if size != ONE]
        indices = [fresh(index, taken) if index.name in taken else index for index in sized]
        statement: Statement = build.unequal(Entry(expr, tuple(indices)) if indices else expr, 0)
        for index in reversed(indices):
            statement = ForEach(statement, index)
        return statement


def _in_order(demands: list[Demand]) -> list[Demand]:
    """Strong conditions first, so that they make the weak ones evident."""
    strength = {Signs.POSITIVE: 0, Signs.NONNEGATIVE: 1, Signs.NONZERO: 2}
    kept: dict[tuple[Form, Signs, Need], Demand] = {}
    for demand in demands:
        kept.setdefault((demand.form, demand.signs, demand.need), demand)
    ordered = [demand for demand in kept.values() if demand.need is not Need.LEMMA]
    return sorted(ordered, key=lambda demand: (ORDER_OF_NEEDS.index(demand.need), strength[demand.signs]))


def is_evident(demand: Demand) -> bool:
    return inequality.has_sign(demand.form, demand.signs, EVIDENCE_WORK)


def _require_possible(demand: Demand) -> None:
    """A condition on all pairs i, j also speaks of i = j."""
    form = demand.form
    for first, second in combinations(form.running if Signs.ZERO not in demand.signs else (), 2):
        if first.range == second.range and not rewritten(contraction.rename(form, {second: first})):
            raise Contradiction(learning.IMPOSSIBLE)
