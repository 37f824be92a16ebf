"""How much each row moves a statistic, for BCa intervals (Davison and Hinkley 1997, 2.7)."""

from collections.abc import Iterable

import numpy as np
import scipy

from slr.arrays import Array
from slr.errors import ExtrapolationWarning, SlrError, muted
from slr.inference.resampling.bootstrap import Bootstrap, numbers_in
from slr.inference.resampling.copies import copier
from slr.inference.resampling.plan import Plan
from slr.inference.resampling.repeating import with_progress
from slr.results.values import Values, unnamed
from slr.stats import stream


def influence_values(draws: Bootstrap, column: int | None, t: Array) -> Array:
    """`column` is None if the replicates `t` are not among the statistic's own."""
    plan = draws._plan
    count = len(plan.strata)
    can_regress = np.isfinite(t).sum() >= count and not plan.is_simple
    if can_regress and (column is None or plan.stype != "w"):
        with stream.rewinding(draws._start):
            return _by_regression(plan, t)
    if column is None:
        raise SlrError("For these replicates, a BCa interval needs the influence values as L=.")
    rows = np.arange(count)
    if plan.stype == "w":
        step, even = 0.001 / count, 1 / plan.sizes
        nudges = ((rows == j) - even * (plan.strata == plan.strata[j]) for j in rows)
        return _changes(draws, column, (unnamed(even + step * one) for one in nudges)) / step
    changes = _changes(draws, column, (plan.argument(np.delete(rows, j)) for j in rows))
    return np.asarray(np.where(plan.sizes > 1, (1 - plan.sizes) * changes, 0))


def _changes(draws: Bootstrap, column: int, arguments: Iterable[Values]) -> Array:
    fresh = copier(draws.data)
    with muted(ExtrapolationWarning):
        results = [
            numbers_in(draws.statistic(fresh(), argument, **draws._more))[0]
            for argument in with_progress(arguments, len(draws._plan.strata), "boot_ci")
        ]
    if any(len(result) != len(draws.t0) for result in results):
        raise SlrError("The statistic changes its length when a row is left out. Raise R.")
    return np.asarray(np.array(results)[:, column] - np.asarray(draws.t0)[column])


def _by_regression(plan: Plan, t: Array) -> Array:
    """Of the replicates on the share of each row in its stratum."""
    count, is_finite = len(plan.strata), np.isfinite(t)
    # The shares of a stratum sum to 1, so its first row is left out.
    free = np.delete(np.arange(count), [rows[0] for rows in plan.groups])
    counts = [np.bincount(rows, minlength=count)[free] for rows in plan.resamples()]
    shares = np.array(counts)[is_finite] / plan.sizes[free]
    shares -= shares.mean(axis=0)
    sides = shares.T @ shares, (t[is_finite] - t[is_finite].mean()) @ shares
    slopes = np.zeros(count)
    slopes[free] = scipy.linalg.lstsq(*sides, lapack_driver="gelsy")[0]
    return np.asarray(slopes - np.bincount(plan.strata, slopes)[plan.strata] / plan.sizes)
