"""B-splines and natural splines. Each learns its knots and returns what applies them."""

from collections.abc import Callable

import numpy as np
import scipy

from slr.arrays import Array
from slr.columns.coercion import as_numbers, one_flag, one_integer
from slr.columns.quantiles import quantiles
from slr.columns.values import Matrix, Value
from slr.errors import SlrError
from slr.expressions.sequences import check_basis_size

_MOST_KNOTS = 1000


def _knots(
    x: Value, df: Value | None, knots: Value | None, boundary: Value | None, fixed_columns: int
) -> tuple[Array, float, float]:
    """The inner knots and the two ends. `fixed_columns` is how many there are without any knot."""
    numbers = as_numbers(x).ravel()
    numbers = numbers[~np.isnan(numbers)]
    ends = numbers if boundary is None else as_numbers(boundary)
    if not len(ends) or not -np.inf < ends.min() < ends.max() < np.inf:
        raise SlrError("A spline needs finite values that are not all the same.")
    low, high = float(ends.min()), float(ends.max())
    if knots is not None:
        inner = np.sort(as_numbers(knots).ravel())
        if not ((inner >= low) & (inner <= high)).all():
            raise SlrError(f"The knots must lie between {low:g} and {high:g}.")
        _check_size(len(x), len(inner), fixed_columns)
        return inner, low, high
    count = 0 if df is None else max(one_integer(df, "df", 0) - fixed_columns, 0)
    _check_size(len(x), count, fixed_columns)
    inner = quantiles(
        numbers[(numbers >= low) & (numbers <= high)], np.linspace(0, 1, count + 2)[1:-1].tolist()
    )
    # As in R, knots that ties have put on an end move an eighth of the way to the next knot.
    if len(inside := inner[(inner > low) & (inner < high)]):
        inner[inner == low] += (inside[0] - low) / 8
        inner[inner == high] -= (high - inside[-1]) / 8
    return inner, low, high


def _check_size(rows: int, knots: int, fixed_columns: int) -> None:
    if knots > _MOST_KNOTS:
        raise SlrError(f"A spline can have at most {_MOST_KNOTS:,} knots, not {knots:,}.")
    check_basis_size(rows, knots + fixed_columns)


def _splines(inner: Array, low: float, high: float, degree: int) -> Callable[..., Array]:
    """All B-splines on the knots. Beyond the ends, the outer polynomials carry on."""
    from scipy.interpolate import BSpline

    knots = np.concatenate([[low] * (degree + 1), inner, [high] * (degree + 1)])
    return BSpline(knots, np.eye(len(knots) - degree - 1), degree)  # type: ignore[no-any-return]


def learn_bs(
    x: Value,
    df: Value | None = None,
    knots: Value | None = None,
    degree: Value | int = 3,
    intercept: Value | bool = False,
    Boundary_knots: Value | None = None,
) -> Callable[[Value], Matrix]:
    order = one_integer(degree, "The degree", 1, 20)
    first = 0 if one_flag(intercept, "intercept") else 1
    splines = _splines(*_knots(x, df, knots, Boundary_knots, order + 1 - first), order)
    return lambda x: Matrix(np.asfortranarray(splines(as_numbers(x).ravel())[:, first:]))


def learn_ns(
    x: Value,
    df: Value | None = None,
    knots: Value | None = None,
    intercept: Value | bool = False,
    Boundary_knots: Value | None = None,
) -> Callable[[Value], Matrix]:
    first = 0 if one_flag(intercept, "intercept") else 1
    inner, low, high = _knots(x, df, knots, Boundary_knots, 2 - first)
    splines = _splines(inner, low, high, 3)
    # A natural spline has no curvature at its ends: keep the combinations for which that holds.
    natural = scipy.linalg.qr(splines([low, high], nu=2)[:, first:].T)[0][:, 2:]

    def apply(x: Value) -> Matrix:
        numbers = as_numbers(x).ravel()
        within = np.clip(numbers, low, high)
        basis, beyond = splines(within), np.flatnonzero(numbers != within)
        basis[beyond] += (numbers - within)[beyond, None] * splines(within[beyond], nu=1)
        return Matrix(np.asfortranarray(basis[:, first:] @ natural))

    return apply
