"""Joining vectors, matrices and frames side by side or one above another, by position."""

import ast
from collections.abc import Iterable, Mapping, Sequence, Sized
from typing import cast

import numpy as np
import pandas as pd

from slr.arguments import r_arguments
from slr.arrays import Array, cycled
from slr.base.matrices import numbers_in_matrix, t
from slr.base.shapes import AnyMatrix, check_same_names
from slr.columns.convert import ColumnLike, to_value
from slr.columns.dimnames import dimnames_of, is_data_frame, is_matrix, names_of
from slr.columns.source import Data, is_frame
from slr.columns.values import Factor
from slr.errors import SlrError, listing, refuse_given
from slr.expressions import conversions
from slr.printing.cells import label_texts
from slr.results.containers import DataTable, matrix_from
from slr.results.factor_array import FactorArray
from slr.results.pairing import check_paired, check_same_order, is_default_numbering, numbered
from slr.settings import Room, checked_size
from slr.syntax.caller import written_arguments
from slr.verbs.frames import data_frame, data_table

type Part = ColumnLike | Data


def named_parts(parts: Sequence[Part | None], named: Mapping[str, Part]) -> list[tuple[str, Part]]:
    """As in R, a part that is written as a bare variable takes that name. None is left out."""
    given = {str(i): part for i, part in enumerate(parts)}
    written = written_arguments(tuple(given), given)
    pairs: list[tuple[str, object]] = []
    for key, part in given.items():
        source = written[key].as_python
        name = source.id if isinstance(source, ast.Name) else ""
        pairs += part.items() if isinstance(part, Mapping) else [(name, part)]
    return [(name, cast(Part, part)) for name, part in [*pairs, *named.items()] if part is not None]


@r_arguments
def cbind(*parts: Part | None, **named: Part) -> AnyMatrix:
    """Columns side by side: a matrix of numbers, or a data frame if one of the parts is.

    A named part that must come before an unnamed one goes in a dict.

    >>> cbind(1, x=[2, 3])
           x
    [1,] 1 2
    [2,] 1 3
    """
    if any(map(is_data_frame, [*parts, *named.values()])):
        return data_frame(*parts, named, check_names=False)
    return _side_by_side(named_parts(parts, named))


@r_arguments
def rbind(*parts: Part | None, **named: Part) -> AnyMatrix:
    """Rows one above another. The columns of data frames pair by name, and any others by position.

    >>> rbind(a=[1, 2], b=[3, 4])
      [,1] [,2]
    a    1    2
    b    3    4
    """
    if any(map(is_data_frame, parts)):
        refuse_given("the rows of data frames keep their own names", **named)
        return _stacked([part for part in parts if part is not None])
    pairs = named_parts(parts, named)
    return t(_side_by_side([(name, t(p) if is_matrix(p) else p) for name, p in pairs]))


def _side_by_side(pairs: Sequence[tuple[str, Part]]) -> AnyMatrix:
    if not pairs:
        raise SlrError("There is nothing to bind.")
    check_paired(**{name or f"part {i + 1}": part for i, (name, part) in enumerate(pairs)})
    check_same_names([part for _, part in pairs])
    blocks = [_block(part) for _, part in pairs]
    count = max(map(len, blocks))
    checked_size("values", count, sum(block.shape[1] for block in blocks), room=Room.TABLE)
    columns: list[str] = []
    rows = None
    for (name, part), block in zip(pairs, blocks):
        if len(block) != count and (is_matrix(part) or not len(block) or count % len(block)):
            raise SlrError(f"The parts differ in length: {len(block)} and {count}.")
        own_rows, own_columns = dimnames_of(part)
        if rows is None and len(block) == count:
            rows = own_rows
        if own_columns is not None:
            columns += label_texts(own_columns)
        else:
            columns += [""] * block.shape[1] if is_matrix(part) else [name]
    values = np.vstack(
        [(block if len(block) == count else cycled(block, count)).T for block in blocks]
    ).T
    return matrix_from(values, rows, columns if any(columns) else None)


def _block(part: Part) -> Array:
    """As in R, a factor gives the positions of its levels."""
    value = None if is_matrix(part) else to_value(part)
    if isinstance(value, Factor) and value.kind == "text":
        raise SlrError("A matrix holds numbers only. For text beside them, use data_frame().")
    return numbers_in_matrix(part if value is None else conversions.as_numeric(value))


def _stacked(parts: Sequence[Part]) -> DataTable:
    frames = [data_table(part) for part in parts if is_data_frame(part)]
    columns = next((frame.columns for frame in frames if frame.shape[1]), frames[0].columns)
    frames = [_with_columns(part, columns) for part in parts if len(cast(Sized, part))] or frames
    stacked = DataTable(pd.concat(frames))
    for name, first, joined in zip(columns, frames[0].dtypes, stacked.dtypes):
        # pandas keeps the levels only if all the parts have the same.
        if isinstance(first, pd.CategoricalDtype) and first != joined:
            levels = [level for frame in frames for level in _levels(frame[name])]
            stacked[name] = FactorArray(stacked[name], [*dict.fromkeys(levels)], first.ordered)
    if all(is_default_numbering(frame.index) for frame in frames) or not stacked.index.is_unique:
        stacked.index = numbered(len(stacked))
    return stacked


def _levels(column: pd.Series) -> list[object]:
    return list(column.astype("category").cat.categories)


def _with_columns(part: Part, columns: pd.Index) -> pd.DataFrame:
    if is_frame(part) or isinstance(part, Mapping):
        frame = data_frame(part, check_names=False)
    elif len(cells := list(cast(Iterable[object], part))) == len(columns):
        check_same_order({"the frame's columns": columns, "the new row": names_of(part)})
        frame = data_frame(dict(zip(label_texts(columns), cells)))
    else:
        raise SlrError(f"The new row has {len(cells)} values for {len(columns)} columns.")
    if frame.columns.equals(columns):
        return frame
    if differing := set(label_texts(columns)) ^ set(frame.columns):
        raise SlrError(f"The frames differ in the columns {listing(sorted(differing))}.")
    return frame[label_texts(columns)].set_axis(columns, axis=1)
