"""Analysis of deviance: in sequence, between fits, and of types II and III."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from slr.arrays import Array
from slr.errors import SlrError, choose, refuse_given, warn
from slr.fits.capabilities import Linearised
from slr.fits.model import AnovaOptions
from slr.fits.submodels import Submodels
from slr.inference.anova import anova_table, chi_squared_tests, comparison_table, f_tests
from slr.inference.collinearity import require_full_rank
from slr.inference.comparable import check_nested, in_same_order
from slr.inference.marginal_anova import losses_by_comparison, wald_tests_of_terms
from slr.models.glm.submodels import GeneralisedSubmodels, Part
from slr.results.anova_table import AnovaTable

_TITLE = "Analysis of Deviance Table"


def sequential_table(
    model: Linearised, submodels: GeneralisedSubmodels, options: AnovaOptions
) -> AnovaTable:
    keys, family = submodels.keys(model.terms), submodels.whole.estimation.family
    parts = (submodels.part(keys[:count]) for count in range(len(keys) + 1))
    residual, changes, tests = _columns(model, parts, options)
    # Rounding can make a term that adds nothing seem to do harm.
    changes["Deviance"] = np.maximum(changes["Deviance"], 0)
    return anova_table(changes | residual | tests, ["NULL", *model.terms.term_labels]).titled(
        *[_TITLE, "", f"Model: {family.family}, link: {family.link}", ""],
        *[f"Response: {model.terms.response_name}", ""],
        *["Terms added sequentially (first to last)", "", ""],
    )


def comparison(
    models: Sequence[Linearised], parts: Sequence[Part], options: AnovaOptions
) -> AnovaTable:
    check_nested(models, "anova")
    is_rao = bool(options.test) and "Rao".startswith(str(options.test))
    if is_rao and not all(in_same_order(models[0], other) for other in models):
        raise SlrError(
            'test="Rao" pairs the rows of the fits, and they are in different orders. Fit each to'
            " the same frame."
        )
    largest = min(models, key=lambda model: model.df_residual)
    residual, changes, tests = _columns(largest, parts, options)
    return comparison_table(residual | changes | tests, _TITLE, models)


def _summarize_parts(parts: Iterable[Part], with_scores: bool) -> tuple[Array, ...]:
    """Return the ranks, deviances and Rao statistics, with two fits in memory at a time."""
    statistics, previous = [], None
    for part in parts:
        score = math.nan
        if with_scores and previous is not None:
            small, large = sorted([previous, part], key=lambda one: one.rank)
            score = small.score_for(large)
        statistics.append((part.rank, part.estimate.deviance, score))
        previous = part
    return tuple(map(np.array, zip(*statistics)))


def _columns(
    largest: Linearised, parts: Iterable[Part], options: AnovaOptions
) -> tuple[dict[str, Array], dict[str, Array], dict[str, Array]]:
    """What each model leaves, what it gains on the one before, and the tests of that."""
    dispersion = options.dispersion or largest.scale**2
    dispersion_df = math.inf if options.dispersion else largest.test_df
    test = options.test
    if test == "":
        test = "Chisq" if dispersion_df == math.inf else "F"
    test = choose("test", test, ["Rao", "LRT", "Chisq", "F", "Cp"]) if test else None
    rank, deviance, scores = _summarize_parts(parts, with_scores=test == "Rao")
    residual_df = largest.observation_count - rank
    df, gains = -np.diff(residual_df, prepend=np.nan), -np.diff(deviance, prepend=np.nan)
    tests: dict[str, Array] = {}
    if test == "F":
        if dispersion_df == math.inf:
            warn(
                'The dispersion is known, so test="F" is only the chi-squared test. Use'
                ' test="Chisq".'
            )
        tests["F"], tests["Pr(>F)"] = f_tests(gains, df, dispersion, dispersion_df)
    elif test == "Cp":
        tests["Cp"] = deviance + 2 * dispersion * rank
    elif test == "Rao":
        tests["Rao"] = np.where(df < 0, -scores, scores)
        tests["Pr(>Chi)"] = chi_squared_tests(scores / dispersion, df)
    elif test:
        tests["Pr(>Chi)"] = chi_squared_tests(gains * np.sign(df) / dispersion, df)
    return {"Resid. Df": residual_df, "Resid. Dev": deviance}, {"Df": df, "Deviance": gains}, tests


def marginal_table(
    model: Linearised,
    submodels: Submodels,
    numeral: str,
    test: str | None,
    covariance: Array | None,
) -> AnovaTable:
    test = choose(
        "test_statistic", test or ("LR" if covariance is None else "Wald"), ["LR", "Wald", "F"]
    )
    heading = [f"{_TITLE} (Type {numeral} tests)", "", f"Response: {model.terms.response_name}"]
    if test == "Wald":
        labels, df, statistics = wald_tests_of_terms(model, numeral, covariance)
        columns = {
            "Df": np.array(df),
            "Chisq": statistics,
            "Pr(>Chisq)": chi_squared_tests(statistics, df),
        }
        return anova_table(columns, labels).titled(*heading)
    refuse_given('it goes with test_statistic="Wald"', vcov=covariance)
    if numeral == "III":
        require_full_rank(model, "This kind of Anova()")
    labels, df, losses = losses_by_comparison(model, submodels, numeral)
    if test == "LR":
        statistics = losses / model.scale**2
        columns = {
            "LR Chisq": statistics,
            "Df": np.array(df),
            "Pr(>Chisq)": chi_squared_tests(statistics, df),
        }
        return anova_table(columns, labels).titled(*heading)
    error, error_df = float(np.square(model.pearson_residuals).sum()), model.df_residual
    f, p = f_tests([*losses, np.nan], [*df, np.nan], error / error_df, error_df)
    name = "F value" if numeral == "II" else "F values"
    columns = {
        "Sum Sq": np.append(losses, error),
        "Df": np.append(df, error_df),
        name: f,
        "Pr(>F)": p,
    }
    table = anova_table(columns, [*labels, "Residuals"])
    return table.titled(*heading, "Error estimate based on Pearson residuals ", "")
