"""What car's plots share: the grid, the smoother, and the `id` argument that names points."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from slr.arrays import Array
from slr.columns.coercion import as_numbers, one_number
from slr.columns.convert import ColumnLike, to_value
from slr.design.frame import ModelData
from slr.errors import SlrError, listing
from slr.plots.canvas import figure_of, has_own_figure
from slr.plots.labels import font_for, heading, labels_in
from slr.plots.page import is_divided
from slr.plots.style import Style
from slr.results.containers import Table
from slr.results.pairing import get_row_labels
from slr.stats.local_fit import LoessOptions
from slr.stats.local_regression import Surface
from slr.stats.lowess import lowess, points_to_smooth

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from slr.plots.canvas import Panels

# True, False, or R's list(n = 3, labels = ...).
type Id = bool | Mapping[str, ColumnLike]
# True, False, or R's list(span = 0.5).
type Smoothing = bool | Mapping[str, float]


class Naming(NamedTuple):
    n: int
    labels: pd.Index

    @classmethod
    def of(cls, id: Id, rows: ModelData | pd.Index) -> Naming:
        """`rows` is the frame whose rows the points are, or else their usual labels."""
        labels = rows.labels if isinstance(rows, ModelData) else rows
        if isinstance(id, bool):
            return cls(2 * id, labels)
        if unknown := sorted(set(id.keys()) - {"n", "labels"}):
            raise SlrError(f"id takes 'n' and 'labels', not {listing(unknown)}.")
        if "labels" in id:
            given = pd.Index(labels_in(id["labels"]))
            if isinstance(rows, ModelData):
                given = given[rows.places_in(len(given), get_row_labels(id["labels"]), "labels")]
            if len(given) != len(labels):
                raise SlrError(f"There are {len(labels)} points, but {len(given)} labels.")
            labels = given
        return cls(whole_number("n", id.get("n", 2), 0), labels)


class QuietTable(Table):
    """One that R returns without printing. It takes one line at a prompt; print() gives it all."""

    @property
    def _constructor(self) -> type[Table]:
        return Table

    def __repr__(self) -> str:
        return f"<Table: {', '.join(self.columns)}>"


def whole_number(name: str, given: object, least: int) -> int:
    value = to_value(given)
    is_one = isinstance(value, np.ndarray) and len(value) == 1
    number = float(as_numbers(value)[0]) if is_one else np.nan
    if not number >= least or number % 1:
        raise SlrError(f"{name} must be a whole number, {least} or more, not {given!r}.")
    return int(number)


def draw_grid(ax: Axes, grid: bool) -> None:
    if grid:
        ax.grid(color="0.88", linewidth=0.6)
        ax.set_axisbelow(True)


def span_of(smooth: Smoothing) -> float | None:
    """None for no smooth."""
    if isinstance(smooth, bool):
        return 2 / 3 if smooth else None
    if set(smooth.keys()) <= {"span"}:
        span = one_number(to_value(smooth.get("span", 2 / 3)), "span")
        if 0 < span <= 1:
            return span
    raise SlrError(
        f'smooth must be True, False, or a span up to 1 as in {{"span": 0.5}}, not {smooth!r}.'
    )


def loess_line(x: Array, y: Array, span: float) -> tuple[Array, Array]:
    """car's smooth. Where x has too few distinct values for loess, lowess stands in."""
    x, y = points_to_smooth(x, y)
    try:
        surface = Surface(x[:, None], y, np.ones(len(y)), LoessOptions(span, 1, "symmetric"))
        across = np.linspace(x[0], x[-1], 50)
        return across, surface.predict(across[:, None])[0]
    except SlrError:
        return lowess(x, y, span)


def take_title(style: Style, usual: str, ax: Panels | None) -> str:
    """The title for all the panels. They keep it only if they share their page."""
    title = heading(style.main) or usual
    style.main = style.main if ax is None and is_divided() else None
    return title


def titled_figure(axes: list[Axes], title: str, ax: Panels | None) -> Figure:
    if title and has_own_figure(ax):
        axes[0].figure.suptitle(title, **font_for(title))
    return figure_of(axes[0])
