"""The fields that users see of a gls() fit."""

from slr.arguments import OwnMethods
from slr.expressions.lookup import Lookup
from slr.fits.request import Request
from slr.models.gls.model import GlsModel
from slr.models.gls.structures import Correlation
from slr.models.gls.summary import GlsSummary
from slr.results.containers import Table
from slr.results.records import Fields
from slr.verbs.methods import FitWithVerbs


class GlsFit(FitWithVerbs[GlsSummary], OwnMethods):
    """The result of gls(). Its fields are R's: see `names(fit)`."""

    _model: GlsModel
    _always_listed = ("contrasts",)

    @classmethod
    def _of(cls, request: Request, lookup: Lookup) -> GlsFit:
        return cls(GlsModel(request, lookup))

    def summary(self) -> GlsSummary:
        """As `summary(fit)`."""
        return GlsSummary(self, self._model)

    @property
    def _field_names(self) -> str:
        return (
            "modelStruct dims contrasts coefficients varBeta sigma logLik call terms method"
            " fitted.values residuals na.action rank df.residual xlevels model"
        )

    @property
    def modelStruct(self) -> Fields[Correlation]:
        """The estimated correlation, as `corStruct`."""
        dependence = self._model.dependence
        return Fields({"corStruct": dependence.correlation} if dependence else {})

    @property
    def dims(self) -> Fields[int]:
        """The numbers of rows and coefficients, and whether the method is REML."""
        model = self._model
        return Fields({"N": model.frame.row_count, "p": model.rank, "REML": +model.is_restricted})

    @property
    def varBeta(self) -> Table:
        """The covariance of the coefficients."""
        return self._model.square_table(self._model.covariance())

    @property
    def sigma(self) -> float:
        """The residual standard error."""
        return self._model.sigma()

    @property
    def logLik(self) -> float:
        """The log-likelihood, restricted if the method is REML."""
        return self._model.log_likelihood()

    @property
    def method(self) -> str:
        """Either "REML" or "ML"."""
        return self._model.method
