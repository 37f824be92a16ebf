"""Further variables, such as clusters, on the rows of a fit."""

import numpy as np

from slr.arrays import Rows
from slr.columns.coercion import as_time
from slr.columns.values import Factor, Value, missing, stored
from slr.design.frame import on_rows_of
from slr.design.row_arguments import row_argument
from slr.errors import SlrError
from slr.expressions.lookup import Lookup
from slr.fits.carrying import check_rows_have_not_moved
from slr.fits.changes import change_in, lookup_on_own_rows
from slr.fits.model import Model
from slr.syntax.formula import Formula, one_sided
from slr.syntax.terms import terms_of


def row_values(model: Model, given: object, name: str, data: object = None) -> list[Value]:
    """The variables of a formula, or an array with a value for each row of the data or fit."""
    frame = model.frame
    if isinstance(given, str | Formula):
        nodes = list(terms_of(one_sided(given)).variables)
        if data is None:
            lookup = lookup_on_own_rows(model.request, frame, nodes)
        else:
            check_rows_have_not_moved(frame, data)
            lookup = Lookup(data, model.request.env)
    else:
        lookup = Lookup(None, {})
        nodes = [row_argument(name, given, lookup)]
    values = []
    for node in nodes:
        value = on_rows_of(frame, node, lookup, name)
        if (absent := missing(value)).any():
            raise SlrError(
                f"{name} is missing in row {frame.row_name(int(absent.argmax()))}, which the fit"
                " uses."
            )
        values.append(value)
    return values


def ordered_rows(model: Model, order_by: object, data: object) -> Rows:
    """The rows that have any weight, in the order of `order_by` or else in their own."""
    if not isinstance(order_by, str | Formula):
        check_own_data(model, data)
    weights = model.prior_weights
    if order_by is None:
        return slice(None) if weights is None else np.flatnonzero(weights)
    key = row_values(model, order_by, "order_by", data)[-1]
    if isinstance(key, Factor) and key.kind == "text":
        try:
            key = as_time(key)
        except SlrError as error:
            raise SlrError(
                f"order_by is text, which would be sorted alphabetically. {error}"
            ) from None
    order = np.argsort(stored(key).ravel(), kind="stable")
    return order if weights is None else order[weights[order] > 0]


def check_own_data(model: Model, data: object) -> None:
    """R's tests ignore `data` beside a fit, which is harmless only if it is the fit's own."""
    if data is not None and (
        change := change_in(model.frame, data, model.frame.snapshot.columns_read)
    ):
        raise SlrError(
            f"data is not what the fit was made from ({change}). To test other data, fit it first"
            " with update(fit, data=...)."
        )
