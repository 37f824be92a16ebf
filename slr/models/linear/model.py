"""A least-squares fit of one response. Anything the size of the data is worked out on first use."""

import functools
import math
from collections.abc import Sequence

import numpy as np

from slr.arrays import Array
from slr.design.coding import Design
from slr.design.frame import ModelData
from slr.engine.decomposition import Decomposition
from slr.engine.problem import Problem
from slr.engine.solution import Solution
from slr.errors import SlrError, choose, refuse_given, warn
from slr.fits.capabilities import LeastSquares, Nested
from slr.fits.model import AnovaOptions, Model, Prediction, PredictOptions
from slr.fits.request import Request
from slr.fits.submodels import Scoring, Submodels
from slr.inference.anova import others_as
from slr.inference.criteria import likelihood_figures
from slr.inference.simulation import normal_responses
from slr.inference.summary_table import coefficient_lines
from slr.inference.term_effects import partial_residuals
from slr.models.linear.anova import comparison, marginal_table, sequential_table
from slr.models.linear.overall import overall_test
from slr.models.linear.prediction import predict_linear
from slr.models.linear.response import response_columns
from slr.models.linear.submodels import LinearSubmodels, selection_criterion
from slr.partitions.place import quantiles_in
from slr.printing.numbers import UNDEFINED
from slr.results.anova_table import AnovaTable
from slr.results.containers import Table, Vector
from slr.syntax.tree import Node


