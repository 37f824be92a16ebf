"""regsubsets() and lm_ridge() from the pandas side, where R is wrong, and what they refuse."""

import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import slr
from slr import SlrError, SlrWarning, coef, lm, lm_ridge, regsubsets, summary
from slr.base import which_max


@pytest.fixture
def mtcars():
    return slr.data("mtcars")


def noise(rows, width):
    values = np.random.default_rng(0).normal(size=(rows, width + 1))
    return values[:, 1:], values[:, 0]


def test_the_call_prints_as_it_was_written(mtcars):
    search = regsubsets("mpg ~ wt + hp + qsec + drat", mtcars, subset="cyl > 4")
    assert str(summary(search)).splitlines()[:4] == [
        "Subset selection object",
        "Call: regsubsets.formula(mpg ~ wt + hp + qsec + drat, mtcars, subset = cyl > ",
        "    4)",
        "4 Variables  (and intercept)",
    ]


def test_validation_by_model_matrix_and_by_predict(mtcars):
    train, test = mtcars.iloc[::2], mtcars.iloc[1::2]
    search = pickle.loads(pickle.dumps(regsubsets("mpg ~ wt + hp + factor(cyl)", train)))
    best = which_max(summary(search).adjr2)
    estimates = coef(search, id=best)
    by_hand = (
        slr.model_matrix("mpg ~ wt + hp + factor(cyl)", test)[slr.names(estimates)] @ estimates
    )
    predicted = slr.predict(search, test, id=best)
    assert list(predicted.index) == list(test.index)
    assert predicted.to_numpy() == pytest.approx(by_hand.to_numpy())


def test_x_and_y_in_different_orders_are_refused(mtcars):
    with pytest.raises(SlrError, match="another order"):
        regsubsets(mtcars[["wt", "hp"]], mtcars["mpg"].sort_values())


def test_dependent_columns_never_meet(mtcars):
    with pytest.warns(SlrWarning, match="depend on earlier"):
        search = regsubsets("mpg ~ wt + I(2 * wt) + hp + qsec + I(0 * wt + 0.1)", mtcars)
    assert list(coef(search, 2).index) == ["(Intercept)", "wt", "hp"]
    assert summary(search).cp[-1] == pytest.approx(4)


def test_cp_uses_the_whole_models_variance_with_columns_forced_out(mtcars):
    best = summary(regsubsets("mpg ~ wt + hp + qsec", mtcars, force_out="hp"))
    variance = slr.sigma(lm("mpg ~ wt + hp + qsec", mtcars)) ** 2
    assert best.cp[0] == pytest.approx(best.rss[0] / variance - 32 + 4)
    assert "hp       FALSE       TRUE" in str(best)


def test_a_formula_without_intercept_keeps_its_first_column(mtcars):
    assert list(regsubsets("mpg ~ wt + hp - 1", mtcars).xnames) == ["wt", "hp"]


def test_rows_of_weight_zero_are_absent(mtcars):
    weighted = regsubsets("mpg ~ wt + hp", mtcars, weights="am")
    picked = regsubsets("mpg ~ wt + hp", mtcars, subset="am == 1")
    assert list(summary(weighted).bic) == pytest.approx(list(summary(picked).bic))


def test_forward_with_more_columns_than_rows():
    x, y = noise(12, 60)
    best = summary(regsubsets(x, y + 9 * x[:, 50], method="forward", nvmax=40))
    assert len(best.rss) == 11
    assert best.which["51"].all()
    assert np.isnan(best.cp).all()
    with pytest.raises(SlrError, match='method="forward"'):
        regsubsets(x, y, method="backward")


def test_a_hopeless_search_is_refused():
    with pytest.raises(SlrError, match="smaller nvmax"):
        regsubsets(*noise(200, 100), nvmax=50)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "seqrep"}, "not supported"),
        ({"force_in": 0}, "positions from 1"),
        ({"force_in": [True]}, "positions from 1"),
        ({"force_in": "wtt"}, "Did you mean 'wt'"),
        ({"force_in": 1, "force_out": "cyl"}, "both in and out"),
        ({"force_in": [1, 2], "nvmax": 2}, "Raise nvmax"),
        ({"nbest": 0}, "1 or more"),
    ],
)
def test_refusals(mtcars, options, message):
    with pytest.raises(SlrError, match=message):
        regsubsets("mpg ~ .", mtcars, **options)


@pytest.mark.parametrize("number", [None, 0, 9, 1.5, "wt"])
def test_id_counts_from_one(mtcars, number):
    with pytest.raises(SlrError, match="from 1 to 8"):
        coef(regsubsets("mpg ~ .", mtcars), number)


def test_plots(mtcars):
    ax = slr.plot(regsubsets("mpg ~ .", mtcars, nvmax=3), scale="Cp")
    assert [label.get_text() for label in ax.get_yticklabels()] == ["12", "1.2", "0.1"]
    fit = lm_ridge("mpg ~ wt + hp", mtcars, lambda_=[0, 1, 2])
    assert list(slr.plot(fit).lines[1].get_ydata()) == list(fit.coef.loc["hp"])
    plt.close("all")


def test_ridge_at_zero_is_the_limit_if_columns_depend(mtcars):
    fit = lm_ridge("mpg ~ wt + I(2 * wt)", mtcars, lambda_=[0, 1e-9])
    estimates = coef(pickle.loads(pickle.dumps(fit))).to_numpy()
    assert estimates[0] == pytest.approx(estimates[1])


def test_ridge_refusals(mtcars):
    with pytest.raises(SlrError, match="0 or more"):
        lm_ridge("mpg ~ wt", mtcars, lambda_=-1)
    with pytest.raises(SlrError, match="Leave out 'one'"):
        lm_ridge("mpg ~ wt + one", mtcars.assign(one=0.1))
    with pytest.raises(SlrError, match="column of numbers"):
        lm_ridge("g ~ x", pd.DataFrame({"g": list("abab"), "x": range(4)}))


def test_no_nvmax_means_every_size():
    search = slr.regsubsets("mpg ~ .", slr.data("mtcars"), nvmax=None)
    assert list(slr.summary(search).which.index) == list(range(1, 11))
