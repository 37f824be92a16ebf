"""Calling a function of the user's with pandas objects, and pairing its result with the rows."""

from collections.abc import Callable, Sequence, Sized

import pandas as pd

from slr.columns.convert import to_pandas, to_value
from slr.columns.values import Value, same_values
from slr.errors import SlrError
from slr.expressions.lookup import Container, Lookup
from slr.results.pairing import get_row_labels, is_default_numbering, is_permutation, match_labels
from slr.syntax.tree import Call

Arguments = Sequence[Value | Container | None]


def call_on_frames(node: Call, function: Callable[..., object], arguments: Arguments) -> object:
    """Where a frame or a fit is among the arguments, the result is an input in its own right."""
    return _call(node, function, arguments, None)


def call_on_columns(
    node: Call, function: Callable[..., object], arguments: Arguments, lookup: Lookup
) -> Value:
    count = max((len(a) for a in arguments if isinstance(a, Sized)), default=0)
    labels = lookup.labels_in(node, count)
    if labels is not None and not labels.is_unique:
        labels = None  # repeats would hide a change of order
    result = _call(node, function, arguments, labels)
    value, given = to_value(result).copy(), get_row_labels(result)
    if given is None or len(given) != count:
        return value
    if labels is None:
        labels = pd.RangeIndex(count)
    elif is_default_numbering(given) and is_permutation(labels, given):
        # Sorted by label, or numbered afresh? Only the second is the same without the labels.
        plain = to_value(_call(node, function, arguments, None))
        if same_values(plain, value):
            return value
    if given.equals(labels) or (is_default_numbering(given) and not is_permutation(labels, given)):
        return value
    return value[match_labels(labels, given, f"The result of {node.function}()")]


def _call(
    node: Call, function: Callable[..., object], arguments: Arguments, labels: pd.Index | None
) -> object:
    names = node.names or ("",) * len(arguments)
    given = [(name, for_python(argument, labels)) for name, argument in zip(names, arguments)]
    named = {name.replace(".", "_"): argument for name, argument in given if name}
    try:
        return function(*(argument for name, argument in given if not name), **named)
    except Exception as error:
        raise SlrError(f"{node.function}() raised {type(error).__name__}: {error}") from error


def for_python(value: Value | Container | None, labels: pd.Index | None) -> object:
    """A column becomes a Series, and a single value a plain number or str."""
    if value is None or isinstance(value, Container):
        return value and value.held
    array = to_pandas(value)
    if array.ndim > 1:
        return array
    if len(array) != 1:
        index = labels.view() if labels is not None and len(labels) == len(array) else None
        return pd.Series(array.astype(float) if array.dtype.kind in "iu" else array, index)
    single = pd.Series(array).tolist()[0]
    is_whole = isinstance(single, float) and single.is_integer() and abs(single) < 1e9
    return int(single) if is_whole else single
