"""The continuous distributions that have closed forms, and the gamma and the beta."""

import functools
import math
from collections.abc import Callable

import numpy as np
import scipy

from slr.arrays import Array
from slr.stats.law import Law, log_complement, lower_share, where_needed, whole_line
from slr.stats.saddle_point import log_binomial, log_poisson
from slr.stats.tails import Distribution


def from_logs(log_density: Callable[..., Array]) -> Callable[..., Array]:
    return lambda *given, log: log_density(*given) if log else np.exp(log_density(*given))


def _symmetric(
    log_density: Callable[[Array], Array],
    lower: Callable[[Array, bool], Array],
    inverse: Callable[[Array, bool], Array],
    *,
    can_collapse: bool = False,
) -> Law:
    """By location and scale, from the standard form. Its lower tail is in logs on request."""

    def probability(q: Array, centre: Array, scale: Array, lower_tail: bool, log_p: bool) -> Array:
        return lower((q - centre if lower_tail else centre - q) / scale, log_p)

    def quantile(p: Array, centre: Array, scale: Array, lower_tail: bool, log_p: bool) -> Array:
        return np.asarray(centre + (scale if lower_tail else -scale) * inverse(p, log_p))

    return Law(
        from_logs(lambda x, centre, scale: log_density((x - centre) / scale) - np.log(scale)),
        probability,
        quantile,
        lambda centre, scale: scale >= 0 if can_collapse else scale > 0,
        whole_line,
        lambda centre, scale: np.where(scale == 0, centre, np.nan),
    )


def _cauchy_lower(z: Array, log: bool) -> Array:
    p = np.arctan2(1, -z) / np.pi
    return np.asarray(np.where(z > 0, np.log1p(-np.arctan2(1, z) / np.pi), np.log(p)) if log else p)


def _cauchy_inverse(p: Array, log: bool) -> Array:
    below, above = lower_share(p, True, log), lower_share(p, False, log)
    size = 1 / np.tan(np.pi * np.minimum(below, above))
    return np.where(below == above, 0, np.where(below < above, -size, size))


NORMAL = _symmetric(
    lambda z: -z * z / 2 - math.log(2 * math.pi) / 2,
    lambda z, log: (scipy.special.log_ndtr if log else scipy.special.ndtr)(z),
    lambda p, log: (scipy.special.ndtri_exp if log else scipy.special.ndtri)(p),
    can_collapse=True,
)
LOGISTIC = _symmetric(
    lambda z: -abs(z) - 2 * np.log1p(np.exp(-abs(z))),
    lambda z, log: (scipy.special.log_expit if log else scipy.special.expit)(z),
    lambda p, log: p - log_complement(p) if log else scipy.special.logit(p),
)
CAUCHY = _symmetric(
    lambda z: -2 * np.log(np.hypot(1, z)) - math.log(math.pi), _cauchy_lower, _cauchy_inverse
)
LOG_NORMAL = Law(
    from_logs(
        lambda x, *given: np.where(
            x > 0, NORMAL.d(np.log(x), *given, log=True) - np.log(x), -np.inf
        )
    ),
    lambda q, *given, **tail: NORMAL.p(np.log(q), *given, **tail),
    lambda p, *given, **tail: np.exp(NORMAL.q(p, *given, **tail)),
    NORMAL.is_valid,
    atom=lambda *given: np.exp(NORMAL.atom(*given)),
)


def _uniform_probability(q: Array, low: Array, high: Array, lower_tail: bool, log_p: bool) -> Array:
    p = (q - low if lower_tail else high - q) / (high - low)
    return np.asarray(np.log(p) if log_p else p)


UNIFORM = Law(
    lambda x, low, high, log: np.where(
        low < high, -np.log(high - low) if log else 1 / (high - low), np.nan
    ),
    _uniform_probability,
    lambda p, low, high, **tail: low + (high - low) * lower_share(p, **tail),
    lambda low, high: low <= high,
    lambda low, high: (low, high),
)


