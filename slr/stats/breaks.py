"""The bins of a histogram: how many, where they end, and what falls in each."""

import math

import numpy as np

from slr.arrays import Array
from slr.errors import SlrError, choose
from slr.printing.numbers import round_significant

# How much R's pretty() favours each larger multiple of a power of ten over the one before.
_BIASES = {2: 1.5, 5: 2.75, 10: 1.5}


def pretty(low: float, high: float, count: int) -> Array:
    """About `count` equal intervals between round numbers that cover `low` to `high`."""
    size = max(abs(low), abs(high))
    if high - low > 1e-14 * size * count:
        wanted = (high - low) / count
    else:  # a single value gets an interval that suits its size
        wanted = 0.75 * (min(size, 9 + size / 10) or 1)
    unit = power = 10.0 ** math.floor(math.log10(wanted))
    for multiple, bias in _BIASES.items():
        if multiple * power - wanted < bias * (wanted - unit):
            unit = multiple * power
    first, last = math.floor(low / unit + 1e-10), math.ceil(high / unit - 1e-10)
    if first == last:
        first, last = (first - 1, last) if first >= 0 else (first, last + 1)
    return np.linspace(first * unit, last * unit, last - first + 1)


def bin_count(values: Array, rule: str) -> int:
    name = choose("breaks", rule.lower(), ["sturges", "scott", "fd", "freedman-diaconis"])
    if name == "sturges":
        return math.ceil(math.log2(len(values)) + 1)
    if not np.ptp(values):
        return 1
    width = 3.5 * values.std(ddof=1)
    if name != "scott":
        # R takes the quartiles to five digits. Where ties make them equal, go further out.
        rounded = round_significant(values, 5)
        for tail in 0.5 ** np.arange(2, 10):
            if spread := np.ptp(np.quantile(rounded, [tail, 1 - tail])):
                width = spread / (1 - 2 * tail)
                break
    return math.ceil(float(np.ptp(values) / width * len(values) ** (1 / 3)))


def bin_counts(values: Array, breaks: Array, right: bool, include_lowest: bool) -> Array:
    # A value that misses a break only by rounding counts as on it.
    nudges = np.full(len(breaks), 1e-7 * np.median(np.diff(breaks)) * (1 if right else -1))
    if include_lowest:
        nudges[0 if right else -1] *= -1
    bins = np.searchsorted(breaks + nudges, values, "left" if right else "right")
    counts = np.bincount(bins, minlength=len(breaks) + 1)
    if counts[0] or counts[-1]:
        raise SlrError(
            f"The breaks, from {breaks[0]:g} to {breaks[-1]:g}, leave out some of x, which runs"
            f" from {values.min():g} to {values.max():g}. Widen them."
        )
    return counts[1:-1]
