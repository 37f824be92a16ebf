"""R's own files give what R saved. tests/files/make.R wrote them, and R's fits of them."""

import gzip
import io
import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import slr
from slr import SlrError, SlrWarning, coef, lm, load, readRDS

FILES = Path(__file__).parent.parent / "files"
FITS = json.loads((FILES / "columns.json").read_text())


@pytest.fixture
def columns():
    return readRDS(FILES / "columns.rds")


@pytest.fixture(scope="module")
def values():
    return readRDS(FILES / "values.rds")


def cells(column):
    return [None if pd.isna(cell) else cell for cell in column]


def assert_fits_as(expected, formula, frame):
    assert dict(coef(lm(formula, frame))) == pytest.approx(expected[formula], rel=1e-10)


@pytest.mark.parametrize("formula", FITS["whole"])
def test_every_kind_of_column_fits_as_in_r(columns, formula):
    assert_fits_as(FITS["whole"], formula, columns)
    part = columns[columns["x"] > 2].sort_values("y", ascending=False)
    assert_fits_as(FITS["part"], formula, part)


RESHAPINGS = {
    "copy": lambda d: d.copy(),
    "plain pandas": pd.DataFrame,
    "dict": dict,
    "data_frame": slr.data_frame,
    "pickle": lambda d: pickle.loads(pickle.dumps(d)),
    "concat": lambda d: pd.concat([d.iloc[5:], d.iloc[:5]]),
    "merge": lambda d: d.merge(d[["x"]].assign(more=1), on="x", how="right"),
    "reindex": lambda d: d.reindex(range(20)),
    "drop_duplicates": lambda d: pd.concat([d, d]).drop_duplicates("x"),
    "masked": lambda d: pd.concat([d, d.assign(y=-1.0)], ignore_index=True).query("y > 0"),
}


@pytest.mark.parametrize("how", RESHAPINGS)
@pytest.mark.parametrize("formula", ["y ~ pair", "y ~ summed * x"])
def test_contrasts_and_matrices_go_where_the_frame_goes(columns, how, formula):
    assert_fits_as(FITS["whole"], formula, RESHAPINGS[how](columns))


def test_new_levels_drop_the_contrasts(columns):
    fewer = columns[columns["summed"] != "c"]
    with pytest.warns(SlrWarning, match="contrasts set on it are dropped"):
        lm("y ~ summed", fewer)
    fewer = fewer.assign(summed=fewer["summed"].cat.remove_unused_categories())
    assert list(coef(lm("y ~ summed", fewer)).index) == ["(Intercept)", "summedb"]


def test_new_rows_keep_their_matrix_columns(columns):
    fit = lm("y ~ curve + summed", columns)
    assert slr.predict(fit, columns.iloc[1:3]).tolist() == pytest.approx(FITS["predicted"])


def test_a_matrix_column_prints_and_has_missing_rows(columns):
    assert str(columns[["x", "pair"]].iloc[5:7]).splitlines() == [
        "  x   pair",
        "6 7 [7, 8]",
        "7 6   <NA>",
    ]
    assert 7 not in slr.na_omit(columns).index
    assert len(slr.na_omit(columns)) == 11


def test_vectors(values):
    assert cells(values["integers"]) == [1, None, 3]
    assert cells(values["truths"]) == [True, None]
    assert cells(values["falling"]) == [5, 4, 3, 2, 1]
    assert cells(values["spelt"]) == ["1e+05", "0.3", None, "123456.5"]
    assert cells(values["bytes"]) == [1, 255]
    assert cells(values["spss"]) == [1, None, None, 2]
    assert (list(values["named"].index), cells(values["named"])) == (list("aab"), [1.5, None, 3])
    assert values["quarters"].to_dict() == {2000: 1, 2000.25: 2, 2000.5: 3}
    assert cells(readRDS(FILES / "values_ascii.rds")["integers"]) == [1, None, 3]


