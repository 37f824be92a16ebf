"""A file as people save it reads like a clean one, or the error says what settles it."""

import io

import numpy as np
import pandas as pd
import pytest

from slr import SlrError, read_csv, read_csv2, read_delim, read_table

CLEAN = """town,body mass,count,paid
Évry,3.5,1200,TRUE
None,-0.25,NA,FALSE
Zürich,,7,TRUE
null,1250.75,30,TRUE
"""
EXPECTED = {
    "town": ["Évry", "None", "Zürich", "null"],
    "body.mass": [3.5, -0.25, np.nan, 1250.75],
    "count": [1200, np.nan, 7, 30],
    "paid": [True, False, True, True],
}
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
FORMS = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "windows-1252": CLEAN.encode("cp1252"),
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "pipes": CLEAN.replace(",", "|"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "quoted decimal commas": '"' + EUROPEAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "thousands": CLEAN.replace("1250.75", '"1,250.75"'),
    "european thousands": EUROPEAN.replace("1250", "1.250"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "spaces around commas": CLEAN.replace(",", " , "),
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n"),
    "empty rows": CLEAN.replace("\n", "\n,,,\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "data ends in a comma": CLEAN.replace("E\n", "E,\n"),
    "title": "Survey\n\n" + CLEAN,
    "padded title": "Survey,,,\n,,,\n" + CLEAN,
    "titles with commas": "Survey, May 2019\nBy A, B\n" + CLEAN,
    "title above semicolons": "Umfrage, Mai\n" + EUROPEAN,
    "markdown fence": f"```csv\n{CLEAN}```\n",
    "full-width numbers": CLEAN.replace("-0.25", "\uff0d\uff10\uff0e\uff12\uff15"),
    "accents apart from their letters": CLEAN.replace("É", "E\u0301"),
    "excel's hint": "sep=;\n" + EUROPEAN,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_like_the_clean_file(form, tmp_path):
    content = FORMS[form]
    (tmp_path / "f.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    pd.testing.assert_frame_equal(
        pd.DataFrame(read_csv(tmp_path / "f.csv")), pd.DataFrame(EXPECTED, range(1, 5))
    )


@pytest.mark.parametrize(
    ("text", "message", "cure", "values"),
    [
        ("a,b\n1,2\n3\n5,6", "Line 3 has 1 field where 2.*fill=True", {"fill": True}, [1, 3, 5]),
        ("a,b\n1,2\n3,4\nSource: us", "Line 4.*nrows=2", {"nrows": 2}, [1, 3]),
        (
            'a,b\n"1,200",2\n"3,400",4',
            "'1,200' on line 2 could be 1200 or 1.2.*dec=",
            {"dec": "."},
            [1200, 3400],
        ),
        ("a;b\n1.200;2\n3.400;4", "'1.200' on line 2.*dec=", {"dec": ","}, [1200, 3400]),
        ("a\n1,5\n2,5", "Line 2 could be one number", {"sep": ";"}, [1.5, 2.5]),
        (
            "a,b\n1,x\n3,y\n5,z\n9,Total",
            "Line 5 holds the totals.*nrows=3",
            {"nrows": 3},
            [1, 3, 5],
        ),
        ("a,b\n1,x\n3,y\n4,Total\n,Source: us", "Line 4 holds the totals", {"nrows": 2}, [1, 3]),
        ("a;Weight, kg\n1;70,5\n3;60,1", "cut at ','.*cut at ';'", {"sep": ";"}, [1, 3]),
        ("a,\np,n/a\nq,4\nr,6", "Lines 1 and 2", {"header": True}, ["p", "q", "r"]),
        ("1,2\n3,4\n5,6", "Line 1 looks like data.*header=False", {"header": False}, [1, 3, 5]),
        ("Us, 2019 survey\na,b\n1,2\n3,4\n5,6", "Lines 1 and 2.*skip=1", {"skip": 1}, [1, 3, 5]),
        ('a,b\n1,"x\n3,y\n5,z', "Line 2 opens a quote", {"quote": ""}, [1, 3, 5]),
    ],
)
def test_a_doubtful_file_names_the_line_and_what_settles_it(text, message, cure, values):
    with pytest.raises(SlrError, match=message):
        read_csv(text=text)
    assert read_csv(text=text, **cure).iloc[:, 0].tolist() == values


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a,b\n1,2\n3,4,5\n6,7", "Line 3 has 3 fields"),
        (b"a,b\n" + b"1,2\n" * 5000 + b"3,4,5\n", "Line 5002 has 3 fields"),
        (b"a,b\n" + b"1,2\n" * 5000 + b"3\n", "Line 5002 has 1 field"),
        (b"a,b\n1,2,3\n1,4,5", "cannot be row names"),
        (b"", "empty"),
        (b"PK\x03\x04\x14\0\0\0", "workbook"),
    ],
    ids=lambda given: str(given)[:20],
)
def test_a_broken_file_is_refused(content, message):
    with pytest.raises(SlrError, match=message):
        read_csv(io.BytesIO(content))


def test_a_quoted_list_does_not_make_thousands_of_other_columns():
    table = read_csv(text='picks,y\n"1,2",3.125\n"2,3,4",4.250')
    assert table["y"].tolist() == [3.125, 4.25]


def test_names_are_made_as_r_makes_them():
    got = read_csv(text=",a b,a.b,2019,if,x,x,(%),_u\nr,1,1,1,1,1,1,1,1")
    assert list(got) == ["X", "a.b.1", "a.b", "X2019", "if.", "x", "x.1", "X...", "X_u"]


def test_rs_arguments():
    text = "id;size;note\n007;S;\n010;-;a"
    got = read_table(
        text=text,
        header=True,
        sep=";",
        na_strings="-",
        stringsAsFactors=True,
        colClasses={"id": "character"},
        row_names=1,
    )
    assert list(got.index) == ["007", "010"]
    assert (list(got["size"].cat.codes), list(got["note"].cat.categories)) == ([0, -1], ["", "a"])
    assert list(read_csv(text="1,2", header=False, col_names=["u", "v"])) == ["u", "v"]
    assert list(read_csv(text="a b\n1", check_names=False)) == ["a b"]


def test_read_table_takes_white_space_comments_and_row_names():
    got = read_table(text="# note\n  x  y\n'New York'  1\t2.5 # why\n  # aside\nBern 3 NA\n")
    pd.testing.assert_frame_equal(
        pd.DataFrame(got), pd.DataFrame({"x": [1, 3], "y": [2.5, np.nan]}, ["New York", "Bern"])
    )
    assert list(read_table(text="a\tb\nNew York\t2\nLe Mans\t3", header=True)["a"]) == [
        "New York",
        "Le Mans",
    ]
    assert list(read_table(text="1 2\n3 4")) == ["V1", "V2"]


@pytest.mark.parametrize(
    ("reader", "text", "expected"),
    [
        (read_delim, "picks\ty\n1,2\t1.125\n2,3\t2.250", [1.125, 2.25]),
        (read_csv2, "d,y\na,8.125\nb,8.250", [8.125, 8.25]),
        (read_csv2, "d;y\na;8,125\nb;8,250", [8.125, 8.25]),
        (read_csv, 'd,y\na,"1,200"\nb,"1,234,567"', [1200, 1234567]),
        (read_csv, "d;y\na;1.200\nb;2,5", [1200, 2.5]),
        (read_csv, "d,y\na,0.00000000000000000123\nb,1e-320", [1.23e-18, 1e-320]),
    ],
)
def test_a_column_is_judged_alone(reader, text, expected):
    assert reader(text=text)["y"].tolist() == expected


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("country,2020\nUK,5\nFR,8", ["country", "X2020"], 2),
        ("id,n\n1853,1933\n1380,966\n133,233", ["id", "n"], 3),
        ("a,,\n1,2,3\n4,5,6", ["a", "X", "X.1"], 2),
        ("x,z\n-2,1\n-1,-1\n1,2\n2,-2\n0,0", ["x", "z"], 5),
        ("firm,sales\nBP,3\nShell,4\nTotal,2", ["firm", "sales"], 3),
        ("id,firm\n1,BP\n2,Shell\n3,Total", ["id", "firm"], 3),
        ("name\nNew York\nLe Mans", ["name"], 2),
    ],
)
def test_a_regular_table_reads_as_in_r(text, names, rows):
    table = read_csv(text=text)
    assert (list(table.columns), len(table)) == (names, rows)


