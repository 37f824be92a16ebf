"""How much each row sways the fit. As in R, rows of weight zero are left out."""

import functools
import math
from collections.abc import Sequence

import numpy as np

from slr.arguments import r_arguments
from slr.arrays import Array, quietly
from slr.errors import choose
from slr.fits.capabilities import LeastSquares, Linearised
from slr.fits.fit import AnyFit, model_of
from slr.linear_algebra import matmul
from slr.printing.numbers import UNDEFINED
from slr.results.containers import Table, Vector
from slr.results.unlabeled import named, row_table, row_vector
from slr.settings import Room, checked_size


class Influence:
    """The measures as arrays over the rows that count."""

    def __init__(self, fit: AnyFit, verb: str) -> None:
        self.model, self.verb = model_of(fit, verb, Linearised), verb
        self.rows = self.model.counted_rows

    @property
    def residuals(self) -> Array:
        return self.model.deviance_residuals[self.rows]

    @property
    def hat(self) -> Array:
        return self.model.leverages[self.rows]

    @functools.cached_property
    def room(self) -> Array:
        """1 - hat; NaN for a row that the fit must pass through."""
        return np.where(self.hat < 1, 1 - self.hat, np.nan)

    @functools.cached_property
    def standardised(self) -> Array:
        return np.asarray(self.residuals / (self.model.scale * np.sqrt(self.room)))

    @functools.cached_property
    def standardised_pearson(self) -> Array:
        pearson = self.model.pearson_residuals
        if pearson is self.model.deviance_residuals:
            return self.standardised
        return np.asarray(pearson[self.rows] / (self.model.scale * np.sqrt(self.room)))

    @property
    def overall_sigma(self) -> float:
        df = self.model.df_residual
        return self.model.residual_length / math.sqrt(df) if df else UNDEFINED

    @functools.cached_property
    def sigma(self) -> Array:
        """The residual standard error without each row."""
        df = self.model.df_residual
        own = np.nan_to_num(self.residuals / (self.overall_sigma * np.sqrt(self.room)))
        left = np.maximum(df - own * own, 0)
        return np.asarray(self.overall_sigma * np.sqrt(left / (df - 1 if df > 1 else np.nan)))

    @property
    def studentised(self) -> Array:
        values, pearson = self.standardised, self.standardised_pearson
        if pearson is not values:
            # The root of the fall in deviance without the row, as Williams (1987) approximates it.
            values = np.sign(values) * np.sqrt(self.room * values**2 + self.hat * pearson**2)
        return values * (self.model.scale / self.sigma if self.model.studentises_by_sigma else 1)

    @property
    def cooks(self) -> Array:
        return np.asarray(self.standardised_pearson**2 * self.hat / self.room / self.model.rank)

    @property
    def dffits(self) -> Array:
        return np.asarray(self.residuals * np.sqrt(self.hat) / (self.sigma * self.room))

    @property
    def covratio(self) -> Array:
        return np.asarray((self.sigma / self.overall_sigma) ** (2 * self.model.rank) / self.room)

    def dfbeta(self, scaled: bool) -> Array:
        decomposition, weights = self.model.decomposition, self.model.working_weights
        inverse = decomposition.inverse
        if scaled:
            inverse = inverse / decomposition.error_scales[:, None]
        checked_size("values", self.model.frame.row_count, self.model.rank, room=Room.TABLE)
        result = np.empty((self.model.frame.row_count, self.model.rank), order="F")
        for rows, basis in decomposition.basis(self.model.predictors):
            result[rows] = matmul(basis, inverse.T)
        pulls = self.residuals if weights is None else self.residuals * np.sqrt(weights[self.rows])
        pulls = np.nan_to_num(pulls / self.room) / (self.sigma if scaled else 1)
        result = result[self.rows]
        result *= pulls[:, None]
        return result

    def vector(self, values: Array, fill: float = math.nan) -> Vector:
        """`fill` is for the rows that na_exclude puts back. `values` is used up."""
        values[~np.isfinite(values)] = UNDEFINED
        frame = self.model.frame
        vector = row_vector(values, frame.labels[self.rows], frame.origin)
        return named(self.model.padded(vector, fill), self.verb)

    def table(self, values: Array, columns: Sequence[str]) -> Table:
        """The rows that na_exclude puts back get zeros."""
        values[~np.isfinite(values)] = UNDEFINED
        frame = self.model.frame
        table = row_table(values, frame.labels[self.rows], frame.origin, columns)
        return self.model.padded(table, 0)


