"""Sample quantiles."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from slr.arrays import Array
from slr.errors import SlrError
from slr.threads import WORTH_THREADS, in_parts

QUARTILES = (0.0, 0.25, 0.5, 0.75, 1.0)
# numpy's names for R's types 1 to 9.
_METHODS = (
    "inverted_cdf averaged_inverted_cdf closest_observation interpolated_inverted_cdf hazen "
    "weibull linear median_unbiased normal_unbiased"
).split()


def quantiles(scratch: Array, probs: Sequence[float] = QUARTILES, type: int = 7) -> Array:
    """Quantiles of numbers that have no NaN. `scratch` is reordered."""
    if not all(0 <= p <= 1 for p in probs):
        raise SlrError("probs must lie between 0 and 1.")
    if type not in range(1, 10):
        raise SlrError(f"type must be a whole number from 1 to 9, not {type!r}.")
    if not len(scratch):
        return np.full(len(probs), np.nan)
    if type != 7:
        return np.asarray(np.quantile(scratch, probs, method=_METHODS[type - 1]))  # type: ignore[call-overload]
    places = [(len(scratch) - 1) * p for p in probs]
    ranks = {bound(place) for place in places for bound in (math.floor, math.ceil)}
    _put_in_place(scratch, sorted(ranks), 0, len(scratch))
    return between_ranks(scratch, places)


def between_ranks(ranked: Array | Mapping[int, float], places: Sequence[float]) -> Array:
    """The values at places that count from 0, and need not be whole."""
    result = []
    for place in places:
        low, high, share = ranked[math.floor(place)], ranked[math.ceil(place)], place % 1
        result.append(low if low == high else (1 - share) * low + share * high)
    return np.array(result)


def _put_in_place(values: Array, ranks: list[int], start: int, stop: int) -> None:
    """Order `values` just enough for these ranks. numpy is far faster at one rank than several."""
    if not ranks:
        return
    part, middle = values[start:stop], len(ranks) // 2
    rank = ranks[middle]
    if len(part) < 5000 or len(ranks) > 30:
        part.sort()
        return
    if rank in (start, stop - 1):
        found = start + int(part.argmin() if rank == start else part.argmax())
        values[[rank, found]] = values[[found, rank]]
    else:
        part.partition(rank - start)
    sides = [(ranks[:middle], start, rank), (ranks[middle + 1 :], rank + 1, stop)]

    def order(which: slice) -> None:
        for side in sides[which]:
            _put_in_place(values, *side)

    if len(part) < WORTH_THREADS or len(ranks) < 3:
        order(slice(None))
    else:
        in_parts(order, 2)
