"""What R's transcripts cannot show: Python's own traps, and frames as pandas users hold them."""

import builtins
import inspect

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import slr
from slr import SlrError, SlrWarning, base, coef, fitted, lm, resid


def shuffled(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"x": rng.normal(size=40), "y": rng.normal(size=40)})
    frame["g"], frame["h"] = rng.choice(list("abc"), 40), rng.integers(0, 3, 40)
    return frame.sample(30, random_state=seed)


def test_no_builtin_is_hidden_and_slr_gains_nothing():
    assert not set(base.__all__) & set(vars(builtins))
    assert not [name for name in base.__all__ if inspect.ismodule(getattr(base, name))]
    assert set(slr.__all__) < set(base.__all__)
    assert not {"mean", "c", "table", "hist", "rbinom"} & set(slr.__all__)


@pytest.mark.parametrize(
    "make",
    [
        lambda: base.rep(0, 2),
        lambda: base.c(0, 0),
        lambda: base.seq(1, 2),
        lambda: base.rep(None, 2),
        lambda: base.rep(np.nan, 2),
        lambda: base.matrix(0, 2, 1),
        lambda: base.matrix(None, 2, 1),
        lambda: base.sapply([1, 2], abs),
    ],
)
def test_a_new_vector_can_store_a_fraction(make):
    vector = make()
    vector[0] = 0.5
    assert vector[0] == 0.5


@pytest.mark.parametrize("seed", range(5))
def test_positions_pick_what_r_picks(seed):
    d = shuffled(seed)
    fit, x = lm("y ~ x", d), base.as_vector(d["x"])
    assert_array_equal(x[base.order(x)], np.sort(d["x"]))
    assert_array_equal(fitted(fit)[base.order(d["x"])], fitted(fit).to_numpy()[np.argsort(x)])
    assert resid(fit)[base.which_max(resid(fit))].item() == resid(fit).max()
    for rows in (base.which(d["x"] > 0), base.which(resid(fit) * 0 + d["x"] > 0)):
        assert_allclose(coef(lm("y ~ x", d, subset=rows)), coef(lm("y ~ x", d[d["x"] > 0])))
    worst = base.which_max(resid(fit))
    without = lm("y ~ x", d.drop(resid(fit).idxmax()))
    assert_allclose(coef(lm("y ~ x", d, subset=-worst)), coef(without))


@pytest.mark.parametrize("seed", range(5))
def test_results_go_back_into_a_shuffled_frame(seed):
    d = shuffled(seed)
    x = d["x"].to_numpy()
    assert_array_equal(d.assign(s=base.sort(d["x"]))["s"], np.sort(x))
    assert_array_equal(d.assign(s=base.rev(d["x"]))["s"], x[::-1])
    again = d.sort_index()
    assert_allclose(again.assign(z=base.exp(d["x"]))["z"], np.exp(again["x"]))
    assert_allclose(again.assign(z=base.rowSums(d[["x", "y"]]))["z"], again["x"] + again["y"])
    assert_allclose(d.assign(z=base.scale(d["x"]))["z"], (x - x.mean()) / x.std(ddof=1))


@pytest.mark.parametrize("seed", range(5))
def test_groups_agree_with_pandas(seed):
    d = shuffled(seed)
    assert_array_equal(base.table(d["g"], d["h"]), pd.crosstab(d["g"], d["h"]))
    means = d.groupby(["h", "g"])["y"].mean()
    assert_allclose(base.aggregate("y ~ g + h", d, base.mean)["y"], means)
    assert_allclose(base.tapply(d["y"], [d["h"], d["g"]], base.mean), means.unstack())
    assert base.split(d, d["g"])["b"].index.equals(d.index[d["g"] == "b"])


