"""The fast route: the triangular factor from the cross-products of the shifted columns.

Factors stay integer codes, and their products with other columns are sums by cell. Squaring costs
digits, so the caller checks how many survive, and a column that looks dependent here is confirmed
against the rows themselves.
"""

import functools
import itertools
from collections.abc import Sequence
from typing import Self

import numpy as np
import scipy
from scipy.linalg import blas, lapack

from slr.arrays import Array
from slr.engine.columns import Columns, Product
from slr.engine.problem import Problem
from slr.engine.reduction import Block, Total
from slr.engine.triangle import Triangle, triangle_of
from slr.linear_algebra import inner_products, matmul, symmetric

# Cross-products cannot tell a column with less of its squared length left from a dependent one.
_SMALLEST_PIVOT = 1e-9


class CrossProducts:
    """`Z' W Z` for the shifted columns Z."""

    def __init__(self, columns: Columns, shifts: Array) -> None:
        dense, self.positions, sparse = columns.split
        self.width, self.shifts, self.column_count = (
            dense.width,
            shifts[self.positions],
            len(shifts),
        )
        self.sizes = sizes = [group.cell_count for group in sparse]
        self.sparse = [(group.positions, group.cell_coding()) for group in sparse]
        self.pairs = list(itertools.combinations(range(len(sparse)), 2))
        self.among_dense = np.zeros((dense.width, dense.width), order="F")
        self.with_dense = [np.zeros((dense.width, size)) for size in sizes]
        self.with_self = [np.zeros(size) for size in sizes]
        self.with_other = [np.zeros(sizes[a] * sizes[b]) for a, b in self.pairs]

    def add(self, block: Block) -> None:
        self.add_made(block, block.columns.split[0].block(block.rows, self.shifts))

    def add_made(self, block: Block, values: Array) -> None:
        """`values` are the block's dense columns, already shifted. They are used up."""
        sparse, rows = block.columns.split[2], block.rows
        roots = None if block.weights is None else np.sqrt(block.weights)
        if roots is not None:
            values *= roots
        self.among_dense += inner_products(values)
        cells = [group.cells(rows) for group in sparse]
        scales = [_product(group.multiplier(rows), roots) for group in sparse]
        for cell, scale, by_dense, by_self in zip(cells, scales, self.with_dense, self.with_self):
            tally(by_self, cell, _product(scale, scale))
            for totals, column in zip(by_dense, values):
                tally(totals, cell, _product(column, scale))
        for (a, b), totals in zip(self.pairs, self.with_other):
            tally(totals, cells[a] * self.sizes[b] + cells[b], _product(scales[a], scales[b]))

    def merge(self, other: Self) -> None:
        for own, more in zip(self._totals(), other._totals()):
            own += more

    def _totals(self) -> list[Array]:
        return [self.among_dense, *self.with_dense, *self.with_self, *self.with_other]

    def matrix(self) -> Array:
        """The sums by cell, turned into products of the coded columns."""
        if self.positions == list(range(self.column_count)):
            return symmetric(self.among_dense)
        result = np.empty((self.column_count, self.column_count))

        def place(first: Sequence[int], second: Sequence[int], part: Array) -> None:
            down, across = np.asarray(first, dtype=int), np.asarray(second, dtype=int)
            result[np.ix_(down, across)] = part
            result[np.ix_(across, down)] = part.T

        place(self.positions, self.positions, symmetric(self.among_dense))
        sparse = [(own, _thinned(coding).T) for own, coding in self.sparse]
        for (own, coding), by_dense, by_self in zip(sparse, self.with_dense, self.with_self):
            place(own, self.positions, coding @ by_dense.T)
            place(own, own, coding @ (coding @ np.diag(by_self)).T)
        for (a, b), totals in zip(self.pairs, self.with_other):
            (down, left), (across, right) = sparse[a], sparse[b]
            place(down, across, left @ (right @ totals.reshape(self.sizes[a], -1).T).T)
        return result


def _thinned(coding: Array) -> Array | scipy.sparse.csr_array:
    """A large coding of dummies is nearly all zeros."""
    is_thin = coding.size > 40_000 and np.count_nonzero(coding) < coding.size / 20
    return scipy.sparse.csr_array(coding) if is_thin else coding


def _product(first: Array | None, second: Array | None) -> Array | None:
    """None stands for a column of ones."""
    if first is None or second is None:
        return second if first is None else first
    product: Array = np.multiply(first, second, dtype=float)
    return product


def tally(totals: Array, cells: Array, values: Array | None) -> None:
    if len(totals) > 4 * len(cells):
        np.add.at(totals, cells, 1.0 if values is None else values)
    else:
        totals += np.bincount(cells, values, len(totals))


def ordered_cholesky(products: Array) -> Array:
    """An upper Cholesky factor with a row of zeros wherever the pivot vanishes."""
    upper: Array
    upper, failed = lapack.dpotrf(products)
    if not failed and upper.diagonal().min() ** 2 > _SMALLEST_PIVOT:
        return upper
    upper = np.zeros_like(products)
    if len(products) > 1:
        half = len(products) // 2
        upper[:half, :half] = ordered_cholesky(products[:half, :half])
        kept = np.flatnonzero(upper.diagonal())
        if len(kept):
            upper[kept, half:] = blas.dtrsm(
                1.0, upper[np.ix_(kept, kept)], products[kept, half:], trans_a=1
            )
        corner = upper[:half, half:]
        upper[half:, half:] = ordered_cholesky(products[half:, half:] - matmul(corner.T, corner))
    return upper


def cross_product_triangle(problem: Problem, shifts: Array) -> Triangle | None:
    """None if the products are out of range. Its dropped columns are still to be confirmed."""
    products = problem.reduce_in_threads(functools.partial(CrossProducts, problem.columns, shifts))
    return triangle_from_products(problem, products.matrix(), shifts)


def triangle_from_products(problem: Problem, products: Array, shifts: Array) -> Triangle | None:
    """None if they have overflowed or underflowed. `products` is used up."""
    squares = products.diagonal()
    if not ((squares == 0) | ((squares > 1e-280) & (squares < 1e280))).all():
        return None
    lengths = np.sqrt(np.where(squares == 0, 1.0, squares))
    products /= lengths
    products /= lengths[:, None]
    return triangle_of(problem, ordered_cholesky(products.T) * lengths, shifts)


def dropped_columns_vanish(problem: Problem, triangle: Triangle) -> bool:
    """One pass checks them all: a mix of their remainders is small only if each one is."""
    dropped = triangle.dropped
    if not dropped:
        return True
    mix = np.random.default_rng(0).uniform(2, 4, len(dropped))
    combination = np.zeros((problem.columns.width, 1))
    scaled_mix = mix / np.maximum(triangle.negligible(), 1e-250)
    combination[: problem.predictor_count] = matmul(triangle.null_directions(), scaled_mix[:, None])
    remainder = Product(problem.columns, combination, triangle.shifts)
    squares = Total(lambda block: np.square(block.times(remainder)).sum(), remainder.width)
    return bool(problem.reduce(squares).value <= 1)
