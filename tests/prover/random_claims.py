"""Random expressions aimed at each rule, and the value of a form worked out by brute force."""

import math
import random
from itertools import product

import numpy as np

from derive.language import build as B
from derive.language.calculus import Derivative, Normal, Optimum, Recurrence, Reduction
from derive.language.expr import ONE, Constant, Kind, Symbol, as_expr
from derive.language.matrices import Apply, Cases, Column, Hadamard
from derive.prover.forms.form import Op, Variable

m, n = B.size("m"), B.size("n")
k = Symbol("k", kind=Kind.COUNT)
fixed = B.index("t", n)
a, b, p, q, s, e = map(B.scalar, "abpqse")
x, z, r = B.scalar("x"), B.vector("z", n), Symbol("r", kind=Kind.COUNT)  # these are always bound
VECTORS = {n: [B.vector(name, n) for name in "uvc"], m: [B.vector(name, m) for name in "yw"]}
MATRICES = {
    (n, n): [B.matrix(name, n, n) for name in "ASDQ"],
    (m, n): [B.matrix("X", m, n)],
    (n, m): [B.matrix("U", n, m)],
    (m, m): [B.matrix("W", m, m)],
}
(u, v, c), (y, w), (A, S, D, Q) = VECTORS[n], VECTORS[m], MATRICES[n, n]
label = Symbol("g", axes=(m,), kind=Kind.INDEX, upto=n)
ASSUMPTIONS = (
    *(B.positive(p), B.probability(q), B.plus_or_minus_one(s), B.binary(e), B.binary(y), B.positive(w)),
    *(B.positive_definite(S), B.diagonal(D), B.orthonormal(Q), B.one_hot(c), b <= p),
)


def sample(seed):
    """Values that meet ASSUMPTIONS. Small whole numbers are common, so that ties and zeros happen."""
    rng = np.random.default_rng(seed)
    rows, columns = (int(size) for size in rng.integers(1, 4, 2))

    def any_(*shape):
        return rng.integers(-2, 3, shape).astype(float) if seed % 3 == 0 else rng.normal(size=shape)

    root, high = rng.normal(size=(columns, columns)), float(rng.integers(1, 3))
    values = {m: rows, n: columns, k: rng.integers(0, 4), fixed: rng.integers(1, columns + 1), a: any_()}
    values |= {p: high, b: high - abs(any_()), q: rng.uniform(0.1, 0.9), s: rng.choice([-1.0, 1.0]), e: rng.integers(2)}
    values |= {u: any_(columns), v: any_(columns), c: np.eye(columns)[rng.integers(columns)]}
    values |= {y: rng.integers(0, 2, rows), w: rng.uniform(0.5, 2, rows), label: rng.integers(1, columns + 1, rows)}
    values |= {own[0]: any_(*(values[size] for size in shape)) for shape, own in MATRICES.items()}
    values |= {S: root @ root.T + np.eye(columns), D: np.diag(any_(columns)), Q: np.linalg.qr(root)[0]}
    return {symbol: np.asarray(value, dtype=float) for symbol, value in values.items()}


