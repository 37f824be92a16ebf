"""The factor functions of formulas, for use on columns outside them."""

import math

import numpy as np
import pandas as pd

from slr.arguments import r_arguments
from slr.columns import factors
from slr.columns.convert import ColumnLike, optional_value, to_pandas, to_value
from slr.columns.values import Factor, Value
from slr.results.paired import copy_with_values
from slr.results.values import Values, unnamed

# A Series for a Series, and otherwise a Categorical.
type Categories = pd.Series | pd.Categorical


def _shaped_like(x: ColumnLike, result: Value) -> Categories:
    column = to_pandas(result)
    return copy_with_values(x, column) if isinstance(x, pd.Series) else column


@r_arguments
def factor(
    x: ColumnLike,
    levels: ColumnLike | None = None,
    labels: ColumnLike | None = None,
    exclude: ColumnLike | None = math.nan,
    ordered: bool | None = None,
) -> Categories:
    """A categorical with R's levels: a Series for a Series, else a pandas Categorical.

    `exclude=None` is R's `NULL`: it leaves nothing out, so missing values get a level of their own.

    >>> show(factor([1, 0, 1], levels=[1, 0], labels=["manual", "auto"]))
    [1] manual auto   manual
    Levels: manual auto
    """
    value = to_value(x)
    if exclude is None:
        excluded: Value | None = np.empty(0)
    elif isinstance(exclude, float) and math.isnan(exclude):
        excluded = None
    else:
        excluded = to_value(exclude)
    coder = factors.learn_factor(
        value, optional_value(levels), optional_value(labels), excluded, ordered
    )
    return _shaped_like(x, coder(value))


@r_arguments
def as_factor(x: ColumnLike) -> Categories:
    """As `factor`, but a factor stays as it is, unused levels and all.

    >>> levels(as_factor([10, 9, 10]))
    [1] "9"  "10"
    """
    value = to_value(x)
    return _shaped_like(x, factors.learn_as_factor(value)(value))


@r_arguments
def relevel(x: ColumnLike, ref: str | int) -> Categories:
    """The factor with `ref`, a level or its position from 1, as the baseline.

    >>> levels(relevel(data("iris")["Species"], ref="virginica"))
    [1] "virginica"  "setosa"     "versicolor"
    """
    return _shaped_like(x, factors.relevel(to_value(x), to_value(ref)))


@r_arguments
def levels(x: ColumnLike) -> Values | None:
    """The levels of a factor; None for anything else.

    >>> levels(factor(["b", "A", "a"]))
    [1] "a" "A" "b"
    """
    value = to_value(x)
    if isinstance(value, Factor) and value.kind in ("factor", "ordered"):
        return unnamed(np.array(value.levels, dtype=object))
    return None


@r_arguments
def cut(
    x: ColumnLike,
    breaks: ColumnLike,
    labels: ColumnLike | None = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> Categories:
    """A factor of the intervals that numbers fall in. `breaks` is their edges or their count.

    >>> show(cut([1, 4, 9], [0, 3, 10]))
    [1] (0,3]  (3,10] (3,10]
    Levels: (0,3] (3,10]
    """
    value = to_value(x)
    coder = factors.learn_cut(
        value,
        to_value(breaks),
        optional_value(labels),
        include_lowest,
        right,
        dig_lab,
        ordered_result,
    )
    return _shaped_like(x, coder(value))
