"""Means in extra precision, as in R, since a mean of round numbers often prints on a tie."""

import numpy as np

from slr.arrays import Array
from slr.engine.columns import Columns
from slr.engine.precision import accurate_matmul, exact_product, exact_sum


def compute_column_means(columns: Columns, weights: Array | None = None) -> Array:
    weights = np.ones(columns.row_count) if weights is None else weights
    high, low = np.zeros((2, columns.width))
    for rows in columns.row_blocks(columns.width):
        block_high, block_low = accurate_matmul(weights[None, rows], columns.block(rows).T)
        high, error = exact_sum(high, block_high[0])
        low = low + error + block_low[0]
    total_weight = weights.sum(keepdims=True)
    means = high / total_weight
    product, error = exact_product(means, total_weight)
    return np.asarray(means + (high - product - error + low) / total_weight)
