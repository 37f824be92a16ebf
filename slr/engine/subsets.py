"""The best subsets of each size, as forward and backward selection find them.

A search sees only a factor of [X y], with whatever is in every model already taken out, and with
columns no longer than 1. A subset is a row of flags. One whose columns depend on each other is
never reported, since it is a smaller model in disguise.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack, qr_delete

from slr.arrays import Array, quietly
from slr.linear_algebra import norms, triangularise

# Sums of squares that agree to so many digits tie, and the earlier columns win.
_TIE_DIGITS = 11
# Below this fraction of the previous sum of squares, a subtraction loses too many digits.
_CANCELLATION_FRACTION = 1e-2


class Wanted(NamedTuple):
    largest: int  # size
    each: int  # how many of each size
    tolerance: float  # a column with less than this left depends on the others


class Leaders:
    """The best subsets so far. To join those of a size, another must beat `bars[size]`."""

    def __init__(self, width: int, wanted: Wanted) -> None:
        self.wanted = wanted
        self.subsets, self.squares = np.empty((0, width), dtype=bool), np.empty(0)
        self.bars = np.full(width + 2, -math.inf)
        self.bars[1 : wanted.largest + 1] = math.inf

    @quietly
    def offer(self, subsets: Array, squares: Array) -> None:
        is_better = squares < self.bars[subsets.sum(axis=1)]
        if not is_better.any():
            return
        subsets = np.concatenate([self.subsets, subsets[is_better]])
        squares = np.concatenate([self.squares, np.maximum(squares[is_better], 0)])
        packed = np.packbits(~subsets, axis=1)
        _, distinct = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True)
        sizes = subsets[distinct].sum(axis=1)
        order = np.lexsort((np.log(squares[distinct]).round(_TIE_DIGITS), sizes))
        sizes, order = sizes[order], distinct[order]
        places = np.arange(len(sizes)) - np.searchsorted(sizes, sizes)
        count = self.wanted.each
        self.subsets, self.squares = subsets[order[places < count]], squares[order[places < count]]
        is_last = places == count - 1
        self.bars[sizes[is_last]] = squares[order[is_last]] * (1 - 10.0**-_TIE_DIGITS)

    def offer_leading(self, factor: Array, columns: Array) -> None:
        """The first of these columns, the first two, and so on."""
        columns = columns[: self.wanted.largest]
        r = triangle_of_columns(factor, columns)
        count = np.cumprod(np.abs(r.diagonal()[:-1]) > self.wanted.tolerance).sum()
        subsets = np.zeros((count, self.subsets.shape[1]), dtype=bool)
        subsets[:, columns[:count]] = np.tri(count, dtype=bool)
        self.offer(subsets, tail_sums(r[:, -1] ** 2, 0)[1 : count + 1])


def tail_sums(values: Array, axis: int) -> Array:
    """The sum of each entry and all after it."""
    return np.flip(np.flip(values, axis).cumsum(axis), axis)


def triangle_of_columns(factor: Array, columns: Array) -> Array:
    """The square factor of these columns and the response."""
    square = np.zeros((len(columns) + 1,) * 2)
    r = triangularise(np.asfortranarray(factor[:, [*columns, -1]]))
    square[: len(r)] = r
    return square


def _first_of_least(values: Array) -> int:
    return int(np.argmax(values <= values.min() + abs(values.min()) * 10.0**-_TIE_DIGITS))


def _project_out(matrix: Array, column: int) -> Array:
    """Return the residuals of `matrix` on its `column`, in one row fewer. Overwrites `matrix`."""
    reflector = matrix[:, column] / blas.dnrm2(matrix[:, column])
    reflector[0] += math.copysign(1, reflector[0])
    tau = 1 / abs(reflector[0])
    products = blas.dgemv(1.0, matrix.T, reflector)
    return np.asarray(blas.dger(-tau, products, reflector, a=matrix.T, overwrite_a=True).T[1:])


@quietly
def forward(factor: Array, wanted: Wanted) -> Leaders:
    """Add the best column, again and again.

    The runners-up are the other additions and, as in R, the leading columns of the whole model.
    """
    width = factor.shape[1] - 1
    leaders, left = Leaders(width, wanted), factor.copy()
    chosen = np.zeros(width, dtype=bool)
    if wanted.each > 1:
        leaders.offer_leading(factor, np.arange(width))
    subsets, subset_squares = [leaders.subsets], [leaders.squares]
    for _ in range(wanted.largest):
        column_squares, response = np.einsum("ij,ij->j", left, left), left[:, -1]
        (open_,) = np.nonzero(~chosen & (column_squares[:-1] > wanted.tolerance**2))
        if not len(open_):
            break
        products = blas.dgemv(1.0, left.T, response)[open_]
        slopes = products / column_squares[open_]
        squares = column_squares[-1] - slopes * products
        is_inexact = squares < _CANCELLATION_FRACTION * column_squares[-1]
        residuals = response[:, None] - left[:, open_[is_inexact]] * slopes[is_inexact]
        squares[is_inexact] = norms(residuals) ** 2
        best = _first_of_least(squares)
        shown = np.argsort(squares, kind="stable")[: wanted.each] if wanted.each > 1 else [best]
        subsets.append(chosen | (open_[shown, None] == np.arange(width)))
        subset_squares.append(squares[shown])
        chosen[open_[best]] = True
        left = _project_out(left, int(open_[best]))
    leaders.offer(np.concatenate(subsets), np.concatenate(subset_squares))
    return leaders


@quietly
def backward(factor: Array, wanted: Wanted) -> Leaders:
    """Drop the least useful column, again and again, from those that depend on no earlier one.

    The runners-up are the leading columns of each model on the way, as in R.
    """
    width, columns = factor.shape[1] - 1, _independent(factor, wanted.tolerance)
    count, r = len(columns), triangle_of_columns(factor, columns)
    inverse = np.pad(lapack.dtrtri(r[:-1, :-1])[0], (0, 1))
    # squares[step, k] is for the first k + 1 columns of models[step]; infinite if not reported.
    models, squares = np.zeros((count, width), dtype=bool), np.full((count, count), math.inf)
    dropped = 0
    for step, size in enumerate(range(count, 0, -1)):
        # The columns before the one that was dropped lead the previous model too.
        start = dropped if wanted.each > 1 else size - 1
        models[step, columns] = True
        squares[step, start:size] = tail_sums(r[start + 1 :, -1] ** 2, 0)
        losses = np.abs(inverse[:-1, :-1] @ r[:-1, -1]) / norms(inverse[:-1, :-1], axis=1)
        dropped = size - 1 - _first_of_least(losses[::-1])
        # The rotations that restore `r` also update its inverse, which takes the place of Q.
        inverse, r = qr_delete(inverse, r, dropped, which="col", check_finite=False)
        inverse, r = np.delete(inverse[:, :-1], dropped, axis=0), r[:-1]
        columns = np.delete(columns, dropped)
    keys = np.log(squares[:, : wanted.largest]).round(_TIE_DIGITS)
    steps = np.argsort(keys, axis=0, kind="stable")[: wanted.each]
    steps, last = steps.ravel(), np.indices(steps.shape)[1].ravel()
    leaders = Leaders(width, wanted)
    leaders.offer(
        models[steps] & (models[steps].cumsum(axis=1) <= last[:, None] + 1), squares[steps, last]
    )
    return leaders


def _independent(factor: Array, tolerance: float) -> Array:
    left, columns = factor.copy(), []
    for j in range(factor.shape[1] - 1):
        if np.linalg.norm(left[:, j]) > tolerance:
            columns.append(j)
            left = _project_out(left, j)
    return np.array(columns, dtype=int)
