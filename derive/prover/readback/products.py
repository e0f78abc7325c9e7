"""Reading a product of powers, and the single atoms in it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce
from typing import TYPE_CHECKING, Literal, NamedTuple

from derive.language import build
from derive.language import calculus as C
from derive.language import expr as E
from derive.language import matrices as M
from derive.language import spectra as S
from derive.language.definitions import fresh
from derive.language.expr import ONE, Expr, Symbol
from derive.prover.budget import Unsupported
from derive.prover.forms import heads, positions, signs
from derive.prover.forms.form import Atom, Form, Index, Op, Rational, Tensor, Variable, multiply
from derive.prover.forms.heads import Opened
from derive.prover.readback.pieces import Piece, cost, piece, transposed
from derive.prover.rules import functions

if TYPE_CHECKING:
    from derive.prover.readback.scribe import Scribe


Axes = tuple[Index, ...]

SPECTRA = (Op.EIGENVALUE, Op.SINGULAR_VALUE)
SQUARE = (Op.INVERSE, Op.MATRIX_POWER, Op.MATRIX_ROOT)


def is_plain(atom: Atom, summed: Collection[Index]) -> bool:
    """Whether it is an entry of a vector or a matrix that has a name of its own."""
    head, indices, exponent = atom
    own = indices[len(head.symbol.axes) :] if isinstance(head, Variable) else indices[head.slots :]
    fixed = all(index not in summed for index in indices[: len(indices) - len(own)])
    return exponent == 1 and fixed and head.op in (Op.VARIABLE, *SQUARE)


def apart(own: Piece, symbol: Symbol) -> tuple[Piece, Piece]:
    """What can stand before a sum over the symbol, and what cannot."""
    lead = next((at for at, part in enumerate(own.chain) if symbol in part.free_symbols), 0)
    top, bottom = (
        [tuple(f for f in side if (symbol in f.free_symbols) == inside) for inside in (False, True)]
        for side in (own.top, own.bottom)
    )
    return Piece(own.coefficient, top[0], bottom[0], own.chain[:lead]), Piece(1, top[1], bottom[1], own.chain[lead:])


def product(scribe: Scribe, coefficient: Rational, parts: Mapping[Form, Rational], axes: Axes) -> Piece:
    along: dict[Axes, list[Power]] = {}
    coefficient, parts = _with_roots_below(coefficient, parts)
    result = Piece(coefficient)
    for power in _powers(scribe, parts, axes):
        if power.axes:
            along.setdefault(power.axes, []).append(power)
        else:
            result *= _inverted(power.piece) if power.below else power.piece
    merged = {own: _entrywise(scribe, pieces, own) for own, pieces in along.items()}
    if len(axes) < 2:
        return result * merged.get(axes, piece(scribe.filled(1, axes))) if axes else result
    rows, columns, both = merged.get(axes[:1]), merged.get(axes[1:]), merged.get(axes)
    if both is None:
        return result * (rows or piece(scribe.filled(1, axes[:1]))) * (columns or piece(scribe.filled(1, axes[1:]))).T
    left, right = (Piece() if side is None else side.with_matrix(M.Diag(side.matrix)) for side in (rows, columns))
    return result * left * both * right


class Power(NamedTuple):
    """A factor along some axes. `below` puts it under the fraction bar."""

    axes: Axes
    piece: Piece
    below: bool


def _with_roots_below(coefficient: Rational, parts: Mapping[Form, Rational]) -> tuple[Rational, dict[Form, Rational]]:
    """√2/2 is 1/√2."""
    found = dict(parts)
    for part, exponent in parts.items():
        if part.lone is not None and part.lone.op is Op.ABS:
            prime = part.lone.head.arguments[0].form.number
            if prime and coefficient.denominator % prime == 0:
                coefficient, found[part] = coefficient * prime, exponent - 1
    return coefficient, found


def _entrywise(scribe: Scribe, powers: list[Power], axes: Axes) -> Piece:
    scale = Piece()
    sides: dict[bool, list[Expr]] = {False: [], True: []}
    if len(powers) == 1 and not powers[0].below:
        return powers[0].piece
    for _, own, below in powers:
        scale *= _inverted(replace(own, chain=())) if below else replace(own, chain=())
        sides[below].append(own.matrix)
    top, bottom = (sorted(sides[below], key=lambda part: piece(part).rank) for below in (False, True))
    matrix = reduce(M.Hadamard, top) if top else scribe.filled(1, axes)
    return scale * piece(E.Div(matrix, reduce(M.Hadamard, bottom)) if bottom else matrix)


def _inverted(own: Piece) -> Piece:
    return Piece(1 / Fraction(own.coefficient), own.bottom, own.top)


def _gathered(scribe: Scribe, parts: Mapping[Form, Rational], axes: Axes) -> Iterator[tuple[Form | None, Form]]:
    """Each base with its whole exponent, so that x · x⁻¹ᐟ² · exp(a log x) is one power. The base e is `None`."""
    space = scribe.space
    exponents: dict[Form, Form] = {}
    natural: dict[Axes, Form] = {}
    for part, times in parts.items():
        base, exponent = _as_power(part, axes)
        if base is None:
            own = tuple(axis for axis in axes if axis in part.free)
            natural[own] = natural.get(own, space.zero) + exponent * times
        else:
            exponents[base] = exponents.get(base, space.zero) + exponent * times
    roots = {base: e for base, e in exponents.items() if base.number is not None or base == space.atom(space.pi)}
    for exponent in dict.fromkeys(roots.values()):
        yield multiply(space, (base for base in roots if roots[base] == exponent)), exponent
    yield from ((base, exponent) for base, exponent in exponents.items() if exponent and base not in roots)
    yield from ((None, exponent) for exponent in natural.values())


def _as_power(part: Form, axes: Axes) -> tuple[Form | None, Form]:
    space, lone = part.space, part.lone
    if lone is None or lone.op not in (Op.EXP, Op.ABS, Op.POWER):
        return part, space.one
    inner = heads.opened(space, lone.atoms[0])
    if lone.op is Op.POWER:
        return inner.form, inner.arguments[1].form
    if lone.op is Op.ABS:
        return _magnitude(inner.form), space.one
    ((monomial, _),) = inner.form
    logs = [factor for factor, exponent in monomial if factor.op is Op.LOG and exponent == 1]
    rest = space.term(tuple(item for item in monomial if item[0] not in logs))
    if len(logs) == 1 and rest.free.isdisjoint(axes):
        return _magnitude(heads.argument(space, logs[0].atoms[0])), rest
    return None, inner.form


def _magnitude(form: Form) -> Form:
    if signs.is_nonnegative(form):
        return form
    return -form if signs.is_nonnegative(-form) else heads.opaque(form.space, Op.FUNCTION, [Tensor(form)], tag="abs")


def _with_abs(parts: Mapping[Form, Rational]) -> dict[Form, Rational]:
    """x · sign(x) is |x|."""
    found = dict(parts)
    for part in parts:
        if part.lone is not None and part.lone.op is Op.SIGN:
            inner = heads.argument(part.space, part.lone.atoms[0])
            if found.get(inner, 0) % 2:
                del found[part]
                found[_magnitude(inner)] = found.pop(inner)
    return found


def _powers(scribe: Scribe, parts: Mapping[Form, Rational], axes: Axes) -> Iterator[Power]:
    for base, exponent in _gathered(scribe, _with_abs(parts), axes):
        own = tuple(axis for axis in axes if axis in (base or exponent).free)
        if base is None:
            yield Power(own, piece(build.exp(scribe.expr(exponent, own))), below=False)
            continue
        below = all(coefficient < 0 for _, coefficient in exponent)
        size = -exponent if below else exponent
        yield Power(own, scribe.shortest(_raisings(scribe, base, size, own)), below)


def _raisings(scribe: Scribe, base: Form, exponent: Form, axes: Axes) -> Iterator[Callable[[], Piece]]:
    number = exponent.number

    def plain() -> Piece:
        lone = base.lone
        if lone is None or lone.bound:
            return scribe.read(base, axes)
        found = list(scribe.vocabulary.find(base, axes, scribe.name))
        return scribe.shortest([partial(_atom, scribe, lone.atoms[0], axes)], found)

    def raised() -> Piece:
        own = plain()
        if number == 1:
            return own
        expr = own.upright(scribe.vocabulary.exprs).expr
        if number == Fraction(1, 2):
            return piece(build.sqrt(expr))
        if number is not None and number.denominator == 1 and isinstance(expr, E.Neg):
            return piece(_power(expr.operand, scribe.expr(exponent))).scaled((-1) ** int(number))
        return piece(_power(expr, scribe.expr(exponent)))

    yield raised
    if number is not None and not axes and signs.is_nonnegative(base):
        for norm in scribe.vocabulary.find(functions.magnitude(base, Fraction(1, 2)), (), scribe.name):
            if norm.coefficient == 1 and isinstance(norm.expr, M.Norm):
                yield partial(piece, norm.expr if 2 * number == 1 else norm.expr ** (2 * number))


def _power(base: Expr, exponent: Expr) -> Expr:
    if base.is_scalar or not base.is_square:
        return E.Pow(base, exponent)
    if exponent != E.as_expr(2):
        raise Unsupported("a power of a square matrix is not taken entry by entry")
    return M.Hadamard(base, base)


def _atom(scribe: Scribe, atom: Atom, axes: Axes) -> Piece:
    head, indices, _ = atom
    if head == scribe.space.pi:
        return piece(build.pi)
    if isinstance(head, Variable):
        members = len(head.symbol.axes)
        whole = E.Member(head.symbol, tuple(map(scribe.name, indices[:members]))) if members else head.symbol
        return _entries(scribe, whole, indices[members:], axes, symmetric=bool(head.symmetries))
    parts = heads.opened(scribe.space, atom)
    if head.op in ENTRYWISE:
        return piece(ENTRYWISE[head.op](scribe, parts, axes))
    if head.op is Op.DELTA and set(indices) == set(axes) and indices[0].range == indices[1].range:
        return piece(M.Identity(scribe.size(indices[0].range)))
    if head.op not in WHOLE or not set(axes).isdisjoint(indices if head.op in SPECTRA else indices[: head.slots]):
        raise Unsupported("an index has to be written out")
    ports = () if head.op in (Op.DELTA, Op.POSITION, *SPECTRA) else parts.ports
    symmetric = head.op in SQUARE and (*range(head.slots), head.slots + 1, head.slots) in head.symmetries
    return _entries(scribe, WHOLE[head.op](scribe, parts), ports, axes, symmetric=symmetric)


def _entries(scribe: Scribe, whole: Expr, indices: tuple[Index, ...], axes: Axes, *, symmetric: bool) -> Piece:
    """The part of a vector or a matrix that has the axes, at the other indices."""
    if not axes:
        return piece(E.Entry(whole, tuple(map(scribe.name, indices))) if indices else whole)
    sizes = [size for size in whole.shape if size != ONE]
    if any(i in axes and not E.same_size(scribe.size(i.range), size) for i, size in zip(indices, sizes, strict=True)):
        raise Unsupported("an index covers only a part of an axis")
    if len(indices) == 1:
        return piece(whole if whole.shape[1] == ONE else whole.T)
    if len(axes) == 2:
        whole = whole.operand if symmetric and isinstance(whole, E.Transpose) else whole
        scribe.symmetric.update([whole] if symmetric else [])
        return piece(whole if indices == axes or symmetric else transposed(whole))
    if indices[0] == indices[1]:
        return piece(M.Diag(whole))
    across = indices[1] == axes[0]
    return piece(
        M.Column(transposed(whole) if across and not symmetric else whole, scribe.name(indices[0 if across else 1]))
    )


def _of_matrix(scribe: Scribe, parts: Opened, function: Callable[[Expr], Expr]) -> Expr:
    """A function that commutes with transposition, of whichever side of its argument reads better."""
    form, axes = parts.arguments[0]
    own, other = (scribe.expr(form, order) for order in (axes, axes[::-1]))
    if piece(own).rank <= piece(other).rank:
        return function(own)
    return function(other) if function is M.Determinant else function(other).T


def _inverse(matrix: Expr) -> Expr:
    if isinstance(matrix, E.Pow) and matrix.exponent == build.half:
        return matrix.base**-build.half
    return E.Inverse(matrix)


def _of_a_spectrum(scribe: Scribe, parts: Opened, node: Callable[..., Expr]) -> Expr:
    form, axes = parts.arguments[0]
    matrix = min((scribe.expr(form, order) for order in (axes, axes[::-1])), key=lambda own: piece(own).rank)
    return node(matrix, *map(scribe.name, parts.ports))


def _function(scribe: Scribe, parts: Opened, axes: Axes) -> Expr:
    if parts.tag.endswith("'"):
        raise Unsupported("the notation has no name for a derivative of the digamma function")
    forms = [form for form, _ in parts.arguments]
    if parts.tag == "gamma" and positions.is_integer(forms[0]):
        return build.factorial(scribe.expr(forms[0] - 1, axes))
    return M.Apply(parts.tag, tuple(scribe.expr(form, axes) for form in forms))


def _comparison(scribe: Scribe, form: Form, comparison: E.Comparison) -> Expr:
    ahead = Form(scribe.space, {monomial: c for monomial, c in form if c > 0})
    ways = [(scribe.expr(form), E.ZERO), (scribe.expr(ahead), scribe.expr(ahead - form))]
    return min((M.Indicator(E.Relation(comparison, *way)) for way in ways), key=cost)


def _lookup(scribe: Scribe, parts: Opened) -> Expr:
    symbol, places = parts.tag.symbol, tuple(scribe.expr(form) for form, _ in parts.arguments)
    whole = E.Member(symbol, places[: len(symbol.axes)]) if symbol.axes else symbol
    return E.Entry(whole, places[len(symbol.axes) :]) if places[len(symbol.axes) :] else whole


def _reduction(operation: Literal["product", "max"]) -> Callable[[Scribe, Opened], Expr]:
    def read(scribe: Scribe, parts: Opened) -> Expr:
        form, indices = parts.arguments[0]
        symbols = []
        for index in indices:
            form, symbol = scribe.named(form, index)
            symbols.append((symbol, scribe.size(index.range)))
        return reduce(lambda body, own: C.Reduction(body, own[0], ONE, own[1], operation), symbols, scribe.expr(form))

    return read


def _call(scribe: Scribe, parts: Opened) -> Expr:
    """An arbitrary function, differentiated by symbols that then take the values of its arguments."""
    callee, count = parts.tag, len(parts.arguments) // 2
    values = [scribe.expr(*argument) for argument in parts.arguments[:count]]
    values = [own.T if layout == (False, True) else own for own, layout in zip(values, callee.layout[1:], strict=True)]
    sizes = iter([scribe.size(port.range) if port.range else None for port in parts.ports[: callee.outputs]])
    rows, columns = (next(sizes) if has_axis else ONE for has_axis in callee.layout[0])
    if rows is None or columns is None:
        raise Unsupported("the size of a function's value is not known")
    orders = [form for form, _ in parts.arguments[count:]]
    moved = sorted({*callee.slopes, *(place for place, order in enumerate(orders) if order)})
    stand_ins: dict[int, Symbol] = {}
    for place in moved:
        value = values[place]
        alone = isinstance(value, Symbol) and sum(value in other.free_symbols for other in values) == 1
        stand_ins[place] = (
            value
            if isinstance(value, Symbol) and alone
            else fresh(Symbol("u", value.shape), set(scribe.taken) | {own.name for own in stand_ins.values()})
        )
    result: Expr = C.Arbitrary(
        callee.name, tuple(stand_ins.get(place, own) for place, own in enumerate(values)), (rows, columns)
    )
    try:
        for place in moved:
            result = C.Derivative(result, stand_ins[place], scribe.expr(orders[place])) if orders[place] else result
        for place in callee.slopes:
            result = C.Derivative(result, stand_ins[place])
    except E.ShapeError as error:
        raise Unsupported("a derivative has more than two axes") from error
    changed = [place for place in moved if stand_ins[place] != values[place]]
    return C.At(result, tuple(stand_ins[p] for p in changed), tuple(values[p] for p in changed)) if changed else result


def _expectation(scribe: Scribe, parts: Opened) -> Expr:
    if parts.tag is None:
        raise Unsupported("a normal expectation has no closed form")
    for variable, symbol in zip(parts.binds, parts.tag, strict=True):
        variable.symbol = symbol
    return C.Expectation(scribe.expr(parts.form), parts.tag)


ENTRYWISE: dict[Op, Callable[[Scribe, Opened, Axes], Expr]] = {
    Op.LOG: lambda scribe, f, axes: build.log(scribe.expr(_magnitude(f.form), axes)),
    Op.SIGN: lambda scribe, f, axes: build.sign(scribe.expr(f.form, axes)),
    Op.FUNCTION: _function,
}

WHOLE: dict[Op, Callable[[Scribe, Opened], Expr]] = {
    Op.POSITION: lambda scribe, f: scribe.name(*f.ports),
    Op.DELTA: lambda scribe, f: M.Indicator(
        build.equal(*sorted(map(scribe.name, f.ports), key=lambda e: piece(e).rank))
    ),
    Op.IS_ZERO: lambda scribe, f: _comparison(scribe, f.form, "="),
    Op.STEP: lambda scribe, f: _comparison(scribe, f.form, ">"),
    Op.LOOKUP: _lookup,
    Op.INVERSE: lambda scribe, f: _of_matrix(scribe, f, _inverse),
    Op.MATRIX_ROOT: lambda scribe, f: _of_matrix(scribe, f, lambda own: own**build.half),
    Op.EIGENVALUE: lambda scribe, f: _of_a_spectrum(scribe, f, S.Eigenvalue),
    Op.SINGULAR_VALUE: lambda scribe, f: _of_a_spectrum(scribe, f, S.SingularValue),
    Op.NUCLEAR_NORM: lambda scribe, f: _of_a_spectrum(scribe, f, S.NuclearNorm),
    Op.DETERMINANT: lambda scribe, f: _of_matrix(scribe, f, M.Determinant),
    Op.MATRIX_POWER: lambda scribe, f: _of_matrix(scribe, f, lambda own: own ** scribe.expr(f.arguments[1].form)),
    Op.PRODUCT: _reduction("product"),
    Op.MAXIMUM: _reduction("max"),
    Op.CALL: _call,
    Op.EXPECTATION: _expectation,
}
