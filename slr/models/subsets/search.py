"""From a factor and the user's wishes to the subsets that were found."""

import math
from typing import NamedTuple

import numpy as np

from slr.arrays import Array
from slr.engine.branch_and_bound import exhaustive
from slr.engine.subsets import Leaders, Wanted, backward, forward
from slr.errors import SlrError, choose, listing, suggestion, warn
from slr.fits.factored import Factored
from slr.results.values import is_row_numbers

# In the engine's units: about a minute, and about an hour.
_MOST_WORK, _MOST_WORK_IF_BIG = 6e7, 3.6e9
_MOST_SUBSETS = 50_000


class Wishes(NamedTuple):
    nbest: float
    nvmax: int | None  # None for every size
    force_in: object = None
    force_out: object = None
    method: str = "exhaustive"
    really_big: bool = False


class Found(NamedTuple):
    """Columns are numbered as in the triangle, where the intercept is one of them."""

    source: Factored
    subsets: Array  # a row of flags for each, by size and then best first
    forced_in: list[int]
    forced_out: list[int]
    method: str
    nbest: int
    nvmax: int
    rss: Array | None  # of each subset; None if exhaustive, since that search only approximates it

    @property
    def intercept(self) -> int:
        return int(self.source.triangle.intercept)

    @property
    def order(self) -> list[int]:
        """As R lists the columns: those forced in come first, and those forced out last."""
        return sorted(
            range(len(self.source.names)),
            key=lambda j: (j >= self.intercept, j not in self.forced_in, j in self.forced_out),
        )


def search(source: Factored, wishes: Wishes) -> Found:
    triangle, names = source.triangle, source.names
    first = int(triangle.intercept)
    method = choose("method", wishes.method, ["exhaustive", "backward", "forward", "seqrep"])
    if method == "seqrep":
        raise SlrError('method="seqrep" is not supported. Use "exhaustive", or else "forward".')
    nbest = whole_number("nbest", wishes.nbest)
    nvmax = len(names) if wishes.nvmax is None else whole_number("nvmax", wishes.nvmax)
    forced_in = [first + j for j in _places("force_in", wishes.force_in, names[first:])]
    forced_out = [first + j for j in _places("force_out", wishes.force_out, names[first:])]
    if both := [names[j] for j in forced_in if j in forced_out]:
        raise SlrError(f"{listing(both)} cannot be forced both in and out.")
    fixed = [*range(first), *forced_in]
    free = sorted(set(range(len(names))).difference(fixed, forced_out))
    if method == "backward" and len(fixed) + len(free) > source.observation_count:
        raise SlrError(
            f"Backward selection starts from all {len(fixed) + len(free)} columns, which"
            f' {source.observation_count} rows cannot fit. Use method="forward".'
        )
    factor, rank = _free_factor(source, fixed, free)
    largest = min(nvmax - len(forced_in), rank)
    if largest < 1:
        cure = "Raise nvmax, which counts those forced in." if rank else "Leave more columns free."
        raise SlrError(f"There is no column that the search could add. {cure}")
    leaders = _run(method, factor, Wanted(largest, nbest, triangle.tolerance), wishes.really_big)
    subsets = np.zeros((len(leaders.subsets), len(names)), dtype=bool)
    subsets[:, fixed], subsets[:, free] = True, leaders.subsets
    nvmax = min(nvmax, max(triangle.rank - first, len(forced_in) + largest))
    rss = None if method == "exhaustive" else leaders.squares * triangle.centred_lengths[-1] ** 2
    return Found(source, subsets, forced_in, forced_out, method, nbest, nvmax, rss)


