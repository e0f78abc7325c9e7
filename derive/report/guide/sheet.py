"""The formula sheet. Its legends are gathered from the formulas themselves, so that no symbol is left undefined."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from derive.derivation import Chapter, Formula, Update, WorkedResult
from derive.language.calculus import Arbitrary, Derivative
from derive.language.definitions import Definition
from derive.language.expr import Entry, Expr, Filled, Kind, Member, Relation, Statement, Symbol
from derive.language.matrices import Apply, Norm
from derive.language.node import Node
from derive.language.printing import patterns
from derive.language.statements import All
from derive.report.guide import names
from derive.report.guide.catalogue import N_
from derive.report.guide.formulas import symbol_name, symbol_range
from derive.report.guide.headlines import provisos

# What a formula leaves open: a symbol, or by its name a function about which nothing is known.
Unknown: TypeAlias = Symbol | str

INDEX = N_("an index")
UNEXPLAINED = N_("any value")
NOTATION = {
    "Transpose": (r"A^\top", N_("the transpose; a vector is a column")),
    "Inverse": ("A^{-1}", N_("the inverse")),
    "Identity": ("I", N_("the identity matrix")),
    "ones": (r"\mathbf{1}", N_("a column of ones")),
    "Column": ("A_{:,i}", N_("column $i$ of $A$")),
    "Diag": (r"\operatorname{diag}(v)", N_("the diagonal matrix with the entries of $v$")),
    "Hadamard": (r"u \odot v", N_("the product, entry by entry")),
    "Trace": (r"\operatorname{tr} A", N_("the trace: the sum of the diagonal entries")),
    "Determinant": (r"\det A", N_("the determinant")),
    "norm 2": (r"\lVert v \rVert", N_("the Euclidean length")),
    "norm 1": (r"\lVert v \rVert_1", N_("the sum of the absolute values of the entries")),
    "gradient": (r"\nabla_v f", N_("the gradient: the partial derivatives by the entries of $v$, laid out like $v$")),
    "hessian": (r"\nabla_v^2 f", N_("the Hessian: the matrix of second derivatives")),
    "Expectation": (r"\mathbb{E}_p[f]", N_("the mean of $f$ over the random $p$")),
    "Normal": (r"\mathcal{N}(\mu, \sigma^2)", N_("the normal distribution with this mean and variance")),
    "Indicator": (r"\mathbf{1}\{c\}", N_("1 if the condition $c$ holds, and 0 if not")),
    "log": (r"\log", N_(r"the natural logarithm; like $\exp$, it is taken of a column entry by entry")),
    "sign": (r"\operatorname{sign}(z)", N_("−1, 0 or 1, by the sign of $z$")),
    "binomial": (r"\binom{n}{k}", N_("the number of ways to choose $k$ things from $n$")),
    "gamma": (r"\Gamma(z)", N_(r"the gamma function, $\int_0^\infty t^{z-1} e^{-t} \, \mathrm{d}t$")),
    "Update": (r"\theta := v", N_(r"an update: $v$ becomes the new $\theta$")),
}


class Gloss(NamedTuple):
    """A symbol and the set that it lies in, both as LaTeX, and its meaning in prose."""

    name: str
    range: str
    meaning: str


@dataclass(frozen=True)
class SheetEntry:
    """What a result shows. `definitions` and `glosses` are those that its chapter's legend does not have."""

    worked: WorkedResult
    formulas: Sequence[Formula]
    conditions: Sequence[Statement]
    definitions: Sequence[Definition]
    glosses: Sequence[Gloss]

    @property
    def has_few_names(self) -> bool:
        """Above a derivation, more would only repeat it."""
        return len(self.definitions) <= 4


@dataclass(frozen=True)
class SheetSection:
    """`definitions` come with their meaning in words, where the chapter gives one."""

    chapter: Chapter
    glosses: Sequence[Gloss]
    definitions: Sequence[tuple[Definition, str]]
    entries: Sequence[SheetEntry]


def section(chapter: Chapter, results: Sequence[WorkedResult]) -> SheetSection:
    tabled = {_subject(entry): meaning for entry, meaning in chapter.symbols.items()}
    used = names.definitions(formula for worked in results for formula in _shown(worked))
    listed = [each for each in tabled if isinstance(each, Definition) and each in used]
    shared = list(dict.fromkeys([*listed, *names.definitions(listed)]))
    entries = [_entry(worked, shared, set(tabled)) for worked in results]
    unknowns = _unknowns(shared)
    for worked in results:
        unknowns += [each for each in _unknowns(_in_full(worked)) if _name(each) not in worked.result.symbols]
    in_table = [
        Gloss(symbol_name(entry), symbol_range(entry), meaning)
        for entry, meaning in chapter.symbols.items()
        if _subject(entry) in unknowns
    ]
    others = [
        _gloss(each) for each in unknowns if each not in tabled and (_is_index(each) or each in _unknowns(shared))
    ]
    glosses = list(dict.fromkeys(in_table + others))
    return SheetSection(chapter, glosses, [(each, tabled.get(each, "")) for each in shared], entries)


