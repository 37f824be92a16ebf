"""pandas' Series and DataFrame, made to pair their rows by the rules in pairing.py.

pandas calls `reindex` on an assigned value and `align` in its methods, and Python asks a subclass
first in arithmetic. Those public methods are overridden here.
"""

from collections.abc import Callable
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from slr.arrays import shape_of
from slr.errors import SlrError, as_refusal
from slr.results.pairing import (
    Origin,
    Rows,
    check_alignable,
    check_order_kept,
    check_paired,
    get_origin,
    get_row_labels,
    get_rows,
    is_among,
    is_same_as_text,
)
from slr.results.values import Values, unnamed

type Pandas = pd.Series | pd.DataFrame

_REFLECTED = "add sub mul truediv floordiv mod pow and or xor".split()
OPERATORS = [*_REFLECTED, *(f"r{name}" for name in _REFLECTED), *"eq ne lt le gt ge".split()]


def _is_single_value(x: object) -> bool:
    """Return whether `x` is one value that stands for no row: a quantile, or x[which_max(x)]."""
    if not isinstance(x, Column) or len(x) != 1:
        return False
    if (origin := x._origin) is None or not origin.is_labeled:
        return True
    return origin.is_order_fixed or (origin.is_table and len(origin.labels) == 1)


def check_operands(first: Pandas, second: Pandas) -> None:
    """Raise unless the rows of two labeled objects can pair by label."""
    if not first.index.equals(second.index):
        check_order_kept(first, second.index)
        check_order_kept(second, first.index)
        check_alignable(get_rows(first), get_rows(second))


def align_value(value: pd.Series, labels: pd.Index) -> pd.Series:
    """Return `value`, ready to be assigned by label to the rows that have these `labels`."""
    if value.index.equals(labels):
        return value
    is_unlabeled = get_row_labels(value) is None
    if _is_single_value(value) and (get_origin(value) or not is_among(value.index, labels)):
        return pd.Series(value.array.repeat(len(labels)), labels, name=value.name)
    if is_unlabeled and len(value) != len(labels):
        raise SlrError(f"The value has {len(value)} rows and no labels, for {len(labels)} rows.")
    if is_unlabeled or is_same_as_text(value.index, labels):
        return value.set_axis(labels)
    check_order_kept(value, labels)
    check_alignable(get_rows(value), Rows(labels))
    return value


def _align_operands(own: pd.Series, other: pd.Series) -> tuple[pd.Series, object]:
    """Return two operands that pandas' own arithmetic pairs correctly."""
    if own.index.equals(other.index):
        return own, other
    if _is_single_value(other) or len(own) == len(other) == 1:
        return own, other.iloc[0]
    if is_same_as_text(own.index, other.index):
        return own, other.array
    if get_row_labels(other) is None and len(own) == len(other):
        check_paired(left=own, right=other)
        return own, other.array
    if _is_single_value(own) or get_row_labels(own) is None:
        values = own.array.repeat(len(other)) if len(own) == 1 else align_value(own, other.index)
        return set_origin(own._constructor(values, other.index), get_origin(other)), other
    for operand in (own, other):
        if get_origin(operand) and len(operand) == 1 < max(len(own), len(other)):
            raise SlrError(
                f"One operand is the single row {operand.index.tolist()[0]!r}. Write float(x) to"
                " use it for every row, as R does, or x.reindex(index=other.index) to pair it by"
                " label."
            )
    check_operands(own, other)
    return own, other


