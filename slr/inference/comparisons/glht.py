"""General linear hypotheses, with simultaneous tests and intervals."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from slr.arguments import method_of, r_arguments
from slr.errors import SlrError, choose, listing, refuse_given
from slr.fits.capabilities import LeastSquares, OneResponse
from slr.fits.fit import AnyFit, model_of
from slr.inference.comparisons.functions import LinearFunctions
from slr.inference.comparisons.glht_results import (
    ALTERNATIVES,
    GeneralHypotheses,
    GlobalTest,
    SimultaneousIntervals,
    SimultaneousTests,
)
from slr.inference.comparisons.hypotheses import LevelComparisons, hypotheses_for
from slr.inference.comparisons.simultaneous import check_residual_df
from slr.inference.covariances import Errors, resolve_covariance
from slr.results.containers import Table, Vector
from slr.results.htest import alternative_of
from slr.stats.multiplicity import METHODS

_SIDES = {name: side for side, name in ALTERNATIVES.items()}


class HypothesisTest(NamedTuple):
    """What adjusted(), univariate(), Ftest() and Chisqtest() give, for summary()."""

    type: str


@r_arguments
def glht(
    fit: AnyFit,
    linfct: LevelComparisons | ArrayLike | Mapping[str, ArrayLike] | None = None,
    alternative: str | None = None,
    rhs: ArrayLike | None = None,
    *,
    vcov: Errors | None = None,
    df: float | None = None,
) -> GeneralHypotheses:
    """Linear hypotheses, for summary(), confint(), cld() and plot() to treat as one family.

    `linfct` is mcp(), equations such as "x1 - x2 = 0", or a matrix with a column for each
    coefficient; by default, the coefficients. `vcov` is as in summary() of the fit.

    >>> coef(glht(aov("breaks ~ tension", data("warpbreaks")), mcp(tension="Tukey")))
         M - L      H - L      H - M
    -10.000000 -14.722222  -4.722222
    """
    model = model_of(fit, "glht", OneResponse)
    check_residual_df(model.test_df)
    stated = hypotheses_for(model, linfct)
    side = _SIDES[alternative_of(alternative or "two.sided")]
    if stated.rhs is not None:
        refuse_given("the equations have their own right sides", rhs=rhs)
        if alternative and side != stated.side:
            raise SlrError('The equations set the alternative: >= for "less", <= for "greater".')
        rhs, side = stated.rhs, stated.side or 0
    constants = np.ravel(0 if rhs is None else rhs)
    if len(constants) not in (1, len(stated.names)) or constants.dtype.kind not in "fiu":
        raise SlrError(f"rhs needs one number, or one for each of {len(stated.names)} hypotheses.")
    robust = resolve_covariance(fit, vcov, "glht")
    functions = LinearFunctions.of(model, stated.rows, robust)
    if stated.weights is not None:
        functions = functions.combined(stated.weights)
    if unknown := [name for name, known in zip(stated.names, functions.is_estimable) if not known]:
        raise SlrError(
            f"The fit has NA coefficients, and cannot estimate {listing(unknown)}. Leave those out,"
            " or use emmeans()."
        )
    if df is None and robust:
        df = robust.cluster_df
    if df is None:
        df = model.test_df if isinstance(model, LeastSquares) else 0
    if not df >= 0:
        raise SlrError(f"df must be positive, or 0 for z tests, not {df!r}.")
    stated = stated._replace(rhs=constants + np.zeros(len(functions)), side=side)
    return GeneralHypotheses(stated, functions, df, model)


@r_arguments
def adjusted(type: str = "single-step") -> HypothesisTest:
    """For summary() of glht(): p-values from the joint distribution, or a method of p_adjust().

    >>> tests = glht(aov("breaks ~ tension", data("warpbreaks")), mcp(tension="Dunnett"))
    >>> summary(tests, test=adjusted("holm")).test.pvalues
          M - L       H - L
    0.014716963 0.001001721
    """
    return HypothesisTest(choose("type", type, ["single-step", *METHODS]))


@r_arguments
def univariate() -> HypothesisTest:
    """For summary() of glht(): p-values with no adjustment.

    >>> summary(glht(lm("dist ~ speed", data("cars"))), test=univariate()).test.type
    'univariate'
    """
    return HypothesisTest("univariate")


@r_arguments
def Ftest() -> HypothesisTest:
    """For summary() of glht(): one F test of all the hypotheses.

    >>> show(summary(glht(lm("dist ~ speed", data("cars")), "speed = 0"), Ftest()).test.fstat)
    [1] 89.56711
    """
    return HypothesisTest("F")


@r_arguments
def Chisqtest() -> HypothesisTest:
    """For summary() of glht(): one chi-squared test of all the hypotheses.

    >>> show(summary(glht(lm("dist ~ speed", data("cars")), "speed = 0"), Chisqtest()).test.SSH)
    [1] 89.56711
    """
    return HypothesisTest("Chisq")


@r_arguments
def univariate_calpha() -> HypothesisTest:
    """For confint() of glht(): intervals with no adjustment.

    >>> slope = glht(lm("dist ~ speed", data("cars")))
    >>> show(confint(slope, calpha=univariate_calpha()).confint.attrs["calpha"])
    [1] 2.010635
    """
    return univariate()


@method_of("summary", GeneralHypotheses)
def _summary(x: GeneralHypotheses, test: HypothesisTest | None = None) -> GeneralHypotheses:
    if not isinstance(test, HypothesisTest | None):
        raise SlrError('test must be such as adjusted("holm"), univariate() or Ftest().')
    type = test.type if test else "single-step"
    return GlobalTest(x, type) if type in ("F", "Chisq") else SimultaneousTests(x, type)


@method_of("confint", GeneralHypotheses)
def _confint(
    fit: GeneralHypotheses, *, level: float = 0.95, calpha: HypothesisTest | float | None = None
) -> SimultaneousIntervals:
    if calpha == univariate():
        return SimultaneousIntervals(fit, level, fit.family("none").multipliers(level).item(0))
    if calpha is not None and not (isinstance(calpha, int | float) and calpha > 0):
        raise SlrError("calpha must be univariate_calpha(), or a positive number.")
    return SimultaneousIntervals(fit, level, calpha)


@method_of("coef", GeneralHypotheses)
def _coef(fit: GeneralHypotheses) -> Vector:
    return fit.labelled(fit.functions.estimates)


@method_of("vcov", GeneralHypotheses)
def _vcov(fit: GeneralHypotheses) -> Table:
    return Table(fit.functions.covariance(), fit.stated.names, fit.stated.names)
