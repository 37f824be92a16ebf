"""The command, on each kind of file."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import slr
from slr.command import main
from slr.readers.workbooks import read_workbook

FILES = Path(__file__).parent.parent / "files"
FIVE = pd.DataFrame({"x": [2, 4, 5, 9, 12], "y": [3, 2, 4, 6, 5]})
FIT_OF_FIVE = "F-statistic: 4.762 on 1 and 3 DF"


def test_a_bundled_set(capsys):
    assert main(["dist ~ speed", "cars"]) == 0
    assert "lm(formula = dist ~ speed, data = cars)" in capsys.readouterr().out
    assert main(["dist ~ sped", "cars"]) == 1
    assert (
        capsys.readouterr().err
        == "slr: 'sped' is neither a column of data nor a variable. Did you mean 'speed'?\n"
    )


def test_bundled_sets_are_fresh_copies():
    first = slr.data("cars")
    first.iloc[0, 0] = 99
    assert slr.data("cars").iloc[0, 0] == 4


def test_standard_input():
    command, text = [sys.executable, "-m", "slr", "y ~ x"], FIVE.to_csv(sep=" ", index=False)
    assert FIT_OF_FIVE in subprocess.check_output(command, input=text, text=True)


def test_parquet(tmp_path, capsys):
    FIVE.to_parquet(tmp_path / "five.parquet")
    assert main(["y ~ x", str(tmp_path / "five.parquet")]) == 0
    assert FIT_OF_FIVE in capsys.readouterr().out


def test_a_workbook_with_a_title_and_dates(tmp_path, capsys):
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(FIVE["x"], "D")
    with pd.ExcelWriter(tmp_path / "five.xlsx") as book:
        FIVE.assign(**{"the day": days}).to_excel(book, startrow=2, startcol=1, index=False)
        book.sheets["Sheet1"]["A1"] = "Five sheep"
    for formula in ("y ~ x", "y ~ the.day"):
        assert main([formula, str(tmp_path / "five.xlsx")]) == 0
        assert FIT_OF_FIVE in capsys.readouterr().out


def test_r_files(capsys):
    assert main(["weight ~ group", str(FILES / "plants.rds")]) == 0
    assert "F-statistic: 4.846 on 2 and 27 DF" in capsys.readouterr().out
    assert main(["mpg ~ wt", str(FILES / "course.RData")]) == 1
    assert "holds 'visits', 'mtcars'" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["d.xlsx", "d.parquet", "d.rds"])
def test_a_damaged_file_is_a_message(tmp_path, capsys, name):
    (tmp_path / name).write_text("x,y\n1,2\n")
    assert main(["y ~ x", str(tmp_path / name)]) == 1
    assert "that can be read" in capsys.readouterr().err


@pytest.mark.parametrize("source", ["cars", "d.rds", "d.xlsx"])
def test_an_option_that_cannot_apply_is_refused(capsys, source):
    assert main(["y ~ x", source, "--sep", ";"]) == 1
    assert "'--sep' cannot apply" in capsys.readouterr().err


@pytest.mark.parametrize("drop", [True, False])
def test_a_named_index_in_parquet_is_a_column(tmp_path, capsys, drop):
    FIVE.set_index("x", drop=drop).to_parquet(tmp_path / "five.parquet")
    assert main(["y ~ x", str(tmp_path / "five.parquet")]) == 0
    assert FIT_OF_FIVE in capsys.readouterr().out


@pytest.mark.parametrize("cover", [[], ["Five sheep", "Exported in May"]])
def test_a_sheet_without_data_is_passed_over(tmp_path, capsys, cover):
    with pd.ExcelWriter(tmp_path / "five.xlsx") as book:
        pd.DataFrame(cover).to_excel(book, sheet_name="Sheet1", header=False, index=False)
        FIVE.to_excel(book, sheet_name="Data", index=False)
    assert main(["y ~ x", str(tmp_path / "five.xlsx")]) == 0
    assert FIT_OF_FIVE in capsys.readouterr().out


def test_comments(tmp_path, capsys):
    (tmp_path / "five.txt").write_text("x y\n2 3 # lame\n4 2\n# next day\n5 4\n9 6\n12 5\n")
    assert main(["y ~ x", str(tmp_path / "five.txt"), "--comment-char", "#"]) == 0
    assert FIT_OF_FIVE in capsys.readouterr().out


@pytest.mark.parametrize(("group", "dec"), [(".", ","), (",", ".")])
def test_doubtful_numbers_typed_as_text_in_a_workbook(tmp_path, capsys, group, dec):
    path = str(tmp_path / "typed.xlsx")
    typed = [f"{n}{group}125" for n in (1, 2, 3)]
    pd.DataFrame({"text": typed, "real": [1.125, 2.125, 3.125]}).to_excel(path, index=False)
    assert main(["text ~ 1", path]) == 1
    assert f"'1{group}125'" in capsys.readouterr().err
    assert main(["text ~ 1", path, "--dec", dec]) == 0
    assert "2125.0" in capsys.readouterr().out
    table = read_workbook(path, dec=dec)
    assert table.to_dict("list") == {"text": [1125, 2125, 3125], "real": [1.125, 2.125, 3.125]}
