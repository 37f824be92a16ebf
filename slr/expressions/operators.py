"""R's operators, with its rules for NA, text and dates."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from slr.arrays import Array
from slr.columns.coercion import as_factor, as_logical, as_numbers, as_text, as_time
from slr.columns.collation import collation_key
from slr.columns.convert import MAX_EXACT_INTEGER
from slr.columns.values import (
    Factor,
    Matrix,
    Time,
    Value,
    is_categorical,
    is_logical,
    joined,
    logical,
    missing,
    stored,
    text,
    with_stored,
)
from slr.errors import SlrError


def common_length(values: Sequence[Value]) -> int:
    """A single value goes with any length. R would repeat longer ones too, hiding a mistake."""
    lengths = {len(value) for value in values} - {1}
    if len(lengths) > 1:
        raise SlrError(
            f"The lengths differ: {min(lengths)} and {max(lengths)}. "
            "To repeat a pattern use rep(), and to match several values use %in%."
        )
    return lengths.pop() if lengths else 1


def _in_one_unit(values: Sequence[Value]) -> tuple[Sequence[Value], Time | None]:
    times = [value for value in values if isinstance(value, Time)]
    if not times:
        return values, None
    finest = min(times, key=lambda time: time.unit)
    converted = [as_time(value, finest) for value in values]
    return [
        (
            replace(v, values=v.values * v.unit / finest.unit, unit=finest.unit)
            if isinstance(v, Time)
            else v
        )
        for v in converted
    ], finest


def _to_exact_integers(*values: Value) -> list[Array] | None:
    """Return Python integers if an operand has integers that float64 would round, else None."""
    arrays = [value for value in values if isinstance(value, np.ndarray) and value.size]
    has_large = (
        x.dtype.kind in "iu" and max(-int(x.min()), int(x.max())) > MAX_EXACT_INTEGER
        for x in arrays
    )
    if len(arrays) < len(values) or not any(has_large):
        return None
    for floats in (x for x in arrays if x.dtype.kind == "f"):
        if not (floats % 1 == 0).all():
            return None
        if (largest := np.abs(floats).max()) > MAX_EXACT_INTEGER:
            raise SlrError(
                f"The number {largest:g} is rounded, and the other operand has exact integers above"
                ' 2^53. Use an integer variable, or compare text: as.character(id) == "123".'
            )
    return [(x.astype(np.int64) if x.dtype.kind == "f" else x).astype(object) for x in arrays]


def elementwise(function: Callable[..., Array], *values: Value) -> Value:
    """Apply a numpy function. A matrix keeps its shape and names."""
    common_length(values)
    is_sensitive = function in (np.subtract, np.mod)  # the result may be far smaller than x
    if (
        is_sensitive
        and (exact := _to_exact_integers(*values))
        and (function is np.subtract or exact[1].all())
    ):
        return np.asarray(function(*exact), float)
    numbers = [as_numbers(value) for value in _in_one_unit(values)[0]]
    matrices = [value for value in values if isinstance(value, Matrix)]
    if not matrices:
        return function(*numbers)
    if len({matrix.values.shape[1] for matrix in matrices}) > 1:
        raise SlrError("The matrices differ in their number of columns.")
    result = function(*(n if n.ndim == 2 else n[:, None] for n in numbers))
    return Matrix(result.astype(float, copy=False), matrices[0].names)


def shift(function: Callable[..., Array], left: Value, right: Value | None = None) -> Value:
    """Add or subtract. A date plus days is a date, and a date minus a date is a span."""
    if right is None:
        return elementwise(function, np.zeros(1), left)
    result, unit = elementwise(function, left, right), _in_one_unit([left, right])[1]
    if unit is None or isinstance(result, Matrix):
        return result
    dates = sum(isinstance(side, Time) and not side.is_span for side in (left, right))
    return Time(stored(result), unit.unit, unit.zone, is_span=dates != 1)


def compare(function: Callable[..., Array], left: Value, right: Value) -> Factor:
    common_length([left, right])
    (left, right), _ = _in_one_unit([left, right])
    if exact := _to_exact_integers(left, right):
        return logical(function(*exact))
    if is_categorical(left) or is_categorical(right):
        a, b = _ranks(as_factor(left), as_factor(right), function in (np.equal, np.not_equal))
    else:
        a, b = as_numbers(left), as_numbers(right)
        if a.ndim > 1 or b.ndim > 1:
            raise SlrError("A matrix cannot be compared. Take one of its columns first.")
    return logical(function(a, b), np.isnan(a) | np.isnan(b))


def _ranks(left: Factor, right: Factor, only_equality: bool) -> tuple[Array, Array]:
    ordered = [side.levels for side in (left, right) if side.kind == "ordered"]
    order: Sequence[str] = list({*left.levels, *right.levels})
    if ordered and not only_equality:
        order = ordered[0]
    elif not only_equality:
        if any(side.kind == "factor" and len(side) > 1 for side in (left, right)):
            raise SlrError("An unordered factor can only be compared with == or !=.")
        order = sorted(order, key=collation_key)
    rank = {level: float(i) for i, level in enumerate(order)}
    a, b = (
        side.by_row([rank.get(level, np.nan) for level in side.levels], np.nan)
        for side in (left, right)
    )
    return a, b


def negate(x: Value) -> Factor:
    codes = as_logical(x).codes
    return logical(codes == 0, codes < 0)


def both(left: Value, right: Value) -> Factor:
    """FALSE & NA is FALSE."""
    common_length([left, right])
    a, b = as_logical(left).codes, as_logical(right).codes
    neither_false = (a != 0) & (b != 0)
    return logical(neither_false, neither_false & ((a < 0) | (b < 0)))


def _is_binary(value: Value) -> bool:
    if isinstance(value, Factor):
        return is_logical(value)
    numbers = stored(value)
    return bool(((numbers == 0) | (numbers == 1) | np.isnan(numbers)).all())


def either(left: Value, right: Value) -> Factor:
    """R takes any nonzero number for TRUE, which hides mistakes such as `cyl == 4 | 6`."""
    if not (_is_binary(left) and _is_binary(right)):
        raise SlrError(
            "| means 'or', so each operand must be TRUE or FALSE, or 0 or 1. Write a comparison,"
            " as in x != 0 | g == 2. This model has no random effects such as (1 | g), and no"
            " parts such as y ~ x | g: add factor(g) as a term."
        )
    return negate(both(negate(left), negate(right)))


def is_among(x: Value, table: Value) -> Factor:
    (x, table), _ = _in_one_unit([x, table])
    has_na = bool(missing(table).any())
    if is_categorical(x) or is_categorical(table):
        coded, wanted = as_factor(x), set(as_factor(table).used_levels())
        return logical(coded.by_row([level in wanted for level in coded.levels], has_na))
    if exact := _to_exact_integers(x, table):
        return logical(list(map(set(exact[1]).__contains__, exact[0])))
    numbers = as_numbers(x).ravel()
    return logical(np.isin(numbers, as_numbers(table)) | (np.isnan(numbers) & has_na))


def combine(*parts: Value | None) -> Value:
    """R's c(): the parts end to end, as the most general kind among them."""
    values, unit = _in_one_unit([part for part in parts if part is not None])
    if values and all(isinstance(v, Factor) and v.kind in ("factor", "ordered") for v in values):
        return functools.reduce(joined, values)
    if any(map(is_categorical, values)):
        texts = [as_text(value) for value in values]
        levels = list({level for part in texts for level in part.levels})
        return text(np.concatenate([part.recoded(levels).codes for part in texts]), levels)
    numbers = np.concatenate(
        [np.empty(0), *(as_numbers(value).ravel(order="F") for value in values)]
    )
    if values and all(map(is_logical, values)):
        return as_logical(numbers)
    return numbers if unit is None else replace(unit, values=numbers)


def choose_by(test: Value, yes: Value, no: Value) -> Value:
    """R's ifelse(), which gives the codes of a factor and not its labels."""
    common_length([test, yes, no])
    codes = as_logical(test).codes
    yes, no = (
        (
            side.level_numbers()
            if isinstance(side, Factor) and side.kind in ("factor", "ordered")
            else side
        )
        for side in (yes, no)
    )
    # Both sides, and then NA, as one kind of value.
    both = combine(yes, no, logical(False, 0))
    cells, count = stored(both), len(codes)
    sides = cells[: len(yes)], cells[len(yes) : len(yes) + len(no)]
    chosen = np.where(codes > 0, *(side[:count] if len(side) else cells[-1] for side in sides))
    chosen[codes < 0] = cells[-1]
    return with_stored(both, chosen)


def fold(function: Callable[..., Array]) -> Callable[..., Array]:
    return lambda *numbers: functools.reduce(function, numbers)
