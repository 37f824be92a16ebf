"""The likelihood of a fit, and the information criteria made from it."""

import math
from typing import overload

import numpy as np

from slr.arguments import r_arguments
from slr.errors import warn
from slr.fits.capabilities import LeastSquares, Likelihood, Nested
from slr.fits.fit import AnyFit, model_of
from slr.fits.submodels import Scoring
from slr.inference.comparable import check_same_rows
from slr.partitions.frame import PartitionedFrame
from slr.printing.numbers import format_number
from slr.results.containers import Table
from slr.results.display import Printable
from slr.results.values import Values, unnamed
from slr.syntax.caller import written_as


class LogLikelihood(Printable, float):
    """A number that also knows `df`, how many parameters were estimated."""

    df: int

    def lines(self, digits: int | None = None) -> list[str]:
        return [f"'log Lik.' {format_number(float(self), digits)} (df={self.df})"]


@r_arguments
def logLik(fit: AnyFit, REML: bool = False) -> LogLikelihood:
    """The log-likelihood at its maximum. For least squares, `REML=True` gives the restricted one.

    >>> logLik(lm("dist ~ speed", data("cars")))
    'log Lik.' -206.5784 (df=3)
    """
    model = model_of(fit, "logLik", Likelihood)
    if REML:
        value = model_of(fit, "With REML=True, logLik", LeastSquares).restricted_log_likelihood()
    else:
        value = model.log_likelihood()
    result = LogLikelihood(value)
    result.df = model.parameter_count
    return result


def penalised(model: Likelihood, k: float | None) -> float:
    """AIC with `k` for each parameter; or, for None, BIC."""
    penalty = math.log(model.observation_count) if k is None else k
    return -2 * model.log_likelihood() + penalty * model.parameter_count


def _have_same_response(first: Likelihood, second: Likelihood) -> bool:
    """For fits that passed check_same_rows(), which compares responses of the same name."""
    if first.frame.name(0) == second.frame.name(0):
        return True
    frames = first.frame, second.frame
    if digests := [f.digest("response") for f in frames if isinstance(f, PartitionedFrame)]:
        return digests[:1] == digests[1:]
    return np.allclose(np.sort(first.response_values), np.sort(second.response_values), 1e-12, 0)


def _criterion(name: str, fits: tuple[AnyFit, ...], k: float | None) -> float | Table:
    models = [model_of(fit, name, Likelihood) for fit in fits]
    values = [penalised(model, k) for model in models]
    if len(models) == 1:
        return values[0]
    check_same_rows(models, name)
    for number, model in enumerate(models[1:], 2):
        if not _have_same_response(models[0], model):
            warn(
                f"Models 1 and {number} have different responses, {models[0].frame.name(0)} and"
                f" {model.frame.name(0)}, so their {name} values are not comparable."
            )
    labels = written_as(**{str(i + 1): fit for i, fit in enumerate(fits)})
    return Table({"df": [model.parameter_count for model in models], name: values}, labels)


@overload
def AIC(fit: AnyFit, *, k: float = 2) -> float: ...
@overload
def AIC(fit: AnyFit, other: AnyFit, /, *others: AnyFit, k: float = 2) -> Table: ...
@r_arguments
def AIC(fit: AnyFit, *others: AnyFit, k: float = 2) -> float | Table:
    """Akaike's criterion, with `k` per parameter: a number for one fit, a table for several.

    >>> show(AIC(lm("dist ~ speed", data("cars"))))
    [1] 419.1569
    """
    return _criterion("AIC", (fit, *others), k)


@overload
def BIC(fit: AnyFit) -> float: ...
@overload
def BIC(fit: AnyFit, other: AnyFit, /, *others: AnyFit) -> Table: ...
@r_arguments
def BIC(fit: AnyFit, *others: AnyFit) -> float | Table:
    """Schwarz's criterion: a number for one fit, a table for several.

    >>> show(BIC(lm("dist ~ speed", data("cars"))))
    [1] 424.8929
    """
    return _criterion("BIC", (fit, *others), None)


@r_arguments
def extractAIC(fit: AnyFit, scale: float = 0, k: float = 2) -> Values:
    """The number of coefficients, and the AIC that step() reports.

    >>> extractAIC(lm("dist ~ speed", data("cars")))
    [1]   2.000 275.263
    """
    model = model_of(fit, "extractAIC", Nested)
    return unnamed([model.rank, model.criterion(Scoring(scale, k))])


def likelihood_figures(model: Likelihood) -> dict[str, float]:
    return {
        "logLik": model.log_likelihood(),
        "AIC": penalised(model, 2),
        "BIC": penalised(model, None),
    }
