"""Normal and half-normal Q-Q plots."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd
import scipy

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.columns.coercion import one_integer
from slr.columns.convert import ColumnLike
from slr.columns.quantiles import quantiles
from slr.errors import SlrError
from slr.plots.canvas import (
    current_axes,
    draw_points,
    largest,
    name_points,
    new_axes,
    straight_line,
)
from slr.plots.frame import amend, decorate
from slr.plots.labels import labels_in
from slr.plots.style import Graphics, Style
from slr.results.pairing import check_paired, get_row_labels, numbered
from slr.stats.moments import numbers_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D


def plotting_positions(count: int) -> Array:
    """R's ppoints()."""
    offset = 3 / 8 if count <= 10 else 1 / 2
    return (np.arange(1, count + 1) - offset) / (count + 1 - 2 * offset)


def point_labels(x: object, count: int) -> pd.Index:
    """A vector's own labels, or else its positions from 1."""
    labels = get_row_labels(x)
    return numbered(count) if labels is None else labels


def normal_scores(values: Array) -> Array:
    """For each value, the normal quantile of its rank."""
    known = np.flatnonzero(~np.isnan(values))
    scores = np.full(len(values), np.nan)
    order = known[np.argsort(values[known], kind="stable" if len(known) < 100_000 else None)]
    scores[order] = scipy.special.ndtri(plotting_positions(len(known)))
    return scores


def quartile_line(values: Array) -> tuple[float, float]:
    """The intercept and slope of the line through the quartiles."""
    low, high = quantiles(values[~np.isnan(values)], [0.25, 0.75])
    return (low + high) / 2, (high - low) / (2 * scipy.special.ndtri(0.75))


def _sample(y: ColumnLike, name: str = "y") -> Array:
    values = numbers_of(y, name)
    if np.isnan(values).all():
        raise SlrError(f"{name} has no values that are not missing.")
    return values


@r_arguments
def qqnorm(y: ColumnLike, *, ax: Axes | None = None, **style: Unpack[Graphics]) -> Axes:
    """Plot a sample against the quantiles of the normal distribution. Returns the axes.

    >>> qqnorm(resid(lm("dist ~ speed", data("cars")))).get_title()
    'Normal Q-Q Plot'
    """
    values, chosen, ax = _sample(y), Style.of(style), new_axes(ax)
    chosen.check_paired(y=y)
    draw_points(ax, normal_scores(values), values, chosen)
    return decorate(ax, chosen, "Theoretical Quantiles", "Sample Quantiles", "Normal Q-Q Plot")


@r_arguments
def qqline(y: ColumnLike, *, ax: Axes | None = None, **style: Unpack[Graphics]) -> Line2D:
    """Add the line through the quartiles to a Q-Q plot. Returns the line.

    >>> e = resid(lm("dist ~ speed", data("cars")))
    >>> ax, line = qqnorm(e), qqline(e, col="red")
    """
    chosen, ax = Style.of(style), current_axes(ax, "qqline")
    return straight_line(amend(ax, chosen), *quartile_line(_sample(y)), **chosen.line())


@r_arguments
def halfnorm(
    x: ColumnLike,
    nlab: int = 2,
    labs: ColumnLike | None = None,
    *,
    ax: Axes | None = None,
    **style: Unpack[Graphics],
) -> Axes:
    """Faraway's plot of sizes against half-normal quantiles, with the `nlab` largest named.

    >>> ax = halfnorm(hatvalues(lm("mpg ~ wt", data("mtcars"))), nlab=1)
    >>> [text.get_text() for text in ax.texts]
    ['Lincoln Continental']
    """
    sizes, chosen = np.abs(_sample(x, "x")), Style.of(style)
    chosen.check_paired(x=x)
    check_paired(x=x, labs=labs)
    labels = point_labels(x, len(sizes)) if labs is None else pd.Index(labels_in(labs))
    if len(labels) != len(sizes):
        raise SlrError(f"There are {len(sizes)} points, but {len(labels)} labels.")
    order = np.argsort(sizes, kind="stable")[: np.count_nonzero(~np.isnan(sizes))]
    count, named = len(order), largest(sizes[order], one_integer(nlab, "nlab", 0))
    scores = scipy.special.ndtri((count + np.arange(1, count + 1)) / (2 * count + 1))
    draw_points(ax := new_axes(ax), scores, sizes[order], chosen, order, len(sizes))
    ax.update_datalim([(0, 0)])
    decorate(ax, chosen, "Half-normal quantiles", "Sorted Data")
    name_points(ax, scores, sizes[order], named, labels[order])
    return ax
