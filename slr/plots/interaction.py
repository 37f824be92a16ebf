"""interaction_plot()."""

from __future__ import annotations

import string
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack, cast

import numpy as np

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.columns.coercion import as_factor, parse_numbers
from slr.columns.convert import ColumnLike, to_value
from slr.columns.values import Factor, crossed_cells, crossed_names
from slr.errors import SlrError, choose, listing, refuse_given, warn
from slr.plots.canvas import draw_points, name_ticks, new_axes
from slr.plots.frame import decorate
from slr.plots.legend import legend as draw_legend
from slr.plots.style import Graphics, Style, nth
from slr.results.pairing import check_paired
from slr.results.values import unnamed
from slr.stats.moments import numbers_of
from slr.stats.samples import Groups
from slr.syntax.caller import written_as

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SYMBOLS = list("1234567890" + string.ascii_lowercase)
_MOST_TRACES, _MOST_CELLS = 200, 100_000


@r_arguments
def interaction_plot(
    x_factor: ColumnLike,
    trace_factor: ColumnLike,
    response: ColumnLike,
    fun: Callable[..., object] = np.mean,
    type: str = "l",
    legend: bool = True,
    trace_label: ColumnLike | None = None,
    fixed: bool = False,
    *,
    leg_bg: str | float | None = None,
    leg_bty: str | None = None,
    xtick: bool = False,
    ax: Axes | None = None,
    **style: Unpack[Graphics],
) -> Axes:
    """The mean response, or its `fun`, along one factor, with a line for each level of another.

    The legend lists the lines in the order of their right ends or, if `fixed`, of their levels.

    >>> teeth = data("ToothGrowth")
    >>> interaction_plot(teeth["dose"], teeth["supp"], teeth["len"]).get_ylabel()
    'mean of  teeth$len'
    """
    kind = choose("type", type, ["l", "p", "b", "o", "c"])
    if not callable(fun):
        raise SlrError(f"fun must be a function, without quotes or brackets, not {fun!r}.")
    if not legend:
        refuse_given("legend is False", trace_label=trace_label, leg_bg=leg_bg, leg_bty=leg_bty)
    vectors = {"x_factor": x_factor, "trace_factor": trace_factor, "response": response}
    check_paired(**vectors)
    along, traces = as_factor(to_value(x_factor)), as_factor(to_value(trace_factor))
    cells = _cells(along, traces, numbers_of(response, "response"), fun)
    x_name, trace_name, response_name = written_as(**vectors)
    chosen = Style.of(style, lty=list(range(len(cells), 0, -1)), pch=_SYMBOLS)
    places = _places(along)

    ax = new_axes(ax)
    for k, heights in enumerate(cells):
        _draw_trace(ax, places, heights, kind, chosen, k)
    name_ticks(ax.xaxis, places, along.levels)
    if not xtick:
        ax.tick_params("x", length=0)
    summary_name = getattr(fun, "__name__", "").strip("_").replace("<lambda>", "") or "fun"
    decorate(ax, chosen, x_name, f"{summary_name} of  {response_name}")
    if legend:
        order = range(len(cells)) if fixed else np.argsort(-cells[:, -1], kind="stable").tolist()

        def in_order(given: object) -> ColumnLike:
            return cast(ColumnLike, [nth(given, k) for k in order])

        key = draw_legend(
            "topright",
            legend=in_order(traces.levels),
            col=in_order(1 if chosen.col is None else chosen.col),
            lty=None if kind == "p" else in_order(chosen.lty),
            lwd=None if kind == "p" else [chosen.get_line_width(k) for k in order],
            pch=in_order(chosen.pch) if kind in "pbo" else None,
            pt_bg=in_order(chosen.bg),
            bty=leg_bty or "n",
            bg=leg_bg or "white",
            title=trace_name if trace_label is None else trace_label,
            ax=ax,
        )
        if chosen.xlim is None:
            _leave_room(ax, key.get_window_extent().width / ax.get_window_extent().width)
    return ax


def _cells(along: Factor, traces: Factor, response: Array, fun: Callable[..., object]) -> Array:
    """A row for each line. As in R, a cell with no rows, or whose summary is NA, leaves a gap."""
    if not len(along) == len(traces) == len(response):
        raise SlrError(
            "x_factor, trace_factor and response must have the same length, not"
            f" {len(along)}, {len(traces)} and {len(response)}."
        )
    shape = len(traces.levels), len(along.levels)
    if shape[0] > _MOST_TRACES or shape[0] * shape[1] > _MOST_CELLS:
        raise SlrError(
            f"That would be {shape[0]} lines of {shape[1]} points. The two factors come first and"
            " the response third. Group a measurement with cut()."
        )
    codes = crossed_cells([along, traces])
    names = tuple(crossed_names([along.levels, traces.levels]))
    groups = Groups.of(response, Factor(codes, names, "factor"), "")
    found = [fun(unnamed(sample)) for sample in groups.samples() if len(sample)]
    summaries = np.array([_height(one) for one in found])
    if not np.isfinite(summaries).any():
        raise SlrError("No cell has a value to plot. Leave out the rows with missing values.")
    if undefined := [name for name, one in zip(groups.levels, summaries) if np.isnan(one)]:
        warn(
            f"There is no point for {listing(undefined)}, where fun gives NA. To pass over missing"
            " values, use fun=np.nanmean."
        )
    cells = np.full(len(names), np.nan)
    cells[np.bincount(codes + 1, minlength=len(names) + 1)[1:] > 0] = summaries
    return cells.reshape(shape)


def _height(value: object) -> float:
    numbers = numbers_of(value, "What fun gives")
    if len(numbers) != 1:
        raise SlrError(f"fun must give one number for each cell, not {len(numbers)}.")
    return float(numbers[0])


def _places(along: Factor) -> Array:
    """The levels of an ordered factor stand at their values, if they are all numbers."""
    numbers = parse_numbers(along.levels)
    is_scaled = along.kind == "ordered" and np.isfinite(numbers).all()
    return numbers if is_scaled else np.arange(1.0, len(along.levels) + 1)


def _draw_trace(ax: Axes, x: Array, y: Array, kind: str, style: Style, index: int) -> None:
    if kind != "p":
        ax.plot(x, y, zorder=0.8, **style.line(index))
    if kind in "bc":  # the lines stop short of the points
        ax.scatter(x, y, s=120, color=ax.get_facecolor(), zorder=0.9)
    if kind in "pbo":
        own = {name: nth(getattr(style, name), index) for name in ("col", "bg", "pch", "cex")}
        draw_points(ax, x, y, replace(style, **cast(Graphics, own)))


def _leave_room(ax: Axes, share: float) -> None:
    """Extend the x axis until this share of it, on the right, is clear of the lines."""
    right = ax.transAxes.transform((1 / (1 - min(share + 0.02, 0.6)), 0))
    ax.set_xlim(right=ax.transData.inverted().transform(right)[0])