def reject_numpy_indices(parameter: str, value: object) -> None:
    """Raise for numpy integers, which may be indices from 0 where `parameter` counts from 1."""
    for item in value if isinstance(value, list | tuple) else [value]:
        is_numpy = hasattr(item, "dtype") and np.asarray(item).dtype.kind in "iu"
        if is_numpy and not is_row_numbers(item):
            raise SlrError(
                f"{parameter} counts from 1, but {np.asarray(item).tolist()} is of a numpy integer"
                " type, as are the results of argmin() and argmax(), which count from 0. For such"
                " an index, write which_min(x), which_max(x) or int(x.argmin()) + 1. For positions"
                " that count from 1, write int(i) or i.tolist()."
            )


def whole_number(argument: str, given: object) -> int:
    values = np.ravel(np.asarray(given))
    if len(values) != 1 or values.dtype.kind not in "iuf" or not 1 <= values[0] < math.inf:
        raise SlrError(f"{argument} must be one number, 1 or more, not {given!r}.")
    return int(values[0])


def _places(argument: str, given: object, names: list[str]) -> list[int]:
    """Names, a flag for each column, or positions from 1, as positions from 0."""
    reject_numpy_indices(argument, given)
    picks = np.ravel(np.asarray([] if given is None else given))
    if picks.dtype == bool and len(picks) == len(names):
        return np.flatnonzero(picks).tolist()
    places = set()
    for pick in picks.tolist():
        if isinstance(pick, str) and pick not in names:
            hint = suggestion(pick, names) or f" Its columns are {listing(names)}."
            raise SlrError(f"{argument} names '{pick}', which is not in the model matrix.{hint}")
        if isinstance(pick, bool) or pick not in [*names, *range(1, len(names) + 1)]:
            raise SlrError(
                f"{argument} takes names, positions from 1 to {len(names)}, or True and False for"
                f" each of those columns, not {pick!r}."
            )
        places.add(names.index(pick) if isinstance(pick, str) else int(pick) - 1)
    return sorted(places)


def _free_factor(source: Factored, fixed: list[int], free: list[int]) -> tuple[Array, int]:
    """What the fixed columns leave of the free ones and the response, scaled; and its rank."""
    columns = [*fixed, *free]
    triangle = source.triangle.select(columns)
    dependent = [source.names[columns[j]] for j in triangle.dropped]
    if dependent and triangle.dropped[0] < len(fixed):
        raise SlrError(f"'{dependent[0]}' depends on the others in every model. Leave it out.")
    if dependent and triangle.rank < source.observation_count:
        warn(
            f"These columns depend on earlier ones: {listing(dependent)}. No subset holds columns"
            " that depend on each other."
        )
    if not triangle.centred_lengths[-1] > 1e-14 * triangle.raw_lengths[-1]:
        raise SlrError(f"The response '{source.frame.name(0)}' is constant, so all subsets tie.")
    # Scaled by its centred length, the rounding in a constant column would pass for a column.
    scales = triangle.centred_lengths.copy()
    scales[triangle.dropped] = triangle.raw_lengths[triangle.dropped]
    factor = triangle.r / np.where(scales > 0, scales, 1)
    return factor[len(fixed) :, len(fixed) :], triangle.rank - len(fixed)


def _run(method: str, factor: Array, wanted: Wanted, really_big: bool) -> Leaders:
    if method != "exhaustive":
        return (forward if method == "forward" else backward)(factor, wanted)
    width = factor.shape[1] - 1
    count = sum(min(wanted.each, math.comb(width, k + 1)) for k in range(wanted.largest))
    if count > _MOST_SUBSETS:
        raise SlrError(
            f"That asks for {count:,} subsets, and the limit is {_MOST_SUBSETS:,}. Lower nbest."
        )
    leaders = exhaustive(factor, wanted, _MOST_WORK_IF_BIG if really_big else _MOST_WORK)
    if leaders is None:
        more = "" if really_big else " With really_big=True the limit is about an hour."
        raise SlrError(
            f"An exhaustive search of these {width} columns would take over"
            f' {"an hour" if really_big else "a minute"}. Use method="forward" or "backward", or a'
            f" smaller nvmax.{more}"
        )
    return leaders
