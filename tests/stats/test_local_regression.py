"""loess() against R. record_local_regression.R records the expected values."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from slr import ExtrapolationWarning, data, fitted, loess, predict, summary

RECORDS = Path(__file__).with_name("local_regression.jsonl").read_text().splitlines()


def simulate_data(row_count, predictor_count, has_ties):
    squares, j = np.arange(1, row_count + 1) ** 2, np.arange(1, predictor_count + 1)
    x = j * np.sin(np.outer(squares, np.sqrt(j)))
    x = np.round(8 * x) if has_ties else x
    return pd.DataFrame(x).add_prefix("x").assign(y=np.sin(2 * x[:, 0]) + np.cos(squares * 7) ** 5)


@pytest.mark.parametrize("case", [json.loads(record) for record in RECORDS])
def test_statistics_and_predictions_match_r(case):
    frame = simulate_data(case["row_count"], case["predictor_count"], case["has_ties"])
    weights = 1 + case["has_weights"] * (np.arange(1, len(frame) + 1) % 4)
    fit = loess("y ~ .", frame, weights, **case["options"])
    prediction = predict(fit, 0.61 * frame[:3] + 0.37 * frame[3:6].to_numpy(), se=True)
    statistics = [fit.enp, fit.s, fit.one_delta, fit.two_delta, fit.trace_hat]
    actual = [*statistics, *prediction["fit"], *prediction["se.fit"]]
    assert_allclose(actual, case["expected"], rtol=1e-7)


def test_trace_is_exact_for_many_rows():
    squares = np.arange(1, 40_001) ** 2
    x = np.sin(squares)
    fit = loess("y ~ x", {"x": x, "y": x**3 + np.cos(7 * squares)})
    assert_allclose(
        [fit.trace_hat, fit.enp, fit.s], [4.2403809132, 3.9297627422, 0.7091226536], rtol=1e-7
    )


def test_approximate_trace_rounds_as_in_r():
    fit = loess("dist ~ speed", data("cars"), trace_hat="approximate")
    assert "Trace of smoother matrix: 4.4  (approximate)" in str(summary(fit))


@pytest.mark.parametrize("surface", ["interpolate", "direct"])
@pytest.mark.parametrize("scale", [1e-200, 1e200])
@pytest.mark.parametrize("formula", ["mpg ~ wt", "mpg ~ wt + qsec"])
def test_fit_is_scale_equivariant(mtcars, formula, scale, surface):
    expected = loess(formula, mtcars, surface=surface)
    actual = loess(formula, mtcars * scale, surface=surface)
    assert_allclose(fitted(actual) / scale, fitted(expected))
    assert actual.s / scale == pytest.approx(expected.s)


def test_out_of_range_rows_warn_with_their_count(mtcars):
    fit = loess("mpg ~ wt", mtcars.iloc[:16])
    with pytest.warns(ExtrapolationWarning, match=r'6 rows.*loess_control\(surface="direct"\)'):
        assert np.isnan(np.asarray(predict(fit, mtcars.iloc[16:]))).sum() == 6


@pytest.mark.filterwarnings("error")
def test_missing_values_and_direct_surfaces_do_not_warn(mtcars):
    assert np.isnan(predict(loess("mpg ~ wt", mtcars), [np.nan]).item())
    direct = loess("I(wt^2) ~ wt", mtcars, surface="direct")
    assert predict(direct, 10).item() == pytest.approx(100)
    assert np.isnan(predict(direct, [np.nan], se=True)["se.fit"].item())
