"""car's plots of how much each row sways a fit."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

import numpy as np
import scipy

from slr.arguments import r_arguments
from slr.arrays import Array, quietly
from slr.errors import SlrError, choose
from slr.fits.fit import AnyFit
from slr.inference.influence import Influence
from slr.plots import page
from slr.plots.canvas import draw_points, has_own_figure, largest, name_points, new_axes, panel_axes
from slr.plots.car.style import Id, Naming, draw_grid, take_title, titled_figure
from slr.plots.frame import decorate
from slr.plots.labels import labels_in
from slr.plots.scatter import draw_spikes
from slr.plots.style import Graphics, Style, colour
from slr.results.containers import DataTable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from slr.plots.canvas import Panels

# Beyond this many, the rows of least influence are drawn as plain points.
_MOST_BUBBLES = 5_000
_MEASURES = {
    "cook": "Cook's distance",
    "studentized": "Studentized residuals",
    "bonf": "Bonferroni p-value",
    "hat": "hat-values",
}


def _studentised(influence: Influence) -> Array:
    values = influence.studentised
    if not np.isfinite(values).any():
        raise SlrError("The fit is perfect or has too few rows, so no row's influence is defined.")
    return values


@r_arguments
@quietly
def influencePlot(
    fit: AnyFit,
    scale: float = 10,
    *,
    id: Id = True,
    fill: bool = True,
    fill_col: str | float | None = "blue",
    fill_alpha: float = 0.5,
    ax: Axes | None = None,
    **style: Unpack[Graphics],
) -> DataTable | None:
    """Studentized residuals against leverages, in circles whose areas are Cook's distances.

    Returns the rows that it names: the two most extreme by each measure, or `id={"n": 3}`.

    >>> influencePlot(lm("dist ~ speed", data("cars")), id={"n": 1}).index.tolist()
    [1, 49]
    """
    influence, chosen = Influence(fit, "influencePlot"), Style.of(style)
    chosen.refuse("the circles show Cook's distances", "pch", "cex", "bg")
    if not (scale > 0 and 0 <= fill_alpha <= 1):
        raise SlrError("scale must be positive, and fill_alpha between 0 and 1.")
    frame, t = influence.model.frame, _studentised(influence)
    naming, hat, cooks = Naming.of(id, frame), influence.hat, influence.cooks
    ax, bubbles = new_axes(ax), largest(cooks, _MOST_BUBBLES)
    if len(cooks) > _MOST_BUBBLES:
        draw_points(ax, hat, t, Style(pch="."))
    shares = cooks[bubbles] / (cooks[bubbles[0]] or 1)
    faces = np.tile(colour(fill_col), (len(bubbles), 1))
    faces[:, 3] = shares * fill_alpha * fill
    edge, areas = chosen.line()["color"], (4 * scale) ** 2 * shares
    ax.scatter(hat[bubbles], t[bubbles], areas, facecolors=faces, edgecolors=[edge], linewidths=0.7)
    ax.margins(0.08)
    for height in (-2, 0, 2):
        ax.axhline(height, color="black", linestyle="--", linewidth=0.8)
    for leverage in np.array([2, 3]) * hat.mean():
        if leverage < ax.get_xlim()[1]:
            ax.axvline(leverage, color="black", linestyle="--", linewidth=0.8)
    decorate(ax, chosen, "Hat-Values", "Studentized Residuals")
    key = f"Largest Cook's D: {cooks[bubbles[0]]:.3g}"
    ax.annotate(key, (0.99, 0.01), xycoords="axes fraction", ha="right", va="bottom", fontsize=8)
    # Rounding must not decide between leverages that are equal.
    extremes = [largest(values, naming.n) for values in (np.abs(t), hat.round(12), cooks)]
    named, labels = np.unique(np.concatenate(extremes)), naming.labels[influence.rows]
    name_points(ax, hat, t, named[np.isfinite(t[named])], labels)
    measures = {"StudRes": t[named], "Hat": hat[named], "CookD": cooks[named]}
    return DataTable(measures, labels[named]) if len(named) else None


def _measure(influence: Influence, name: str) -> Array:
    if name in ("cook", "hat"):
        return influence.cooks if name == "cook" else influence.hat
    t = _studentised(influence)
    if name == "studentized":
        return t
    p = 2 * scipy.special.stdtr(influence.model.outlier_df, -np.abs(t))
    return np.asarray(np.minimum(p * np.isfinite(t).sum(), 1))


@r_arguments
@quietly
def infIndexPlot(
    fit: AnyFit,
    vars: str | Sequence[str] = ("Cook", "Studentized", "Bonf", "hat"),
    id: Id = True,
    grid: bool = True,
    *,
    ax: Panels | None = None,
    **style: Unpack[Graphics],
) -> Figure:
    """Measures of influence against the row's position. Also named `influenceIndexPlot`.

    >>> [ax.get_ylabel() for ax in infIndexPlot(lm("dist ~ speed", data("cars")), ["C", "h"]).axes]
    ["Cook's distance", 'hat-values']
    """
    influence, chosen = Influence(fit, "infIndexPlot"), Style.of(style)
    names = [choose("vars", name.lower(), list(_MEASURES)) for name in labels_in(vars)]
    frame, measures = influence.model.frame, [_measure(influence, name) for name in names]
    naming, title = Naming.of(id, frame), take_title(chosen, "Diagnostic Plots", ax)
    is_stacked = has_own_figure(ax) and len(names) > 1
    if is_stacked:
        axes = list(page.new_figure(7, 0.8 + 1.7 * len(names)).subplots(len(names), sharex=True))
    else:
        axes = panel_axes(len(names), ax)
    x, chosen = np.arange(1.0, frame.row_count + 1)[influence.rows], chosen.on_rows_of(frame)
    for name, y, own in zip(names, measures, axes):
        if name != "bonf":
            draw_spikes(own, x, y, color="black", linewidth=0.6 * chosen.get_line_width())
        draw_points(own, x, y, chosen, influence.rows, frame.row_count)
        draw_grid(own, grid)
        decorate(
            own, chosen, "" if is_stacked and own is not axes[-1] else "Index", _MEASURES[name]
        )
        sizes = np.where(y < 1, -y, np.nan) if name == "bonf" else np.abs(y - np.nanmean(y))
        name_points(own, x, y, largest(sizes, naming.n), naming.labels[influence.rows])
    return titled_figure(axes, title, ax)


influenceIndexPlot = infIndexPlot
