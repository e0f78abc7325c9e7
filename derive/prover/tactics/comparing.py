"""Claims weaker than equality: free of a symbol, equal up to a constant, proportional, equal to some order."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice, product

from derive.language.expr import Kind, Relation, Statement, Symbol
from derive.language.statements import Expansion, ForEach, FreeOf, Implies, Property, Proportional, UpToConstant
from derive.prover.budget import TAYLOR_ORDER, Unsupported
from derive.prover.deciding import equality, inequality, limits
from derive.prover.deciding.rewriting import rewritten_deeply
from derive.prover.forms import contraction, factoring, heads
from derive.prover.forms.facts import Signs
from derive.prover.forms.form import Form, Index, Monomial, Tensor, Variable, multiply
from derive.prover.lowering import lower, meaning
from derive.prover.lowering.context import is_evident
from derive.prover.lowering.site import Demand, Need, Site
from derive.prover.rules import derivative, raising

FREE = "expanding, after which the symbol no longer appears"
RATIO = "cancelling the common factors"
TAYLOR = "comparing the first terms of the Taylor series"


def ties(statement: Statement, varying: frozenset[Symbol]) -> bool:
    """Whether it may equate something that varies with something that does not, and so hide a dependence."""
    while isinstance(statement, ForEach | Implies):
        statement = statement.body if isinstance(statement, ForEach) else statement.conclusion
    if isinstance(statement, Relation) and statement.comparison != "=":
        return False
    if isinstance(statement, Property) and isinstance(statement.subject, Symbol):
        return False
    symbols = {symbol for symbol in statement.free_symbols if symbol.kind is Kind.REAL or symbol in varying}
    defines = isinstance(statement, Relation) and isinstance(statement.left, Symbol) and statement.left not in varying
    return not defines and not varying.isdisjoint(symbols) and not symbols <= varying


def compare(claim: Proportional | UpToConstant | FreeOf | Expansion, site: Site) -> str | None:
    if isinstance(claim, Expansion):
        return _expansion(claim, site)
    context = site.context
    if isinstance(claim, FreeOf):
        left, indices = lower.tensor(claim.subject, site)
        right = site.space.zero
    else:
        left, right, indices = meaning.sides(claim.left, claim.right, site)
    context.absorb(site.demands)
    varying = frozenset(own for symbol in claim.varying if isinstance(own := context.value(symbol, site), Variable))
    equations = site.space.facts.equations
    equations[:] = [
        fact for fact in equations if fact.form.variables.isdisjoint(varying) or _reals(fact.form) <= varying
    ]
    site.space.facts.forget()
    if isinstance(claim, Proportional):
        return _proportional(heads.refreshed(left), heads.refreshed(right), indices, varying)
    return FREE if _is_free(left - right, varying) else None


def _reals(form: Form) -> frozenset[Variable]:
    return frozenset(variable for variable in form.variables if variable.symbol.kind is not Kind.SIZE)


def _is_free(form: Form, varying: frozenset[Variable]) -> bool:
    if form.variables.isdisjoint(varying):
        return True
    form = rewritten_deeply(form)
    moving = Form(form.space, {m: c for m, c in form if any(not f.variables.isdisjoint(varying) for f, _ in m)})
    return all(part.variables.isdisjoint(varying) for part in factoring.factorise(moving).parts) or bool(
        equality.vanishes(moving)
    )


def _proportional(left: Form, right: Form, indices: tuple[Index, ...], varying: frozenset[Variable]) -> str | None:
    def is_constant(part: Form) -> bool:
        return part.free.isdisjoint(indices) and part.variables.isdisjoint(varying)

    for first, second in dict.fromkeys([(left, right), (rewritten_deeply(left), rewritten_deeply(right))]):
        for top, bottom in _ratios(first, second, is_constant):
            nonzero = all(inequality.has_sign(side, Signs.NONZERO) for side in (top, bottom))
            if nonzero and equality.vanishes(first * bottom - second * top):
                return RATIO
    return None


def _ratios(left: Form, right: Form, is_constant: Callable[[Form], bool]) -> Iterator[tuple[Form, Form]]:
    """Guesses at constants t and b with b · left = t · right."""
    space = left.space
    (a, ours), (b, theirs) = factoring.factorise(left), factoring.factorise(right)
    if not a or not b:
        yield space.one, space.one
        return
    excess = {part: ours.get(part, 0) - theirs.get(part, 0) for part in (*ours, *theirs) if is_constant(part)}
    top, bottom = (
        multiply(space, (raising.part_power(part, way * e) for part, e in excess.items() if way * e > 0))
        for way in (1, -1)
    )
    yield top * a, bottom * b
    first, second = (_by_shape(side, is_constant) for side in (left, right))
    yield from islice(((first[shape], second[shape]) for shape in first if shape in second), 2)
    for hypothesis in equality.hypotheses(space):
        form, indices = hypothesis.form, left.running
        if [index.range for index in form.running] == [index.range for index in indices]:
            own = _by_shape(contraction.rename(form, dict(zip(form.running, indices, strict=True))), is_constant)
            for one, other in islice(product(filter(own.get, first), filter(own.get, second)), 1):
                yield -own[other] * first[one], own[one] * second[other]


def _by_shape(form: Form, is_constant: Callable[[Form], bool]) -> dict[Monomial, Form]:
    """The constant coefficient of each product of factors that are not constant."""
    space = form.space
    groups: dict[Monomial, Form] = {}
    for monomial, coefficient in form:
        shape = tuple(item for item in monomial if not is_constant(space.term(((item[0], 1),))))
        rest = space.term(tuple(item for item in monomial if item not in shape), coefficient)
        groups[shape] = groups.get(shape, space.zero) + rest
    return groups


def _expansion(claim: Expansion, site: Site) -> str | None:
    space, context = site.space, site.context
    if claim.order > TAYLOR_ORDER:
        raise Unsupported("the order of the expansion is too high")
    scale = space.variable(Symbol("t"), ())
    t = limits.approach(space.atom(scale), space.zero, 1)
    small = {symbol: context.tensor(symbol, site) for symbol in claim.small}
    scaled = {symbol: Tensor(form * t, indices) for symbol, (form, indices) in small.items()}
    inner = replace(site.bind(scaled), demands=[], of_claim=False)
    left, right, _ = meaning.sides(claim.left, claim.right, inner)
    site.demands.extend(demand for demand in inner.demands if scale not in demand.form.variables)
    context.absorb(site.demands)
    if not all(scale not in d.form.variables or _holds_eventually(d, scale) for d in inner.demands):
        return None
    form = heads.refreshed(left - right)
    if not limits.is_smooth(form, scale):
        quotient = form * raising.power(t, -claim.order)
        limits.limit(quotient, scale)
        return TAYLOR
    for _ in range(claim.order):
        if not equality.vanishes(limits.at_zero(form, scale)):
            return None
        form = derivative.derivative(form, derivative.By(scale))
    return TAYLOR


def _holds_eventually(demand: Demand, scale: Variable) -> bool:
    if demand.need is Need.LEMMA or is_evident(demand):
        return True
    return limits.holds_near_zero(demand.form, demand.signs, scale)