class Maker:
    """Draws mostly from the rules in `aim`, and otherwise from plain algebra."""

    def __init__(self, seed, aim):
        self.random, self.aim, self.indices = random.Random(seed), aim, [fixed]

    def pick(self, *options):
        return self.random.choice(options)

    def make(self, shape, depth):
        if depth <= 0:
            return self.leaf(shape)
        rule = self.pick(*self.aim, *self.aim, "algebra") if self.random.random() < 0.9 else "algebra"
        return getattr(self, rule)(shape, depth - 1)

    def scalar(self, depth):
        return self.make((ONE, ONE), depth)

    def index(self, size):
        own = [index for index in self.indices if index.upto == size]
        labels = [label[index] for index in self.indices if index.upto == m and size == n]
        return self.pick(*own * 3, *labels, ONE, size)

    def leaf(self, shape):
        rows, columns = shape
        if shape == (ONE, ONE):
            size = self.pick(m, n)
            entry = self.pick(*VECTORS[size])[self.index(size)]
            number = as_expr(self.pick(1, 2, -1, 0.5, 3))
            return self.pick(a, a, b, p, q, s, e, number, number, entry, entry, entry, A[self.index(n), self.index(n)])
        if ONE in shape:
            return self.leaf((columns, rows)).T if rows == ONE else self.pick(*VECTORS[rows] * 3, B.ones(rows))
        return self.pick(*MATRICES[shape] * 2, *([B.identity(rows)] if rows == columns else []))

    def spread(self, scalar, shape):
        return scalar if shape == (ONE, ONE) else scalar * self.leaf(shape)

    def algebra(self, shape, depth):
        inner, own = self.pick(m, n, ONE), lambda: self.make(shape, depth)
        return self.pick(
            lambda: own() + own(),
            lambda: own() - own(),
            lambda: self.make((shape[0], inner), depth) * self.make((inner, shape[1]), depth),
            lambda: self.make(shape[::-1], depth).T,
            lambda: self.spread(B.trace(self.make((inner, inner), depth)), shape),
            lambda: Hadamard(own(), own()),
            lambda: own() if shape[0] == ONE else self.stacked(shape, depth),
            lambda: B.diag(self.make((shape[0], ONE), depth)) * own(),
            lambda: Column(self.make((shape[0], n), depth), self.index(n)) * self.leaf((ONE, shape[1])),
        )()

    def stacked(self, shape, depth):
        i = B.index(f"i{len(self.indices)}", shape[0])
        return B.stack(B.rows_of(self.make(shape, depth))(i).T, i)

    def quotients(self, shape, depth):
        return self.pick(
            lambda: self.make(shape, depth) / self.scalar(depth),
            lambda: self.make(shape, depth) / self.make(shape, depth),
            lambda: self.spread(self.scalar(depth) ** self.pick(2, 3, -1, -2), shape),
        )()

    def exponentials(self, shape, depth):
        return Apply(self.pick("exp", "log", "log", "sigmoid", "tanh", "cosh"), (self.make(shape, depth),))

    def roots(self, shape, depth):
        return self.pick(
            lambda: B.sqrt(self.make(shape, depth)),
            lambda: self.spread(B.norm(self.make((n, ONE), depth), self.pick("1", "2", "2", "infinity")), shape),
            lambda: self.spread(self.scalar(depth) ** self.pick(1.5, -0.5, a, k, k - 1, n, e, 1 - e, s, n / 2), shape),
        )()

    def condition(self, depth):
        return self.pick(B.equal, B.unequal, type(a).__lt__, type(a).__ge__)(self.scalar(depth), self.scalar(0))

    def steps(self, shape, depth):
        own = lambda: self.make(shape, depth)  # noqa: E731
        return self.pick(
            lambda: self.pick(B.absolute, B.sign)(own()),
            lambda: self.pick(B.maximum, B.minimum)(own(), own()),
            lambda: B.indicator(self.condition(depth)) * own(),
            lambda: Cases(((own(), self.condition(0)),), own()),
        )()

    def special(self, shape, depth):
        return self.pick(
            lambda: Apply(self.pick("sin", "cos", "arctan", "erf", "gamma", "tan"), (self.make(shape, depth),)),
            lambda: self.spread(B.factorial(self.pick(k, n, n - 1, k + 2, n - fixed)), shape),
            lambda: self.spread(B.binomial(self.pick(k, n, n + k), self.pick(k, fixed, 2, fixed - 1)), shape),
        )()

    def inverses(self, shape, depth):
        size = self.pick(m, n)
        square = self.make((size, size), depth)
        return self.pick(
            lambda: self.make((shape[0], shape[0]), depth).inv() * self.leaf(shape),
            lambda: self.spread(B.det(square), shape),
            lambda: self.spread(B.det(B.identity(size) * self.scalar(0) + square), shape),
            lambda: self.make((shape[0], shape[0]), depth) ** self.pick(2, k, k + 1, -1) * self.leaf(shape),
        )()

    def spectra(self, shape, depth):
        any_, square = self.make(self.pick((m, n), (n, n), (n, m), (n, ONE)), depth), self.make((n, n), depth)
        plain = self.pick(S, D, square + square.T, square.T * square, S.inv(), S**2, Q * D * Q.T, S**B.half)
        symmetric = self.pick(plain, self.scalar(0) * plain, self.scalar(0) * B.identity(n) - p * plain)
        return self.pick(
            lambda: self.spread(B.eigenvalue(symmetric, self.index(n)), shape),
            lambda: self.spread(B.singular_value(self.pick(any_, symmetric, Q * square), self.index(n)), shape),
            lambda: self.spread(B.nuclear_norm(self.pick(any_, symmetric, self.scalar(0) * any_)), shape),
            lambda: self.leaf((shape[0], n)) * self.root_of(square) * self.leaf((n, shape[1])),
        )()

    def root_of(self, square):
        return self.pick(S, p * S, S.inv(), Q * S * Q.T, square.T * square + S) ** self.pick(0.5, -0.5, 1.5)

    def kronecker(self, shape, depth):
        rows, columns = self.pick(m, n), self.pick(m, n, ONE)
        left = B.kron(self.make((shape[0], columns), depth), self.leaf((ONE, rows)))
        if shape[1] == ONE:
            return left * B.vec(self.make((rows, columns), depth))
        return left * B.kron(self.leaf((columns, ONE)), self.make((rows, shape[1]), depth))

    def sums(self, shape, depth):
        size = self.pick(m, n)
        i = B.index(f"i{len(self.indices)}", size)
        other = self.index(size)
        whole = (ONE, size, 0)
        low, high, shift = self.pick(
            *[whole] * 4,
            (2, size, 0),
            (2, size, -1),
            (1, size - 1, 1),
            (1, other, 0),
            (other + 1, size, 0),
            (1, other - 1, 0),
        )
        self.indices.append(i)
        body = self.make(shape, depth) * self.pick(ONE, i, self.pick(*VECTORS[size])[i + shift])
        self.indices.pop()
        operation = self.pick("sum", "sum", "product", "max") if body.is_scalar else "sum"
        if operation != "max" and self.random.random() < 0.25:
            body = B.where(body, self.pick(B.unequal(i, other), i < other, B.equal(i, other)))
        return Reduction(body, i, as_expr(low) if isinstance(low, int) else low, high, operation)

    def derivatives(self, shape, depth):
        if shape == (ONE, ONE) or self.random.random() < 0.4:
            by = self.pick(a, p, q, e, u[self.index(n)], S[self.index(n), self.index(n)], w[self.index(m)])
            return Derivative(self.make(shape, depth + 1 - self.pick(0, 1, 1, 1)), by)
        if shape[0] == ONE:
            return self.derivatives(shape[::-1], depth).T
        slope = Derivative(
            self.scalar(depth), by := self.pick(*(VECTORS[shape[0]] if shape[1] == ONE else MATRICES[shape]))
        )
        return self.pick(slope, slope, B.at(slope, by, self.make(shape, 1)))

    def blocks(self, shape, depth):
        def parts(rows, columns):
            return B.block([[self.make((down, across), depth) for across in columns] for down in rows])

        sizes = self.pick((ONE, ONE), (n, ONE), (n, m))
        middle = parts(sizes, sizes)
        if self.random.random() < 0.3:
            return self.spread(B.det(middle), shape)
        return parts(shape[:1], sizes) * self.pick(middle, middle.T) * parts(sizes, shape[1:])

    def polynomial(self, variable):
        return self.scalar(0) + self.scalar(0) * variable ** self.pick(1, 1, 2, 3)

    def integrals(self, shape, depth):
        rate, low, high = self.pick(p, q, 2 * ONE), self.scalar(0), self.scalar(0)
        integrand, *ends = self.pick(
            (B.exp(self.scalar(0) * x - rate * x**2), -B.infinity, B.infinity),
            (x ** self.pick(q, p, -0.5) * B.exp(-rate * x ** self.pick(1, 2)) * self.pick(1, B.log(x)), 0, B.infinity),
            (x**rate * (1 - x) ** q, 0, 1),
            (Constant("e") ** (self.pick(rate, -rate) * x), low, high),
            (x ** self.pick(-1, -3, 0.5), q, p),
        )
        return self.spread(B.integral(self.polynomial(x) * integrand, x, *ends), shape)

    def normal_means(self, shape, depth):
        scalar = self.polynomial(x) * self.pick(ONE, self.polynomial(x), B.exp(self.scalar(0) * x / 4))
        vector = self.polynomial(self.pick(self.leaf((ONE, n)) * z, z.T * self.leaf((n, n)) * z / 4))
        body, variable, law = self.pick((scalar, x, Normal(a, self.pick(p, q))), (vector, z, Normal(u, S)))
        return self.spread(B.expectation(body, variable, law=law), shape)

    def limits(self, shape, depth):
        function = self.pick("exp", "sin", "cos", "sigmoid", "arctan")
        centre = self.scalar(0)
        there, here = Apply(function, (centre + x,)), Apply(function, (centre,))
        body, *point = self.pick(
            ((there - here) / x, 0),
            (here * there, self.scalar(0)),
            (self.polynomial(x) / (1 + p * x**3), B.infinity),
            (self.polynomial(x) * B.exp(-p * x) + B.sigmoid(self.pick(x, -x)), B.infinity),
            ((1 + self.scalar(0) / x) ** x, B.infinity),
            (x**0.5 * B.log(x) + self.polynomial(x), 0, "above"),
        )
        return self.spread(B.limit(body, x, *point), shape)

    def series(self, shape, depth):
        term = self.pick((q / 2) ** r, (-B.half) ** r, p**r / B.factorial(r), B.exp(-p * r))
        return self.spread(B.total(self.polynomial(r) * term, r, self.pick(0, 0, 1, 2), B.infinity), shape)

    def optima(self, shape, depth):
        bowl, variable = self.pick((p * x**2 + self.scalar(0) * x, x), (z.T * S * z + self.leaf((ONE, n)) * z, z))
        body, sense = self.pick((bowl + self.scalar(0), "min"), (self.scalar(0) - q * bowl, "max"))
        best = Optimum(body, variable, sense, argument=self.pick(False, True))
        return self.spread(best.T * best, shape)

    def recurrences(self, shape, depth):
        step = self.scalar(0) * self.pick(x, B.sigmoid(x)) + self.pick(r, self.scalar(0))
        return self.spread(Recurrence(step, (x, r), self.scalar(0), as_expr(self.pick(0, 1, 2, 3))), shape)


