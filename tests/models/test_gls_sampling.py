"""With dates and times, Phi is the correlation one sampling interval apart."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import slr
from slr import corAR1, gls

STEPS = np.arange(40)
FREQUENCIES = "ms s 15min h 6h D 2D W 2W SMS SME MS ME BME WOM-3FRI QS QE BQS 6MS YS YE".split()


def fit_series(times):
    """Two shuffled series with gaps, whose errors alternate in sign."""
    x = np.sin(STEPS / 3)
    y = x + (-1.0) ** STEPS * (1 + np.cos(STEPS**2)) / 2 + np.sin(STEPS**2) / 4
    frame = pd.DataFrame({"t": times, "x": x, "y": y, "g": STEPS // 20}).drop([3, 9, 10, 24])
    return gls("y ~ x", frame.sample(frac=1, random_state=0), corAR1(form="~ t | g"))


@pytest.mark.parametrize(
    "times",
    [
        *(pd.date_range("1980-01-01", periods=40, freq=frequency) for frequency in FREQUENCIES),
        *(pd.period_range("1980", periods=40, freq=frequency) for frequency in ["2h", "M", "Q"]),
        *(pd.timedelta_range(0, periods=40, freq=frequency) for frequency in ["h", "2D"]),
        pd.date_range("2021-11-06 20:00", periods=40, freq="h", tz="America/New_York"),
        pd.date_range("2021-03-13 20:00", periods=40, freq="2h", tz="America/New_York"),
        pd.date_range("2021-03-01 09:00", periods=40, freq="D", tz="America/New_York"),
        pd.date_range("2021-03-13", periods=40, freq="6h").tz_localize("America/New_York"),
        pd.date_range("2021", periods=40, freq="MS", tz="UTC").tz_convert("America/New_York"),
        pd.to_datetime(3600 * STEPS + STEPS**2 % 7, unit="s"),
    ],
)
def test_negative_correlation_at_any_frequency(times):
    fit = fit_series(times)
    # From nlme, with the step number as the time.
    assert slr.intervals(fit).corStruct.iloc[0, 1] == pytest.approx(-0.7184909648, rel=1e-5)
    assert_allclose(np.diag(slr.vcov(fit)) ** 0.5, [0.05165233152, 0.07498051718], rtol=1e-5)


def test_irregular_dates_are_counted_in_days():
    days = np.random.default_rng(0).integers(1, 6, 40).cumsum()
    assert_allclose(
        slr.vcov(fit_series(pd.to_datetime(days, unit="D"))), slr.vcov(fit_series(days))
    )


def test_even_numeric_lags_warn():
    with pytest.warns(slr.SlrWarning, match="Divide the time by 3600"):
        fit_series(3600 * STEPS)


def test_duplicate_dates_are_rejected():
    with pytest.raises(slr.SlrError, match="are equal"):
        fit_series(pd.to_datetime(STEPS // 2, unit="D"))
