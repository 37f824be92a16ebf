"""The multivariate tests as summary(), anova() and Anova() give them."""

import itertools
from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy

from slr.arrays import Array
from slr.errors import SlrError
from slr.fits.several import SeveralResponses
from slr.inference.anova import comparison_table
from slr.inference.collinearity import require_full_rank
from slr.inference.comparable import check_nested, check_same_rows
from slr.inference.multivariate import (
    TEST_COLUMNS,
    TESTS,
    UNTESTED,
    Errors,
    Hypothesis,
    in_sequence,
    products_table,
    residual_root,
    sequential_tests,
    tests_table,
)
from slr.linear_algebra import triangularise
from slr.printing.values import position_labels
from slr.results.anova_table import AnovaTable
from slr.results.containers import DataTable, Table, Vector
from slr.results.display import Printable
from slr.results.forms import TidyOptions
from slr.results.records import Fields
from slr.results.values import unnamed
from slr.settings import settings

# The names that broom gives to the columns of a MANOVA table.
_TIDY_NAMES = {
    **dict(zip(TESTS, ["pillai", "wilks", "hl", "roy"])),
    **dict(zip(TEST_COLUMNS, ["statistic", "num.df", "den.df"])),
}


class _TermTests(Fields[object]):
    """A record that prints as its table of tests."""

    _table: AnovaTable
    _test: str

    def lines(self, digits: int | None = None) -> list[str]:
        return self._table.lines(digits)

    def table(self) -> pd.DataFrame:
        return self._table.copy()

    def tidy(self, options: TidyOptions) -> DataTable:
        names = {**_TIDY_NAMES, "test stat": _TIDY_NAMES[self._test]}
        return AnovaTable.tidy(self._table.rename(columns=names), options)


class ManovaSummary(_TermTests):
    """The result of summary() for a fit by manova(): a test of each term, given those before."""

    row_names: list[str]
    SS: Fields[Table]
    Eigenvalues: Table
    stats: Table

    def __init__(self, model: SeveralResponses, test: str, intercept: bool, tol: float) -> None:
        errors, hypotheses = Errors(model, tol), in_sequence(model, intercept)
        self._table, self._test = sequential_tests(errors, hypotheses, test), test
        labels, roots = list(self._table.index), [root for _, root in hypotheses]
        products = [products_table(model, root) for root in (*roots, errors.root)]
        eigenvalues = np.reshape(list(map(errors.eigenvalues, roots)), (-1, errors.count))
        values = {
            "row.names": unnamed(labels),
            "SS": Fields(dict(zip(labels, products))),
            "Eigenvalues": Table(eigenvalues, labels[:-1], position_labels(errors.count, axis=1)),
            "stats": Table(self._table, copy=True),
        }
        super().__init__(values)


def compare_several(models: Sequence[SeveralResponses], test: str) -> AnovaTable:
    """Each fit against the one before it, with the errors of the largest."""
    _check_same_responses(models)
    check_nested([model.parts[0] for model in models], "anova")
    residual_df = np.array([model.df_residual for model in models])
    errors = Errors(models[int(residual_df.argmin())])
    df, roots = np.diff(residual_df), [residual_root(model.triangle) for model in models]
    products = [root.T @ root for root in map(errors.standardised, roots)]
    rows = [UNTESTED]
    for change, (before, after) in zip(df.tolist(), itertools.pairwise(products)):
        eigenvalues = np.linalg.eigvalsh(np.sign(change) * (after - before))[::-1]
        rows.append(errors.test(test, eigenvalues.clip(0), abs(change)))
    # The generalised variance is the determinant of the covariance, brought back to one dimension.
    volumes = np.exp([2 * np.log(np.abs(root.diagonal())).mean() for root in roots])
    columns = {
        "Res.Df": residual_df,
        "Df": np.append(np.nan, df),
        "Gen.var.": volumes / residual_df,
        **dict(zip([test, *TEST_COLUMNS], np.transpose(rows))),
    }
    return comparison_table(columns, "Analysis of Variance Table", models)