AIMS = {
    "algebra": ["algebra"],
    **{
        rule: [rule] for rule in ("quotients", "inverses", "steps", "sums", "special", "blocks", "spectra", "kronecker")
    },
    **{rule: [rule] for rule in ("integrals", "normal_means", "limits", "series", "optima", "recurrences")},
    "exponentials": ["exponentials", "quotients"],
    "roots": ["roots", "quotients"],
    "products": ["sums", "exponentials", "quotients", "roots"],
    "masks": ["sums", "steps"],
    **{f"slope of {rule}": ["derivatives", rule] for rule in ("algebra", "quotients", "inverses", "exponentials")},
    **{f"slope of {rule}": ["derivatives", rule] for rule in ("roots", "steps", "sums", "special")},
    **{f"slope of {rule}": ["derivatives", rule] for rule in ("integrals", "normal_means", "optima", "recurrences")},
}


def _gamma_family(name, x):
    from scipy import special

    return special.polygamma(name.count("'"), x) if name.startswith("digamma") else special.gamma(x)


FUNCTIONS = {"sin": math.sin, "cos": math.cos, "arctan": math.atan, "erf": math.erf}


def _snapped(x):
    return 0.0 if abs(x) < 1e-9 else x


def value_of(form, values, at):
    """The form's value where its running indices have the values `at`, counted from 1."""
    return sum(
        float(coefficient) * math.prod(_factor(factor, exponent, values, at) for factor, exponent in monomial)
        for monomial, coefficient in form
    )


