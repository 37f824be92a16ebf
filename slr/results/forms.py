"""The other forms that a result can give itself: a tidy frame, and a table for a report."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
import pandas as pd

from slr.arrays import Array
from slr.errors import SlrError, refuse_given
from slr.results.containers import DataTable, make_result_table

# The names that R's broom package gives to columns.
_NAMES = {
    "Estimate": "estimate", "Std. Error": "std.error",
    "Df": "df", "Res.Df": "df.residual", "RSS": "rss",
    "Sum Sq": "sumsq", "Sum of Sq": "sumsq", "Mean Sq": "meansq",
    "Deviance": "deviance", "Resid. Df": "df.residual", "Resid. Dev": "residual.deviance",
    "#Df": "X.Df", "LR Chisq": "statistic", "F values": "statistic",
    "diff": "estimate", "lwr": "conf.low", "upr": "conf.high", "p adj": "adj.p.value",
    **dict.fromkeys(["t value", "z value", "F value", "F", "Chisq"], "statistic"),
    **dict.fromkeys(["Pr(>|t|)", "Pr(>|z|)", "Pr(>F)", "Pr(>Chi)", "Pr(>Chisq)"], "p.value"),
}  # fmt: skip


class TidyOptions(NamedTuple):
    conf_int: bool = False
    conf_level: float | None = None
    exponentiate: bool = False

    def check_ready(self, level: float | None) -> None:
        """For a result whose intervals, at `level`, are already made; None if it has none."""
        if self.exponentiate or (self.conf_int and level is None):
            raise SlrError("conf_int= and exponentiate= are for the coefficients of a fit.")
        if self.conf_level != level:
            reason = "give it to the function that made this result"
            refuse_given(reason, conf_level=self.conf_level)


@runtime_checkable
class HasTidyForm(Protocol):
    def tidy(self, options: TidyOptions) -> DataTable: ...


@runtime_checkable
class HasTable(Protocol):
    def table(self) -> pd.DataFrame: ...


def tidy_frame(table: pd.DataFrame, **leading: object) -> DataTable:
    columns = {_NAMES.get(name, name): column.to_numpy() for name, column in table.items()}
    return make_result_table({**leading, **columns}, len(table))


def tidy_coefficients(
    tests: pd.DataFrame, options: TidyOptions, bounds: Callable[[float], Array]
) -> DataTable:
    table = tidy_frame(tests, term=list(tests.index))
    if options.conf_int:
        level = 0.95 if options.conf_level is None else options.conf_level
        table[["conf.low", "conf.high"]] = bounds(level)
    else:
        refuse_given("it goes with conf_int=True", conf_level=options.conf_level)
    if options.exponentiate:
        on_scale = [name for name in ("estimate", "conf.low", "conf.high") if name in table]
        table[on_scale] = np.exp(table[on_scale])
    return table
