"""Centring and polynomials. Each learns from a column and returns what applies it."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from slr.arrays import Array
from slr.columns.coercion import as_numbers, one_flag, one_integer
from slr.columns.values import Matrix, Value, is_logical
from slr.errors import SlrError
from slr.expressions.operators import common_length, elementwise
from slr.expressions.sequences import check_basis_size
from slr.linear_algebra import norms

_MOST_DEGREES = 100


def learn_scale(
    x: Value, center: Value | bool = True, scale: Value | bool = True
) -> Callable[[Value], Value]:
    middle, spread = scale_settings(as_numbers(x).reshape(len(x), -1), center, scale)
    return lambda x: elementwise(lambda values: (values - middle) / spread, x)


def scale_settings(
    numbers: Array, center: Value | bool, scale: Value | bool
) -> tuple[Array, Array]:
    """What to take from each column, and what to divide it by."""
    counts = (~np.isnan(numbers)).sum(axis=0)

    def setting(
        given: Value | bool, name: str, learn: Callable[[], Array], neutral: float
    ) -> Array:
        if isinstance(given, bool) or is_logical(given):
            return learn() if one_flag(given, name) else np.array([neutral])
        if len(given) != numbers.shape[1]:
            raise SlrError(f"{name} must be TRUE, FALSE or one number for each column.")
        return as_numbers(given).ravel()

    middle = setting(center, "center", lambda: np.nansum(numbers, axis=0) / counts, 0.0)
    spread = setting(
        scale, "scale", lambda: norms(np.nan_to_num(numbers - middle)) / np.sqrt(counts - 1), 1.0
    )
    return middle, spread


def learn_poly(
    x: Value,
    *more: Value,
    degree: Value | int = 1,
    raw: Value | bool = False,
    simple: Value | bool = False,
) -> Callable[..., Matrix]:
    if len(more) == 1 and len(more[0]) == 1:
        degree, more = more[0], ()
    if common_length([x, *more]) != min(map(len, [x, *more])):
        raise SlrError("Name the degree and raw, as in poly(x, z, degree = 2, raw = TRUE).")
    return polynomials((x, *more), degree, raw, lambda _, one, top: orthogonal_powers(one, top))


def polynomials(
    given: Sequence[Value],
    degree: Value | int,
    raw: Value | bool,
    orthogonal: Callable[[int, Array, int], Callable[[Array], Array]],
) -> Callable[..., Matrix]:
    """`orthogonal` learns the powers of a variable, from its number, its values and the degree."""
    top = one_integer(degree, "The degree", 1, _MOST_DEGREES)
    count = len(given)  # so that what is learnt holds no rows

    def columns(parts: Sequence[Value]) -> list[Array]:
        return [
            column for part in parts[:count] for column in as_numbers(part).reshape(len(part), -1).T
        ]

    variables = columns(given)
    check_basis_size(len(given[0]), math.comb(top + len(variables), top) - 1)
    is_raw = one_flag(raw, "raw")
    bases = [
        _raw_powers(top) if is_raw else orthogonal(k, one, top) for k, one in enumerate(variables)
    ]
    powers = list(_powers(len(variables), top))[1:]
    names = tuple(".".join(map(str, power)) for power in powers)

    def apply(*parts: Value) -> Matrix:
        each = [basis(variable) for basis, variable in zip(bases, columns(parts))]
        if len(each) == 1:
            return Matrix(each[0].T, names)
        products = [math.prod(own[k - 1] for own, k in zip(each, power) if k) for power in powers]
        return Matrix(np.array(products).T, names)

    return apply


def _powers(count: int, top: int) -> Iterator[tuple[int, ...]]:
    """The exponents of `count` variables that total at most `top`, the first varying fastest."""
    powers: list[tuple[int, ...]] = [()]
    for _ in range(count):
        powers = [(k, *later) for later in powers for k in range(top - sum(later) + 1)]
    return iter(powers)


def power(base: Array, exponent: Array) -> Array:
    """numpy is ten times slower on a negative base, so a whole power is taken of its size."""
    if exponent.size != 1 or not float(exponent.item()).is_integer():
        return np.asarray(np.power(base, exponent))
    whole = float(exponent.item())
    if whole == 2:
        return np.asarray(base * base)
    if whole == 3 and base.size > 100_000:  # thirty times quicker, and at most one bit off
        return np.asarray(base * base * base)
    sizes: Array = np.abs(base) ** whole
    return np.copysign(sizes, base, out=sizes) if whole % 2 else sizes


def _raw_powers(top: int) -> Callable[[Array], Array]:
    def apply(x: Array) -> Array:
        result = np.empty((top, len(x)))
        result[0] = x
        for k in range(1, top):
            # Up to the cube, products round no worse than a power does.
            if k < 3:
                np.multiply(result[k - 1], x, out=result[k])
            else:
                result[k] = power(x, np.array(k + 1))
        return result

    return apply


def orthogonal_powers(x: Array, top: int, weights: Array | None = None) -> Callable[[Array], Array]:
    """Polynomials orthonormal over `x`: each is x times the last, less its part along the rest."""
    if not np.isfinite(x).all():
        raise SlrError(
            "poly() cannot take missing or infinite values. Drop those rows with na_omit(), or use"
            " raw = TRUE."
        )
    if len(np.unique(x[: 20 * top])) <= top and len(np.unique(x)) <= top:
        raise SlrError(
            f"The degree must be less than the number of distinct values, {len(np.unique(x))}."
        )
    middle = np.average(x, weights=weights)
    constant = (len(x) if weights is None else weights.sum()) ** -0.5
    spread = np.abs(x - middle).max()
    parts, lengths = np.zeros((top, top)), np.zeros(top)

    def apply(x: Array, learning: bool = False, weights: Array | None = None) -> Array:
        centred, basis = (x - middle) / spread, np.empty((top + 1, len(x)))
        basis[0] = constant
        for k in range(top):
            column, earlier = np.multiply(centred, basis[k], out=basis[k + 1]), basis[: k + 1]
            if learning:
                parts[k, : k + 1] = earlier @ (column if weights is None else column * weights)
            column -= parts[k, : k + 1] @ earlier
            if learning:
                lengths[k] = np.linalg.norm(column if weights is None else column * weights**0.5)
            column /= lengths[k]
        return basis[1:]

    apply(x, True, weights)
    return apply