def _weibull_probability(q: Array, shape: Array, lower_tail: bool, log_p: bool) -> Array:
    log_upper = -(q**shape)
    if log_p:
        return log_complement(log_upper) if lower_tail else log_upper
    return lower_share(log_upper, not lower_tail, True)


def _weibull_quantile(p: Array, shape: Array, lower_tail: bool, log_p: bool) -> Array:
    if lower_tail:
        log_upper = log_complement(p) if log_p else np.log1p(-p)
    else:
        log_upper = p if log_p else np.log(p)
    return np.asarray((-log_upper) ** (1 / shape))


WEIBULL = Law(
    from_logs(lambda x, shape: np.log(shape) + scipy.special.xlogy(shape - 1, x) - x**shape),
    _weibull_probability,
    _weibull_quantile,
    lambda shape: shape > 0,
).scaled()
EXPONENTIAL = WEIBULL.of(lambda rate: (np.ones(1), 1 / rate))

_GAMMA = Distribution(
    lambda x, a: np.where(
        a < 1, scipy.special.xlogy(a - 1, x) - x - scipy.special.gammaln(a), log_poisson(a - 1, x)
    ),
    (lambda q, a: scipy.special.gammainc(a, q), lambda q, a: scipy.special.gammaincc(a, q)),
    (lambda p, a: scipy.special.gammaincinv(a, p), lambda p, a: scipy.special.gammainccinv(a, p)),
    is_symmetric=False,
)
GAMMA = Law(
    _GAMMA.density,
    _GAMMA.probability,
    _GAMMA.quantile,
    lambda shape: shape >= 0,
    atom=lambda shape: np.where(shape == 0, 0, np.where(shape == np.inf, np.inf, np.nan)),
).scaled()


def _beta_log_density(x: Array, a: Array, b: Array) -> Array:
    special = scipy.special
    plain = special.xlogy(a - 1, x) + special.xlog1py(b - 1, -x) - special.betaln(a, b)
    large = np.log(a + b - 1) + log_binomial(a - 1, b - 1, x, 1 - x)
    return np.asarray(np.where(x > 1, -np.inf, np.where((a > 2) & (b > 2), large, plain)))


_BETA = Distribution(
    _beta_log_density,
    (
        lambda q, a, b: scipy.special.betainc(a, b, np.minimum(q, 1)),
        lambda q, a, b: scipy.special.betaincc(a, b, np.minimum(q, 1)),
    ),
    (
        lambda p, a, b: scipy.special.betaincinv(a, b, p),
        lambda p, a, b: scipy.special.betainccinv(a, b, p),
    ),
    is_symmetric=False,
)


def _beta_probability(q: Array, a: Array, b: Array, lower_tail: bool, log_p: bool) -> Array:
    # Far tails are found on the log of the point, which suits only the end at 0.
    direct = functools.partial(_BETA.probability, lower_tail=lower_tail, log_p=log_p)
    mirrored = functools.partial(_BETA.probability, lower_tail=not lower_tail, log_p=log_p)
    near_one = where_needed(q > 0.5, mirrored, (1 - q, b, a), np.nan)
    return where_needed(q <= 0.5, direct, (q, a, b), near_one)


def _beta_quantile(p: Array, a: Array, b: Array, lower_tail: bool, log_p: bool) -> Array:
    is_far = (p < -700) & (not lower_tail)
    direct = functools.partial(_BETA.quantile, lower_tail=lower_tail, log_p=log_p)
    mirrored = functools.partial(_BETA.quantile, lower_tail=True, log_p=log_p)
    return where_needed(
        ~is_far, direct, (p, a, b), 1 - where_needed(is_far, mirrored, (p, b, a), 0)
    )


BETA = Law(
    _BETA.density,
    _beta_probability,
    _beta_quantile,
    lambda a, b: (a >= 0) & (b >= 0) & (a + b > 0),
    lambda a, b: (0, 1),
    lambda a, b: np.select(
        [np.minimum(a, b) == np.inf, a / b == 0, b / a == 0], [0.5, 0, 1], np.nan
    ),
)
