"""Formula functions that turn one kind of value into another."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from slr.columns.coercion import (
    as_factor,
    as_numbers,
    as_time,
    one_integer,
    one_text,
    parse_numbers,
    time_index,
)
from slr.columns.contrast_tables import contr_poly, contr_treatment
from slr.columns.contrasts import Choice
from slr.columns.convert import to_value
from slr.columns.factors import learn_as_factor
from slr.columns.values import SECONDS_PER_DAY, Factor, Matrix, Time, Value, is_categorical, text
from slr.errors import SlrError, warn
from slr.expressions.lookup import Container
from slr.expressions.operators import common_length
from slr.expressions.subscripts import frame_of
from slr.results.containers import Table


def as_numeric(x: Value) -> Value:
    """Text is read as numbers, and a factor gives the positions of its levels."""
    if not (isinstance(x, Factor) and is_categorical(x)):
        return as_numbers(x).ravel(order="F")
    if x.kind != "text":
        return x.level_numbers()
    numbers = parse_numbers(x.levels)
    if np.isnan(numbers).any():
        warn(f"as.numeric() made NA of text such as '{x.levels[np.isnan(numbers).argmax()]}'.")
    return x.by_row(numbers, np.nan)


def as_date(x: Value, format: Value | str = "ISO8601") -> Time:
    time = as_time(x, format=one_text(format, "format"))
    days = as_time(time, Time(np.empty(0), SECONDS_PER_DAY, getattr(time, "zone", None)))
    return Time(np.floor(as_numbers(days)), SECONDS_PER_DAY)


def format_time(x: Value, format: Value) -> Factor:
    if not isinstance(x, Time) or x.is_span:
        raise SlrError("In a formula, format() is for dates and times.")
    codes, labels = time_index(x).strftime(one_text(format, "format")).factorize()
    return text(codes, labels.tolist())


def as_matrix(x: Value | Container) -> Value:
    if isinstance(x, Container):
        return to_value(frame_of(x))
    return x if isinstance(x, Matrix) else Matrix(as_numbers(x)[:, None])


def paste(x: Value, *more: Value, sep: Value | str = " ") -> Factor:
    separator, count = one_text(sep, "sep"), common_length([x, *more])
    parts = [as_factor(part) for part in (x, *more)]
    # The text is made once for each distinct combination, a part at a time.
    codes, labels = np.zeros(count, dtype=np.intp), np.array([""], dtype=object)
    for i, part in enumerate(parts):
        gap = separator if i else ""
        names = np.array([gap + name for name in ("NA", *part.levels)], dtype=object)
        codes, cells = pd.factorize(codes * len(names) + part.codes + 1)
        labels = labels[cells // len(names)] + names[cells % len(names)]
    return text(codes, labels.tolist())


def learn_contrasts(
    x: Value, contr: Value | str | None = None, how_many: Value | None = None, base: Value | int = 1
) -> Callable[[Value], Factor]:
    """R's C(): the factor, carrying its own contrasts."""
    coder = learn_as_factor(x)
    scheme = (
        one_text(contr, "contr") if isinstance(contr, Factor) and is_categorical(contr) else contr
    )
    count = None if how_many is None else one_integer(how_many, "how.many", 1)
    choice = Choice(scheme, count, one_integer(base, "base"))
    return lambda x: replace(coder(x), contrasts=choice)


def contrast_function(table: Callable[..., Table]) -> Callable[..., Value]:
    """One of the contr_* functions, for use as in C(g, contr.treatment(3, base = 2))."""

    def apply(n: Value, base: Value | None = None, *, scores: Value | None = None) -> Value:
        levels = one_integer(n, "n", 2, 1000) if len(n) == 1 else n
        if scores is not None:
            if table is not contr_poly or base is not None:
                raise SlrError("Only contr.poly has scores, and it has no base.")
            return to_value(table(levels, scores))
        if base is not None and table is not contr_treatment:
            raise SlrError("Only contr.treatment has a base.")
        return to_value(table(levels) if base is None else table(levels, one_integer(base, "base")))

    return apply
