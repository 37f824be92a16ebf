"""Text files in a package's data/. The expected values are those of R's read.table()."""

import pandas as pd
import pytest

from slr import SlrError
from slr.datasets.tables import parse_table


@pytest.mark.parametrize(
    ("text", "is_csv", "expected"),
    [
        ("g x\na 1\nb 2\nTotal 3", False, {"g": ["a", "b", "Total"], "x": [1, 2, 3]}),
        ("x y\r\nkg cm # units\r\n\r\n1 2\r\n", False, {"x": ["kg", "1"], "y": ["cm", "2"]}),
        ("x\nO'Neil\n'a b'\n\"c\\\"#\"\n", False, {"x": ["O'Neil", "a b", 'c"#']}),
        ('1 1\n0x1A true\n"3" T\n', False, {"X1": [26, 3], "X1.1": ["true", "T"]}),
        ("x;y;\n1;T;\n;;\n", True, {"x": [1, None], "y": [True, None], "X": [None, None]}),
        ('x;y\n"a;""b";1 000\n"NA";2\n', True, {"x": ['a;"b', None], "y": ["1 000", "2"]}),
        ("x y\n", False, {"x": [], "y": []}),
    ],
)
def test_values(text, is_csv, expected):
    table = parse_table(text, is_csv)
    assert {name: [None if pd.isna(v) else v for v in table[name]] for name in table} == expected


def test_row_names_keep_leading_zeros():
    assert parse_table("x\n01 5\n02 6\n", False)["x"].to_dict() == {"01": 5, "02": 6}


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "0 names"), ("x\n1 2 3\n", "1 names for 3 columns"), ("x y\n1 2\n3\n", "Row 2 has 1")],
)
def test_irregular_table_raises(text, message):
    with pytest.raises(SlrError, match=message):
        parse_table(text, False)
