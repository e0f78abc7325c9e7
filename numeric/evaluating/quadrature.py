"""Rules for integrals and normal moments. An integral is done twice, and is undefined where the results differ."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import pairwise

import numpy as np
from numpy.polynomial import hermite_e, legendre

from numeric.budget import MAX_INTEGRAL_DIMENSION, MAX_MOMENT_DEGREE, WORK_PER_CALL, NoValue, OverBudget
from numeric.evaluating.frame import Frame, Rule
from numeric.tree import ONE, Term, minus, variable, walk
from numeric.values import arrays, dual, functions
from numeric.values.arrays import Array
from numeric.values.dual import Value, blank, dims, linear, primal

AGREEMENT = 5e-9
REACH = 5.0  # of the double-exponential rule's own variable
NODES_PER_UNIT = (24, 64, 256)
KINKS_PER_SWITCH = 2
MATCHING_ROUNDS = 8
SUMMING_STEPS = 3  # operations on each term of the trapezoid rule, with its tests
# For each dimension, two lattices in whitened coordinates: a spacing and a radius.
LATTICES = {2: ((0.3, 10.0), (0.37, 9.0)), 3: ((0.5, 7.8), (0.58, 7.2))}


def _integral(frame: Frame, term: Term) -> Value:
    rows, columns = map(frame.size, term.args[3:])
    low, high = map(frame.value, term.args[1:3])
    if rows * columns > MAX_INTEGRAL_DIMENSION:
        raise OverBudget(f"it has an integral in more than {MAX_INTEGRAL_DIMENSION} dimensions")
    with frame.approximating(1e-14):
        if rows * columns == 1:
            return _along_line(frame, term, low, high)
        if (_direction(low), _direction(high)) == (-1, 1):
            return _over_space(frame, term, rows, columns)
        if _direction(low) or _direction(high):
            raise NoValue("it has an integral over an orthant")
        return _over_box(frame, term, low, high, rows, columns)


def _direction(limit: Value) -> int:
    """±1 for an infinite limit, else 0."""
    values = arrays.floats(primal(limit))
    return int((values == np.inf).all()) - int((values == -np.inf).all())


def _integrand(frame: Frame, term: Term, nodes: Value, count: int) -> Value:
    return frame.spread_out(frame.bind({term.binds[0]: nodes}, axis=count).value(term.args[0]), count)


def _along_line(frame: Frame, term: Term, low: Value, high: Value) -> Value:
    if _direction(low) == 1 or _direction(high) == -1:
        return -_along_line(frame, term, high, low) if _direction(low) != _direction(high) else np.zeros((1, 1))
    kinks, unsafe = _kinks(frame, term, low, high)
    pieces = [_piece(frame, term, start, end) for start, end in pairwise([low, *kinks, high])]
    return blank(unsafe, sum(pieces[1:], pieces[0]))


def _nodes(frame: Frame, low: Value, high: Value, steps: Array) -> tuple[Value, Value]:
    """Double-exponential nodes and weights, which crowd towards the ends and so cope with singularities there."""
    frame.reserve(len(steps), low, high)
    t = frame.along(steps)
    u, stretch = np.pi / 2 * np.sinh(t), np.pi / 2 * np.cosh(t) * (steps[1] - steps[0])
    if _direction(low) and _direction(high):
        return frame.cast(np.sinh(u / 2)), np.cosh(u / 2) * stretch / 2
    if _direction(low) or _direction(high):
        distance = frame.cast(np.exp(u))
        return low + distance if _direction(high) else high - distance, np.exp(u) * stretch
    from_end = (high - low) * frame.cast(1 / (1 + np.exp(2 * abs(u))))
    return dual.select(t < 0, low + from_end, high - from_end), (high - low) * (stretch / np.cosh(u) ** 2 / 2)


def _terms(frame: Frame, term: Term, low: Value, high: Value, steps: Array) -> Value:
    nodes, weights = _nodes(frame, low, high, steps)
    return frame.spread_out(_integrand(frame, term, nodes, len(steps)) * weights, len(steps))


def _steps(per_unit: int, window: tuple[float, float] = (-REACH, REACH)) -> Array:
    return np.arange(window[0] * per_unit, window[1] * per_unit + 1) / per_unit


def _piece(frame: Frame, term: Term, low: Value, high: Value) -> Value:
    """A first look in float64 finds where the integrand matters. Finer and more precise passes keep to there."""
    steps = _steps(NODES_PER_UNIT[0])
    rough = frame.rough() if frame.run.precise else frame
    ends = [arrays.floats(primal(end)) if frame.run.precise else end for end in (low, high)]
    terms = _terms(rough, term, ends[0], ends[1], steps)
    window, result = _window(steps, primal(terms)), None
    for per_unit in NODES_PER_UNIT:
        if result is not None or frame.run.precise:
            try:
                terms = _terms(frame, term, low, high, _steps(per_unit, window))
            except OverBudget:
                if result is None:
                    raise
                break
        frame.run.budget.spend(
            SUMMING_STEPS * sum(WORK_PER_CALL + own.size * frame.price for own in dual.components(terms))
        )
        unsettled: list[bool] = []
        result = linear(partial(_trapezoid, per_unit=per_unit, unsettled=unsettled), terms)
        if not any(unsettled):
            break
    return result


def _window(steps: Array, terms: Array) -> tuple[float, float]:
    """Where float64 breaks down before the terms have died away, the window runs on to the end."""
    sizes = np.nan_to_num(abs(terms), posinf=0)
    matters = (sizes > sizes.sum(axis=0) * 1e-18).reshape(len(steps), -1)
    broken = ~arrays.finite(terms).reshape(len(steps), -1)
    if not matters.any():
        return -REACH, REACH
    first, last = steps[matters.any(axis=1)][[0, -1]]
    return (
        -REACH if (matters[1:] & broken[:-1]).any() else max(-REACH, first - 0.125),
        REACH if (matters[:-1] & broken[1:]).any() else min(REACH, last + 0.125),
    )


def _trapezoid(terms: Array, per_unit: int, unsettled: list[bool]) -> Array:
    """Terms may overflow or be undefined far out, provided that those next to them are negligible."""
    good = arrays.finite(terms)
    terms = np.where(good, terms, 0)
    padded = np.concatenate([good[:1] & False, good, good[:1] & False])
    edge = np.where(padded[:-2] & padded[2:], 0, abs(terms)).max(axis=0) * per_unit
    mass = abs(terms).sum(axis=0)
    is_whole = good.any(axis=0) & (edge <= mass * (AGREEMENT / 10))
    result = _agreed(terms.sum(axis=0), terms[::2].sum(axis=0) * 2, mass)
    # Far out in an outer integral, a precise inner one is not worth refining.
    matters = mass > mass.max() * 1e-12 if arrays.is_precise(mass) else True
    unsettled.append(bool((arrays.undefined(result) & is_whole & matters).any()))
    return np.where(is_whole, result, np.nan)


def _agreed(fine: Array, coarse: Array, mass: Array) -> Array:
    """The finer result, where the coarser bears it out. What cancellation leaves of ∫|f| is zero."""
    mass = mass.max(axis=(-2, -1), keepdims=True)
    scale = np.maximum(arrays.largest_entry(fine), np.minimum(mass, 1))
    is_close = abs(fine - coarse) + mass * 1e-15 <= scale * AGREEMENT
    return np.where(is_close, np.where(abs(fine) <= mass * 1e-11, fine * 0, fine), np.nan)


def _switches(frame: Frame, term: Term) -> Iterator[tuple[Term, bool]]:
    """Quantities whose sign changes at a kink or a peak of the integrand, and whether the integrand may jump there."""
    name = term.binds[0]
    rebound = {bound for part in walk(term.args[0]) for bound in part.binds}
    parts = [part for part in walk(term.args[0]) if name in part.free and rebound.isdisjoint(part.free - {name})]
    for part in parts:
        if part.op == "compare" or (part.op == "apply" and part.data in ("abs", "sign", "max", "min")):
            yield minus(*part.args) if len(part.args) == 2 else part.args[0], part.data not in ("abs", "max", "min")
    # A bell that is far out or narrow can fall between the nodes, unless the interval is cut at its top.
    exponents = [part.args[-1] for part in parts if _is_exponential(part)]
    if any(part.op == "number" and not 0.1 < (part.data or 1) < 10 for part in walk(*exponents)):
        yield from ((Term("derivative", own, variable(name), ONE, data=(name, True)), False) for own in exponents)


def _is_exponential(term: Term) -> bool:
    return (term.op, term.data) == ("apply", "exp") or (term.op == "power" and term.args[0].op == "constant")


def _kinks(frame: Frame, term: Term, low: Value, high: Value) -> tuple[list[Array], Array]:
    """Where to cut the interval, in order, and where a cut moves with the variable of a derivative and matters."""
    found, unsafe = [], np.zeros((1, 1), bool)
    rough = frame.rough() if (switches := list(_switches(frame, term))) else frame
    start, end = arrays.floats(primal(low)), arrays.floats(primal(high))
    for switch, jumps in switches:
        grid = _nodes(rough, start, end, _steps(NODES_PER_UNIT[0]))[0]
        grid = grid[::-1] if _direction(low) and not _direction(high) else grid

        def positive(nodes: Array, switch: Term = switch) -> Array:
            values = rough.bind({term.binds[0]: nodes}, axis=len(nodes)).value(switch)
            return rough.spread_out(values[..., :1, :1] > 0, len(nodes))

        found += _sign_changes(positive, grid)
        if frame.level and (jumps or frame.level > 1):
            unsafe = unsafe | arrays.any_entry(
                dual.moves(frame.bind({term.binds[0]: frame.cast(found[-1])}).value(switch))
            )
    if not found:
        return [], unsafe
    order = np.where(end < start, -1, 1)
    return list(frame.cast(np.sort(np.stack(np.broadcast_arrays(*found)) * order, axis=0) * order)), unsafe


def _sign_changes(positive: Callable[[Array], Array], grid: Array) -> list[Array]:
    """The first few places where a sign changes along the grid; its middle stands in for any that are missing."""
    signs = positive(grid)
    grid = np.broadcast_to(grid, np.broadcast_shapes(grid.shape, signs.shape))
    changes = np.cumsum(signs[1:] != signs[:-1], axis=0)
    places = []
    for count in range(1, max(1, min(KINKS_PER_SWITCH, changes.max())) + 1):
        place = narrow(positive, grid, (changes >= count).argmax(axis=0))
        places.append(np.where(changes[-1] >= count, place, grid[len(grid) // 2]))
    return places


def narrow(positive: Callable[[Array], Array], grid: Array, interval: Array) -> Array:
    """The point of change, to rounding error, inside the given interval of a grid laid along the first axis."""
    for _ in range(11):
        grid, places = np.broadcast_arrays(grid, interval[None])
        interval = places[0]
        start, end = (np.take_along_axis(grid, interval[None] + step, axis=0)[0] for step in (0, 1))
        grid = np.linspace(start, end, 33)
        signs = positive(grid)
        interval = (signs[1:] != signs[:-1]).argmax(axis=0)
    return (start + end) / 2


def _grid(axis: Array, dimension: int) -> Array:
    """Every choice of one place on the axis for each entry of a column. `meshgrid` stops at 64 dimensions."""
    strides = len(axis) ** np.arange(dimension)[::-1]
    return axis[np.arange(len(axis) ** dimension)[:, None] // strides % len(axis)][..., None]


@cache
def _lattice(dimension: int, spacing: float, radius: float) -> Array:
    nodes = _grid(np.arange(-(radius // spacing), radius // spacing + 1) * spacing, dimension)
    return nodes[(nodes**2).sum(axis=(1, 2)) <= radius**2]


def _over_space(frame: Frame, term: Term, rows: int, columns: int) -> Value:
    """The trapezoid rule converges very fast on a bell-shaped integrand, once its axes have been found."""
    dimension = rows * columns
    centre, axes = _bell(frame.rough(), term, rows, columns)
    results = []
    for spacing, radius in LATTICES[dimension]:
        lattice = _lattice(dimension, spacing, radius)
        frame.reserve(len(lattice) * dimension, centre)
        nodes = dual.reshape(frame.cast(centre + axes @ frame.along(lattice)), rows, columns)
        results.append(
            _integrand(frame, term, nodes, len(lattice)) * (abs(arrays.determinant(axes)) * spacing**dimension)
        )
    return _compared(frame, *results)


def _bell(frame: Frame, term: Term, rows: int, columns: int) -> tuple[Array, Array]:
    """The mean of the integrand's size as a density, and a square root of its covariance."""
    dimension = rows * columns
    lattice = frame.along(_lattice(dimension, 1.0, 4.5))
    centre, axes = np.zeros((dimension, 1)), 1.5 * np.eye(dimension)
    for _ in range(MATCHING_ROUNDS):
        frame.reserve(len(lattice) * dimension**2, centre)
        nodes = centre + axes @ lattice
        values = _integrand(frame, term, dual.reshape(nodes, rows, columns), len(lattice))
        frame.run.budget.spend(30 * WORK_PER_CALL + 10 * dimension * max(values.size, nodes.size))
        mass = np.nan_to_num(abs(values), posinf=0).sum(axis=(-2, -1), keepdims=True) + 1e-300
        mass /= mass.sum(axis=0)
        centre = (mass * nodes).sum(axis=0)
        covariance = (mass * (nodes - centre) * arrays.transposed(nodes - centre)).sum(axis=0)
        floor = 0.05 * axes @ arrays.transposed(axes)  # a peak between the nodes must not collapse the lattice
        variances, directions = np.linalg.eigh(np.nan_to_num(0.95 * covariance + floor))
        axes = directions * np.sqrt(abs(variances))[..., None, :]
    return centre, axes


