"""The `data` argument: any frame or mapping, seen as named columns."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Protocol, TypeGuard, cast

import numpy as np
import pandas as pd

from slr.columns.convert import in_narwhals, is_dask, to_pandas, to_value
from slr.errors import SlrError
from slr.printing.cells import label_texts
from slr.results.pairing import find_shared_labels, numbered

if TYPE_CHECKING:
    import narwhals as nw
    from narwhals.typing import IntoDataFrame, IntoLazyFrame


class AnyFrame(Protocol):
    """A data frame of pandas, polars, Arrow or another library that narwhals reads."""

    @property
    def columns(self) -> object: ...


type Data = AnyFrame | Mapping[str, object]


def is_frame(data: object) -> TypeGuard[AnyFrame]:
    if isinstance(data, pd.DataFrame):
        return True
    if is_dask(data):
        return getattr(data, "ndim", 0) == 2
    return hasattr(type(data), "columns") and in_narwhals(data) is not None


@contextlib.contextmanager
def _collecting(argument: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a lazy frame reads its file only now
        raise SlrError(f"{argument} could not be collected: {error}") from error


class Source:
    """Of a frame that is not yet in memory, it reads only the names until more is needed."""

    partitioned: pd.DataFrame | None = None  # a Dask frame
    lazy: nw.LazyFrame[IntoLazyFrame] | None = None  # one of polars

    def __init__(self, data: object, argument: str = "data") -> None:
        self.argument = argument
        self.data = self._columns_of(data)
        self.index: pd.Index | None = data.index if isinstance(data, pd.DataFrame) else None
        self._labels = self.data if isinstance(self.data, Mapping) else self.data.columns
        self._is_flat = not isinstance(self._labels, pd.MultiIndex)

    def _columns_of(
        self, data: object
    ) -> pd.DataFrame | nw.DataFrame[IntoDataFrame] | Mapping[str, object]:
        if isinstance(data, pd.DataFrame | Mapping):
            return data
        if data is None:
            return {}
        if is_dask(data) and is_frame(data):
            self.partitioned = frame = cast(pd.DataFrame, data)
            return dict.fromkeys(frame.columns)
        if (wrapped := in_narwhals(data)) is not None:
            import narwhals as nw

            if isinstance(wrapped, nw.DataFrame):
                return wrapped
            if isinstance(wrapped, nw.LazyFrame):
                if not wrapped.implementation.is_polars():
                    raise SlrError(
                        f"{self.argument} may be larger than memory. If it fits, collect it first."
                    )
                self.lazy = wrapped
                with _collecting(self.argument):
                    return dict.fromkeys(wrapped.collect_schema().names())
        advice = " Read a file with read_csv() first." if isinstance(data, str) else ""
        raise SlrError(
            f"{self.argument} must be a data frame or a dict, not a {type(data).__name__}.{advice}"
        )

    def expect(self, names: Iterable[str]) -> None:
        """A lazy frame collects these columns, and no others unless they are asked for."""
        if self.lazy is not None:
            used = [name for name in dict.fromkeys(names) if name in self._labels]
            with _collecting(self.argument):
                self.data = self.lazy.select(used).collect() if used else self.data

    @functools.cached_property
    def names(self) -> list[str]:
        """The columns' labels as text, which is slow enough to matter in a small fit."""
        return label_texts(self._labels)

    def __contains__(self, name: str) -> bool:
        return self._has_column(name) or self.is_level(name)

    def _has_column(self, name: str) -> bool:
        return (self._is_flat and name in self._labels) or name in self.names

    def is_level(self, name: str) -> bool:
        """Whether it names a level of the index. That serves as a column, but is no part of `.`."""
        return self.index is not None and name in self.index.names and not self._has_column(name)

    def column(self, name: str) -> object:
        if self.partitioned is not None:
            raise SlrError(
                f"{self.argument} is a Dask frame, and this needs its rows in memory. If they fit,"
                " pass .compute() of it."
            )
        if self.lazy is not None and name not in getattr(self.data, "columns", ()):
            self.expect(self.names)
        as_given = self._is_flat and name in self._labels
        if not as_given and self.index is not None and self.is_level(name):
            if self.index.names.count(name) > 1:
                raise SlrError(f"The index of {self.argument} has more than one level '{name}'.")
            return pd.Series(self.index.get_level_values(name), self.index)
        label = name if as_given else list(self._labels)[self.names.index(name)]
        if isinstance(self.data, Mapping):
            return self.data[label]
        if self.index is None:
            return self.data.get_column(label).to_native()
        column = self.data[label]
        if isinstance(column, pd.DataFrame):
            raise SlrError(
                f"{self.argument} has more than one column named '{name}'. Rename or drop one."
            )
        return column

    def values(self, name: str) -> object:
        """As `column`, but a pandas column of numbers or categories comes as its array.

        Making the Series would take a fifth of a small fit's time.
        """
        if isinstance(self.data, pd.DataFrame) and self._is_flat and name in self._labels:
            place = self.data.columns.get_loc(name)
            array = self.data._get_column_array(place) if isinstance(place, int) else None
            is_plain = isinstance(array, np.ndarray) and array.dtype.kind in "fiub"
            if is_plain or isinstance(array, pd.Categorical):
                return array
        return self.column(name)

    def frame(self) -> pd.DataFrame:
        if isinstance(self.data, pd.DataFrame):
            return self.data
        self.expect(self.names)
        columns = {name: to_pandas(to_value(self.column(name))) for name in self.names}
        count = max(map(len, columns.values()), default=0)
        labels = self.labels(count)
        return pd.DataFrame(columns, numbered(count) if labels is None else labels)

    def labels(self, count: int) -> pd.Index | None:
        """Those of a pandas frame, or those that the Series in a dict share."""
        return (
            find_shared_labels(self.data, count) if isinstance(self.data, Mapping) else self.index
        )
