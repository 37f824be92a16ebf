"""Wide integers, categories of mixed type, and dates in other formats."""

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from slr import SlrError, coef, lm

Y = [1.0, 2, 4]


@pytest.mark.parametrize("dtype", [pl.Int128, pl.UInt128])
def test_polars_128_bit_integers(dtype):
    frame = pl.DataFrame({"y": [*Y, 9], "x": pl.Series([1, 2, 3, None], dtype=dtype)})
    assert list(coef(lm("y ~ x", frame))) == pytest.approx([-2 / 3, 1.5])


@pytest.mark.parametrize(
    "build_column",
    [
        pl.Series,
        lambda values: pl.Series(values, dtype=pl.Int128),
        lambda values: pa.chunked_array([values]),
        lambda values: pd.array(values, "Int64"),
        lambda values: pd.Series(values, dtype=object),
    ],
)
def test_large_identifiers_with_missing_values_stay_distinct(build_column):
    identifiers = build_column([2**60, 2**60, 2**60 + 1, None])
    fit = lm("y ~ factor(id)", {"y": [*Y, 9], "id": identifiers})
    assert list(coef(fit)) == pytest.approx([1.5, 2.5])


def test_categories_of_mixed_type_are_rejected():
    frame = pd.DataFrame({"y": Y, "rating": pd.Categorical(["good", 2, 2])})
    with pytest.raises(SlrError, match=r"'rating'.* mix numbers and text, such as 2 and 'good'"):
        lm("y ~ rating", frame)
    frame["rating"] = frame["rating"].cat.rename_categories(str)
    assert list(coef(lm("y ~ rating", frame))) == pytest.approx([3, -2])


def test_date_error_names_the_format_parameter():
    data = {"y": Y, "day": ["13/01/2024", "14/01/2024", "15/01/2024"]}
    for arguments in ("", ", '%m/%d/%Y'", ", '%Q'", ", '%d%d'"):
        with pytest.raises(SlrError, match="format="):
            lm(f"y ~ as.Date(day{arguments})", data)
    assert coef(lm("y ~ as.Date(day, format='%d/%m/%Y')", data)).iloc[1] == pytest.approx(1.5)