class LinearModel(LeastSquares, Nested):
    description = "a fit by lm()"
    usual_cluster_type = "HC1"

    def __init__(
        self,
        request: Request,
        frame: ModelData,
        design: Design,
        problem: Problem,
        solution: Solution,
    ) -> None:
        super().__init__(request, frame, design)
        self.problem, self.solution = problem, solution

    @property
    def decomposition(self) -> Decomposition:
        return self.solution

    @property
    def estimates(self) -> Array:
        return self.solution.coefficients

    @property
    def shifted_estimates(self) -> Array:
        estimates = self.solution.shifted_coefficients.copy()
        estimates[: int(self.design.intercept)] += self.solution.response_shift
        return estimates

    @property
    def effects(self) -> Array:
        return self.solution.effects

    @property
    def test_df(self) -> float:
        return self.df_residual

    @property
    def response_values(self) -> Array:
        place = self.solution.response_column - self.problem.predictor_count
        frame = self.frame
        return frame.place.rowwise(lambda: response_columns(frame)[place])

    @property
    def residual_length(self) -> float:
        return self.solution.residual_length if self.df_residual else 0.0

    @property
    def scale(self) -> float:
        df = self.df_residual
        return self.solution.residual_length / math.sqrt(df) if df else UNDEFINED

    def sigma(self) -> float:
        return self.scale

    def deviance(self) -> float:
        return self.residual_length * self.residual_length

    @property
    def studentises_by_sigma(self) -> bool:
        return True

    def mean_of(self, linear_predictor: Array) -> Array:
        return linear_predictor

    # Residuals

    @property
    def working_weights(self) -> Array | None:
        return self.frame.weights

    @property
    def total_weight(self) -> float:
        return self.frame.total_weight

    def weighted_residuals(self) -> Array:
        """Made afresh: the quartiles reorder them, and a copy of kept ones would cost memory."""
        residuals, weights = self.fresh_residuals(), self.frame.weights
        if weights is not None:
            for rows in self.problem.columns.long_blocks(1):
                residuals[rows] *= np.sqrt(weights[rows])
        return residuals

    @functools.cached_property
    def residual_quartiles(self) -> Array:
        return quantiles_in(self.frame.place, self.weighted_residuals)

    def fresh_residuals(self) -> Array:
        self.frame.require_rows()
        residuals = self.solution.residuals(self.problem.columns)
        if self.residual_length == 0:
            residuals[self.counted_rows] = 0
        return residuals

    @functools.cached_property
    def working_residuals(self) -> Array:
        return self.fresh_residuals()

    @functools.cached_property
    def pearson_residuals(self) -> Array:
        residuals, weights = self.working_residuals, self.frame.weights
        return residuals if weights is None else residuals * np.sqrt(weights)

    @property
    def deviance_residuals(self) -> Array:
        return self.pearson_residuals

    def residuals(self, type: str) -> Vector | Table:
        if type == "partial":
            return partial_residuals(self)
        is_weighted = type in ("deviance", "pearson")
        return self.by_row(
            (self.pearson_residuals if is_weighted else self.working_residuals).copy()
        )

    # Likelihood

    @property
    def parameter_count(self) -> int:
        return self.rank + 1

    def log_likelihood(self) -> float:
        return self._log_density(self.observation_count)

    def restricted_log_likelihood(self) -> float:
        if not self.df_residual:
            return UNDEFINED
        # Half the log determinant of X'WX, which shifting the columns does not change.
        diagonal = np.abs(self.solution.unit.diagonal()) * self.solution.lengths
        return self._log_density(self.df_residual) - float(np.log(diagonal).sum())

    def _log_density(self, n: int) -> float:
        """Of the residuals, as `n` independent normal values with the likeliest variance."""
        log_weights = self.frame.total_log_weight
        log_rss = 2 * math.log(self.residual_length) if self.residual_length else -math.inf
        return float(log_weights - n * (math.log(2 * math.pi / n) + 1 + log_rss)) / 2

    def draw(self, count: int) -> Array:
        return normal_responses(self, self.scale, self.frame.weights, count)

    # Comparisons

    def submodels(self, more: Sequence[Node] = ()) -> Submodels:
        return LinearSubmodels(self, self.solution.triangle, more)

    def criterion(self, scoring: Scoring) -> float:
        return float(
            selection_criterion(self.deviance(), self.rank, self.observation_count, scoring)
        )

    def marginal_table(
        self, numeral: str, test: str | None, covariance: Array | None
    ) -> AnovaTable:
        choose("test_statistic", test or "F", ["F"])
        return marginal_table(self, self.submodels(), numeral, covariance)

    def anova(self, others: Sequence[Model], options: AnovaOptions) -> AnovaTable:
        test, scale, dispersion = options
        refuse_given("for lm() it is scale=", dispersion=dispersion)
        if test is not None:
            test = choose("test", test or "F", ["F", "Chisq", "LRT", "Cp"])
        if others:
            return comparison([self, *others_as(self, others, LinearModel)], test, scale)
        if test != "F" or scale:
            raise SlrError(
                "The table of one fit has F tests. test= and scale= go with several fits."
            )
        self.warn_if_perfect()
        response = f"Response: {self.terms.response_name}"
        return sequential_table(self).titled("Analysis of Variance Table", "", response)

    def warn_if_perfect(self) -> None:
        length = self.solution.triangle.raw_lengths[self.solution.response_column]
        if self.df_residual and self.residual_length <= 1e-15 * length:
            warn("The fit is essentially perfect, so its standard errors and tests mean little.")

    # Results

    def predict(self, newdata: object, options: PredictOptions) -> Vector | Table | Prediction:
        return predict_linear(self, newdata, options)

    def figures(self) -> dict[str, float]:
        overall = overall_test(self)
        test = [overall.f, overall.p, overall.df] if overall.df else [math.nan] * 3
        return {
            "r.squared": overall.r_squared,
            "adj.r.squared": overall.adj_r_squared,
            "sigma": self.scale,
            **dict(zip(["statistic", "p.value", "df"], test)),
            **likelihood_figures(self),
            "deviance": self.deviance(),
            **super().figures(),
        }

    def headline_figures(self) -> dict[str, float]:
        overall = overall_test(self)
        return {
            "R-squared": overall.r_squared,
            "Adjusted R-squared": overall.adj_r_squared,
            "Sigma": self.scale,
        }

    def lines(self, digits: int | None = None) -> list[str]:
        return printed_fit(self, coefficient_lines(self, digits))


def printed_fit(model: Model, coefficients: list[str]) -> list[str]:
    body = ["Coefficients:", *coefficients] if model.names else ["No coefficients"]
    return ["", "Call:", *model.request.call.lines(), "", *body, ""]
