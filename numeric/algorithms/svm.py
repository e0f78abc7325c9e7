"""Linear support vector machines on labels ±1, solved through their duals."""

from typing import NamedTuple

import numpy as np

from numeric.algorithms import Array

ROUNDING = 1e-6  # a multiplier this near a bound, relative to the largest, is on it


class Machine(NamedTuple):
    w: Array
    b: float
    multipliers: Array

    @property
    def supports(self) -> list[int]:
        """The rows whose multipliers are positive."""
        return [int(row) for row in np.flatnonzero(self.multipliers > ROUNDING * self.multipliers.max())]


def quadratic_programme(
    Q: Array,
    c: Array,
    *,
    at_least: tuple[Array, Array] | None = None,
    normal_to: Array | None = None,
    bounds: tuple[float, float] = (-np.inf, np.inf),
) -> Array:
    """Minimise ½vᵀQv + cᵀv within `bounds`, with Av ≥ b for `at_least` = (A, b), and v normal to `normal_to`."""
    from scipy.optimize import LinearConstraint, minimize  # slow to import, and only the SVMs need it

    constraints = [LinearConstraint(*at_least)] if at_least else []
    if normal_to is not None:
        constraints.append(LinearConstraint(normal_to, 0, 0))
    solution = minimize(
        lambda v: v @ Q @ v / 2 + c @ v,
        np.zeros(len(c)),
        jac=lambda v: Q @ v + c,
        method="SLSQP",
        bounds=[bounds] * len(c),
        constraints=constraints,
        options={"ftol": 1e-12, "maxiter": 1000},
    )
    # Status 8 is a line search that cannot improve any further, which is how a tight tolerance often ends.
    if solution.status not in (0, 8):
        raise ValueError(f"the quadratic programme was not solved: {solution.message}")
    return np.asarray(solution.x)


def soft_margin(X: Array, y: Array, cost: float) -> Machine:
    """Minimise ½wᵀw + cost · Σξ."""
    signed = y[:, None] * X
    multipliers = quadratic_programme(signed @ signed.T, -np.ones(len(y)), normal_to=y, bounds=(0, cost))
    w = signed.T @ multipliers
    return Machine(w, _intercept(y - X @ w, y, multipliers, cost), multipliers)


def hard_margin(X: Array, y: Array) -> Machine:
    """The widest separating band. Raises ValueError if no plane separates the classes."""
    machine = soft_margin(X, y, np.inf)
    if not np.all(y * (X @ machine.w + machine.b) > 0):
        raise ValueError("no plane separates the classes")
    return machine


def primal(X: Array, y: Array, cost: float) -> tuple[Array, float, Array]:
    """The soft margin's w, b and slacks, found without the dual."""
    samples, features = X.shape
    is_weight, is_slack = np.repeat([[1.0, 0, 0], [0, 0, 1]], [features, 1, samples], axis=1)
    reach = np.column_stack([y[:, None] * X, y, np.eye(samples)])
    constraints = np.vstack([reach, np.diag(is_slack)[-samples:]]), np.repeat([1.0, 0], samples)
    found = quadratic_programme(np.diag(is_weight), cost * is_slack, at_least=constraints)
    return found[:features], float(found[features]), found[-samples:]


def _intercept(on_margin: Array, y: Array, multipliers: Array, cost: float) -> float:
    """`on_margin` is the b that would put each sample exactly on its margin.

    A multiplier below the cost keeps its sample out of the band, and one above 0 keeps it from lying beyond. So each
    bounds b, and one strictly between pins it. Where none does, any b between the bounds is optimal.
    """
    slack = ROUNDING * multipliers.max()
    below_cost, above_zero = multipliers < cost - slack, multipliers > slack
    lowest = on_margin[np.where(y > 0, below_cost, above_zero)].max()
    highest = on_margin[np.where(y > 0, above_zero, below_cost)].min()
    return float(lowest + highest) / 2
