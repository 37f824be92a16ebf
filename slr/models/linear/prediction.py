"""Predictions from least squares, with intervals for the mean or for a new response."""

import numpy as np

from slr.arrays import Array
from slr.columns.coercion import as_numbers
from slr.columns.values import Value
from slr.design.frame import numeric_column, on_rows_of
from slr.design.newdata import read_inputs
from slr.design.replay import Replay
from slr.design.row_arguments import row_argument
from slr.errors import SlrError, choose
from slr.expressions.evaluate import evaluate
from slr.expressions.lookup import Lookup
from slr.fits.capabilities import Linearised
from slr.fits.changes import lookup_on_own_rows
from slr.fits.model import Prediction, PredictOptions
from slr.inference.new_rows import NewRows, rows_for
from slr.inference.prediction import bounds, labelled_errors, predict_terms
from slr.results.containers import Table, Vector
from slr.results.pairing import locate_rows
from slr.syntax.parser import parse


def predict_linear(
    model: Linearised, newdata: object, options: PredictOptions
) -> Vector | Table | Prediction:
    by_term = choose("type", options.type or "response", ["response", "terms"]) == "terms"
    rows = rows_for(model, newdata)
    spread: Array | float = 0.0
    if options.interval == "prediction":
        spread = _new_response_errors(model, rows, newdata, options.weights, options.pred_var)
    closing: dict[str, object] = {
        "df": (options.uncertainty or model).test_df,
        "residual.scale": model.scale,
    }
    if by_term:
        return predict_terms(rows, options, spread, closing)
    values = rows.linear_predictor()
    if not options.se_fit and options.interval == "none":
        return rows.vector(values)
    errors = rows.errors(options.uncertainty)
    result: Vector | Table
    if options.interval == "none":
        result = rows.vector(values)
    else:
        columns = [values, *bounds(rows, options, values, errors, spread)]
        result = rows.table(np.array(columns).T, ["fit", "lwr", "upr"])
    if not options.se_fit:
        return result
    return Prediction({"fit": result, "se.fit": labelled_errors(rows, errors), **closing})


def _new_response_errors(
    model: Linearised, rows: NewRows, newdata: object, weights: object, pred_var: object
) -> Array | float:
    """The standard deviation of a new response about the line."""
    name, given = ("weights", weights) if pred_var is None else ("pred_var", pred_var)
    if given is not None:
        values = numeric_column(_given_for(model, rows, newdata, name, given), name)
    elif model.frame.weights is None:
        return model.scale
    else:
        values = model.frame.weights if newdata is None else _weights_as_at_fit(model, newdata)
    if (values < 0).any():
        raise SlrError(f"{name} cannot be negative.")
    with np.errstate(divide="ignore"):
        return model.scale / np.sqrt(values) if pred_var is None else np.sqrt(values)


def _given_for(
    model: Linearised, rows: NewRows, newdata: object, name: str, given: object
) -> Value:
    if newdata is None:
        expressions = [parse(given)] if isinstance(given, str) else []
        lookup = lookup_on_own_rows(model.request, model.frame, expressions)
        return on_rows_of(model.frame, row_argument(name, given, lookup), lookup, name)
    lookup, (labels, is_labeled, *_) = Lookup(newdata, model.request.env), rows.origin
    node = row_argument(name, given, lookup)
    value = evaluate(node, lookup)
    if len(value) == 1:
        return value
    places = locate_rows(labels if is_labeled else None, lookup.labels_in(node, len(value)), name)
    if places is None and len(value) != len(labels):
        raise SlrError(f"{name} needs one value, or one for each of the {len(labels)} rows.")
    return value if places is None else value[places]


def _weights_as_at_fit(model: Linearised, newdata: object) -> Array:
    """The fit's expression for its weights, on new rows."""
    column = len(model.terms.variables)
    try:
        replay = Replay(model.frame, [column])
        inputs, origin = read_inputs(replay.schema, newdata)
        return as_numbers(replay.variables(inputs, len(origin.labels))[column])
    except SlrError:
        raise SlrError(
            "The fit is weighted, so a prediction interval needs the weights of the new rows. Pass"
            " weights=, on the scale of the fit's. R takes weights=1."
        ) from None