def _check_same_responses(models: Sequence[SeveralResponses]) -> None:
    first = models[0]
    for number, other in enumerate(models[1:], 2):
        pairs = list(zip(first.parts, other.parts))
        for pair in pairs:
            check_same_rows(pair, "anova")
        names = first.frame.name(0), other.frame.name(0)
        is_same = names[0] == names[1] or all(
            np.array_equal(a.response_values, b.response_values) for a, b in pairs
        )
        if not is_same or len(first.parts) != len(other.parts):
            raise SlrError(
                f"Models 1 and {number} have different responses, {' and '.join(names)}, so they"
                " do not compare."
            )


def _after_those_not_containing(model: SeveralResponses) -> list[Hypothesis]:
    sets, spans, hypotheses = model.terms.term_sets, model.design.spans, []
    for label, term, own in zip(model.terms.term_labels, sets, spans):
        before = [0] * model.design.intercept
        before += [j for other, span in zip(sets, spans) if not term <= other for j in span]
        triangle = model.triangle.select([*before, *own])
        start = sum(j < len(before) for j in triangle.kept)
        effects = triangle.r[start : triangle.rank, triangle.predictor_count :]
        hypotheses.append(Hypothesis(label, effects))
    return hypotheses


def _after_all_others(model: SeveralResponses) -> list[Hypothesis]:
    require_full_rank(model.parts[0], "This kind of Anova()")
    inverse = model.parts[0].decomposition.inverse
    estimates = np.column_stack([part.estimates for part in model.parts])

    def root(columns: list[int]) -> Array:
        spread = triangularise(inverse[columns].T)
        return np.asarray(scipy.linalg.solve_triangular(spread, estimates[columns], trans="T"))

    terms = zip(model.terms.term_labels, map(list, model.design.spans))
    tested = [("(Intercept)", [0])] * model.design.intercept + list(terms)
    return [Hypothesis(label, root(columns)) for label, columns in tested]


class ManovaTests(_TermTests):
    """The result of Anova() for several responses. Its summary() has all four statistics."""

    _methods = ("summary",)

    SSP: Fields[Table]
    SSPE: Table
    df: Vector
    error_df: int
    type: str
    test: str

    def __init__(self, model: SeveralResponses, numeral: str, test: str) -> None:
        self._errors, self._test = Errors(model), test
        of_type = _after_all_others if numeral == "III" else _after_those_not_containing
        self._roots = dict(of_type(model))
        labels, roots = list(self._roots), self._roots.values()
        rows = [self._errors.row(test, root) for root in roots]
        self._table = tests_table(rows, labels, "test stat").titled(
            "", f"Type {numeral} MANOVA Tests: {test} test statistic"
        )
        values = {
            "SSP": Fields({term: products_table(model, root) for term, root in zip(labels, roots)}),
            "SSPE": products_table(model, self._errors.root),
            "df": Vector(list(map(len, roots)), labels),
            "error.df": model.df_residual,
            "terms": unnamed(labels),
            "repeated": False,
            "type": numeral,
            "test": test,
        }
        super().__init__(values)

    def summary(self) -> ManovaDetails:
        """As `summary(tests)`."""
        tables = {
            label: tests_table([self._errors.row(test, root) for test in TESTS], TESTS, "test stat")
            for label, root in self._roots.items()
        }
        return ManovaDetails(self, tables)


class ManovaDetails(Printable):
    """For each term, its sums of squares and products, and all four tests."""

    def __init__(self, tests: ManovaTests, tables: dict[str, AnovaTable]) -> None:
        self._tests, self._tables = tests, tables

    def lines(self, digits: int | None = None) -> list[str]:
        tests, digits = self._tests, digits or settings.digits
        lines = ["", f"Type {tests.type} MANOVA Tests:", ""]
        lines += ["Sum of squares and products for error:", *tests.SSPE.lines(digits)]
        for label, table in self._tables.items():
            lines += ["", "-" * 42, " ", f"Term: {label} ", ""]
            lines += ["Sum of squares and products for the hypothesis:"]
            lines += [*tests.SSP._field(label).lines(digits), ""]
            lines += [f"Multivariate Tests: {label}", *table.lines(digits)]
        return lines
