"""New responses drawn from a fit."""

import contextlib

import numpy as np

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.errors import SlrError
from slr.fits.capabilities import Likelihood
from slr.fits.fit import AnyFit, model_of
from slr.fits.model import Model
from slr.results.containers import DataTable, RowResults
from slr.results.unlabeled import to_row_result
from slr.settings import Room, checked_size
from slr.stats import stream
from slr.stats.random import convert_seed, scaled_draws


@r_arguments
def simulate(fit: AnyFit, nsim: int = 1, seed: int | None = None) -> DataTable:
    """`nsim` columns of new responses from the fitted model. A `seed` holds for this call only.

    >>> simulate(lm("dist ~ speed", data("cars")), seed=1).head(2)
            sim_1
    1 -11.4840606
    2   0.9748986
    """
    model = model_of(fit, "simulate", Likelihood)
    if nsim < 1:
        raise SlrError(f"nsim must be 1 or more, not {nsim!r}.")
    checked_size("columns", nsim, room=Room.LABELS)
    checked_size("draws", model.frame.row_count, nsim, room=Room.WORKED)
    with contextlib.nullcontext() if seed is None else stream.rewinding(convert_seed(seed)):
        values = model.draw(int(nsim))
    frame, names = model.frame, [f"sim_{i + 1}" for i in range(int(nsim))]
    labels = frame.labels if len(values) == frame.row_count else frame.selected_labels
    return to_row_result(RowResults(values, labels.view(), names, copy=False), frame.origin)


def normal_responses(model: Model, scale: float, weights: Array | None, count: int) -> Array:
    means, spread = model.padded(model.fitted()).to_numpy(), np.array([scale])
    if weights is not None:
        with np.errstate(divide="ignore"):
            spread = np.tile(model.padded(model.by_row(scale / np.sqrt(weights))), count)
    errors = np.asarray(scaled_draws(stream.normals, len(means) * count, np.zeros(1), spread))
    return np.asarray(errors.reshape(count, -1) + means).T
