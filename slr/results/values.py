"""Arrays that print as R's vectors do, and row numbers that are known to count from 1."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NoReturn, cast

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from slr.arrays import Array
from slr.errors import SlrError
from slr.printing.numbers import round_decimals
from slr.printing.values import array_lines
from slr.results.display import MOST_CELLS, LikeNumber, Printable, as_pandas_shows, is_long


class Values(Printable, LikeNumber, np.ndarray):
    """An array that prints as an unnamed vector does. It has no labels to misalign."""

    def lines(self, digits: int | None = None) -> list[str]:
        return array_lines(self, MOST_CELLS, digits)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return as_pandas_shows(self) if self.ndim in (1, 2) and is_long(len(self)) else {}

    if not TYPE_CHECKING:  # numpy's own overloads say what these give

        def __getitem__(self, key: object) -> object:
            return super().__getitem__(to_zero_based(key, self.shape))

        def __setitem__(self, key: object, value: object) -> None:
            super().__setitem__(to_zero_based(key, self.shape), value)

    def head(self, n: int = 5) -> Values:
        return cast(Values, self[:n])

    def tail(self, n: int = 5) -> Values:
        return cast(Values, self[::-1][:n][::-1])

    def __round__(self, decimals: int = 0) -> Values:
        return unnamed(round_decimals(self, decimals))

    def __array_wrap__(  # type: ignore[override]
        self, array: Array, context: object = None, return_scalar: bool = False
    ) -> Array:
        return array[()] if array.ndim == 0 else array.view(Values)


def unnamed(values: object) -> Values:
    return np.asarray(values).view(Values)


class Position(int):
    """One of some row numbers, as a loop gets it."""


class OneBased:
    """Positions that slr made, and so are known to count from 1. Arithmetic loses the mark."""

    def __neg__(self) -> ExcludedRows:
        return ExcludedRows(-np.asarray(self))

    def __iter__(self) -> Iterator[Position]:
        numbers = np.asarray(self)
        return map(Position, numbers.tolist()) if numbers.ndim == 1 else iter(numbers)


class RowNumbers(OneBased, Values):  # type: ignore[misc]
    """Row numbers without names."""

    if not TYPE_CHECKING:

        def __getitem__(self, key: object) -> object:
            part = super().__getitem__(key)
            return Position(part) if isinstance(part, np.integer) else part


class ExcludedRows(Printable, NDArrayOperatorsMixin):
    """Negated row numbers. They are no array, which numpy and pandas would count from the end."""

    def __init__(self, numbers: Array) -> None:
        self.numbers = numbers

    def lines(self, digits: int | None = None) -> list[str]:
        return unnamed(self.numbers).lines(digits)

    def __len__(self) -> int:
        return len(self.numbers)

    def __neg__(self) -> RowNumbers:
        return np.negative(self.numbers).view(RowNumbers)

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, *inputs: object, **options: object
    ) -> object:
        operands = (unnamed(x.numbers) if isinstance(x, ExcludedRows) else x for x in inputs)
        return getattr(ufunc, method)(*operands, **options)

    def __array__(self, *given: object, **options: object) -> NoReturn:
        raise SlrError(
            "-rows excludes rows in R, but counts from the end in pandas and numpy. To exclude"
            " them, write d.drop(d.index[rows - 1]) or np.delete(x, rows - 1). For the negative"
            " numbers, write 0 - rows."
        )

    __iter__ = __array__


def is_row_numbers(x: object) -> bool:
    return isinstance(x, OneBased | ExcludedRows)


def to_zero_based(key: object, shape: tuple[int, ...]) -> object:
    """Return the subscript `key`, with any row numbers in it converted to indices from 0."""
    if isinstance(key, tuple) and len(key) == len(shape):
        return tuple(to_zero_based(part, (count,)) for part, count in zip(key, shape))
    if isinstance(key, Position):
        # Were [i] to count from 1, [i - 1] would be the same entry.
        raise SlrError(
            f"Position {key} counts from 1, and a single subscript from 0. Write [i - 1] for R's"
            " [i]."
        )
    if isinstance(key, ExcludedRows):
        # As in R, an empty subscript selects nothing.
        return np.delete(np.arange(shape[0]), -key.numbers - 1) if len(key) else key.numbers
    if isinstance(key, OneBased):
        return np.asarray(key) - 1
    if isinstance(key, Values) and key.dtype.kind == "f" and key.size:
        raise SlrError(
            "The subscript holds floats, as c() and seq() give, which could count from 1 or from"
            " 0. With k = i.astype(int) - 1, R's x[i] is x[k], and x[-i] is np.delete(x, k) or"
            " d.drop(d.index[k]). To count from 0, use a list of integers."
        )
    return key