def _over_box(frame: Frame, term: Term, low: Value, high: Value, rows: int, columns: int) -> Value:
    dimension, results = rows * columns, []
    for order in (20, 14):
        frame.run.budget.spend(200 * WORK_PER_CALL + order**dimension * frame.cells * frame.price * 3**frame.level)
        places, weights = legendre.leggauss(order)
        nodes = low + (high - low) * frame.cast(frame.along(_grid((places + 1) / 2, dimension)))
        weight = frame.along(_grid(weights / 2, dimension).prod(axis=(1, 2)))
        values = _integrand(frame, term, dual.reshape(nodes, rows, columns), len(weight))
        results.append(values * weight * functions.power(high - low, frame.constant(dimension)))
    return _compared(frame, *results)


def _compared(frame: Frame, fine: Value, coarse: Value) -> Value:
    def agreed(first: Array, second: Array) -> Array:
        return _agreed(first.sum(axis=0), second.sum(axis=0), abs(first).sum(axis=0))

    return dual.jointly(agreed, [fine, coarse])


def _covariance(frame: Frame, term: Term) -> Value:
    """The matrix itself, undefined where it is not symmetric positive semidefinite."""
    matrix = frame.value(term.args[0])
    rough = np.nan_to_num(frame.plain(term.args[0]), posinf=0, neginf=0)
    noise = 1e-12 * arrays.largest_entry(rough)
    is_skew = arrays.any_entry(abs(rough - arrays.transposed(rough)) > noise)
    is_indefinite = np.linalg.eigvalsh(rough)[..., :1, None] < -noise
    return blank(is_skew | is_indefinite, (matrix + dual.transpose(matrix)) * 0.5)


