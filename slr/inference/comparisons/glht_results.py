"""What glht() gives, and its summary() and confint(), as the multcomp package prints them."""

import math
import re

import numpy as np
import pandas as pd
import scipy

from slr.arguments import OwnMethods
from slr.arrays import Array, quietly
from slr.errors import SlrError, check_level
from slr.fits.capabilities import Linearised, OneResponse
from slr.fits.wald import coefficient_columns
from slr.inference.comparisons.functions import LinearFunctions
from slr.inference.comparisons.hypotheses import Hypotheses
from slr.inference.comparisons.simultaneous import Simultaneous
from slr.printing.layout import matrix_lines
from slr.printing.numbers import (
    UNDEFINED,
    format_number,
    format_numbers,
    mark_undefined,
    number_label,
    special_text,
)
from slr.printing.statistics import statistics_lines, table_digits
from slr.results.containers import (
    AnnotatedTable,
    DataTable,
    RowResults,
    Table,
    Vector,
    make_result_table,
)
from slr.results.forms import TidyOptions
from slr.results.records import Fields
from slr.results.values import unnamed

ALTERNATIVES = {0: "two.sided", -1: "less", 1: "greater"}
_RELATIONS = {0: "==", -1: ">=", 1: "<="}


class GeneralHypotheses(OwnMethods, Fields[object]):
    """Linear functions of the coefficients, with the values that they are to be tested against."""

    linfct: Table
    rhs: Array
    alternative: str
    df: float

    def __init__(
        self, stated: Hypotheses, functions: LinearFunctions, df: float, model: OneResponse
    ) -> None:
        """A `df` of 0 stands for z tests, as in R."""
        self.stated, self.functions, self.fit_call = stated, functions, model.request.call
        self.coefficient_names = model.names
        self.side, self.test_df = stated.side or 0, df or math.inf
        # For Ftest(). As in R, that of gls() is a chi-squared test.
        residual_df = model.df_residual if isinstance(model, Linearised) else math.inf
        self.denominator_df = df or residual_df
        super().__init__(
            {
                "linfct": None,  # see _field()
                "rhs": unnamed(stated.rhs),
                "df": df if df < math.inf else 0,
                "alternative": ALTERNATIVES[self.side],
            }
        )

    def _field(self, name: str) -> object:
        """`linfct` is built on demand, as it is large for all the pairs of many levels."""
        if name != "linfct":
            return super()._field(name)
        rows, weights = self.stated.rows, self.stated.weights
        matrix = rows if weights is None else weights @ rows
        return Table(matrix, self.stated.names, self.coefficient_names)

    def _extend(self, hypotheses: GeneralHypotheses, **fields: object) -> None:
        vars(self).update(vars(hypotheses), _values=hypotheses._values | fields)

    def family(self, method: str) -> Simultaneous:
        df = np.full(len(self.functions), self.test_df)
        return Simultaneous(self.functions, df, method, self.side)

    def labelled(self, values: Array) -> Vector:
        return Vector(values, self.stated.names, copy=True)

    def tidy(self, options: TidyOptions) -> DataTable:
        return SimultaneousTests(self, "single-step").tidy(options)

    def table(self) -> pd.DataFrame:
        return self.tidy(TidyOptions())

    def _tidy_frame(self, columns: dict[str, Array]) -> DataTable:
        terms, names = self.stated.terms, self.stated.names
        leading = {"term": terms} if terms else {}
        names = [name.removeprefix(f"{term}: ") for term, name in zip(terms, names)] or names
        return make_result_table({**leading, "contrast": names, **columns}, len(names))

    def _heading(self, title: str) -> list[str]:
        kind = f"Multiple Comparisons of Means: {self.stated.type} Contrasts"
        return ["", f"\t {title}", "", *[kind, "", ""] * bool(self.stated.type)]

    def _fit_lines(self) -> list[str]:
        first, *rest = self.fit_call.lines()
        return [f"Fit: {first}", *rest, ""]

    def _row_names(self) -> list[str]:
        pairs = zip(self.stated.names, self.rhs.tolist())
        return [f"{name} {_RELATIONS[self.side]} {number_label(rhs)}" for name, rhs in pairs]

    def lines(self, digits: int | None = None) -> list[str]:
        cells = format_numbers(self.functions.estimates, table_digits(digits, 3))
        body = matrix_lines(self._row_names(), ["Estimate"], [cells])
        return [*self._heading("General Linear Hypotheses"), "Linear Hypotheses:", *body, ""]


