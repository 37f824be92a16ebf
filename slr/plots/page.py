"""The page that par() has set up: its settings, and which of its panels comes next."""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.gridspec import GridSpec

LINE = 0.2  # R measures margins in lines of text, of this many inches

# Only what differs from the defaults.
settings: dict[str, object] = {}
# How many panels of each page are taken.
_filling: weakref.WeakKeyDictionary[Figure, int] = weakref.WeakKeyDictionary()


def numbers(name: str) -> tuple[float, ...]:
    return cast("tuple[float, ...]", settings.get(name, ()))


def shape() -> tuple[int, int]:
    rows, columns = numbers("mfrow") or numbers("mfcol") or (1, 1)
    return int(rows), int(columns)


def is_divided() -> bool:
    return shape() != (1, 1)


def turn() -> None:
    """The next plot starts a figure."""
    _filling.clear()


def new_figure(width: float, height: float, layout: str = "constrained") -> Figure:
    import matplotlib.pyplot as plt

    from slr.plots.figure import ShownOnce

    return plt.figure(FigureClass=ShownOnce, figsize=(width, height), layout=layout)


def next_panel() -> Axes:
    import matplotlib.pyplot as plt

    rows, columns = shape()
    figure = plt.gcf() if plt.get_fignums() else None
    if settings.pop("new", False) and figure is not None and figure.axes:
        return figure.add_subplot(figure.gca().get_subplotspec() or 111, facecolor="none")
    taken = 0 if figure is None or not figure.axes else _filling.get(figure, 0)
    if figure is not None and 0 < taken < rows * columns:
        grid = cast("GridSpec", figure.axes[0].get_gridspec())
    else:
        (figure, grid), taken = _new_page(rows, columns), 0
    _filling[figure] = taken + 1
    place = divmod(taken, rows)[::-1] if "mfcol" in settings else divmod(taken, columns)
    return figure.add_subplot(grid[place])


def _new_page(rows: int, columns: int) -> tuple[Figure, GridSpec]:
    width, height = (min(4.4 * columns, 14), min(3.7 * rows, 14)) if is_divided() else (6.0, 4.8)
    if "mar" not in settings and "oma" not in settings:
        figure = new_figure(width, height)  # matplotlib fits the margins to the labels
        return figure, figure.add_gridspec(rows, columns)
    below, left, above, right = (LINE * n for n in numbers("mar") or (3.1, 4.1, 2.1, 1.1))
    outer = [LINE * n for n in numbers("oma") or (0, 0, 0, 0)]
    # The figure grows where the margins would leave a panel less than an inch.
    across = max((width - outer[1] - outer[3]) / columns - left - right, 1)
    up = max((height - outer[0] - outer[2]) / rows - below - above, 1)
    width = (across + left + right) * columns + outer[1] + outer[3]
    height = (up + below + above) * rows + outer[0] + outer[2]
    figure = new_figure(width, height, "none")
    return figure, figure.add_gridspec(
        rows,
        columns,
        bottom=(outer[0] + below) / height,
        left=(outer[1] + left) / width,
        top=1 - (outer[2] + above) / height,
        right=1 - (outer[3] + right) / width,
        wspace=(left + right) / across,
        hspace=(below + above) / up,
    )