def _places(indices, values, at):
    return product(*(range(1, round(value_of(index.count, values, at)) + 1) for index in indices))


def _factor(factor, exponent, values, at):
    if not factor.bound:
        return _atom((factor.head, factor.indices, exponent), values, at)
    inner = (at | dict(zip(factor.bound, own, strict=True)) for own in _places(factor.bound, values, at))
    return sum(math.prod(_atom(atom, values, own) for atom in factor.atoms) for own in inner) ** exponent


def _entry(variable, places, values):
    if variable.symbol.name == r"\pi":
        return math.pi
    array = values[variable.symbol]
    return float(array[tuple(min(max(round(own), 1), size) - 1 for own, size in zip(places, array.shape, strict=True))])


def _atom(atom, values, at):
    head, indices, exponent = atom
    places = [at[index] if index.value is None else round(value_of(index.value, values, at)) for index in indices]
    if isinstance(head, Variable):
        return _entry(head, places, values) ** exponent
    slots = {head.arguments[0].form.space.reserved("slot", own): places[own] for own in range(head.slots)}
    arguments = []
    for form, axes in head.arguments:
        entries = [
            value_of(form, values, slots | dict(zip(axes, own, strict=True))) for own in _places(axes, values, {})
        ]
        arguments.append(
            np.reshape(entries, [round(value_of(i.count, values, {})) for i in axes]) if axes else entries[0]
        )
    ports = tuple(place - 1 for place in places[head.slots :])
    return float(HEADS[head.op](head.tag, ports, values, *arguments)) ** float(exponent)


