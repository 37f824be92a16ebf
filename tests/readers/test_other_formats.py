"""Stata, SPSS and partitioned Parquet files, and the command's errors for corrupt input."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from slr.command import main
from slr.readers.other_formats import read_spss, read_stata

SURVEY = pd.DataFrame(
    {
        "y": [3.0, 2, 4, 6, 5],
        "arm": [10, 2, 1, 2, 10],
        "rating": [1, 3, 8, 4, 2],
        "s": [*"abab", ""],
    }
)
LABELS = {"arm": {1: "placebo", 2: "low", 10: "high"}, "rating": {1: "good", 8: "bad"}}
WRITERS = {
    "dta": lambda path: SURVEY.to_stata(path, write_index=False, value_labels=LABELS),
    "sav": lambda path: pyreadstat.write_sav(SURVEY, path, variable_value_labels=LABELS),
    "xlsx": SURVEY.to_excel,
    "parquet": SURVEY.to_parquet,
    "csv.gz": SURVEY.to_csv,
    "csv.zip": SURVEY.to_csv,
}


@pytest.mark.parametrize(("suffix", "reader"), [("dta", read_stata), ("sav", read_spss)])
def test_only_fully_labeled_variables_are_factors(tmp_path, suffix, reader):
    WRITERS[suffix](path := str(tmp_path / f"survey.{suffix}"))
    table = reader(path)
    assert table["arm"].dtype == pd.CategoricalDtype(["placebo", "low", "high"])
    assert table["arm"].cat.codes.tolist() == [2, 1, 0, 1, 2]
    assert table["rating"].tolist() == [1, 3, 8, 4, 2]
    assert table["s"].isna().tolist() == [False] * 4 + [True]


def test_spss_user_missing_codes_and_duplicate_labels(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({"answer": [1, 2, 3, 9]}),
        path := str(tmp_path / "survey.sav"),
        variable_value_labels={"answer": {1: "yes", 2: "other", 3: "other", 9: "refused"}},
        missing_ranges={"answer": [9]},
    )
    answer = read_spss(path)["answer"]
    assert answer.cat.categories.tolist() == ["yes", "other (2)", "other (3)"]
    assert answer.cat.codes.tolist() == [0, 1, 2, -1]


@pytest.mark.parametrize("suffix", WRITERS)
def test_truncated_file_gives_a_message(tmp_path, capsys, suffix):
    WRITERS[suffix](path := tmp_path / f"survey.{suffix}")
    assert main(["y ~ rating", str(path)]) == 0
    content = path.read_bytes()
    for size in (0, 10, len(content) // 2, len(content) * 3 // 4):
        path.write_bytes(content[:size])
        assert main(["y ~ rating", str(path)]) == 1
        assert capsys.readouterr().err.startswith("slr: ")


@pytest.mark.parametrize("scale", [1, 0.5])
def test_numeric_partition_key_is_numeric(tmp_path, capsys, scale):
    SURVEY.assign(x=np.array([2, 4, 5, 9, 12]) * scale).to_parquet(tmp_path, partition_cols=["x"])
    assert main(["y ~ x", str(tmp_path)]) == 0
    assert "F-statistic: 4.762 on 1 and 3 DF" in capsys.readouterr().out


def test_truncated_partition_gives_a_message(tmp_path, capsys):
    SURVEY.to_parquet(tmp_path / "0.parquet")
    (tmp_path / "1.parquet").write_bytes((tmp_path / "0.parquet").read_bytes()[:500])
    assert main(["y ~ rating", str(tmp_path)]) == 1
    assert str(tmp_path) in capsys.readouterr().err


def test_closed_pipe_prints_nothing():
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    with open(write_descriptor) as pipe:
        command = [sys.executable, "-m", "slr", "mpg ~ wt", "mtcars"]
        process = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE)
    assert (process.returncode, process.stderr) == (1, b"")
