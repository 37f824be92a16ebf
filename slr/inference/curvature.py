"""Tests of whether a fit needs the square of a variable, or of its fitted values."""

import math

import numpy as np
import scipy

from slr.arrays import Array
from slr.fits.capabilities import LeastSquares, Linearised, Nested
from slr.fits.submodels import with_terms
from slr.syntax.deparse import deparse
from slr.syntax.parser import parse

NO_TEST = (math.nan, math.nan)


def unexplained(model: Linearised, values: Array) -> Array:
    """The residuals of columns of weighted `values` on the fit's weighted columns."""
    weights = model.working_weights
    roots = np.ones((len(values), 1)) if weights is None else np.sqrt(weights)[:, None]
    effects, left = np.zeros((model.rank, values.shape[1])), values.copy()
    for rows, basis in model.decomposition.basis(model.predictors):
        effects += (basis * roots[rows]).T @ values[rows]
    for rows, basis in model.decomposition.basis(model.predictors):
        left[rows] -= (basis * roots[rows]) @ effects
    return left


def _t_of_square(model: LeastSquares, x: Array, is_in_model: bool) -> float:
    """NaN if the square adds nothing to the columns."""
    if is_in_model and model.design.intercept:
        x = x - x.mean()  # the same test, without the rounding of a large square
    x = x / (np.abs(x).max() or 1)  # so that the square stays finite
    weights = model.working_weights
    square = x**2 if weights is None else x**2 * np.sqrt(weights)
    added = unexplained(model, square[:, None])[:, 0]
    length, df = np.linalg.norm(added), model.df_residual - 1
    if df < 1 or not model.residual_length or length <= 1e-7 * np.linalg.norm(square):
        return math.nan
    cosine = added @ model.pearson_residuals / length / model.residual_length
    return float(cosine / math.sqrt((1 - cosine**2) / df)) if abs(cosine) < 1 else math.nan


def tukey_test(model: Linearised) -> tuple[float, float]:
    """Of nonadditivity: the statistic and its p-value."""
    if not isinstance(model, LeastSquares):
        return NO_TEST
    t = _t_of_square(model, model.linear_predictor, model.frame.offset is None)
    return t, float(2 * scipy.special.ndtr(-abs(t)))


def curvature_test(model: Linearised, variable: int, x: Array) -> tuple[float, float]:
    """A t test for least squares, and otherwise a test of the likelihood ratio."""
    if isinstance(model, LeastSquares):
        t = _t_of_square(model, x, True)
        return t, float(2 * scipy.special.stdtr(model.df_residual - 1, -abs(t)))
    if not isinstance(model, Nested):
        return NO_TEST
    scale = float(np.abs(x).max()) or 1.0
    square = [parse(f"I((({deparse(model.frame.nodes[variable])}) / {scale!r})^2)")]
    submodels = model.submodels(square)
    wider = submodels.size(submodels.keys(with_terms(model.terms, square)))
    if wider.rank == model.rank:
        return NO_TEST
    fall = max(model.residual_length**2 - wider.deviance, 0) / model.scale**2
    return fall, float(scipy.special.chdtrc(1, fall))
