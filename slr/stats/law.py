"""A distribution as a record of functions on arrays, with the edge cases that all of them share.

Each function takes a point and then the parameters, as arrays of one length or of length 1. It
sees only valid parameters and points within the support: the methods of `Law` settle the rest.
"""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from slr.arrays import Array


def whole_line(*parameters: Array) -> tuple[float, float]:
    return -np.inf, np.inf


def lower_share(p: Array, lower_tail: bool, log_p: bool) -> Array:
    """The plain probability of the lower tail."""
    if log_p:
        return np.asarray(np.exp(p) if lower_tail else -np.expm1(p))
    return p if lower_tail else 1 - p


def log_complement(log_p: Array) -> Array:
    """log(1 - p), from log(p)."""
    return np.where(log_p > -0.7, np.log(-np.expm1(log_p)), np.log1p(-np.exp(log_p)))


def where_needed(
    needed: Array,
    function: Callable[..., Array],
    given: tuple[Array, ...],
    rest: Array | float | Callable[[], Array],
) -> Array:
    """As `np.where`, but `function` sees only the rows that need it."""
    shape = np.broadcast(needed, *given).shape
    if 0 in shape:
        return np.empty(shape)
    if np.count_nonzero(needed) == needed.size:
        return np.full(shape, function(*given), float)
    result, rows = (
        np.full(shape, rest() if callable(rest) else rest, float),
        np.broadcast_to(needed, shape),
    )
    if rows.any():
        result[rows] = function(*(a if len(a) == 1 else a[rows] for a in given))
    return result


class Law(NamedTuple):
    density: Callable[..., Array]
    probability: Callable[..., Array]
    quantile: Callable[..., Array]
    is_valid: Callable[..., Array]
    support: Callable[..., tuple[Array | float, Array | float]] = lambda *_: (0, np.inf)
    # Where all the mass is, for parameters that put it at one point. NaN for the others.
    atom: Callable[..., Array] = lambda *_: np.full(1, np.nan)
    is_discrete: bool = False

    def d(self, x: Array, *parameters: Array, log: bool) -> Array:
        (low, high), atom = self.support(*parameters), self.atom(*parameters)
        valid, inside = self.is_valid(*parameters), np.isfinite(x)
        if self.is_discrete:
            x, inside = np.rint(x), inside & is_whole(x)
        return where_needed(
            valid & inside & (x >= low) & (x <= high) & np.isnan(atom),
            functools.partial(self.density, log=log),
            (x, *parameters),
            lambda: np.where(valid, np.where(x == atom, np.inf, -np.inf if log else 0), np.nan),
        )

    def p(self, q: Array, *parameters: Array, lower_tail: bool, log_p: bool) -> Array:
        (low, high), atom = self.support(*parameters), self.atom(*parameters)
        valid = self.is_valid(*parameters)
        if self.is_discrete:
            q = np.where(q < 0, -1, np.floor(q + 1e-7))

        def settled() -> Array:
            chance = (((q >= high) | (q >= atom)) == lower_tail).astype(float)
            return np.where(valid, np.log(chance) if log_p else chance, np.nan)

        return where_needed(
            valid & np.isfinite(q) & (q >= low) & (q < high) & np.isnan(atom),
            functools.partial(self.probability, lower_tail=lower_tail, log_p=log_p),
            (q, *parameters),
            settled,
        )

    def q(self, p: Array, *parameters: Array, lower_tail: bool, log_p: bool) -> Array:
        ends, atom = self.support(*parameters), self.atom(*parameters)
        valid, (none, whole) = self.is_valid(*parameters), (-np.inf, 0) if log_p else (0, 1)
        first, last = ends if lower_tail else ends[::-1]

        def settled() -> Array:
            ends = np.where(p == none, first, np.where(p == whole, last, atom))
            return np.where(valid & (p >= none) & (p <= whole), ends, np.nan)

        return where_needed(
            valid & (p > none) & (p < whole) & np.isnan(atom),
            functools.partial(self.quantile, lower_tail=lower_tail, log_p=log_p),
            (p, *parameters),
            settled,
        )

    def of(self, convert: Callable[..., tuple[Array, ...]]) -> Law:
        """The same distribution, given by other parameters."""

        def at_point(function: Callable[..., Array]) -> Callable[..., Array]:
            return lambda x, *given, **options: function(x, *convert(*given), **options)

        return Law(
            at_point(self.density),
            at_point(self.probability),
            at_point(self.quantile),
            lambda *given: self.is_valid(*convert(*given)),
            lambda *given: self.support(*convert(*given)),
            lambda *given: self.atom(*convert(*given)),
            self.is_discrete,
        )

    def scaled(self) -> Law:
        """For a law of the positive numbers: a scale becomes its last parameter."""

        def density(x: Array, *given: Array, log: bool) -> Array:
            value = self.d(x / given[-1], *given[:-1], log=log)
            return np.asarray(value - np.log(given[-1]) if log else value / given[-1])

        return Law(
            density,
            lambda q, *given, **tail: self.p(q / given[-1], *given[:-1], **tail),
            lambda p, *given, **tail: self.q(p, *given[:-1], **tail) * given[-1],
            lambda *given: self.is_valid(*given[:-1]) & (given[-1] > 0),
        )


def split(is_first: Callable[..., Array], first: Law, second: Law) -> Law:
    """One law or the other, by the parameters of each row. They have the same support."""

    def either(one: Callable[..., Array], other: Callable[..., Array]) -> Callable[..., Array]:
        def function(*given: Array, **options: bool) -> Array:
            rows = is_first(*given[1:])

            def rest() -> Array:
                return where_needed(~rows, functools.partial(other, **options), given, np.nan)

            return where_needed(rows, functools.partial(one, **options), given, rest)

        return function

    return Law(
        either(first.d, second.d),
        either(first.p, second.p),
        either(first.q, second.q),
        lambda *given: np.where(is_first(*given), first.is_valid(*given), second.is_valid(*given)),
        second.support,
        is_discrete=second.is_discrete,
    )


def is_whole(x: Array) -> Array:
    """Within rounding, as R judges it."""
    return np.asarray(np.abs(x - np.rint(x)) <= 1e-9 * np.maximum(1, np.abs(x)))
