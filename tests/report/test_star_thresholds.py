"""stars= in compare_models(). In R, hp has p = 0.140 and cyl has p = 0.0985."""

import pytest

from slr import SlrError, compare_models, lm


def test_thresholds_in_any_order(mtcars):
    fit = lm("mpg ~ wt + hp + cyl", mtcars)
    table = compare_models(fit, stars=[0.01, 0.1, 0.05])
    cells = table.to_frame().iloc[:, 0]
    assert [cells[name].count("*") for name in ("wt", "cyl", "hp")] == [3, 1, 0]
    assert table.endswith("*** p < 0.01, ** p < 0.05, * p < 0.1")


@pytest.mark.parametrize("stars", [[0.05, 0.05], [5], "yes", {"*": 0.1}, [float("nan")]])
def test_invalid_thresholds(mtcars, stars):
    with pytest.raises(SlrError, match="stars must"):
        compare_models(lm("mpg ~ wt", mtcars), stars=stars)
