"""lmtest's likelihood ratio and Wald tests between nested fits."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.errors import SlrError, choose
from slr.fits.capabilities import Likelihood, Linearised, OneResponse
from slr.fits.changes import lookup_on_own_rows
from slr.fits.fit import AnyFit, Fit, fit_again, model_of
from slr.fits.model import Model
from slr.fits.submodels import own_rows_only
from slr.fits.updating import updated_formula
from slr.inference.anova import chi_squared_tests, comparison_table, f_tests
from slr.inference.comparable import check_nested, check_same_rows
from slr.inference.covariances import Errors, get_formula_cluster_df, resolve_covariance
from slr.inference.hypothesis import wald_statistic
from slr.inference.intervals import Picks, picked_by
from slr.results.anova_table import AnovaTable
from slr.syntax.formula import Formula, is_formula

# Another fit, a change to the formula, or the terms to drop, by label or counting from 1.
type Other = AnyFit | Formula | Picks


def _sequence(fit: AnyFit, others: Sequence[Other], verb: str) -> list[AnyFit]:
    """Each of `others` as a fit. One that is not a fit changes the fit before it."""
    fits = [fit]
    terms = model_of(fit, verb, OneResponse).terms
    # R loses an offset here, and so compares models that are not nested.
    offsets = "".join(f" + {terms.labels[v]}" for v in terms.offsets)
    bare = ". ~ 1" if terms.intercept or verb == "lrtest" else ". ~ 0"
    for other in others or [bare + offsets]:
        if not isinstance(other, Fit):
            model = model_of(fits[-1], verb, OneResponse)
            if not is_formula(other):
                labels = model.terms.term_labels
                dropped = picked_by(f"The terms for {verb}()", other, labels)
                other = ". ~ ." + "".join(f" - {labels[t]}" for t in dropped)
            other = _on_same_rows(fits[-1], model, other)
        fits.append(other)
    check_same_rows([model_of(one, verb, OneResponse) for one in fits], verb)
    return fits


def _on_same_rows(fit: AnyFit, model: Model, change: object) -> AnyFit:
    request = model.request.with_formula(updated_formula(model.terms.formula, change))
    lookup = lookup_on_own_rows(request, model.frame, [request.formula.node])
    request.row_arguments |= own_rows_only(model.frame, lookup)
    request.options.pop("start", None)
    return fit_again(fit, request, lookup)


@r_arguments
def lrtest(fit: AnyFit, *others: Other) -> AnovaTable:
    """Likelihood ratio tests of each fit against the one before; of one fit, against no terms.

    In place of a fit, give a change such as ". ~ . - x", or the labels or numbers of terms to drop.

    >>> lrtest(glm("am ~ wt + hp", binomial, data("mtcars")), "hp")["Chisq"]
           1        2
          NA 9.116974
    """
    models = [model_of(one, "lrtest", Likelihood) for one in _sequence(fit, others, "lrtest")]
    counts = np.array([model.parameter_count for model in models])
    likelihoods = np.array([model.log_likelihood() for model in models])
    if not np.isfinite(likelihoods).all():
        raise SlrError(
            "A fit has no finite likelihood. For a quasi family, use anova() or waldtest()."
        )
    linearised = [model for model in models if isinstance(model, Linearised)]
    if len(linearised) == len(models):
        check_nested(linearised, "lrtest")
    df, statistics = (
        np.diff(counts, prepend=np.nan),
        2 * np.abs(np.diff(likelihoods, prepend=np.nan)),
    )
    columns = {"#Df": counts, "LogLik": likelihoods, "Df": df, "Chisq": statistics}
    columns["Pr(>Chisq)"] = chi_squared_tests(statistics, df)
    return comparison_table(columns, "Likelihood ratio test", models)


@r_arguments
def waldtest(
    fit: AnyFit, *others: Other, vcov: Errors | None = None, test: str = "F"
) -> AnovaTable:
    """Wald tests of the coefficients that each fit adds to its neighbour, as in lrtest().

    `vcov` is as in coeftest(), for the larger fit of each pair. `test` is "F" or "Chisq".

    >>> waldtest(lm("mpg ~ wt + hp", data("mtcars")), "hp", vcov=vcovHC)["F"]
           1        2
          NA 11.46129
    """
    fits = _sequence(fit, others, "waldtest")
    if len(fits) > 2 and not (isinstance(vcov, str | Formula | None) or callable(vcov)):
        raise SlrError(
            f"vcov is one matrix, but waldtest() has {len(fits)} fits. For more than two fits, vcov"
            ' must be a function, a type such as "HC1" or a cluster formula.'
        )
    models = [model_of(one, "waldtest", OneResponse) for one in fits]
    statistics, cluster_df = [math.nan], None
    for number, pair in enumerate(itertools.pairwise(zip(models, fits)), 1):
        (small, _), (large, large_fit) = sorted(pair, key=lambda one: one[0].rank)
        shared = set(small.kept_names)
        if (
            small.rank == large.rank
            or not shared <= set(large.kept_names)
            or small.frame.name(0) != large.frame.name(0)
        ):
            raise SlrError(
                f"Of models {number} and {number + 1}, one must have the other's response and"
                " coefficients, and more."
            )
        tested = np.eye(large.rank)[[name not in shared for name in large.kept_names]]
        robust = resolve_covariance(large_fit, vcov, "waldtest")
        statistics.append(wald_statistic(large, tested, 0.0, robust.covariance if robust else None))
        cluster_df = get_formula_cluster_df(vcov, robust)
    residual_df = np.array([model.df_residual for model in models])
    df = -np.diff(residual_df, prepend=np.nan)
    columns: dict[str, Array] = {"Res.Df": residual_df, "Df": df}
    title = "Wald test"
    if choose("test", test, ["F", "Chisq"]) == "F":
        larger_df = cluster_df or np.minimum(residual_df, np.roll(residual_df, 1))
        if cluster_df:
            title += f" (clustered; F on {cluster_df} denominator degrees of freedom)"
        columns["F"], columns["Pr(>F)"] = f_tests(statistics, np.abs(df), 1.0, larger_df)
    else:
        columns["Chisq"], columns["Pr(>Chisq)"] = (
            np.array(statistics),
            chi_squared_tests(statistics, df),
        )
    return comparison_table(columns, title, models)
