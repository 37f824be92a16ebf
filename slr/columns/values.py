"""The kinds of value that a formula works on.

Numbers are plain arrays with NaN for NA. Text and logical values are held as factors, so that work
on them is done once for each distinct value and not once for each row.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from slr.arrays import Array, Rows, crossed_codes
from slr.columns.collation import collation_key
from slr.settings import settings

SECONDS_PER_DAY = 86_400


@dataclass(slots=True, eq=False)
class Factor:
    codes: Array  # positions in `levels`; -1 for NA
    levels: tuple[str, ...]
    kind: Literal["factor", "ordered", "text", "logical"]
    contrasts: object = None  # as C() sets them

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Rows) -> Factor:
        return Factor(self.codes[rows], self.levels, self.kind, self.contrasts)

    def copy(self) -> Factor:
        return Factor(self.codes.copy(), self.levels, self.kind, self.contrasts)

    def by_row(
        self, by_level: Sequence[object] | Array, missing: object, dtype: DTypeLike | None = None
    ) -> Array:
        """Give each row the entry for its level."""
        return np.asarray(np.array([*by_level, missing], dtype=dtype).take(self.codes))

    def recoded(self, levels: Sequence[str]) -> Factor:
        """The same labels under other levels. A label that is not among them becomes NA."""
        if tuple(levels) == self.levels:
            return self
        position = {level: i for i, level in enumerate(levels)}
        codes = self.by_row(
            [position.get(level, -1) for level in self.levels], -1, code_type(len(levels))
        )
        return Factor(codes, tuple(levels), self.kind)

    def merged(self) -> Factor:
        """Levels that have the same name become one."""
        return self.recoded(list(dict.fromkeys(self.levels)))

    def with_na_level(self, name: str) -> Factor:
        """Missing values get a last level. Not as text, whose levels would be sorted."""
        codes = np.where(self.codes < 0, len(self.levels), self.codes.astype(np.intp))
        return Factor(
            codes, (*self.levels, name), "ordered" if self.kind == "ordered" else "factor"
        )

    def level_numbers(self) -> Array:
        """Each row's level, counted from 1 as R counts them."""
        return self.by_row(range(1, len(self.levels) + 1), np.nan)

    def without_unused_levels(self) -> Factor:
        used = self.recoded(self.used_levels())
        return text(used.codes, used.levels) if used is not self and self.kind == "text" else used

    def used_levels(self) -> list[str]:
        # The first rows nearly always hold every level, which saves counting the rest.
        for codes in (self.codes[: 20 * len(self.levels) + 1000], self.codes):
            counts = np.bincount(
                np.add(codes, 1, dtype=np.intp), minlength=len(self.levels) + 1
            ).tolist()[1:]
            if all(counts):
                break
        return [level for level, count in zip(self.levels, counts) if count]


@dataclass(slots=True, eq=False)
class Matrix:
    values: Array  # rows x columns
    names: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Rows) -> Matrix:
        return Matrix(np.asfortranarray(self.values[rows]), self.names)

    def copy(self) -> Matrix:
        return Matrix(self.values.copy(order="F"), self.names)

    @property
    def column_names(self) -> Sequence[str]:
        return self.names or [str(j + 1) for j in range(self.values.shape[1])]


@dataclass(slots=True, eq=False)
class Time:
    """Dates or times as days or seconds since 1970, or spans of time in one of those units."""

    values: Array
    unit: int  # in seconds
    zone: tzinfo | None = None
    is_span: bool = False
    period: str | None = None  # for pandas' periods, which are counted from 1970 in their own unit

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Rows) -> Time:
        return replace(self, values=self.values[rows])

    def copy(self) -> Time:
        return replace(self, values=self.values.copy())


type Value = Array | Factor | Matrix | Time

LOGICAL_LEVELS = ("FALSE", "TRUE")


def code_type(level_count: int) -> np.dtype[np.generic]:
    return np.min_scalar_type(-level_count - 1)


def crossed_names(names: Sequence[Sequence[str]], separator: str = ":") -> list[str]:
    """A name for each crossing of several sets of names, the first set varying fastest."""
    return [separator.join(cell[::-1]) for cell in itertools.product(*names[::-1])]


def crossed_cells(factors: Sequence[Factor]) -> Array:
    """Each row's place among `crossed_names`; -1 if any of its levels is missing."""
    codes = [factor.codes for factor in factors]
    cells = crossed_codes(codes, [len(factor.levels) for factor in factors])
    cells[np.minimum.reduce(codes) < 0] = -1
    return cells


def logical(truth: ArrayLike, unknown: Array | int | None = None) -> Factor:
    codes = np.array(truth, dtype=np.int8, ndmin=1)
    if unknown is not None:
        codes[unknown] = -1
    return Factor(codes, LOGICAL_LEVELS, "logical")


def text(codes: Array, labels: Sequence[str]) -> Factor:
    """Text from codes into `labels`, which may be in any order and may repeat.

    Its levels are in alphabetical order, unless there are more than a model could use.
    """
    levels = list(dict.fromkeys(labels))
    if len(levels) <= settings.max_columns:
        levels.sort(key=collation_key)
    return Factor(codes.astype(code_type(len(labels)), copy=False), tuple(labels), "text").recoded(
        levels
    )


def is_logical(value: object) -> bool:
    return isinstance(value, Factor) and value.kind == "logical"


def is_categorical(value: object) -> bool:
    """Text or a factor: what has no meaning as a number."""
    return isinstance(value, Factor) and value.kind != "logical"


def stored(value: Value) -> Array:
    """The array inside a value."""
    if isinstance(value, np.ndarray):
        return value
    return value.codes if isinstance(value, Factor) else value.values


def with_stored(value: Value, array: Array) -> Value:
    if isinstance(value, np.ndarray):
        return array
    return (
        replace(value, codes=array) if isinstance(value, Factor) else replace(value, values=array)
    )


def missing(value: Value) -> Array:
    absent: Array = value.codes < 0 if isinstance(value, Factor) else np.isnan(stored(value))
    return absent if absent.ndim == 1 else np.asarray(absent.any(axis=1))


def kind_name(value: Value) -> str:
    if isinstance(value, Factor):
        return {"text": "text", "logical": "TRUE or FALSE"}.get(value.kind, "a factor")
    return "dates or times" if isinstance(value, Time) else "numbers"


def same_values(a: Value, b: Value) -> bool:
    if type(a) is not type(b):
        return False
    if isinstance(a, Factor) and isinstance(b, Factor) and a.levels != b.levels:
        return False
    first, second = stored(a), stored(b)
    return np.array_equal(first, second) or np.array_equal(first, second, equal_nan=True)


def joined(first: Value, second: Value) -> Value:
    """The rows of one value and then those of another of its kind."""
    if isinstance(first, Factor) and isinstance(second, Factor):
        levels = list(dict.fromkeys([*first.levels, *second.levels]))
        first, second = first.recoded(levels), second.recoded(levels)
    return with_stored(first, np.concatenate([stored(first), stored(second)]))
