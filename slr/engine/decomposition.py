"""All that follows from the factor of the weighted columns alone, whatever the response."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import lapack, solve_triangular

from slr.arrays import EPSILON, Array
from slr.engine.columns import Columns
from slr.engine.triangle import Triangle
from slr.linear_algebra import matmul, norms

# Shifting a column saves about five bits or more only if its raw length is this many times longer.
_WORTH_SHIFTING = 32


class Decomposition:
    """Vectors here run over the kept columns. `shifted_*` belong to the shifted columns."""

    def __init__(self, triangle: Triangle, inverse: Array | None = None) -> None:
        """`inverse` is that of the factor, if it is already known."""
        self.triangle, rank = triangle, triangle.rank
        is_full = rank == triangle.predictor_count
        self.kept = slice(rank) if is_full else np.array(triangle.kept, dtype=int)
        self.shifts, self.lengths = triangle.shifts[self.kept], triangle.lengths[self.kept]
        # Columns of unit length keep the arithmetic in range whatever the scale of the data.
        self.unit = triangle.r[:rank, self.kept] / self.lengths
        if inverse is None:
            self.set_inverse(lapack.dtrtri(self.unit)[0] if rank else self.unit)
        else:
            self.set_inverse(inverse * self.lengths[:, None])
        self.condition = max(norms(self.unit_inverse).tolist(), default=1.0)

    def set_inverse(self, unit_inverse: Array) -> None:
        self.unit_inverse = unit_inverse
        self.shifted_inverse: Array = unit_inverse / self.lengths[:, None]
        self.inverse = self.unshifted(self.shifted_inverse)  # times its transpose, it is (X'WX)^-1
        self.error_scales = norms(self.inverse, axis=1)  # standard errors, for a sigma of 1

    def unshifted(self, shifted: Array, response_shift: float = 0.0) -> Array:
        result = shifted.copy()
        if self.triangle.intercept:
            result[0] += response_shift - self.shifts.dot(shifted)
        return result

    def spread(self, values: Array, fill: float = 0.0) -> Array:
        """Values for the kept columns, laid out over all the predictors."""
        if isinstance(self.kept, slice):
            return values.copy()
        result = np.full((self.triangle.predictor_count, *values.shape[1:]), fill)
        result[self.kept] = values
        return result

    def combine(self, predictors: Columns, multipliers: Array) -> Array:
        """The shifted kept columns times `multipliers`."""
        vector = np.zeros(len(self.triangle.shifts))
        vector[self.kept] = multipliers
        return self._combined(predictors, vector)

    def _combined(self, columns: Columns, vector: Array) -> Array:
        triangle = self.triangle
        # Only a large shift saves digits. The intercept can take the others, which saves a pass.
        large = triangle.shifts * (triangle.raw_lengths / _WORTH_SHIFTING > triangle.lengths)
        vector[0] -= (triangle.shifts - large) @ vector
        return columns.combined(vector, large)

    def basis(self, predictors: Columns) -> Iterator[tuple[slice, Array]]:
        """Blocks of rows, in the basis where the fit's weighted columns are orthonormal."""
        return predictors.products(self.spread(self.shifted_inverse), self.triangle.shifts)

    def variances(self, predictors: Columns, middle: Array | None = None) -> Array:
        """`x (X'WX)^-1 x'` for each row x: the variances of predictions, for a sigma of 1.

        `middle` is another covariance than that, in the orthonormal basis.
        """
        result = np.empty(predictors.row_count)
        for rows, product in self.basis(predictors):
            left = product if middle is None else matmul(product, middle)
            result[rows] = np.einsum("ij,ij->i", left, product)
        return result

    def leverages(self, predictors: Columns, weights: Array | None) -> Array:
        leverages = self.variances(predictors)
        if weights is not None:
            leverages *= weights
        # A row that the fit must pass through gets exactly 1, and not 1 less some rounding.
        rounding = min(100 * EPSILON * self.condition**2, 1e-9)
        leverages[leverages > 1 - rounding] = 1
        return leverages

    def estimable(self, predictors: Columns, total_weight: float) -> Array:
        """Whether each row obeys the dependencies among the fit's columns."""
        triangle = self.triangle
        directions = triangle.null_directions()
        # A row may miss by a millionth of a typical row of the fit, allowing for the noise in a
        # large mean, or by ten times what the fit's own rows were allowed.
        row_sizes = (triangle.lengths + 1e-6 * triangle.raw_lengths)[: triangle.predictor_count]
        lengths = 1e-6 * (row_sizes @ np.abs(directions)) + 10 * triangle.negligible()
        allowed = lengths / total_weight**0.5
        result = np.empty(predictors.row_count, dtype=bool)
        for rows, product in predictors.products(directions, triangle.shifts):
            result[rows] = ~(np.abs(product) > allowed).any(axis=1)
        return result

    def in_basis(self, covariance: Array) -> Array:
        """A covariance of the coefficients, as one of those of the orthonormal columns."""
        half = solve_triangular(self.inverse, covariance, check_finite=False)
        return np.asarray(solve_triangular(self.inverse, half.T, check_finite=False))

    def covariance(self, sigma: float = 1.0) -> Array:
        scaled = sigma * self.inverse
        return matmul(scaled, scaled.T)
