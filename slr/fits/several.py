"""The capability of a model with several responses on the same columns."""

from abc import abstractmethod
from collections.abc import Sequence

from slr.engine.triangle import Triangle
from slr.fits.capabilities import LeastSquares
from slr.fits.model import Model


class SeveralResponses(Model):
    """Serves the multivariate tests."""

    parts: Sequence[LeastSquares]  # a model for each response
    response_names: list[str]

    @property
    @abstractmethod
    def triangle(self) -> Triangle:
        """The factor of the columns, followed by one for each response."""
