"""Input that R or pandas would take in an unintended way gives the right value or an error."""

import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

import slr
from slr import SlrError
from slr.readers.workbooks import read_workbook


@pytest.mark.parametrize("values", [["", "no", "yes"], ["no", "Yes", "no"]])
def test_a_first_level_that_cannot_mean_failure_is_refused(values):
    with pytest.raises(SlrError, match="would count as failure"):
        slr.glm("y ~ 1", slr.binomial, {"y": pd.Categorical(values)})


def test_order_by_takes_text_only_as_iso_dates(d):
    fit = slr.lm("y ~ x", d)
    expected = slr.dwtest(fit, d["day"]).statistic
    assert float(slr.dwtest(fit, d["day"].astype(str)).statistic) == float(expected)
    with pytest.raises(SlrError, match="alphabetically"):
        slr.dwtest(fit, d["day"].dt.strftime("%d.%m.%Y"))


def test_daily_local_times_stored_in_utc_are_regular():
    times = pd.date_range("2020-03-01 09:00", periods=48, freq="D", tz="Europe/London")
    y = np.diff(np.random.default_rng(0).normal(size=49))
    fits = [
        slr.gls("y ~ 1", {"y": y, "t": t}, slr.corAR1(form="~ t"))
        for t in (times.tz_convert("UTC"), np.arange(48))
    ]
    assert slr.logLik(fits[0]) == pytest.approx(slr.logLik(fits[1]))


def test_tukey_warns_of_differences_that_cannot_be_estimated():
    fit = slr.aov("body_mass_g ~ species * island", slr.data("penguins"))
    with pytest.warns(slr.SlrWarning, match="without the interaction"):
        slr.TukeyHSD(fit, "species")


def test_subtotals_are_not_read_as_data():
    with pytest.raises(SlrError, match=r"Line 4 .*delete the totals"):
        slr.read_csv(text="g,y\na,2\na,4\nSubtotal,6\nb,1\nb,5\nSubtotal,6\nTotal,12\n")


def test_times_in_a_workbook_are_seconds(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["t", "y"], [datetime.time(1, 30), 1], [datetime.timedelta(hours=30), 2]):
        workbook.active.append(row)
    workbook.save(tmp_path / "times.xlsx")
    assert read_workbook(str(tmp_path / "times.xlsx"))["t"].tolist() == [5400, 108_000]
