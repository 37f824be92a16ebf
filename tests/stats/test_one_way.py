"""Tests of groups as a pandas user meets them, and what they refuse."""

import pickle

import numpy as np
import pandas as pd
import pytest

from slr import (
    SlrError,
    SlrWarning,
    bartlett_test,
    data,
    fligner_test,
    interaction_plot,
    kruskal_test,
    leveneTest,
    lm,
    oneway_test,
    p_adjust,
    pairwise_t_test,
)
from slr.base import mean, with_

BREAKS = data("warpbreaks")
TWO = ["a", "a", "a", "b", "b", "b"]
OF_VECTORS = [bartlett_test, fligner_test, kruskal_test, leveneTest, pairwise_t_test]


@pytest.mark.parametrize("test", OF_VECTORS)
def test_rows_pair_rightly(test):
    def printed(frame):
        return str(pickle.loads(pickle.dumps(test(frame["breaks"], frame["tension"]))))

    shuffled = BREAKS.sample(frac=1, random_state=1)
    assert printed(shuffled) == printed(BREAKS)
    with pytest.raises(SlrError, match="another order"):
        test(shuffled["breaks"], BREAKS["tension"])


@pytest.mark.parametrize("test", OF_VECTORS)
def test_a_level_without_values_is_no_group(test):
    def printed(frame):
        return str(test(frame["breaks"], frame["tension"]))

    kept = BREAKS["tension"] != "M"
    assert printed(BREAKS.assign(breaks=BREAKS["breaks"].where(kept))) == printed(BREAKS[kept])


def test_lists_of_samples():
    a, b = [1, 5, 2, None], [4, 9, 7]
    result = kruskal_test([a, b])
    assert result.statistic.iloc[0] == pytest.approx(7 / 3)
    assert result.data_name == "list(a, b)"


def test_a_large_mean_costs_no_digits():
    moved = oneway_test("I(breaks + 1e12) ~ tension", BREAKS)
    assert moved.statistic.iloc[0] == pytest.approx(5.801805, rel=1e-4)


def test_levene_takes_functions_and_a_subset():
    for centre in (mean, np.mean):
        table = leveneTest("breaks ~ tension", BREAKS, center=centre)
        assert table.heading[0].endswith("(center = mean)")
        assert table.iloc[0, 1] == pytest.approx(7.3441, abs=1e-4)
    table = leveneTest("breaks ~ tension", BREAKS, subset="wool == 'A'")
    assert table.iloc[0, 1] == pytest.approx(2.8892, abs=1e-4)
    with pytest.warns(SlrWarning, match="weights"):
        leveneTest(lm("breaks ~ tension", BREAKS, weights="breaks"))


def test_adjusted_p_values_keep_their_labels():
    adjusted = p_adjust(pd.Series([0.03, 0.01], index=[7, 2]))
    assert adjusted.to_dict() == {7: 0.03, 2: 0.02}


def test_a_quoted_call_names_its_own_arguments():
    assert with_(BREAKS, "pairwise.t.test(breaks, g = wool)").data_name == "breaks and wool"


def test_interaction_plot():
    median = np.median  # noqa: F841
    ax = with_(BREAKS, "interaction.plot(tension, wool, breaks, fun = median)")
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("tension", "median of  breaks")
    assert [line.get_ydata().tolist() for line in ax.lines] == [[51, 21, 24], [29, 28, 17]]
    assert [line.get_linestyle() for line in ax.lines] == ["--", "-"]


@pytest.mark.parametrize(("fixed", "order"), [(False, "MLH"), (True, "LMH")])
def test_the_legend_follows_the_right_ends(fixed, order):
    ax = interaction_plot(BREAKS["wool"], BREAKS["tension"], BREAKS["breaks"], fixed=fixed)
    assert "".join(text.get_text() for text in ax.artists[0].get_texts()) == order


def test_empty_and_incomplete_cells_leave_gaps():
    with pytest.warns(SlrWarning, match="'2:a'"):
        ax = interaction_plot([1, 2, 3, 1, 3, 3], TWO, [1, None, 3, 4, 5, 7], type="b")
    np.testing.assert_equal(
        [line.get_ydata() for line in ax.lines], [[1, np.nan, 3], [4, np.nan, 6]]
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: p_adjust([0.1, 2]), "from 0 to 1"),
        (lambda: p_adjust([0.1, 0.2], n=1), "at least"),
        (lambda: p_adjust([0.1], "tukey"), "must be one of"),
        (lambda: p_adjust([0.1], "hommel", 10**6), "hochberg"),
        (lambda: kruskal_test([1, 2, 3]), "the group of each"),
        (lambda: kruskal_test([1, 2, 3], TWO), "3 values but g has 6"),
        (lambda: kruskal_test([1] * 6, TWO), "nothing to rank"),
        (lambda: kruskal_test([1, 2], ["a", "a"]), "two groups"),
        (lambda: kruskal_test([[1, 2], [3]], TWO), "g= has no effect"),
        (lambda: kruskal_test(range(6), TWO, subset="x > 1"), "goes with a formula"),
        (lambda: kruskal_test("Ozone ~ Month", data("airquality"), na_action="fail"), "missing"),
        (lambda: bartlett_test("breaks ~ wool + tension", BREAKS), "interaction"),
        (lambda: bartlett_test([1, 2, 3, 0.1, 0.1, 0.1], TWO), "'b' has the same value"),
        (lambda: bartlett_test([1, 2, 3, 4, None, None], TWO), "'b' has only one value"),
        (lambda: fligner_test([1, 2, 3, 4, 5, np.inf], TWO), "infinite"),
        (lambda: oneway_test("breaks ~ 1", BREAKS), "response ~ group"),
        (lambda: leveneTest("mpg ~ cyl", data("mtcars")), r"factor\(cyl\)"),
        (lambda: leveneTest("breaks ~ wool + tension", BREAKS), r"wool \* tension"),
        (lambda: leveneTest("breaks ~ wool", BREAKS, trim=0.1), "trim= has no effect"),
        (lambda: leveneTest([0.1, 0.7, 3.3, 9.1], [1, 1, 2, 2]), "equally far"),
        (lambda: pairwise_t_test("breaks ~ wool", BREAKS), "no formula"),
        (lambda: pairwise_t_test(range(6), TWO, paired=True, pool_sd=True), "cannot pool"),
        (lambda: pairwise_t_test(range(6), TWO, var_equal=False), "pool_sd=False"),
        (lambda: pairwise_t_test(range(5), TWO[:5], paired=True), "differ in size"),
        (lambda: pairwise_t_test(range(6), TWO, paired=True), "by a constant"),
        (lambda: pairwise_t_test(range(2000), range(2000)), "swapped"),
        (lambda: interaction_plot(TWO, TWO, range(5)), "same length"),
        (lambda: interaction_plot(TWO, TWO, range(6), fun=np.sort), "one number"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(SlrError, match=message):
        call()
