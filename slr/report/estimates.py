"""A single estimate in running text or in a table of models."""

import math

from slr.errors import SlrError
from slr.printing.numbers import special_text


def estimate_text(value: float, decimals: int) -> str:
    """To fixed decimals, unless that would hide a number that is not zero."""
    if not 0 <= decimals <= 50:
        raise SlrError(f"digits must lie between 0 and 50, not {decimals!r}.")
    decimals = int(decimals)
    if not math.isfinite(value):
        return special_text(value)
    if value and (abs(value) < 10.0**-decimals or abs(value) >= 1e15):
        return f"{value:.{max(decimals, 1)}g}"
    return f"{value + 0.0:.{decimals}f}"
