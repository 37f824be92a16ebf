"""t tests of every pair of groups, and p-values adjusted for their number."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import scipy

from slr.arguments import r_arguments
from slr.arrays import EPSILON, Array, shape_of
from slr.columns.convert import ColumnLike, to_value
from slr.columns.values import missing
from slr.errors import SlrError, choose, refuse_given
from slr.printing.cells import label_texts
from slr.printing.layout import matrix_lines
from slr.printing.numbers import format_p_values
from slr.results.containers import DataTable, Table, Vector, make_result_table, name_index
from slr.results.forms import TidyOptions
from slr.results.htest import alternative_of
from slr.results.paired import copy_with_values
from slr.results.pairing import check_same_order, get_row_labels
from slr.results.records import Fields
from slr.results.values import Values, unnamed
from slr.settings import settings
from slr.stats.moments import numbers_of
from slr.stats.multiplicity import METHODS, adjusted_p_values
from slr.stats.samples import Groups, from_vectors
from slr.syntax.formula import is_formula

_MOST_GROUPS = 1000


@r_arguments
def p_adjust(
    p: ColumnLike, method: str = "holm", n: int | None = None
) -> float | Values | pd.Series:
    """P-values adjusted for `n` tests, by default the number of those that are not missing.

    `method` is "holm", "hochberg", "hommel", "bonferroni", "BH" (or "fdr"), "BY" or "none".

    >>> p_adjust([0.01, 0.02, 0.2], "bonferroni")
    [1] 0.03 0.06 0.60
    """
    p = Vector(p) if isinstance(p, Mapping) else p
    values = numbers_of(p.to_numpy() if isinstance(p, Table) and p._is_matrix else p, "p")
    if len(outside := values[(values < 0) | (values > 1)]):
        raise SlrError(f"p must hold p-values, from 0 to 1, but holds {outside[0]:g}.")
    adjusted = adjusted_p_values(values, method, n)
    if isinstance(p, pd.Series):
        return copy_with_values(p, adjusted)
    return float(adjusted[0]) if shape_of(p) == () else unnamed(adjusted)


class PairwiseTests(Fields[object]):
    """`p_value` has a row for each group but the first, and a column for each but the last."""

    method: str
    data_name: str
    p_value: Table
    p_adjust_method: str

    def lines(self, digits: int | None = None) -> list[str]:
        p = self.p_value
        texts = format_p_values(p.to_numpy().T.flat, digits or max(1, settings.digits - 5))
        columns = np.reshape(["-" if text == "NA" else text for text in texts], p.shape).tolist()
        return [
            "",
            f"\tPairwise comparisons using {self.method} ",
            "",
            f"data:  {self.data_name} ",
            "",
            *matrix_lines(label_texts(p.index), label_texts(p.columns), columns, right=False),
            "",
            f"P value adjustment method: {self.p_adjust_method} ",
        ]

    def tidy(self, options: TidyOptions) -> DataTable:
        options.check_ready(None)
        p = self.p_value
        rows, columns = np.nonzero(p.notna().to_numpy())
        pairs = {"group1": p.index[rows].to_numpy(), "group2": p.columns[columns].to_numpy()}
        return make_result_table({**pairs, "p.value": p.to_numpy()[rows, columns]}, len(rows))


@r_arguments
def pairwise_t_test(
    x: ColumnLike,
    g: ColumnLike,
    p_adjust_method: str = "holm",
    pool_sd: bool | None = None,
    paired: bool = False,
    alternative: str = "two.sided",
    *,
    var_equal: bool | None = None,
) -> PairwiseTests:
    """A t test of each pair of groups, with the p-values adjusted as by `p_adjust`.

    All groups share one SD unless `pool_sd=False`. If `paired`, values pair by their order within
    the groups. A one-sided `alternative` is about the row's group less the column's.

    >>> plants = data("PlantGrowth")
    >>> pairwise_t_test(plants["weight"], plants["group"]).p_value
              ctrl       trt1
    trt1 0.1943879         NA
    trt2 0.1753634 0.01337771
    """
    adjustment = choose("p_adjust_method", p_adjust_method, METHODS)
    alternative = alternative_of(alternative)
    if is_formula(x):
        raise SlrError('pairwise_t_test() takes no formula. Pass the columns, as d["y"], d["g"].')
    if paired and pool_sd:
        raise SlrError("Paired tests cannot pool the SD. Leave out pool_sd=.")
    given = from_vectors(x=x, g=g)
    complete = given.complete()
    groups = (given if paired else complete).rescale()  # a missing value holds its partner's place
    if len(groups.levels) > _MOST_GROUPS:
        raise SlrError(
            f"g has {len(groups.levels)} groups, and the most is {_MOST_GROUPS}. Are x and g"
            " swapped? If g is a measurement, group it with cut()."
        )
    rows, columns = pairs = np.array(np.tril_indices(len(groups.levels), -1))
    if paired:
        refuse_given("the tests are paired", var_equal=var_equal)
        _check_subjects(groups, x, g)
        method, (t, df) = "paired t tests", _paired(groups, pairs)
    elif pool_sd is None or pool_sd:
        refuse_given("it goes with pool_sd=False", var_equal=None if var_equal else var_equal)
        method, (t, df) = "t tests with pooled SD", _pooled(groups, pairs)
    else:
        method, (t, df) = "t tests with non-pooled SD", _separate(groups, pairs, bool(var_equal))
    beyond = {"less": t, "greater": -t, "two.sided": -np.abs(t)}[alternative]
    p = scipy.special.stdtr(df, beyond) * (2 if alternative == "two.sided" else 1)
    cells = np.full((groups.df_between, groups.df_between), np.nan)
    cells[rows - 1, columns] = adjusted_p_values(p, adjustment)
    return PairwiseTests(
        {
            "method": method,
            "data.name": groups.data_name,
            "p.value": Table(cells, name_index(groups.levels[1:]), name_index(groups.levels[:-1])),
            "p.adjust.method": adjustment,
        }
    )


def _pooled(groups: Groups, pairs: Array) -> tuple[Array, Array]:
    """The t statistic of each column of `pairs`, and its degrees of freedom."""
    variances = groups.pooled_variance() * (1 / groups.counts[pairs]).sum(0)
    return np.subtract(*groups.means[pairs]) / np.sqrt(variances), np.array(groups.df_within)


def _separate(groups: Groups, pairs: Array, var_equal: bool) -> tuple[Array, Array]:
    _refuse_pairs(groups, pairs, np.logical_and(*groups.is_constant()[pairs]), "are both constant")
    counts = groups.counts[pairs]
    if var_equal:
        df = counts.sum(0) - 2
        shares = groups.squares[pairs].sum(0) / df / counts
    else:
        shares = groups.variances()[pairs] / counts
        df = 1 / ((shares / shares.sum(0)) ** 2 / (counts - 1)).sum(0)
    return np.subtract(*groups.means[pairs]) / np.sqrt(shares.sum(0)), df


def _check_subjects(groups: Groups, x: object, g: object) -> None:
    """Raise if the row labels of two groups name the same subjects in different positions."""
    labels = next((index for index in map(get_row_labels, (x, g)) if index is not None), None)
    if labels is None:
        return
    labels = labels[~missing(to_value(g))]
    rows = groups.holding(np.arange(len(labels))).samples()
    for k in range(labels.nlevels):
        subjects = labels.get_level_values(k)
        check_same_order({f"group {name}": subjects[own] for name, own in zip(groups.levels, rows)})


def _paired(groups: Groups, pairs: Array) -> tuple[Array, Array]:
    _refuse_pairs(groups, pairs, np.not_equal(*groups.counts[pairs]), "differ in size")
    samples = groups.samples()
    counts, means, squares = np.zeros((3, pairs.shape[1]))
    for k, (i, j) in enumerate(pairs.T):
        differences = samples[i] - samples[j]
        if len(known := differences[~np.isnan(differences)]):
            counts[k], means[k], squares[k] = len(known), known.mean(), known.var() * len(known)
    _refuse_pairs(groups, pairs, counts < 2, "have fewer than two complete pairs")
    errors = np.sqrt(squares / (counts - 1) / counts)
    _refuse_pairs(groups, pairs, errors <= 10 * EPSILON * np.abs(means), "differ by a constant")
    return means / errors, counts - 1


def _refuse_pairs(groups: Groups, pairs: Array, is_unfit: Array, fault: str) -> None:
    if is_unfit.any():
        later, earlier = (groups.levels[k] for k in pairs[:, is_unfit.argmax()])
        raise SlrError(
            f"Groups '{earlier}' and '{later}' {fault}, so this t test cannot compare them."
            " Check their rows, or leave one of them out."
        )
