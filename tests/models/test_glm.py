"""glm() where R fails or is silent. Where R is right, the transcripts hold it to R."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog, minimize
from scipy.special import expit

import slr
from slr import SlrError, SlrWarning, binomial, coef, confint, glm, poisson, predict, summary

TWELVE = {"x": np.arange(1, 13), "y": [0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1]}


def with_warnings(call):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return call(), [str(one.message) for one in caught]


def test_it_does_not_run_away():
    """R reports convergence at -2.6e14."""
    x, s, f = np.array(
        [[0, -28, 27, -16, -12, -19, 25], [2, 0, 1, 5, 5, 200, 50], [50, 50, 2, 200, 200, 1, 2]]
    )
    fit = glm("cbind(s, f) ~ x", binomial)
    misses = s - (s + f) * expit(coef(fit).iloc[0] + coef(fit).iloc[1] * x)
    assert fit.converged
    assert_allclose([misses.sum(), misses @ x / 20], 0, atol=1e-3)


def test_a_bad_start_leads_to_the_same_fit():
    expected = coef(glm("y ~ x", binomial, TWELVE))
    for start in ([30, 5], [-50, 0], [0, 100]):
        assert_allclose(coef(glm("y ~ x", binomial, TWELVE, start=start)), expected, rtol=1e-5)


@pytest.mark.parametrize(
    ("family", "y"),
    [
        (slr.gaussian("log"), [1, 0, 4, 2, 9, 3, 5, 14, 6, 19, 8, 25]),
        (slr.gaussian("inverse"), [1, 0, 4, 2, 9, 3, 5, 14, 6, 19, 8, 25]),
        (binomial("log"), [0, 1, 0, 0, 1, 0, 1, 1, 1, 1, 1, 0]),
        (poisson("identity"), [1, 0, 0, 0, 0, 0, 0, 3, 6, 19, 18, 25]),
        (slr.Gamma(), [0.1, 0.2, 0.1, 0.3, 0.2, 0.5, 0.9, 3, 6, 19, 48, 2]),
    ],
)
def test_it_finds_its_own_start_and_the_least_deviance(family, y):
    x, y = np.arange(1.0, 13), np.array(y, dtype=float)
    fit, _ = with_warnings(lambda: glm("y ~ x", family, {"x": x, "y": y}))

    def deviance(b):
        eta = b[0] + b[1] * x
        mu = family.linkinv(eta)
        return family.unit_deviances(y, mu).sum() if family.is_valid(eta, mu) else 1e9

    best = minimize(deviance, coef(fit), method="Nelder-Mead", options={"xatol": 1e-9})
    assert fit.converged
    assert fit.deviance == pytest.approx(best.fun, rel=1e-6)


def test_a_fit_that_does_not_converge_says_so_in_print():
    with pytest.warns(SlrWarning, match="did not converge in 2 iterations"):
        fit = glm("y ~ x", binomial, TWELVE, maxit=2)
    assert not fit.converged
    assert "did not converge" in str(fit)
    assert "did not converge" in str(summary(fit))


@pytest.mark.filterwarnings("ignore:The fit did not converge")
@pytest.mark.parametrize("epsilon", [1e-3, 1e-8, 1e-15])
def test_the_rank_does_not_depend_on_epsilon(mtcars, epsilon):
    fit = glm(
        "carb ~ wt + I(wt / 3) + I(wt + qsec / 1e5)", poisson, mtcars, epsilon=epsilon, maxit=9
    )
    assert coef(fit).isna().tolist() == [False, False, True, False]


@pytest.mark.parametrize("family", [slr.gaussian, slr.Gamma("log"), poisson, slr.quasipoisson])
def test_rows_of_weight_zero_are_absent(mtcars, family):
    mtcars["w"] = np.resize([0, 1, 2], 32)
    rest = mtcars[mtcars["w"] > 0]
    mtcars.loc[0, ["carb", "wt"]] = -1, 1e6
    zeroed, absent = (glm("carb ~ wt", family, frame, "w") for frame in (mtcars, rest))
    for verb in (
        slr.AIC,
        slr.BIC,
        slr.vcov,
        confint,
        slr.vcovHC,
        slr.rstudent,
        slr.drop1,
        slr.glance,
    ):
        assert_allclose(verb(zeroed), verb(absent), rtol=1e-6)


def test_success_is_fixed_before_rows_are_left_out():
    d = {"x": [1, 2, 3, 4], "y": ["no", "yes", "yes", "yes"]}
    with pytest.warns(SlrWarning, match="never varies"):
        assert glm("y ~ 1", binomial, d, subset="x > 1").y.tolist() == [1, 1, 1]
    two_of_three = glm("Species ~ Sepal.Length", binomial, slr.data("iris"), subset="51:150")
    assert two_of_three.y.sum() == 50


def test_an_interval_for_a_probability_is_made_on_the_link():
    fit = glm("y ~ x", binomial, TWELVE)
    table = predict(fit, {"x": [1]}, "response", interval="confidence")
    # R: plogis(fit + c(-1, 1) * qnorm(0.975) * se.fit)
    assert_allclose(table[["lwr", "upr"]], [[0.01136145, 0.6978585]], rtol=1e-5)


def test_an_interval_stops_at_the_pole_of_the_link():
    d = {"x": [1, 2, 3, 4], "y": [1, 9, 2, 30]}
    table = predict(glm("y ~ x", slr.Gamma, d), {"x": [4]}, "response", interval="confidence")
    assert 0 < table["lwr"].item() < table["fit"].item() < table["upr"].item() == np.inf


def test_separation_is_named_and_its_interval_is_open():
    d = {
        "arm": ["a"] * 6 + ["b"] * 6,
        "y": [0, 1, 0, 1, 0, 0] + [1] * 6,
        "age": [3, 1, 4, 5, 9, 2] * 2,
    }
    _, said = with_warnings(lambda: glm("y ~ age + arm", binomial, d))
    assert len(said) == 1
    assert "'arm' can separate" in said[0]
    fit, _ = with_warnings(lambda: glm("y ~ arm", binomial, d))
    lower, upper = confint(fit, "armb")

    def deviance(a):
        return 2 * (
            2 * np.logaddexp(0, -a) + 4 * np.logaddexp(0, a) + 6 * np.logaddexp(0, -a - lower)
        )

    assert upper == np.inf
    assert minimize(lambda a: deviance(a[0]), [0]).fun - fit.deviance == pytest.approx(
        3.841459, rel=1e-5
    )


def test_complete_separation_blames_only_the_term_that_does_it(d):
    fit, said = with_warnings(lambda: glm("I(x > 5) ~ z + x + g", binomial, d))
    assert [text[:28] for text in said] == ["Separation: 'x' can separate"]
    assert "converge" not in str(summary(fit))
    assert 0 < confint(fit, "x").iloc[0] < confint(fit, "x").iloc[1] == np.inf


@pytest.mark.parametrize("copies", [1, 20_000])
def test_a_level_with_only_zero_counts(copies):
    d = {"g": ["a", "b"] * copies * 2 + ["c"] * 3, "y": [1, 2, 4, 0] * copies + [0] * 3}
    with pytest.warns(SlrWarning, match="'g' can separate rows with only zero counts"):
        fit = glm("y ~ g", poisson, d)
    assert confint(fit, "gc").iloc[0] == -np.inf
    assert np.isfinite(confint(fit, "gb")).all()


def test_a_far_point_is_no_separation():
    d = {"x": [*TWELVE["x"], 150], "y": [*TWELVE["y"], 1]}
    assert coef(glm("y ~ x", binomial, d))["x"] == pytest.approx(0.3299074, rel=1e-5)


@pytest.mark.parametrize("link", ["logit", "probit", "cloglog"])
def test_separation_is_found_exactly_where_a_linear_program_finds_it(link):
    rng, found = np.random.default_rng(4), 0
    for _ in range(60):
        n = rng.integers(6, 25)
        d = pd.DataFrame(
            {"a": rng.integers(0, 3, n), "b": rng.normal(size=n) ** 3, "c": rng.integers(0, 2, n)}
        )
        d["y"] = (rng.logistic(size=n) < d["a"] + 2 * d["b"] - 1).astype(int)
        outward = np.column_stack([np.ones(n), d[["a", "b", "c"]]]) * (2 * d[["y"]].to_numpy() - 1)
        is_separated = (
            -linprog(-outward.sum(axis=0), -outward, np.zeros(n), bounds=(-1, 1)).fun > 1e-7
        )
        _, said = with_warnings(lambda d=d: glm("y ~ a + b + c", binomial(link), d))
        assert any("Separation" in text for text in said) == is_separated
        found += is_separated
    assert 10 < found < 50


@pytest.mark.parametrize(("family", "cure"), [(poisson, "quasipoisson"), (binomial, "weights=")])
def test_fractions_get_one_warning_with_the_cures(d, family, cure):
    fit, said = with_warnings(lambda: glm("I(x / 10) ~ z + g", family, d))
    assert len(said) == 1
    assert cure in said[0]
    assert with_warnings(lambda: (summary(fit).aic, slr.anova(fit), confint(fit)))[1] == []


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: glm("k ~ x", binomial, d), "'k' is 2 in row 1.*0 to 1"),
        (lambda d: glm("I(k - 2) ~ x", poisson, d), "is -1 in row 0"),
        (lambda d: glm("I(k - 1) ~ x", slr.Gamma, d), "needs positive values"),
        (lambda d: glm("g ~ x", binomial, d), "Say which is success"),
        (lambda d: glm("g ~ x", poisson, d), "needs numbers"),
        (lambda d: glm("cbind(k, 2 - k) ~ x", binomial, d), "negative count in row 3"),
        (lambda d: glm("cbind(k, k) ~ x", poisson, d), "2 columns"),
        (lambda d: glm("wet ~ x", d), "data="),
        (lambda d: glm("wet ~ x", "binomal", d), "Did you mean 'binomial'"),
        (lambda d: glm("k ~ x", slr.negative_binomial, d), "glm_nb"),
        (lambda d: glm("wet ~ x", binomial("logistic"), d), "link must be"),
        (lambda d: glm("wet ~ x", binomial, d, start=[1]), "start needs"),
        (lambda d: glm("wet ~ x", binomial, d, control={"maxiter": 3}), "maxiter"),
        (
            lambda d: predict(glm("k ~ x", poisson, d), interval="prediction"),
            "no prediction interval",
        ),
        (lambda d: slr.anova(glm("k ~ 1", poisson, d), glm("k ~ x", slr.Gamma, d)), "one family"),
        (lambda d: slr.anova(slr.lm("k ~ 1", d), glm("k ~ x", poisson, d)), "cannot compare"),
        (lambda d: slr.step(glm("k ~ x", slr.quasipoisson, d)), "has no AIC"),
    ],
)
def test_refusals(d, call, message):
    with pytest.raises(SlrError, match=message):
        call(d)


def test_a_large_fit_with_many_levels_solves_the_score_equations():
    rng, n = np.random.default_rng(2), 60_000
    d = pd.DataFrame(
        {"g": pd.Categorical(rng.integers(0, 30, n)), "year": rng.integers(1990, 2020, n)}
    )
    d["exposure"] = rng.uniform(1, 3, n)
    d["y"] = rng.poisson(d["exposure"] * np.exp(d["g"].cat.codes / 30 + (d["year"] - 2005) / 40))
    fit = glm("y ~ g + year + I(year^2) + offset(log(exposure))", poisson, d, epsilon=1e-13)
    matrix = slr.model_matrix("~ g + poly(year, 2)", d).to_numpy()
    assert_allclose(matrix.T @ slr.resid(fit, "response").to_numpy(), 0, atol=1e-5)
    information = matrix.T @ (matrix * slr.fitted(fit).to_numpy()[:, None])
    assert_allclose(
        slr.vcov(fit).iloc[1:30, 1:30], np.linalg.inv(information)[1:30, 1:30], rtol=1e-6
    )


def test_the_null_model_of_a_test_keeps_the_offset(d):
    fit = glm("k ~ z + offset(log(x))", poisson, d)
    assert slr.lrtest(fit)["Chisq"][2] == pytest.approx(fit.null_deviance - fit.deviance)


def test_tables_and_equations(mtcars):
    fit = pickle.loads(pickle.dumps(glm("am ~ wt", binomial, mtcars)))
    assert str(slr.equation(fit)) == "logit(am) = 12.040 - 4.024 wt"
    table = str(slr.compare_models(slr.lm("am ~ wt", mtcars), fit))
    assert all(text in table for text in ("-4.024**", "(1.436)", "23.176", "R-squared"))


@pytest.mark.parametrize(
    "family", [slr.Gamma("log"), slr.inverse_gaussian("log"), slr.negative_binomial(9)]
)
def test_draws_that_are_numpys_have_the_fitted_mean_and_variance(family):
    fit = glm("breaks ~ tension", family, slr.data("warpbreaks"))
    draws, means = slr.simulate(fit, 3000, seed=1).to_numpy(), slr.fitted(fit).to_numpy()
    dispersion = 1 if family.theta == 9 else summary(fit).dispersion
    assert_allclose(draws.mean(axis=1), means, rtol=0.04)
    assert_allclose(draws.var(axis=1), dispersion * family.variance(means), rtol=0.25)


@pytest.mark.parametrize(
    ("formula", "family"),
    [
        ("I(Ozone > 40) ~ Temp + Wind", binomial("log")),
        ("I(Ozone %/% 40) ~ Temp + Wind", poisson("identity")),
    ],
)
def test_the_best_fit_at_the_end_of_the_range(formula, family):
    """R finds no valid coefficients. A constrained optimiser does."""
    with pytest.warns(SlrWarning, match="at the end of what the .* link allows"):
        fit = glm(formula, family, slr.data("airquality"))
    matrix, y = fit.x.to_numpy() / [1, 80, 10], fit.y.to_numpy()
    inward = matrix * (1 if family.link == "identity" else -1)

    def deviance(b):
        eta = np.maximum(inward @ b, 1e-12) * (1 if family.link == "identity" else -1)
        return family.unit_deviances(y, family.linkinv(eta)).sum()

    limit = {"type": "ineq", "fun": lambda b: inward @ b}
    best = minimize(
        deviance, inward[0, 0] * np.eye(3)[0], method="SLSQP", constraints=limit, tol=1e-12
    )
    assert fit.converged
    assert fit.deviance == pytest.approx(best.fun, rel=1e-5)


def test_plots_are_on_rs_scales(mtcars):
    fit = glm("am ~ wt", binomial, mtcars)
    first, second, _, leverage = slr.plot(fit).axes
    drawn = np.column_stack([predict(fit), slr.resid(fit, "pearson")])
    assert_allclose(first.collections[0].get_offsets(), drawn)
    assert_allclose(second.collections[0].get_offsets()[:, 1], slr.rstandard(fit).abs())
    assert_allclose(leverage.collections[0].get_offsets()[:, 1], slr.rstandard(fit, type="pearson"))
    ax = slr.plot_fit(fit)
    x, y = ax.lines[0].get_data()
    assert_allclose(y, expit(12.04037 - 4.02397 * x), rtol=1e-4)
    heights = ax.collections[-1].get_paths()[0].vertices[:, 1]
    assert 0 < heights.min() < heights.max() < 1


def test_a_fit_in_threads_equals_that_of_the_grouped_counts():
    rng, n = np.random.default_rng(6), 120_000
    d = pd.DataFrame(rng.integers(0, 2, (n, 11)), columns=list("abcdefghijk"))
    d["y"] = rng.logistic(size=n) < d["a"] - d["b"]
    groups = d.groupby(list("abcdefghijk"))["y"].agg(["sum", "size"]).reset_index()
    rule = {"epsilon": 1e-13}
    expected = glm("cbind(sum, size - sum) ~ .", binomial, groups, control=rule)
    assert_allclose(
        coef(summary(glm("y ~ .", binomial, d, control=rule))), coef(summary(expected)), rtol=1e-6
    )


def profile_rise(formula, family, frame, name, value, start):
    """The scaled rise in deviance with one coefficient held, by a general optimiser."""
    from scipy.optimize import minimize

    fit = slr.glm(formula, family, frame)
    X, y = slr.model_matrix(fit), fit.y.to_numpy()
    held, others = value * X[name].to_numpy(), X.drop(columns=name).to_numpy()

    def deviance(b):
        means = fit.family.linkinv(held + others @ b)
        return fit.family.unit_deviances(y, means).sum() if (means > 0).all() else 1e9

    with np.errstate(all="ignore"):
        best = minimize(deviance, start, method="Nelder-Mead", tol=1e-10, options={"maxiter": 5000})
    return (best.fun - fit.deviance) / slr.summary(fit).dispersion


@pytest.mark.filterwarnings("ignore::slr.SlrWarning")
@pytest.mark.parametrize("seed", range(6))
def test_a_profile_goes_on_where_the_old_coefficients_leave_the_range(seed):
    x = np.arange(1.0, 9)
    frame = {"x": x, "y": 1 + np.random.default_rng(seed).negative_binomial(1, 1 / (1 + 2 * x))}
    family = slr.poisson("identity")
    for end in slr.confint(slr.glm("y ~ x", family, frame), "x").to_numpy().ravel():
        rise = profile_rise("y ~ x", family, frame, "x", end, [50])
        assert rise == pytest.approx(3.841459, rel=0.02)


@pytest.mark.filterwarnings("ignore::slr.SlrWarning")
def test_a_profile_that_levels_off_has_no_end():
    frame = {
        "x": [3, 1, 0, 0, 3, 1, 1],
        "g": [1, 1, 0, 1, 1, 1, 0],
        "y": [2.59, 1.02, 0.4, 3.94, 12.57, 1.31, 0.5],
    }
    assert slr.confint(slr.glm("y ~ x + g", slr.gaussian("log"), frame)).loc["x"].iloc[1] == np.inf


def test_fits_of_reordered_rows():
    cars = slr.data("mtcars")
    other = cars.sort_values("mpg")
    larger = slr.glm("am ~ wt + drat", slr.binomial, other)
    with pytest.raises(slr.SlrError, match="different orders"):
        slr.anova(slr.glm("am ~ wt", slr.binomial, cars), larger, test="Rao")
    with pytest.warns(slr.SlrWarning, match="nested"):
        slr.anova(slr.glm("am ~ hp", slr.binomial, cars), larger)


@pytest.mark.filterwarnings("ignore::slr.ExtrapolationWarning")
def test_no_interval_for_a_mean_beyond_the_pole():
    fit = slr.glm("dist ~ speed", slr.Gamma, slr.data("cars"))
    row = slr.predict(fit, {"speed": [29]}, type="response", interval="confidence")
    assert row[["lwr", "upr"]].isna().all(axis=None)
