"""The profile likelihood of a power of the response."""

import numpy as np

from slr.arrays import Array
from slr.errors import SlrError
from slr.fits.capabilities import LeastSquares

# Responses that share one factorisation.
_BATCH = 14


def profile(model: LeastSquares, powers: Array) -> Array:
    """The log-likelihood at each power, up to a constant."""
    response = model.response_values
    if response.min() <= 0:
        row = int(response.argmin())
        raise SlrError(
            f"Box-Cox needs a positive response, but '{model.frame.name(0)}' is {response[row]:g}"
            f" in row {model.frame.row_name(row)}."
        )
    if model.frame.offset is not None:
        raise SlrError(
            "An offset is on the scale of the response, so it cannot go through a Box-Cox power."
        )
    # Dividing by the geometric mean makes the sums of squares of different powers comparable.
    logs = np.log(response, dtype=float)
    logs -= logs[model.counted_rows].mean()
    regressors, lengths = model.regressors(model.working_weights), []
    for start in range(0, len(powers), _BATCH):
        responses = [
            np.expm1(power * logs) / power if power else logs
            for power in powers[start : start + _BATCH]
        ]
        lengths += regressors.residual_lengths(responses)
    with np.errstate(divide="ignore"):
        return np.asarray(-model.observation_count * np.log(lengths))
