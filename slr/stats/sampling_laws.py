"""The t, F and chi-squared distributions, central or not."""

import functools
from collections.abc import Callable

import numpy as np
import scipy

from slr.arrays import Array
from slr.errors import SlrError
from slr.stats.continuous_laws import GAMMA, NORMAL
from slr.stats.law import Law, split, where_needed, whole_line
from slr.stats.tails import Distribution

# Degrees of freedom so many that they are infinite to a double, yet usable in any formula.
_MANY = 1e25


def _t_log_density(x: Array, df: Array) -> Array:
    df = np.minimum(df, _MANY)
    size = np.abs(x) / np.sqrt(df)
    log_base = np.where(size > 1e8, 2 * np.log(size), np.log1p(size * size))
    return np.asarray(
        np.log(scipy.special.poch(df / 2, 0.5) / np.sqrt(df * np.pi)) - (df + 1) / 2 * log_base
    )


def _t_quantile(p: Array, df: Array) -> Array:
    p, df = np.broadcast_arrays(p, df)
    x: Array = np.where(p == 1, np.inf, scipy.special.stdtrit(df, p))
    far = (p < 1e-10) & (df < 1e6)
    if far.any():
        share = scipy.special.betaincinv(df[far] / 2, 0.5, 2 * p[far])
        x[far] = -np.sqrt(df[far] * scipy.special.betainccinv(0.5, df[far] / 2, 2 * p[far]) / share)
    return np.select([p == 0, (p == 0.5) & (df > 0)], [-np.inf, 0.0], x)


def _f_log_density(x: Array, df1: Array, df2: Array) -> Array:
    a, b = df1 / 2, np.minimum(df2, _MANY) / 2
    log_ratio = scipy.special.xlogy(a - 1, x) + a * np.log(a / b)
    return np.asarray(log_ratio - (a + b) * np.log1p(a / b * x) - scipy.special.betaln(a, b))


def _f_quantile(p: Array, df1: Array, df2: Array) -> Array:
    special = scipy.special
    p, a, b = np.broadcast_arrays(p, df1 / 2, df2 / 2)
    share = special.betaincinv(a, b, p)
    # Near 1 the share has lost the digits of what is left, so that is found on its own.
    rest, high = 1 - share, share > 0.99
    rest[high] = special.betainccinv(b[high], a[high], p[high])
    x: Array = b / a * share / rest
    known, flat = np.isinf(b), np.isinf(a)  # the limits, which are chi-squared
    x[known] = special.gammaincinv(a[known], p[known]) / a[known]
    x[flat] = b[flat] / special.gammainccinv(b[flat], p[flat])
    return x


def _f_tail(q: Array, df1: Array, df2: Array, *, upper: bool) -> Array:
    special = scipy.special
    p = (special.fdtrc if upper else special.fdtr)(df1, df2, q)
    if np.isinf(df2).any():
        p = np.where(np.isinf(df2), (special.chdtrc if upper else special.chdtr)(df1, df1 * q), p)
    return np.asarray(np.where(np.isinf(q), float(not upper), p))


_T = Distribution(
    _t_log_density,
    (lambda q, df: scipy.special.stdtr(df, q), lambda q, df: scipy.special.stdtr(df, -q)),
    (_t_quantile, lambda p, df: -_t_quantile(p, df)),
    is_symmetric=True,
)
_F = Distribution(
    _f_log_density,
    (lambda *given: _f_tail(*given, upper=False), lambda *given: _f_tail(*given, upper=True)),
    (_f_quantile, lambda p, df1, df2: 1 / _f_quantile(p, df2, df1)),
    is_symmetric=False,
)


def _law(of: Distribution, is_valid: Callable[..., Array]) -> Law:
    law = Law(of.density, of.probability, of.quantile, is_valid)
    return law._replace(support=whole_line) if of.is_symmetric else law


