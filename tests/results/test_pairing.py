"""Results meet pandas objects row for row, or refuse to."""

import copy
import operator
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

import slr
import slr.base
from slr import SlrError, data_frame, fitted, lm, predict, resid

AT_2_3_4 = [26.596183, 21.251711, 15.907240]  # R: predict(lm(mpg ~ wt, mtcars), wt = 2:4)
INDEXES = {
    "from 0": [0, 1, 2],
    "from 1": [1, 2, 3],
    "shuffled": [2, 0, 1],
    "shuffled from 1": [3, 1, 2],
    "filtered": [3, 7, 9],
    "named": list("abc"),
    "repeated": [0, 0, 1],
}


def assigned(frame, values):
    frame["p"] = values
    return frame["p"]


def located(frame, values):
    frame.loc[:, "p"] = values
    return frame["p"]


def overwritten(frame, values):
    frame = frame.assign(text="a", p=0.0)  # columns of several types take another path in pandas
    return located(frame, values)


MEETINGS = {
    "loc among other types": overwritten,
    "setitem": assigned,
    "loc": located,
    "assign": lambda frame, values: frame.assign(p=values)["p"],
    "left": lambda frame, values: values + frame["zero"],
    "right": lambda frame, values: frame["zero"] + values,
    "ufunc": lambda frame, values: np.add(frame["zero"], values),
    "method": lambda frame, values: frame["zero"].add(values),
    "in place": lambda frame, values: operator.iadd(frame["zero"], values),
    "constructor": lambda frame, values: pd.DataFrame({"zero": frame["zero"], "p": values})["p"],
}


@pytest.mark.parametrize("meeting", MEETINGS)
@pytest.mark.parametrize("index", INDEXES)
@pytest.mark.parametrize("kind", [dict, pl.DataFrame])
def test_rows_that_never_had_labels_pair_by_position(mtcars, meeting, index, kind):
    frame = pd.DataFrame({"zero": 0.0}, INDEXES[index])
    values = predict(lm("mpg ~ wt", mtcars), kind({"wt": [2.0, 3, 4]}))
    result = MEETINGS[meeting](frame, values)
    assert list(result.index) == INDEXES[index]
    assert_allclose(result, AT_2_3_4, rtol=1e-7)


@pytest.mark.parametrize("meeting", MEETINGS)
def test_unlabeled_rows_dropped_as_missing_need_na_exclude(meeting):
    data, frame = {"y": [1.0, np.nan, 2, 6]}, pd.DataFrame({"zero": 0.0}, [3, 1, 0, 2])
    values = resid(lm("y ~ 1", data, na_action=slr.na_exclude))
    for one in (values, pickle.loads(pickle.dumps(values))):
        assert_allclose(MEETINGS[meeting](frame.copy(), one), [-2, np.nan, -1, 3])
    with pytest.raises(ValueError, match=r"(?i)length|shape|equal len"):
        MEETINGS[meeting](frame.copy(), resid(lm("y ~ 1", data)))


@pytest.mark.parametrize("first", [0, 1, 3])
def test_predictions_go_into_the_rows_of_a_mask(mtcars, first):
    fit, mask = lm("mpg ~ wt", mtcars), mtcars.index.isin(range(first, first + 3))
    mtcars.loc[mask, "p"] = predict(fit, {"wt": [2, 3, 4]})
    assert_allclose(mtcars["p"][mask], AT_2_3_4, rtol=1e-7)
    with pytest.raises(ValueError, match="equal len"):
        mtcars.loc[mask, "p"] = predict(fit, mtcars.to_dict("list"))


def test_the_numbers_of_a_new_frame_are_not_taken_for_the_labels_of_another():
    cars = slr.data("cars").sort_values("dist", ascending=False)
    fit, new = lm("dist ~ speed", cars), data_frame(speed=cars["speed"].to_numpy())
    for values in (predict(fit, new), predict(fit, data_frame(speed=cars["speed"].to_numpy()))):
        assert_allclose(new.assign(p=values)["p"], fitted(fit))
        with pytest.raises(TypeError, match="undo the new order"):
            cars["p"] = values


def test_labelled_rows_pair_by_label(mtcars):
    fit = lm("mpg ~ wt", mtcars[mtcars["cyl"] > 4].sample(frac=1, random_state=1))
    mtcars["total"] = fitted(fit) + resid(fit)
    assert_allclose(mtcars["total"], mtcars["mpg"].where(mtcars["cyl"] > 4))


