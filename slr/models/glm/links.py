"""The links. A new one is one more entry.

As in R, a mean is kept a rounding error away from 0 and 1, and a slope from 0, so that a far row
has a tiny weight and not an undefined one.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy

from slr.arrays import EPSILON, Array

_FAR_LOGIT = 30
_FAR_PROBIT = -float(scipy.special.ndtri(EPSILON))
_FAR_CAUCHIT = 1 / math.tan(math.pi * EPSILON)


class Link(NamedTuple):
    of_mean: Callable[[Array], Array]
    means_and_slopes: Callable[[Array], tuple[Array, Array]]  # of the linear predictor
    written: str  # in an equation, with {} for the mean
    is_positive: bool = False  # whether the linear predictor must be


def _logit(eta: Array) -> tuple[Array, Array]:
    odds = np.exp(eta)
    far = None
    if eta.size and not -_FAR_LOGIT <= eta.min() <= eta.max() <= _FAR_LOGIT:
        far = np.abs(eta) > _FAR_LOGIT
        odds[far] = EPSILON ** -np.sign(eta[far])
    total = 1 + odds
    means = np.divide(odds, total, out=odds)
    slopes = np.divide(means, total, out=total)
    if far is not None:
        slopes[far] = EPSILON
    return means, slopes


def _probit(eta: Array) -> tuple[Array, Array]:
    density = np.exp(-eta * eta / 2) / math.sqrt(2 * math.pi)
    return scipy.special.ndtr(eta.clip(-_FAR_PROBIT, _FAR_PROBIT)), np.maximum(density, EPSILON)


def _cauchit(eta: Array) -> tuple[Array, Array]:
    means = np.arctan2(1, -eta.clip(-_FAR_CAUCHIT, _FAR_CAUCHIT)) / math.pi
    return means, np.maximum(1 / (math.pi * (1 + eta * eta)), EPSILON)


def _cloglog(eta: Array) -> tuple[Array, Array]:
    rate = np.exp(np.minimum(eta, 700))
    return (-np.expm1(-rate)).clip(EPSILON, 1 - EPSILON), np.maximum(rate * np.exp(-rate), EPSILON)


def _log(eta: Array) -> tuple[Array, Array]:
    means = np.maximum(np.exp(eta), EPSILON)
    return means, means


LINKS = {
    "logit": Link(lambda mu: np.log(mu / (1 - mu)), _logit, "logit({})"),
    "probit": Link(scipy.special.ndtri, _probit, "probit({})"),
    "cauchit": Link(
        lambda mu: -np.cos(np.pi * mu) / np.sin(np.pi * np.minimum(mu, 1 - mu)),
        _cauchit,
        "cauchit({})",
    ),
    "cloglog": Link(lambda mu: np.log(-np.log1p(-mu)), _cloglog, "cloglog({})"),
    "identity": Link(lambda mu: mu + 0.0, lambda eta: (eta + 0.0, np.ones_like(eta)), "{}"),
    "log": Link(np.log, _log, "log({})"),
    "sqrt": Link(np.sqrt, lambda eta: (eta * eta, 2 * eta), "sqrt({})", is_positive=True),
    "inverse": Link(lambda mu: 1 / mu, lambda eta: (1 / eta, -1 / (eta * eta)), "1/({})"),
    "1/mu^2": Link(
        lambda mu: 1 / (mu * mu),
        lambda eta: (1 / np.sqrt(eta), -0.5 / eta**1.5),
        "1/({})^2",
        is_positive=True,
    ),
}
