"""A generalised linear model. Anything the size of the data is worked out on first use."""

import functools
import math
from collections.abc import Sequence

import numpy as np

from slr.arrays import Array, quietly
from slr.engine.decomposition import Decomposition
from slr.engine.irls import Estimate
from slr.engine.solve import rough_triangle
from slr.errors import SlrError, refuse_given
from slr.fits.capabilities import Linearised, Nested
from slr.fits.model import AnovaOptions, Model, Prediction, PredictOptions
from slr.fits.request import Request
from slr.fits.submodels import Scoring
from slr.inference.anova import others_as
from slr.inference.criteria import likelihood_figures, penalised
from slr.inference.summary_table import coefficient_lines, omitted_text
from slr.inference.term_effects import partial_residuals
from slr.models.glm.anova import comparison, marginal_table, sequential_table
from slr.models.glm.estimation import (
    Estimation,
    log_likelihood,
    pearson_dispersion,
    selection_criterion,
)
from slr.models.glm.links import LINKS
from slr.models.glm.prediction import predict_generalised
from slr.models.glm.profile import Profile
from slr.models.glm.separation import find_separation
from slr.models.glm.simulation import new_responses
from slr.models.glm.submodels import GeneralisedSubmodels
from slr.printing.numbers import format_number, round_significant
from slr.printing.statistics import table_digits
from slr.printing.text import plural
from slr.results.anova_table import AnovaTable
from slr.results.containers import Table, Vector
from slr.syntax.tree import Node


