"""Poisson and binomial chances in logs, by Loader's (2000) method. Counts need not be whole.

Differences of log-gammas lose a digit for every tenfold of the count. These do not.
"""

import numpy as np
import scipy

from slr.arrays import Array


def log_poisson(x: Array, mean: Array) -> Array:
    gap, r = x - mean, 1 / (x * x)
    deviance = x * np.where(abs(gap) < mean / 2, np.log1p(gap / mean), np.log(x) - np.log(mean))
    stirling = (1 / 12 - (1 / 360 - (1 / 1260 - (1 / 1680 - r / 1188) * r) * r) * r) / x
    large = gap - deviance - stirling - np.log(2 * np.pi * x) / 2
    small = scipy.special.xlogy(x, mean) - mean - scipy.special.gammaln(x + 1)
    return np.asarray(np.where(np.isinf(mean), -np.inf, np.where(x > 15, large, small)))


def log_binomial(hits: Array, misses: Array, p: Array, q: Array) -> Array:
    """`q` is 1 - p, which the caller may know to more digits."""
    n = hits + misses
    mixed = log_poisson(hits, n * p) + log_poisson(misses, n * q) - log_poisson(n, n)
    chance, other = np.where(hits == 0, q, p), np.where(hits == 0, p, q)
    alike = np.where(other < 0.5, scipy.special.xlog1py(n, -other), scipy.special.xlogy(n, chance))
    return np.asarray(np.where((hits == 0) | (misses == 0), alike, mixed))
