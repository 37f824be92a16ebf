"""The distributions against R's values, exact arithmetic and each other."""

import json
import math
from math import inf
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import slr
from slr import SlrError, SlrWarning
from slr.base import probability as base

# The grids of record_distributions.R.
POINTS = [-inf, -50, -1, 0, 1e-20, 0.3, 0.999, 1, 2, 7, 40, 1000, 1e5, inf]
SHARES = [-1, 0, 1e-200, 1e-12, 0.01, 0.37, 0.95, 1 - 1e-9, 1]
LOGS = [-inf, -2000, -50, -1, -1e-12, 0, 1]
LINES = (Path(__file__).parent / "distributions.jsonl").read_text(encoding="utf-8").splitlines()
RECORDED = [json.loads(line) for line in LINES]
# Where R loses its digits or fails. Exact tests below stand in for the far tails.
R_IS_OFF = [
    ("df", {"df2": inf, "ncp": 4}),
    ("pbinom", {"size": 1e6, "prob": 0.001}),
    ("pnbinom", {"size": 30, "prob": 0.3}),
    ("qtukey", {"nmeans": 10, "nranges": 3}),
]
R_IS_OFF_IN_THE_TAILS = {"qf", "qgeom", "qhyper", "qnbinom", "qtukey"}


def function(name):
    return getattr(base, name, None) or getattr(slr, name)


@pytest.mark.filterwarnings("ignore::slr.SlrWarning")
@pytest.mark.parametrize("name", sorted({row[0] for row in RECORDED}))
def test_values_are_rs(name):
    for _, given, values in (row for row in RECORDED if row[0] == name):
        if any(name == off and where.items() <= given.items() for off, where in R_IS_OFF):
            continue
        is_rough, values = "ncp" in given or "tukey" in name, np.array(values, float)
        if name[0] == "q":
            at = np.array(LOGS if "log.p" in given else SHARES)
            logs = at if "log.p" in given else np.log(np.maximum(at, 1e-300))
            logs = np.where((at <= 0) & ("log.p" not in given), -inf, logs)
            is_near = is_rough or name in R_IS_OFF_IN_THE_TAILS
            kept = (logs > -5) & (logs < -0.01) if is_near else (logs > -inf) & (logs < 0)
        else:
            at = np.array(POINTS)
            kept = np.isfinite(at) | (name != "df" and "tukey" not in name)
            if name == "ptukey" and given["df"] < 2:
                kept &= at > 0
        got = function(name)(at[kept], **{key.replace(".", "_"): v for key, v in given.items()})
        if is_rough and name[0] != "q":
            got, values = np.exp(got), np.exp(values)
        rtol, atol = (1e-4, 1e-8) if is_rough else (1e-8, 1e-300)
        assert_allclose(got, values[kept], rtol, atol, err_msg=str(given))


def test_far_tails_are_exact():
    total = sum(math.comb(2000, k) for k in range(8))
    assert_allclose(base.pbinom(7, 2000, 0.5, log_p=True), math.log(total) - 2000 * math.log(2))
    total = sum(math.comb(5000, k) for k in range(30))  # under 30 successes in 5000 trials
    assert_allclose(
        base.pnbinom(4970, 30, 0.5, None, False, True), math.log(total) - 5000 * math.log(2)
    )
    total = sum(math.comb(400, k) * math.comb(600, 300 - k) for k in range(281, 301))
    assert_allclose(base.phyper(280, 400, 600, 300, False), total / math.comb(1000, 300))


LAWS = {
    "binom": (20, 0.3), "pois": (4,), "geom": (0.2,), "nbinom": (2.5, 0.4), "hyper": (10, 7, 8),
    "exp": (2,), "gamma": (2, 3), "beta": (2, 5), "lnorm": (1, 2), "logis": (1, 2),
    "weibull": (2, 3), "cauchy": (1, 2), "t": (5, 1), "chisq": (3, 2), "f": (3, 9, 2),
}  # fmt: skip


