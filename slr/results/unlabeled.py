"""Per-row results of data without labels (arrays, dicts, polars), which pair by position."""

import copy
import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, cast

import numpy as np
import pandas as pd

from slr.arguments import Proxy, unwrap_proxy
from slr.arrays import Array
from slr.errors import SlrError
from slr.results.containers import DataTable, Table, UnnamedVector, Vector
from slr.results.paired import Pandas, copy_with_values, set_origin
from slr.results.pairing import Origin, check_paired, get_origin
from slr.results.values import Values, is_row_numbers
from slr.results.workbook import plain_frame


class Unlabeled(Proxy, Values):
    """An array with the printout and the methods of the Vector or Table that it stands for.

    pandas cannot align an array by label, and polars accepts nothing else. An array that numpy
    derives from it, as `reshape` does, has no `_labeled`, and behaves as plain Values.
    """

    _labeled: Vector | Table | None = None  # shares its memory with the array
    _checks_subscripts = True

    def unwrap(self) -> Pandas:
        return self.view(Values) if self._labeled is None else self._labeled

    @staticmethod
    def wrap(result: object) -> object:
        """Return a Vector or matrix whose data had no labels as an array, and else `result`."""
        if not isinstance(result, Vector | Table) or isinstance(result, DataTable):
            return result
        origin = get_origin(result)
        if origin is None or origin.is_labeled or is_row_numbers(result):
            return result
        if result.index.dtype.kind != "i":  # not the data's rows, as after describe()
            return set_origin(result, None)
        dtypes = {result.dtype} if result.ndim == 1 else set(result.dtypes)
        if len(dtypes) != 1 or not isinstance(dtypes.pop(), np.dtype):
            return result.array if result.ndim == 1 else _to_frame(result)
        values = result.to_numpy(copy=True)
        labeled = type(result)(values, *result.axes, copy=False).__finalize__(result)
        return Unlabeled.view_of(values, labeled)

    @staticmethod
    def view_of(values: Array, labeled: Vector | Table) -> Unlabeled:
        """`labeled` must share its memory with `values`."""
        array = values.view(Unlabeled)
        array._labeled = labeled
        return array

    def _derive(self, result: object) -> object:
        if isinstance(array := self.wrap(result), Unlabeled):
            array._checks_subscripts = self._checks_subscripts
        return array

    def _call_method(self, name: str, *given: object, **options: object) -> object:
        """Call pandas' method, in which an equally long Series pairs by position."""
        labeled = self.unwrap()

        def relabel(x: object) -> object:
            is_per_row = isinstance(x, pd.Series) and len(x) == len(self) and name != "map"
            return pd.Series(x).set_axis(labeled.index) if is_per_row else unwrap_proxy(x)

        options = {key: relabel(value) for key, value in options.items()}
        if name == "reindex" and given:  # by keyword, it is by label
            options["index"], given = given[0], given[1:]
        return self._derive(getattr(labeled, name)(*map(relabel, given), **options))

    def to_frame(self, *name: str, **options: object) -> pd.DataFrame:
        """Return a plain DataFrame, indexed from 0 as pandas would index the data."""
        labeled = self.unwrap()
        return _to_frame(labeled.to_frame(*name, **options) if self.ndim == 1 else labeled)

    def lines(self, digits: int | None = None) -> list[str]:
        return super().lines(digits) if self._labeled is None else self._labeled.lines(digits)

    def __iter__(self) -> Iterator[object]:  # type: ignore[override]
        return iter(np.asarray(self))

    def __reduce__(self) -> tuple[Callable[[object], object], tuple[object]]:
        return Unlabeled.wrap, (self.unwrap(),)

    def __deepcopy__(self, memo: object = None) -> Unlabeled:
        return cast(Unlabeled, self.wrap(copy.copy(self.unwrap())))

    __copy__ = __deepcopy__

    def __array_function__(
        self,
        function: Callable[..., object],
        types: object,
        given: Iterable[object],
        options: Mapping[str, object],
    ) -> object:
        arrays = tuple(np.asarray(x) if isinstance(x, Unlabeled) else x for x in given)
        return super().__array_function__(function, types, arrays, options)  # type: ignore[arg-type]

    def __array_ufunc__(  # type: ignore[override]
        self, ufunc: np.ufunc, method: str, *inputs: object, **options: object
    ) -> object:
        operands = {f"operand {i + 1}": unwrap_proxy(x) for i, x in enumerate(inputs)}
        is_call = method == "__call__" and not options
        if is_call and any(isinstance(x, Table) for x in operands.values()):
            return self._derive(ufunc(*operands.values()))
        check_paired(**operands)
        if targets := cast(tuple[object, ...], options.get("out")):
            options["out"] = tuple(map(_to_values, targets))
        result = getattr(ufunc, method)(*map(_to_values, inputs), **options)
        if targets:
            return targets[0] if len(targets) == 1 else targets
        for x in operands.values() if is_call and isinstance(result, np.ndarray) else ():
            if isinstance(x, Vector) and x.shape == result.shape:
                return self._derive(copy_with_values(x, np.asarray(result)))
        return result

    if not TYPE_CHECKING:

        def copy(self, *order: str, **options: str) -> Unlabeled:
            """pandas keeps this copy inside a Series, where its subscripts must count from 0."""
            result = self.__copy__()
            result._checks_subscripts = False
            return result

        def _check_subscript(self, key: object) -> None:
            is_checked = self._checks_subscripts and self._labeled is not None and self.ndim == 1
            if not is_checked or is_row_numbers(key) or isinstance(key, slice | tuple):
                return
            if np.asarray(key).dtype.kind in "iu" and np.any(np.asarray(key) > 0):
                raise SlrError(
                    f"The subscript {key} could count from 1, as the printed row numbers do, or"
                    " from 0. Write .loc[i] for the row number, or .iloc[i] to count from 0."
                )

        def __getitem__(self, key: object) -> object:
            self._check_subscript(key)
            if self._labeled is not None and _is_pandas_key(key, self.ndim):
                return self._derive(self._labeled[_to_key(key)])
            return self.view(Values)[key]

        def __setitem__(self, key: object, value: object) -> None:
            self._check_subscript(key)
            if isinstance(key, str):
                raise SlrError(
                    f"This matrix is an array, so ['{key}'] cannot be set. Use .to_frame()."
                )
            self.view(Values)[key] = value

        def __getattr__(self, name: str) -> object:
            # With keys(), pandas would take the array for a dict, and align it by label.
            if name.startswith("_") or name == "keys" or self._labeled is None:
                raise AttributeError(f"'Unlabeled' object has no attribute '{name}'")
            found = getattr(self._labeled, name)
            if name in ("loc", "iloc"):
                return _UnlabeledIndexer(self, name)
            if name.startswith("to_"):
                return found
            return (
                functools.partial(self._call_method, name)
                if callable(found)
                else self._derive(found)
            )

        @property
        def T(self) -> object:
            return self.view(Values).T if self._labeled is None else self._derive(self._labeled.T)


