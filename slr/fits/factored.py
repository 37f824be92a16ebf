"""A formula's columns and response as one triangular factor, for those who need no more."""

from typing import NamedTuple

from slr.arrays import Array
from slr.columns.coercion import as_numbers
from slr.columns.values import is_categorical, stored
from slr.design.coding import Design
from slr.design.frame import ModelData
from slr.engine.columns import Columns
from slr.engine.problem import spares_none
from slr.engine.solve import solve
from slr.engine.triangle import Triangle
from slr.errors import SlrError
from slr.expressions.lookup import Lookup
from slr.fits.regression import problem_of
from slr.fits.request import Request


class Factored(NamedTuple):
    frame: ModelData
    design: Design
    columns: Columns  # the predictors, then the response
    triangle: Triangle

    @property
    def names(self) -> list[str]:
        """Of the triangle's predictors."""
        return self.design.names[-self.triangle.predictor_count :]

    @property
    def observation_count(self) -> int:
        return self.frame.observation_count


def factored(request: Request, lookup: Lookup, keeps_intercept: bool = True) -> Factored:
    """An intercept that is not kept still decides how factors are coded."""
    frame, name = request.frame(lookup), request.function.__name__
    if is_categorical(frame.columns[0]) or stored(frame.columns[0]).ndim > 1:
        raise SlrError(f"{name}() needs one column of numbers as its response: '{frame.name(0)}'.")
    design = Design(frame, request.options.get("contrasts"))
    if len(design.names) == design.intercept:
        raise SlrError(f"{name}() needs at least one predictor after the ~.")

    def less_offset() -> Array:
        response = as_numbers(frame.columns[0])
        return response if frame.offset is None else response - frame.offset

    response = frame.place.rowwise(less_offset)
    problem = problem_of(frame, design, [response], frame.weights)
    if design.intercept and not keeps_intercept:
        rest = problem.columns.groups[1:]
        groups = [group._replace(positions=[j - 1 for j in group.positions]) for group in rest]
        columns = Columns(groups, frame.row_count, len(design.names))
        problem = problem._replace(
            columns=columns, predictor_count=columns.width - 1, intercept=False, spares=spares_none
        )
    triangle = solve(problem)[0].triangle
    if not (triangle.raw_lengths < 1e150).all():
        raise SlrError(f"Some values are too large for {name}(). Divide them by a constant.")
    return Factored(frame, design, problem.columns, triangle)
