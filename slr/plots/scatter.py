"""One variable against another: points, lines, spikes or boxes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Unpack

import numpy as np

from slr.arrays import Array
from slr.columns.coercion import as_numbers, parse_numbers
from slr.columns.convert import to_value
from slr.columns.values import Factor, Matrix, Time, Value
from slr.errors import SlrError, choose
from slr.plots.boxes import box_of, check_box_count, draw_boxes, split_by
from slr.plots.canvas import (
    draw_points,
    name_ticks,
)
from slr.plots.overplotting import MAX_UNMERGED_POINTS, accumulate_alpha, merge_points
from slr.plots.style import Line, Style
from slr.printing.cells import label_texts
from slr.results.cross_tables import Counts, CrossTable
from slr.results.records import Record

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis


def coordinates(value: Value) -> Array:
    """A factor stands at 1, 2, 3 and so on."""
    if isinstance(value, Matrix) and value.values.shape[1] > 1:
        raise SlrError("A matrix cannot go along one axis. Plot one of its columns.")
    if isinstance(value, Factor) and value.kind != "logical":
        return value.level_numbers()
    return as_numbers(value).ravel()


def xy_values(x: object, y: object, style: Style) -> tuple[Value, Value]:
    """Two vectors, one against its positions, or something that holds both, as a density does."""
    if y is None and isinstance(x, Record | Mapping) and {"x", "y"} <= set(x):
        x, y = x["x"], x["y"]
    if isinstance(x, CrossTable):
        raise SlrError("There is no plot for a table of two factors. Plot a row or column of it.")
    if y is None and isinstance(x, Counts):
        levels = label_texts(x.index)
        places = parse_numbers(levels)
        as_levels = Factor(np.arange(len(levels)), tuple(levels), "factor")
        return as_levels if np.isnan(places).any() else places, to_value(x)
    style.check_paired(x=x, y=y)
    up = to_value(x if y is None else y)
    if y is None and isinstance(up, Matrix) and up.values.shape[1] == 2:
        return up.values[:, 0], up.values[:, 1]
    return np.arange(1.0, len(up) + 1) if y is None else to_value(x), up


def mark_axis(axis: Axis, value: Value) -> None:
    """Dates read as dates but stay the fit's numbers, so that abline(fit) lands right."""
    if isinstance(value, Factor) and value.kind != "logical":
        name_ticks(axis, range(1, len(value.levels) + 1), value.levels)
    elif isinstance(value, Time) and not value.is_span:
        from slr.plots.dates import DateText, DateTicks

        axis.set_major_locator(DateTicks(value))
        axis.set_major_formatter(DateText(value))


def draw_xy(ax: Axes, x: Value, y: Value, style: Style, type: str = "p") -> None:
    if len(x) != len(y):
        raise SlrError(f"x and y must have the same length, not {len(x)} and {len(y)}.")
    kind = choose("type", type, ["p", "l", "b", "o", "h", "s", "S", "n"])
    across, up = coordinates(x), coordinates(y)
    if kind in "pbo":
        draw_points(ax, across, up, style)
    if kind in "lbo":
        ax.plot(across, up, **style.line())
    elif kind in "sS":
        ax.plot(across, up, drawstyle="steps-post" if kind == "s" else "steps-pre", **style.line())
    elif kind == "h":
        draw_spikes(ax, across, up, **style.line())
    elif kind == "n":
        ax.plot(across, up, linestyle="None")


def draw_spikes(ax: Axes, x: Array, y: Array, **line: Unpack[Line]) -> None:
    from matplotlib.colors import to_rgba

    color = to_rgba(line.get("color", "black"))
    if len(x) <= MAX_UNMERGED_POINTS:
        ax.vlines(x, 0, y, **line)
    elif color[3] < 1:
        indices, counts = merge_points(ax, x, y, Style(), marker_scale=0.5)
        spikes = ax.vlines(x[indices], 0, y[indices], rasterized=True, **line)
        spikes.set(color=accumulate_alpha(color, counts))
    else:
        # Of the spikes that share a sliver of the axis, only the highest and lowest show.
        slivers = np.nan_to_num(
            (x - np.nanmin(x)) / (np.nanmax(x) - np.nanmin(x) or 1) * 2000
        ).astype(np.intp)
        top, bottom = np.zeros(2001), np.zeros(2001)
        np.fmax.at(top, slivers, y)
        np.fmin.at(bottom, slivers, y)
        ax.vlines(np.linspace(np.nanmin(x), np.nanmax(x), 2001), bottom, top, **line)


def draw_relation(ax: Axes, x: Value, y: Value, style: Style, type: str = "p") -> None:
    if (
        isinstance(x, Factor)
        and x.kind != "logical"
        and not isinstance(y, Factor)
        and len(x) == len(y)
    ):
        check_box_count(len(x.levels))
        draw_boxes(ax, [box_of(values) for values in split_by(x, coordinates(y))], style)
    else:
        draw_xy(ax, x, y, style, type)
    mark_axis(ax.xaxis, x)
    mark_axis(ax.yaxis, y)
