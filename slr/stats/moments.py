"""Spread, correlation and quantiles of vectors and frames."""

import itertools
from collections.abc import Mapping
from typing import Literal, overload

import numpy as np
import pandas as pd

from slr.arguments import r_arguments
from slr.arrays import Array, quietly
from slr.columns.coercion import as_numbers
from slr.columns.convert import ColumnLike, OneColumn, to_value
from slr.columns.source import Data, Source, is_frame
from slr.columns.values import Matrix
from slr.errors import SlrError, choose, warn
from slr.expressions import summaries
from slr.linear_algebra import inner_products, matmul, norms, symmetric
from slr.printing.values import position_labels
from slr.results.containers import Table, Vector
from slr.results.pairing import check_paired
from slr.results.values import Values, unnamed
from slr.settings import Room, checked_size

type _Variables = Data | ColumnLike | OneColumn


def numbers_of(x: object, name: str = "x") -> Array:
    if is_frame(x):
        raise SlrError(f"{name} must be one column, not a data frame.")
    try:
        return as_numbers(to_value(x)).ravel(order="F")
    except SlrError as error:
        raise SlrError(f"'{name}' cannot be used. {error}") from None


def _variables(x: object, name: str) -> tuple[list[Array], list[str] | None]:
    """The columns, and their names: None for a vector, and empty for a matrix that has none."""
    if is_frame(x) or isinstance(x, Mapping):
        source = Source(x)
        if isinstance(x, Mapping):
            check_paired(**{name: source.column(name) for name in source.names})
        return [numbers_of(source.column(column), column) for column in source.names], source.names
    value = to_value(x)
    if isinstance(value, Matrix):
        return list(value.values.T), []
    return [numbers_of(value, name)], None


def _centred(columns: list[Array], method: str, unit_length: bool) -> Array:
    block = np.empty((len(columns), len(columns[0])))
    for row, column in zip(block, columns):
        values = pd.Series(column).rank().to_numpy() if method == "spearman" else column
        np.subtract(values, values[:1], out=row)
        row -= row.sum() / np.float64(len(row))
    if unit_length:
        lengths = norms(block, axis=1)
        if (lengths == 0).any() and block.shape[1] > 1:
            warn("A variable is constant, so its correlations are NA.")
        block /= lengths[:, None]
    return block


def _association(left: list[Array], right: list[Array] | None, method: str, scaled: bool) -> Array:
    if method == "kendall":
        from scipy.stats import kendalltau

        return np.array([[kendalltau(a, b).statistic for b in right or left] for a in left])
    with np.errstate(all="ignore"):
        block = _centred(left, method, scaled)
        products = (
            symmetric(inner_products(block))
            if right is None
            else matmul(block, _centred(right, method, scaled).T)
        )
        if block.shape[1] < 2:
            return np.full_like(products, np.nan)
        return np.asarray(np.clip(products, -1, 1) if scaled else products / (block.shape[1] - 1))


def _pairwise(left: list[Array], right: list[Array], method: str, scaled: bool) -> Array:
    """Columns that lack the same rows are taken together."""
    result = np.empty((len(left), len(right)))
    for (down, known), (across, also_known) in itertools.product(_by_gaps(left), _by_gaps(right)):
        rows = known & also_known
        result[np.ix_(down, across)] = _association(
            [left[i][rows] for i in down], [right[j][rows] for j in across], method, scaled
        )
    return result


def _by_gaps(columns: list[Array]) -> list[tuple[list[int], Array]]:
    """The positions of the columns with each pattern of missing values, and the rows they have."""
    alike: dict[bytes, list[int]] = {}
    for j, column in enumerate(columns):
        alike.setdefault(np.isnan(column).tobytes(), []).append(j)
    return [(places, ~np.isnan(columns[places[0]])) for places in alike.values()]


def _plain_length(x: object) -> int:
    """0 for anything but a Series or array that is one column of numbers."""
    if isinstance(x, pd.Series | np.ndarray) and x.ndim == 1 and x.dtype.kind in "fi":
        return len(x)
    return 0


@quietly
def _plain_covariance(x: object, y: object) -> float:
    """A loop or a bootstrap asks for this often, and matrices would take most of its time."""
    left = right = _deviations(x)
    if y is not None:
        check_paired(x=x, y=y)
        right = _deviations(y)
    return float((left * right).sum()) / (len(left) - 1)


def _deviations(x: object) -> Array:
    values = as_numbers(to_value(x))
    shifted: Array = values - values[0]
    shifted -= shifted.sum() / len(shifted)
    return shifted


