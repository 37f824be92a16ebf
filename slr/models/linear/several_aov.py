"""Several responses, printed and summarised as analyses of variance."""

from typing import cast

import numpy as np
import pandas as pd

from slr.models.linear.multiple import MultipleModel
from slr.printing.layout import matrix_lines
from slr.printing.numbers import format_number, format_numbers, zap_small
from slr.printing.statistics import table_digits
from slr.results.anova_table import AnovaTable
from slr.results.records import Fields
from slr.settings import settings


class AovTables(Fields[AnovaTable]):
    """An analysis of variance for each response."""

    @classmethod
    def of(cls, model: MultipleModel, tables: list[AnovaTable]) -> AovTables:
        titles = [f" Response {name}" for name in model.distinct_names("")]
        return cls(dict(zip(titles, tables)))

    def lines(self, digits: int | None = None) -> list[str]:
        lines = []
        for name, table in self._values.items():
            body = table.body(table.to_numpy(float), table_digits(digits, 2))
            lines += [f"{name} :", *body, ""]
        return [*lines, *table.footing]

    def table(self) -> pd.DataFrame:
        return pd.concat({name.strip(): pd.DataFrame(own) for name, own in self._values.items()})


class MultipleAovModel(MultipleModel):
    """Its parts are models of aov()."""

    def _tables(self) -> list[AnovaTable]:
        return [cast(AnovaTable, part.table()) for part in self.parts]

    def tables(self) -> AovTables:
        return AovTables.of(self, self._tables())

    def lines(self, digits: int | None = None) -> list[str]:
        """Those of the first response, with the figures of all in place of its own."""
        lines = self.parts[0].lines(digits)
        opening = lines[: lines.index("Terms:") + 1]
        closing = lines[len(lines) - lines[::-1].index("") :]
        if self.df_residual:
            errors = " ".join(format_number(part.scale, digits) for part in self.parts)
            closing[0] = f"Residual standard errors: {errors}"
        return [*opening, *self._squares_lines(digits), "", *closing]

    def _squares_lines(self, digits: int | None) -> list[str]:
        tables, count = self._tables(), len(self.parts)
        squares = np.array([table["Sum Sq"] for table in tables])
        if self.rank > self.design.intercept:
            squares = zap_small(squares.ravel(), digits or settings.digits).reshape(squares.shape)
        rows = [*(format_numbers(row, digits) for row in squares), format_numbers(tables[0]["Df"])]
        columns = list(zip(*rows))
        names = self.given_names or [f"resp {j + 1}" for j in range(count)]
        return matrix_lines([*names, "Deg. of Freedom"], list(tables[0].index), columns)
