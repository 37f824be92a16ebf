"""Whether one fit is a special case of another, in its fixed effects and its error covariance."""

import math

import numpy as np

from slr.fits.capabilities import Likelihood
from slr.fits.regression import Regressors
from slr.inference.comparable import has_terms_of, in_same_order
from slr.models.gls.model import GlsModel


def has_nested_fixed_effects(small: Likelihood, large: Likelihood) -> bool:
    if not in_same_order(small, large):
        return has_terms_of(small, large)
    fitted = small.fitted().dropna().to_numpy()
    offset = 0.0 if large.frame.offset is None else large.frame.offset
    return Regressors.of(large.frame, large.design, None).can_reproduce(fitted - offset)


def has_nested_covariance(small: Likelihood, large: Likelihood) -> bool:
    """Compare a quadratic form, which depends on neither the row order nor the variable names."""
    small_theta, large_theta = (
        model.dependence.optimum.theta if isinstance(model, GlsModel) and model.dependence else None
        for model in (small, large)
    )
    if isinstance(large, GlsModel) and large.dependence and not large.dependence.correlation.fixed:
        large_theta = small_theta
    return math.isclose(
        _compute_whitened_norm(small, small_theta), _compute_whitened_norm(large, large_theta)
    )


def _compute_whitened_norm(model: Likelihood, theta: float | None) -> float:
    """Return the norm of the whitened response; `theta=None` is for uncorrelated errors."""
    values, weights = model.response_values - model.response_values.mean(), model.prior_weights
    if isinstance(model, GlsModel) and model.variances is not None:
        weights = 1 / model.variances
    if weights is not None:
        values = values * np.sqrt(weights / weights.mean())
    if isinstance(model, GlsModel) and model.dependence and theta is not None:
        pattern = model.dependence.pattern
        values = pattern.whitened(pattern.sorted(values)[None], theta)
    return float(np.linalg.norm(values))
