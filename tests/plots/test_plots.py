"""What is drawn stands where R draws it. transcripts/record.R records R's coordinates."""

import io
import json
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import slr
from slr import SlrError, data, lm, plot
from slr.stats.lowess import lowess

R = json.loads((Path(__file__).parents[1] / "transcripts/recorded/plots.json").read_text())


@pytest.fixture
def fit():
    return lm("mpg ~ wt + hp", data("mtcars"), weights="cyl")


def points_of(ax):
    return np.asarray(ax.collections[0].get_offsets()).T


def height_at(line, x):
    return line.get_xy1()[1] + np.subtract(x, line.get_xy1()[0]) * np.divide(
        *np.subtract(line.get_xy2(), line.get_xy1())[::-1]
    )


@pytest.mark.parametrize("which", R["panels"])
def test_diagnostic_panels(fit, which):
    (ax,), expected = plot(fit, which=int(which)).axes, R["panels"][which]
    assert_allclose(points_of(ax), [expected["x"], expected["y"]], atol=1e-9)
    assert [t.get_text() for t in ax.texts if t.get_text() in fit.model.index] == expected["named"]
    if which == "2":
        assert_allclose(height_at(ax.lines[0], R["quartiles"][0]), R["quartiles"][1])
    else:
        (smooth,) = (line for line in ax.lines if line.get_linestyle() == "-")
        assert_allclose(smooth.get_data(), expected["smooth"], atol=1e-9)


def test_cooks_distances_and_their_contours(fit):
    spikes, leverage = plot(fit, which=[4, 5]).axes
    assert_allclose([s[1, 1] for s in spikes.collections[0].get_segments()], R["panels"]["6"]["y"])
    contours = [line.get_data() for line in leverage.lines if line.get_linestyle() == "--"]
    for (h, r), level in zip(contours, [0.5, 0.5, 1, 1], strict=True):
        assert_allclose(r**2 * h / (1 - h) / 3, level)


def test_the_default_is_four_panels_and_a_balanced_design_shows_its_levels():
    axes = plot(lm("weight ~ group", data("PlantGrowth"))).axes
    assert [ax.get_title()[:11] for ax in axes] == [
        "Residuals v",
        "Q-Q Residua",
        "Scale-Locat",
        "Constant Le",
    ]
    assert [label.get_text() for label in axes[3].get_xticklabels()] == ["ctrl", "trt1", "trt2"]


def test_lowess_with_ties():
    d = data("faithful")
    assert_allclose(lowess(d["waiting"].to_numpy(float), d["eruptions"].to_numpy()), R["lowess"])


def test_qqnorm_and_qqline(fit):
    ax = slr.qqnorm(slr.rstandard(fit))
    assert_allclose(points_of(ax)[0], R["panels"]["2"]["x"])
    assert_allclose(height_at(slr.qqline(slr.rstandard(fit)), R["quartiles"][0]), R["quartiles"][1])


def test_box_plots_use_rs_hinges():
    ax = plot("count ~ spray", data=data("InsectSprays"))
    for k, five in enumerate(R["boxes"]):
        lines = [
            line
            for line in ax.lines
            if line.get_linestyle() != "None" and abs(np.mean(line.get_xdata()) - k - 1) < 0.1
        ]
        assert sorted({y for line in lines for y in line.get_ydata()}) == sorted(set(five))


def test_abline_adds_to_the_current_plot_and_keeps_its_limits():
    ax = plot("dist ~ speed", data=data("cars"), main="Stopping", pch=19, col="steelblue")
    limits = ax.axis()
    line = slr.abline(lm("dist ~ speed", data("cars")), col=2, lty=2, lwd=3)
    assert_allclose(height_at(line, [4, 25]), np.array(R["bands"][0])[:, 0])
    assert (line.axes, ax.axis(), line.get_linestyle(), line.get_linewidth()) == (
        ax,
        limits,
        "--",
        3,
    )
    assert list(slr.abline(h=0).get_ydata()) == [0, 0]
    plt.close("all")
    with pytest.raises(SlrError, match="none is open"):
        slr.abline(0, 1)


