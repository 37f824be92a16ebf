"""Predictions on the scale of the linear predictor, their standard errors and their intervals."""

from collections.abc import Mapping

import numpy as np

from slr.arrays import Array
from slr.errors import refuse_given
from slr.fits.model import Prediction, PredictOptions
from slr.fits.wald import t_multiplier
from slr.inference.intervals import picked_by
from slr.inference.new_rows import NewRows
from slr.inference.term_effects import term_effects, term_errors
from slr.printing.numbers import mark_undefined
from slr.results.containers import Table, Vector
from slr.results.unlabeled import drop_names


def bounds(
    rows: NewRows, options: PredictOptions, values: Array, errors: Array, spread: Array | float
) -> tuple[Array, Array]:
    """`spread` is that of a new response about its mean, or 0 for a confidence interval."""
    level = 0.95 if options.level is None else options.level
    errors = np.hypot(errors.T, spread).T if options.interval == "prediction" else errors
    margins = t_multiplier(level, (options.uncertainty or rows.model).test_df) * errors
    return mark_undefined(values - margins), mark_undefined(values + margins)


def labelled_errors(rows: NewRows, errors: Array) -> Vector:
    named = rows.vector(errors, "se.fit")
    # R loses the names in these two cases, and prints none.
    if len(errors) == 1 or (rows.unknown is None and rows.model.working_weights is None):
        return drop_names(named)
    return named


def predict_terms(
    rows: NewRows, options: PredictOptions, spread: Array | float, closing: Mapping[str, object]
) -> Table | Prediction:
    """`closing` are the fields that end a result with standard errors."""
    refuse_given('type="terms" has only the usual errors', vcov=options.uncertainty)
    model, labels = rows.model, rows.model.terms.term_labels
    effects, picked = (
        term_effects(model, rows.predictors),
        picked_by("terms", options.terms, labels),
    )
    values, names = effects.values[:, picked], [labels[t] for t in picked]
    table = effects.annotated(rows.table(values, names))
    if not options.se_fit and options.interval == "none":
        return table
    errors = term_errors(model, rows.predictors)[:, picked]
    fields: dict[str, object] = {"fit": table, "se.fit": rows.table(errors, names)}
    if options.interval != "none":
        for name, ends in zip(["lwr", "upr"], bounds(rows, options, values, errors, spread)):
            fields[name] = effects.annotated(rows.table(ends, names))
    return Prediction({**fields, **closing})
