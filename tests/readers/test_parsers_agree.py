"""pandas' parser, which reads regular tables, gives what the csv module gives."""

import random

import pytest

import slr
from slr.readers.table_text import TableText

COLUMNS = [
    ["1", "-20", "+3", "007"],
    ["1", "2", "NA", ""],
    ["0.1", "1e-3", "2.", "-.5", "123456.7890123456789", "Inf", "NaN"],
    ["1", "9007199254740993", "", "12345678901234567890"],
    ["a", '"b,c"', '"d""e"', "f g", "", "NA", 'h"i'],
    ["TRUE", "FALSE", "", "T"],
    ["1", " 2", '"3"', "0x10", "1_000", "1d5", "nan", "-", "infinity"],
    ['"1,5"', "2", '"1,200"', "1.200"],
]


def read(reader, text):
    try:
        table = reader(text=text)
    except slr.SlrError as error:
        return str(error)
    return repr((table.to_dict("split"), table.dtypes.tolist()))


@pytest.mark.parametrize(
    ("reader", "sep"),
    [(slr.read_csv, ","), (slr.read_csv2, ";"), (slr.read_delim, "\t"), (slr.read_table, " ")],
)
def test_random_tables_read_alike(reader, sep, monkeypatch):
    rng, texts = random.Random(sep), []
    for _ in range(100):
        columns = [rng.sample(pool, 2) for pool in rng.sample(COLUMNS, rng.randint(1, 3))]
        rows = [[rng.choice(pool) for pool in columns] for _ in range(4)]
        if rng.random() < 0.2:
            rows[2] = rng.choice([rows[2][:-1], [*rows[2], "1"], [""] * len(columns)])
        texts.append("\n".join(map(sep.join, [list("xyz")[: len(columns)], *rows])))
    actual = [read(reader, text) for text in texts]
    monkeypatch.setattr(TableText, "read_columns", lambda self, _: self.read_fields())
    for text, result in zip(texts, actual):
        assert result == read(reader, text), text
