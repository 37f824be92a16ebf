"""A function of each entry, row or column, with the results gathered as R gathers them."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from slr.arguments import r_arguments
from slr.base.matrices import numbers_in_matrix
from slr.base.quoted import with_
from slr.base.shapes import AnyMatrix, AnyVector, cells_of, check_same_names, vector_from
from slr.base.summaries import max_, min_, range_, sum_
from slr.base.vectors import length, unlist
from slr.columns.coercion import as_numbers, one_integer
from slr.columns.convert import ColumnLike, to_pandas, to_value
from slr.columns.dimnames import dimnames_of, is_data_frame, names_of
from slr.columns.source import Data, Source
from slr.columns.values import stored
from slr.errors import SlrError
from slr.printing.cells import label_texts
from slr.results.containers import matrix_from
from slr.results.values import is_row_numbers
from slr.settings import Room, checked_size

type Callback = Callable[..., object]
type Listed = list[object] | dict[str, object]
type Results = AnyVector | AnyMatrix | Listed

# Python's own skip a missing value or not, depending on where it stands.
_AS_IN_R: dict[object, Callback] = {min: min_, max: max_, sum: sum_, range: range_}


def as_function(given: object, extra: Sequence[object], more: Mapping[str, object]) -> Callback:
    """A function of one value, which passes the further arguments after it."""
    if not callable(given):
        raise SlrError(f"FUN must be a function, without quotes or brackets, not {given!r}.")
    function = _AS_IN_R.get(given, given)
    return lambda x: function(x, *extra, **more)


@r_arguments
def lapply(X: Iterable[object] | Data, FUN: Callback, *extra: object, **more: object) -> Listed:
    """`FUN` of each entry, or of each column of a frame: a dict if they have names, else a list.

    >>> lapply({"a": [1, 3]}, mean)
    {'a': 2.0}
    """
    names, results = _each(X, as_function(FUN, extra, more))
    return results if names is None else _by_name(names, results)


@r_arguments
def sapply(X: Iterable[object] | Data, FUN: Callback, *extra: object, **more: object) -> Results:
    """As `lapply`, but single results make a vector, and vectors make the columns of a matrix.

    >>> sapply(data("cars"), mean)
    speed  dist
    15.40 42.98
    """
    names, results = _each(X, as_function(FUN, extra, more))
    if (
        names is None
        and isinstance(X, list | tuple | np.ndarray)
        and len(X)
        and isinstance(X[0], str)
    ):
        names = pd.Index(X)
    return _simplified(results, names)


def _each(x: object, function: Callback) -> tuple[pd.Index | None, list[object]]:
    names = names_of(x)
    if is_data_frame(x):
        x = Source(x).frame().to_dict("series")
    if isinstance(x, Mapping):
        names, x = pd.Index(x), x.values()
    elif isinstance(x, np.ndarray | pd.DataFrame) and not is_row_numbers(x):
        x = np.asarray(x).ravel(order="F").tolist()
    items = x if isinstance(x, Iterable) and not isinstance(x, str) else [x]
    return names, [function(item) for item in items]


def _by_name(names: pd.Index, results: list[object]) -> dict[str, object]:
    if not names.is_unique:
        raise SlrError("The names repeat, so a dict cannot hold a result for each.")
    return dict(zip(label_texts(names), results))


def _is_vector(result: object) -> bool:
    is_array = isinstance(result, np.ndarray | pd.Series | pd.Categorical | pd.DataFrame)
    if isinstance(result, list | tuple):
        return all(map(pd.api.types.is_scalar, result))
    return (
        result is not None
        and (pd.api.types.is_scalar(result) or is_array)
        and not is_data_frame(result)
    )


def _simplified(results: list[object], names: pd.Index | None) -> Results:
    sizes = {length(result) if _is_vector(result) else 0 for result in results}
    if len(sizes) != 1 or 0 in sizes:
        return results if names is None else _by_name(names, results)
    if sizes == {1}:
        return unlist(results) if names is None else _named_singles(results, names)
    check_same_names(results)
    columns = [to_pandas(cells_of(result)) for result in results]
    return matrix_from(np.array(columns).T, names_of(results[0]), names)


def _named_singles(results: list[object], names: pd.Index) -> AnyVector:
    inner = [names_of(result) for result in results]
    if all(own is None for own in inner):
        return vector_from(cells_of(unlist(results)), names)
    return unlist([{name: result} for name, result in zip(label_texts(names), results)])


@r_arguments
def apply(
    X: ColumnLike | Data, MARGIN: int | ColumnLike, FUN: Callback, *extra: object, **more: object
) -> Results:
    """`FUN` of each row (`MARGIN=1`) or each column (`MARGIN=2`) of numbers, as `sapply` gathers.

    With `MARGIN=[1, 2]`, it is `FUN` of each cell.

    >>> apply(matrix([1, 2, 3, 4], 2), 1, sum)
    [1] 4 6
    """
    values, names = numbers_in_matrix(X, allows_vector=False), dimnames_of(X)
    function = as_function(FUN, extra, more)
    if np.array_equal(stored(to_value(MARGIN)), [1, 2]):
        cells = as_numbers(cells_of(unlist([function(cell) for cell in values.ravel().tolist()])))
        if len(cells) != values.size:
            raise SlrError("With MARGIN=[1, 2], FUN must return one number for each cell.")
        return matrix_from(cells.reshape(values.shape), *names)
    side = one_integer(to_value(MARGIN), "MARGIN", 1, 2) - 1
    parts = values.T if side else values
    results = [function(vector_from(part, names[1 - side])) for part in parts]
    if all(_is_vector(result) and length(result) == 1 for result in results):
        return vector_from(cells_of(unlist(results)), names[side])
    return _simplified(results, names[side])


@r_arguments
def replicate(n: int, expr: Callable[[], object] | str) -> Results:
    """The results of `n` runs, as `sapply` gathers them. `expr` is a lambda, or R code in quotes.

    >>> set_seed(1)
    >>> replicate(2, lambda: mean(rnorm(5)))
    [1] 0.1292699 0.1351357
    """
    if not callable(expr) and not isinstance(expr, str):
        raise SlrError(
            "Python works out an argument only once. Write replicate(n, lambda: ...) to repeat it."
        )
    run = expr if callable(expr) else functools.partial(with_, None, expr)
    count, results = checked_size("runs", n), []
    for _ in range(count):
        results.append(run())
        if len(results) == 1 and _is_vector(results[0]):
            checked_size("values", length(results[0]), count, room=Room.WORKED)
    return _simplified(results, None)
