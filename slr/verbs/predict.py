"""predict(), for any kind of model."""

import functools
from typing import Literal, TypedDict, Unpack, cast, overload

from slr.arguments import OwnMethods, r_arguments
from slr.columns.convert import is_dask
from slr.columns.source import Data, Source
from slr.design.row_arguments import RowValues
from slr.errors import SlrError, choose, one_of, refuse_given
from slr.fits.capabilities import Linearised
from slr.fits.fit import AnyFit, model_of
from slr.fits.model import Model, Prediction, PredictOptions
from slr.inference.covariances import Errors, uncertainty_of
from slr.inference.intervals import Picks
from slr.partitions.data import get_empty_frame, select
from slr.partitions.lazy import lazy_result
from slr.results.containers import Table, Vector
from slr.syntax.parser import parse
from slr.syntax.tree import names_in


class PredictKeywords(TypedDict, total=False):
    level: float | None
    terms: Picks | None
    weights: RowValues | None
    pred_var: RowValues | None
    vcov: Errors | None


type NewData = Data | None


@overload
def predict(
    fit: AnyFit,
    newdata: NewData = None,
    se_fit: Literal[False] = False,
    *,
    interval: Literal["none"] = "none",
    type: Literal["response", "link"] | None = None,
) -> Vector: ...
@overload
def predict(
    fit: AnyFit,
    newdata: NewData = None,
    se_fit: Literal[False] = False,
    *,
    interval: str = "none",
    type: str | None = None,
    **options: Unpack[PredictKeywords],
) -> Table: ...
@overload
def predict(
    fit: AnyFit,
    newdata: NewData = None,
    se_fit: bool = False,
    *,
    interval: str = "none",
    type: str | None = None,
    **options: Unpack[PredictKeywords],
) -> Prediction: ...
@overload
def predict(fit: OwnMethods, *arguments: object, **options: object) -> Vector: ...
@r_arguments  # type: ignore[misc]
def predict(
    fit: AnyFit,
    newdata: NewData = None,
    se_fit: bool | str = False,
    *,
    interval: str = "none",
    level: float | None = None,
    type: str | None = None,
    terms: Picks | None = None,
    weights: RowValues | None = None,
    pred_var: RowValues | None = None,
    vcov: Errors | None = None,
) -> Vector | Table | Prediction:
    """Predictions for `newdata` (a data frame or dict), or for the rows of the fit.

    `interval` is "confidence" or "prediction", at a `level` of 0.95 by default. For the latter,
    `weights` (values, or an expression in `newdata`) or `pred_var` gives the new rows' variance,
    and otherwise the fit's own weights do. `type="terms"` gives each term's part.
    `vcov` asks for robust errors of the mean, as in summary().

    For glm(), `type` is "link" (the default) or "response", and a confidence interval is made on
    the link and mapped back.

    >>> fit = lm("dist ~ speed", data("cars"))
    >>> predict(fit, data_frame(speed=[10, 20]), interval="confidence")
           fit      lwr      upr
    1 21.74499 15.46192 28.02807
    2 61.06908 55.24729 66.89088
    """
    model = model_of(fit, "predict", Model)
    if isinstance(se_fit, str):
        # R's third argument for glm() is the type.
        se_fit, type = False, one_of(se_fit=str(se_fit), type=type)
    interval = choose("interval", interval, ["none", "confidence", "prediction"])
    if not (type and "terms".startswith(type)):
        refuse_given('it goes with type="terms"', terms=terms)
    if interval == "none":
        refuse_given("it goes with interval=", level=level)
    if interval != "prediction":
        refuse_given('it goes with interval="prediction"', weights=weights, pred_var=pred_var)
    one_of(weights=weights, pred_var=pred_var)
    if vcov is not None:
        model_of(fit, "predict(vcov=...)", Linearised)
    if interval == "none" and not se_fit:
        refuse_given("it goes with se_fit= or interval=", vcov=vcov)
    robust = uncertainty_of(fit, vcov, "predict")
    options = PredictOptions(se_fit, interval, level, type, terms, weights, pred_var, robust)
    if is_dask(newdata) or (newdata is None and model.frame.place.is_partitioned):
        return _lazy_predictions(model, newdata, options)
    return model.predict(newdata, options)


def _lazy_predictions(
    model: Model, newdata: NewData, options: PredictOptions
) -> Vector | Table | Prediction:
    given = options.pred_var if options.weights is None else options.weights
    is_quoted = isinstance(given, str) and newdata is not None
    if not (given is None or is_quoted or isinstance(given, int | float)):
        raise SlrError(
            "For predictions on Dask, weights and pred_var take one number or, with newdata, an"
            " expression in quotes."
        )
    if newdata is None:
        if options.type and "terms".startswith(options.type):
            model.frame.require_rows()
        return model.frame.place.lazily(lambda: model.predict(None, options))
    source = Source(newdata, "newdata")
    names = list(model.replay.schema.column_names())
    for node in (*model.frame.arguments.values(), *([parse(str(given))] if is_quoted else [])):
        names += names_in(node) if options.interval == "prediction" else []
    data = select(source.partitioned, names)
    work = functools.partial(model.predict, options=options)
    return cast(Vector, lazy_result(data, work, work(get_empty_frame(data))))
