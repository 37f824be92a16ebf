"""aov(): the same fit as lm(), printed and summarised as an analysis of variance."""

from collections.abc import Mapping
from typing import cast

from slr.arguments import r_arguments
from slr.columns.source import Data
from slr.design.coding import INTERCEPT
from slr.design.row_arguments import RowValues
from slr.expressions.lookup import Lookup
from slr.fits.request import NaAction, Request, new_request
from slr.inference.summary_table import omitted_text
from slr.models.linear.aov_tables import aov_table, balance_lines, terms_lines
from slr.models.linear.error_terms import has_strata
from slr.models.linear.fit import LeastSquaresFit, fit_least_squares
from slr.models.linear.model import LinearModel
from slr.models.linear.several_aov import AovTables, MultipleAovModel
from slr.models.linear.split import Parts, Split, column_terms, parts_of_terms, term_rows
from slr.models.linear.strata import StrataFit, fit_strata
from slr.results.anova_table import AnovaTable
from slr.results.containers import DataTable
from slr.results.forms import TidyOptions
from slr.syntax.formula import Formula
from slr.syntax.site import Env


class AovModel(LinearModel):
    description = "a fit by aov()"
    lists_aliased = False
    usual_cluster_type = "HC0"  # sandwich keeps HC1 for lm() itself

    def table(self) -> AnovaTable:
        return self.summary(False, {})

    def summary(self, shows_intercept: bool, parts: Mapping[str, Parts]) -> AnovaTable:
        effects = dict(zip(self.kept, self.effects.tolist()))
        if self.design.intercept:
            effects[0] += self.solution.triangle.r[0, 0] * self.solution.response_shift
            if not shows_intercept:
                del effects[0]
        rows = term_rows(column_terms(self), effects, parts)
        table = aov_table(rows, self.df_residual, self.deviance())
        table.margin = len(INTERCEPT) * self.design.intercept
        if self.frame.omitted_count:
            table.footing = [omitted_text(self.frame.omitted_count)]
        return table

    def tidy(self, options: TidyOptions) -> DataTable:
        return self.table().tidy(options)

    def figures(self) -> dict[str, float]:
        figures = super().figures()
        return {name: figures[name] for name in "logLik AIC BIC deviance nobs r.squared".split()}

    def lines(self, digits: int | None = None) -> list[str]:
        table = self.table()
        first, *rest = self.request.call.lines()
        lines = ["Call:", f"   {first}", *rest]
        lines += terms_lines(table, self.scale if self.df_residual else None, digits)
        if self.rank > self.design.intercept:
            triangle = self.solution.triangle
            r = triangle.r[: self.rank, triangle.kept]
            r[0] += r[0, 0] * self.solution.shifts
            lines += balance_lines(r, len(self.names))
        return [*lines, *table.footing]


class AovFit(LeastSquaresFit[AnovaTable]):
    """The result of aov(). It has the fields of a fit by lm()."""

    _model: AovModel

    @classmethod
    def _of(cls, request: Request, lookup: Lookup) -> AovFit:
        if has_strata(request.formula):
            # Types cannot tell from a formula's text that it has strata.
            return cast(AovFit, AovStrataFit(fit_strata(request, lookup)))
        model, *more = fit_least_squares(request, lookup, AovModel)
        if more:
            return cast(AovFit, AovSeveralFit(MultipleAovModel([model, *more])))
        return cls(model)

    @r_arguments
    def summary(
        self, intercept: bool = False, split: Split | None = None, expand_split: bool = True
    ) -> AnovaTable:
        """As `summary(fit)`: the analysis of variance.

        `split={"dose": {"L": 1, "rest": [2, 3]}}` adds rows for some of a term's contrasts, counted
        from 1. Unless `expand_split` is False, its interactions are split likewise.
        """
        return self._model.summary(intercept, parts_of_terms(self._model, split, expand_split))


class AovSeveralFit(LeastSquaresFit[AovTables]):
    """The result of aov() for several responses."""

    _model: MultipleAovModel
    _of = AovFit._of  # update() may leave one response

    def summary(self) -> AovTables:
        """As `summary(fit)`: an analysis of variance for each response."""
        return self._model.tables()


class AovStrataFit(StrataFit):
    """The result of aov() with Error(). Its fields are the strata, such as `fit["Within"]`."""

    _of = AovFit._of  # update() may take the strata away


@r_arguments
def aov(
    formula: str | Formula,
    data: Data | None = None,
    *,
    subset: RowValues | None = None,
    weights: RowValues | None = None,
    na_action: NaAction | None = None,
    contrasts: Mapping[str, object] | None = None,
    offset: RowValues | None = None,
    env: Env | None = None,
) -> AovFit:
    """Fit an analysis of variance. The arguments are those of lm().

    A term such as `Error(block)` or `Error(subject/(a * b))` splits the analysis into strata, each
    with residuals of its own. Such a fit takes no weights.

    >>> summary(aov("weight ~ group", data("PlantGrowth")))
                Df Sum Sq Mean Sq F value Pr(>F)
    group        2  3.766  1.8832   4.846 0.0159 *
    Residuals   27 10.492  0.3886
    ---
    Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1
    """
    return AovFit._of(*new_request(aov, locals()))
