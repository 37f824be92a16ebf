"""Adjusting p-values for the number of tests, by the methods of R's `p.adjust`."""

import numpy as np
import scipy

from slr.arrays import Array
from slr.errors import SlrError, choose

METHODS = ("holm", "hochberg", "hommel", "bonferroni", "BH", "BY", "fdr", "none")
_MOST_FOR_HOMMEL = 30_000  # its time grows with the square


def adjusted_p_values(p: Array, method: str, count: float | None = None) -> Array:
    """`p` adjusted as part of a family of `count` tests, by default those that are not missing."""
    method = choose("method", method, METHODS)
    adjusted = np.array(p, dtype=float, order="C")
    flat = adjusted.reshape(-1)
    present = int(np.count_nonzero(~np.isnan(flat)))
    count = present if count is None else count
    if not present <= count < np.inf:
        raise SlrError(f"n must be at least the number of p-values, {present}, not {count!r}.")
    if method != "none" and present:
        order = np.argsort(flat)[:present]  # the missing sort last
        flat[order] = np.minimum(_of_ascending(flat[order], method, count), 1)
    return adjusted


def _of_ascending(p: Array, method: str, count: float) -> Array:
    ranks = np.arange(1, len(p) + 1)
    if method == "bonferroni":
        return count * p
    if method == "holm":
        return np.maximum.accumulate((count + 1 - ranks) * p)
    if method == "hommel":
        return _hommel(p, int(count))
    factors = count + 1 - ranks if method == "hochberg" else count / ranks
    if method == "BY":
        factors = factors * (scipy.special.digamma(count + 1) + np.euler_gamma)  # 1 + 1/2 + ...
    return np.minimum.accumulate((factors * p)[::-1])[::-1]


def _hommel(p: Array, count: int) -> Array:
    """The largest Simes p-value of any set that holds each test (Wright 1992).

    Of the sets of one size, the worst joins the test to the largest of the other p-values.
    """
    if count > _MOST_FOR_HOMMEL:
        raise SlrError(
            f"Hommel's method takes at most {_MOST_FOR_HOMMEL:,} tests. Use 'hochberg', which is"
            " nearly as powerful."
        )
    padded = np.concatenate([p, np.ones(count - len(p))])
    ranks = np.arange(1, count + 1)
    adjusted = p
    for size in range(2, count + 1):
        of_largest = np.min(size * padded[-size:] / ranks[:size])
        adjusted = np.maximum(adjusted, np.minimum(size * p, of_largest))
    return adjusted