class Paired:
    """Comes before Series or DataFrame among the bases."""

    _origin: Origin | None = None

    def __setattr__(self, name: str, value: object) -> None:
        if name == "index":
            vars(self).pop("_origin", None)
        super().__setattr__(name, value)

    def copy(self: Pandas, deep: bool = True) -> Pandas:
        """A copy keeps its class, though the parts and sums of some classes do not."""
        result = super().copy(deep)  # type: ignore[misc]
        return result if type(result) is type(self) else type(self)(result).__finalize__(self)

    def align(self: Pandas, other: Pandas, *given: object, **options: object) -> Pandas:
        result = self
        if self.ndim == other.ndim == 1:
            result, operand = _align_operands(self, other)
            other = operand if operand is other else pd.Series(operand, result.index)
        elif options.get("axis") in (0, "index") and get_origin(other):
            check_operands(self, other)
        return super(Paired, result).align(other, *given, **options)  # type: ignore[misc]

    def _operate(self: Pandas, other: object, apply: Callable[[Pandas, object], Pandas]) -> Pandas:
        """Return `apply(self, other)`, once the operands are made to pair correctly."""
        if self.ndim == 1 and isinstance(other, pd.Series):
            own, other = _align_operands(self, other)
            result = apply(own, other)
            # The result's rows are those of the longer operand.
            longer = other if isinstance(other, pd.Series) and len(other) > len(own) else own
            return set_origin(result, get_origin(longer) or get_origin(own))
        if self.shape == (1,) and len(shape := shape_of(other)) == 1 and shape != (1,):
            return unnamed(apply(Column(self.array.repeat(shape[0])), other))
        if self.ndim == 2 and isinstance(other, pd.DataFrame):
            check_operands(self, other)
        return set_origin(apply(self, other), self._origin)

    def __array_ufunc__(
        self: Pandas, ufunc: np.ufunc, method: str, *inputs: object, **options: object
    ) -> Pandas:
        def apply(own: Pandas, *others: object) -> Pandas:
            operands = (own, *others) if inputs[0] is self else (*others, own)
            return super().__array_ufunc__(ufunc, method, *operands, **options)  # type: ignore[misc]

        if len(inputs) == 2 and method == "__call__" and ufunc is not np.matmul:
            return self._operate(inputs[1 if inputs[0] is self else 0], apply)
        return super().__array_ufunc__(ufunc, method, *inputs, **options)  # type: ignore[misc]


def _make_operator(name: str) -> Callable[[Pandas, object], Pandas]:
    def apply(own: Pandas, other: object) -> Pandas:
        return getattr(super(Paired, own), name)(other)

    return lambda self, other: self._operate(other, apply)


for _name in OPERATORS:
    setattr(Paired, f"__{_name}__", _make_operator(f"__{_name}__"))


class Column(Paired, pd.Series):  # type: ignore[misc]
    """A Series of results that prints as pandas prints it."""

    _metadata: ClassVar[list[str]] = [*pd.Series._metadata, "_origin"]

    @property
    def _constructor(self) -> type[Column]:
        return Column

    def take(self, indices: object, *given: object, **options: object) -> Self:
        """What `.iloc[i - 1]` comes to. pandas also takes for itself, but never a row twice."""
        part: Self = super().take(indices, *given, **options)
        is_drawn = isinstance(indices, Values) or part.index.has_duplicates
        return fix_order(part) if is_drawn else part

    def sample(self, *given: object, **options: object) -> Self:
        return fix_order(super().sample(*given, **options))  # type: ignore[no-any-return]

    def groupby(self, by: object = None, *given: object, **options: object) -> object:
        if isinstance(by, pd.Series) and self._origin:
            check_operands(self, by)
        return super().groupby(by, *given, **options)

    def reindex(self, *labels: object, **options: object) -> Self:
        """pandas assigns through `reindex(labels)`. `reindex(index=labels)` is never checked."""
        result = self
        if len(labels) == 1 and not options and isinstance(labels[0], pd.Index):
            try:
                result = align_value(self, labels[0])
            except SlrError as error:
                # pandas would replace a ValueError by a TypeError that names no cause.
                raise as_refusal(TypeError(error)) from error
        reindexed: Self = pd.Series.reindex(result, *labels, **options)
        return set_origin(reindexed, None) if "index" in options else reindexed


def set_origin[Result](result: Result, origin: Origin | None) -> Result:
    """Record the data that the rows of `result` came from."""
    if isinstance(result, Paired):
        vars(result)["_origin"] = origin
    return result


def fix_order[Result: Pandas](result: Result) -> Result:
    """Mark a fresh result as sorted, reversed or drawn, which pairing by label would undo."""
    origin = get_origin(result) or Origin(result.index, True)
    return set_origin(result, origin._replace(is_order_fixed=True))


def copy_with_values(x: Pandas, values: object) -> Pandas:
    """Return new `values` with the class, labels and origin of `x`."""
    return x._constructor(values, *(axis.view() for axis in x.axes)).__finalize__(x)
