"""Each term's part of the prediction, about its mean: `type="terms"` and partial residuals."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from slr.arguments import unwrap_proxy
from slr.arrays import Array
from slr.engine.columns import Columns
from slr.fits.capabilities import Linearised
from slr.printing.numbers import mark_undefined
from slr.results.containers import AnnotatedTable, Table
from slr.results.pairing import get_origin
from slr.results.unlabeled import to_row_result
from slr.settings import Room, checked_size


class TermEffects(NamedTuple):
    values: Array  # rows x terms
    constant: float

    def annotated(self, table: Table) -> AnnotatedTable:
        result = AnnotatedTable(table := unwrap_proxy(table))
        result.attrs["constant"] = self.constant
        return to_row_result(result, get_origin(table))


def _centres(model: Linearised) -> Array:
    """The plain means of the shifted columns; zero if there is no intercept."""
    predictors, triangle = model.predictors, model.decomposition.triangle
    if not model.design.intercept:
        return np.zeros(predictors.width)
    if model.working_weights is None:
        first_row: Array = triangle.r[0, : predictors.width]
        return first_row / float(first_row[0])
    return predictors.totals(triangle.shifts, np.ones(predictors.row_count)) / predictors.row_count


def _by_term(model: Linearised, kept_values: Array) -> Iterator[Array]:
    """For each term, the values over all the columns with those of other terms set to zero."""
    values, assign = model.spread(kept_values, 0.0), np.array(model.design.assign)
    return ((values.T * (assign == t + 1)).T for t in range(len(model.design.spans)))


def term_effects(model: Linearised, predictors: Columns) -> TermEffects:
    centres, estimates = _centres(model), model.shifted_estimates
    checked_size("values", predictors.row_count, len(model.design.spans), room=Room.TABLE)
    values = np.empty((predictors.row_count, len(model.design.spans)))
    if values.shape[1]:
        weights = np.column_stack(list(_by_term(model, estimates)))
        for rows, product in predictors.products(weights, model.decomposition.triangle.shifts):
            values[rows] = product - centres @ weights
    return TermEffects(values, float(centres[model.kept] @ estimates))


def term_errors(model: Linearised, predictors: Columns) -> Array:
    decomposition, centres = model.decomposition, _centres(model)
    scales = np.empty((predictors.row_count, len(model.design.spans)))
    for t, inverse in enumerate(_by_term(model, decomposition.shifted_inverse)):
        for rows, product in predictors.products(inverse, decomposition.triangle.shifts):
            scales[rows, t] = np.linalg.norm(product - centres @ inverse, axis=1)
    return mark_undefined(model.scale * scales)


def partial_residuals(model: Linearised) -> Table:
    effects = term_effects(model, model.predictors)
    values = effects.values + model.working_residuals[:, None]
    return effects.annotated(model.table_by_row(values, model.terms.term_labels))
