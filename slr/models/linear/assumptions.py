"""The tests of least squares' assumptions that also take a formula, and so may call lm()."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Unpack

from slr.arguments import r_arguments
from slr.columns.source import Data
from slr.design.row_arguments import RowValues
from slr.fits.capabilities import LeastSquares
from slr.fits.fit import AnyFit, Fit, model_of
from slr.inference.durbin_watson import durbin_watson
from slr.inference.reset import ramsey_reset
from slr.inference.serial_correlation import SerialCorrelationTest, breusch_godfrey
from slr.inference.variance import breusch_pagan
from slr.models.linear.lm import lm
from slr.plots.box_cox import Profile, box_cox
from slr.plots.style import Graphics
from slr.results.htest import TestResult
from slr.syntax.caller import written_as
from slr.syntax.formula import Formula
from slr.verbs.update import update

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _subject(given: object, data: Data | None, verb: str) -> tuple[LeastSquares, str]:
    """The model to test, and what to call it."""
    if isinstance(given, str | Formula):
        model = model_of(lm(given, data), verb, LeastSquares)
        return model, model.request.formula.text
    return model_of(given, verb, LeastSquares), written_as(fit=given)[0]


@r_arguments
def bptest(
    fit: AnyFit | str | Formula,
    varformula: str | Formula | None = None,
    studentize: bool = True,
    data: Data | None = None,
) -> TestResult:
    """Breusch and Pagan's test that the variance is free of the predictors, or of `varformula`.

    >>> show(bptest(lm("dist ~ speed", data("cars"))).p_value, digits=4)
    [1] 0.07297
    """
    return breusch_pagan(*_subject(fit, data, "bptest"), varformula, studentize, data)


@r_arguments
def dwtest(
    fit: AnyFit | str | Formula,
    order_by: RowValues | None = None,
    alternative: str = "greater",
    *,
    exact: bool | None = None,
    data: Data | None = None,
) -> TestResult:
    """Test that successive errors are uncorrelated, in the order of the rows or of `order_by`.

    The p-value is exact below 100 rows, and on request up to 2,000; otherwise it is the normal
    approximation. A weighted fit is tested on its weighted residuals. An unsorted time index is
    an error unless `order_by` is given.

    >>> show(dwtest(lm("dist ~ speed", data("cars"))).p_value, digits=4)
    [1] 0.09522
    """
    return durbin_watson(*_subject(fit, data, "dwtest"), order_by, alternative, exact, data)


@r_arguments
def bgtest(
    fit: AnyFit | str | Formula,
    order: int = 1,
    order_by: RowValues | None = None,
    type: str = "Chisq",
    data: Data | None = None,
    fill: float | None = 0,
) -> SerialCorrelationTest:
    """Breusch and Godfrey's test that errors are uncorrelated with the `order` before them.

    `type` is "Chisq" or "F". `fill` stands for the residuals before the first; with NA, the rows
    that would need it are left out. coeftest() of the result shows the auxiliary regression.
    `order_by` is as in dwtest().

    >>> show(bgtest(lm("dist ~ speed", data("cars")), order=2).p_value, digits=4)
    [1] 0.2485
    """
    return breusch_godfrey(*_subject(fit, data, "bgtest"), order, order_by, type, fill, data)


@r_arguments
def resettest(
    fit: AnyFit | str | Formula,
    power: int | Iterable[int] = (2, 3),
    type: str = "fitted",
    data: Data | None = None,
) -> TestResult:
    """Ramsey's test that powers of the fitted values add nothing to the fit.

    With `type="regressor"` the powers are of each numeric predictor, and with "princomp" of their
    first principal component. A power that the fit can already reproduce does not count.

    >>> show(resettest(lm("dist ~ speed", data("cars"))).p_value, digits=3)
    [1] 0.222
    """
    return ramsey_reset(*_subject(fit, data, "resettest"), power, type, data)


@r_arguments
def boxcox(
    fit: AnyFit | str | Formula,
    lambda_: Iterable[float] | None = None,
    plotit: bool = True,
    interp: bool | None = None,
    *,
    data: Data | None = None,
    ax: Axes | None = None,
    **style: Unpack[Graphics],
) -> Profile:
    """The log-likelihood `y` at each power `x` of the response, by default from -2 to 2.

    With `plotit`, it is interpolated to 100 points and drawn, with its 95% interval, on the
    result's `ax`. `data` goes with a formula; given a fit, it is fitted again to that data.

    >>> b = boxcox(lm("dist ~ speed", data("cars")), plotit=False)
    >>> show(b.x[b.y.argmax()])
    [1] 0.4
    """
    if data is not None and isinstance(fit, Fit):
        fit = update(fit, data=data)
    return box_cox(_subject(fit, data, "boxcox")[0], lambda_, plotit, interp, ax, style)
