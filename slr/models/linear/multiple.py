"""A fit of several responses at once, as in `cbind(y1, y2) ~ x`."""

import functools
from collections.abc import Sequence

import numpy as np
import pandas as pd

from slr.arguments import unwrap_proxy
from slr.arrays import Array
from slr.engine.triangle import Triangle, orthogonal_triangle
from slr.errors import choose, refuse_given
from slr.fits.model import AnovaOptions, Model, PredictOptions
from slr.fits.several import SeveralResponses
from slr.inference.anova import others_as
from slr.inference.multivariate import TESTS, Errors, in_sequence, residual_root, sequential_tests
from slr.inference.multivariate_tables import compare_several
from slr.inference.new_rows import rows_for
from slr.models.linear.model import LinearModel, printed_fit
from slr.models.linear.summary import LinearSummary
from slr.printing.layout import matrix_lines
from slr.printing.numbers import format_numbers
from slr.printing.statistics import table_digits
from slr.printing.values import position_labels
from slr.results.anova_table import AnovaTable
from slr.results.containers import Table, Vector
from slr.results.pairing import get_origin
from slr.results.records import Fields
from slr.results.unlabeled import to_row_result
from slr.settings import Room, checked_size
from slr.syntax.formula import Formula
from slr.syntax.tree import Name

# With this share of a response left, cross-products keep ten digits of it.
_CLEARLY_ITS_OWN = 3e-3


class MultipleModel(SeveralResponses):
    """Its coefficients are those of each response in turn."""

    description = "a fit of several responses. Fit each column of the response on its own"
    parts: list[LinearModel]

    def __init__(self, parts: list[LinearModel]) -> None:
        first = parts[0]
        super().__init__(first.request, first.frame, first.design)
        self.parts = parts
        self.given_names = list(getattr(first.frame.columns[0], "names", ()))
        self.response_names = self.given_names or position_labels(len(parts), axis=1)

    def distinct_names(self, prefix: str) -> list[str]:
        """A response with no name of its own is known by its number."""
        names: list[str] = []
        for number, given in enumerate(self.given_names or [""] * len(self.parts), 1):
            names.append(given if given and given not in names else f"{prefix}{number}")
        return names

    @property
    def names(self) -> list[str]:
        return [
            f"{response}:{name}" for response in self.response_names for name in self.design.names
        ]

    @property
    def kept(self) -> list[int]:
        width = len(self.design.names)
        return [k * width + j for k, part in enumerate(self.parts) for j in part.kept]

    @property
    def rank(self) -> int:
        return self.parts[0].rank

    @property
    def estimates(self) -> Array:
        return np.concatenate([part.estimates for part in self.parts])

    @property
    def errors(self) -> Array:
        return np.concatenate([part.errors for part in self.parts])

    def covariance(self) -> Array:
        checked_size("values", len(self.estimates), len(self.estimates), room=Room.TABLE)
        errors = np.array([part.pearson_residuals for part in self.parts])
        unscaled = self.parts[0].decomposition.covariance()
        return np.kron(errors @ errors.T / self.df_residual, unscaled)

    @property
    def test_df(self) -> float:
        return self.df_residual

    def side_by_side(self, vectors: Sequence[Vector]) -> Table:
        table = Table(np.column_stack(vectors), vectors[0].index, self.response_names)
        return to_row_result(table, get_origin(unwrap_proxy(vectors[0])))

    def coefficients(self) -> Table:
        return self.side_by_side([part.coefficients() for part in self.parts])

    def fitted(self) -> Table:
        return self.side_by_side([part.fitted() for part in self.parts])

    def residuals(self, type: str) -> Table:
        if type == "partial":
            raise self.refusal('With type="partial", residuals')
        return self.side_by_side([part.residuals(type) for part in self.parts])

    def sigma(self) -> Vector:
        return Vector([part.sigma() for part in self.parts], self.response_names)

    def deviance(self) -> Vector:
        return Vector([part.deviance() for part in self.parts], self.response_names)

    def predict(self, newdata: object, options: PredictOptions) -> Table:
        by_term = choose("type", options.type or "response", ["response", "terms"]) == "terms"
        if by_term or options.se_fit or options.interval != "none":
            raise self.refusal("With these options, predict")
        rows = rows_for(self.parts[0], newdata)
        values = (rows._replace(model=part).linear_predictor() for part in self.parts)
        return self.side_by_side(list(map(rows.vector, values)))

    @functools.cached_property
    def triangle(self) -> Triangle:
        """The fit vouches for each response alone, but not for what one adds to the others."""
        first, count = self.parts[0], len(self.parts)
        triangle = first.solution.triangle
        own = np.abs(residual_root(triangle).diagonal())
        if len(own) < count or (own >= _CLEARLY_ITS_OWN * triangle.lengths[-count:]).all():
            return triangle
        return orthogonal_triangle(first.problem._replace(kept=triangle.kept), triangle.shifts)

    def anova(self, others: Sequence[Model], options: AnovaOptions) -> AnovaTable:
        reason = "several responses are tested against their own residuals"
        refuse_given(reason, scale=options.scale or None, dispersion=options.dispersion)
        test = choose("test", "Pillai" if options.test == "" else options.test, TESTS)
        if others:
            return compare_several([self, *others_as(self, others, MultipleModel)], test)
        table = sequential_tests(Errors(self), in_sequence(self, intercept=True), test)
        return table.titled("Analysis of Variance Table", "")

    def table(self) -> pd.DataFrame:
        return self.coefficients()

    def summaries(self, correlation: bool) -> SummaryList:
        summaries = {}
        for part, name in zip(self.parts, self.distinct_names("Y")):
            request = self.request.with_formula(Formula(Name(name), self.request.written.right))
            summaries[f"Response {name}"] = LinearSummary(part, correlation, request.call)
        return SummaryList(summaries)

    def lines(self, digits: int | None = None) -> list[str]:
        names = self.design.names
        cells = format_numbers(self.spread(self.estimates), table_digits(digits, 3))
        columns = [cells[j * len(names) : (j + 1) * len(names)] for j in range(len(self.parts))]
        return printed_fit(
            self, matrix_lines(names, self.response_names, columns, right=False, gap=2)
        )


class SummaryList(Fields[LinearSummary]):
    """One summary for each response."""

    def lines(self, digits: int | None = None) -> list[str]:
        return [line for name in self for line in (f"{name} :", *self[name].lines(digits), "")]

    def table(self) -> pd.DataFrame:
        return pd.concat({name: self[name].coefficients for name in self})
