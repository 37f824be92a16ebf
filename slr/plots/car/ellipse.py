"""car's joint confidence region for two coefficients."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Unpack

import numpy as np
import scipy

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.columns.convert import ColumnLike
from slr.errors import SlrError, check_level, listing, one_of, refuse_given
from slr.fits.capabilities import Linearised, OneResponse
from slr.fits.fit import AnyFit, model_of
from slr.inference.covariances import Errors, get_formula_cluster_df, uncertainty_of
from slr.inference.intervals import Picks, picked_by
from slr.plots.canvas import current_axes, new_axes
from slr.plots.car.style import QuietTable, draw_grid, whole_number
from slr.plots.frame import amend, decorate
from slr.plots.style import Graphics, Style
from slr.printing.numbers import format_number
from slr.printing.values import position_labels
from slr.results.records import Fields
from slr.settings import checked_size
from slr.stats.moments import numbers_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _two_coefficients(model: OneResponse, which: Picks | None) -> list[int]:
    """Their places among the kept ones."""
    if which is None:
        first = int(model.design.intercept and model.rank > 2)
        places = list(range(model.rank))[first : first + 2]
    else:
        names = [model.names[j] for j in picked_by("which_coef", which, model.names)]
        if aliased := [name for name in names if name in model.aliased_names]:
            raise SlrError(f"The coefficient of {listing(aliased)} is NA. Pick another.")
        places = [model.kept_names.index(name) for name in names]
    if len(places) != 2 or places[0] == places[1]:
        raise SlrError("An ellipse needs two different coefficients, as in which_coef=[2, 3].")
    return places


def _unit_ellipse(covariance: Array, segments: int) -> Array:
    """As in car, it starts at the far end of the coefficient that varies more."""
    order = [0, 1] if covariance[0, 0] >= covariance[1, 1] else [1, 0]
    if np.isinf(covariance).any():
        raise SlrError("The covariance of the two coefficients overflows. Rescale the variables.")
    variances = covariance.diagonal()
    if not (variances.min() > 0 and np.linalg.det(covariance / variances[:, None]) > 0):
        raise SlrError(
            "The two coefficients have a singular covariance, and so no ellipse. If a variable is"
            " on an extreme scale, rescale it."
        )
    angles = np.linspace(0, 2 * math.pi, checked_size("points", segments) + 1)
    root = np.linalg.cholesky(covariance[np.ix_(order, order)])
    return np.asarray((root @ [np.cos(angles), np.sin(angles)])[order].T)


@r_arguments
def confidenceEllipse(
    fit: AnyFit,
    which_coef: Picks | None = None,
    vcov_: Errors | None = None,
    *,
    levels: ColumnLike = 0.95,
    Scheffe: bool = False,
    dfn: int | None = None,
    chisq: bool | None = None,
    segments: int = 51,
    fill: bool = False,
    fill_alpha: float = 0.3,
    draw: bool = True,
    add: bool = False,
    grid: bool = True,
    ax: Axes | None = None,
    **style: Unpack[Graphics],
) -> QuietTable | Fields[QuietTable]:
    """The joint confidence region of two coefficients: by default, the first two slopes.

    `which_coef` names them or counts from 1. With `dfn=1`, the ellipse's shadows are the usual
    intervals. Its size comes from F, or from chi-squared for gls() or with `chisq=True`. Returns
    its outline, or one for each of several `levels`.

    >>> confidenceEllipse(lm("mpg ~ wt + hp", data("mtcars")), ["wt", "hp"]).shape
    (52, 2)
    """
    model = model_of(fit, "confidenceEllipse", OneResponse)
    chosen, places = Style.of(style, col="blue", lwd=1.5), _two_coefficients(model, which_coef)
    robust = uncertainty_of(fit, vcov_, "confidenceEllipse")
    covariance = robust.covariance if robust else model.covariance()
    unit = _unit_ellipse(covariance[np.ix_(places, places)], whole_number("segments", segments, 3))
    one_of(Scheffe=Scheffe or None, dfn=dfn)
    chisq = not isinstance(model, Linearised) if chisq is None else chisq
    usual = model.rank - int(model.design.intercept) if Scheffe else 2
    count = whole_number("dfn", usual if dfn is None else dfn, 1)
    df = get_formula_cluster_df(vcov_, robust) or model.df_residual
    centre, outlines = model.estimates[places], {}
    for level in sorted(numbers_of(levels, "levels").tolist(), reverse=True):
        check_level("levels", level)
        if chisq:
            square = scipy.special.chdtri(count, 1 - level)
        else:
            square = count * scipy.special.fdtri(count, df, level)
        outlines[format_number(level)] = centre + math.sqrt(square) * unit
    if draw:
        ax, line = current_axes(ax, "confidenceEllipse") if add else new_axes(ax), chosen.line()
        for outline in outlines.values():
            ax.plot(*outline.T, **line)
            if fill:
                ax.fill(*outline.T, color=line["color"], alpha=fill_alpha, linewidth=0)
        ax.plot(*centre, "o", color=line["color"])
        if add:
            amend(ax, chosen)
        else:
            draw_grid(ax, grid)
            ax.locator_params(nbins=5)  # coefficients can take many digits
            decorate(ax, chosen, *(f"{model.kept_names[j]} coefficient" for j in places))
    else:
        refuse_given("draw is False", ax=ax, **style)
    rows = position_labels(len(unit), 0)
    tables = {level: QuietTable(points, rows, ["x", "y"]) for level, points in outlines.items()}
    return next(iter(tables.values())) if len(tables) == 1 else Fields(tables)
