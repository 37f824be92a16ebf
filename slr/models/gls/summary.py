"""summary() of a gls() fit."""

import numpy as np
import pandas as pd

from slr.arguments import OwnMethods, method_of
from slr.columns.quantiles import quantiles
from slr.fits.fit import AnyFit
from slr.fits.wald import coefficient_tests
from slr.models.gls.model import GlsModel
from slr.models.gls.text import closing_lines, heading_lines, table_lines
from slr.printing.abbreviate import abbreviate
from slr.printing.layout import matrix_lines
from slr.printing.numbers import format_number, format_numbers, round_decimals
from slr.results.containers import DataTable, Table, Vector
from slr.results.forms import TidyOptions
from slr.results.records import Fields


class GlsSummary(Fields[object], OwnMethods):
    """The fields of the fit, with `tTable`, `corBeta`, `AIC` and `BIC`."""

    tTable: Table
    corBeta: Table
    AIC: float
    BIC: float
    sigma: float

    def __init__(self, fit: AnyFit, model: GlsModel) -> None:
        self._fit, self._model = fit, model
        errors, criteria = model.errors, model.criteria()
        tests = coefficient_tests(model.estimates, errors, model.test_df)
        own = {
            "corBeta": model.square_table(model.covariance() / np.outer(errors, errors)),
            "tTable": Table(tests, model.names, ["Value", "Std.Error", "t-value", "p-value"]),
            "BIC": criteria["BIC"],
            "AIC": criteria["AIC"],
        }
        super().__init__(dict.fromkeys(fit) | own)

    def _field(self, name: str) -> object:
        if name == "residuals":
            scratch = self._model.residuals("pearson").to_numpy(copy=True)
            return Vector(quantiles(scratch), ["Min", "Q1", "Med", "Q3", "Max"])
        return self._fit[name] if self._values[name] is None else self._values[name]

    def table(self) -> pd.DataFrame:
        return self.tTable

    def tidy(self, options: TidyOptions) -> DataTable:
        return self._model.tidy(options)

    def lines(self, digits: int | None = None) -> list[str]:
        """As in R, `digits` changes nothing."""
        model = self._model
        criteria, structures = model.criteria(), model.structure_lines(None)
        tests = {name: column.to_numpy() for name, column in self.tTable.items()}
        return [
            *heading_lines(model.request, model.is_restricted),
            *matrix_lines([" "], list(criteria), [[format_number(v)] for v in criteria.values()]),
            *(["", *structures] if structures else []),
            *["", "Coefficients:", *table_lines(model.names, tests)],
            *self._correlation_lines(),
            *["", "Standardized residuals:", str(self._field("residuals")), ""],
            *reversed(closing_lines(model, model.sigma())),
        ]

    def _correlation_lines(self) -> list[str]:
        names = self._model.names
        if len(names) < 2:
            return []
        texts = np.full((len(names), len(names)), "", dtype=object)
        lower = np.tril_indices(len(names), -1)
        texts[lower] = format_numbers(round_decimals(self.corBeta.to_numpy()[lower], 3) + 0.0)
        columns = texts[1:, :-1].T.tolist()
        table = matrix_lines(names[1:], abbreviate(names, 6)[:-1], columns, right=False)
        return ["", " Correlation: ", *table]


@method_of("coef", GlsSummary)
def _coef(fit: GlsSummary) -> Table:
    return Table(fit.tTable, copy=True)
