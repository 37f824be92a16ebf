"""The coefficients of several fits, side by side."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.errors import SlrError, refuse_given
from slr.fits.fit import AnyFit, model_of
from slr.fits.model import Model
from slr.fits.wald import Uncertainty, coefficient_tests
from slr.inference.covariances import Errors, resolve_covariance_per_fit
from slr.inference.reference_levels import warn_of_different_codings
from slr.printing.layout import matrix_lines
from slr.printing.numbers import format_numbers, format_p_values, round_decimals
from slr.printing.statistics import estimate_texts
from slr.results.containers import Table
from slr.results.display import Printable
from slr.results.records import Tabular
from slr.settings import settings
from slr.syntax.caller import argument_sources
from slr.syntax.deparse import deparse


class CoefficientComparison(Printable, Tabular):
    """What compareCoefs() gives. Its `table()` has the numbers."""

    def __init__(
        self,
        models: Sequence[Model],
        covariances: Sequence[Uncertainty | None],
        shown: list[int],
        digits: int,
    ) -> None:
        listed = [model.names if model.lists_aliased else model.kept_names for model in models]
        self._names = list(dict.fromkeys(name for names in listed for name in names))
        self._calls = [deparse(model.request.call.node) for model in models]
        self._shown, self._digits, self.note = shown, digits, ""
        dfs = [(robust.cluster_df if robust else None) or math.inf for robust in covariances]
        letter = "t" if min(dfs) < math.inf else "z"
        self._titles = ("Model", "SE", letter, f"Pr(>|{letter}|)")
        self._figures = np.full((len(self._names), len(self._titles), len(models)), np.nan)
        self._is_aliased = np.zeros((len(self._names), len(models)), dtype=bool)
        place = {name: i for i, name in enumerate(self._names)}
        for j, model in enumerate(models):
            kept = [place[name] for name in model.kept_names]
            errors = (covariances[j] or model).errors
            self._figures[kept, :, j] = coefficient_tests(model.estimates, errors, dfs[j])
            self._is_aliased[[place[name] for name in listed[j]], j] = True
            self._is_aliased[kept, j] = False

    def table(self) -> Table:
        """A row for each coefficient, and a column for each figure of each fit."""
        numbers = range(1, len(self._calls) + 1)
        titles = [f"{self._titles[k]} {number}" for number in numbers for k in self._shown]
        values = self._figures[:, self._shown].swapaxes(1, 2).reshape(-1, len(titles))
        return Table(values, self._names, titles)

    def _cells(self, digits: int) -> Array:
        """A coefficient shares its format with its errors; z and p each have one throughout."""
        figures, cells = self._figures, np.full(self._figures.shape, "", dtype=object)
        known, last = ~np.isnan(figures), 2 if 1 in self._shown else 1
        for texts, values, present in zip(cells[:, :last], figures[:, :last], known[:, :last]):
            texts[present] = estimate_texts(values[present][:, None], digits)[0]
        test_digits = max(1, min(5, digits - 1))
        z, p = (figures[:, k][known[:, k]] for k in (2, 3))
        cells[:, 2][known[:, 2]] = format_numbers(round_decimals(z, test_digits), digits)
        cells[:, 3][known[:, 3]] = format_p_values(p, test_digits)
        cells[:, 0][self._is_aliased] = "aliased"
        return cells

    def lines(self, digits: int | None = None) -> list[str]:
        calls, labels = self._calls, [self._titles[k] for k in self._shown[1:]]
        cells = self._cells(digits or self._digits)[:, self._shown]
        if labels:  # an empty row follows each coefficient
            labels.append("")
            cells = np.concatenate([cells, np.full_like(cells[:, :1], "")], axis=1)
        cells = cells.reshape(-1, len(calls))
        margin = [label for name in self._names for label in (name, *labels)]
        titles = [f"Model {j + 1}" for j in range(len(calls))]
        if len(calls) > 1:
            calls = [f"{number}: {call}" for number, call in enumerate(calls, 1)]
        heading = [f"{self.note}Calls:", *(line for call in calls for line in _wrapped(call)), ""]
        if cells.shape[1] == 1 and len(self._shown) == 1:
            titles = ["[,1]".ljust(max(map(len, cells[:, 0]), default=0))]  # as R has it
        return [*heading, *matrix_lines(margin, titles, cells.T.tolist())]


def _wrapped(text: str) -> Iterator[str]:
    """Broken after a space, a comma or an equals sign."""
    width, indent = settings.width - 4, ""
    while len(text) > width:
        end = max(text.rfind(mark, 0, width) for mark in " ,=") + 1 or width
        yield indent + text[:end]
        text, indent = text[end:], "  "
    yield indent + text


@r_arguments
def compareCoefs(
    *fits: AnyFit,
    se: bool = True,
    zvals: bool = False,
    pvals: bool = False,
    vcov: Errors | Sequence[Errors | None] | None = None,
    print: bool = True,
    digits: int = 3,
) -> CoefficientComparison | Table:
    """The estimates of fits of any kind, side by side, with errors and Wald's z tests if wanted.

    `vcov` is as in summary(), or a list with an entry for each fit; clusters give t tests.
    `print=False` gives just the numbers.

    >>> cars = data("cars")
    >>> compareCoefs(lm("dist ~ speed", cars), lm("dist ~ 0 + speed", cars), se=False)
    Calls:
    1: lm(formula = dist ~ speed, data = cars)
    2: lm(formula = dist ~ 0 + speed, data = cars)
    <BLANKLINE>
                Model 1 Model 2
    (Intercept)   -17.6
    speed          3.93    2.91
    """
    models = [model_of(fit, "compareCoefs", Model) for fit in fits]
    if not models:
        raise SlrError("compareCoefs() needs one fit or more.")
    if digits not in range(1, 23):
        raise SlrError(f"digits must be a whole number from 1 to 22, not {digits!r}.")
    shown = [k for k, is_wanted in enumerate([True, se, zvals, pvals]) if is_wanted]
    if len(shown) == 1:
        refuse_given("only the estimates are shown", vcov=vcov)
    covariances = resolve_covariance_per_fit(fits, vcov, "compareCoefs")
    warn_of_different_codings(models, (name for model in models for name in model.names))
    comparison = CoefficientComparison(models, covariances, shown, int(digits))
    if vcov is not None:
        source = argument_sources((), {"vcov": vcov})["vcov"]
        comparison.note = f"Standard errors computed by {deparse(source)}"
    return comparison if print else comparison.table()
