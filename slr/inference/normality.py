"""The Shapiro-Wilk test."""

from collections.abc import Iterable

import numpy as np

from slr.arguments import r_arguments
from slr.errors import SlrError
from slr.results.htest import TestResult
from slr.stats.moments import numbers_of
from slr.syntax.caller import written_as


@r_arguments
def shapiro_test(x: Iterable[object]) -> TestResult:
    """The Shapiro-Wilk test of normality, for 3 to 5,000 values.

    >>> show(shapiro_test(resid(lm("dist ~ speed", data("cars")))).p_value, digits=4)
    [1] 0.02152
    """
    from scipy.stats import shapiro

    values = numbers_of(x)
    values = values[~np.isnan(values)]
    if not 3 <= len(values) <= 5000:
        raise SlrError(
            f"The Shapiro-Wilk test takes from 3 to 5000 values, not {len(values)}. For more, look"
            " at qqnorm()."
        )
    if not 0 < np.ptp(values) < np.inf:
        raise SlrError("The values must be finite and not all the same.")
    w, p = shapiro((values - values[0]) / np.ptp(values))
    method = "Shapiro-Wilk normality test"
    return TestResult(
        {
            "statistic": {"W": w},
            "p.value": float(p),
            "method": method,
            "data.name": written_as(x=x)[0],
        }
    )