def test_what_write_table_writes():
    table = read_table(text='"what" "n"\n"1" "a 5\\" nail" 3\n"2" " #pin" 4\n')
    assert table.to_dict() == {"what": {1: 'a 5" nail', 2: " #pin"}, "n": {1: 3, 2: 4}}
    assert read_table(text='"a" "b"\n"r" 5 ""\n"s" 6 ""')["a"].to_dict() == {"r": 5, "s": 6}


@pytest.mark.parametrize("cell", ["x" * 200_000, "x\n" * 100_000], ids=["long", "tall"])
def test_a_huge_cell(cell):
    assert read_csv(text=f'a,b\n"{cell}",1\ny,2')["a"].tolist() == [cell, "y"]


def test_a_word_far_down_makes_the_whole_column_text():
    column = read_csv(text="a,b\n" + "01,2\n" * 260_000 + "x,3")["a"]
    assert (column.iloc[0], column.iloc[-1]) == ("01", "x")


def test_none_is_rs_null():
    table = read_csv(text='a,b\n7,NA,"x"', row_names=None, na_strings=None, quote=None)
    assert table.to_dict("index") == {1: {"row.names": "7", "a": "NA", "b": '"x"'}}


def test_a_missing_code_matches_as_text():
    assert read_csv(text="a\n-9\n-9.0", na_strings="-9")["a"].isna().tolist() == [True, False]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"header": "yes"}, "True or False"),
        ({"nrows": 1.5}, "nrows must be an integer"),
        ({"sep": "::"}, "one character"),
        ({"dec": ";"}, "dec must be"),
        ({"colClasses": "integer"}, "'b' cannot be integer: line 2 holds '2.5'"),
        ({"colClasses": "logical"}, "'a' cannot be logical"),
        ({"colClasses": ["numeric"] * 3}, "3 classes for 2"),
        ({"col_names": ["u"]}, "1 names"),
        ({"row_names": 3}, "no column 3"),
        ({"file": "d.csv"}, "either a file or text="),
    ],
)
def test_an_argument_is_used_or_refused(options, message):
    with pytest.raises(SlrError, match=message):
        read_csv(text="a,b\n1,2.5", **options)


@pytest.mark.parametrize("word", ["10²", "①", "\u0131nf"])
def test_what_only_resembles_a_number_stays_text(word):
    assert read_csv(text=f"a,b\n1,2\n{word},3")["a"].tolist() == ["1", word]


def test_notes_above_columns_set_apart_by_spaces():
    table = read_csv(text="# Flock B in May\n# by us\ny x\n1 2\n3 5")
    assert table.to_dict("list") == {"y": [1, 3], "x": [2, 5]}


@pytest.mark.parametrize("classes", [[None, "NULL", None], {"b": "NULL"}])
def test_the_class_null_leaves_a_column_out(classes):
    table = read_csv(text="a,b,c\n1,x,3\n4,y,6", colClasses=classes)
    assert table.to_dict("list") == {"a": [1, 4], "c": [3, 6]}
    assert read_csv(text="a,b\n1,x\n4,y", colClasses="NULL").shape[1] == 0
