"""No reader changes a value when it converts a column."""

import csv
import io
import random

import pandas as pd
import pytest

from slr import SlrError, coef, lm, read_csv, read_csv2, read_delim, read_table


@pytest.mark.parametrize("digit_count", [3, 16, 18, 19, 20, 30, 400])
@pytest.mark.parametrize("missing", [[], [""], ["NA"]])
@pytest.mark.parametrize("sign", [1, -1])
def test_integers_keep_every_digit(digit_count, missing, sign):
    start = random.Random(digit_count).randrange(91 * 10 ** (digit_count - 2), 10**digit_count - 9)
    expected = [sign * (start + offset) for offset in range(4)]
    text = "id,y\n" + "".join(f"{value},{i}\n" for i, value in enumerate(expected + missing))
    table = read_csv(text=text)
    assert list(map(int, table["id"].dropna())) == expected
    assert table["id"].isna().sum() == len(missing)
    fit = lm("y ~ factor(id)", pd.concat([table, table.assign(y=-table["y"])], ignore_index=True))
    assert len(coef(fit)) == 4


@pytest.mark.parametrize(
    ("values", "dtype"),
    [
        ("1 2", "int64"),
        ("1 NA", "float64"),
        ("1.0 2", "float64"),
        ("1 Inf", "float64"),
        ("9007199254740993 1", "int64"),
        ("9007199254740993 NA", "Int64"),
        ("100000000000000000000 1", "float64"),
        ("100000000000000000001 1", "str"),
        ("1_000 2", "str"),
    ],
)
def test_column_dtype(values, dtype):
    assert read_table(text=values.replace(" ", "\n"))["V1"].dtype == dtype


def test_column_class_overrides_inference_for_large_integers():
    text = "id\n100000000000000000001"
    assert read_csv(text=text, colClasses="numeric")["id"].tolist() == [1e20]
    with pytest.raises(SlrError, match="'id' cannot be integer: line 2"):
        read_csv(text=text, colClasses="integer")


@pytest.mark.parametrize("text", ['a,y\n"1,3",1\n2,2\n"12,4",4', "a\ty\n1,3\t1\n2\t2\n2,4\t4"])
def test_list_or_decimal_comma_requires_dec(text):
    with pytest.raises(SlrError, match=r"'a', '1,3' on line 2 .* list.*dec="):
        read_csv(text=text)
    assert read_csv(text=text, dec=".")["a"].tolist()[:2] == ["1,3", "2"]
    assert read_csv(text=text, dec=",")["a"].tolist()[:2] == [1.3, 2]


def test_tab_separated_list_is_text_as_in_r():
    assert read_delim(text="a\ty\n1,3\t1\n2,4\t2")["a"].tolist() == ["1,3", "2,4"]


@pytest.mark.parametrize(
    ("reader", "text"),
    [(read_delim, "a\tb\n70,5\t1.234\n61,2\t980"), (read_csv2, "a;b\n70.5;1,234\n61.2;980")],
)
def test_conflicting_decimal_marks_require_dec(reader, text):
    with pytest.raises(SlrError, match=r"'b', '1.234' on line 2 could be"):
        reader(text=text)


@pytest.mark.parametrize("sep", [",", ";", "\t", " "])
def test_quoted_text_round_trips(sep):
    rng, stream = random.Random(sep), io.StringIO()
    expected = ["".join(rng.choices("a \t\n,;#'\"\\", k=rng.randrange(7))) for _ in range(500)]
    writer = csv.writer(stream, delimiter=sep, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([("text", "n"), *((value, i) for i, value in enumerate(expected))])
    table = read_table(text=stream.getvalue(), header=True, sep=sep)
    assert table.to_dict("list") == {"text": expected, "n": list(range(500))}


def test_separator_cannot_be_a_quote_character():
    with pytest.raises(SlrError, match=r"sep=',' and quote=','"):
        read_csv(text="a,b\n1,2", quote=",")