@pytest.mark.parametrize("name", LAWS)
def test_draws_follow_the_distribution_and_quantiles_lead_back(name):
    r, p, q = (function(kind + name) for kind in "rpq")
    slr.set_seed(1)
    draws = r(4000, *LAWS[name])
    slr.set_seed(1)
    assert_array_equal(r(4000, *LAWS[name]), draws)
    assert draws.dtype == float
    for point in q([0.1, 0.5, 0.9], *LAWS[name]):
        assert abs((draws <= point).mean() - p(point, *LAWS[name])) < 0.03
    for tail in ({}, {"lower_tail": False}, {"log_p": True}):
        assert_allclose(
            q(p(draws[:30], *LAWS[name], **tail), *LAWS[name], **tail), draws[:30], 1e-6
        )
    assert len(r(0, *LAWS[name])) == len(p([], *LAWS[name])) == 0
    assert np.isnan(r(2, [None, LAWS[name][0]], *LAWS[name][1:])).tolist() == [True, False]
    assert np.isnan(q([None, 0.5], *LAWS[name])).tolist() == [True, False]


def test_the_ends():
    assert_array_equal(base.qbinom([0, 1], 10, 0.5), [0, 10])
    assert_array_equal(base.qgamma([0, 1], 2, lower_tail=False), [inf, 0])
    with pytest.warns(SlrWarning, match="prob = 2"):
        assert np.isnan(base.pbinom(1, 5, 2))
    with pytest.warns(SlrWarning, match="not a whole number"):
        assert base.dpois(0.5, 1) == 0


ROWS = pd.Series([1, 0], ["a", "b"])
REFUSED = {
    "another order": lambda: base.rbinom(2, size=ROWS, prob=ROWS[::-1]),
    "rate and scale": lambda: base.dgamma(1, 2, rate=2, scale=2),
    "prob= or mu=": lambda: base.rnbinom(1, 2),
    "out of range": lambda: base.rpois(1, -1),
    "ncp must": lambda: slr.pt(1, 5, False),
    "already a table": lambda: base.chisq_test(np.eye(2), [1, 2]),
    "one row of counts": lambda: base.chisq_test(np.eye(2), p=[0.5, 0.5]),
    "rescale_p": lambda: base.chisq_test([10, 20], p=[1, 2]),
    "two samples": lambda: base.var_test([1, 2, 3]),
}


@pytest.mark.parametrize("message", REFUSED)
def test_refusals(message):
    with pytest.raises(SlrError, match=message):
        REFUSED[message]()


def test_small_expected_counts_get_a_warning():
    with pytest.warns(SlrWarning, match="approximation may be incorrect"):
        base.chisq_test([1, 4])


def test_huge_urns_are_answered_or_refused():
    assert base.phyper(9_995_000, 4e7, 8e7, 3e7) == pytest.approx(0.01267935541775526, rel=1e-10)
    assert base.qhyper(0.3, 1e9, 2e9, 1e9) == 333_326_951
    # By symmetry, half of the chance lies below the middle.
    assert base.phyper(5e13, 1e15, 1e15, 1e14 + 1) == pytest.approx(0.5, rel=1e-7)
    with pytest.raises(SlrError, match="2\\^53"):
        base.qhyper(0.3, 1e18, 2e18, 1e18)


@pytest.mark.parametrize("df1", [1e10, 1e12, 1e18])
def test_noncentral_f_with_a_large_df1_is_an_inverse_chi_squared(df1):
    # F(inf, 4) <= 0.8 when a chi-squared on 4 degrees of freedom is at least 5.
    probability = math.exp(-2.5) * 3.5
    assert slr.pf(0.8, df1, 4, ncp=3) == pytest.approx(probability, rel=1e-8)
    assert slr.qf(probability, df1, 4, ncp=3) == pytest.approx(0.8, rel=1e-8)