class GeneralisedModel(Linearised, Nested):
    description = "a fit by glm()"
    default_residuals = "deviance"
    usual_wald_test = "Chisq"
    has_lone_interval_as_vector = True

    def __init__(self, request: Request, estimation: Estimation, estimate: Estimate) -> None:
        super().__init__(request, estimation.frame, estimation.design)
        self.estimation, self.estimate = estimation, estimate
        self.family, self.response = estimation.family, estimation.response
        self.separation = find_separation(estimation, estimate)

    @functools.cached_property
    def decomposition(self) -> Decomposition:
        with np.errstate(all="ignore"):
            return self.estimation.model.for_covariance(
                self.estimate.last_step, self.estimate.before
            )

    @property
    def shifted_estimates(self) -> Array:
        return self.estimate.coefficients[self.kept]

    @property
    def estimates(self) -> Array:
        return self.estimation.model.unshifted(self.estimate.coefficients)[self.kept]

    @property
    def prior_weights(self) -> Array | None:
        return self.response.weights

    @property
    def response_values(self) -> Array:
        return self.response.values

    def mean_of(self, linear_predictor: Array) -> Array:
        return self.family.linkinv(linear_predictor)

    def mean_bounds(self, eta: Array, lower: Array, upper: Array) -> tuple[Array, Array]:
        """They stop at the link's pole and at the ends of the mean's range."""
        if self.family.link == "inverse" or LINKS[self.family.link].is_positive:
            lower = np.where(eta > 0, np.maximum(lower, 0.0), lower)
            upper = np.where((eta < 0) & (upper >= 0), -0.0, upper)
        spread = self.family.spread
        ends = np.clip(super().mean_bounds(eta, lower, upper), spread.low, spread.high)
        if self.family.link == "inverse" and spread.low == 0:
            ends[:, eta <= 0] = np.nan  # the mean itself is beyond the pole
        return ends.min(axis=0), ends.max(axis=0)

    @property
    def link_written(self) -> str:
        return LINKS[self.family.link].written

    def settle(self) -> None:
        """Make the passes that a summary and predictions need, which a pickle could not."""
        _ = self.null_deviance, self.aic, self.dispersion, self.aliased_names and self.total_weight

    # Dispersion

    @property
    def is_dispersion_known(self) -> bool:
        return self.family.distribution.is_dispersion_known

    @property
    def studentises_by_sigma(self) -> bool:
        return not self.family.distribution.is_dispersion_known

    @functools.cached_property
    def dispersion(self) -> float:
        if self.is_dispersion_known:
            return 1.0
        return pearson_dispersion(self.estimation, self.estimate, self.df_residual)

    @property
    def scale(self) -> float:
        return math.sqrt(self.dispersion)

    def sigma(self) -> float:
        return self.scale

    @property
    def test_df(self) -> float:
        return math.inf if self.is_dispersion_known else self.df_residual

    @property
    def coeftest_df(self) -> float:
        return math.inf

    # Residuals

    @functools.cached_property
    def means(self) -> Array:
        return self.mean_of(self.linear_predictor)

    @functools.cached_property
    def working_weights(self) -> Array:
        return self.estimation.model.on_all_rows(self.estimate.before).weights

    @functools.cached_property
    def total_weight(self) -> float:
        return self.frame.place.gather(lambda: float(self.working_weights.sum()))

    @functools.cached_property
    @quietly
    def working_residuals(self) -> Array:
        return np.asarray(
            (self.response_values - self.means) / self.family.mu_eta(self.linear_predictor)
        )

    def _signed_roots(self, squares: Array) -> Array:
        """Of the squares times the prior weights."""
        if (weights := self.prior_weights) is not None:
            squares = np.where(weights > 0, squares * weights, 0)
        roots = np.sqrt(np.maximum(squares, 0))
        return np.asarray(np.where(self.response_values > self.means, roots, 0.0 - roots))

    @functools.cached_property
    @quietly
    def pearson_residuals(self) -> Array:
        return self._signed_roots(
            np.square(self.response_values - self.means) / self.family.variance(self.means)
        )

    @functools.cached_property
    @quietly
    def deviance_residuals(self) -> Array:
        units = self.family.unit_deviances(self.response_values.astype(float), self.means)
        return self._signed_roots(units * bool(self.df_residual))

    def residuals(self, type: str) -> Vector | Table:
        if type == "partial":
            return partial_residuals(self)
        if type == "response":
            return self.by_row(self.response_values - self.means)
        return self.by_row(getattr(self, f"{type}_residuals").copy())

    # Likelihood

    def deviance(self) -> float:
        return self.estimate.deviance

    @property
    def residual_length(self) -> float:
        return math.sqrt(max(self.deviance(), 0))

    @functools.cached_property
    def null_deviance(self) -> float:
        return self.estimation.null_deviance(lambda: self.linear_predictor)

    @property
    def df_null(self) -> int:
        return self.observation_count - self.design.intercept

    @property
    def parameter_count(self) -> int:
        return self.rank + self.family.extra_parameters

    @functools.cached_property
    def _log_likelihood(self) -> float:
        return log_likelihood(self.estimation, self.estimate)

    def log_likelihood(self) -> float:
        return self._log_likelihood

    @property
    def aic(self) -> float:
        return penalised(self, 2)

    def draw(self, count: int) -> Array:
        return new_responses(self, self.family, count)

    # Comparisons

    def submodels(self, more: Sequence[Node] = ()) -> GeneralisedSubmodels:
        return GeneralisedSubmodels(
            self, self.estimation, self.estimate, self.is_dispersion_known, more
        )

    def criterion(self, scoring: Scoring) -> float:
        return selection_criterion(self.estimation, self.estimate, scoring.k)

    def marginal_table(
        self, numeral: str, test: str | None, covariance: Array | None
    ) -> AnovaTable:
        return marginal_table(self, self.submodels(), numeral, test, covariance)

    def anova(self, others: Sequence[Model], options: AnovaOptions) -> AnovaTable:
        refuse_given("for glm() it is dispersion=", scale=options.scale or None)
        if not others:
            return sequential_table(self, self.submodels(), options)
        models = [self, *others_as(self, others, GeneralisedModel)]
        for other in models:
            if (other.family, type(other)) != (self.family, type(self)):
                names = (f"{one.family.family} ({one.family.link})" for one in (self, other))
                raise SlrError(
                    f"anova() compares fits of one family and link, not {' and '.join(names)}. Use"
                    " AIC()."
                )
        if self.family.theta < math.inf and options.test == "":
            options = options._replace(test=None)  # R does not know which suits this family
        return comparison(models, [one.submodels().whole for one in models], options)

    @quietly
    def intervals(self, level: float, picked: Array) -> Array:
        is_perfect = not self.deviance() > 1e-13 * self.null_deviance
        if is_perfect and not self.is_dispersion_known and self.separation is None:
            return super().intervals(level, picked)  # its profile would be rounding noise
        return np.reshape([self._profile_interval(level, place) for place in picked], (-1, 2))

    def _profile_interval(self, level: float, place: int) -> list[float]:
        column, error, separation = self.kept[place], self.errors[place], self.separation
        profile = Profile(self.estimation, self.estimate, column, self.scale)
        ends = [math.nan, math.nan]
        if separation is not None and separation.involves(column):
            # Its standard error means nothing, so start by moving the linear predictor by about 1.
            lengths = rough_triangle(self.estimation.problem).lengths
            error = math.sqrt(self.observation_count) / lengths[column]
        else:
            is_known = self.family.distribution.is_dispersion_known
            ends = profile.walked_ends(level, error, math.inf if is_known else self.df_residual)
        for side, sign in enumerate((-1, 1)):
            if separation is not None and separation.is_open(column, sign):
                ends[side] = sign * math.inf
            elif math.isnan(ends[side]):
                ends[side] = profile.solved_end(level, sign, error)
        return ends

    # Results

    def predict(self, newdata: object, options: PredictOptions) -> Vector | Table | Prediction:
        return predict_generalised(self, self.family, newdata, options)

    def figures(self) -> dict[str, float]:
        null = {"null.deviance": self.null_deviance, "df.null": self.df_null}
        return {
            **null,
            **likelihood_figures(self),
            "deviance": self.deviance(),
            **super().figures(),
        }

    def headline_figures(self) -> dict[str, float]:
        figures = {
            "Deviance": self.deviance(),
            "Log-likelihood": self.log_likelihood(),
            "AIC": self.aic,
        }
        return {name: value for name, value in figures.items() if not math.isnan(value)}

    def doubt_lines(self) -> list[str]:
        """R prints nothing of this. Under separation, a warning has named the cause instead."""
        if self.estimate.converged or self.separation is not None:
            return []
        return [f"The fit did not converge in {plural(self.estimate.iterations, 'iteration')}."]

    def lines(self, digits: int | None = None) -> list[str]:
        def short(value: float) -> str:
            return format_number(float(round_significant(value, table_digits(digits, 3))))

        first, *rest = self.request.call.lines()
        lines = ["", f"Call:  {first}", *rest, ""]
        lines += (
            ["Coefficients:", *coefficient_lines(self, digits)]
            if self.names
            else ["No coefficients", ""]
        )
        lines += [
            "",
            f"Degrees of Freedom: {self.df_null} Total (i.e. Null);  {self.df_residual} Residual",
        ]
        if self.frame.omitted_count:
            lines.append(f"  ({omitted_text(self.frame.omitted_count)})")
        lines.append(f"Null Deviance:\t    {short(self.null_deviance)} ")
        lines.append(f"Residual Deviance: {short(self.deviance())} \tAIC: {short(self.aic)}")
        return [*lines, *self.doubt_lines()]
