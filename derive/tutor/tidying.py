"""Several ways to have the prover differentiate, of which the shortest answer reads most like a textbook's.

Nothing here is trusted: whichever answer is chosen goes to the judge.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, cast

from derive.language import build
from derive.language.calculus import Derivative, Reduction
from derive.language.definitions import AnyNode, Definition, rewritten, substitute
from derive.language.expr import ONE, ZERO, Add, Div, Entry, Expr, Kind, Member, Mul, Number, Pow, Statement, Symbol
from derive.language.matrices import Apply, Block, Hadamard, Norm
from derive.language.node import Node
from derive.language.printing import text
from derive.language.spectra import NuclearNorm
from derive.language.statements import Property, Quality
from derive.prover import CannotCompute, differentiate, simplify

Facts = tuple[Statement, ...]

MOST_TERMS = 9
_COUNTING = (Kind.INDEX, Kind.INTEGER)
SOFTMAX = r"\operatorname{softmax}(#1)"


def answers(body: Expr, by: Expr, facts: Facts) -> Iterator[Expr]:
    """Forms of the first derivative, the tidiest first. Raises `CannotCompute` if there is none."""
    by_parts = _shortest(
        partial(way, body, by, facts) for way in (_by_entries, _by_chain, _by_phase, _by_attention, _by_nuclear_norm)
    )
    yield from by_parts
    try:
        yield from _direct(body, by, facts)
    except CannotCompute:
        if not by_parts:
            raise


def _shortest(ways: Iterable[Callable[[], Expr | None]]) -> list[Expr]:
    found = []
    for way in ways:
        with suppress(CannotCompute):
            found.append(way())
    tidied = [rewritten(answer, _polished) for answer in found if answer is not None]
    return sorted(dict.fromkeys(tidied), key=lambda answer: len(text(answer)))


def _direct(body: Expr, by: Expr, facts: Facts) -> list[Expr]:
    whole = differentiate(body, by, facts)
    # Of a diagonal W the prover writes diag(W) ⊙ r, where Wr will do.
    weaker = tuple(map(_symmetric, facts))
    ways = [
        lambda: whole,
        lambda: _by_softmax(whole, facts),
        lambda: _with_constants_named(body, by, facts),
        lambda: _by_terms(body, by, facts),
        lambda: None if (other := rewritten(body, _by_absolute_value)) == body else differentiate(other, by, facts),
        lambda: None if weaker == facts else differentiate(body, by, weaker),
    ]
    return _shortest(ways)


def _by_terms(body: Expr, by: Expr, facts: Facts) -> Expr | None:
    """Term by term, so that none is drawn into another's sum."""
    terms = [term for term in body.terms if _variable(by) in term.free_symbols] if isinstance(body, Add) else []
    if not 1 < len(terms) <= MOST_TERMS or not any(isinstance(part, Reduction) for part in body.walk()):
        return None
    return Add(tuple(_with_constants_named(term, by, facts) or differentiate(term, by, facts) for term in terms))


def _by_entries(body: Expr, by: Expr, facts: Facts) -> Expr | None:
    """A formula in x₁ and x₂ has its derivative written out."""
    length = by.shape[0]
    picks = [part for part in body.walk() if isinstance(part, Entry) and part.operand == by]
    if not isinstance(length, Number) or by.shape[1] != ONE or not picks or length.value > MOST_TERMS:
        return None
    entries = {by[at]: Symbol(rf"\Xi_{at}") for at in range(1, int(length.value) + 1)}
    outputs = [row[0] for row in body.rows] if isinstance(body, Block) else [body]
    outputs = [replaced(output, entries) for output in outputs]
    if any(not output.is_scalar or _variable(by) in output.free_symbols for output in outputs):
        return None
    rows = [[differentiate(output, entry, facts) for entry in entries.values()] for output in outputs]
    slopes = build.block([[slope] for slope in rows[0]] if body.is_scalar else rows)
    return substitute(slopes, {symbol: entry for entry, symbol in entries.items()})


