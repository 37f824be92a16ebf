"""cv_glm() and boot() on pandas' side, and where R is wrong. The transcripts hold R's numbers."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest

import slr
from slr import SlrError, SlrWarning, boot, boot_ci, coef, cv_glm, glm, lm, predict, set_seed
from slr.inference.resampling import repeating
from slr.inference.resampling.held_out import HeldOut


@pytest.fixture
def d():
    random = np.random.default_rng(1)
    x, z = random.normal(size=(2, 18))
    y = x + random.normal(size=18)
    return pd.DataFrame({"x": x, "z": z, "y": y, "g": [*"abc"] * 6, "w": random.uniform(1, 3, 18)})


def by_hand(formula, d, **more):
    """Both estimates of leave-one-out, from their definitions."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        fits = [lm(formula, d.drop(label), **more) for label in d.index]
        errors = np.square([d["y"].to_numpy() - predict(fit, d).to_numpy() for fit in fits])
    raw = errors.diagonal().mean()
    return [raw, raw + np.mean(slr.resid(lm(formula, d, **more)) ** 2) - errors.mean()]


@pytest.mark.parametrize(
    ("right", "is_one_fit"),
    [
        ("poly(x, 2) * g + scale(z)", True),
        ("0 + log(w) + factor(g) + offset(z)", True),
        ("1", True),
        ("0", True),
        ("0 + scale(x)", False),
        ("poly(x, 2):z", False),
        ("ns(x, 3)", False),
        ("bs(x, knots=median(x)) + offset(z)", False),
        ("I((x - mean(x))^2)", False),
        ("I(x > median(x))", False),
    ],
)
def test_leave_one_out_is_exact(d, right, is_one_fit):
    fit = lm(f"y ~ {right}", d, weights="w")
    assert HeldOut(fit).is_linear == is_one_fit
    expected = by_hand(f"y ~ {right}", d, weights="w")
    assert np.allclose(cv_glm(d, fit).delta, expected, 1e-9)
    assert np.allclose(cv_glm(d, fit, lambda y, p: np.mean((y - p) ** 2)).delta, expected, 1e-9)


def test_a_leverage_near_one_keeps_its_digits(d):
    d.loc[3, "x"] = 1e7
    assert np.allclose(cv_glm(d, lm("y ~ x", d)).delta[0], by_hand("y ~ x", d)[0], 1e-9)


@pytest.mark.parametrize("formula", ["y ~ x + g", "y ~ ns(x, 2)"])
def test_only_the_rows_of_the_fit_take_part_in_the_order_of_data(d, formula):
    def delta(data, fit):
        set_seed(1)
        return cv_glm(data, fit, K=3).delta[0]

    d.loc[[2, 9], "y"] = np.nan
    fit = glm(formula, data=d, subset=d.index != 5, weights=d["w"], na_action="na.exclude")
    shuffled = d.sample(frac=1, random_state=1)
    for data in (d, shuffled):
        used = data.drop([2, 5, 9])
        expected = delta(used, glm(formula, data=used, weights="w"))
        assert np.allclose([delta(data, fit), delta(used, fit)], expected)


def test_cv_refusals(d):
    fit = lm("y ~ x", d)
    lone = d.assign(g=["d", *d["g"][1:]], z=np.eye(18)[4], b=d["y"] > 0)
    for arguments, message in [
        ((d.head(9), fit), "data has 9 rows"),
        ((d[::-1].reset_index(drop=True), fit), "not as it was in the fit"),
        ((d[["x"]], fit), "no column 'y'"),
        ((d, fit, 5), "Name K="),
        ((d, fit, None, 19), "K must be from 2"),
        ((d, fit, lambda y, p: y - p), "one number"),
        ((lone, lm("y ~ g", lone)), "No row is left where g is 'd'"),
        ((lone, lm("y ~ z", lone)), "do not determine a prediction for row '4'"),
        ((lone, glm("w ~ z", slr.Gamma, lone)), "do not determine a prediction for row '4'"),
        ((lone, lm("y ~ g", lone, weights='1 * (g != "d")')), "Row '0' has no weight"),
        ((lone, glm("cbind(1 - z, 2 - 2 * z) ~ x", slr.binomial, lone)), "Row '4' has no weight"),
        ((d, lm("y ~ cumsum(x)", d)), "depends on a row's place"),
        ((d, lm("cbind(y, z) ~ x", d)), "does not take"),
    ]:
        with pytest.raises(SlrError, match=message):
            cv_glm(*arguments)


