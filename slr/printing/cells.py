"""One column of any pandas or numpy type, as the text of its cells."""

import math
from collections.abc import Iterable

import numpy as np
import pandas as pd

from slr.printing.numbers import format_numbers, number_label
from slr.printing.text import quoted

_NUMERIC = ("floating", "mixed-integer-float", "decimal")


def label_text(label: object) -> str:
    """A row label, column name or level as text."""
    if isinstance(label, str):
        return label
    if isinstance(label, float):
        return number_label(label)
    if isinstance(label, bool | np.bool_):
        return "TRUE" if label else "FALSE"
    if isinstance(label, np.floating):  # a single-precision 0.1 is still called 0.1
        return number_label(float(str(label)))
    if isinstance(label, tuple):
        return ".".join(map(label_text, label))
    if isinstance(label, pd.Timestamp):
        return _time_texts([label])[0]
    return str(label)


def label_texts(labels: Iterable[object]) -> list[str]:
    if isinstance(labels, pd.Index):
        if labels.dtype.kind in "iu":
            return list(map(str, labels.tolist()))
        labels = labels.tolist()
    return [label if type(label) is str else label_text(label) for label in labels]


def _time_texts(times: Iterable[object]) -> list[str]:
    index = pd.DatetimeIndex(times)
    at_midnight = (index.dropna() == index.dropna().normalize()).all()
    return list(index.strftime("%Y-%m-%d" if at_midnight else "%Y-%m-%d %H:%M:%S").fillna("<NA>"))


def holds_text(values: pd.Series) -> bool:
    return pd.api.types.infer_dtype(values) not in (*_NUMERIC, "integer", "boolean")


def cell_texts(values: pd.Series, digits: int | None = None, quote: bool = False) -> list[str]:
    kind = pd.api.types.infer_dtype(values)
    if kind in _NUMERIC:
        if isinstance(values.dtype, np.dtype) and values.dtype.kind == "f":
            return format_numbers(values.to_numpy(), digits)
        return format_numbers([math.nan if pd.isna(v) else float(v) for v in values], digits)
    if values.dtype.kind == "M":
        return [quoted(text) if quote else text for text in _time_texts(values)]
    is_text = holds_text(values)
    absent = "<NA>" if is_text and (not quote or kind == "categorical") else "NA"
    quote = quote and is_text and kind != "categorical"

    def text_of(value: object) -> str:
        return quoted(label_text(value)) if quote else label_text(value)

    return [
        absent if missing else text_of(value)
        for value, missing in zip(values.tolist(), values.isna().tolist())
    ]
