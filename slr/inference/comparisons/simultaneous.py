"""Tests and intervals that allow for how many are made at once."""

import functools
import math

import numpy as np
import scipy

from slr.arrays import Array, quietly
from slr.errors import SlrError, check_level
from slr.inference.comparisons.functions import LinearFunctions
from slr.stats.largest_t import LargestT
from slr.stats.multiplicity import METHODS, adjusted_p_values
from slr.stats.studentized_range import StudentizedRange

ADJUSTMENTS = ("tukey", "sidak", "scheffe", "dunnettx", "mvt", *METHODS)
TWO_SIDED_ONLY = ("tukey", "scheffe", "dunnettx")
_MOST_JOINT = 1000

_range_of = functools.lru_cache(maxsize=64)(StudentizedRange)


@functools.lru_cache(maxsize=4)
def _largest_of(correlation: bytes, df: float, two_sided: bool) -> LargestT:
    """Kept, since tests and intervals share it, and often so do the groups of a table."""
    numbers = np.frombuffer(correlation)
    return LargestT(numbers.reshape(math.isqrt(len(numbers)), -1), df, two_sided)


class LargestPair:
    """The distribution of the largest |t| among the differences of some means."""

    def __init__(self, means: float, df: float) -> None:
        self.range = _range_of(means, df)

    def tail(self, points: Array) -> Array:
        return self.range.upper_tail(points * math.sqrt(2))

    def quantile(self, level: float) -> float:
        return self.range.quantile(level) / math.sqrt(2)


class Simultaneous:
    """One family of inferences. Functions that cannot be estimated do not count towards it.

    `side` is 0 for a two-sided alternative, 1 for "greater" and -1 for "less".
    """

    def __init__(self, functions: LinearFunctions, df: Array, method: str, side: int) -> None:
        self.functions, self.side = functions, side
        # The joint distribution has one value for all the functions.
        self.df = np.full(len(df), df.mean()) if method == "mvt" else df
        self.count = max(int(functions.is_estimable.sum()), 1)
        self.method = method if self.count > 1 else "none"
        self.tails = 1 if side else 2

    @property
    def mean_count(self) -> float:
        """How many means have this many pairs."""
        return (1 + math.sqrt(1 + 8 * self.count)) / 2

    @functools.cached_property
    def rank(self) -> int:
        return max(int(np.linalg.matrix_rank(self.functions.compute_r_factor()[:, :-1], 1e-7)), 1)

    @functools.cached_property
    def _largest(self) -> LargestT:
        if self.count > _MOST_JOINT:
            raise SlrError(
                f"The joint distribution takes at most {_MOST_JOINT:,} comparisons, not"
                f' {self.count:,}. Choose another adjustment, such as "holm".'
            )
        root = self.functions.unit_root()
        correlation = (root @ root.T if len(root) else np.eye(1)).round(13) + 0.0
        return _largest_of(correlation.tobytes(), float(self.df[0]), not self.side)

    @quietly
    def p_values(self, t: Array) -> Array:
        t, p = self.side * t if self.side else np.abs(t), np.full(len(t), np.nan)
        if self.method in METHODS:
            return adjusted_p_values(self._alone(t, self.df), self.method, self.count)
        for df in np.unique(self.df).tolist():
            rows = (self.df == df) & ~np.isnan(t)
            p[rows] = self._tail(t[rows], df)
        return p

    def _alone(self, t: Array, df: Array | float) -> Array:
        return np.asarray(self.tails * scipy.special.stdtr(df, -t))

    def _tail(self, t: Array, df: float) -> Array:
        if self.method == "mvt":
            return self._largest.tail(t)
        if self.method == "scheffe":
            return np.asarray(scipy.special.fdtrc(self.rank, min(df, 1e10), t * t / self.rank))
        sidak: Array = -np.expm1(self.count * np.log1p(-self._alone(t, df)))
        if self.method == "sidak":
            return sidak
        tukey = LargestPair(self.mean_count, df).tail(t)
        # "dunnettx" approximates Dunnett's distribution by a mixture of the two.
        return tukey if self.method == "tukey" else tukey + (sidak - tukey) / self.count

    def multipliers(self, level: float) -> Array:
        """How many standard errors each interval reaches. Stepwise methods take Bonferroni's."""
        check_level("level", level)
        distinct, places = np.unique(self.df, return_inverse=True)
        return np.array([self._multiplier(level, df) for df in distinct.tolist()])[places]

    def _multiplier(self, level: float, df: float) -> float:
        if self.method == "mvt":
            return self._largest.quantile(level)
        if self.method == "tukey":
            return LargestPair(self.mean_count, df).quantile(level)
        if self.method in ("scheffe", "dunnettx"):

            def excess(t: float) -> float:
                return float(self._tail(np.array([t]), df)[0]) - (1 - level)

            return float(scipy.optimize.brentq(quietly(excess), 0, 1e9, xtol=1e-12))
        count = 1 if self.method == "none" else self.count
        outside = 1 - level ** (1 / count) if self.method == "sidak" else (1 - level) / count
        return -float(scipy.special.stdtrit(df, outside / self.tails))

    def bounds(self, multipliers: Array | float) -> Array:
        """Two columns. One is infinite if the alternative has one side."""
        reach = np.outer(self.functions.errors * multipliers, [-1, 1])
        if self.side:
            reach[:, max(self.side, 0)] = self.side * np.inf
        return np.asarray(self.functions.estimates[:, None] + reach)


def check_residual_df(df: float) -> None:
    if not df:
        raise SlrError("The fit has no residual degrees of freedom, so there are no intervals.")
