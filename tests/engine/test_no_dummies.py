"""Untidy data keeps its digits, against exact arithmetic, and never takes the route of dummies."""

import numpy as np
import pandas as pd
import pytest
from exact import exact_fit
from numpy.testing import assert_allclose

from slr import glm, lm, model_matrix, sigma, summary

pytestmark = pytest.mark.filterwarnings("ignore:The fit is essentially perfect")

FORMULAS = [
    "y ~ x + g",
    "y ~ x + rare",
    "y ~ g + h * t",
    "y ~ g + g:t",
    "y ~ 0 + g + g:t",
    "y ~ rare * t",
    "y ~ g * stamp",
    "y ~ g * (t + I(t^2))",
    "y ~ C(g, contr.sum) * t",
    "y ~ C(g, contr.sum) * (t + I(t^2))",
    "y ~ rare * (t + I(t^2))",
    "y ~ 0 + g * (t + I(t^2))",
    "y ~ g * x * t",
    "nearly_exact ~ x + g * (moment + I(moment^2))",
    "y ~ g + t + I(t^2) + I(t^3)",
    "y ~ g + t + I(t^2) + I(t^3) + I(2 * t)",
    "y ~ g + nearly_by_level + by_level",
    "y ~ g + x + barely_aliased",
    "nearly_exact ~ g + x",
    "null ~ g + x",
]


def untidy(seed, rows=400):
    rng = np.random.default_rng(seed)
    g, x, noise = rng.integers(8, size=rows), *rng.normal(size=(2, rows))
    d = pd.DataFrame({"x": x, "t": rng.integers(1995, 2020, rows), "by_level": 3.0 * g})
    d["g"], d["h"] = pd.Categorical(g), pd.Categorical(rng.integers(7, size=rows))
    d["rare"] = pd.Categorical(np.where(d.index == 0, -1, g))
    d["stamp"] = 1.7e9 + rng.integers(10**6, size=rows)
    d["nearly_by_level"] = g**2 + 1e-4 * rng.normal(size=rows)
    d["y"] = x + g % 3 + 0.1 * d["t"] + noise
    d["nearly_exact"], d["null"] = x + g + 1e-9 * noise, noise - noise.mean()
    d["null"] -= d.groupby("g", observed=True)["null"].transform("mean")
    d["w"] = rng.integers(1, 4, rows) / 3
    d["moment"] = d["t"] + rng.random(rows)
    d["barely_aliased"] = x + 7e-8 * rng.normal(size=rows)
    return d


def repeated(d, copies):
    """Each row but the first so many times, and how often that is."""
    counts = np.where(d.index == 0, 1, copies)
    rows = np.random.default_rng(0).permutation(np.repeat(d.index, counts))
    return d.loc[rows].reset_index(drop=True), counts


@pytest.fixture
def no_dummies(monkeypatch):
    def make_none():
        monkeypatch.setattr("slr.engine.solve.solve_orthogonally", None)
        monkeypatch.setattr("slr.engine.working.orthogonal_triangle", None)

    return make_none


def assert_ten_digits(formula, d, copies, weights, no_dummies, fitter=lm):
    small = lm(formula, d)
    columns = model_matrix(small)[small.coefficients.dropna().index].to_numpy().T
    large, counts = repeated(d, copies)
    exact_weights = counts * (1 if weights is None else d[weights])
    estimates, errors, scale = exact_fit(columns, d[formula.split()[0]], exact_weights)
    shrinking = np.sqrt((len(d) - len(columns)) / (len(large) - len(columns)))
    errors, scale = errors * shrinking, scale * shrinking
    no_dummies()
    fit = fitter(formula, data=large, weights=weights)
    table = summary(fit).coefficients
    assert list(table.index) == list(small.coefficients.dropna().index)
    assert (abs(table["Estimate"] - estimates) <= 1e-10 * np.maximum(abs(estimates), errors)).all()
    assert_allclose([*table["Std. Error"], sigma(fit)], [*errors, scale], rtol=1e-10)


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("formula", FORMULAS)
def test_ten_digits_with_no_dummy(formula, weights, no_dummies):
    assert_ten_digits(formula, untidy(1), 256, weights, no_dummies)


@pytest.mark.parametrize(
    "right",
    ["rare * stamp", "g * (t + I(t^2))", "C(g, contr.sum) * t", "g + t + I(t^2) + I(t^3)"],
)
def test_glm_has_ten_digits_with_no_dummy(right, no_dummies):
    assert_ten_digits(f"y ~ {right}", untidy(1), 256, "w", no_dummies, glm)


@pytest.mark.parametrize(
    "right", ["g * (t + I(t^2))", "g * poly(t, 2, raw=TRUE)", "C(g, contr.sum) * t"]
)
def test_slopes_by_level_are_not_each_weak(right, monkeypatch):
    rng = np.random.default_rng(0)
    d = {"g": pd.Categorical(rng.integers(40, size=8000)), "t": rng.integers(1995, 2020, 8000)}
    monkeypatch.setattr("slr.engine.solve.second_pass", None)
    assert not lm(f"y ~ {right}", {**d, "y": rng.normal(size=8000)}).coefficients.isna().any()


def test_a_perfect_fit_needs_no_dummy(no_dummies):
    d = repeated(untidy(2), 64)[0]
    no_dummies()
    fit = lm("by_level ~ g + x", d)
    assert_allclose(fit.coefficients, [*np.arange(8) * 3, 0], atol=1e-13)
    assert sigma(fit) < 1e-14


def test_several_responses_are_each_corrected(no_dummies):
    d = repeated(untidy(3), 64)[0].assign(twice=lambda d: 2 * d["y"])
    no_dummies()
    right = "g + t + I(t^2) + I(t^3)"
    together = lm(f"cbind(y, nearly_exact, twice) ~ {right}", d)
    for name in ("y", "nearly_exact", "twice"):
        alone = lm(f"{name} ~ {right}", d)
        assert_allclose(together.coefficients[name], alone.coefficients, rtol=1e-9)
        assert sigma(together)[name] == pytest.approx(sigma(alone), rel=1e-10)


@pytest.mark.parametrize("fitter", [lm, glm])
def test_centring_on_dask(fitter, no_dummies):
    dd = pytest.importorskip("dask.dataframe")

    def on_dask(formula, data, weights):
        data = dd.from_pandas(data, npartitions=2)
        return fitter(formula, data=data, weights=weights)

    assert_ten_digits("y ~ g * (t + I(t^2))", untidy(1), 64, "w", no_dummies, on_dask)
