"""K-fold cross-validation, with the adjustment of Davison and Hinkley (1997, equation 6.48)."""

from collections.abc import Callable

import numpy as np

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.columns.coercion import labels_of
from slr.columns.convert import to_value
from slr.columns.source import Data, Source
from slr.columns.values import Factor, same_values
from slr.errors import ExtrapolationWarning, SlrError, muted, warn
from slr.fits.fit import AnyFit
from slr.fits.request import CallText
from slr.inference.resampling.held_out import LEAST_SHARE, HeldOut
from slr.inference.resampling.repeating import call_text, with_progress
from slr.results.records import Fields
from slr.results.values import Values, unnamed
from slr.stats.random import distinct_positions
from slr.syntax.deparse import plain_name

type Cost = Callable[[Values, Values], object]


class CrossValidation(Fields[object]):
    """`delta` is the estimate of prediction error, and then that adjusted for the folds' size."""

    call: CallText
    K: int
    delta: Values


@r_arguments
def cv_glm(
    data: Data, glmfit: AnyFit, cost: Cost | None = None, K: float | None = None
) -> CrossValidation:
    """Estimate prediction error by cross-validation in `K` folds; by default, one for each row.

    `glmfit` is a fit to `data` by glm() or lm(), and only the rows that it used take part.
    `cost(observed, predicted)` gives one number, by default the mean squared error.

    >>> cars = data("cars")
    >>> cv_glm(cars, glm("dist ~ speed", data=cars)).delta
    [1] 246.4054 246.2067
    """
    call = call_text(cv_glm, locals())
    if cost is not None and not callable(cost):
        raise SlrError("cost must be a function of the observed and the predicted. Name K=.")
    held_out = HeldOut(glmfit)
    order = _order_in(data, held_out)
    count = len(order)
    fold_count = _fold_count(K, count)
    fold_of = np.empty(count, dtype=int)
    fold_of[order] = distinct_positions(fold_count * -(-count // fold_count), count) % fold_count
    with muted(ExtrapolationWarning):
        if cost is None and fold_count == count and held_out.is_linear:
            delta = _leave_one_out(held_out)
        else:
            ends = np.cumsum(np.bincount(fold_of))[:-1]
            folds = np.split(order[np.argsort(fold_of[order], kind="stable")], ends)
            delta = _summed(held_out, [rows for rows in folds if len(rows)], cost)
            delta[1] += _cost_of(cost, held_out, held_out.model.fitted().to_numpy())
    return CrossValidation({"call": call, "K": fold_count, "delta": unnamed(delta)})


def _order_in(data: Data, held_out: HeldOut) -> Array:
    """The fit's rows, in the order that `data` has them, which decides who gets which fold."""
    frame, source = held_out.frame, Source(data)
    count, cure = len(source.frame()), "Pass the data of the fit, or fit again on this data."
    if count not in (len(frame.all_labels), frame.row_count):
        raise SlrError(f"data has {count} rows, but the fit's has {len(frame.all_labels)}. {cure}")
    places = np.arange(count)[frame.places_in(count, source.labels(count), "data", True)]
    for node, then in held_out.inputs.items():
        if node not in frame.snapshot.columns_read:
            continue
        if (name := plain_name(node)) not in source:
            raise SlrError(f"data has no column '{name}', which the fit has. {cure}")
        now = to_value(source.column(name))[places]
        if not same_values(now, then) and not (
            isinstance(now, Factor) and labels_of(now) == labels_of(then)
        ):
            raise SlrError(f"'{name}' in data is not as it was in the fit, row for row. {cure}")
    return np.argsort(places, kind="stable")


def _fold_count(wanted: float | None, count: int) -> int:
    if count < 2:
        raise SlrError("Cross-validation needs at least 2 rows.")
    if wanted is None:
        return count
    if not 1.5 <= wanted <= count:
        raise SlrError(f"K must be from 2 to the fit's {count} rows, not {wanted!r}.")
    even = np.round(count / np.arange(1, count // 2 + 1))
    nearest = int(even[np.abs(even - round(wanted)).argmin()])
    if nearest != wanted:
        warn(f"K is set to {nearest}, as in R, so that the folds are of about equal size.")
    return nearest


def _cost_of(
    cost: Cost | None, held_out: HeldOut, means: Array, rows: Array | slice = slice(None)
) -> float:
    observed, predicted = held_out.model.response_values[rows], means[rows]
    if cost is None:
        errors = observed - predicted
        return float(errors @ errors) / len(errors)
    found = np.asarray(cost(unnamed(observed.astype(float)), unnamed(predicted.copy())))
    if found.size != 1 or found.dtype.kind not in "fiub":
        raise SlrError("cost must return one number, such as the mean of the rows' losses.")
    return float(found.item())


def _summed(held_out: HeldOut, folds: list[Array], cost: Cost | None) -> Array:
    """These folds' part in each estimate. The adjusted one still lacks the whole fit's cost."""
    total = np.zeros(2)
    for rows in with_progress(folds, len(folds), "cv_glm"):
        means = held_out.means_without(rows)
        own = _cost_of(cost, held_out, means, rows)
        total += len(rows) * np.array([own, own - _cost_of(cost, held_out, means)])
    return total / held_out.frame.row_count


def _leave_one_out(held_out: HeldOut) -> Array:
    """For least squares and squared error, in one pass over the rows.

    In the orthonormal basis z, leaving out row i moves the residual of row j by z_j . d_i, where
    d_i = z_i w_i e_i / (1 - h_i). The sum over all i and j needs only cross-products of z and d.
    """
    model, count = held_out.model, held_out.frame.row_count
    residuals, left = model.response_values - model.linear_predictor, 1 - model.leverages
    is_plain = left >= LEAST_SHARE
    errors = np.divide(residuals, left, out=np.zeros(count), where=is_plain)
    pulls = held_out.weights * errors
    of_basis, of_moves = np.zeros((2, model.rank, model.rank))
    along_residuals, all_moves = np.zeros((2, model.rank))
    for rows, basis in model.decomposition.basis(model.predictors):
        moves = basis * pulls[rows, None]
        of_basis += basis.T @ basis
        of_moves += moves.T @ moves
        along_residuals += residuals[rows] @ basis
        all_moves += pulls[rows] @ basis
    rise = (2 * along_residuals @ all_moves + np.vdot(of_basis, of_moves)) / count**2
    raw, whole = errors @ errors / count, residuals @ residuals / count
    others = _summed(held_out, list(np.flatnonzero(~is_plain)[:, None]), None)
    return np.add(others, [raw, raw - rise + whole * (1 - is_plain.mean())])
