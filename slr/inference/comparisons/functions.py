"""Linear functions of a model's coefficients: their values, their errors, and which are known."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol, runtime_checkable

import numpy as np
import scipy

from slr.arrays import Array
from slr.errors import SlrError, listing, warn
from slr.fits.capabilities import Linearised, OneResponse
from slr.fits.wald import Uncertainty
from slr.inference.covariances import MIN_ERROR_RATIO
from slr.printing.numbers import UNDEFINED
from slr.settings import Room, checked_size

_ROUNDING = 1e-11
_BLOCK_SIZE = 500_000  # numbers
_MOST_DRIFT = 1e-6  # the cosine between a function and a direction that the data cannot see


@runtime_checkable
class Correlated(Protocol):
    """A model of correlated errors, in which each function has degrees of freedom of its own."""

    @property
    def covariance_root(self) -> Array: ...
    def satterthwaite(self) -> Callable[[Array], Array] | None: ...


@dataclass(frozen=True)
class LinearFunctions:
    """Each array but the two factors has a row for each function.

    Where coefficients are aliased, they can move in some directions without changing the fit. A
    function can be estimated only if it stays put, though two that drift alike have a difference.
    """

    values: Array  # with the aliased coefficients at 0
    # The functions are sparse combinations of a few, so all pairs of levels need no dense matrix.
    weights: scipy.sparse.csr_array
    factor: Array  # times its transpose, the covariance of those few
    model_factor: Array  # the same under the model's own covariance
    standard_errors: Array  # whether or not the function is estimable
    drift: Array  # along each such direction
    sizes: Array  # to judge the drift by

    @classmethod
    def of(
        cls, model: OneResponse, rows: Array, robust: Uncertainty | None = None
    ) -> LinearFunctions:
        """`rows` has a column for every coefficient. `robust` replaces the model's covariance."""
        if isinstance(model, Linearised):
            triangle, width = model.decomposition.triangle, rows.shape[1]
            shifted = rows - rows[:, :1] * triangle.shifts[:width]
            basis = shifted[:, model.kept] @ model.decomposition.shifted_inverse
            factor = model_factor = model.scale * basis
            if robust and robust.in_basis is not None:
                factor = basis @ _root_of(robust.in_basis, np.full(model.rank, model.scale))
            # Measured in the columns' own lengths, the drift does not depend on any unit.
            lengths = (triangle.lengths + _MOST_DRIFT * triangle.raw_lengths)[:width]
            lengths[lengths == 0] = lengths[lengths > 0].min(initial=1)
            directions = triangle.null_directions()
            directions /= np.linalg.norm(directions * lengths[:, None], axis=0)
            values = shifted[:, model.kept] @ model.shifted_estimates
            drift, sizes = shifted @ directions, np.linalg.norm(shifted / lengths, axis=1)
        else:
            if model.aliased_names:
                raise SlrError(f"Refit without the aliased {listing(model.aliased_names)}.")
            if isinstance(model, Correlated):
                factor = model_factor = rows @ model.covariance_root
            else:
                factor = model_factor = rows @ _root_of(model.covariance(), model.errors)
            if robust:
                factor = rows @ _root_of(robust.covariance, model.errors)
            values, drift, sizes = rows @ model.estimates, rows[:, :0], np.ones(len(rows))
        weights = scipy.sparse.eye_array(len(rows), format="csr")
        errors = _mask_zero_errors(*(np.linalg.norm(f, axis=1) for f in (factor, model_factor)))
        return cls(values, weights, factor, model_factor, errors, drift, sizes)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Array) -> LinearFunctions:
        per_row = ("values", "weights", "standard_errors", "drift", "sizes")
        return replace(self, **{name: getattr(self, name)[rows] for name in per_row})

    @property
    def root(self) -> Array:
        """Times its transpose, the covariance. It is dense, with a row for each function."""
        return np.asarray(self.weights @ self.factor)

    def plus(self, constants: Array | float) -> LinearFunctions:
        return replace(self, values=self.values + constants)

    def combined(self, weights: scipy.sparse.csr_array) -> LinearFunctions:
        """A new function for each row of `weights`."""
        check_size(weights.shape[0], self.factor.shape[1] + self.drift.shape[1], "contrasts")
        values, drift, product = (
            weights @ part for part in (self.values, self.drift, self.weights)
        )
        model_errors = _compute_row_norms(product, self.model_factor)
        # Where the model makes a contrast zero, rounding over rounding must not pass for a test.
        magnitudes = abs(weights)
        noise = _ROUNDING * (magnitudes @ _compute_row_norms(self.weights, self.model_factor))
        is_fixed = model_errors < noise
        product = scipy.sparse.diags_array(1.0 - is_fixed, format="csr") @ product
        errors = model_errors = np.where(is_fixed, 0, model_errors)
        if self.factor is not self.model_factor:
            errors = _mask_zero_errors(_compute_row_norms(product, self.factor), model_errors)
        values[is_fixed & (np.abs(values) < _ROUNDING * (magnitudes @ np.abs(self.values)))] = 0
        sizes = magnitudes @ self.sizes
        return LinearFunctions(
            values, product, self.factor, self.model_factor, errors, drift, sizes
        )

    @functools.cached_property
    def is_estimable(self) -> Array:
        is_steady = (np.abs(self.drift) <= _MOST_DRIFT * self.sizes[:, None]).all(axis=1)
        return np.asarray(is_steady & ~np.isnan(self.values))

    @functools.cached_property
    def estimates(self) -> Array:
        return np.where(self.is_estimable, self.values, np.nan)

    @functools.cached_property
    def errors(self) -> Array:
        return np.where(self.is_estimable, self.standard_errors, np.nan)

    def covariance(self) -> Array:
        check_size(len(self), len(self), "estimates")
        root = np.where(self.is_estimable[:, None], self.root, np.nan)
        return np.asarray(root @ root.T)

    def unit_root(self) -> Array:
        """Times its transpose, the correlation. Functions without an error are left out."""
        varies = self.errors > 0
        return np.asarray(self.root[varies] / self.errors[varies, None])

    def compute_r_factor(self, constants: Array | float = 0.0) -> Array:
        """Return R of the QR of `unit_root()`, with t against `constants` as a last column."""
        indices, differences = np.flatnonzero(self.errors > 0), self.estimates - constants
        r_factor = np.zeros((1, self.factor.shape[1] + 1))
        for rows in np.array_split(indices, 1 + len(indices) * r_factor.size // _BLOCK_SIZE):
            block = np.column_stack([self[rows].root, differences[rows]]) / self.errors[rows, None]
            r_factor = np.linalg.qr(np.vstack([r_factor, block]), mode="r")
        return r_factor

    def difference_variances(self) -> Array:
        """Of the difference between each two functions; NaN where it cannot be estimated."""
        root = self.root
        products = root @ root.T
        variances: Array = np.add.outer(products.diagonal(), products.diagonal()) - 2 * products
        allowed = _MOST_DRIFT * np.add.outer(self.sizes, self.sizes)
        for drift in self.drift.T:
            variances[np.abs(np.subtract.outer(drift, drift)) > allowed] = np.nan
        return variances


def check_size(count: int, width: int, noun: str) -> None:
    checked_size(noun, count, room=Room.LABELS)
    checked_size(f"numbers for the {noun}", count, width, room=Room.WORKED)


def _compute_row_norms(weights: scipy.sparse.csr_array, factor: Array) -> Array:
    """Return the row norms of `weights @ factor`, computed in blocks of rows."""
    norms, step = np.empty(weights.shape[0]), 1 + _BLOCK_SIZE // max(factor.shape[1], 1)
    for start in range(0, len(norms), step):
        norms[start : start + step] = np.linalg.norm(weights[start : start + step] @ factor, axis=1)
    return norms


def _mask_zero_errors(standard_errors: Array, model_errors: Array) -> Array:
    """Replace robust standard errors that are only rounding error with NaN, and warn."""
    if (is_zero := standard_errors < MIN_ERROR_RATIO * model_errors).any():
        warn(
            f"With this vcov, {is_zero.sum()} of {len(is_zero)} standard errors are NaN: the fit"
            " leaves no residual in the clusters or rows that determine them."
        )
    return np.where(is_zero, UNDEFINED, standard_errors)


def _root_of(covariance: Array, model_errors: Array) -> Array:
    if not np.isfinite(covariance).all():  # as HC3 is if a row has leverage 1
        return np.full(covariance.shape, UNDEFINED)
    # The lower bound keeps a variance that is only rounding error from being scaled up to 1.
    scales = np.fmax(np.sqrt(np.abs(covariance.diagonal())), 1e-3 * model_errors)
    scales[scales == 0] = 1
    values, vectors = np.linalg.eigh(covariance / np.outer(scales, scales))
    if values.min(initial=0) <= -1e-8:
        raise SlrError(
            "vcov gives some contrast a negative variance. For clusters in two ways, pass"
            " vcovCL(..., fix=True)."
        )
    return np.asarray(scales[:, None] * vectors * np.sqrt(np.maximum(values, 0)))
