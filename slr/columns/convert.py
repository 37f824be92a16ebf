"""A column from pandas, polars, Arrow, numpy or plain Python, as a value; and back to pandas."""

from __future__ import annotations

import datetime
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol, TypeGuard, cast

import numpy as np
import pandas as pd

from slr.arrays import Array
from slr.columns.coercion import from_times, time_index
from slr.columns.matrix_column import MatrixDtype
from slr.columns.stored_contrasts import with_stored_contrasts
from slr.columns.values import Factor, Matrix, Time, Value, code_type, logical, stored, text
from slr.errors import SlrError
from slr.printing.cells import label_texts
from slr.results.factor_array import FactorArray
from slr.results.records import Record
from slr.results.unlabeled import Unlabeled
from slr.results.values import ExcludedRows
from slr.settings import Room, checked_size

if TYPE_CHECKING:
    import narwhals as nw
    from narwhals.typing import IntoDataFrame, IntoLazyFrame, IntoSeries

    type Wrapped = nw.DataFrame[IntoDataFrame] | nw.LazyFrame[IntoLazyFrame] | nw.Series[IntoSeries]


class HasOneType(Protocol):
    @property
    def dtype(self) -> Hashable: ...  # not object: to types, a frame has every attribute


class _ArrowArray(Protocol):
    """An array or a batch of Arrow's. narwhals reads only their chunked forms."""

    def to_pandas(self) -> pd.Series | pd.DataFrame: ...


# A list, array or series of any library, or a single value.
type ColumnLike = Iterable[object] | float | np.generic
# The same where a frame, which is also iterable, must not match.
type OneColumn = Sequence[object] | HasOneType
type PandasArray = Array | pd.api.extensions.ExtensionArray

MAX_EXACT_INTEGER = 2**53  # of float64
_NUMERIC = ("floating", "integer", "mixed-integer-float", "decimal", "empty")
_TEXTUAL = ("string", "mixed", "mixed-integer", "time")
_PANDAS = (pd.DataFrame, pd.Series, pd.Index, pd.api.extensions.ExtensionArray)


def in_narwhals(data: object) -> Wrapped | None:
    """A frame or series of any library but pandas that narwhals reads; None for anything else."""
    # Importing narwhals takes longer than many fits, so what cannot be its is ruled out first.
    is_candidate = hasattr(type(data), "columns") or hasattr(type(data), "to_numpy")
    if not is_candidate or isinstance(data, _PANDAS) or pd.api.types.is_scalar(data):
        return None
    import narwhals as nw

    wrapped = nw.from_native(data, allow_series=True, pass_through=True)
    return wrapped if isinstance(wrapped, nw.DataFrame | nw.LazyFrame | nw.Series) else None


def is_dask(data: object) -> bool:
    """Whether this is a Dask frame or series."""
    return type(data).__module__.startswith(("dask.dataframe", "dask_expr"))


def is_foreign(data: object) -> bool:
    """Whether this is a frame or column of another library than pandas and numpy."""
    return _is_arrow_array(data) or in_narwhals(data) is not None


def _is_arrow_array(data: object) -> TypeGuard[_ArrowArray]:
    return hasattr(type(data), "__arrow_c_array__") and hasattr(type(data), "to_pandas")


