"""Predictions on the scale of the link or of the response."""

import numpy as np

from slr.errors import SlrError, choose
from slr.fits.capabilities import Linearised
from slr.fits.model import Prediction, PredictOptions
from slr.inference.new_rows import rows_for
from slr.inference.prediction import bounds, labelled_errors, predict_terms
from slr.models.glm.families import Family
from slr.results.containers import Table, Vector


def predict_generalised(
    model: Linearised, family: Family, newdata: object, options: PredictOptions
) -> Vector | Table | Prediction:
    kind = choose("type", options.type or "link", ["link", "response", "terms"])
    if options.interval == "prediction":
        raise SlrError(
            'A fit by glm() has no prediction interval. interval="confidence" is for the mean, and'
            " simulate() draws new responses."
        )
    rows, closing = rows_for(model, newdata), {"residual.scale": model.scale}
    if kind == "terms":
        return predict_terms(rows, options, 0.0, closing)
    eta = rows.linear_predictor()
    values = family.linkinv(eta) if kind == "response" else eta
    if not options.se_fit and options.interval == "none":
        return rows.vector(values)
    errors = rows.errors(options.uncertainty)
    result: Vector | Table
    if options.interval == "none":
        result = rows.vector(values.copy())
    else:
        ends = bounds(rows, options, eta, errors, 0.0)
        ends = model.mean_bounds(eta, *ends) if kind == "response" else ends
        result = rows.table(np.array([values, *ends]).T, ["fit", "lwr", "upr"])
    if not options.se_fit:
        return result
    if kind == "response":
        of_means = rows.vector(errors * np.abs(family.mu_eta(eta)), "se.fit")
        return Prediction({"fit": result, "se.fit": of_means, **closing})
    return Prediction({"fit": result, "se.fit": labelled_errors(rows, errors), **closing})
