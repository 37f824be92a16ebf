"""A matrix of scatter plots."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack, overload

import numpy as np

from slr.arguments import OwnMethods, r_arguments
from slr.arrays import Array
from slr.columns.convert import to_value
from slr.columns.source import Data, Source
from slr.columns.values import Factor, Time, Value
from slr.design.from_formula import check_formula_arguments, formula_frame
from slr.design.row_arguments import RowValues
from slr.errors import SlrError
from slr.plots.canvas import draw_points, figure_of, panel_axes
from slr.plots.frame import amend, put_page_title
from slr.plots.page import new_figure
from slr.plots.scatter import coordinates, mark_axis
from slr.plots.style import Graphics, Style
from slr.syntax.formula import Formula, is_formula
from slr.syntax.site import Env

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from slr.inference.comparisons.means import MarginalMeans
    from slr.plots.canvas import Panels


@overload
def pairs(
    x: Data | str | Formula,
    data: Data | None = None,
    *,
    subset: RowValues | None = None,
    ax: Panels | None = None,
    env: Env | None = None,
    **style: Unpack[Graphics],
) -> Figure: ...
@overload
def pairs(x: OwnMethods, *arguments: object, **options: object) -> MarginalMeans: ...
@r_arguments  # type: ignore[misc]
def pairs(
    x: Data | str | Formula,
    data: Data | None = None,
    *,
    subset: RowValues | None = None,
    ax: Panels | None = None,
    env: Env | None = None,
    **style: Unpack[Graphics],
) -> Figure:
    """Scatter plots of each two columns of a frame, or variables of a formula. Returns the figure.

    >>> len(pairs("~ Girth + Height + Volume", data("trees")).axes)
    9
    """
    check_formula_arguments(x, data=data, subset=subset, env=env)
    chosen = Style.of(style, cex=0.7).with_column(data if is_formula(x) else x)
    chosen.refuse("the names on the diagonal label the panels", "xlab", "ylab", "sub", "cex_lab")
    if is_formula(x):
        frame = formula_frame(x, data, subset, env)
        names, values = [frame.name(j) for j in range(len(frame.columns))], frame.columns
        chosen = chosen.on_rows_of(frame)
    else:
        source = Source(x, "x")
        chosen.check_paired(x=x)
        names, values = source.names, [to_value(source.column(name)) for name in source.names]
    count = len(names)
    if not 2 <= count <= 20:
        raise SlrError(f"pairs() takes from 2 to 20 variables, not {count}.")
    grid = (
        _pairs_grid(values)
        if ax is None
        else np.array(panel_axes(count * count, ax)).reshape(count, count)
    )
    numbers = list(map(coordinates, values))
    for i, j in itertools.product(range(count), repeat=2):
        if i == j:
            grid[i, j].text(
                0.5,
                0.5,
                names[i],
                ha="center",
                va="center",
                transform=grid[i, j].transAxes,
                parse_math=False,
            )
        else:
            own = replace(chosen, main=None, has_key=(i, j) == (0, count - 1))
            draw_points(grid[i, j], numbers[j], numbers[i], own)
            amend(grid[i, j], own)
    figure = figure_of(grid[0, 0])
    put_page_title(figure, chosen)
    return figure


def _pairs_grid(values: Sequence[Value]) -> Array:
    from matplotlib.ticker import MaxNLocator

    count = len(values)
    side = min(2.0 * count + 1, 13)
    grid: Array = new_figure(side, side).subplots(count, count, sharex="col", sharey="row")
    for ax, value in zip(grid.diagonal(), values):
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_locator(
                MaxNLocator(4, steps=[1, 2, 5, 10], integer=isinstance(value, Factor))
            )
            if isinstance(value, Time):
                mark_axis(axis, value)
            else:
                axis.set_major_formatter("{x:.12g}")  # a common factor would print over a neighbour
    for ax in grid.flat:
        ax.tick_params(labelsize=8 if count <= 12 else 6)
        ax.tick_params("x", labelrotation=90)
        ax.label_outer(remove_inner_ticks=True)
    return grid