@r_arguments
def hatvalues(fit: AnyFit) -> Vector:
    """The leverage of each row.

    >>> hatvalues(lm("dist ~ speed", data("cars"))).head(3)
             1          2          3
    0.11486131 0.11486131 0.07150365
    """
    influence = Influence(fit, "hatvalues")
    return influence.vector(influence.hat.copy(), fill=0)


@r_arguments
@quietly
def rstandard(fit: AnyFit, *, type: str = "deviance") -> Vector:
    """Residuals over their standard errors or, with `type="predictive"`, leave-one-out residuals.

    `type="pearson"` standardises Pearson's residuals, where those are not the deviance residuals.

    >>> rstandard(lm("dist ~ speed", data("cars"))).head(3)
             1          2          3
     0.2660415  0.8189327 -0.4013462
    """
    influence = Influence(fit, "rstandard")
    kind = choose("type", type, ["sd.1", "deviance", "pearson", "predictive"])
    if kind == "predictive":
        model_of(fit, 'With type="predictive", rstandard', LeastSquares)
        return influence.vector(influence.residuals / influence.room)
    is_pearson = kind == "pearson"
    return influence.vector(
        influence.standardised_pearson if is_pearson else influence.standardised
    )


@r_arguments
@quietly
def rstudent(fit: AnyFit) -> Vector:
    """Residuals over their standard errors, with sigma estimated without the row itself.

    >>> int(rstudent(lm("dist ~ speed", data("cars"))).idxmax())
    49
    """
    influence = Influence(fit, "rstudent")
    return influence.vector(influence.studentised)


@r_arguments
@quietly
def cooks_distance(fit: AnyFit) -> Vector:
    """How far leaving out each row would move all the fitted values.

    >>> show(cooks_distance(lm("dist ~ speed", data("cars"))).max())
    [1] 0.3403959
    """
    influence = Influence(fit, "cooks_distance")
    return influence.vector(influence.cooks)


@r_arguments
@quietly
def dffits(fit: AnyFit) -> Vector:
    """How far leaving out each row would move its own fitted value, in standard errors.

    >>> int(dffits(lm("dist ~ speed", data("cars"))).idxmax())
    49
    """
    influence = Influence(fit, "dffits")
    return influence.vector(influence.dffits)


@r_arguments
@quietly
def covratio(fit: AnyFit) -> Vector:
    """The factor by which leaving out each row would change the determinant of vcov(fit).

    >>> int(covratio(lm("dist ~ speed", data("cars"))).idxmin())
    23
    """
    influence = Influence(fit, "covratio")
    return influence.vector(influence.covratio)


@r_arguments
@quietly
def dfbeta(fit: AnyFit) -> Table:
    """Each coefficient less what it would be without each row.

    >>> dfbeta(lm("dist ~ speed", data("cars"))).head(1)
      (Intercept)       speed
    1   0.6442855 -0.03618868
    """
    influence = Influence(fit, "dfbeta")
    return influence.table(influence.dfbeta(scaled=False), influence.model.kept_names)


@r_arguments
@quietly
def dfbetas(fit: AnyFit) -> Table:
    """As dfbeta(), in standard errors.

    >>> dfbetas(lm("dist ~ speed", data("cars"))).head(1)
      (Intercept)       speed
    1  0.09440188 -0.08624563
    """
    influence = Influence(fit, "dfbetas")
    return influence.table(influence.dfbeta(scaled=True), influence.model.kept_names)


@r_arguments
def weighted_residuals(fit: AnyFit, drop0: bool = True) -> Vector:
    """Residuals times the root of their weights; without rows of weight zero, unless `drop0=False`.

    >>> weighted_residuals(lm("dist ~ speed", data("cars"), weights="1 / speed")).head(2)
            1         2
    0.2177641 4.2177641
    """
    influence = Influence(fit, "weighted_residuals")
    if drop0:
        return influence.vector(influence.residuals.copy())
    model = influence.model
    return named(model.padded(model.by_row(model.deviance_residuals.copy())), "resid")
