"""The lags between the dates or times of a series, in units of its sampling interval.

In days or seconds, the lags of quarterly or hourly data are mostly even, and Phi to an even power
cannot be negative. A series may be regular in elapsed time, on the local clock (across a change to
daylight saving time) or in calendar months, so the lags are measured in each of those.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from slr.arrays import Array
from slr.columns.coercion import time_index
from slr.columns.values import Time

_MAX_JITTER = 0.05  # of the median lag; it covers an hour in a day, for local times stored in UTC
_MAX_DAY_SHIFT = 6  # in a monthly date, such as the last business day or the third Friday


def compute_lags(times: Time, is_linked: Array) -> Array:
    """Return the lag from each of the sorted `times` to the next; 0 where not `is_linked`."""
    elapsed, *alternatives = _measure_lags(times, is_linked)
    if not elapsed.all():
        best = elapsed  # the caller reports the duplicate
    else:
        valid = [elapsed, *(lags for lags in alternatives if lags.min() > 0)]
        best = min((lags // np.gcd.reduce(lags) for lags in valid), key=np.median)
    result = np.zeros(len(is_linked))
    result[is_linked] = best
    return result


def _measure_lags(times: Time, is_linked: Array) -> Iterator[Array]:
    """Yield integer lags on each time scale that applies, starting with elapsed time."""

    def compute_differences(values: Array | pd.Index) -> Array:
        return np.diff(np.asarray(values, dtype=np.int64))[is_linked]

    if times.period is not None:
        yield compute_differences(times.values)
        return
    elapsed = compute_differences(np.rint(times.values * times.unit * 1e6))
    yield elapsed
    if not times.is_span:
        local = time_index(times).tz_localize(None)
        yield compute_differences(local.asi8)
        months, days = 12 * local.year + local.month, local.day
        if np.abs(compute_differences(days)).max() <= _MAX_DAY_SHIFT:
            yield compute_differences(months)
        if (days.isin([1, 15, 16]) | local.is_month_end).all():
            yield compute_differences(2 * months + np.rint((days - 1) / 15))  # half months
    ratios = elapsed / max(np.median(elapsed), 1)
    if np.abs(ratios - np.rint(ratios)).max() <= _MAX_JITTER:
        yield np.rint(ratios).astype(np.int64)
