"""What slr returns: pandas containers that print as R prints them."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np
import pandas as pd

from slr.arguments import unwrap_proxy
from slr.arrays import Array
from slr.printing.values import array_lines, frame_lines, series_lines
from slr.results.display import MOST_CELLS, LikeNumber, Printable, as_pandas_shows, is_long
from slr.results.indexing import Indexed, ResultColumn, check_mask
from slr.results.matrices import (
    Names,
    UnnamedMatrix,
    conform_operand,
    get_names,
    make_position_labels,
    multiply,
)
from slr.results.paired import Paired, Pandas, check_operands, set_origin
from slr.results.pairing import Origin, get_first_row_number, get_origin, set_first_row_number
from slr.results.values import OneBased, Position, Values, unnamed
from slr.results.workbook import TextSafeFrame, plain_frame


class _Multiplied:
    """R's `%*%`, where pandas would align by label."""

    def __matmul__(self, other: object) -> object:
        return _compute_product(self, other)

    def __rmatmul__(self, other: object) -> object:
        return _compute_product(other, self)

    dot = __matmul__


def _compute_product(left: object, right: object) -> object:
    values, names = multiply(left, unwrap_proxy(right))
    origin = get_origin(left) if np.ndim(left) == 2 else None  # type: ignore[arg-type]
    if values.ndim == 2:
        return set_origin(matrix_from(values, *names), origin)
    if values.ndim == 0:
        return float(values)
    return (
        unnamed(values) if names[0] is None else set_origin(Vector(values, names[0].view()), origin)
    )


class Vector(Printable, LikeNumber, _Multiplied, ResultColumn):
    """A Series that prints as a named vector does."""

    @property
    def _constructor(self) -> type[Vector]:
        return Vector

    @property
    def _constructor_expanddim(self) -> type[Table]:
        return Table

    def lines(self, digits: int | None = None) -> list[str]:
        return series_lines(self, True, MOST_CELLS, digits)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return as_pandas_shows(self) if is_long(len(self)) else {}


class Table(Printable, _Multiplied, Indexed, Paired, TextSafeFrame):
    """A DataFrame that prints as a matrix or data frame does."""

    _metadata: ClassVar[list[str]] = ["_origin"]

    @property
    def _constructor(self) -> type[Table]:
        return type(self)

    _constructor_sliced: type[pd.Series] = Vector
    _is_matrix = True

    def lines(self, digits: int | None = None) -> list[str]:
        return frame_lines(self, MOST_CELLS, digits)

    to_frame: Callable[..., pd.DataFrame] = plain_frame

    @property
    def _shows_as_pandas(self) -> bool:
        """In a notebook."""
        return is_long(len(self))

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return as_pandas_shows(self) if self._shows_as_pandas else {}

    def _operate(self, other: object, apply: Callable[[Pandas, object], Pandas]) -> Pandas:
        other = unwrap_proxy(other) if self._is_matrix else other
        if not (self._is_matrix or (isinstance(other, Table) and other._is_matrix)):
            return super()._operate(other, apply)
        result = apply(self, conform_operand(self, other))
        if isinstance(other, pd.DataFrame) and other.shape == self.shape:
            for axis in (0, 1):
                if get_names(self, axis) is None:
                    result = result.set_axis(other.axes[axis], axis=axis)
        return set_origin(result, self._origin)


class UnnamedVector(Vector):
    """A Series that keeps its labels but, as in R, prints without them."""

    @property
    def _constructor(self) -> type[Vector]:
        return UnnamedVector

    def lines(self, digits: int | None = None) -> list[str]:
        return series_lines(self, False, MOST_CELLS, digits)


class NamedRowNumbers(OneBased, Vector):
    """Row numbers, with the names of their rows."""

    def __getitem__(self, key: object) -> object:
        part = super().__getitem__(key)
        return NamedRowNumbers(part) if isinstance(part, Vector) else Position(part)  # type: ignore[call-overload]

    def head(self, n: int = 5) -> object:
        return self[:n]

    def tail(self, n: int = 5) -> object:
        return self[max(len(self) - n, 0) if n >= 0 else -n :]


class AnnotatedTable(Table):
    """A matrix that prints its `attrs` below it. As in R, a part of it does not."""

    @property
    def _constructor(self) -> type[Table]:
        return Table

    def lines(self, digits: int | None = None) -> list[str]:
        lines = super().lines(digits)
        for name, value in self.attrs.items():
            tag = f'attr(,"{name}")'
            lines += [tag, *lines_of(value, digits, tag)]
        return lines


class DataTable(Table):
    """A table of data, as against a matrix of results. Its columns are plain Series."""

    _constructor_sliced = pd.Series
    _is_matrix = False
    _shows_as_pandas = True
    _has_generated_labels = False  # from data_frame(), whose columns had none

    def lines(self, digits: int | None = None) -> list[str]:
        return frame_lines(with_printed_labels(self), MOST_CELLS, digits)

    def __repr__(self) -> str:
        # What groupby and pivot_table give has named or nested labels, which R's layout would lose.
        if any(axis.nlevels > 1 or axis.name is not None for axis in self.axes):
            return str(pd.DataFrame(self))
        return super().__repr__()

    __str__ = __repr__

    def __finalize__(self, other: object, method: str | None = None, **options: object) -> Self:
        """pandas calls this on each frame that it derives, so the rows keep their numbering."""
        sources = getattr(other, "input_objs", ()) if method == "concat" else [other]
        numbers = {get_first_row_number(x.index) for x in sources if isinstance(x, DataTable)}
        _record_numbering(self.index, numbers.pop() if len(numbers) == 1 else None)
        return super().__finalize__(other, method, **options)  # type: ignore[no-any-return]

    if not TYPE_CHECKING:  # so that a column keeps the type that pandas gives it

        def __getitem__(self, key: object) -> object:
            check_mask(self, key)
            result = super().__getitem__(key)
            if isinstance(result, pd.Series):
                set_first_row_number(result.index, get_first_row_number(self.index))
            return result

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, value)
        if name == "index":
            _record_numbering(self.index, None)

    def join(self, other: object, on: object = None, *given: object, **options: object) -> Self:
        if on is None and isinstance(other, Paired) and get_origin(other):
            check_operands(self, other)
        return super().join(other, on, *given, **options)  # type: ignore[no-any-return]


