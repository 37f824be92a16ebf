"""Matrix arithmetic as in R: by position, with the names of rows and columns carried along."""

import weakref
from collections.abc import Callable, Sequence
from typing import cast

import numpy as np
import pandas as pd

from slr.arguments import Proxy
from slr.arrays import Array, shape_of
from slr.errors import SlrError
from slr.printing.values import is_position_labels, position_labels
from slr.results.paired import OPERATORS
from slr.results.pairing import get_row_labels, is_among, is_permutation
from slr.results.values import Values
from slr.settings import Room, checked_size

type Names = pd.Index | Sequence[str] | None

# Matrices of one height or width share their labels, which take longer to make than their numbers.
_POSITIONS = weakref.WeakValueDictionary[tuple[int, int], Array]()


def make_position_labels(count: int, axis: int) -> pd.Index:
    """Return R's labels for an `axis` without names, such as "[,1]"."""
    if (labels := _POSITIONS.get((count, axis))) is None:
        labels = _POSITIONS[count, axis] = np.array(position_labels(count, axis), dtype=object)
        labels.flags.writeable = False
    return pd.Index(labels, dtype=object, copy=False)


def get_names(x: object, axis: int) -> pd.Index | None:
    """Return the labels of an operand along `axis`, or None if it has only positions."""
    if not isinstance(x, pd.Series | pd.DataFrame) or is_position_labels(x.axes[axis]):
        return None
    return x.axes[axis]


def _check_order(first: object, first_axis: int, second: object, second_axis: int) -> None:
    names = [
        get_row_labels(x) if axis == 0 else get_names(x, axis)
        for x, axis in ((first, first_axis), (second, second_axis))
    ]
    if names[0] is None or names[1] is None or len(names[0]) != len(names[1]):
        return
    if names[0].equals(names[1]):
        return
    is_flat = names[0].nlevels == names[1].nlevels == 1
    # cbind(1, x) and c(1, x=2) leave an entry unnamed.
    is_named = ~(names[0].isin([""]) | names[1].isin([""])) if is_flat else slice(None)
    if is_permutation(names[0][is_named], names[1][is_named]):
        raise SlrError(
            "The operands have the same names in another order, and matrices pair by position."
            " Reorder one with .reindex(index=...) or .reindex(columns=...), or drop its names with"
            " .to_numpy()."
        )


def _describe_shapes(first: object, second: object) -> str:
    return " and ".join(" by ".join(map(str, shape_of(x))) for x in (first, second))


def _to_floats(x: object) -> Array:
    return np.asarray(x.to_numpy(float) if isinstance(x, pd.Series | pd.DataFrame) else x, float)


def multiply(left: object, right: object) -> tuple[Array, list[pd.Index | None]]:
    """Return `left @ right`, and the names along each of its axes."""
    left_shape, right_shape = shape_of(left), shape_of(right)
    # As in R, a vector is a row or a column, whichever conforms.
    is_outer = (len(left_shape) == 1 and right_shape[:-1] == (1,)) or (
        len(right_shape) == 1 and left_shape[1:] == (1,)
    )
    if is_outer and left_shape[-1] != right_shape[0]:
        checked_size("values", left_shape[0], right_shape[-1], room=Room.TABLE)
        names = [get_names(left, 0), get_names(right, len(right_shape) - 1)]
        return np.outer(_to_floats(left), _to_floats(right)), names
    if not left_shape or left_shape[-1:] != right_shape[:1]:
        raise SlrError(f"The operands of @ do not conform: {_describe_shapes(left, right)}.")
    _check_order(left, len(left_shape) - 1, right, 0)
    checked_size("values", *left_shape[:-1], *right_shape[1:], room=Room.TABLE)
    names = [get_names(left, 0)] if len(left_shape) == 2 else []
    names += [get_names(right, 1)] if len(right_shape) == 2 else []
    return _to_floats(left) @ _to_floats(right), names


def conform_operand(matrix: Array | pd.DataFrame, other: object) -> object:
    """Return `other` as a number, or as an array that broadcasts against `matrix` as R recycles."""
    if not isinstance(other, list | np.ndarray | pd.Series | pd.DataFrame):
        return other
    values = np.asarray(other)
    if values.size == 1:
        return values.item()
    if values.ndim == 2:
        # An array may have one row or one column on purpose, for numpy to broadcast.
        is_broadcast = type(other) is np.ndarray and 1 in values.shape
        if values.shape != matrix.shape and not is_broadcast:
            raise SlrError(f"The matrices do not conform: {_describe_shapes(matrix, other)}.")
        for axis in (0, 1):
            _check_order(matrix, axis, other, axis)
        return values
    axes = [axis for axis, count in enumerate(matrix.shape) if (count,) == values.shape]
    if isinstance(matrix, pd.DataFrame) and isinstance(other, pd.Series):
        axes = [axis for axis in axes if is_among(other.index, matrix.axes[axis])] or axes
    if not axes:
        raise SlrError(f"The matrix and vector do not conform: {_describe_shapes(matrix, other)}.")
    if len(axes) == 2:
        raise SlrError(
            "The vector fits both the rows and the columns. For a value to each row, as in R, write"
            " np.asarray(v)[:, None]; for a value to each column, np.asarray(v)[None, :]."
        )
    _check_order(matrix, axes[0], other, 0)
    return np.expand_dims(values, 1 - axes[0])


class UnnamedMatrix(Values):
    """An array that takes a vector down its columns, as R does."""

    def __matmul__(self, other: object) -> Array:  # type: ignore[override]
        return _multiply_arrays(self, other)

    def __rmatmul__(self, other: object) -> Array:
        return _multiply_arrays(other, self)

    def __array_wrap__(  # type: ignore[override]
        self, array: Array, context: object = None, return_scalar: bool = False
    ) -> Array:
        return array.view(UnnamedMatrix) if array.ndim == 2 else super().__array_wrap__(array)


def _multiply_arrays(left: object, right: object) -> Array:
    if any(isinstance(x, pd.Series | pd.DataFrame | Proxy) for x in (left, right)):
        return cast(Array, np.matmul(left, right))  # type: ignore[call-overload]  # it keeps names
    values = multiply(left, right)[0]
    return cast(
        Array,
        values[()]
        if not values.ndim
        else values.view(UnnamedMatrix if values.ndim == 2 else Values),
    )


def _make_operator(name: str) -> Callable[[Array, object], object]:
    operate = getattr(np.ndarray, name)

    def apply(self: Array, other: object) -> object:
        is_vector = self.ndim == 2 and len(shape_of(other)) == 1
        return operate(self, conform_operand(self, other) if is_vector else other)

    return apply


for _name in OPERATORS:
    setattr(UnnamedMatrix, f"__{_name}__", _make_operator(f"__{_name}__"))
