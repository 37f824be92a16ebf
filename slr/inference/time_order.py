"""The row order for estimators and tests that treat the rows as a time series."""

import numpy as np
import pandas as pd

from slr.arrays import Rows
from slr.errors import SlrError
from slr.fits.model import Model
from slr.inference.row_values import ordered_rows

_TIME_TYPES = ("datetime64", "datetime", "date", "period", "timedelta64", "timedelta")


def select_rows_in_time_order(
    model: Model, order_by: object, data: object, function_name: str
) -> Rows:
    """Return the rows of positive weight. Without `order_by`, reject an unsorted time index."""
    rows = ordered_rows(model, order_by, data)
    if order_by is not None:
        return rows
    index = model.frame.labels[rows]
    for level, name in enumerate(index.names):
        times = index.get_level_values(level)
        if isinstance(times, pd.CategoricalIndex):
            times = times.astype(times.categories.dtype)
        if times.inferred_type not in _TIME_TYPES or times.is_monotonic_increasing:
            continue
        if index.nlevels == 1:
            sort_argument, source = "", "data.index"
        elif _is_sorted_panel(times, index.droplevel(level)):
            continue
        else:
            key = repr(level if name is None else name)
            sort_argument, source = f"level={key}", f"data.index.get_level_values({key})"
        raise SlrError(
            f"{function_name}() with order_by=None takes the row order as the time order, but the"
            f" times in {source} are unsorted or missing. Fit to data.sort_index({sort_argument}),"
            f" or pass order_by={source}."
        )
    return rows


def _is_sorted_panel(times: pd.Index, series_keys: pd.Index) -> bool:
    """Whether the rows of each series are contiguous and in time order."""
    codes, unique_keys = series_keys.factorize()
    # Keys that are mostly unique identify rows, not series.
    if 2 * len(unique_keys) > len(codes) or times.hasnans:
        return False
    steps = np.diff(codes)
    return bool(((steps > 0) | ((steps == 0) & (times[1:] >= times[:-1]))).all())
