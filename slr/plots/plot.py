"""plot(), which draws whatever it is given."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Unpack, cast, overload

import numpy as np
from numpy.typing import ArrayLike

from slr.arguments import OwnMethods, r_arguments
from slr.columns.convert import ColumnLike, OneColumn, to_value
from slr.columns.source import Data, Source, is_frame
from slr.columns.values import Factor, Value
from slr.design.frame import ModelData
from slr.design.from_formula import check_formula_arguments, formula_frame
from slr.design.row_arguments import RowValues
from slr.errors import SlrError, one_of, refuse_given
from slr.fits.fit import AnyFit, Fit
from slr.inference.tukey import TukeyResult
from slr.plots.canvas import figure_of, new_axes, panel_axes
from slr.plots.diagnostics import diagnostic_panels
from slr.plots.frame import decorate
from slr.plots.histogram import Histogram, draw_histogram
from slr.plots.intervals import tukey_panels
from slr.plots.pairs import pairs
from slr.plots.scatter import draw_relation, draw_xy, mark_axis, xy_values
from slr.plots.style import Graphics, Style, nth
from slr.printing.numbers import format_general
from slr.results.cross_tables import Counts, CrossTable
from slr.stats.density import Density
from slr.syntax.caller import written_as
from slr.syntax.formula import Formula, as_formula, is_formula
from slr.syntax.site import Env

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from slr.plots.canvas import Panels


class PlotKeywords(Graphics, total=False):
    id_n: float
    add_smooth: bool
    cook_levels: Sequence[float]


# A formula of several predictors gives a figure too, but types cannot tell that from its text.
@overload
def plot(
    x: OneColumn | Formula | Density | Histogram,
    y: ColumnLike | Data | None = None,
    *,
    data: Data | None = None,
    subset: RowValues | None = None,
    type: str | None = None,
    ax: Panels | None = None,
    env: Env | None = None,
    **style: Unpack[Graphics],
) -> Axes: ...
@overload
def plot(
    x: AnyFit,
    y: ArrayLike | None = None,
    *,
    which: ArrayLike | None = None,
    ax: Panels | None = None,
    **style: Unpack[PlotKeywords],
) -> Figure: ...
@overload
def plot(
    x: Data | TukeyResult | ColumnLike,
    y: ColumnLike | None = None,
    *,
    type: str | None = None,
    ax: Panels | None = None,
    **style: Unpack[Graphics],
) -> Axes | Figure: ...
@overload
def plot(x: OwnMethods, *arguments: object, **options: object) -> Axes | Figure: ...
@r_arguments  # type: ignore[misc]
def plot(
    x: object,
    y: object = None,
    *,
    data: Data | None = None,
    subset: RowValues | None = None,
    which: ArrayLike | None = None,
    type: str | None = None,
    ax: Panels | None = None,
    env: Env | None = None,
    **style: Unpack[PlotKeywords],
) -> Axes | Figure:
    """Draw diagnostics, `"y ~ x"`, one or two vectors, a frame, a table, a density or TukeyHSD().

    For a fit, `which` picks from R's six panels (1, 2, 3 and 5 by default); `id_n`, `add_smooth`
    and `cook_levels` are R's. A factor on the x axis gives box plots. `style` takes R's graphical
    parameters, such as col, pch, main, xlim and log. Returns the figure for a fit and for
    several panels, and otherwise the axes.

    >>> [ax.get_title() for ax in plot(lm("dist ~ speed", data("cars")), which=[1, 2]).axes]
    ['Residuals vs Fitted', 'Q-Q Residuals']
    >>> plot("weight ~ group", data=data("PlantGrowth")).get_xlabel()
    'group'
    """
    if x is None:
        raise SlrError("x must be a fit, a formula, a vector or a data frame, not None.")
    check_formula_arguments(x, data=data, subset=subset, env=env)
    if isinstance(x, Fit | TukeyResult | Histogram):
        refuse_given("it is for a scatter plot", type=type)
    if not isinstance(x, Fit):
        refuse_given("it picks the panels of a fit", which=which)
    if isinstance(x, TukeyResult | Density | Histogram | Mapping) or is_frame(x):
        refuse_given("x holds all that is drawn", y=y)
    if isinstance(x, Fit):
        return diagnostic_panels(x, one_of(y=cast("ArrayLike | None", y), which=which), ax, **style)
    chosen = Style.of(style)
    if isinstance(x, TukeyResult):
        return tukey_panels(x, ax, chosen)
    own = cast("Axes | None", ax)  # for the kinds that have one panel
    if isinstance(x, Histogram):
        return draw_histogram(new_axes(own), x, chosen)
    if isinstance(x, Density):
        return _density(new_axes(own), x, type or "l", chosen)
    if isinstance(x, Counts | CrossTable) and y is None:
        places, counts = xy_values(x, None, chosen)
        draw_xy(ax := new_axes(own), places, counts, chosen, type or "h")
        mark_axis(ax.xaxis, places)
        return decorate(ax, chosen, x.index.name or "", *written_as(x=x))
    if is_formula(x):
        data = one_of(y=cast("Data | None", y), data=data)
        if as_formula(x).response is None:
            refuse_given("it is for a scatter plot", type=type)
            return pairs(x, data, subset=subset, ax=ax, env=env, **cast(Graphics, style))
        return _formula_panels(
            formula_frame(x, data, subset, env), type or "p", ax, chosen.with_column(data)
        )
    if is_frame(x) or isinstance(x, Mapping):
        source = Source(x)
        if len(source.names) != 2:
            refuse_given("it is for a scatter plot", type=type)
            return pairs(x, ax=ax, **cast(Graphics, style))
        chosen.check_paired(x=x)
        names, values = source.names, [to_value(source.column(name)) for name in source.names]
    else:
        chosen.check_paired(x=x, y=y)
        names = written_as(x=x, y=y)
        values = [to_value(given) for given in (x, y) if given is not None]
    ax = new_axes(own)
    if len(values) == 1 and isinstance(values[0], Factor) and values[0].kind != "logical":
        return _bars(ax, values[0], chosen)
    if len(values) == 1:
        names, values = ["Index", *names], [np.arange(1.0, len(values[0]) + 1), *values]
    _draw(ax, values[0], values[1], chosen, type or "p")
    return decorate(ax, chosen, *names)


def _draw(ax: Axes, x: Value, y: Value, style: Style, type: str) -> None:
    if isinstance(x, Factor) and x.kind != "logical" and not isinstance(y, Factor):
        style = style.on_parts(x.codes, len(x.levels), "box")
    draw_relation(ax, x, y, style, type)


def _formula_panels(frame: ModelData, type: str, ax: Panels | None, style: Style) -> Axes | Figure:
    variables = frame.terms.predictors
    if not variables:
        raise SlrError('The formula needs a variable on each side, as in "y ~ x".')
    axes = panel_axes(len(variables), ax)
    for v, own in zip(variables, axes):
        _draw(own, frame.columns[v], frame.columns[0], style.on_rows_of(frame), type)
        decorate(own, style, frame.name(v), frame.name(0))
    return axes[0] if len(axes) == 1 else figure_of(axes[0])


def _density(ax: Axes, estimate: Density, type: str, style: Style) -> Axes:
    draw_relation(ax, np.asarray(estimate.x), np.asarray(estimate.y), style, type)
    ax.axhline(0, color="0.75", linewidth=0.5, zorder=1)
    xlab = f"N = {estimate.n}   Bandwidth = {format_general(estimate.bw, 4).strip()}"
    return decorate(ax, style, xlab, "Density", estimate.call.replace(".default", "", 1))


def _bars(ax: Axes, factor: Factor, style: Style) -> Axes:
    counts = np.bincount(factor.codes[factor.codes >= 0], minlength=len(factor.levels))
    col = style.on_parts(factor.codes, len(counts), "bar").col
    colours = [style.tint("gray" if col is None else nth(col, k)) for k in range(len(counts))]
    ax.bar(np.arange(1, len(counts) + 1), counts, color=colours, edgecolor="black")
    mark_axis(ax.xaxis, factor)
    return decorate(ax, style)
