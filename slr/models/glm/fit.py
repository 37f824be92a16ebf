"""The fields that users see of a generalised linear model."""

import numpy as np

from slr.engine.problem import Problem
from slr.engine.working import Point
from slr.fits.householder import all_effects, qr_fields
from slr.models.glm.families import Family
from slr.models.glm.model import GeneralisedModel
from slr.results.containers import Table, Vector
from slr.results.records import Fields
from slr.syntax.formula import Formula
from slr.verbs.methods import FitWithVerbs


class GeneralisedFit[Summary](FitWithVerbs[Summary]):
    """The fields that glm() and glm_nb() share."""

    _model: GeneralisedModel
    _first_fields = (
        "coefficients residuals fitted.values effects R rank qr family linear.predictors deviance"
        " aic null.deviance iter weights prior.weights df.residual df.null y converged boundary"
    )
    _always_listed = ("weights", "y", "offset", "contrasts")

    @property
    def family(self) -> Family:
        """The family and its link."""
        return self._model.family

    @property
    def linear_predictors(self) -> Vector:
        """The fitted values on the scale of the link."""
        model = self._model
        return model.frame.place.lazily(lambda: model.by_row(model.linear_predictor.copy()))

    @property
    def deviance(self) -> float:
        """The residual deviance."""
        return self._model.deviance()

    @property
    def aic(self) -> float:
        """Akaike's criterion; NA for a quasi family."""
        return self._model.aic

    @property
    def null_deviance(self) -> float:
        """The deviance with only the offset and any intercept."""
        return self._model.null_deviance

    @property
    def iter(self) -> int:
        """How many iterations the fit took."""
        return self._model.estimate.iterations

    @property
    def weights(self) -> Vector:
        """The working weights of the last iteration."""
        return self._model.by_row(self._model.working_weights.copy())

    @property
    def df_null(self) -> int:
        """The degrees of freedom of the null deviance."""
        return self._model.df_null

    @property
    def y(self) -> Vector:
        """The response; for the binomial families, as proportions."""
        return self._model.by_row(self._model.response_values.astype(float))

    @property
    def converged(self) -> bool:
        """Whether the deviance settled."""
        return self._model.estimate.converged

    @property
    def boundary(self) -> bool:
        """Whether a step was halved to keep the means in their range."""
        return self._model.estimate.at_boundary

    @property
    def formula(self) -> Formula:
        """As it was given."""
        return self._model.request.written

    @property
    def control(self) -> Fields[object]:
        """The stopping rule."""
        return Fields({**self._model.estimation.control._asdict(), "trace": False})

    @property
    def method(self) -> str:
        """R's name for the way of fitting."""
        return "glm.fit"

    @property
    def prior_weights(self) -> Vector:
        """The weights that were given, times any numbers of trials."""
        model, weights = self._model, self._model.prior_weights
        return model.by_row(np.ones(model.frame.row_count) if weights is None else weights.copy())

    def _last_step(self) -> Problem:
        """The last iteration as R poses it: for the coefficients, and not for their change."""
        model, before = self._model.estimation.model, self._model.estimate.before
        guess = before.guess or model.linear_predictor(before.coefficients).__getitem__
        return model.least_squares_at(Point(np.zeros(len(before.coefficients)), guess))

    @property
    def effects(self) -> Vector:
        """The working response in the basis of R's QR."""
        model = self._model
        values = all_effects(self._last_step(), model.decomposition.triangle, len(model.names))
        return Vector(values, [*model.kept_names, *[""] * (len(values) - model.rank)])

    @property
    def qr(self) -> Fields[object]:
        """R's QR of the weighted model matrix."""
        model = self._model
        return qr_fields(
            self._last_step(), model.decomposition.triangle, model.names, model.frame.labels
        )

    @property
    def R(self) -> Table:
        """The triangle of that QR."""
        packed = Table(self.qr["qr"])
        top = np.triu(packed.to_numpy()[: packed.shape[1]])
        return Table(top, packed.columns[: len(top)], packed.columns)
