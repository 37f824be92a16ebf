"""Tests of groups do not depend on the scale of the response."""

import pytest

import slr


@pytest.mark.parametrize("scale", [1e-200, 1e200])
@pytest.mark.parametrize(
    ("run_test", "expected"), [(slr.oneway_test, 0.01739282), (slr.bartlett_test, 0.2370968)]
)
def test_extreme_scales_give_the_p_value_of_r(run_test, expected, scale):
    plants = slr.data("PlantGrowth")
    result = run_test("y ~ group", plants.assign(y=plants["weight"] * scale))
    assert result.p_value == pytest.approx(expected, rel=1e-6)
