"""Random inequalities: a classical one at random operands, in a random place, with a slip made half of the time."""

import random

from derive.language import build as B
from derive.language.build import absolute, exp, expectation, log, norm, sqrt, total
from derive.language.expr import Relation
from derive.language.mutants import mutants

m, n = B.size("m"), B.size("n")
i = B.index("i", m)
x, y, z = (B.vector(name, n) for name in "xyz")
a, b, c, r = map(B.scalar, "abcr")
p, q, members = B.family("p", m), B.family("q", m), B.family("v", m, n)
FACTS = [a > 0, b > 0, c >= 0, a < 1, a <= b, r > 0, B.positive(p), B.sums_to_one(p), B.positive(q), norm(x) <= b]


def _bound(rng):
    """A smaller side and a larger one, given some of the facts."""
    u, v = (rng.choice([x, y, x - y, y + z, a * x, 2 * z, x - c * y]) for _ in range(2))
    s, t = (rng.choice([a, b, c, a * b, 1 + c, b - a]) for _ in range(2))
    term, draw = rng.choice([q[i], a * q[i], q[i] + c, q[i] / p[i]]), rng.choice([r, a * r, r + c, r**2])
    return rng.choice(
        [
            (u.T * v, norm(u) * norm(v)),
            (norm(u + v), norm(u) + norm(v)),
            (norm(u) - norm(v), norm(u - v)),
            (u.T * v, norm(u, 1) * norm(v, B.infinity)),
            (norm(u), norm(u, 1)),
            (x.T * v, b * norm(v)),
            (2 * u.T * v, s * norm(u) ** 2 + norm(v) ** 2 / s),
            (2 * sqrt(s * t), s + t),
            ((1 - s) ** m, exp(-s * m)),
            (total(p[i] * log(term), i), log(total(p[i] * term, i))),
            (exp(total(p[i] * term, i)), total(p[i] * exp(term), i)),
            (norm(total(p[i] * members[i], i)), total(p[i] * norm(members[i]), i)),
            (expectation(log(draw), r), log(expectation(draw, r))),
            (absolute(expectation(draw, r)), sqrt(expectation(draw**2, r))),
            (expectation(B.indicator(draw >= s), r), expectation(draw, r) / s),
            (a * log(s) + (1 - a) * log(t), log(a * s + (1 - a) * t)),
        ]
    )


PLACES = [
    lambda side: side,
    lambda side: side,
    lambda side: c + side,
    lambda side: b * side,
    lambda side: side / a,
    lambda side: side**2,
    lambda side: B.maximum(side, c),
    lambda side: 1 / side,
    exp,
    sqrt,
]


def random_inequality(seed):
    """A claim, which may well be false, and its assumptions."""
    rng = random.Random(seed)
    claim = Relation("<=", *map(rng.choice(PLACES), _bound(rng)))
    if rng.random() < 0.5:
        claim = rng.choice([claim.left >= claim.right, claim.left < claim.right, *(own.tree for own in mutants(claim))])
    return claim, [fact for fact in FACTS if rng.random() < 0.75]
