"""Wald tests of linear hypotheses about the coefficients."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.errors import SlrError, choose, listing, refuse_given, warn
from slr.fits.capabilities import LeastSquares, Linearised, OneResponse
from slr.fits.fit import AnyFit, model_of
from slr.inference.anova import anova_table, chi_squared_tests, f_tests, model_lines
from slr.inference.collinearity import require_full_rank
from slr.inference.covariances import Errors, get_formula_cluster_df, matrix_for, resolve_covariance
from slr.linear_algebra import triangularise
from slr.printing.numbers import UNDEFINED, number_label
from slr.results.anova_table import AnovaTable
from slr.syntax.equations import equation_rows

_REDUNDANT = "One of the hypotheses says nothing, or follows from the others. Leave it out."


def apply_white_adjust(vcov: Errors | None, white_adjust: bool | str | None) -> Errors | None:
    """Return the `vcov` value that car's `white_adjust` stands for, or else `vcov`."""
    if not white_adjust:
        return vcov
    refuse_given("white_adjust already chooses the covariance", vcov=vcov)
    hc_type = "hc3" if white_adjust is True else str(white_adjust).lower()
    return choose("white_adjust", hc_type, ["hc0", "hc1", "hc2", "hc3", "hc4"]).upper()


def wald_statistic(
    model: OneResponse, matrix: Array, rhs: Array | float, covariance: Array | None
) -> float:
    """The chi-squared statistic of `matrix @ coefficients = rhs`."""
    if not len(matrix):
        return 0.0
    if isinstance(model, Linearised):
        root = triangularise((matrix @ model.decomposition.inverse).T) * model.scale
    else:
        root, failed = scipy.linalg.lapack.dpotrf(matrix @ model.covariance() @ matrix.T)
        if failed:
            raise SlrError(
                "The covariance matrix is singular for this hypothesis, so it cannot be tested."
            )
    standardised = scipy.linalg.blas.dtrsv(root, matrix @ model.estimates - rhs, trans=1)
    if covariance is None:
        return float(standardised @ standardised)
    # Relative to the fit's own covariance, a variance that is only rounding error is detectable.
    whitened = scipy.linalg.blas.dtrsm(1.0, root, matrix, trans_a=1)
    if np.isfinite(relative_covariance := whitened @ covariance @ whitened.T).all():
        variances, directions = np.linalg.eigh(relative_covariance)
        if variances[0] > 1e-10 * max(variances[-1], 0.01):
            return float(np.sum((standardised @ directions) ** 2 / variances))
    tested_names = np.array(model.kept_names)[matrix.any(axis=0)]
    warn(
        f"vcov is singular or not positive definite for the hypothesis on {listing(tested_names)},"
        " so its test is NaN. Too few clusters, or a row of leverage 1, can cause this."
    )
    return UNDEFINED


