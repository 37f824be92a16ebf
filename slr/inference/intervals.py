"""Tables of confidence intervals."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from slr.arrays import Array
from slr.columns.convert import to_value
from slr.errors import SlrError, check_level
from slr.expressions.subscripts import positions
from slr.fits.model import Model
from slr.printing.numbers import format_percents
from slr.results.containers import Table, name_index

# Names, or positions that count from 1.
type Picks = str | int | Iterable[str] | Iterable[int]


def picked_by(argument: str, given: object, names: Sequence[str]) -> Array:
    """The places of the names that an argument spells out or counts from 1; all, for None."""
    if given is None:
        return np.arange(len(names))
    value = to_value(given)
    if isinstance(value, np.ndarray) and ((value >= 0) & (value < 1)).any():
        advice = f" For the confidence level, write level={given}." * isinstance(given, float)
        raise SlrError(f"{argument} takes names, or positions that count from 1.{advice}")
    try:
        return positions(value, len(names), names)
    except SlrError as error:
        raise SlrError(f"In {argument}: {error}") from None


def interval_table(bounds: Array, names: Sequence[str], level: float) -> Table:
    ends = format_percents([(1 - level) / 2, (1 + level) / 2])
    return Table(bounds, name_index(names), name_index(ends), copy=False)


def coefficient_intervals(
    model: Model, parm: object, level: float, bounds_of: Callable[[float, Array], Array]
) -> Table:
    """`bounds_of` is asked only for the coefficients that are wanted and not NA."""
    check_level("level", level)
    if parm is None and len(model.kept) == len(model.names):
        return interval_table(bounds_of(level, np.arange(len(model.names))), model.names, level)
    listed = range(len(model.names)) if model.lists_aliased else model.kept
    wanted = np.array(listed, dtype=int)[picked_by("parm", parm, [model.names[j] for j in listed])]
    is_kept = np.isin(wanted, model.kept)
    bounds = np.full((len(wanted), 2), np.nan)
    bounds[is_kept] = bounds_of(level, np.searchsorted(model.kept, wanted[is_kept]))
    return interval_table(bounds, [model.names[j] for j in wanted], level)
