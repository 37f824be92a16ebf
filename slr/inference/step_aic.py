"""MASS's stepAIC(): the search of step(), with MASS's tables."""

import copy
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from slr.arguments import r_arguments
from slr.errors import choose
from slr.fits.capabilities import Nested
from slr.fits.fit import AnyFit, model_of
from slr.fits.submodels import Scoring, Size, Submodels
from slr.inference.anova import anova_table, chi_squared_tests
from slr.inference.step import Bounds, stepwise
from slr.printing.cells import cell_texts, label_texts
from slr.printing.layout import matrix_lines
from slr.results.anova_table import AnovaTable
from slr.results.containers import Table

_HEADINGS = {"Pr(>F)": "Pr(F)", "Pr(>Chi)": "Pr(Chi)"}


class _Path(Table):
    """The moves that were made, under a heading and with blanks for NA."""

    _metadata: ClassVar[list[str]] = [*Table._metadata, "heading"]
    heading: Sequence[str] = ()

    def lines(self, digits: int | None = None) -> list[str]:
        if self.empty:
            return super().lines(digits)
        columns = [
            np.where(column.isna(), "", cell_texts(column, digits)).tolist()
            for _, column in self.items()
        ]
        rows, names = label_texts(self.index), label_texts(self.columns)
        return [*self.heading, *matrix_lines(rows, names, columns)]


def _table(
    models: Submodels, sizes: Sequence[Size], labels: Sequence[str], scoring: Scoring
) -> AnovaTable:
    if models.reestimates_after_move:
        return _table_of_moves(models, sizes, labels, scoring)
    table = models.table(sizes, labels, scoring)
    headings = _HEADINGS | ({"F value": "F Value"} if "RSS" in table else {})
    table.columns = [headings.get(name, name) for name in table.columns]
    return table


def _table_of_moves(
    models: Submodels, sizes: Sequence[Size], labels: Sequence[str], scoring: Scoring
) -> AnovaTable:
    """For a kind that estimates more after a move, such as theta: MASS makes every move."""

    def criterion_after(size: Size) -> float:
        moved = copy.copy(models)
        return moved.criterion(moved.move_to(size.keys), scoring)

    aic = np.array([criterion_after(size) for size in sizes])
    added = np.array([np.nan, *(size.rank - sizes[0].rank for size in sizes[1:])])
    columns = {"Df": np.abs(added), "AIC": aic}
    if choose("test", scoring.test, ["none", "Chisq"]) == "Chisq":
        columns["LRT"] = np.abs(aic - aic[0] - scoring.k * added)
        columns["Pr(Chi)"] = chi_squared_tests(columns["LRT"], columns["Df"])
    return anova_table(columns, ["<none>", *labels])


@r_arguments
def stepAIC[SameFit: AnyFit](
    fit: SameFit,
    scope: Bounds = None,
    scale: float = 0,
    direction: str | None = None,
    trace: float = 1,
    *,
    steps: int = 1000,
    k: float = 2,
    test: str = "none",
) -> SameFit:
    """As step(), with MASS's printout. For glm_nb(), each candidate gets its own theta.

    >>> formula(stepAIC(lm("mpg ~ .", data("mtcars")), trace=False))
    mpg ~ wt + qsec + am
    """
    scoring = Scoring(scale, k, test)
    result = stepwise("stepAIC", _table, fit, scope, scoring, direction, trace, steps)
    first, last = (model_of(one, "stepAIC", Nested) for one in (fit, result))
    last.history = path = _Path(last.history)
    path["Df"] = path["Df"].abs()
    path.heading = [
        *["Stepwise Model Path ", "Analysis of Deviance Table", ""],
        *["Initial Model:", *first.terms.formula.lines(), ""],
        *["Final Model:", *last.terms.formula.lines(), "", ""],
    ]
    return result
