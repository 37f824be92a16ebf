"""Newey and West's covariance, which allows for errors that are correlated in time.

The scores' autocovariances are summed with weights that fall evenly to zero (Newey and West 1987).
Prewhitening does that to what an autoregression leaves of the scores, and then puts the
autoregression back (Andrews and Monahan 1992). The lag can be chosen from the data (Newey and West
1994).
"""

import math

import numpy as np

from slr.arguments import r_arguments
from slr.arrays import Array, quietly
from slr.columns.source import Data
from slr.design.row_arguments import RowValues
from slr.errors import SlrError
from slr.fits.capabilities import Linearised
from slr.fits.fit import AnyFit, model_of
from slr.inference.robust import pulls_of, sandwich, score_blocks
from slr.inference.time_order import select_rows_in_time_order
from slr.linear_algebra import matmul
from slr.results.containers import Table
from slr.settings import Room, checked_size


@r_arguments
@quietly
def NeweyWest(
    fit: AnyFit,
    lag: float | None = None,
    order_by: RowValues | None = None,
    prewhite: bool | int = True,
    adjust: bool = False,
    *,
    data: Data | None = None,
) -> Table:
    """The covariance of the coefficients when errors are correlated up to `lag` rows apart.

    By default the lag is chosen from the data. The rows are in time order, or else `order_by` has
    their times. `prewhite` is the order of an autoregression that is taken out first; False gives
    the textbook estimate. `adjust` multiplies by n / (n - p). An unsorted time index is an error
    unless `order_by` is given.

    >>> NeweyWest(lm("dist ~ speed", data("cars")), lag=2, prewhite=False).round(4)
                (Intercept)   speed
    (Intercept)     41.2837 -2.9844
    speed           -2.9844  0.2351
    """
    model = model_of(fit, "NeweyWest", Linearised)
    if lag is not None and not 0 <= lag < math.inf:
        raise SlrError(f"lag must be 0 or more, not {lag!r}.")
    if not (prewhite >= 0 and prewhite % 1 == 0):
        raise SlrError(f"prewhite must be True, False or a whole number, not {prewhite!r}.")
    time_order = select_rows_in_time_order(model, order_by, data, "NeweyWest")
    checked_size("values", model.frame.row_count, model.rank, room=Room.TABLE)
    scores = np.empty((model.frame.row_count, model.rank))
    for rows, block in score_blocks(model, pulls_of(model)):
        scores[rows] = block
    scores, colouring = _whitened(scores[time_order], int(prewhite))
    if lag is None:
        lag = _chosen_lag(model, scores, bool(prewhite))
    total = colouring.T @ _long_run_products(scores, lag) @ colouring
    if adjust:
        total *= np.divide(model.observation_count, model.df_residual)
    return sandwich(model, total, f"Newey-West (lag {lag:g})")


def _whitened(scores: Array, order: int) -> tuple[Array, Array]:
    """What an autoregression leaves of the scores, and the matrix that puts it back."""
    count, width = scores.shape
    if not (order and width):
        return scores, np.eye(width)
    if count - order <= order * width:
        raise SlrError(f"{count} rows are too few to prewhiten. Use prewhite=False.")
    checked_size("values", count, order * width, room=Room.TABLE)
    past = np.hstack([scores[order - k : count - k] for k in range(1, order + 1)])
    slopes, _, rank, _ = np.linalg.lstsq(past, scores[order:], rcond=1e-10)
    if rank < order * width:
        raise SlrError(
            "The scores cannot be prewhitened, since the fit passes through all the rows that bear"
            " on some coefficient. Use prewhite=False."
        )
    persistence = slopes.reshape(order, width, width).sum(axis=0)
    return scores[order:] - matmul(past, slopes), np.linalg.inv(np.eye(width) - persistence)


def _chosen_lag(model: Linearised, scores: Array, is_whitened: bool) -> int:
    """The rule looks at one series: the sum of the scores of the slopes, in their own units."""
    summed = np.ones(model.rank)
    if model.design.intercept and model.rank > 1:
        summed[0] = 0
    series = scores @ np.linalg.solve(model.decomposition.inverse, summed)
    series /= np.abs(series).max()  # so that the products stay in range
    count = model.observation_count
    lags = np.arange(1, int((3 if is_whitened else 4) * (count / 100) ** (2 / 9)) + 1)
    products = np.array([series[k:] @ series[:-k] for k in lags])
    ratio = 2 * (lags @ products) / (series @ series + 2 * products.sum())
    if not np.isfinite(ratio):
        raise SlrError("The residuals do not vary enough to choose a lag. Give lag=.")
    return int(1.1447 * (ratio**2 * count) ** (1 / 3))


def _long_run_products(scores: Array, lag: float) -> Array:
    total = matmul(scores.T, scores)
    for k in range(1, min(math.ceil(lag) + 1, len(scores))):
        lagged = matmul(scores[k:].T, scores[:-k])
        total += (1 - k / (lag + 1)) * (lagged + lagged.T)
    return total
