"""Row numbers from slr count from 1, or raise an error where they would count otherwise."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import slr
from slr import SlrError, base, coef, lm


@pytest.fixture
def rows():
    return base.which([True, False, True])


def test_own_frames_and_vectors_read_row_numbers_as_r_does(rows):
    frame = slr.data_frame(x=[10, 20, 30])
    assert frame.iloc[rows]["x"].tolist() == frame.loc[rows, "x"].tolist() == [10, 30]
    assert frame.iloc[-rows]["x"].tolist() == frame.drop(rows)["x"].tolist() == [20]
    with pytest.raises(SlrError, match="has the label 3"):
        frame.iloc[::-1].loc[rows]
    vector = base.setNames([10, 20, 30], list("abc"))
    vector[-rows] = 0
    assert vector.tolist() == [10, 0, 30]


def test_negated_row_numbers_never_count_from_the_end(rows):
    frame = pd.DataFrame({"x": [10, 20, 30]})
    for indexer in (frame.iloc, frame["x"].iloc, frame["x"], frame["x"].to_numpy()):
        with pytest.raises(SlrError, match="excludes rows"):
            indexer[-rows]
    assert (-rows * 2).tolist() == [-2, -6]
    assert base.c(10, 20, 30)[base.c(-rows)].tolist() == [20]


def test_a_subscript_of_floats_names_the_remedy():
    with pytest.raises(SlrError, match="astype"):
        base.c(10, 20, 30)[base.c(1, 2)]


def test_negative_subset_needs_labels_that_count_from_one(mtcars):
    with pytest.raises(SlrError, match="in quotes"):
        lm("mpg ~ wt", mtcars, subset=[-17])
    fit = lm("mpg ~ wt", mtcars, subset=~mtcars.index.isin([17]))
    assert_allclose(coef(fit), [36.2436227, -5.09222947])
    assert_allclose(coef(lm("mpg ~ wt", mtcars, subset="-18")), coef(fit))
    assert_allclose(coef(lm("mpg ~ wt", slr.data("mtcars"), subset=[-18])), coef(fit))


@pytest.mark.parametrize("labels", [range(20), range(1, 21), range(40, 0, -2)])
def test_rows_out_of_the_bag_are_the_complement_of_the_resample(labels):
    def count_rows(d, i):
        drawn = set(d.loc[i, "row"])
        parts = d.loc[~d.index.isin(i)], d.drop(i), d.iloc[-i], d.loc[-i]
        return [len(drawn ^ set(part["row"])) for part in parts]

    with pytest.warns(slr.SlrWarning, match="same for every resample"):
        result = slr.boot(pd.DataFrame({"row": np.arange(20)}, labels), count_rows, R=5)
    assert (result.t == 20).all()


def test_a_factor_of_numbers_equals_those_numbers():
    frame = slr.data_frame(y=[1.0, 2, 5], g=slr.factor([1, 2.5, 1]), k=slr.factor([100_000, 2, 2]))
    for one in (frame, pd.DataFrame(frame).iloc[::-1].merge(frame[["y"]]), pd.concat([frame] * 2)):
        assert one["y"][one["g"] == 1].mean() == one["y"][one["g"] == "1"].mean() == 3
        assert set(one["y"][one["g"].isin([2.5])]) == set(one["y"][one["g"] != 1.0]) == {2}
        assert set(one.query("k == 1e5")["y"]) == {1}
    assert (slr.factor([1, 2], ordered=True) > 1).tolist() == [False, True]
    assert (slr.factor([1, 2]) == np.array([1, 1])).tolist() == [True, False]


def test_text_that_starts_with_an_equals_sign_stays_text_in_a_workbook():
    table = slr.data_frame({"=name": ["=1+1", "b"]}, row_names=["=A1", "c"])
    for one in (table, table.to_frame().head(), slr.kable(table).to_frame()):
        one.to_excel(workbook := io.BytesIO())
        cells = [cell for row in openpyxl.load_workbook(workbook).active for cell in row]
        assert {c.value for c in cells if c.data_type == "s"} >= {"=name", "=1+1", "=A1"}


def test_classes_of_results(mtcars):
    fit = lm("mpg ~ wt", mtcars)
    several = lm("cbind(mpg, hp) ~ wt", mtcars)
    results = slr.summary(fit), slr.anova(fit), slr.t_test([1, 2, 3]), several, slr.resid(fit)
    expected = ["summary.lm", "anova data.frame", "htest", "mlm lm", "numeric"]
    assert [" ".join(base.class_(result)) for result in results] == expected


def test_columns_of_result_tables_read_row_numbers_as_r_does(mtcars):
    table = slr.tidy(lm("mpg ~ wt + hp", mtcars))
    assert table["term"][base.which(table["estimate"] > 0)].tolist() == ["(Intercept)"]
    with pytest.raises(SlrError, match="from 1"):
        table["k"] = slr.data_frame(k=[10, 20, 30])["k"]


def test_row_numbers_count_from_one_after_a_selection():
    cars = slr.data("cars")
    residuals = slr.resid(lm("dist ~ speed", cars))
    rows = base.which(residuals > 30)  # R: 23 35 49
    for part in (rows[:2], rows.head(2), rows[rows < 40], base.as_vector(rows)[:2]):
        assert list(cars.iloc[part].index) == [23, 35]
        assert len(cars.iloc[-part]) == 48
    slr.set_seed(1)
    assert list(cars.iloc[slr.sample(base.seq(1, 50), 3)].index) == [4, 39, 1]
    for key in (base.c(23, 49), -base.c(23, 49), base.order(residuals)[0]):
        with pytest.raises(SlrError, match="from 1"):
            cars.iloc[key]
    assert (residuals / residuals[base.which_max(residuals)]).loc[50] == pytest.approx(
        4.268876 / 43.201285
    )
