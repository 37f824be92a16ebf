"""Each per-row result, put into a rearranged frame, gives the row's own value, NaN or an error."""

import contextlib
import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import slr
from slr import SlrError, base, lm, resid

ROW_COUNT = 30
RESULTS = {
    **{
        name: getattr(slr, name)
        for name in "resid fitted predict hatvalues rstandard rstudent cooks_distance dffits"
        " covratio weighted_residuals".split()
    },
    "field": lambda fit: fit.residuals,
    "summary": lambda fit: slr.summary(fit).residuals,
    "new rows": lambda fit: slr.predict(fit, fit.data),
    "errors": lambda fit: slr.predict(fit, se_fit=True).se_fit,
    "interval": lambda fit: slr.predict(fit, interval="confidence")["lwr"],
    "terms": lambda fit: slr.predict(fit, type="terms")["x"],
    "dfbetas": lambda fit: slr.dfbetas(fit)["x"],
    "influence": lambda fit: slr.influence(fit).hat,
    "augment": lambda fit: slr.augment(fit)[".resid"],
    "simulate": lambda fit: slr.simulate(fit, seed=1)["sim_1"],
    "model_frame": lambda fit: slr.model_frame(fit)["y"],
    "model_matrix": lambda fit: slr.model_matrix(fit)["x"],
    "product": lambda fit: slr.model_matrix(fit) @ slr.coef(fit),
    "function": lambda fit: base.sqrt(abs(resid(fit))),
    "filtered": lambda fit: resid(fit)[resid(fit) > 0],
    "glm": lambda fit: slr.fitted(slr.glm("y ~ x", data=fit.data)),
    "gls": lambda fit: resid(slr.gls("y ~ x", fit.data, na_action=slr.na_omit)),
    "loess": lambda fit: resid(slr.loess("y ~ x", fit.data)),
}
LOOKUP = pd.DataFrame({"g": [0, 1, 2], "label": list("abc")})
KEEP_LABELS = [
    lambda d, rng: d.sample(frac=1, random_state=rng),
    lambda d, rng: d.sort_values("x"),
    lambda d, rng: d[rng.random(len(d)) < 0.7],
    lambda d, rng: d.dropna(),
    lambda d, rng: d.groupby("g").head(6),
    lambda d, rng: pd.concat([part for _, part in d.groupby("g")]),
]
RENUMBER = [
    lambda d, rng: d.reset_index(drop=True),
    lambda d, rng: d.sort_values("x", ignore_index=True),
    lambda d, rng: d.merge(LOOKUP[["g"]], how="left"),
    lambda d, rng: d.merge(LOOKUP[["g"]].iloc[[0, 0, 2]]),
    lambda d, rng: d.groupby("id", as_index=False).first(),
]


def set_by_loc(frame, values):
    frame = frame.assign(value=np.nan)
    frame.loc[:, "value"] = values
    return frame["value"]


MEETINGS = [
    lambda frame, values: frame.assign(value=values)["value"],
    lambda frame, values: frame["zero"] + values,
    lambda frame, values: values + frame["zero"],
    lambda frame, values: np.add(frame["zero"], values),
    lambda frame, values: values.add(frame["zero"]),
]
# pandas does not show these the result, so only slr's own frames can check them.
FRAME_MEETINGS = [set_by_loc, lambda frame, values: frame.join(values.rename("value"))["value"]]


def make_frame(rng, labeling):
    """Simulated data, with `y` missing in three rows."""
    x = rng.uniform(size=ROW_COUNT)
    y = np.where(rng.permutation(ROW_COUNT) < 3, np.nan, x + rng.normal(size=ROW_COUNT))
    frame = slr.data_frame(id=np.arange(ROW_COUNT), g=np.arange(ROW_COUNT) % 3, x=x, y=y, zero=0)
    if labeling == "text":
        return frame.set_axis([f"row{i}" for i in range(ROW_COUNT)])
    return frame if labeling == "from 1" else pd.DataFrame(frame).reset_index(drop=True)


@pytest.mark.parametrize("labeling", ["from 1", "from 0", "text"])
@pytest.mark.parametrize("name", RESULTS)
def test_no_row_receives_the_value_of_another(name, labeling):
    rng, answer_count = np.random.default_rng([*name.encode(), len(labeling)]), 0
    for _ in range(3):
        frame = make_frame(rng, labeling)
        data = KEEP_LABELS[rng.integers(len(KEEP_LABELS))](frame, rng)
        with warnings.catch_warnings(action="ignore"):
            values = RESULTS[name](lm("y ~ x", data))
        expected = pd.Series(values.to_numpy(), frame["id"][values.index].to_numpy())
        for _ in range(6):
            target = frame if rng.random() < 0.5 else data
            for _ in range(rng.integers(1, 4)):
                # Labels from 0 that were renumbered look as they did before: see docs/rows.md.
                steps = KEEP_LABELS if labeling == "from 0" else KEEP_LABELS + RENUMBER
                target = steps[rng.integers(len(steps))](target, rng)
            is_own_frame = isinstance(target, slr.DataTable)
            for meet in MEETINGS + FRAME_MEETINGS * is_own_frame:
                with contextlib.suppress(SlrError, TypeError):
                    actual = pd.Series(meet(target, values)).reindex(target.index).dropna()
                    assert_allclose(actual, expected.reindex(target["id"][actual.index]))
                    answer_count += len(actual) > 0
    assert answer_count