def test_times(values):
    assert [values["long_ago"][0].isoformat()[:10], cells(values["long_ago"])[1]] == [
        "1500-03-01",
        None,
    ]
    assert values["zoned"][0].isoformat() == "2020-06-01T08:30:00.250000+02:00"
    assert values["clock"][0].isoformat() == "2020-06-01T08:30:05"
    assert cells(values["spans"]) == [1, 2.5]


def test_matrices_and_tables(values):
    assert values["matrix"].loc["r"].to_dict() == {"u": 1, "v": 3}
    assert cells(values["matrix"]["u"]) == [1, None]
    assert np.array_equal(values["unnamed"], [[1, 3, 5], [2, 4, 6]])
    assert values["counts"].to_dict() == {"a": 1, "b": 2}
    assert (values["cube"]["b", "c", "f"], values["cube"].index.names) == (6, ["i", "j", "k"])


def test_repeated_names_lose_nothing(values):
    twins, nested = values["twins"], values["nested"]
    assert (list(twins.columns), list(twins.index)) == (["a", "a"], [7, 3])
    assert cells(twins.iloc[:, 1]) == ["x", None]
    assert list(nested) == ["a", "a[[2]]", "[[3]]"]
    assert (nested["a[[2]]"][0], cells(nested["a[[2]]"][1])) == (None, ["z"])


def test_an_old_file_with_windows_text():
    assert [text[0] for text in readRDS(FILES / "old.rds")] == ["Évry€", "Zürich", "≥65"]


def test_a_workspace_gives_its_data_and_names_the_rest():
    with pytest.warns(SlrWarning, match=r"'average', 'counted', 'results\$fit', 'twice'\.$"):
        objects = load(FILES / "workspace.RData")
    assert len(objects) == 1502
    assert (objects["sizes"]["y"].tolist(), list(objects["results"])) == ([1, 3, 2, 5], ["n"])


def test_factors_dates_and_gaps():
    objects = load(FILES / "course.RData")
    assert str(objects["visits"]).splitlines() == [
        "         day                  at size town count  paid",
        "1 2020-01-01 2020-01-01 08:30:00    S Évry     1  TRUE",
        "2 2020-01-04 2020-01-01 08:30:01    L <NA>    NA FALSE",
        "3       <NA> 2020-01-01 08:30:02    M Bern     3    NA",
        "4 2020-01-11 2020-01-01 08:30:03    S Bern     4  TRUE",
    ]
    assert objects["visits"]["size"].dtype == pd.CategoricalDtype(["S", "M", "L"], ordered=True)
    assert objects["mtcars"].loc["Valiant", "mpg"] == 18.1


@pytest.mark.parametrize(
    ("reader", "file", "message"),
    [
        (readRDS, io.BytesIO(b"a,b\n1,2"), r"not an R \.rds file.*read_csv"),
        (
            readRDS,
            io.BytesIO(gzip.decompress((FILES / "plants.rds").read_bytes())[:95]),
            "too soon",
        ),
        (readRDS, io.StringIO("X"), "binary mode"),
        (readRDS, FILES / "course.RData", r"with load\(\)"),
        (load, FILES / "values.rds", r"with readRDS\(\)"),
    ],
)
def test_the_wrong_file_is_refused(reader, file, message):
    with pytest.raises(SlrError, match=message):
        reader(file)


def test_a_summary_shows_each_column_of_a_matrix(columns):
    described = slr.summary(columns[["curve", "pair", "bare"]])
    assert list(described) == ["curve.1", "curve.2", "pair.u", "pair.v", "bare.V1", "bare.V2"]
    assert described["pair.u"].tolist() == [1, 3.75, 6.5, 6.5, 9.25, 12]
    assert described["pair.v"].tolist() == [1, 2, 5, 5, 8, 8, 1]


@pytest.mark.filterwarnings("error")
def test_an_old_vector_with_an_idle_flag(tmp_path):
    words = [2, 0x20300, 0x20300, 0x400 | 13, 2, 7, 8]  # versions, flags, length and values
    (tmp_path / "old.rds").write_bytes(b"X\n" + b"".join(word.to_bytes(4) for word in words))
    assert list(slr.readRDS(tmp_path / "old.rds")) == [7, 8]
