"""Tables of estimates and tests, with their p-values, stars and legend."""

import math
from collections.abc import Sequence

import numpy as np

from slr.arrays import Array
from slr.printing.layout import matrix_lines
from slr.printing.numbers import (
    format_numbers,
    format_p_values,
    round_decimals,
    special_text,
    zap_small,
)
from slr.settings import settings

LEGEND = "0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1"
_MARKS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))


def stars(p: float) -> str:
    for level, mark in _MARKS:
        if p <= level:
            return mark
    return ""


def table_digits(digits: int | None, fewer: int) -> int:
    """R prints statistical tables with `fewer` digits than other numbers, but at least three."""
    return digits or max(3, settings.digits - fewer)


def statistics_lines(
    row_names: Sequence[str],
    column_names: Sequence[str],
    values: Array,
    roles: str,
    digits: int,
    missing: str = "NA",
    with_stars: bool = True,
) -> list[str]:
    """Lay out `values`, where `roles` has a letter for each column.

    e: an estimate or standard error; these share their decimals.  t: a test statistic.
    p: the p-value, which comes last.  z: any other number, with mere noise shown as 0.
    """
    test_digits = max(1, min(5, digits - 1))
    numbers: list[list[float]] = values.T.tolist()
    estimates = estimate_texts(values[:, : roles.count("e")], digits) if "e" in roles else []
    columns = []
    for j, role in enumerate(roles):
        if role == "e":
            texts = estimates[j]
        elif role == "t":
            texts = format_numbers(round_decimals(values[:, j], test_digits), digits)
        elif role == "p":
            texts = format_p_values(numbers[j], test_digits)
        else:
            numbers[j] = zap_small(values[:, j], digits).tolist()
            texts = format_numbers(numbers[j], digits)
        columns.append(texts)
    _reveal_false_zeros(columns, numbers, roles, digits)
    if np.isnan(values).any():
        for texts, column in zip(columns, numbers):
            for i, value in enumerate(column):
                if value != value:
                    texts[i] = "NaN" if special_text(value) == "NaN" else missing
    with_stars = with_stars and settings.show_signif_stars
    if roles.endswith("p") and with_stars and any(p < 0.1 for p in numbers[-1]):
        marks = [stars(p) or " " for p in numbers[-1]]
        width = max(map(len, marks))
        columns.append([mark.ljust(width) for mark in marks])
        return [*matrix_lines(row_names, [*column_names, ""], columns), "---", *_legend()]
    return matrix_lines(row_names, column_names, columns)


def _legend() -> list[str]:
    if settings.width >= len(LEGEND) + 17:
        return [f"Signif. codes:  {LEGEND}"]
    return ["Signif. codes:  ", LEGEND]


def estimate_texts(values: Array, digits: int) -> list[list[str]]:
    flat = values.ravel(order="F")
    smallest = min((abs(v) for v in flat.tolist() if 0 < abs(v) < math.inf), default=1.0)
    decimals = max(1, digits - 1 - math.floor(math.log10(smallest)))
    texts, count = format_numbers(round_decimals(flat, decimals), digits), len(values)
    return [texts[j * count : (j + 1) * count] for j in range(values.shape[1])]


def _reveal_false_zeros(
    columns: list[list[str]], numbers: list[list[float]], roles: str, digits: int
) -> None:
    """A number that is not zero must not print as zero."""
    hidden = [
        (j, i)
        for j, role in enumerate(roles)
        if role in "ez"
        for i, text in enumerate(columns[j])
        if not text.strip(" -.0") and numbers[j][i] != 0
    ]
    if hidden:
        texts = format_numbers([numbers[j][i] for j, i in hidden], max(1, digits - 1))
        for (j, i), text in zip(hidden, texts):
            columns[j][i] = text
