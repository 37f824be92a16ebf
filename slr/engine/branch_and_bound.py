"""The best subsets of each size among all subsets, without looking at most of them.

A node holds some columns that are in, and the factor of others that are free, most useful first.
It reports each run of its first j free columns with one more. Its child j takes the first j in,
drops the next, and leaves the rest free, so every subset is met once. No subset of a child fits
better than all its columns together, and if that is not good enough the child is passed over.
This is the dropping-columns tree with preordering at every node (Hofmann, Gatu and
Kontoghiorghes, 2007).

That bound is weak for small subsets, so there are two more. Let z be the estimates over their
unscaled errors, C their correlations, and L its largest eigenvalue. To drop a set D adds z' C^-1 z,
taken over D, to the sum of squares. That is at least sum(z^2) / L. It is also at least
sum(|z|)^2 / s'Cs for the signs s of z, which is the sharper where all columns are about as useful.

Nodes with equally many free columns are worked on as one array. A trial run follows only a sample
of them, each standing for those left out. That tells the work of the whole search beforehand, and
raises the bars for it.
"""

import math
from typing import NamedTuple

import numpy as np

from slr.arrays import Array, quietly
from slr.engine.subsets import (
    Leaders,
    Wanted,
    backward,
    forward,
    tail_sums,
    triangle_of_columns,
)

# Rows of this size under the factor let it be inverted even if columns depend on each other. They
# are far above rounding, and their squares far below it.
_RIDGE = 1e-11
_NUMBERS_IN_BATCH = 200_000
_NUMBERS_IN_SAMPLE = 10_000
# A search may overrun its estimate so many times before it is given up.
_OVERRUN = 5
# Rounding in a sum of correlations, which may cancel to nothing.
_SLACK = 1e-10


class _Nodes(NamedTuple):
    taken: Array  # nodes x all columns: the flags of those that are in
    free: Array  # nodes x free columns
    factors: Array  # of the free columns and the response; not yet triangular
    weights: Array  # how many nodes each stands for

    def pick(self, which: Array | slice) -> _Nodes:
        return _Nodes(*(part[which] for part in self))


def _work_of(free: int) -> float:
    """Roughly, the microseconds that a node takes."""
    return 3 + 0.05 * free**2 + 3e-4 * free**3


@quietly
def exhaustive(factor: Array, wanted: Wanted, most_work: float) -> Leaders | None:
    """None if that would take over `most_work`."""
    width = factor.shape[1] - 1
    if wanted.largest <= 1:
        return forward(factor, wanted)  # which tries every column
    # The line of first children is the whole search for pairs. For more, it is about the work of
    # the trial, which must stay small beside the limit.
    if width * _work_of(width) / 4 > most_work / (1 if wanted.largest == 2 else 30):
        return None
    leaders = forward(factor, wanted)
    dropping = backward(factor, wanted)
    leaders.offer(dropping.subsets, dropping.squares)
    ridged = np.concatenate([factor, _RIDGE * np.eye(width, width + 1)])
    losses = _Inverses(triangle_of_columns(ridged, np.arange(width))[None]).losses[0]
    order = np.argsort(-losses, kind="stable")
    r = triangle_of_columns(ridged, order)
    root = _Nodes(np.zeros((1, width), dtype=bool), order[None], r[None], np.ones(1))
    trial = _Search(leaders, root, is_trial=True)
    if not trial.run(most_work):
        return None
    is_done = not trial.has_sampled or _Search(leaders, root, False).run(_OVERRUN * most_work)
    return leaders if is_done else None


class _Inverses:
    """What the loss of one free column, or of two, would add to each node's sum of squares."""

    def __init__(self, r: Array) -> None:
        count = r.shape[1] - 1
        self.inverse = inverse = np.zeros((len(r), count, count))
        for j in range(count):
            inverse[:, j, j] = pivot = 1 / r[:, j, j]
            inverse[:, :j, j] = (inverse[:, :j, :j] @ r[:, :j, j, None])[..., 0] * -pivot[:, None]
        self.estimates = (inverse @ r[:, :-1, -1:])[..., 0]
        self.variances = np.einsum("nij,nij->ni", inverse, inverse)
        self.losses = self.estimates**2 / self.variances

    def affordable(self, room: Array) -> Array:
        """The most that a column's loss can be, if it and others are to go at a cost under `room`.

        Entry i is for keeping i columns. The others that go cost at least the least.
        """
        count = room.shape[1]
        unit = self.inverse * np.copysign(self.variances**-0.5, self.estimates)[..., None]
        signed = unit @ unit.transpose(0, 2, 1).copy()
        power = signed - np.eye(count)
        for _ in range(2):
            power = power @ power
        # The trace of a high power bounds the eigenvalue, and is far quicker to find.
        largest = 1 + np.einsum("nij,nij->n", power, power)[:, None] ** (1 / 8)
        # For s'Cs, split the flags of D into their mean and the rest.
        going, sums = np.arange(count, 0, -1), np.sort(-np.einsum("nij->ni", signed), axis=1)
        share, highest = going / count, -sums.cumsum(axis=1)[:, ::-1]
        spread = share * (2 * highest - share * highest[:, :1]) + largest * going * (1 - share)
        least = np.sort(self.losses, axis=1)
        by_squares = room * largest - _sums_of_others(least)
        by_signs = np.sqrt(room * (spread + _SLACK)) - _sums_of_others(np.sqrt(least))
        return np.asarray(np.minimum(room, np.fmin(by_squares, by_signs * np.abs(by_signs))))

    def order_after(self, nodes: Array, j: int) -> Array:
        """The columns after `j`, most useful first once `j` is gone. Only speed hangs on it."""
        rows = self.inverse[nodes, j:, j:]
        covariances = (rows[:, 1:] @ rows[:, 0, :, None])[..., 0]
        slopes = covariances / self.variances[nodes, j, None]
        estimates = self.estimates[nodes, j + 1 :] - slopes * self.estimates[nodes, j, None]
        variances = self.variances[nodes, j + 1 :] - slopes * covariances
        return j + 1 + np.argsort(-(estimates**2) / np.abs(variances), axis=1)


