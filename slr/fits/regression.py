"""Least squares on a design's columns, for a kind's own fit or for an auxiliary one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

from slr.arrays import Array, Rows
from slr.design.coding import Design
from slr.design.frame import ModelData
from slr.design.rounding import Rounding
from slr.engine.columns import Columns, Group
from slr.engine.problem import Problem
from slr.engine.solution import Solution
from slr.engine.solve import rough_triangle, solve

TOLERANCE = 1e-7  # R's


def problem_of(
    frame: ModelData,
    design: Design,
    responses: Sequence[Array],
    weights: Array | None,
    tolerance: float = TOLERANCE,
) -> Problem:
    columns = design.columns(frame.columns, frame.row_count).followed_by(responses)
    spares = Rounding(frame, design, tolerance).spares
    count, intercept = len(design.names), design.intercept
    return Problem(columns, count, weights, intercept, tolerance, spares, place=frame.place)


@dataclass
class _Computed:
    """A column that is worked out for each block of rows, and so is never stored."""

    on: Callable[[Rows], Array]
    dtype = None  # so that it is not taken for doubles that lie in memory

    def __getitem__(self, rows: Rows) -> Array:
        return self.on(rows)


class Regressors(NamedTuple):
    """Columns that other responses can be regressed on."""

    problem: Problem  # with no response

    @classmethod
    def of(
        cls, frame: ModelData, design: Design, weights: Array | None, tolerance: float = TOLERANCE
    ) -> Regressors:
        return cls(problem_of(frame, design, [], weights, tolerance))

    @classmethod
    def line(cls, x: Array, weights: Array | None) -> Regressors:
        columns = Columns([Group((0,))], len(x), 1).followed_by([x])
        return cls(Problem(columns, 2, weights, True, TOLERANCE))

    @property
    def intercept(self) -> bool:
        return self.problem.intercept

    def _with(self, responses: Sequence[Array]) -> Problem:
        return self.problem._replace(columns=self.problem.columns.followed_by(responses))

    def followed_by(self, more: Sequence[Callable[[Rows], Array]]) -> Regressors:
        """With further columns, each a function from some rows to its values there."""
        own, count = self.problem.spares, self.problem.predictor_count

        def spares(column: int, explaining: Sequence[int], left: float) -> bool:
            return column < count and own(column, explaining, left)

        problem = self._with([cast(Array, _Computed(column)) for column in more])
        return Regressors(problem._replace(predictor_count=count + len(more), spares=spares))

    def fit(self, response: Array) -> Solution:
        return solve(self._with([response]))[0]

    def effects(self, response: Array) -> Array:
        """What each column adds to those before it, leaving out the intercept."""
        return self.fit(response).effects[int(self.intercept) :]

    def residual_lengths(self, responses: Sequence[Array]) -> list[float]:
        return [solution.residual_length for solution in solve(self._with(responses))]

    def can_reproduce(self, response: Array) -> bool:
        """To the few digits that the quickest route is sure of."""
        triangle = rough_triangle(self._with([response]))
        allowed = 1e-4 * triangle.lengths[-1] + 1e-10 * triangle.raw_lengths[-1]
        return bool(triangle.residual_length() <= allowed)
