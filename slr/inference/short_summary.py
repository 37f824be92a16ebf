"""Faraway's short summary."""

import math
from collections.abc import Iterator

from slr.arguments import r_arguments
from slr.errors import SlrError
from slr.fits.capabilities import Linearised
from slr.fits.fit import AnyFit, model_of
from slr.inference.summary_table import Summary
from slr.printing.numbers import format_number, round_decimals
from slr.printing.statistics import statistics_lines, table_digits
from slr.results.containers import Table
from slr.results.display import Printable
from slr.results.records import Record, Tabular


class ShortSummary(Printable, Tabular, Record[object]):
    """What sumary() gives. It has the fields of the full summary."""

    def __init__(self, model: Linearised, full: Summary) -> None:
        self._model, self._full = model, full

    def __iter__(self) -> Iterator[str]:
        return iter(self._full)

    def _field(self, name: str) -> object:
        return self._full[name]

    def table(self) -> Table:
        return self._full.coefficients

    def lines(self, digits: int | None = None) -> list[str]:
        model, table = self._model, self.table()
        values, digits = table.to_numpy(), table_digits(digits, 2)
        lines = statistics_lines(
            model.kept_names, list(table), values, "eetp", digits, with_stars=False
        )
        figures, n, p = model.figures(), model.observation_count, model.rank
        if "r.squared" in figures:
            if undefined := len(model.aliased_names):
                note = f"Coefficients: ({undefined} not defined because of singularities)"
                lines = ["", note, *lines]
            share = format_number(float(round_decimals(figures["r.squared"], 2)))
            error = _fixed(model.scale)
            return [*lines, "", f"n = {n}, p = {p}, Residual SE = {error}, R-Squared = {share}"]
        lines.append("")
        if model.test_df < math.inf:
            lines.append(f"Dispersion parameter = {_fixed(model.scale * model.scale)}")
        deviance, null = figures["deviance"], figures["null.deviance"]
        deviances = f"Deviance = {_fixed(deviance)} Null Deviance = {_fixed(null)}"
        return [
            *lines,
            f"n = {n} p = {p}",
            f"{deviances} (Difference = {_fixed(null - deviance)}) ",
        ]


def _fixed(value: float) -> str:
    return f"{round(value, 5) + 0.0:.5f}" if math.isfinite(value) else format_number(value)


@r_arguments
def sumary(fit: AnyFit) -> ShortSummary:
    """The coefficients of a fit by lm() or glm(), and a line or two about the whole of it.

    >>> sumary(lm("dist ~ speed", data("cars")))
                 Estimate Std. Error t value Pr(>|t|)
    (Intercept) -17.57909    6.75844 -2.6011  0.01232
    speed         3.93241    0.41551  9.4640 1.49e-12
    <BLANKLINE>
    n = 50, p = 2, Residual SE = 15.37959, R-Squared = 0.65
    """
    model = model_of(fit, "sumary", Linearised)
    if not isinstance(full := fit.summary(), Summary):
        raise SlrError(f"sumary() does not take {model.description}. Use summary().")
    return ShortSummary(model, full)
