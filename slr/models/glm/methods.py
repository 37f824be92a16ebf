"""R's methods under their own names, which take only this kind of fit."""

from typing import Unpack

from slr.arguments import r_arguments
from slr.fits.fit import AnyFit, model_of
from slr.fits.model import Model, Prediction
from slr.inference.covariances import Errors
from slr.models.glm.glm import GlmFit
from slr.models.glm.model import GeneralisedModel
from slr.models.glm.summary import GlmSummary
from slr.results.containers import Table, Vector
from slr.verbs.predict import NewData, PredictKeywords, predict


@r_arguments
def predict_glm(
    fit: AnyFit,
    newdata: NewData = None,
    type: str | None = None,
    se_fit: bool = False,
    *,
    interval: str = "none",
    **options: Unpack[PredictKeywords],
) -> Vector | Table | Prediction:
    """predict(), for a fit by glm() or glm_nb().

    >>> predict_glm(glm("am ~ wt", binomial, data("mtcars")), data_frame(wt=3), "response")
            1
    0.4921156
    """
    model_of(fit, "predict_glm", GeneralisedModel)
    return predict(fit, newdata, se_fit, interval=interval, type=type, **options)


@r_arguments
def summary_glm(
    fit: AnyFit,
    dispersion: float | None = None,
    correlation: bool = False,
    *,
    vcov: Errors | None = None,
) -> GlmSummary:
    """summary(), for a fit by glm().

    >>> show(summary_glm(glm("am ~ wt", binomial, data("mtcars"))).aic)
    [1] 23.17608
    """
    if not isinstance(fit, GlmFit):
        raise model_of(fit, "summary_glm", Model).refusal("summary_glm")
    return fit.summary(dispersion, correlation, vcov=vcov)
