"""hist()."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

import numpy as np

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.columns.convert import ColumnLike
from slr.errors import SlrError, one_of, refuse_given, warn
from slr.plots.canvas import current_axes, new_axes
from slr.plots.drawn import Drawn
from slr.plots.frame import amend, decorate
from slr.plots.style import Graphics, Style, colour, nth
from slr.printing.numbers import format_number
from slr.results.values import Values, unnamed
from slr.settings import Room, checked_size
from slr.stats.breaks import bin_count, bin_counts, pretty
from slr.stats.moments import numbers_of
from slr.syntax.caller import written_as

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Histogram(Drawn):
    breaks: Values
    counts: Values
    density: Values
    mids: Values
    xname: str
    equidist: bool

    def lines(self, digits: int | None = None) -> list[str]:
        return [*super().lines(digits), 'attr(,"class")', '[1] "histogram"']


@r_arguments
def hist(
    x: ColumnLike,
    breaks: ColumnLike | None = None,
    freq: bool | None = None,
    probability: bool | None = None,
    include_lowest: bool = True,
    right: bool = True,
    *,
    border: ColumnLike = "black",
    plot: bool = True,
    labels: bool = False,
    nclass: int | None = None,
    add: bool = False,
    ax: Axes | None = None,
    **style: Unpack[Graphics],
) -> Histogram:
    """A histogram with R's bins. Returns its breaks, counts, density and mids.

    `breaks` is the breaks, about how many bins, or the rule "Sturges", "Scott" or "FD".

    >>> hist(data("cars")["dist"]).counts
    [1] 10 18 11  6  4  1
    """
    values, chosen = numbers_of(x), Style.of(style)
    values = values[np.isfinite(values)]
    if not len(values):
        raise SlrError("x has no finite values.")
    if probability is not None:
        if freq is not None and bool(freq) == bool(probability):
            raise SlrError("freq and probability contradict each other. Give one of them.")
        freq = not probability
    edges = _edges(values, one_of(breaks=breaks, nclass=nclass))
    counts, widths = bin_counts(values, edges, right, include_lowest), np.diff(edges)
    result = Histogram(
        {
            "breaks": unnamed(edges),
            "counts": unnamed(counts),
            "density": unnamed(counts / (len(values) * widths)),
            "mids": unnamed((edges[:-1] + edges[1:]) / 2),
            "xname": written_as(x=x)[0],
            "equidist": bool(np.ptp(widths) < 1e-7 * np.ptp(edges)),
        }
    )
    if plot:
        ax = current_axes(ax, "hist") if add else new_axes(ax)
        result.ax = draw_histogram(ax, result, chosen, freq, border, labels, add)
    else:
        refuse_given("plot is False", ax=ax, add=add or None, **style)
    return result


def _edges(values: Array, breaks: ColumnLike | None) -> Array:
    if breaks is None or isinstance(breaks, str):
        breaks = bin_count(values, breaks or "Sturges")
    given = np.sort(numbers_of(breaks, "breaks"))
    if len(given) == 1 and 1 <= given[0] <= 1e6:
        return pretty(values.min(), values.max(), int(given[0]))
    if len(given) < 2 or not np.isfinite(given).all() or not np.diff(given).all():
        raise SlrError("breaks must be a number of bins up to a million, or distinct finite edges.")
    return given


def draw_histogram(
    ax: Axes,
    bins: Histogram,
    style: Style,
    freq: bool | None = None,
    border: ColumnLike = "black",
    labels: bool = False,
    add: bool = False,
) -> Axes:
    from matplotlib.collections import PolyCollection

    if freq and not bins.equidist:
        warn("The bins differ in width, so the areas of counts mislead. Use freq=False.")
    freq = bins.equidist if freq is None else freq
    heights, edges = np.asarray(bins.counts if freq else bins.density), np.asarray(bins.breaks)
    each, line = range(checked_size("bars", len(heights), room=Room.OBJECTS)), style.line()
    bars = PolyCollection(
        [[(a, 0), (a, top), (b, top), (b, 0)] for a, b, top in zip(edges, edges[1:], heights)],
        facecolors=[
            style.tint("lightgray" if style.col is None else nth(style.col, k)) for k in each
        ],
        edgecolors=[colour(nth(border, k)) for k in each],
        linewidths=0.8 * line["linewidth"],
        linestyles=line["linestyle"],
    )
    ax.add_collection(bars)
    ax.autoscale_view()
    for middle, top in zip(bins.mids, heights) if labels else ():
        ax.text(middle, top, format_number(round(top, 3)), ha="center", va="bottom")
    if add:
        return amend(ax, style)
    ax.locator_params(steps=[1, 2, 5, 10])
    ax.locator_params("y", integer=bool(freq))
    unboxed = replace(style, frame_plot=bool(style.frame_plot))
    return decorate(
        ax, unboxed, bins.xname, "Frequency" if freq else "Density", f"Histogram of {bins.xname}"
    )
