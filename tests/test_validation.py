"""Arguments are converted to their annotated types, or rejected with the parameter's name."""

import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Literal, NotRequired, TypedDict, Unpack

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import slr
import slr.base
from slr import SlrError
from slr.arguments import r_arguments

type Names = str | Sequence[str] | None


class Keywords(TypedDict):
    count: NotRequired[int]


def create_identity(annotation):
    def identity(value):
        return value

    identity.__annotations__ = {"value": annotation}
    return r_arguments(identity)


@pytest.mark.parametrize(
    ("annotation", "value", "expected"),
    [
        (int, 1e3, 1000),
        (int, np.int32(3), 3),
        (int, np.array([3.0]), 3),
        (int, np.array(3), 3),
        (int | None, [2], 2),
        (bool, 0, False),
        (bool, 1.0, True),
        (bool, np.True_, True),
        (bool | int, 1, 1),
        (bool | float, np.float32(1), 1.0),
        (float, 2, 2),
        (float, np.inf, np.inf),
        (float, np.float32(0.5), 0.5),
        (float, Fraction(1, 4), 0.25),
        (float, Decimal("0.25"), 0.25),
        (float, pd.Series({"50%": 2.5}), np.float64(2.5)),
        (float, pd.DataFrame([[2.5]]), np.float64(2.5)),
        (str, ["a"], "a"),
        (Literal["a", "b"], "b", "b"),
        (Names, ["a"], ["a"]),
        (Iterable[int], [True, False], [True, False]),
        (Iterable[object] | float, None, None),
        ("int | Names", 2.0, 2),
        ("UndefinedName | None", 2.0, 2.0),
    ],
)
def test_valid_value_is_converted(annotation, value, expected):
    identity = create_identity(annotation)
    for actual in identity(value), identity(value=value), identity(val=value):
        assert (type(actual), actual) == (type(expected), expected)


@pytest.mark.parametrize(
    ("annotation", "value"),
    [
        *((int, value) for value in (np.inf, np.nan, "3", None, [1, 2], np.timedelta64(1, "D"))),
        *((bool, value) for value in ("FALSE", 2, None, np.nan, pd.NA, [True, True])),
        *((float, value) for value in ("0.95", 1j, [], pd.Series([1, 2]), {"a": 1})),
        (str, 3),
        (Literal["a", "b"], "c"),
        (Literal[1], 2),
        (bool | Sequence[bool], "no"),
        (bool | Sequence[bool], [True, "no"]),
        (bool | Mapping[str, float], {"span": "wide"}),
        (bool | tuple[float, float], (1, 2, 3)),
        (bool | Callable[..., object], "no"),
    ],
)
def test_invalid_value_is_rejected(annotation, value):
    with pytest.raises(SlrError, match=r"identity\(\): value must be .+, not "):
        create_identity(annotation)(value)


def test_valid_value_does_not_admit_other_values_of_its_type():
    identity = create_identity(int)
    assert identity(2.0) == 2
    with pytest.raises(SlrError):
        identity(np.inf)


@pytest.mark.parametrize("value", [2.5, np.float32(2.5), [2.5], Fraction(5, 2)])
def test_fraction_for_integer_reaches_function(value):
    assert create_identity(int)(value) == 2.5


def test_type_error_replaces_exception_from_fraction():
    with pytest.raises(SlrError, match=r"base must be an integer, not 2\.5"):
        slr.contr_treatment(3, base=2.5)


# The expected values are from R 4.5.3.
@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("sample(10, 2.7)", [9, 4]),
        ("rnorm(7 / 3)", [-0.626453810742332, 0.183643324222082]),
        ("head(seq(1, 10), 2.5)", [1, 2]),
        ("head(seq(1, 10), -7.5)", [1, 2]),
        ("tail(seq(1, 10), 2.5)", [8, 9, 10]),
        ("tail(seq(1, 10), -7.5)", [8, 9, 10]),
        ("rep([1, 2], each=2.5)", [1, 1, 2, 2]),
        ("rep([1, 2], length_out=3.5)", [1, 2, 1]),
        ("matrix(seq(1, 6), nrow=1.5)", [[1, 2, 3, 4, 5, 6]]),
        ("matrix(seq(1, 6), ncol=2.5)", [[1, 4], [2, 5], [3, 6]]),
        ("seq(0, 1, length_out=2.5)", [0, 0.5, 1]),
        ("seq_len(2.5)", [1, 2]),
        ("signif(123.456, 3.5)", 123.5),
        ("log(8, [2, 8])", [3, 1]),
    ],
)
def test_numeric_argument_matches_r(call, expected):
    slr.set_seed(1)
    assert_allclose(np.asarray(eval(call, vars(slr) | vars(slr.base))), expected)


