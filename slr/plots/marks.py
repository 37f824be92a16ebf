"""Text, segments, arrows, rugs and axes added to the current plot, whose limits stay."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Unpack, cast

import numpy as np
import pandas as pd

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.columns.convert import ColumnLike, to_value
from slr.errors import SlrError, refuse_given
from slr.plots.canvas import current_axes, limits_kept, name_ticks
from slr.plots.frame import amend, automatic_ticks, put_titles
from slr.plots.labels import font_for, heading, labels_in
from slr.plots.scatter import coordinates, xy_values
from slr.plots.style import Graphics, Style, per_point, recycled
from slr.stats.moments import numbers_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# For each pos: the direction from the point, and which part of the text is nearest to it.
_BESIDE = {
    "bottom": (0, -1, 0.5, 1),
    "left": (-1, 0, 1, 0.5),
    "top": (0, 1, 0.5, 0),
    "right": (1, 0, 0, 0.5),
}


def _side(side: int) -> str:
    if side not in (1, 2, 3, 4):
        raise SlrError(f"A side is 1 (below), 2 (left), 3 (above) or 4 (right), not {side}.")
    return ["bottom", "left", "top", "right"][int(side) - 1]


def _rows(*columns: Array) -> Array:
    count = max(map(len, columns)) if all(map(len, columns)) else 0
    return np.column_stack([recycled(column, count) for column in columns])


@r_arguments
def text(
    x: ColumnLike,
    y: ColumnLike | None = None,
    labels: ColumnLike | None = None,
    adj: ColumnLike | None = None,
    pos: ColumnLike | None = None,
    offset: float = 0.5,
    *,
    font: int = 1,
    srt: float | None = 0,
    ax: Axes | None = None,
    **style: Unpack[Graphics],
) -> Axes:
    """Write labels at points, or beside them with `pos` from 1 (below) to 4 (right).

    >>> ax = plot([1, 2], [3, 4])
    >>> ax = text([1, 2], [3, 4], ["a", "b"], pos=4)
    """
    chosen, ax = Style.of(style), current_axes(ax, "text")
    chosen.check_paired(x=x, y=y, labels=labels, pos=pos)
    places = _rows(*map(coordinates, xy_values(x, y, chosen)))
    names = labels_in(np.arange(1, len(places) + 1) if labels is None else labels)
    if len(places) and not 0 < len(names) <= len(places):
        raise SlrError(f"There are {len(names)} labels for {len(places)} points.")
    sides = None if pos is None else recycled(numbers_of(pos, "pos"), len(places))
    sizes = recycled(numbers_of(chosen.cex, "cex"), len(places)) * chosen.scale
    anchor = [*([0.5] if adj is None else numbers_of(adj, "adj")), 0.5][:2]
    for i in np.flatnonzero(np.isfinite(places).all(axis=1)).tolist():
        right, up, across, height = (0, 0, *anchor) if sides is None else _BESIDE[_side(sides[i])]
        name = names[i % len(names)]
        ax.annotate(
            name,
            tuple(places[i]),
            xytext=(10 * offset * right, 10 * offset * up),
            textcoords="offset points",
            ha=["left", "center", "right"][int(np.clip(round(2 * across), 0, 2))],
            va=["bottom", "center", "top"][int(np.clip(round(2 * height), 0, 2))],
            color=chosen.line(i)["color"],
            rotation=srt,
            **font_for(name, sizes[i], font),
        )
    return amend(ax, chosen)


@r_arguments
def title(
    main: ColumnLike | None = None,
    sub: ColumnLike | None = None,
    xlab: ColumnLike | None = None,
    ylab: ColumnLike | None = None,
    *,
    outer: bool = False,
    cex_main: float = 1.2,
    cex_lab: float = 1,
    ax: Axes | None = None,
) -> Axes:
    """Give the current plot its titles or, with `outer`, the whole page.

    >>> ax = plot([1, 2], [3, 4])
    >>> title("Growth").get_title()
    'Growth'
    """
    ax = current_axes(ax, "title")
    if outer:
        refuse_given("a page takes main, xlab and ylab", sub=sub)
        figure = ax.figure
        puts = figure.suptitle, figure.supxlabel, figure.supylabel
        for put, given, cex in zip(puts, (main, xlab, ylab), (cex_main, cex_lab, cex_lab)):
            if given is not None:
                label = heading(given)
                put(label, **font_for(label, cex))
    else:
        put_titles(ax, Style(sub=sub, cex_main=cex_main, cex_lab=cex_lab), xlab, ylab, main)
    return ax


def _ends(style: Style, x0: object, y0: object, x1: object, y1: object) -> Array:
    if x1 is None and y1 is None:
        raise SlrError("Give x1, y1 or both, for the other ends.")
    style.check_paired(x0=x0, y0=y0, x1=x1, y1=y1)
    ends = x0, y0, x0 if x1 is None else x1, y0 if y1 is None else y1
    return _rows(*(coordinates(to_value(end)) for end in ends)).reshape(-1, 2, 2)


@r_arguments
def segments(
    x0: ColumnLike,
    y0: ColumnLike,
    x1: ColumnLike | None = None,
    y1: ColumnLike | None = None,
    *,
    ax: Axes | None = None,
    **style: Unpack[Graphics],
) -> Axes:
    """Join pairs of points on the current plot.

    >>> ax = plot([1, 2], [3, 4])
    >>> ax = segments([1, 2], 3, y1=[3.5, 4], lty=2)
    """
    chosen, ax = Style.of(style), current_axes(ax, "segments")
    ends = _ends(chosen, x0, y0, x1, y1)
    # Those that look alike are one line, with a gap after each.
    ends = np.concatenate([ends, np.full((len(ends), 1, 2), np.nan)], axis=1)
    varying = [1 if chosen.col is None else chosen.col, chosen.lty, chosen.lwd]
    looks = np.column_stack([per_point(cast(ColumnLike, one), len(ends))[0] for one in varying])
    with limits_kept(ax):
        for rows in pd.DataFrame(looks).groupby([0, 1, 2], sort=False).indices.values():
            ax.plot(*ends[rows].reshape(-1, 2)[:-1].T, **chosen.line(rows[0]))
    return amend(ax, chosen)


@r_arguments
def arrows(
    x0: ColumnLike,
    y0: ColumnLike,
    x1: ColumnLike | None = None,
    y1: ColumnLike | None = None,
    length: float = 0.25,
    angle: float = 30,
    code: int = 2,
    *,
    ax: Axes | None = None,
    **style: Unpack[Graphics],
) -> Axes:
    """Segments with heads `length` inches long: at the start (`code` 1), the end (2) or both (3).

    >>> ax = plot([1, 2], [3, 4])
    >>> ax = arrows(1.5, 3.2, 1.5, 3.8, length=0.05, angle=90, code=3)
    """
    from matplotlib.patches import FancyArrowPatch

    chosen, ax = Style.of(style), current_axes(ax, "arrows")
    if code not in (0, 1, 2, 3):
        raise SlrError(f"code must be 0, 1, 2 or 3, not {code!r}.")
    radians = math.radians(angle)
    along, out = 72 * length * np.cos(radians), 72 * length * np.sin(radians)
    shape = ["-", "<-", "->", "<->"][int(code) if length else 0]
    if shape != "-" and angle == 90:  # matplotlib's pointed heads cannot lie flat
        heads = f"|-|, widthA={out * (code != 2)}, widthB={out * (code != 1)}"
    else:
        heads = shape if shape == "-" else f"{shape}, head_length={along}, head_width={out}"
    for i, ends in enumerate(_ends(chosen, x0, y0, x1, y1)):
        if np.isfinite(ends).all() and (ends[0] != ends[1]).any():
            arrow = FancyArrowPatch(*ends, arrowstyle=heads, shrinkA=0, shrinkB=0, zorder=2)
            ax.add_artist(arrow).set(**chosen.line(i))
    return amend(ax, chosen)


@r_arguments
def rug(
    x: ColumnLike,
    ticksize: float = 0.03,
    side: int = 1,
    *,
    ax: Axes | None = None,
    **style: Unpack[Graphics],
) -> Axes:
    """Mark each value along a side of the current plot.

    >>> bins = hist(data("cars")["dist"])
    >>> ax = rug(data("cars")["dist"])
    """
    chosen, ax = Style.of(style, lwd=0.5), current_axes(ax, "rug")
    values, name = coordinates(to_value(x)), _side(side)
    ends = (0, ticksize) if name in ("bottom", "left") else (1 - ticksize, 1)
    with limits_kept(ax):
        if name in ("bottom", "top"):
            ax.vlines(values, *ends, transform=ax.get_xaxis_transform(), **chosen.line())
        else:
            ax.hlines(values, *ends, transform=ax.get_yaxis_transform(), **chosen.line())
    return amend(ax, chosen)


@r_arguments
def axis(
    side: int,
    at: ColumnLike | None = None,
    labels: ColumnLike | bool = True,
    tick: bool = True,
    *,
    las: int | None = None,
    cex_axis: float = 1,
    ax: Axes | None = None,
) -> Axes:
    """Put ticks on a side of the current plot, in place of any that it has.

    >>> ax = plot([1, 2], [3, 4], xaxt="n")
    >>> ax = axis(1, at=[1, 2], labels=["before", "after"])
    """
    ax, name = current_axes(ax, "axis"), _side(side)
    chosen = Style.of({"cex_axis": cex_axis})
    chosen.check_paired(at=at, labels=labels)
    host: Axes = ax
    if side > 2:
        host = ax.secondary_xaxis("top") if side == 3 else ax.secondary_yaxis("right")  # type: ignore[assignment]
    own = host.xaxis if side % 2 else host.yaxis
    if at is None:
        refuse_given("they go with at=", labels=None if isinstance(labels, bool) else labels)
        automatic_ticks(own)
    else:
        places = coordinates(to_value(at))
        names = labels_in(at if isinstance(labels, bool) else labels)
        if len(names) != len(places):
            raise SlrError(f"There are {len(names)} labels for {len(places)} ticks.")
        with limits_kept(ax):
            name_ticks(own, places, names)
    host.spines[name].set_visible(tick)
    own.set_tick_params("major", False, **{name: tick, f"label{name}": labels is not False})
    if size := font_for("", cex_axis * chosen.scale).get("fontsize"):
        own.set_tick_params(labelsize=size)
    if las is not None:
        own.set_tick_params(labelrotation=90 * (las >= 2 if side % 2 else las in (0, 3)))
    return ax