def _at(values, place):
    return _snapped(values[place]) if 0 <= place < len(values) else 0


def _root(matrix):
    values, vectors = np.linalg.eigh(matrix)
    return vectors * np.sqrt(abs(values)) @ vectors.T


HEADS = {
    Op.EIGENVALUE: lambda _, ports, __, x: _at(np.linalg.eigvalsh(x)[::-1], *ports),
    Op.SINGULAR_VALUE: lambda _, ports, __, x: _at(np.linalg.svd(x, compute_uv=False), *ports),
    Op.NUCLEAR_NORM: lambda _, __, ___, x: np.linalg.norm(x, "nuc"),
    Op.MATRIX_ROOT: lambda _, ports, __, x: _root(x)[ports],
    Op.PAIR: lambda _, ports, __, ___, fast: ports[0] == ports[1] * round(fast) + ports[2],
    Op.POSITION: lambda _, ports, values: ports[0] + 1,
    Op.DELTA: lambda _, ports, values: ports[0] == ports[1],
    Op.LOOKUP: lambda tag, _, values, *places: _entry(tag, places, values),
    Op.IS_ZERO: lambda _, __, ___, x: _snapped(x) == 0,
    Op.SIGN: lambda _, __, ___, x: np.sign(_snapped(x)),
    Op.STEP: lambda _, __, ___, x: _snapped(x) > 0,
    Op.BASE: lambda _, __, ___, x: _snapped(x),
    Op.ABS: lambda _, __, ___, x: abs(_snapped(x)),
    Op.EXP: lambda _, __, ___, x: math.exp(x),
    Op.LOG: lambda _, __, ___, x: math.log(abs(_snapped(x))),
    Op.POWER: lambda _, __, ___, x, power: _snapped(x) ** round(power),
    Op.PRODUCT: lambda _, __, ___, x: np.prod(x),
    Op.MAXIMUM: lambda _, __, ___, x: np.max(x),
    Op.INVERSE: lambda _, ports, __, x: np.linalg.inv(x)[ports],
    Op.DETERMINANT: lambda _, __, ___, x: np.linalg.det(x),
    Op.MATRIX_POWER: lambda _, ports, __, x, power: np.linalg.matrix_power(x, round(power))[ports],
    Op.FUNCTION: lambda name, _, __, *x: (
        math.comb(*map(round, x))
        if name == "binomial"
        else FUNCTIONS[name](*x)
        if name in FUNCTIONS
        else _gamma_family(name, *x)
    ),
}
