"""The search for best subsets, against a fit of every subset."""

import itertools

import numpy as np
import pytest

from slr.engine import branch_and_bound
from slr.engine.subsets import Wanted


def problem(seed):
    random = np.random.default_rng(seed)
    rows, width = random.choice([6, 14, 60]), random.integers(2, 10)
    x = random.normal(size=(rows, width)) + seed % 3 * 4 * random.normal(size=(rows, 1))
    if seed % 4 == 0:
        x[:, -1] = x[:, 0] - x[:, width // 2] * (seed % 8 == 0)
        x[:, 1] += 1e-4 * random.normal(size=rows) + (seed % 12 == 0) * (x[:, 0] - x[:, 1])
    slopes = random.choice([[0], [1], [-1, 1], [0, 0.3, 1, 50], [0, 1]][seed % 5], width)
    y = random.normal(size=rows) + x @ slopes
    both = np.column_stack([x, y])
    both /= np.maximum(np.linalg.norm(both, axis=0), 1e-300)
    largest = random.integers(1, min(width, rows - 1) + 1)
    return both, Wanted(largest, random.choice([1, 1, 3, 40]), 1e-7)


def squares_of(both, columns):
    """Infinite for columns that depend on each other."""
    left = np.abs(np.linalg.qr(both[:, [*columns, -1]], mode="r").diagonal())
    return left[-1] ** 2 if left[:-1].min() > 1e-7 else np.inf


@pytest.mark.parametrize("seed", range(60))
def test_finds_what_brute_force_finds(seed, monkeypatch):
    if seed % 2:  # so that small problems too are sampled, and worked on in several batches
        monkeypatch.setattr(branch_and_bound, "_NUMBERS_IN_SAMPLE", 1)
        monkeypatch.setattr(branch_and_bound, "_NUMBERS_IN_BATCH", 40)
    both, wanted = problem(seed)
    leaders = branch_and_bound.exhaustive(np.linalg.qr(both, mode="r"), wanted, 1e9)
    assert len(np.unique(leaders.subsets, axis=0)) == len(leaders.subsets)
    for size in range(1, wanted.largest + 1):
        subsets = itertools.combinations(range(both.shape[1] - 1), size)
        every = np.sort([squares_of(both, columns) for columns in subsets])
        own = leaders.subsets[leaders.subsets.sum(axis=1) == size]
        found = [squares_of(both, np.flatnonzero(flags)) for flags in own]
        assert found == pytest.approx(every[np.isfinite(every)][: wanted.each], rel=1e-7)
