"""The distributions of counts. Most of their tails are those of a gamma or a beta."""

import functools
from collections.abc import Callable

import numpy as np
import scipy

from slr.arrays import EPSILON, Array
from slr.errors import SlrError
from slr.stats.continuous_laws import BETA, GAMMA, from_logs
from slr.stats.law import Law, is_whole, log_complement, split, where_needed
from slr.stats.saddle_point import log_binomial, log_poisson


def _counts(
    log_chance: Callable[..., Array],
    probability: Callable[..., Array],
    is_valid: Callable[..., Array],
    support: Callable[..., tuple[Array | float, Array | float]],
) -> Law:
    def quantile(p: Array, *parameters: Array, lower_tail: bool, log_p: bool) -> Array:
        """The least count that reaches `p`, by doubling and then halving."""
        p, first, last = np.broadcast_arrays(p, *support(*parameters), *parameters)[:3]
        tail = functools.partial(law.p, lower_tail=lower_tail, log_p=log_p)
        # A probability that was rounded on its way here still leads back to its count.
        slack = 8 * EPSILON * abs(p) * (1 if log_p else p < 1 - 32 * EPSILON)
        short, enough = first - 1.0, last.astype(float)
        if all(len(one) == 1 for one in parameters):
            # One look at the first counts settles most rows, and brackets the others.
            counts = first[0] + np.arange(min(last[0] - first[0], 32 + len(p) // 8))
            sign = 1 if lower_tail else -1
            table = np.maximum.accumulate(sign * tail(counts, *parameters))
            places = table.searchsorted(sign * p - slack)
            short, enough = short + places, np.append(counts, last[0])[places]
        while True:
            trial = np.minimum(np.floor(short / 2 + enough / 2), 2 * short + 16)
            if not (is_open := (short < trial) & (trial < enough)).any():
                return np.asarray(enough)
            reached = where_needed(is_open, tail, (trial, *parameters), np.nan)
            reaches = reached >= p - slack if lower_tail else reached <= p + slack
            short, enough = (
                np.where(is_open & ~reaches, trial, short),
                np.where(reaches, trial, enough),
            )

    density, probability = map(_once_for_each_count, (from_logs(log_chance), probability))
    law = Law(density, probability, quantile, is_valid, support, is_discrete=True)
    return law


def _once_for_each_count(function: Callable[..., Array]) -> Callable[..., Array]:
    def tabulated(x: Array, *parameters: Array, **options: bool) -> Array:
        if len(x) < 32 or max(map(len, parameters)) > 1 or np.ptp(x) >= len(x):
            return function(x, *parameters, **options)
        places = (x - x.min()).astype(np.intp)
        table = function(x.min() + np.arange(places.max() + 1), *parameters, **options)
        return np.asarray(table[places])

    return tabulated


def _is_count(n: Array) -> Array:
    return (n >= 0) & is_whole(n)


def _snapped(n: Array) -> Array:
    return np.where(is_whole(n), np.rint(n), n)


BINOMIAL = _counts(
    lambda x, size, prob: log_binomial(x, size - x, prob, 1 - prob),
    lambda q, size, prob, lower_tail, log_p: BETA.p(
        prob, q + 1, size - q, lower_tail=not lower_tail, log_p=log_p
    ),
    lambda size, prob: _is_count(size) & (prob >= 0) & (prob <= 1),
    lambda size, prob: (0, np.where(prob == 0, 0, size)),
).of(lambda size, prob: (_snapped(size), prob))

POISSON = _counts(
    log_poisson,
    lambda q, mean, lower_tail, log_p: GAMMA.p(
        mean, q + 1, np.ones(1), lower_tail=not lower_tail, log_p=log_p
    ),
    lambda mean: mean >= 0,
    lambda mean: (0, np.where(mean == 0, 0, np.inf)),
)


def _waiting_probability(
    x: Array, size: Array, p: Array, q: Array, lower_tail: bool, log_p: bool
) -> Array:
    """From the smaller of the two chances, which has all its digits."""
    by_p = functools.partial(BETA.p, lower_tail=lower_tail, log_p=log_p)
    by_q = functools.partial(BETA.p, lower_tail=not lower_tail, log_p=log_p)
    rest = where_needed(p > q, by_q, (q, x + 1, size), np.nan)
    return where_needed(p <= q, by_p, (p, size, x + 1), rest)


_WAITING = _counts(
    lambda x, size, p, q: log_binomial(size, x, p, q) - np.where(x > 0, np.log1p(x / size), 0),
    _waiting_probability,
    lambda size, p, q: (size >= 0) & (size < np.inf) & (p > 0) & (q >= 0),
    lambda size, p, q: (0, np.where((size == 0) | (q == 0), 0, np.inf)),
)
GEOMETRIC = _WAITING.of(lambda prob: (np.ones(1), prob, 1 - prob))
NEGATIVE_BINOMIAL = _WAITING.of(lambda size, prob: (size, prob, 1 - prob))
NEGATIVE_BINOMIAL_BY_MEAN = split(
    lambda size, mu: (size == np.inf) | ((size == 0) & (mu >= 0)),
    POISSON.of(lambda size, mu: (np.where(size == 0, 0, mu),)),
    _WAITING.of(lambda size, mu: (size, size / (size + mu), mu / (size + mu))),
)._replace(support=lambda size, mu: (0, np.where((size == 0) | (mu == 0), 0, np.inf)))


def _urn_log_chance(x: Array, m: Array, n: Array, k: Array) -> Array:
    total = np.maximum(m + n, 1)
    p, q = k / total, (total - k) / total
    white, black = log_binomial(x, m - x, p, q), log_binomial(k - x, n - k + x, p, q)
    is_possible = (x >= np.maximum(0, k - n)) & (x <= np.minimum(k, m))
    return np.asarray(
        np.where(is_possible, white + black - log_binomial(k, m + n - k, p, q), -np.inf)
    )


def _urn_probability(*given: Array, lower_tail: bool, log_p: bool) -> Array:
    """Sum the tail that leads away from the mean, until its terms no longer count."""
    q, m, n, k = np.broadcast_arrays(*given)
    if (np.minimum(k, m) > 2**53).any():
        raise SlrError("m and k must not both be above 2^53. For such an urn, use pnorm().")
    is_lower = q + 0.5 < k * m / (m + n)
    start, step = np.where(is_lower, q, q + 1), np.where(is_lower, -1, 1)
    top, total = _urn_log_chance(start, m, n, k), np.ones(len(q))
    # The terms fall by about this share with each step, and the fall grows by `bend`.
    fall = top - _urn_log_chance(start + step, m, n, k)
    bend = 1 / (start + 1) + 1 / (m - start + 1) + 1 / (k - start + 1) + 1 / (n - k + start + 1)
    is_slow = (fall < 1e-3) & (bend < 1e-6)
    if is_slow.any():
        parts = start, step, top, np.minimum(45 / np.abs(fall), 10 / np.sqrt(bend)), m, n, k
        total[is_slow] = _slow_sum(*(part[is_slow] for part in parts))
    rows, done = np.flatnonzero(~is_slow), 1
    while len(rows):
        width = max(1, min(16 + done, 2**18 // len(rows)))
        at = rows[:, None]
        counts = start[at] + step[at] * np.arange(done, done + width)
        terms = np.exp(_urn_log_chance(counts, m[at], n[at], k[at]) - top[at])
        total[rows] += terms.sum(axis=1)
        rows, done = rows[terms[:, -1] > 1e-19], done + width
    logs = top + np.log(total)
    logs = np.where(is_lower == lower_tail, logs, log_complement(logs))
    return logs if log_p else np.exp(logs)


def _slow_sum(start: Array, step: Array, top: Array, reach: Array, *urn: Array) -> Array:
    """A great many terms over the first, as an integral with Euler and Maclaurin's correction."""

    def term(steps: Array | float) -> Array:
        return np.asarray(np.exp(_urn_log_chance(start + step * steps, *urn) - top))

    nodes, weights = scipy.special.roots_sh_legendre(40)
    integral = reach * (weights @ term(reach * nodes[:, None] - 0.5))
    return np.asarray(integral + (1 - term(-1)) / 24)


HYPERGEOMETRIC = _counts(
    _urn_log_chance,
    _urn_probability,
    lambda m, n, k: _is_count(m) & _is_count(n) & _is_count(k) & (k <= m + n),
    lambda m, n, k: (np.maximum(0, k - n), np.minimum(k, m)),
).of(lambda *given: tuple(map(_snapped, given)))
