"""The summary of a least-squares fit."""

import math
from collections.abc import Iterator

import pandas as pd

from slr.fits.request import CallText
from slr.fits.wald import Uncertainty
from slr.inference.summary_table import Summary, omitted_text
from slr.models.linear.model import LinearModel
from slr.models.linear.overall import overall_test, robust_test
from slr.partitions.place import RowsNotKept
from slr.printing.layout import named_vector_lines
from slr.printing.numbers import (
    format_general,
    format_number,
    format_numbers,
    format_p_values,
    zap_small,
)
from slr.printing.statistics import table_digits
from slr.results.containers import Vector
from slr.results.unlabeled import named
from slr.results.values import Values, unnamed


class LinearSummary(Summary):
    """The result of summary() for a fit by lm(). `names()` lists its fields."""

    _model: LinearModel

    def __init__(
        self,
        model: LinearModel,
        correlation: bool,
        call: CallText | None = None,
        robust: Uncertainty | None = None,
    ) -> None:
        super().__init__(model, model.scale, model.df_residual, correlation, robust)
        self._overall = overall_test(model) if robust is None else robust_test(model, robust)
        self._call = call

    def __iter__(self) -> Iterator[str]:
        frame = self._model.frame
        absent = {
            "weights": frame.weights is None,
            "fstatistic": not self._overall.df,
            "correlation": not self._with_correlation,
            "na.action": not frame.omitted_count,
        }
        names = (
            "call terms weights residuals coefficients aliased sigma df r.squared adj.r.squared"
            " fstatistic cov.unscaled correlation na.action"
        )
        return (name for name in names.split() if not absent.get(name))

    @property
    def call(self) -> CallText:
        """The call, as R would print it."""
        return self._call or super().call

    @property
    def weights(self) -> Values | None:
        """The weights that were given."""
        weights = self._model.frame.weights
        return None if weights is None else unnamed(weights.copy())

    @property
    def residuals(self) -> Vector:
        """Times the roots of the weights."""
        model = self._model
        return model.frame.place.lazily(
            lambda: named(model.by_row(model.weighted_residuals()), "resid")
        )

    @property
    def sigma(self) -> float:
        """The residual standard error."""
        return self._scale

    @property
    def r_squared(self) -> float:
        """The share of the variation that is explained: about zero, if there is no intercept."""
        return self._overall.r_squared

    @property
    def adj_r_squared(self) -> float:
        """R-squared, adjusted for the degrees of freedom."""
        return self._overall.adj_r_squared

    @property
    def fstatistic(self) -> Vector | None:
        """F for all the terms together, and its degrees of freedom."""
        values = [self._overall.f, self._overall.df, self._df]
        return Vector(values, ["value", "numdf", "dendf"]) if self._overall.df else None

    def lines(self, digits: int | None = None) -> list[str]:
        digits = table_digits(digits, 3)
        try:
            residual_lines = self._residual_lines(digits)
        except RowsNotKept:
            residual_lines = ["Residuals: not kept in the pickle of a fit to a Dask frame"]
        return [
            *["", "Call:", *self.call.lines(), ""],
            *residual_lines,
            *self._coefficient_lines(digits),
            *self._closing_lines(digits),
            *self._correlation_lines(),
            "",
        ]

    def _residual_lines(self, digits: int) -> list[str]:
        model, weights = self._model, self._model.frame.specimen.weights
        is_weighted = weights is not None and weights.min() < weights.max()
        title = "Weighted Residuals:" if is_weighted else "Residuals:"
        if model.df_residual > 5:
            quartiles = zap_small(model.residual_quartiles, digits + 1)
            cells = format_numbers(quartiles, digits)
            return [title, *named_vector_lines(["Min", "1Q", "Median", "3Q", "Max"], cells)]
        if not model.df_residual:
            return [title, f"ALL {model.rank} residuals are 0: no residual degrees of freedom!"]
        residuals = model.frame.place.gather(
            lambda: model.by_row(model.weighted_residuals()), lambda *two: Vector(pd.concat(two))
        )
        if model.frame.is_numbered_from_zero:
            residuals.index = residuals.index + 1
        return [title, *residuals.lines(digits)]

    def _closing_lines(self, digits: int) -> list[str]:
        overall, df, omitted = (
            self._overall,
            self._model.df_residual,
            self._model.frame.omitted_count,
        )
        sigma = format_number(float(f"{self.sigma:.{digits}g}")) if df else "NaN"
        lines = ["", f"Residual standard error: {sigma} on {df} degrees of freedom"]
        if omitted:
            lines.append(f"  ({omitted_text(omitted)})")
        if overall.df:
            figures = overall.r_squared, overall.adj_r_squared, overall.f
            r_squared, adjusted, f = (format_general(value, digits) for value in figures)
            p = format_p_values([overall.p], digits)[0]
            lines.append(f"Multiple R-squared:  {r_squared},\tAdjusted R-squared:  {adjusted} ")
            test = f"F-statistic: {f} on {overall.df} and {self._df} DF,  p-value: {p}"
            if self._robust and math.isnan(overall.f):
                test = "F-statistic: none, as this covariance cannot test all the terms together"
            lines.append("Robust " * bool(self._robust) + test)
        return lines
