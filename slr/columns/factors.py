"""Making factors. A `learn_*` function finds the levels and returns what applies them."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from slr.arrays import Array
from slr.columns.coercion import (
    as_factor,
    as_numbers,
    as_time,
    labels_of,
    one_flag,
    one_integer,
    one_text,
)
from slr.columns.collation import collation_key
from slr.columns.values import (
    Factor,
    Time,
    Value,
    code_type,
    crossed_cells,
    crossed_names,
    is_logical,
    missing,
)
from slr.errors import SlrError, listing, suggestion
from slr.settings import Room, checked_size, settings

type Coder = Callable[..., Factor]


def with_known_levels(value: Factor, levels: Sequence[str]) -> Factor:
    """`value` under the levels of a fit, which must cover it."""
    known = set(levels)
    if not known.issuperset(value.levels) and (
        new := [v for v in value.used_levels() if v not in known]
    ):
        raise SlrError(
            f"It has the new level {listing(new)}, which the fit has not seen."
            + (suggestion(new[0], levels) or f" The fit's levels are {listing(levels)}.")
        )
    return value.recoded(levels)


def learn_factor(
    x: Value,
    levels: Value | None = None,
    labels: Value | None = None,
    exclude: Value | None = None,
    ordered: Value | bool | None = None,
) -> Coder:
    for given in levels, labels, exclude:
        if given is not None and len(given) > len(x):
            checked_size("levels", len(given), room=Room.LABELS)
    keeps_na = exclude is not None and not missing(exclude).any()
    if keeps_na and missing(x if levels is None else levels).any():
        # Unless `exclude` holds NA, as by default, NA is a level like any other.
        listed = None if levels is None else _with_na_level(levels)
        others = None if exclude is None or not len(exclude) else _with_na_level(exclude)
        coder = learn_factor(_with_na_level(x), listed, labels, others, ordered)
        return lambda x: coder(_with_na_level(x))
    keys = as_factor(x).used_levels() if levels is None else labels_of(levels[~missing(levels)])
    if levels is None and isinstance(x, Factor) and x.kind == "text":
        keys.sort(key=collation_key)
    if len(set(keys)) < len(keys):
        raise SlrError(f"levels has repeats: {listing(keys)}.")
    if exclude is not None:
        excluded = set(labels_of(exclude))
        keys = [key for key in keys if key not in excluded]
    names = keys if labels is None else _level_names(labels_of(labels), len(keys))
    was_ordered = isinstance(x, Factor) and x.kind == "ordered"
    is_ordered = was_ordered if ordered is None else one_flag(ordered, "ordered")

    def apply(x: Value) -> Factor:
        all_known = levels is None and exclude is None
        coded = with_known_levels(as_factor(x), keys) if all_known else as_factor(x).recoded(keys)
        named = Factor(coded.codes, tuple(names), "ordered" if is_ordered else "factor")
        return named.merged()

    return apply


def _with_na_level(x: Value) -> Factor:
    return as_factor(x).with_na_level("NA").merged()


def _level_names(labels: list[str], count: int) -> list[str]:
    if len(labels) == count:
        return labels
    if len(labels) == 1:
        return [f"{labels[0]}{i + 1}" for i in range(count)]
    raise SlrError(f"There are {count} levels but {len(labels)} labels.")


def learn_ordered(x: Value, levels: Value | None = None, labels: Value | None = None) -> Coder:
    return learn_factor(x, levels, labels, ordered=True)


def learn_as_factor(x: Value) -> Coder:
    if isinstance(x, Factor) and x.kind in ("factor", "ordered"):
        return lambda x: x
    return learn_factor(x)


def relevel(x: Value, ref: Value) -> Factor:
    if not isinstance(x, Factor):
        raise SlrError("relevel() needs a factor, not numbers. Write relevel(factor(x), ...).")
    if x.kind == "ordered":
        raise SlrError("relevel() is for unordered factors. Use factor(x, ordered = FALSE) first.")
    if isinstance(ref, Factor):
        first = one_text(ref, "ref")
    else:
        first = x.levels[one_integer(ref, "ref, as a level's position,", 1, len(x.levels)) - 1]
    if first not in x.levels:
        raise SlrError(f"'{first}' is not a level. The levels are {listing(x.levels)}.")
    return replace(
        x.recoded([first, *(level for level in x.levels if level != first)]),
        kind="factor",
        contrasts=None,
    )


def learn_interaction(
    x: Value, *more: Value, drop: Value | bool = False, sep: Value | str = "."
) -> Coder:
    coders = [learn_as_factor(part) for part in (x, *more)]
    levels = [coder(part).levels for coder, part in zip(coders, (x, *more))]
    if math.prod(map(len, levels)) > 100 * settings.max_columns:
        raise SlrError(
            f"The interaction would have more than {100 * settings.max_columns:,} levels."
        )
    separator = one_text(sep, "sep")
    names = tuple(crossed_names(levels, separator))

    def cross(*parts: Value) -> Factor:
        if len(set(map(len, parts))) > 1:
            raise SlrError("The factors differ in length.")
        cells = crossed_cells([coder(part) for coder, part in zip(coders, parts)])
        return Factor(cells.astype(code_type(len(names))), names, "factor").merged()

    if not one_flag(drop, "drop"):
        return cross
    used = cross(x, *more).used_levels()
    return lambda *parts: with_known_levels(cross(*parts), used)


def learn_cut(
    x: Value,
    breaks: Value,
    labels: Value | None = None,
    include_lowest: Value | bool = False,
    right: Value | bool = True,
    dig_lab: Value | int = 3,
    ordered_result: Value | bool = False,
) -> Callable[[Value], Value]:
    closed_right, closed_ends = one_flag(right, "right"), one_flag(include_lowest, "include.lowest")
    if len(breaks) == 1:
        edges = _even_breaks(as_numbers(x), one_integer(breaks, "breaks", 2, settings.max_columns))
    else:
        edges = np.sort(as_numbers(as_time(breaks, x) if isinstance(x, Time) else breaks).ravel())
    if len(edges) < 2 or not (np.diff(edges) > 0).all():
        raise SlrError("The breaks must be distinct, and none may be NA.")
    count = checked_size("intervals", len(edges) - 1, room=Room.LABELS)
    as_codes = labels is not None and is_logical(labels) and not one_flag(labels, "labels")
    if labels is None or as_codes:
        names = _interval_names(
            edges, one_integer(dig_lab, "dig.lab", 1, 22), closed_right, closed_ends
        )
    elif len(labels) == count:
        names = labels_of(labels)
    else:
        raise SlrError(f"There are {count} intervals but {len(labels)} labels.")
    is_ordered = one_flag(ordered_result, "ordered_result")

    def apply(x: Value) -> Value:
        numbers = as_numbers(x).ravel()
        codes = np.searchsorted(edges, numbers, side="left" if closed_right else "right") - 1
        if closed_ends:
            codes[numbers == edges[0 if closed_right else -1]] = 0 if closed_right else count - 1
        codes[codes >= count] = -1
        if as_codes:
            return np.where(codes < 0, np.nan, codes + 1.0)
        coded = Factor(
            codes.astype(code_type(count)), tuple(names), "ordered" if is_ordered else "factor"
        )
        return coded.merged()

    return apply


def _even_breaks(numbers: Array, count: int) -> Array:
    """Equal intervals, with the ends moved out by a thousandth of the range."""
    present = numbers[~np.isnan(numbers)]
    if not len(present) or np.isinf(present).any():
        raise SlrError("To cut into equal intervals, the values must be finite.")
    low, high = present.min(), present.max()
    margin = ((high - low) or abs(low) or 1.0) / 1000
    if low == high:
        return np.linspace(low - margin, high + margin, count + 1)
    edges: Array = np.linspace(low, high, count + 1)
    edges[[0, -1]] = low - margin, high + margin
    return edges


def _interval_names(edges: Array, digits: int, closed_right: bool, closed_ends: bool) -> list[str]:
    for shown in range(digits, max(digits, 12) + 1):
        texts = [
            f"{edge + 0.0:.{shown}g}".replace("-inf", "-Inf").replace("inf", " Inf")
            for edge in edges
        ]
        if len(set(texts)) == len(texts):
            break
    else:
        return [f"Range_{i}" for i in range(1, len(edges))]
    names = [f"({a},{b}]" if closed_right else f"[{a},{b})" for a, b in itertools.pairwise(texts)]
    if closed_ends:
        end = 0 if closed_right else -1
        names[end] = f"[{names[end][1:-1]}]"
    return names
