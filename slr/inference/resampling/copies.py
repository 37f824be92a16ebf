"""The data as a bootstrap's statistic gets it: a copy, in which slr's row numbers mean positions.

So `x[i]`, `d["x"][i]`, `d.loc[i]`, `d.iloc[i]`, `d.drop(i)` and `d.index.isin(i)` all refer to the
rows of `d.iloc[i - 1]`. The labels stay, so that the rows still pair with the user's variables.
"""

import functools
from collections.abc import Callable, Sized
from typing import cast

import numpy as np
import pandas as pd

from slr.arrays import Array
from slr.columns.source import is_frame
from slr.errors import SlrError
from slr.results.indexing import Indexed, check_mask
from slr.results.paired import Column, Pandas, fix_order
from slr.results.values import Values, is_row_numbers, to_zero_based, unnamed


class _Resampled(Indexed):
    @property
    def _constructor_sliced(self) -> type[_Column]:
        return _Column

    @property
    def _constructor_expanddim(self) -> type[_Frame]:
        return _Frame

    _reads_positions_in_loc = True

    def _to_labels(self: Pandas, key: object, axis: int) -> object:
        labels = self.axes[axis]
        if is_row_numbers(key) and labels.is_unique:
            return labels[to_zero_based(key, labels.shape)]
        is_derived = isinstance(key, Values) and key.dtype.kind == "i"
        if is_row_numbers(key) or (is_derived and not labels.equals(pd.RangeIndex(len(labels)))):
            raise SlrError(
                "These numbers would be taken as row labels, which are not the rows' positions"
                " here. Write .iloc[i]."
            )
        return key

    def __getitem__(self: Pandas, key: object) -> object:
        if self.ndim == 1 and is_row_numbers(key):
            # As .iloc, which would take longer than most statistics.
            indices = to_zero_based(key, self.shape)
            values, labels = self.array.take(indices), self.index.take(indices)
            return fix_order(_Column(values, labels, name=self.name, copy=False))
        if self.ndim == 1 and isinstance(key, Values):
            return self.loc[key]
        check_mask(self, key)
        return super().__getitem__(key)  # type: ignore[misc]


class _Column(_Resampled, Column):
    @property
    def _constructor(self) -> type[_Column]:
        return _Column


class _Frame(_Resampled, pd.DataFrame):  # type: ignore[misc]
    @property
    def _constructor(self) -> type[_Frame]:
        return _Frame


def _test_membership(labels: pd.Index, values: object, level: object = None) -> Array:
    if is_row_numbers(values):
        return np.isin(np.arange(len(labels)), cast(Array, to_zero_based(values, labels.shape)))
    return np.asarray(labels.isin(values, level))


def _copy_labeled(data: Pandas) -> Pandas:
    result = data.copy(deep=False)
    # pandas supports no subclass of Index, so the method is replaced on this one.
    vars(result.index)["isin"] = functools.partial(_test_membership, data.index)
    return result


def copier(data: object) -> Callable[[], Sized]:
    """Each call gives a fresh copy, as a statistic in R may change its own without harm."""
    if isinstance(data, pd.DataFrame | pd.Series | pd.Categorical):
        # A deep copy joins the columns of each type, which makes taking rows quicker.
        own = (_Frame(data) if isinstance(data, pd.DataFrame) else _Column(data)).copy()
        own.attrs = getattr(data, "attrs", {})
        return functools.partial(_copy_labeled, own)
    if is_frame(data):
        return lambda: cast(Sized, data)  # other libraries' frames have no labels to mistake
    values = np.asarray(data)
    if not values.ndim:
        raise SlrError(f"data must be a frame, a vector or a matrix, not a {type(data).__name__}.")
    return lambda: unnamed(values.copy())
