"""Tests of whether several groups have the same centre, or the same variance."""

from collections.abc import Callable

import numpy as np
import scipy

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.columns.convert import ColumnLike
from slr.columns.source import Data
from slr.design.row_arguments import RowValues
from slr.errors import SlrError
from slr.expressions.sequences import rank
from slr.results.htest import TestResult
from slr.stats.samples import Groups, from_frame, grouped_frame, groups_in
from slr.syntax.deparse import deparse
from slr.syntax.formula import Formula
from slr.syntax.site import Env


@r_arguments
def oneway_test(
    formula: str | Formula,
    data: Data | None = None,
    subset: RowValues | None = None,
    na_action: str | Callable[..., object] | None = None,
    var_equal: bool = False,
    *,
    env: Env | None = None,
) -> TestResult:
    """An F test of equal means in `"response ~ group"`. By default it is Welch's.

    >>> show(oneway_test("weight ~ group", data("PlantGrowth")).p_value)
    [1] 0.01739282
    """
    frame = grouped_frame(formula, data, subset, na_action, env)
    groups = from_frame(frame).complete()
    f, df = (f_ratio(groups), groups.df_within) if var_equal else _welch(groups.rescale())
    caveat = "" if var_equal else " (not assuming equal variances)"
    return TestResult(
        {
            "statistic": {"F": f},
            "parameter": {"num df": groups.df_between, "denom df": df},
            "p.value": float(scipy.special.fdtrc(groups.df_between, df, f)),
            "method": f"One-way analysis of means{caveat}",
            "data.name": f"{frame.name(0)} and {deparse(frame.terms.formula.right)}",
        }
    )


def f_ratio(groups: Groups) -> float:
    groups = groups.rescale()
    return groups.between_squares / groups.df_between / groups.pooled_variance()


def _welch(groups: Groups) -> tuple[float, float]:
    """Welch's (1951) statistic, and the degrees of freedom of its denominator."""
    weights, count = groups.counts / _positive_variances(groups), len(groups.levels)
    between = weights @ (groups.means - np.average(groups.means, weights=weights)) ** 2
    doubt = np.sum((1 - weights / weights.sum()) ** 2 / (groups.counts - 1)) / (count**2 - 1)
    return between / (count - 1) / (1 + 2 * (count - 2) * doubt), 1 / (3 * doubt)


@r_arguments
def kruskal_test(
    x: ColumnLike | Data | Formula,
    g: ColumnLike | Data | None = None,
    subset: RowValues | None = None,
    na_action: str | Callable[..., object] | None = None,
    *,
    data: Data | None = None,
    env: Env | None = None,
) -> TestResult:
    """The Kruskal-Wallis test, of `"response ~ group"`, values and groups, or a list of samples.

    >>> show(kruskal_test("weight ~ group", data("PlantGrowth")).p_value)
    [1] 0.01842376
    """
    groups = groups_in(x, g, data, subset, na_action, env, as_ranks=True)
    statistic = _of_scores(groups.holding(rank(groups.values)), "values")
    return _result(groups, "Kruskal-Wallis chi-squared", statistic, "Kruskal-Wallis rank sum test")


@r_arguments
def bartlett_test(
    x: ColumnLike | Data | Formula,
    g: ColumnLike | Data | None = None,
    subset: RowValues | None = None,
    na_action: str | Callable[..., object] | None = None,
    *,
    data: Data | None = None,
    env: Env | None = None,
) -> TestResult:
    """Bartlett's test of equal variances in normal groups. It takes what `kruskal_test` takes.

    >>> show(bartlett_test("weight ~ group", data("PlantGrowth")).p_value)
    [1] 0.2370968
    """
    groups = groups_in(x, g, data, subset, na_action, env).rescale()
    variances, dfs = _positive_variances(groups), groups.counts - 1
    correction = 1 + (np.sum(1 / dfs) - 1 / groups.df_within) / (3 * groups.df_between)
    statistic = max(dfs @ np.log(groups.pooled_variance() / variances) / correction, 0)
    method = "Bartlett test of homogeneity of variances"
    result = _result(groups, "Bartlett's K-squared", statistic, method)
    in_order_of_r = ("statistic", "parameter", "p.value", "data.name", "method")
    return TestResult({name: result[name] for name in in_order_of_r})


@r_arguments
def fligner_test(
    x: ColumnLike | Data | Formula,
    g: ColumnLike | Data | None = None,
    subset: RowValues | None = None,
    na_action: str | Callable[..., object] | None = None,
    *,
    data: Data | None = None,
    env: Env | None = None,
) -> TestResult:
    """The Fligner-Killeen rank test of equal variances. It takes what `kruskal_test` takes.

    >>> show(fligner_test("weight ~ group", data("PlantGrowth")).p_value)
    [1] 0.3088287
    """
    groups = groups_in(x, g, data, subset, na_action, env)
    medians = np.array([np.median(sample) for sample in groups.samples()])
    ranks = rank(np.abs(groups.values - medians[groups.codes]))
    scores = scipy.special.ndtri((1 + ranks / (len(ranks) + 1)) / 2)
    statistic = _of_scores(groups.holding(scores), "distances from the groups' medians")
    method = "Fligner-Killeen test of homogeneity of variances"
    return _result(groups, "Fligner-Killeen:med chi-squared", statistic, method)


def _positive_variances(groups: Groups) -> Array:
    variances = groups.variances()
    groups.refuse(groups.is_constant(), "the same value throughout, and so a variance of zero")
    return variances


def _of_scores(scores: Groups, ranked: str) -> float:
    """The chi-squared statistic of any rank test. Using the scores' variance allows for ties."""
    if not np.ptp(scores.values):
        raise SlrError(f"All the {ranked} are equal, so there is nothing to rank.")
    return scores.between_squares / float(scores.values.var(ddof=1))


def _result(groups: Groups, name: str, chi_squared: float, method: str) -> TestResult:
    return TestResult(
        {
            "statistic": {name: chi_squared},
            "parameter": {"df": groups.df_between},
            "p.value": float(scipy.special.chdtrc(groups.df_between, chi_squared)),
            "method": method,
            "data.name": groups.data_name,
        }
    )
