"""Finding a fit's inputs in new data, each as the kind of value that it was at the fit."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from slr.columns.coercion import as_factor, as_logical, as_numbers, as_time, labels_of
from slr.columns.convert import to_value
from slr.columns.factors import with_known_levels
from slr.columns.source import Source
from slr.columns.values import (
    Factor,
    Matrix,
    Time,
    Value,
    is_categorical,
    is_logical,
    kind_name,
    missing,
    stored,
    with_stored,
)
from slr.design.schema import Inputs, Schema
from slr.errors import SlrError, suggestion
from slr.results.containers import DataTable
from slr.results.pairing import Origin, copy_labels, numbered
from slr.syntax.deparse import plain_name
from slr.syntax.tree import Node


def read_inputs(schema: Schema, newdata: object) -> tuple[Inputs, Origin]:
    """The per-row inputs, and the rows."""
    one_row = newdata.to_dict() if isinstance(newdata, pd.Series) else None
    source, inputs = Source(one_row or newdata, "newdata"), {}
    source.expect(schema.column_names())
    for node, wanted in schema.inputs.items():
        name, at_fit = _column_name(schema, node, source), wanted.kind
        try:
            if name in source:
                inputs[node] = conformed(to_value(source.column(name)), at_fit)
            else:
                parts = [as_numbers(to_value(source.column(part))) for part in _part_names(at_fit)]
                inputs[node] = conformed(Matrix(np.column_stack(parts)), at_fit)
        except SlrError as error:
            raise SlrError(f"'{name}' in newdata cannot be used. {error}") from None
    labels = source.index
    if labels is None:
        count = max(map(len, inputs.values())) if inputs else len(source.frame())
        labels = source.labels(count)
    origin = Origin(numbered(count), False) if labels is None else Origin(copy_labels(labels), True)
    if isinstance(newdata, DataTable) and newdata._has_generated_labels:
        origin = origin._replace(is_order_fixed=True)  # its numbers stand for no other frame's rows
    labels = origin.labels
    for node, value in inputs.items():
        if len(value) == 1:
            inputs[node] = value[np.zeros(len(labels), dtype=int)]
        elif len(value) != len(labels):
            name = schema.inputs[node].name
            raise SlrError(f"In newdata, '{name}' has {len(value)} values, not {len(labels)}.")
    return inputs, origin


def _part_names(value: Value) -> tuple[str, ...]:
    return value.names if isinstance(value, Matrix) else ()


def _column_name(schema: Schema, node: Node, source: Source) -> str:
    """The name in `source`; or, for a matrix whose columns are there one by one, its own."""
    wanted = schema.inputs[node]
    full, short = plain_name(node), wanted.name
    # With both a$x and b$x in the model, a column x could be either.
    if sum(other.name == short for other in schema.inputs.values()) > 1:
        short = full
    for name in (full, short, short.replace(".", "_")):
        if name in source:
            return name
    if wanted.is_whole_term:
        raise SlrError(
            f"'{full}' cannot be worked out for new rows: it depends on a row's place or on other"
            f" rows. Fit with it as a column of the data, or give newdata a column named '{full}'."
        )
    if (parts := _part_names(wanted.kind)) and all(part in source for part in parts):
        return full
    hint = suggestion(short, source.names)
    raise SlrError(f"newdata has no column '{short}', which the fit needs.{hint}")


def beyond_range(schema: Schema, inputs: Inputs) -> Iterator[str]:
    """A warning for each input that goes outside the range of the fit."""
    for node, (name, _, _, ends) in schema.inputs.items():
        if ends is None:
            continue
        (low, high), numbers = stored(ends), stored(inputs[node])
        outside = np.flatnonzero((numbers < low) | (numbers > high))
        if len(outside):
            (first,), (start, end) = _shown(inputs[node][outside[:1]]), _shown(ends)
            more = f" (and {len(outside) - 1} more)" if len(outside) > 1 else ""
            yield (
                f"{name} = {first}{more} is outside the range of the fit, "
                f"{start} to {end}. The model may not hold there."
            )


def _shown(value: Value) -> list[str]:
    return labels_of(value) if isinstance(value, Time) else [f"{v:.10g}" for v in stored(value)]


def conformed(value: Value, at_fit: Value) -> Value:
    if not isinstance(at_fit, Matrix) and missing(value).all():
        blank = np.full(len(value), -1 if isinstance(at_fit, Factor) else np.nan)
        return with_stored(at_fit, blank)
    if isinstance(at_fit, Time):
        return replace(at_fit, values=as_numbers(as_time(value, at_fit)))
    if (
        is_logical(at_fit)
        and isinstance(value, np.ndarray)
        and set(value[~missing(value)]) <= {0, 1}
    ):
        return as_logical(value)
    if isinstance(at_fit, Factor):
        coded = as_factor(value)
        if at_fit.kind == "text":
            return replace(coded, kind="text").recoded(
                list(dict.fromkeys([*at_fit.levels, *coded.levels]))
            )
        return replace(with_known_levels(coded, at_fit.levels), kind=at_fit.kind)
    if is_categorical(value) or isinstance(value, Time):
        raise SlrError(f"It holds {kind_name(value)}, but at the fit it held numbers.")
    numbers = stored(value) if isinstance(value, np.ndarray | Matrix) else as_numbers(value)
    width = math.prod(stored(at_fit).shape[1:])
    if numbers.size != len(numbers) * width:
        raise SlrError(f"At the fit it had {width} column(s).")
    if isinstance(at_fit, Matrix):
        if (
            isinstance(value, Matrix)
            and at_fit.names
            and sorted(value.names) == sorted(at_fit.names)
        ):
            numbers = numbers[:, [value.names.index(name) for name in at_fit.names]]
        return Matrix(numbers.reshape(len(numbers), width), at_fit.names)
    # A level is named as its number prints, which for an integer is 100000 and for a double 1e+05.
    if at_fit.dtype.kind in "iu" and (numbers % 1 == 0).all() and (np.abs(numbers) < 2**53).all():
        return numbers.ravel().astype(np.int64)
    return numbers.ravel() if numbers.dtype == at_fit.dtype else numbers.ravel().astype(float)
