"""Student's and Welch's t tests."""

import math

import numpy as np
import scipy

from slr.arguments import r_arguments
from slr.arrays import EPSILON, Array
from slr.columns.convert import ColumnLike
from slr.columns.source import Data
from slr.design.from_formula import check_formula_arguments
from slr.design.row_arguments import RowValues
from slr.errors import SlrError, check_level, one_of
from slr.results.htest import TestResult, alternative_of, sided, sided_interval
from slr.results.pairing import check_paired
from slr.stats.moments import numbers_of
from slr.stats.samples import by_group
from slr.syntax.caller import written_as
from slr.syntax.formula import Formula, is_formula
from slr.syntax.site import Env


@r_arguments
def t_test(
    x: ColumnLike | Formula,
    y: ColumnLike | Data | None = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool = False,
    var_equal: bool = False,
    conf_level: float = 0.95,
    *,
    data: Data | None = None,
    subset: RowValues | None = None,
    env: Env | None = None,
) -> TestResult:
    """A t test of one sample, of two, or of `"response ~ group"`. By default it is Welch's.

    >>> show(t_test("len ~ supp", data=data("ToothGrowth")).p_value)
    [1] 0.06063451
    """
    alternative = alternative_of(alternative)
    check_level("conf_level", conf_level)
    check_formula_arguments(x, data=data, subset=subset, env=env)
    labels, subject = ["mean of x", "mean of y"], "difference in means"
    if is_formula(x):
        if paired:
            raise SlrError("A formula does not say which rows are pairs. Pass the two vectors.")
        samples, data_name, groups = by_group(x, one_of(y=y, data=data), subset, env)
        if groups:
            labels = [f"mean in group {group}" for group in groups]
            subject += f" between group {groups[0]} and group {groups[1]}"
    else:
        samples = [numbers_of(x)] if y is None else [numbers_of(x), numbers_of(y, "y")]
        data_name = " and ".join(written_as(x=x, y=y))
    if paired:
        if len(samples) != 2 or len(samples[0]) != len(samples[1]):
            raise SlrError("A paired test needs x and y of the same length.")
        check_paired(x=x, y=y)
        samples, labels = [samples[0] - samples[1]], ["mean difference"]
    samples = [values[~np.isnan(values)] for values in samples]
    if any(np.isinf(values).any() for values in samples):
        raise SlrError("The data holds an infinite value.")
    error, df = _standard_error(samples, var_equal)
    means = [float(values.mean()) for values in samples]
    if error <= 10 * EPSILON * max(map(abs, means)):
        raise SlrError("The data is constant, so there is no t statistic.")
    if len(samples) == 1:
        method, subject = (
            ("Paired t-test", "mean difference") if paired else ("One Sample t-test", "mean")
        )
    else:
        method = " Two Sample t-test" if var_equal else "Welch Two Sample t-test"
    difference = means[0] - sum(means[1:])
    t, special = (difference - mu) / error, scipy.special
    values = {
        "statistic": {"t": t},
        "parameter": {"df": df},
        "p.value": sided(alternative, special.stdtr(df, t), special.stdtr(df, -t)),
        "conf.int": sided_interval(
            alternative, conf_level, difference, lambda p: error * special.stdtrit(df, p)
        ),
        "estimate": dict(zip(labels, means)),
        "null.value": {subject: mu},
        "stderr": error,
        "alternative": alternative,
        "method": method,
        "data.name": data_name,
    }
    return TestResult(values, conf_level)


def _standard_error(samples: list[Array], pooled: bool) -> tuple[float, float]:
    counts = [len(values) for values in samples]
    df = sum(counts) - len(counts)
    if min(counts) < (1 if pooled else 2) or df < 1:
        raise SlrError("There are too few observations for a t test.")
    squares = [float(values.var()) * len(values) for values in samples]
    if pooled or len(samples) == 1:
        return math.sqrt(sum(squares) / df * sum(1 / n for n in counts)), df
    shares = [total / (n - 1) / n for total, n in zip(squares, counts)]
    if not any(shares):
        return 0.0, df
    return math.sqrt(sum(shares)), 1 / sum(
        (share / sum(shares)) ** 2 / (n - 1) for share, n in zip(shares, counts)
    )
