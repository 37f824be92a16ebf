"""Levene's test of equal variances, and Brown and Forsythe's form of it."""

from collections.abc import Callable

import numpy as np
import scipy

from slr.arguments import r_arguments
from slr.arrays import EPSILON, Array
from slr.columns.coercion import one_number
from slr.columns.convert import ColumnLike, to_value
from slr.columns.source import Data
from slr.columns.values import Factor
from slr.design.frame import ModelData
from slr.design.from_formula import check_formula_arguments
from slr.design.row_arguments import RowValues
from slr.errors import SlrError, choose, one_of, refuse_given, warn
from slr.expressions import summaries
from slr.fits.capabilities import OneResponse
from slr.fits.fit import AnyFit, Fit, model_of
from slr.printing.numbers import format_number
from slr.results.anova_table import AnovaTable
from slr.results.containers import DataTable, make_result_table, name_index
from slr.results.forms import TidyOptions
from slr.results.values import unnamed
from slr.stats.one_way import f_ratio
from slr.stats.samples import Groups, from_frame, from_vectors, grouped_frame
from slr.syntax.formula import Formula, is_formula
from slr.syntax.site import Env


class LeveneTable(AnovaTable):
    def tidy(self, options: TidyOptions) -> DataTable:
        if self.shape != (2, 3):  # a part of the table
            return super().tidy(options)
        options.check_ready(None)
        (df, f, p), (df_residual, _, _) = self.to_numpy()
        row = {"statistic": f, "p.value": p, "df": int(df), "df.residual": int(df_residual)}
        return make_result_table(row, 1)


@r_arguments
def leveneTest(
    y: ColumnLike | Formula | AnyFit,
    group: ColumnLike | Data | None = None,
    center: str | Callable[..., object] | None = None,
    *,
    data: Data | None = None,
    subset: RowValues | None = None,
    trim: float | None = None,
    env: Env | None = None,
) -> LeveneTable:
    """A test of equal variances, in `"y ~ a * b"`, in the cells of a fit, or in values and groups.

    It is the F test of the distances from each group's `center`: by default its median, or else
    "mean" (which can take `trim`) or a function.

    >>> leveneTest("weight ~ group", data("PlantGrowth"))
    Levene's Test for Homogeneity of Variance (center = median)
          Df F value Pr(>F)
    group  2  1.1192 0.3412
          27
    """
    check_formula_arguments(y, data=data, subset=subset, env=env)
    if isinstance(y, Fit):
        refuse_given("the fit has its own groups", group=group)
        frame = model_of(y, "leveneTest", OneResponse).frame
        if frame.extras:
            warn(f"leveneTest() tests the response as it is, without the fit's {frame.extras[0]}.")
        groups = _cells(frame)
    elif is_formula(y):
        groups = _cells(grouped_frame(y, one_of(group=group, data=data), subset, None, env))
    else:
        groups = from_vectors(y=y, group=group)
    groups = groups.complete()
    centres, centre_name = _centres(groups, center, trim)
    distances = groups.holding(np.abs(groups.values - centres[groups.codes]))
    if np.all(
        np.sqrt(distances.squares / groups.counts) <= 4 * EPSILON * np.abs(groups.values).max()
    ):
        raise SlrError(
            "Within each group the values are equally far from the centre, as one or two always"
            " are, so there is no test. It needs groups of three or more that vary."
        )
    f, dfs = f_ratio(distances), [groups.df_between, groups.df_within]
    columns = {"Df": dfs, "F value": [f, np.nan], "Pr(>F)": [scipy.special.fdtrc(*dfs, f), np.nan]}
    heading = f"Levene's Test for Homogeneity of Variance (center = {centre_name})"
    return LeveneTable(columns, name_index(["group", " "])).titled(heading).tested()


def _cells(frame: ModelData) -> Groups:
    predictors = frame.terms.predictors
    for v in predictors:
        if not isinstance(frame.columns[v], Factor):
            raise SlrError(
                f"Levene's test compares groups, but '{frame.name(v)}' is numeric. Write"
                f" factor({frame.terms.labels[v]}) if it marks groups, or else use ncvTest()."
            )
    if predictors and not any(len(term) == len(predictors) for term in frame.terms.terms):
        crossed = " * ".join(frame.terms.labels[v] for v in predictors)
        raise SlrError(f"Levene's test compares the cells of crossed factors. Write {crossed}.")
    return from_frame(frame)


def _centres(
    groups: Groups, center: str | Callable[..., object] | None, trim: float | None
) -> tuple[Array, str]:
    """Each group's centre, and what the heading calls it."""
    options = {} if trim is None else {"trim": trim}
    if callable(center):
        function, name = center, getattr(center, "__name__", "function")
    else:
        chosen = choose("center", "median" if center is None else center, ["median", "mean"])
        function, name = getattr(summaries, chosen), chosen if center is None else f'"{chosen}"'
    if "median" in name:
        refuse_given('it goes with center="mean"', trim=trim)
    found = [function(unnamed(sample), **options) for sample in groups.samples()]
    centres = np.array([one_number(to_value(one), "What center gives") for one in found])
    groups.refuse(~np.isfinite(centres), "no finite centre")
    return centres, name if trim is None else f"{name}: {format_number(trim)}"
