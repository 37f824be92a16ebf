"""Every pass over the rows is a reduction: something that takes in blocks, and can be merged.

A reduction holds no rows, and what it needs of the columns is the same for any rows. So parts of
the data can each be reduced on their own, in any place, and the results merged.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol, Self

import numpy as np

from slr.arrays import Array
from slr.engine.columns import Columns, Product


class Block(NamedTuple):
    """A run of rows, short enough to stay in the cache."""

    columns: Columns
    rows: slice
    weights: Array | None  # of these rows

    def weighted(self, values: Array) -> Array:
        """`values`, with a column for each row, times the roots of the weights. In place."""
        if self.weights is not None:
            values *= np.sqrt(self.weights)
        return values

    def times(self, product: Product) -> Array:
        """The weighted product, with a column for each row."""
        return self.weighted(product.on(self.columns, self.rows).T)


class Reduction(Protocol):
    width: int  # how many numbers it makes for each row, which sets the size of a block

    def add(self, block: Block) -> None: ...

    def merge(self, other: Self) -> None: ...


class Total:
    """The sum over the blocks of a function of each."""

    def __init__(self, of_block: Callable[[Block], Array], width: int) -> None:
        self.of_block, self.width = of_block, width
        self.value: Array = np.zeros(())

    def add(self, block: Block) -> None:
        self.value = self.value + self.of_block(block)

    def merge(self, other: Self) -> None:
        self.value = self.value + other.value
