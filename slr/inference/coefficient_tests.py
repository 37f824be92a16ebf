"""The table of coefficients under any covariance."""

import math
from collections.abc import Mapping

import numpy as np

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.errors import SlrError, listing
from slr.fits.capabilities import OneResponse
from slr.fits.fit import AnyFit, model_of
from slr.fits.wald import coefficient_columns, coefficient_tests, wald_bounds
from slr.inference.covariances import (
    Errors,
    get_formula_cluster_df,
    matrix_for,
    uncertainty_of,
)
from slr.inference.intervals import Picks, interval_table, picked_by
from slr.printing.cells import label_texts
from slr.printing.statistics import statistics_lines, table_digits
from slr.results.anova_table import TestTable
from slr.results.containers import DataTable, Table
from slr.results.forms import TidyOptions, tidy_coefficients


class CoefficientTests(TestTable):
    """What coeftest() gives. `attrs["df"]` has the degrees of freedom."""

    def lines(self, digits: int | None = None) -> list[str]:
        names = label_texts(self.columns)
        is_whole = names[:2] == ["Estimate", "Std. Error"] and len(names) == 4 and not self.empty
        if not (is_whole and self._has_own_p_values()):
            return super().lines(digits)
        body = statistics_lines(
            label_texts(self.index), names, self.to_numpy(float), "eetp", table_digits(digits, 2)
        )
        return ["", f"{names[2][0]} test of coefficients:", "", *body, ""]

    def bounds(self, level: float) -> Array:
        if list(self.columns[:2]) != ["Estimate", "Std. Error"]:
            raise SlrError(
                "Intervals need the columns 'Estimate' and 'Std. Error' of coeftest(), but the"
                f" table has {listing(self.columns)}. Pass the unmodified result."
            )
        estimates, errors = self.to_numpy(float).T[:2]
        bounds = wald_bounds(estimates, errors, level, self.attrs["df"])
        return np.where(np.isnan(estimates)[:, None], np.nan, bounds)

    def intervals(self, parm: Picks | None, level: float) -> Table:
        picked = picked_by("parm", parm, list(self.index))
        return interval_table(self.bounds(level)[picked], list(self.index[picked]), level)

    def tidy(self, options: TidyOptions) -> DataTable:
        return tidy_coefficients(self, options, self.bounds)


@r_arguments
def coeftest(
    fit: AnyFit, vcov: Errors | None = None, df: float | None = None, **options: object
) -> CoefficientTests:
    """The table of coefficients, with the covariance `vcov`, which is as in summary().

    `options` go to a `vcov` function. A matrix or function keeps R's degrees of freedom, even if
    it is clustered. `df=math.inf` gives z tests.

    >>> coeftest(lm("dist ~ speed", data("cars")), vcov=vcovHC, type="HC1")["Std. Error"]
    (Intercept)       speed
       5.656150    0.406902
    """
    return _tests(fit, vcov, df, options, "coeftest")


@r_arguments
def coefci(
    fit: AnyFit,
    parm: Picks | None = None,
    level: float = 0.95,
    vcov: Errors | None = None,
    df: float | None = None,
    **options: object,
) -> Table:
    """The Wald intervals that go with coeftest(). `parm` names coefficients, or counts from 1.

    >>> coefci(lm("dist ~ speed", data("cars")), "speed", vcov=vcovHC, type="HC1")
             2.5 %  97.5 %
    speed 3.114278 4.75054
    """
    return _tests(fit, vcov, df, options, "coefci").intervals(parm, level)


def _tests(
    fit: AnyFit,
    vcov: Errors | None,
    df: float | None,
    options: Mapping[str, object],
    verb: str,
) -> CoefficientTests:
    model = model_of(fit, verb, OneResponse)
    matrix = matrix_for(fit, vcov, options, verb)
    robust = uncertainty_of(fit, matrix, verb)
    if df is None:
        df = get_formula_cluster_df(vcov, robust) or model.coeftest_df
    elif df <= 0:
        df = math.inf
    tests, names = (
        coefficient_tests(model.estimates, (robust or model).errors, df),
        model.kept_names,
    )
    if matrix is None or np.shape(matrix)[0] > model.rank:
        tests, names = model.spread(tests), model.names
    table = CoefficientTests(tests, names, coefficient_columns(df))
    table.attrs["df"] = df
    return table.tested()
