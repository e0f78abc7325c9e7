"""What a chapter holds. Nothing here is run until a `Guide` asks for it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from inspect import getdoc
from typing import Any, Literal, TypeAlias, TypeVar

from derive.derivation.builder import Derivation
from derive.derivation.steps import Formula
from derive.language.calculus import Optimum
from derive.language.definitions import Definition
from derive.language.expr import Expr, Statement, Symbol

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True, order=True)
class Source:
    notes: Literal["A", "B"]
    line: int


def A(*lines: int) -> tuple[Source, ...]:
    """Lines of the first set of notes. Add `B(...)` to cite both."""
    return tuple(Source("A", line) for line in lines)


def B(*lines: int) -> tuple[Source, ...]:
    return tuple(Source("B", line) for line in lines)


@dataclass(frozen=True)
class Quoted:
    """Source text, shown letter for letter because it does not parse or has clashing shapes, and its repair."""

    text: str
    mended: str


# A plain string is English prose, which like all prose here may hold $inline math$.
Form: TypeAlias = Formula | Expr | Quoted | str
# A claim whose shapes clash cannot be built, so it is given as a function and judged ill-formed.
Claim: TypeAlias = Statement | Callable[[], Statement]


@dataclass(frozen=True)
class Problem:
    """The optimisation problem that a result is about. It is stated with the result, and is not a claim."""

    goal: Optimum
    constraints: Sequence[Statement] = ()


@dataclass(frozen=True)
class Result:
    """`covers` names the statements of the notes that an entry treats, and `aliases` what a student may search for.

    `symbols` explains, by LaTeX name, those in the conclusions that the chapter's table lacks or uses otherwise.
    """

    id: str
    title: str
    chinese: str
    summary: str
    chapter: str
    sources: tuple[Source, ...]
    covers: tuple[str, ...]
    write: Callable[[Derivation], None]
    aliases: Sequence[str] = ()
    symbols: Mapping[str, str] = field(default_factory=dict)
    problem: Problem | None = None


@dataclass(frozen=True)
class Erratum:
    """A slip in the notes, at the first of `sources`.

    The judge is asked about `claim`, if there is one. Otherwise a printed statement is the claim, and a right statement
    must hold; and a printed expression, definition or update is claimed to have the value of the right one.
    `instance` is a suspected counterexample. Unless `printed` is `Quoted`, it is shown as restated, below `original`:
    the notes' own formula in their own LaTeX.
    """

    sources: tuple[Source, ...]
    kind: Literal["math", "typo", "prose"]
    title: str
    _: KW_ONLY
    printed: Form
    correct: Form
    matters: str
    result: str
    covers: Sequence[str]
    original: str | None = None
    changes_answer: bool = False
    claim: Claim | None = None
    assumptions: Sequence[Statement] = ()
    instance: Mapping[Symbol, Any] | None = None

    @property
    def source(self) -> Source:
        return self.sources[0]


@dataclass(frozen=True)
class Remark:
    """A comment, shown beside `result`. `claim` shows what fails without a condition: the judge must reject it."""

    sources: tuple[Source, ...]
    title: str
    text: str
    _: KW_ONLY
    result: str
    covers: Sequence[str] = ()
    claim: Claim | None = None
    assumptions: Sequence[Statement] = ()
    instance: Mapping[Symbol, Any] | None = None

    @property
    def source(self) -> Source:
        return self.sources[0]


@dataclass(frozen=True)
class Measurement:
    """What an algorithm `found`, to be set beside a derived `formula` evaluated at `values`."""

    label: str
    found: Any
    formula: Expr
    values: Mapping[Symbol, Any]
    tolerance: float = 1e-6


@dataclass(frozen=True)
class Demo:
    """`run(seed)` runs an algorithm on random data."""

    id: str
    title: str
    text: str
    result: str
    run: Callable[[int], Sequence[Measurement]]


@dataclass(frozen=True)
class Figure:
    """`draw(seed, *axes)` fills one matplotlib `Axes` for each of the `panels`, in the colours "C0", "C1", ..."""

    id: str
    caption: str
    alt: str
    result: str
    panels: int
    draw: Callable[..., None]


@dataclass(frozen=True, eq=False)
class Chapter:
    """The decorators take an entry's prose from its function's docstring."""

    id: str
    title: str
    chinese: str
    introduction: str
    symbols: Mapping[Expr | Definition, str]
    results: list[Result] = field(default_factory=list)
    errata: list[Erratum] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    demos: list[Demo] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    aliases: Sequence[str] = ()

    def result(
        self,
        id: str,
        title: str,
        chinese: str,
        sources: tuple[Source, ...] = (),
        *,
        covers: Sequence[str] = (),
        aliases: Sequence[str] = (),
        symbols: Mapping[str, str] | None = None,
        problem: Problem | None = None,
    ) -> Callable[[Function], Function]:
        def make(write: Callable[[Derivation], None]) -> Result:
            summary = _prose(write)
            return Result(
                id, title, chinese, summary, self.id, sources, (*covers,), write, aliases, symbols or {}, problem
            )

        return _register(self.results, make)

    def demo(self, id: str, title: str, *, result: str) -> Callable[[Function], Function]:
        return _register(self.demos, lambda run: Demo(id, title, _prose(run), result, run))

    def figure(self, id: str, *, alt: str, result: str, panels: int = 1) -> Callable[[Function], Function]:
        return _register(self.figures, lambda draw: Figure(id, _prose(draw), alt, result, panels, draw))

    def add(self, entry: Erratum | Remark) -> None:
        if isinstance(entry, Erratum):
            self.errata.append(entry)
        else:
            self.remarks.append(entry)


def numbers(chapters: Sequence[Chapter]) -> dict[str, str]:
    """Each result's number, such as "2.3", by its id."""
    return {
        result.id: f"{major}.{minor}"
        for major, chapter in enumerate(chapters, 1)
        for minor, result in enumerate(chapter.results, 1)
    }


def _register(entries: list[Any], make: Callable[[Any], object]) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        entries.append(make(function))
        return function

    return decorate


def _prose(function: Callable[..., Any]) -> str:
    return " ".join((getdoc(function) or "").split())
