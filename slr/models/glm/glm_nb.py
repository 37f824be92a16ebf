"""glm_nb(): a negative binomial model whose theta is estimated too."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import cast

import numpy as np
import pandas as pd

from slr.arguments import r_arguments
from slr.columns.coercion import one_number
from slr.columns.convert import to_value
from slr.columns.source import Data
from slr.design.row_arguments import RowValues
from slr.errors import choose, refuse_given, warn
from slr.expressions.lookup import Lookup
from slr.fits.model import AnovaOptions, Model
from slr.fits.request import NaAction, Request, new_request
from slr.fits.submodels import Key, Size
from slr.inference.anova import chi_squared_tests, others_as
from slr.inference.comparable import check_nested
from slr.inference.covariances import Errors, uncertainty_of
from slr.models.glm.families import LinkName, negative_binomial, poisson
from slr.models.glm.fit import GeneralisedFit
from slr.models.glm.glm import checked, estimation_for, start_for
from slr.models.glm.model import GeneralisedModel
from slr.models.glm.submodels import GeneralisedSubmodels, Part
from slr.models.glm.summary import GlmSummary
from slr.models.glm.theta import Alternation, alternate
from slr.printing.numbers import format_number, format_numbers
from slr.results.anova_table import AnovaTable
from slr.results.containers import Table
from slr.results.pairing import numbered
from slr.syntax.deparse import deparse
from slr.syntax.formula import Formula
from slr.syntax.site import Env
from slr.syntax.tree import Node, Number, Word


class NegativeBinomialModel(GeneralisedModel):
    description = "a fit by glm_nb()"

    def __init__(self, request: Request, found: Alternation) -> None:
        super().__init__(request, found.estimation, found.estimate)
        self.theta, self.likelihood = found.theta, found.log_likelihood

    @property
    def is_dispersion_known(self) -> bool:
        return True

    @property
    def parameter_count(self) -> int:
        return self.rank + 1

    @property
    def outlier_df(self) -> float:
        return self.df_residual - 1

    def log_likelihood(self) -> float:
        return self.likelihood

    def submodels(self, more: Sequence[Node] = ()) -> GeneralisedSubmodels:
        return _Submodels(self, self.estimation, self.estimate, True, more)

    def anova(self, others: Sequence[Model], options: AnovaOptions) -> AnovaTable:
        if not others:
            warn("These tests keep theta at the whole model's value. Compare two fits to free it.")
            return super().anova(others, options)
        refuse_given(
            "these are likelihood ratio tests",
            scale=options.scale or None,
            dispersion=options.dispersion,
        )
        choose("test", options.test or "Chisq", ["Chisq", "LRT"])
        models = [self, *others_as(self, others, NegativeBinomialModel)]
        check_nested(models, "anova")
        return _ratio_tests(sorted(models, key=lambda model: -model.df_residual))


class _Submodels(GeneralisedSubmodels):
    reestimates_after_move = True

    def move_to(self, keys: Sequence[Key]) -> Size:
        """Theta is held within each table of step(), and estimated again after each move."""
        if frozenset(keys) not in self.parts:
            found = alternate(self.whole.estimation.with_design(self.design(keys), self.frame))
            self.whole = Part(found.estimation, found.estimate)
            self.parts = {frozenset(keys): self.whole}
        return self.size(keys)


class _RatioTests(AnovaTable):
    """MASS prints these as a data frame, with blanks where there is nothing to test."""

    def lines(self, digits: int | None = None) -> list[str]:
        shown = Table(self)
        for name in shown.columns[shown.isna().any()]:
            cells = format_numbers(shown[name].dropna(), digits)
            shown[name] = (
                pd.Series(cells, shown[name].dropna().index).reindex(shown.index).fillna("")
            )
        return [*self.heading, *shown.lines(digits)]


def _ratio_tests(models: Sequence[NegativeBinomialModel]) -> AnovaTable:
    residual_df = np.array([model.df_residual for model in models])
    doubled = np.array([2 * model.log_likelihood() for model in models])
    df, statistics = -np.diff(residual_df, prepend=np.nan), np.diff(doubled, prepend=np.nan)
    columns = {
        "Model": [deparse(model.terms.formula.right) for model in models],
        "theta": [model.theta.value for model in models],
        "Resid. df": residual_df,
        "   2 x log-lik.": doubled,
        "Test": ["", *(f"{i} vs {i + 1}" for i in range(1, len(models)))],
        "   df": df,
        "LR stat.": statistics,
        "Pr(Chi)": chi_squared_tests(statistics, df),
    }
    title, response = (
        "Likelihood ratio tests of Negative Binomial Models",
        models[0].terms.response_name,
    )
    return _RatioTests(columns, numbered(len(models))).titled(title, "", f"Response: {response}")


class _ThetaFields:
    _model: NegativeBinomialModel

    @property
    def theta(self) -> float:
        """The variance is mu + mu^2 / theta."""
        return self._model.theta.value

    @property
    def SE_theta(self) -> float:
        """The standard error of theta."""
        return self._model.theta.error

    @property
    def twologlik(self) -> float:
        """Twice the log-likelihood."""
        return 2 * self._model.log_likelihood()


class NegativeBinomialSummary(_ThetaFields, GlmSummary):
    """The result of summary() for a fit by glm_nb()."""

    _model: NegativeBinomialModel

    def __iter__(self) -> Iterator[str]:
        return itertools.chain(super().__iter__(), ["theta", "SE.theta", "twologlik"])

    def lines(self, digits: int | None = None) -> list[str]:
        error = self.SE_theta
        decimals = max(2 - math.floor(math.log10(error)), 0) if 0 < error < math.inf else 3
        lines = [*super().lines(digits), ""]
        lines += [
            f"              Theta:  {self.theta:.{decimals}f} ",
            f"          Std. Err.:  {error:.{decimals}f} ",
        ]
        if not self._model.theta.converged:
            lines.append("Warning while fitting theta: iteration limit reached ")
        doubled = format_number(round(self.twologlik, 3))
        shown = max(decimals, len(doubled.partition(".")[2]))
        return [*lines, "", f" 2 x log-likelihood:  {round(self.twologlik, 3):.{shown}f} "]


class NegativeBinomialFit(_ThetaFields, GeneralisedFit[NegativeBinomialSummary]):
    """The result of glm_nb(). It has the fields of a fit by glm(), and theta."""

    _model: NegativeBinomialModel

    @property
    def _field_names(self) -> str:
        last = (
            "terms call model na.action x theta SE.theta twologlik contrasts xlevels method control"
        )
        return f"{self._first_fields} {last}"

    @classmethod
    def _of(cls, request: Request, lookup: Lookup) -> NegativeBinomialFit:
        link = cast(LinkName, request.options.get("link", "log"))
        guess = request.options.get("init_theta")
        first = (
            poisson(link)
            if guess is None
            else negative_binomial(one_number(to_value(guess), "init_theta"), link)
        )
        estimation = estimation_for(request, lookup, first)
        found = alternate(estimation, start_for(request, estimation))
        # MASS writes the estimate into the call, so that update() starts from it.
        request.options["init_theta"] = estimate = float(f"{found.theta.value:.10g}")
        if "link" in request.sources and "init_theta" not in request.sources:
            request.last = ("init_theta",)
        request.sources |= {"init_theta": Number(estimate), "link": Word(first.link)}
        if not found.theta.converged:
            warn(
                "theta keeps growing, as the counts vary no more than Poisson ones. Use glm() with"
                " poisson."
            )
        return cls(checked(NegativeBinomialModel(request, found)))

    @r_arguments
    def summary(
        self,
        dispersion: float | None = None,
        correlation: bool = False,
        *,
        vcov: Errors | None = None,
    ) -> NegativeBinomialSummary:
        """As `summary(fit)`."""
        robust = uncertainty_of(self, vcov, "summary")
        return NegativeBinomialSummary(self._model, dispersion, correlation, robust)


@r_arguments
def glm_nb(
    formula: str | Formula,
    data: Data | None = None,
    weights: RowValues | None = None,
    subset: RowValues | None = None,
    na_action: NaAction | None = None,
    start: Iterable[float] | None = None,
    *,
    control: Mapping[str, float] | None = None,
    x: bool | None = None,
    contrasts: Mapping[str, object] | None = None,
    epsilon: float | None = None,
    maxit: int | None = None,
    init_theta: float | None = None,
    link: LinkName | None = None,
    env: Env | None = None,
) -> NegativeBinomialFit:
    """Fit counts that vary more than Poisson ones, estimating theta as MASS does.

    The arguments are those of glm(). `link` is "log" by default. Write an offset in the formula.

    >>> show(glm_nb("breaks ~ tension", data("warpbreaks")).theta, digits=3)
    [1] 9.16
    """
    return NegativeBinomialFit._of(*new_request(glm_nb, locals()))
