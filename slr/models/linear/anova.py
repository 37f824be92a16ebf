"""Analysis of variance for least squares: in sequence, between fits, and of types II and III."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from slr.arrays import Array
from slr.errors import SlrError
from slr.fits.capabilities import LeastSquares
from slr.fits.submodels import Submodels
from slr.inference.anova import (
    anova_table,
    chi_squared_tests,
    comparison_table,
    f_tests,
    kept_by_term,
)
from slr.inference.comparable import check_nested
from slr.inference.marginal_anova import losses_by_comparison, wald_tests_of_terms
from slr.printing.numbers import mark_undefined
from slr.results.anova_table import AnovaTable


def sequential_table(model: LeastSquares, kind: type[AnovaTable] = AnovaTable) -> AnovaTable:
    """Each term's sum of squares given the terms before it: the squares of its effects."""
    terms = zip(model.terms.term_labels, kept_by_term(model))
    present = {label: places for label, places in terms if places}
    explained = [np.square(model.effects[places]).sum() for places in present.values()]
    squares = np.array([*explained, model.deviance()])
    df = np.array([*map(len, present.values()), model.df_residual])
    with np.errstate(all="ignore"):
        means = mark_undefined(squares / df)
    f, p = f_tests(squares, np.append(df[:-1], 0), means[-1], model.df_residual)
    columns = {"Df": df, "Sum Sq": squares, "Mean Sq": means, "F value": f, "Pr(>F)": p}
    return anova_table(columns, [*present, "Residuals"], kind)


def comparison(models: Sequence[LeastSquares], test: str | None, scale: float) -> AnovaTable:
    check_nested(models, "anova")
    residual_df = np.array([model.df_residual for model in models])
    rss = np.array([model.deviance() for model in models])
    df, squares = -np.diff(residual_df, prepend=np.nan), -np.diff(rss, prepend=np.nan)
    columns = {"Res.Df": residual_df, "RSS": rss, "Df": df, "Sum of Sq": squares}
    largest = models[int(residual_df.argmin())]
    variance = scale or largest.scale * largest.scale
    if test == "F":
        columns["F"], columns["Pr(>F)"] = f_tests(squares, df, variance, largest.df_residual)
    elif test == "Cp":
        columns["Cp"] = rss + 2 * variance * (largest.observation_count - residual_df)
    elif test:
        columns["Pr(>Chi)"] = chi_squared_tests(squares * np.sign(df) / variance, df)
    return comparison_table(columns, "Analysis of Variance Table", models)


def marginal_table(
    model: LeastSquares, submodels: Submodels, numeral: str, covariance: Array | None
) -> AnovaTable:
    if not model.df_residual:
        raise SlrError(
            "The fit has no residual degrees of freedom, so there is nothing to test against."
        )
    variance = model.scale * model.scale
    if model.rank < len(model.names) and numeral == "II" and covariance is None:
        labels, df, squares = losses_by_comparison(model, submodels, numeral)
        statistics = squares / variance
    else:
        labels, df, statistics = wald_tests_of_terms(model, numeral, covariance)
    f, p = f_tests([*statistics, np.nan], [*df, np.nan], 1.0, model.df_residual)
    all_df, title = [*df, model.df_residual], "Analysis of Deviance"
    columns: dict[str, ArrayLike] = {"Df": all_df, "F": f, "Pr(>F)": p}
    if covariance is None:
        all_squares, title = np.append(statistics * variance, model.deviance()), "Anova"
        columns = {"Sum Sq": all_squares, "Df": all_df, "F value": f, "Pr(>F)": p}
    return anova_table(columns, [*labels, "Residuals"]).titled(
        f"{title} Table (Type {numeral} tests)", "", f"Response: {model.terms.response_name}"
    )
