"""Binomial, Poisson and exponential draws, by published methods that give R's numbers."""

import itertools
import math
import statistics
from collections.abc import Callable

import numpy as np

from slr.arrays import Array
from slr.stats import stream

type Uniform = Callable[[], float]

_MOST_MEAN_FOR_INVERSION = 30
_LEAST_MEAN_FOR_NORMAL = 10
_LOG_2 = math.log(2)
# Entry k is the chance that algorithm SA takes the least of at most k + 1 uniforms.
_LEAST_OF = np.cumsum(np.cumprod(_LOG_2 / np.arange(1, 17)))
# Multiples of it, rounded as adding it again and again rounds them.
_WHOLES = np.cumsum([0, *[_LOG_2] * 40])
_normal_quantile = statistics.NormalDist().inv_cdf


def binomials(sizes: Array, chances: Array, count: int | None = None) -> Array:
    """By inversion, counting the rarer outcome. For larger means the draws are numpy's."""
    count = len(chances) if count is None else count
    rarer = np.minimum(chances, 1 - chances)
    means = sizes * rarer
    # Inversion raises 1 - prob to the size, which magnifies its rounding.
    if means.max(initial=0) >= _MOST_MEAN_FOR_INVERSION or sizes.max(initial=0) >= 2**31:
        return stream.for_numpy().binomial(sizes.astype(np.int64), chances, count)
    odds = rarer / (1 - rarer)
    uniforms = _uniforms_for(means > 0, count)
    found = _inverted(uniforms, (1 - rarer) ** sizes, (sizes + 1) * odds, odds)
    return np.asarray(np.abs(sizes * (chances > 0.5) - found))


def _uniforms_for(is_open: Array, count: int) -> Array:
    """A count that must be 0 spends no draw."""
    if is_open.all():
        return stream.uniforms(count)
    uniforms, is_open = np.zeros(count), np.broadcast_to(is_open, count)
    uniforms[is_open] = stream.uniforms(int(is_open.sum()))
    return uniforms


def _inverted(left: Array, chance: Array, a: Array, b: Array | float = 0) -> Array:
    """The count at each uniform, given the `chance` of 0. That of k is a / k - b times the last."""
    if len(chance) == 1:
        ratios = np.maximum(a / np.arange(1, 128) - b, 0)
        return np.cumsum(np.cumprod(np.concatenate([chance, ratios]))).searchsorted(left, "right")
    counts, at, b = np.zeros(len(left)), np.arange(len(left)), np.broadcast_to(b, len(left))
    for k in itertools.count(1):
        if not len(beyond := np.flatnonzero((left >= chance) & (chance > 0))):
            break
        left, at, chance, a, b = (part[beyond] for part in (left - chance, at, chance, a, b))
        counts[at], chance = k, chance * (a / k - b)
    return counts


def poissons(means: Array, count: int | None = None) -> Array:
    count = len(means) if count is None else count
    if means.max(initial=0) < _LEAST_MEAN_FOR_NORMAL:
        return _inverted(_uniforms_for(means > 0, count), np.exp(-means), means)
    means = np.broadcast_to(means, count)
    with stream.one_at_a_time(3 * count) as uniform:
        # A small mean takes its one uniform in turn, and is inverted afterwards.
        drawn = [
            _near_normal(mean, uniform) if mean >= _LEAST_MEAN_FOR_NORMAL else mean and uniform()
            for mean in means.tolist()
        ]
    counts, small = np.array(drawn, dtype=float), means < _LEAST_MEAN_FOR_NORMAL
    counts[small] = _inverted(counts[small], np.exp(-means[small]), means[small])
    return counts


def exponentials(count: int) -> Array:
    """As `_exponential`, for many at once."""
    found = [np.empty(0)]
    while count:
        uniforms = stream.uniforms(min(2 * count + 32, 16384), spent=False)
        # Work out the draw that would start at each uniform, and then find those that do.
        halves, powers = np.frexp(uniforms)
        is_power = halves == 0.5
        rests, lengths = 2 * halves - 1 + is_power, np.ones(len(uniforms), dtype=np.intp)
        long = np.flatnonzero(rests > _LOG_2)
        lengths[long] = _LEAST_OF[:-1].searchsorted(rests[long]) + 2
        starts = stream.spend(lengths, count)
        at = np.flatnonzero(lengths[starts] > 1)
        least, first, last = np.ones(len(at)), starts[at], starts[at] + lengths[starts[at]] - 1
        for step in range(1, lengths.max()):
            least = np.minimum(least, uniforms[np.minimum(first + step, last)])
        rests[first] = least * _LOG_2
        found.append(_WHOLES[(is_power - powers)[starts]] + rests[starts])
        count -= len(starts)
    return np.concatenate(found)


def _near_normal(mean: float, uniform: Uniform) -> int:
    """Algorithm PD of Ahrens and Dieter (1982): a rounded normal draw, mended by a Laplace one."""
    spread = math.sqrt(mean)
    normal = _normal_quantile((int(2**27 * uniform()) + uniform()) / 2**27)
    if (count := math.floor(mean + spread * normal)) >= 0:
        if count >= math.floor(mean - 1.1484):
            return count
        u = uniform()
        if 6 * mean * mean * u >= (mean - count) ** 3:
            return count
        wanted, offered = _chances(count, mean)
        if offered * (1 - u) <= wanted:
            return count
    while True:
        size, u = _exponential(uniform), 2 * uniform() - 1
        if (place := 1.8 + math.copysign(size, u)) > -0.6744:
            count = math.floor(mean + spread * place)
            wanted, offered = _chances(count, mean)
            if 0.1069 / mean * abs(u) <= (wanted - offered) * math.exp(size):
                return count


def _chances(count: int, mean: float) -> tuple[float, float]:
    """Of this count under the Poisson distribution, and under the rounded normal one."""
    wanted = math.exp(count * math.log(mean) - mean - math.lgamma(count + 1))
    low, high = ((edge - mean) / math.sqrt(2 * mean) for edge in (count, count + 1))
    return wanted, (math.erfc(low) - math.erfc(high)) / 2


def _exponential(uniform: Uniform) -> float:
    """Algorithm SA of Ahrens and Dieter (1972): the leading zero bits, then a least of uniforms."""
    whole, u = 0.0, 2 * uniform()
    while u <= 1:
        whole, u = whole + _LOG_2, 2 * u
    if (u := u - 1) <= _LOG_2:
        return whole + u
    return whole + min(uniform() for _ in range(_LEAST_OF[:-1].searchsorted(u) + 1)) * _LOG_2
