"""The levels of a categorical column whose categories Dask does not know."""

import pandas as pd
lazy from dask import config

from slr.columns.source import Source
from slr.errors import SlrError, listing
from slr.partitions.data import DaskFrame, reduce_lazily
from slr.partitions.witnesses import check_level_count

type _Dtypes = list[pd.CategoricalDtype]  # the distinct ones among the partitions


def find_categorical_dtype(
    data: DaskFrame, name: str, max_columns: int
) -> pd.CategoricalDtype | None:
    """The dtype of column `name` for the whole frame, or None if it has no rows.

    `astype("category")` sorts the categories of each partition, so their union is sorted too. Any
    other order was chosen by the user, and must be the same in every partition.
    """

    def get_dtypes(rows: pd.DataFrame) -> _Dtypes:
        return [pd.Categorical(Source(rows).column(name)).dtype]

    def merge_dtypes(first: _Dtypes, second: _Dtypes) -> _Dtypes:
        first += [
            dtype
            for dtype in second
            if not any(dtype.categories.equals(other.categories) for other in first)
        ]
        check_level_count(len(_get_union(first)), name, max_columns)
        return first

    # Dask would join small files, and list their categories in order of appearance.
    with config.set({"optimization.tune.active": False}):
        task = reduce_lazily(data, get_dtypes, merge_dtypes)
    dtypes: _Dtypes | None = task.compute()  # type: ignore[no-untyped-call]
    if dtypes is None:
        return None
    longest = max(dtypes, key=lambda dtype: len(dtype.categories))
    order = longest.categories
    if all(dtype.categories.is_monotonic_increasing for dtype in dtypes):
        order = _get_union(dtypes).sort_values()
    check_level_count(len(order), name, max_columns)
    for dtype in dtypes:
        if not order[order.isin(dtype.categories)].equals(dtype.categories):
            raise SlrError(
                f"The partitions disagree on the order of the categories of '{name}':"
                f" {listing(order)} and {listing(dtype.categories)}. Set the order, as in"
                f' d["{name}"] = d["{name}"].cat.set_categories([...]).'
            )
    return (
        longest if order.equals(longest.categories) else pd.CategoricalDtype(order, longest.ordered)
    )


def _get_union(dtypes: _Dtypes) -> pd.Index:
    return dtypes[0].categories.append([dtype.categories for dtype in dtypes[1:]]).unique()
