"""The result of a classical test, printed as R prints an `htest`."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from slr.errors import choose
from slr.printing.numbers import format_number, format_numbers, format_p_values
from slr.printing.text import wrap
from slr.results.containers import (
    DataTable,
    Vector,
    lines_of,
    make_result_table,
    name_index,
)
from slr.results.forms import TidyOptions
from slr.results.records import Fields
from slr.results.values import Values
from slr.settings import settings

_RELATIONS = {"two.sided": "not equal to", "less": "less than", "greater": "greater than"}


def alternative_of(given: str) -> str:
    return choose("alternative", str(given).replace("_", ".").replace("-", "."), list(_RELATIONS))


def sided(alternative: str, below: float, above: float) -> float:
    """The p-value, from the probabilities of the two tails."""
    return float({"less": below, "greater": above}.get(alternative, min(2 * below, 2 * above, 1.0)))


def sided_interval(
    alternative: str, level: float, centre: float, margin: Callable[[float], float]
) -> list[float]:
    """`margin` turns a one-sided level into a distance from the centre."""
    distance = margin((1 + level) / 2 if alternative == "two.sided" else level)
    return [
        -np.inf if alternative == "less" else centre - distance,
        np.inf if alternative == "greater" else centre + distance,
    ]


class Interval(Values):
    conf_level: float | None = None

    def lines(self, digits: int | None = None) -> list[str]:
        level = (
            [] if self.conf_level is None else ['attr(,"conf.level")', *lines_of(self.conf_level)]
        )
        return [*super().lines(digits), *level]


def _as_field(value: object) -> object:
    if not isinstance(value, dict):
        return value
    return Vector(np.array(list(value.values()), dtype=float), name_index(list(value)), copy=False)


class TestResult(Fields[object]):
    """Its fields are R's: statistic, parameter, p_value, conf_int, estimate and so on."""

    __test__ = False  # for users who import it into a test module

    statistic: Vector
    parameter: Vector
    p_value: float
    conf_int: Interval
    estimate: Vector
    null_value: Vector
    stderr: float
    alternative: str
    method: str
    data_name: str

    def __init__(self, values: Mapping[str, object], conf_level: float | None = None) -> None:
        self._level = conf_level
        super().__init__({name: _as_field(value) for name, value in values.items()})

    def _field(self, name: str) -> object:
        if name != "conf.int":
            return super()._field(name)
        interval = np.array(super()._field(name), dtype=float).view(Interval)
        interval.conf_level = self._level
        return interval

    def tidy(self, options: TidyOptions) -> DataTable:
        options.check_ready(self._level)
        row: dict[str, object] = {}
        if "estimate" in self and len(self.estimate) == 2:
            first, second = self.estimate
            row = {"estimate": first - second, "estimate1": first, "estimate2": second}
        elif "estimate" in self:
            row = {"estimate": self.estimate.iloc[0]}
        parameters = list(self.parameter) if "parameter" in self else []
        if len(parameters) == 2:
            row["num.df"], row["den.df"] = parameters
        row |= {"statistic": self.statistic.iloc[0], "p.value": self.p_value}
        if len(parameters) == 1:
            row["parameter"] = parameters[0]
        if "conf.int" in self:
            row["conf.low"], row["conf.high"] = self.conf_int
        row |= {name: str(self[name]).strip() for name in ("method", "alternative") if name in self}
        return make_result_table(row, 1)

    def table(self) -> pd.DataFrame:
        return self.tidy(TidyOptions())

    def lines(self, digits: int | None = None) -> list[str]:
        digits = digits or settings.digits
        figures = [
            f"{name} = {text.strip()}"
            for part in (self.statistic, *([self.parameter] if "parameter" in self else []))
            for name, text in zip(part.index, format_numbers(part, max(1, digits - 2)))
        ]
        p = format_p_values([self.p_value], max(1, digits - 3))[0]
        figures.append(f"p-value {p}" if p.startswith("<") else f"p-value = {p}")
        lines = ["", *wrap(self.method, "\t"), "", f"data:  {self.data_name}"]
        lines += wrap(", ".join(figures))
        if "null.value" in self:
            ((name, value),) = self.null_value.items()
            claim = f"true {name} is {_RELATIONS[self.alternative]} {format_number(value)}"
            lines.append(f"alternative hypothesis: {claim}")
        elif "alternative" in self:
            lines.append(f"alternative hypothesis: {self.alternative}")
        if "conf.int" in self and self._level:
            lines.append(f"{format_number(100 * self._level)} percent confidence interval:")
            lines.append(" " + " ".join(format_numbers(self.conf_int, digits)))
        if "estimate" in self:
            lines += ["sample estimates:", *self.estimate.lines(digits)]
        return [*lines, ""]
