"""Rows line up with the data, and every kind of bad input gets a clear refusal."""

import pickle

import numpy as np
import pandas as pd
import pytest
from exact import exact_fit
from numpy.testing import assert_allclose

import slr
from slr import SlrError, SlrWarning, coef, fitted, lm, nobs, predict, resid, summary, update


def test_products_of_small_integers_do_not_overflow(d):
    d["a"], d["b"] = (d["z"] + 50).astype(np.int8), (d["x"] * 14).astype(np.int8)
    expected = exact_fit([np.ones(40), d["a"].astype(float) * d["b"]], d["y"])[0]
    assert_allclose(coef(lm("y ~ a:b", d)), expected)


@pytest.mark.parametrize(
    ("change", "formula", "options", "message"),
    [
        (
            {"x": lambda d: d["x"].mask(d.index == 7, np.inf)},
            "y ~ x",
            {},
            "'x' is infinite in row 7",
        ),
        ({}, "y ~ log(k - 1)", {}, r"'log\(k - 1\)' is infinite in row 0"),
        ({}, "y ~ I(x * 1e307)", {}, "too large"),
        ({}, "y ~ x", {"weights": "k - 2"}, "negative, but row 0"),
        ({}, "y ~ x", {"weights": [1, 2]}, "'y' has 40 values and 'weights' has 2"),
        ({}, "y ~ x", {"weights": "0 * x"}, "weights are zero"),
        ({}, "y ~ g", {"subset": "g == 'hi'"}, "'g' has only one level, 'hi'"),
        ({}, "y ~ x", {"subset": "x > 100"}, "no rows"),
        ({}, "y ~ x", {"subset": range(10)}, "R counts from 1 and Python from 0"),
        ({}, "y ~ x", {"subset": "c(1, 41)"}, "no position 41"),
        ({}, "y ~ x", {"subset": "g == c('hi', 'lo')"}, "%in%"),
        ({"x": np.nan}, "y ~ x", {}, "No row is complete.*40 in 'x'"),
        ({"x": lambda d: d["x"].shift()}, "y ~ x", {"na_action": slr.na_fail}, "1 in 'x'"),
        ({}, "g ~ x", {}, "response 'g' is text"),
        ({}, "factor(k) ~ x", {}, "is a factor"),
        ({}, "y ~ log(g)", {}, r"In log\(g\): Numbers are needed"),
        ({}, "y ~ g", {"contrasts": {"G": "contr.sum"}}, "Did you mean 'g'"),
        ({}, "y ~ g", {"contrasts": {"g": np.eye(4)}}, "each of the 3 levels"),
        ({}, "y ~ x + I(2 * x)", {"singular_ok": False}, r"I\(2 \* x\)"),
        ({"x": lambda d: [[1]] * 40}, "y ~ x", {}, "holds list values"),
        ({"x": 1j}, "y ~ x", {}, "complex"),
    ],
)
def test_bad_input_is_refused_by_name(d, change, formula, options, message):
    with pytest.raises(SlrError, match=message) as caught:
        lm(formula, d.assign(**change), **options)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize("stray", ["n/a", "3,5", "$12"])
def test_stray_text_among_numbers(d, stray):
    d["x"] = d["x"].astype(int).astype(object) + d.index % 2 * 10
    d.loc[6, "x"] = stray
    for formula in ("y ~ x", "x ~ y"):
        with pytest.raises(SlrError, match="'x' is text") as caught:
            lm(formula, d)
        assert f"row 6 holds '{stray}'" in str(caught.value)
    assert len(coef(lm("y ~ factor(x)", d))) == d["x"].nunique()


def test_text_that_differs_in_every_row_warns(d):
    with pytest.warns(SlrWarning, match="'name' is text that differs in every row"):
        assert lm("y ~ name", d.assign(name=[f"id{i}" for i in d.index])).df_residual == 0


def test_text_with_more_values_than_a_model_can_have():
    d = pd.DataFrame(
        {"y": np.arange(30_000.0) % 7, "id": [f"s{i // 2}" for i in range(30_000)][::-1]}
    )
    with pytest.raises(SlrError, match="15,000 columns, 14,999 of them for 'id'"):
        lm("y ~ id", d)
    assert list(coef(lm("y ~ id", d, subset="1:6")).index) == [
        "(Intercept)",
        "ids14998",
        "ids14999",
    ]
    assert list(slr.levels(slr.factor(d["id"]))[:3]) == ["s0", "s1", "s10"]


def test_an_undefined_log_drops_rows_with_a_warning(d):
    with pytest.warns(SlrWarning, match=r"sqrt\(k - 2\) is NaN in 10 rows"):
        assert nobs(lm("y ~ sqrt(k - 2)", d)) == 30
    d.loc[3, "x"] = d.loc[4, "z"] = np.nan
    assert nobs(lm("y ~ log(x)", d, subset="z > 0")) == 38


@pytest.mark.parametrize("verb", [lm, slr.aov, predict, summary, slr.step, slr.read_csv, slr.plot])
def test_a_misspelt_argument_is_a_type_error(d, verb):
    with pytest.raises(TypeError, match="wieghts"):
        verb(slr.data("cars"), wieghts=1)
    with pytest.raises(TypeError, match="Did you mean 'weights'"):
        update(lm("y ~ x", d), wieghts=1)


def test_series_in_another_order_are_refused(d):
    shuffled = d["x"].sample(frac=1, random_state=1)
    expected = exact_fit([np.ones(40), d["z"]], d["y"], d["x"])[0]
    assert_allclose(coef(lm("y ~ z", d, weights=shuffled.reindex(index=d.index))), expected)
    with pytest.raises(SlrError, match=r"'weights' has the same row labels.*another order"):
        lm("y ~ z", d, weights=shuffled)
    with pytest.raises(SlrError, match=r"'shuffled' has the same row labels.*another order"):
        lm("y ~ shuffled", d)


def test_results_line_up_with_the_data(d):
    d = d.set_axis(range(200, 0, -5))
    d.loc[100, "x"] = np.nan
    fit = lm("y ~ x", d, subset=d.index[3:])
    d["total"] = resid(fit) + fitted(fit)
    assert_allclose(d["total"], d["y"].mask(d.index.isin([200, 195, 190, 100])))
