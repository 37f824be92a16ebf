"""Whatever is given for each row reaches the right row, or is refused."""

import numpy as np
import pandas as pd
import pytest
from exact import exact_fit
from numpy.testing import assert_allclose

import slr
from slr import SlrError, coef, lm, nobs, predict, update

FOUR_CYLINDERS = [39.571196, -5.6470253]  # R: lm(mpg ~ wt, mtcars, cyl == 4)


def relabelled(d, rng):
    n = len(d)
    choices = [
        np.arange(n),
        np.arange(n) + 1,
        rng.permutation(n),
        rng.permutation(3 * n)[:n] + n,
        [f"r{i}" for i in rng.permutation(n)],
        np.arange(n) % (n // 2),
        pd.MultiIndex.from_product([["a", "b"], range(n // 2)]),
    ]
    return d.set_axis(choices[rng.integers(len(choices))])


def by_group(x):
    """Its rows come back in another order, as those of many pandas idioms do."""
    return pd.concat([part * 2 for _, part in x.groupby(x > 5)])


def with_weights(d, s):
    return lm("y ~ x", d, weights=s["k"])


USES = {
    "weights": lambda d, s: coef(with_weights(d, s)),
    "weights beside a dict": lambda d, s: coef(with_weights({"y": d["y"], "x": d["x"]}, s)),
    "weights in quotes": lambda d, s: coef(lm("y ~ x", d, weights="1 / w", env={"w": s["k"]})),
    "offset": lambda d, s: coef(lm("y ~ x", d, offset=s["z"])),
    "mask": lambda d, s: coef(lm("y ~ x", d, subset=s["wet"])),
    "mask in quotes": lambda d, s: coef(lm("y ~ x", d, subset="m", env={"m": s["wet"]})),
    "labels": lambda d, s: coef(lm("y ~ x", d, subset=s.index[s["wet"]])),
    "variable": lambda d, s: coef(lm("y ~ x + u", d, env={"u": s["z"]})),
    "cluster": lambda d, s: slr.vcovCL(lm("y ~ x", d), s["g"]),
    "clusters": lambda d, s: slr.vcovCL(lm("y ~ x", d), s[["g", "day"]]),
    "order": lambda d, s: slr.dwtest(lm("y ~ x", d), s["day"]).statistic,
    "variance": lambda d, s: slr.bptest(lm("y ~ x", d), "~ z", data=s).statistic,
    "augment": lambda d, s: slr.augment(lm("y ~ x", d), s)[["y", ".resid"]],
    "augment with fresh labels": lambda d, s: slr.augment(lm("y ~ x", d), s.reset_index(drop=True))[
        ["y", ".resid"]
    ],
    "labels in quotes": lambda d, s: coef(lm("y ~ x", d, "i", env={"i": s.index[s["wet"]]})),
    "new weights": lambda d, s: predict(lm("y ~ x", d), d, interval="pred", weights=s["k"]),
    "update of the weights": lambda d, s: coef(update(lm("y ~ x", d), weights=s["k"])),
    "update of the data": lambda d, s: coef(update(with_weights(d, d), data=s)),
    "update to fresh labels": lambda d, s: coef(
        update(with_weights(d, d), data=s.reset_index(drop=True))
    ),
    "update with arrays": lambda d, s: coef(update(lm("y ~ x", d, weights=[*d["k"]]), data=s)),
    "update with labels": lambda d, s: coef(update(lm("y ~ x", d, d.index[d["wet"]]), data=s)),
    "function": lambda d, s: coef(lm("y ~ by_group(x)", s)),
}


@pytest.mark.parametrize("use", USES)
def test_any_index_in_any_order_gives_the_same_or_a_refusal(d, use):
    d.loc[[4, 17], "x"] = np.nan if use != "function" else 1
    expected, rng, answered = np.asarray(USES[use](d, d)), np.random.default_rng(3), 0
    for _ in range(30):
        frame = relabelled(d, rng)
        other = frame.iloc[rng.permutation(len(d))] if rng.random() < 0.7 else frame
        try:
            result = USES[use](frame, other)
        except SlrError:
            continue
        assert_allclose(np.asarray(result), expected, rtol=1e-8)
        answered += 1
    assert answered > 2


def test_a_filtered_frame_takes_its_weights_from_a_longer_series(d):
    part = d[d["wet"]]
    expected = exact_fit([np.ones(len(part)), part["x"]], part["y"], part["k"])[0]
    assert_allclose(coef(lm("y ~ x", part, weights=d["k"])), expected)
    assert_allclose(coef(update(with_weights(d, d), data=part)), expected)
    with pytest.raises(SlrError, match="Pass weights= to update"):
        update(with_weights(d, d), data=part.reset_index(drop=True))


def test_weights_stay_in_place_when_only_labels_or_values_change(d):
    d = d.sample(frac=1, random_state=2)
    fit = with_weights(d, d)
    assert_allclose(coef(update(fit, data=d.reset_index(drop=True))), coef(fit))
    assert_allclose(coef(update(fit, data=d.assign(y=2 * d["y"]))), 2 * coef(fit))


def test_bare_row_numbers_are_refused_with_a_cure_for_each_way_of_counting(mtcars):
    rows = np.flatnonzero(mtcars["cyl"] == 4)
    for given in (rows, list(rows), pd.Series(rows), range(1, 9), slr.sample(32, 9) - 1):
        with pytest.raises(SlrError, match=r"in quotes.*d\.index\[rows\]"):
            lm("mpg ~ wt", mtcars, subset=given)
    for given in (mtcars.index[rows], "rows + 1", mtcars["cyl"] == 4):
        assert_allclose(coef(lm("mpg ~ wt", mtcars, subset=given)), FOUR_CYLINDERS, rtol=1e-7)


def test_row_numbers_from_sample_count_from_1(mtcars):
    for x in (32, range(1, 33)):
        slr.set_seed(1)
        train = slr.sample(x, 4)  # R: 25 4 7 1
        assert list(slr.resid(lm("mpg ~ wt", mtcars, subset=train)).index) == [24, 3, 6, 0]
        assert nobs(lm("mpg ~ wt", mtcars, subset=-train)) == 28


@pytest.mark.parametrize(
    "double", [lambda x: pd.Series(2 * x.to_numpy()), lambda x: 2 * x.sort_index(), by_group]
)
def test_a_function_may_number_or_order_its_result_afresh(d, double):
    expected = exact_fit([np.ones(40), 2 * d["x"]], d["y"])[0]
    assert_allclose(coef(lm("y ~ double(x)", d.sample(frac=1, random_state=1))), expected)


def test_a_function_that_looks_at_other_rows_cannot_predict(mtcars):
    def fill(x):
        return x.fillna(x.mean())

    fit = lm("mpg ~ fill(wt)", mtcars)
    assert_allclose(predict(fit, {"wt": [2, 3]}), [26.596183, 21.251711], rtol=1e-7)
    with pytest.raises(SlrError, match="depends on other rows"):
        predict(fit, {"wt": [2, np.nan, 3]})


def test_a_prediction_interval_takes_the_weights_from_the_fits_expression():
    cars, new = slr.data("cars"), {"speed": [10]}
    # R: predict(fit, data.frame(speed = 10), interval = "prediction", weights = 1 / 10)
    table = predict(lm("dist ~ speed", cars, weights="1 / speed"), new, interval="prediction")
    assert_allclose(table, [[23.362118, -1.2797098, 48.003946]], rtol=1e-6)
    with pytest.raises(SlrError, match="needs the weights of the new rows"):
        predict(lm("dist ~ speed", cars, weights=1 / cars["speed"]), new, interval="prediction")
