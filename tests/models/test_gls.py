"""gls() against the textbook formulas on whole matrices, and what it refuses or warns of."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import slr
from slr import SlrError, SlrWarning, corAR1, corCompSymm, gls


def panel(seed):
    """Unbalanced groups with gaps in time, in no order."""
    rng = np.random.default_rng(seed)
    sizes = rng.integers(1, 9, 10)
    times = np.concatenate([rng.choice(12, size, replace=False) for size in sizes])
    d = pd.DataFrame({"g": np.repeat(list("abcdefghij"), sizes), "t": times})
    d["x"], d["v"] = rng.normal(size=len(d)), rng.uniform(0.5, 3, len(d))
    d["y"] = d["x"] + rng.normal(size=10).repeat(sizes) + rng.normal(size=len(d))
    return d.sample(frac=1, random_state=seed)


def variance_matrix(d, structure, r):
    g, t, root = d["g"].to_numpy(str), d["t"].to_numpy(), np.sqrt(d["v"].to_numpy())
    gaps = np.abs(t[:, None] - t)
    within = r ** (gaps if structure is corAR1 else np.minimum(gaps, 1))
    return (g[:, None] == g) * within * np.outer(root, root)


def dense(d, structure, r, method, sigma=None):
    """The log-likelihood, the coefficients and their covariance."""
    matrix, y = variance_matrix(d, structure, r), d["y"].to_numpy()
    x, inverse = np.column_stack([np.ones(len(d)), d["x"]]), np.linalg.inv(matrix)
    information = x.T @ inverse @ x
    beta = np.linalg.solve(information, x.T @ inverse @ y)
    squares, n = (y - x @ beta) @ inverse @ (y - x @ beta), len(d) - 2 * (method == "REML")
    variance = squares / n if sigma is None else sigma**2
    deviance = n * np.log(2 * np.pi * variance) + squares / variance + np.linalg.slogdet(matrix)[1]
    deviance += np.linalg.slogdet(information)[1] * (method == "REML")
    return -deviance / 2, beta, np.linalg.inv(information) * squares / (len(d) - 2)


def estimate(fit):
    return fit.modelStruct.corStruct.value


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("method", ["REML", "ML"])
@pytest.mark.parametrize("structure", [corAR1, corCompSymm])
def test_agrees_with_whole_matrices(structure, method, seed):
    d = panel(seed)
    fit = gls("y ~ x", d, structure(form="~ t | g"), "~ v", method=method)
    r = estimate(fit)
    likelihood, beta, covariance = dense(d, structure, r, method)
    assert_allclose([fit.logLik, *slr.coef(fit)], [likelihood, *beta], rtol=1e-10)
    assert_allclose(slr.vcov(fit), covariance, rtol=1e-10)
    others = [r - 1e-6, r + 1e-6, *np.linspace(-0.1, 0.95, 10)]
    assert all(dense(d, structure, other, method)[0] < likelihood for other in others)

    lowest = -1 if structure is corAR1 else -1 / (d["g"].value_counts().max() - 1)
    centre = np.array([np.log((r - lowest) / (1 - r)), np.log(fit.sigma)])

    def at(step):
        odds, sigma = np.exp(centre + step)
        return dense(d, structure, (odds + lowest) / (odds + 1), method, sigma)[0]

    steps = 1e-3 * np.eye(2)
    hessian = [[at(a + b) - at(a - b) - at(b - a) + at(-a - b) for a in steps] for b in steps]
    errors = np.sqrt(np.linalg.inv(np.array(hessian) / -4e-6).diagonal())
    odds, sigma = np.exp(centre + 1.959964 * errors)
    found = slr.intervals(fit)
    uppers = [found.corStruct["upper"].item(), found.sigma["upper"]]
    assert_allclose(uppers, [(odds + lowest) / (odds + 1), sigma], rtol=1e-5)


@pytest.mark.parametrize("structure", [corAR1, corCompSymm])
def test_normalized_residuals_stay_with_their_rows_when_groups_interleave(structure):
    d = panel(0).sort_values("t")
    fits = [
        gls("y ~ x", rows, structure(0.4, "~ t | g", fixed=True))
        for rows in (d, d.sort_values("g", kind="stable"))
    ]
    mixed, grouped = (slr.resid(fit, "normalized") for fit in fits)
    assert_allclose(mixed, grouped.loc[d.index])
    assert (mixed**2).sum() == pytest.approx(len(d) - 2)


def test_the_unit_of_time_changes_only_phi():
    d = slr.data("longley")
    yearly = gls("Employed ~ GNP", d, corAR1(form="~ Year"))
    for step in (2, 5, 86_400):
        fit = gls("Employed ~ GNP", d.assign(t=step * d["Year"]), corAR1(form="~ t"))
        assert estimate(fit) ** step == pytest.approx(estimate(yearly), rel=1e-7)
    daily = d.assign(t=pd.date_range("2020-01-01", periods=16))
    assert estimate(gls("Employed ~ GNP", daily, corAR1(form="~ t"))) == estimate(yearly)


def test_collinear_columns_cost_no_digits():
    d = slr.data("longley")
    raw, orthogonal = (
        gls(f"Employed ~ GNP + {trend}", d, corAR1(), method="ML")
        for trend in ("Year + I(Year^2) + I(Year^3)", "poly(Year, 3)")
    )
    assert estimate(raw) == pytest.approx(estimate(orthogonal), abs=1e-8)
    assert slr.coef(raw)["GNP"] == pytest.approx(slr.coef(orthogonal)["GNP"], rel=1e-8)


def test_memory_grows_with_the_rows():
    rng = np.random.default_rng(0)
    d = {"x": rng.normal(size=50_000), "y": rng.normal(size=50_000)}
    tracemalloc.start()
    slr.resid(gls("y ~ x", d, corAR1()), "normalized")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30 * 8 * 50_000


def test_the_order_of_the_rows_is_questioned_only_where_it_matters():
    d = slr.data("longley").reset_index(drop=True)
    shuffled, expected = d.sample(frac=1, random_state=0), gls("Employed ~ GNP", d, corAR1())
    with pytest.warns(SlrWarning, match="labels are out of order"):
        gls("Employed ~ GNP", shuffled, corAR1())
    for rows, form in [(shuffled, "~ Year"), (d[::-1], "~ 1")]:
        fit = gls("Employed ~ GNP", rows, corAR1(form=form))
        assert estimate(fit) == pytest.approx(estimate(expected))
        assert_allclose(d.assign(e=slr.resid(fit))["e"], slr.resid(expected))
    with pytest.warns(SlrWarning, match="each side of a missing one"):
        gls("Ozone ~ Wind", slr.data("airquality"), corAR1(), na_action="na.omit")


def test_a_correlation_with_no_peak_is_told(mtcars):
    with pytest.warns(SlrWarning, match="say nothing about the correlation"):
        assert estimate(gls("mpg ~ factor(cyl)", mtcars, corCompSymm(0.2, "~ 1 | cyl"))) == 0.2
    with pytest.warns(SlrWarning, match="limit of the correlation"):
        fit = gls("y ~ 1", {"y": np.arange(30.0) ** 2}, corAR1())
    assert estimate(fit) == pytest.approx(1)
    assert list(slr.intervals(fit, which="coef")) == ["coef"]
    with pytest.raises(SlrError, match="no peak"):
        slr.intervals(fit)


@pytest.mark.parametrize("verb", [slr.anova, slr.AIC, slr.BIC, slr.lrtest])
def test_reml_fits_are_never_compared_silently_across_fixed_effects(mtcars, verb):
    fit = gls("mpg ~ wt + hp", mtcars, corAR1())
    verb(fit, gls("mpg ~ hp + wt", mtcars.sample(frac=1, random_state=0)))
    for other in (slr.update(fit, ". ~ . - hp"), gls("mpg ~ wt + hp", mtcars.eval("hp = 2 * hp"))):
        with pytest.warns(SlrWarning, match="different fixed effects"):
            verb(fit, other)
    with pytest.raises(SlrError, match='method="ML"'):
        verb(slr.update(fit, method="ML"), fit)
    with pytest.raises(SlrError, match="same rows"):
        verb(fit, slr.update(fit, subset="hp > 60"))


def test_the_restricted_likelihood_of_an_ml_fit_is_that_of_lm(mtcars):
    fits = gls("mpg ~ wt", mtcars, method="ML"), slr.lm("mpg ~ wt", mtcars)
    assert_allclose(*(slr.logLik(fit, REML=True) for fit in fits))


def test_update_keeps_and_watches_the_times_and_groups():
    d = panel(1)
    fit = gls("y ~ x", d, corAR1(form="~ t | g"), slr.varFixed("~ v"))
    copied = pickle.loads(pickle.dumps(fit))
    assert slr.update(copied, env={}).logLik == fit.logLik
    assert str(pickle.loads(pickle.dumps(slr.resid(fit)))) == str(slr.resid(copied))
    assert slr.update(fit, correlation=None, weights=None).logLik == gls("y ~ x", d).logLik
    d["t"] *= 2
    with pytest.raises(SlrError, match="has changed since the fit"):
        slr.update(fit, method="ML")


def test_a_missing_time_or_group_drops_its_row():
    d = panel(2).astype({"t": float})
    d.iloc[0, 0], d.iloc[1, 1] = None, np.nan
    fit = gls("y ~ x", d, corAR1(form="~ t | g"), na_action=slr.na_exclude)
    assert fit.logLik == gls("y ~ x", d.dropna(), corAR1(form="~ t | g")).logLik
    assert slr.resid(fit, "normalized").isna().sum() == 2


def test_plot_draws_standardized_residuals(mtcars):
    fit = gls("mpg ~ wt", mtcars, weights="~ hp")
    (ax,) = slr.plot(fit, main="cars").axes
    assert (ax.get_title(), ax.get_ylabel()) == ("cars", "Standardized residuals")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: gls("mpg ~ wt", d, weights="hp"), "inverse of the weights of lm"),
        (lambda d: gls("mpg ~ wt", d, weights=d["hp"]), "inverse of the weights of lm"),
        (lambda d: gls("mpg ~ wt", d, weights="varIdent(form = ~1 | am)"), r"fit varIdent\(\)"),
        (lambda d: gls("mpg ~ wt", d, weights="~ am"), "must be positive"),
        (lambda d: gls("mpg ~ wt", d, "corExp()"), "not 'corExp"),
        (lambda d: gls("mpg ~ wt", d, corAR1(form="~ cyl")), "are equal"),
        (lambda d: gls("mpg ~ wt", d, corAR1(form="~ qsec")), "whole number"),
        (lambda d: gls("mpg ~ wt", d, corAR1(form="~ factor(hp)")), "must be numbers"),
        (lambda d: gls("mpg ~ wt", d, corCompSymm(-0.5, "~ 1 | cyl")), "above -0.0769"),
        (lambda d: gls("mpg ~ wt", d.head(4), corAR1(form="~ 1 | wt")), "has one row"),
        (lambda d: gls("mpg ~ wt + I(2 * wt)", d), "depend on earlier"),
        (lambda d: gls("mpg ~ wt + offset(hp)", d), "no offset"),
        (lambda d: gls("mpg ~ I(2 * mpg)", d), "perfect"),
        (lambda d: gls("mpg ~ 0", d), "a coefficient or more"),
        (lambda d: gls("factor(am) ~ wt", d), "numbers as the response"),
        (lambda d: gls("cbind(mpg, hp) ~ wt", d), "one column"),
        (lambda d: gls("mpg ~ wt", d.shift()), "na_action=na_omit"),
        (lambda d: gls("mpg ~ wt", d, method="OLS"), "method must be"),
        (lambda d: corAR1("~ t"), "value must be a number"),
        (lambda d: corAR1(1), "between -1 and 1"),
        (lambda d: corAR1(form="t"), "form must be"),
        (lambda d: corAR1(form="~ a + b"), "one time"),
        (lambda d: slr.corARMA(p=2), "only p=1"),
        (lambda d: slr.predict(gls("mpg ~ wt", d), interval="conf"), "only the values"),
        (lambda d: slr.resid(gls("mpg ~ wt", d), "partial"), "type must be"),
        (lambda d: slr.anova(gls("mpg ~ wt", d), L=[1]), "a number for each"),
        (lambda d: slr.anova(gls("mpg ~ wt", d), gls("hp ~ wt", d)), "different responses"),
        (lambda d: slr.hatvalues(gls("mpg ~ wt", d)), "does not take a fit by gls"),
        (lambda d: slr.intervals(slr.lm("mpg ~ wt", d)), "does not take a fit by lm"),
    ],
)
def test_refusals(mtcars, call, message):
    with pytest.raises(SlrError, match=message):
        call(mtcars)
