"""Marginal means and general hypotheses: what the transcripts of R's output cannot show."""

import itertools
import pickle

import numpy as np
import pandas as pd
import pytest

import slr
from slr import (
    SlrError,
    SlrWarning,
    adjusted,
    cld,
    coef,
    confint,
    contrast,
    emmeans,
    emtrends,
    glht,
    lm,
    mcp,
    pairs,
    plot,
    summary,
)

BREAKS = slr.data("warpbreaks").drop([1, 2, 20, 40])
CARS = slr.data("mtcars")
FIT = lm("breaks ~ wool + tension", BREAKS)
MEANS = emmeans(FIT, "tension")
TUKEY = glht(FIT, mcp(tension="Tukey"))


def random_frame(seed, count=200):
    rng = np.random.default_rng(seed)
    factors = {name: rng.choice(list("pqrs")[:k], count) for name, k in zip("abc", (3, 2, 4))}
    frame = pd.DataFrame(factors | {"x": rng.uniform(1, 5, count), "y": rng.normal(size=count)})
    return frame.sample(frac=1, random_state=seed)


@pytest.mark.parametrize("seed", range(3))
def test_means_average_the_predictions_on_the_whole_grid(seed):
    d = random_frame(seed)
    fit = lm("y ~ a * b + b * c + c:log(x) + poly(x, 2)", d, contrasts={"b": "contr.helmert"})
    grid = pd.DataFrame(itertools.product("pqr", "pq", "pqrs", [2, 3]), columns=list("abcx"))
    grid["mean"] = slr.predict(fit, grid)
    means = emmeans(fit, "~ c | a", at={"x": [2, 3]})
    np.testing.assert_allclose(means["emmean"], grid.groupby(["a", "c"])["mean"].mean())


def test_cell_weights_give_the_raw_means():
    d = random_frame(4)
    means = emmeans(lm("y ~ a + b + c", d), "a", weights="cells")
    np.testing.assert_allclose(means["emmean"], d.groupby("a")["y"].mean())


def test_many_nuisance_factors_need_no_whole_grid():
    rng = np.random.default_rng(1)
    d = pd.DataFrame({f"f{j}": rng.choice(list("abc"), 400) for j in range(60)})
    fit = lm("y ~ .", d.assign(y=rng.normal(size=400)))
    for weights in ("equal", "proportional", "outer"):
        differences = contrast(emmeans(fit, "f0", weights=weights), "trt.vs.ctrl")
        np.testing.assert_allclose(differences["estimate"], coef(fit)[["f0b", "f0c"]])


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_what_can_be_estimated_does_not_depend_on_units(unit):
    d = random_frame(2)
    d["x"] = np.where(d["a"] == "r", 2, d["x"]) * unit
    fit = lm("y ~ a * x", d)
    assert emtrends(fit, "a", "x")["x.trend"].isna().tolist() == [False, False, True]
    with pytest.warns(SlrWarning, match="interaction a:x"):
        assert emmeans(fit, "a")["emmean"].isna().tolist() == [False, False, True]
    assert not emmeans(fit, "a", by="x", at={"x": 2 * unit})["emmean"].isna().any()


def test_a_covariate_far_from_zero_costs_no_digits():
    d = random_frame(3).assign(x=lambda d: d["x"].mul(100).round())
    near, far = (emmeans(lm("y ~ a + x", d.assign(x=d["x"] + shift)), "a") for shift in (0, 1e9))
    np.testing.assert_allclose(far[["emmean", "SE"]], near[["emmean", "SE"]], rtol=1e-6)


def test_single_step_inference_is_close_to_rs_and_repeats():
    p = summary(TUKEY).test.pvalues
    np.testing.assert_allclose(p, [0.02655, 0.00092, 0.45143], atol=5e-4)
    assert list(summary(glht(FIT, mcp(tension="Tukey"))).test.pvalues) == list(p)
    assert "-3.890   <0.001 ***" in str(summary(TUKEY))
    assert confint(TUKEY).confint.attrs["calpha"] == pytest.approx(2.422, abs=2e-3)
    lower = summary(glht(FIT, mcp(tension="Dunnett"), "less")).test.pvalues
    np.testing.assert_allclose(lower, [0.009380, 0.000314], atol=1e-4)
    np.testing.assert_allclose(contrast(MEANS, "consec").p_value, [0.0189, 0.3794], atol=5e-4)