@pytest.mark.parametrize("seed", range(5))
def test_regression_by_matrices(seed):
    d = shuffled(seed)
    fit = lm("y ~ x + h", d)
    for X in (
        base.cbind(1, d["x"], d["h"]),
        base.cbind(1, x=d["x"], h=d["h"]),
        slr.model_matrix(fit),
    ):
        b = base.solve(base.t(X) @ X) @ base.t(X) @ d["y"]
        assert_allclose(b, coef(fit))
        assert_allclose(d["y"] - X @ b, resid(fit))
        assert_allclose(base.hat(X), np.diag(X @ base.solve(base.crossprod(X)) @ base.t(X)))


PAIRINGS = [
    base.cbind, base.rbind, base.table, base.paste, base.order, base.weighted_mean, base.crossprod,
    base.split, lambda x, y: base.ifelse(x > 0, y, 0),
    lambda x, y: base.tapply(x, y, base.mean),
    lambda x, y: base.aggregate(x, [y], base.mean),
    lambda x, y: base.with_(x.to_frame(), "x + y"),
    lambda x, y: base.subset(x.to_frame(), "y > 0"),
]  # fmt: skip


@pytest.mark.parametrize("function", PAIRINGS)
def test_labels_in_another_order_are_refused(function):
    d = shuffled(1)
    with pytest.raises(SlrError, match="another order"):
        function(d["x"], d["y"].sort_index())


def test_pythons_max_does_not_skip_a_missing_value():
    assert np.isnan(base.tapply([1, None], ["a", "a"], max)["a"])


