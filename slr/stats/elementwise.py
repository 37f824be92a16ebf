"""A distribution's functions over what users give: numbers, lists, Series and tables."""

# A number is a column too, so the overloads overlap, and the first is meant to win.
# mypy: disable-error-code="overload-overlap"
import functools
from collections.abc import Callable, Mapping
from typing import Protocol, cast, overload

import numpy as np
import pandas as pd

from slr.arrays import Array, shape_of
from slr.columns.convert import ColumnLike
from slr.errors import SlrError, warn
from slr.printing.numbers import UNDEFINED
from slr.results.containers import Table
from slr.results.paired import copy_with_values
from slr.results.pairing import check_paired
from slr.results.values import Values, unnamed
from slr.stats.law import Law, is_whole
from slr.stats.moments import numbers_of
from slr.threads import in_parts

# Results in the shape of the first argument, and with its labels.
type Shaped = Values | pd.Series | Table
type Result = float | Shaped


class Elementwise[**Parameters](Protocol):
    @overload
    def __call__(self, *numbers: float, **named: float) -> float: ...
    @overload
    def __call__(self, *given: Parameters.args, **named: Parameters.kwargs) -> Shaped: ...


def elementwise[**Parameters](function: Callable[Parameters, Result]) -> Elementwise[Parameters]:
    """Tell a type checker that numbers give a number, and that columns give a column."""
    return cast(Elementwise[Parameters], function)


def density(law: Law, log: bool, /, **columns: ColumnLike) -> Result:
    arrays = _arrays(columns)
    if law.is_discrete:
        finite = arrays[0][np.isfinite(arrays[0])]
        if len(broken := finite[~is_whole(finite)]):
            warn(f"x = {broken[0]:g} is not a whole number, so its probability is 0.")
    return _applied(functools.partial(law.d, log=log), arrays, columns)


def probability(law: Law, lower_tail: bool, log_p: bool, /, **columns: ColumnLike) -> Result:
    function = functools.partial(law.p, lower_tail=lower_tail, log_p=log_p)
    return _applied(function, _arrays(columns), columns)


def quantile(law: Law, lower_tail: bool, log_p: bool, /, **columns: ColumnLike) -> Result:
    function = functools.partial(law.q, lower_tail=lower_tail, log_p=log_p)
    return _applied(function, _arrays(columns), columns)


def _arrays(columns: Mapping[str, ColumnLike]) -> list[Array]:
    if isinstance(columns.get("ncp"), bool):
        raise SlrError("ncp must be a number. Give lower_tail=, log_p= and log= by name.")
    arrays = [
        numbers_of(one.to_numpy() if isinstance(one, pd.DataFrame) else one, name)
        for name, one in columns.items()
    ]
    if not all(map(len, arrays)):
        return [array[:0] for array in arrays]
    if len({len(array) for array in arrays} - {1}) > 1:
        lengths = ", ".join(f"{name} has {len(a)}" for name, a in zip(columns, arrays))
        raise SlrError(f"The arguments differ in length: {lengths}.")
    check_paired(**columns)
    return arrays


def _applied(
    function: Callable[..., Array], arrays: list[Array], columns: Mapping[str, ColumnLike]
) -> Result:
    def on(rows: slice) -> Array:
        with np.errstate(all="ignore"):
            return function(*(a if len(a) == 1 else a[rows] for a in arrays))

    count = max(map(len, arrays))
    result = on(slice(None)) if count < 50_000 else np.concatenate(in_parts(on, count))
    undefined = np.isnan(result)
    for array in arrays:
        if (missing := np.isnan(array)).any():
            result, undefined = np.where(missing, array, result), undefined & ~missing
    if undefined.any():
        row = int(undefined.argmax())
        first = ", ".join(f"{name} = {a[row % len(a)]:g}" for name, a in zip(columns, arrays))
        warn(f"Some results are NaN: a probability or a parameter is out of range in {first}.")
        result[undefined] = UNDEFINED
    if all(shape_of(one) == () for one in columns.values()):
        return float(result[0])
    return _shaped_like(next(iter(columns.values())), result)


def _shaped_like(x: ColumnLike, result: Array) -> Shaped:
    if np.prod(shape := shape_of(x)) != len(result):
        return unnamed(result)
    if isinstance(x, pd.DataFrame):
        return Table(result.reshape(x.shape, order="F"), x.index, x.columns)
    if isinstance(x, pd.Series):
        return copy_with_values(x, result)
    return unnamed(result.reshape(shape, order="F") if len(shape) == 2 else result)
