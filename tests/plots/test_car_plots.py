"""car's plots, termplot() and halfnorm(). What they print or return is in the transcripts."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose

import slr
from slr import SlrError, glm, lm


def texts(ax):
    return sorted(text.get_text() for text in ax.texts)


@pytest.mark.parametrize("formula", ["mpg ~ wt + hp", "mpg ~ 0 + wt + hp", "mpg ~ wt + I(2 * wt)"])
def test_curvature_is_the_t_of_the_added_square(mtcars, formula):
    weights = np.arange(32) % 4
    fit = lm(formula, mtcars, weights=weights)
    tests, squares = slr.residualPlots(fit, plot=False), [mtcars["wt"] ** 2, slr.fitted(fit) ** 2]
    for row, square in zip(["wt", "Tukey test"], squares):
        wider = lm(formula + " + z", mtcars.assign(z=square), weights=weights)
        assert tests.loc[row, "Test stat"] == pytest.approx(
            wider.summary().coef.loc["z", "t value"]
        )


def test_a_square_that_the_model_has_is_not_tested(mtcars):
    tests = slr.residualPlots(lm("mpg ~ wt + I(wt^2) + am", mtcars), plot=False)
    assert tests["Test stat"].isna().tolist() == [True, False, True, False]


def test_curvature_allows_for_a_dispersion(mtcars):
    fit = glm("mpg ~ wt + hp", slr.Gamma, mtcars)
    expected = 0.005385431 / fit.summary().dispersion  # the fall in deviance is R's
    assert slr.residualPlot(fit, "wt")["Test"] == pytest.approx(expected, rel=1e-5)


def test_labels_are_the_frames_and_positions_count_from_one(mtcars):
    fit = lm("mpg ~ wt", mtcars)
    rows = slr.qqPlot(fit, simulate=False)
    assert (rows.tolist(), rows.index.tolist(), texts(plt.gca())) == (
        [18, 20],
        [17, 19],
        ["17", "19"],
    )
    assert slr.nobs(slr.update(fit, subset=-rows)) == 30
    names = "car " + mtcars.index.to_series().astype(str)
    assert "car 16" in slr.influencePlot(fit, id={"labels": names}).index


def test_the_envelope_holds_the_studentised_residuals_of_simulated_fits(mtcars):
    fit = lm("mpg ~ wt + hp", mtcars, weights="1 / disp")
    draws = slr.simulate(fit, 10, seed=1)
    refits = [slr.update(fit, data=mtcars.assign(mpg=draws[name])) for name in draws]
    bounds = np.quantile([np.sort(slr.rstudent(one)) for one in refits], [0.05, 0.95], axis=0)
    slr.set_seed(1)
    slr.qqPlot(fit, reps=10, envelope=0.9)
    heights = plt.gca().collections[-1].get_paths()[0].vertices[:, 1]
    assert_allclose(np.unique(heights), np.unique(bounds))


def test_the_smooth_is_cars(mtcars):
    fit = glm("carb ~ wt + hp + factor(am)", slr.poisson, mtcars)
    assert_allclose(slr.crPlot(fit, "wt").lines[-1].get_ydata()[:2], [-0.5424123, -0.5207826], 1e-6)
    slr.residualPlot(fit)
    assert_allclose(plt.gca().lines[-1].get_ydata()[:2], [-0.09459231, -0.12013687], 1e-6)


def test_the_smooth_takes_a_span(mtcars):
    fit = lm("mpg ~ wt + hp", mtcars)
    curve = slr.crPlot(fit, "wt", smooth={"span": 0.4}).lines[-1].get_ydata()
    assert_allclose(curve[:2], [8.782823, 8.07786], 1e-6)


@pytest.mark.parametrize("term", ["poly(hp, 2)", "poly(degree = 2, x = hp)"])
def test_a_basis_is_drawn_against_its_part_of_the_fit(mtcars, term):
    points = slr.crPlot(lm(f"mpg ~ wt + {term}", mtcars), term).collections[0].get_offsets()
    assert_allclose(points[0], [1.1661, -0.9003002], 1e-6)


def test_the_named_points_are_cars(mtcars):
    fit = lm("mpg ~ wt + hp", mtcars, weights="disp^2")
    assert texts(slr.avPlot(fit, "wt")) == ["14", "15", "16", "22"]


def test_an_ellipse_of_gls_is_sized_by_chi_squared(mtcars):
    outline = slr.confidenceEllipse(slr.gls("mpg ~ wt + hp", mtcars), draw=False)
    assert_allclose(outline.iloc[0], [-2.329059, -0.04633288], 1e-6)


def test_a_distribution_must_exist(mtcars):
    with pytest.raises(SlrError, match="out of its range"):
        slr.qqPlot(mtcars["wt"], "chisq", df=-2)


def test_half_normal_quantiles_are_faraways():
    ax = slr.halfnorm([-10, None, *range(1, 10)])
    assert_allclose(ax.collections[0].get_offsets()[:2, 0], [0.0597171, 0.1800124], 1e-6)
    assert texts(ax) == ["1", "11"]


@pytest.mark.parametrize("family", [None, slr.quasipoisson])
def test_awkward_fits_are_drawn(mtcars, family):
    d = mtcars.rename(columns={"wt": "$ wt"}).assign(hp=mtcars["hp"].mask(mtcars.index == 3))
    formula = "carb ~ `$ wt` + poly(qsec, 2) + log(hp) + vs + I(2 * vs) + I(am > 0)"
    options = {"data": d, "weights": np.arange(32) % 8, "na_action": slr.na_exclude}
    fit = lm(formula, **options) if family is None else glm(formula, family, **options)
    assert len(slr.residualPlots(fit, id=True, smooth=True, type="rstudent")) >= 6
    assert len(slr.termplot(fit, partial_resid=True, se=True, rug=True, smooth=True).axes) == 6
    assert len(slr.infIndexPlot(fit).axes) == 4
    assert slr.influencePlot(fit).notna().all(axis=None)


@pytest.mark.parametrize(
    ("verb", "options", "message"),
    [
        ("qqPlot", {"id": {"method": "x"}}, "'n' and 'labels'"),
        ("qqPlot", {"envelope": 95}, "between 0 and 1"),
        ("qqPlot", {"df": 3}, "no effect"),
        ("qqPlot", {"simulate": False, "reps": 10}, "no effect"),
        ("residualPlots", {"smooth": {"lty": 2}}, "smooth must"),
        ("residualPlots", {"smooth": {"span": 2}}, "smooth must"),
        ("residualPlots", {"quadratic": {"lty": 2}}, "True or False"),
        ("confidenceEllipse", {"Scheffe": True, "dfn": 1}, "only one"),
        ("influencePlot", {"id": {"n": -1}}, "whole number"),
        ("residualPlot", {"variable": "wt:hp"}, "no interaction"),
        ("residualPlot", {"variable": "qsec"}, "the model has"),
        ("avPlot", {"variable": "qsec"}, "one of"),
        ("termplot", {}, "main effects"),
        ("confidenceEllipse", {"which_coef": [0, 1]}, "count from 1"),
        ("confidenceEllipse", {"which_coef": "wt"}, "two different"),
    ],
)
def test_refusals(mtcars, verb, options, message):
    with pytest.raises(SlrError, match=message):
        getattr(slr, verb)(lm("mpg ~ wt * hp", mtcars), **options)
