"""Convert R's date and time classes."""

import zoneinfo

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from slr.arrays import Array
from slr.columns.values import SECONDS_PER_DAY
from slr.readers.r_nodes import Node

MAX_SECONDS = 9e12  # the range of datetime64[us]; nanoseconds span only 1677 to 2262
_SECONDS_PER_YEAR = 365.25 * SECONDS_PER_DAY
_PERIOD_SLOT_SECONDS = {
    "minute": 60,
    "hour": 3600,
    "day": SECONDS_PER_DAY,
    "month": _SECONDS_PER_YEAR / 12,
    "year": _SECONDS_PER_YEAR,
}


def convert_seconds(seconds: Array) -> ExtensionArray:
    """Return naive datetimes for `seconds` since 1970, with NaT beyond MAX_SECONDS."""
    is_valid = np.abs(seconds) < MAX_SECONDS
    fraction, integer = np.modf(np.where(is_valid, seconds, 0))
    ticks = integer.astype(np.int64) * 10**6 + np.round(fraction * 1e6).astype(np.int64)
    return pd.array(np.where(is_valid, ticks.view("M8[us]"), np.datetime64("NaT", "us")))


def find_time_zone(node: Node) -> zoneinfo.ZoneInfo | None:
    """Return the zone in the `tzone` attribute, or None if it is empty or unknown."""
    try:
        return zoneinfo.ZoneInfo(node.get_strings("tzone")[0])
    except LookupError, ValueError, OSError:
        return None


def convert_posixct(node: Node) -> ExtensionArray:
    times = convert_seconds(node.to_floats()).tz_localize("UTC")
    return times.tz_convert(find_time_zone(node) or "UTC")


def convert_posixlt(node: Node) -> ExtensionArray:
    """Recycle the fields and carry those that are out of range, as R does."""
    fields = dict(node.items())
    names = ("sec", "min", "hour", "mday", "mon", "year", "isdst")
    length = max(len(fields[name].values) for name in names)
    second, minute, hour, day, month, year, is_dst = (
        np.resize(fields[name].to_floats(), length) for name in names
    )
    months = (year - 70) * 12 + month  # since 1970; R counts years from 1900 and months from 0
    month_start = np.nan_to_num(months).astype(np.int64).view("M8[M]").astype("M8[D]")
    days = np.where(np.isnan(months), np.nan, month_start.view(np.int64) + day - 1)
    times = convert_seconds(days * SECONDS_PER_DAY + hour * 3600 + minute * 60 + second)
    if (zone := find_time_zone(node)) is None or zone.key in ("UTC", "GMT"):
        return times
    return times.tz_localize(zone, ambiguous=is_dst != 0, nonexistent=pd.Timedelta(hours=1))


def convert_period(node: Node) -> Array:
    """Return a lubridate Period in seconds, as as.numeric() does."""
    seconds = node.to_floats()
    for slot, unit in _PERIOD_SLOT_SECONDS.items():
        seconds = seconds + node.attributes[slot].to_floats() * unit
    return seconds
