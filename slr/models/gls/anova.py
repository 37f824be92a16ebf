"""anova() of gls() fits: F tests of one, or likelihood ratios of several."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from slr.arguments import method_of
from slr.arrays import Array
from slr.errors import SlrError, choose, listing, one_of, refuse_given, warn
from slr.fits.capabilities import LeastSquares, Likelihood
from slr.fits.fit import AnyFit, model_of
from slr.inference.anova import chi_squared_tests, f_tests
from slr.inference.comparable import check_same_fixed_effects, check_same_observations
from slr.inference.intervals import Picks, picked_by
from slr.linear_algebra import triangularise
from slr.models.gls.fit import GlsFit
from slr.models.gls.model import GlsModel
from slr.models.gls.nesting import has_nested_covariance, has_nested_fixed_effects
from slr.models.gls.text import table_lines
from slr.printing.cells import label_texts
from slr.results.anova_table import AnovaTable
from slr.results.containers import DataTable, Table, Vector, lines_of
from slr.results.forms import TidyOptions
from slr.syntax.caller import written_as

_TIDY_NAMES = {"numDF": "df", "F-value": "statistic", "L.Ratio": "statistic", "p-value": "p.value"}


class GlsAnova(AnovaTable):
    """A table of tests, as nlme lays it out."""

    def lines(self, digits: int | None = None) -> list[str]:
        columns = {str(name): column.to_numpy() for name, column in self.items()}
        if self.empty or not self._has_own_p_values():
            return Table.lines(self, digits)
        return [*self.heading, *table_lines(label_texts(self.index), columns, "<.0001")]

    def tested(self) -> GlsAnova:
        self._p_values = self["p-value"].to_numpy(copy=True)
        return self

    def _has_own_p_values(self) -> bool:
        if "p-value" not in self:
            return True
        return self._p_values is not None and self["p-value"].dropna().isin(self._p_values).all()

    def tidy(self, options: TidyOptions) -> DataTable:
        return DataTable(super().tidy(options).rename(columns=_TIDY_NAMES))


@method_of("anova", GlsFit)
def _anova(
    fit: GlsFit,
    *others: AnyFit,
    test: bool | None = None,
    type: str | None = None,
    Terms: Picks | None = None,
    L: ArrayLike | None = None,
) -> GlsAnova:
    model = model_of(fit, "anova", GlsModel)
    if others:
        refuse_given("it is for one fit", type=type, Terms=Terms, L=L)
        labels = written_as(**{str(i + 1): one for i, one in enumerate((fit, *others))})
        rest = [model_of(other, "anova", Likelihood) for other in others]
        return _comparison(model, rest, labels, test is None or test)
    refuse_given("it is for several fits", test=test)
    one_of(type=type, Terms=Terms, L=L)
    design, identity = model.design, np.eye(model.rank)
    labels = ["(Intercept)"] * design.intercept + model.terms.term_labels
    spans = [[0]] * design.intercept + [list(span) for span in design.spans]
    if L is not None:
        matrix = _combinations(L, model.names)
        heading = [" F-test for linear combination(s)", *_combination_lines(matrix, model.names)]
        return _f_table(model, [1], [_wald_scores(model, matrix)], heading)
    if Terms is not None:
        picked = list(dict.fromkeys(picked_by("Terms", Terms, labels)))
        matrix = identity[[j for t in picked for j in spans[t]]]
        heading = [f" F-test for: {', '.join(labels[t] for t in picked)} "]
        return _f_table(model, [1], [_wald_scores(model, matrix)], heading)
    if choose("type", type or "sequential", ["sequential", "marginal"]) == "marginal":
        return _f_table(model, labels, [_wald_scores(model, identity[span]) for span in spans])
    scores = model.sequential_scores
    return _f_table(model, labels, [scores[span] for span in spans])


def _wald_scores(model: GlsModel, matrix: Array) -> Array:
    """Independent t statistics that together test `matrix @ coefficients = 0`."""
    root = triangularise((matrix @ model.covariance_root).T)
    return np.asarray(np.linalg.solve(root.T, matrix @ model.estimates))


def _f_table(
    model: GlsModel, rows: Sequence[object], scores: list[Array], heading: Sequence[str] = ()
) -> GlsAnova:
    df = list(map(len, scores))
    f, p = f_tests([own @ own for own in scores], df, 1.0, model.df_residual)
    table = GlsAnova({"numDF": df, "F-value": f, "p-value": p}, rows)
    return table.tested().titled(f"Denom. DF: {model.df_residual} ", *heading)


def _combinations(given: object, names: list[str]) -> Array:
    """Multipliers under the names of their coefficients, or in their order."""
    if isinstance(given, dict | pd.Series):
        given = pd.DataFrame([dict(given)])
    if isinstance(given, pd.DataFrame) and given.columns.dtype.kind not in "iu":
        if unknown := [name for name in given if name not in names]:
            raise SlrError(f"L names {listing(unknown)}, but the fit has {listing(names, 20)}.")
        given = given.reindex(columns=names, fill_value=0)
    try:
        matrix = np.array(given, dtype=float, ndmin=2)
    except TypeError, ValueError:
        raise SlrError("L must hold numbers. For an equation, use linearHypothesis().") from None
    if matrix.shape[1:] != (len(names),) or not np.isfinite(matrix).all():
        raise SlrError(f"L needs a number for each of the {len(names)} coefficients, or names.")
    if np.linalg.matrix_rank(matrix) < len(matrix):
        raise SlrError("A row of L says nothing, or follows from the others. Leave it out.")
    return matrix


def _combination_lines(matrix: Array, names: list[str]) -> list[str]:
    used = Table(matrix, range(1, len(matrix) + 1), names).loc[:, matrix.any(axis=0)]
    if len(used) > 1:
        return lines_of(used)
    return lines_of(Vector(used.iloc[0]) if used.size > 1 else used.iloc[0, 0])


def _criteria(model: Likelihood, is_restricted: bool) -> list[float]:
    """A fit by lm() takes on the method of the others."""
    if isinstance(model, GlsModel) and model.is_restricted == is_restricted:
        value = model.log_likelihood()
    elif isinstance(model, LeastSquares):
        value = model.restricted_log_likelihood() if is_restricted else model.log_likelihood()
    elif isinstance(model, GlsModel):
        raise SlrError('anova() cannot compare REML with ML. Fit all with method="ML".')
    else:
        raise SlrError(f"anova() cannot compare a fit by gls() with {model.description}.")
    count = model.df_residual if is_restricted else model.observation_count
    return [*(k * model.parameter_count - 2 * value for k in (2, math.log(count))), value]


def _comparison(
    first: GlsModel, others: list[Likelihood], labels: list[str], with_tests: bool
) -> GlsAnova:
    models = [first, *others]
    aic, bic, likelihoods = np.array([_criteria(one, first.is_restricted) for one in models]).T
    check_same_observations(models, "anova")
    responses = dict.fromkeys(one.frame.name(0) for one in models)
    if len(responses) > 1:
        raise SlrError(f"The fits have different responses, {listing(responses)}.")
    if first.is_restricted:
        check_same_fixed_effects(models)
    counts, numbers = np.array([one.parameter_count for one in models]), range(1, len(models) + 1)
    columns = {"Model": numbers, "df": counts, "AIC": aic, "BIC": bic, "logLik": likelihoods}
    df = np.diff(counts, prepend=counts[0])
    if not (with_tests and df.any()):
        return GlsAnova(columns, labels)
    for index in np.flatnonzero(df).tolist():
        small, large = sorted(models[index - 1 : index + 1], key=lambda one: one.parameter_count)
        # Under REML, different fixed effects have already caused a warning.
        is_mean_nested = first.is_restricted or has_nested_fixed_effects(small, large)
        if not (is_mean_nested and has_nested_covariance(small, large)):
            warn(
                f"Models {index} and {index + 1} are not nested, so the test between them is not"
                " valid. Compare them by AIC, with test=False."
            )
    ratios = np.where(df == 0, np.nan, 2 * np.abs(np.diff(likelihoods, prepend=np.nan)))
    pairs = [f"{i - 1} vs {i}" if change else "" for i, change in zip(numbers, df)]
    tests = {"Test": pairs, "L.Ratio": ratios, "p-value": chi_squared_tests(ratios, df)}
    return GlsAnova(columns | tests, labels).tested()