def _is_pandas_key(key: object, dimension_count: int) -> bool:
    """Return whether `key` is a slice, a mask or row numbers, or names columns of a matrix."""
    if isinstance(key, slice):
        return True
    if is_row_numbers(key):
        return dimension_count == 1
    if isinstance(key, tuple) or key is None or key is ...:
        return False
    array = np.asarray(key)
    return array.dtype.kind == "U" or (array.dtype.kind == "b" and array.ndim == 1)


def _make_method(name: str) -> Callable[..., object]:
    def call(self: Unlabeled, *given: object, **options: object) -> object:
        # numpy and pandas pass an axis by position, or a dtype, and expect numpy's result.
        is_reduction = name in _REDUCTIONS and (given or "dtype" in options)
        is_conversion = name == "astype" and (options or not self._checks_subscripts)
        if self._labeled is None or is_reduction or is_conversion:
            return getattr(self.view(Values), name)(*given, **options)
        return self._call_method(name, *given, **options)

    return call


# Methods that arrays have too, but with another meaning or result: std() divides by n there.
_REDUCTIONS = "sum mean std var min max prod cumsum argmin argmax".split()
for _name in [*_REDUCTIONS, "astype", "head", "tail", "round", "__round__"]:
    setattr(Unlabeled, _name, _make_method(_name))


class _UnlabeledIndexer:
    def __init__(self, owner: Unlabeled, name: str) -> None:
        self._owner, self._name = owner, name

    def __getitem__(self, key: object) -> object:
        return self._owner._derive(getattr(self._owner.unwrap(), self._name)[_to_key(key)])

    def __setitem__(self, key: object, value: object) -> None:
        # On a copy, since pandas may replace its array in place of writing to it.
        changed = self._owner.unwrap().copy()
        getattr(changed, self._name)[_to_key(key)] = _to_values(value)
        np.asarray(self._owner)[...] = changed


def _to_frame(table: pd.DataFrame) -> pd.DataFrame:
    return plain_frame(table).set_axis(table.index - 1)


def _to_key(key: object) -> object:
    """A mask of any library selects by position."""
    return np.asarray(key) if hasattr(key, "dtype") and np.asarray(key).dtype == bool else key


def _to_values(x: object) -> object:
    return x.view(Values) if isinstance(x, Unlabeled) else x


def to_row_result[Result: Vector | Table](result: Result, origin: Origin | None) -> Result:
    """Return `result`, whose rows came from `origin`, in the form that users get."""
    if origin is None or origin.is_labeled:
        return set_origin(result, origin)
    if not isinstance(result, DataTable):
        return cast(Result, Unlabeled.wrap(set_origin(result, origin)))
    # A data frame cannot be an array. It counts from 0, as pandas would number the same data.
    result.index = result.index - 1
    omitted = None if origin.omitted is None else origin.omitted - 1
    table_origin = Origin(origin.labels - 1, True, omitted, is_order_fixed=True, is_table=True)
    return set_origin(result, table_origin)


def row_vector(values: Array, rows: pd.Index, origin: Origin) -> Vector:
    """Return a value for each of some rows of the data. It takes over `values`."""
    vector = set_origin(Vector(values, rows.view(), copy=False), origin)
    return vector if origin.is_labeled else cast(Vector, Unlabeled.view_of(values, vector))


def row_table(values: Array, rows: pd.Index, origin: Origin, columns: Sequence[str]) -> Table:
    return to_row_result(Table(values, rows.view(), columns, copy=False), origin)


def drop_names(result: Vector) -> Vector:
    """Return a per-row `result` that prints without its row labels, and still pairs by them."""
    vector = unwrap_proxy(result)
    return to_row_result(UnnamedVector(vector), get_origin(vector))


def named[Result](result: Result, name: str) -> Result:
    """Return a fresh vector with the name that it takes as a column. A table stays as it is."""
    if isinstance(vector := unwrap_proxy(result), Vector):
        vector.name = name
    return result
