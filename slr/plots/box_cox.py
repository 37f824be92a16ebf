"""The profile likelihood of a power of the response, and its picture."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import scipy

from slr.arrays import Array
from slr.errors import SlrError, refuse_given
from slr.fits.capabilities import LeastSquares
from slr.inference.box_cox import profile
from slr.plots.canvas import new_axes
from slr.plots.frame import decorate
from slr.plots.style import Line, Style
from slr.results.records import Fields
from slr.results.values import Values, unnamed
from slr.stats.interpolation import interpolated
from slr.stats.moments import numbers_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Profile(Fields[Values]):
    x: Values
    y: Values
    ax: Axes | None = None


def box_cox(
    model: LeastSquares,
    lambda_: object,
    plotit: bool,
    interp: bool | None,
    ax: Axes | None,
    style: Mapping[str, object],
) -> Profile:
    chosen = Style.of(style)
    if not plotit:
        refuse_given("plotit is False", ax=ax, **style)
    powers = np.arange(-20, 21) / 10 if lambda_ is None else numbers_of(lambda_, "lambda_").copy()
    if not len(powers) or not np.isfinite(powers).all() or len(np.unique(powers)) < len(powers):
        raise SlrError("lambda_ must hold distinct, finite powers.")
    likelihoods = profile(model, powers)
    if interp is None:
        interp = plotit and len(powers) < 100
    if interp and len(powers) > 1 and np.isfinite(likelihoods).all():
        powers, likelihoods = interpolated(powers, likelihoods)
    result = Profile({"x": unnamed(powers), "y": unnamed(likelihoods)})
    if plotit:
        result.ax = decorate(
            _draw(new_axes(ax), powers, likelihoods, chosen),
            chosen,
            "\N{GREEK SMALL LETTER LAMDA}",
            "log-Likelihood",
        )
    return result


def _draw(ax: Axes, x: Array, y: Array, style: Style) -> Axes:
    guide: Line = {"color": "black", "linestyle": ":", "linewidth": 1}
    ax.plot(x, y, **style.line())
    best, cutoff = int(y.argmax()), y.max() - scipy.special.chdtri(1, 0.05) / 2
    ax.axhline(cutoff, **guide)
    ax.annotate(
        "95%",
        (0.02, cutoff),
        xytext=(0, 3),
        xycoords=ax.get_yaxis_transform(),
        textcoords="offset points",
    )
    crossings = np.flatnonzero(np.diff(y > cutoff))
    marks = [
        (x[i] + (cutoff - y[i]) * (x[i + 1] - x[i]) / (y[i + 1] - y[i]), cutoff) for i in crossings
    ]
    if 0 < best < len(x) - 1:
        marks.append((x[best], y[best]))
    bottom, top = ax.get_ylim()
    for power, height in marks:
        ax.plot([power, power], [bottom, height], **guide)
    ax.set_ylim(bottom, top)
    return ax