def test_the_three_routes_to_tukeys_comparisons_agree():
    fit = slr.aov("mpg ~ wt + factor(gear)", CARS)
    honest, of_means = slr.TukeyHSD(fit)["factor(gear)"], pairs(emmeans(fit, "gear"))
    np.testing.assert_allclose(of_means["p.value"], honest["p adj"])
    np.testing.assert_allclose(coef(glht(fit, mcp({"factor(gear)": "Tukey"}))), honest["diff"])


def test_a_covariate_is_averaged_at_its_mean():
    fit = lm("Sepal.Length ~ Species * Petal.Width", slr.data("iris"))
    expected = pairs(emmeans(fit, "~ Species | Petal.Width"), reverse=True)["estimate"]
    np.testing.assert_allclose(
        coef(glht(fit, mcp(Species="Tukey", covariate_average=True))), expected
    )
    with pytest.warns(SlrWarning, match="covariate_average"):
        glht(fit, mcp(Species="Tukey"))


def test_an_offset_argument_stands_at_its_mean():
    fit = slr.glm("carb ~ factor(am)", slr.poisson, CARS, offset="log(hp)")
    moved = emmeans(fit, "am")["emmean"] - emmeans(fit, "am", offset=0)["emmean"]
    np.testing.assert_allclose(moved, np.log(CARS["hp"]).mean())


def test_a_log_to_any_base_is_undone():
    means = emmeans(lm("log(mpg, 3) ~ factor(am)", CARS), "am", type="response")
    np.testing.assert_allclose(
        means["response"], np.exp(np.log(CARS["mpg"]).groupby(CARS["am"]).mean())
    )


def test_labelled_coefficients_pair_by_name():
    weights = pd.Series({"H": -1, "L": 1, "M": 0})
    expected = -coef(FIT)["tensionH"]
    assert contrast(MEANS, {"a": weights})["estimate"].item() == pytest.approx(expected)
    assert coef(glht(FIT, mcp(tension=weights))).item() == pytest.approx(expected)
    assert list(coef(glht(FIT, np.eye(4)[2:])).index) == ["1", "2"]
    assert list(coef(glht(FIT, {"wool": [0, 1, 0, 0]})).index) == ["wool"]


def test_labelled_rows_pair_by_name_wherever_they_are_given():
    weights, expected = pd.Series({"H": -1, "L": 1, "M": 0}), -coef(FIT)["tensionH"]
    for given in ({"a": weights}, [weights], weights.to_frame().T):
        assert coef(glht(FIT, mcp(tension=given))).item() == pytest.approx(expected)
    # The names of contrasts call these levels cyl4 and (a-b).
    fit = lm("mpg ~ factor(cyl)", CARS)
    numbered = contrast(emmeans(fit, "cyl"), {"a": pd.Series({8: 1, 4: -1, 6: 0})})
    assert numbered["estimate"].item() == pytest.approx(coef(fit).iloc[2])
    means = emmeans(lm("y ~ g", {"y": [1, 2, 5, 6], "g": ["a-b", "a-b", "c", "c"]}), "g")
    signed = contrast(means, {"a": pd.Series({"c": 1, "a-b": -1})})
    assert signed["estimate"].item() == pytest.approx(4)


def test_cov_reduce_takes_pythons_range_for_rs():
    means = emmeans(lm("mpg ~ wt", CARS), "wt", cov_reduce=range)
    assert list(means["wt"]) == [CARS["wt"].min(), CARS["wt"].max()]


