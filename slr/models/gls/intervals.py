"""intervals(): for the coefficients, the correlation and sigma."""

import numpy as np
import pandas as pd
import scipy

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.errors import SlrError, check_level, choose
from slr.fits.fit import AnyFit, model_of
from slr.fits.wald import wald_bounds
from slr.models.gls.model import GlsModel
from slr.models.gls.text import annotated
from slr.printing.numbers import format_number
from slr.results.containers import AnnotatedTable, Table, Vector
from slr.results.records import Fields

_COLUMNS = ["lower", "est.", "upper"]
_LABELS = {
    "coef": "Coefficients:",
    "corStruct": "Correlation structure:",
    "sigma": "Residual standard error:",
}


class Intervals(Fields[Table | Vector]):
    """The result of intervals()."""

    coef: Table
    corStruct: Table
    sigma: Vector

    def __init__(self, parts: dict[str, Table | Vector], level: float) -> None:
        super().__init__(parts)
        self._level = level

    def _field(self, name: str) -> Table | Vector:
        part = self._values[name]
        if isinstance(part, Vector):
            return annotated(part, label=_LABELS[name])
        table = AnnotatedTable(part, copy=True)
        table.attrs["label"] = _LABELS[name]
        return table

    def table(self) -> pd.DataFrame:
        parts = self._values.items()
        return Table(pd.concat([p.to_frame(n).T if p.ndim == 1 else p for n, p in parts]))

    def lines(self, digits: int | None = None) -> list[str]:
        lines = [f"Approximate {format_number(100 * self._level)}% confidence intervals"]
        for name, part in self._values.items():
            lines += ["", f" {_LABELS[name]}", *part.lines(digits)]
        return lines


def _with_estimates(estimates: Array, bounds: Array) -> Array:
    return np.insert(bounds, 1, estimates, axis=1)


def _of_errors(model: GlsModel, level: float) -> dict[str, Table | Vector]:
    if model.dependence is None or model.dependence.correlation.fixed:
        df = model.likelihood_count(model.is_restricted)
        lower, upper = np.sqrt(df / scipy.special.chdtri(df, [(1 - level) / 2, (1 + level) / 2]))
        return {"sigma": Vector(model.sigma() * np.array([lower, 1, upper]), _COLUMNS)}
    correlation, pattern, optimum = model.dependence
    if optimum.covariance is None:
        raise SlrError(
            "The likelihood has no peak inside the range of the correlation, so that and sigma have"
            ' no intervals. Pass which="coef".'
        )
    centres = np.array([optimum.theta, np.log(model.sigma())])
    bounds = wald_bounds(centres, np.sqrt(optimum.covariance.diagonal()), level, np.inf)
    theta, log_sigma = _with_estimates(centres, bounds)
    with np.errstate(over="ignore"):
        sigma = Vector(np.exp(log_sigma), _COLUMNS)
    names = correlation.parameter.index
    return {"corStruct": Table([pattern.value_at(theta)], names, _COLUMNS), "sigma": sigma}


@r_arguments
def intervals(fit: AnyFit, level: float = 0.95, which: str = "all") -> Intervals:
    """Confidence intervals for a gls() fit. `which` is "all", "coef" or "var-cov".

    >>> intervals(gls("dist ~ speed", data("cars")), which="var-cov")
    Approximate 95% confidence intervals
    <BLANKLINE>
     Residual standard error:
       lower     est.    upper
    12.82536 15.37959 19.21370
    """
    model = model_of(fit, "intervals", GlsModel)
    check_level("level", level)
    which = choose("which", which, ["all", "var-cov", "coef"])
    parts: dict[str, Table | Vector] = {}
    if which != "var-cov":
        bounds = model.intervals(level, np.arange(model.rank))
        parts["coef"] = Table(_with_estimates(model.estimates, bounds), model.names, _COLUMNS)
    return Intervals(parts if which == "coef" else parts | _of_errors(model, level), level)
