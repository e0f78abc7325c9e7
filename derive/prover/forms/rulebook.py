"""What the normal form needs from the layers above it.

The mathematics is recursive: |x| is built as x where x ≥ 0, and deciding that builds more forms. So the rules are
handed to a `Space`, and nothing here imports them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from derive.prover.forms.facts import Signs
from derive.prover.forms.form import Atom, Factor, Form, Head, Index, Monomial, Op, Rational, Tensor

if TYPE_CHECKING:
    from derive.prover.forms.space import Space


@dataclass(frozen=True)
class Rulebook:
    # Products
    close: Callable[[Space, Iterable[Atom], Sequence[Index]], Form]
    reacted: Callable[[Space, Monomial], Form | None]  # None where no atom changes another
    simplified: Callable[[Space, Atom, list[Atom], Sequence[Index]], Form | None]
    power: Callable[[Form, int], Form]
    # Heads
    build: Callable[[Space, Head, Any, Rational], Form]
    rebuild: Callable[[Space, Atom], Form]
    entry_at: Callable[[Tensor, Sequence[Form]], Form]
    slopes: Mapping[Op, Callable[[Space, Any, Any], Form]]
    logarithmic_slopes: Mapping[Op, Callable[[Any, Any], Form]]  # the derivative of the atom, divided by the atom
    # Signs
    signs_of_form: Callable[[Form], Iterator[Signs]]
    signs_of_factor: Callable[[Space, Factor], Iterator[Signs]]
    definiteness: Callable[[Tensor], Signs]
