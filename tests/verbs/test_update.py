"""update() reads what the call names now, and refuses if that is no longer what the fit read."""

import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from exact import exact_fit
from numpy.testing import assert_allclose

import slr
from slr import SlrError, coef, lm, nobs, update

WITH_QSEC = [19.746223, -5.047982, 0.92919798]  # R: lm(mpg ~ wt + qsec, mtcars)
k = 1  # a global that must never stand in for a function's k


def test_a_frame_that_gained_a_column_is_used(mtcars):
    held = SimpleNamespace(frame=mtcars)
    fits = lm("mpg ~ wt", mtcars), lm("mpg ~ wt", held.frame)
    held.frame = mtcars = mtcars.assign(z=mtcars["qsec"])
    for fit in fits:
        assert_allclose(coef(update(fit, ". ~ . + z")), WITH_QSEC, rtol=1e-7)
        assert list(slr.add1(fit, "~ . + z").index) == ["<none>", "z"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda d: d[d["cyl"] > 4], "its rows"),
        (lambda d: d.sort_values("hp"), "its rows"),
        (lambda d: d.sort_values("hp", ignore_index=True), "'mpg', 'wt'"),
        (lambda d: d.assign(wt=2 * d["wt"]), "'wt'"),
        (lambda d: d.drop(columns="wt"), "'wt'"),
    ],
)
def test_changed_data_is_refused_with_a_cure_for_old_and_new(mtcars, change, cause):
    fit, in_expression = lm("mpg ~ wt", mtcars), lm("mpg ~ wt", mtcars.dropna())
    mtcars = change(mtcars)
    with pytest.raises(SlrError, match=f"{cause}.*data=fit.data.*data=mtcars"):
        update(fit, ". ~ . + qsec")
    with pytest.raises(SlrError, match="'mtcars'"):
        update(in_expression, ". ~ . + qsec")
    assert_allclose(coef(update(fit, ". ~ . + qsec", data=fit.data)), WITH_QSEC, rtol=1e-7)
    assert nobs(update(fit, ". ~ hp", data=mtcars)) == len(mtcars)
    # These stay on the fit's own rows.
    assert_allclose(coef(slr.step(fit, "~ . + qsec", trace=0)), WITH_QSEC, rtol=1e-7)


def test_a_change_in_place(d):
    fit = lm("y ~ x + z", d)
    d["z"] = 2 * d["z"]
    assert update(fit, ". ~ . - z").rank == 2  # z is not needed
    with pytest.raises(SlrError, match="has changed since the fit"):
        update(fit)
    with pytest.raises(SlrError, match="'k' may not line up"):
        slr.add1(fit, "~ . + k")
    assert_allclose(coef(update(fit, data=fit.data)), coef(fit))
    assert_allclose(coef(update(fit, data=d)), coef(fit) * [1, 1, 0.5])


def test_changed_variables_and_weights_are_refused(d):
    degree, w = 2, d["k"].to_numpy()
    fit = lm("y ~ poly(x, degree)", d, weights=w)
    degree = 3
    with pytest.raises(SlrError, match="'degree' has changed"):
        update(fit, data=d)
    assert update(fit, env={"degree": degree}).rank == update(fit, ". ~ poly(x, degree)").rank == 4
    w = 1 / w
    with pytest.raises(SlrError, match="w has changed"):
        update(fit, ". ~ x")
    expected = exact_fit([np.ones(40), d["x"]], d["y"], w)[0]
    assert_allclose(coef(update(fit, ". ~ x", weights=w)), expected)


def test_what_is_named_again_is_read_again(d):
    fit = expected = lm("y ~ x", d)
    for _ in range(3):
        fit = update(fit, weights="1 / fitted(fit)^2")
        expected = lm("y ~ x", d, weights=1 / slr.fitted(expected) ** 2)
    assert_allclose(coef(fit), coef(expected))


def fit_inside(frame, k):
    return lm("mpg ~ I(wt^k)", frame)


def deferred(frame, k):
    return lambda: lm("mpg ~ I(wt^k)", frame)


def test_no_global_stands_in_for_a_variable_of_a_function_that_has_returned(mtcars):
    squared = [28.05106, -0.70582753]  # R: lm(mpg ~ I(wt^2), mtcars)
    assert_allclose(coef(update(fit_inside(mtcars, 2))), squared, rtol=1e-6)
    with pytest.raises(SlrError, match="'k' has changed"):
        update(fit_inside(mtcars, 2), ". ~ . + I(hp^k)")
    with pytest.raises(SlrError, match=r"'k' may belong to an enclosing function.*env="):
        deferred(mtcars, 2)()


def test_rows_come_back_and_arguments_can_be_removed():
    fit = lm("Ozone ~ Solar.R + Wind", slr.data("airquality"), weights="Temp")
    smaller = update(fit, ". ~ . - Solar.R", weights=None)
    assert nobs(smaller) == 116
    assert str(smaller.call) == "lm(formula = Ozone ~ Wind, data = airquality)"


def test_a_pickle_leaves_out_a_removed_column(mtcars):
    frame = mtcars[["mpg", "wt", "qsec"]].assign(id=[f"secret-{i}" for i in range(32)])
    stored = pickle.dumps(lm("mpg ~ . - id", frame))
    assert b"secret" not in stored
    fit = pickle.loads(stored)
    assert list(slr.model_frame(fit)) == ["mpg", "wt", "qsec"]
    assert_allclose(coef(slr.step(fit, trace=0)), WITH_QSEC, rtol=1e-7)
    assert_allclose(slr.predict(fit, mtcars), slr.fitted(fit))
