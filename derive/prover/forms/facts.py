"""What is known in one attempt, and which of the assumptions a result has leant on."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from enum import Flag
from typing import Any, NamedTuple, TypeVar

from derive.prover.forms.form import Form, Index, Tensor, Variable

Result = TypeVar("Result")
Sources = frozenset[int]  # places in the list of assumptions
LOCAL = -1  # the source of what a proof supposes for itself, such as a case. That does not make it defined.
FIRST_LEMMA = -2  # the lemmas of one attempt count down from here


class Signs(Flag):
    """The signs that a value may have."""

    NEGATIVE = 1
    ZERO = 2
    POSITIVE = 4
    NONPOSITIVE = NEGATIVE | ZERO
    NONNEGATIVE = ZERO | POSITIVE
    NONZERO = NEGATIVE | POSITIVE
    ANY = NEGATIVE | ZERO | POSITIVE

    __hash__ = object.__hash__  # tables of signs are read all the time, and an enum's own hash runs in Python


class Known(NamedTuple):
    indices: tuple[Index, ...]
    signs: Signs
    sources: Sources


class Fact(NamedTuple):
    """A form that has one of `signs` at all values of its running indices."""

    form: Form
    signs: Signs
    sources: Sources = frozenset()


class Metric(NamedTuple):
    """A symmetric matrix that is positive semidefinite, or if `strict` definite."""

    matrix: Tensor
    strict: bool
    sources: Sources = frozenset()


class Facts:
    def __init__(self) -> None:
        self.known: dict[Hashable, list[Known]] = {}
        self.mentioned: set[Variable] = set()
        self.bounds: list[Fact] = []
        self.equations: list[Fact] = []
        self.metrics: list[Metric] = []
        self.invertible: list[tuple[Tensor, Sources]] = []
        self.two_valued: dict[Variable, tuple[int, int, Sources]] = {}
        self.declared: dict[Hashable, Sources] = {}
        self.searching = 0  # how many searches for a bound are under way, one inside another
        self.used: set[int] = set()
        self.memo: dict[Hashable, Any] = {}  # results that a new fact may improve

    def remembered(self, key: Hashable, compute: Callable[[], Result], meanwhile: Result | None = None) -> Result:
        """`meanwhile` is the answer to a question that comes up again while it is being answered."""
        memo = self.memo
        if key not in memo:
            if meanwhile is not None:
                memo[key] = meanwhile
            memo[key] = compute()
        found: Result = memo[key]
        return found

    def forget(self) -> None:
        self.memo = {}

    def rely_on(self, declaration: Hashable) -> None:
        self.used |= self.declared.get(declaration, frozenset())

    @contextmanager
    def apart(self) -> Iterator[set[int]]:
        """Collect the assumptions that a piece of work uses, without counting them as used."""
        outer, self.used = self.used, set()
        self.forget()
        try:
            yield self.used
        finally:
            self.used = outer
            self.forget()
