"""Where inference departs from R, and the checks that R's transcripts cannot make."""

import numpy as np
import pandas as pd
import pytest
from exact import exact_fit
from numpy.testing import assert_allclose

import slr
from slr import SlrError, SlrWarning, anova, data, lm, step


@pytest.mark.parametrize("verb", [anova, slr.AIC, slr.BIC])
def test_fits_on_different_rows_are_not_compared(d, verb):
    air = data("airquality")
    with pytest.raises(SlrError, match="116 rows and model 2 has 111"):
        verb(lm("Ozone ~ Wind", air), lm("Ozone ~ Wind + Solar.R", air))
    with pytest.raises(SlrError, match="other rows"):
        verb(lm("y ~ x", d, subset="1:20"), lm("y ~ x + z", d, subset="21:40"))


def test_anova_warns_unless_the_fits_are_nested(d):
    with pytest.warns(SlrWarning, match="not nested"):
        anova(lm("y ~ x", d), lm("y ~ z + g", d))
    for small, large in [
        ("x", "poly(x, 2)"),
        ("k", "factor(k)"),
        ("I(x + z)", "x + z"),
        ("offset(x)", "x"),
    ]:
        assert anova(lm(f"y ~ {small}", d), lm(f"y ~ {large}", d))["Df"][2] > 0
    with pytest.raises(SlrError, match="different responses"):
        anova(lm("y ~ x", d), lm("log(y) ~ x + z", d))


def test_step_names_the_columns_with_missing_values_before_it_starts(d, capsys):
    d["noise"] = np.where(d.index < 3, np.nan, np.resize([1, -1, -1, 1], 40))
    with pytest.raises(SlrError, match="would drop 'noise'"):
        step(lm("y ~ x + noise", d), k=20)
    with pytest.raises(SlrError, match="'noise' would add missing values to 3"):
        step(lm("y ~ x", d), "~ . + z + noise")
    assert capsys.readouterr().out == ""
    with pytest.warns(SlrWarning, match="'Solar.R' keep rows out"):
        step(lm("Ozone ~ Solar.R + Wind", data("airquality")), trace=0)


WEIGHT_BLIND = {
    "extractAIC": lambda fit: slr.extractAIC(fit)[0],
    "drop1": lambda fit: slr.drop1(fit, test="Chisq")["Pr(>Chi)"],
    "vcovHC": slr.vcovHC,
    "vcovCL": lambda fit: slr.vcovCL(fit, "~ k"),
    "rstudent": slr.rstudent,
    "dfbetas": slr.dfbetas,
    "bptest": lambda fit: slr.bptest(fit).p_value,
    "ncvTest": lambda fit: slr.ncvTest(fit).p,
    "dwtest": lambda fit: slr.dwtest(fit).p_value,
    "boxcox": lambda fit: np.diff(slr.boxcox(fit, plotit=False).y),
    "TukeyHSD": lambda fit: slr.TukeyHSD(fit)["g"],
}


@pytest.mark.parametrize("verb", WEIGHT_BLIND)
def test_a_zero_weight_is_an_absent_row_and_the_scale_of_weights_is_nothing(d, verb):
    zeroed = lm("y ~ g + x", d, weights="k - 1")
    absent = lm("y ~ g + x", d[d["k"] > 1], weights="1000 * (k - 1)")
    assert_allclose(WEIGHT_BLIND[verb](zeroed), WEIGHT_BLIND[verb](absent), rtol=1e-7)


def test_dropping_the_only_term_keeps_the_offset(d):
    table = slr.drop1(lm("y ~ 0 + x + offset(z)", d))
    assert table.loc["x", "RSS"] == pytest.approx(((d["y"] - d["z"]) ** 2).sum())


def test_unused_levels_are_not_clusters(d):
    fit = lm("y ~ x", d)
    assert_allclose(slr.vcovCL(fit, pd.Categorical(d["k"], range(9))), slr.vcovCL(fit, d["k"]))


def test_influence_is_the_change_on_leaving_a_row_out(d):
    fit = lm("y ~ x + I(2 * x) + z", d, weights="k")
    columns = np.array([np.ones(40), d["x"], d["z"]])
    whole = exact_fit(columns, d["y"], d["k"])[0]
    for row in (0, 17):
        without = exact_fit(columns, d["y"], d["k"].mask(d.index == row, 0))
        assert_allclose(slr.dfbeta(fit).loc[row], whole - without[0])
        assert slr.augment(fit).loc[row, ".sigma"] == pytest.approx(without[2])


def test_a_row_of_leverage_one():
    fit = lm("y ~ g", {"y": [1, 2, 4, 3, 9, 5, 6], "g": list("aaabbbc")})
    assert_allclose(slr.hatvalues(fit), [1 / 3] * 6 + [1])
    for verb in (slr.rstandard, slr.rstudent, slr.cooks_distance, slr.dffits, slr.covratio):
        assert str(verb(fit).tail(1)).split() == ["7", "NaN"]
    assert list(slr.dfbeta(fit).loc[7]) == [0, 0, 0]


def test_durbin_watson_ignores_dependent_columns():
    fit = lm("dist ~ speed + I(0 * speed + 20)", data("cars"))
    assert slr.dwtest(fit).p_value == pytest.approx(0.09522, abs=5e-6)  # R's, for dist ~ speed


def test_durbin_watson_across_blocks_of_rows():
    x = np.random.default_rng(0).normal(size=(2, 20_000))
    fit = lm("y ~ x", {"y": x[0], "x": x[1]})
    e, n = slr.resid(fit).to_numpy(), 20_000
    statistic = np.square(np.diff(e)).sum() / (e @ e)
    assert slr.dwtest(fit).statistic["DW"] == pytest.approx(statistic)
    # With so many rows the statistic is all but N(2, 4 / n).
    assert slr.dwtest(fit).p_value == pytest.approx(slr.pnorm(statistic, 2, 2 / n**0.5), abs=1e-3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: lm("y ~ g + Error(k)", d), r"Error\(\) strata are for aov"),
        (lambda d: slr.shapiro_test(np.arange(5001)), "3 to 5000"),
        (lambda d: slr.dwtest(lm("y ~ x", pd.concat([d] * 51)), exact=True), "2000 rows"),
        (lambda d: slr.vif(lm("y ~ x + I(2 * x)", d)), r"aliased.*I\(2 \* x\)"),
        (lambda d: slr.linearHypothesis(lm("y ~ x", d), "w = 0"), "coefficients, which are"),
        (lambda d: slr.linearHypothesis(lm("y ~ x", d), ["x = 0", "2 x = 0"]), "follows from"),
        (lambda d: slr.TukeyHSD(slr.aov("y ~ k", d)), r"factor\(x\)"),
        (lambda d: slr.boxcox(lm("I(y - 9) ~ x", d)), "positive response"),
        (lambda d: slr.confint(lm("y ~ x", d), level=95), "between 0 and 1"),
        (lambda d: slr.confint(lm("y ~ x", d), 0.9), "level=0.9"),
        (lambda d: slr.coeftest(lm("y ~ x", d), slr.vcov(lm("y ~ z", d))), "another fit"),
        (lambda d: slr.drop1(lm("cbind(y, z) ~ x", d)), "several responses"),
        (lambda d: slr.hatvalues(d), "needs a fit"),
    ],
)
def test_refusals(d, call, message):
    with pytest.raises(SlrError, match=message):
        call(d)
