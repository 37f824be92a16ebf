"""The triangular factor of [X y], from which every fit and sub-model follows.

Columns are taken in order, and one that depends on those before it is passed over, as in R. It
depends on them if less than `tolerance` of its length is left once they are taken out. Where the
problem knows the values to be free of rounding, the centred length serves, so that a large mean
does not count against them.
"""

import functools
from collections.abc import Callable, Collection, Sequence
from typing import Self

import numpy as np
from scipy.linalg import blas, lapack

from slr.arrays import EPSILON, Array
from slr.engine.problem import Problem, Spares
from slr.engine.reduction import Block, Total
from slr.linear_algebra import inner_products, norms, triangularise

# What is left of a column is rounding noise below this share of the numbers that cancelled.
_NOISE = 4 * EPSILON
# A column with this much left is independent whatever the earlier ones are.
_CLEARLY_INDEPENDENT = 1e-2
# An earlier column explains this one if, without it, this many times more would be left.
_EXPLAINS = 30
_MANY = 100  # columns, from which it pays to bound their parts before solving for them


class Triangle:
    """`r` is in echelon form: `r[:rank, kept]` is triangular and `r[rank:]` holds the residuals."""

    # The first kept columns at unit length, packed so that any number of them serve without a copy.
    _packed: Array | None = None
    _packed_count = 0
    _reaches = np.empty(0)  # see _most_rounding

    def __init__(
        self,
        r: Array,
        shifts: Array,
        predictor_count: int,
        intercept: bool,
        tolerance: float,
        spares: Spares,
        settled: Collection[int] | None = None,
    ) -> None:
        self.r, self.shifts, self.predictor_count = r, shifts, predictor_count
        self.intercept, self.tolerance, self.spares = intercept, tolerance, spares
        self.remainders: dict[int, float] = {}  # what was left of each column that was dropped
        self.centred_lengths = self.lengths = self.raw_lengths = norms(r[int(intercept) :])
        if intercept:
            self.lengths = np.hypot(self.centred_lengths, r[0])
            self.raw_lengths = np.hypot(self.centred_lengths, r[0] + r.item(0) * shifts)
        self.kept = self._eliminate(settled)
        self.rank = len(self.kept)

    @property
    def dropped(self) -> list[int]:
        return sorted(set(range(self.predictor_count)).difference(self.kept))

    def least_share(self) -> float:
        """The least that is left of a kept column, for its length."""
        left = np.abs(self.r[range(self.rank), self.kept])
        return float((left / self.lengths[self.kept]).min(initial=1.0))

    def negligible(self) -> Array:
        """For each dropped column, the length below which what is left of it counts as nothing."""
        lengths = []
        for j in self.dropped:
            centred, raw = self._centred_limit(j), self.tolerance * self.raw_lengths[j]
            before = [k for k in self.kept if k < j]
            is_spared = raw <= 2 * centred or self._is_spared(j, raw, before)
            lengths.append(max(centred if is_spared else raw, self.remainders.get(j, 0.0)))
        return np.array(lengths)

    def knowing(self, earlier: Triangle) -> Self:
        """A factor made from an earlier one lacks what was left of its dropped columns."""
        for j, left in earlier.remainders.items():
            self.remainders[j] = max(left, self.remainders.get(j, 0.0))
        return self

    def select(self, predictors: Sequence[int]) -> Triangle:
        """The factor of a sub-model. If there is an intercept, it must stay first."""
        columns = [*predictors, *range(self.predictor_count, self.r.shape[1])]
        r = triangularise(np.asfortranarray(self.r[:, columns]))
        spares = functools.partial(_spares_among, self.spares, predictors)
        return Triangle(
            r, self.shifts[columns], len(predictors), self.intercept, self.tolerance, spares
        )

    def residual_length(self, response: int = 0) -> float:
        rest = self.r[self.rank :, self.predictor_count + response]
        return float(blas.dnrm2(rest)) if len(rest) else 0.0

    def null_directions(self) -> Array:
        """For each dropped column, the combination of the shifted columns that is zero."""
        dropped = self.dropped
        directions = np.zeros((self.predictor_count, len(dropped)))
        directions[dropped, range(len(dropped))] = 1
        if self.rank and dropped:
            top = self.r[: self.rank]
            directions[self.kept] = -lapack.dtrtrs(top[:, self.kept], top[:, dropped])[0]
        return directions

    def _eliminate(self, settled: Collection[int] | None) -> list[int]:
        r, count = self.r, self.predictor_count
        doubt = max(_CLEARLY_INDEPENDENT, self.tolerance)
        centred, raw = self.centred_lengths.tolist(), self.raw_lengths.tolist()
        diagonal = r.diagonal().tolist()
        kept: list[int] = []
        for j in range(count):
            rank = len(kept)
            if rank == len(r):
                break
            left = abs(diagonal[j]) if rank == j else blas.dnrm2(r[rank : j + 1, j])
            in_doubt = left <= doubt * centred[j] + (self.tolerance + _NOISE) * raw[j]
            is_unwanted = settled is not None and j not in settled
            if is_unwanted or (settled is None and in_doubt and self._is_dependent(j, left, kept)):
                r[rank:, j], self.remainders[j] = 0, left
                continue
            if rank < min(j, len(r) - 1):
                _reflect(r[rank : j + 1, j:])
            kept.append(j)
        return kept

    def _centred_limit(self, j: int) -> float:
        return float(self.tolerance * self.centred_lengths[j] + _NOISE * self.raw_lengths[j])

    def _parts(self, j: int, kept: list[int]) -> Array:
        """The length of each earlier column's part in column `j`."""
        if not kept:
            return np.empty(0)
        if self._packed is None:
            self._packed = np.zeros(self.predictor_count * (self.predictor_count + 1) // 2)
        for i in range(self._packed_count, len(kept)):
            start = i * (i + 1) // 2
            self._packed[start : start + i + 1] = self.r[: i + 1, kept[i]] / self.lengths[kept[i]]
        self._packed_count = max(self._packed_count, len(kept))
        return np.asarray(np.abs(blas.dtpsv(len(kept), self._packed, self.r[: len(kept), j])))

    def _most_rounding(self, j: int, kept: list[int]) -> float:
        """A quick bound on the raw lengths of the parts, by letting nothing cancel."""
        known, r = len(self._reaches), self.r
        reaches = self._reaches = np.append(self._reaches, np.zeros(len(kept) - known))
        for i, k in enumerate(kept[known:], known):
            reaches[i] = (self.raw_lengths[k] + reaches[:i] @ np.abs(r[:i, k])) / abs(r[i, k])
        return float(reaches @ np.abs(r[: len(kept), j]))

    def _is_spared(self, j: int, left: float, kept: list[int]) -> bool:
        inverse = lapack.dtrtri(self.r[: len(kept), kept] / self.lengths[kept])[0]
        own_parts = self._parts(j, kept) / norms(inverse, axis=1)  # what no other could supply
        explaining = [k for k, part in zip(kept, own_parts) if part > _EXPLAINS * left]
        return self.spares(j, explaining, left)

    def _is_dependent(self, j: int, left: float, kept: list[int]) -> bool:
        if left <= self._centred_limit(j):
            return True
        if not kept:
            return False
        # Rounding in the earlier columns also reaches this one, in proportion to their part in it.
        if len(kept) < _MANY or not left > _NOISE * self._most_rounding(j, kept):
            raw_shares = self.raw_lengths[kept] / self.lengths[kept]
            if left <= _NOISE * (self._parts(j, kept) @ raw_shares):
                return True
        return left <= self.tolerance * self.raw_lengths[j] and not self._is_spared(j, left, kept)


def _spares_among(
    spares: Spares, columns: Sequence[int], column: int, explaining: Sequence[int], left: float
) -> bool:
    return spares(columns[column], [columns[k] for k in explaining], left)


def triangle_of(problem: Problem, r: Array, shifts: Array) -> Triangle:
    count, intercept = problem.predictor_count, problem.intercept
    return Triangle(r, shifts, count, intercept, problem.tolerance, problem.spares, problem.kept)


def _reflect(rows: Array) -> None:
    """Turn `rows` in place so that their first column is zero below its top."""
    top, tail, tau = lapack.dlarfg(len(rows), rows[0, 0], rows[1:, 0])
    direction = np.concatenate([[1.0], tail])
    touched = np.flatnonzero(direction)
    part, direction = rows[touched], direction[touched]
    rows[touched] = part - np.outer(tau * direction, direction @ part)
    rows[:, 0] = 0
    rows[0, 0] = top


class StackedQR:
    """A QR of each block of rows, merged into that of the blocks before it."""

    def __init__(self, shifts: Array) -> None:
        self.shifts, self.width = shifts, len(shifts)
        self.r = np.empty((0, self.width))

    def add(self, block: Block) -> None:
        self._stack(block.weighted(block.columns.block(block.rows, self.shifts)))

    def merge(self, other: Self) -> None:
        self._stack(other.r.T.copy())

    def _stack(self, values: Array) -> None:
        stacked = np.concatenate([self.r.T, values], axis=1) if len(self.r) else values
        self.r = triangularise(stacked.T)


def orthogonal_triangle(problem: Problem, shifts: Array) -> Triangle:
    """The safe route."""
    return triangle_of(problem, problem.reduce(StackedQR(shifts)).r, shifts)


def correction(problem: Problem, basis: Callable[[Block], Array], width: int) -> Array | None:
    """What a factor must be multiplied by, given the columns times its inverse.

    Those are nearly orthonormal, so their cross-products lose nothing to squaring, and the factor
    of those is the correction. None if they are too far from orthonormal to have a factor.
    """
    products = problem.reduce(Total(lambda block: inner_products(basis(block)), width)).value
    upper, failed = lapack.dpotrf(products)
    return None if failed else np.asarray(upper)
