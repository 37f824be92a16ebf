"""Every kind of frame and column gives the same fit."""

import datetime
import decimal
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from exact import exact_fit
from numpy.testing import assert_allclose

from slr import SlrError, coef, lm, nobs, predict
from slr.columns.convert import to_value

FORMULA = "y ~ x + I(k^8) + g + wet + day"


def with_gaps(d):
    d = d.astype({"g": object, "wet": object, "k": object})
    for row, name in enumerate(["x", "k", "g", "wet", "day"]):
        d.loc[row, name] = None
    return d


def as_arrow(d):
    return pa.Table.from_pandas(d, preserve_index=False)


FRAMES = {
    "object": lambda d: d.astype(object),
    "nullable": lambda d: d.convert_dtypes(),
    "arrow dtypes": lambda d: as_arrow(d).to_pandas(types_mapper=pd.ArrowDtype),
    "small integers": lambda d: d.astype({"k": "Int8"}),
    "decimal": lambda d: d.assign(x=[None if pd.isna(v) else decimal.Decimal(v) for v in d["x"]]),
    "dates": lambda d: d.assign(day=d["day"].dt.date),
    "zoned": lambda d: d.assign(day=d["day"].dt.tz_localize("Asia/Tokyo")),
    "unused category": lambda d: d.astype({"g": pd.CategoricalDtype(["no", "hi", "lo", "mid"])}),
    "duplicate index": lambda d: d.set_axis([0] * len(d)),
    "multi-index": lambda d: d.set_index(["z", "k"], drop=False),
    "dict": lambda d: d.to_dict("list"),
    "arrow": as_arrow,
    "polars": lambda d: pl.from_arrow(as_arrow(d)),
    "polars enum": lambda d: pl.from_arrow(as_arrow(d)).cast({"g": pl.Enum(["hi", "lo", "mid"])}),
    "polars categorical": (
        lambda d: pl.from_arrow(as_arrow(d)).cast({"g": pl.Categorical, "day": pl.Date})
    ),
    "lazy polars": lambda d: pl.from_arrow(as_arrow(d)).lazy(),
}


@pytest.mark.parametrize("kind", FRAMES)
def test_every_kind_of_frame_gives_the_exact_fit(d, kind):
    rest = d.iloc[5:]
    days = (rest["day"] - pd.Timestamp("1970-01-01")).dt.days
    columns = [
        np.ones(35),
        rest["x"],
        rest["k"] ** 8,
        rest["g"] == "lo",
        rest["g"] == "mid",
        rest["wet"],
        days,
    ]
    expected = exact_fit(columns, rest["y"])[0]
    frame = FRAMES[kind](with_gaps(d))
    fit = lm(FORMULA, frame)
    assert list(coef(fit).index) == ["(Intercept)", "x", "I(k^8)", "glo", "gmid", "wetTRUE", "day"]
    assert_allclose(coef(fit), expected, rtol=1e-10)
    assert_allclose(
        predict(fit, frame), [*[np.nan] * 5, *expected @ np.array(columns, float)], rtol=1e-9
    )


def test_a_repeated_column_name_matters_only_if_it_is_used(d):
    doubled = pd.concat([d, d["z"]], axis=1)
    assert nobs(lm("y ~ x", doubled)) == 40
    with pytest.raises(SlrError, match="more than one column named 'z'"):
        lm("y ~ z", doubled)


def test_times_are_seconds_and_dates_are_days():
    y = [1.0, 3.0, 5.0, 7.5]
    for step, per_step in ((datetime.timedelta(days=1), 1), (datetime.timedelta(hours=1), 3600)):
        t = [datetime.datetime(2024, 3, 1) + i * step for i in range(4)]
        assert coef(lm("y ~ t", {"y": y, "t": t}))["t"] == pytest.approx(2.15 / per_step)


@pytest.mark.parametrize(
    ("column", "kind", "levels"),
    [
        (pl.Series(["a", None, "z"], dtype=pl.Enum(["z", "m", "a"])), "factor", ("z", "m", "a")),
        (pl.Series(["a", None, "z"], dtype=pl.Categorical), "factor", ("a", "z")),
        (pl.Series(["a", None, "z"]), "text", ("a", "z")),
        (pa.array(["a", None, "z"]), "text", ("a", "z")),
        (pa.chunked_array([["a", None], ["z"]]), "text", ("a", "z")),
        (pa.chunked_array([["a", None], ["z"]], pa.large_string()), "text", ("a", "z")),
        (pa.chunked_array([["a", None], ["z"]], pa.string_view()), "text", ("a", "z")),
        (
            pa.chunked_array(
                [pa.DictionaryArray.from_arrays([1, None, 0], ["z", "a"], ordered=True)]
            ),
            "ordered",
            ("z", "a"),
        ),
    ],
)
def test_other_libraries_keep_their_levels_and_nulls(column, kind, levels):
    factor = to_value(column)
    assert (factor.kind, factor.levels) == (kind, levels)
    assert list(factor.by_row(factor.levels, None)) == ["a", None, "z"]


@pytest.mark.parametrize(
    "column",
    [pl.Series([None, None], dtype=pl.String), pa.chunked_array([[None, None]], pa.string())],
)
def test_text_that_is_all_null(column):
    assert list(to_value(column).codes) == [-1, -1]


def test_pandas_and_plain_python_never_import_narwhals():
    code = """
import sys
import pandas as pd
from slr import *
from slr.columns.convert import to_value
columns = {"y": [1, 3, 2, 5], "x": range(4), "g": pd.Categorical(list("abab"))}
start = pd.Timestamp("2020-01-01")
for given in (columns, data_frame(columns, day=start), pd.DataFrame(columns)):
    fit = lm("y ~ x + g", given, weights=(1, 2, 1, 2))
    show(summary(fit)), show(predict(fit, given)), show(start), factor(start)
sys.exit("narwhals" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
