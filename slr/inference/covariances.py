"""The resolver for every `vcov=` argument."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

from slr.arrays import Array
from slr.errors import SlrError, listing, warn
from slr.fits.capabilities import Linearised, OneResponse
from slr.fits.fit import AnyFit, model_of
from slr.fits.model import Model
from slr.fits.wald import Uncertainty
from slr.inference.robust import (
    Sandwich,
    SandwichMetadata,
    vcovCL,
    vcovHC,
    warn_of_negative,
    with_bread,
)
from slr.printing.numbers import UNDEFINED
from slr.syntax.formula import Formula, as_formula
from slr.syntax.terms import terms_of

type Square = pd.DataFrame | Array | Sequence[Sequence[float]]
# A type such as "HC1", clusters such as "~ firm", a function of the fit, or a matrix.
type Errors = str | Formula | Square | Callable[..., Square]
MIN_ERROR_RATIO = 1e-6  # a robust standard error below this fraction of the fit's is rounding error
_TYPES = ("HC0", "HC1", "HC2", "HC3", "HC4", "HC", "const")


def resolve_covariance(fit: AnyFit, vcov: Errors | None, function_name: str) -> Uncertainty | None:
    """Return None for the fit's own covariance. The caller must detect degenerate variances."""
    if vcov is None or (isinstance(vcov, str) and vcov == "const"):
        return None
    model = model_of(fit, f"{function_name}(vcov=...)", OneResponse)
    matrix = matrix_for(fit, vcov, {}, function_name)
    covariance = given_covariance(model, matrix).copy()
    name, cluster_df, in_basis = "from the covariance matrix supplied", None, None
    if metadata := _get_metadata(model, matrix):
        name, cluster_df = metadata.estimator, metadata.cluster_df
    if isinstance(model, Linearised):
        # The stored meat is more precise, but a refit of reordered terms has another basis.
        if metadata and np.allclose(with_bread(model, metadata.meat), covariance, 1e-12, 0):
            in_basis = metadata.meat
        else:
            in_basis = model.decomposition.in_basis(covariance)
    variances = covariance.diagonal()
    errors = np.sqrt(np.where(variances < 0, np.nan, variances))
    df = cluster_df or model.test_df
    return Uncertainty(model.estimates, covariance, errors, df, name, in_basis, cluster_df)


def uncertainty_of(fit: AnyFit, vcov: Errors | None, verb: str) -> Uncertainty | None:
    """Resolve `vcov` for a report of each coefficient; a degenerate standard error is NaN."""
    if (robust := resolve_covariance(fit, vcov, verb)) is None:
        return None
    model, variances = model_of(fit, verb, OneResponse), robust.covariance.diagonal()
    if (is_zero := np.sqrt(np.abs(variances)) < MIN_ERROR_RATIO * model.errors).any():
        robust.errors[is_zero] = UNDEFINED
        warn(
            f"These standard errors cannot be estimated, and are NaN:"
            f" {listing(np.array(model.kept_names)[is_zero])}. The fit leaves no residual in the"
            " clusters or rows that decide them."
        )
    warn_of_negative(
        np.where(is_zero, 0, variances), model.kept_names, "Its standard error is NaN."
    )
    return robust


def resolve_covariance_per_fit(
    fits: Sequence[AnyFit], vcov: Errors | Sequence[Errors | None] | None, function_name: str
) -> list[Uncertainty | None]:
    """`vcov` is a list with an entry for each fit, or one value that is computed for each."""
    is_matrix = isinstance(vcov, pd.DataFrame | np.ndarray)
    entries = list(vcov) if isinstance(vcov, list | tuple) else [vcov] * len(fits)
    if len(entries) != len(fits) or (is_matrix and len(fits) > 1):
        raise SlrError(
            f"{function_name}() has {len(fits)} fits, but vcov is"
            f" {'one matrix' if is_matrix else f'a list of length {len(entries)}'}. Pass a list"
            ' with an entry for each fit, or a type such as "HC1", a cluster formula or a function.'
        )
    return [uncertainty_of(fit, entry, function_name) for fit, entry in zip(fits, entries)]


def get_formula_cluster_df(vcov: Errors | None, robust: Uncertainty | None) -> int | None:
    """For lmtest's and car's tests, where a matrix or function keeps R's degrees of freedom."""
    return robust.cluster_df if robust and isinstance(vcov, str | Formula) else None


def matrix_for(
    fit: AnyFit, vcov: Errors | None, options: Mapping[str, object], verb: str
) -> Square | None:
    """Only a function can take the `options` that the verb itself does not know."""
    if callable(vcov):
        return vcov(fit, **options)
    if options:
        raise TypeError(f"{verb}() got an unexpected keyword argument '{next(iter(options))}'")
    if isinstance(vcov, Formula) or (isinstance(vcov, str) and vcov.lstrip().startswith("~")):
        if any(len(term) > 1 for term in terms_of(as_formula(vcov)).terms):
            # sandwich would take firm:year for firm + year.
            raise SlrError(
                'In vcov, write "~ a + b" to cluster in two ways, or "~ interaction(a, b)" for a'
                " cluster of each combination."
            )
        return vcovCL(fit, vcov)
    if not isinstance(vcov, str):
        return vcov
    if vcov == "const":
        return None
    if vcov.upper() not in _TYPES:
        raise SlrError(
            f'vcov={vcov!r} is none of "HC0" to "HC4". For clusters, write a formula such as'
            ' "~ firm"; for errors correlated in time, vcov=NeweyWest.'
        )
    return vcovHC(fit, vcov.upper())


def given_covariance(model: Model, matrix: object) -> Array:
    """A user's covariance, over the coefficients that are not NA."""
    names, rank = model.kept_names, model.rank
    if isinstance(matrix, pd.DataFrame) and matrix.index.dtype.kind not in "iu":
        if absent := [name for name in names if name not in matrix.index]:
            raise SlrError(
                f"The covariance matrix has no row for {listing(absent)}. Is it from another fit?"
            )
        if len(matrix) in (rank, len(model.names)) and list(matrix.index) != names:
            matrix = matrix.loc[names, names]
    try:
        values = np.asarray(matrix, dtype=float)
    except TypeError, ValueError:
        values = np.empty(0)
    if values.ndim != 2:
        raise SlrError(
            f"vcov must be or give a {rank} by {rank} matrix of numbers, not a"
            f' {type(matrix).__name__}. For clusters, write vcov="~ firm".'
        )
    if values.shape == (len(model.names),) * 2:
        values = values[np.ix_(model.kept, model.kept)]
    if values.shape != (rank, rank):
        raise SlrError(
            f"The covariance matrix must be {rank} by {rank}, but has shape {values.shape}."
        )
    return values


def _get_metadata(model: Model, matrix: object) -> SandwichMetadata | None:
    """Return None unless `matrix` is an unmodified sandwich. Reject that of another fit."""
    if not (isinstance(matrix, Sandwich) and matrix.is_unmodified()):
        return None
    metadata, order = matrix._sandwich, np.argsort(model.estimates)
    # The tolerance admits a refit of the same model, also by an iterative solver.
    tolerance = 1e-4 * np.nan_to_num(model.errors[order])
    if not (
        (len(metadata.meat), metadata.observation_count) == (model.rank, model.observation_count)
        and np.allclose(metadata.sorted_estimates, model.estimates[order], 1e-9, tolerance)
    ):
        raise SlrError(
            f"vcov is the {metadata.estimator} covariance of another fit, not of this fit of"
            f" {model.request.formula.text}. Compute it from this fit. To use it regardless, pass"
            " its .to_numpy()."
        )
    return metadata
