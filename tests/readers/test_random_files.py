"""No file, however it is saved, has its numbers changed without an error."""

import csv
import io
import random
from decimal import Decimal

import pytest

from slr import SlrError, read_csv, read_csv2, read_delim

NAMES = ["x", "Weight, kg", "a;b", "body mass", "2020", "n", "CO₂"]
WORDS = ["a", "Smith, J", "p;q", '5" nail', "≥65", "None", "New York", "two\nlines"]
TITLES = ["Survey", "Survey, May 2019", "Flock B; spring"]


def random_numbers(rng, count):
    """Three decimals, and thousands, are what can be mistaken for each other."""
    decimals, digits = rng.choice([0, 0, 1, 3, 3, 20]), rng.choice([2, 4, 4, 6, 9])
    return [Decimal(rng.randrange(-9, 10**digits)).scaleb(-decimals) for _ in range(count)]


def random_file(rng):
    """The text, its separator, and the numbers of each column or None for words."""
    sep, count = rng.choice(",;\t|"), rng.choice([2, 3, 6, 70])
    names = rng.sample(NAMES, rng.randint(2, 4))
    has_commas, is_grouped = rng.random() < 0.5, rng.random() < 0.3
    marks = str.maketrans(",.", ".," if has_commas else ",.")
    # A lone point among commas, or a lone comma among semicolons, is a decimal mark by convention.
    is_grouped &= has_commas == (sep == ";")
    numbers = [random_numbers(rng, count) if rng.random() < 0.7 else None for _ in names]
    columns = [
        [f"{x:{',' * is_grouped}f}".translate(marks) for x in column]
        if column
        else rng.choices(WORDS, k=count)
        for column in numbers
    ]
    rows = [names, *map(list, zip(*columns))]
    if rng.random() < 0.2:
        rows.insert(rng.randint(1, len(rows)), [""] * len(names))
    if rng.random() < 0.3:
        padding = [""] * rng.choice([0, len(names) - 1])
        rows[:0] = [[rng.choice(TITLES), *padding], ["", *padding]]
    text, quoting = io.StringIO(), rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    ending = rng.choice(["\n", "\r\n"])
    csv.writer(text, delimiter=sep, quoting=quoting, lineterminator=ending).writerows(rows)
    return text.getvalue(), sep, numbers


@pytest.mark.parametrize("seed", range(3))
def test_numbers_are_exact_or_the_file_is_refused(seed):
    rng, read = random.Random(seed), 0
    for _ in range(200):
        text, sep, numbers = random_file(rng)
        reader = rng.choice([read_csv, {";": read_csv2, "\t": read_delim}.get(sep, read_csv)])
        try:
            table = reader(io.BytesIO(text.encode()))
        except SlrError:
            continue
        read += 1
        assert table.shape[1] == len(numbers), text
        for (_, column), expected in zip(table.items(), numbers):
            if expected and reader is read_delim and column.dtype == "str":  # lists, as in R
                assert column.tolist() == [str(x).replace(".", ",") for x in expected], text
                assert column.str.fullmatch(r"\d,\d").all(), text
            elif expected:
                assert column.tolist() == list(map(float, expected)), text
    assert read > 130
