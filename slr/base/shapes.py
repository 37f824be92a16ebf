"""Giving a result the shape and the names that R would, and the labels that pandas needs."""

from collections.abc import Sequence
from typing import cast

import numpy as np
import pandas as pd

from slr.arrays import Array
from slr.columns.convert import to_pandas, to_value
from slr.columns.dimnames import dimnames_of, names_of
from slr.columns.values import Matrix, Value
from slr.errors import SlrError, warn
from slr.printing.cells import label_texts
from slr.results.containers import NamedRowNumbers, Table, Vector, as_index, matrix_from
from slr.results.cross_tables import Counts
from slr.results.matrices import Names
from slr.results.paired import copy_with_values, fix_order
from slr.results.pairing import is_permutation
from slr.results.values import ExcludedRows, RowNumbers, Values, is_row_numbers, unnamed

# A Series keeps labels. Without them, a factor is a Categorical and anything else an array.
type AnyVector = Values | pd.Series | pd.api.extensions.ExtensionArray
# A matrix is a Table if its rows or columns have names.
type AnyMatrix = Values | Table
type AnyValue = float | str | AnyVector | AnyMatrix


def vector_from(value: Value, names: Names = None) -> AnyVector:
    array = to_pandas(value)
    if names is None:
        return unnamed(array) if isinstance(array, np.ndarray) else array
    return Vector(array, as_index(names), copy=False)


def single(value: Value) -> float:
    """The one entry of a value, as a plain number. A date stays a date and text stays text."""
    entry = (value if isinstance(value, np.ndarray) else to_pandas(value))[0]
    return cast(float, entry.item() if isinstance(entry, np.generic) else entry)


def shaped_like(x: object, result: Value) -> AnyValue:
    """A result with an entry for each of x's, in x's shape and with its labels."""
    if isinstance(result, Matrix):
        if isinstance(x, pd.DataFrame):
            return copy_with_values(x, result.values)
        return matrix_from(result.values, None, None)
    if isinstance(x, pd.Series) and len(x) == len(result):
        return copy_with_values(x, to_pandas(result))
    if (x is None or pd.api.types.is_scalar(x)) and len(result) == 1:
        return single(result)
    shape = x.shape if isinstance(x, np.ndarray) and x.size == len(result) else None
    vector = vector_from(result)
    return unnamed(vector.reshape(shape)) if shape and isinstance(vector, Values) else vector


def check_same_names(parts: Sequence[object]) -> None:
    """Warn if equally long results are gathered under the first one's names, and have others."""
    found = (dimnames_of(part)[0] for part in parts)
    indexes = [index for index in found if index is not None]
    for index in indexes[1:]:
        if len(index) != len(first := indexes[0]) or index.equals(first):
            continue
        if is_permutation(first, index):
            raise SlrError("The results have the same names in different orders.")
        texts = zip(label_texts(index), label_texts(first))
        if index.dtype.kind == "O" and (pair := next((p for p in texts if p[0] != p[1]), None)):
            warn(
                f"The value of '{pair[0]}' is put under the name '{pair[1]}', as values pair by"
                " position. To pair them by name, use pd.concat([a, b], axis=1)."
            )
            return


def cells_of(x: object) -> Value:
    """A vector, or the cells of a matrix column by column."""
    if isinstance(x, np.ndarray) and x.ndim > 1:
        return to_value(np.asarray(x).ravel(order="F"))
    value = to_value(x)
    return value.values.ravel(order="F") if isinstance(value, Matrix) else value


def picked(x: object, rows: Array) -> AnyVector:
    """Entries in a new order. A column loses its labels, or pandas would put them back in place."""
    if isinstance(x, pd.Series) and names_of(x) is not None:
        part = x.iloc[rows]
        return marked_like(x, part if isinstance(x, Counts) else fix_order(part))
    return marked_like(x, vector_from(cells_of(x)[rows]))


def marked_like(x: object, part: AnyVector) -> AnyVector:
    """Some of the positions that slr made are still known to count from 1."""
    if isinstance(x, ExcludedRows):
        return ExcludedRows(np.asarray(part, dtype=np.intp))
    if not is_row_numbers(x):
        return part
    if isinstance(part, pd.Series):
        return NamedRowNumbers(part.astype(np.intp))
    return np.asarray(part, dtype=np.intp).view(RowNumbers)
