"""augment(): a fit's data with its results for each row, as R's broom package gives them."""

import math

import numpy as np
import pandas as pd

from slr.arguments import r_arguments, unwrap_proxy
from slr.arrays import Array, Rows, quietly
from slr.columns.coercion import as_numbers
from slr.columns.source import Data, Source
from slr.design.newdata import read_inputs
from slr.design.replay import Replay
from slr.design.tables import frame_table
from slr.errors import SlrError, choose, one_of, refuse_given
from slr.fits.capabilities import LeastSquares, Linearised
from slr.fits.carrying import check_rows_have_not_moved
from slr.fits.fit import AnyFit, model_of
from slr.fits.model import Prediction, PredictOptions
from slr.inference.influence import Influence
from slr.printing.cells import label_texts
from slr.printing.numbers import mark_undefined
from slr.results.containers import DataTable, ModelFrame, Vector
from slr.results.pairing import get_origin, is_default_numbering, locate_rows, numbered
from slr.results.unlabeled import to_row_result


class Augmented(ModelFrame):
    """It keeps the data's index, so as to line up, but prints numbered from 1 as broom's does."""

    def lines(self, digits: int | None = None) -> list[str]:
        return (
            ModelFrame(self).set_axis(numbered(len(self))).lines(digits)
            if ".rownames" in self
            else super().lines(digits)
        )


@r_arguments
@quietly
def augment(
    fit: AnyFit,
    data: Data | None = None,
    newdata: Data | None = None,
    se_fit: bool = False,
    interval: str = "none",
    conf_level: float | None = None,
    *,
    type_predict: str | None = None,
    type_residuals: str | None = None,
) -> DataTable:
    """The model frame (or `data`, or `newdata`) with fitted values, residuals and influence.

    For glm(), `type_predict` is "link" (the default) or "response", and `type_residuals` is
    "deviance" (the default) or "pearson".

    >>> list(augment(lm("dist ~ speed", data("cars"))))
    ['dist', 'speed', '.fitted', '.resid', '.hat', '.sigma', '.cooksd', '.std.resid']
    """
    model = model_of(fit, "augment", Linearised)
    interval = choose("interval", interval, ["none", "confidence", "prediction"])
    one_of(data=data, newdata=newdata)
    if interval == "none":
        refuse_given("it goes with interval=", conf_level=conf_level)
    if type_predict and "terms".startswith(type_predict):
        raise SlrError('For the scale of .fitted, write type_predict="link" or "response".')
    result = model.predict(newdata, PredictOptions(se_fit, interval, conf_level, type_predict))
    values = result.fit if isinstance(result, Prediction) else result
    added = {".fitted": values}
    if interval != "none":
        added = {".fitted": values["fit"], ".lower": values["lwr"], ".upper": values["upr"]}
    if isinstance(result, Prediction):
        added[".se.fit"] = result.se_fit
    if newdata is None:
        added |= _diagnostics(Influence(fit, "augment"), type_residuals)
        table, rows = _own_rows(model, data)
    else:
        table, rows = Source(newdata, "newdata").frame(), slice(None)
        refuse_given("new rows have no such residuals", type_residuals=type_residuals)
        observed = _new_response(model, newdata) if isinstance(model, LeastSquares) else None
        if observed is not None:
            added[".resid"] = observed - added[".fitted"]
    columns = {name: column.to_numpy()[rows] for name, column in added.items()}
    augmented = Augmented(table.assign(**columns))
    labels, origin = table.index, get_origin(unwrap_proxy(values))
    if data is None or Source(data).labels(len(table)) is None:
        if origin is not None and not origin.is_labeled:
            labels = augmented.index = values.index[rows]
        to_row_result(augmented, origin)
    is_numbered_in_text = labels.dtype.kind not in "iu" and labels[:1].tolist() == ["1"]
    if not is_default_numbering(pd.to_numeric(labels, "coerce") if is_numbered_in_text else labels):
        texts = labels.astype(str) if labels.dtype.kind in "iu" else label_texts(labels)
        augmented.insert(0, ".rownames", texts)
    return augmented


def _diagnostics(influence: Influence, kind: str | None) -> dict[str, Vector]:
    model, sigma = influence.model, influence.overall_sigma

    kind = choose("type_residuals", kind, ["deviance", "pearson"]) if kind else None
    standardised = influence.standardised_pearson if kind == "pearson" else influence.standardised

    def on_all_rows(values: Array, weightless: float, excluded: float) -> Vector:
        spread = np.full(model.frame.row_count, weightless)
        spread[influence.rows] = values
        return model.padded(model.by_row(spread), excluded)

    return {
        ".resid": model.padded(model.residuals(kind or model.default_residuals)),
        ".hat": on_all_rows(influence.hat, 0.0, 0.0),
        ".sigma": on_all_rows(influence.sigma, sigma, sigma),
        ".cooksd": on_all_rows(mark_undefined(influence.cooks), 0.0, math.nan),
        ".std.resid": on_all_rows(mark_undefined(standardised), math.nan, math.nan),
    }


def _own_rows(model: Linearised, data: object) -> tuple[pd.DataFrame, Rows]:
    """The table to add to, and which of the results, padded under na_exclude, go with it."""
    frame = model.frame
    complete = frame.complete if frame.na_action == "na.exclude" else None
    table = frame_table(frame) if data is None else Source(data).frame()
    if data is not None:
        check_rows_have_not_moved(frame, data)
        labels = Source(data).labels(len(table))
        if complete is not None and len(table) == len(frame.all_labels):
            places = locate_rows(
                frame.all_labels if frame.origin.is_labeled else None, labels, "data", True
            )
            table = table if places is None else table.iloc[places]
            return table if frame.selected is None else table.iloc[frame.selected], slice(None)
        table = table.iloc[frame.places_in(len(table), labels, "data", True)]
    return table, slice(None) if complete is None else complete


def _new_response(model: Linearised, newdata: object) -> Array | None:
    replay = Replay(model.frame, [0])
    try:
        inputs, origin = read_inputs(replay.schema, newdata)
        return as_numbers(replay.variables(inputs, len(origin.labels))[0])
    except SlrError:
        return None
