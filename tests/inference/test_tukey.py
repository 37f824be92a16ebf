"""TukeyHSD() in non-orthogonal layouts. Expected values are from R's emmeans and TukeyHSD."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import slr
from slr import TukeyHSD, aov

CARS = slr.data("mtcars").astype({"cyl": "category", "am": "category"})
BREAKS = slr.data("warpbreaks")


@pytest.mark.parametrize(
    ("fit", "term", "expected"),
    [
        (aov("mpg ~ cyl + am", CARS), "cyl", [-6.156117725, -9.956034051]),
        (aov("mpg ~ am * cyl", CARS), "cyl", [-5.641666667, -9.486772071]),
        (
            aov("breaks ~ wool + tension", BREAKS, weights=np.arange(54) % 4 + 1),
            "tension",
            [-8.832580712, -17.49836254],
        ),
        # Orthogonal: proportional frequencies, a confounded interaction, and nesting.
        (
            aov("breaks ~ tension * wool", BREAKS[np.arange(54) % 27 > 2]),
            "wool",
            [-4.833333333, -11.03928072],
        ),
        (aov("`yield` ~ block + N * P * K", slr.data("npk")), "N:P", [7.5, 0.76455076]),
        (aov("uptake ~ Type + Plant", slr.data("CO2")), "Type", [-12.65952381, -16.22788492]),
    ],
)
def test_difference_and_lower_bound(fit, term, expected):
    assert_allclose(TukeyHSD(fit, term)[term].iloc[0, :2], expected, rtol=1e-6)


@pytest.mark.parametrize("formula", ["y ~ block + treatment", "y ~ treatment + block"])
def test_incomplete_blocks_recover_the_true_effects(formula):
    block = np.repeat(np.arange(7), 3)
    treatment = (block + np.tile([0, 1, 3], 7)) % 7
    frame = pd.DataFrame({"block": block, "treatment": treatment}).astype("category")
    table = TukeyHSD(aov(formula, frame.assign(y=2 * treatment + np.sin(block))))["treatment"]
    assert_allclose(table["diff"].iloc[:6], 2 * np.arange(1, 7))


def test_advice_for_strata_gives_the_test_of_the_stratum():
    plants = slr.data("CO2")
    with pytest.raises(slr.SlrError, match="average the response for each subject"):
        TukeyHSD(aov("uptake ~ Type + factor(conc) + Error(Plant)", plants))
    means = plants.groupby(["Plant", "Type"])["uptake"].mean().reset_index()
    assert_allclose(TukeyHSD(aov("uptake ~ Type", means))["Type"]["p adj"], 0.0007897, rtol=1e-4)
