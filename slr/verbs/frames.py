"""Making and looking at data frames."""

from collections.abc import Mapping, Sequence, Sized
from typing import cast, overload

import numpy as np
import pandas as pd

from slr.arguments import r_arguments
from slr.arrays import Array, shape_of
from slr.columns.convert import ColumnLike, PandasArray, is_foreign, to_pandas, to_value
from slr.columns.dimnames import dimnames_of, is_data_frame, is_matrix
from slr.columns.source import Data, Source, is_frame
from slr.columns.values import kind_name, missing
from slr.errors import SlrError, listing
from slr.expressions.subscripts import positions
from slr.printing.cells import label_texts
from slr.results.containers import DataTable, RowResults
from slr.results.cross_tables import Counts, CrossTable, long_form
from slr.results.paired import set_origin
from slr.results.pairing import find_shared_labels, get_origin, get_row_labels, numbered
from slr.results.records import Record
from slr.results.values import Values, unnamed
from slr.settings import Room, checked_size
from slr.syntax.caller import argument_sources
from slr.syntax.deparse import deparse
from slr.syntax.names import syntactic, syntactic_names, unique_names
from slr.verbs.factors import factor

_DOTTED_OPTIONS = {"row.names", "check.rows", "check.names", "fix.empty.names", "stringsAsFactors"}


@r_arguments
def data_frame(
    *columns: Data | ColumnLike | None,
    row_names: object = ...,
    check_rows: bool = False,
    check_names: bool | None = None,
    fix_empty_names: bool = True,
    stringsAsFactors: bool = False,
    **named: object,
) -> DataTable:
    """A data frame. Columns join by position, and a single value repeats.

    The rows keep the labels that the Series among the columns share, and are otherwise numbered
    from 1. `row_names` gives labels, names the column that holds them, or as None numbers the rows.
    Names that Python cannot spell go in a dict, `data_frame({"Solar.R": 190})`, or a frame. They
    stay as they are, unless `check_names=True`. A vector without a name, or a matrix, gets the
    names that R makes up. `check_rows=True` refuses labels that differ.

    >>> data_frame(x=[1.5, 2], group="a")
        x group
    1 1.5     a
    2 2.0     a
    """
    given = _columns_by_name(columns, named, check_names is not False)
    arrays = {name: _as_array(column) for name, column in given.items() if column is not None}
    if fix_empty_names and "" in arrays:
        arrays = {name or f"Var.{j + 1}": array for j, (name, array) in enumerate(arrays.items())}
    count = max(map(len, arrays.values()), default=0)
    recycled = sum(len(array) != count for array in arrays.values())
    checked_size("repeated values", count, recycled, room=Room.TABLE)
    for name, array in arrays.items():
        if len(array) != count:
            if not len(array) or count % len(array):
                raise SlrError(f"'{name}' has {len(array)} values, but another column has {count}.")
            array = array[np.arange(count) % len(array)]
        is_text = stringsAsFactors and kind_name(to_value(array)) == "text"
        arrays[name] = factor(array) if is_text else array
    labels = find_shared_labels(given, count)
    if check_rows and labels is None and any(get_row_labels(c) is not None for c in given.values()):
        raise SlrError("check_rows is True, and the row labels of the columns differ.")
    if row_names is not ...:
        labels = _given_labels(row_names, arrays, count)
    origins = map(get_origin, given.values()) if row_names is ... else []
    origin = next((one for one in origins if one and one.is_table), None)
    if labels is not None and origin is not None:
        frame: DataTable = set_origin(RowResults(arrays, labels), origin)
    else:
        frame = DataTable(arrays, numbered(count) if labels is None else labels)
    if check_names:
        frame.columns = syntactic_names(frame.columns)
    frame._has_generated_labels = labels is None
    return frame


def data_table(x: object) -> DataTable:
    """Any data frame as one that prints as R's do. It may share memory with `x`."""
    return x if isinstance(x, DataTable) else DataTable(Source(x).frame())


def _columns_by_name(
    parts: Sequence[object], named: Mapping[str, object], is_syntactic: bool
) -> dict[str, object]:
    pairs: list[tuple[str, object]] = []
    for i, part in enumerate([*parts, named]):
        if isinstance(part, Counts | CrossTable):
            own = list(long_form(part).items())
        elif isinstance(part, Mapping) or is_data_frame(part):
            source = Source(part)
            if isinstance(part, Mapping) and (dotted := _DOTTED_OPTIONS & set(source.names)):
                raise SlrError(
                    f"Write {listing(dotted)} as an argument, with _ in place of each dot."
                )
            own = [(name, source.column(name)) for name in source.names]
        elif part is None:
            continue
        elif is_matrix(part):
            own = [("", part)]
        else:
            places = tuple(f"V{j + 1}" for j in range(len(parts)))
            name = deparse(argument_sources(places, {places[i]: part})[places[i]])
            own = [(syntactic(name) if is_syntactic else name, part)]
        for name, column in own:
            if isinstance(column, np.ndarray | pd.DataFrame) and column.ndim == 2:
                pairs += _matrix_columns(name, column, is_syntactic)
            else:
                pairs.append((name, column))
    return dict(zip(unique_names([name for name, _ in pairs]), (column for _, column in pairs)))


