"""The Breusch-Godfrey test: the residuals, regressed on the fit's columns and on their own past."""

import functools
import math

import numpy as np
import scipy

from slr.arguments import OwnMethods, method_of
from slr.arrays import Array, Rows
from slr.errors import SlrError, choose
from slr.fits.capabilities import LeastSquares
from slr.fits.wald import coefficient_columns, coefficient_tests
from slr.inference.coefficient_tests import CoefficientTests
from slr.inference.time_order import select_rows_in_time_order
from slr.inference.variance import check_has_residuals
from slr.results.containers import Table, Vector
from slr.results.htest import TestResult


class SerialCorrelationTest(TestResult, OwnMethods):
    """What bgtest() gives. `coefficients` and `vcov` are those of the auxiliary regression."""

    coefficients: Vector
    vcov: Table


@method_of("coeftest", SerialCorrelationTest)
def _auxiliary_tests(fit: SerialCorrelationTest) -> CoefficientTests:
    df = fit.parameter.get("df2", math.inf)
    tests = coefficient_tests(fit.coefficients.to_numpy(), np.sqrt(np.diag(fit.vcov)), df)
    table = CoefficientTests(tests, fit.coefficients.index, coefficient_columns(df))
    table.attrs["df"] = df
    return table.tested()


@method_of("coef", SerialCorrelationTest)
def _auxiliary_estimates(fit: SerialCorrelationTest) -> Vector:
    return fit.coefficients


@method_of("vcov", SerialCorrelationTest)
def _auxiliary_covariance(fit: SerialCorrelationTest) -> Table:
    return fit.vcov


def breusch_godfrey(
    model: LeastSquares,
    name: str,
    order: int,
    order_by: object,
    type: str,
    fill: float | None,
    data: object,
) -> SerialCorrelationTest:
    type, fill = choose("type", type, ["Chisq", "F"]), math.nan if fill is None else float(fill)
    if math.isinf(fill):
        raise SlrError(f"fill must be a number or NA, not {fill!r}.")
    is_filled = not math.isnan(fill)
    order = _checked_order(order, (model.df_residual - 1) // (1 if is_filled else 2))
    check_has_residuals(model)
    time_order = select_rows_in_time_order(model, order_by, data, "bgtest")
    in_time = np.arange(model.frame.row_count)[time_order]
    # The rows stay where they are, and each looks up the weighted residuals that came before it.
    times = np.zeros(model.frame.row_count, dtype=int)
    times[in_time] = np.arange(len(in_time))
    past = np.append(np.full(order, fill if is_filled else 0.0), model.pearson_residuals[in_time])
    weights = model.prior_weights
    roots = None if weights is None else np.sqrt(np.where(weights > 0, weights, 1))

    def lagged(lag: int, rows: Rows) -> Array:
        values: Array = past[order - lag :][times[rows]]
        return values if roots is None else values / roots[rows]

    skipped = 0 if is_filled else order
    if skipped:
        weights = (times >= skipped) * (1.0 if weights is None else weights)
    lags = range(1, order + 1)
    regressors = model.regressors(weights).followed_by([functools.partial(lagged, k) for k in lags])
    fit, n = regressors.fit(model.working_residuals), len(in_time) - skipped
    triangle, df = fit.triangle, n - fit.triangle.rank
    if sum(j >= len(model.names) for j in triangle.kept) < order:
        raise SlrError("The lagged residuals depend on the fit's columns. Try a lower order.")
    effects = fit.effects.copy()
    effects[0] += triangle.r[0, 0] * fit.response_shift
    ratio = (math.hypot(*effects.tolist()) / fit.residual_length) ** 2
    if type == "F":
        statistic, parameter = ratio * df / order, {"df1": order, "df2": df}
        p = scipy.special.fdtrc(order, df, statistic)
    else:
        statistic, parameter = n * ratio / (1 + ratio), {"df": order}
        p = scipy.special.chdtrc(order, statistic)
    names = [*model.names, *(f"lag(resid)_{k}" for k in lags)]
    covariance = fit.spread(fit.covariance(fit.residual_length / math.sqrt(df)), math.nan)
    values = {
        "statistic": {"LM test": statistic},
        "parameter": parameter,
        "method": f"Breusch-Godfrey test for serial correlation of order up to {order}",
        "p.value": float(p),
        "data.name": name,
        "coefficients": Vector(fit.spread(fit.coefficients, math.nan), names),
        "vcov": Table(fit.spread(covariance.T, math.nan), names, names),
    }
    return SerialCorrelationTest(values)


def _checked_order(order: int, most: int) -> int:
    if most < 1:
        raise SlrError("The fit has too few residual degrees of freedom for the test.")
    if not (1 <= order <= most and order % 1 == 0):
        raise SlrError(
            f"order, the longest lag, must be one whole number from 1 to {most} for this fit, not"
            f" {order!r}."
        )
    return int(order)
