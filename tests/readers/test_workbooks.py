"""Sheet selection, merged cells, hidden rows and formulas."""

import zipfile

import openpyxl
import pytest

from slr import SlrError
from slr.command import main
from slr.readers.workbooks import read_workbook

ROWS = [["x", "y"], [2, 3], [4, 2], [5, 4], [9, 6], [12, 5]]
EXPECTED_FIT = "F-statistic: 4.762 on 1 and 3 DF"


def build_workbook(**sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return workbook


@pytest.fixture
def path(tmp_path):
    return str(tmp_path / "data.xlsx")


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_hidden_sheet_is_read_only_by_name(path, state):
    workbook = build_workbook(draft=ROWS[:4], final=ROWS)
    workbook["draft"].sheet_state, workbook.active = state, 1
    workbook.save(path)
    assert (len(read_workbook(path)), len(read_workbook(path, sheet="draft"))) == (5, 3)


def test_several_candidate_sheets_require_sheet_option(path, capsys):
    build_workbook(draft=ROWS[:4], final=ROWS).save(path)
    for options in ([], ["--sheet", "last"]):
        assert main(["y ~ x", path, *options]) == 1
        assert "one of 'draft', 'final'" in capsys.readouterr().err
    assert main(["y ~ x", path, "--sheet", "final"]) == 0
    assert EXPECTED_FIT in capsys.readouterr().out


def test_formula_variables_select_the_sheet(path, capsys):
    build_workbook(codebook=[["x", "girth"], ["y", "weight"]], data=ROWS).save(path)
    assert main(["y ~ x", path]) == 0
    assert EXPECTED_FIT in capsys.readouterr().out


def test_merged_cells_share_their_value(path):
    rows = [["Trial"], ["arm", "dose", "y"], ["a", 5, 1], [None, None, 2], ["b", 7, 3]]
    workbook = build_workbook(data=[*rows, [None, 8, 4], [None, 9, 5]])
    for cell_range in ("A1:C1", "A3:A4", "B3:B4", "A5:A6"):
        workbook["data"].merge_cells(cell_range)
    workbook.save(path)
    table = read_workbook(path)
    assert table["arm"].fillna("missing").tolist() == ["a", "a", "b", "b", "missing"]
    assert table["dose"].tolist() == [5, 5, 7, 8, 9]


def test_hidden_rows_require_an_option(path, capsys):
    workbook = build_workbook(data=[*ROWS[:2], [100, 100], *ROWS[2:]])
    workbook["data"].row_dimensions[3].hidden = True
    workbook.save(path)
    assert main(["y ~ x", path]) == 1
    assert "row 3. Pass --hidden-rows" in capsys.readouterr().err
    assert main(["y ~ x", path, "--no-hidden-rows"]) == 0
    assert EXPECTED_FIT in capsys.readouterr().out
    assert len(read_workbook(path, hidden_rows=True)) == 6


@pytest.mark.parametrize(
    ("cached_cell", "expected"),
    [('"><f>1+6</f><v>7</v>', 7), ('" t="str"><f>""</f><v></v>', -1)],
)
def test_formula_requires_a_cached_value(path, tmp_path, cached_cell, expected):
    build_workbook(data=[*ROWS, [1, "=1+6"]]).save(path)
    with pytest.raises(SlrError, match="cell B7 of sheet 'data' has no cached value"):
        read_workbook(path)
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(tmp_path / "saved.xlsx", "w") as target:
        for name in source.namelist():
            content = source.read(name).decode().replace("<v />", "<v></v>")
            target.writestr(name, content.replace('"><f>1+6</f><v></v>', cached_cell))
    assert read_workbook(target.filename)["y"].fillna(-1).iloc[-1] == expected


def test_text_with_commas_is_a_decimal_number_or_a_list(path):
    build_workbook(data=[["picks", "y"], ["1,3", "70,5"], ["2,4", "61,25"]]).save(path)
    assert read_workbook(path).to_dict("list") == {"picks": ["1,3", "2,4"], "y": [70.5, 61.25]}
