"""R's `[`, `[[` and `$`: positions count from 1, negative ones drop, and logical ones pick."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from slr.arrays import Array
from slr.columns.coercion import as_numbers, labels_of, one_text
from slr.columns.source import Source, is_frame
from slr.columns.values import Factor, Matrix, Value, is_categorical, stored, with_stored
from slr.errors import SlrError, completions, listing, suggestion
from slr.expressions.lookup import Container
from slr.printing.cells import label_texts
from slr.printing.numbers import number_label
from slr.results.records import Record


def positions(subscript: Value, count: int, names: Iterable[object] | None = None) -> Array:
    """What a subscript picks out of `count` items, from 0. An NA gives -1."""
    if is_categorical(subscript):
        texts = [] if names is None else label_texts(names)
        known = {name: i for i, name in enumerate(texts)}
        wanted = labels_of(subscript)
        if absent := [name for name in wanted if name not in known]:
            raise SlrError(
                f"There is no row or column named {listing(absent)}.{suggestion(absent[0], known)}"
            )
        if len(known) < len(texts):
            repeated = {name for i, name in enumerate(texts) if known[name] != i}
            if ambiguous := sorted(repeated.intersection(wanted)):
                raise SlrError(f"More than one row or column is named {listing(ambiguous)}.")
        return np.array([known[name] for name in wanted], dtype=np.intp)
    if isinstance(subscript, Factor):
        if len(subscript) not in (1, count):
            raise SlrError(f"There are {len(subscript)} TRUE or FALSE values for {count} rows.")
        codes = np.broadcast_to(subscript.codes, count)
        picked = np.flatnonzero(codes)
        picked[codes[picked] < 0] = -1
        return picked
    numbers = np.trunc(as_numbers(subscript).ravel())
    if len(numbers) and numbers.min() >= 1 and numbers.max() <= count:
        return numbers.astype(np.intp) - 1
    if (numbers < 0).any():
        if not (numbers <= 0).all():
            raise SlrError(
                "Positions must be all positive, to keep rows, or all negative, to drop them."
            )
        dropped = -numbers[(numbers < 0) & (numbers >= -count)].astype(np.intp) - 1
        return np.delete(np.arange(count), dropped)
    if (numbers > count).any():
        raise SlrError(
            f"There is no position {number_label(np.nanmax(numbers))}: the last is {count}."
        )
    return np.asarray(np.nan_to_num(numbers[numbers != 0]) - 1, dtype=np.intp)


def take(value: Value, rows: Array) -> Value:
    """The rows of a value, with NA for a position of -1."""
    absent = rows < 0
    if not absent.any():
        return value[rows]
    is_factor = isinstance(value, Factor)
    array = stored(value)[rows] if is_factor else stored(value)[rows].astype(float)
    array[absent] = -1 if is_factor else np.nan
    return with_stored(value, array)


def subscript(x: Value | Container, *subscripts: Value | None) -> object:
    """None stands for an empty subscript, as in `d[, 1]`."""
    if isinstance(x, Container):
        return _part_of(x, *subscripts)
    if len(subscripts) == 1:
        flat = x.values.ravel(order="F") if isinstance(x, Matrix) else x
        return x if subscripts[0] is None else take(flat, positions(subscripts[0], len(flat)))
    if len(subscripts) != 2 or not isinstance(x, Matrix):
        raise SlrError("A vector takes one subscript, and a frame or matrix two.")
    rows, columns = subscripts
    values = x.values if rows is None else stored(take(x, positions(rows, len(x))))
    picked = (
        np.arange(values.shape[1])
        if columns is None
        else positions(columns, values.shape[1], x.names)
    )
    if not len(picked) or picked.min() < 0:
        raise SlrError("The subscript picks no column, or holds NA.")
    if len(picked) == 1:
        return values[:, picked[0]]
    return Matrix(values[:, picked], tuple(x.names[j] for j in picked) if x.names else ())


def _part_of(container: Container, *subscripts: Value | None) -> object:
    if len(subscripts) == 1 and subscripts[0] is not None and len(subscripts[0]) == 1:
        return field(container, subscripts[0])
    if not is_frame(container.held) or len(subscripts) not in (1, 2):
        raise SlrError(
            "Take one field by its name, or rows and columns of a frame as d[rows, columns]."
        )
    frame = Source(container.held).frame()
    rows, columns = (None, *subscripts)[-2:]
    if columns is not None:
        frame = frame.iloc[:, positions(columns, frame.shape[1], frame.columns)]
    if rows is not None:
        picked = positions(rows, len(frame), frame.index)
        if (picked < 0).any():
            frame = frame.reset_index(drop=True).reindex(picked)
        else:
            frame = frame.iloc[picked]
    return frame.iloc[:, 0] if frame.shape[1] == 1 else frame


def field(x: Value | Container, key: Value | str) -> object:
    if not isinstance(x, Container):
        if isinstance(key, str):
            raise SlrError("$ takes a column from a data frame, and this is not one.")
        return subscript(x, key)
    source = x.held if isinstance(x.held, Record) else Source(x.held)
    names = list(source) if isinstance(source, Record) else source.names
    if not (isinstance(key, str) or is_categorical(key)):
        places = positions(key, len(names))
        if len(places) != 1 or places[0] < 0:
            return _part_of(x, None, key)
        key = names[places[0]]
    name = one_text(key, "The name")
    matches = completions(name, names)
    if len(matches) != 1:
        raise SlrError(
            f"There is no '{name}' in it.{suggestion(name, names) or f' It has {listing(names)}.'}"
        )
    return source[matches[0]] if isinstance(source, Record) else source.column(matches[0])


def frame_of(container: Container) -> pd.DataFrame:
    return Source(container.held, "It").frame()
