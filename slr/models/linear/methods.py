"""R's method under its own name, which takes only this kind of fit."""

from typing import Unpack

from slr.arguments import r_arguments
from slr.fits.fit import AnyFit, model_of
from slr.fits.model import Prediction
from slr.models.linear.model import LinearModel
from slr.results.containers import Table, Vector
from slr.verbs.predict import NewData, PredictKeywords, predict


@r_arguments
def predict_lm(
    fit: AnyFit,
    newdata: NewData = None,
    se_fit: bool = False,
    *,
    interval: str = "none",
    type: str | None = None,
    **options: Unpack[PredictKeywords],
) -> Vector | Table | Prediction:
    """predict(), for a fit of one response by lm() or aov().

    >>> predict_lm(lm("dist ~ speed", data("cars")), data_frame(speed=10))
           1
    21.74499
    """
    model_of(fit, "predict_lm", LinearModel)
    return predict(fit, newdata, se_fit, interval=interval, type=type, **options)
