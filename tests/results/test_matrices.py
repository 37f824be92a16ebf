"""Matrices pair by position. Expected values are R's."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import slr
from slr import SlrError, SlrWarning, base, coef, confint, lm, model_matrix
from slr.base import as_matrix, diag, matrix, solve, t


@pytest.mark.parametrize(
    "arrange",
    [
        lambda d: d,
        lambda d: pd.DataFrame(d).reset_index(drop=True).sort_values("dist"),
        lambda d: d.to_dict("list"),
    ],
)
def test_weighted_normal_equations(arrange):
    cars = arrange(slr.data("cars"))
    x, w = model_matrix("~ speed", cars), diag(1 / np.asarray(cars["speed"]))
    for transposed in (t(x), x.T):
        estimates = solve(transposed @ w @ x) @ transposed @ w @ cars["dist"]
        assert_allclose(estimates, [-12.967292381, 3.632941064])
        assert list(estimates.index) == ["(Intercept)", "speed"]


def test_residuals_and_printed_names():
    women = slr.data("women")
    fit = lm("weight ~ height", women)
    x, b = model_matrix(fit), matrix(coef(fit))
    for y in (
        as_matrix(women[["weight"]]),
        women[["weight"]],
        women["weight"],
        matrix(fit.model["weight"]),
    ):
        assert (y - x @ b).shape == (15, 1)
        assert base.sum_((y - x @ b) ** 2) == pytest.approx(30.23333333)
    assert str(solve(t(x) @ x) @ t(x) @ matrix(women["weight"])).split()[0] == "[,1]"
    assert str(x @ b - women[["weight"]]).split()[0] == "weight"


def test_names_are_carried_and_never_keys(mtcars):
    fit = lm("mpg ~ wt", mtcars)
    difference = confint(fit) - confint(fit, level=0.9)
    assert_allclose(difference["2.5 %"], [-0.647803155, -0.192896329])
    for operate in (lambda a, b: a - b, np.subtract, lambda a, b: t(a) @ b):
        with pytest.raises(SlrError, match="another order"):
            operate(confint(fit), confint(fit).iloc[::-1])
    with pytest.raises(SlrError, match="another order"):
        t(model_matrix(fit)) @ mtcars["mpg"].sort_values()
    with pytest.raises(SlrError, match="do not conform: 32 by 2 and 2 by 2"):
        model_matrix(fit) - confint(fit)
    with pytest.raises(SlrError, match="do not conform"):
        confint(fit) @ model_matrix(fit)


@pytest.mark.parametrize(
    "gather",
    [base.cbind, base.rbind, lambda *parts: base.sapply(list(parts), lambda x: x)],
)
def test_no_coefficient_goes_under_another_name_unannounced(mtcars, gather):
    with pytest.warns(SlrWarning, match="'hp' is put under the name 'wt'"):
        gather(*(coef(lm(f"mpg ~ 0 + {terms}", mtcars)) for terms in ("wt + am", "hp + vs")))
    with pytest.raises((SlrError, SlrWarning), match="qsec"):
        gather(coef(lm("mpg ~ wt + hp", mtcars)), coef(lm("mpg ~ wt + qsec", mtcars)))
    with pytest.raises(SlrError, match="order"):
        gather(coef(lm("mpg ~ wt + hp", mtcars)), coef(lm("mpg ~ hp + wt", mtcars)))


def test_arguments_with_one_value_for_each_axis(mtcars):
    assert base.apply(matrix([1, 4, 9, 16], 2), [1, 2], base.sqrt).tolist() == [[1, 3], [2, 4]]
    assert base.head(mtcars, [2, 2]).to_numpy().tolist() == [[21, 6], [21, 6]]
    shares = base.prop_table(base.table(mtcars["am"], mtcars["vs"]), [1])
    assert_allclose(shares.iloc[:, 0], [12 / 19, 6 / 13])
    assert_allclose(base.hat(mtcars.head(3)), 1)


def test_a_vector_is_a_row_or_a_column_whichever_conforms(mtcars):
    one, named = base.rep(1, 2), base.c(a=1, b=2)
    assert (one @ t(one)).tolist() == (matrix(one) @ one).tolist() == [[1, 1], [1, 1]]
    assert (named @ t(named)).loc["b"].tolist() == [2, 4]
    with pytest.raises(SlrError, match="another order"):
        coef(lm("mpg ~ wt + hp", mtcars)) @ base.c(1, hp=100, wt=3)
