"""Quantiles of a bootstrap's replicates (Davison and Hinkley 1997, equation 5.8)."""

import numpy as np
import scipy

from slr.arrays import Array, quietly
from slr.errors import SlrError, warn


@quietly
def order_statistics(replicates: Array, tails: Array) -> tuple[Array, Array]:
    """The ranks (R + 1) * tails, and the values there, interpolated on the normal scale."""
    ordered = np.sort(replicates[np.isfinite(replicates)])
    count = len(ordered)
    if count < 2:
        raise SlrError("An interval needs at least 2 finite replicates.")
    if not ((tails >= 0) & (tails <= 1)).all():
        raise SlrError("The confidence level must lie between 0 and 1, such as 0.95.")
    ranks = (count + 1) * tails
    if ((ranks <= 1) | (ranks >= count)).any():
        warn("An interval ends at the most extreme replicate, so it is too short. Raise R.")
    below = np.clip(ranks.astype(int), 1, count - 1)
    low, wanted, high = scipy.special.ndtri([below / (count + 1), tails, (below + 1) / (count + 1)])
    share = np.clip((wanted - low) / (high - low), 0, 1)
    return ranks.round(2), ordered[below - 1] + share * (ordered[below] - ordered[below - 1])
