"""Projection on to the span of some error terms, with no dense column for each subject.

A term has a column for each of its cells, and no two of those share a row. So the widest term is
taken out by sweeping its cell means. What is left of the others has sparse cross-products, which
fall into a block for each set of linked cells, such as one subject's. Those are inverted in
batches of one size.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from slr.arrays import Array
from slr.errors import SlrError

MOST_LINKED_CELLS = 2500
# The columns have unit length, so an eigenvalue of their cross-products below this is rounding.
_NEGLIGIBLE = 1e-11


class Cells(NamedTuple):
    """A term's columns. Each row has one entry, in the column of its cell."""

    codes: Array  # from 0, with none unused
    entries: Array

    @property
    def width(self) -> int:
        return int(self.codes.max()) + 1

    def unit_columns(self) -> scipy.sparse.csc_array:
        """Those that are not zero, scaled to unit length."""
        lengths = np.sqrt(np.bincount(self.codes, self.entries * self.entries))
        entries = self.entries / np.where(lengths > 0, lengths, 1)[self.codes]
        columns = scipy.sparse.csr_array((entries, self.codes, np.arange(len(entries) + 1))).tocsc()
        return columns if lengths.all() else columns[:, lengths > 0]


class Projection:
    def __init__(self, terms: Sequence[Cells]) -> None:
        widest, *others = sorted(terms, key=lambda term: -term.width)
        self.swept = widest.unit_columns()
        self.rank: int = self.swept.shape[1]
        self.others = None
        if others:
            self.others = scipy.sparse.hstack([term.unit_columns() for term in others], "csc")
            overlap, products = self.swept.T @ self.others, self.others.T @ self.others
            blocks = _linked(overlap, products)
            self.inverse, rank = _pseudo_inverse(products - overlap.T @ overlap, blocks)
            self.rank += rank

    def _cell_means(self, values: Array) -> Array:
        return np.asarray(self.swept @ (self.swept.T @ values))

    def of(self, values: Array) -> Array:
        projected = self._cell_means(values)
        if self.others is not None:
            for _ in range(2):  # the second round wins back the digits that squaring cost
                more = self.others @ (self.inverse @ (self.others.T @ (values - projected)))
                projected += more - self._cell_means(more)
        return projected


def _linked(overlap: scipy.sparse.sparray, products: scipy.sparse.sparray) -> list[Array]:
    """The columns of each block, as a row. Blocks of one size share an array."""
    graph = scipy.sparse.block_array([[products, overlap.T], [overlap, None]])
    labels = scipy.sparse.csgraph.connected_components(graph, directed=False)[1]
    labels = labels[: products.shape[0]]
    sizes = np.bincount(labels)
    if np.power(sizes, 3.0).sum() > MOST_LINKED_CELLS**3:
        raise SlrError(
            "The terms of Error() cross in too many cells: beside those of the widest term, the"
            f" work of {MOST_LINKED_CELLS:,} linked ones is the limit. Nest them, as in"
            " Error(subject/a), or average over one of them first."
        )
    order = np.argsort(labels, kind="stable")
    own_size = sizes[labels[order]]
    return [order[own_size == size].reshape(-1, size) for size in np.unique(own_size)]


def _pseudo_inverse(
    products: scipy.sparse.sparray, blocks: list[Array]
) -> tuple[scipy.sparse.sparray, int]:
    """With the rank."""
    inverse, rank, products = scipy.sparse.csr_array(products.shape), 0, products.tocsr()
    for batch in blocks:
        count, size = batch.shape
        rows, columns = np.repeat(batch, size), np.tile(batch, size).ravel()
        values, vectors = np.linalg.eigh(products[rows, columns].reshape(count, size, size))
        is_kept = values > _NEGLIGIBLE
        scaled = vectors / np.where(is_kept, values, np.inf)[:, None, :]
        entries = (scaled @ vectors.transpose(0, 2, 1)).ravel()
        inverse += scipy.sparse.csr_array((entries, (rows, columns)), products.shape)
        rank += int(is_kept.sum())
    return inverse, rank
