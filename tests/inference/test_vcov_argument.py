"""vcov= in every verb that takes it. The numbers are from R's sandwich and lmtest."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

import slr
from slr import (
    SlrError,
    SlrWarning,
    coef,
    coeftest,
    compare_models,
    confint,
    glm,
    lm,
    predict,
    summary,
    tidy,
    vcovCL,
    vcovHC,
)

CLUSTERED = [7.680317322662, 0.967323309969, 0.258649606961]
CLUSTERED_P = [0.1238063236250, 0.0348141635314, 0.0695021951272]
HC1 = [4.344812538960, 0.594325772329, 0.243245814693]


@pytest.fixture
def fit(mtcars):
    return lm("mpg ~ wt + qsec", mtcars.sample(frac=1, random_state=1))


@pytest.mark.parametrize("form", ["text", "function", "matrix", "pickled", "values"])
def test_clusters_have_one_degree_of_freedom_fewer_than_their_number(fit, form):
    vcov = {
        "text": "~ cyl",
        "function": lambda f: vcovCL(f, "~ cyl"),
        "matrix": vcovCL(fit, "~ cyl"),
        "pickled": pickle.loads(pickle.dumps(vcovCL(fit, "~ cyl"))),
        "values": vcovCL(fit, fit.data["cyl"]),
    }[form]
    result = summary(fit, vcov=vcov)
    assert_allclose(coef(result).iloc[:, [1, 3]].T, [CLUSTERED, CLUSTERED_P])
    assert_allclose(result.fstatistic, [220.079262054, 2, 2])
    assert "(3 clusters, HC1); t tests on 2 degrees of freedom" in str(result)
    bounds = [-0.183681457873, 2.042077417010]
    assert_allclose(confint(fit, vcov=vcov).loc["qsec"], bounds)
    for table in (tidy(fit, conf_int=True, vcov=vcov), tidy(result, conf_int=True)):
        assert_allclose(table["p.value"], CLUSTERED_P)
        assert_allclose(table.iloc[2, -2:].astype(float), bounds)
    found = predict(fit, {"wt": 3, "qsec": 18}, se_fit=True, interval="confidence", vcov=vcov)
    assert_allclose(found.fit["upr"], 21.327840280182 + 4.302652729749 * 0.520487531862)
    assert found.df == 2
    assert compare_models(fit, vcov=vcov).to_frame().loc["qsec"].item() == "0.929"


def test_coeftest_stays_lmtests(fit):
    assert round(coeftest(fit, vcovCL(fit, "~ cyl")).iloc[2, 3], 4) == 0.0012
    assert_allclose(coeftest(fit, "HC1")["Std. Error"], HC1)


def test_a_type_or_a_bare_matrix(fit):
    bare = vcovHC(fit, "HC1").to_numpy()
    for vcov, name in [("HC1", "HC1"), (bare, "from the covariance matrix supplied")]:
        result = summary(fit, vcov=vcov)
        assert_allclose(coef(result)["Std. Error"], HC1)
        assert_allclose(slr.vcov(result), bare)
        assert_allclose(result.fstatistic, [40.1531994855, 2, 29])
        assert f"Standard errors: {name}\n" in str(result)
        rows = slr.model_matrix(fit).to_numpy()
        expected = np.sqrt(np.diag(rows @ bare @ rows.T))
        assert_allclose(predict(fit, se_fit=True, vcov=vcov).se_fit, expected)


def test_a_matrix_changed_in_place_is_taken_as_it_stands(fit):
    matrix = vcovHC(fit, "HC1")
    matrix.iloc[:] *= 4
    result = summary(fit, vcov=matrix)
    assert_allclose(result.fstatistic["value"], 40.1531994855 / 4)
    assert "HC1" not in str(result)


def test_glm(mtcars):
    fit = glm("carb ~ wt", slr.poisson, mtcars)
    assert_allclose(coef(summary(fit, vcov="HC0"))["Pr(>|z|)"], [0.304936415969, 5.46176196798e-06])
    assert_allclose(tidy(fit, vcov="~ gear")["p.value"], [0.5303161032872, 0.0718429626194])
    upper = 0.238593516507 + 1.959963984540 * 0.052481721155
    assert_allclose(confint(fit, "wt", vcov="HC0").iloc[1], upper)


def test_errors_of_predictions_keep_their_digits_far_from_zero(d):
    d["t"] = d["x"] + 1e9
    near, far = (predict(lm(f"y ~ {v}", d), se_fit=True, vcov="HC3").se_fit for v in "xt")
    assert_allclose(far, near, rtol=1e-6)


def test_what_the_clusters_cannot_estimate_is_not_called_significant(mtcars):
    with pytest.warns(SlrWarning, match="cannot be estimated"):
        result = summary(lm("mpg ~ factor(cyl)", mtcars), vcov="~ cyl")
    assert coef(result).iloc[:, 1:].isna().all().all()
    assert "F-statistic: none" in str(result)
    assert "F-statistic: none" in str(summary(lm("mpg ~ wt + hp + qsec", mtcars), vcov="~ cyl"))


def test_levels_of_the_index_serve_in_formulas_clusters_and_new_data(mtcars):
    panel = mtcars.set_index(["cyl", "qsec"])
    fit = lm("mpg ~ wt + qsec", panel)
    assert_allclose(tidy(fit, vcov="~ cyl")["std.error"], CLUSTERED)
    assert_allclose(predict(fit, panel), slr.fitted(fit))
    assert "qsec" not in coef(lm("mpg ~ .", panel))
    qsec = 3  # noqa: F841
    with pytest.raises(SlrError, match="both a level"):
        lm("mpg ~ I(wt - qsec)", panel)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda fit: summary(fit, vcov="cyl"), "For clusters, write a formula"),
        (lambda fit: summary(fit, vcov=np.eye(2)), "must be 3 by 3"),
        (lambda fit: predict(fit, vcov="HC1"), "goes with se_fit"),
        (lambda fit: predict(fit, type="terms", se_fit=True, vcov="HC1"), "usual errors"),
        (lambda fit: tidy(slr.anova(fit), vcov="HC1"), "for a fit"),
        (lambda fit: confint(coeftest(fit), vcov="HC1"), "already chosen"),
    ],
)
def test_refusals(fit, call, message):
    with pytest.raises(SlrError, match=message):
        call(fit)


@pytest.mark.parametrize("clusters", ["~ cyl:am", "~ cyl * am"])
def test_an_interaction_of_clusters_could_mean_two_things(mtcars, clusters):
    with pytest.raises(SlrError, match="interaction"):
        summary(lm("mpg ~ wt", mtcars), vcov=clusters)


def test_what_is_no_matrix_is_refused_with_the_way_to_cluster(mtcars):
    for given in ({"CRV1": "cyl"}, mtcars["cyl"], True):
        with pytest.raises(SlrError, match="For clusters"):
            tidy(lm("mpg ~ wt", mtcars), vcov=given)
