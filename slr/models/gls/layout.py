"""The rows of a gls() fit: their groups, their times and their variances."""

from dataclasses import replace

import numpy as np
import pandas as pd

from slr.arrays import Array
from slr.columns.values import Time, Value, is_categorical, stored
from slr.design.frame import ModelData, numeric_column
from slr.design.from_formula import checked_terms
from slr.errors import SlrError, listing, warn
from slr.expressions.lookup import Lookup
from slr.fits.bar_terms import check_bar_terms
from slr.fits.request import Request
from slr.models.gls.patterns import Autoregression, CompoundSymmetry, Pattern
from slr.models.gls.sampling import compute_lags
from slr.models.gls.structures import Correlation
from slr.syntax.deparse import deparse
from slr.syntax.tree import Node


def frame_with(request: Request, lookup: Lookup, more: list[Node]) -> ModelData:
    """The model frame, with `more` variables that are in no term."""
    if request.formula.response is None:
        raise SlrError(f'The model needs a response, as in "y {request.formula.text}".')
    terms = checked_terms(request.formula, lookup)
    if terms.offsets:
        raise SlrError("gls() takes no offset(). Subtract it from the response, inside I().")
    new = [node for node in dict.fromkeys(more) if node not in terms.variables]
    terms = replace(
        terms, variables=(*terms.variables, *new), labels=(*terms.labels, *map(deparse, new))
    )
    # As arguments too, they are watched by update() and kept in a pickle.
    own = {name: node for name, node in request.row_arguments.items() if name[0] != "("}
    request.row_arguments = own | {f"({i})": node for i, node in enumerate(more)}
    arguments = {name: node for name, node in request.row_arguments.items() if name != "weights"}
    frame = ModelData(terms, lookup, arguments, str(request.options.get("na_action", "na.omit")))
    check_bar_terms(frame)
    if frame.omitted_count and "na_action" not in request.options:
        raise SlrError(
            f"There are missing values in {listing(map(frame.name, frame.missing_rows))}. As in R,"
            " gls() leaves such rows out only if told to: pass na_action=na_omit."
        )
    return frame


def _column(frame: ModelData, node: Node) -> Value:
    return frame.columns[frame.terms.variables.index(node)]


def _numbers(frame: ModelData, node: Node, role: str) -> Array:
    value = _column(frame, node)
    if is_categorical(value):
        raise SlrError(f"The {role} '{deparse(node)}' must be numbers, not text or a factor.")
    return numeric_column(value, f"the {role}").astype(float, copy=False)


def variances_in(frame: ModelData, node: Node) -> Array:
    variances = _numbers(frame, node, "variance")
    if variances[row := int(variances.argmin())] <= 0:
        raise SlrError(
            f"The variance '{deparse(node)}' must be positive, but row {frame.row_name(row)} has"
            f" {variances[row]:g}."
        )
    return variances


def _group_codes(frame: ModelData, groups: list[Node]) -> Array:
    codes = np.zeros(frame.row_count, dtype=np.intp)
    for node in groups:
        if (values := stored(_column(frame, node))).ndim > 1:
            raise SlrError(f"The groups '{deparse(node)}' must be one column, not a matrix.")
        own, levels = pd.factorize(values)
        codes = pd.factorize(codes * len(levels) + own)[0] if codes.any() else own
    return codes


def pattern_of(frame: ModelData, correlation: Correlation) -> tuple[Pattern, str]:
    """With its class in R, which calls AR(1) "corARMA" unless the times run on in steps of 1."""
    codes = _group_codes(frame, correlation.groups)
    order = None if (np.diff(codes) >= 0).all() else np.argsort(codes, kind="stable")
    is_linked = np.diff(codes if order is None else codes[order]) == 0
    if not is_linked.any():
        raise SlrError(
            f"Each group in {correlation.form.text} has one row, so no errors are correlated."
        )
    starts = np.flatnonzero(np.concatenate([[True], ~is_linked]))
    if correlation.kind == "corCompSymm":
        return CompoundSymmetry(order, starts, frame.row_count), correlation.kind
    if correlation.time is None:
        _warn_if_out_of_order(frame, order, is_linked)
        return Autoregression(order, starts, is_linked.astype(float)), "corAR1"
    times = _numbers(frame, correlation.time, "time")
    steps = np.diff(times if order is None else times[order]) * is_linked
    is_sorted = (steps >= 0).all()
    if not is_sorted:
        order = np.lexsort((times, codes))
        steps = np.diff(times[order]) * is_linked
    if isinstance(column := _column(frame, correlation.time), Time):
        steps = compute_lags(column if order is None else column[order], is_linked)
    kind = "corAR1" if is_sorted and np.array_equal(steps, is_linked) else "corARMA"
    whole = np.rint(steps)
    for is_wrong, fault, cure in [
        (np.abs(steps - whole) > 1e-8, "are not a whole number apart", "Count in a smaller unit."),
        (is_linked & (whole == 0), "are equal", 'Name each series, as in form="~ t | g".'),
    ]:
        if is_wrong.any():
            pair = is_wrong.argmax() + np.arange(2)
            first, second = map(frame.row_name, pair if order is None else order[pair])
            raise SlrError(
                f"The times '{deparse(correlation.time)}' of rows {first} and {second} {fault}."
                f" {cure}"
            )
    return Autoregression(order, starts, whole), kind


def _warn_if_out_of_order(frame: ModelData, order: Array | None, is_linked: Array) -> None:
    """With no time, a row's neighbours are those beside it. Either direction gives the same fit."""
    labels, cure = frame.labels, 'Name the time, as in form="~ t".'
    if labels.dtype.kind in "iuM" or isinstance(labels, pd.PeriodIndex):
        labels = labels if order is None else labels[order]
        rises, falls = labels[1:] > labels[:-1], labels[1:] < labels[:-1]
        if (rises & is_linked).any() and (falls & is_linked).any():
            warn(
                "corAR1() takes the order of the rows for the order in time, but their labels are"
                f" out of order, as after a shuffle or a sort. {cure} If the order is right,"
                " reset_index(drop=True) says so."
            )
    if frame.complete is not None:
        places = np.flatnonzero(frame.complete)
        is_next = True if order is None else np.diff(order) == 1
        if (is_linked & is_next & (np.diff(places if order is None else places[order]) > 1)).any():
            warn(f"corAR1() takes the rows on each side of a missing one for neighbours. {cure}")
