"""anova() of gls() fits warns unless they are nested."""

import warnings

import pytest

import slr
from slr import corAR1, corCompSymm

CARS = slr.data("mtcars").assign(t=range(32))
SYMMETRY = corCompSymm(form="~ 1 | cyl")


def fit_model(right, correlation=None, weights=None):
    return slr.gls(f"mpg ~ {right}", CARS, correlation, weights, method="ML")


@pytest.mark.parametrize(
    ("small", "large", "is_nested"),
    [
        (["wt"], ["poly(wt, 2)"], True),
        (["wt"], ["wt", SYMMETRY], True),
        (["wt", corAR1()], ["wt + hp", corAR1(form="~ t")], True),
        (["wt", corAR1(0.3, fixed=True)], ["wt", corAR1()], True),
        (["wt", None, "~ hp"], ["wt", corAR1(), "~ I(2 * hp)"], True),
        (["wt"], ["qsec + drat"], False),
        (["wt", corAR1()], ["wt + hp", SYMMETRY], False),
        (["wt", corAR1()], ["wt + hp + qsec"], False),
        (["wt"], ["wt + hp", corAR1(0.3, fixed=True)], False),
        (["wt", None, "~ hp"], ["wt + hp"], False),
    ],
)
def test_warning_depends_on_nesting(small, large, is_nested):
    fits = [fit_model(*small), fit_model(*large)]
    for ordered_fits in (fits, fits[::-1]):
        with warnings.catch_warnings(record=True, action="always") as caught:
            slr.anova(*ordered_fits)
        assert ["not nested" in str(one.message) for one in caught] == [True] * (not is_nested)