def _by_chain(body: Expr, by: Expr, facts: Facts, passed: Expr | None = None) -> Expr | None:
    """The chain rule through a vector that all of the variable goes through, as backpropagation does it."""
    for inner in _layers(body) if not by.is_scalar else ():
        is_column = inner.shape[1] == ONE != inner.shape[0]
        if inner in (by, body, passed) or not is_column or not inner.free_symbols <= body.free_symbols:
            continue
        depth = len(list(inner.walk()))  # tells the layers apart
        middle = Symbol(rf"\Xi_{{{depth}}}", inner.shape)
        outer = replaced(body, {inner: middle})
        if _variable(by) in inner.free_symbols and _variable(by) not in outer.free_symbols:
            slope = _direct(outer, middle, facts)[0]
            slope = substitute(slope, {middle: inner})
            if isinstance(inner, Apply) and (own := _own_slope(inner)):
                slope, inner = Hadamard(slope, own[0]) if body.is_scalar else slope * build.diag(own[0]), own[1]
            weights = Symbol(rf"\Xi'_{{{depth}}}", slope.shape)
            linear = (weights.T if body.is_scalar else weights) * inner
            rest = _by_chain(linear, by, facts, inner) or _direct(linear, by, facts)[0]
            return substitute(rest, {weights: slope})
    return None


def _by_attention(body: Expr, by: Expr, facts: Facts) -> Expr | None:
    """The chain rule through P = softmax(Z), row by row: a slope G by P is the slope P ⊙ (G − (G ⊙ P)𝟏𝟏ᵀ) by Z."""
    logits = next((own for part in body.walk() if (own := _logits_of(part)) is not None), None)
    if logits is None or not body.is_scalar or not logits.free_symbols <= body.free_symbols:
        return None
    depth = len(list(body.walk()))  # tells the layers apart
    z, middle, weights = (Symbol(name, logits.shape) for name in ("Z", rf"\Xi_{{{depth}}}", rf"\Xi'_{{{depth}}}"))
    shares = Definition(SOFTMAX, (z,), _row_softmax(z))(logits)
    outer, terms = replaced(body, {_row_softmax(logits): middle}), []
    if _variable(by) in outer.free_symbols:
        terms.append(next(answers(outer, by, facts)))
    if _variable(by) in logits.free_symbols:
        slope, ones = next(answers(outer, middle, facts)), build.ones(logits.shape[1])
        back = Hadamard(middle, slope - Mul((Hadamard(slope, middle), ones, ones.T)))
        terms.append(substitute(next(answers(build.trace(weights.T * logits), by, facts)), {weights: back}))
    return substitute(Add(tuple(terms)) if terms[1:] else terms[0], {middle: shares}) if terms else None


def _by_nuclear_norm(body: Expr, by: Expr, facts: Facts) -> Expr | None:
    """With a symbol in place of M, the MᵀM in the gradient of its nuclear norm is not multiplied out."""
    inner = next((part.operand for part in body.walk() if isinstance(part, NuclearNorm)), ZERO)
    if not inner.children or not body.is_scalar or not inner.free_symbols <= body.free_symbols:
        return None
    middle, weights = Symbol(r"\Xi_*", inner.shape), Symbol(r"\Xi'_*", inner.shape)
    outer = replaced(body, {NuclearNorm(inner): NuclearNorm(middle)})
    slope = substitute(differentiate(outer, middle, facts), {middle: inner})
    whole = differentiate(outer + build.trace(weights.T * inner), by, facts)
    return substitute(whole, {weights: slope, middle: inner})


def _row_softmax(logits: Expr) -> Expr:
    ones = build.ones(logits.shape[1])
    return build.exp(logits) / Mul((build.exp(logits), ones, ones.T))


def _logits_of(part: Node) -> Expr | None:
    match part:
        case Div(Apply("exp", (logits,)), Mul()) if ONE not in logits.shape and part == _row_softmax(logits):
            return logits
    return None


def _own_slope(activation: Apply) -> tuple[Expr, Expr] | None:
    """The slope at each entry, as it is usually written, and the activation's input."""
    ones = build.ones(*activation.shape)
    match activation:
        case Apply("sigmoid", (z,)):
            return Hadamard(activation, ones - activation), z
        case Apply("tanh", (z,)):
            return ones - activation**2, z
        case Apply("max", (Number(value=0), z) | (z, Number(value=0))):
            return build.half * (ones + build.sign(z)), z
    return None


def _by_phase(body: Expr, by: Expr, facts: Facts) -> Expr | None:
    """The prover would open sin(ωt + φ) by the addition theorem."""
    waves = [part for part in body.walk() if isinstance(part, Apply) and part.function in ("sin", "cos")]
    phases = {wave.arguments[0] for wave in waves if wave.is_scalar and isinstance(wave.arguments[0], Add)}
    if len(phases) != 1 or not body.is_scalar or not (phase := phases.pop()).free_symbols <= body.free_symbols:
        return None
    angle = Symbol(r"\Xi")
    outer = replaced(body, {phase: angle})
    if _variable(by) in outer.free_symbols:
        return None
    return substitute(simplify(Derivative(outer, angle) * Derivative(phase, by), facts), {angle: phase})


