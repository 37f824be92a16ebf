"""Making vectors. Numbers are floats, so that storing 0.5 in `rep(0, n)` does not cut it to 0."""

from collections.abc import Iterable, Mapping, Sized

import numpy as np
import pandas as pd

from slr.arguments import r_arguments
from slr.base.shapes import AnyVector, cells_of, marked_like, vector_from
from slr.columns.coercion import as_numbers, as_text, labels_of
from slr.columns.convert import ColumnLike, optional_value, to_value
from slr.columns.dimnames import is_data_frame, names_of
from slr.columns.source import Source
from slr.columns.values import Value, is_categorical, logical, stored
from slr.errors import SlrError
from slr.expressions import operators, sequences
from slr.printing.cells import label_text, label_texts
from slr.results.records import Record
from slr.results.values import RowNumbers, Values, is_row_numbers, unnamed
from slr.settings import Room, checked_size
from slr.verbs.factors import factor


@r_arguments
def c(*parts: object, **named: object) -> AnyVector:
    """Join values and vectors end to end, with any names. A dict gives names too.

    >>> c(1, [2, 3])
    [1] 1 2 3
    """
    joined = unlist([*parts, named] if named else parts)
    are_positions = parts and not named and all(map(is_row_numbers, parts))
    return marked_like(parts[0], joined) if are_positions else joined


@r_arguments
def unlist(x: object) -> AnyVector:
    """All the values in a list, dict or data frame, as one vector.

    >>> unlist({"a": 1, "b": [2, 3]})
     a b1 b2
     1  2  3
    """
    values, names = _flattened(x)
    return vector_from(operators.combine(*values), names if any(names) else None)


def _flattened(x: object, prefix: str = "") -> tuple[list[Value], list[str]]:
    """There is a name for each entry, or else none at all."""
    values: list[Value] = []
    names: list[str] = []
    if (items := _parts_of(x)) is None:
        values = [logical(False, unknown=0) if x is None else cells_of(x)]
        names = [] if (own := names_of(x)) is None else label_texts(own)
    count = 0
    for name, item in items or ():
        inner_values, inner_names = _flattened(item, label_text(name))
        if inner_names:
            names += [""] * (count - len(names)) + inner_names
        values += inner_values
        count += sum(map(len, inner_values))
    if names or prefix:
        names += [""] * (sum(map(len, values)) - len(names))
    if not prefix:
        return values, names
    if names == [""]:
        return values, [prefix]
    return values, [f"{prefix}.{n}" if n else f"{prefix}{i}" for i, n in enumerate(names, 1)]


def _parts_of(x: object) -> Iterable[tuple[object, object]] | None:
    """None for what is a vector already."""
    if is_data_frame(x):
        return list(Source(x).frame().items())
    if isinstance(x, Mapping):
        return x.items()
    if not isinstance(x, list | tuple):
        return None
    kinds = set(map(type, x))
    is_plain = kinds == {int, float} or (len(kinds) == 1 and pd.api.types.is_scalar(x[0]))
    return None if is_plain else [("", item) for item in x]


@r_arguments
def numeric(length: int = 0) -> Values:
    """Zeros.

    >>> numeric(3)
    [1] 0 0 0
    """
    return unnamed(np.zeros(sequences.checked_length(length)))


@r_arguments
def seq(
    from_: ColumnLike | None = None,
    to: ColumnLike | None = None,
    by: ColumnLike | None = None,
    length_out: ColumnLike | None = None,
    along_with: ColumnLike | None = None,
) -> Values:
    """Evenly spaced numbers, both ends included.

    >>> seq(0, 1, length=3)
    [1] 0.0 0.5 1.0
    """
    return unnamed(sequences.seq(*map(optional_value, (from_, to, by, length_out, along_with))))


@r_arguments
def seq_len(length_out: int) -> RowNumbers:
    """The positions from 1 to `length_out`.

    >>> seq_len(3)
    [1] 1 2 3
    """
    return np.arange(1, sequences.checked_length(length_out) + 1).view(RowNumbers)


@r_arguments
def seq_along(along_with: ColumnLike) -> RowNumbers:
    """The positions of a vector's entries, from 1.

    >>> seq_along(["a", "b"])
    [1] 1 2
    """
    return seq_len(length(along_with))


@r_arguments
def rep(
    x: ColumnLike | None,
    times: ColumnLike | None = None,
    length_out: int | None = None,
    each: int = 1,
) -> AnyVector:
    """Repeat a vector, or each of its entries.

    >>> rep([1, 2], each=2)
    [1] 1 1 2 2
    """
    value, names = cells_of(x), names_of(x)
    value = as_numbers(value) if isinstance(value, np.ndarray) else value
    counts = optional_value(times), optional_value(length_out), each
    if names is not None:
        names = names[stored(sequences.rep(np.arange(len(value)), *counts))]
    return marked_like(x, vector_from(sequences.rep(value, *counts), names))


@r_arguments
def gl(
    n: int,
    k: int,
    length: int | None = None,
    labels: ColumnLike | None = None,
    ordered: bool = False,
) -> pd.Categorical:
    """A factor of `n` levels, each `k` times in a row.

    >>> show(gl(2, 2, labels=["lo", "hi"]))
    [1] lo lo hi hi
    Levels: lo hi
    """
    codes = seq_len(checked_size("levels", n, room=Room.LABELS))
    return factor(rep(codes, length_out=length, each=k), codes, labels, ordered=ordered)


@r_arguments
def length(x: object) -> int:
    """The number of entries. As in R, a data frame has as many as it has columns.

    >>> length(data("cars"))
    2
    """
    if x is None:
        return 0
    if isinstance(x, Record):
        return len(list(x))
    if is_data_frame(x):
        return len(Source(x).names)
    if isinstance(x, np.ndarray | pd.DataFrame):
        return int(x.size)
    return len(x) if isinstance(x, Sized) and not isinstance(x, str) else 1


@r_arguments
def setNames(x: ColumnLike, nm: ColumnLike) -> AnyVector:
    """The vector with these names: R's `names(x) <- nm` is `x = setNames(x, nm)`.

    >>> setNames([1, 2], ["a", "b"])
    a b
    1 2
    """
    value, names = cells_of(x), labels_of(to_value(nm))
    if len(names) != len(value):
        raise SlrError(f"There are {len(value)} values but {len(names)} names.")
    return vector_from(value, names)


@r_arguments
def as_vector(x: object) -> AnyVector:
    """The entries without names or labels, those of a matrix column by column.

    >>> as_vector(coef(lm("dist ~ speed", data("cars"))))
    [1] -17.579095   3.932409
    """
    cells = cells_of(x)
    return marked_like(
        x, vector_from(as_text(cells) if is_categorical(cells) else operators.combine(cells))
    )
