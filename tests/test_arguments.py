"""Each position is R's, and each argument is used or refused."""

import inspect
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import slr
from slr import SlrError, SlrWarning, coef, data_frame, lm, predict

# What follows the first argument in R's formals(), as far as slr takes any by position.
R_POSITIONS = {
    "lm": "data subset weights na_action",
    "aov": "data projections",
    "predict": "newdata se_fit scale",
    "model_frame": "data subset na_action",
    "model_matrix": "data contrasts_arg xlev",
    "quantile": "probs na_rm names type",
    "vcovCL": "cluster type sandwich",
    "vcovHC": "type omega",
    "Anova": "error",
    "rstandard": "infl",
    "ncvTest": "var_formula",
    "bptest": "varformula studentize data",
    "dwtest": "order_by alternative iterations",
    "add1": "scope scale test x",
    "drop1": "scope scale all_cols",
    "step": "scope scale direction trace keep",
    "show": "digits quote",
    "factor": "levels labels exclude ordered",
    "kable": "format digits row_names col_names align caption",
    "pt": "df ncp",
    "coefci": "parm level vcov df",
    "hccm": "type singular_ok",
    "NeweyWest": "lag order_by prewhite adjust diagnostics",
    "predict_lm": "newdata se_fit scale",
    "predict_glm": "newdata type se_fit dispersion",
}


@pytest.mark.parametrize("name", R_POSITIONS)
def test_positions_are_rs(name):
    parameters = inspect.signature(getattr(slr, name)).parameters.values()
    ours = [p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD][1:]
    assert ours == R_POSITIONS[name].split()[: len(ours)]


UNUSED = {
    "rhs": lambda fit, d: slr.linearHypothesis(fit, "x = 1", rhs=3),
    "count from 1": lambda fit, d: slr.confint(fit, range(3)),
    "level": lambda fit, d: predict(fit, d, level=0.9),
    "terms": lambda fit, d: predict(fit, d, terms="x"),
    "weights": lambda fit, d: predict(fit, d, interval="confidence", weights=2),
    "test": lambda fit, d: slr.anova(fit, test="Chisq"),
    "contrasts_arg": lambda fit, d: slr.model_matrix(fit, contrasts_arg={"g": "contr.sum"}),
    "data": lambda fit, d: slr.t_test(d["x"], data=d),
    "data is not": lambda fit, d: slr.bptest(fit, data=d.head(20)),
    "vcov": lambda fit, d: slr.Anova(fit, vcov=slr.vcovHC, white_adjust=True),
    "REML": lambda fit, d: slr.logLik(slr.glm("y ~ x", data=d), REML=True),
    "newdata": lambda fit, d: slr.augment(fit, d, d),
    "conf_level": lambda fit, d: slr.tidy(fit, conf_level=0.9),
    "exponentiate": lambda fit, d: slr.tidy(slr.anova(fit), exponentiate=True),
    "exact": lambda fit, d: slr.cor_test(d["x"], d["y"], exact=True),
    "which": lambda fit, d: slr.plot(d["x"], which=1),
    "maxsum": lambda fit, d: slr.summary(d["x"], 3),
    "subset": lambda fit, d: slr.update("y ~ x", subset="k > 1"),
    "base": lambda fit, d: lm("y ~ C(g, sum, base = 2)", d),
    "names must be True or False, not 6": lambda fit, d: slr.quantile(d["x"], 0.5, False, 6),
}


@pytest.mark.parametrize("name", UNUSED)
def test_an_argument_that_cannot_be_used_is_refused(d, name):
    with pytest.raises(SlrError, match=name):
        UNUSED[name](lm("y ~ x + g", d), d)


def test_the_model_matrix_of_other_data_is_coded_as_at_the_fit(d):
    fit = lm("y ~ poly(x, 2) * g", d)
    new = d.loc[[7, 4], ["x", "g"]]
    pd.testing.assert_frame_equal(
        slr.model_matrix(fit, data=new), slr.model_matrix(fit).loc[[7, 4]], check_frame_type=False
    )
    frame = slr.model_frame(fit, d.head(8), subset="k == 4")
    assert_allclose(frame.iloc[:, :3], slr.model_frame(fit).iloc[[3, 7], :3])


def test_the_model_matrix_of_a_formula_keeps_unused_levels():
    assert slr.model_matrix("~ Species", slr.data("iris").tail(100)).sum().tolist() == [100, 50, 50]


def test_boxcox_fits_again_to_other_data():
    cars = slr.data("cars")
    other = slr.boxcox(lm("dist ~ speed", cars), plotit=False, data=cars.head(20))
    assert_allclose(other.y, slr.boxcox("dist ~ speed", plotit=False, data=cars.head(20)).y)


def test_the_options_of_data_frame():
    frame = data_frame({"a b": [1, 2]}, g=["u", "v"], row_names="g", check_names=True)
    assert frame.to_dict() == {"a.b": {"u": 1, "v": 2}}
    assert list(slr.levels(data_frame(g=["b", "a"], stringsAsFactors=True)["g"])) == ["a", "b"]
    assert list(data_frame(x=pd.Series([5], ["a"]), y=None, row_names=None).index) == [1]
    with pytest.raises(SlrError, match="row_names needs"):
        data_frame(x=[1, 2], row_names=["a", "a"])


