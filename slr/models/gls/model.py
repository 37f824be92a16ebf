"""A fit by generalised least squares."""

import functools
import math
from typing import cast

import numpy as np

from slr.arrays import Array
from slr.design.coding import Design
from slr.engine.columns import Columns
from slr.errors import SlrError, choose
from slr.expressions.lookup import Lookup
from slr.fits.capabilities import Linearised
from slr.fits.model import PredictOptions
from slr.fits.request import Request
from slr.inference.comparable import Restrictable
from slr.inference.new_rows import rows_for
from slr.models.gls.estimation import estimate, response_of
from slr.models.gls.layout import frame_with, variances_in
from slr.models.gls.satterthwaite import Satterthwaite
from slr.models.gls.structures import checked_correlation, variance_of
from slr.models.gls.text import annotated, closing_lines, heading_lines, structure_lines
from slr.printing.numbers import format_number
from slr.results.containers import Vector
from slr.syntax.parser import parse


class GlsModel(Restrictable):
    description = "a fit by gls()"
    usual_wald_test = "Chisq"

    def __init__(self, request: Request, lookup: Lookup) -> None:
        options = request.options
        self.method = choose("method", options.get("method", "REML"), ["REML", "ML"])
        correlation = checked_correlation(options.get("correlation"))
        self.variance = variance_of(options.get("weights", "NULL"))
        if isinstance(weights := options.get("weights"), str):
            request.sources["weights"] = parse(weights)  # with its ~
        more = [] if correlation is None else [correlation.time, *correlation.groups]
        frame = frame_with(request, lookup, [n for n in (*more, self.variance) if n is not None])
        super().__init__(request, frame, Design(frame, None))
        self.variances = None if self.variance is None else variances_in(frame, self.variance)
        self.independent, self.solution, self.dependence = estimate(
            frame, self.design, correlation, self.variances, self.is_restricted
        )

    # Estimates

    @property
    def kept(self) -> list[int]:
        return list(range(len(self.names)))

    @property
    def _shifted_estimates(self) -> Array:
        estimates = self.solution.shifted_coefficients.copy()
        estimates[0] += self.independent.response_shift
        return estimates

    @property
    def estimates(self) -> Array:
        if self.dependence is None:
            return self.solution.coefficients
        return self.independent.unshifted(self._shifted_estimates)

    @functools.cached_property
    def covariance_root(self) -> Array:
        """Upper triangular. As in R, it divides by the residual degrees of freedom under ML too."""
        scale = self.solution.residual_length / math.sqrt(self.df_residual)
        return scale * self.independent.unshifted(self.solution.shifted_inverse)

    def covariance(self) -> Array:
        return np.asarray(self.covariance_root @ self.covariance_root.T)

    @property
    def sequential_scores(self) -> Array:
        """The t statistic of each column, after those before it."""
        scores = self.solution.effects.copy()
        scores[0] += self.independent.response_shift / self.solution.shifted_inverse[0, 0]
        return np.asarray(scores * math.sqrt(self.df_residual) / self.solution.residual_length)

    @property
    def test_df(self) -> float:
        return self.df_residual

    @property
    def coeftest_df(self) -> float:
        return math.inf

    def satterthwaite(self) -> Satterthwaite | None:
        """None if only sigma is estimated, when the residual degrees of freedom are exact."""
        if self.dependence is None or self.dependence.correlation.fixed:
            return None
        columns = self.predictors.block(slice(None), self.independent.triangle.shifts)
        if self.variances is not None:
            columns /= np.sqrt(self.variances)
        return Satterthwaite.of(self.dependence, self.solution.shifted_inverse.T @ columns)

    # Likelihood

    @property
    def is_restricted(self) -> bool:
        return self.method == "REML"

    def likelihood_count(self, is_restricted: bool) -> int:
        """How many independent values the likelihood is of."""
        return self.df_residual if is_restricted else self.observation_count

    def sigma(self) -> float:
        return self.solution.residual_length / math.sqrt(self.likelihood_count(self.is_restricted))

    @property
    def parameter_count(self) -> int:
        return self.rank + 1 + bool(self.dependence and not self.dependence.correlation.fixed)

    @functools.cached_property
    def _log_determinant(self) -> float:
        total = 0.0 if self.variances is None else np.log(self.variances).sum()
        if self.dependence:
            _, pattern, optimum = self.dependence
            total += pattern.multipliers(np.array([optimum.theta]))[1][0]
        return float(total)

    def log_likelihood(self, is_restricted: bool | None = None) -> float:
        """By default that which the fit maximised."""
        is_restricted = self.is_restricted if is_restricted is None else is_restricted
        solution, n = self.solution, self.likelihood_count(is_restricted)
        deviance = n * (math.log(2 * math.pi / n) + 1 + 2 * math.log(solution.residual_length))
        if is_restricted:
            deviance += 2 * np.log(np.abs(solution.unit.diagonal()) * solution.lengths).sum()
        return -float(deviance + self._log_determinant) / 2

    def criteria(self) -> dict[str, float]:
        value, count = self.log_likelihood(), self.parameter_count
        penalty = math.log(self.likelihood_count(self.is_restricted))
        return {"AIC": 2 * (count - value), "BIC": penalty * count - 2 * value, "logLik": value}

    def figures(self) -> dict[str, float]:
        return {"sigma": self.sigma(), **self.criteria(), **super().figures()}

    def headline_figures(self) -> dict[str, float]:
        correlation = self.dependence.correlation.parameter.to_dict() if self.dependence else {}
        return {
            "Sigma": self.sigma(),
            **correlation,
            f"AIC ({self.method})": self.criteria()["AIC"],
        }

    # Rows

    @property
    def response_values(self) -> Array:
        return response_of(self.frame)

    def linear_predictor_of(self, predictors: Columns, offset: None = None) -> Array:
        return self.independent.combine(predictors, self._shifted_estimates)

    def fitted(self) -> Vector:
        return self.by_row(self.linear_predictor_of(self.predictors))

    @property
    def deviations(self) -> Array:
        """The standard deviation of each row's error."""
        variances = np.ones(self.frame.row_count) if self.variances is None else self.variances
        return np.asarray(self.sigma() * np.sqrt(variances))

    def residuals(self, type: str) -> Vector:
        values = self.response_values - self.linear_predictor_of(self.predictors)
        if type in ("pearson", "normalized"):
            values /= self.deviations
        if type == "normalized" and self.dependence:
            _, pattern, optimum = self.dependence
            white = pattern.whitened(pattern.sorted(values)[None], optimum.theta)
            values = pattern.unsorted(white[0])
        return self.by_row(values)

    def predict(self, newdata: object, options: PredictOptions) -> Vector:
        if options.se_fit or options.interval != "none" or options.type not in (None, "response"):
            raise SlrError(
                "For gls(), predict() gives only the values, as in R: it takes no se_fit=,"
                " interval= or type=."
            )
        # Of a model of full rank, new rows ask only for its linear predictor.
        rows = rows_for(cast(Linearised, self), newdata)
        values = rows.vector(rows.linear_predictor())
        if newdata is None:
            return annotated(values, label="Fitted values")
        return annotated(values, has_names=False, label="Predicted values")

    # Text

    def structure_lines(self, digits: int | None) -> list[str]:
        correlation = self.dependence.correlation if self.dependence else None
        return structure_lines(correlation, self.variance, digits)

    def lines(self, digits: int | None = None) -> list[str]:
        name = "Log-restricted-likelihood" if self.is_restricted else "Log-likelihood"
        return [
            *heading_lines(self.request, self.is_restricted),
            f"  {name}: {format_number(self.log_likelihood())}",
            *["", "Coefficients:", *self.coefficients().lines(digits), ""],
            *self.structure_lines(digits),
            *closing_lines(self, self.sigma()),
        ]
