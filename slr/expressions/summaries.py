"""Formula functions that reduce a column to a number or a few."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from slr.arrays import Array
from slr.columns.coercion import as_numbers, one_flag, one_integer, one_number
from slr.columns.quantiles import QUARTILES, quantiles
from slr.columns.values import Time, Value
from slr.errors import SlrError
from slr.expressions.operators import combine
from slr.linear_algebra import norms


def _numbers(x: Value, na_rm: Value | bool) -> Array:
    numbers = as_numbers(x).ravel()
    return numbers[~np.isnan(numbers)] if one_flag(na_rm, "na.rm") else numbers


def _like(x: Value, result: ArrayLike) -> Value:
    values = np.array(result, dtype=float, ndmin=1)
    return replace(x, values=values) if isinstance(x, Time) else values


def pooled(
    reduce: Callable[[Array], ArrayLike], of_nothing: ArrayLike = np.nan
) -> Callable[..., Value]:
    """A function such as max(), which takes all its arguments together."""

    def apply(x: Value, *more: Value, na_rm: Value | bool = False) -> Value:
        x = combine(x, *more) if more else x
        numbers = _numbers(x, na_rm)
        return _like(x, reduce(numbers) if len(numbers) else of_nothing)

    return apply


def mean(x: Value, trim: Value | float = 0.0, na_rm: Value | bool = False) -> Value:
    numbers, share = _numbers(x, na_rm), one_number(trim, "trim")
    if share > 0 and not np.isnan(numbers).any():
        cut = min(int(len(numbers) * min(share, 0.5)), (len(numbers) - 1) // 2)
        numbers = np.sort(numbers)[cut : len(numbers) - cut]
    return _like(x, numbers.sum() / np.float64(len(numbers)))


def median(x: Value, na_rm: Value | bool = False) -> Value:
    numbers = _numbers(x, na_rm)
    return _like(x, np.nan if np.isnan(numbers).any() else quantiles(numbers.copy(), [0.5]))


def sd(x: Value, na_rm: Value | bool = False) -> Array:
    numbers = _numbers(x, na_rm)
    if len(numbers) < 2:
        return np.array([np.nan])
    return norms((numbers - numbers.mean())[:, None]) / math.sqrt(len(numbers) - 1)


def var(x: Value, *, na_rm: Value | bool = False) -> Array:
    return np.square(sd(x, na_rm))


def quantile(
    x: Value,
    probs: Value | None = None,
    na_rm: Value | bool = False,
    names: Value | bool = True,
    type: Value | int = 7,
) -> Value:
    numbers = _numbers(x, na_rm)
    if np.isnan(numbers).any():
        raise SlrError(
            "There are missing values. To leave them out, add na.rm = TRUE (na_rm=True in Python)."
        )
    shares = QUARTILES if probs is None else as_numbers(probs).ravel().tolist()
    return _like(x, quantiles(numbers.copy(), shares, one_integer(type, "type")))
