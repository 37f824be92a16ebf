"""lines() and points() with a formula."""

import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_array_equal

from slr import SlrError, lines, points


def test_lines_draws_the_subset(mtcars):
    ax = lines("mpg ~ wt", mtcars, subset="am == k", env={"k": 1}, ax=Figure().add_subplot())
    assert_array_equal(ax.lines[0].get_xydata(), mtcars.loc[mtcars["am"] == 1, ["wt", "mpg"]])


def test_points_subsets_its_graphical_parameters(mtcars):
    is_manual, ax = mtcars["am"] == 1, Figure().add_subplot()
    points("mpg ~ wt", data=mtcars, subset=is_manual, col=mtcars["am"] + 1, ax=ax)
    (markers,) = ax.collections
    assert_array_equal(markers.get_offsets(), mtcars.loc[is_manual, ["wt", "mpg"]])


@pytest.mark.parametrize("function", [lines, points])
def test_subset_requires_a_formula(function):
    with pytest.raises(SlrError, match="subset"):
        function([1, 2], [3, 4], subset=[True, False], ax=Figure().add_subplot())
