"""The index normal form.

A *form* maps monomials to rational coefficients. A *monomial* is a product of factors. A *factor* is one atom, or a
connected product of atoms summed over indices. An *atom* is a head with indices and an exponent. A *head* is a
variable, or a function with its arguments: exp(θᵀxᵢ) is a new tensor with one index, so no scopes nest.

All rules keep one invariant: every atom of every form is defined at all values of its indices.

Ranges, indices, heads and factors are interned in a `Space` and are integers, so that monomials hash and sort at the
speed of C. Their order is that of creation: it means nothing, and must never reach the reader.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import IntEnum, auto
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from derive.caching import cached
from derive.language.expr import Symbol
from derive.prover.budget import LOWERING_TERMS, OutOfWork

if TYPE_CHECKING:
    from derive.prover.forms.space import Space


Rational: TypeAlias = int | Fraction


class Op(IntEnum):
    VARIABLE = auto()
    LOOKUP = auto()  # a variable at computed indices, such as x_{i+1} or w_{y_i}
    POSITION = auto()  # an index as a number
    DELTA = auto()
    IS_ZERO = auto()
    SIGN = auto()
    STEP = auto()  # 1 where the argument is positive; only for deciding signs and for reading back
    BASE = auto()  # its argument, kept whole under a negative exponent
    ABS = auto()  # only under an exponent between 0 and 1
    EXP = auto()
    LOG = auto()  # of the absolute value, so that it splits over every product
    POWER = auto()  # a base of unknown sign to a symbolic whole exponent
    PRODUCT = auto()
    MAXIMUM = auto()
    FUNCTION = auto()  # sin, Γ and the like, named by the tag
    INVERSE = auto()
    DETERMINANT = auto()
    MATRIX_POWER = auto()
    MATRIX_ROOT = auto()
    EIGENVALUE = auto()
    SINGULAR_VALUE = auto()
    NUCLEAR_NORM = auto()
    PAIR = auto()  # a place along an axis of length mn, as two places
    CALL = auto()
    EXPECTATION = auto()
    INTEGRAL = auto()
    OPTIMUM = auto()
    ROOT = auto()
    RECURRENCE = auto()


class Range(int):
    """The integers from 1 to `count`, which is never negative."""

    count: Form


class Index(int):
    """An index runs over a `range`, or is pinned to a `value`. With neither it is a slot of a head."""

    range: Range | None = None
    value: Form | None = None
    variables: frozenset[Variable] = frozenset()

    @property
    def count(self) -> Form:
        assert self.range is not None
        return self.range.count


class Tensor(NamedTuple):
    """A form seen as a function of some of its free indices."""

    form: Form
    indices: tuple[Index, ...] = ()


class Head(int):
    """An atom's first `slots` indices are the free indices of the arguments. The rest pick an entry of the result."""

    op: Op
    tag: Any = None
    arguments: tuple[Tensor, ...] = ()
    slots: int = 0
    binds: tuple[Variable, ...] = ()
    symmetries: tuple[tuple[int, ...], ...] = ()  # the orders of the indices, other than the given, of equal value
    variables: frozenset[Variable] = frozenset()
    positional: bool = False  # it may simplify when an index moves to another range
    depth: int = 0


class Variable(Head):
    symbol: Symbol
    axes: tuple[Range, ...]
    integer: bool = False
    diagonal: bool = False
    nonzero: bool = False  # some entry is
    lowest: int | None = None
    highest: Form | None = None


Atom: TypeAlias = tuple[Head, tuple[Index, ...], Rational]


class Factor(int):
    atoms: tuple[Atom, ...]
    bound: tuple[Index, ...]
    free: frozenset[Index]
    variables: frozenset[Variable]
    op: Op | None  # of the one atom, where nothing is summed

    @property
    def head(self) -> Head:
        return self.atoms[0][0]

    @property
    def indices(self) -> tuple[Index, ...]:
        return self.atoms[0][1]


Monomial: TypeAlias = tuple[tuple[Factor, Rational], ...]


