"""Results that are R's but easy to misread. pytest makes any unexpected SlrWarning an error."""

import pytest
from numpy.testing import assert_allclose

import slr
from slr import SlrWarning, lm


def test_type_three_with_treatment_contrasts(mtcars):
    formula = "mpg ~ factor(cyl) * factor(am)"
    with pytest.warns(SlrWarning, match="contr.sum"):
        table = slr.Anova(lm(formula, mtcars), type=3)
    assert_allclose(table.loc["factor(am)", "Pr(>F)"], 1.81760532676e-02)
    contrasts = {"factor(cyl)": "contr.sum", "factor(am)": "contr.helmert"}
    table = slr.Anova(lm(formula, mtcars, contrasts=contrasts), type=3)
    assert_allclose(table.loc["factor(am)", "Pr(>F)"], 0.0831005255)
    slr.Anova(lm(formula, mtcars), type=2)
    slr.Anova(lm("mpg ~ factor(cyl) + wt * hp", mtcars), type=3)


def test_criteria_of_different_responses(mtcars):
    fits = lm("mpg ~ wt + qsec", mtcars), lm("log(mpg) ~ wt", mtcars)
    with pytest.warns(SlrWarning, match=r"mpg and log\(mpg\)"):
        assert_allclose(slr.AIC(*fits)["AIC"], [156.7204959402, -32.8486506159])
    with pytest.warns(SlrWarning, match="BIC"):
        slr.BIC(*fits)
    slr.AIC(fits[0], lm("alias ~ wt", mtcars.assign(alias=mtcars["mpg"])))


@pytest.mark.parametrize("compare", [slr.compare_models, slr.compareCoefs])
def test_rows_with_different_codings(mtcars, compare):
    formula = "mpg ~ wt + factor(cyl)"
    fit = lm(formula, mtcars)
    for other in (lm(formula, mtcars, subset="cyl > 4"), lm("mpg ~ 0 + factor(cyl)", mtcars)):
        with pytest.warns(SlrWarning, match=r"rows .*'factor\(cyl\)8'"):
            compare(fit, other)
    schemes = ("contr.sum", "contr.helmert")
    with pytest.warns(SlrWarning, match=r"rows 'factor\(cyl\)1', 'factor\(cyl\)2' are"):
        compare(*(lm(formula, mtcars, contrasts={"factor(cyl)": name}) for name in schemes))
    compare(fit, lm(formula, mtcars, subset="cyl != 6"), lm("mpg ~ wt * factor(cyl)", mtcars))


def test_only_displayed_rows_warn(mtcars):
    def fit_both_samples(formula):
        return lm(formula, mtcars), lm(formula, mtcars, subset="cyl > 4")

    slr.compare_models(*fit_both_samples("mpg ~ wt + factor(cyl)"), keep="wt")
    with pytest.warns(SlrWarning, match="rows 'wt' are"):
        slr.compare_models(*fit_both_samples("mpg ~ wt * factor(cyl)"), keep="wt")
