"""A matrix as one column of a pandas frame, as R keeps the result of poly() or I(matrix)."""

import builtins
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike
from pandas.api.extensions import ExtensionArray, ExtensionDtype, take
from pandas.api.indexers import check_array_indexer

from slr.arrays import Array
from slr.columns.values import Matrix
from slr.errors import SlrError
from slr.printing.numbers import format_number


@dataclass(frozen=True, order=True)
class MatrixRow:
    values: tuple[float, ...]

    def __repr__(self) -> str:
        return f"[{', '.join(map(format_number, self.values))}]"


class MatrixDtype(ExtensionDtype):  # type: ignore[misc]
    name, type, _metadata = "matrix", MatrixRow, ("width", "column_names")

    def __init__(self, width: int = 0, column_names: tuple[str, ...] = ()) -> None:
        self.width, self.column_names = width, column_names

    def __repr__(self) -> str:
        return f"matrix of {self.width} columns"

    @classmethod
    def construct_array_type(cls) -> builtins.type[MatrixColumn]:
        return MatrixColumn


class MatrixColumn(ExtensionArray):  # type: ignore[misc]
    """A row counts as missing if any of its numbers is, as in R's na.omit()."""

    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix

    @classmethod
    def _from_sequence(
        cls, scalars: Iterable[object], *, dtype: MatrixDtype | None = None, copy: bool = False
    ) -> Self:
        cells = list(scalars)
        if not isinstance(dtype, MatrixDtype):
            raise TypeError("Rows do not say which matrix they are of.")
        values = np.full((len(cells), dtype.width), np.nan)
        for i, cell in enumerate(cells):
            if isinstance(cell, MatrixRow):
                values[i] = cell.values
            elif not pd.isna(cell):
                raise TypeError(f"A matrix column cannot hold {cell!r}.")
        return cls(Matrix(values, dtype.column_names))

    @classmethod
    def _from_factorized(cls, values: Array, original: Self) -> Self:
        return cls._from_sequence(values, dtype=original.dtype)

    @classmethod
    def _concat_same_type(cls, to_concat: Sequence[Self]) -> Self:
        values = np.vstack([column.matrix.values for column in to_concat])
        return cls(Matrix(values, to_concat[0].matrix.names))

    @property
    def dtype(self) -> MatrixDtype:
        return MatrixDtype(self.matrix.values.shape[1], self.matrix.names)

    @property
    def nbytes(self) -> int:
        return self.matrix.values.nbytes

    def __len__(self) -> int:
        return len(self.matrix)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        """Return one MatrixRow for each row, as pandas requires a 1-D array."""
        if copy is False:
            raise ValueError("A matrix column cannot be converted to an array with copy=False.")
        rows = (MatrixRow(tuple(row)) for row in self.matrix.values.tolist())
        return np.asarray(np.fromiter(rows, object, len(self)), dtype)

    def __getitem__(self, rows: int | slice | Array) -> MatrixRow | MatrixColumn:
        if isinstance(rows, int | np.integer):
            return MatrixRow(tuple(self.matrix.values[rows].tolist()))
        return MatrixColumn(self.matrix[self._positions(rows)])

    def __setitem__(self, rows: int | slice | Array, given: object) -> None:
        cells = given if isinstance(given, Iterable) else [given]
        values = self.matrix.values.copy()  # a slice of the frame may share the old ones
        values[self._positions(rows)] = self._from_sequence(cells, dtype=self.dtype).matrix.values
        self.matrix = Matrix(values, self.matrix.names)

    def _positions(self, rows: int | slice | Array) -> Array:
        return np.asarray(np.atleast_1d(np.arange(len(self))[check_array_indexer(self, rows)]))

    def __eq__(self, other: object) -> Array:  # type: ignore[override]
        if not isinstance(other, MatrixColumn):
            raise SlrError("A matrix column can be compared only with another.")
        return np.asarray((self.matrix.values == other.matrix.values).all(axis=1))

    def isna(self) -> Array:
        return np.asarray(np.isnan(self.matrix.values).any(axis=1))

    def copy(self) -> MatrixColumn:
        return MatrixColumn(self.matrix.copy())

    def take(
        self, indices: Array, *, allow_fill: bool = False, fill_value: object = None
    ) -> MatrixColumn:
        if not pd.isna(fill_value):
            raise SlrError("New rows of a matrix column can only be missing.")
        values = take(self.matrix.values, indices, allow_fill=allow_fill, fill_value=np.nan)
        return MatrixColumn(Matrix(values, self.matrix.names))
