"""`|` means 'or', and is an error where it could be meant as grouping."""

import dask.dataframe as dd
import pytest
from numpy.testing import assert_allclose

import slr
from slr import SlrError, coef, lm

CARS = slr.data("mtcars")
CARS = CARS.assign(manual=CARS["am"] == 1, straight=CARS["vs"] == 1)


@pytest.mark.parametrize("fit_model", [lm, slr.glm, slr.gls, slr.aov, slr.lm_ridge])
@pytest.mark.parametrize(
    "right", ["wt + (1 | cyl)", "wt + (1 | am)", "wt + (1 | manual)", "wt | cyl", "am | vs"]
)
def test_grouping_is_rejected(fit_model, right):
    with pytest.raises(SlrError, match=r"\|.*random effects"):
        fit_model(f"mpg ~ {right}", data=CARS)


@pytest.mark.parametrize(
    "call",
    [
        lambda: slr.add1(lm("mpg ~ wt", CARS), "~ . + (1 | am)"),
        lambda: slr.update(lm("mpg ~ wt", CARS), ". ~ . + (1 | am)"),
        lambda: slr.model_matrix("~ wt + (1 | am)", CARS),
        lambda: slr.aov("mpg ~ wt + (1 | am) + Error(factor(cyl))", CARS),
        lambda: lm("mpg ~ wt + (1 | am)", dd.from_pandas(CARS, npartitions=2)),
        lambda: lm("mpg ~ wt", CARS, subset="cyl == 4 | 6"),
    ],
)
def test_other_entry_points_reject_numeric_operands(call):
    with pytest.raises(SlrError, match=r"\|.*random effects"):
        call()


@pytest.mark.parametrize("term", ["I(am | vs)", "(manual | straight)", "(am > 0 | vs > 0)"])
@pytest.mark.parametrize("convert", [CARS.copy, lambda: dd.from_pandas(CARS, npartitions=2)])
def test_logical_or_is_a_term(term, convert):
    means = CARS.groupby(CARS["manual"] | CARS["straight"])["mpg"].mean()
    assert_allclose(coef(lm(f"mpg ~ {term}", convert())).cumsum(), means)


def test_subset_accepts_indicators():
    assert slr.nobs(lm("mpg ~ wt", CARS, subset="am | vs")) == 20
