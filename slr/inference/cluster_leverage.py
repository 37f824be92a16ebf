"""Bell and McCaffrey's (2002) correction of residuals for the leverage of their cluster.

A cluster's pulls are multiplied by (I - H)^k, for k = -1/2 (HC2) or -1 (HC3). Its block of the hat
matrix is H = Q Q'W, where Q has its rows in the fit's orthonormal basis. H is never formed: with
the eigenvalues h and eigenvectors V of the small matrix Q'WQ,

    (I - H)^k = I + Q V g(h) V'Q'W,    g(h) = ((1 - h)^k - 1) / h.

As in R, it is the weighted residuals that are multiplied.
"""

from collections.abc import Iterator

import numpy as np

from slr.arrays import EPSILON, Array
from slr.errors import SlrError
from slr.fits.capabilities import Linearised
from slr.settings import Room, checked_size

_POWERS = {"HC2": -0.5, "HC3": -1.0}
_FULL_LEVERAGE = 1 - 1e-9  # allowing for rounding


def corrected_pulls(model: Linearised, pulls: Array, codes: Array, kind: str) -> Array:
    weights = np.ones(len(pulls)) if model.working_weights is None else model.working_weights
    checked_size("values", len(pulls), model.rank, room=Room.TABLE)
    basis = np.empty((len(pulls), model.rank))
    for block, values in model.decomposition.basis(model.predictors):
        basis[block] = values
    corrected = pulls.copy()
    for rows in _clusters_by_size(codes, np.flatnonzero(weights > 0)):
        q, w = basis[rows], weights[rows][..., None]
        _, roots, directions = np.linalg.svd(q * np.sqrt(w), full_matrices=False)
        h = np.maximum(roots**2, EPSILON)
        if (is_full := (h > _FULL_LEVERAGE).any(axis=1)).any():
            raise SlrError(
                f"The cluster of row {model.frame.row_name(int(rows[is_full.argmax(), 0]))} alone"
                f" decides a coefficient, as a dummy for it would, so {kind} is undefined."
                ' "HC1" is not.'
            )
        g = np.expm1(_POWERS[kind] * np.log1p(-h)) / h
        turned = q @ directions.mT
        along = (turned * w * pulls[rows][..., None]).sum(axis=1)
        corrected[rows] += (turned * (g * along)[:, None]).sum(axis=2)
    return corrected


def _clusters_by_size(codes: Array, rows: Array) -> Iterator[Array]:
    """For each size, a matrix with a line of rows for each cluster, so that numpy does the loop."""
    sizes = np.bincount(codes[rows])[codes[rows]]
    order = np.lexsort((codes[rows], sizes))
    distinct, starts = np.unique(sizes[order], return_index=True)
    for size, alike in zip(distinct, np.split(rows[order], starts[1:])):
        yield alike.reshape(-1, size)
