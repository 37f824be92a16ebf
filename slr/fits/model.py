"""What every kind of model supplies. No default here holds only for least squares."""

import functools
import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from slr.arguments import unwrap_proxy
from slr.arrays import Array, Rows
from slr.design.coding import Design
from slr.design.frame import ModelData, offset_columns
from slr.design.replay import Replay
from slr.engine.columns import Columns
from slr.errors import SlrError
from slr.fits.request import Request
from slr.fits.wald import Uncertainty, wald_bounds
from slr.results.anova_table import AnovaTable
from slr.results.containers import Table, Vector, name_index
from slr.results.display import Printable
from slr.results.records import Fields
from slr.results.unlabeled import row_table, row_vector, to_row_result
from slr.syntax.terms import Terms


class PredictOptions(NamedTuple):
    """The arguments of predict(). None stands for one that was left out."""

    se_fit: bool = False
    interval: str = "none"
    level: float | None = None
    type: str | None = None
    terms: object = None
    weights: object = None
    pred_var: object = None
    uncertainty: Uncertainty | None = None


class AnovaOptions(NamedTuple):
    """The arguments of anova()."""

    test: str | None = ""  # empty for the kind's usual one, and None for none
    scale: float = 0
    dispersion: float | None = None


class Prediction(Fields[object]):
    """Predictions with their standard errors."""

    fit: Vector | Table
    se_fit: Vector | Table
    df: int
    residual_scale: float


class Model(Printable, ABC):
    """The workings of a fit. Arrays of coefficients run over the kept ones: those not NA."""

    description: ClassVar[str]  # for refusals, such as "a fit by lm()"
    lists_aliased: ClassVar[bool] = True  # whether coef() and the like have NA for the others
    default_residuals: ClassVar[str] = "response"
    has_lone_interval_as_vector: ClassVar[bool] = False  # as R gives it for some kinds

    def __init__(self, request: Request, frame: ModelData, design: Design) -> None:
        self.request, self.frame, self.design = request, frame, design
        self.history: Table | None = None  # the path that step() took to it

    def __getstate__(self) -> dict[str, object]:
        """Without what is worked out on first use."""
        if self.frame.place.is_partitioned:
            # Here that is small and cost a pass, and one partition could not work it out.
            kept = {k: v for k, v in vars(self).items() if k != "replay"}
            return {**kept, "observation_count": self.observation_count}
        kind, lazy = type(self), functools.cached_property
        return {k: v for k, v in vars(self).items() if not isinstance(getattr(kind, k, None), lazy)}

    # What a kind must supply

    @property
    @abstractmethod
    def kept(self) -> list[int]:
        """The places among `names` of the coefficients that are not NA."""

    @property
    @abstractmethod
    def estimates(self) -> Array: ...

    @abstractmethod
    def covariance(self) -> Array: ...

    @property
    @abstractmethod
    def test_df(self) -> float:
        """The degrees of freedom of Wald tests and intervals; infinite for z."""

    @abstractmethod
    def fitted(self) -> Vector | Table:
        """On the scale of the response, for the rows of the frame."""

    @abstractmethod
    def residuals(self, type: str) -> Vector | Table: ...

    @abstractmethod
    def predict(self, newdata: object, options: PredictOptions) -> Vector | Table | Prediction: ...

    # What a kind may supply. Without it, the verb refuses.

    def anova(self, others: Sequence[Model], options: AnovaOptions) -> AnovaTable:
        """A table of this fit's terms, or a comparison with others."""
        raise self.refusal("anova")

    def sigma(self) -> float | Vector:
        raise self.refusal("sigma")

    def deviance(self) -> float | Vector:
        raise self.refusal("deviance")

    def intervals(self, level: float, picked: Array) -> Array:
        """For the `picked` ones among the kept coefficients. Unless a kind knows better, Wald's."""
        return wald_bounds(self.estimates[picked], self.errors[picked], level, self.test_df)

    def refusal(self, verb: str) -> SlrError:
        call = verb if verb.endswith(")") else f"{verb}()"
        return SlrError(f"{call} does not take {self.description}.")

    # What follows from those

    @property
    def terms(self) -> Terms:
        return self.frame.terms

    @property
    def names(self) -> list[str]:
        """Of all the coefficients."""
        return self.design.names

    @property
    def kept_names(self) -> list[str]:
        names = self.names
        return [names[j] for j in self.kept]

    @property
    def aliased_names(self) -> list[str]:
        return [self.names[j] for j in sorted({*range(len(self.names))} - {*self.kept})]

    @property
    def rank(self) -> int:
        return len(self.kept)

    @property
    def errors(self) -> Array:
        return np.sqrt(self.covariance().diagonal())

    @property
    def prior_weights(self) -> Array | None:
        return self.frame.weights

    @functools.cached_property
    def observation_count(self) -> int:
        """Rows with a weight of zero do not count."""
        weights = self.prior_weights
        if weights is None or weights is self.frame.weights:
            return self.frame.observation_count
        return self.frame.place.gather(lambda: int(np.count_nonzero(weights)))

    @property
    def df_residual(self) -> int:
        return self.observation_count - self.rank

    @property
    def predictors(self) -> Columns:
        return self.design.columns(self.frame.columns, self.frame.row_count)

    @functools.cached_property
    def replay(self) -> Replay:
        return Replay(self.frame, [*self.terms.predictors, *offset_columns(self.frame)])

    def spread(self, values: Array, fill: float = math.nan) -> Array:
        """Values for the kept coefficients, laid out over all of them."""
        if len(values) == len(self.names):
            return values.copy()
        result = np.full((len(self.names), *values.shape[1:]), fill)
        result[self.kept] = values
        return result

    def coefficients(self) -> Vector | Table:
        return Vector(self.spread(self.estimates), name_index(self.names), name="coef", copy=False)

    def square_table(self, matrix: Array, complete: bool = False) -> Table:
        """A matrix over the kept coefficients and, if `complete`, with NA for the others."""
        if complete:
            matrix = self.spread(self.spread(matrix).T).T
        names = self.names if complete else self.kept_names
        return Table(matrix, name_index(names), name_index(names), copy=False)

    def by_row(self, values: Array) -> Vector:
        """Fresh values for the frame's rows, labelled."""
        return row_vector(values, self.frame.labels, self.frame.origin)

    def table_by_row(self, values: Array, columns: Sequence[str]) -> Table:
        return row_table(values, self.frame.labels, self.frame.origin, columns)

    def padded[ByRow: Vector | Table](self, labelled: ByRow, fill: float = math.nan) -> ByRow:
        """Under na_exclude, with the incomplete rows back in their places."""
        frame = self.frame
        if frame.na_action != "na.exclude" or frame.complete is None:
            return labelled
        labelled, present = unwrap_proxy(labelled), np.ones(len(frame.complete), dtype=bool)
        if len(labelled) < frame.row_count:
            present[frame.complete] = self.is_counted()
        values = np.full((int(present.sum()), *labelled.shape[1:]), fill, dtype=float)
        values[frame.complete[present]] = labelled.to_numpy()
        result = type(labelled)(values, frame.selected_labels[present], *labelled.axes[1:])
        result.attrs = labelled.attrs
        if isinstance(result, Vector):
            result.name = labelled.name
        return to_row_result(result, frame.origin)

    def is_counted(self) -> Array:
        """For each row of the frame, whether it has any weight."""
        self.frame.require_rows()
        weights = self.prior_weights
        return np.ones(self.frame.row_count, dtype=bool) if weights is None else weights > 0

    @property
    def counted_rows(self) -> Rows:
        return slice(None) if self.observation_count == self.frame.row_count else self.is_counted()
