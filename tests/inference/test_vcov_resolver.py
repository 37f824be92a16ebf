"""vcov= means the same in every function. Expected values are from R's sandwich and lmtest."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import slr
from slr import SlrError, SlrWarning, coeftest, compare_models, glm, lm, vcovCL, vcovHC

P_VALUE_GETTERS = {
    "tidy": lambda fit, v: slr.tidy(fit, vcov=v)["p.value"].iloc[2],
    "Anova": lambda fit, v: slr.Anova(fit, vcov=v).iloc[1, -1],
    "emtrends": lambda fit, v: slr.test(slr.emtrends(fit, "1", "qsec", vcov=v)).iloc[0, -1],
    "emmeans": lambda fit, v: slr.pairs(
        slr.emmeans(fit, "qsec", at={"qsec": [16, 17]}, vcov=v)
    ).iloc[0, -1],
    "glht": lambda fit, v: slr.summary(slr.glht(fit, "qsec = 0", vcov=v)).test.pvalues[0],
    "coeftest": lambda fit, v: coeftest(fit, v).iloc[2, -1],
    "linearHypothesis": lambda fit, v: slr.linearHypothesis(fit, "qsec", vcov=v).iloc[1, -1],
    "waldtest": lambda fit, v: slr.waldtest(fit, "qsec", vcov=v).iloc[1, -1],
}
R_IDIOMS = ("coeftest", "linearHypothesis", "waldtest")
CLUSTER_P, RESIDUAL_DF_P, HC1_P = 0.0695021951272, 1.19434846725e-03, 6.50748269220e-04


@pytest.mark.parametrize("function_name", P_VALUE_GETTERS)
def test_p_values_agree(mtcars, function_name):
    fit, get_p_value = lm("mpg ~ wt + qsec", mtcars), P_VALUE_GETTERS[function_name]
    assert_allclose(get_p_value(fit, "HC1"), HC1_P)
    assert_allclose(get_p_value(fit, "~ cyl"), CLUSTER_P)
    expected = RESIDUAL_DF_P if function_name in R_IDIOMS else CLUSTER_P
    for vcov in (vcovCL(fit, "~ cyl"), lambda fit: vcovCL(fit, "~ cyl")):
        assert_allclose(get_p_value(fit, vcov), expected)
    poisson_fit = glm("carb ~ wt + qsec", slr.poisson, mtcars)
    assert_allclose(get_p_value(poisson_fit, "~ gear"), 0.06226493261485, rtol=1e-6)


def test_coefci_and_compare_coefs_use_cluster_df(mtcars):
    fit = lm("mpg ~ wt + qsec", mtcars)
    assert_allclose(slr.coefci(fit, "qsec", vcov="~ cyl"), [[-0.183681457873, 2.042077417010]])
    table = slr.compareCoefs(fit, vcov="~ cyl", pvals=True, print=False)
    assert_allclose(table.loc["qsec", "Pr(>|t|) 1"], CLUSTER_P)


@pytest.mark.parametrize("seed", range(5))
def test_wald_statistic_matches_its_definition(seed):
    rng = np.random.default_rng(seed)
    fit = lm("y ~ a + b + c", dict(zip("yabc", rng.normal(3, 2, (4, 30)))))
    hypotheses, covariance = rng.normal(size=(3, 4)), vcovHC(fit).to_numpy()
    differences = hypotheses @ slr.coef(fit).to_numpy() - 1
    expected = differences @ np.linalg.solve(hypotheses @ covariance @ hypotheses.T, differences)
    table = slr.linearHypothesis(fit, hypotheses, 1, "Chisq", "HC3")
    assert_allclose(table["Chisq"].iloc[1], expected)
    joint_test = slr.summary(slr.glht(fit, hypotheses, rhs=1, vcov="HC3"), slr.Chisqtest())
    assert_allclose(joint_test.test.SSH, expected)


@pytest.mark.parametrize("compare", [compare_models, slr.compareCoefs])
def test_each_fit_needs_its_own_matrix(mtcars, compare):
    first, second = lm("mpg ~ wt", mtcars), lm("hp ~ wt", mtcars)
    for matrix in (vcovHC(first), slr.vcov(first).to_numpy()):
        with pytest.raises(SlrError, match="one matrix"):
            compare(first, second, vcov=matrix)
    with pytest.raises(SlrError, match="another fit"):
        compare(first, second, vcov=[vcovHC(second), vcovHC(first)])
    assert "6.5" in str(compare(first, second, vcov=[vcovHC(first), vcovHC(second)]))


@pytest.mark.parametrize("function_name", P_VALUE_GETTERS)
def test_matrix_of_another_fit_is_rejected(mtcars, function_name):
    fit, get_p_value = lm("mpg ~ wt + qsec", mtcars), P_VALUE_GETTERS[function_name]
    for other in (lm("hp ~ wt + qsec", mtcars), lm("mpg ~ wt + qsec", mtcars.iloc[1:])):
        with pytest.raises(SlrError, match="another fit"):
            get_p_value(fit, vcovHC(other))
    refit = lm("mpg ~ qsec + wt", mtcars.iloc[::-1])
    assert_allclose(get_p_value(fit, vcovHC(refit, "HC1")), HC1_P)


@pytest.mark.parametrize("vcov", ["HC0", "HC1", "HC2", "HC3", "HC4", "~ k"])
def test_coefficient_of_one_row_has_no_p_value(d, vcov):
    d.loc[0, "g"] = "single"
    fit = lm("y ~ 0 + g", d)
    with pytest.warns(SlrWarning) as caught:
        p_values = [
            coeftest(fit, vcov).iloc[3, -1],
            slr.tidy(fit, vcov=vcov)["p.value"].iloc[3],
            slr.linearHypothesis(fit, "gsingle = 0", vcov=vcov).iloc[1, -1],
            slr.Anova(fit, vcov=vcov).iloc[0, -1],
            slr.test(slr.emmeans(fit, "g", vcov=vcov)).iloc[3, -1],
            slr.summary(slr.glht(fit, vcov=vcov)).test.pvalues[3],
            slr.summary(slr.glht(fit, vcov=vcov), slr.Ftest()).test.pvalue,
        ]
    assert np.isnan(p_values).all()
    assert "Row 0 has leverage 1" in str(caught[0].message)


def test_contrast_with_one_row_warns(d):
    d.loc[0, "g"] = "single"
    with pytest.warns(SlrWarning, match="too small"):
        coeftest(lm("y ~ g + x", d), "HC1")


def test_cluster_dummies_leave_the_slope_testable(d):
    with pytest.warns(SlrWarning, match="singular"):
        table = slr.Anova(lm("y ~ x + g", d), vcov="~ g")
    assert table["F"].isna().tolist() == [False, True, True]
