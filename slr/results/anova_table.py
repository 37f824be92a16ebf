"""A table of sums of squares or deviances, and their tests."""

from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np

from slr.arrays import Array
from slr.printing.cells import label_texts
from slr.printing.statistics import statistics_lines, table_digits
from slr.results.containers import DataTable, Table
from slr.results.forms import TidyOptions, tidy_frame


class TestTable(Table):
    """A table whose last column may be p-values.

    R's layout shows a tiny p-value as "< 2.2e-16" and adds stars, which would be false of one that
    has been rounded. So that layout holds only while the p-values are the ones that slr found.
    """

    __test__ = False  # for users who import it into a test module
    _metadata: ClassVar[list[str]] = [*Table._metadata, "_p_values"]
    _p_values: Array | None = None
    _shows_as_pandas = False

    def tested(self) -> Self:
        self._p_values = self.to_numpy(float)[:, -1].copy()
        return self

    def _has_own_p_values(self) -> bool:
        if not str(self.columns[-1]).startswith("Pr("):
            return True
        p = self.to_numpy(float)[:, -1]
        return self._p_values is not None and bool(np.isin(p[~np.isnan(p)], self._p_values).all())


class AnovaTable(TestTable):
    """A table of sums of squares and tests, with lines of text above and below it."""

    _metadata: ClassVar[list[str]] = [*TestTable._metadata, "heading", "footing"]
    heading: Sequence[str] = ()
    footing: Sequence[str] = ()

    def lines(self, digits: int | None = None) -> list[str]:
        if self.empty or any(dtype.kind not in "fi" for dtype in self.dtypes):
            return super().lines(digits)
        if not self._has_own_p_values():
            return [*self.heading, *super().lines(digits), *self.footing]
        return [*self.heading, *self.body(self.to_numpy(float), digits), *self.footing]

    def body(self, values: Array, digits: int | None) -> list[str]:
        names = label_texts(self.columns)
        roles = "".join(map(_anova_role, names))
        roles = roles[:-1].replace("p", "z") + roles[-1]
        return statistics_lines(
            label_texts(self.index), names, values, roles, table_digits(digits, 2), ""
        )

    def tidy(self, options: TidyOptions) -> DataTable:
        options.check_ready(None)
        return tidy_frame(self, term=self.attrs.get("models") or label_texts(self.index))

    def titled(self, *heading: str) -> Self:
        self.heading = heading
        return self


def _anova_role(column_name: str) -> str:
    if column_name.startswith("Pr("):
        return "p"
    return "t" if column_name in ("F value", "F values", "F", "Cp", "Chisq") else "z"
