"""lm(): from a formula and data to a fit."""

from collections.abc import Mapping
from typing import cast

from slr.arguments import r_arguments
from slr.columns.source import Data
from slr.design.row_arguments import RowValues
from slr.expressions.lookup import Lookup
from slr.fits.fit import AnyFit, behind, model_of
from slr.fits.request import NaAction, Request, new_request
from slr.inference.covariances import Errors, uncertainty_of
from slr.models.linear.fit import LeastSquaresFit, fit_least_squares
from slr.models.linear.model import LinearModel
from slr.models.linear.multiple import MultipleModel
from slr.models.linear.summary import LinearSummary
from slr.syntax.formula import Formula
from slr.syntax.site import Env


class LinearFit(LeastSquaresFit[LinearSummary]):
    """The result of lm(). Its fields are R's: see `names(fit)`.

    For several responses, a field that is a vector has a column for each, and summary() gives a
    summary for each.
    """

    @classmethod
    def _of(cls, request: Request, lookup: Lookup) -> LinearFit:
        models = fit_least_squares(request, lookup, LinearModel)
        return cls(models[0] if len(models) == 1 else MultipleModel(models))

    @r_arguments
    def summary(self, correlation: bool = False, *, vcov: Errors | None = None) -> LinearSummary:
        """As `summary(fit)`."""
        return summary_lm(self, correlation, vcov=vcov)


@r_arguments
def lm(
    formula: str | Formula | Data,
    data: Data | None = None,
    subset: RowValues | None = None,
    weights: RowValues | None = None,
    na_action: NaAction | None = None,
    *,
    x: bool | None = None,
    y: bool | None = None,
    singular_ok: bool | None = None,
    contrasts: Mapping[str, object] | None = None,
    offset: RowValues | None = None,
    tol: float | None = None,
    env: Env | None = None,
) -> LinearFit:
    """Fit a linear model by least squares.

    Names in the formula are looked up in `data` (any data frame, or a dict), then among the
    caller's variables, or in `env` if it is given. `subset`, `weights` and `offset` are R
    expressions in quotes, or arrays. `na_action` is `na_omit` (the default), `na_exclude` or
    `na_fail`. A column of which less than `tol` (1e-7) is independent of earlier ones gets NA.

    >>> coef(lm("dist ~ speed", data=data("cars")))
    (Intercept)       speed
     -17.579095    3.932409
    """
    return LinearFit._of(*new_request(lm, locals()))


@r_arguments
def summary_lm(
    fit: AnyFit, correlation: bool = False, *, vcov: Errors | None = None
) -> LinearSummary:
    """The regression summary of a fit, also of one made by aov().

    >>> show(summary_lm(aov("weight ~ group", data("PlantGrowth"))).r_squared)
    [1] 0.2641483
    """
    robust = uncertainty_of(fit, vcov, "summary")
    if isinstance(several := behind(fit), MultipleModel):
        # Types cannot tell from a formula's text that it has several responses.
        return cast(LinearSummary, several.summaries(correlation))
    model = model_of(fit, "summary_lm", LinearModel)
    model.warn_if_perfect()
    return LinearSummary(model, correlation, robust=robust)
