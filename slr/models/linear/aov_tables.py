"""How an analysis of variance prints, for a whole fit and for one stratum alike."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple, cast

import numpy as np

from slr.arrays import EPSILON, Array
from slr.inference.anova import anova_table, f_tests
from slr.printing.layout import matrix_lines
from slr.printing.numbers import format_number, format_numbers, zap_small
from slr.printing.statistics import table_digits
from slr.results.anova_table import AnovaTable
from slr.settings import settings


class AovSummary(AnovaTable):
    _metadata: ClassVar[list[str]] = [*AnovaTable._metadata, "margin"]
    margin = 0  # R leaves room for the intercept's row, though it does not print it

    def body(self, values: Array, digits: int | None) -> list[str]:
        padded = self.rename(index=lambda label: str(label).ljust(self.margin))
        return AnovaTable.body(padded, values, table_digits(digits, 3))


class Row(NamedTuple):
    label: str
    df: int
    squares: float


def aov_table(rows: Sequence[Row], residual_df: int, residual_squares: float) -> AovSummary:
    """With tests, if there are residuals to test against."""
    if residual_df:
        rows = [*rows, Row("Residuals", residual_df, residual_squares)]
    df, squares = np.array([row.df for row in rows]), np.array([row.squares for row in rows])
    columns = {"Df": df, "Sum Sq": squares, "Mean Sq": squares / df}
    if residual_df:
        tests = f_tests(squares, [*df[:-1], 0], residual_squares / residual_df, residual_df)
        columns["F value"], columns["Pr(>F)"] = tests
    return cast(AovSummary, anova_table(columns, [row.label for row in rows], AovSummary))


def terms_lines(table: AnovaTable, scale: float | None, digits: int | None) -> list[str]:
    """`scale` is the residual standard error, if there is one."""
    squares = table["Sum Sq"].to_numpy()
    if list(table.index) != ["Residuals"]:
        squares = zap_small(squares, digits or settings.digits)
    columns = list(zip(format_numbers(squares, digits), format_numbers(table["Df"])))
    body = matrix_lines(["Sum of Squares", "Deg. of Freedom"], list(table.index), columns)
    error = [] if scale is None else [f"Residual standard error: {format_number(scale, digits)}"]
    return ["", "Terms:", *body, "", *error]


def balance_lines(r: Array, column_count: int) -> list[str]:
    """`r` is the triangular factor of those among so many columns that could be estimated."""
    undefined = column_count - len(r)
    is_orthogonal = np.abs(np.triu(r, 1)).sum() <= EPSILON**0.5 * np.abs(r.diagonal()).sum()
    return [
        *[f"{undefined} out of {column_count} effects not estimable"] * (undefined > 0),
        f"Estimated effects {'are balanced' if is_orthogonal else 'may be unbalanced'}",
    ]