@r_arguments
def linearHypothesis(
    fit: AnyFit,
    hypothesis_matrix: ArrayLike,
    rhs: ArrayLike | None = None,
    test: str | None = None,
    vcov: Errors | None = None,
    white_adjust: bool | str | None = False,
    singular_ok: bool = False,
    **options: object,
) -> AnovaTable:
    """Test equations such as "x1 - 2 * x2 = 4" together, or `matrix @ coefficients = rhs`.

    `vcov` is as in coeftest(), and `options` go to a `vcov` function. `white_adjust=True` uses HC3.

    >>> fit = lm("mpg ~ wt + hp + qsec", data("mtcars"))
    >>> linearHypothesis(fit, ["hp = 0", "qsec = 0"])["F"]
           1        2
          NA 6.942287
    """
    model = model_of(fit, "linearHypothesis", OneResponse)
    if not singular_ok:
        require_full_rank(model, "Unless singular_ok=True, linearHypothesis()")
    names = model.kept_names
    matrix, constants = _constraints(hypothesis_matrix, rhs, names)
    vcov = apply_white_adjust(vcov, white_adjust)
    supplied_matrix = matrix_for(fit, vcov, options, "linearHypothesis")
    robust = resolve_covariance(fit, supplied_matrix, "linearHypothesis")
    covariance = robust.covariance if robust else None
    statistic = wald_statistic(model, matrix, constants, covariance)
    cluster_df = get_formula_cluster_df(vcov, robust)
    count, df = len(matrix), cluster_df or model.df_residual
    tested_df, statistics = [np.nan, count], [np.nan, statistic]
    columns: dict[str, ArrayLike] = {"Res.Df": [df + count, df], "Df": tested_df}
    if covariance is None and isinstance(model, LeastSquares):
        squares, rss = statistic * model.scale**2, model.residual_length**2
        columns = {"Res.Df": columns["Res.Df"], "RSS": [rss + squares, rss], "Df": tested_df}
        columns["Sum of Sq"] = [np.nan, squares]
    default_test = "F" if cluster_df else model.usual_wald_test
    if choose("test", test or default_test, ["F", "Chisq"]) == "F":
        columns["F"], columns["Pr(>F)"] = f_tests(statistics, tested_df, 1.0, df)
    else:
        columns["Chisq"] = statistics
        columns["Pr(>Chisq)"] = chi_squared_tests(statistics, tested_df)
    return anova_table(columns, [1, 2]).titled(
        *["", "Linear hypothesis test:"],
        *(_equation(row, constant, names) for row, constant in zip(matrix, constants)),
        *["", *model_lines([["restricted model"], model.terms.formula.lines()]), ""],
        *([] if covariance is None else ["Note: Coefficient covariance matrix supplied.", ""]),
    )


def _constraints(
    hypothesis: ArrayLike, rhs: ArrayLike | None, names: list[str]
) -> tuple[Array, Array]:
    if isinstance(hypothesis, pd.Series | pd.DataFrame) and {*hypothesis.axes[-1]} == {*names}:
        hypothesis = hypothesis[names]  # labelled multipliers, in any order
    if isinstance(hypothesis, dict):
        raise SlrError('hypothesis_matrix must be a matrix or equations like "a = b", not a dict.')
    items = np.atleast_1d(hypothesis).tolist()
    if items and isinstance(items[0], str):
        if len(items) > len(names):
            raise SlrError(_REDUNDANT)
        if any("=" in text for text in items):
            refuse_given("the equations have their own right sides", rhs=rhs)
        rows = np.vstack([parsed_equations(text, names) for text in items])
        matrix, constants = rows[:, :-1], rows[:, -1]
    else:
        matrix = np.array(items, dtype=float, ndmin=2)
        constants = np.zeros(len(matrix))
    if matrix.shape[1] != len(names):
        raise SlrError(
            f"The hypothesis matrix needs a column for each of the {len(names)} coefficients, but"
            f" has {matrix.shape[1]}."
        )
    if rhs is not None:
        if np.size(rhs) not in (1, len(matrix)):
            raise SlrError(f"rhs needs a value for each of the {len(matrix)} hypotheses.")
        constants = constants + np.ravel(rhs)
    if not np.isfinite(matrix).all() or not _are_independent(matrix):
        raise SlrError(_REDUNDANT)
    return matrix, constants


def _are_independent(matrix: Array) -> bool:
    """A row with a column to itself follows from no others, which spares most tests an SVD."""
    is_used = matrix != 0
    rest = matrix[~is_used[:, is_used.sum(axis=0) == 1].any(axis=1)]
    return not len(rest) or np.linalg.matrix_rank(rest) == len(rest)


def parsed_equations(text: str, names: Sequence[str]) -> Array:
    """Rows of multipliers with the constant last."""
    try:
        return equation_rows(text, tuple(names))
    except SlrError:
        raise SlrError(
            f'"{text}" is not a linear equation in the coefficients, which are'
            f" {listing(names, 20)}."
        ) from None


def _equation(row: Array, constant: float, names: Sequence[str]) -> str:
    used = np.flatnonzero(row)
    parts = [
        f"{' -' if value < 0 else '  +'}"
        f" {'' if abs(value) == 1 else number_label(abs(value)) + ' '}{names[j]}"
        for value, j in zip(row[used].tolist(), used.tolist())
    ]
    return (
        f"{''.join(parts).strip().removeprefix('+ ')} ="
        f" {'- ' * bool(constant < 0)}{number_label(abs(constant))}"
    )
