"""The rows that a fit is to predict for."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from slr.arrays import Array
from slr.columns.values import missing
from slr.design.frame import check_finite, is_all_finite, total_offset
from slr.design.newdata import beyond_range, read_inputs
from slr.design.schema import Inputs
from slr.engine.columns import Columns
from slr.errors import ExtrapolationWarning, warn
from slr.fits.capabilities import Linearised
from slr.fits.wald import Uncertainty
from slr.printing.numbers import mark_undefined
from slr.printing.text import plural
from slr.results.containers import Table, Vector
from slr.results.pairing import Origin
from slr.results.unlabeled import named, row_table, row_vector


class NewRows(NamedTuple):
    model: Linearised
    predictors: Columns
    offset: Array | None
    origin: Origin
    unknown: Array | None  # the rows that get NA; None if these are the fit's own rows

    def linear_predictor(self) -> Array:
        values = self.model.linear_predictor_of(self.predictors, self.offset)
        if self.unknown is not None:
            values[self.unknown] = np.nan
        return values

    def errors(self, robust: Uncertainty | None = None) -> Array:
        """The standard errors of the linear predictor."""
        decomposition = self.model.decomposition
        if robust is None:
            variances = decomposition.variances(self.predictors)
            return mark_undefined(self.model.scale * np.sqrt(variances))
        variances = decomposition.variances(self.predictors, robust.in_basis)
        return mark_undefined(np.sqrt(np.where(variances < 0, np.nan, variances)))

    def vector(self, values: Array, name: str = "fit") -> Vector:
        if self.unknown is None:
            return named(self.model.padded(self.model.by_row(values)), name)
        values[self.unknown] = np.nan
        return named(row_vector(values, self.origin.labels, self.origin), name)

    def table(self, values: Array, columns: Sequence[str]) -> Table:
        if self.unknown is None:
            return self.model.padded(self.model.table_by_row(values, columns))
        values[self.unknown] = np.nan
        return row_table(values, self.origin.labels, self.origin, columns)


def rows_for(model: Linearised, newdata: object) -> NewRows:
    if newdata is None:
        return NewRows(model, model.predictors, model.frame.offset, model.frame.origin, None)
    inputs, origin = read_inputs(model.replay.schema, newdata)
    rows = rows_from(model, inputs, origin)
    if beyond := list(beyond_range(model.replay.schema, inputs)):
        warn("\n".join(beyond[:5]), ExtrapolationWarning)
    return rows


def rows_from(model: Linearised, inputs: Inputs, origin: Origin) -> NewRows:
    labels, frame = origin.labels, model.frame
    variables = model.replay.variables(inputs, len(labels))
    unknown = np.zeros(len(labels), dtype=bool)
    for j, value in variables.items():
        if not is_all_finite(value):
            unknown |= missing(value)
            check_finite(value, frame.name(j), lambda i: str(labels[i]), "Correct it in newdata.")
    predictors = model.design.columns(variables, len(labels))
    if model.rank < predictors.width:
        beyond = ~unknown & ~model.decomposition.estimable(predictors, model.total_weight)
        if beyond.any():
            warn(
                "The fit has NA coefficients and cannot estimate"
                f" {plural(int(beyond.sum()), 'row')} of newdata (the first is row"
                f" {labels[beyond.argmax()]}). The prediction there is NaN."
            )
        unknown |= beyond
    return NewRows(model, predictors, total_offset(frame, variables), origin, unknown)