def _layers(body: Expr) -> Iterator[Expr]:
    """What goes into and comes out of each function, outermost first. A log is kept with what it may undo."""
    calls = [part for part in body.walk() if isinstance(part, Apply)]
    has_log = any(call.function == "log" for call in calls)
    for call in calls:
        if _own_slope(call) and not has_log:
            yield call
        if call.function != "log":
            yield from call.arguments


def _variable(by: Expr) -> Symbol:
    return Derivative(ZERO, by).symbol


def replaced(tree: AnyNode, parts: Mapping[Any, Expr]) -> AnyNode:
    return cast(AnyNode, parts[tree]) if tree in parts else tree.map(lambda child: replaced(child, parts))


def _symmetric(fact: Statement) -> Statement:
    is_diagonal = isinstance(fact, Property) and fact.quality is Quality.DIAGONAL
    return replace(fact, quality=Quality.SYMMETRIC) if is_diagonal and isinstance(fact, Property) else fact


def _with_constants_named(body: Expr, by: Expr, facts: Facts) -> Expr | None:
    """With a symbol in its place, xᵢ − μ is not multiplied out in a derivative by Σ."""
    meanings: dict[Symbol, Definition] = {}
    names: dict[Add, Expr] = {}

    def named(part: Node) -> Node:
        if not isinstance(part, Add) or _variable(by) in part.free_symbols:
            return part.map(named)
        counters = sorted((own for own in part.free_symbols if own.kind in _COUNTING and not own.axes), key=text)
        if not counters or any(counter.upto is None for counter in counters):
            return part
        family = Symbol(rf"\Upsilon_{{{len(names)}}}", part.shape, tuple(own.upto or ONE for own in counters))
        meanings[family] = Definition(family.name, tuple(counters), part)
        return names.setdefault(part, family[tuple(counters)])

    def opened(part: Node) -> Node:
        is_named = isinstance(part, Member) and part.family in meanings
        return meanings[part.family](*part.indices).meaning if is_named and isinstance(part, Member) else part

    short = body.map(named)
    return rewritten(differentiate(short, by, facts), opened) if names else None


def _by_absolute_value(part: Node) -> Node:
    """The slope of max(0, z) for a vector z can be written with sign(z); the language has no vector of indicators."""
    if isinstance(part, Apply) and part.function == "max" and ZERO in part.arguments and not part.is_scalar:
        (z,) = (argument for argument in part.arguments if argument != ZERO)
        return (z + build.absolute(z)) / 2
    return part


def _by_softmax(answer: Expr, facts: Facts) -> Expr | None:
    """Where exp(z) stands only over its own sum, it can be scaled to sum to 1."""
    exponentials = {part for part in answer.walk() if isinstance(part, Apply) and part.function == "exp"}
    columns = [part for part in exponentials if part.shape[1] == ONE != part.shape[0]]
    if len(columns) != 1 or not any(isinstance(part, Div) for part in answer.walk()):
        return None
    (logits,) = columns[0].arguments
    shares = Symbol(r"\text{shares}", logits.shape)

    def scaled(part: Node) -> Node:
        match part:
            case Apply("exp", (argument,)) if argument == logits:
                return shares
            case Apply("exp", (Entry(operand, indices),)) if operand == logits:
                return Entry(shares, indices)
        return part

    z = Symbol("z", logits.shape)
    softmax = Definition(SOFTMAX, (z,), build.exp(z) / (build.ones(z.shape[0]).T * build.exp(z)))
    simpler = simplify(rewritten(answer, scaled), [*facts, build.sums_to_one(shares)])
    return substitute(simpler, {shares: softmax(logits)})


def _polished(part: Node) -> Node:
    """x/‖x‖ for (1/‖x‖)x, A ⊙ A for an A² that is no matrix power, and fewer brackets in a product."""
    match part:
        case Mul((Div(top, Norm() as length), Symbol() | Add() as vector)) if top == ONE:
            return Div(vector, length)
        case Mul((Mul(first) as product, *rest)) if not product.is_scalar:
            return Mul((*first, *rest))
        case Pow(base, Number(value=2)) if ONE not in base.shape and not base.is_square:
            return Hadamard(base, base)
        case Hadamard(Mul((scale, left)), right) if isinstance(scale, Number):
            return scale * Hadamard(left, right)
    return part