def _matrix_columns(
    name: str, matrix: Array | pd.DataFrame, is_syntactic: bool
) -> list[tuple[str, object]]:
    frame = matrix if isinstance(matrix, pd.DataFrame) else pd.DataFrame(matrix)
    rows, labels = dimnames_of(matrix)
    own = [""] * frame.shape[1] if labels is None else label_texts(labels)
    pairs: list[tuple[str, object]] = []
    for j, label in enumerate(own):
        if name:
            label = name if len(own) == 1 else f"{name}.{label or j + 1}"
        label = label or (str(j + 1) if labels is None else f"V{j + 1}")
        column = frame.iloc[:, j].array if rows is None else frame.iloc[:, j]
        pairs.append((syntactic(label) if is_syntactic else label, column))
    return pairs


def _given_labels(row_names: object, arrays: dict[str, PandasArray], count: int) -> pd.Index | None:
    if row_names is None:
        return None
    if pd.api.types.is_scalar(row_names) and (count != 1 or row_names in arrays):
        indices = positions(to_value(row_names), len(arrays), list(arrays))
        if len(indices) != 1:
            raise SlrError(f"row_names must select one column, and {row_names!r} does not.")
        row_names = arrays.pop(list(arrays)[indices[0]])
    if getattr(row_names, "ndim", 1) > 1:
        raise SlrError(f"row_names must be a vector, not a {type(row_names).__name__} of columns.")
    labels = pd.Index(_as_array(row_names))
    if (arrays and len(labels) != count) or not labels.is_unique or labels.hasnans:
        raise SlrError(f"row_names needs a label of its own for each of the {count} rows.")
    return labels


def _as_array(column: object) -> PandasArray:
    if is_foreign(column):
        return to_pandas(to_value(column))
    if isinstance(column, np.ndarray) and column.ndim > 1:
        raise SlrError(f"A column must be a vector, not an array of shape {column.shape}.")
    return pd.Series([column] if pd.api.types.is_scalar(column) else column).array


@overload
def na_omit(x: Data) -> DataTable: ...
@overload
def na_omit(x: ColumnLike) -> Values | pd.Series: ...
@r_arguments
def na_omit(x: Data | ColumnLike) -> DataTable | Values | pd.Series:
    """The rows that have no missing value. As `na_action=na_omit`, it is lm()'s default.

    >>> dim(na_omit(data("penguins")))
    [1] 333   8
    """
    if is_frame(x) or isinstance(x, Mapping):
        return data_table(x).dropna()
    if isinstance(x, pd.Series):
        return x.dropna()
    value = to_value(x)
    return unnamed(to_pandas(value[~missing(value)]))


@overload
def na_exclude(x: Data) -> DataTable: ...
@overload
def na_exclude(x: ColumnLike) -> Values | pd.Series: ...
@r_arguments
def na_exclude(x: Data | ColumnLike) -> DataTable | Values | pd.Series:
    """As `na_action=na_exclude`: drop incomplete rows, but give them NA in residuals and the like.

    >>> len(resid(lm("Ozone ~ Wind", data("airquality"), na_action=na_exclude)))
    153
    """
    return na_omit(x)


@r_arguments
def na_fail[Checked: Sized](x: Checked) -> Checked:
    """`x`, if it has no missing value. As `na_action=na_fail`, lm() refuses incomplete rows.

    >>> nobs(lm("dist ~ speed", data("cars"), na_action=na_fail))
    50
    """
    if len(na_omit(cast(ColumnLike, x))) < len(Source(x).frame() if isinstance(x, Mapping) else x):
        raise SlrError("There are missing values.")
    return x


@r_arguments
def dim(x: object) -> Values | None:
    """The numbers of rows and columns; None for a vector.

    >>> dim(data("iris"))
    [1] 150   5
    """
    shape = Source(x).frame().shape if isinstance(x, Mapping) else shape_of(x)
    return unnamed(shape) if len(shape) > 1 else None


@r_arguments
def names(x: object) -> Values | None:
    """The fields of a result, the columns of a frame or the labels of a vector.

    >>> names(data("cars"))
    [1] "speed" "dist"
    """
    if isinstance(x, Record):
        labels = list(x)
    elif isinstance(x, pd.Series):
        labels = label_texts(x.index)
    elif is_frame(x) or isinstance(x, Mapping):
        labels = Source(x).names
    else:
        return None
    return unnamed(np.array(labels, dtype=object))
