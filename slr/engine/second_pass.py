"""Winning back the digits that squaring cost, without making a dummy.

The columns times the inverse of their factor should be orthonormal. A short column of that inverse
magnifies no rounding, so it can be trusted. The others, the weak ones, are usually few: a rare
reference level, a power of the year, the residuals. One pass makes just those, and takes their
products with everything. The factor of these nearly orthonormal columns is the correction.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import blas, lapack

from slr.arrays import Array
from slr.engine.columns import Columns, Product
from slr.engine.cross_products import dropped_columns_vanish, ordered_cholesky, tally
from slr.engine.precision import (
    accurate_matmul,
    exact_dot,
    exact_product,
    exact_sum,
    power_of_two_above,
)
from slr.engine.problem import Problem
from slr.engine.reduction import Block
from slr.engine.solution import Solution
from slr.engine.triangle import Triangle, triangle_of
from slr.linear_algebra import matmul, norms

_WEAK = 50  # a column of the inverse that is longer than this, for columns of unit length
_NOTHING = 1e-13  # of a column's length: what a factor shows of it below this is rounding
_MOST_PASSES = 3


class ExactProduct:
    """As `Product`, but rounded only at the end, however much cancels."""

    def __init__(self, columns: Columns, matrix: Array, shifts: Array, lengths: Array) -> None:
        dense, positions, sparse = columns.split
        self.scales = power_of_two_above(lengths[positions])[:, None]
        self.dense_part, self.shifts = matrix[positions] * self.scales, shifts[positions, None]
        self.by_cell = [accurate_matmul(g.cell_coding(), matrix[g.positions]) for g in sparse]
        self.width = 4 * max(dense.width, matrix.shape[1])  # it holds several arrays at once

    def on_made(self, columns: Columns, rows: slice, values: Array) -> Array:
        """`values` were rounded when they were shifted, so they are made again."""
        shifted, lost = exact_sum(columns.split[0].block(rows), -self.shifts)
        for group in columns.split[0].groups:
            if group.centres:
                lost[group.positions[0]] += group.centred(rows)[1]
        high, low = accurate_matmul((shifted / self.scales).T, self.dense_part)
        low += matmul((lost / self.scales).T, self.dense_part)
        for group, tables in zip(columns.split[2], self.by_cell):
            cells = group.cells(rows)
            part, part_low = (table.T.take(cells, axis=1).T for table in tables)
            if (multiplier := group.multiplier(rows)) is not None:
                multiplier = multiplier.astype(float, copy=False)[:, None]
                part_low = part_low * multiplier
                if group.centres:
                    part_low += part * group.centred(rows)[1][:, None]
                part, rounding = exact_product(part, multiplier)
                part_low += rounding
            high, carry = exact_sum(high, part)
            low += carry + part_low
        return np.asarray(high + low)


class _WeakProducts:
    """Z'WZ and X'WZ, for some combinations Z of the shifted columns X."""

    def __init__(self, columns: Columns, product: Product | ExactProduct, shifts: Array) -> None:
        dense, self.positions, sparse = columns.split
        self.product, self.width, count = product, product.width, product.dense_part.shape[1]
        self.shifts, self.column_count = shifts[self.positions], columns.width
        self.among, self.with_dense = np.zeros((count, count)), np.zeros((dense.width, count))
        self.by_cell = [np.zeros((count, group.cell_count)) for group in sparse]

    def add(self, block: Block) -> None:
        columns, rows = block.columns, block.rows
        values = columns.split[0].block(rows, self.shifts)
        made = self.product.on_made(columns, rows, values)
        pulls = made if block.weights is None else made * block.weights[:, None]
        self.among += matmul(made.T, pulls)
        self.with_dense += matmul(values, pulls)
        for group, by_cell in zip(columns.split[2], self.by_cell):
            cells, multiplier = group.cells(rows), group.multiplier(rows)
            for totals, pull in zip(by_cell, pulls.T):
                tally(totals, cells, pull if multiplier is None else pull * multiplier)

    def merge(self, other: Self) -> None:
        self.among += other.among
        self.with_dense += other.with_dense
        for own, more in zip(self.by_cell, other.by_cell):
            own += more

    def with_columns(self, columns: Columns) -> Array:
        result = np.empty((self.column_count, len(self.among)))
        result[self.positions] = self.with_dense
        for group, by_cell in zip(columns.split[2], self.by_cell):
            result[group.positions] = matmul(group.cell_coding().T, by_cell.T)
        return result


class Correction(NamedTuple):
    triangle: Triangle  # as corrected
    basis: Array  # the first factor's inverse, over the columns that were used
    upper: Array  # the factor of the columns times that
    is_small: bool  # if not, it has itself lost digits to squaring

    def sharp_solution(self, response: int) -> Solution:
        """A factor of doubles holds fewer digits than the two parts that it was made from."""
        rank = self.triangle.rank
        place = rank + response
        inverse = blas.dtrsm(1.0, self.upper[:rank, :rank], self.basis[:rank, :rank], side=1)
        own, change = self.basis[place, place], inverse @ self.upper[:rank, place]
        solution = Solution(self.triangle, response, inverse)
        solution.adopt_coefficients((change - self.basis[:rank, place]) / own)
        if self.triangle.intercept:
            multipliers = np.array([1.0, *-solution.shifts[1:], -solution.response_shift])
            high, low = -np.append(self.basis[:rank, place], own), np.append(change, 0.0)
            solution.coefficients[0] = exact_dot(multipliers, high, low) / own
        return solution


def correction_of(
    problem: Problem, triangle: Triangle, doubtful: Sequence[int] = (), is_exact: bool = False
) -> Correction:
    """`doubtful` columns were dropped, but get a second look. `is_exact` takes extra precision."""
    count, width = problem.predictor_count, problem.columns.width
    used = np.array([*sorted([*triangle.kept, *doubtful]), *range(count, width)])
    r = _square(triangle)[used]
    lengths = np.where(triangle.lengths > 0, triangle.lengths, 1.0)[used]
    # Where nothing was left of a column, the basis holds whatever is left of it in truth.
    left = np.abs(r[np.arange(len(used)), used])
    is_blank = left <= np.where(used < count, _NOTHING * lengths, 0)
    r[is_blank, used[is_blank]] = lengths[is_blank]
    unit_inverse = lapack.dtrtri(r[:, used] / lengths)[0]
    has_blank = (np.abs(unit_inverse[is_blank]) > _NOTHING).any(axis=0)
    weak = np.flatnonzero((norms(unit_inverse) > _WEAK) | has_blank | (used >= count))
    basis = unit_inverse / lengths[:, None]

    matrix = np.zeros((width, len(weak)))
    matrix[used] = basis[:, weak]
    product: Product | ExactProduct = Product(problem.columns, matrix, triangle.shifts)
    if is_exact:
        product = ExactProduct(problem.columns, matrix, triangle.shifts, triangle.lengths)
    start = functools.partial(_WeakProducts, problem.columns, product, triangle.shifts)
    sums = problem.reduce_in_threads(start)

    products = np.eye(len(used))
    products[:, weak] = matmul(basis.T, sums.with_columns(problem.columns)[used])
    products[weak] = products[:, weak].T
    products[np.ix_(weak, weak)] = sums.among
    sizes = np.sqrt(np.where(products.diagonal() > 0, products.diagonal(), 1.0))
    unit = ordered_cholesky((products / sizes / sizes[:, None]).T)
    upper = unit * sizes
    corrected = np.zeros((width, width))
    corrected[used] = blas.dtrmm(1.0, upper, r)
    # The residuals of several responses may well be alike.
    is_small = np.linalg.norm((unit - np.eye(len(used)))[used < count]) < 0.5
    mended = triangle_of(problem, corrected, triangle.shifts).knowing(triangle)
    return Correction(mended, basis, upper, bool(is_small))


def _square(triangle: Triangle) -> Array:
    """With a row for each column, which is zero for a dropped one."""
    r, rank, count = triangle.r, triangle.rank, triangle.predictor_count
    square = np.zeros((r.shape[1], r.shape[1]))
    square[triangle.kept] = r[:rank]
    # Each response is taken on its own, so that no other's residuals blur its own.
    np.fill_diagonal(square[count:, count:], norms(r[rank:, count:]))
    return square


def with_true_rank(problem: Problem, triangle: Triangle) -> Triangle | None:
    """The same factor if the rows confirm its dropped columns; None if they cannot be settled."""
    groups = problem.columns.groups
    numeric = {j for group in groups if group.numbers for j in group.positions}
    for attempt in range(_MOST_PASSES):
        if dropped_columns_vanish(problem, triangle):
            return triangle
        # Dummies are seldom nearly dependent without being so, and there may be many.
        doubtful = [
            j for j in triangle.dropped if triangle.lengths[j] and (attempt or j in numeric)
        ]
        kept, triangle = triangle.kept, correction_of(problem, triangle, doubtful).triangle
    # A column just within the tolerance never seems to vanish, but has now been measured twice.
    return triangle if triangle.kept == kept else None


def second_pass(problem: Problem, triangle: Triangle, is_exact: bool = False) -> Correction | None:
    """With the same columns kept. None if the corrections do not settle."""
    problem = problem._replace(kept=frozenset(triangle.kept))
    for _ in range(_MOST_PASSES):
        correction = correction_of(problem, triangle, is_exact=is_exact)
        triangle = correction.triangle
        if not (
            np.isfinite(triangle.r).all() and correction.upper.diagonal()[: triangle.rank].all()
        ):
            return None
        if correction.is_small:
            return correction
    # The residuals of a perfect fit are only rounding, and so never settle.
    rest = triangle.r[triangle.rank :, problem.predictor_count :]
    is_perfect = norms(rest) <= 1e-15 * triangle.raw_lengths[problem.predictor_count :]
    return correction if is_exact and is_perfect.all() else None
