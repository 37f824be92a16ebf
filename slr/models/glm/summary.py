"""The summary of a generalised linear model."""

import functools
import math
from collections.abc import Iterator

from slr.design.tables import contrasts_used
from slr.errors import SlrError, refuse_given
from slr.fits.wald import Uncertainty, wald_bounds
from slr.inference.summary_table import Summary, omitted_text
from slr.models.glm.families import Family
from slr.models.glm.model import GeneralisedModel
from slr.printing.numbers import format_number, format_numbers
from slr.printing.statistics import table_digits
from slr.results.containers import DataTable, Table, Vector
from slr.results.forms import TidyOptions, tidy_coefficients


class GlmSummary(Summary):
    """The result of summary() for a fit by glm(). `names()` lists its fields."""

    _model: GeneralisedModel

    def __init__(
        self,
        model: GeneralisedModel,
        dispersion: float | None,
        correlation: bool,
        robust: Uncertainty | None,
    ) -> None:
        if robust:
            refuse_given("vcov= already gives the standard errors", dispersion=dispersion)
        if dispersion is not None and (isinstance(dispersion, bool) or not dispersion > 0):
            raise SlrError(f"dispersion must be a positive number, not {dispersion!r}.")
        self._dispersion = model.dispersion if dispersion is None else float(dispersion)
        df = model.test_df if dispersion is None else math.inf
        super().__init__(model, math.sqrt(self._dispersion), df, correlation, robust)

    def __iter__(self) -> Iterator[str]:
        names = "call terms family deviance aic contrasts df.residual null.deviance df.null iter"
        if self._model.frame.omitted_count:
            names += " na.action"
        names += " deviance.resid coefficients aliased dispersion df cov.unscaled cov.scaled"
        if self._with_correlation:
            names += " correlation"
        return iter(names.split())

    @property
    def family(self) -> Family:
        """The family and its link."""
        return self._model.family

    @property
    def deviance(self) -> float:
        """The residual deviance."""
        return self._model.deviance()

    @property
    def aic(self) -> float:
        """Akaike's criterion; NA for a quasi family."""
        return self._model.aic

    @property
    def contrasts(self) -> dict[str, str | Table] | None:
        """How each factor was coded."""
        return contrasts_used(self._model.frame, self._model.design)

    @property
    def df_residual(self) -> int:
        """The residual degrees of freedom."""
        return self._model.df_residual

    @property
    def null_deviance(self) -> float:
        """The deviance with only the offset and any intercept."""
        return self._model.null_deviance

    @property
    def df_null(self) -> int:
        """The degrees of freedom of the null deviance."""
        return self._model.df_null

    @property
    def iter(self) -> int:
        """How many iterations the fit took."""
        return self._model.estimate.iterations

    @property
    def deviance_resid(self) -> Vector:
        """The deviance residuals."""
        model = self._model
        return model.frame.place.lazily(lambda: model.padded(model.residuals("deviance")))

    @property
    def dispersion(self) -> float:
        """As given, as the family fixes it, or from Pearson's residuals."""
        return self._dispersion

    @property
    def cov_scaled(self) -> Table:
        """The covariance of the coefficients."""
        return self.covariance(complete=False)

    def tidy(self, options: TidyOptions) -> DataTable:
        estimates, errors = self._tests.T[:2]
        bounds = functools.partial(wald_bounds, estimates, errors, df=self._df)
        return tidy_coefficients(self.coefficients, options, bounds)

    def lines(self, digits: int | None = None) -> list[str]:
        model, digits = self._model, table_digits(digits, 3)
        null, residual = format_numbers([self.null_deviance, self.deviance], max(5, digits + 1))
        null_df, residual_df = (
            str(df).rjust(len(str(self.df_null))) for df in (self.df_null, self.df_residual)
        )
        dispersion = format_number(self._dispersion)
        lines = ["", "Call:", *self.call.lines(), *self._coefficient_lines(digits), ""]
        lines += [
            f"(Dispersion parameter for {self.family.family} family taken to be {dispersion})",
            "",
        ]
        lines.append(f"    Null deviance: {null}  on {null_df}  degrees of freedom")
        lines.append(f"Residual deviance: {residual}  on {residual_df}  degrees of freedom")
        if model.frame.omitted_count:
            lines.append(f"  ({omitted_text(model.frame.omitted_count)})")
        lines += [f"AIC: {format_number(self.aic, max(4, digits + 1))}", ""]
        lines += [f"Number of Fisher Scoring iterations: {self.iter}", *model.doubt_lines()]
        return [*lines, *self._correlation_lines(), ""]
