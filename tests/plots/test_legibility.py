"""What is drawn can be read: nothing prints over anything else."""

import itertools

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.text import Text

import slr
from slr import SlrError, lm, plot
from slr.base import boxplot


def boxes_of(texts):
    return [Text.get_window_extent(text) for text in texts if text.get_text()]


def any_overlap(boxes):
    return any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


def test_named_points_avoid_each_other_and_the_key():
    figure = plot(lm("mpg ~ wt + hp + qsec + disp", slr.data("mtcars")), id_n=8)
    figure.canvas.draw()
    for ax in figure.axes:
        key = [ax.get_legend().get_window_extent()] if ax.get_legend() else []
        assert len(ax.texts) >= 8
        assert not any_overlap([*boxes_of(ax.texts[:8]), *key])


def test_the_curves_of_plot_fit_lie_over_pale_points_and_the_legend_outside(d):
    ax = slr.plot_fit(lm("y ~ x + g", d.sample(3000, replace=True, random_state=0)))
    ax.figure.canvas.draw()
    assert ax.get_legend().get_window_extent().x0 >= ax.bbox.x1
    assert min(line.zorder for line in ax.lines) > max(one.zorder for one in ax.collections)
    assert ax.collections[0].get_facecolor()[0, 3] <= 0.2


def test_the_ticks_of_pairs_do_not_collide(d):
    figure = slr.pairs(d.assign(income=d["z"] * 1e5, tiny=d["x"] / 1e3))
    figure.canvas.draw()
    shown = [
        label
        for ax in figure.axes
        for label in ax.get_xticklabels()
        if ax.get_xlim()[0] <= label.get_position()[0] <= ax.get_xlim()[1]
    ]
    assert len(shown) >= 18
    assert not any_overlap(boxes_of(shown))


@pytest.mark.parametrize(
    ("times", "wanted"),
    [
        (pd.date_range("1991-03-17", "2012-01-05", periods=50).normalize(), "2000"),
        (pd.date_range("2020-03-17", periods=300), "2020-07"),
        (pd.date_range("2020-03-17", periods=3), "2020-03-18"),
        (pd.date_range("2020-03-07 09:13", periods=50, freq="h", tz="US/Eastern"), "2020-03-09"),
        (pd.period_range("2019-05", periods=50, freq="M"), "2021-01"),
    ],
)
def test_dates_are_marked_at_round_ones(times, wanted):
    ax = plot(pd.Series(times), np.arange(len(times)))
    assert wanted in [label.get_text() for label in ax.get_xticklabels()]


def test_a_text_column_colours_by_group(d):
    shuffled = d.sample(frac=1, random_state=0)
    for col in ("g", shuffled["g"]):
        ax = plot("y ~ x", shuffled, col=col, alpha=0.5, figsize=(7, 3))
        assert [text.get_text() for text in ax.get_legend().get_texts()] == ["hi", "lo", "mid"]
        assert sorted(ax.collections[0].get_offsets()[:, 0]) == sorted(d["x"][d["g"] == "hi"])
        assert ax.collections[0].get_edgecolor()[0, 3] == 0.5
        assert ax.figure.get_size_inches().tolist() == [7, 3]
    assert plot("y ~ x", d, col=d["wet"].map({True: "blue", False: "red"})).get_legend() is None
    with pytest.raises(SlrError, match="'blu' is not a colour"):
        plot("y ~ x", d, col=["red", "blu"])


def test_too_many_boxes_are_refused():
    with pytest.raises(SlrError, match="at most 500 boxes"):
        plot(slr.factor(np.arange(20_000)), np.arange(20_000))


BLUE, ORANGE = "#0072b2", "#d55e00"


@pytest.fixture
def sites():
    return pd.DataFrame(
        {"y": [1, 4, 2, 8, 5, 7, 3, 9], "x": range(8), "g": [*"bbaabbaa"], "h": [*"pqpqpqpq"]}
    ).iloc[::-1]


def test_bars_and_spikes_take_alpha(sites):
    assert plot(sites["g"], alpha=0.25).patches[0].get_facecolor()[3] == 0.25
    (ax,) = plot(lm("y ~ x", sites), which=4, alpha=0.25).axes
    assert ax.collections[0].get_color()[0, 3] == 0.25


def test_boxes_take_the_colours_of_their_groups(sites):
    for ax in (
        plot("y ~ g", sites, col="g"),
        plot(sites["g"], sites["y"], col=sites["g"]),
        boxplot("y ~ g", sites, col="g").ax,
    ):
        assert [to_hex(box.get_facecolor()) for box in ax.patches] == [BLUE, ORANGE]
    with pytest.raises(SlrError, match="A box has one colour"):
        boxplot("y ~ g", sites, col="h")


def test_a_factor_named_as_col_gets_a_legend_in_its_order(sites):
    sites["g"] = pd.Categorical(sites["g"], ["b", "a"])
    legend = plot("y ~ x", sites, col="g").get_legend()
    assert [text.get_text() for text in legend.get_texts()] == ["b", "a"]
    assert plot("y ~ x", sites, col=sites["g"]).get_legend() is None


def test_plot_fit_takes_a_column_as_col(sites):
    ax = slr.plot_fit(lm("y ~ x", sites), col="h")
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["p", "q"]
    by_group = lm("y ~ x + g", sites)
    ax = slr.plot_fit(by_group, col=sites["g"].map({"a": "red", "b": "blue"}))
    assert [to_hex(line.get_color()) for line in ax.lines] == ["#ff0000", "#0000ff"]
    ax = slr.plot_fit(by_group, col="g")
    assert [to_hex(line.get_color()) for line in ax.lines] == [BLUE, ORANGE]
    with pytest.raises(SlrError, match="by="):
        slr.plot_fit(by_group, col="h")


def test_plots_of_terms_subsets_and_replicates_take_alpha(mtcars):
    (ax,) = slr.termplot(lm("mpg ~ wt", mtcars), alpha=0.25).axes
    assert ax.lines[0].get_color()[3] == 0.25
    ax = plot(slr.regsubsets("mpg ~ wt + hp", mtcars), alpha=0.25)
    assert ax.images[0].get_array()[..., 3].max() == 0.25
    draws = slr.boot(mtcars, lambda d, i: d["wt"][i].mean(), R=20)
    figure = plot(draws, alpha=0.25, figsize=(5, 3))
    assert figure.get_size_inches().tolist() == [5, 3]
    assert figure.axes[1].collections[0].get_edgecolor()[0, 3] == 0.25