def to_value(column: object) -> Value:
    """The result may share memory with `column`."""
    if isinstance(column, np.ndarray):
        if isinstance(column, Unlabeled) and isinstance(table := column.unwrap(), pd.DataFrame):
            return to_value(table)  # with the names of its columns
        return (
            to_value(column.tolist())
            if hasattr(column, "mask")
            else _from_numpy(np.asarray(column))
        )
    if isinstance(column, (pd.Series, pd.Index)):
        return _from_pandas(column)
    if isinstance(column, Factor | Matrix | Time):
        return column
    if isinstance(column, ExcludedRows):
        return column.numbers
    if isinstance(column, float) or (type(column) is int and abs(column) < 2**63):
        return np.array([column])
    if type(column) is str:
        return Factor(np.zeros(1, code_type(1)), (column,), "text")
    if isinstance(column, pd.DataFrame):
        cells = column.to_numpy()
        if cells.dtype.kind not in "fiub" and column.isna().any(axis=None):
            cells = column.to_numpy(na_value=np.nan)
        return _matrix(cells, tuple(label_texts(column.columns)))
    if isinstance(column, pd.Categorical):
        return _from_categorical(column)
    if isinstance(column, pd.api.extensions.ExtensionArray):
        return _from_pandas(pd.Series(column, copy=False))
    if is_dask(column):
        raise SlrError("It is on Dask, and is needed in memory. If it fits, use .compute().")
    if _is_arrow_array(column):
        return to_value(column.to_pandas())
    if (wrapped := in_narwhals(column)) is not None:
        return _from_narwhals(wrapped)
    if isinstance(column, range) and column and max(abs(column.start), abs(column.stop)) < 2**62:
        checked_size("values", len(column), room=Room.TABLE)
        return np.arange(len(column)) * column.step + column.start
    if column is None or pd.api.types.is_scalar(column):
        column = [column]
    if (
        isinstance(column, Mapping | Record | set | frozenset)
        or not isinstance(column, Iterable)
        or iter(column) is column
    ):
        raise SlrError(
            f"A {type(column).__name__} is not a column of data. Use a list, array or Series."
        )
    items = list(column)
    if items and isinstance(items[0], list | tuple | np.ndarray):
        return _matrix(items, ())
    if set(map(type, items)) <= {int, float} and (numbers := np.array(items)).dtype.kind in "fi":
        return numbers
    return _from_pandas(pd.Series(items))


def optional_value(given: object) -> Value | None:
    return None if given is None else to_value(given)


def _matrix(rows: object, names: tuple[str, ...]) -> Matrix:
    try:
        values = np.asarray(rows, dtype=float)
    except TypeError, ValueError:
        raise SlrError("A matrix must hold numbers only, in rows of equal length.") from None
    if values.ndim != 2 or values.shape[1] == 0:
        raise SlrError(f"An array of shape {values.shape} is neither a column nor a matrix.")
    return Matrix(values, names)


def _from_numpy(array: Array) -> Value:
    if array.ndim > 1:
        return _matrix(array, ()) if array.shape[1:] != (1,) else _from_numpy(array[:, 0])
    if array.dtype.kind in "fiu":
        return array if array.ndim and array.itemsize <= 8 else np.array(array, float, ndmin=1)
    if array.dtype.kind == "b":
        return logical(array)
    return _from_pandas(pd.Series(np.atleast_1d(array)))


def _from_pandas(column: pd.Series | pd.Index) -> Value:
    dtype = column.dtype
    if isinstance(dtype, np.dtype) and dtype.kind in "fiub":
        return _from_numpy(column.values)
    if isinstance(dtype, pd.CategoricalDtype):
        return _from_categorical(column.array)
    if isinstance(dtype, MatrixDtype):
        return to_value(column.array.matrix)
    if isinstance(dtype, pd.ArrowDtype) and dtype.kind not in "fiubU":
        return _from_pandas(column.array.__arrow_array__().to_pandas())
    if dtype.kind in "Mm":
        return from_times(column)
    kind = pd.api.types.infer_dtype(column)
    if kind in ("mixed", "mixed-integer", "integer-na", "unknown-array"):
        # None, NaT and pd.NA among the cells hide what the rest are.
        kind = pd.api.types.infer_dtype(column.dropna())
    if kind == "integer" and dtype.kind == "i" and not column.hasnans:
        return np.asarray(column.to_numpy(np.int64))
    if kind in _NUMERIC:
        numbers = np.asarray(column.to_numpy(float, na_value=np.nan))
        # Identifiers that float64 would merge stay distinct as text.
        is_large = kind == "integer" and (np.abs(numbers) >= MAX_EXACT_INTEGER).any()
        if is_large and pd.Series(numbers).nunique() < column.nunique():
            return _from_text(column.astype("string"), "string")
        return numbers
    if kind == "boolean":
        return logical(column.to_numpy(bool, na_value=False), np.asarray(column.isna()))
    if kind in ("date", "datetime", "datetime64"):
        return from_times(pd.to_datetime(column, utc=_has_zone(column)))
    if kind == "period":
        return from_times(pd.PeriodIndex(column))
    if kind == "interval":
        return _from_pandas(column.astype("category"))
    if kind in ("timedelta", "timedelta64"):
        return from_times(pd.to_timedelta(column))
    return _from_text(column, kind)


def _from_categorical(column: pd.Categorical) -> Factor:
    dtype = column.dtype
    if dtype.categories.dtype == object:
        _check_category_types(dtype.categories)
    # pd.cut() orders its bins unasked, and R's cut() does not.
    is_ordered = dtype.ordered and not isinstance(dtype.categories, pd.IntervalIndex)
    labels = tuple(label_texts(dtype.categories))
    coded = Factor(column.codes, labels, "ordered" if is_ordered else "factor")
    return with_stored_contrasts(coded.merged(), dtype)


