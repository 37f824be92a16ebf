"""The largest of several correlated t statistics, for simultaneous tests and intervals.

Write each statistic as the projection of one spherical vector on a unit axis. The largest is then
the vector's length times the cosine of its angle to the nearest axis. The length follows from the
F distribution and is independent of the angle, so one histogram of angles serves every point, and
a singular correlation matrix only means fewer dimensions.

The histogram comes from quasi-random directions. Few of them fall close to an axis, where small
p-values are decided. There the chance of an angle to one given axis is known exactly, and the
directions only estimate how often that axis is the nearest.
"""

import functools
from collections.abc import Iterator

import numpy as np
import scipy

from slr.arrays import Array

_DIRECTIONS = 2**18
_DIRECTIONS_NEAR_AXES = 2**15
_BLOCK = 2**11
_NEAR = 0.05  # the share of all directions, at most, that count as close to an axis
_EDGES = np.linspace(0, np.pi, 2049)
_ANGLES = (_EDGES[:-1] + _EDGES[1:]) / 2
_NEGLIGIBLE = 1e-10


class LargestT:
    """The distribution of the largest t, or of the largest |t| if `two_sided`. `df` may be inf."""

    def __init__(self, correlation: Array, df: float, two_sided: bool = True) -> None:
        self.df, self.sides = df, 2 if two_sided else 1
        self.axes = _distinct_axes(np.asarray(correlation, dtype=float), two_sided)
        self.count, self.rank = self.axes.shape

    def tail(self, points: Array) -> Array:
        """The chance that the largest exceeds each point. Pass |t| if two-sided, -t for "less"."""
        points = np.asarray(points, dtype=float)
        alone = np.minimum(self.sides * scipy.special.stdtr(self.df, -points), 1)
        bonferroni: Array = np.minimum(self.count * alone, 1)
        if self.rank == 1:
            return bonferroni
        estimates = np.reshape([self._tail_at(point) for point in points.flat], points.shape)
        return np.asarray(np.clip(estimates, alone, bonferroni))

    def quantile(self, level: float) -> float:
        """The point that the largest stays below with chance `level`."""
        outside = (1 - level) / self.sides
        low, high = -scipy.special.stdtrit(self.df, [outside, outside / self.count])
        if self.rank == 1:
            return float(high)
        margin = 1e-6  # keeps the root inside when it lies on a bound
        return float(
            scipy.optimize.brentq(lambda t: self.tail(t) - (1 - level), low - margin, high + margin)
        )

    def _tail_at(self, point: float) -> float:
        cosines, shares = self._histogram
        same_sign = cosines < 0 if point < 0 else cosines > 0
        squared_lengths = (point / cosines[same_sign]) ** 2
        if np.isinf(self.df):
            longer = scipy.special.chdtrc(self.rank, squared_lengths)
        else:
            longer = scipy.special.fdtrc(self.rank, self.df, squared_lengths / self.rank)
        beyond = float(shares[same_sign] @ longer)
        return 1 - beyond if point < 0 else beyond

    @functools.cached_property
    def _histogram(self) -> tuple[Array, Array]:
        """The cosines of the angle to the nearest axis, and the chance of each."""
        half = (self.rank - 1) / 2
        within = (
            self.sides * self.count * scipy.special.betainc(half, half, np.sin(_EDGES / 2) ** 2)
        )
        near = np.count_nonzero(within[1:] < _NEAR)
        shares = _shares_of(self._nearest_angles())
        still_nearest = 1 - np.cumsum(limits := _shares_of(self._limiting_angles())) + limits / 2
        shares[:near] = (np.diff(within) * still_nearest)[:near]
        shares[near:] *= (1 - shares[:near].sum()) / shares[near:].sum()
        return np.cos(_ANGLES[shares > 0]), shares[shares > 0]

    def _nearest_angles(self) -> Array:
        cosines = [
            (np.abs(block) if self.sides == 2 else block).max(axis=0)
            for block in self._projections(_DIRECTIONS)
        ]
        return np.asarray(np.arccos(np.clip(np.concatenate(cosines), -1, 1, dtype=float)))

    def _limiting_angles(self) -> Array:
        """How far one can turn from an axis, towards a direction, before another axis is nearer."""
        correlation, angles = self.axes @ self.axes.T, []
        for number, block in enumerate(self._projections(_DIRECTIONS_NEAR_AXES)):
            columns = np.arange(_BLOCK)
            own = (number * _BLOCK + columns) * self.count // _DIRECTIONS_NEAR_AXES
            along, shared = block[own, columns], correlation[:, own]
            across = block - shared * along
            if self.sides == 2:
                shared, across = shared * np.sign(across), np.abs(across)
            slopes = across / np.maximum(1 - shared, _NEGLIGIBLE)
            slopes[own, columns] = -np.inf
            angles.append(np.arctan2(np.sqrt(np.maximum(1 - along**2, 0)), slopes.max(axis=0)))
        return np.concatenate(angles)

    def _projections(self, count: int) -> Iterator[Array]:
        """Blocks of cosines, with a row for each axis and a column for each direction."""
        sequence = scipy.stats.qmc.Sobol(self.rank, seed=1)
        for _ in range(count // _BLOCK):
            # Half a step of the sequence's grid keeps every point off zero.
            normal = scipy.special.ndtri(sequence.random(_BLOCK) + 2.0**-31)
            yield self.axes @ (normal.T / np.linalg.norm(normal, axis=1))


def _shares_of(angles: Array) -> Array:
    counts: Array = np.histogram(angles, len(_ANGLES), (0, np.pi))[0]
    return counts / len(angles)


def _distinct_axes(correlation: Array, two_sided: bool) -> Array:
    """Unit rows with these correlations, less those that repeat an earlier one."""
    is_same = (np.abs(correlation) if two_sided else correlation) > 1 - _NEGLIGIBLE
    kept = ~np.tril(is_same, -1).any(axis=1)
    # Unlike eigenvectors, the pivoted factor does not turn freely when eigenvalues are equal.
    distinct = correlation[np.ix_(kept, kept)]
    factor, _, rank, _ = scipy.linalg.lapack.dpstrf(distinct, tol=_NEGLIGIBLE, lower=True)
    axes: Array = np.tril(factor)[:, :rank]
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    return axes
