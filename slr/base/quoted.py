"""Functions that take R code in quotes, and evaluate it among the columns of a frame."""

from collections.abc import Callable, Sequence
from typing import cast

import numpy as np
import pandas as pd

from slr.arguments import r_arguments
from slr.arrays import quietly
from slr.base.frames import as_data_frame
from slr.base.shapes import AnyValue, shaped_like, single, vector_from
from slr.columns.convert import to_value
from slr.columns.source import Data, is_frame
from slr.columns.values import Matrix, is_categorical, is_logical
from slr.design.row_arguments import RowValues, is_given, row_argument
from slr.errors import SlrError, user_frame
from slr.expressions.evaluate import evaluate
from slr.expressions.functions import FUNCTIONS
from slr.expressions.lookup import Lookup, variable_named
from slr.expressions.subscripts import positions
from slr.expressions.user_functions import for_python
from slr.printing.cells import label_texts
from slr.results.containers import DataTable, Vector, matrix_from
from slr.results.pairing import check_same_order, get_row_labels, locate_rows
from slr.syntax.caller import called_as
from slr.syntax.deparse import plain_name
from slr.syntax.parser import parse
from slr.syntax.tree import Call, Name, Node
from slr.verbs.frames import data_table


@r_arguments
def subset(
    x: Data, subset: RowValues | None = None, select: str | Sequence[str] | None = None
) -> DataTable:
    """The rows where `subset` is true and not NA, and the columns in `select`.

    Both can be R in quotes, as in `select="-c(a, b)"`. `select` can also be a list of names.

    >>> subset(data("cars"), "dist > 100", select="speed")
       speed
    49    24
    """
    if not is_frame(x):
        raise SlrError("subset() is for a data frame. For a vector, write x[mask].")
    frame = data_table(x)
    if subset is not None:
        lookup = Lookup(x, None)
        mask = evaluate(row_argument("subset", subset, lookup), lookup)
        if not is_logical(mask):
            raise SlrError("subset must be True or False for each row.")
        order = locate_rows(frame.index, get_row_labels(subset), "subset")
        check_same_order({"the data": frame.index, **_labels_read(lookup)})
        rows = positions(mask if order is None else mask[order], len(frame))
        frame = frame.iloc[rows[rows >= 0]]
    if select is None:
        return as_data_frame(frame) if subset is None else frame
    places = {name: j + 1 for j, name in enumerate(label_texts(frame.columns))}
    is_code = isinstance(select, str) and select not in places
    wanted = evaluate(parse(select), Lookup(places, None)) if is_code else to_value(select)
    if not is_code and not is_categorical(wanted):
        raise SlrError('select takes names, or positions from 1 in quotes, as in select="c(1, 3)".')
    return cast(DataTable, frame.iloc[:, positions(wanted, frame.shape[1], frame.columns)])


def _labels_read(lookup: Lookup) -> dict[str, pd.Index | None]:
    return {
        plain_name(node): lookup.get_row_labels(node)
        for node in lookup.series
        if not is_given(node)
    }


@r_arguments
@quietly
def with_(data: Data | None, expr: str) -> AnyValue:
    """The value of an R expression, whose names are columns of `data` or your variables.

    It can call whatever a formula can. The outermost call can be to any function that you hold.

    >>> show(with_(data("cars"), "mean(dist[speed > 20])"))
    [1] 82.85714
    """
    lookup, node = Lookup(data, None), parse(expr)
    if isinstance(node, Call) and (function := _outer_function(node.function, lookup)):
        return cast(AnyValue, _called(function, node, lookup))
    value = evaluate(node, lookup)
    if isinstance(value, Matrix):
        return matrix_from(value.values.copy(), None, value.names or None)
    if len(value) == 1:
        return single(value)
    if node in lookup.series:
        return shaped_like(Vector(np.empty(len(value)), lookup.series[node].index), value)
    lookup.labels_in(node, len(value))  # refuses variables whose labels are in different orders
    return vector_from(value)


def _outer_function(name: str, lookup: Lookup) -> Callable[..., object] | None:
    """One that is called directly, so that its result keeps its names and its printout."""
    found = lookup.function(name) if name not in FUNCTIONS or name == "quantile" else None
    return None if found is None else found.function


def _called(function: Callable[..., object], node: Call, lookup: Lookup) -> object:
    given: list[object] = []
    named = {}
    for name, argument in zip(node.names or [""] * len(node.arguments), node.arguments):
        if not name and node.function == "table" and isinstance(argument, Name):
            given.append({argument.name: _argument(argument, lookup)})
        elif name:
            named[name.replace(".", "_")] = _argument(argument, lookup)
        else:
            given.append(_argument(argument, lookup))
    lookup.labels_in(node, max(map(len, lookup.inputs.values()), default=0))
    with called_as(node, user_frame()[0]):
        return function(*given, **named)


def _argument(node: Node, lookup: Lookup) -> object:
    if isinstance(node, Call) and node.function == "list":
        parts = [_argument(part, lookup) for part in node.arguments]
        return dict(zip(node.names, parts)) if any(node.names) else parts
    is_variable = isinstance(node, Name) and node.name not in lookup.source
    if is_variable and callable(held := variable_named(plain_name(node), lookup.variables)):
        return held
    value = evaluate(node, lookup)
    return for_python(value, lookup.labels_in(node, len(value)))
