"""Plots of one predictor's part in a fit: added-variable and component-plus-residual plots."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.columns.values import Factor
from slr.errors import SlrError, listing, one_of
from slr.fits.capabilities import Linearised
from slr.fits.fit import AnyFit, model_of
from slr.inference.influence import Influence
from slr.inference.term_effects import term_effects
from slr.plots.canvas import draw_points, largest, name_points, panel_axes, straight_line
from slr.plots.car.style import (
    Id,
    Naming,
    Smoothing,
    draw_grid,
    loess_line,
    span_of,
    take_title,
    titled_figure,
)
from slr.plots.car.terms import TermNames, along_axis, chosen_terms, one_term
from slr.plots.frame import decorate
from slr.plots.scatter import coordinates, draw_relation
from slr.plots.style import Graphics, Style

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from slr.plots.canvas import Panels


def _draw_added(
    ax: Axes, influence: Influence, place: int, naming: Naming, grid: bool, style: Style
) -> None:
    model, rows = influence.model, influence.rows
    decomposition, residuals = model.decomposition, model.working_residuals[rows]
    # A column of (X'WX)^-1, over its diagonal entry, takes the other columns out of this one.
    scale = decomposition.error_scales[place]
    combination = decomposition.shifted_inverse @ (decomposition.inverse[place] / scale) / scale
    x = decomposition.combine(model.predictors, combination)[rows]
    y = residuals + model.estimates[place] * x
    draw_points(ax, x, y, style.on_rows_of(model.frame), rows, model.frame.row_count)
    draw_grid(ax, grid)
    straight_line(
        ax, 0, model.estimates[place], color="blue", linewidth=1.5 * style.get_line_width()
    )
    _name_extremes(ax, x, y, model.pearson_residuals[rows], naming.n, naming.labels[rows])
    names = model.kept_names[place], model.terms.response_name
    decorate(ax, style, *(f"{name} | others" for name in names))


def _name_extremes(
    ax: Axes, x: Array, y: Array, residuals: Array, count: int, labels: pd.Index
) -> None:
    extreme = np.union1d(largest(np.abs(residuals), count), largest(np.abs(x - x.mean()), count))
    name_points(ax, x, y, extreme, labels)


@r_arguments
def avPlot(
    fit: AnyFit,
    variable: str,
    id: Id = True,
    *,
    grid: bool = True,
    ax: Axes | None = None,
    **style: Unpack[Graphics],
) -> Axes:
    """The panel of avPlots() for one coefficient. Returns the axes.

    >>> avPlot(lm("mpg ~ wt + hp", data("mtcars")), "hp").get_title()
    'Added-Variable Plot: hp'
    """
    influence = Influence(fit, "avPlot")
    model, chosen = influence.model, Style.of(style, main=f"Added-Variable Plot: {variable}")
    chosen.refuse("residuals lie on both sides of 0", "log")
    if variable not in model.kept_names:
        raise SlrError(f"variable must be one of {listing(model.kept_names)}, not {variable!r}.")
    naming, (ax,) = Naming.of(id, model.frame), panel_axes(1, ax)
    _draw_added(ax, influence, model.kept_names.index(variable), naming, grid, chosen)
    return ax


@r_arguments
def avPlots(
    fit: AnyFit,
    terms: TermNames | None = None,
    *,
    id: Id | None = None,
    id_n: int | None = None,
    grid: bool = True,
    ax: Panels | None = None,
    **style: Unpack[Graphics],
) -> Figure:
    """The response against each column, both with the other columns taken out. Returns the figure.

    The slope in each panel is that column's coefficient. `terms` is a formula such as "~ wt".

    >>> [ax.get_xlabel() for ax in avPlots(lm("mpg ~ wt + hp", data("mtcars"))).axes]
    ['wt | others', 'hp | others']
    """
    influence, chosen = Influence(fit, "avPlots"), Style.of(style)
    chosen.refuse("residuals lie on both sides of 0", "log")
    model, title = influence.model, take_title(chosen, "Added-Variable Plots", ax)
    id = one_of(id=id, id_n=None if id_n is None else {"n": id_n})
    naming, kept = Naming.of(True if id is None else id, model.frame), model.kept
    places = [
        kept.index(j)
        for t in chosen_terms(model, terms)
        for j in model.design.spans[t]
        if j in kept
    ]
    axes = panel_axes(len(places), ax)
    for place, own in zip(places, axes):
        _draw_added(own, influence, place, naming, grid, chosen)
    return titled_figure(axes, title, ax)


def _draw_components(
    model: Linearised,
    terms: Sequence[int],
    id: Id,
    smooth: Smoothing,
    grid: bool,
    panels: Panels | None,
    style: Style,
) -> list[Axes]:
    if any(len(term) > 1 for term in model.terms.terms):
        raise SlrError("crPlots() is for models without interactions. avPlots() takes any model.")
    frame, effects = model.frame, term_effects(model, model.predictors).values
    naming, style = Naming.of(id, frame), style.on_rows_of(frame)
    span, axes = span_of(smooth), panel_axes(len(terms), panels)
    for t, ax in zip(terms, axes):
        (v,) = model.terms.terms[t]
        x, y = along_axis(model, t), effects[:, t] + model.working_residuals
        draw_relation(ax, x, y, style)
        if not isinstance(x, Factor):
            across, width = coordinates(x), 1.5 * style.get_line_width()
            shown = np.argsort(across)[np.linspace(0, len(y) - 1, min(len(y), 1000)).astype(int)]
            ax.plot(across[shown], effects[shown, t], color="blue", linestyle="--", linewidth=width)
            if span:
                ax.plot(*loess_line(across, y, span), color="magenta", linewidth=width)
            draw_grid(ax, grid)
            _name_extremes(ax, across, y, model.pearson_residuals, naming.n, naming.labels)
        decorate(ax, style, frame.name(v), f"Component+Residual({model.terms.response_name})")
    return axes


@r_arguments
def crPlot(
    fit: AnyFit,
    variable: str,
    id: Id = False,
    *,
    smooth: Smoothing = True,
    grid: bool = True,
    ax: Axes | None = None,
    **style: Unpack[Graphics],
) -> Axes:
    """The panel of crPlots() for one term. Returns the axes.

    >>> crPlot(lm("mpg ~ wt + hp", data("mtcars")), "hp").get_ylabel()
    'Component+Residual(mpg)'
    """
    model = model_of(fit, "crPlot", Linearised)
    terms = [one_term(model, variable)]
    return _draw_components(model, terms, id, smooth, grid, ax, Style.of(style))[0]


@r_arguments
def crPlots(
    fit: AnyFit,
    terms: TermNames | None = None,
    *,
    id: Id = False,
    smooth: Smoothing = True,
    grid: bool = True,
    ax: Panels | None = None,
    **style: Unpack[Graphics],
) -> Figure:
    """Each term's partial residuals against its variable, with a smooth. Returns the figure.

    >>> [ax.get_xlabel() for ax in crPlots(lm("mpg ~ wt + log(hp)", data("mtcars"))).axes]
    ['wt', 'log(hp)']
    """
    model, chosen = model_of(fit, "crPlots", Linearised), Style.of(style)
    title = take_title(chosen, "Component + Residual Plots", ax)
    axes = _draw_components(model, chosen_terms(model, terms), id, smooth, grid, ax, chosen)
    return titled_figure(axes, title, ax)
