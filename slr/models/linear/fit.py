"""From a request to least-squares models, and the fields that users see of them."""

from collections.abc import Callable

import numpy as np

from slr.design.coding import Design
from slr.engine.solve import solve
from slr.errors import SlrError
from slr.expressions.lookup import Lookup
from slr.fits.capabilities import check_columns
from slr.fits.householder import all_effects, qr_fields
from slr.fits.regression import TOLERANCE, problem_of
from slr.fits.request import Request
from slr.models.linear.model import LinearModel
from slr.models.linear.multiple import MultipleModel
from slr.models.linear.response import responses_less_offset
from slr.results.containers import Vector
from slr.results.records import Fields
from slr.results.values import Values, unnamed
from slr.verbs.methods import FitWithVerbs


def fit_least_squares(
    request: Request, lookup: Lookup, kind: type[LinearModel]
) -> list[LinearModel]:
    """A model for each column of the response."""
    tolerance = request.options.get("tol", TOLERANCE)
    if not (isinstance(tolerance, int | float) and 0 <= tolerance < 1):
        raise SlrError(f"tol must be at least 0 and less than 1, not {tolerance!r}.")
    frame = request.frame(lookup, solves_next=True)
    design = Design(frame, request.options.get("contrasts"))
    problem = problem_of(frame, design, responses_less_offset(frame), frame.weights, tolerance)
    models = [kind(request, frame, design, problem, solution) for solution in solve(problem)]
    check_columns(models[0])
    return models


class LeastSquaresFit[Summary](FitWithVerbs[Summary]):
    """The fields that lm() and aov() share."""

    _model: LinearModel | MultipleModel

    @property
    def _field_names(self) -> str:
        is_weighted = self._model.frame.weights is not None
        first = (
            "fitted.values effects weights rank" if is_weighted else "effects rank fitted.values"
        )
        return (
            f"coefficients residuals {first} assign qr df.residual na.action offset contrasts"
            " xlevels call terms model x y"
        )

    def _for_each_response(self, of_one: Callable[[LinearModel], Vector]) -> Vector:
        if isinstance(self._model, LinearModel):
            return of_one(self._model)
        return self._model.side_by_side(list(map(of_one, self._model.parts)))

    @property
    def assign(self) -> Values:
        """For each coefficient, the number of its term; 0 for the intercept."""
        return unnamed(np.array(self._model.design.assign, dtype=int))

    @property
    def y(self) -> Vector:
        """The response."""
        return self._for_each_response(lambda one: one.by_row(one.response_values.astype(float)))

    @property
    def effects(self) -> Vector:
        """The response in the basis of R's QR."""

        def of_one(model: LinearModel) -> Vector:
            solution = model.solution
            values = all_effects(model.problem, solution.triangle, solution.response_column)
            return Vector(values, [*model.kept_names, *[""] * (len(values) - model.rank)])

        return self._for_each_response(of_one)

    @property
    def qr(self) -> Fields[object]:
        """R's QR of the weighted model matrix."""
        model = self._model if isinstance(self._model, LinearModel) else self._model.parts[0]
        return qr_fields(model.problem, model.solution.triangle, model.names, model.frame.labels)
