"""An axis of length mn as pairs of places, which is all that Kronecker products and vec need.

The head at (r, i, k) is 1 where r = (i − 1) n + k, and else 0. Its arguments are m and n.
"""

from __future__ import annotations

from collections.abc import Iterator

from derive.prover.forms import contraction, heads
from derive.prover.forms.form import Form, Index, Op, Tensor
from derive.prover.rules import steps


def pair(slow: Form, fast: Form, *places: Index) -> Form:
    return heads.opaque(slow.space, Op.PAIR, [Tensor(slow), Tensor(fast)], ports=places)


def identities(slow: Form, fast: Form) -> Iterator[Form]:
    """Each place is one pair, and each pair is one place."""
    space = slow.space
    (r, s), (i, j), (k, l) = (
        (space.index(space.range(count)), space.index(space.range(count))) for count in (slow * fast, slow, fast)
    )
    own = pair(slow, fast, r, i, k)
    yield contraction.total(own * pair(slow, fast, r, j, l), r) - steps.delta(space, i, j) * steps.delta(space, k, l)
    yield contraction.total(own * pair(slow, fast, s, i, k), i, k) - steps.delta(space, r, s)
