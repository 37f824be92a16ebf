"""One kind of value as another, by R's rules, and single values as the options of a function."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from slr.arrays import Array
from slr.columns.values import (
    SECONDS_PER_DAY,
    Factor,
    Matrix,
    Time,
    Value,
    code_type,
    is_categorical,
    logical,
    missing,
    stored,
    text,
)
from slr.errors import SlrError
from slr.printing.cells import label_texts
from slr.printing.numbers import number_label

_NUMBER_LIKE = re.compile(
    r"\s*[-+<>(\N{MINUS SIGN}]?[$€£]?\s*[-+]?"
    r"[.,]?\d(?:[\d.,]|[\s']\d{3})*(?:[eE][-+]?\d+)?\s*[%$€£)]?\s*"
)


def parse_numbers(texts: Sequence[str]) -> Array:
    """NaN where the text is not a number."""
    readable = pd.to_numeric(pd.Series(texts, dtype=object), errors="coerce").notna()
    return np.array([float(t) if is_number else np.nan for t, is_number in zip(texts, readable)])


def is_number_like(text: str) -> bool:
    return _NUMBER_LIKE.fullmatch(text) is not None


def stray_text(value: Factor) -> str | None:
    """If text is mostly numbers, the cell that most likely kept it from being read as numbers."""
    sample = value.levels[:: 1 + len(value.levels) // 1000]
    number_like = sum(map(is_number_like, sample))
    if value.kind != "text" or 2 * number_like <= len(sample):
        return None
    return value.levels[int(np.isnan(parse_numbers(value.levels)).argmax())]


def as_numbers(value: Value) -> Array:
    if not isinstance(value, Factor):
        return stored(value).astype(float, copy=False)
    if value.kind == "logical":
        return value.by_row([0.0, 1.0], np.nan)
    example = stray_text(value) or next(iter(value.levels), "")
    kind = "text" if value.kind == "text" else "a factor"
    raise SlrError(f"Numbers are needed, but this is {kind}, with values such as '{example}'.")


def as_logical(value: Value) -> Factor:
    if isinstance(value, Factor) and value.kind == "logical":
        return value
    numbers = as_numbers(value).ravel()
    return logical(numbers != 0, np.isnan(numbers))


def as_factor(value: Value) -> Factor:
    """The distinct values, in order, become the levels. A factor keeps its own."""
    if isinstance(value, Factor):
        return value
    if isinstance(value, Matrix) and value.values.shape[1] > 1:
        raise SlrError("A matrix cannot be made a factor.")
    codes, distinct = pd.factorize(stored(value).ravel(), sort=True)
    if isinstance(value, Time):
        labels = label_texts(time_index(replace(value, values=distinct)))
    else:
        labels = label_texts(distinct if distinct.dtype == np.float32 else distinct.tolist())
    coded = Factor(codes.astype(code_type(len(labels))), tuple(labels), "factor")
    return coded.merged()


def as_text(value: Value) -> Factor:
    coded = as_factor(value)
    return coded if coded.kind == "text" else text(coded.codes, coded.levels)


def labels_of(value: Value) -> list[str]:
    """Each element as text."""
    coded = as_factor(value)
    labels: list[str] = coded.by_row(coded.levels, "NA", object).tolist()
    return labels


def _whole(counts: Array) -> Array:
    """As pandas stores times, where the least integer is NaT."""
    return np.where(np.isnan(counts), -(2.0**63), np.rint(counts)).astype(np.int64)


def time_index(time: Time) -> pd.Index:
    if time.period is not None:
        return pd.PeriodIndex.from_ordinals(_whole(time.values), freq=time.period)
    counts = _whole(time.values * time.unit * 1e6)
    if time.is_span:
        return pd.TimedeltaIndex(counts.view("m8[us]"))
    index = pd.DatetimeIndex(counts.view("M8[us]"))
    if time.zone is None:
        return index
    if time.unit == SECONDS_PER_DAY:
        return index.tz_localize(time.zone, ambiguous=True, nonexistent="shift_forward")
    return index.tz_localize("UTC").tz_convert(time.zone)


def from_times(times: object, like: Time | None = None) -> Time:
    """Days if every one is at midnight and else seconds, or else the unit and zone of `like`."""
    index = pd.Index(times)
    if like is not None and like.period is not None:
        return _periods(index, like.period)
    if isinstance(index, pd.PeriodIndex):
        return (
            _periods(index, index.freqstr) if like is None else from_times(index.start_time, like)
        )
    is_span, zone = isinstance(index, pd.TimedeltaIndex), getattr(index, "tz", None)
    if like is not None and like.zone is not None:
        index = index.tz_localize(like.zone) if zone is None else index.tz_convert(like.zone)
        zone = like.zone
    on_the_clock = _seconds(index if zone is None else index.tz_localize(None))
    whole_days = not (on_the_clock % SECONDS_PER_DAY > 0).any()
    own_unit = SECONDS_PER_DAY if whole_days else 1
    unit = own_unit if like is None else like.unit
    if unit == 1 and zone is not None:
        return Time(_seconds(index.tz_convert(None)), unit, zone)
    return Time(on_the_clock / unit, unit, zone, is_span)


def _periods(index: pd.Index, period: str) -> Time:
    if isinstance(index, pd.DatetimeIndex):
        index = index.tz_localize(None).to_period(period)
    if not isinstance(index, pd.PeriodIndex) or index.freqstr != period:
        raise SlrError(f"Periods of '{period}' are needed, but these are {index.dtype}.")
    return Time(np.where(index.isna(), np.nan, index.asi8), SECONDS_PER_DAY, period=period)


def _seconds(index: pd.Index) -> Array:
    per_second = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}[index.unit]
    whole, part = np.divmod(index.asi8, per_second)
    seconds: Array = whole + part / per_second
    seconds[index.isna()] = np.nan
    return seconds


def as_time(value: Value, like: Time | None = None, format: str = "ISO8601") -> Value:
    """Dates, or text that spells dates, in the unit of `like`. Numbers stay as they are."""
    if isinstance(value, Time):
        same = (
            like is None
            or like.is_span != value.is_span
            or (like.unit, like.zone, like.period) == (value.unit, value.zone, value.period)
        )
        return value if same else from_times(time_index(value), like)
    if not (isinstance(value, Factor) and is_categorical(value)):
        return value
    try:
        parsed = pd.to_datetime(
            list(value.levels), format=format, errors="coerce", utc=like is None
        )
    except (ValueError, re.PatternError) as error:
        raise SlrError(f"Cannot parse dates with format={format!r}: {error}") from None
    if parsed.hasnans:
        expected = "the form 2024-01-31" if format == "ISO8601" else f"format={format!r}"
        raise SlrError(
            f"'{value.levels[parsed.isna().argmax()]}' is not a date in {expected}. Pass format= to"
            ' as.Date(), such as format="%d/%m/%Y" for 31/01/2024.'
        )
    times = from_times(parsed if like is not None else parsed.tz_localize(None), like)
    return replace(times, values=value.by_row(times.values, np.nan))


def _single(value: Value, name: str) -> Value:
    if stored(value).size != 1 or missing(value)[0]:
        raise SlrError(f"{name} must be a single value that is not NA.")
    return value


def one_number(value: Value | float | np.integer, name: str) -> float:
    if isinstance(value, int | float):
        return value
    if isinstance(value, np.integer):
        return int(value)
    return float(as_numbers(_single(value, name)).item())


def one_integer(value: Value | float, name: str, low: float = -1e15, high: float = 1e15) -> int:
    number = one_number(value, name)
    if not low <= number <= high:
        raise SlrError(
            f"{name} must lie between {low:,.0f} and {high:,.0f}, not {number_label(number)}."
        )
    return int(number)


def one_flag(value: Value | bool, name: str) -> bool:
    return bool(one_number(value, name))


def one_text(value: Value | str, name: str) -> str:
    return value if isinstance(value, str) else labels_of(_single(value, name))[0]
