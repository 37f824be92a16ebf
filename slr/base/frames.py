"""Making, cutting and measuring data frames."""

from collections.abc import Mapping
from typing import cast

import numpy as np
import pandas as pd

from slr.arguments import r_arguments
from slr.arrays import shape_of
from slr.base.shapes import cells_of
from slr.columns.convert import ColumnLike, to_pandas
from slr.columns.dimnames import dimnames_of, is_data_frame, is_matrix
from slr.columns.factors import learn_factor
from slr.columns.source import Data, Source
from slr.columns.values import kind_name
from slr.errors import SlrError
from slr.expressions import sequences
from slr.printing.cells import label_texts
from slr.results.containers import DataTable, with_printed_labels
from slr.results.cross_tables import Counts, CrossTable
from slr.results.pairing import numbered
from slr.results.records import Tabular
from slr.results.values import Values, unnamed
from slr.settings import Room, checked_size
from slr.syntax.caller import written_as
from slr.verbs.frames import data_frame, data_table, names


@r_arguments
def as_data_frame(x: ColumnLike | Data | Tabular) -> DataTable:
    """A frame, dict or matrix as a data frame. A table gives a row for each cell, with its `Freq`.

    >>> as_data_frame(table(g=["a", "b", "b"]))
      g Freq
    1 a    1
    2 b    2
    """
    if isinstance(x, Tabular):
        return cast(DataTable, data_table(x.table()).copy())
    if isinstance(x, Counts | CrossTable):
        return data_frame(x)
    if is_data_frame(x):
        return cast(DataTable, data_table(x).copy())
    if isinstance(x, Mapping) or not is_matrix(x):
        return data_frame(x if isinstance(x, Mapping) else {written_as(x=x)[0]: x})
    rows, columns = dimnames_of(x)
    values = pd.DataFrame(x, copy=True)
    given = [""] * values.shape[1] if columns is None else label_texts(columns)
    names = [name or f"V{j + 1}" for j, name in enumerate(given)]
    return DataTable(
        values.set_axis(names, axis=1).set_axis(numbered(len(values)) if rows is None else rows)
    )


@r_arguments
def expand_grid(
    *vectors: ColumnLike | Data, stringsAsFactors: bool = True, **named: ColumnLike
) -> DataTable:
    """A row for each combination, the first column varying fastest. Text becomes a factor.

    >>> expand_grid(x=[1, 2], g="a")
      x g
    1 1 a
    2 2 a
    """
    columns: dict[str, object] = {}
    for part in vectors:
        columns |= part if isinstance(part, Mapping) else {f"Var{len(columns) + 1}": part}
    values = {name: cells_of(column) for name, column in (columns | named).items()}
    shape = [len(value) for value in values.values()]
    count = checked_size("rows", *shape)
    checked_size("values", count, len(shape), room=Room.WORKED)
    places = np.unravel_index(np.arange(count), shape, order="F")
    for name, value in values.items():
        if stringsAsFactors and kind_name(value) == "text":
            values[name] = learn_factor(value, sequences.unique(value))(value)
    return data_frame({name: to_pandas(values[name][rows]) for name, rows in zip(values, places)})


def _size(x: object, side: int) -> int:
    shape = Source(x).frame().shape if isinstance(x, Mapping) else shape_of(x)
    if len(shape) != 2:
        raise SlrError("This has no rows and columns. For a vector, use length().")
    return int(shape[side])


@r_arguments
def nrow(x: ColumnLike | Data) -> int:
    """The number of rows.

    >>> nrow(data("cars"))
    50
    """
    return _size(x, 0)


@r_arguments
def ncol(x: ColumnLike | Data) -> int:
    """The number of columns.

    >>> ncol(data("cars"))
    2
    """
    return _size(x, 1)


def _texts(labels: pd.Index | None) -> Values | None:
    return None if labels is None else unnamed(np.array(label_texts(labels), dtype=object))


@r_arguments
def rownames(x: ColumnLike | Data) -> Values | None:
    """The labels of the rows, as text. `row_names` is the same.

    >>> head(rownames(data("mtcars")), 1)
    [1] "Mazda RX4"
    """
    if is_data_frame(x):
        return _texts(with_printed_labels(Source(x).frame()).index)
    return _texts(dimnames_of(x)[0]) if is_matrix(x) else None


row_names = rownames


@r_arguments
def colnames(x: ColumnLike | Data) -> Values | None:
    """The names of the columns.

    >>> colnames(data("cars"))
    [1] "speed" "dist"
    """
    return names(x) if is_data_frame(x) else _texts(dimnames_of(x)[1])