def test_tukey_leaves_out_a_term_that_the_blocks_hide():
    fit = slr.aov("yield ~ block + N * P * K", slr.data("npk"))
    assert list(slr.TukeyHSD(fit)) == ["block", "N", "P", "K", "N:P", "N:K", "P:K"]
    assert slr.TukeyHSD(fit)["block"].loc["2-1", "diff"] == pytest.approx(3.425)
    with pytest.raises(SlrError, match="no degrees of freedom"):
        slr.TukeyHSD(fit, "N:P:K")


def repeated(frame, correlation=slr.corCompSymm, **options):
    structure = correlation(form="~ 1 | Plant")
    return slr.gls("uptake ~ Type + log(conc)", frame, structure, **options)


def test_satterthwaites_degrees_of_freedom_are_exact_in_a_balanced_design():
    fit = repeated(slr.data("CO2"))
    assert pairs(emmeans(fit, "Type"))["df"].item() == pytest.approx(12 - 2, rel=1e-5)
    assert emtrends(fit, "1", "conc")["df"].item() == pytest.approx(84 - 12 - 1, rel=1e-5)
    with pytest.raises(SlrError, match="Give df="):
        emmeans(fit, "Type", vcov=2 * slr.vcov(fit))
    assert list(emmeans(fit, "Type", df=3)["df"]) == [3, 3]


@pytest.mark.parametrize(
    ("options", "from_r"),
    [
        ({}, [10.518, 10.015, 10.121]),
        ({"correlation": slr.corAR1, "weights": "~ conc"}, [11.836, 10.594, 26.744]),
    ],
)
def test_satterthwaites_degrees_of_freedom_are_rs_in_any_order_of_groups(options, from_r):
    plants = slr.data("CO2").drop([2, 3, 9, 30, 31, 32, 33, 60])
    for frame in (plants, plants.sort_values("Plant", ascending=False, kind="stable")):
        means = emmeans(repeated(frame.reset_index(drop=True), **options), "Type")
        means = pickle.loads(pickle.dumps(means))
        np.testing.assert_allclose([*means["df"], *pairs(means)["df"]], from_r, rtol=2e-3)
        assert "Degrees-of-freedom method: satterthwaite" in str(means)


def test_means_are_a_data_frame():
    assert type(MEANS.sort_values("emmean")) is type(slr.data_frame(MEANS))
    assert "lower.CL" in str(slr.kable(MEANS))
    assert list(slr.test(MEANS, null=30))[-3:] == ["null", "t.ratio", "p.value"]
    assert list(summary(MEANS, [False, False])) == ["tension", "emmean", "SE", "df"]


def test_results_pickle():
    logistic = emmeans(slr.glm("am ~ vs", slr.binomial, CARS), "pairwise ~ vs", type="response")
    for result in (MEANS, logistic, cld(MEANS), TUKEY, summary(TUKEY), confint(TUKEY), cld(TUKEY)):
        assert str(pickle.loads(pickle.dumps(result))) == str(result)
    assert str(pairs(pickle.loads(pickle.dumps(MEANS)))) == str(pairs(MEANS))


def test_plots_draw_the_intervals():
    for ax, bounds in [
        (plot(TUKEY), confint(TUKEY).confint[["lwr", "upr"]]),
        (plot(MEANS, level=0.8), confint(MEANS, level=0.8)[["lower.CL", "upper.CL"]][::-1]),
    ]:
        np.testing.assert_allclose(np.array(ax.collections[0].get_segments())[:, :, 0], bounds)
    first, second = plot(emmeans(FIT, "~ tension | wool")).axes
    assert (first.get_title(), first.get_xlim()) == ("wool: A", second.get_xlim())


