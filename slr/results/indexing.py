"""`.loc` and `.iloc` of slr's frames and vectors, in which slr's row numbers count from 1."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from slr.errors import SlrError
from slr.results.paired import Column, Pandas, align_value, check_operands, fix_order
from slr.results.pairing import (
    check_order_kept,
    get_first_row_number,
    get_origin,
    set_first_row_number,
)
from slr.results.values import Position, Values, is_row_numbers, to_zero_based, unnamed
from slr.results.workbook import TextSafeFrame


class _Indexer:
    """Stands before pandas' `loc` or `iloc`.

    It holds no reference to the frame, as pandas counts those to warn of chained assignment.
    """

    def __init__(self, indexer: Pandas, is_by_label: bool) -> None:
        self._indexer, self._is_by_label = indexer, is_by_label

    def __getattr__(self, name: str) -> object:
        return getattr(self._indexer, name)

    def __call__(self, axis: object = None) -> object:
        return self._indexer(axis)

    def _convert_key(self, key: object) -> object:
        owner = self._indexer.obj
        parts = list(key) if type(key) is tuple and 0 < len(key) <= owner.ndim else [key]
        check_mask(owner, parts[0])
        for axis, part in enumerate(parts):
            if self._is_by_label:
                parts[axis] = owner._to_labels(part, axis)
            elif is_row_numbers(part) or isinstance(part, Values | Position):
                parts[axis] = unnamed(to_zero_based(part, (owner.shape[axis],)))
        return tuple(parts) if len(parts) > 1 else parts[0]

    def __getitem__(self, key: object) -> object:
        rows, *columns = key if isinstance(key, tuple) and key else (key,)
        owner = self._indexer.obj
        if self._is_by_label and owner._reads_positions_in_loc and is_row_numbers(rows):
            return (self._indexer[:, columns[0]] if columns else owner).iloc[rows]
        result = self._indexer[self._convert_key(key)]
        is_drawn = is_row_numbers(rows) or (isinstance(rows, Values) and rows.dtype.kind == "i")
        return fix_order(result) if is_drawn and isinstance(result, Column) else result

    def __setitem__(self, key: object, value: object) -> None:
        key = self._convert_key(key)
        if self._is_by_label and isinstance(value, Column):
            # pandas makes a plain Series of the value, and so never asks it to align.
            owner = self._indexer.obj
            rows = key[0] if isinstance(key, tuple) and owner.ndim == 2 else key
            if not callable(rows) and not pd.api.types.is_hashable(rows, allow_slice=False):
                labels = pd.Series(index=owner.index, dtype=float).loc[rows].index
                value = align_value(
                    value, set_first_row_number(labels, get_first_row_number(owner.index))
                )
            del owner
        self._indexer[key] = value


def check_mask(rows: Pandas, key: object) -> None:
    """pandas pairs a mask with the rows by label, and asks neither of them."""
    if isinstance(key, pd.Series) and key.dtype.kind == "b":
        check_order_kept(rows, key.index)
        check_order_kept(key, rows.index)
        if get_origin(key):
            check_operands(rows, key)


class Indexed:
    """Comes before Series or DataFrame among the bases."""

    _reads_positions_in_loc = False  # whether `.loc` takes row numbers that are not the labels

    if not TYPE_CHECKING:

        @property
        def loc(self) -> _Indexer:
            return _Indexer(super().loc, True)

        @property
        def iloc(self) -> _Indexer:
            return _Indexer(super().iloc, False)

    def drop(self: Pandas, labels: object = None, **options: object) -> Pandas:
        if options.get("axis", 0) in (0, "index"):
            labels = self._to_labels(labels, 0)
        options["index"] = self._to_labels(options.get("index"), 0)
        return super().drop(labels, **options)  # type: ignore[misc]

    def _to_labels(self: Pandas, key: object, axis: int) -> object:
        """Return `key` for a lookup by label. Row numbers pass only where they are the labels."""
        if not is_row_numbers(key):
            return key
        labels = self.axes[axis][to_zero_based(key, (self.shape[axis],))]
        if isinstance(key, np.ndarray) and not np.array_equal(labels, key):
            raise SlrError(
                f"These row numbers count from 1, and row {key[0]} has the label {labels[0]!r}. For"
                " positions, write .iloc[rows] or .iloc[-rows]. For labels, write rows.tolist()."
            )
        return labels


class ResultColumn(Indexed, Column):
    """A Series of results in whose square brackets slr's row numbers count from 1."""

    @property
    def _constructor(self) -> type[ResultColumn]:
        return ResultColumn

    def _is_position(self, key: object) -> bool:
        is_float = isinstance(key, Values) and key.dtype.kind == "f" != self.index.dtype.kind
        return is_float or is_row_numbers(key) or isinstance(key, Position)

    def __getitem__(self, key: object) -> object:
        if self._is_position(key):
            return self.iloc[key]
        check_mask(self, key)
        return super().__getitem__(key)

    def __setitem__(self, key: object, value: object) -> None:
        if self._is_position(key):
            self.iloc[key] = value
        else:
            super().__setitem__(key, value)

    def to_excel(self, *given: object, **options: object) -> None:
        TextSafeFrame(self).to_excel(*given, **options)  # type: ignore[arg-type]
