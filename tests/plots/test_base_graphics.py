"""Expected figures are R's, or follow from a definition."""

import io

import numpy as np
import pytest
from numpy.testing import assert_allclose

from slr import base as r
from slr.base.graphics import text


@pytest.fixture(autouse=True)
def restore_par():
    old = r.par()
    yield
    r.par(old)


def test_rs_figures():
    assert list(r.hist(r.data("cars")["dist"]).breaks) == [0, 20, 40, 60, 80, 100, 120]
    assert list(r.hist([3, 3, 3]).breaks) == [2, 4]
    boxes = r.boxplot("len ~ supp * dose", r.data("ToothGrowth"))
    assert_allclose(boxes.stats[:, 3], [13.6, 15.2, 16.5, 17.3, 18.8])
    assert (boxes.names[3], list(boxes.out), list(boxes.group)) == ("VC.1", [22.5], [4])
    heights = np.asarray(r.density(r.data("faithful")["eruptions"]).y)
    assert_allclose(heights[[99, 255]], [0.246891401807154770, 0.111311259683161246])


def test_bins_hold_every_value_and_have_unit_area():
    rng = np.random.default_rng(1)
    for _ in range(50):
        x = rng.normal(size=rng.integers(1, 80)) * 10.0 ** rng.integers(-4, 5)
        bins = r.hist(x, plot=False)
        assert bins.counts.sum() == len(x)
        assert_allclose(np.diff(bins.breaks) @ bins.density, 1)


def test_panels_fill_a_page_and_then_start_another():
    r.par(mfrow=[1, 2])
    first, second, third = (r.plot([1, 2], [3, 4]) for _ in range(3))
    assert first.figure is second.figure is not third.figure
    assert r.abline(coef=[2, 1]).axes is third


def test_additions_keep_the_limits_and_dollars_stay_text():
    awkward = r"$\bad{$"
    ax = r.plot([1, 2], [3, 4], log="y", xaxt="n", sub=awkward, ylab=r.expression("hat(beta)[1]^2"))
    limits = ax.axis()
    text(1, 3, awkward, pos=4), r.title(awkward), r.axis(1, [1, 9], [awkward, "b"]), r.axis(4)
    r.legend("top", [awkward], pch=1), r.segments(0, 1, 9, 9), r.arrows(1, 3, 2, 4), r.rug([1, 7])
    r.curve("x^2", add=True)
    assert_allclose(ax.axis(), limits)
    ax.figure.savefig(io.BytesIO(), format="raw", dpi=20)


def test_labels_that_disagree_with_positions_are_refused(d):
    ax = r.plot(d["x"], d["y"])
    with pytest.raises(r.SlrError, match="another order"):
        r.segments(d["x"], d["y"], y1=d["z"][::-1], ax=ax)
    with pytest.raises(r.SlrError, match="same rows"):
        r.plot(d["x"][5:], d["y"][5:], col=d["k"])
