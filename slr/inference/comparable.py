"""Checks that fits can be compared with each other."""

import itertools
from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from slr.arrays import Array
from slr.errors import SlrError, warn
from slr.fits.capabilities import Likelihood, Linearised, OneResponse
from slr.partitions.frame import PartitionedFrame
from slr.results.pairing import is_permutation


class Restrictable(Likelihood):
    """Its likelihood may be REML's: that of the residuals, and not of the rows themselves."""

    @property
    @abstractmethod
    def is_restricted(self) -> bool: ...


def check_same_rows(models: Sequence[OneResponse], verb: str) -> None:
    """REML in effect fits the residuals, so those must be the same too."""
    check_same_observations(models, verb)
    restricted = [isinstance(one, Restrictable) and one.is_restricted for one in models]
    if any(restricted) and not all(restricted):
        raise SlrError(
            f"{verb}() cannot compare model {restricted.index(True) + 1}, fitted by REML, with"
            f' model {restricted.index(False) + 1}, which is not. Fit with method="ML".'
        )
    if all(restricted):
        check_same_fixed_effects(models)


def check_same_fixed_effects(models: Sequence[OneResponse]) -> None:
    """For restricted likelihoods, which change even with the coding or the units of a column."""
    first, *others = (np.sort(_column_sizes(model)) for model in models)
    for number, sizes in enumerate(others, 2):
        if sizes.shape != first.shape or not np.allclose(sizes, first, rtol=1e-9, atol=0):
            warn(
                f"Models 1 and {number} have different fixed effects, so their REML likelihoods do"
                ' not compare. Fit both with method="ML".'
            )
            return


def _column_sizes(model: OneResponse) -> Array:
    """A figure for each column that depends on neither its name nor the order of the rows."""
    ranks = np.unique(model.response_values, return_inverse=True)[1] + 1.0
    return model.predictors.totals(None, ranks, np.abs)[model.kept]


def _on_dask(a: OneResponse, b: OneResponse) -> tuple[PartitionedFrame, PartitionedFrame] | None:
    """Such frames are compared by their digests."""
    if isinstance(a.frame, PartitionedFrame) and isinstance(b.frame, PartitionedFrame):
        return a.frame, b.frame
    return None


def _agree(frames: tuple[PartitionedFrame, PartitionedFrame], what: str) -> bool:
    return frames[0].digest(what) == frames[1].digest(what)


def _have_same_rows(first: OneResponse, other: OneResponse) -> bool:
    """For fits of as many rows."""
    has_same_name = first.frame.name(0) == other.frame.name(0)
    if frames := _on_dask(first, other):
        if has_same_name and not _agree(frames, "response"):
            return False
        return not _agree(frames, "all") or _agree(frames, "left out")
    if has_same_name:
        a, b = first.response_values, other.response_values
        if not (np.array_equal(a, b) or np.array_equal(np.sort(a), np.sort(b))):
            return False
    return (
        not first.frame.all_labels.equals(other.frame.all_labels)
        or first.frame.labels.equals(other.frame.labels)
        or np.array_equal(np.sort(first.frame.rows), np.sort(other.frame.rows))
    )


def _have_same_weights(a: OneResponse, b: OneResponse, same_order: bool) -> bool:
    if frames := _on_dask(a, b):
        return _agree(frames, "weights")
    weights = [np.ones(1) if one.prior_weights is None else one.prior_weights for one in (a, b)]
    if not same_order:
        weights = [np.sort(own) for own in weights]
    return not (weights[0] != weights[1]).any()


def check_same_observations(models: Sequence[OneResponse], verb: str) -> None:
    first = models[0]
    for number, other in enumerate(models[1:], 2):
        counts = first.observation_count, other.observation_count
        same = counts[0] == counts[1] and first.frame.row_count == other.frame.row_count
        if not (same and _have_same_rows(first, other)):
            raise SlrError(
                f"{verb}() compares fits of the same rows, but model 1 has {counts[0]} rows and"
                f" model {number} has"
                f" {'other rows or values' if counts[0] == counts[1] else counts[1]}. Missing"
                " values are the usual cause: fit each to the same complete rows, as na_omit() of"
                " the columns used gives them."
            )


def in_same_order(a: OneResponse, b: OneResponse) -> bool:
    """For fits of the same rows. Ties in the response can hide a change that the labels show."""
    if frames := _on_dask(a, b):
        return frames[0].place.data_shared_with([frames[1].place]) is not None
    is_reordered = is_permutation(a.frame.labels, b.frame.labels)
    return not is_reordered and np.array_equal(a.response_values, b.response_values)


def has_terms_of(small: OneResponse, large: OneResponse) -> bool:
    has_terms = set(small.terms.term_sets) <= set(large.terms.term_sets)
    return has_terms and small.design.intercept <= large.design.intercept


def _is_nested(small: Linearised, large: Linearised) -> bool:
    """Whether `large` can reproduce whatever `small` can. A random one of those tells."""
    offsets = [model.frame.offset for model in (small, large)]
    if has_terms_of(small, large) and all(offset is None for offset in offsets):
        return True
    mix = np.random.default_rng(0).uniform(1, 2, small.rank)
    decomposition, place = small.decomposition, large.frame.place
    first, second = (np.zeros(1) if offset is None else offset for offset in offsets)
    gap = 0.0
    if any(offset is not None for offset in offsets):
        gap = place.gather(lambda: float(np.square(first - second).sum())) ** 0.5

    def sample() -> Array:
        values = decomposition.combine(small.predictors, decomposition.shifted_inverse @ mix)
        return values + (first - second) / gap if gap else values

    return large.regressors(large.prior_weights).can_reproduce(place.rowwise(sample))


def check_nested(models: Sequence[Linearised], verb: str) -> None:
    check_same_rows(models, verb)
    for number, (a, b) in enumerate(itertools.pairwise(models), 1):
        pair = f"Models {number} and {number + 1}"
        frames = _on_dask(a, b)
        same_values = (
            _agree(frames, "response")
            if frames
            else np.array_equal(a.response_values, b.response_values)
        )
        if a.frame.name(0) != b.frame.name(0) and not same_values:
            raise SlrError(
                f"{pair} have different responses, {a.frame.name(0)} and {b.frame.name(0)}, so"
                " they do not compare."
            )
        small, large = sorted((a, b), key=lambda model: model.rank)
        same_order = in_same_order(a, b)
        if not _have_same_weights(a, b, same_order):
            warn(
                f"{pair} are not nested, as their weights differ, so the test between them is not"
                " valid."
            )
        elif not same_order and not has_terms_of(small, large):
            warn(
                f"{pair} may not be nested: neither has all the other's terms, and their rows are"
                " in different orders. Fit both to the same frame."
            )
        elif same_order and not _is_nested(small, large):
            warn(
                f"{pair} are not nested, so the test between them is not valid. Compare them with"
                " AIC()."
            )
