"""What surrounds the data: titles, scales, ticks and the box."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from slr.arrays import Array
from slr.columns.convert import ColumnLike
from slr.errors import SlrError, warn
from slr.plots import page
from slr.plots.labels import font_for, heading
from slr.plots.style import BOXES, Style
from slr.stats.moments import numbers_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure


def decorate(ax: Axes, style: Style, xlab: str = "", ylab: str = "", main: str = "") -> Axes:
    """Finish a new plot. These titles stand unless the style has its own."""
    put_titles(ax, style, xlab, ylab, main)
    _set_scales(ax, style)
    if page.settings.get("pty") == "s":
        ax.set_box_aspect(1)
    if lines := page.numbers("mgp"):
        ax.tick_params(pad=max(7 * lines[1] - 3.5, 0))
        ax.xaxis.labelpad = ax.yaxis.labelpad = max(4 + 10 * (lines[0] - lines[1] - 2), 0)
        for side in ("left", "bottom") if lines[2] else ():
            ax.spines[side].set_position(("outward", 72 * page.LINE * lines[2]))
    _set_axes(ax, style)
    return ax


def amend(ax: Axes, style: Style) -> Axes:
    """For an addition to a plot: change only what its own call asks for."""
    own = style.without_par()
    put_titles(ax, own)
    _set_scales(ax, own)
    _set_axes(ax, own)
    return ax


def put_titles(
    ax: Axes,
    style: Style,
    xlab: ColumnLike | None = None,
    ylab: ColumnLike | None = None,
    main: ColumnLike | None = None,
) -> None:
    for put, given, default, cex in (
        (ax.set_xlabel, style.xlab, xlab, style.cex_lab),
        (ax.set_ylabel, style.ylab, ylab, style.cex_lab),
        (ax.set_title, style.main, main, style.cex_main),
    ):
        if given is not None or default is not None:
            label = heading(default if given is None else given)
            put(label, **font_for(label, cex * style.scale))
    if style.sub is not None:
        label = heading(style.sub)
        ax.annotate(
            label,
            (0.5, 0),
            xytext=(0, -4),
            xycoords=("axes fraction", ax.xaxis.label),
            textcoords="offset points",
            ha="center",
            va="top",
            **font_for(label, style.scale),
        )


def put_page_title(figure: Figure, style: Style) -> None:
    if main := heading(style.main):
        figure.suptitle(main, **font_for(main, style.cex_main))


def _set_scales(ax: Axes, style: Style) -> None:
    if style.figsize is not None:
        ax.figure.figure.set_size_inches(style.figsize)  # the whole figure, also from a subfigure
    for name, axis, set_scale, set_limits, limits, extent in (
        ("x", ax.xaxis, ax.set_xscale, ax.set_xlim, style.xlim, ax.dataLim.intervalx),
        ("y", ax.yaxis, ax.set_yscale, ax.set_ylim, style.ylim, ax.dataLim.intervaly),
    ):
        if name in style.log:
            if extent[0] <= 0:
                warn(f"Values of {name} that are not positive are left off the logarithmic axis.")
            set_scale("log", nonpositive="mask")
        if limits is not None:
            set_limits(*_widened(numbers_of(limits, f"{name}lim"), axis.get_scale() == "log"))
        if name in style.log:
            automatic_ticks(axis)
    if style.asp is not None:
        ax.set_aspect(style.asp, "datalim" if style.xlim is style.ylim is None else "box")


def _widened(limits: Array, is_log: bool) -> Array:
    """By 4% at each end, as in R, so that what lies at a limit is not lost in the frame."""
    if len(limits) != 2 or not np.isfinite(limits).all() or (is_log and limits.min() <= 0):
        raise SlrError(
            "xlim and ylim each take two finite numbers, positive on a logarithmic axis."
        )
    ends = np.log(limits) if is_log else limits
    wide: Array = ends + (ends[1] - ends[0]) * np.array([-0.04, 0.04])
    return np.exp(wide) if is_log else wide


def automatic_ticks(axis: Axis) -> None:
    from matplotlib import ticker

    axis.set_major_locator(ticker.AutoLocator())
    if axis.get_scale() == "log":
        decades = np.ptp(np.log10(axis.get_view_interval()))
        if decades > 1:
            axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if decades < 3 else (1,)))
        axis.set_major_formatter("{x:g}")
        axis.set_minor_locator(ticker.NullLocator())


def _set_axes(ax: Axes, style: Style) -> None:
    from matplotlib.ticker import NullLocator

    if style.las is not None:
        ax.tick_params("x", labelrotation=90 if style.las >= 2 else 0)
        ax.tick_params("y", labelrotation=90 if style.las in (0, 3) else 0)
    if size := font_for("", style.cex_axis * style.scale).get("fontsize"):
        ax.tick_params(labelsize=size)
    is_framed = style.axes if style.frame_plot is None else style.frame_plot
    sides = set(BOXES[style.bty] if is_framed else ())
    for axis, kind, side in ((ax.xaxis, style.xaxt, "bottom"), (ax.yaxis, style.yaxt, "left")):
        if style.axes and kind != "n":
            sides.add(side)
        else:
            axis.set_major_locator(NullLocator())
    for side in ax.spines.keys() - sides:
        ax.spines[side].set_visible(False)