class SimultaneousTests(GeneralHypotheses):
    """`test` has the `coefficients`, their errors `sigma`, `tstat`, `pvalues` and the `type`."""

    test: Fields[object]

    @quietly
    def __init__(self, hypotheses: GeneralHypotheses, type: str) -> None:
        functions = hypotheses.functions
        t = mark_undefined((functions.estimates - np.asarray(hypotheses.rhs)) / functions.errors)
        p = hypotheses.family(
            {"single-step": "mvt", "univariate": "none"}.get(type, type)
        ).p_values(t)
        columns = {"coefficients": functions.estimates, "sigma": functions.errors, "tstat": t}
        fields = {name: hypotheses.labelled(values) for name, values in columns.items()}
        pvalues = unnamed(p) if type == "single-step" else hypotheses.labelled(p)
        self._extend(hypotheses, test=Fields({**fields, "pvalues": pvalues, "type": type}))
        self.method, self.numbers = type, np.column_stack([*columns.values(), p])

    def tidy(self, options: TidyOptions) -> DataTable:
        level = 0.95 if options.conf_level is None else options.conf_level
        options.check_ready(level if options.conf_int else None)
        estimates, errors, t, p = self.numbers.T
        columns = {"null.value": np.asarray(self.rhs), "estimate": estimates, "std.error": errors}
        if options.conf_int:
            family = self.family("mvt")
            columns.update(
                zip(["conf.low", "conf.high"], family.bounds(family.multipliers(level)).T)
            )
        name = "p.value" if self.method in ("none", "univariate") else "adj.p.value"
        return self._tidy_frame(columns | {"statistic": t, name: p})

    def lines(self, digits: int | None = None) -> list[str]:
        titles, numbers = coefficient_columns(self.test_df), self.numbers.copy()
        if self.side:
            titles[3] = f"Pr({'>' if self.side > 0 else '<'}{titles[2][0]})"
        # The joint distribution has only so many digits, so smaller p-values show as a bound.
        is_bounded = self.method == "single-step" and len(numbers) > 1
        bound = "0.001" if len(numbers) > 2 else "1e-10"
        if is_bounded:
            numbers[numbers[:, 3] < float(bound), 3] = 0
        body = statistics_lines(self._row_names(), titles, numbers, "eetp", table_digits(digits, 3))
        if is_bounded:
            body = [
                re.sub(r"< ?2[.\d]*e-16", lambda m: _as_bound(m[0], bound), row) for row in body
            ]
        kind = f"Adjusted p values reported -- {self.method} method"
        return [
            *self._heading("Simultaneous Tests for General Linear Hypotheses"),
            *self._fit_lines(),
            *["Linear Hypotheses:", *body],
            *[f"({'Univariate p values reported' if self.method == 'univariate' else kind})", ""],
        ]


def _as_bound(text: str, bound: str) -> str:
    return (text[: text.index("2")] + bound).rjust(len(text))


class GlobalTest(GeneralHypotheses):
    """`test` has the chi-squared statistic `SSH`, `fstat`, `df` and `pvalue`."""

    test: Fields[object]

    def __init__(self, hypotheses: GeneralHypotheses, type: str) -> None:
        if hypotheses.side:
            raise SlrError("A global test has no direction. Leave out the alternative.")
        functions, df = hypotheses.functions, hypotheses.denominator_df
        r_factor = functions.compute_r_factor(np.asarray(hypotheses.rhs))
        whitened, _, rank, _ = np.linalg.lstsq(r_factor[:, :-1], r_factor[:, -1], rcond=1e-7)
        squares = UNDEFINED if np.isnan(functions.errors).any() else float(whitened @ whitened)
        if type == "F" and df < math.inf:
            p = scipy.special.fdtrc(rank, df, squares / rank)
            row = {"F": squares / rank, "DF1": rank, "DF2": df, "Pr(>F)": p}
        else:
            p = scipy.special.chdtrc(rank, squares)
            row = {"Chisq": squares, "DF": rank, "Pr(>Chisq)": p}
        test = {"SSH": squares, "fstat": squares / rank, "df": unnamed([rank, df]), "pvalue": p}
        self._extend(hypotheses, test=Fields(test))
        self.row: RowResults = make_result_table(row, 1)

    def table(self) -> pd.DataFrame:
        return self.row.copy()

    def lines(self, digits: int | None = None) -> list[str]:
        return [*super().lines(digits), "Global Test:", *self.row.lines(table_digits(digits, 3))]


class SimultaneousIntervals(GeneralHypotheses):
    """`confint` has each estimate and its limits."""

    confint: Table

    def __init__(self, hypotheses: GeneralHypotheses, level: float, given: float | None) -> None:
        check_level("level", level)
        family = hypotheses.family("mvt")
        multiplier = float(family.multipliers(level)[0]) if given is None else given
        numbers = np.column_stack([hypotheses.functions.estimates, family.bounds(multiplier)])
        table = AnnotatedTable(numbers, hypotheses.stated.names, ["Estimate", "lwr", "upr"])
        table.attrs = {"conf.level": level, "calpha": multiplier * (-1 if family.side > 0 else 1)}
        self._extend(hypotheses, confint=table)
        kind = "family-wise confidence" if given is None else "confidence"
        self.level, self.title = level, f"{format_number(100 * level)}% {kind} level"

    def tidy(self, options: TidyOptions) -> DataTable:
        options.check_ready(self.level)
        names = ["estimate", "conf.low", "conf.high"]
        return self._tidy_frame(dict(zip(names, self.confint.to_numpy().T)))

    def lines(self, digits: int | None = None) -> list[str]:
        digits, table = table_digits(digits, 3), self.confint
        cells = np.reshape(_with_decimals(table.to_numpy().ravel(), digits), table.shape).T.tolist()
        return [
            *self._heading("Simultaneous Confidence Intervals"),
            *self._fit_lines(),
            f"Quantile = {format_number(round(table.attrs['calpha'], digits))}",
            *[self.title, " ", "", "Linear Hypotheses:"],
            *[*matrix_lines(self._row_names(), list(table.columns), cells, right=False), ""],
        ]


def _with_decimals(values: Array, digits: int) -> list[str]:
    """So many significant digits and, in fixed notation, at least so many decimals."""
    cells = format_numbers(values, digits)
    if "e" in cells[0] or len(cells[0].partition(".")[2]) >= digits:
        return cells
    cells = [f"{v:.{digits}f}" if math.isfinite(v) else special_text(v) for v in values.tolist()]
    width = max(map(len, cells))
    return [cell.rjust(width) for cell in cells]
