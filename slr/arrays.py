"""What every stage shares about arrays: their types, and a way to let NaN arise in peace."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

# The one Any in slr: numpy's own way to say that the type of the elements is open.
type Array = NDArray[Any]
type Rows = slice | Array

EPSILON = float(np.finfo(float).eps)


def quietly[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """Silence numpy's warnings. Its own decorator would be taken for the user's line."""

    @functools.wraps(function)
    def quiet(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        with np.errstate(all="ignore"):
            return function(*arguments, **named)

    return quiet


def shape_of(values: object) -> tuple[int, ...]:
    """numpy finds the shape of anything, though its types say otherwise."""
    return () if isinstance(values, float | int) else np.shape(cast(ArrayLike, values))


def crossed_codes(codes: Sequence[Array], counts: Sequence[int]) -> Array:
    """Each row's cell among the crossings of some factors, the first varying fastest."""
    cells: Array = codes[-1].astype(np.intp)
    for own, count in zip(codes[-2::-1], counts[-2::-1]):
        cells = cells * count + own
    return cells


def cycled(values: Array, count: int) -> Array:
    """The rows over and over, up to `count`. np.resize is slow when they are few."""
    rounds = -(-count // max(len(values), 1))
    return np.tile(values, (rounds, *[1] * (values.ndim - 1)))[:count]
