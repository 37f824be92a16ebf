"""Tests of constant variance."""

import numpy as np
import scipy

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.columns.source import Data
from slr.design.coding import Design
from slr.design.frame import ModelData
from slr.errors import SlrError
from slr.expressions.lookup import Lookup
from slr.fits.capabilities import LeastSquares
from slr.fits.fit import AnyFit, model_of
from slr.fits.regression import Regressors
from slr.inference.row_values import check_own_data, row_values
from slr.printing.numbers import format_number, format_p_values
from slr.printing.statistics import table_digits
from slr.results.htest import TestResult
from slr.results.records import Fields
from slr.syntax.deparse import deparse
from slr.syntax.formula import Formula, one_sided
from slr.syntax.terms import terms_of


def _variance_regressors(model: LeastSquares, formula: str | Formula, data: object) -> Regressors:
    terms, lookup = terms_of(one_sided(formula)), Lookup(None, {})
    values = row_values(model, formula, "The variance formula", data)
    lookup.inputs = dict(zip(terms.variables, values))
    if not terms.terms:
        raise SlrError("The variance formula has no terms.")
    frame = ModelData(terms, lookup, {}, "na.fail")
    return Regressors.of(frame, Design(frame, None), _counted(model))


def check_has_residuals(model: LeastSquares) -> None:
    if model.residual_length == 0:
        raise SlrError("The fit is perfect, so there are no residuals to test.")


def _relative_squares(model: LeastSquares) -> Array:
    """The squares of the weighted residuals, over their mean."""
    check_has_residuals(model)
    squares = np.square(model.working_residuals / model.residual_length) * model.observation_count
    return np.asarray(squares if model.frame.weights is None else squares * model.frame.weights)


def _counted(model: LeastSquares) -> Array | None:
    """Weights that only leave out the rows that the fit leaves out."""
    return None if model.frame.weights is None else np.sign(model.frame.weights)


def breusch_pagan(
    model: LeastSquares, name: str, varformula: str | Formula | None, studentize: bool, data: object
) -> TestResult:
    counted, excess = _counted(model), _relative_squares(model) - 1
    if varformula is None:
        check_own_data(model, data)
        regressors = model.regressors(counted)
    else:
        regressors = _variance_regressors(model, varformula, data)
    effects = regressors.effects(excess)
    df = len(effects) + regressors.intercept - 1
    if df < 1:
        raise SlrError("The test needs an intercept and a predictor, or two predictors.")
    spread = np.average(excess * excess, weights=counted) if studentize else 2
    statistic = float(effects @ effects / spread)
    values = {
        "statistic": {"BP": statistic},
        "parameter": {"df": df},
        "method": ("studentized " if studentize else "") + "Breusch-Pagan test",
        "p.value": float(scipy.special.chdtrc(df, statistic)),
        "data.name": name,
    }
    return TestResult(values)


class VarianceTest(Fields[object]):
    formula: Formula
    formula_name: str
    ChiSquare: float
    Df: int
    p: float
    test: str

    def lines(self, digits: int | None = None) -> list[str]:
        p = format_p_values([self.p], table_digits(digits, 2))[0]
        return [
            f"{self.test} ",
            f"Variance formula: ~ {deparse(self.formula.right)} ",
            f"Chisquare = {format_number(self.ChiSquare, digits)}, Df = {self.Df}, p = {p}",
        ]


@r_arguments
def ncvTest(
    fit: AnyFit, var_formula: str | Formula | None = None, *, data: Data | None = None
) -> VarianceTest:
    """The score test that the variance does not depend on the fitted values, or on `var_formula`.

    >>> ncvTest(lm("dist ~ speed", data("cars")))
    Non-constant Variance Score Test
    Variance formula: ~ fitted.values
    Chisquare = 4.650233, Df = 1, p = 0.031049
    """
    model = model_of(fit, "ncvTest", LeastSquares)
    squares = _relative_squares(model)
    if var_formula is None:
        check_own_data(model, data)
        regressors = Regressors.line(model.linear_predictor, _counted(model))
    else:
        regressors = _variance_regressors(model, var_formula, data)
    effects = regressors.effects(squares)
    if not len(effects):
        raise SlrError(
            "The variance has nothing to depend on: the fitted values or variables are constant."
        )
    statistic = float(effects @ effects / 2)
    values = {
        "formula": one_sided(var_formula or "fitted.values"),
        "formula.name": "Variance",
        "ChiSquare": statistic,
        "Df": len(effects),
    }
    return VarianceTest(
        {
            **values,
            "p": float(scipy.special.chdtrc(len(effects), statistic)),
            "test": "Non-constant Variance Score Test",
        }
    )