def _check_category_types(categories: pd.Index) -> None:
    """Reject a scale with labels on only some codes, as pd.read_stata() returns one."""
    texts = [category for category in categories if isinstance(category, str)]
    numbers = [category for category in categories if pd.api.types.is_number(category)]
    if texts and numbers:
        raise SlrError(
            f"Its categories mix numbers and text, such as {numbers[0]} and '{texts[0]}'. For a"
            " numeric scale, read the file with convert_categoricals=False. For a factor, use"
            " .cat.rename_categories(str)."
        )


def _has_zone(column: pd.Series | pd.Index) -> bool:
    return any(isinstance(cell, datetime.datetime) and cell.tzinfo for cell in column)


def _from_text(column: pd.Series | pd.Index, kind: str) -> Factor:
    if kind not in _TEXTUAL or (kind == "mixed" and not all(map(pd.api.types.is_scalar, column))):
        held = type(
            next(c for c in column.dropna() if not isinstance(c, str | int | float))
        ).__name__
        raise SlrError(f"It holds {held} values, where numbers, text or dates are needed.")
    codes, distinct = column.factorize()
    return text(codes, label_texts(distinct))


def _from_narwhals(column: Wrapped) -> Value:
    import narwhals as nw

    if not isinstance(column, nw.Series):
        frame = column.collect() if isinstance(column, nw.LazyFrame) else column
        frame = frame.with_columns(nw.selectors.by_dtype(nw.Int128, nw.UInt128).cast(nw.Float64))
        return _matrix(frame.to_numpy(), tuple(frame.columns))
    dtype = column.dtype
    if isinstance(dtype, nw.Enum):
        # Not to_pandas(), which would make it ordered and so change its contrasts.
        return Factor(_codes(column, dtype.categories), tuple(dtype.categories), "factor")
    if isinstance(dtype, nw.Categorical) and column.implementation.is_pyarrow():
        # narwhals gives neither the order of a dictionary's levels nor whether they are ranked.
        return to_value(cast(_ArrowArray, column.to_native()).to_pandas())
    if isinstance(dtype, nw.String | nw.Categorical):
        column = column.cast(nw.String)  # Arrow cannot search its string views
        labels = column.drop_nulls().unique().to_list()
        coded = text(_codes(column, labels), labels)
        return coded if isinstance(dtype, nw.String) else replace(coded, kind="factor")
    if isinstance(dtype, nw.Datetime) and dtype.time_zone:
        return from_times(pd.DatetimeIndex(column.to_numpy(), tz="UTC").tz_convert(dtype.time_zone))
    is_128_bit = isinstance(dtype, nw.Int128 | nw.UInt128)  # numpy has no such type
    value = _from_numpy((column.cast(nw.Float64) if is_128_bit else column).to_numpy())
    is_rounded = dtype.is_integer() and stored(value).dtype.kind == "f"
    if is_rounded and (np.abs(stored(value)) >= MAX_EXACT_INTEGER).any():
        return _from_pandas(pd.Series(column.to_list(), dtype=object))
    return value


def _codes(column: nw.Series[IntoSeries], labels: Sequence[str]) -> Array:
    """Each row's place among the labels; -1 for a null."""
    import narwhals as nw

    if not labels:
        return np.full(len(column), -1, code_type(0))
    places = column.replace_strict(labels, range(len(labels)), return_dtype=nw.Int32)
    return places.fill_null(-1).to_numpy().astype(code_type(len(labels)))


def to_pandas(value: Value) -> PandasArray:
    """A fresh array that pandas can hold as a column."""
    if isinstance(value, Time):
        return time_index(value).array
    if isinstance(value, Matrix):
        return value.values.copy()
    if not isinstance(value, Factor):
        return value.copy()
    if value.kind == "text":
        return value.by_row(value.levels, None, object)
    if value.kind == "logical":
        truth, unknown = value.codes > 0, value.codes < 0
        return pd.arrays.BooleanArray(truth, unknown) if unknown.any() else truth
    dtype = pd.CategoricalDtype(list(value.levels), value.kind == "ordered")
    return FactorArray.from_codes(value.codes.copy(), dtype=dtype, validate=False)