def _from_scipy(name: str, max_ncp: float, is_valid: Callable[..., Array]) -> Law:
    """Above `max_ncp`, scipy's series diverge or run for minutes and cannot be interrupted."""

    def evaluate(method: str, *arguments: Array) -> Array:
        if (ncp := np.abs(arguments[-1]).max()) > max_ncp:
            raise SlrError(
                f"abs(ncp) is {ncp:g}, and the limit for this distribution is {max_ncp:g}. Use a"
                " smaller ncp, or estimate the value from random draws."
            )
        return np.asarray(getattr(getattr(scipy.stats, name), method)(*arguments))

    pdf, cdf, sf, ppf, isf = (
        functools.partial(evaluate, method) for method in ("pdf", "cdf", "sf", "ppf", "isf")
    )
    return _law(
        Distribution(lambda *given: np.log(pdf(*given)), (cdf, sf), (ppf, isf), name == "nct"),
        is_valid,
    )


def _compute_noncentral_t_density(x: Array, df: Array, ncp: Array, *, log: bool) -> Array:
    """The mean of s * dnorm(x * s - ncp), where s^2 is chi-squared over `df`.

    Where that integrand is a narrow peak, scipy gives 0 or overflows, and Gauss-Hermite quadrature
    around the mode is accurate.
    """
    scale = np.hypot(np.sqrt(df), x)
    mode = (x / scale * ncp + np.hypot(x / scale * ncp, 2 * np.sqrt(df))) / 2
    sharpness = np.hypot(mode, np.sqrt(df))  # the mode, in standard deviations of the peak
    nodes, weights = np.polynomial.hermite_e.hermegauss(12)

    def integrate() -> Array:
        total = np.full(1, -np.inf)
        for node, weight in zip(nodes, weights):
            s = mode / scale * (1 + node / sharpness)
            term = GAMMA.d(s * s, df / 2, 2 / df, log=True) + np.log(2 * weight * s * s)
            total = np.logaddexp(total, term + (node**2 - (x * s - ncp) ** 2) / 2)
        total += np.log(mode / scale / sharpness / np.sqrt(2 * np.pi))
        return total if log else np.exp(total)

    scipy_density = functools.partial(_SCIPY_T.density, log=log)
    return where_needed(sharpness < 20, scipy_density, (x, df, ncp), integrate)


def _is_size(value: Array) -> Array:
    return (value >= 0) & (value < np.inf)


_CENTRAL_T = _law(_T, lambda df: df > 0).of(lambda df, ncp: (df,))
_F_LAW = _law(_F, lambda df1, df2: (df1 > 0) & (df2 > 0))
_CENTRAL_F = _F_LAW.of(lambda df1, df2, ncp: (df1, df2))
_SCIPY_T = _from_scipy("nct", 1e4, lambda df, ncp: (df > 0) & np.isfinite(ncp))
_SHIFTED_T = split(
    lambda df, ncp: df > 1e15,
    NORMAL.of(lambda df, ncp: (ncp, np.ones(1))),
    _SCIPY_T._replace(density=_compute_noncentral_t_density),
)
# scipy has no df of 0, which is the limit of ever fewer.
_SHIFTED_CHI_SQUARED = _from_scipy("ncx2", 1e10, lambda df, ncp: _is_size(df) & _is_size(ncp)).of(
    lambda df, ncp: (np.where(df == 0, 1e-100, df), ncp)
)
_SCIPY_F = _from_scipy(
    "ncf", 1e8, lambda df1, df2, ncp: (df1 > 0) & _is_size(df1) & (df2 > 0) & _is_size(ncp)
)
# Patnaik's two-moment approximation, for df1 so large that scipy's series loses its digits.
_PATNAIK_F = _F_LAW.scaled().of(
    lambda df1, df2, ncp: ((df1 + ncp) * ((df1 + ncp) / (df1 + 2 * ncp)), df2, 1 + ncp / df1)
)
_SHIFTED_F = split(
    lambda df1, df2, ncp: (df2 > 1e12) & (df1 > 0),
    _SHIFTED_CHI_SQUARED.scaled().of(lambda df1, df2, ncp: (df1, ncp, 1 / df1)),
    split(lambda df1, df2, ncp: (df1 > 1e9) & _is_size(df1) & _is_size(ncp), _PATNAIK_F, _SCIPY_F),
)

T = split(lambda df, ncp: ncp == 0, _CENTRAL_T, _SHIFTED_T)
F = split(lambda df1, df2, ncp: ncp == 0, _CENTRAL_F, _SHIFTED_F)
CHI_SQUARED = split(
    lambda df, ncp: ncp == 0,
    GAMMA.of(lambda df, ncp: (df / 2, np.full(1, 2.0))),
    _SHIFTED_CHI_SQUARED,
)
