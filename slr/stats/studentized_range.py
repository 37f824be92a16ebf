"""The studentized range distribution, for many points at once.

The range of k standard normals has a tail that is one integral. It is tabulated once, and then
averaged over the distribution of the estimated standard deviation.
"""

import functools
from collections.abc import Callable

import numpy as np
import scipy

from slr.arrays import Array
from slr.stats.law import Law, lower_share

_RUN = 1000  # points at a time, each of which takes some hundreds of numbers


@functools.lru_cache(maxsize=16)
def _range_tail(means: float, groups: float) -> Callable[[Array], Array]:
    special = scipy.special
    # Both integrands are smooth and die away, which is where the trapezoid rule is at its best.
    top, ranges = np.arange(-9, 17, 0.1), np.linspace(0, 16, 801)
    density = np.exp(-top * top / 2 + (means - 1) * special.log_ndtr(top))
    with np.errstate(divide="ignore"):
        all_within = (means - 1) * np.log1p(
            -special.ndtr(top - ranges[:, None]) / special.ndtr(top)
        )
    tails = -np.expm1(all_within) @ (density / density.sum())
    if groups != 1:  # the largest of so many ranges
        with np.errstate(divide="ignore"):
            tails = -np.expm1(groups * np.log1p(-np.minimum(tails, 1)))
    spline: Callable[[Array], Array] = scipy.interpolate.make_interp_spline(ranges, tails, k=5)
    return spline


class StudentizedRange:
    def __init__(self, means: float, df: float, groups: float = 1) -> None:
        special = scipy.special
        self.range_tail = _range_tail(means, groups)
        df = min(df, 1e10)  # as good as infinite, and the weights still have digits
        low, high = np.log(
            [special.gammaincinv(df / 2, 1e-16), special.gammainccinv(df / 2, 1e-16)]
        ) - np.log(df / 2)
        log_variances = np.linspace(low, high, max(50, int((high - low) * 12)))
        self.weights = special.softmax(df / 2 * (log_variances - np.expm1(log_variances)))
        self.scales = np.exp(log_variances / 2)

    def upper_tail(self, q: Array) -> Array:
        total: Array = np.empty(q.size)
        for start in range(0, q.size, _RUN):
            ranges = np.minimum(q.ravel()[start : start + _RUN, None] * self.scales, 16)
            total[start : start + _RUN] = self.range_tail(ranges) @ self.weights
        total = total.reshape(q.shape)
        return np.where(total < 1e-15, 0, np.minimum(total, 1))  # the integrals reach no further

    def quantile(self, p: float) -> float:
        def excess(q: float) -> float:
            return p - 1 + float(self.weights @ self.range_tail(np.minimum(q * self.scales, 16)))

        return float(scipy.optimize.brentq(excess, 0, 1e9, xtol=1e-12))


def _by_parameters(
    work: Callable[[StudentizedRange, Array], Array | list[float]],
    x: Array,
    parameters: tuple[Array, ...],
) -> Array:
    """The table is made once for each distinct set of parameters."""
    x, *columns = np.broadcast_arrays(x, *parameters)
    distinct, codes = np.unique(np.column_stack(columns), axis=0, return_inverse=True)
    result = np.empty(len(x))
    for code, row in enumerate(distinct):
        rows = codes.ravel() == code
        result[rows] = work(StudentizedRange(*row), x[rows])
    return result


def _probability(q: Array, *parameters: Array, lower_tail: bool, log_p: bool) -> Array:
    upper = _by_parameters(StudentizedRange.upper_tail, q, parameters)
    p = 1 - upper if lower_tail else upper
    return np.log(p) if log_p else p


def _quantile(p: Array, *parameters: Array, lower_tail: bool, log_p: bool) -> Array:
    def each(table: StudentizedRange, shares: Array) -> list[float]:
        # Further out, the integrals have too few digits to be inverted.
        return [table.quantile(one) if 1e-12 < one < 1 - 1e-13 else np.nan for one in shares]

    return _by_parameters(each, lower_share(p, lower_tail, log_p), parameters)


TUKEY = Law(
    lambda *given, log: np.full(1, np.nan),  # R has no density either
    _probability,
    _quantile,
    lambda means, df, groups: (means >= 2) & (df >= 2) & (groups >= 1) & (means * groups < 1e9),
)