REFUSALS = {
    "lambda": lambda: base.replicate(3, slr.rnorm(1)),
    "trim": lambda: base.mean(1, 2),
    "sapply": lambda: base.mean(slr.data("cars")),
    "do not fill": lambda: base.matrix([1, 2, 3], 2),
    "differ in length": lambda: base.cbind([1, 2], [1, 2, 3]),
    "data_frame": lambda: base.cbind(["a"], [1]),
    "singular": lambda: base.solve(base.matrix([1, 2, 2, 4], 2)),
    "one factor or two": lambda: base.table([1], [1], [1]),
    "max_length": lambda: base.expand_grid(a=range(10**5), b=range(10**5)),
    "differ in the columns": lambda: base.rbind(slr.data("cars"), slr.data("women")),
    "positions from 1": lambda: base.subset(slr.data("cars"), select=[1]),
    "True and False": lambda: base.which([0, 2]),
    "percentages": lambda: base.logit([20, 50]),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_bad_input_is_refused_with_its_cause(cause):
    with pytest.raises(SlrError, match=cause):
        REFUSALS[cause]()


def test_a_new_missing_value_is_announced():
    with pytest.warns(SlrWarning, match="log"):
        assert np.isnan(base.log(-1))


def test_cat(capsys):
    base.cat("p", [1 / 3, 1e6], True, sep="|")
    assert capsys.readouterr().out == "p|0.3333333|1e+06|TRUE"


def test_a_table_as_a_frame():
    frame = base.as_data_frame(base.table(["a", "b", "b"], k=[1, 1, 2]))
    assert frame.to_dict("list") == {"Var1": list("abab"), "k": list("1122"), "Freq": [1, 1, 0, 1]}


def test_a_formula_finds_slrs_functions_but_prefers_the_users():
    d = shuffled(2).assign(p=np.linspace(0.1, 0.9, 30))
    odds = np.log(d["p"] / (1 - d["p"]))
    assert_allclose(slr.model_frame("~ logit(p)", d, env={}).iloc[:, 0], odds)
    assert_allclose(
        slr.model_frame("~ logit(p)", d, env={"logit": np.sqrt}).iloc[:, 0], d["p"] ** 0.5
    )
    with pytest.raises(SlrError, match="no function"):
        lm("y ~ read.csv('x')", d, env={})


@pytest.mark.parametrize(
    ("formula", "rows"),
    [("y + rnorm(30) ~ x", None), ("sample(y) ~ jitter(x)", None), ("y ~ x", "sample(30, 20)")],
)
def test_only_update_draws_again(formula, rows):
    d = shuffled(3)
    slr.set_seed(1)
    _, again = (lm(formula, d, subset=rows) for _ in range(2))
    slr.set_seed(1)
    fit = lm(formula, d, subset=rows)
    assert slr.add1(fit, "~ . + h")["RSS"].iloc[0] == pytest.approx(slr.deviance(fit))
    larger = slr.step(fit, "~ . + h", direction="forward", k=0, trace=0)
    assert_allclose(larger.model.iloc[:, :2], fit.model)
    assert_allclose(coef(slr.update(fit)), coef(again))


def test_positions_keep_counting_from_one():
    x = base.c(10, 40, 30, 20)
    named = base.setNames(x, list("abcd"))
    for vector in (x, named):
        rows, top = base.order(x), base.which_max(vector)
        assert list(vector[base.head(rows, 2)]) == [10, 20]
        assert list(vector[base.rev(rows)]) == [40, 30, 20, 10]
        assert list(vector[base.sort(base.tail(rows, 2))]) == [40, 30]
        assert list(vector[base.unique(base.c(top, top))]) == [40]
        assert list(vector[-top]) == [10, 30, 20]
        with pytest.raises(SlrError, match="i - 1"):
            base.sapply(base.which(vector > 10), vector.__getitem__)


def test_what_r_and_python_read_differently_is_refused():
    fit = lm("y ~ x", shuffled(0))
    with pytest.raises(SlrError, match="undo"):
        resid(fit) - 2 * base.rev(resid(fit))
    for square in (slr.vcov(fit), base.diag(2)):
        with pytest.raises(SlrError, match="both the rows and the columns"):
            square / coef(fit)
    assert_allclose(
        slr.vcov(fit) / np.asarray(coef(fit))[:, None], slr.vcov(fit).div(coef(fit), axis=0)
    )


def test_a_tables_labels_are_compared_with_pandas_counts():
    cyl = slr.data("mtcars")["cyl"]
    shares = cyl.value_counts(normalize=True)
    with pytest.raises(SlrError, match="another order"):
        base.chisq_test(base.table(cyl), p=shares)
    assert base.chisq_test(base.table(cyl), p=shares.sort_index()).p_value == 1


def test_a_table_is_drawn_at_its_values_within_widened_limits():
    ax = slr.plot(base.table([1, 4, 4, 9]), ylim=[0, 2])
    assert [tuple(top) for _, top in ax.collections[0].get_segments()] == [(1, 1), (4, 2), (9, 1)]
    assert_allclose(ax.get_ylim(), [-0.08, 2.08])


def test_what_is_added_to_boxes_shows():
    ax = base.boxplot({"a": [1, 2, 3], "b": [2, 3, 4]}, xlim=[0, 5]).ax
    base.boxplot([1, 2], [3, 4], at=[3, 4], add=True, names=["c", "d"])
    assert sorted(label.get_text() for label in ax.get_xticklabels()) == list("abcd")
    slr.points([1], [2])
    assert max(box.zorder for box in ax.patches) < min(
        a.zorder for a in (*ax.collections, ax.lines[-1])
    )


@pytest.mark.parametrize("count", [999, 1000, 1001, 2000, 10_001])
def test_a_tall_matrix_is_labelled_by_position(count):
    tall = base.cbind(a=np.zeros(count))
    width = len(f"[{count},]")
    assert list(tall.index) == [f"[{i + 1},]".rjust(width) for i in range(count)]
    assert list(base.t(tall).columns) == [f"[,{i + 1}]" for i in range(count)]


def test_matrices_made_from_a_frame_share_nothing_with_it():
    frame = pd.DataFrame(np.eye(3), columns=list("abc"))
    for make in base.as_matrix, base.t, base.cbind, base.rbind, base.head, base.scale:
        for given in frame, base.as_matrix(frame):
            made = make(given)
            made.iloc[0, 0] = 7
            assert given.iloc[0, 0] == 1
