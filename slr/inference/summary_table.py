"""What the summaries of all kinds of model have in common: the table of coefficients."""

import pandas as pd

from slr.design.tables import omitted_rows
from slr.fits.capabilities import Linearised
from slr.fits.habits import habit_cure
from slr.fits.model import Model
from slr.fits.request import CallText
from slr.fits.wald import Uncertainty, coefficient_columns, coefficient_tests
from slr.printing.layout import matrix_lines, named_vector_lines
from slr.printing.numbers import format_numbers, mark_undefined, round_decimals
from slr.printing.statistics import statistics_lines, table_digits
from slr.printing.text import plural
from slr.results.containers import DataTable, Table, Vector, name_index
from slr.results.display import Printable
from slr.results.forms import TidyOptions
from slr.results.records import Record, Tabular
from slr.results.values import Values, unnamed
from slr.syntax.terms import Terms


def omitted_text(count: int) -> str:
    return f"{plural(count, 'observation')} deleted due to missingness"


class Summary(Printable, Tabular, Record[object]):
    """The result of summary(fit). Its fields are R's: see `names(summary(fit))`."""

    def __init__(
        self,
        model: Linearised,
        scale: float,
        df: float,
        correlation: bool,
        robust: Uncertainty | None,
    ) -> None:
        self._model, self._with_correlation, self._robust = model, correlation, robust
        self._scale, self._df = scale, robust.test_df if robust else df
        errors = robust.errors if robust else scale * model.decomposition.error_scales
        self._tests = coefficient_tests(model.estimates, errors, self._df)

    def _cure_for(self, name: str) -> str:
        return habit_cure(name)

    @property
    def call(self) -> CallText:
        """The call, as R would print it."""
        return self._model.request.call

    @property
    def terms(self) -> Terms:
        """The terms of the formula."""
        return self._model.terms

    @property
    def na_action(self) -> Vector | None:
        """The positions, from 1, of the rows left out for missing values."""
        return omitted_rows(self._model.frame)

    @property
    def coefficients(self) -> Table:
        """Estimates, standard errors and tests, for the coefficients that are not NA."""
        rows, columns = self._model.kept_names, coefficient_columns(self._df)
        return Table(self._tests, name_index(rows), name_index(columns), copy=True)

    @property
    def aliased(self) -> Vector:
        """Whether each coefficient is NA."""
        return Vector(self._model.coefficients().isna())

    @property
    def df(self) -> Values:
        """The rank, the residual degrees of freedom, and the number of coefficients."""
        model = self._model
        return unnamed([model.rank, model.df_residual, len(model.names)])

    @property
    def cov_unscaled(self) -> Table:
        """The covariance of the coefficients, for a dispersion of 1."""
        return self._model.square_table(self._model.decomposition.covariance())

    @property
    def correlation(self) -> Table:
        """The correlations of the coefficients."""
        if robust := self._robust:
            correlations = robust.covariance / robust.errors / robust.errors[:, None]
            return self._model.square_table(correlations)
        decomposition = self._model.decomposition
        unit = decomposition.inverse / decomposition.error_scales[:, None]
        return self._model.square_table(unit @ unit.T)

    def covariance(self, complete: bool) -> Table:
        robust, decomposition = self._robust, self._model.decomposition
        matrix = robust.covariance.copy() if robust else decomposition.covariance(self._scale)
        return self._model.square_table(mark_undefined(matrix), complete)

    def tidy(self, options: TidyOptions) -> DataTable:
        return self._model.tidy_coefficients(options, self._robust)

    def table(self) -> pd.DataFrame:
        return self.coefficients

    def _coefficient_lines(self, digits: int) -> list[str]:
        model = self._model
        if not model.names:
            return ["", "No Coefficients"]
        title = "Coefficients:"
        if undefined := len(model.names) - model.rank:
            title += f" ({undefined} not defined because of singularities)"
        columns, values = coefficient_columns(self._df), model.spread(self._tests)
        lines = ["", title, *statistics_lines(model.names, columns, values, "eetp", digits)]
        if self._robust:
            own_df = f"; t tests on {self._df} degrees of freedom" * (self._df != model.test_df)
            lines += ["", f"Standard errors: {self._robust.name}{own_df}"]
        return lines

    def _correlation_lines(self) -> list[str]:
        names = self._model.kept_names
        if not self._with_correlation or len(names) < 2:
            return []
        rounded = round_decimals(self.correlation.to_numpy(), 2) + 0.0
        width = 5 if (rounded < 0).any() else 4
        columns = [
            [f"{rounded[i, j]:{width}.2f}" if i > j else "" for i in range(1, len(names))]
            for j in range(len(names) - 1)
        ]
        table = matrix_lines(names[1:], names[:-1], columns, right=False)
        return ["", "Correlation of Coefficients:", *table]


def coefficient_lines(model: Model, digits: int | None) -> list[str]:
    """The estimates alone, as a printed fit shows them."""
    cells = format_numbers(model.spread(model.estimates), table_digits(digits, 3))
    return named_vector_lines(model.names, cells, gap=2) if cells else []
