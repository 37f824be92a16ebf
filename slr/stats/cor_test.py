"""Tests of correlation: Pearson's, Spearman's and Kendall's."""

import itertools
import math

import numpy as np
import pandas as pd
import scipy

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.columns.convert import ColumnLike
from slr.columns.source import Data
from slr.design.frame import numeric_column
from slr.design.from_formula import check_formula_arguments, formula_frame
from slr.design.row_arguments import RowValues
from slr.errors import SlrError, check_level, choose, one_of, refuse_given
from slr.results.htest import TestResult, alternative_of, sided, sided_interval
from slr.results.pairing import check_paired
from slr.stats.moments import cor, numbers_of
from slr.syntax.caller import written_as
from slr.syntax.formula import Formula, is_formula
from slr.syntax.site import Env


@r_arguments
def cor_test(
    x: ColumnLike | Formula,
    y: ColumnLike | Data | None = None,
    alternative: str = "two.sided",
    method: str = "pearson",
    exact: bool | None = None,
    conf_level: float = 0.95,
    *,
    data: Data | None = None,
    subset: RowValues | None = None,
    env: Env | None = None,
) -> TestResult:
    """Test that two vectors, or the two variables of `"~ x + y"`, are uncorrelated.

    >>> cor_test("~ speed + dist", data=data("cars")).estimate
          cor
    0.8068949
    """
    alternative = alternative_of(alternative)
    method = choose("method", method, ["pearson", "kendall", "spearman"])
    check_level("conf_level", conf_level)
    check_formula_arguments(x, data=data, subset=subset, env=env)
    if method == "pearson":
        refuse_given("Pearson's test has one form", exact=exact)
    elif conf_level != 0.95:
        refuse_given("a rank correlation has no interval", conf_level=conf_level)
    if is_formula(x):
        frame = formula_frame(x, one_of(y=y, data=data), subset, env)
        if len(frame.columns) != 2:
            raise SlrError('The formula must name two variables, as in "~ x + y".')
        names = [frame.name(0), frame.name(1)]
        a, b = map(numeric_column, frame.columns, names)
    else:
        check_paired(x=x, y=y)
        a, b, names = numbers_of(x), numbers_of(y, "y"), written_as(x=x, y=y)
        if len(a) != len(b):
            raise SlrError(f"x and y must have the same length, not {len(a)} and {len(b)}.")
    complete = ~(np.isnan(a) | np.isnan(b))
    a, b = (a, b) if complete.all() else (a[complete], b[complete])
    if len(a) < 3:
        raise SlrError("A test of correlation needs three complete pairs or more.")
    r = cor(a, b, method=method)
    if math.isnan(r):
        raise SlrError("A variable is constant or infinite, so there is no correlation to test.")
    closing: dict[str, object] = {"data.name": " and ".join(names)}
    if method == "pearson":
        t, p = _t_approximation(r, len(a), alternative)
        opening = {"statistic": {"t": t}, "parameter": {"df": len(a) - 2}, "p.value": p}
        symbol, subject, title = "cor", "correlation", "Pearson's product-moment correlation"
        if len(a) > 3:
            z = math.atanh(r) if abs(r) < 1 else r * math.inf
            bounds = sided_interval(
                alternative, conf_level, z, lambda q: scipy.special.ndtri(q) / math.sqrt(len(a) - 3)
            )
            closing["conf.int"] = np.tanh(bounds)
    else:
        may_be_exact = (
            exact is not False
            and len(a) < 1290
            and len(pd.unique(a)) == len(pd.unique(b)) == len(a)
        )
        if method == "spearman":
            opening, symbol = _spearman(r, len(a), alternative, may_be_exact), "rho"
        else:
            is_exact = may_be_exact and bool(exact or len(a) < 50)
            opening, symbol = _kendall(a, b, alternative, is_exact), "tau"
        subject, title = symbol, f"{method.title()}'s rank correlation {symbol}"
    middle = {
        "estimate": {symbol: r},
        "null.value": {subject: 0},
        "alternative": alternative,
        "method": title,
    }
    return TestResult({**opening, **middle, **closing}, conf_level)


def _t_approximation(r: float, n: int, alternative: str) -> tuple[float, float]:
    t = r * math.sqrt((n - 2) / (1 - r * r)) if abs(r) < 1 else r * math.inf
    return t, sided(alternative, scipy.special.stdtr(n - 2, t), scipy.special.stdtr(n - 2, -t))


def _spearman(rho: float, n: int, alternative: str, exact: bool) -> dict[str, object]:
    middle = (n**3 - n) / 6
    s = middle * (1 - rho)
    if not exact:
        return {"statistic": {"S": s}, "p.value": _t_approximation(rho, n, alternative)[1]}
    s = round(s)
    return {
        "statistic": {"S": s},
        "p.value": sided(
            alternative, _chance_of_s_from(s, n), _chance_of_s_from(2 * middle - s, n)
        ),
    }


def _chance_of_s_from(s: float, n: int) -> float:
    """P(S >= s): by counting for small n, else by the series of Best and Roberts (1975)."""
    if n <= 9:
        orders = np.array(list(itertools.permutations(range(n))))
        return float((((orders - np.arange(n)) ** 2).sum(axis=1) >= s).mean())
    x = (6 * (s - 1) / (n**3 - n) - 1) * math.sqrt(n - 1)
    # Rows are powers of x squared, and columns are powers of 1/n.
    series = [
        [0.2274, 0.2531, 0.1745],
        [-0.0758, 0.1033, 0.3932],
        [0, -0.0879, -0.0151],
        [0, 0.0072, -0.0831],
        [0, 0, 0.0131],
        [0, 0, -0.00046],
    ]
    correction = (
        x / n * np.polynomial.polynomial.polyval2d(x * x, 1 / n, series) * math.exp(-x * x / 2)
    )
    return float(np.clip(scipy.special.ndtr(-x) + correction, 0, 1))


def _kendall(a: Array, b: Array, alternative: str, exact: bool) -> dict[str, object]:
    from scipy.stats import kendalltau

    method = "exact" if exact else "asymptotic"
    (tau, below), (_, above) = (
        kendalltau(a, b, method=method, alternative=side) for side in ("less", "greater")
    )
    z = math.copysign(scipy.special.ndtri(min(below, above)), tau)
    statistic = {"T": round((tau + 1) * len(a) * (len(a) - 1) / 4)} if exact else {"z": z}
    return {"statistic": statistic, "p.value": sided(alternative, below, above)}
