"""What a kind of model may offer beyond the rest. An algorithm asks for one, never for a kind."""

import functools
import math
from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
import pandas as pd

from slr.arrays import Array
from slr.engine.columns import Columns
from slr.engine.decomposition import Decomposition
from slr.errors import SlrError, listing
from slr.fits.model import Model
from slr.fits.regression import Regressors
from slr.fits.submodels import Scoring, Submodels
from slr.fits.wald import Uncertainty, coefficient_columns, coefficient_tests
from slr.printing.numbers import mark_undefined
from slr.results.anova_table import AnovaTable
from slr.results.containers import DataTable, Table, Vector
from slr.results.forms import TidyOptions, tidy_coefficients
from slr.syntax.tree import Node


class OneResponse(Model):
    """Serves Wald tests, tidy(), glance() and tables of models."""

    usual_wald_test: ClassVar[str] = "F"

    @property
    @abstractmethod
    def response_values(self) -> Array: ...

    @property
    def coeftest_df(self) -> float:
        """lmtest's choice, which need not be that of the kind's own summary."""
        return self.test_df

    def table(self) -> pd.DataFrame:
        """The coefficients that are not NA, with their tests."""
        tests = coefficient_tests(self.estimates, self.errors, self.test_df)
        return Table(tests, self.kept_names, coefficient_columns(self.test_df))

    def tidy(self, options: TidyOptions) -> DataTable:
        return self.tidy_coefficients(options)

    def tidy_coefficients(
        self, options: TidyOptions, robust: Uncertainty | None = None
    ) -> DataTable:
        basis, every = robust or self, np.arange(self.rank)
        tests = self.spread(coefficient_tests(self.estimates, basis.errors, basis.test_df))
        table = Table(tests, self.names, coefficient_columns(basis.test_df))
        return tidy_coefficients(
            table, options, lambda level: self.spread(basis.intervals(level, every))
        )

    def figures(self) -> dict[str, float]:
        """About the whole fit, under broom's names, for glance()."""
        return {"df.residual": self.df_residual, "nobs": self.observation_count}

    def headline_figures(self) -> dict[str, float]:
        """Those for the foot of a table of models, under their titles."""
        return {}

    @property
    def link_written(self) -> str:
        """What the linear predictor is equal to, with {} for the response."""
        return "{}"


class Likelihood(OneResponse):
    """Serves logLik(), AIC(), BIC() and simulate()."""

    @abstractmethod
    def log_likelihood(self) -> float: ...

    @property
    @abstractmethod
    def parameter_count(self) -> int: ...

    def draw(self, count: int) -> Array:
        """So many new responses for each row, as columns; NaN for a row that na_exclude pads."""
        raise self.refusal("simulate")


class Linearised(OneResponse):
    """At its estimates, the fit is one of weighted least squares.

    Serves influence, sandwich estimators, vif(), predictions and plots.
    """

    usual_cluster_type: ClassVar[str] = "HC0"

    @property
    @abstractmethod
    def decomposition(self) -> Decomposition:
        """Of the columns, under the working weights."""

    @property
    @abstractmethod
    def shifted_estimates(self) -> Array:
        """The coefficients of the decomposition's shifted columns."""

    @property
    @abstractmethod
    def working_weights(self) -> Array | None:
        """These include the prior weights. None if all are 1."""

    @property
    @abstractmethod
    def working_residuals(self) -> Array: ...

    @property
    @abstractmethod
    def pearson_residuals(self) -> Array: ...

    @property
    @abstractmethod
    def deviance_residuals(self) -> Array:
        """The very array of Pearson's, if the two are the same."""

    @property
    @abstractmethod
    def scale(self) -> float:
        """The root of the dispersion."""

    @property
    @abstractmethod
    def residual_length(self) -> float:
        """The root of the deviance."""

    @property
    @abstractmethod
    def studentises_by_sigma(self) -> bool:
        """Whether a studentised residual is divided by the sigma of the other rows."""

    @abstractmethod
    def mean_of(self, linear_predictor: Array) -> Array: ...

    @property
    def kept(self) -> list[int]:
        return self.decomposition.triangle.kept

    @property
    def errors(self) -> Array:
        return self.scale * self.decomposition.error_scales

    def covariance(self) -> Array:
        return mark_undefined(self.decomposition.covariance(self.scale))

    def mean_bounds(self, eta: Array, lower: Array, upper: Array) -> tuple[Array, Array]:
        """An interval about the linear predictor, as one for the mean."""
        return self.mean_of(lower), self.mean_of(upper)

    @property
    def total_weight(self) -> float:
        """Of the working weights."""
        weights = self.working_weights
        return self.frame.row_count if weights is None else float(weights.sum())

    @property
    def outlier_df(self) -> float:
        """The degrees of freedom of a studentised residual, as car takes them."""
        return self.coeftest_df - 1

    def regressors(self, weights: Array | None) -> Regressors:
        """The fit's columns, for an auxiliary regression."""
        return Regressors.of(
            self.frame, self.design, weights, self.decomposition.triangle.tolerance
        )

    def linear_predictor_of(self, predictors: Columns, offset: Array | None) -> Array:
        values = self.decomposition.combine(predictors, self.shifted_estimates)
        return values if offset is None else values + offset

    @functools.cached_property
    def linear_predictor(self) -> Array:
        self.frame.require_rows()
        return self.linear_predictor_of(self.predictors, self.frame.offset)

    @functools.cached_property
    def leverages(self) -> Array:
        return self.decomposition.leverages(self.predictors, self.working_weights)

    def fitted(self) -> Vector:
        return self.by_row(self.mean_of(self.linear_predictor.copy()))


class LeastSquares(Linearised, Likelihood):
    """The errors are normal, with one variance. Serves the tests of that, and TukeyHSD()."""

    @property
    @abstractmethod
    def effects(self) -> Array:
        """What each kept column adds to those before it, as a signed length."""

    @abstractmethod
    def restricted_log_likelihood(self) -> float:
        """That of the residuals alone, which REML maximises."""


class Nested(Likelihood):
    """It can fit any model of some of its terms. Serves drop1(), add1(), step() and Anova()."""

    @abstractmethod
    def submodels(self, more: Sequence[Node] = ()) -> Submodels:
        """Ready for any model made of the fit's terms and those in `more`."""

    @abstractmethod
    def criterion(self, scoring: Scoring) -> float:
        """The AIC that step() reports."""

    @abstractmethod
    def marginal_table(
        self, numeral: str, test: str | None, covariance: Array | None
    ) -> AnovaTable:
        """Tests of type "II" or "III". None stands for the usual test, or the fit's covariance."""


def check_columns(model: Linearised) -> None:
    """What any fit must pass once its columns are decomposed."""
    lengths = model.decomposition.triangle.raw_lengths.tolist()
    if not math.isfinite(sum(lengths)):
        column = next((j for j, length in enumerate(lengths) if not length < 1e300), len(lengths))
        name = model.names[column] if column < len(model.names) else model.frame.name(0)
        raise SlrError(f"The values of '{name}' are too large to fit. Divide them by a constant.")
    if not model.request.options.get("singular_ok", True) and model.aliased_names:
        names = listing(model.aliased_names)
        raise SlrError(f"singular_ok is False, and these columns depend on earlier ones: {names}.")
