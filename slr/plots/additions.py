"""Lines and points added to the current plot."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Unpack

from slr.arguments import r_arguments
from slr.arrays import shape_of
from slr.columns.convert import ColumnLike
from slr.columns.source import Data
from slr.design.from_formula import check_formula_arguments, formula_frame
from slr.design.row_arguments import RowValues
from slr.errors import SlrError, one_of, refuse_given, warn
from slr.fits.capabilities import OneResponse
from slr.fits.fit import AnyFit, Fit, model_of
from slr.plots.canvas import (
    current_axes,
    straight_line,
)
from slr.plots.frame import amend
from slr.plots.scatter import draw_xy, xy_values
from slr.plots.style import Graphics, Style
from slr.stats.density import Density
from slr.stats.moments import numbers_of
from slr.syntax.formula import Formula, is_formula
from slr.syntax.site import Env

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D


def _add(
    verb: str,
    x: object,
    y: object,
    data: object,
    subset: RowValues | None,
    type: str,
    ax: Axes | None,
    env: Env | None,
    style: Style,
) -> Axes:
    check_formula_arguments(x, data=data, subset=subset, env=env)
    if is_formula(x):
        frame = formula_frame(x, one_of(y=y, data=data), subset, env)
        if len(frame.columns) != 2:
            raise SlrError(f'{verb}() needs a formula such as "y ~ x".')
        (up, across), style = (
            frame.columns,
            style.with_column(one_of(y=y, data=data)).on_rows_of(frame),
        )
    else:
        across, up = xy_values(x, y, style)
    ax = current_axes(ax, verb)
    draw_xy(ax, across, up, style, type)
    return amend(ax, style)


@r_arguments
def lines(
    x: ColumnLike | Formula | Density,
    y: ColumnLike | Data | None = None,
    *,
    data: Data | None = None,
    subset: RowValues | None = None,
    type: str = "l",
    ax: Axes | None = None,
    env: Env | None = None,
    **style: Unpack[Graphics],
) -> Axes:
    """Join points on the current plot, in the order given. Returns the axes.

    >>> cars = data("cars")
    >>> ax = plot("dist ~ speed", data=cars)
    >>> ax = lines(cars["speed"], fitted(lm("dist ~ poly(speed, 2)", cars)), col="blue")
    """
    return _add("lines", x, y, data, subset, type, ax, env, Style.of(style))


@r_arguments
def points(
    x: ColumnLike | Formula | Density,
    y: ColumnLike | Data | None = None,
    *,
    data: Data | None = None,
    subset: RowValues | None = None,
    type: str = "p",
    ax: Axes | None = None,
    env: Env | None = None,
    **style: Unpack[Graphics],
) -> Axes:
    """Add points to the current plot. Returns the axes.

    >>> ax = plot("dist ~ speed", data=data("cars"))
    >>> ax = points(15.4, 42.98, pch=19, col="red")
    """
    return _add("points", x, y, data, subset, type, ax, env, Style.of(style))


@r_arguments
def abline(
    a: AnyFit | ColumnLike | None = None,
    b: float | None = None,
    h: ColumnLike | None = None,
    v: ColumnLike | None = None,
    reg: AnyFit | None = None,
    coef: ColumnLike | None = None,
    *,
    ax: Axes | None = None,
    **style: Unpack[Graphics],
) -> Line2D | list[Line2D]:
    """Add straight lines to the current plot: a fit's, `a + b x`, horizontal or vertical ones.

    `coef` holds a and b together. Returns the line, or a list if there are several.

    >>> cars = data("cars")
    >>> ax = plot("dist ~ speed", data=cars)
    >>> line = abline(lm("dist ~ speed", cars), col="red", lwd=2)
    """
    chosen, ax = Style.of(style), current_axes(ax, "abline")
    if reg is not None or coef is not None:
        one_of(a=a, reg=reg, coef=coef)
        a = coef if reg is None else reg
    if a is None or isinstance(a, Fit) or math.prod(shape_of(a)) > 1:
        refuse_given("it is the slope that goes with an intercept a", b=b)
    amend(ax, chosen)
    drawn = [] if a is None else [straight_line(ax, *_intercept_and_slope(a, b), **chosen.line())]
    for places, draw in ((h, ax.axhline), (v, ax.axvline)):
        if places is not None:
            drawn += [draw(at, **chosen.line(i)) for i, at in enumerate(numbers_of(places))]
    if not drawn:
        raise SlrError("abline() needs a fit, an intercept and a slope, h= or v=.")
    return drawn[0] if len(drawn) == 1 else drawn


def _intercept_and_slope(a: AnyFit | ColumnLike, b: float | None) -> tuple[float, float]:
    if isinstance(a, Fit):
        model = model_of(a, "abline", OneResponse)
        values = model.spread(model.estimates, 0.0).tolist()
        if not model.design.intercept:
            values.insert(0, 0.0)
        values.append(0.0)  # the slope, if the fit has none
        if len(values) > 3:
            warn(
                f"A line shows only an intercept and one slope of the fit's {len(model.names)}"
                " coefficients. plot_fit() shows more."
            )
    else:
        values = [*numbers_of(a, "a"), *([] if b is None else numbers_of(b, "b"))]
    if len(values) < 2:
        raise SlrError(
            "abline() needs both an intercept and a slope. For a horizontal line, use h=."
        )
    return values[0], values[1]