def test_an_interval_with_no_end_is_drawn_across_zero():
    ax = plot(glht(FIT, mcp(tension="Dunnett"), "greater"))
    assert (np.array(ax.collections[0].get_segments())[:, 1, 0] > 0).all()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: emmeans(FIT, "tensoin"), "Did you mean 'tension'"),
        (lambda: emmeans(FIT, "wool", at={"tension": "X"}), "'tension' in at"),
        (lambda: emmeans(FIT, "wool", at={"x": 1}), "at names 'x'"),
        (lambda: emmeans(FIT, "~ wool | tension", by="wool"), "by= has no effect"),
        (lambda: emmeans(FIT, "pairs ~ wool"), "method of contrasts"),
        (lambda: emmeans(FIT, "wool", level=95), "between 0 and 1"),
        (lambda: emmeans(FIT, "wool", adjust="lsd"), "adjust must be"),
        (lambda: emmeans(lm("mpg ~ log(wt)", CARS), "wt", at={"wt": 0}), "no finite value"),
        (lambda: emmeans(lm("mpg ~ factor(cyl)", CARS), "cyl", at={"cyl": 5}), "'5'"),
        (lambda: emmeans(lm("I(mpg^2) ~ am", CARS), "am", type="response"), "not this response"),
        (lambda: emmeans(lm("cbind(mpg, wt) ~ am", CARS), "am"), "does not take"),
        (lambda: emmeans(lm("mpg ~ wt", CARS.head(2)), "wt"), "no residual degrees"),
        (
            lambda: emmeans(
                lm("mpg ~ wt + hp", CARS), ["wt", "hp"], at=dict.fromkeys(["wt", "hp"], range(9000))
            ),
            "limit",
        ),
        (lambda: emmeans(lm("mpg ~ am + wt", CARS), "am", cov_reduce="median"), "a function"),
        (lambda: emmeans(lm("mpg ~ am + wt", CARS), "am", cov_reduce={"wt": min}), "a function"),
        (lambda: emmeans(FIT, "wool", offset=[1, 2]), "offset"),
        (
            lambda: emmeans(slr.glm("sqrt(mpg) ~ am", slr.Gamma, CARS), "am", type="response"),
            "one link",
        ),
        (lambda: contrast(MEANS, {"a": pd.Series({"H": 1, "L": -1, "m": 0})}), "partly matches"),
        (lambda: glht(FIT, pairs(MEANS)), "needs 4 numbers"),
        (lambda: glht(FIT, []), "needs 4 numbers"),
        (lambda: emtrends(FIT, "wool", "tension"), "one numeric variable"),
        (lambda: emtrends(lm("log(mpg) ~ wt", CARS), "1", "wt", type="response"), "Slopes"),
        (lambda: contrast(MEANS, {"a": [1, -1]}), "needs 3 numbers"),
        (lambda: contrast(MEANS, "trt.vs.ctrl", ref=0), "from 1 to 3"),
        (lambda: contrast(MEANS, "pairwise", ref=1), "ref= has no effect"),
        (lambda: contrast(MEANS.head(2)), "whole result"),
        (lambda: pairs(emmeans(lm("mpg ~ wt", CARS), "wt")), "more values with at="),
        (lambda: glht(FIT, mcp(tenson="Tukey")), "Did you mean 'tension'"),
        (lambda: glht(FIT, mcp(tension=[1, 0, 0])), "sum to zero"),
        (lambda: glht(FIT, "woolB = tensionM"), "number on its right"),
        (lambda: glht(FIT, ["woolB = 0", "tensionM >= 0"]), "all have"),
        (lambda: glht(FIT, "woolB = 0", "less"), "set the alternative"),
        (lambda: glht(FIT, [1, 0]), "needs 4 numbers"),
        (lambda: glht(FIT, vcov=-np.eye(4)), "negative variance"),
        (lambda: glht(lm("mpg ~ wt + I(2 * wt)", CARS), "wt = 0"), "cannot estimate"),
        (lambda: summary(TUKEY, "holm"), "adjusted"),
        (lambda: adjusted("Westfall"), "type must be"),
        (lambda: cld(glht(FIT, mcp(tension="Dunnett"))), "all the two-sided"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(SlrError, match=cause):
        call()


def test_an_unknown_argument_is_refused():
    with pytest.raises(TypeError, match="'data'"):
        emmeans(FIT, "wool", data=BREAKS)
