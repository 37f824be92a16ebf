"""Ticks at round dates, on an axis of the fit's own numbers. Importing this imports matplotlib."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib import dates, ticker

from slr.columns.coercion import from_times, time_index
from slr.columns.values import SECONDS_PER_DAY, Time

# The shortest pattern that tells the ticks apart, by the first field that they do not all zero.
_PATTERNS = (
    ("microsecond", 0, "%Y-%m-%d\n%H:%M:%S.%f"),
    ("second", 0, "%Y-%m-%d\n%H:%M:%S"),
    ("minute", 0, "%Y-%m-%d\n%H:%M"),
    ("hour", 0, "%Y-%m-%d\n%H:%M"),
    ("day", 1, "%Y-%m-%d"),
    ("month", 1, "%Y-%m"),
)


def _times(kind: Time, places: Sequence[float]) -> pd.Index:
    return time_index(replace(kind, values=np.array(places, dtype=float)))


class DateTicks(ticker.Locator):
    def __init__(self, kind: Time) -> None:
        self.kind = kind[:0]

    def __call__(self) -> list[float]:
        assert self.axis is not None
        low, high = sorted(self.axis.get_view_interval())
        ends, period = _times(self.kind, [low, high]), self.kind.period
        first, last = (ends.to_timestamp() if period else ends.tz_localize(None)).to_pydatetime()
        locator = dates.AutoDateLocator("UTC", minticks=2, maxticks=6)
        locator.intervald[dates.DAILY] = [1, 2, 7, 14]
        ticks = pd.DatetimeIndex(dates.num2date(locator.tick_values(first, last), "UTC"))
        ticks = ticks.tz_localize(None)
        if period:
            return list(np.unique(ticks.to_period(period).asi8))
        if self.kind.unit == SECONDS_PER_DAY:
            ticks = ticks.normalize().unique()
        ticks = ticks.tz_localize(self.kind.zone, ambiguous="NaT", nonexistent="NaT").dropna()
        return list(from_times(ticks, self.kind).values)


class DateText(ticker.Formatter):
    def __init__(self, kind: Time) -> None:
        self.kind = kind[:0]

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.format_ticks([x])[0]

    def format_ticks(self, values: list[float]) -> list[str]:
        times = _times(self.kind, values)
        if self.kind.period is not None:
            return list(times.astype(str))
        needed = (text for field, zero, text in _PATTERNS if (getattr(times, field) != zero).any())
        return list(times.strftime(next(needed, "%Y")))
