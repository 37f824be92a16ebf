"""Loess on arrays, after Cleveland, Grosse and Shyu (1992)."""

import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from slr.arrays import Array, quietly
from slr.errors import SlrError
from slr.stats.kd_tree import KdTree
from slr.stats.local_fit import (
    SPAN_HINT,
    LocalFits,
    LoessOptions,
    check_neighborhoods,
    split_blocks,
)
from slr.stats.loess_approximations import approximate_deltas, approximate_trace
from slr.stats.lowess import kernel

_MAX_DIRECT_ROWS = 10_000  # time is quadratic in the row count
_MAX_EXACT_STATISTICS_ROWS = 2_000  # time is cubic, and memory quadratic


class Statistics(NamedTuple):
    enp: float
    s: float
    one_delta: float
    two_delta: float
    trace_hat: float


def trimmed_spreads(x: Array) -> Array:
    """Each column's standard deviation without its highest and lowest tenths."""
    trim = math.ceil(len(x) / 10)
    middle = np.sort(x, axis=0)[trim : len(x) - trim]
    if len(middle) < 2:
        return np.zeros(x.shape[1])
    exponents = np.frexp(np.abs(middle).max(axis=0))[1]  # so that the squares stay finite
    return np.asarray(np.ldexp(np.ldexp(middle, -exponents).std(axis=0, ddof=1), exponents))


