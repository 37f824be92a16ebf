"""Joining values as text."""

import numpy as np
import pandas as pd

from slr.arguments import r_arguments
from slr.base.shapes import AnyValue, cells_of, shaped_like
from slr.columns.coercion import labels_of
from slr.columns.convert import ColumnLike, to_value
from slr.columns.dimnames import names_of
from slr.columns.values import Factor, Value
from slr.errors import SlrError
from slr.expressions import conversions
from slr.printing.numbers import format_number
from slr.results.pairing import check_paired
from slr.results.values import unnamed
from slr.syntax.formula import Formula


@r_arguments
def paste(
    *parts: ColumnLike | Formula | None, sep: str = " ", collapse: str | None = None
) -> AnyValue:
    """Join the parts entry by entry; with `collapse`, join the results too. One result is a str.

    >>> "y ~ " + paste("x", [1, 2], sep="", collapse=" + ")
    'y ~ x1 + x2'
    """
    check_paired(**{f"part {i + 1}": part for i, part in enumerate(parts)})
    values = [cells_of(p.text if isinstance(p, Formula) else p) for p in parts if p is not None]
    values = [value if len(value) else to_value("") for value in values]
    count = max(map(len, values), default=0)
    if not count:
        return unnamed(np.array([], dtype=object)) if collapse is None else ""
    if uneven := [len(value) for value in values if count % len(value)]:
        raise SlrError(f"The parts differ in length: {uneven[0]} and {count}.")
    joined = conversions.paste(*(v[np.arange(count) % len(v)] for v in values), sep=sep)
    if collapse is not None or count == 1:
        return (collapse or "").join(labels_of(joined))
    columns = (part for part in parts if isinstance(part, pd.Series) and names_of(part) is None)
    return shaped_like(next(columns, []), joined)


@r_arguments
def paste0(*parts: ColumnLike | Formula | None, collapse: str | None = None) -> AnyValue:
    """As `paste`, with nothing between the parts.

    >>> paste0("b", [0, 1])
    [1] "b0" "b1"
    """
    return paste(*parts, sep="", collapse=collapse)


@r_arguments
def cat(*parts: ColumnLike | None, sep: str = " ") -> None:
    r"""Print the values, each number to R's digits. No newline is added.

    >>> cat("third:", 1 / 3, "\n")
    third: 0.3333333
    """
    texts = [text for part in parts if part is not None for text in _texts(cells_of(part))]
    print(*texts, sep=sep, end="")


def _texts(value: Value) -> list[str]:
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return [format_number(number) for number in value.tolist()]
    is_factor = isinstance(value, Factor) and value.kind in ("factor", "ordered")
    return labels_of(conversions.as_numeric(value) if is_factor else value)
