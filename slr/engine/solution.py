"""The coefficients for one response, and how far rounding may have moved them.

Work with columns of unit length, and write u for the unit roundoff, k for the condition number,
m for the size of the numbers that cancel in a residual, and e for the length of the residuals.
Measured in its own error scale, a coefficient is then moved by about

    u (m + k e)    by a QR, which is exact for columns changed by a few u of their length;
    u k m          by cross-products, whose rounding the inverse factor magnifies once more.

The standard errors lose u k, or u k^2 from cross-products. And e loses u m / e, or u (m / e)^2 from
cross-products, which give it as a difference of squares. A route is trusted if each of these is
small beside what it is an error in. The factors 2 and 8 stand for the "few", and the tests hold
them against exact arithmetic.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas

from slr.arrays import EPSILON, Array
from slr.engine.columns import Columns
from slr.engine.decomposition import Decomposition
from slr.engine.triangle import Triangle
from slr.linear_algebra import triangularise

_QR_ROUNDING = 2 * EPSILON
_SUM_ROUNDING = 8 * EPSILON


class NoiseFloor(NamedTuple):
    """The digits of a coefficient that is lost in its own noise mean nothing.

    So it counts as if it were `errors` standard errors, though `at_most` that many times its size.
    """

    errors: float
    at_most: float


STRICT_FLOOR = NoiseFloor(0.5, 100)
LENIENT_FLOOR = NoiseFloor(10, math.inf)


class Solution(Decomposition):
    def __init__(self, triangle: Triangle, response: int, inverse: Array | None = None) -> None:
        super().__init__(triangle, inverse)
        rank, self.response_column = triangle.rank, triangle.predictor_count + response
        self.response_shift = float(triangle.shifts.item(self.response_column))
        # The intercept's effect is that of the shifted response, so it means nothing alone.
        self.effects = triangle.r[:rank, self.response_column]
        self.residual_length = triangle.residual_length(response)
        parts = blas.dtrsv(self.unit, self.effects) if rank else self.effects
        self.shifted_coefficients: Array = parts / self.lengths
        self.coefficients = self.unshifted(self.shifted_coefficients, self.response_shift)
        explained = blas.dnrm2(parts) if rank else 0
        self.magnitude = triangle.lengths.item(self.response_column) + explained

    def adopt_coefficients(self, coefficients: Array) -> None:
        """Take values, for the shifted columns, that have more digits than the factor gives."""
        self.shifted_coefficients = coefficients
        self.coefficients = self.unshifted(coefficients, self.response_shift)

    def _smallest_coefficient(self, row_count: int, floor: NoiseFloor) -> float:
        """In its own error scale."""
        smallest = min(map(abs, (self.coefficients / self.error_scales).tolist()), default=math.inf)
        sigma = self.residual_length / math.sqrt(row_count)
        return float(max(smallest, np.fmin(floor.errors * sigma, floor.at_most * smallest)))

    def survives_squaring(self, row_count: int, margin: float, floor: NoiseFloor) -> bool:
        """Whether ten digits are left, had the factor come from cross-products."""
        slack = 1e-10 / _SUM_ROUNDING
        smallest = self._smallest_coefficient(row_count, floor)
        return bool(
            margin * self.condition * self.condition <= slack
            and self.magnitude < slack**0.5 * self.residual_length
            and self.condition * self.magnitude <= slack * smallest
        )

    def has_digits(self, row_count: int, digits: int, floor: NoiseFloor = STRICT_FLOOR) -> bool:
        """Whether so many digits are left, had the factor come without squaring."""
        slack = 10.0**-digits / _QR_ROUNDING
        noise = self.magnitude + self.condition * self.residual_length
        return bool(
            self.condition <= slack
            and noise <= slack * self._smallest_coefficient(row_count, floor)
            and (self.magnitude <= slack * self.residual_length or row_count <= len(self.lengths))
        )

    def residuals(self, columns: Columns) -> Array:
        """`columns` are those of the problem: the predictors, then the responses."""
        vector = np.zeros(len(self.triangle.shifts))
        vector[self.kept], vector[self.response_column] = -self.shifted_coefficients, 1
        return self._combined(columns, vector)

    def length_explained_by(self, columns: list[int]) -> float:
        """The root of the rise in the residual sum of squares, were these kept columns left out."""
        scales = self.error_scales[columns]
        if len(columns) == 1:
            return float(abs(self.coefficients[columns[0]]) / scales[0])
        root = triangularise((self.inverse[columns] / scales[:, None]).T)
        return float(blas.dnrm2(blas.dtrsv(root, self.coefficients[columns] / scales, trans=1)))