def test_a_test_error():
    cars = slr.data("cars")
    fit, test = lm("dist ~ speed", cars), cars.loc[[3, 1, 40, 50]]
    for new in (data_frame(speed=test["speed"]), {"speed": test["speed"].to_numpy()}):
        assert np.mean((predict(fit, new) - test["dist"]) ** 2) == pytest.approx(59.804607)


def test_single_values_are_plain_numbers(mtcars):
    low, high = (slr.quantile(mtcars["mpg"], p) for p in (0.25, 0.75))
    assert_allclose(high - low, [7.375])
    assert (mtcars["mpg"] > high).sum() == 7
    fit = lm("mpg ~ wt", mtcars)
    gains = predict(fit, {"wt": [2, 3, 4]}) - predict(fit, {"wt": 2})
    assert_allclose(gains, np.subtract(AT_2_3_4, AT_2_3_4[0]), atol=1e-5)
    mtcars["p"] = predict(fit, data_frame(wt=3))
    assert_allclose(mtcars["p"], AT_2_3_4[1], rtol=1e-7)


def test_lagged_residuals_pair_by_position_or_not_at_all():
    r = resid(lm("dist ~ speed", slr.data("cars")))
    with pytest.raises(SlrError, match="other labels"):
        r.iloc[1:] - r.iloc[:-1]
    r = resid(lm("dist ~ speed", slr.data("cars").to_dict("list")))
    assert ((r.iloc[1:] - r.iloc[:-1]) ** 2).sum() / (r**2).sum() == pytest.approx(1.6762253)


def test_data_frame_keeps_the_labels_that_its_series_share():
    a, b = pd.Series([1, 2], [7, 5]), pd.Series([3, 4], [7, 5])
    assert list(data_frame(a=a, b=b, c=[0, 0]).index) == [7, 5]
    assert list(data_frame(a.to_frame("a.b"), c=1).index) == [7, 5]
    assert list(data_frame(a=a, b=b.set_axis([1, 9])).index) == [1, 2]
    with pytest.raises(SlrError, match="another order"):
        data_frame(a=a, b=b.iloc[::-1])


@pytest.mark.parametrize(
    "verb", [slr.cor, slr.cov, slr.cor_test, slr.plot, lambda x, y: slr.t_test(x, y, paired=True)]
)
def test_two_vectors_in_different_orders_are_refused(mtcars, verb):
    with pytest.raises(SlrError, match="another order"):
        verb(mtcars["wt"], mtcars["mpg"].sort_values())


def test_rounded_p_values_are_not_printed_as_tiny(mtcars):
    fit = lm("mpg ~ wt + qsec", mtcars)
    for table in (
        slr.anova(fit),
        slr.coeftest(fit),
        slr.summary(slr.aov("mpg ~ wt + qsec", mtcars)),
    ):
        assert "***" in str(table.iloc[:2])
        assert "e-16" not in str(table.round(2))
        assert "***" not in str(table.round(2))


def test_results_share_no_index_with_the_data_or_each_other(mtcars):
    fit = lm("mpg ~ wt + hp", mtcars)
    verbs = [resid, fitted, slr.coef, slr.hatvalues, slr.model_frame, slr.model_matrix, slr.augment]
    for verb in [*verbs, slr.simulate, slr.vcov, lambda fit: predict(fit, mtcars)]:
        verb(fit).index.name = "row"
        assert mtcars.index.name is verb(fit).index.name is None
    fit.terms.term_labels.sort()
    assert lm("mpg ~ wt + hp", mtcars).terms.term_labels == ["wt", "hp"]


def test_a_single_value_combines_with_an_array(mtcars):
    assert_allclose(slr.quantile(mtcars["mpg"], 0.5) + np.array([-1, 1]), [18.2, 20.2])


def test_levels_as_text_pair_with_the_same_levels_as_numbers(mtcars):
    groups = mtcars.groupby("cyl")[["mpg"]].mean()
    groups["mean"] = slr.base.tapply(mtcars["mpg"], mtcars["cyl"], slr.base.mean)
    assert_allclose(groups["mean"], [26.6636364, 19.7428571, 15.1])
    with pytest.raises(SlrError, match="'4', '6', '8' and the other 8, 4, 6"):
        slr.base.table(mtcars["cyl"]) / mtcars["cyl"].value_counts()


def test_a_copy_prints_as_the_original(mtcars):
    results = (
        slr.summary(mtcars["mpg"]),
        slr.model_matrix("~ wt", mtcars),
        resid(slr.gls("mpg ~ wt", mtcars)),
    )
    for result in results:
        assert str(copy.deepcopy(result)) == str(result.copy()) == str(result)
