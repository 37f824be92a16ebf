"""Text, bins and periods as predictors."""

import numpy as np
import pandas as pd
import pytest
from exact import exact_fit
from numpy.testing import assert_allclose

import slr
from slr import SlrError, coef, lm, predict


@pytest.mark.parametrize("word", ["n/a", "N.A.", "?", "", "-", "missing", "#N/A", "Not recorded"])
@pytest.mark.parametrize("doses", [["1"], ["0.5", "1", "2"]])
def test_numbers_with_a_word_for_missing_are_refused(d, word, doses):
    d["dose"] = np.resize([*doses, word], 40)
    with pytest.raises(SlrError, match=r"'dose' is text.*factor\(dose\)") as caught:
        lm("y ~ dose", d)
    assert f"holds '{word}'" in str(caught.value)
    assert lm("y ~ factor(dose)", d).rank == len(doses) + 1


def test_numbers_with_a_unit_are_refused(d):
    with pytest.raises(SlrError, match=r"'length' is text.* mm'"):
        lm("y ~ length", d.assign(length=[f"{x:.1f} mm" for x in d["x"]]))


@pytest.mark.parametrize("twin", ["FEMALE", "female.", "female "])
def test_a_value_typed_in_two_ways_gets_a_warning(d, twin):
    with pytest.warns(slr.SlrWarning, match="fitted as two groups"):
        assert lm("y ~ sex", d.assign(sex=np.resize(["male", "female", twin], 40))).rank == 3


def test_the_word_counts_even_if_its_row_is_left_out(d):
    d["dose"] = ["n/a", *np.resize(["1", "2", "3"], 39)]
    with pytest.raises(SlrError, match="n/a"):
        lm("y ~ dose", d, subset="-1")


SPELLINGS = (
    "%Y-%m-%d|%Y/%m/%d|%d/%m/%Y|%m/%d/%y|%d.%m.%Y|%Y%m%d|%Y-%m|%b %d, %Y|%d %B %Y|%d-%b-%y|%d%b%Y|"
    "%B %Y|%Y-%m-%d %H:%M:%S|%Y-%m-%dT%H:%M:%SZ|%m/%d/%Y %I:%M %p|%a, %d %b %Y"
).split("|")


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_dates_as_text_are_refused_and_both_cures_work(d, spelling):
    dates = pd.to_datetime(np.resize(["2020-01-01", "2020-03-01", "2021-11-01"], 40))
    d["day"] = dates.strftime(spelling)
    with pytest.raises(SlrError, match=r"as\.Date\(day\).*factor\(day\)"):
        lm("y ~ day", d)
    expected = exact_fit([np.ones(40), (dates - pd.Timestamp(0)).days], d["y"])[0]
    assert_allclose(coef(lm(f"y ~ as.Date(day, '{spelling}')", d)), expected)
    assert lm("y ~ factor(day)", d).rank == 3


@pytest.mark.parametrize(
    "levels",
    [
        ["1", "2", "3+"],
        ["control", "10", "20"],
        ["2009-10", "2010-11"],
        ["18-24", "25-34", "unknown"],
        ["May", "June"],
        ["AA", "Aa", "aa"],
        ["1.2.10", "1.3.11"],
    ],
)
def test_other_text_is_groups(d, levels):
    assert lm("y ~ h", d.assign(h=np.resize(levels, 40))).rank == len(levels)


def test_the_bins_of_pandas_get_dummies(d):
    d["bin"] = pd.cut(d["x"], [0, 3, 6, 12])
    means = d.groupby("bin", observed=True)["y"].mean().to_numpy()
    for frame in (d, d.astype({"bin": object})):
        fit = lm("y ~ bin", frame)
        assert_allclose(coef(fit), [means[0], *means[1:] - means[0]])
        assert_allclose(predict(fit, {"bin": [pd.Interval(3, 6)]}), means[1])


def test_a_period_is_a_number(d):
    d["month"] = pd.period_range("1970-03", periods=40, freq="M")
    intercept, slope = exact_fit([np.ones(40), np.arange(2, 42)], d["y"])[0]
    fit = lm("y ~ month", d)
    assert_allclose(coef(fit), [intercept, slope])
    for month in (pd.Period("1971-01"), pd.Timestamp("1971-01-20"), "1971-01"):
        assert_allclose(predict(fit, {"month": [month]}), intercept + 12 * slope)
    with pytest.raises(SlrError, match="Periods of 'M' are needed"):
        predict(fit, {"month": [pd.Period("1971Q1")]})
    assert coef(lm("y ~ factor(month)", d.head(2))).index[1] == "factor(month)1970-04"
    assert slr.nobs(lm("y ~ as.Date(month)", d, subset="month >= '1971-01'")) == 30