def test_none_is_null():
    assert list(slr.levels(slr.factor(["z", None, "a"], exclude=None))) == ["a", "z", "NA"]
    assert list(slr.levels(slr.factor(["z", None, "a"], exclude="a"))) == ["z", "NA"]
    assert list(slr.levels(slr.factor(["z", None, "a"]))) == ["a", "z"]
    assert "speed" not in slr.kable(slr.data("cars"), col_names=None)


def test_the_second_argument_of_summary_and_the_fourth_of_quantile():
    assert slr.summary(slr.data("iris")["Species"], 2).to_dict() == {"setosa": 50, "(Other)": 100}
    assert "correlation" in slr.summary(lm("dist ~ speed", slr.data("cars")), True)
    assert str(slr.quantile(range(1, 8), 0.25, False, False, 6)) == "[1] 2"


def test_labels_on_a_hypothesis_or_on_contrasts_are_heeded(d):
    fit = lm("y ~ x + z", d)
    labelled = slr.linearHypothesis(fit, pd.Series({"z": 1, "x": 0, "(Intercept)": 0}))
    assert labelled["F"][2] == pytest.approx(coef(slr.summary(fit))["t value"]["z"] ** 2)
    coding = pd.DataFrame({"m": [1, 0, 0], "l": [0, 1, 0]}, ["mid", "lo", "hi"])
    means = d.groupby("g")["y"].mean()
    assert coef(lm("y ~ g", d, contrasts={"g": coding}))["gm"] == pytest.approx(
        means["mid"] - means["hi"]
    )


def test_an_offset_with_its_package(mtcars):
    fit = lm("mpg ~ wt + stats::offset(qsec)", mtcars)
    assert_allclose(coef(fit), [18.409812, -5.0253904], rtol=1e-7)


# R: pairs(emmeans(fit, "cyl"), reverse = TRUE)
TUKEY = [
    (
        "mpg ~ cyl * log(hp)",
        [-1.5165264, -4.7358118, -3.2192855],
        [0.8651013, 0.2184458, 0.3505431],
    ),
    ("mpg ~ wt + cyl", [-4.2555824, -6.0708597, -1.8152773], [0.01269696, 0.002785371, 0.3870823]),
    ("mpg ~ cyl * wt + am", [-1.8324967, -4.4931918, -2.6606952], [0.568222, 0.04662816, 0.151156]),
    ("mpg ~ cyl * am + wt", [-3.8681498, -6.4663782, -2.5982284], [0.0284053, 0.00254163, 0.21537]),
]


def test_tukey_beside_a_covariate_compares_adjusted_means(mtcars):
    mtcars = mtcars.astype({"cyl": "category", "am": "category"})
    for formula, differences, p in TUKEY:
        table = slr.TukeyHSD(slr.aov(formula, mtcars), "cyl")["cyl"]
        assert_allclose(table["diff"], differences, rtol=1e-6)
        assert_allclose(table["p adj"], p, rtol=1e-5)


def test_a_negative_variance_gets_a_warning():
    d = {"y": [1.0, -1, -1, 1], "a": [1, 1, 2, 2], "b": [1, 2, 1, 2]}
    with pytest.warns(SlrWarning, match=r"variance of '\(Intercept\)' is negative"):
        covariance = slr.vcovCL(lm("y ~ 1", d), "~ a + b")
    assert_allclose(covariance, [[-1 / 3]])
    with pytest.warns(SlrWarning, match="standard error is NaN"):
        assert np.isnan(slr.coeftest(lm("y ~ 1", d), covariance).iloc[0, 1])
    assert_allclose(slr.vcovCL(lm("y ~ 1", d), "~ a + b", fix=True), 0)


def test_no_call_changes_the_warning_filters():
    code = """
import warnings
from slr import *
before = list(warnings.filters)
fit = lm("mpg ~ poly(wt, 2) * factor(am) + ns(hp, 2)", data("mtcars"))
print(summary(fit), predict(fit, data("mtcars")), dwtest(fit), shapiro_test(resid(fit)))
print(TukeyHSD(fit), boxcox(fit), plot(fit), kable(fit), linearHypothesis(fit, "(Intercept) = 0"))
assert warnings.filters == before, [f for f in warnings.filters if f not in before]
"""
    subprocess.run([sys.executable, "-c", code], check=True, stdout=subprocess.DEVNULL)


def test_the_option_for_contrasts_holds_at_the_fit_and_stays_with_it():
    plants = slr.data("PlantGrowth")
    old = slr.options(contrasts=["contr.sum", "contr.poly"])
    try:
        fit = lm("weight ~ group", plants)
    finally:
        slr.options(**old)
    means = plants.groupby("group", observed=True)["weight"].mean()
    assert_allclose(coef(fit), [means.mean(), *(means - means.mean())[:2]])
    assert_allclose(predict(fit, {"group": list(means.index)}), means)
