"""The log-likelihood of each distribution at a fit, with any dispersion at the value R takes."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, xlog1py, xlogy

from slr.arrays import Array
from slr.engine.place import Place


class Fitted(NamedTuple):
    """The rows that have any weight."""

    y: Array
    weights: Array | None
    trials: Array | None  # behind each proportion, if the response gave them
    deviance: float
    means: Callable[[], Array]  # which costs a pass, and is often not needed
    place: Place

    def total(self, values: Array) -> float:
        return float(values.sum() if self.weights is None else values @ self.weights)

    def gathered(self, values: Callable[[], Array]) -> float:
        """As `total`, wherever the rows are."""
        return self.place.gather(lambda: self.total(values()))

    @property
    def total_weight(self) -> float:
        y, weights = self.y, self.weights
        return self.place.gather(lambda: len(y) if weights is None else float(weights.sum()))


type LogLikelihood = Callable[[Fitted], float]


def is_whole(values: Array, allowed: float) -> bool:
    if values.dtype.kind != "f":
        return True
    gaps = np.rint(values)
    gaps -= values
    return bool(max(gaps.max(initial=0), -gaps.min(initial=0)) <= allowed)


def _log(value: float) -> float:
    return math.log(value) if value > 0 else -math.inf


def gaussian(fit: Fitted) -> float:
    n, log_weights = fit.place.gather(
        lambda: np.array([len(fit.y), 0.0 if fit.weights is None else np.log(fit.weights).sum()])
    ).tolist()
    return float(log_weights - n * (_log(2 * math.pi * fit.deviance / n) + 1)) / 2


def binomial(fit: Fitted) -> float:
    place, given = fit.place, fit.trials
    if fit.weights is None and place.gather(lambda: is_whole(fit.y, 0), min):
        return -fit.deviance / 2
    has_trials = given is not None and place.gather(lambda: given.max(initial=0), max) > 1

    def total() -> float:
        weights = np.ones(len(fit.y)) if fit.weights is None else fit.weights
        trials = given if given is not None and has_trials else weights
        n, k, mu = np.rint(trials), np.rint(trials * fit.y), fit.means()
        ways = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
        return float((ways + xlogy(k, mu) + xlog1py(n - k, -mu)) @ (weights / trials))

    return place.gather(total)


def poisson(fit: Fitted) -> float:
    """That of the saturated model, less half the deviance."""
    return fit.place.gather(lambda: _saturated_poisson(fit)) - fit.deviance / 2


def _saturated_poisson(fit: Fitted) -> float:
    largest = fit.y.max(initial=0)
    if not is_whole(fit.y, 1e-7 * max(1, largest)):
        return -math.inf

    def saturated(counts: Array) -> Array:
        return np.asarray(xlogy(counts, counts) - counts - gammaln(counts + 1))

    if largest > len(fit.y):
        return fit.total(saturated(fit.y.astype(float)))
    tally = np.bincount(
        (fit.y + 0.5).astype(np.intp)
        if fit.y.dtype.kind == "f"
        else fit.y.astype(np.intp, copy=False),
        fit.weights,
    )
    return float(saturated(np.arange(len(tally), dtype=float)) @ tally)


def gamma(fit: Fitted) -> float:
    if not fit.deviance > 0:
        return math.nan
    shape = fit.total_weight / fit.deviance

    def densities() -> Array:
        ratios = fit.y / fit.means()
        return np.asarray(
            shape * (np.log(shape * ratios) - ratios) - np.log(fit.y) - gammaln(shape)
        )

    return fit.gathered(densities)


def inverse_gaussian(fit: Fitted) -> float:
    n, logs = fit.total_weight, fit.gathered(lambda: np.log(fit.y))
    return -(n * (1 + _log(2 * math.pi * fit.deviance / n)) + 3 * logs) / 2


def _compute_log_gamma_ratio(theta: float, y: Array) -> Array:
    """Return log(gamma(theta + y) / (gamma(theta) theta^y)), which tends to 0 as `theta` grows."""
    if theta < 1e4:
        return np.asarray(gammaln(theta + y) - gammaln(theta) - y * np.log(theta))
    # The log-gammas would cancel, so subtract their Stirling series term by term.
    return np.asarray((theta + y - 0.5) * np.log1p(y / theta) - y - y / (theta + y) / (12 * theta))


def negative_binomial(theta: float, fit: Fitted) -> float:
    def densities() -> Array:
        y, mu = fit.y.astype(float), fit.means()
        ways = _compute_log_gamma_ratio(theta, y) - gammaln(y + 1)
        return np.asarray(ways + xlogy(y, mu) - (theta + y) * np.log1p(mu / theta))

    return fit.gathered(densities)
