"""Arguments that every model type accepts."""

import pytest

import slr

CARS = slr.data("mtcars")


@pytest.mark.parametrize(
    ("call", "parameter"),
    [
        (lambda: slr.glm_nb("carb ~ wt", CARS, "offset(log(hp))"), "weights"),
        (lambda: slr.glm("carb ~ wt", "poisson", CARS, "offset(log(hp))"), "weights"),
        (lambda: slr.gls("mpg ~ wt", CARS, weights="~ offset(hp)"), "weights"),
        (lambda: slr.update(slr.lm("mpg ~ wt", CARS), weights="stats::offset(hp)"), "weights"),
        (lambda: slr.lm("mpg ~ wt", CARS, "offset(cyl)"), "subset"),
    ],
)
def test_misplaced_offset_is_rejected(call, parameter):
    with pytest.raises(slr.SlrError, match=rf"{parameter}=.*offset\(\)"):
        call()
