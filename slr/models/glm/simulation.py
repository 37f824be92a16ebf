"""New responses from a generalised linear model."""

import math

import numpy as np

from slr.arrays import Array
from slr.errors import SlrError
from slr.fits.capabilities import Linearised
from slr.inference.simulation import normal_responses
from slr.models.glm.families import Family
from slr.models.glm.likelihoods import is_whole
from slr.stats import counts, stream


def new_responses(model: Linearised, family: Family, count: int) -> Array:
    """A column for each of `count` draws of all the rows."""
    weights = model.prior_weights
    if family.family == "gaussian":
        return normal_responses(
            model, model.residual_length / math.sqrt(model.df_residual), weights, count
        )
    means = np.tile(model.mean_of(model.linear_predictor), count)
    repeated = np.ones(len(means)) if weights is None else np.tile(weights, count)
    if family.family == "binomial":
        if not is_whole(repeated, 1e-7):
            raise SlrError("simulate() needs whole numbers of trials, and the weights are not.")
        with np.errstate(invalid="ignore"):
            values = counts.binomials(np.rint(repeated).astype(np.int64), means) / repeated
    elif family.family in ("Gamma", "inverse.gaussian"):
        precisions = np.maximum(repeated, 1e-300) / model.scale**2
        draws = stream.for_numpy()
        is_gamma = family.family == "Gamma"
        values = (
            draws.gamma(precisions, means / precisions)
            if is_gamma
            else draws.wald(means, precisions)
        )
    elif family.family == "poisson":
        values = counts.poissons(means)
    elif family.theta < math.inf:
        values = stream.for_numpy().negative_binomial(
            family.theta, family.theta / (family.theta + means)
        )
    else:
        raise SlrError(f"The {family.family} family has no distribution to draw from.")
    table = model.table_by_row(values.reshape(count, -1).T, [""] * count)
    return np.asarray(model.padded(table))
