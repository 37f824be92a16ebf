"""R's serialization formats and classes. tests/files/make.R wrote the files."""

import io
import lzma
import sys
from compression import zstd
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from slr import SlrError, SlrWarning, load, readRDS

FILES = Path(__file__).parent.parent / "files"
FORMATS = ["xdr", "ascii", "hex", "native"]
DAYS = list(pd.date_range("2020-01-01", periods=3))


def to_list(values):
    return [None if pd.isna(value) else value for value in values]


def read_uncompressed(format_name):
    return lzma.decompress((FILES / f"format_{format_name}.RData").read_bytes())


@pytest.fixture(scope="module")
def classes():
    return readRDS(FILES / "classes.rds")


@pytest.mark.parametrize("compress", [bytes, zstd.compress])
@pytest.mark.parametrize("format_name", FORMATS)
def test_workspace_keeps_its_data(format_name, compress):
    recursion_limit = sys.getrecursionlimit()
    with pytest.warns(SlrWarning, match=r": 'formula', 'base_function', 'package', 'weak'\.$"):
        objects = load(io.BytesIO(compress(read_uncompressed(format_name))))
    assert sys.getrecursionlimit() == recursion_limit
    assert {name: to_list(values) for name, values in objects["data"].items()} == {
        "doubles": [0.1, None, None, -np.inf, 2.0**-1030],
        "bytes": [10, 255],
        "complex": [1.5 - 2j],
        "strings": ['a \\?\n"é', "", None],
        "logicals": [True, None],
    }
    nested = objects["nested"]
    for _ in range(600):
        (nested,) = nested
    assert (nested.tolist(), objects["last"].tolist()) == ([7], [1])


@pytest.mark.parametrize("format_name", FORMATS)
def test_truncated_workspace_raises(format_name):
    raw = read_uncompressed(format_name)
    for length in [*np.random.default_rng(0).integers(len(raw), size=5), len(raw) - 1]:
        with pytest.raises(SlrError, match=r"not an R \.RData file"):
            load(io.BytesIO(raw[:length]))


def test_integers_become_strings_in_fixed_notation(classes):
    assert list(classes["integer_levels"].categories) == ["100000", "200000"]
    assert to_list(classes["integer_strings"]) == ["100000", None]


def test_series_keep_their_index(classes):
    assert classes["zoo"].to_dict() == dict(zip(DAYS, [1, 2, 3]))
    assert classes["zoo_factor"].to_dict() == dict(zip(DAYS, "bab"))
    assert classes["zoo_matrix"]["b"].to_dict() == dict(zip(DAYS, [4, 5, 6]))
    assert classes["zoo_months"].to_dict() == {2020: 1, 2020.5: 2}
    assert list(classes["xts_dates"].index) == DAYS
    assert classes["xts_times"].index[0].isoformat() == "2020-06-01T08:30:00+09:00"
    assert list(classes["unnamed_series"].index) == [2000, 2001]


def test_times_keep_their_values(classes):
    assert classes["half_day"][0].isoformat() == "2020-01-01T12:00:00"
    shifted = ["2021-01-14 23:00:00", "2020-03-01 23:00:00", "NaT"]
    assert list(map(str, classes["shifted"])) == shifted
    assert [time.timestamp() for time in classes["repeated_hour"]] == [1604208600, 1604212200]
    assert classes["frame"]["period"].tolist() == [86460, 86520, 86580, 86640]


def test_integer64_is_exact(classes):
    expected = [2**53 + 1, None, -5, 7]
    assert to_list(classes["frame"]["big"]) == to_list(classes["frame"]["pair.2"]) == expected
    assert to_list(classes["big_matrix"].ravel("F")) == expected


def test_warning_names_every_loss():
    with pytest.warns(SlrWarning) as records:
        lossy = readRDS(FILES / "lossy.rds")
    for expected in [
        "'measured' lacks its S4 slots 'unit'",
        "'roman' has its stored values without the class 'roman'",
        "'endless' has NaT",
        "'zone' lacks its time zone 'Nowhere/Land'",
        "'cells' is a flat list",
        "'broken' is left out",
        "'frame$months' is in seconds",
        "'frame$series' lacks its zoo index",
        "'frame$record' is left out",
    ]:
        assert expected in str(records[0].message)
    expected_frame = {"months": [2629800, 5259600], "x": [1, 2], "series": [1, 2]}
    assert lossy["frame"].to_dict("list") == expected_frame


def test_matrix_column_converts_to_an_array_of_rows():
    column = readRDS(FILES / "columns.rds")["pair"].array[:2]
    assert [row.values for row in np.asarray(column)] == [(1, 2), (2, 7)]
    with pytest.raises(ValueError, match="copy=False"):
        np.asarray(column, copy=False)