def test_fractional_option_is_stored_as_integer():
    previous = slr.options(digits=3.5)
    assert slr.options(**previous) == {"digits": 3}


def test_none_selects_default_in_emmeans(mtcars):
    fit = slr.lm("mpg ~ factor(cyl)", mtcars)
    actual = slr.emmeans(fit, "cyl", df=None, offset=None, ref=None)
    assert str(actual) == str(slr.emmeans(fit, "cyl"))


def test_error_suggests_keyword_for_positional_argument():
    with pytest.raises(SlrError, match="write form='~ t'"):
        slr.corAR1("~ t")
    with pytest.raises(SlrError, match="write type=6"):
        slr.quantile([1, 2, 3], 0.5, False, 6)


def test_missing_value_is_a_float():
    assert np.isnan(create_identity(float)(pd.NA))


def test_iterator_is_not_consumed():
    assert list(create_identity(Iterable[float])(iter([1, 2]))) == [1, 2]


def test_variadic_parameters_are_validated():
    @r_arguments
    def collect(*flags: bool, **keywords: Unpack[Keywords]):
        return flags, keywords

    assert repr(collect(1, 0, cou=2.0)) == "((True, False), {'count': 2})"
    with pytest.raises(SlrError, match="flags must be True or False, not 'no'"):
        collect(True, "no")
    with pytest.raises(SlrError, match="count must be an integer, not inf"):
        collect(count=np.inf)


def test_error_names_function_parameter_type_and_value(mtcars):
    with pytest.raises(SlrError, match=r"^mean\(\): na_rm must be True or False, not 'FALSE'\.$"):
        slr.base.mean([1, np.nan], na_rm="FALSE")
    fit = slr.lm("mpg ~ wt", mtcars)
    with pytest.raises(SlrError, match=r"summary\(\): correlation must be True or False, not 'no'"):
        fit.summary(correlation="no")
    with pytest.raises(SlrError, match=r"compare_models\(\): keep must be a string .*, not 2\.$"):
        slr.compare_models(fit, keep=2)


def test_exception_of_callback_propagates():
    with pytest.raises(ZeroDivisionError):
        slr.base.sapply([1, 2], lambda value: 1 // 0)


def test_type_checking_names_are_not_imported():
    code = """
import sys, slr
slr.boxcox(slr.lm("dist ~ speed", slr.data("cars")), plotit=False, ax=None)
assert "matplotlib" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("keyword", ["fit", "fi", "object", "obj", "model"])
def test_dispatch_ignores_keyword_order(mtcars, keyword):
    fit = slr.gls("mpg ~ wt", mtcars)
    # R: confint(nlme::gls(mpg ~ wt, mtcars), level = 0.9)
    expected = [[34.19670403, 40.37354830], [-6.26411095, -4.42483219]]
    assert_allclose(slr.confint(level=0.9, **{keyword: fit}), expected, rtol=1e-6)


def test_dispatch_prefers_object_to_other_aliases(mtcars):
    updated = slr.update(model=". ~ . + hp", object=slr.gls("mpg ~ wt", mtcars))
    assert str(slr.formula(updated)) == "mpg ~ wt + hp"


@pytest.mark.parametrize(
    ("digits", "expected"), [(np.inf, "1.23456789"), (-np.inf, "0"), (1.6, "1.23")]
)
def test_kable_rounds_as_r_does(digits, expected):
    assert slr.kable({"x": [1.23456789]}, digits=digits).split("|")[-2].strip() == expected


@pytest.mark.parametrize("digits", [np.nan, "2", ["a"]])
def test_kable_rejects_invalid_digits(digits):
    with pytest.raises(SlrError, match="digits must be a number"):
        slr.kable({"x": [1.5]}, digits=digits)