def _cholesky(matrix: Value) -> Value:
    columns = []
    for place in range(dims(matrix)[0]):
        column = linear(lambda array, place=place: array[..., place : place + 1], matrix)  # type: ignore[misc]
        pivot = linear(lambda array, place=place: array[..., place : place + 1, :], column)  # type: ignore[misc]
        columns.append(dual.divide(column, functions.apply("sqrt", pivot)))
        matrix = matrix - columns[-1] * dual.transpose(columns[-1])
    return dual.join(columns, -1)


def _hermite(frame: Frame, order: int) -> tuple[Array, Array]:
    """Gauss-Hermite nodes and weights, at the working precision."""
    nodes = frame.cast(hermite_e.hermegauss(order)[0])
    for _ in range(arrays.mp().dps.bit_length() if frame.run.precise else 1):
        previous, current = nodes * 0 + 1, nodes
        for degree in range(1, order):
            previous, current = current, nodes * current - previous * degree
        nodes = nodes - current / (previous * order)
    weights = 1 / previous**2
    return nodes, weights / weights.sum()


def _normal_moment(frame: Frame, term: Term) -> Value:
    """The mean of a polynomial, exactly, from as few nodes as its degree allows."""
    if term.data > MAX_MOMENT_DEGREE:
        raise OverBudget(f"it takes a moment of degree above {MAX_MOMENT_DEGREE}")
    mean, covariance = frame.values(term.args[1:])
    dimension, order = dims(mean)[0], term.data // 2 + 1
    frame.reserve(order**dimension * dimension, mean, covariance)
    places, weights = _hermite(frame, order)
    nodes = mean + _cholesky(covariance) @ frame.along(_grid(places, dimension))
    weight = frame.along(_grid(weights, dimension).prod(axis=(1, 2)))
    return linear(lambda array: array.sum(axis=0), _integrand(frame, term, nodes, len(weight)) * weight)


RULES: dict[str, Rule] = {"integral": _integral, "covariance": _covariance, "normal moment": _normal_moment}
