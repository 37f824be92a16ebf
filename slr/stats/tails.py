"""A continuous distribution from scipy's parts, with logs and tails too far for a double."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy

from slr.arrays import Array

_UNDERFLOW = 1e-300


class Distribution(NamedTuple):
    """Each function takes a point and then the parameters. Pairs are lower and upper tails."""

    log_density: Callable[..., Array]
    tails: tuple[Callable[..., Array], Callable[..., Array]]
    quantiles: tuple[Callable[..., Array], Callable[..., Array]]
    is_symmetric: bool  # about zero; otherwise it lives on the positive numbers

    def density(self, x: Array, *parameters: Array, log: bool) -> Array:
        logs = np.where(
            np.isinf(x) | ((x < 0) & (not self.is_symmetric)),
            -np.inf,
            self.log_density(x, *parameters),
        )
        return logs if log else np.exp(logs)

    def probability(self, q: Array, *parameters: Array, lower_tail: bool, log_p: bool) -> Array:
        q = q if self.is_symmetric else np.maximum(q, 0)
        p = self.tails[not lower_tail](q, *parameters)
        far = np.flatnonzero((p < _UNDERFLOW) & np.isfinite(q) & (q != 0))
        if not log_p:
            # A square can overflow inside a heavy tail that a double still holds.
            far = far[np.abs(np.broadcast_to(q, p.shape)[far]) > 1e150]
        result = (
            np.where(p > 0.5, np.log1p(-self.tails[lower_tail](q, *parameters)), np.log(p))
            if log_p
            else p
        )
        for i in far:
            point, *given = (np.broadcast_to(a, p.shape)[i] for a in (q, *parameters))
            log_tail = self._log_tail(point, given, lower_tail)
            result[i] = log_tail if log_p else math.exp(log_tail)
        return result

    def quantile(self, p: Array, *parameters: Array, lower_tail: bool, log_p: bool) -> Array:
        if not log_p:
            x, logs = self.quantiles[not lower_tail](p, *parameters), np.log(p)
        else:
            near, other = self.quantiles[not lower_tail], self.quantiles[lower_tail]
            x = np.where(p > -0.5, other(-np.expm1(p), *parameters), near(np.exp(p), *parameters))
            logs = p
        logs = np.broadcast_to(logs, x.shape)
        for i in np.flatnonzero(
            np.isfinite(logs)
            & (logs < -30)
            & (~np.isfinite(x) | (np.abs(x) > 1e150) | (logs < -700))
        ):
            given = [float(np.broadcast_to(a, x.shape)[i]) for a in parameters]
            if all(parameter > 0 for parameter in given):
                x[i] = self._far_quantile(float(logs[i]), given, lower_tail)
        return x

    def _log_tail(self, q: float, parameters: list[float], lower_tail: bool) -> float:
        """The density relative to its value at q, integrated outwards over the log of the point."""
        direction = 1 if self.is_symmetric or not lower_tail else -1

        def log_mass(step: float) -> float:
            point = q * np.exp(direction * step)
            return float(self.log_density(point, *parameters) + np.log(abs(point)))

        top = log_mass(0)
        rate = (top - log_mass(1e-6)) / 1e-6
        if not (np.isfinite(top) and 0 < rate < 1e10):
            return top - math.log(rate) if 0 < rate < math.inf else top
        nodes, weights = np.polynomial.laguerre.laggauss(20)
        ratios = np.exp([log_mass(node / rate) - top + node for node in nodes])
        return top + math.log(np.nansum(weights * ratios) / rate)

    def _far_quantile(self, log_p: float, parameters: list[float], lower_tail: bool) -> float:
        sign = -1 if self.is_symmetric and lower_tail else 1
        outward = 1 if self.is_symmetric or not lower_tail else -1
        arrays = [np.array([parameter]) for parameter in parameters]

        def excess(log_size: float) -> float:
            point = np.array([sign * math.exp(outward * log_size)])
            return (
                max(
                    float(self.probability(point, *arrays, lower_tail=lower_tail, log_p=True)[0]),
                    -1e300,
                )
                - log_p
            )

        if excess(690) > 0:
            return sign * math.inf if outward > 0 else 0.0
        if excess(-100) < 0:  # with ncp, the quantile can lie on the other side of 0
            return math.nan
        return sign * math.exp(outward * scipy.optimize.brentq(excess, -100, 690, xtol=1e-14))
