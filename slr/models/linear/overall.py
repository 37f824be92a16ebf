"""How much a least-squares fit explains: R-squared and the F test."""

import math
from typing import NamedTuple

import numpy as np
import scipy

from slr.arguments import r_arguments
from slr.fits.capabilities import LeastSquares
from slr.fits.fit import AnyFit, model_of
from slr.fits.wald import Uncertainty
from slr.printing.numbers import UNDEFINED
from slr.results.containers import Vector


class OverallTest(NamedTuple):
    df: int
    r_squared: float = 0.0
    adj_r_squared: float = 0.0
    f: float = 0.0
    p: float = math.nan


def explained_length(model: LeastSquares) -> float:
    """The root of the regression sum of squares: about the mean, if there is an intercept."""
    return math.hypot(*model.effects[int(model.design.intercept) :].tolist())


def _ratio(top: float, bottom: float) -> float:
    if bottom:
        return top / bottom
    return math.inf if top > 0 else UNDEFINED


def overall_test(model: LeastSquares) -> OverallTest:
    """From lengths and their ratios, since their squares may overflow."""
    df, sigma = model.rank - model.design.intercept, model.scale
    if not df:
        return OverallTest(df)
    explained = explained_length(model)
    total = math.hypot(explained, model.residual_length)
    adjusted = 1 - _ratio(sigma, total) ** 2 * (model.observation_count - model.design.intercept)
    root = _ratio(explained, sigma)
    figures = _ratio(explained, total) ** 2, adjusted, root * root / df
    r_squared, adjusted, f = (UNDEFINED if math.isnan(value) else value for value in figures)
    return OverallTest(
        df, r_squared, adjusted, f, float(scipy.special.fdtrc(df, model.df_residual, f))
    )


def robust_test(model: LeastSquares, robust: Uncertainty) -> OverallTest:
    """Wald's, of the same hypothesis. Few clusters leave too little to test many terms."""
    usual, first = overall_test(model), int(model.design.intercept)
    if not usual.df or robust.in_basis is None:
        return usual
    covariance, f = robust.in_basis[first:, first:], math.nan
    if np.isfinite(covariance).all():
        variances, directions = np.linalg.eigh(covariance)
        if variances[0] > 1e-10 * max(variances[-1], 1e-4 * model.scale**2):
            f = float(np.sum((model.effects[first:] @ directions) ** 2 / variances)) / usual.df
    return usual._replace(f=f, p=float(scipy.special.fdtrc(usual.df, robust.test_df, f)))


@r_arguments
def sums_of_squares(fit: AnyFit) -> Vector:
    """RSS, SSreg and their total TSS, as R-squared uses them: about zero if there is no intercept.

    >>> x, y = [2, 4, 5, 9, 12], [3, 2, 4, 6, 5]
    >>> sums_of_squares(lm("y ~ x"))
          RSS     SSreg       TSS
     3.865031  6.134969 10.000000
    """
    model = model_of(fit, "sums_of_squares", LeastSquares)
    lengths = model.residual_length, explained_length(model)
    rss, explained = (length * length for length in lengths)
    return Vector([rss, explained, rss + explained], ["RSS", "SSreg", "TSS"])
