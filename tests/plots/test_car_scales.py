"""car's plots of data on extreme scales."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from slr import SlrError, confidenceEllipse, crPlot, glm, lm, residualPlots


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_smooth_is_scale_equivariant(mtcars, scale):
    expected, actual = (
        crPlot(lm("mpg ~ wt + hp", frame), "wt", ax=Figure().add_subplot()).lines[-1].get_xydata()
        for frame in (mtcars, mtcars * scale)
    )
    assert_allclose(actual / scale, expected)


@pytest.mark.parametrize("scale", [1e-100, 1e100])
def test_ellipse_is_scale_equivariant(mtcars, scale):
    expected = confidenceEllipse(lm("mpg ~ wt + hp", mtcars), draw=False)
    scaled_fit = lm("mpg ~ wt + hp", mtcars.assign(mpg=mtcars["mpg"] * scale))
    assert_allclose(np.asarray(confidenceEllipse(scaled_fit, draw=False)) / scale, expected)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_ellipse_rejects_an_unrepresentable_covariance(mtcars, scale):
    with pytest.raises(SlrError, match=r"[Rr]escale"):
        confidenceEllipse(lm("mpg ~ wt + hp", mtcars.assign(mpg=mtcars["mpg"] * scale)))


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_curvature_tests_are_scale_invariant(mtcars, scale):
    scaled = mtcars.assign(mpg=mtcars["mpg"] * scale, wt=mtcars["wt"] * scale)
    for make_fit in (lambda d: lm("mpg ~ wt + hp", d), lambda d: glm("carb ~ wt", "poisson", d)):
        expected, actual = (residualPlots(make_fit(d), tests=False) for d in (mtcars, scaled))
        assert_allclose(actual, expected, rtol=1e-6)
