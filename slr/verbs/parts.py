"""The formula, model frame and model matrix, of a fit or without one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from slr.arguments import r_arguments
from slr.columns.source import Data
from slr.columns.values import Factor
from slr.design.coding import Design
from slr.design.frame import ModelData
from slr.design.from_formula import checked_terms, frame_in
from slr.design.newdata import read_inputs
from slr.design.replay import Replay
from slr.design.row_arguments import RowValues
from slr.design.tables import contrasts_used, frame_table
from slr.errors import refuse_given
from slr.expressions.lookup import Lookup
from slr.fits.bar_terms import check_bar_terms
from slr.fits.fit import AnyFit, Fit, model_of
from slr.fits.model import Model
from slr.fits.request import NaAction
from slr.results.containers import AnnotatedTable, DataTable, Table
from slr.results.unlabeled import to_row_result
from slr.settings import Room, checked_size
from slr.syntax.formula import Formula, as_formula
from slr.syntax.site import Env


@r_arguments
def formula(x: AnyFit | str | Formula) -> Formula:
    """The formula of a fit, with `.` spelt out; or formula text as a formula.

    >>> formula(lm("Volume ~ .", data("trees")))
    Volume ~ Girth + Height
    """
    return x.terms.formula if isinstance(x, Fit) else as_formula(x)


@r_arguments
def model_frame(
    x: AnyFit | str | Formula,
    data: Data | None = None,
    subset: RowValues | None = None,
    *,
    na_action: NaAction | None = None,
    env: Env | None = None,
) -> DataTable:
    """The variables of a fit or formula, on the rows that are used.

    For a fit and other `data`, all that the terms learnt, such as levels and knots, is the fit's.

    >>> model_frame("log(dist) ~ speed", data("cars")).head(2)
      log(dist) speed
    1 0.6931472     4
    2 2.3025851     4
    """
    if not isinstance(x, Fit):
        lookup = Lookup(data, env)
        terms = checked_terms(as_formula(x), lookup)
    elif data is None and subset is None and na_action is None:
        refuse_given("the fit has its variables", env=env)
        return x.model
    else:
        terms, frame = x.terms, model_of(x, "model_frame", Model).frame
        lookup = _as_learnt(
            frame, range(len(terms.variables)), x.data if data is None else data, env
        )
    return frame_table(frame_in(lookup, terms, subset, na_action, drops_levels=False))


@r_arguments
def model_matrix(
    x: AnyFit | str | Formula,
    data: Data | None = None,
    contrasts_arg: Mapping[str, object] | None = None,
    *,
    env: Env | None = None,
) -> Table:
    """The columns that a fit or formula regresses on. `attrs["assign"]` gives each one's term.

    For a fit and other `data`, the columns are coded as at the fit, and no response is needed.

    >>> model_matrix("~ supp * dose", data("ToothGrowth")).head(2)
      (Intercept) suppVC dose suppVC:dose
    1           1      1  0.5         0.5
    2           1      1  0.5         0.5
    """
    if isinstance(x, Fit):
        refuse_given("a fit keeps its own", contrasts_arg=contrasts_arg, env=env)
        model = model_of(x, "model_matrix", Model)
        frame, design = model.frame, model.design
        if data is not None:
            lookup = _as_learnt(frame, frame.terms.predictors, data, None)
            frame = frame_in(lookup, frame.terms, None, None, drops_levels=False)
    else:
        lookup = Lookup(data, env)
        frame = frame_in(
            lookup, checked_terms(as_formula(x), lookup), None, None, drops_levels=False
        )
        check_bar_terms(frame)
        design = Design(frame, contrasts_arg)
    checked_size("values", frame.row_count, len(design.names), room=Room.TABLE)
    values = design.columns(frame.columns, frame.row_count).block(slice(None)).T
    table = AnnotatedTable(values, frame.labels.view(), design.names, copy=False)
    table.attrs["assign"] = design.assign
    if used := contrasts_used(frame, design):
        table.attrs["contrasts"] = used
    return to_row_result(table, frame.origin)


def _as_learnt(frame: ModelData, wanted: Sequence[int], data: object, env: Env | None) -> Lookup:
    """A lookup that holds a fit's variables on other rows. Those that are not wanted are zeros."""
    replay, lookup = Replay(frame, wanted), Lookup(data, env)
    inputs, origin = read_inputs(replay.schema, data)
    count = len(origin.labels)
    values = replay.variables(inputs, count)
    for j, node in enumerate(frame.terms.variables):
        value = values.get(j, np.zeros(count))
        if isinstance(value, Factor) and value.kind == "text":
            value = replace(value, kind="factor")  # so that it keeps the fit's levels
        lookup.inputs[node] = value
    lookup.labels = origin.labels if origin.is_labeled else None
    return lookup
