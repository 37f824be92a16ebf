"""Type II and type III tests of the terms."""

from typing import NamedTuple, cast

import numpy as np

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.errors import SlrError, choose, listing, refuse_given, warn
from slr.fits.capabilities import Nested, OneResponse
from slr.fits.fit import AnyFit, behind, model_of
from slr.fits.model import Model
from slr.fits.several import SeveralResponses
from slr.fits.submodels import Submodels
from slr.inference.anova import anova_table, f_tests
from slr.inference.collinearity import require_full_rank
from slr.inference.covariances import Errors, resolve_covariance
from slr.inference.hypothesis import apply_white_adjust, wald_statistic
from slr.inference.multivariate import named_test
from slr.inference.multivariate_tables import ManovaTests
from slr.results.anova_table import AnovaTable


class TermTests(NamedTuple):
    labels: list[str]
    df: list[int]
    statistics: Array


@r_arguments
def Anova(
    fit: AnyFit,
    *,
    type: int | str = 2,
    white_adjust: bool | str | None = False,
    vcov: Errors | None = None,
    test_statistic: str | None = None,
    idata: object = None,
    idesign: object = None,
    imatrix: object = None,
) -> AnovaTable:
    """Test each term after all others: except those that contain it (type 2), or all (type 3).

    `vcov` is as in summary(). A fit of several responses gets the tests of Manova().

    >>> Anova(lm("len ~ supp + dose", data("ToothGrowth")))["Sum Sq"]
         supp      dose Residuals
      205.350  2224.304  1022.555
    """
    _refuse_repeated_measures(idata, idesign, imatrix)
    if isinstance(behind(fit), SeveralResponses):
        refuse_given("it is for one response", white_adjust=white_adjust or None, vcov=vcov)
        # Types cannot tell from a formula's text that it has several responses.
        return cast(AnovaTable, Manova(fit, type=type, test_statistic=test_statistic))
    model = model_of(fit, "Anova", Nested)
    numeral = numeral_of(model, type)
    robust = resolve_covariance(fit, apply_white_adjust(vcov, white_adjust), "Anova")
    if not (robust and robust.cluster_df):
        return model.marginal_table(numeral, test_statistic, robust.covariance if robust else None)
    if choose("test_statistic", test_statistic or "F", ["F", "Wald"]) == "Wald":
        return model.marginal_table(numeral, "Wald", robust.covariance)
    labels, df, statistics = wald_tests_of_terms(model, numeral, robust.covariance)
    f, p = f_tests([*statistics, np.nan], [*df, np.nan], 1.0, robust.cluster_df)
    table = anova_table(
        {"Df": [*df, robust.cluster_df], "F": f, "Pr(>F)": p}, [*labels, "Residuals"]
    )
    title = f"Analysis of Deviance Table (Type {numeral} tests)"
    return table.titled(title, "", f"Response: {model.terms.response_name}")


@r_arguments
def Manova(
    fit: AnyFit,
    *,
    type: int | str = 2,
    test_statistic: str | None = None,
    idata: object = None,
    idesign: object = None,
    imatrix: object = None,
) -> ManovaTests:
    """Anova() of several responses, by "Pillai", "Wilks", "Hotelling-Lawley" or "Roy".

    Repeated measures (`idata`, `idesign`, `imatrix`) are refused.

    >>> Manova(lm("cbind(mpg, hp) ~ wt + factor(cyl)", data("mtcars"))).df
             wt factor(cyl)
              1           2
    """
    _refuse_repeated_measures(idata, idesign, imatrix)
    model = model_of(fit, "Manova", SeveralResponses)
    return ManovaTests(model, numeral_of(model, type), named_test("test_statistic", test_statistic))


def numeral_of(model: Model, type: int | str) -> str:
    numeral = {"2": "II", "II": "II", "3": "III", "III": "III"}.get(str(type))
    if numeral is None:
        raise SlrError(f"type must be 2 or 3, not {type!r}. For type 1, use anova().")
    if numeral == "III":
        _warn_of_uncentered_contrasts(model)
    return numeral if model.design.spans else "III"


def _warn_of_uncentered_contrasts(model: Model) -> None:
    """A type III test of a term is made where the contrasts of each interacting factor are 0."""
    design = model.design
    interacting = {v for term in design.coded if len(term) > 1 for v, full in term if not full}
    if factors := [
        model.frame.name(v)
        for v, (matrix, _) in design.contrasts.items()
        if v in interacting and (np.abs(matrix.sum(axis=0)) > 1e-6 * np.abs(matrix).max()).any()
    ]:
        contrasts = dict.fromkeys(factors, "contr.sum")
        warn(
            f"With type=3, the contrasts of {listing(factors)} do not sum to zero, so each term"
            " inside an interaction is tested at the reference level only. Refit with"
            f" contrasts={contrasts}, or use type=2."
        )


def _refuse_repeated_measures(*arguments: object) -> None:
    if any(argument is not None for argument in arguments):
        raise SlrError(
            "idata=, idesign= and imatrix= ask for tests of repeated measures, which slr lacks. Put"
            ' the data in long form, and fit aov("y ~ time + Error(subject)").'
        )


def wald_tests_of_terms(model: OneResponse, numeral: str, covariance: Array | None) -> TermTests:
    require_full_rank(model, "This kind of Anova()")
    identity, sets, spans = np.eye(model.rank), model.terms.term_sets, model.design.spans
    labels = model.terms.term_labels

    def statistic(columns: list[int]) -> float:
        return wald_statistic(model, identity[columns], 0.0, covariance)

    if numeral == "III":
        tested = [[0]] * model.design.intercept + [list(span) for span in spans]
        labels = ["(Intercept)"] * model.design.intercept + labels
        return TermTests(labels, list(map(len, tested)), np.array(list(map(statistic, tested))))
    higher = [
        [j for other, span in zip(sets, spans) if term < other for j in span] for term in sets
    ]
    statistics = [statistic([*own, *above]) - statistic(above) for own, above in zip(spans, higher)]
    return TermTests(labels, list(map(len, spans)), np.array(statistics))


def losses_by_comparison(model: OneResponse, submodels: Submodels, numeral: str) -> TermTests:
    """How much the deviance rises without each term."""
    sets, keys = model.terms.term_sets, submodels.keys(model.terms)
    # Terms that lie within the same others are tested in one model, which is fitted once.
    tested: dict[frozenset[int], list[int]] = {}
    for t, term in enumerate(sets):
        higher = (k for k, other in enumerate(sets) if numeral == "II" and term < other)
        tested.setdefault(frozenset(higher), []).append(t)
    df, losses = [0] * len(keys), [np.nan] * len(keys)
    for left_out, own in tested.items():
        staying = [key for k, key in enumerate(keys) if k not in left_out]
        larger, *others = submodels.sizes_without(staying, [keys[t] for t in own])
        for t, smaller in zip(own, others):
            df[t] = larger.rank - smaller.rank
            losses[t] = smaller.deviance - larger.deviance if df[t] else np.nan
    return TermTests(model.terms.term_labels, df, np.array(losses))
