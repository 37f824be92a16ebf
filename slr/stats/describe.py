"""summary() of a vector, a factor or a data frame."""

from dataclasses import replace

import numpy as np
import pandas as pd

from slr.columns.coercion import as_numbers, time_index
from slr.columns.convert import to_value
from slr.columns.quantiles import quantiles
from slr.columns.source import Source
from slr.columns.values import SECONDS_PER_DAY, Factor, Matrix, Time, Value
from slr.printing.cells import cell_texts, label_texts
from slr.printing.layout import matrix_lines, named_vector_lines
from slr.printing.numbers import UNDEFINED, format_numbers, zap_small
from slr.printing.statistics import table_digits
from slr.printing.text import pad_right, quoted, text_width
from slr.results.containers import Vector
from slr.results.records import Fields

_FIGURES = ["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max."]
_MISSING = "NA's"


class Description(Vector):
    """The summary of one column."""

    def cells(self, digits: int) -> list[str]:
        if self.dtype.kind != "f":
            return cell_texts(self)
        count = len(self) - 1 if _MISSING in self.index else len(self)
        # As in R, the count of missing values has a say in what is small enough to show as 0.
        figures = zap_small(self.to_numpy(), digits + 4)[:count]
        return [*format_numbers(figures, digits), *(f"{n:.0f}" for n in self.iloc[count:])]

    def lines(self, digits: int | None = None) -> list[str]:
        cells = self.cells(table_digits(digits, 3))
        are_times = self.dtype.kind not in "fi" and self.index[0] == _FIGURES[0]
        return named_vector_lines(
            label_texts(self.index), list(map(quoted, cells)) if are_times else cells
        )


def describe_column(value: Value, most_levels: int) -> Description:
    if isinstance(value, Factor):
        return Description(_count_levels(value, most_levels))
    numbers = as_numbers(value).ravel()
    present = numbers[~np.isnan(numbers)]
    mean = present.mean() if len(present) else UNDEFINED
    figures = np.insert(quantiles(present), 3, mean)
    if isinstance(value, Time) and not value.is_span:
        times = time_index(replace(value, values=figures))
        figures = times.strftime(
            "%Y-%m-%d" if value.unit == SECONDS_PER_DAY else "%Y-%m-%d %H:%M:%S"
        )
    absent = {_MISSING: len(numbers) - len(present)} if len(present) < len(numbers) else {}
    return Description({**dict(zip(_FIGURES, figures)), **absent})


def _count_levels(value: Factor, most: int) -> dict[str, int | str]:
    if value.kind == "text":
        return {"Length": len(value), "Class": "character", "Mode": "character"}
    absent, *counts = np.bincount(
        value.codes.astype(np.intp) + 1, minlength=len(value.levels) + 1
    ).tolist()
    tally: dict[str, int] = dict(zip(value.levels, counts))
    last = {_MISSING: absent} if absent else {}
    if value.kind == "logical":
        return {"Mode": "logical", **{level: n for level, n in tally.items() if n}, **last}
    room = most - len(last)
    if len(tally) > room:
        ranked = sorted(tally.items(), key=lambda item: -item[1])
        tally = dict(ranked[: room - 1])
        tally["(Other)"] = sum(count for _, count in ranked[room - 1 :])
    return {**tally, **last}


def _columns_of(name: str, value: Value) -> dict[str, Value]:
    if not isinstance(value, Matrix):
        return {name: value}
    parts = value.names or [f"V{j + 1}" for j in range(value.values.shape[1])]
    return {f"{name}.{part}": column for part, column in zip(parts, value.values.T)}


class FrameDescription(Fields[Description]):
    """The summary of a data frame: a field for each column."""

    def __init__(self, frame: object, most_levels: int) -> None:
        source = Source(frame)
        super().__init__(
            {
                label: describe_column(value, most_levels)
                for name in source.names
                for label, value in _columns_of(name, to_value(source.column(name))).items()
            }
        )

    def table(self) -> pd.DataFrame:
        return self._cells(None).rename(columns=str.strip)

    def _cells(self, digits: int | None) -> pd.DataFrame:
        columns = {}
        for name in self:
            described = self._field(name)
            cells, labels = described.cells(table_digits(digits, 3)), label_texts(described.index)
            margin, width = max(map(text_width, labels), default=0), max(map(len, cells), default=0)
            align = str.rjust if described.dtype.kind == "i" else str.ljust
            heading = " " * int(max(0, margin - text_width(name) / 2)) + name
            columns[heading] = pd.Series(
                [f"{pad_right(a, margin)}:{align(b, width)}  " for a, b in zip(labels, cells)],
                dtype=object,
            )
        return pd.DataFrame(columns).fillna("")

    def lines(self, digits: int | None = None) -> list[str]:
        table = self._cells(digits)
        return matrix_lines(
            [""] * len(table), list(table), table.to_numpy().T.tolist(), right=False
        )