@dataclass
class Surface:
    """`x` has a column for each predictor, on the scale on which distances are taken."""

    x: Array
    y: Array
    weights: Array
    options: LoessOptions

    def __post_init__(self) -> None:
        options, row_count = self.options, len(self.y)
        check_neighborhoods(self.x, options)
        if options.surface == "direct":
            self._check_row_count('surface="direct"', _MAX_DIRECT_ROWS)
        if options.statistics == "exact":
            self._check_row_count('statistics="exact"', _MAX_EXACT_STATISTICS_ROWS)
        # A power of two rescales without rounding, and keeps squared distances finite.
        self._exponent = -np.frexp(np.abs(self.x).max())[1]
        self._scaled_x = np.ldexp(self.x, self._exponent)
        leaf_size = int(row_count * (options.span * options.cell))
        self._tree = None if options.surface == "direct" else KdTree(self._scaled_x, leaf_size)
        self.robust = np.ones(row_count)
        self._initial_fits = self._final_fits = self._fit(self.y, self.weights)
        self.fitted = self._evaluate(self._final_fits, self._scaled_x)
        for _ in range(options.iterations - 1 if self._is_robust else 0):
            absolute_residuals = np.abs(self.y - self.fitted)
            scale = 6 * np.median(absolute_residuals)
            if scale <= 1e-12 * np.abs(self.y).max():
                break
            self.robust = kernel(absolute_residuals / scale, 2)
            self._final_fits = self._fit(self.y, self.weights * self.robust)
            self.fitted = self._evaluate(self._final_fits, self._scaled_x)
        self.is_singular = self._final_fits.is_singular

    @property
    def _is_robust(self) -> bool:
        return self.options.family == "symmetric" and self.options.iterations > 1

    def _check_row_count(self, option: str, max_rows: int) -> None:
        if len(self.y) > max_rows:
            raise SlrError(f"loess() takes at most {max_rows:,} rows for {option}. Leave it out.")

    def _fit(self, y: Array, weights: Array) -> LocalFits:
        centers = self._tree.vertices if self._tree else self._scaled_x
        fits = LocalFits(self._scaled_x, y, weights, centers, self.options)
        if fits.is_empty.any():
            raise SlrError(
                f"With span={self.options.span:g}, every row of some neighborhood has zero weight."
                f" {SPAN_HINT}"
            )
        return fits

    def _iterate_bases(self, points: Array) -> Iterator[tuple[Array, Array, Array]]:
        """As KdTree.iterate_bases(). On a direct surface, each point is its own vertex."""
        if self._tree:
            yield from self._tree.iterate_bases(points)
        else:
            for block in split_blocks(np.arange(len(points)), len(self.y)):
                yield block, block, np.kron(np.eye(len(block)), np.eye(1, points.shape[1] + 1))

    def _evaluate(self, fits: LocalFits, points: Array) -> Array:
        values = np.empty(len(points))
        for indices, vertex_indices, basis in self._iterate_bases(points):
            values[indices] = basis @ fits.coefficients[vertex_indices].ravel()
        return values

    @functools.cached_property
    @quietly
    def statistics(self) -> Statistics:
        """Those of the smoother matrix without the robustness weights."""
        options, (row_count, predictor_count) = self.options, self.x.shape
        if options.statistics == "exact":
            residual_operator = np.eye(row_count)
            for rows, vertex_indices, basis in self._iterate_bases(self._scaled_x):
                operator = self._initial_fits.compute_operator(vertex_indices, np.arange(row_count))
                residual_operator[rows] -= basis @ operator
            trace = row_count - np.trace(residual_operator)
            gram = residual_operator @ residual_operator.T
            one_delta, two_delta = float(np.trace(gram)), float(np.vdot(gram, gram))
        else:
            if self._tree and options.trace_hat == "approximate":
                trace = approximate_trace(predictor_count, options)
            else:
                trace = sum(
                    np.vdot(basis.T, self._initial_fits.compute_operator(vertex_indices, rows))
                    for rows, vertex_indices, basis in self._iterate_bases(self._scaled_x)
                )
            one_delta, two_delta = approximate_deltas(
                trace, row_count, predictor_count, options.degree
            )
        residuals = self.y - self.fitted
        if self._is_robust:
            pseudovalues = self._compute_pseudovalues()
            fits = self._fit(pseudovalues, self.weights)
            residuals = pseudovalues - self._evaluate(fits, self._scaled_x)
        s = np.hypot.reduce(np.sqrt(self.weights) * residuals) / np.sqrt(one_delta)
        enp = one_delta + 2 * trace - row_count
        return Statistics(*map(float, (enp, s, one_delta, two_delta, trace)))

    def _compute_pseudovalues(self) -> Array:
        """Responses whose least-squares fit has the variance of the robust one."""
        residuals = self.y - self.fitted
        sizes = np.abs(residuals) * np.sqrt(self.weights)
        if not (scale := 6 * np.median(sizes)):
            return self.fitted
        slopes = np.sqrt(self.robust) * (1 - 5 * (sizes / scale) ** 2)  # of the biweight's psi
        return np.asarray(self.fitted + self.robust * residuals / slopes.mean())

    def is_out_of_range(self, points: Array) -> Array:
        """Whether each complete point lies beyond the rows of an interpolated surface."""
        is_outside = ((points < self.x.min(axis=0)) | (points > self.x.max(axis=0))).any(axis=1)
        return np.asarray(is_outside & ~np.isnan(points).any(axis=1) & bool(self._tree))

    def predict(self, points: Array, with_errors: bool = False) -> tuple[Array, Array]:
        """Values and, if requested, standard errors. Both are NaN where there is no surface."""
        values, standard_errors = np.full((2, len(points)), np.nan)
        selected = np.flatnonzero(np.isfinite(points).all(axis=1) & ~self.is_out_of_range(points))
        points = np.ldexp(points[selected], self._exponent)
        fits, error_fits = self._final_fits, self._initial_fits
        if not self._tree:
            weights = self.weights * self.robust
            fits = error_fits = LocalFits(self._scaled_x, self.y, weights, points, self.options)
        values[selected] = self._evaluate(fits, points)
        if with_errors:
            rows = np.flatnonzero(self.weights)
            for indices, vertex_indices, basis in self._iterate_bases(points):
                operator = error_fits.compute_operator(vertex_indices, rows)
                operator /= np.sqrt(self.weights[rows])
                variances = np.vecdot(basis @ (operator @ operator.T), basis)
                standard_errors[selected[indices]] = np.sqrt(variances) * self.statistics.s
        if not self._tree:
            values[selected[fits.is_empty]] = standard_errors[selected[fits.is_empty]] = np.nan
        return values, standard_errors
