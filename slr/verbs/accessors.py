"""The small verbs that take one thing from a fit."""

import math
from typing import Literal, overload

from slr.arguments import OwnMethods, r_arguments
from slr.arrays import Array
from slr.errors import choose, refuse_given
from slr.fits.fit import AnyFit, model_of
from slr.fits.model import Model
from slr.fits.wald import wald_bounds
from slr.inference.coefficient_tests import CoefficientTests
from slr.inference.covariances import Errors, uncertainty_of
from slr.inference.intervals import Picks, coefficient_intervals
from slr.inference.summary_table import Summary
from slr.results.containers import Table, Vector
from slr.results.unlabeled import named


@overload
def coef(fit: Summary, complete: bool | None = None) -> Table: ...
@overload
def coef(fit: AnyFit, complete: bool | None = None) -> Vector: ...
@overload
def coef(fit: OwnMethods, *arguments: object, **options: object) -> Vector | Table: ...
@r_arguments  # type: ignore[misc]
def coef(fit: AnyFit | Summary, complete: bool | None = None) -> Vector | Table:
    """The coefficients of a fit, or the table of them in a summary. Also named `coefficients`.

    `complete=False` leaves out those that are NA, which is the default for aov().

    >>> coef(lm("mpg ~ wt", data("mtcars")))["wt"].round(4).item()
    -5.3445
    """
    if isinstance(fit, Summary):
        return fit.coefficients
    model = model_of(fit, "coef", Model)
    is_complete = model.lists_aliased if complete is None else complete
    return model.coefficients() if is_complete else model.coefficients().dropna()


@overload
def residuals(fit: AnyFit, type: Literal["partial"]) -> Table: ...
@overload
def residuals(fit: AnyFit, type: str | None = None) -> Vector: ...
@r_arguments
def residuals(fit: AnyFit, type: str | None = None) -> Vector | Table:
    """The residuals: by default observed minus fitted, or for glm() the deviance residuals.

    `type` is "response", "working", "pearson", "deviance" or "partial". The last has a column for
    each term, with that term's effect added back. Also named `resid`.

    >>> resid(lm("dist ~ speed", data("cars"))).head(3)
            1         2         3
     3.849460 11.849460 -5.947766
    """
    model = model_of(fit, "residuals", Model)
    kinds = ["working", "response", "deviance", "pearson", "partial"]
    kind = choose("type", type or model.default_residuals, kinds)
    if kind == "partial":
        model.frame.require_rows()
    return model.frame.place.lazily(lambda: named(model.padded(model.residuals(kind)), "resid"))


@r_arguments
def fitted(fit: AnyFit) -> Vector:
    """The fitted values. Also named `fitted_values`.

    >>> fitted(lm("dist ~ speed", data("cars"))).head(3)
            1         2         3
    -1.849460 -1.849460  9.947766
    """
    model = model_of(fit, "fitted", Model)
    return model.frame.place.lazily(lambda: named(model.padded(model.fitted()), "fitted"))


@r_arguments
def nobs(fit: AnyFit) -> int:
    """The number of rows used, not counting those of weight zero.

    >>> nobs(lm("Ozone ~ Wind", data("airquality")))
    116
    """
    return model_of(fit, "nobs", Model).observation_count


@r_arguments
def df_residual(fit: AnyFit) -> int:
    """The residual degrees of freedom.

    >>> df_residual(lm("dist ~ speed", data("cars")))
    48
    """
    return model_of(fit, "df_residual", Model).df_residual


@r_arguments
def sigma(fit: AnyFit) -> float:
    """The residual standard error.

    >>> show(sigma(lm("dist ~ speed", data("cars"))))
    [1] 15.37959
    """
    return model_of(fit, "sigma", Model).sigma()


@r_arguments
def deviance(fit: AnyFit) -> float:
    """The residual deviance: for lm(), the residual sum of squares, weighted if the fit is.

    >>> show(deviance(lm("dist ~ speed", data("cars"))))
    [1] 11353.52
    """
    return model_of(fit, "deviance", Model).deviance()


@overload
def vcov(fit: AnyFit | Summary, complete: bool | None = None) -> Table: ...
@overload
def vcov(fit: OwnMethods, *arguments: object, **options: object) -> Table: ...
@r_arguments  # type: ignore[misc]
def vcov(fit: AnyFit | Summary, complete: bool | None = None) -> Table:
    """The covariance matrix of the coefficients.

    >>> vcov(lm("dist ~ speed", data("cars")))
                (Intercept)      speed
    (Intercept)   45.676514 -2.6588234
    speed         -2.658823  0.1726509
    """
    if isinstance(fit, Summary):
        return fit.covariance(complete is not False)
    model = model_of(fit, "vcov", Model)
    is_complete = model.lists_aliased if complete is None else complete
    return model.square_table(model.covariance(), is_complete)


@overload
def confint(
    fit: AnyFit | CoefficientTests,
    parm: Picks | None = None,
    level: float = 0.95,
    *,
    vcov: Errors | None = None,
) -> Table: ...
@overload
def confint(fit: OwnMethods, *arguments: object, **options: object) -> Table: ...
@r_arguments  # type: ignore[misc]
def confint(
    fit: AnyFit | CoefficientTests,
    parm: Picks | None = None,
    level: float = 0.95,
    *,
    vcov: Errors | None = None,
) -> Table:
    """Confidence intervals for the coefficients, or those that `parm` names or counts from 1.

    For glm() they come from the profile of the deviance, and a single one is a vector, as in R.
    `vcov` asks for Wald intervals from robust errors, as in summary().

    >>> confint(lm("dist ~ speed", data("cars")), "speed", level=0.9)
               5 %     95 %
    speed 3.235501 4.629317
    """
    if isinstance(fit, CoefficientTests):
        refuse_given("coeftest() has already chosen the covariance", vcov=vcov)
        return fit.intervals(parm, level)
    model = model_of(fit, "confint", Model)
    robust = uncertainty_of(fit, vcov, "confint")
    table = coefficient_intervals(model, parm, level, (robust or model).intervals)
    return (
        table.iloc[0].rename(None)
        if len(table) == 1 and model.has_lone_interval_as_vector
        else table
    )


@r_arguments
def confint_default(fit: AnyFit, parm: Picks | None = None, level: float = 0.95) -> Table:
    """Wald intervals: each estimate, give or take a normal quantile times its standard error.

    >>> confint_default(glm("am ~ wt", binomial, data("mtcars")), "wt")
           2.5 %    97.5 %
    wt -6.839293 -1.208647
    """
    model = model_of(fit, "confint_default", Model)

    def bounds(level: float, picked: Array) -> Array:
        return wald_bounds(model.estimates[picked], model.errors[picked], level, math.inf)

    return coefficient_intervals(model, parm, level, bounds)


coefficients, resid, fitted_values = coef, residuals, fitted
