"""Results of arrays, dicts and polars frames are arrays that keep R's printout."""

import copy
import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

import slr
from slr import SlrError, base, lm, predict, resid

EXPECTED = [21.744993, 61.069080, 41.407036]  # R: predict(lm(dist ~ speed, cars)) at 10, 20, 15
NEW = {"speed": [10.0, 20, 15]}


@pytest.fixture
def fit():
    return lm("dist ~ speed", slr.data("cars"))


def test_other_libraries_take_a_prediction_by_position(fit):
    values = predict(fit, pl.DataFrame(NEW))
    assert_allclose(pl.DataFrame(NEW).with_columns(p=values)["p"], EXPECTED)
    for series in (pd.Series(values), pd.DataFrame(NEW).assign(p=values)["p"]):
        assert_allclose(
            [series.iloc[1], series[2], series[1:].iloc[1]], np.take(EXPECTED, [1, 2, 2])
        )
        assert_allclose([series.std(), series.max()], [np.std(EXPECTED, ddof=1), EXPECTED[1]])
    assert_allclose(plt.plot(NEW["speed"], values)[0].get_ydata(), EXPECTED)
    assert_allclose(np.sort(values), sorted(EXPECTED))
    with pytest.raises(TypeError):
        pd.concat([pd.DataFrame(NEW), values], axis=1)
    with pytest.raises(TypeError):
        pd.Series(NEW["speed"]).corr(values)


def test_subscripts_say_how_they_count(fit):
    values = predict(fit, NEW)
    assert_allclose([values.loc[1], values.iloc[1], values[-1]], EXPECTED)
    assert_allclose(values[base.order(values)], sorted(EXPECTED))
    assert list(values[values > 30].index) == [2, 3]
    for key in (1, np.int64(2), [1, 2]):
        with pytest.raises(SlrError, match=r"\.loc\[i\]"):
            values[key]
    values.loc[1] = 0
    values[values > 60] = 1
    assert str(values).split() == ["1", "2", "3", "0.00000", "1.00000", "41.40704"]


def test_methods_keep_the_meaning_that_pandas_gives_them():
    values = resid(lm("y ~ 1", {"y": [1, None, 2, 6]}, na_action=slr.na_exclude))
    assert_allclose([values.std(), values.sum(), values.idxmax()], [7**0.5, 0, 4], atol=1e-12)
    assert values.isna().tolist() == [False, True, False, False]
    assert values.name == "resid"


@pytest.mark.parametrize(
    "derive",
    [
        lambda x: x,
        copy.copy,
        copy.deepcopy,
        lambda x: pickle.loads(pickle.dumps(x)),
        lambda x: round(x.copy(), 2),
        lambda x: x.head(2),
        lambda x: 1 - x * 2,
        base.sqrt,
        lambda x: base.tail(x, 2),
        slr.summary,
        lambda x: slr.data_frame(p=x),
        lambda x: base.cbind(x, b=1),
    ],
)
@pytest.mark.parametrize("interval", ["none", "confidence"])
def test_it_prints_as_the_result_of_a_numbered_frame(fit, derive, interval):
    labeled, unlabeled = (
        predict(fit, new, interval=interval) for new in (slr.data_frame(NEW), NEW)
    )
    assert str(derive(unlabeled)) == str(derive(labeled))


def test_a_matrix_keeps_its_column_names(fit):
    table = predict(fit, NEW, interval="confidence")
    assert isinstance(table, np.ndarray)
    frame = pd.DataFrame(NEW, [7, 8, 9]).assign(p=table["fit"])
    frame[["fit", "lwr", "upr"]] = table
    assert_allclose(frame[["p", "fit"]].T, [EXPECTED] * 2)
    assert table.loc[2, "lwr"] == table.iloc[1, 1] == pytest.approx(55.24729)
    assert list(table.to_frame()) == ["fit", "lwr", "upr"]


def test_a_data_frame_of_unlabeled_rows_counts_from_zero(fit):
    joined = pd.concat([pd.DataFrame(NEW), slr.augment(fit, newdata=NEW)[".fitted"]], axis=1)
    assert_allclose(joined[".fitted"], EXPECTED)


def test_a_series_in_a_method_pairs_by_position():
    frame = pd.DataFrame({"y": [1.0, 2, 6, 7], "g": list("abab")})
    values = resid(lm("y ~ 1", frame.to_dict("list")))
    assert_allclose(values.groupby(frame["g"]).mean(), [-0.5, 0.5])
    assert_allclose(values.where(frame["y"] > 2), [np.nan, np.nan, 2, 3])
    assert_allclose(values[frame["y"] > 2], values[pl.Series(frame["y"] > 2)])
    assert_allclose(frame.join(values.to_frame("e"))["e"], [-3, -2, 2, 3])
    assert_allclose(values.reindex(pd.Index([4, 3, 2, 1])), [3, 2, -2, -3])
    assert (values > 0).astype(int).iloc[2] == 1
    assert frame.assign(bin=slr.cut(values, [-5, 0, 5]))["bin"].cat.codes.tolist() == [0, 0, 1, 1]
