"""The negative binomial's theta, by maximum likelihood, in turn with the coefficients."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import digamma, polygamma

from slr.arrays import EPSILON, Array, quietly
from slr.engine.irls import Estimate
from slr.models.glm import likelihoods
from slr.models.glm.estimation import Estimation, fitted_rows
from slr.models.glm.families import negative_binomial
from slr.models.glm.likelihoods import Fitted
from slr.printing.numbers import UNDEFINED

# Newton's method stops at a step this short, as MASS's does, which settles the digits it prints.
_SHORT_STEP = EPSILON**0.25
# Above this multiple of the Poisson standard deviation, the score of theta is rounding error.
_MAX_RESOLVED_THETA = 1e6
# This multiple of the largest count stands for an infinite theta.
_POISSON_THETA = 1e10


class Theta(NamedTuple):
    value: float
    error: float
    converged: bool


class Alternation(NamedTuple):
    estimation: Estimation  # whose family has the theta before the last, as in MASS
    estimate: Estimate
    theta: Theta
    log_likelihood: float


def _best_theta(fit: Fitted, most_steps: int) -> Theta:
    """Newton's method from the moment estimate. A step that would overshoot zero is cut short."""
    y, mu = fit.y.astype(float), fit.means()
    theta = fit.total_weight / max(fit.total(np.square(y / mu - 1)), 1e-8)
    information = step = math.inf
    is_underdispersed = fit.total(np.square(y - mu) - y) <= 0
    max_theta = _MAX_RESOLVED_THETA * math.sqrt(1 + mu.mean()) if is_underdispersed else math.inf
    for _ in range(max(most_steps - 1, 1)):
        if theta > max_theta:
            return Theta(_POISSON_THETA * (1 + float(y.max())), UNDEFINED, False)
        shared = theta + mu
        gamma_part = digamma(theta + y) - digamma(theta)
        score = fit.total(gamma_part - np.log1p(mu / theta) + (mu - y) / shared)
        curvature = polygamma(1, theta) - polygamma(1, theta + y)
        information = fit.total(curvature - 1 / theta + 2 / shared - (y + theta) / shared**2)
        step = score / information if information > 0 else math.copysign(theta / 2, score)
        theta = theta + step if theta + step > 0 else theta / 10
        if abs(step) <= _SHORT_STEP:
            break
    error = math.sqrt(1 / information) if information > 0 else UNDEFINED
    return Theta(theta, error, abs(step) <= _SHORT_STEP)


@quietly
def alternate(first: Estimation, start: Array | None = None) -> Alternation:
    """`first` has the family to start from: Poisson, or one with a guessed theta."""
    estimation, estimate, control = first, first.estimate(start), first.control
    fit = fitted_rows(estimation, estimate)
    theta = _best_theta(fit, control.maxit)
    likelihood = likelihoods.negative_binomial(theta.value, fit)
    spread = math.sqrt(2 * max(1, len(fit.y) - estimate.last_step.triangle.rank))
    for _ in range(control.maxit):
        eta = estimation.model.linear_predictor(estimate.coefficients)
        estimation = first.with_family(negative_binomial(theta.value, first.family.link))
        estimate = estimation.estimate(guess=eta.__getitem__)
        # Each of the two is updated from the other's last value.
        old_theta, theta = theta, _best_theta(fit, control.maxit)
        fit = fitted_rows(estimation, estimate)
        old_likelihood, likelihood = likelihood, likelihoods.negative_binomial(theta.value, fit)
        change = abs(likelihood - old_likelihood) / spread + abs(theta.value - old_theta.value)
        if change <= control.epsilon:
            break
    return Alternation(estimation, estimate, theta, likelihood)
