"""R's stream of random numbers: the Mersenne Twister, seeded and read as R does it."""

import contextlib
import contextvars
import functools
import itertools
import operator
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import scipy

from slr.arrays import Array

_FEW = 1000  # so many draws are quicker in a plain loop


class Place(NamedTuple):
    state: Mapping[str, object]
    ahead: Array


class Generator:
    """Hold `lock` from reading words with `spent=False` until they are consumed."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Seed from system entropy. After a fork, a thread that is gone may hold the old lock."""
        self.lock = threading.RLock()
        self._twister = np.random.MT19937()
        # Words read but not consumed. Rewinding the twister costs more than a small draw.
        self._buffer: Array = np.empty(0, dtype=np.int64)

    def get_state(self) -> Place:
        with self.lock:
            return Place(self._twister.state, self._buffer.copy())

    def set_state(self, state: Place) -> None:
        with self.lock:
            self._twister.state, self._buffer = state  # type: ignore[assignment]

    def read_words(self, count: int, spent: bool) -> Array:
        with self.lock:
            words = self._buffer
            if count > len(words):
                fresh = self._twister.random_raw(count - len(words)).view(np.int64)
                words = np.concatenate([words, fresh]) if len(words) else fresh
            self._buffer = words[count:].copy() if spent else words
        return words[:count]


_SHARED_GENERATOR = Generator()
_CURRENT_GENERATOR = contextvars.ContextVar("generator", default=_SHARED_GENERATOR)
get_generator = _CURRENT_GENERATOR.get
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_SHARED_GENERATOR.reset)


def make_seeded_state(seed: int) -> Place:
    words, word = [], seed % 2**32
    for _ in range(51 + 624):
        word = (69069 * word + 1) % 2**32
        words.append(word)
    state = {"bit_generator": "MT19937", "state": {"key": words[51:], "pos": 624}}
    return Place(state, np.empty(0, dtype=np.int64))


def place() -> Place:
    return get_generator().get_state()


@contextlib.contextmanager
def rewinding(start: Place) -> Iterator[None]:
    """Draw from a private generator in state `start`. Other threads keep the shared one."""
    generator = Generator()
    generator.set_state(start)
    with _CURRENT_GENERATOR.set(generator):
        yield


def _words(count: int, spent: bool = True) -> Array:
    return get_generator().read_words(count, spent)


def uniforms(count: int, spent: bool = True) -> Array:
    # Never quite 0, so that a normal made from it is finite.
    return np.maximum(_words(count, spent) * 2.0**-32, 0.5 / (2**32 - 1))


def normals(count: int) -> Array:
    words = _words(2 * count)
    return np.asarray(
        scipy.special.ndtri(
            ((words[::2] >> 5) + np.maximum(words[1::2], 0.5) * 2.0**-32) * 2.0**-27
        )
    )


def _candidates(count: int, bits: int) -> Array:
    halves = (_words(count * (bits // 16 + 1)) >> 16).reshape(count, -1)
    joined: Array = functools.reduce(lambda high, low: high << 16 | low, halves.T)
    return joined & ((1 << bits) - 1)


def positions_below(limit: int, count: int) -> Array:
    """`count` positions below `limit`, by rejection. No round draws more than is surely needed."""
    found, bits = [np.empty(0, dtype=np.int64)], (limit - 1).bit_length()
    while count:
        drawn = _candidates(count, bits)
        found.append(drawn[drawn < limit])
        count -= len(found[-1])
    return np.concatenate(found)


def positions_below_falling(limit: int, count: int) -> Array:
    """As `positions_below`, but the limit falls by one after each position."""
    found = [np.empty(0, dtype=np.int64)]
    while count > _FEW or (count and limit > 2**15):
        bits = (limit - 1).bit_length()
        drawn = _candidates(min(count, limit - 2**bits // 2, 16384), bits)
        # Whether a draw is taken depends on how many before it were. Iterating settles that.
        taken, before = drawn < limit, None
        while before is None or (taken != before).any():
            taken, before = drawn < limit - (np.cumsum(taken) - taken), taken
        found.append(drawn[taken])
        limit, count = limit - len(found[-1]), count - len(found[-1])
    last: list[int] = []
    while len(last) < count:  # each of these takes one word
        for half in (_words(count - len(last)) >> 16).tolist():
            if (position := half & ((1 << (limit - 1).bit_length()) - 1)) < limit:
                last.append(position)
                limit -= 1
    return np.concatenate([*found, np.array(last, dtype=np.int64)])


def spend(lengths: Array, count: int) -> Array:
    """Where up to `count` draws start, if one that starts at uniform i takes `lengths[i]` of them.

    The stream moves past those draws.
    """
    places = np.arange(len(lengths))
    ends = places + lengths
    # A place that no earlier draw could cover is a start, and so is the end of any draw.
    is_start = np.ones(len(lengths) + lengths.max(), dtype=bool)
    is_start[1 : len(lengths)] = np.maximum.accumulate(ends[:-1]) <= places[1:]
    reached = ends[np.flatnonzero(is_start[: len(lengths)] & (lengths > 1))]
    while len(reached := reached[~is_start[reached]]):
        is_start[reached] = True
        reached = ends[reached]
    starts = np.flatnonzero(is_start[: len(lengths)] & (ends <= len(lengths)))[:count]
    _words(ends[starts[-1]])
    return starts


@contextlib.contextmanager
def one_at_a_time(expected: int) -> Iterator[Callable[[], float]]:
    """Uniforms for a method that cannot tell beforehand how many it will use."""
    size, offered = min(expected + 8, 8192), 0
    left: Iterator[float] = iter(())

    def batch() -> Iterator[float]:
        nonlocal offered, left
        _words(offered)
        numbers: list[float] = uniforms(size, spent=False).tolist()
        offered, left = size, iter(numbers)
        return left

    with get_generator().lock:
        try:
            yield itertools.chain.from_iterable(iter(batch, None)).__next__
        finally:
            _words(offered - operator.length_hint(left))


def for_numpy() -> np.random.Generator:
    """For the draws that are numpy's and not R's. set_seed() still decides them."""
    return np.random.default_rng(_words(4).astype(np.uint32))
