"""A function of the values in each group."""

from collections.abc import Mapping
from typing import cast

import numpy as np
import pandas as pd

from slr.arguments import r_arguments
from slr.base.grouping import Grouping, grouped_by, grouped_by_formula
from slr.base.loops import Callback, Results, as_function, sapply
from slr.base.matrices import t
from slr.base.shapes import AnyVector, cells_of, marked_like, vector_from
from slr.base.tables import laid_out
from slr.base.vectors import as_vector, length, unlist
from slr.columns.convert import ColumnLike, to_pandas, to_value
from slr.columns.dimnames import is_matrix
from slr.columns.source import Data, Source, is_frame
from slr.columns.values import Matrix, Value, crossed_names
from slr.design.from_formula import check_formula_arguments
from slr.design.row_arguments import RowValues
from slr.errors import SlrError, one_of
from slr.results.containers import DataTable, Table, Vector, make_result_table
from slr.results.cross_tables import CrossTable, HeadedMatrix
from slr.settings import Room, checked_size
from slr.syntax.deparse import plain_name
from slr.syntax.formula import Formula, as_formula, is_formula
from slr.syntax.site import Env
from slr.syntax.tree import DOT, Name, call, names_in
from slr.verbs.frames import data_frame, data_table

type By = ColumnLike | Data


@r_arguments
def split(x: ColumnLike | Data, f: By, drop: bool = False) -> dict[str, AnyVector | DataTable]:
    """The entries or rows of each level of `f`, or of each crossing if it is a list of factors.

    >>> split([1, 2, 3], ["a", "b", "a"])["a"]
    [1] 1 3
    """
    grouping = grouped_by(x, f)
    checked_size("groups", *grouping.shape, room=Room.LABELS)
    rows_of = data_table(x) if is_frame(x) else x
    whole = rows_of if isinstance(rows_of, pd.Series | pd.DataFrame) else cells_of(x)
    grouping.check_length(len(whole))
    names = crossed_names([factor.levels for factor in grouping.factors], ".")
    filled, none = grouping.rows(), np.empty(0, dtype=np.intp)
    rows = {name: filled.get(i, none) for i, name in enumerate(names) if i in filled or not drop}
    if isinstance(whole, pd.Series | pd.DataFrame):
        checked_size("empty groups", len(rows) - len(filled), room=Room.OBJECTS)
        return {name: marked_like(x, whole.take(own)) for name, own in rows.items()}
    return {name: marked_like(x, vector_from(whole[own])) for name, own in rows.items()}


@r_arguments
def tapply(X: ColumnLike, INDEX: By, FUN: Callback, *extra: object, **more: object) -> Results:
    """`FUN` of the values at each level, or in each cell of two factors. It gets what follows.

    >>> tapply([1, 2, 6], ["a", "b", "b"], mean)
    a b
    1 4
    """
    value, grouping = cells_of(X), grouped_by(X, INDEX)
    function = as_function(FUN, extra, more)
    grouping.check_length(len(value))
    axes, size = grouping.axes(), checked_size("groups", *grouping.shape, room=Room.LABELS)
    results = {i: function(vector_from(value[rows])) for i, rows in grouping.rows().items()}
    if any(length(result) != 1 for result in results.values()):
        names = crossed_names([factor.levels for factor in grouping.factors], ".")
        return {name: results.get(i) for i, name in enumerate(names)}
    places = np.full(size, -1)  # an empty cell takes the NA at the end
    places[list(results)] = np.arange(len(results))
    cells = as_vector(unlist([*results.values(), *[None] * (len(results) < size)]))[places]
    if any(grouping.headings):
        table = laid_out(np.asarray(cells), grouping)
        return HeadedMatrix(table) if isinstance(table, CrossTable) else table
    axes = [axis.rename(None) for axis in axes]
    if len(axes) == 1:
        return Vector(cells, *axes)
    return Table(np.asarray(cells).reshape(grouping.shape, order="F"), *axes)


@r_arguments
def aggregate(
    x: str | Formula | ColumnLike | Data,
    by: By | None = None,
    FUN: Callback | None = None,
    *,
    data: Data | None = None,
    subset: RowValues | None = None,
    env: Env | None = None,
    **more: object,
) -> DataTable:
    """A frame with a row for each group: `aggregate("y ~ g", d, mean)`, or `(d, {"g": g}, mean)`.

    On the left of a formula, `cbind(a, b)` takes several columns and `.` all the others. With a
    formula, incomplete rows are left out.

    >>> aggregate("breaks ~ wool", data("warpbreaks"), max)
      wool breaks
    1    A     70
    2    B     44
    """
    if FUN is None and callable(by):
        by, FUN = None, by  # R fills FUN by position once data= is named
    if FUN is None:
        raise SlrError("aggregate() needs a function, such as FUN=mean.")
    check_formula_arguments(x, data=data, subset=subset, env=env)
    if is_formula(x):
        frame = cast(Data | None, one_of(by=by, data=data))
        columns, grouping = _by_formula(as_formula(x), frame, subset, env)
    else:
        source = Source(x if is_frame(x) or isinstance(x, Mapping) else {"x": x})
        columns = {name: to_value(source.column(name)) for name in source.names}
        grouping = grouped_by(x, by)
    groups = list(grouping.rows().values())
    firsts = np.array([rows[0] for rows in groups], dtype=np.intp)
    parts: list[dict[str, object]] = [
        {heading or f"Group.{i + 1}": to_pandas(key[firsts])}
        for i, (heading, key) in enumerate(zip(grouping.headings, grouping.keys))
    ]
    for name, column in columns.items():
        grouping.check_length(len(column))
        results = sapply([vector_from(column[rows]) for rows in groups], FUN, **more)
        if isinstance(results, list):
            raise SlrError("FUN must give as many values for each group as for the others.")
        parts.append({name: t(results) if is_matrix(results) else as_vector(results)})
    table = data_frame(*parts, row_names=None, check_names=False)
    return make_result_table(table.reset_index(drop=True), len(table))


def _by_formula(
    formula: Formula, data: Data | None, subset: object, env: Env | None
) -> tuple[dict[str, Value], Grouping]:
    if formula.response is None:
        raise SlrError('The formula needs a column on its left, as in "y ~ g".')
    if formula.response == DOT:
        others = [name for name in Source(data).names if name not in names_in(formula.right)]
        formula = Formula(call("cbind", *map(Name, others)), formula.right)
    response, grouping = grouped_by_formula(formula, data, subset, env)
    assert response is not None and formula.response is not None
    if not isinstance(response, Matrix):
        return {plain_name(formula.response): response}, grouping
    names = [
        name or f"V{j + 1}"
        for j, name in enumerate(response.names or [""] * response.values.shape[1])
    ]
    return dict(zip(names, response.values.T)), grouping
