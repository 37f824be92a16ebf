"""Order-dependent functions on a time index. Expected values are from R's sandwich and lmtest."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import slr
from slr import SlrError, lm

DATES = pd.date_range("1947", periods=16, freq="YS")
INDEXES = {
    "datetime": DATES,
    "time zone": DATES.tz_localize("UTC"),
    "date": pd.Index(DATES.date),
    "period": DATES.to_period("Y"),
    "timedelta": DATES - DATES[0],
    "level": pd.MultiIndex.from_arrays([["US"] * 16, DATES], names=["country", "date"]),
    "level beside row keys": pd.MultiIndex.from_arrays([range(16), DATES]),
}
FUNCTIONS = {
    "NeweyWest": (
        lambda fit, **options: np.diag(slr.NeweyWest(fit, 2, prewhite=False, **options)) ** 0.5,
        [0.50534995761, 0.00135125232],
    ),
    "dwtest": (lambda fit, **options: slr.dwtest(fit, **options).statistic, 1.61883929505),
    "bgtest": (lambda fit, **options: slr.bgtest(fit, **options).statistic, 0.401579016821),
}


@pytest.mark.parametrize("index_type", INDEXES)
@pytest.mark.parametrize("function_name", FUNCTIONS)
def test_unsorted_time_index_needs_sorting_or_order_by(function_name, index_type):
    compute, expected = FUNCTIONS[function_name]
    data = slr.data("longley").set_axis(INDEXES[index_type]).sample(frac=1, random_state=1)
    fit = lm("Employed ~ GNP", data)
    with pytest.raises(SlrError, match=f"{function_name}.*sort_index.*order_by"):
        compute(fit)
    assert_allclose(compute(fit, order_by=data.index.get_level_values(-1)), expected)
    assert_allclose(compute(lm("Employed ~ GNP", data.sort_index())), expected)


def test_panel_of_sorted_series_keeps_its_row_order():
    data = slr.data("longley").set_axis(pd.MultiIndex.from_product([["b", "a"], DATES[:8]]))
    assert_allclose(slr.dwtest(lm("Employed ~ GNP", data)).statistic, 1.61883929505)
    with pytest.raises(SlrError, match="unsorted"):
        slr.dwtest(lm("Employed ~ GNP", data.sample(frac=1, random_state=0)))