def notation(results: Iterable[WorkedResult]) -> list[Gloss]:
    """The operators and functions on the sheet that go beyond school algebra."""
    used = kinds(results)
    return [Gloss(sample, "", meaning) for kind, (sample, meaning) in NOTATION.items() if kind in used]


def kinds(results: Iterable[WorkedResult]) -> set[str]:
    formulas = [formula for worked in results for formula in _in_full(worked)]
    return {*map(_kind, names.nodes(formulas)), *("Update" for each in formulas if isinstance(each, Update))}


def _kind(node: Node) -> str:
    match node:
        case Apply():
            return node.function
        case Norm():
            return f"norm {node.order}"
        case Derivative() if not node.by.is_scalar:
            return "hessian" if patterns.is_hessian(node) else "gradient"
        case Filled() if node.value:
            return "ones"
    return type(node).__name__


def _shown(worked: WorkedResult) -> list[names.Shown]:
    problem = [worked.result.problem] if worked.result.problem else []
    return [*problem, *(headline.formula for headline in worked.headlines), *provisos(worked)]


def _in_full(worked: WorkedResult) -> list[names.Shown]:
    return [*_shown(worked), *names.definitions(_shown(worked))]


def _entry(worked: WorkedResult, shared: Sequence[Definition], tabled: set[object]) -> SheetEntry:
    headlines = [headline.formula for headline in worked.headlines]
    local = [each for each in names.definitions(_shown(worked)) if each not in shared and each not in headlines]
    formulas = [_from_its_definition(headline, local) for headline in headlines]
    own = worked.result.symbols
    glosses = [
        _gloss(each, own.get(_name(each)))
        for each in _unknowns(_in_full(worked))
        if _name(each) in own or not (each in tabled or _is_index(each) or each in _unknowns(shared))
    ]
    named = [each for each in (*headlines, *local) if isinstance(each, Definition) and symbol_name(each) in own]
    glosses += [Gloss(symbol_name(each), symbol_range(each), own[symbol_name(each)]) for each in named]
    remaining = [each for each in local if not any(_opens_with(headline, each) for headline in headlines)]
    return SheetEntry(worked, formulas, provisos(worked), remaining, list(dict.fromkeys(glosses)))


def _opens_with(headline: Formula, definition: Definition) -> bool:
    name = definition(*definition.parameters)
    return isinstance(headline, Relation) and headline.comparison == "=" and headline.left == name


def _from_its_definition(headline: Formula, local: Sequence[Definition]) -> Formula:
    """Says z = b = a, in place of z = a where z = b."""
    for definition in local:
        if isinstance(headline, Relation) and _opens_with(headline, definition):
            return All((Relation("=", headline.left, definition.body), Relation("=", definition.body, headline.right)))
    return headline


def _unknowns(formulas: Sequence[names.Shown]) -> list[Unknown]:
    """With the sizes that their ranges will name."""
    seen = [symbol for formula in formulas for symbol in names.symbols(formula)]
    functions = [node.name for node in names.nodes(formulas) if isinstance(node, Arbitrary)]
    return list(dict.fromkeys([*seen, *functions, *(size for symbol in seen for size in _sizes(symbol))]))


def _sizes(symbol: Symbol) -> Iterator[Symbol]:
    for size in (*symbol.dims, *([symbol.upto] if symbol.upto is not None else [])):
        yield from names.symbols(size)


def _subject(entry: Expr | Definition) -> object:
    """What a row of a chapter's table explains."""
    match entry:
        case Member(family, _) | Entry(Symbol() as family, _):
            return family
        case Arbitrary():
            return entry.name
        case Expr():
            return names.definition_of(entry) or entry
    return entry


def _name(unknown: Unknown) -> str:
    return unknown if isinstance(unknown, str) else unknown.name


def _is_index(unknown: Unknown) -> bool:
    return isinstance(unknown, Symbol) and unknown.kind is Kind.INDEX


def _gloss(unknown: Unknown, meaning: str | None = None) -> Gloss:
    meaning = meaning or (INDEX if _is_index(unknown) else UNEXPLAINED)
    if isinstance(unknown, str):
        return Gloss(unknown, "", meaning)
    return Gloss(symbol_name(unknown), symbol_range(unknown), meaning)
