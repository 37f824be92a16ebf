"""Graphical parameters take the types that R accepts, and reject others by name."""

import numpy as np
import pytest

import slr
import slr.base
from slr import SlrError


@pytest.mark.parametrize(
    ("value", "expected"),
    [(2020, "2020"), (2020.0, "2020"), (np.array(["a", "b"]), "a\nb"), (np.nan, "")],
)
def test_title_accepts_numbers_vectors_and_na(mtcars, value, expected):
    ax = slr.plot([1, 2], [3, 4], main=value, xlab=value)
    key = slr.base.legend("top", legend=["a"], title=value)
    assert [ax.get_title(), ax.get_xlabel(), key.get_title().get_text()] == [expected] * 3
    assert slr.plot(slr.lm("mpg ~ wt", mtcars), which=1, main=value).get_suptitle() == expected


@pytest.mark.parametrize(("lwd", "expected"), [([2, 3], [2, 3]), (None, [1, 1])])
def test_lwd_accepts_vector_and_none(lwd, expected):
    ax = slr.plot([1, 2], [3, 4])
    slr.abline(h=[3.2, 3.5], lwd=lwd)
    assert [line.get_linewidth() for line in ax.lines] == expected


def test_infinite_id_n_labels_every_point(mtcars):
    (ax,) = slr.plot(slr.lm("mpg ~ wt", mtcars), which=1, id_n=np.inf).axes
    assert len(ax.texts) == len(mtcars)


def test_missing_asp_is_default():
    assert slr.plot([1, 2], [3, 4], asp=np.nan).get_aspect() == "auto"


@pytest.mark.parametrize("bg", [None, np.nan])
def test_missing_legend_background_has_no_color(bg):
    slr.plot([1, 2], [3, 4])
    frame = slr.base.legend("top", legend=["a"], bg=bg).get_frame()
    assert frame.get_facecolor()[3] == 0


@pytest.mark.parametrize("function", [slr.plot, slr.lines])
def test_invalid_ax_is_rejected(function):
    with pytest.raises(SlrError, match=r"ax must be a matplotlib Axes.*'left'"):
        function([1, 2], [3, 4], ax="left")
