"""Tests and intervals from estimates and their standard errors."""

import math
from typing import NamedTuple

import numpy as np
import scipy

from slr.arrays import Array
from slr.errors import check_level
from slr.printing.numbers import mark_undefined


def t_multiplier(level: float, df: float) -> float:
    """How many standard errors each side of a confidence interval spans."""
    check_level("level", level)
    return -float(scipy.special.stdtrit(df, (1 - level) / 2))


def wald_bounds(estimates: Array, errors: Array, level: float, df: float) -> Array:
    margins = t_multiplier(level, df) * errors
    return mark_undefined(np.column_stack([estimates - margins, estimates + margins]))


def coefficient_tests(estimates: Array, errors: Array, df: float) -> Array:
    """Estimates, their standard errors, t and its two-sided p-value, as four columns."""
    with np.errstate(all="ignore"):
        t = estimates / errors
    p = 2 * scipy.special.stdtr(df, -np.abs(t))
    return mark_undefined(np.array([estimates, errors, t, p]).T)


def coefficient_columns(df: float) -> list[str]:
    letter = "t" if df < math.inf else "z"
    return ["Estimate", "Std. Error", f"{letter} value", f"Pr(>|{letter}|)"]


class Uncertainty(NamedTuple):
    """A covariance of the kept coefficients other than the fit's own, and what follows from it."""

    estimates: Array
    covariance: Array
    errors: Array
    test_df: float
    name: str  # for printouts, such as "HC1"
    in_basis: Array | None  # where the fit's columns are orthonormal, if it has such a basis
    cluster_df: int | None  # the cluster count less one, if the covariance is clustered

    def intervals(self, level: float, picked: Array) -> Array:
        return wald_bounds(self.estimates[picked], self.errors[picked], level, self.test_df)
