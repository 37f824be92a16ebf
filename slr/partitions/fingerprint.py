"""Telling whether a pass met the same values as the first, however the rows were partitioned."""

import numpy as np
import pandas as pd

from slr.arrays import Array
from slr.columns.values import Factor, Value, stored
from slr.design.frame import ModelData
from slr.syntax.tree import Node

# For each variable, the sum of its products with the response, over a rough sum of their sizes.
type Fingerprint = dict[Node, Array]

_ROUNDING = 1e-7  # sums in another order differ by less, even where float32 made a column
_GLANCE = 1000  # rows, for the size


def fingerprint_of(frame: ModelData) -> Fingerprint:
    # The shift lets a row count where the response is 0.
    response = _columns(frame.columns[0])[0] + np.euler_gamma
    step = 1 + len(response) // _GLANCE

    def sums(numbers: Array) -> tuple[float, float]:
        total = np.einsum("i,i", numbers, response)
        return total, abs(total) + step * np.abs(numbers[::step] * response[::step]).sum()

    return {
        node: np.transpose([sums(numbers) for numbers in _columns(value)])
        for node, value in zip(frame.nodes, frame.columns)
    }


def _columns(value: Value) -> Array:
    if isinstance(value, Factor):
        # By name, as the codes change once unused levels are dropped.
        hashes = pd.util.hash_array(np.array(value.levels, object))
        return value.by_row(hashes / 2**64, 0, float)[None]
    return np.atleast_2d(stored(value).T)


def added(first: Fingerprint, second: Fingerprint) -> Fingerprint:
    return first | {node: first.get(node, 0) + sums for node, sums in second.items()}


def has_changed(then: Fingerprint, now: Fingerprint) -> bool:
    with np.errstate(all="ignore"):
        return any(
            (np.abs(totals - then[node][0]) > _ROUNDING * sizes).any()
            for node, (totals, sizes) in now.items()
            if node in then
        )
