"""One stratum of an analysis of variance: a regression among the columns' shares in it."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from slr.arguments import OwnMethods, method_of
from slr.arrays import Array
from slr.engine.problem import spares_none
from slr.engine.solution import Solution
from slr.engine.triangle import Triangle
from slr.fits.model import Model
from slr.fits.regression import TOLERANCE
from slr.linear_algebra import triangularise
from slr.models.linear.aov_tables import aov_table, balance_lines, terms_lines
from slr.models.linear.split import Parts, column_terms, term_rows
from slr.printing.numbers import UNDEFINED
from slr.results.anova_table import AnovaTable
from slr.results.containers import DataTable, Vector
from slr.results.forms import TidyOptions
from slr.results.records import Fields


class Stratum(Fields[object], OwnMethods):
    """One stratum of a fit by aov(). It answers summary(), coef(), tidy() and kable()."""

    _methods = ("summary",)
    coefficients: Vector
    rank: int
    df_residual: int

    def __init__(self, share: Array, df: int, columns: Sequence[int], model: Model) -> None:
        """`share` has these columns of the model, and then the response."""
        names = [model.names[column] for column in columns]
        r, shifts = triangularise(np.asfortranarray(share)), np.zeros(len(names) + 1)
        rule = (shifts, len(names), False, TOLERANCE, spares_none)
        triangle = Triangle(r.copy(), *rule)
        if triangle.rank > df:  # only rounding can be left of the further columns
            triangle = Triangle(r, *rule, settled=triangle.kept[:df])
        solution, rank = Solution(triangle, 0), triangle.rank
        self._r, self._names = triangle.r[:rank, triangle.kept], names
        self._estimates = solution.spread(solution.coefficients, math.nan)
        self._residual_length = solution.residual_length
        self._effects = dict(zip((columns[j] for j in triangle.kept), solution.effects.tolist()))
        self._terms = column_terms(model)
        coefficients = Vector(self._estimates.copy(), self._names)
        super().__init__({"coefficients": coefficients, "rank": rank, "df.residual": df - rank})

    @property
    def scale(self) -> float:
        """The residual standard error."""
        df = self.df_residual
        return self._residual_length / math.sqrt(df) if df else UNDEFINED

    @property
    def term_df(self) -> Mapping[str, int]:
        """For each term that is tested here, its degrees of freedom."""
        return Counter(self._terms[column] for column in self._effects)

    def table(self, parts: Mapping[str, Parts] | None = None) -> AnovaTable:
        rows = term_rows(self._terms, self._effects, parts or {})
        return aov_table(rows, self.df_residual, self._residual_length**2)

    def summary(self) -> AnovaTable:
        """As `summary(stratum)`: its analysis of variance."""
        return self.table()

    def tidy(self, options: TidyOptions) -> DataTable:
        return self.table().tidy(options)

    def lines(self, digits: int | None = None) -> list[str]:
        lines = terms_lines(self.table(), self.scale if self.df_residual else None, digits)
        return lines + (balance_lines(self._r, len(self._names)) if self.rank else [])


@method_of("coef", Stratum)
def stratum_coefficients(fit: Stratum, complete: bool | None = None) -> Vector:
    coefficients = Vector(fit._estimates.copy(), fit._names)
    return coefficients if complete else coefficients.dropna()
