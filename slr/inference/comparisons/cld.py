"""Compact letter displays: groups that share a letter were not shown to differ."""

import string
from collections.abc import Sequence
from typing import Unpack, cast

import numpy as np

from slr.arguments import method_of, r_arguments
from slr.arrays import Array
from slr.errors import SlrError, check_level, one_of, refuse_given
from slr.inference.comparisons.contrast import contrasted
from slr.inference.comparisons.estimates import AS_BEFORE, Names, Report, Reporting
from slr.inference.comparisons.glht_results import (
    GeneralHypotheses,
    SimultaneousIntervals,
    SimultaneousTests,
)
from slr.inference.comparisons.means import MarginalMeans, MeansList, estimates_of, tabulated
from slr.printing.layout import named_vector_lines
from slr.printing.numbers import format_number
from slr.printing.text import quoted
from slr.results.containers import DataTable, Vector, make_result_table
from slr.results.forms import TidyOptions
from slr.results.records import Fields
from slr.stats.letters import compact_letters, letter_sets

_SYMBOLS = "1234567890" + string.ascii_uppercase + string.ascii_lowercase
_CAUTION = (
    "NOTE: If two or more means share the same grouping symbol,\n"
    "      then we cannot show them to be different.\n"
    "      But we also did not show them to be the same."
)


class LetterDisplay(Fields[object]):
    """`mcletters.Letters` has the letters of each level of the factor `xname`."""

    xname: str
    mcletters: Fields[Vector]

    def lines(self, digits: int | None = None) -> list[str]:
        letters = self.mcletters["Letters"]
        return named_vector_lines(list(letters.index), [quoted(own) for own in letters])

    def tidy(self, options: TidyOptions) -> DataTable:
        options.check_ready(None)
        letters = self.mcletters["Letters"]
        columns = {self.xname: list(letters.index), "letters": list(letters)}
        return make_result_table(columns, len(letters))

    def table(self) -> DataTable:
        return self.tidy(TidyOptions())


@r_arguments
def cld(
    x: GeneralHypotheses | MarginalMeans | MeansList,
    level: float | None = None,
    decreasing: bool = False,
    **options: object,
) -> LetterDisplay | MarginalMeans:
    """Letters for the levels in glht() with "Tukey" comparisons, or for the rows of emmeans().

    For glht(), `level` is the significance level, by default 0.05. For emmeans() that is `alpha`,
    and there are also `Letters`, `sort`, `reversed`, `by` and the options of summary().

    >>> cld(glht(aov("breaks ~ tension", data("warpbreaks")), mcp(tension="Tukey")))
      L   M   H
    "a" "b" "b"
    """
    if options:
        raise TypeError(f"cld() got an unexpected keyword argument '{next(iter(options))}'")
    if not (
        isinstance(x, GeneralHypotheses) and x.stated.levels and not x.side and not x.rhs.any()
    ):
        raise SlrError(
            "cld() needs emmeans(), or glht() with all the two-sided comparisons of one factor, as"
            ' mcp(group="Tukey") gives.'
        )
    if isinstance(x, SimultaneousIntervals):
        refuse_given("the intervals have their own", level=level)
        differs = (x.confint["lwr"] * x.confint["upr"] > 0).to_numpy()
    else:
        check_level("level", level := 0.05 if level is None else level)
        tests = x if isinstance(x, SimultaneousTests) else SimultaneousTests(x, "single-step")
        differs = tests.numbers[:, 3] < level
    levels = list(x.stated.levels)
    letters = Vector(compact_letters(_square(differs, len(levels)), decreasing), levels)
    return LetterDisplay({"xname": x.stated.terms[0], "mcletters": Fields({"Letters": letters})})


@method_of("cld", MarginalMeans)
@method_of("cld", MeansList)
def _of_means(
    x: MarginalMeans | MeansList,
    *,
    sort: bool = True,
    by: Names = AS_BEFORE,
    alpha: float = 0.05,
    Letters: Sequence[str] = _SYMBOLS,
    reversed: bool | None = None,
    decreasing: bool | None = None,
    **options: Unpack[Reporting],
) -> MarginalMeans:
    check_level("alpha", alpha)
    means = estimates_of(x, "cld").grouped(by).reporting(options)
    is_reversed = bool(one_of(reversed=reversed, decreasing=decreasing))
    shown = Report(means.reporting({"infer": False}))
    values = shown.columns[shown.name] if sort else np.arange(len(means.functions))
    means = means[np.concatenate([r[np.argsort(values[r], kind="stable")] for r in shown.rows])]
    testing = cast(Reporting, {"adjust": options["adjust"]} if "adjust" in options else {})
    tests = Report(contrasted(means, "pairwise", testing))
    order, groups = [], []
    for rows, pairs in zip(means.families(), tests.rows):
        known = np.flatnonzero(means.functions.is_estimable[rows])
        differs = _square(tests.columns["p.value"][pairs] < alpha, len(rows))[np.ix_(known, known)]
        sets = letter_sets(differs, is_reversed)
        if len(sets) > len(symbols := "".join(Letters)):
            raise SlrError(f"The display needs {len(sets)} symbols. Give more in Letters.")
        marks = [""] * len(rows)
        for i, place in enumerate(known):
            marks[place] = " " + "".join(s if i in own else " " for s, own in zip(symbols, sets))
        direction = -1 if is_reversed and sort else 1
        order += rows[::direction].tolist()
        groups += marks[::direction]
    notes = [*tests.notes(), f"significance level used: alpha = {format_number(alpha)}", _CAUTION]
    return tabulated(means[np.array(order)], {".group": groups}, notes)


def _square(pairs: Array, count: int) -> Array:
    upper = np.zeros((count, count), dtype=bool)
    upper[np.triu_indices(count, 1)] = pairs
    return upper | upper.T
