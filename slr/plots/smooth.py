"""R's lowess(), and the panel that draws it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

import numpy as np

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.columns.coercion import one_integer
from slr.columns.convert import ColumnLike
from slr.columns.source import Data
from slr.design.from_formula import formula_frame
from slr.errors import SlrError
from slr.plots.canvas import current_axes, draw_points
from slr.plots.frame import amend
from slr.plots.scatter import coordinates, xy_values
from slr.plots.style import Graphics, Style, colour
from slr.results.records import Fields
from slr.results.values import Values, unnamed
from slr.stats import lowess as arrays
from slr.syntax.formula import Formula, is_formula

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Smooth(Fields[Values]):
    x: Values
    y: Values


def _pairs(x: object, y: object, style: Style) -> tuple[Array, Array]:
    values = formula_frame(x, y).columns[::-1] if is_formula(x) else xy_values(x, y, style)
    if len(values) != 2 or len(values[0]) != len(values[1]):
        raise SlrError('A smooth needs x and y of one length, or a formula such as "y ~ x".')
    return coordinates(values[0]).astype(float), coordinates(values[1]).astype(float)


def check_span(name: str, span: float) -> None:
    if not 0 < span < np.inf:
        raise SlrError(f"{name}, the share of the points in each local fit, must be positive.")


@r_arguments
def lowess(
    x: ColumnLike | Data | Formula,
    y: ColumnLike | Data | None = None,
    f: float = 2 / 3,
    iter: int = 3,
    delta: float | None = None,
) -> Smooth:
    """A robust smooth of y on x, as the sorted `x` and the smooth `y` there, ready for lines().

    Each local line is fitted to a share `f` of the points. Points within `delta` of the last
    one fitted, by default a hundredth of the range, are interpolated.

    >>> lowess(data("cars")).y.head(3)
    [1]  4.965459  4.965459 13.124495
    """
    across, up = _pairs(x, y, Style())
    check_span("f", f)
    if delta is not None and not delta >= 0:
        raise SlrError(f"delta must be 0 or more, not {delta!r}.")
    if not (len(up) and np.isfinite(across).all() and np.isfinite(up).all()):
        raise SlrError("lowess() needs finite values. Drop incomplete rows first, with na_omit().")
    order = np.argsort(across, kind="stable")
    rounds = one_integer(iter, "iter", 0, 1000)
    smooth = arrays.sorted_lowess(across[order], up[order], f, rounds, delta)
    return Smooth({"x": unnamed(across[order]), "y": unnamed(smooth)})


@r_arguments
def panel_smooth(
    x: ColumnLike,
    y: ColumnLike,
    *,
    col_smooth: str | float | None = 2,
    span: float = 2 / 3,
    ax: Axes | None = None,
    **style: Unpack[Graphics],
) -> Axes:
    """Add points and their lowess smooth to the current plot. termplot() takes it as `smooth`.

    >>> cars = data("cars")
    >>> ax = plot(cars, type="n")
    >>> ax = panel_smooth(cars["speed"], cars["dist"])
    """
    chosen, ax = Style.of(style), current_axes(ax, "panel_smooth")
    across, up = _pairs(x, y, chosen)
    check_span("span", span)
    draw_points(ax, across, up, chosen)
    line = chosen.line()
    line["color"] = colour(col_smooth)
    ax.plot(*arrays.lowess(across, up, span), **line)
    return amend(ax, chosen)
