"""Exact quantiles of more numbers than memory holds.

Each wanted rank is sought in a bracket, which a sample suggests. A pass counts the numbers below
the bracket and keeps those inside it, or a random share of them if they are too many. If it kept
them all, the rank can be read off. If not, the share suggests a far narrower bracket. If the rank
lies outside, the next bracket is that side. So a poor sample costs a pass, and never the answer.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from slr.arrays import Array
from slr.columns.quantiles import between_ranks

type Bracket = tuple[float, float]

_MOST_KEPT = 2_000_000  # numbers, among all the brackets of a pass
_MARGIN = 4  # standard errors of a rank in a sample
_EVERYTHING = -math.inf, math.inf


class _Catch(NamedTuple):
    """Ties at the ends are only counted, so that any number of them can be passed over."""

    counts: Array  # below the bracket, at its low end, inside it, and at its high end
    kept: Array
    share: float  # of those inside, that were kept

    def thinned(self, share: float) -> _Catch:
        if share >= self.share:
            return self
        chances = np.random.default_rng(self.counts).random(len(self.kept))
        return _Catch(self.counts, self.kept[chances < share / self.share], share)

    def within(self, most: int) -> _Catch:
        is_few = len(self.kept) <= most
        return self if is_few else self.thinned(self.share * most / len(self.kept) / 4)


class Sweep(NamedTuple):
    """What a pass finds."""

    low: float
    high: float
    catches: list[_Catch]


class Sweeper(Protocol):
    """Runs `work` on the numbers of each partition that has any, and merges the results."""

    def __call__(
        self, work: Callable[[Array], Sweep], merge: Callable[[Sweep, Sweep], Sweep]
    ) -> Sweep: ...


def exact_quantiles(sweeper: Sweeper, probs: Sequence[float], count: int, sample: Array) -> Array:
    """Of `count` numbers, none of them NaN. The sample may be empty."""
    places = [(count - 1) * p for p in probs]
    ranks = {bound(place) for place in places for bound in (math.floor, math.ceil)}
    found: dict[int, float] = {}
    sample = np.sort(sample)
    # The two ranks beside a quantile share its bracket.
    sought = {
        bound(place): _suggested(sample, p, _EVERYTHING)
        for p, place in zip(probs, places)
        for bound in (math.floor, math.ceil)
        if 0 < bound(place) < count - 1
    }
    while not ranks <= found.keys():
        brackets = list(dict.fromkeys(sought.values()))
        sweep = _swept(sweeper, brackets)
        found |= {0: sweep.low, count - 1: sweep.high}
        for bracket, catch in zip(brackets, sweep.catches):
            catch.kept.sort()
            for rank in [rank for rank, own in sought.items() if own == bracket]:
                answer = _look_in(catch, bracket, rank)
                if isinstance(answer, tuple):
                    sought[rank] = answer
                else:
                    found[rank] = answer
                    del sought[rank]
    return between_ranks(found, places)


def _suggested(ordered: Array, share: float, outer: Bracket) -> Bracket:
    middle, margin = share * len(ordered), _MARGIN * math.sqrt(len(ordered)) / 2 + 1
    low, high = math.floor(middle - margin), math.ceil(middle + margin)
    return (
        float(ordered[low]) if low >= 0 else outer[0],
        float(ordered[high]) if high < len(ordered) else outer[1],
    )


def _look_in(catch: _Catch, bracket: Bracket, rank: int) -> float | Bracket:
    """The number of this rank, or else where to seek it next."""
    (low, high), ends = bracket, np.cumsum(catch.counts)
    match int(np.searchsorted(ends, rank, side="right")):
        case 0:
            return -math.inf, low
        case 1:
            return low
        case 2 if catch.share == 1:
            return float(catch.kept[rank - ends[1]])
        case 2:
            return _suggested(catch.kept, (rank - ends[1]) / catch.counts[2], bracket)
        case 3:
            return high
    return high, math.inf


def _swept(sweeper: Sweeper, brackets: list[Bracket]) -> Sweep:
    most = max(_MOST_KEPT // max(len(brackets), 1), 400)

    def caught(numbers: Array, low: float, high: float) -> _Catch:
        is_below = numbers < low
        near = numbers[~is_below & (numbers <= high)]
        inside, at_low = near[(near > low) & (near < high)], np.count_nonzero(near == low)
        counts = np.count_nonzero(is_below), at_low, len(inside), len(near) - len(inside) - at_low
        return _Catch(np.array(counts), inside, 1.0).within(most)

    def work(numbers: Array) -> Sweep:
        catches = [caught(numbers, *bracket) for bracket in brackets]
        return Sweep(float(numbers.min()), float(numbers.max()), catches)

    def joined(first: _Catch, second: _Catch) -> _Catch:
        share = min(first.share, second.share)
        kept = np.concatenate([first.thinned(share).kept, second.thinned(share).kept])
        return _Catch(first.counts + second.counts, kept, share).within(most)

    def merge(a: Sweep, b: Sweep) -> Sweep:
        catches = list(map(joined, a.catches, b.catches))
        return Sweep(min(a.low, b.low), max(a.high, b.high), catches)

    return sweeper(work, merge)
