"""Passes over a Dask frame, on whichever scheduler the user has set up."""

import pickle
import uuid
from collections.abc import Callable, Collection
from typing import cast

import numpy as np
import pandas as pd
lazy from dask.dataframe.utils import make_meta  # type: ignore[attr-defined]
lazy from dask.delayed import Delayed, delayed
lazy from dask.tokenize import tokenize

from slr.errors import SlrError, muted
from slr.printing.cells import label_texts
from slr.threads import as_worker, on_one_blas_thread
lazy from slr.expressions.serialization import ValuePickler

# Dask's frames have pandas' methods, and neither has types that can be checked.
type DaskFrame = pd.DataFrame
type DaskSeries = pd.Series

_FAN_IN = 8  # results that one task merges


def by_value(thing: object) -> bytes:
    return ValuePickler.serialize(thing)


class Task:
    """A function that Dask need not look into to name, and that it never takes for an old one."""

    def __init__(self, function: Callable[..., object], name: str) -> None:
        self.function, self.__name__, self.token = function, name, uuid.uuid4().hex

    def __dask_tokenize__(self) -> str:
        return self.token

    def __call__(self, *arguments: object) -> object:
        with np.errstate(all="ignore"), as_worker():
            return on_one_blas_thread(lambda: self.function(*arguments))


def read_parquet_folder(path: str) -> DaskFrame:
    try:
        import dask.dataframe as dd
    except ImportError:
        raise SlrError(
            'A folder of Parquet files needs Dask: pip install "dask[dataframe]".'
        ) from None
    try:
        data = dd.read_parquet(path)
    except Exception as error:  # a damaged file can fail anywhere
        raise SlrError(
            f"'{path}' is not a folder of Parquet files that can be read: {error}"
        ) from error
    if not len(data.columns):
        raise SlrError(f"'{path}' is a folder with no Parquet files in it.")
    return data


def select(data: DaskFrame, names: Collection[str]) -> DaskFrame:
    """Dask reads no other columns. It may also join partitions, in a way that depends on these."""
    labels = [c for c, name in zip(data.columns, label_texts(data.columns)) if name in names]
    return data[labels or list(data.columns[:1])]


def get_empty_frame(data: DaskFrame) -> pd.DataFrame:
    """A pandas object with the dtypes and index type of `data`, and no rows."""
    return make_meta(data)  # type: ignore[no-untyped-call]


def have_same(first: DaskFrame, second: DaskFrame, names: Collection[str]) -> bool:
    """Whether these columns are worked out alike in both, whatever other columns they have."""
    return tokenize(first) == tokenize(second) or (
        tokenize(select(first, names).simplify()) == tokenize(select(second, names).simplify())
    )


def reduce[Result](
    data: DaskFrame,
    work: Callable[[pd.DataFrame], Result | None],
    merge: Callable[[Result, Result], Result],
) -> Result | None:
    """Merges as a tree, in the order of the partitions. None stands for an empty result."""
    total: Result | None = reduce_lazily(data, work, merge).compute()  # type: ignore[no-untyped-call]
    return total


def reduce_lazily[Result](
    data: DaskFrame,
    work: Callable[[pd.DataFrame], Result | None],
    merge: Callable[[Result, Result], Result],
    finalize: Callable[[Result | None], object] = lambda total: total,
) -> Delayed:
    """Results travel as pickles, so a merge cannot mutate one that Dask needs for a retry."""

    def of_partition(rows: pd.DataFrame) -> pd.Series:
        with muted():
            return pd.Series([by_value(work(rows) if len(rows) else None)], dtype=object)

    def of_results(*results: pd.Series) -> pd.Series:
        total = None
        with muted():
            for part in (pickle.loads(one) for result in results for one in result):
                if part is not None:
                    total = part if total is None else merge(total, part)
        return pd.Series([by_value(total)], dtype=object)

    meta = pd.Series([], dtype=object)
    task, joining = Task(of_partition, "slr-pass"), Task(of_results, "slr-merge")
    mapped = data.map_partitions(task, meta=meta, enforce_metadata=False, clear_divisions=True)
    level = mapped.to_delayed()
    while len(level) > 1:
        groups = (level[k : k + _FAN_IN] for k in range(0, len(level), _FAN_IN))
        level = [delayed(joining)(*group) for group in groups]
    last = Task(lambda total: finalize(pickle.loads(total.iloc[0])), "slr-finalize")
    return cast(Delayed, delayed(last)(level[0]))


def stacked(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """Concatenate rows. A categorical column gets the union of its categories in both."""
    dtypes = {
        name: pd.CategoricalDtype(dtype.categories.union(other.categories, sort=False))
        for (name, dtype), other in zip(first.dtypes.items(), second.dtypes)
        if dtype.name == other.name == "category" and dtype != other
    }
    return pd.concat([part.astype(dtypes) if dtypes else part for part in (first, second)])
