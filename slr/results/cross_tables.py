"""R's tables, which print the names of their factors as headings."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from slr.printing.cells import cell_texts, label_texts
from slr.printing.layout import matrix_lines
from slr.printing.text import printable, text_width
from slr.results.containers import Table, Vector
from slr.results.display import MOST_CELLS
from slr.results.factor_array import FactorArray


class Counts(Vector):
    """A table of one factor."""

    @property
    def _constructor(self) -> type[Vector]:
        return Counts

    def lines(self, digits: int | None = None) -> list[str]:
        if self.empty:
            return ["< table of extent 0 >"]
        heading = [] if self.index.name is None else [printable(str(self.index.name))]
        return heading + super().lines(digits)


class CrossTable(Table):
    """A table of two factors. Unlike a matrix's, all its numbers share one format."""

    def lines(self, digits: int | None = None) -> list[str]:
        if self.empty or self.size > MOST_CELLS or self.index.name is None:
            return super().lines(digits)
        corner, across = (str(axis.name or "") for axis in self.axes)
        rows, names = map(label_texts, self.axes)
        return headed_lines(corner, rows, across, names, self._cell_columns(digits))

    def _cell_columns(self, digits: int | None) -> list[list[str]]:
        cells = cell_texts(pd.Series(self.to_numpy().ravel(order="F")), digits)
        count, width = len(self), max(map(len, cells))
        cells = [cell.rjust(width) for cell in cells]
        return [cells[start : start + count] for start in range(0, len(cells), count)]


def headed_lines(
    corner: str,
    row_names: Sequence[str],
    across: str,
    column_names: Sequence[str],
    columns: Sequence[Sequence[str]],
    right: bool = True,
) -> list[str]:
    """A matrix of texts, with the name of the factor down its side and of the one across it."""
    corner = printable(corner)
    indent = max(2, text_width(corner) - max(map(text_width, row_names)))
    rows = [" " * indent + name for name in row_names]
    lines = matrix_lines(rows, column_names, columns, right, corner=corner)
    heading = " " * max(map(text_width, rows)) + printable(across)
    height = len(rows) + 1
    panels = range(0, len(lines), height)
    return [line for start in panels for line in (heading, *lines[start : start + height])]


def long_form(table: Counts | CrossTable) -> dict[str, object]:
    """The columns of a frame with a row for each cell."""
    places = np.unravel_index(np.arange(table.size), table.shape, order="F")
    columns: dict[str, object] = {
        axis.name or f"Var{i + 1}": FactorArray.from_codes(codes, label_texts(axis))
        for i, (axis, codes) in enumerate(zip(table.axes, places))
    }
    return columns | {"Freq": table.to_numpy().ravel(order="F")}


class HeadedMatrix(CrossTable):
    """A matrix with a table's headings. Each column has a format of its own."""

    def _cell_columns(self, digits: int | None) -> list[list[str]]:
        return [cell_texts(column, digits) for _, column in self.items()]