def _sums_of_others(rising: Array) -> Array:
    """Entry i is the sum of all but the last i + 1."""
    sums = np.zeros_like(rising)
    sums[:, :-1] = rising[:, :-1].cumsum(axis=1)[:, ::-1]
    return sums


class _Search:
    def __init__(self, leaders: Leaders, root: _Nodes, is_trial: bool) -> None:
        self.leaders, self.is_trial, self.has_sampled = leaders, is_trial, False
        self.waiting = {root.free.shape[1]: [root]}  # by their number of free columns
        self.random = np.random.default_rng(0)

    def run(self, most_work: float) -> bool:
        work = 0.0
        while self.waiting:
            nodes = self._next()
            work += nodes.weights.sum() * _work_of(nodes.free.shape[1])
            if work > most_work:
                return False
            self._visit(nodes)
        return True

    def _next(self) -> _Nodes:
        """The widest nodes, unless narrower ones have piled up: that keeps memory bounded."""

        def is_full(free: int) -> bool:
            return sum(part.factors.size for part in self.waiting[free]) >= _NUMBERS_IN_BATCH

        full = None if self.is_trial else next(filter(is_full, sorted(self.waiting)), None)
        free = full or max(self.waiting)
        nodes = _Nodes(*map(np.concatenate, zip(*self.waiting.pop(free))))
        most = max(2, (_NUMBERS_IN_SAMPLE if self.is_trial else 2 * _NUMBERS_IN_BATCH) // free**2)
        if len(nodes.free) <= most:
            return nodes
        if self.is_trial:
            return self._sample(nodes, most)
        self.waiting[free] = [nodes.pick(slice(most, None))]
        return nodes.pick(slice(most))

    def _sample(self, nodes: _Nodes, count: int) -> _Nodes:
        """Evenly through the nodes in order of size, so that none of the sizes is missed."""
        self.has_sampled = True
        order = np.argsort(nodes.taken.sum(axis=1), kind="stable")
        ends = nodes.weights[order].cumsum()
        share = ends[-1] / count
        marks = (np.arange(count) + self.random.random()) * share
        drawn, times = np.unique(order[np.searchsorted(ends, marks)], return_counts=True)
        return nodes.pick(drawn)._replace(weights=times * share)

    def _visit(self, nodes: _Nodes) -> None:
        r, count = np.asarray(np.linalg.qr(nodes.factors, mode="r")), nodes.free.shape[1]
        has_length = np.abs(r.diagonal(axis1=1, axis2=2)[:, :-1]) > self.leaders.wanted.tolerance
        # Whether the first j columns are independent.
        is_sound = np.insert(np.logical_and.accumulate(has_length[:, :-1], axis=1), 0, True, axis=1)
        sizes = nodes.taken.sum(axis=1)[:, None] + np.arange(count)
        self._report(nodes, r, sizes, is_sound)
        inverses = _Inverses(r)
        is_alive = is_sound & self._is_promising(inverses, r[:, -1, -1:] ** 2, sizes)
        for j in np.flatnonzero(is_alive.any(axis=0)).tolist():
            (own,) = np.nonzero(is_alive[:, j])
            order, each = inverses.order_after(own, j), own[:, None]
            columns = np.column_stack([order, np.full(len(own), count)])
            taken = nodes.taken[own]
            taken[np.arange(len(own))[:, None], nodes.free[own, :j]] = True
            factors = r[each, j:, columns].transpose(0, 2, 1)
            child = _Nodes(taken, nodes.free[each, order], factors, nodes.weights[own])
            self.waiting.setdefault(count - 1 - j, []).append(child)

    def _is_promising(self, inverses: _Inverses, squares: Array, sizes: Array) -> Array:
        """For each child, whether it could beat the bar of any size that is left to it."""
        losses, affordable = (
            inverses.losses,
            inverses.affordable(self.leaders.bars[sizes] - squares),
        )
        # Child j has subsets with j + 2 free columns or more that are yet to be reported.
        best = np.full(losses.shape, -math.inf)
        best[:, :-2] = np.maximum.accumulate(affordable[:, :1:-1], axis=1)[:, ::-1]
        return np.asarray(losses < best)

    def _report(self, nodes: _Nodes, r: Array, sizes: Array, is_sound: Array) -> None:
        """Offer the first j free columns with each later one. Rows j on hold what they leave."""
        columns, response = r[:, :-1, :-1], r[:, :, -1:]
        from_row = np.tri(columns.shape[1]).T.copy()  # as a product, quicker than a running sum
        left = from_row @ (columns * columns)
        gains = (from_row @ (columns * response[:, :-1])) ** 2 / left
        squares = tail_sums(response * response, 1)[:, :-1] - gains
        bars = np.where(is_sound, self.leaders.bars[sizes + 1], -math.inf)
        is_better = (squares < bars[..., None]) & (left > self.leaders.wanted.tolerance**2)
        own, first, added = np.nonzero(is_better)
        if len(own):
            places, subsets = np.arange(columns.shape[1]), nodes.taken[own]
            is_in = (places < first[:, None]) | (places == added[:, None])
            np.put_along_axis(subsets, nodes.free[own], is_in, axis=1)
            self.leaders.offer(subsets, squares[is_better])