def _record_numbering(index: pd.Index, inherited: int | None) -> None:
    if isinstance(index, pd.RangeIndex) and index.start == 0:
        set_first_row_number(index, 0)
    elif inherited is not None and index.dtype.kind == "i" and index.name is None:
        set_first_row_number(index, inherited)


def with_printed_labels(table: pd.DataFrame) -> pd.DataFrame:
    """Return `table` with the row labels that R prints: a table of results counts from 1."""
    origin = get_origin(table)
    is_shifted = origin and origin.is_table and table.index.dtype.kind == "i"
    return table.set_axis(table.index + 1) if is_shifted and table.index.name is None else table


class RowResults(DataTable):
    """A data frame of results. Its columns pair as results do."""

    _constructor_sliced = ResultColumn

    def __setitem__(self, key: object, value: object) -> None:
        is_labeled = isinstance(value, pd.Series) and not value.index.equals(self.index)
        if is_labeled and get_first_row_number(value.index) is not None:  # type: ignore[attr-defined]
            check_operands(self, value)  # a column of slr's data, which is a plain Series
        super().__setitem__(key, value)


def make_result_table[Result: RowResults](
    columns: object,
    row_count: int,
    kind: type[Result] = RowResults,
) -> Result:
    """Return a table whose rows are not data rows. Its index counts from 0, and prints from 1."""
    table = kind(columns, pd.RangeIndex(row_count))
    return set_origin(table, Origin(table.index, True, is_table=True))


class ModelFrame(RowResults):
    """A model frame: R prints each number of an I() column on its own, cut to 12 characters."""

    def lines(self, digits: int | None = None) -> list[str]:
        return frame_lines(with_printed_labels(self), MOST_CELLS, digits, as_is=True)


def matrix_from(values: Array, rows: Names, columns: Names) -> Values | Table:
    """Return an array if neither side has names, and else a Table."""
    if rows is None and columns is None:
        return values.view(UnnamedMatrix)
    return Table(values, *labels_for(values, rows, columns), copy=False)


def labels_for(values: Array, *names: Names) -> list[pd.Index]:
    """A side without names is labeled as R prints it."""
    return [
        make_position_labels(count, axis) if own is None else as_index(own)
        for axis, (own, count) in enumerate(zip(names, values.shape))
    ]


def as_index(names: pd.Index | Sequence[str]) -> pd.Index:
    if isinstance(names, pd.Index):
        return names.view()
    return name_index(names) if len(names) <= 100 else pd.Index(names, dtype=object)


@functools.lru_cache(maxsize=256)
def _name_index(names: tuple[str, ...]) -> pd.Index:
    labels = np.array(names, dtype=object)
    labels.flags.writeable = False
    return pd.Index(labels, dtype=object, copy=False)


def name_index(names: Sequence[str]) -> pd.Index:
    """Making an Index takes longer than a small fit, so a view of an earlier one is used."""
    return _name_index(tuple(names)).view()


def lines_of(value: object, digits: int | None = None, path: str = "") -> list[str]:
    """What R prints for any value."""
    most, value = 99_999, unwrap_proxy(value)
    if value is None:
        return ["NULL"]
    if isinstance(value, Printable) and type(value) not in (
        Vector,
        Table,
        DataTable,
        RowResults,
        Values,
    ):
        return value.lines(digits)
    if isinstance(value, pd.DataFrame):
        return frame_lines(with_printed_labels(value), most, digits)
    if isinstance(value, pd.Series):
        return series_lines(value, has_names(value), most, digits)
    if isinstance(value, Mapping):
        return _list_lines(
            {list_tag(str(name)): item for name, item in value.items()}, digits, path
        )
    if isinstance(value, list | tuple) and not all(map(pd.api.types.is_scalar, value)):
        return _list_lines({f"[[{i + 1}]]": item for i, item in enumerate(value)}, digits, path)
    if pd.api.types.is_scalar(value):
        return array_lines([value], most, digits)
    if isinstance(
        value, list | tuple | range | np.ndarray | pd.Index | pd.api.extensions.ExtensionArray
    ):
        return array_lines(value, most, digits)
    return [str(value)]


def has_names(series: pd.Series) -> bool:
    """R prints a column of a data frame without the frame's row names."""
    is_column = series.name is not None or series.index.dtype.kind in "iu"
    return isinstance(series, Vector) or series.index.name is not None or not is_column


def list_tag(name: str) -> str:
    is_syntactic = name.replace(".", "x").isidentifier() and name[0] != "_"
    return f"${name}" if is_syntactic and name not in ("TRUE", "FALSE", "NA") else f"$`{name}`"


def _list_lines(items: Mapping[str, object], digits: int | None, path: str) -> list[str]:
    lines = []
    for tag, item in items.items():
        lines += [path + tag, *lines_of(item, digits, path + tag), ""]
    return lines or ["list()"]
