"""The local polynomials of loess: a tricube-weighted least-squares fit around each center."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from slr.arrays import EPSILON, Array
from slr.errors import SlrError
from slr.printing.text import plural

SPAN_HINT = "Use a larger span or a lower degree."
_BLOCK_SIZE = 20_000  # pairs of a center and a row, so that temporaries stay in the cache
_QR_ROWS = 5_000  # factored at a time, for the same reason
_RANK_TOLERANCE = 100 * EPSILON


class LoessOptions(NamedTuple):
    span: float = 0.75
    degree: int = 2
    family: str = "gaussian"
    surface: str = "interpolate"
    statistics: str = "approximate"
    trace_hat: str = "exact"
    cell: float = 0.2
    iterations: int = 4

    def count_neighbors(self, row_count: int) -> int:
        return int(row_count * self.span + 1e-5)


def count_local_parameters(predictor_count: int, degree: int) -> int:
    return math.comb(predictor_count + degree, degree)


def check_neighborhoods(x: Array, options: LoessOptions) -> None:
    (row_count, predictor_count), span = x.shape, options.span
    # The farthest neighbor has zero weight.
    neighbor_count = options.count_neighbors(row_count)
    parameter_count = count_local_parameters(predictor_count, options.degree)
    if neighbor_count <= parameter_count:
        hint = SPAN_HINT if row_count > parameter_count else "There are too few rows."
        raise SlrError(
            f"A span of {span:g} leaves {plural(neighbor_count, 'row')} for each local fit, which"
            f" needs more than {parameter_count}. {hint}"
        )
    # Rows that tie in every column tie in the first, which is far quicker to count.
    if np.unique(x[:, 0], return_counts=True)[1].max() >= neighbor_count:
        tie_count = np.unique(x, axis=0, return_counts=True)[1].max()
        if tie_count >= neighbor_count:
            raise SlrError(
                f"{tie_count} of the {row_count} rows lie at one point, so with a span of {span:g}"
                " the neighbourhood there has no width. Use a larger span, or lm() with a factor."
            )


def split_blocks(indices: Array, row_count: int) -> list[Array]:
    """Blocks of center `indices` that are small enough to pair with `row_count` rows at once."""
    step = max(_BLOCK_SIZE // row_count, 1)
    return [indices[start : start + step] for start in range(0, len(indices), step)]


class LocalFits:
    """`coefficients` has the value and the slopes at each center; a degree of 0 has zero slopes.

    A rank-deficient fit takes the minimum-norm solution, with its columns scaled to unit norm.
    """

    def __init__(
        self, x: Array, y: Array, weights: Array, centers: Array, options: LoessOptions
    ) -> None:
        (row_count, predictor_count), center_count = x.shape, len(centers)
        self._columns, self._root_weights = np.ascontiguousarray(x.T), np.sqrt(weights)
        self._centers, self._degree = centers, options.degree
        parameter_count = count_local_parameters(predictor_count, options.degree)
        neighbor_count = options.count_neighbors(row_count)
        self._squared_radii = np.empty(center_count)
        r_factors = np.empty((center_count, parameter_count, parameter_count + 1))
        for block in split_blocks(np.arange(center_count), row_count):
            squared_distances = np.zeros((len(block), row_count))
            for column, coordinates in zip(self._columns, centers[block].T):
                squared_distances += (column - coordinates[:, None]) ** 2
            rows = np.argpartition(squared_distances, neighbor_count - 1)[:, :neighbor_count]
            self._squared_radii[block] = squared_distances[np.arange(len(block)), rows[:, -1]]
            partial_factors = [
                np.linalg.qr(self._build_design(block, part, y[part]).mT, mode="r")
                for part in np.array_split(rows, math.ceil(neighbor_count / _QR_ROWS), axis=1)
            ]
            r_factors[block] = np.linalg.qr(np.hstack(partial_factors), mode="r")[:, :-1]
        norms = np.linalg.norm(r_factors[..., :-1], axis=1, keepdims=True)
        self.is_empty = norms[:, 0, 0] == 0
        norms[norms == 0] = 1
        u, singular_values, vt = np.linalg.svd(r_factors[..., :-1] / norms)
        is_nonzero = singular_values > _RANK_TOLERANCE * singular_values[:, :1]
        self.is_singular = not is_nonzero.all()
        # The pseudoinverse of a weighted design A is M (A M)', for these matrices M.
        divisors = np.where(is_nonzero, singular_values, np.inf)
        self._inverse_factors = (vt / norms).mT / divisors[:, None]
        self._output_factors = np.zeros((center_count, predictor_count + 1, parameter_count))
        self._output_factors[:, :parameter_count] = self._inverse_factors[:, : predictor_count + 1]
        self.coefficients: Array = np.matvec(self._output_factors, np.vecmat(r_factors[..., -1], u))

    def _build_design(self, center_indices: Array, rows: Array, *responses: Array) -> Array:
        """The weighted monomials, then the `responses`, by center, column and row."""
        offsets = [
            column[rows] - coordinates[:, None]
            for column, coordinates in zip(self._columns, self._centers[center_indices].T)
        ]
        squares = sum(offset * offset for offset in offsets)
        ratios = np.minimum(squares / self._squared_radii[center_indices, None], 1)
        complements = 1 - ratios * np.sqrt(ratios)
        root_weights = complements * np.sqrt(complements) * self._root_weights[rows]
        monomials = [
            factors
            for degree in range(self._degree + 1)
            for factors in itertools.combinations_with_replacement(offsets, degree)
        ]
        products = [*monomials, *zip(responses)]
        design: Array = np.repeat(root_weights[:, None], len(products), axis=1)
        for index, factors in enumerate(products):
            for factor in factors:
                design[:, index] *= factor
        return design

    def compute_operator(self, center_indices: Array, rows: Array) -> Array:
        """The linear map from the responses in `rows` to the flattened centers' coefficients."""
        operators = []
        for block in split_blocks(center_indices, len(rows)):
            design = self._build_design(block, rows)
            orthonormal = self._inverse_factors[block].mT @ design
            operators.append(self._output_factors[block] @ orthonormal * design[:, :1])
        return np.concatenate(operators).reshape(-1, len(rows))
