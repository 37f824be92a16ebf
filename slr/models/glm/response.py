"""The response of a generalised linear model, with the weights that it brings."""

from typing import NamedTuple

import numpy as np

from slr.arrays import Array
from slr.columns.values import Factor, kind_name, stored
from slr.design.frame import ModelData
from slr.errors import SlrError, listing, warn
from slr.models.glm.families import Family
from slr.models.glm.likelihoods import is_whole

# The only text that identifies success, as (failure, success) in lower case.
_BINARY_LABELS = (("no", "yes"), ("false", "true"), ("0", "1"))


class Response(NamedTuple):
    values: Array  # for the binomial families, proportions
    weights: Array | None  # the prior ones: those given, times any trials
    trials: Array | None = None


def response_for(frame: ModelData, family: Family) -> Response:
    specimen = frame.specimen
    response = _response(specimen, family)
    if response.trials is not None and not np.any(response.weights):
        raise SlrError(f"'{frame.name(0)}' has no trials, so there is nothing to fit.")
    _check_range(specimen, response, family)
    _check_magnitude(specimen, response, family)
    return response if specimen is frame else frame.place.rowwise(lambda: _response(frame, family))


def _response(frame: ModelData, family: Family) -> Response:
    value, name = frame.columns[0], frame.name(0)
    if isinstance(value, Factor):
        response = Response(_successes(frame, value, family), frame.weights)
    elif stored(value).size == len(value):
        response = Response(_as_counts_if_so(stored(value).ravel(), family), frame.weights)
    elif family.takes_trials and stored(value).shape[1] == 2:
        response = _from_counts(frame, stored(value))
    else:
        raise SlrError(
            f"The response '{name}' has {stored(value).shape[1]} columns. Only the binomial"
            " families take more than one, as cbind(successes, failures)."
        )
    return response


def _as_counts_if_so(values: Array, family: Family) -> Array:
    """Small whole numbers as bytes. Whole numbers need no more checks, and can be tallied."""
    if values.dtype.kind != "f" or family.spread.low or not family.distribution.allows_zero:
        return values
    with np.errstate(invalid="ignore"):
        counts = values.astype(np.uint8)
    return counts if (counts == values).all() else values


def _successes(frame: ModelData, value: Factor, family: Family) -> Array:
    """In a factor, the first level is failure and any other is success."""
    name, given = frame.name(0), frame.given_levels[0]
    if value.kind == "logical":
        return value.codes
    if not family.takes_trials:
        cure = "family=binomial" if len(given) == 2 else "numbers in its place"
        raise SlrError(
            f"The response '{name}' is {kind_name(value)} ({listing(value.levels, 4)}), but the"
            f" {family.family} family needs numbers. Give {cure}."
        )
    labels = [level.strip().casefold() for level in value.levels]
    if len(given) < 2:
        raise _build_coding_error(frame, value, "two are needed")
    if value.kind == "text":
        for failure, success in _BINARY_LABELS:
            if {failure, success}.issuperset(labels):
                return value.by_row([label == success for label in labels], 0, np.int8)
        raise _build_coding_error(frame, value, "as text it must be yes/no, true/false or 1/0")
    if not labels[0]:
        raise _build_coding_error(frame, value, "only the blank one would count as failure")
    if tuple(labels[::-1]) in _BINARY_LABELS and value.levels[0] < value.levels[1]:
        # pandas sorts capitals first, so "Yes" precedes "no".
        raise _build_coding_error(frame, value, f"'{value.levels[0]}' would count as failure")
    if labels[0] in labels[1:]:
        raise _build_coding_error(
            frame, value, f"only one spelling of '{value.levels[0]}' would count as failure"
        )
    if len(value.levels) == 1:
        # Rows that were left out took the other level with them, which must not change the meaning.
        return np.full(len(value), value.levels[0] != given[0], dtype=np.int8)
    return (value.codes > 0).view(np.int8)


def _build_coding_error(frame: ModelData, value: Factor, reason: str) -> SlrError:
    response = frame.terms.labels[0]
    examples = " or ".join(f'I({response} == "{level}")' for level in value.levels[:2])
    return SlrError(
        f"The response '{frame.name(0)}' has the values {listing(value.levels, 5)}, but {reason}."
        f" Say which is success, as in {examples}, or list several with %in%."
    )


def _from_counts(frame: ModelData, counts: Array) -> Response:
    if counts.min() < 0:
        row = frame.row_name(int(counts.min(axis=1).argmin()))
        raise SlrError(
            f"'{frame.name(0)}' has a negative count in row {row}. Its columns must be successes"
            " and failures."
        )
    trials = counts.sum(axis=1)
    weights = trials if frame.weights is None else trials * frame.weights
    return Response(counts[:, 0] / np.where(trials > 0, trials, 1), weights, trials)


def _check_range(frame: ModelData, response: Response, family: Family) -> None:
    y, (low, high) = response.values, (family.spread.low, family.spread.high)
    if low < y.min() and y.max() <= high:
        return
    allows_zero = family.distribution.allows_zero
    outside = ((y < low) if allows_zero else (y <= low)) | (y > high)
    if response.weights is not None:
        outside &= response.weights > 0
    if outside.any():
        row = int(outside.argmax())
        need = "values that are not negative" if allows_zero else "positive values"
        if high == 1:
            need = "values from 0 to 1, a factor, or cbind(successes, failures)"
        raise SlrError(
            f"The response '{frame.name(0)}' is {y[row]:g} in row {frame.row_name(row)}, but the"
            f" {family.family} family needs {need}."
        )


def _check_magnitude(frame: ModelData, response: Response, family: Family) -> None:
    """Deviances and working weights contain the square of the response."""
    y, weights, _ = response
    if y.dtype.kind != "f" or family.takes_trials:
        return
    y = y if weights is None else y[weights > 0]
    magnitude = float(max(y.max(initial=0), -y.min(initial=0)))
    if magnitude and not 1e-150 < magnitude < 1e150:
        raise SlrError(
            f"The response '{frame.name(0)}' is of the order of {magnitude:.0e}, and its square is"
            " outside the floating-point range. Multiply or divide it by a constant."
        )


def _has_fractions(response: Response, family: Family) -> bool:
    y, weights, trials = response
    if weights is not None:
        y = np.where(weights > 0, y, 0)
    if family.family == "poisson":
        return not is_whole(y, 1e-7 * max(1, y.max()))
    tries = weights if trials is None else trials
    counts = y if tries is None else y * tries
    return not (is_whole(counts, 1e-3) and (trials is None or is_whole(trials, 1e-3)))


def warn_of_fractions(frame: ModelData, response: Response, family: Family) -> None:
    if family.family not in ("poisson", "binomial"):
        return
    if not frame.place.gather(lambda: _has_fractions(response, family), max):
        return
    if family.family == "poisson":
        warn(
            f"'{frame.name(0)}' holds counts that are not whole, so the likelihood and AIC are"
            " undefined. For a rate, model the count with offset(log(exposure)). Otherwise use"
            " quasipoisson."
        )
    else:
        warn(
            f"'{frame.name(0)}' gives numbers of successes that are not whole. For proportions,"
            " pass the numbers of trials as weights=. For survey weights or shares, use"
            " quasibinomial."
        )