def _pairs(x: object, y: object, use: str, method: str, scaled: bool) -> float | Table:
    use = choose(
        "use",
        use,
        ["everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs"],
    )
    method = choose(
        "method", method, ["pearson", "spearman", "kendall"] if scaled else ["pearson", "spearman"]
    )
    is_plain = (use, method, scaled) == ("everything", "pearson", False)
    if is_plain and (count := _plain_length(x)) > 1 and (y is None or _plain_length(y) == count):
        return _plain_covariance(x, y)
    check_paired(x=x, y=y)
    left, left_names = _variables(x, "x")
    right, right_names = (None, left_names) if y is None else _variables(y, "y")
    if y is None and left_names is None and scaled:
        raise SlrError("Give two vectors, or a data frame.")
    every = [*left, *(right or [])]
    if len(lengths := set(map(len, every))) != 1:
        raise SlrError(f"The variables must have one length, but have {sorted(lengths)}.")
    checked_size("values", len(left), len(right or left), room=Room.TABLE)
    if use == "pairwise.complete.obs":
        result = _pairwise(left, right or left, method, scaled)
    else:
        if use != "everything":
            complete = ~np.logical_or.reduce([np.isnan(column) for column in every])
            if (use == "all.obs" and not complete.all()) or (
                use == "complete.obs" and not complete.any()
            ):
                raise SlrError(
                    f'There are missing values, and use="{use}" leaves no way round them.'
                )
            left, right = [c[complete] for c in left], right and [c[complete] for c in right]
        result = _association(left, right, method, scaled)
        if scaled and right is None:
            np.fill_diagonal(result, 1)
    if left_names is None and right_names is None:
        return float(result[0, 0])
    return Table(
        result,
        left_names or position_labels(len(result), 0),
        right_names or position_labels(result.shape[1], 1),
    )


@overload
def cor(  # type: ignore[overload-overlap]
    x: OneColumn, y: OneColumn, use: str = "everything", method: str = "pearson"
) -> float: ...
@overload
def cor(
    x: _Variables, y: _Variables | None = None, use: str = "everything", method: str = "pearson"
) -> Table: ...
@r_arguments
def cor(
    x: _Variables, y: _Variables | None = None, use: str = "everything", method: str = "pearson"
) -> float | Table:
    """The correlation of two vectors, or the matrix of a frame's columns.

    `use` may be "complete.obs" or "pairwise.complete.obs"; `method`, "spearman" or "kendall".

    >>> cor(data("cars"))
              speed      dist
    speed 1.0000000 0.8068949
    dist  0.8068949 1.0000000
    """
    return _pairs(x, y, use, method, scaled=True)


@overload
def cov(  # type: ignore[overload-overlap]
    x: OneColumn, y: OneColumn | None = None, use: str = "everything", method: str = "pearson"
) -> float: ...
@overload
def cov(
    x: _Variables, y: _Variables | None = None, use: str = "everything", method: str = "pearson"
) -> Table: ...
@r_arguments
def cov(
    x: _Variables, y: _Variables | None = None, use: str = "everything", method: str = "pearson"
) -> float | Table:
    """The covariance of two vectors, or the matrix of a frame's columns.

    >>> cov([1, 2, 3], [2, 4, 9])
    3.5
    """
    return _pairs(x, y, use, method, scaled=False)


@overload
def var(  # type: ignore[overload-overlap]
    x: OneColumn, y: OneColumn | None = None, na_rm: bool = False, use: str | None = None
) -> float: ...
@overload
def var(
    x: _Variables, y: _Variables | None = None, na_rm: bool = False, use: str | None = None
) -> Table: ...
@r_arguments
def var(
    x: _Variables, y: _Variables | None = None, na_rm: bool = False, use: str | None = None
) -> float | Table:
    """The sample variance, dividing by n - 1. For a frame, the covariance matrix.

    >>> var([1, 2, 3, 6, None], na_rm=True) == 14 / 3
    True
    """
    return cov(x, y, use or ("na.or.complete" if na_rm else "everything"))


@r_arguments
def sd(x: ColumnLike, na_rm: bool = False) -> float:
    """The sample standard deviation, dividing by n - 1.

    >>> sd([2, 4, 6])
    2.0
    """
    return float(summaries.sd(numbers_of(x), na_rm)[0])


@overload
def quantile(
    x: ColumnLike,
    probs: ColumnLike | None = None,
    na_rm: bool = False,
    names: Literal[True] = True,
    type: int = 7,
) -> Vector: ...
@overload
def quantile(
    x: ColumnLike,
    probs: ColumnLike | None = None,
    na_rm: bool = False,
    *,
    names: Literal[False],
    type: int = 7,
) -> Values: ...
@overload
def quantile(
    x: ColumnLike,
    probs: ColumnLike | None = None,
    na_rm: bool = False,
    names: bool = True,
    type: int = 7,
) -> Vector | Values: ...
@r_arguments
def quantile(
    x: ColumnLike,
    probs: ColumnLike | None = None,
    na_rm: bool = False,
    names: bool = True,
    type: int = 7,
) -> Vector | Values:
    """Sample quantiles; by default the extremes and the quartiles.

    >>> quantile(data("cars")["dist"], [0.1, 0.9])
     10%  90%
    15.8 80.4
    """
    shares = np.linspace(0, 1, 5) if probs is None else numbers_of(probs, "probs")
    values = summaries.quantile(numbers_of(x), shares, na_rm, type=type)
    if not names:
        return unnamed(values)
    return Vector(values, [f"{100 * share:.7g}%" for share in shares])
