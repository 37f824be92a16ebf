"""manova(): aov() of several responses, summarised by tests on all of them at once."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from slr.arguments import OwnMethods, method_of, r_arguments
from slr.columns.source import Data
from slr.design.row_arguments import RowValues
from slr.errors import SlrError, refuse_given
from slr.expressions.lookup import Lookup
from slr.fits.fit import AnyFit, Fit, behind, model_of
from slr.fits.request import CallText, NaAction, Request, new_request
from slr.inference.multivariate import TOLERANCE, named_test
from slr.inference.multivariate_tables import ManovaSummary
from slr.models.linear.aov import AovModel
from slr.models.linear.fit import LeastSquaresFit, fit_least_squares
from slr.models.linear.model import LinearModel
from slr.models.linear.multiple import MultipleModel
from slr.models.linear.several_aov import AovTables, MultipleAovModel
from slr.models.linear.split import Split, parts_of_terms
from slr.results.anova_table import AnovaTable
from slr.results.containers import DataTable
from slr.results.forms import TidyOptions
from slr.syntax.caller import written_arguments
from slr.syntax.formula import Formula
from slr.syntax.site import Env
from slr.syntax.tree import Call


@dataclass
class _ManovaRequest(Request):
    """R shows this call as it was written, so what was given by position has no name."""

    unnamed: tuple[str, ...] = ("formula",)

    @property
    def call(self) -> CallText:
        node = super().call.node
        names = tuple("" if name in self.unnamed else name for name in node.names)
        return CallText(Call("manova", node.arguments, names))


class ManovaFit(LeastSquaresFit[ManovaSummary], OwnMethods):
    """The result of manova(). It has the fields of a fit by lm()."""

    _model: MultipleAovModel

    @classmethod
    def _of(cls, request: Request, lookup: Lookup) -> ManovaFit:
        models = fit_least_squares(request, lookup, AovModel)
        if len(models) < 2:
            raise SlrError(
                'manova() needs several responses, as in "cbind(y1, y2) ~ x". For one, use aov().'
            )
        return cls(MultipleAovModel(models))

    @r_arguments
    def summary(
        self, test: str = "Pillai", intercept: bool = False, tol: float = TOLERANCE
    ) -> ManovaSummary:
        """As `summary(fit)`. `test` is "Pillai", "Wilks", "Hotelling-Lawley" or "Roy"."""
        if not 0 <= tol < 1:
            raise SlrError(f"tol must be at least 0 and less than 1, not {tol!r}.")
        return ManovaSummary(self._model, named_test("test", test), intercept, tol)


@method_of("tidy", ManovaFit)
def _tidy(x: ManovaFit, test: str = "Pillai", *, intercept: bool = False) -> DataTable:
    return x.summary(test, intercept).tidy(TidyOptions())


def _as_aov(model: LinearModel, request: Request) -> AovModel:
    return AovModel(request, model.frame, model.design, model.problem, model.solution)


@r_arguments
def manova(
    formula: str | Formula | AnyFit,
    data: Data | None = None,
    *,
    subset: RowValues | None = None,
    weights: RowValues | None = None,
    na_action: NaAction | None = None,
    contrasts: Mapping[str, object] | None = None,
    offset: RowValues | None = None,
    env: Env | None = None,
) -> ManovaFit:
    """Fit a multivariate analysis of variance, with lm()'s arguments or from a fit by lm().

    Its summary() takes `test`, `intercept` and `tol`. summary_aov() tests each response alone.

    >>> fit = manova("cbind(mpg, hp) ~ wt", data("mtcars"))
    >>> show(summary(fit, test="Wilks").stats.loc["wt", "Wilks"])
    [1] 0.2466235
    """
    arguments = dict(locals())
    if isinstance(formula, Fit):
        refuse_given("the fit already has its rows and columns", **{**arguments, "formula": None})
        model = behind(formula)
        if not isinstance(model, MultipleModel):
            raise SlrError('manova() needs a fit of several responses, as of "cbind(y1, y2) ~ x".')
        request: Request = replace(_ManovaRequest(**vars(model.request)), function=manova)
        return ManovaFit(MultipleAovModel([_as_aov(part, request) for part in model.parts]))
    request, lookup = new_request(manova, arguments)
    # No keyword has this name, so only a second argument by position is found under it.
    second = written_arguments(("formula", "(second)"), {"(second)": object()})["(second)"]
    unnamed = ("formula",) if second.as_python is None else ("formula", "data")
    return ManovaFit._of(_ManovaRequest(**vars(request), unnamed=unnamed), lookup)


@r_arguments
def summary_aov(
    fit: AnyFit, intercept: bool = False, split: Split | None = None, expand_split: bool = True
) -> AovTables | AnovaTable:
    """The analysis of variance of each response of a fit by manova(), aov() or lm().

    The other arguments are those of summary() for a fit by aov().

    >>> names(summary_aov(manova("cbind(mpg, hp) ~ wt", data("mtcars"))))
    [1] " Response mpg" " Response hp"
    """
    several = behind(fit)
    models = several.parts if isinstance(several, MultipleModel) else []
    tables = [
        _as_aov(model, model.request).summary(intercept, parts_of_terms(model, split, expand_split))
        for model in models or [model_of(fit, "summary_aov", LinearModel)]
    ]
    return AovTables.of(several, tables) if isinstance(several, MultipleModel) else tables[0]
