"""Whatever a term learns is fixed at the fit, and predict() never answers wrongly in silence."""

import random

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from slr import ExtrapolationWarning, SlrError, SlrWarning, augment, coef, fitted, lm, predict

NUMERIC = [
    "scale({})",
    "I({0} - mean({0}))",
    "I({0} / sd({0}))",
    "pmin({0}, quantile({0}, 0.7))",
    "I({0} - {0}[1])",
    "poly({}, 2)[, 2]",
    "ns({}, 2)[, 1]",
    "abs({0} - median({0}))",
    "np.tanh({0} / max({0}))",
    "I({} * outside)",
    "ifelse({0} > mean({0}), {0}, 0)",
    "I({0} - mean({0}[g == 'hi']))",
    "I({} / length(x))",
    "twice({})",
    "I({} + as.numeric(factor(g)))",
    "I({} + as.numeric(day - min(day)))",
    "I({} + (k %in% head(k, 2)))",
]
OUTER = [
    "{}",
    "poly({}, 2)",
    "bs({}, df = 4)",
    "cut({}, 2)",
    "g:{}",
    "offset({})",
    "as.numeric(cut({}, 3))",
    "poly({}, z, degree = 2)",
    "interaction(g, {0} > mean({0}))",
    "{} + relevel(factor(k), '3')",
    "{} + factor(k, labels = c('a', 'b', 'c', 'd'))",
]


def test_some_of_the_fits_rows_get_their_fitted_values(d):
    rng = random.Random(3)
    for _ in range(150):
        term = rng.choice("xz")
        for _ in range(rng.randint(1, 2)):
            term = rng.choice(NUMERIC).format(term)
        env = {"outside": 3, "twice": lambda v: 2 * v}
        fit = lm(
            "y ~ " + rng.choice(OUTER).format(term), d, subset=rng.choice([None, "-(1:3)"]), env=env
        )
        env["outside"] = 99
        rows = rng.sample(range(3, 40), rng.choice([1, 4]))
        assert_allclose(predict(fit, d.loc[rows]), fitted(fit).loc[rows], rtol=1e-7, err_msg=term)


@pytest.mark.parametrize("formula", ["d$y ~ d$x", 'd[["y"]] ~ d[, "x"]', "d[, 7] ~ d[, 1]"])
def test_a_column_taken_from_a_frame_is_found_in_newdata(d, formula):
    fit = lm(formula)
    assert_allclose(
        predict(fit, {"x": [2, 3]}), coef(fit).iloc[0] + coef(fit).iloc[1] * np.array([2, 3])
    )


def test_a_variable_missing_from_newdata_is_never_the_callers(d):
    x, y = d["x"], d["y"]
    with pytest.raises(SlrError, match="no column 'x'"):
        predict(lm("y ~ x"), {"X": x, "y": y})


@pytest.mark.parametrize(
    "term", ["rank(x)", "cumsum(x)", "centre(x)", "high(x)", "seq_along(x)", "x[40:1]"]
)
def test_a_term_that_depends_on_other_rows_is_refused(d, term):
    fit = lm(
        f"y ~ {term}", d, env={"centre": lambda v: v - v.mean(), "high": lambda v: v > v.median()}
    )
    with pytest.raises(SlrError, match="cannot be worked out for new rows"):
        predict(fit, d.head(5))


def test_levels_are_matched_by_name(d):
    fit = lm("y ~ g", d)
    means = d.groupby("g")["y"].mean()
    reordered = pd.Categorical(["lo", "hi", None], ["mid", "lo", "unseen", "hi"])
    assert_allclose(predict(fit, {"g": reordered}), [means["lo"], means["hi"], np.nan])
    with pytest.raises(SlrError, match=r"'g' in newdata.*new level 'Hi'.*Did you mean 'hi'"):
        predict(fit, {"g": "Hi"})
    with pytest.raises(SlrError, match="new level '7'"):
        predict(lm("y ~ factor(k)", d), {"k": 7})


def test_text_where_the_fit_had_numbers_is_refused(d):
    with pytest.raises(SlrError, match="holds text, but at the fit it held numbers"):
        predict(lm("y ~ x", d), {"x": ["3"]})


def test_a_point_that_a_deficient_fit_cannot_estimate_is_nan(d):
    fit = lm("y ~ x + twice", d.assign(twice=2 * d["x"]))
    with pytest.warns(SlrWarning, match="cannot estimate 1 row"):
        got = predict(fit, {"x": [3, 3], "twice": [6, 7]})
    assert_allclose(got, [coef(fit).iloc[0] + 3 * coef(fit)["x"], np.nan])


def test_an_empty_cell_is_nan(d):
    fit = lm("y ~ g * wet", d, subset="!(g == 'hi' & !wet)")
    with pytest.warns(SlrWarning, match="cannot estimate"):
        got = predict(fit, {"g": "hi", "wet": [True, False]})
    assert_allclose(got, [d.query("g == 'hi' and wet")["y"].mean(), np.nan])


def test_extrapolation_warns_with_the_range(d):
    fit = lm("y ~ log(k)", d)
    with pytest.warns(ExtrapolationWarning, match="k = 9 is outside the range of the fit, 1 to 4"):
        got = predict(fit, {"k": [2, 9]})
    with pytest.warns(ExtrapolationWarning) as caught:
        augment(fit, newdata={"k": [9]})
    assert caught[0].filename == __file__
    assert got.loc[2] == pytest.approx(coef(fit) @ [1, np.log(9)])


def test_the_fits_unit_of_time_holds(d):
    fit = lm("y ~ day", d)
    noon = predict(fit, {"day": pd.Timestamp("2020-02-01 12:00")}).loc[1]
    assert noon == pytest.approx(predict(fit, {"day": ["2020-02-01", "2020-02-02"]}).mean())
    timed = lm("y ~ t", d.assign(t=d["day"] + pd.Timedelta(hours=12)))
    assert predict(timed, {"t": pd.Timestamp("2020-02-02")}).loc[1] == pytest.approx(noon)


def test_awkward_names_and_a_function_that_needs_a_series(d):
    d["size (cm)"] = d["x"]
    fit = lm("y ~ `size (cm)` + cap(z)", d, env={"cap": lambda z: z.clip(upper=50)})
    assert_allclose(predict(fit, d.head(1)), fitted(fit).head(1))


def test_no_rows_and_no_predictors(d):
    assert len(predict(lm("y ~ x + g", d), d.head(0), interval="confidence")) == 0
    assert_allclose(predict(lm("y ~ 1", d), {"x": [1, 2]}), [d["y"].mean()] * 2)
