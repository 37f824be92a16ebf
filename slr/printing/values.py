"""Whole vectors and tables as R prints them at its prompt."""

import re

import numpy as np
import pandas as pd

from slr.printing.cells import cell_texts, holds_text, label_texts
from slr.printing.layout import matrix_lines, named_vector_lines, vector_lines
from slr.printing.text import text_width
from slr.settings import settings

# Output of more than `most` cells is cut down to this many.
_SHORTENED = 100
_POSITION = re.compile(r" *\[(\d+,|,\d+)\]")


def _omitted(count: int, unit: str) -> list[str]:
    return [f" [ omitted {count} {unit} ]"] if count else []


def series_lines(values: pd.Series, named: bool, most: int, digits: int | None = None) -> list[str]:
    shown = values if len(values) <= most else values.iloc[:_SHORTENED]
    is_factor = isinstance(values.dtype, pd.CategoricalDtype)
    if len(shown) == 0:
        kinds = {"b": "logical", "i": "integer", "f": "numeric"}
        kind = "factor" if is_factor else kinds.get(values.dtype.kind, "character")
        lines = [f"{'named ' if named else ''}{kind}(0)"]
    elif named:
        lines = named_vector_lines(label_texts(shown.index), cell_texts(shown, digits, quote=True))
    else:
        lines = vector_lines(cell_texts(shown, digits, quote=True), right=not holds_text(shown))
    lines += _omitted(len(values) - len(shown), "entries")
    return [*lines, _levels_line(values.dtype)] if is_factor else lines


def _levels_line(dtype: pd.CategoricalDtype) -> str:
    levels = label_texts(dtype.categories)
    separator = " < " if dtype.ordered else " "
    room = settings.width - 16
    ends = np.cumsum([text_width(level) + len(separator) for level in levels])
    if len(levels) <= 1 or ends[-1] <= room:
        return "Levels: " + separator.join(levels)
    fitting = max(1, int(np.searchsorted(ends, room, side="right")))
    shown = [*levels[: fitting - 1], "...", levels[-1]] if fitting > 1 else [levels[0], "..."]
    return f"{len(levels)} Levels: " + separator.join(shown)


def frame_lines(
    frame: pd.DataFrame, most: int, digits: int | None = None, as_is: bool = False
) -> list[str]:
    rows, width = frame.shape
    if width == 0:
        return [f"data frame with 0 columns and {rows} rows"]
    if rows == 0:
        header = vector_lines(label_texts(frame.columns), right=False)
        return [*header, "<0 rows> (or 0-length row.names)"]
    shown = frame if rows * width <= most else frame.iloc[: max(5, _SHORTENED // width)]
    columns = [
        _as_is_texts(column) if as_is and str(name).startswith("I(") else cell_texts(column, digits)
        for name, column in shown.items()
    ]
    lines = matrix_lines(label_texts(shown.index), label_texts(shown.columns), columns)
    return lines + _omitted(rows - len(shown), "rows")


def _as_is_texts(column: pd.Series) -> list[str]:
    return [text if len(text) <= 12 else text[:8] + "...." for text in label_texts(column.tolist())]


def position_labels(count: int, axis: int) -> list[str]:
    """How R labels the rows or columns of a matrix that has no names."""
    opening, closing, width = ("[,", "]", 0) if axis else ("[", ",]", len(str(count)) + 3)
    labels = [f"{opening}{i}{closing}".rjust(width) for i in range(1, min(count, 999) + 1)]
    if count > 999:  # joining two texts is several times quicker than formatting a number
        starts = [f"{opening}{i}".rjust(width - 5) for i in range(1, count // 1000 + 1)]
        ends = [f"{i:03}{closing}" for i in range(1000)]
        labels += [start + end for start in starts for end in ends[: count - 999]]
        del labels[count:]
    return labels


def is_position_labels(labels: pd.Index) -> bool:
    """Return whether `labels` came from `position_labels`."""
    first = labels[0] if labels.dtype.kind == "O" and len(labels) else None
    return isinstance(first, str) and _POSITION.fullmatch(first) is not None


def array_lines(values: object, most: int, digits: int | None = None) -> list[str]:
    if isinstance(values, np.ndarray) and values.ndim == 2:
        rows, columns = (position_labels(values.shape[axis], axis) for axis in (0, 1))
        return frame_lines(pd.DataFrame(np.asarray(values), rows, columns), most, digits)
    flat = np.asarray(values).ravel() if isinstance(values, np.ndarray) else values
    return series_lines(pd.Series(flat), False, most, digits)
