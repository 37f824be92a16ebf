"""The coding of a binomial response, and responses of extreme magnitude."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import slr
from slr import SlrError, coef, glm

CARS = slr.data("mtcars")


def encode_response(failures, successes):
    return np.where(CARS["am"] == 1, np.resize(successes, 32), np.resize(failures, 32))


@pytest.mark.parametrize(
    "labels", [("no", "Yes"), ("FALSE", "true"), ("0", "1"), (["No", "no"], ["Yes", "yes"])]
)
def test_text_that_identifies_success(labels):
    fit = glm("y ~ wt", "binomial", CARS.assign(y=encode_response(*labels)))
    assert_allclose(coef(fit), [12.04037, -4.02397], rtol=1e-6)  # from R


@pytest.mark.parametrize("labels", [("control", "case"), ("alive", "dead"), ("no", "true")])
def test_other_text_is_rejected(labels):
    with pytest.raises(SlrError, match=rf'I\(y == "{labels[1]}"\)'):
        glm("y ~ wt", "binomial", CARS.assign(y=encode_response(*labels)))


def test_case_variant_of_the_failure_level_is_rejected():
    response = pd.Categorical(encode_response(["No", "no"], ["Yes", "yes"]))
    with pytest.raises(SlrError, match="one spelling of 'No'"):
        glm("y ~ wt", "binomial", CARS.assign(y=response))


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_response_whose_square_is_out_of_range_is_rejected(scale):
    with pytest.raises(SlrError, match="floating-point range"):
        glm("y ~ wt", slr.Gamma("log"), CARS.assign(y=CARS["mpg"] * scale))
