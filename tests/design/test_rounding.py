"""R's rule decides the rank, unless what R would drop is far above the rounding of the data."""

import numpy as np
import pandas as pd
import pytest
from exact import exact_fit
from numpy.testing import assert_allclose

import slr
from slr import coef, fitted, lm, predict


def single(values):
    return values.astype(np.float32).astype(float)


def noisy_columns(kind, rng, n):
    """The last of these depends on the others, but for rounding."""
    a, b = rng.uniform(15, 25, (2, n))
    shares = rng.dirichlet([200, 300, 500], n).T
    seconds = 1.7e9 + rng.permutation(n) % 200
    return {
        "kelvin": [single(a), single(a + 273.15)],
        "kelvin as float32": [a.astype(np.float32), (a + 273.15).astype(np.float32)],
        "kelvin of whole degrees": [np.rint(a), single(np.rint(a) * 1.1 + 273.15)],
        "shares": list(single(shares)),
        "total of shares": [a, single(shares).sum(axis=0)],
        "large total": [a, single(1e6 * shares[0]) + single(1e6 * (1 - shares[0]))],
        "year of birth": [a, np.round(2024 - a, 4)],
        "steps": [b, np.diff(np.arange(n + 1) / 10)],
        "rounded hours": [np.round((seconds - 1.7e9) / 3600, 4), seconds],
        "rounded to whole numbers": [
            1e9 + np.rint(5e3 * a),
            np.rint(1.2 * (1e9 + np.rint(5e3 * a))),
        ],
        "total of whole shares": [a, np.rint(1e8 * shares).sum(axis=0)],
        "timestamps in float32": [a, single(1.7e9 + 100 * a)],
    }[kind]


NOISY = (
    "kelvin|kelvin as float32|kelvin of whole degrees|shares|total of shares|large total|"
    "year of birth|steps|rounded hours|timestamps in float32|rounded to whole numbers|"
    "total of whole shares"
).split("|")


@pytest.mark.parametrize("n", [30, 20_000])
@pytest.mark.parametrize("kind", NOISY)
def test_rounding_noise_gets_no_coefficient(kind, n):
    rng = np.random.default_rng(n)
    columns = {f"x{j}": column for j, column in enumerate(noisy_columns(kind, rng, n))}
    frame = pd.DataFrame({"y": rng.normal(size=n), **columns})
    fit = lm("y ~ .", frame)
    expected = exact_fit([np.ones(n), *list(columns.values())[:-1]], frame["y"])[0]
    assert_allclose(coef(fit), [*expected, np.nan], rtol=1e-7)
    assert_allclose(predict(fit, frame), fitted(fit), atol=1e-9)


def test_products_of_noise_get_none_either(d):
    d["c"], d["kelvin"] = single(d["x"]), single(d["x"] + 273.15)
    for formula in ("y ~ (c + kelvin) * z", "y ~ c + I(c^2) + c:kelvin"):
        assert np.isnan(coef(lm(formula, d)).iloc[-1])


@pytest.mark.parametrize("step", [1, 1 / 12])
@pytest.mark.parametrize("terms", ["t + I(t^2) + I(t^3)", "poly(t, 3, raw = TRUE)"])
def test_a_cubic_in_the_year_is_fitted(d, terms, step):
    d["t"] = 2000 + step * (np.arange(40) % 20 if step == 1 else 3 * np.arange(40))
    fit = lm(f"y ~ z + {terms}", d)
    assert fit.rank == 5
    assert_allclose(fitted(fit), fitted(lm("y ~ z + poly(t, 3)", d)), rtol=1e-6)
    assert list(slr.drop1(fit, "~ z")["Df"])[1:] == [1]


@pytest.mark.parametrize(
    "as_given", [lambda t: t, lambda t: t + 0.25, lambda t: pd.to_datetime(t, unit="s")]
)
def test_timestamps_over_a_short_span_are_fitted(d, as_given):
    seconds = np.arange(40) % 10
    d["t"] = as_given(1_700_000_000 + seconds)
    expected = exact_fit([np.ones(40), d["x"], seconds], d["y"])[0]
    assert_allclose(coef(lm("y ~ x + t", d)).iloc[1:], expected[1:])
