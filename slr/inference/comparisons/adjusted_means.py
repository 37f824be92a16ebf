"""The mean that a model gives each cell of some factors, with all else held alike."""

from collections.abc import Sequence

import numpy as np

from slr.arrays import Array
from slr.columns.values import Factor, stored, with_stored
from slr.design.coding import Design
from slr.design.frame import ModelData
from slr.design.replay import Replay


def adjusted_rows(frame: ModelData, design: Design, factors: Sequence[int]) -> Array:
    """A row of the model matrix for each cell, the first factor varying fastest.

    Numeric inputs stand at their means, and the levels of other factors count equally.
    """
    counts = [len(design.levels[v]) for v in factors]
    cells = int(np.prod(counts))
    levels = dict(zip(factors, np.unravel_index(np.arange(cells), counts, order="F")))
    blocks = [np.ones((cells, int(design.intercept)))]
    for parts in design.parts:
        block = np.ones((cells, 1))
        for variable, _, coding in parts:
            if coding is None:
                values = _at_means(frame, variable)
            else:
                values = coding[levels[variable]] if variable in levels else coding.mean(axis=0)
            block = (np.atleast_2d(values)[:, :, None] * block[:, None, :]).reshape(cells, -1)
        blocks.append(block)
    return np.hstack(blocks)


def _at_means(frame: ModelData, variable: int) -> Array:
    """A numeric variable where its inputs have their means: log(x) at the mean of x."""
    replay = Replay(frame, [variable])
    inputs = {node: replay.on_fit_rows(node) for node in replay.needed}
    if any(isinstance(value, Factor) for value in inputs.values()):
        return np.asarray(stored(frame.columns[variable]).mean(axis=0))
    counted = slice(None) if frame.weights is None else frame.weights > 0
    means = {
        node: with_stored(value, np.nanmean(stored(value)[counted], axis=0, keepdims=True))
        for node, value in inputs.items()
    }
    return np.asarray(stored(replay.schema.evaluate(means, 1)[variable])[0])
