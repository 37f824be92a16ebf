"""Numbers as R writes them.

A set of numbers shares one format: the fewest decimals that show each of them to `digits`
significant digits, in fixed notation unless scientific notation is narrower.
"""

import math
import struct
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from slr.arrays import EPSILON, Array
from slr.settings import settings

# To pandas every NaN is a missing value, which R prints as NA. This one, marked by a bit that
# copying preserves, is an undefined result such as 0/0, which R prints as NaN.
_UNDEFINED_BYTES = struct.pack("<Q", 0x7FF8_0000_0000_0001)
UNDEFINED: float = struct.unpack("<d", _UNDEFINED_BYTES)[0]


def mark_undefined(values: ArrayLike) -> Array:
    return np.where(np.isnan(np.asarray(values)), UNDEFINED, values)


def special_text(value: float) -> str:
    if value == value:
        return "Inf" if value > 0 else "-Inf"
    return "NaN" if struct.pack("<d", value) == _UNDEFINED_BYTES else "NA"


def format_numbers(values: Iterable[float], digits: int | None = None) -> list[str]:
    """The numbers in one common format and width."""
    numbers = values.tolist() if isinstance(values, np.ndarray) else list(values)
    finite = [value for value in numbers if math.isfinite(value)]
    style, width = _common_style(finite, digits or settings.digits)
    # Adding zero turns -0.0 into 0.0.
    texts = [style % (v + 0.0) if math.isfinite(v) else special_text(v) for v in numbers]
    width = max([width, *map(len, texts)])
    return [text.rjust(width) for text in texts]


def format_number(value: float, digits: int | None = None) -> str:
    return format_numbers([value], digits)[0].lstrip()


def _common_style(numbers: list[float], digits: int) -> tuple[str, int]:
    scientific = f"%.{digits - 1}e"
    whole_width = most_digits = 1
    decimals = sign_width = 0
    exponent_width = 4
    for number in numbers:
        mantissa, _, power = (scientific % abs(number)).partition("e")
        exponent = int(power)
        needed = len(mantissa.rstrip("0")) - 1 or 1
        if needed > most_digits:
            most_digits = needed
        if needed - exponent - 1 > decimals:
            decimals = needed - exponent - 1
        if len(power) > 3:
            exponent_width = 5
        whole = exponent + 1 if exponent > 0 else 1
        # 9996 to three digits is 1e+04, yet in fixed notation it stays four wide.
        is_round = needed == 1 and 0 < exponent < 23
        if is_round and abs(number) < 10.0**exponent - 0.5 / 10.0 ** max(digits - exponent, 0):
            whole -= 1
        if number < 0:
            sign_width = 1
            whole += 1
        if whole > whole_width:
            whole_width = whole
    # Each has a decimal point only if digits follow it.
    fixed_width = whole_width + 1 + decimals if decimals else whole_width
    mantissa_width = most_digits + 1 if most_digits > 1 else 1
    scientific_width = sign_width + mantissa_width + exponent_width
    if fixed_width <= scientific_width + settings.scipen:
        return f"%.{decimals}f", fixed_width
    return f"%.{most_digits - 1}e", scientific_width


def format_general(value: float, digits: int) -> str:
    """C's %g, which R uses for the figures under a summary. Short ones are padded."""
    return (f"{value:.{digits}g}" if math.isfinite(value) else special_text(value)).rjust(
        digits + 1
    )


def round_decimals(values: ArrayLike, decimals: int = 0) -> Array:
    """R's round(): the nearer of the two neighbouring decimals as doubles, ties to even."""
    numbers: Array = np.asarray(values, dtype=float)
    if decimals > 308:
        return numbers
    scale = 10.0 ** max(decimals, -308)
    with np.errstate(all="ignore"):
        scaled = numbers * scale
        steps = np.floor(scaled)
        below, above = steps / scale, np.ceil(scaled) / scale
        up, down = above - numbers, numbers - below
        nearest = np.where((up < down) | ((up == down) & (steps % 2 == 1)), above, below)
    return np.where(np.abs(scaled) < 1e15, nearest, numbers)


def round_significant(values: ArrayLike, digits: int) -> Array:
    numbers = np.asarray(values, dtype=float)
    with np.errstate(all="ignore"):
        power = max(digits, 1) - 1 - np.floor(np.log10(np.abs(numbers)))
        scale = 10.0 ** np.abs(power)
        scaled_up, scaled_down = np.rint(numbers * scale) / scale, np.rint(numbers / scale) * scale
    return np.where(np.isfinite(scale), np.where(power >= 0, scaled_up, scaled_down), numbers)


def zap_small(values: ArrayLike, digits: int) -> Array:
    """Round so that the largest value keeps about `digits` digits and mere noise becomes 0."""
    numbers: Array = np.asarray(values, dtype=float)
    largest = max((abs(v) for v in numbers.ravel().tolist() if math.isfinite(v)), default=0.0)
    if largest == 0:
        return numbers
    return round_decimals(numbers, math.floor(max(0, digits - math.log10(largest)) + 0.5))


def format_p_values(values: Iterable[float], digits: int) -> list[str]:
    """Large and small p-values each share a format; those below rounding error become a bound."""
    numbers = list(values)
    texts = ["NA"] * len(numbers)
    smallest_fixed = 1e-4 if digits > 1 else 1e-3
    widest = 0
    for low, high in ((smallest_fixed, math.inf), (EPSILON, smallest_fixed)):
        group = [i for i, p in enumerate(numbers) if low <= p < high]
        if group:
            for i, text in zip(group, format_numbers([numbers[i] for i in group], digits)):
                texts[i] = text
            widest = max(widest, len(texts[group[0]]))
    tiny = [i for i, p in enumerate(numbers) if p < EPSILON]
    if tiny:
        shown = max(1, digits - 2)
        if widest and shown + 6 > widest:
            shown = max(1, widest - 7)
        bound = ("<" if shown == 1 and widest <= 6 else "< ") + format_number(EPSILON, shown)
        for i in tiny:
            texts[i] = bound
    return texts


def format_percents(fractions: Iterable[float]) -> list[str]:
    """The labels of a confidence interval, such as '2.5 %'."""
    percents = [100 * fraction for fraction in fractions]
    decimals = max(
        len(np.format_float_positional(p, 3, fractional=False).split(".")[1].rstrip("0"))
        for p in percents
    )
    return [f"{percent:.{decimals}f} %" for percent in percents]


def number_label(value: float) -> str:
    """A number as R turns it into text: a level's name, or a constant in a term's label."""
    # Names must not depend on the settings for printing, so this picks its own notation.
    if not math.isfinite(value):
        return special_text(value)
    if 1e-3 <= abs(value) < 1e5:
        return f"{value:.15g}"
    rounded = float(f"{value:.15g}") + 0.0
    scientific = np.format_float_scientific(rounded, trim="-")
    fixed = f"{value:.0f}" if abs(value) >= 1e15 else np.format_float_positional(rounded, trim="-")
    return fixed if len(fixed) <= len(scientific) else scientific
