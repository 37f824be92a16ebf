"""Large noncentrality parameters, and empty arguments."""

import pytest
from numpy.testing import assert_allclose

import slr
from slr import SlrError, base


@pytest.mark.parametrize(
    ("names", "degrees_of_freedom", "limit"),
    [
        ("pt qt", [4], "10000"),
        ("df pf qf", [2, 3], "1e.08"),
        ("dchisq pchisq qchisq", [2], "1e.10"),
    ],
)
def test_huge_ncp_raises_with_the_limit(names, degrees_of_freedom, limit):
    for name in names.split():
        with pytest.raises(SlrError, match=f"ncp.*1e.18.*{limit}"):
            getattr(slr, name)(0.3, *degrees_of_freedom, ncp=[1, 1e18])


def test_noncentral_t_density_at_a_narrow_peak():
    # R's dt(c(20, 25), 500, 22).
    assert_allclose(slr.dt([20, 25], 500, 22), [0.0818923713853, 0.0190107042473], rtol=1e-8)
    # As ncp grows, ncp * dt(ncp, 4, ncp) tends to 8 * dchisq(4, 4).
    assert_allclose(1e6 * slr.dt(1e6, 4, 1e6), 1.0826822658929, rtol=1e-9)
    # As df grows, the density tends to dnorm(x - ncp).
    assert_allclose(slr.dt([5, 6], 1e12, 5), [0.3989422804, 0.2419707245], rtol=1e-8)


@pytest.mark.parametrize("prefix", "dpq")
@pytest.mark.parametrize(
    ("name", "parameters"),
    [("pois", [3]), ("binom", [3, 0.5]), ("nbinom", [3, 0.5]), ("hyper", [3, 3, 2]), ("t", [3, 1])],
)
def test_an_empty_argument_gives_an_empty_result(prefix, name, parameters):
    function = getattr(base, prefix + name)
    assert len(function([], *parameters)) == len(function(1, [], *parameters[1:])) == 0


def test_no_draws_need_no_parameters():
    assert len(slr.rnorm(0, [])) == len(slr.runif(0, [])) == 0