def test_the_axes_last_drawn_on_are_current():
    _, (left, _) = plt.subplots(1, 2)
    plot([1, 2], [3, 4], ax=left, las=2)
    assert slr.abline(h=0).axes is left
    assert left.get_xticklabels()[0].get_rotation() == 90


def test_colours_follow_their_rows_past_missing_values():
    d = pd.DataFrame({"x": [1, np.nan, 3, 4], "y": [1, 2, 3, 4]})
    ax = plot("y ~ x", data=d, col=["red", "red", "blue", "red"], pch=19)
    drawn = {tuple(c.get_facecolor()[0]): c.get_offsets()[:, 0].tolist() for c in ax.collections}
    assert drawn == {(0, 0, 1, 1): [3], (1, 0, 0, 1): [1, 4]}


def test_partial_plots(fit):
    assert_allclose(points_of(slr.avPlots(fit).axes[1]), R["added"], atol=1e-9)
    assert_allclose(points_of(slr.crPlots(fit, "~ hp").axes[0]), [fit.model["hp"], R["partial"]])


def test_boxcox_profile_and_tukeys_intervals():
    profile = slr.boxcox(lm("dist ~ speed", data("cars")))
    assert_allclose(profile.ax.lines[0].get_data(), R["boxcox"])
    ax = plot(slr.TukeyHSD(slr.aov("weight ~ group", data("PlantGrowth"))))
    assert_allclose([s[:, 0] for s in ax.collections[0].get_segments()], R["tukey"], rtol=1e-7)


def test_plot_fit_draws_rs_bands_and_the_residuals():
    cars = data("cars")
    ax = slr.plot_fit(lm("dist ~ speed", cars), residuals=True)
    _, segments, *bands = ax.collections
    assert [s[1, 1] for s in segments.get_segments()] == cars["dist"].tolist()
    for band, expected in zip(bands, R["bands"], strict=True):
        x, y = band.get_paths()[0].vertices.T
        assert_allclose(
            [[y[x == at].min(), y[x == at].max()] for at in (4, 25)], np.array(expected)[:, 1:]
        )


def test_subset_is_never_ignored(d):
    figure = plot("~ x + z", data=d, subset="k == 1")
    assert_allclose(points_of(figure.axes[1]), d.loc[d["k"] == 1, ["z", "x"]].T)
    for verb in (plot, slr.t_test, slr.cor_test):
        with pytest.raises(SlrError, match=r"subset= .* goes with a formula"):
            verb(d["x"], d["z"], subset=d["k"] == 1)
    with pytest.raises(SlrError, match=r"subset= .* goes with a formula"):
        slr.pairs(d, subset="k == 1")


def test_pairs():
    trees = data("trees")
    assert_allclose(points_of(slr.pairs(trees).axes[2]), [trees["Volume"], trees["Girth"]])


def test_dollars_stay_text_and_no_global_style_changes(d):
    awkward = r"$\bad{$"
    d = d.assign(g=d["g"] + awkward).set_axis([f"{i}{awkward}" for i in d.index])
    fit, before = lm("d$y ~ d$x + d$g"), dict(plt.rcParams)
    drawn = [
        plot(fit, which=range(1, 7), main=awkward),
        plot("d$y ~ d$g", xlab=awkward),
        slr.plot_fit(fit),
        slr.avPlots(fit),
        slr.crPlots(fit),
        slr.pairs(d.add_suffix(awkward).iloc[:, :3]),
        plot(slr.TukeyHSD(fit)),
        plot(d["day"], d["y"], pch="$"),
    ]
    for picture in drawn:
        picture.figure.savefig(
            io.BytesIO(), format="raw", dpi=20
        )  # bad mathematics would raise here
    assert dict(plt.rcParams) == before


def test_a_crowd_is_thinned_but_keeps_its_outliers():
    x, y = np.random.default_rng(0).normal(size=(2, 200_000))
    y[7] = 40
    _, ax = plt.subplots()
    assert plot(x, y, ax=ax) is ax
    heights = np.concatenate([line.get_ydata() for line in ax.lines])
    assert heights.max() == 40
    assert len(heights) < 20_000