class Form:
    """Immutable. Equal forms have equal values; unequal ones may have too."""

    def __init__(self, space: Space, terms: dict[Monomial, Rational]) -> None:
        self.space = space
        self.terms = terms

    @cached
    def key(self) -> tuple[tuple[Monomial, Rational], ...]:
        return tuple(sorted(self.terms.items()))

    @cached
    def _hash(self) -> int:
        return hash(frozenset(self.terms))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.terms == other.terms

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __len__(self) -> int:
        return len(self.terms)

    def __iter__(self) -> Iterator[tuple[Monomial, Rational]]:
        return iter(self.terms.items())

    @cached
    def factors(self) -> tuple[Factor, ...]:
        return tuple({factor: None for monomial in self.terms for factor, _ in monomial})

    @cached
    def free(self) -> frozenset[Index]:
        return frozenset().union(*(factor.free for factor in self.factors))

    @cached
    def running(self) -> tuple[Index, ...]:
        """The free indices that are not pinned."""
        return tuple(sorted(index for index in self.free if index.value is None))

    @cached
    def variables(self) -> frozenset[Variable]:
        return frozenset().union(*(factor.variables for factor in self.factors))

    @property
    def number(self) -> Rational | None:
        """The value, where it is a plain number."""
        if not self.terms:
            return 0
        return self.terms.get(()) if len(self.terms) == 1 else None

    @property
    def constant(self) -> Rational:
        return self.terms.get((), 0)

    @property
    def lone(self) -> Factor | None:
        """The factor that the form is, with nothing beside it."""
        if len(self.terms) == 1:
            ((monomial, coefficient),) = self.terms.items()
            if coefficient == 1 and len(monomial) == 1 and monomial[0][1] == 1:
                return monomial[0][0]
        return None

    def atoms(self) -> Iterator[Atom]:
        """The atoms at the top level; a lone atom comes with the exponent 1."""
        for factor in self.factors:
            yield from factor.atoms

    def heads(self) -> set[Head]:
        """The heads at every depth."""
        found: set[Head] = set()
        waiting = [self]
        while waiting:
            for head, _, _ in waiting.pop().atoms():
                if head not in found:
                    found.add(head)
                    waiting.extend(argument.form for argument in head.arguments)
        return found

    def __add__(self, other: Form | Rational) -> Form:
        return add(self.space, (self, other if isinstance(other, Form) else self.space.number(other)))

    __radd__ = __add__

    def __neg__(self) -> Form:
        return self * -1

    def __sub__(self, other: Form | Rational) -> Form:
        return self + -other

    def __rsub__(self, other: Rational) -> Form:
        return -self + other

    def __mul__(self, other: Form | Rational) -> Form:
        space = self.space
        if not isinstance(other, Form):
            if other == 1:
                return self
            return Form(space, {monomial: whole(c * other) for monomial, c in self} if other else {})
        space.budget.spend(len(self) * len(other))
        terms: dict[Monomial, Rational] = {}
        for first, a in self:
            for second, b in other:
                accumulate(terms, space.multiply(first, second), a * b)
        return Form(space, terms)

    __rmul__ = __mul__

    def __truediv__(self, other: Rational) -> Form:
        return self * ratio(1, other)


def whole(number: Rational) -> Rational:
    """An `int` where possible, which is many times faster than a `Fraction`."""
    return number.numerator if number.denominator == 1 else number


def size_of(number: Rational) -> Rational:
    return number if number >= 0 else -number


def ratio(numerator: Rational, denominator: Rational) -> Rational:
    return whole(Fraction(numerator, denominator))


def accumulate(terms: dict[Monomial, Rational], more: Iterable[tuple[Monomial, Rational]], scale: Rational = 1) -> None:
    for monomial, coefficient in more:
        value = terms.get(monomial, 0) + coefficient * scale
        if value:
            terms[monomial] = whole(value)
        else:
            terms.pop(monomial, None)
    if len(terms) > LOWERING_TERMS:
        raise OutOfWork


def add(space: Space, forms: Iterable[Form]) -> Form:
    terms: dict[Monomial, Rational] = {}
    for form in forms:
        accumulate(terms, form)
    return Form(space, terms)


def multiply(space: Space, forms: Iterable[Form]) -> Form:
    result = None
    for form in forms:
        result = form if result is None else result * form
    return space.one if result is None else result


def orient(head: Head, indices: tuple[Index, ...]) -> tuple[Index, ...]:
    """The least of the index orders that the head's symmetries allow."""
    if not head.symmetries:
        return indices
    if len(indices) == 2:
        return indices if indices[0] <= indices[1] else indices[::-1]
    return min(indices, *(tuple(indices[place] for place in order) for order in head.symmetries))