LABELS = [range(18), range(1, 19), range(17, -1, -1), range(18, 0, -1), range(0, 36, 2), [7] * 18]


@pytest.mark.parametrize("labels", [*LABELS, [*"abcdefghijklmnopqr"]])
def test_every_way_to_pick_rows_is_right_or_refused(d, labels):
    def t(data, statistic):
        set_seed(1)
        return boot(data, statistic, 3).t

    d.index, x = labels, d["x"].to_numpy()
    expected = t(x, lambda _, i: x[np.asarray(i) - 1].mean())
    for data, statistic in [
        (d, lambda d, i: d.iloc[i - 1]["x"].mean()),
        (d, lambda d, i: d.iloc[i]["x"].mean()),
        (d, lambda d, i: d.loc[i]["x"].mean()),
        (d, lambda d, i: d.loc[i, "x"].mean()),
        (d, lambda d, i: d.iloc[i, 0].mean()),
        (d, lambda d, i: (d.x * 1)[i].mean()),
        (d, lambda d, i: coef(lm("x ~ 1", d, subset=i))),
        (d, lambda d, i: coef(lm("x ~ 1", d, subset="i"))),
        (d["x"], lambda x, i: x[i].mean()),
        (x, lambda x, i: x[i].mean()),
        (list(x), lambda x, i: x[i - 1].mean()),
        (d[["x", "y"]].to_numpy(), lambda m, i: m[i, 0].mean()),
    ]:
        assert np.allclose(t(data, statistic), expected)
    with pytest.raises(SlrError, match="count from 1"):
        t(d, lambda d, i: d["x"].to_numpy()[i].mean())
    if labels == range(18):
        assert np.allclose(t(d, lambda d, i: d["x"][i - 1].mean()), expected)
    else:
        with pytest.raises(SlrError, match="taken as row labels"):
            t(d, lambda d, i: d["x"][i - 1].mean())


def test_a_statistic_may_change_its_data(d):
    def doubled(d, i):
        d.loc[:, "x"] *= 2
        return d["x"].sum(), i[0]

    before = d.copy()
    assert np.allclose(boot(d, doubled, 3).t[:, 0], 2 * before["x"].sum())
    assert d.equals(before)


def test_labels_do_not_silently_undo_a_permutation(d):
    with pytest.raises((SlrError, TypeError)):
        boot(d, lambda d, i: coef(lm("y ~ x", d.assign(y=d["y"][i]))), 3, "permutation")
    set_seed(1)
    with pytest.raises(SlrError, match="to_numpy"):
        boot(d, lambda d, i: (d["x"] + d["y"][i]).mean(), 3)
    with pytest.warns(SlrWarning, match="same for every resample"):
        boot(d, lambda d, i: coef(lm("y ~ x", d.assign(y=d.iloc[i - 1]["y"]))), 3, "permutation")


@pytest.mark.parametrize(
    "pick",
    [
        lambda d, i: d["y"][d["g"][i] == "a"],
        lambda d, i: d["y"][i][d["g"] == "a"],
        lambda d, i: d[d["g"][i] == "a"]["y"],
        lambda d, i: d.loc[d["g"][i] == "a", "y"],
    ],
)
def test_a_mask_does_not_undo_a_permutation(d, pick):
    with pytest.raises(SlrError, match="undo the new order"):
        boot(d, lambda d, i: pick(d, i).mean(), 3, sim="permutation")


@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize("labels", [range(18), range(1, 19), [*"abcdefghijklmnopqr"]])
def test_drawn_residuals_are_not_put_back_by_label(d, labels, replace):
    fit = lm("y ~ x", d.set_axis(labels))
    set_seed(1)
    i, e, fitted = slr.sample(18, replace=replace), slr.resid(fit), slr.fitted(fit)
    for drawn in (e[i], 2 * e.iloc[i - 1], e.sample(frac=1, replace=replace, random_state=1)):
        for left, right in ((fitted, drawn), (drawn, fitted)):
            with pytest.raises(SlrError, match="undo the new order"):
                left + right
    np.testing.assert_allclose(fitted[i] + e[i], d["y"].iloc[i - 1])


