"""Results with a value for each row, as Dask series and frames that are worked out when asked."""

from collections.abc import Callable

import pandas as pd

from slr.design.frame import ModelData
from slr.partitions.data import DaskFrame, Task, get_empty_frame
from slr.results.records import Fields


def lazy_result(
    data: DaskFrame, work: Callable[[pd.DataFrame], object], example: object, *prerequisites: object
) -> object:
    """`example` is what `work` gives for some rows. For rows with no values, it gives labels.

    `prerequisites` are delayed tasks that must succeed before any partition is computed.
    """
    if isinstance(example, Fields):

        def field(name: str) -> object:
            def own(rows: pd.DataFrame) -> object:
                found = work(rows)
                return found[name] if isinstance(found, Fields) else found

            return lazy_result(data, own, example[name], *prerequisites)

        return type(example)({name: field(name) for name in example})
    if not isinstance(example, pd.Series | pd.DataFrame):
        return example
    meta = _plain(example).iloc[:0].set_axis(get_empty_frame(data).index)

    def of_rows(rows: pd.DataFrame, *_: object) -> pd.Series | pd.DataFrame:
        found = work(rows) if len(rows) else rows.index
        return meta.reindex(found) if isinstance(found, pd.Index) else _plain(found)

    task = Task(of_rows, "slr-rows")
    return data.map_partitions(task, *prerequisites, meta=meta, enforce_metadata=False)


def pad_to_all_rows(result: object, frame: ModelData) -> object:
    """Insert NaN for each row of the data that `frame` omits, so that rows align by position."""
    if isinstance(result, Fields):
        return type(result)({name: pad_to_all_rows(result[name], frame) for name in result})
    if not isinstance(result, pd.Series | pd.DataFrame):
        return result
    # With na.exclude, the result already has the incomplete rows.
    used = _plain(result)[slice(None) if len(result) == frame.row_count else frame.complete]
    labels = frame.all_labels
    return used.set_axis(frame.rows).reindex(range(len(labels))).set_axis(labels)


def _plain(result: pd.Series | pd.DataFrame) -> pd.Series | pd.DataFrame:
    if isinstance(result, pd.Series):
        return pd.Series(result.to_numpy(), result.index, name=result.name)
    return pd.DataFrame(result.to_numpy(), result.index, list(result.columns))
