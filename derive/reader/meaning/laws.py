"""Named distributions: their densities, and expectations under them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from derive.language import build
from derive.language.calculus import Expectation, Integral, Normal, Reduction
from derive.language.definitions import substitute
from derive.language.expr import ONE, ZERO, Expr, Kind, Operand, Statement, Symbol, as_expr
from derive.language.matrices import Block, Determinant, Trace
from derive.reader.meaning import algebra, indices, symbols
from derive.reader.meaning.scope import Law
from derive.reader.meaning.world import World
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import Trait
from derive.reader.reading import Standing, Unreadable
from derive.reader.syntax.tree import Tree, letter

NORMALS = (r"\mathcal{N}", "N", "Normal")


@dataclass(frozen=True)
class Family:
    """The functions take the parameters, `density` after the point. Parameter `rate` may also be a scale."""

    names: str
    arity: int
    density: Callable[..., Expr]
    support: Callable[..., tuple[Operand, Operand]]
    needs: Callable[..., list[Statement]] = lambda *values: [*map(build.positive, values)]
    is_discrete: bool = False
    rate: int | None = None


_FAMILIES = (
    Family(
        "Bernoulli Bern Ber",
        1,
        lambda x, p: p**x * (1 - p) ** (1 - x),
        lambda p: (0, 1),
        lambda p: [build.probability(p)],
        is_discrete=True,
    ),
    Family(
        "Binomial Binom Bin",
        2,
        lambda x, n, p: build.binomial(n, x) * p**x * (1 - p) ** (n - x),
        lambda n, p: (0, n),
        lambda n, p: [build.probability(p)],
        is_discrete=True,
    ),
    Family(
        "Poisson Poiss Pois Poi",
        1,
        lambda x, rate: rate**x * build.exp(-rate) / build.factorial(x),
        lambda rate: (0, build.infinity),
        is_discrete=True,
    ),
    Family(r"Uniform Unif U \mathcal{U}", 2, lambda x, a, b: 1 / (b - a), lambda a, b: (a, b), lambda a, b: [a < b]),
    Family("Exponential Expon exp", 1, lambda x, b: b * build.exp(-b * x), lambda b: (0, build.infinity), rate=0),
    Family(
        "Gamma Gam Ga",
        2,
        lambda x, a, b: b**a / build.gamma(a) * x ** (a - 1) * build.exp(-b * x),
        lambda a, b: (0, build.infinity),
        rate=1,
    ),
    Family(
        "Beta Bet",
        2,
        lambda x, a, b: build.gamma(a + b) / (build.gamma(a) * build.gamma(b)) * x ** (a - 1) * (1 - x) ** (b - 1),
        lambda a, b: (0, 1),
    ),
    Family(
        "Laplace Lap",
        2,
        lambda x, centre, b: build.exp(-build.absolute(x - centre) / b) / (2 * b),
        lambda centre, b: (-build.infinity, build.infinity),
        lambda centre, b: [build.positive(b)],
    ),
)


def _family(name: str, arity: int) -> Family | None:
    return next((family for family in _FAMILIES if name in family.names.split() and family.arity == arity), None)


def family_of(law: Tree) -> Family | None:
    """The parser takes Exp(λ) for the exponential function, whose tree has its arguments in the same place."""
    name = law.text if law.kind == "function" else law.parts[0].text if law.kind == "call" else ""
    return _family(name, len(law.parts) - 1)


def _values(world: World, family: Family, trees: tuple[Tree, ...]) -> list[Expr]:
    values = [
        indices.size(world, tree) if family.is_discrete and at + 1 < len(trees) else world.value(tree)
        for at, tree in enumerate(trees)
    ]
    for statement in family.needs(*values):
        if statement.free_symbols:
            world.assume(statement)
    if family.rate is not None:
        is_scale = bool(Cue.SCALE.within(world.context.around)) and not Cue.RATE.within(world.context.around)
        usual, other = ("scale", "rate") if is_scale else ("rate", "scale")
        world.customs[f"the last parameter a {usual}"] = False
        if is_scale != world.instead(f"the last parameter a {other}", Standing.DOUBTFUL):
            values[family.rate] = 1 / values[family.rate]
    return values


def named_density(world: World, call: Tree) -> Expr | None:
    """Beta(x | a, b) and the like."""
    family = _family(call.parts[0].text, len(call.parts) - 2)
    if family is None or call.text[:1] not in ("|", ";"):
        return None
    point = call.parts[1]
    values = _values(world, family, call.parts[2:])
    return family.density(indices.count(world, point) if family.is_discrete else world.value(point), *values)


def continuous_density(world: World, law: Tree, point: Expr) -> tuple[Expr, list[Statement]]:
    """With what the point must meet to lie in the support."""
    family = family_of(law)
    if family is None or family.is_discrete:
        raise Unreadable("a change of variables is read for a continuous law only")
    values = _values(world, family, law.parts[1:])
    low, high = map(as_expr, family.support(*values))
    limits: list[Statement] = [low < point, point < high]
    return family.density(point, *values), [limit for limit in limits if build.infinity not in limit.walk()]


def under_family(world: World, body: Expr, law: Tree, symbol: Symbol) -> Expr:
    family = family_of(law)
    assert family
    if symbol.axes or not symbol.is_scalar:
        raise Unreadable("this distribution is read for one scalar only")
    values = _values(world, family, law.parts[1:])
    low, high = map(as_expr, family.support(*values))
    if family.is_discrete and high == ONE:
        return (1 - values[0]) * substitute(body, {symbol: ZERO}) + values[0] * substitute(body, {symbol: ONE})
    if not family.is_discrete:
        if "U" in family.names and low == ONE:
            world.doubts.append("the uniform distribution may be over integers")
            if not world.custom("the uniform distribution continuous", contested=True):
                raise Unreadable("a uniform distribution over integers is not modelled")
        return Integral(body * family.density(symbol, *values), symbol, low, high)
    count = Symbol(symbol.name, kind=Kind.INTEGER)
    return Reduction(substitute(body, {symbol: count}) * family.density(count, *values), count, low, high)


def is_normal(tree: Tree) -> bool:
    return tree.kind == "call" and tree.parts[0].text in NORMALS and len(tree.parts) == 3


def is_named_density(tree: Tree) -> bool:
    """N(x; μ, Σ), Beta(x | a, b) and the like, with or without the x."""
    name = tree.parts[0].text if tree.kind == "call" else ""
    return name in NORMALS or any(name in family.names.split() for family in _FAMILIES)


def is_modelled(law: Tree) -> bool:
    return is_normal(law) or family_of(law) is not None


def parameters(world: World, value: Expr, mean: Tree, covariance: Tree) -> Normal:
    centre = algebra.alike(world, [value, world.value(mean)])[1]
    width = world.value(covariance)
    if covariance.kind == "name" and width.is_scalar:
        is_deviation = Trait.DEVIATION in symbols.traits_of(world, covariance)
        words = f"{covariance.key} the {'variance' if is_deviation else 'standard deviation'}"
        standing = Standing.ORDINARY if covariance.text == r"\sigma" and not is_deviation else Standing.DOUBTFUL
        width = width**2 if is_deviation != world.instead(words, standing) else width
    return Normal(build.equal(value, centre).right, width)


def under_normal(world: World, body: Expr, law: Law, symbol: Symbol, fixed: set[str]) -> Expr:
    assert law.mean and law.covariance
    if len(law.variables) == 1 and law.variables[0].indices and symbol.name != law.variables[0].key:
        return _under_each_normal(world, body, law, symbol)
    blocks = [world.value(variable) for variable in law.variables]
    variables = [block for block in blocks if isinstance(block, Symbol)]
    if len(variables) != len(blocks):
        raise Unreadable("a normal law is stated for something that has a definition")
    joint = Block(tuple((variable,) for variable in variables)) if len(variables) > 1 else variables[0]
    normal = parameters(world, joint, law.mean, law.covariance)
    world.assume(build.positive(normal.covariance) if joint.is_scalar else build.positive_definite(normal.covariance))
    if len(variables) == 1:
        return Expectation(body, (variables[0],), normal)
    if isinstance(normal.covariance, Block) and len(normal.covariance.rows) == 2:
        (_, upper), (lower, _) = normal.covariance.rows
        if isinstance(lower, Symbol) and lower != upper:
            world.assume(build.equal(lower, upper.T))
    picks = [_selector(variables, variable) for variable in variables]
    seen = [at for at, name in enumerate(law.variables) if name.key in fixed]
    if not seen:
        whole = Symbol(",".join(variable.name for variable in variables), joint.shape)
        return Expectation(
            substitute(body, {v: pick * whole for v, pick in zip(variables, picks, strict=True)}), (whole,), normal
        )
    if len(variables) != 2:
        raise Unreadable("conditioning is read only for a normal law of two blocks")
    known, other = seen[0], 1 - seen[0]
    means = [_block(normal.mean, picks, at, None) for at in (known, other)]
    own, cross = _block(normal.covariance, picks, known, known), _block(normal.covariance, picks, other, known)
    centre = means[1] + cross * own.inv() * (variables[known] - means[0])
    width = _block(normal.covariance, picks, other, other) - cross * own.inv() * cross.T
    return Expectation(body, (variables[other],), Normal(centre, width))


def _selector(variables: list[Symbol], chosen: Symbol) -> Expr:
    rows = chosen.shape[0]
    return Block((tuple(build.identity(rows) if v == chosen else build.zeros(rows, v.shape[0]) for v in variables),))


def _block(whole: Expr, picks: list[Expr], row: int, column: int | None) -> Expr:
    if isinstance(whole, Block) and len(whole.rows) == len(picks):
        return whole.rows[row][column or 0]
    return picks[row] * whole if column is None else picks[row] * whole * picks[column].T


def _under_each_normal(world: World, body: Expr, law: Law, symbol: Symbol) -> Expr:
    """Independent scalars with one law are the entries of one normal vector."""
    assert law.mean and law.covariance
    member = law.variables[0]
    counters = frozenset().union(*(index.letters for index in member.indices))
    if not counters.isdisjoint(law.mean.free_letters | law.covariance.free_letters) or (
        symbol.axes and not symbol.is_scalar
    ):
        raise Unreadable(f"a law that differs between the members {member.key} is not read")
    centre, width = world.value(law.mean), world.value(law.covariance)
    world.assume(build.positive(width))
    if symbol.is_scalar and not symbol.axes:
        return Expectation(body, (symbol,), Normal(centre, width))
    if symbol.axes:
        world.learn("rank", member.text, value=1)
        world.value(letter(member.text))
        return body
    length = symbol.shape[0]
    return Expectation(body, (symbol,), Normal(centre * build.ones(length), width * build.identity(length)))


def divergence_of_normals(world: World, first: Tree, second: Tree) -> Expr:
    means = [world.value(law.parts[1]) for law in (first, second)]
    like = next((mean for mean in means if mean != ZERO), ZERO)
    own, other = (parameters(world, like, *law.parts[1:]) for law in (first, second))
    gap = own.mean - other.mean
    for normal in (own, other):
        world.assume((build.positive if like.is_scalar else build.positive_definite)(normal.covariance))
    if like.is_scalar:
        return ((own.covariance + gap**2) / other.covariance - 1 + build.log(other.covariance / own.covariance)) / 2
    precision = other.covariance.inv()
    volumes = build.log(Determinant(other.covariance)) - build.log(Determinant(own.covariance))
    return (Trace(precision * own.covariance) + gap.T * precision * gap - like.shape[0] + volumes) / 2


def normal_density(world: World, point: Tree, mean: Tree, covariance: Tree) -> Expr:
    value = world.value(point)
    normal = parameters(world, value, mean, covariance)
    gap = value if normal.mean == ZERO else value - normal.mean
    if value.is_scalar:
        return build.exp(-(gap**2) / (2 * normal.covariance)) / build.sqrt(2 * build.pi * normal.covariance)
    if isinstance(normal.covariance, Symbol):
        world.assume(build.positive_definite(normal.covariance))
    scale = build.sqrt((2 * build.pi) ** value.shape[0] * Determinant(normal.covariance))
    return build.exp(-(ONE / 2) * gap.T * normal.covariance.inv() * gap) / scale
