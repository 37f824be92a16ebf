"""The algebra of the two correlation structures, in time and memory that grow as the rows do.

With correlation matrix C, the fit needs Z' C^-1 Z for the columns Z = [X y]. Each structure splits
that into a few sums of squares that are free of its parameter, each times a multiplier:

    AR(1)      1/2 for the first and the last row of each series; and for neighbours whose
               correlation is a, t/4 for their sums and 1/(4t) for their differences,
               where t = (1 - a) / (1 + a);
    symmetry   1/(1 - rho) within groups, and 1/(1 + (m - 1) rho) for the means of groups of m rows.

No multiplier is negative, so nothing cancels. The parameter r lies between `lowest` and 1, and is
searched as theta = log((r - lowest) / (1 - r)), which is also the scale of its interval.

Arrays of columns are transposed, as the engine's blocks are, with their rows sorted into groups.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from slr.arrays import Array


class Pattern(ABC):
    lowest = -1.0
    reach = 20.0  # of the search for theta

    def __init__(self, order: Array | None, starts: Array, row_count: int) -> None:
        self.order = order  # that sorts the rows; None if they are sorted
        self.starts, self.sizes = starts, np.diff(starts, append=row_count)  # of the groups

    def sorted(self, columns: Array) -> Array:
        return columns if self.order is None else columns.take(self.order, axis=-1)

    def unsorted(self, values: Array) -> Array:
        return values if self.order is None else values[np.argsort(self.order)]

    def value_at(self, theta: Array | float) -> Array:
        return np.asarray(expit(theta) + self.lowest * expit(-theta))

    def theta_at(self, value: float) -> float:
        return math.log((value - self.lowest) / (1 - value))

    @abstractmethod
    def parts(self, columns: Array) -> Iterator[Array]:
        """The rows of each sum of squares."""

    @abstractmethod
    def multipliers(self, theta: Array) -> tuple[Array, Array]:
        """For each theta, a row of the parts' multipliers, and the log determinant of C."""

    @abstractmethod
    def whitened(self, columns: Array, theta: float) -> Array:
        """The rows, combined so that their errors are independent and of the same variance."""


def _split(columns: Array, classes: Array, counts: Array) -> list[Array]:
    if len(counts) == 1:
        return [columns]
    by_class = columns.take(np.argsort(classes, kind="stable"), axis=1)
    return np.split(by_class, np.cumsum(counts)[:-1], axis=1)


class Autoregression(Pattern):
    def __init__(self, order: Array | None, starts: Array, steps: Array) -> None:
        """`steps` are the times from each row to the next, and 0 from one series to the next."""
        super().__init__(order, starts, len(steps) + 1)
        self.is_linked = steps > 0
        self.gaps, self.classes, self.counts = np.unique(
            steps[self.is_linked], return_inverse=True, return_counts=True
        )
        self.reach += math.log(self.gaps[0])

    def parts(self, columns: Array) -> Iterator[Array]:
        yield columns[:, np.concatenate([self.starts, self.starts + self.sizes - 1])]
        for combine in (np.add, np.subtract):
            pairs = combine(columns[:, 1:], columns[:, :-1])
            linked = pairs if len(self.starts) == 1 else pairs.compress(self.is_linked, axis=1)
            yield from _split(linked, self.classes, self.counts)

    def _margins(self, theta: Array) -> tuple[Array, Array]:
        """1 - a and 1 + a for each gap, with all their digits even as a nears 1 or -1."""
        with np.errstate(divide="ignore"):
            log_size = np.log1p(-2 * expit(-np.abs(theta)))
        near = -np.expm1(np.outer(log_size, self.gaps))
        is_negative = np.outer(theta < 0, self.gaps % 2 == 1)
        return np.where(is_negative, 2 - near, near), np.where(is_negative, near, 2 - near)

    def multipliers(self, theta: Array) -> tuple[Array, Array]:
        below, above = self._margins(theta)
        ratio, ends = below / above, np.full((len(theta), 1), 0.5)
        return np.hstack([ends, ratio / 4, 0.25 / ratio]), np.log(below * above) @ self.counts

    def whitened(self, columns: Array, theta: float) -> Array:
        below, above = (margin[0] for margin in self._margins(np.array([theta])))
        carried, spread = np.zeros(len(self.is_linked)), np.ones(len(self.is_linked))
        carried[self.is_linked] = (1 - below)[self.classes]
        spread[self.is_linked] = np.sqrt(below * above)[self.classes]
        result = columns.copy()
        for column in result:
            column[1:] = (column[1:] - carried * column[:-1]) / spread
        return result


class CompoundSymmetry(Pattern):
    def __init__(self, order: Array | None, starts: Array, row_count: int) -> None:
        super().__init__(order, starts, row_count)
        self.distinct_sizes, self.classes, self.counts = np.unique(
            self.sizes, return_inverse=True, return_counts=True
        )
        self.lowest = -1 / (float(self.distinct_sizes[-1]) - 1)

    def _centred(self, columns: Array) -> tuple[Array, Array]:
        """The rows less the means of their groups, and each mean times the root of its count."""
        means = np.add.reduceat(columns, self.starts, axis=1) / self.sizes
        return columns - means.repeat(self.sizes, axis=1), means * np.sqrt(self.sizes)

    def parts(self, columns: Array) -> Iterator[Array]:
        within, between = self._centred(columns)
        yield within
        yield from _split(between, self.classes, self.counts)

    def _eigenvalues(self, theta: Array) -> Array:
        """1 - rho, and then 1 + (m - 1) rho for each size m."""
        sizes = np.concatenate([[0], self.distinct_sizes])
        at_lowest = (sizes[-1] - sizes) / (sizes[-1] - 1)
        return np.asarray(np.outer(expit(theta), sizes) + np.outer(expit(-theta), at_lowest))

    def multipliers(self, theta: Array) -> tuple[Array, Array]:
        eigenvalues = self._eigenvalues(theta)
        repeats = np.concatenate([[self.sizes.sum() - len(self.sizes)], self.counts])
        return 1 / eigenvalues, np.log(eigenvalues) @ repeats

    def whitened(self, columns: Array, theta: float) -> Array:
        """A group's first row stands for its mean, and the others for Helmert's contrasts."""
        roots = np.sqrt(self._eigenvalues(np.array([theta]))[0])
        result, between = self._centred(columns)
        before = np.arange(result.shape[1]) - self.starts.repeat(self.sizes)
        spread = roots[0] * np.sqrt(np.maximum(before * (before + 1), 1))
        for column in result:
            sums = np.cumsum(column) - column
            column[:] = (before * column - sums + sums[self.starts].repeat(self.sizes)) / spread
        result[:, self.starts] = between / roots[1:][self.classes]
        return result
