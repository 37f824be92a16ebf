"""What a least-squares fit would lose without some of its columns, all from one inverse.

Of the kept columns that go, only the space at right angles to those that stay is at stake. An
aliased column that stays, and is made in part of columns that go, gives back a direction of it.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular

from slr.arrays import EPSILON, Array
from slr.engine.solution import Solution
from slr.engine.triangle import Triangle
from slr.linear_algebra import triangularise

# Within this factor of the tolerance, rank is left to the rule that a fit goes by.
_MARGIN = 10


class Loss(NamedTuple):
    rank: int
    length: float  # the root of the rise in the residual sum of squares


class Losses:
    def __init__(self, triangle: Triangle) -> None:
        with np.errstate(all="ignore"):
            self.solution = Solution(triangle, 0)
        self.places = {column: place for place, column in enumerate(triangle.kept)}
        self.aliased = np.array(triangle.dropped, dtype=int)
        # Each aliased column as a sum of kept ones, which have unit length.
        self.parts = -triangle.null_directions()[triangle.kept] * self.solution.lengths[:, None]
        centred, raw = triangle.centred_lengths[self.aliased], triangle.raw_lengths[self.aliased]
        self.negligible = triangle.tolerance / _MARGIN * centred + EPSILON * raw
        self.ample = _MARGIN * max(triangle.tolerance, 1e-7) * raw

    def without(self, columns: list[int]) -> Loss | None:
        """None if the rank of what is left is in doubt."""
        going = [self.places[column] for column in columns if column in self.places]
        if not going:
            return Loss(0, 0.0)
        if len(self.aliased):
            has_part = np.abs(self.parts[going]).sum(axis=0) > self.negligible
            if (giving := has_part & ~np.isin(self.aliased, columns)).any():
                return self._less_what_returns(going, giving)
        return Loss(len(going), self.solution.length_explained_by(going))

    def _less_what_returns(self, going: list[int], giving: Array) -> Loss | None:
        solution, parts = self.solution, self.parts[going][:, giving]
        sizes = np.linalg.svd(parts / self.negligible[giving], compute_uv=False)
        count = int(np.count_nonzero(sizes > 1 / _MARGIN))
        # Solving by this gives coordinates in the space that is at stake.
        root = triangularise(solution.unit_inverse[going].T)
        left = solve_triangular(root, parts / self.ample[giving], trans="T")
        directions, sizes, _ = np.linalg.svd(left, full_matrices=len(going) > left.shape[1])
        if np.count_nonzero(sizes > 1) != count:
            return None
        coefficients = (solution.shifted_coefficients * solution.lengths)[going]
        lost = solve_triangular(root, coefficients, trans="T") @ directions[:, count:]
        return Loss(len(going) - count, float(np.linalg.norm(lost)))
