"""Boxes and whiskers: their figures, and how they are drawn."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from slr.arrays import Array
from slr.columns.values import Factor
from slr.errors import SlrError
from slr.plots.canvas import draw_points
from slr.plots.style import Style, colour, nth

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_BOXES = 500


class Box(NamedTuple):
    stats: Array  # whisker, hinge, median, hinge, whisker
    n: int
    out: Array

    @property
    def notches(self) -> Array:
        reach = 1.58 * (self.stats[3] - self.stats[1]) / math.sqrt(self.n or 1)
        return np.array([self.stats[2] - reach, self.stats[2] + reach])


def check_box_count(count: int) -> None:
    if count > _MOST_BOXES:
        raise SlrError(
            f"A plot has room for at most {_MOST_BOXES} boxes, not {count:,}. Pick some groups,"
            " or draw a numeric variable as points."
        )


def split_by(groups: Factor, y: Array) -> list[Array]:
    order = np.argsort(groups.codes, kind="stable")
    starts = np.searchsorted(groups.codes[order], np.arange(len(groups.levels)))
    return np.split(y[order], starts)[1:]  # the first part has no group


def box_of(values: Array, reach: float = 1.5) -> Box:
    """Whiskers go at most `reach` boxes beyond the box or, with 0, to the extremes."""
    values = values[~np.isnan(values)]
    if not len(values):
        return Box(np.full(5, np.nan), 0, values)
    # Tukey's hinges: the medians of the two halves.
    ordered, half = np.sort(values), (len(values) + 1) // 2
    low, high = float(np.median(ordered[:half])), float(np.median(ordered[-half:]))
    most = reach * (high - low) if reach else math.inf
    beyond = (values < low - most) | (values > high + most)
    inside = values[~beyond]
    stats = np.array([inside.min(), low, np.median(ordered), high, inside.max()])
    return Box(stats, len(values), values[beyond])


def draw_boxes(
    ax: Axes,
    boxes: Sequence[Box],
    style: Style,
    *,
    at: Array | None = None,
    widths: Array | None = None,
    border: object = 1,
    notch: bool = False,
    horizontal: bool = False,
) -> None:
    import matplotlib as mpl

    check_box_count(len(boxes))
    # matplotlib 3.10 renamed this argument.
    turned: dict[str, object] = {"orientation": "horizontal"}
    if mpl.__version_info__ < (3, 10):
        turned = {"vert": False}
    for k, box in enumerate(boxes):
        if not box.n:
            continue
        place, edge = k + 1 if at is None else at[k], colour(nth(border, k))
        names = ["whislo", "q1", "med", "q3", "whishi", "cilo", "cihi"]
        line = {"color": edge, "linewidth": style.line(k)["linewidth"]}
        fill = style.tint("lightgray" if style.col is None else nth(style.col, k))
        dashes = style.line(k)["linestyle"] if "lty" in style.given else "--"
        ax.bxp(
            [dict(zip(names, [*box.stats, *box.notches]))],
            [place],
            widths=0.8 if widths is None else widths[k],
            patch_artist=True,
            manage_ticks=False,
            shownotches=notch,
            showfliers=False,
            zorder=0.9,  # below any points that are added
            boxprops={"facecolor": fill, "edgecolor": edge, "linewidth": line["linewidth"]},
            medianprops={"color": edge, "linewidth": 2.5, "solid_capstyle": "butt"},
            whiskerprops={**line, "linestyle": dashes},
            capprops=line,
            **(turned if horizontal else {}),  # type: ignore[arg-type]
        )
        if len(box.out):
            x, y = np.full(len(box.out), float(place)), box.out
            own = {name: nth(getattr(style, name), k) for name in ("pch", "cex", "bg")}
            dots = replace(style, col=nth(border, k), **own)  # type: ignore[arg-type]
            draw_points(ax, y if horizontal else x, x if horizontal else y, dots)
    if at is None:
        (ax.set_ylim if horizontal else ax.set_xlim)(0.5, len(boxes) + 0.5)
