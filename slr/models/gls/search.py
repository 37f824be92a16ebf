"""The likeliest correlation: a scan of its whole range, and Newton's method in each valley.

The rows are reduced once, to a triangular factor for each of the pattern's sums of squares. A trial
value then costs one QR of those few rows.
"""

from typing import Literal, NamedTuple

import numpy as np

from slr.arrays import Array
from slr.linear_algebra import triangularise
from slr.models.gls.patterns import Pattern

_GRID_STEP = 0.5
_MOST_IN_BATCH = 1_000_000  # numbers
# Five points this far apart give the slope and the curvature to about nine digits.
_STEP = 0.005
_STENCIL = _STEP * np.arange(-2.0, 3.0)
_SLOPE = np.array([1, -8, 0, 8, -1]) / (12 * _STEP)
_CURVATURE = np.array([-1, 16, -30, 16, -1]) / (12 * _STEP**2)


class Optimum(NamedTuple):
    theta: float
    place: Literal["inside", "edge", "flat", "fixed"]
    covariance: Array | None = None  # of theta and the log of sigma


class ProfileDeviance:
    """Twice the negative log-likelihood, less a constant, at the best coefficients and sigma."""

    def __init__(self, pattern: Pattern, columns: Array, is_restricted: bool) -> None:
        width, count = columns.shape
        self.pattern, self.is_restricted = pattern, is_restricted
        self.df = count - (width - 1) * is_restricted
        factors = [triangularise(part.T) for part in pattern.parts(columns)]
        self.part_of_row = np.repeat(np.arange(len(factors)), list(map(len, factors)))
        # In an orthonormal basis, rounding cannot make the profile of collinear columns rough.
        self.rows = np.linalg.qr(np.vstack(factors))[0]

    def _with_log_length(self, theta: Array) -> tuple[Array, Array]:
        multipliers, log_determinant = self.pattern.multipliers(theta)
        scaled = np.sqrt(multipliers)[:, self.part_of_row, None] * self.rows
        factors = np.asarray(np.linalg.qr(scaled, "r"))
        logs = np.log(np.abs(factors.diagonal(axis1=1, axis2=2)))
        of_columns = logs[:, :-1].sum(axis=1) * self.is_restricted
        return log_determinant + 2 * (self.df * logs[:, -1] + of_columns), logs[:, -1]

    def __call__(self, theta: Array) -> Array:
        size = max(1, _MOST_IN_BATCH // self.rows.size)
        batches = (theta[i : i + size] for i in range(0, len(theta), size))
        return np.concatenate([self._with_log_length(batch)[0] for batch in batches])

    def covariance(self, theta: float) -> Array | None:
        """The inverse of the observed information, from the curvature of the profile."""
        deviances, log_lengths = self._with_log_length(theta + _STENCIL)
        curvature, direction = deviances @ _CURVATURE, np.array([1, log_lengths @ _SLOPE])
        if not curvature > 0:
            return None
        return np.asarray(
            2 / curvature * np.outer(direction, direction) + np.diag([0, 0.5 / self.df])
        )


def _bottom(deviance: ProfileDeviance, theta: float) -> tuple[float, float]:
    """The least deviance within a step of the grid, and where it is."""
    low, high = theta - _GRID_STEP, theta + _GRID_STEP
    for _ in range(40):
        values = deviance(theta + _STENCIL)
        slope, curvature = float(values @ _SLOPE), float(values @ _CURVATURE)
        low, high = (low, theta) if slope > 0 else (theta, high)
        newton = theta - slope / curvature if curvature > 0 else np.inf
        before, theta = theta, newton if low <= newton <= high else (low + high) / 2
        if abs(theta - before) < 1e-7:
            break
    return float(values[2]), theta


def likeliest(deviance: ProfileDeviance, start: float) -> Optimum:
    """`start` decides only where the data cannot."""
    steps = round(deviance.pattern.reach / _GRID_STEP)
    grid = _GRID_STEP * np.arange(-steps, steps + 1)
    values, noise = deviance(grid), 1e-9 * (deviance.df + 100)
    if np.ptp(values) < noise:
        return Optimum(start, "flat")
    highest_before = np.maximum.accumulate(values)
    highest_after = np.maximum.accumulate(values[::-1])[::-1]
    is_valley = np.minimum(highest_before, highest_after) > values + noise
    is_valley[1:-1] &= values[1:-1] <= np.minimum(values[:-2], values[2:])
    valleys = sorted(np.flatnonzero(is_valley), key=lambda i: (values[i], abs(grid[i])))
    found = [_bottom(deviance, float(grid[i])) for i in valleys[:4]]
    # Where the matrix turns singular, ML's likelihood can grow without limit whatever the data.
    # Such an edge is no estimate, so it counts only if there is no peak.
    edges = [i for i, inner in ((0, 1), (-1, -2)) if not found or values[inner] - values[i] < 0.1]
    found += [(float(values[i]), float(grid[i])) for i in edges]
    # If all the gaps in time are even, the two signs of Phi tie.
    tied = [theta for value, theta in found if value < min(found)[0] + noise]
    theta = min(tied, key=lambda theta: ((theta < 0) != (start < 0), abs(theta)))
    if abs(theta) == grid[-1]:
        return Optimum(theta, "edge")
    return Optimum(theta, "inside", deviance.covariance(theta))
