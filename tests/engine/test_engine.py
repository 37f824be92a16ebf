"""Accuracy against exact arithmetic, agreement of the two routes, and memory."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from exact import exact_fit
from numpy.testing import assert_allclose

import slr
from slr import coef, lm, model_matrix, sigma, summary
from slr.engine.solve import solve_by_cross_products, solve_orthogonally

pytestmark = pytest.mark.filterwarnings("ignore:The fit is essentially perfect")


def hard_problem(kind, n):
    rng = np.random.default_rng(n)
    a, b, e = rng.normal(size=(3, n))
    t = np.arange(n) % 21.0
    year = 2000 + t
    return {
        "plain": ([a, b], 1 + a - b + e),
        "nearly collinear": ([a, a + 1e-5 * b], 1 + a + e),
        "nearly exact": ([a, b], 1 + a - b + 1e-11 * e),
        "sorted": ([np.sort(a) ** 3, b], np.sort(a) + b + e),
        "drifting": ([np.cumsum(a + 1) ** 2, b], np.cumsum(e) + 30 * b),
        "huge means": ([1e12 + a, -1e9 + b], 1e10 + a + b + e),
        "tiny scale": ([1e-170 * a, 1e-170 * b], 1e-170 * (1 + a + b + e)),
        "huge scale": ([1e170 * a, 1e170 * b], 1e170 * (1 + a + b + e)),
        "mixed scales": ([1e170 * a, 1e-170 * b], 1 + a + b + e),
        "timestamps": ([1.7e9 + np.arange(n) / n * 60], 5 + np.arange(n) / n + e),
        "cubic in the year": ([year, year**2, year**3], t - 0.1 * t**2 + 0.01 * t**3 + e),
        "quintic, large residuals": (
            [t**k for k in range(1, 6)],
            sum(t**k for k in range(6)) + 1e7 * e,
        ),
        "first row far out": ([np.append(1e8, a[1:]), b], 1 + a + b + e),
    }[kind]


KINDS = (
    "plain|nearly collinear|nearly exact|sorted|drifting|huge means|tiny scale|huge scale|"
    "mixed scales|timestamps|cubic in the year|quintic, large residuals|first row far out"
).split("|")


def assert_digits(fit, expected, digits):
    table = summary(fit).coefficients
    estimates, errors, scale = expected
    # A coefficient smaller than its standard error is held to the digits of that.
    assert (
        abs(table["Estimate"] - estimates) <= 10.0**-digits * np.maximum(abs(estimates), errors)
    ).all()
    assert_allclose([*table["Std. Error"], sigma(fit)], [*errors, scale], rtol=10.0**-digits)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("n", "digits"), [(63, 12), (12_000, 10)])
@pytest.mark.parametrize("kind", KINDS)
def test_digits_on_hard_problems(kind, n, digits, weighted):
    columns, y = hard_problem(kind, n)
    weights = np.arange(n) % 5 / 3 if weighted else None
    fit = lm("y ~ .", {"y": y, **{f"x{j}": c for j, c in enumerate(columns)}}, weights=weights)
    assert_digits(fit, exact_fit([np.ones(n), *columns], y, weights), digits)


def test_longley():
    d = slr.data("longley")
    columns = [np.ones(16), *(d[name] for name in d.columns[:-1])]
    assert_digits(lm("Employed ~ .", d), exact_fit(columns, d["Employed"]), 12)
    assert_allclose(
        coef(lm("Employed ~ .", pd.concat([d] * 3000))),
        exact_fit(columns, d["Employed"])[0],
        rtol=1e-10,
    )


def test_a_tenth_degree_polynomial_needs_a_smaller_tolerance():
    x = np.linspace(-8.8, -3.1, 82)
    d = {"x": x, "y": np.sin(x) + np.random.default_rng(0).normal(0, 0.003, 82)}
    assert lm("y ~ poly(x, 10, raw = TRUE)", d).rank < 11
    fit = lm("y ~ poly(x, 10, raw = TRUE)", d, tol=1e-12)
    assert_digits(fit, exact_fit(model_matrix(fit).to_numpy().T, d["y"]), 10)


@pytest.mark.parametrize("copies", [1, 2000])
@pytest.mark.parametrize("size", [1e2, 1e4, 1e6])
def test_large_residuals_do_not_cost_digits(size, copies):
    # Sixth differences are orthogonal to every quintic, so each coefficient is exactly 1.
    x, residuals = np.tile(
        [np.arange(21.0), size * np.tile([1, -6, 15, -20, 15, -6, 1], 3)], copies
    )
    fit = lm("y ~ poly(x, 5, raw = TRUE)", {"x": x, "y": sum(x**k for k in range(6)) + residuals})
    assert_allclose(coef(fit), 1, rtol=1e-12)


def test_an_exact_fit_is_exact():
    x = np.arange(21.0)
    fit = lm("y ~ poly(x, 5, raw = TRUE)", {"x": x, "y": 1 + x + x**2 + x**4 + x**5})
    assert (list(coef(fit)), sigma(fit)) == ([1, 1, 1, 0, 1, 1], 0)


@pytest.mark.parametrize("n", [50, 30_000])
def test_dependent_columns_are_found_in_order_whatever_their_means(n):
    rng = np.random.default_rng(1)
    t, x = 1.7e9 + rng.uniform(0, 1, n), rng.normal(size=n)
    d = {"y": rng.normal(size=n), "hours": t / 3600, "since": t - 1.7e9, "x": x, "tenth": x / 10}
    d |= {
        "same": np.where(x > 0, 0.1 + 0.2, 0.3),
        "none": 0 * x,
        "nearly": x + 1e-6 * rng.normal(size=n),
    }
    assert list(coef(lm("y ~ .", d)).dropna().index) == ["(Intercept)", "hours", "x", "nearly"]


def test_the_two_routes_agree_on_rank_and_digits():
    rng, fast = np.random.default_rng(5), 0
    terms = [
        "x",
        "z",
        "g",
        "h",
        "g:h",
        "g:x",
        "h:z",
        "x:z",
        "I(x + z)",
        "poly(x, 2):h",
        "wet",
        "wet:g",
        "o",
    ]
    for _ in range(60):
        n = 1500
        d = pd.DataFrame(
            {"x": rng.normal(3, 1, n), "z": rng.uniform(size=n), "wet": rng.random(n) < 0.3}
        )
        d["g"], d["h"] = (
            pd.Categorical(rng.integers(8, size=n)),
            pd.Categorical(rng.integers(7, size=n)),
        )
        d["o"] = pd.Categorical(d["g"].cat.codes // 2, ordered=True)
        d["y"] = d["x"] + d["g"].cat.codes + rng.normal(size=n)
        formula = f"y ~ {rng.integers(2)} + " + " + ".join(rng.choice(terms, 4, replace=False))
        weights = rng.integers(3, size=n) if rng.random() < 0.5 else None
        problem = lm(formula, d, subset="g != 2 | h != 3", weights=weights)._model.problem
        (safe,) = solve_orthogonally(problem)
        with np.errstate(all="ignore"):
            solutions = solve_by_cross_products(problem)
        for quick in solutions:
            fast += 1
            assert quick.triangle.kept == safe.triangle.kept, formula
            assert_allclose(quick.coefficients, safe.coefficients, rtol=1e-10, atol=1e-11)
            assert_allclose(quick.error_scales, safe.error_scales, rtol=1e-10)
            assert quick.residual_length == pytest.approx(safe.residual_length, rel=1e-10)
    assert fast > 50


@pytest.mark.parametrize("formula", ["y ~ g * year", "y ~ rare + year + I(2 * year)"])
def test_ill_conditioned_factor_models_stay_on_the_fast_route(formula):
    rng, n = np.random.default_rng(4), 15_000
    d = pd.DataFrame(
        {"g": pd.Categorical(rng.integers(7, size=n)), "year": rng.integers(2000, 2020, n)}
    )
    d["rare"] = pd.Categorical(np.where(d.index == 0, 0, rng.integers(1, 8, n)))
    d["y"] = d["year"] / 10 + rng.normal(size=n)
    fit = lm(formula, d)
    with np.errstate(all="ignore"):
        assert solve_by_cross_products(fit._model.problem)
    assert_digits(fit, exact_fit(model_matrix(fit)[fit._model.kept_names].to_numpy().T, d["y"]), 10)


def test_a_large_factor_model_gives_the_cell_means():
    rng = np.random.default_rng(2)
    d = pd.DataFrame(
        {"g": pd.Categorical(rng.integers(200, size=50_000)), "y": rng.normal(size=50_000)}
    )
    fit, groups = lm("y ~ g", d), d.groupby("g", observed=True)["y"]
    assert_allclose(slr.fitted(fit), groups.transform("mean"), atol=1e-12)
    assert_allclose(slr.hatvalues(fit), 1 / groups.transform("size"))


@pytest.mark.filterwarnings("ignore::slr.ExtrapolationWarning")
@pytest.mark.parametrize("formula", ["y ~ x", "y ~ g", "y ~ gappy + x", "y ~ x * g"])
def test_memory_is_at_most_twice_the_columns_used(formula):
    rng, n = np.random.default_rng(3), 1_000_000
    d = pd.DataFrame(
        {
            "y": rng.normal(size=n),
            "x": rng.normal(size=n),
            "g": pd.Categorical(rng.integers(40, size=n)),
        }
    )
    d["gappy"] = d["x"].where(d["x"] < 2) ** 2
    str(summary(lm(formula, d.head(30_000))))
    used = d[[name for name in d if name in formula.split()]].memory_usage(index=False).sum()
    tracemalloc.start()
    try:
        fit = lm(formula, d)
        str(summary(fit))
        assert tracemalloc.get_traced_memory()[1] <= 2 * used + 1e6
        slr.hatvalues(fit), slr.predict(fit, d)
        assert (
            tracemalloc.get_traced_memory()[1] <= used + 10 * 8 * n
        )  # the dummies would be 40 or more
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("row", [0, 300_001, 599_999])
def test_one_bad_value_is_found_anywhere_in_large_data(row):
    x, z, noise = np.random.default_rng(6).normal(size=(3, 600_000))
    d = pd.DataFrame({"y": x + noise, "x": x, "z": z})
    without = lm("y ~ x + z", d.drop(row))
    d.loc[row, "z"] = np.nan
    assert_allclose(coef(lm("y ~ x + z", d)), coef(without), rtol=1e-9)
    d.loc[row, "z"] = np.inf
    with pytest.raises(slr.SlrError, match=f"infinite in row {row}"):
        lm("y ~ x + z", d)
