"""A table of marginal means as the emmeans package prints it."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from slr.arrays import Array, quietly
from slr.printing.cells import cell_texts, holds_text
from slr.printing.layout import matrix_lines
from slr.printing.numbers import (
    format_numbers,
    round_decimals,
    round_significant,
    special_text,
    zap_small,
)
from slr.printing.text import pad_right, text_width


def means_lines(
    table: pd.DataFrame, name: str, by: Sequence[str], families: Sequence[Array], digits: int | None
) -> list[str]:
    """A block for each family of rows. `name` heads the estimates."""
    estimates = table[name].to_numpy()
    digits = digits or _telling_digits(estimates, table["SE"].to_numpy())
    columns = {str(title): _cells(str(title), column, digits) for title, column in table.items()}
    for i in np.flatnonzero(np.isnan(estimates)):
        columns[name][i] = "nonEst"
    headings = {title: columns.pop(title) for title in by}
    titles = []
    for title, cells in columns.items():
        if holds_text(table[title]) or table[title].dtype.kind == "b":
            width = max(map(text_width, [title, *cells]))
            title, *cells[:] = (pad_right(text, width) for text in [title, *cells])
        titles.append(title)
    lines = []
    for rows in families:
        if by:
            lines += [
                ", ".join(f"{key} = {cells[rows[0]]}" for key, cells in headings.items()) + ":"
            ]
        own = [[cells[i] for i in rows] for cells in columns.values()]
        lines += [*matrix_lines([""] * len(rows), titles, own), ""]
    return lines


@quietly
def _telling_digits(estimates: Array, errors: Array) -> int:
    """Enough to tell the ends of each estimate's interval apart, and at least three."""
    widths = 4 * errors / (np.abs(estimates) + 2 * errors)
    return max(3, round(1.51 - math.log10(widths[widths > 1e-8].min(initial=1))))


def _cells(title: str, column: pd.Series, digits: int) -> list[str]:
    if column.dtype.kind == "b":
        return [cell.rjust(4 if column.all() else 5) for cell in cell_texts(column)]
    if column.dtype.kind not in "fiu":
        return cell_texts(column)
    values = column.to_numpy(float)
    if title == "p.value":
        return ["NA" if p != p else "<0.0001" if p < 1e-4 else f"{p:.4f}" for p in values.tolist()]
    if title in ("t.ratio", "z.ratio"):
        rounded = (round_decimals(values, 3) + 0.0).tolist()
        cells = [f"{t:.3f}" if math.isfinite(t) else special_text(t) for t in rounded]
        width = max(map(len, cells))
        return [cell.rjust(width) for cell in cells]
    if title == "SE":
        values = round_significant(zap_small(values, 7), 3)
    return format_numbers(
        round_decimals(values, 2) if title == "df" else zap_small(values, 7), digits
    )