def test_the_complete_rows_renumbered_from_zero_are_refused(mtcars):
    mtcars.loc[[3, 7], "mpg"] = np.nan
    with pytest.raises(TypeError, match="other labels"):
        mtcars.dropna().reset_index().assign(e=resid(lm("mpg ~ wt", mtcars)))


def test_a_merged_frame_is_refused_and_the_remedies_work():
    air = slr.data("airquality")
    merged = air.merge(pd.DataFrame({"Month": range(5, 10)}), how="left")
    with pytest.raises(TypeError, match="numbered from 1 and the other's from 0"):
        merged["e"] = resid(lm("Ozone ~ Temp", air))
    merged["e"] = resid(lm("Ozone ~ Temp", air, na_action=slr.na_exclude)).to_numpy()
    merged["f"] = resid(lm("Ozone ~ Temp", merged))
    for name in "ef":
        assert_allclose(merged[name][:4], [25.27236955, 8.12885302, -20.72855359, 14.41588607])


def test_result_tables_count_from_zero_and_print_from_one(mtcars):
    fit = lm("mpg ~ wt + factor(cyl)", mtcars)
    groups = mtcars.groupby("cyl", as_index=False)["mpg"].mean()
    groups["adjusted"] = slr.emmeans(fit, "cyl")["emmean"]
    assert_allclose(groups["adjusted"], [23.6775348, 19.4219524, 17.6066751])
    means = base.aggregate("mpg ~ cyl", mtcars, base.mean)
    assert_allclose(groups["mpg"] - means["mpg"], 0, atol=1e-12)
    for table in (means, slr.tidy(fit), base.cbind(means, k=1), slr.data_frame(m=means["mpg"])):
        assert table.index[0] == 0
        assert str(table).splitlines()[1].startswith("1 ")
    assert str(means[means["cyl"] == 8]).splitlines()[1].startswith("3 ")
    with pytest.raises(TypeError, match="from 1"):
        slr.data_frame(cyl=[4, 6, 8]).assign(m=means["mpg"])


def test_arguments_with_partly_shared_labels_are_refused(mtcars):
    mtcars = mtcars.astype({"hp": float})
    mtcars.loc[2, "mpg"] = mtcars.loc[29, "hp"] = np.nan
    a, b = resid(lm("mpg ~ wt", mtcars)), resid(lm("hp ~ wt", mtcars))
    calls = [slr.cor, slr.plot, base.cbind, lambda x, y: slr.t_test(x, y, paired=True)]
    for call in [*calls, lambda x, y: lm("y ~ x", {"x": x, "y": y})]:
        with pytest.raises(SlrError, match="other rows"):
            call(a, b)
    assert slr.cor(*a.align(b, join="inner")) == pytest.approx(-0.543731812)
    assert (a - b).isna().sum() == 2
    unlabeled = mtcars.to_dict("list")
    with pytest.raises(SlrError, match="other rows"):
        slr.cor(resid(lm("mpg ~ wt", unlabeled)), resid(lm("hp ~ wt", unlabeled)))


def test_disjoint_rows_pair_as_arguments_but_not_in_arithmetic(mtcars):
    first, second = mtcars["mpg"].iloc[:16], mtcars["mpg"].iloc[16:]
    assert slr.cor(first, second) == pytest.approx(np.corrcoef(first, second)[0, 1])
    with pytest.raises(SlrError, match="other labels"):
        second - slr.predict(lm("mpg ~ wt", mtcars.iloc[:16]))
    with pytest.raises(SlrError, match="second sample"):
        slr.kruskal_test(first, second)


@pytest.mark.parametrize("is_nested", [False, True])
def test_paired_groups_must_list_their_subjects_in_one_order(is_nested):
    first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
    second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
    columns = {"extra": first + second, "drug": ["x"] * 10 + ["y"] * 10}
    sleep = pd.DataFrame(columns, [*"abcdefghij"] * 2)
    sleep = sleep.set_index("drug", drop=False, append=True) if is_nested else sleep
    result = slr.pairwise_t_test(sleep["extra"], sleep["drug"], paired=True)
    assert_allclose(result.p_value, [[0.0028328902]])
    sleep = sleep.sort_values("extra")
    with pytest.raises(SlrError, match="another order"):
        slr.pairwise_t_test(sleep["extra"], sleep["drug"], paired=True)


def test_weights_from_a_longer_frame_pair_by_label_unless_the_data_was_renumbered(mtcars):
    part = mtcars[mtcars["cyl"] > 4].iloc[::-1]
    expected = slr.coef(lm("mpg ~ wt", part, weights="hp"))
    assert_allclose(slr.coef(lm("mpg ~ wt", part, weights=mtcars["hp"])), expected)
    with pytest.raises(SlrError, match="renumbered"):
        lm("mpg ~ wt", part.reset_index(), weights=mtcars["hp"])