def test_a_residual_bootstrap_is_that_of_r():
    cars = slr.data("cars")
    fit = lm("dist ~ speed", cars)

    def refitted(e, i):
        return coef(lm("y ~ speed", cars.assign(y=slr.fitted(fit) + e[i].to_numpy())))

    set_seed(1)
    draws = boot(slr.resid(fit), refitted, 50)
    np.testing.assert_allclose(draws.t[0], [-21.25752, 4.315160], rtol=1e-6)
    assert list(boot_ci(draws, 0.8, np.array(["norm", "perc"])))[-2:] == ["normal", "percent"]


def test_polars_is_told_how_the_rows_count(d):
    polars = pytest.importorskip("polars")
    with pytest.raises(SlrError, match="count from 1"):
        boot(polars.DataFrame({"x": d["x"].to_numpy()}), lambda d, i: d["x"][i].mean(), 3)


def test_a_level_that_was_not_drawn_is_refused(d):
    d.loc[0, "g"] = "A"
    set_seed(1)
    with pytest.raises(SlrError, match="strata="):
        boot(d, lambda d, i: coef(lm("y ~ g", d, subset=i)), 30)
    assert boot(d, lambda d, i: coef(lm("y ~ g", d, subset=i)), 5, strata=d["g"]).R == 5
    with pytest.raises(SlrError, match="for resample"):
        boot(d, lambda d, i: d["g"][i].value_counts().head(2), 30)


def test_warnings_come_once_and_none_is_of_extrapolation(d):
    def statistic(d, i):
        return predict(lm("y ~ log(x + 1)", d, subset=i), {"x": 50})

    set_seed(1)
    with warnings.catch_warnings(record=True) as heard:
        warnings.resetwarnings()
        boot(d, statistic, 10)
    assert ["is NaN in" in str(one.message) for one in heard] == [True]


def test_progress_shows_only_on_a_long_run(d, capsys, monkeypatch):
    def t():
        set_seed(1)
        return boot(d["x"], lambda x, i: x[i].mean(), 5).t.tolist()

    expected = t()
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(repeating, "QUIET_SECONDS", 0)
    assert t() == expected
    out, err = capsys.readouterr()
    assert not out and "1/5" in err


def test_a_bootstrap_pickles_and_plots(d):
    set_seed(1)
    draws = boot(d, lambda d, i: d["x"][i].mean(), 99)
    again = pickle.loads(pickle.dumps(draws))
    ends = pickle.loads(pickle.dumps(boot_ci(again, 0.8))).table()
    assert ends.equals(boot_ci(draws, 0.8).table())
    assert [ax.get_ylabel() for ax in slr.plot(draws, index=1).axes] == ["Density", "t*"]


def test_boot_refusals(d):
    def average(d, i):
        return d["x"][i].mean()

    draws = boot(d, average, 20)
    for call, message in [
        (lambda: boot(d, average, 0), "R must be"),
        (lambda: boot(3, average, 5), "data must be"),
        (lambda: boot(d, lambda d, i: lm("y ~ x", d), 5), "must return numbers"),
        (lambda: boot(d, lambda d, i: None, 5), "must return numbers"),
        (lambda: boot(d, average, 5, strata="g"), "each of the 18 rows"),
        (lambda: boot(d, average, 5, mle=1), "no effect"),
        (lambda: boot(d, average, 5, parallel="snow"), "does not offer"),
        (lambda: boot(d, average, 10**8), "too many"),
        (lambda: boot_ci(draws, index=0), "from 1 to 1"),
        (lambda: boot_ci(draws, 95), "between 0 and 1"),
        (lambda: boot_ci(draws, type="stud"), "variance"),
        (lambda: boot_ci(draws, t0=1), "both"),
        (lambda: boot_ci(draws, type="norm", L=range(18)), "no effect"),
        (lambda: boot_ci(draws, type="perc", var_t0=1), "no effect"),
    ]:
        with pytest.raises(SlrError, match=message):
            call()
