"""The F test of two variances."""

import numpy as np

from slr.arguments import r_arguments
from slr.columns.convert import ColumnLike
from slr.columns.source import Data
from slr.design.from_formula import check_formula_arguments
from slr.design.row_arguments import RowValues
from slr.errors import SlrError, check_level, one_of
from slr.results.htest import TestResult, alternative_of, sided
from slr.stats.distributions import pf, qf
from slr.stats.moments import numbers_of
from slr.stats.samples import by_group
from slr.syntax.caller import written_as
from slr.syntax.formula import Formula, is_formula
from slr.syntax.site import Env


@r_arguments
def var_test(
    x: ColumnLike | Formula,
    y: ColumnLike | Data | None = None,
    ratio: float = 1,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
    *,
    data: Data | None = None,
    subset: RowValues | None = None,
    env: Env | None = None,
) -> TestResult:
    """An F test of the ratio of the variances of two samples, or of `"response ~ group"`.

    >>> show(var_test("len ~ supp", data=data("ToothGrowth")).p_value)
    [1] 0.2331433
    """
    alternative = alternative_of(alternative)
    check_level("conf_level", conf_level)
    check_formula_arguments(x, data=data, subset=subset, env=env)
    if not 0 < ratio < np.inf:
        raise SlrError(f"ratio must be a positive number, not {ratio!r}.")
    if is_formula(x):
        samples, data_name, _ = by_group(x, one_of(y=y, data=data), subset, env)
    else:
        samples = [] if y is None else [numbers_of(x), numbers_of(y, "y")]
        data_name = " and ".join(written_as(x=x, y=y))
    if len(samples) != 2:
        raise SlrError('var_test() needs two samples: x and y, or "response ~ group".')
    first, second = (values[np.isfinite(values)] for values in samples)
    df1, df2 = len(first) - 1, len(second) - 1
    if min(df1, df2) < 1:
        raise SlrError("Each sample needs at least two observations.")
    if np.ptp(first) == np.ptp(second) == 0:
        raise SlrError("Both samples are constant, so their variances have no ratio.")
    with np.errstate(divide="ignore"):
        estimate = float(first.var(ddof=1) / second.var(ddof=1))
    f, outside = estimate / ratio, (1 - conf_level) / (2 if alternative == "two.sided" else 1)
    values = {
        "statistic": {"F": f},
        "parameter": {"num df": df1, "denom df": df2},
        "p.value": sided(alternative, pf(f, df1, df2), pf(f, df1, df2, lower_tail=False)),
        "conf.int": [
            0 if alternative == "less" else estimate / qf(1 - outside, df1, df2),
            np.inf if alternative == "greater" else estimate / qf(outside, df1, df2),
        ],
        "estimate": {"ratio of variances": estimate},
        "null.value": {"ratio of variances": ratio},
        "alternative": alternative,
        "method": "F test to compare two variances",
        "data.name": data_name,
    }
    return TestResult(values, conf_level)
