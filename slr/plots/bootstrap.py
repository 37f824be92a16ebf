"""A bootstrap's replicates, as a histogram and a Q-Q plot."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
import scipy

from slr.arguments import method_of
from slr.columns.convert import ColumnLike
from slr.errors import SlrError, choose, refuse_given
from slr.inference.resampling.bootstrap import Bootstrap, column_of
from slr.plots.canvas import draw_points, figure_of, panel_axes, straight_line
from slr.plots.frame import decorate
from slr.plots.histogram import hist
from slr.plots.style import Line, Style
from slr.stats.moments import numbers_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from slr.plots.canvas import Panels


@method_of("plot", Bootstrap)
def plot_bootstrap(
    x: Bootstrap,
    index: int | None = None,
    t0: float | None = None,
    t: ColumnLike | None = None,
    *,
    qdist: str = "norm",
    nclass: int | None = None,
    df: float | None = None,
    ax: Panels | None = None,
    alpha: float | None = None,
    figsize: tuple[float, float] | None = None,
) -> Figure:
    if t is None:
        column = column_of(1 if index is None else index, len(x.t0))
        t, t0 = x.t[:, column], np.asarray(x.t0)[column] if t0 is None else t0
    else:
        refuse_given("t is given", index=index)
    values = numbers_of(t, "t")
    values = np.sort(values[np.isfinite(values)])
    if len(values) < 2 or values[0] == values[-1]:
        raise SlrError("There is nothing to plot, as the replicates do not vary.")
    shares = np.arange(1, len(values) + 1) / (len(values) + 1)
    if choose("qdist", qdist, ["norm", "chisq"]) == "norm":
        refuse_given('it goes with qdist="chisq"', df=df)
        scores, line = (
            scipy.special.ndtri(shares),
            (float(values.mean()), float(values.std(ddof=1))),
        )
        law = "Standard Normal"
    elif df is None or not df > 0:
        raise SlrError('qdist="chisq" needs its degrees of freedom as df=.')
    else:
        scores, line, law = scipy.special.chdtri(df, 1 - shares), (0, 1), f"Chi-squared({df:g})"
    bins = min(max(math.ceil(len(values) / 25), 10), 100) if nclass is None else nclass
    if not 1 <= bins <= 10**6:
        raise SlrError(f"nclass must be a number of bins from 1 to 1,000,000, not {nclass!r}.")
    style = Style.of({"alpha": alpha, "figsize": figsize})
    left, right = panel_axes(2, ax)
    dashed: Line = {"color": "black", "linestyle": "--", "linewidth": 1}
    breaks: ColumnLike = bins
    if t0 is not None and math.isfinite(t0):
        # One break falls on t0.
        width = (values[-1] - values[0]) / bins
        first, last = (values[[0, -1]] - t0) // width
        breaks = t0 + width * np.arange(first - 1, last + 2)
    hist(values, breaks, freq=False, ax=left, main="Histogram of t", xlab="t*", alpha=alpha)
    if t0 is not None:
        left.axvline(t0, **dashed)
    draw_points(right, scores, values, style)
    straight_line(decorate(right, style, f"Quantiles of {law}", "t*"), *line, **dashed)
    return figure_of(left)
