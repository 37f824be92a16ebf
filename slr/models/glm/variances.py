"""How the variance can depend on the mean, and the deviance and range that go with each way."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from slr.arrays import Array

_TINY = 1e-300  # in place of a zero whose logarithm is about to be multiplied by it


class Variance(NamedTuple):
    of_mean: Callable[[Array], Array]
    unit_deviances: Callable[[Array, Array], Array]  # of the response and the mean
    low: float = 0  # the mean lies strictly between these
    high: float = math.inf


def _log_ratio(y: Array, mu: Array) -> Array:
    """y log(y / mu), which is 0 where y is."""
    result: Array = np.maximum(y, _TINY)
    result /= mu
    np.log(result, out=result)
    result *= y
    return result


def _binomial(y: Array, mu: Array) -> Array:
    failures = 1 - y
    if y @ failures:
        return np.asarray(2 * (_log_ratio(y, mu) + _log_ratio(failures, 1 - mu)))
    # Only zeros and ones: one logarithm will do, of the chance of what happened.
    failures -= mu
    np.log(np.abs(failures, out=failures), out=failures)
    failures *= -2
    return failures


def _gamma(y: Array, mu: Array) -> Array:
    return np.asarray(2 * ((y - mu) / mu - np.log(np.where(y == 0, 1, y / mu))))


VARIANCES = {
    "constant": Variance(np.ones_like, lambda y, mu: np.square(y - mu), low=-math.inf),
    "mu(1-mu)": Variance(lambda mu: mu * (1 - mu), _binomial, high=1),
    "mu": Variance(lambda mu: mu, lambda y, mu: 2 * (_log_ratio(y, mu) - (y - mu))),
    "mu^2": Variance(np.square, _gamma),
    "mu^3": Variance(lambda mu: mu * mu * mu, lambda y, mu: np.square(y - mu) / (y * mu * mu)),
}


def negative_binomial_variance(theta: float) -> Variance:
    def unit_deviances(y: Array, mu: Array) -> Array:
        return np.asarray(2 * (_log_ratio(y, mu) - (y + theta) * np.log1p((y - mu) / (mu + theta))))

    return Variance(lambda mu: mu + mu * mu / theta, unit_deviances)
