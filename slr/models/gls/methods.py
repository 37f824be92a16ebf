"""The generic verbs that a gls() fit answers in its own way."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

import numpy as np
from numpy.typing import ArrayLike

from slr.arguments import method_of
from slr.errors import SlrError, choose, one_of
from slr.fits.capabilities import Likelihood
from slr.fits.fit import AnyFit, Fit, fit_again, model_of
from slr.fits.updating import updated_request
from slr.inference.anova import anova_table, chi_squared_tests
from slr.inference.comparable import check_same_rows
from slr.inference.covariances import Errors, resolve_covariance
from slr.inference.criteria import LogLikelihood, penalised
from slr.inference.hypothesis import linearHypothesis
from slr.inference.intervals import Picks
from slr.inference.marginal_anova import numeral_of, wald_tests_of_terms
from slr.models.gls.fit import GlsFit
from slr.models.gls.model import GlsModel
from slr.models.gls.structures import Correlation
from slr.models.gls.text import annotated
from slr.plots.canvas import figure_of, new_axes
from slr.plots.frame import decorate
from slr.plots.scatter import draw_xy
from slr.plots.style import Graphics, Style
from slr.results.anova_table import AnovaTable
from slr.results.containers import Table, Vector
from slr.results.values import Values, unnamed
from slr.syntax.caller import written_as
from slr.syntax.formula import Formula
from slr.verbs.accessors import confint_default

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_RESIDUALS = {
    "response": "Residuals",
    "pearson": "Standardized residuals",
    "normalized": "Normalized residuals",
}


@method_of("residuals", GlsFit)
def _residuals(fit: GlsFit, type: str = "response") -> Vector:
    model, type = fit._model, choose("type", type, list(_RESIDUALS))
    values, label = model.padded(model.residuals(type)), _RESIDUALS[type]
    if type == "normalized":
        return annotated(values, label=label)
    deviations = unnamed(model.padded(model.by_row(model.deviations)).to_numpy())
    return annotated(values, std=deviations, label=label)


@method_of("fitted", GlsFit)
def _fitted(fit: GlsFit) -> Vector:
    return annotated(fit._model.padded(fit._model.fitted()), label="Fitted values")


@method_of("confint", GlsFit)
def _confint(fit: GlsFit, parm: Picks | None = None, level: float = 0.95) -> Table:
    """Normal quantiles, as in R. intervals() takes those of t."""
    return confint_default(fit, parm, level)


@method_of("coef", Correlation)
def _coef(fit: Correlation, unconstrained: bool = True) -> Vector | Values:
    if not unconstrained:
        return fit.parameter
    if fit.unconstrained is None:
        raise SlrError("This structure has not been fitted. Pass unconstrained=False.")
    return unnamed([] if fit.fixed else [fit.unconstrained])


@method_of("update", GlsFit)
def _update(fit: GlsFit, model: str | Formula | None = None, **changes: object) -> GlsFit:
    names = [name for name in changes if name.rstrip("_") == "formula"]
    formula = one_of(model=model, **{name: changes.pop(name) for name in names})
    return fit_again(fit, *updated_request(fit._model, formula, changes))  # type: ignore[arg-type]


@method_of("logLik", GlsFit)
def _log_likelihood(fit: GlsFit, REML: bool | None = None) -> LogLikelihood:
    result = LogLikelihood(fit._model.log_likelihood(REML))
    result.df = fit._model.parameter_count
    return result


@method_of("BIC", GlsFit)
def _bic(fit: GlsFit, *others: AnyFit) -> float | Table:
    """Under REML, the penalty counts the residual degrees of freedom and not the rows."""
    if not others:
        return fit._model.criteria()["BIC"]
    fits = {str(i + 1): one for i, one in enumerate((fit, *others))}
    models = [model_of(one, "BIC", Likelihood) for one in fits.values()]
    check_same_rows(models, "BIC")
    values = [
        m.criteria()["BIC"] if isinstance(m, GlsModel) else penalised(m, None) for m in models
    ]
    return Table({"df": [m.parameter_count for m in models], "BIC": values}, written_as(**fits))


@method_of("linearHypothesis", GlsFit)
def _linear_hypothesis(fit: GlsFit, *given: ArrayLike, **named: object) -> AnovaTable:
    """R shows no residual degrees of freedom beside a chi-squared test."""
    plain: AnyFit = Fit(fit._model)  # which has no methods of its own
    table = linearHypothesis(plain, *given, **named)  # type: ignore[arg-type]
    return table.drop(columns="Res.Df") if "Chisq" in table else table


@method_of("Anova", GlsFit)
def _marginal_anova(
    fit: GlsFit,
    *,
    type: int | str = 2,
    vcov: Errors | None = None,
    test_statistic: str = "Chisq",
) -> AnovaTable:
    model = fit._model
    choose("test_statistic", test_statistic, ["Chisq"])
    numeral = numeral_of(model, type)
    robust = resolve_covariance(fit, vcov, "Anova")
    labels, df, statistics = wald_tests_of_terms(
        model, numeral, robust.covariance if robust else None
    )
    p = chi_squared_tests(statistics, df)
    columns = {"Df": np.array(df), "Chisq": statistics, "Pr(>Chisq)": p}
    title = f"Analysis of Deviance Table (Type {numeral} tests)"
    return anova_table(columns, labels).titled(title, "", f"Response: {model.terms.response_name}")


@method_of("waldtest", GlsFit)
def _waldtest(fit: GlsFit, *others: object, **options: object) -> None:
    raise SlrError(f"{fit._model.refusal('waldtest')} Use anova(fit, Terms=...).")


@method_of("plot", GlsFit)
def _plot(
    x: GlsFit, form: None = None, *, ax: Axes | None = None, **style: Unpack[Graphics]
) -> Figure:
    if form is not None:
        raise SlrError(
            "For gls(), plot() draws one picture. For another, give it the values, as in"
            ' plot(fitted(fit), resid(fit, type="normalized")).'
        )
    model = x._model
    chosen, ax = Style.of(style).on_rows_of(model.frame), new_axes(ax)
    draw_xy(ax, model.fitted().to_numpy(), model.residuals("pearson").to_numpy(), chosen)
    ax.axhline(0, color="0.6", linewidth=0.8, zorder=1)
    return figure_of(decorate(ax, chosen, "Fitted values", _RESIDUALS["pearson"]))
