"""glm(): from a formula, a family and data to a fit."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.columns.coercion import one_number
from slr.columns.convert import to_value
from slr.columns.source import Data
from slr.design.coding import Design
from slr.design.row_arguments import RowValues
from slr.engine.irls import Control
from slr.errors import SlrError, listing, warn
from slr.expressions.lookup import Lookup
from slr.fits.capabilities import LeastSquares, check_columns
from slr.fits.fit import AnyFit, behind, model_of
from slr.fits.request import NaAction, Request, new_request
from slr.inference.covariances import Errors, uncertainty_of
from slr.models.glm.careful import is_at_bound
from slr.models.glm.estimation import Estimation, fitted_rows
from slr.models.glm.families import Family, FamilyLike, as_family, gaussian
from slr.models.glm.fit import GeneralisedFit
from slr.models.glm.model import GeneralisedModel
from slr.models.glm.response import response_for, warn_of_fractions
from slr.models.glm.summary import GlmSummary
from slr.stats.moments import numbers_of
from slr.syntax.formula import Formula
from slr.syntax.site import Env


class GlmFit(GeneralisedFit[GlmSummary]):
    """The result of glm(). Its fields are R's: see `names(fit)`."""

    @property
    def _field_names(self) -> str:
        last = "model na.action x call formula terms data offset control method contrasts xlevels"
        return f"{self._first_fields} {last}"

    @classmethod
    def _of(cls, request: Request, lookup: Lookup) -> GlmFit:
        estimation = estimation_for(
            request, lookup, as_family(request.options.get("family", gaussian))
        )
        estimate = estimation.estimate(start_for(request, estimation))
        return cls(checked(GeneralisedModel(request, estimation, estimate)))

    @r_arguments
    def summary(
        self,
        dispersion: float | None = None,
        correlation: bool = False,
        *,
        vcov: Errors | None = None,
    ) -> GlmSummary:
        """As `summary(fit)`. A `dispersion` is taken as known."""
        return GlmSummary(
            self._model, dispersion, correlation, uncertainty_of(self, vcov, "summary")
        )


@r_arguments
def glm(
    formula: str | Formula,
    family: FamilyLike | None = None,
    data: Data | None = None,
    weights: RowValues | None = None,
    subset: RowValues | None = None,
    na_action: NaAction | None = None,
    start: Iterable[float] | None = None,
    *,
    offset: RowValues | None = None,
    control: Mapping[str, float] | None = None,
    x: bool | None = None,
    singular_ok: bool | None = None,
    contrasts: Mapping[str, object] | None = None,
    epsilon: float | None = None,
    maxit: int | None = None,
    env: Env | None = None,
) -> GlmFit:
    """Fit a generalised linear model, such as a logistic or a Poisson regression.

    `family` is a function such as `binomial`, a call such as `binomial("probit")`, or a name; by
    default it is `gaussian`. A binomial response is 0 and 1, True and False, a factor or text whose
    first level is failure, `cbind(successes, failures)`, or proportions with the trials as
    `weights`. `epsilon` and `maxit`, alone or in `control`, set the stopping rule. The other
    arguments are those of lm().

    >>> coef(glm("am ~ wt", family=binomial, data=data("mtcars")))
    (Intercept)          wt
       12.04037    -4.02397
    """
    return GlmFit._of(*new_request(glm, locals()))


@r_arguments
def glm_control(epsilon: float = 1e-8, maxit: int = 25) -> dict[str, float]:
    """The stopping rule, for `control=`: the relative change in deviance, and the most iterations.

    >>> glm_control(maxit=50)
    {'epsilon': 1e-08, 'maxit': 50}
    """
    if not (epsilon > 0 and maxit >= 1):
        raise SlrError(f"epsilon and maxit must be positive, not {epsilon!r} and {maxit!r}.")
    return {"epsilon": epsilon, "maxit": int(maxit)}


@r_arguments
def family(fit: AnyFit) -> Family:
    """The family of a fit. For least squares it is gaussian.

    >>> family(glm("am ~ wt", binomial, data("mtcars"))).link
    'logit'
    """
    if isinstance(model := behind(fit), GeneralisedModel):
        return model.family
    model_of(fit, "family", LeastSquares)
    return gaussian()


def estimation_for(request: Request, lookup: Lookup, family: Family) -> Estimation:
    frame = request.frame(lookup)
    response = response_for(frame, family)
    warn_of_fractions(frame, response, family)
    design = Design(frame, request.options.get("contrasts"))
    return Estimation(frame, design, response, family, _control_for(request))


def _control_for(request: Request) -> Control:
    control = request.options.get("control", {})
    if not isinstance(control, Mapping):
        raise SlrError('control must be a dict, such as {"maxit": 50}.')
    alone = {name: request.options[name] for name in Control._fields if name in request.options}
    if unknown := {name for name, value in control.items() if value is not False} - {
        *Control._fields
    }:
        raise SlrError(f"control takes 'epsilon' and 'maxit', not {listing(unknown)}.")
    given = {name: value for name, value in control.items() if name in Control._fields} | alone
    numbers = {name: one_number(to_value(value), name) for name, value in given.items()}
    rule = glm_control(
        numbers.get("epsilon", Control().epsilon), int(numbers.get("maxit", Control().maxit))
    )
    return Control(rule["epsilon"], int(rule["maxit"]))


def start_for(request: Request, estimation: Estimation) -> Array | None:
    if (given := request.options.get("start")) is None:
        return None
    names = estimation.design.names
    if isinstance(given, pd.Series) and {*given.index} == {*names}:
        given = given[names]
    start = numbers_of(given, "start")
    if len(start) != len(names):
        raise SlrError(f"start needs a value for each of {listing(names)}, but has {len(start)}.")
    return np.nan_to_num(start)


def checked[Model: GeneralisedModel](model: Model) -> Model:
    """Refuse a fit that cannot stand, and warn of one that may mislead."""
    check_columns(model)
    estimate, separation = model.estimate, model.separation
    if separation is not None:
        labels = [model.terms.term_labels[t] for t in separation.terms_to_blame(model.design.spans)]
        outcome = "the outcomes" if model.family.spread.high == 1 else "rows with only zero counts"
        cause = (
            f"{listing(labels)} can separate {outcome}" if labels else "The response never varies"
        )
        warn(
            f"Separation: {cause}, so some estimates are infinite. Their printed values, standard"
            " errors and z tests mean nothing. confint() and drop1() still hold; or merge levels,"
            " or drop a term."
        )
    elif not estimate.converged:
        warn(f"{model.doubt_lines()[0]} Raise maxit=, or give start=.")
    elif estimate.at_boundary and is_at_bound(
        model.family, model.frame.place, fitted_rows(model.estimation, estimate).means
    ):
        warn(
            f"Some fitted means are at the end of what the {model.family.link} link allows, so the"
            " standard errors do not hold. Another link may suit the data."
        )
    if model.frame.place.is_partitioned:
        model.settle()
    return model
