"""Results as plain data frames, with the column names of R's broom package."""

from slr.arguments import r_arguments
from slr.errors import SlrError, refuse_given
from slr.fits.capabilities import OneResponse
from slr.fits.fit import AnyFit, Fit, behind, model_of
from slr.fits.model import Model
from slr.inference.covariances import Errors, uncertainty_of
from slr.results.containers import DataTable, make_result_table
from slr.results.forms import HasTidyForm, TidyOptions
from slr.results.htest import TestResult


@r_arguments
def tidy(
    x: AnyFit | HasTidyForm,
    conf_int: bool = False,
    conf_level: float | None = None,
    exponentiate: bool = False,
    *,
    vcov: Errors | None = None,
) -> DataTable:
    """A row for each term of a fit, ANOVA table, coeftest() or TukeyHSD(); one row for a test.

    `vcov` asks for a fit's coefficients with robust errors, as in summary().

    >>> tidy(lm("dist ~ speed", data("cars")))
             term   estimate std.error statistic      p.value
    1 (Intercept) -17.579095 6.7584402 -2.601058 1.231882e-02
    2       speed   3.932409 0.4155128  9.463990 1.489836e-12
    """
    result, options = behind(x), TidyOptions(conf_int, conf_level, exponentiate)
    if not isinstance(x, Fit):
        refuse_given("it is for a fit", vcov=vcov)
    elif robust := uncertainty_of(x, vcov, "tidy"):
        return model_of(x, "tidy", OneResponse).tidy_coefficients(options, robust)
    if isinstance(result, HasTidyForm):
        return result.tidy(options)
    if isinstance(result, Model):
        raise result.refusal("tidy")
    raise SlrError(f"tidy() needs a fit, a table of tests or a test, not a {type(x).__name__}.")


@r_arguments
def glance(fit: AnyFit | TestResult) -> DataTable:
    """One row of figures about a whole fit.

    >>> glance(lm("dist ~ speed", data("cars")))[["r.squared", "AIC", "nobs"]]
      r.squared      AIC nobs
    1 0.6510794 419.1569   50
    """
    if isinstance(fit, TestResult):
        return fit.tidy(TidyOptions())
    return make_result_table(model_of(fit, "glance", OneResponse).figures(), 1)
