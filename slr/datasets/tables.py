"""Read a text file in a package's data/ as R's data() does: read.table(header = TRUE).

slr's read_table() is for users' files. It infers titles, totals and decimal marks, and R does not.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from slr.columns.convert import to_pandas, to_value
from slr.columns.factors import learn_factor
from slr.columns.values import logical
from slr.errors import SlrError
from slr.results.containers import DataTable
from slr.results.pairing import numbered
from slr.syntax.names import syntactic_names

# Between white space, a quote opens only at the start of a field and a backslash escapes it.
_ESCAPED = r""""(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'"""
_SPACED_FIELD = re.compile(rf"[ \t]*+({_ESCAPED}|[^ \t\n#]*+)[ \t]*+((?:#[^\n]*+)?\n)?", re.DOTALL)
# Between semicolons, a quote opens anywhere and is escaped by doubling.
_DOUBLED = re.compile(r"""(?:"[^"]*+")++|(?:'[^']*+')++""")
_SEMICOLON_FIELD = re.compile(rf"((?:{_DOUBLED.pattern}|[^;\n#])*+)(?:;|((?:#.*)?\n))")
_NUMBER = re.compile(
    r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|0x[\da-f]+|inf(inity)?|nan)", re.IGNORECASE | re.ASCII
)
_LOGICALS = {"F": 0, "FALSE": 0, "T": 1, "TRUE": 1}


def parse_table(text: str, is_csv: bool) -> DataTable:
    header, *rows = list(_split_rows(text, is_csv)) or [[]]
    width = max(map(len, [header, *rows[:4]]))
    if not header or width > len(header) + 1:
        raise SlrError(f"Its header has {len(header)} names for {width} columns.")
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise SlrError(f"Row {number} has {len(row)} fields where {width} are expected.")
    columns = [[row[j] for row in rows] for j in range(width)]
    index = parse_row_names(columns.pop(0)) if width > len(header) else numbered(len(rows))
    names = syntactic_names(name.strip() for name in header)
    return DataTable(dict(zip(names, map(_convert_column, columns))), index)


def parse_row_names(names: Sequence[str]) -> pd.Index:
    """Return integer labels if that changes no name, as it would change "001"."""
    is_integer = all(re.fullmatch(r"0|-?[1-9][0-9]{0,15}", name) for name in names)
    return pd.Index([int(name) if is_integer else name for name in names])


def _split_rows(text: str, is_csv: bool) -> Iterator[list[str]]:
    fields: list[str] = []
    pattern = _SEMICOLON_FIELD if is_csv else _SPACED_FIELD
    for field, line_end in pattern.findall(re.sub(r"\r\n?", "\n", text) + "\n"):
        fields.append(_unquote_field(field, is_csv))
        if line_end:
            if fields != [""]:  # a blank line
                yield fields
            fields = []


def _unquote_field(field: str, is_csv: bool) -> str:
    if is_csv:
        return _DOUBLED.sub(
            lambda match: match[0][1:-1].replace(match[0][0] * 2, match[0][0]), field
        )
    if re.fullmatch(_ESCAPED, field, re.DOTALL):
        return field[1:-1].replace("\\" + field[0], field[0])
    return field


def _convert_column(fields: list[str]) -> object:
    """Return logicals, numbers or a factor, as type.convert() does."""
    values = {field for field in fields if field.strip() and field != "NA"}
    if values <= _LOGICALS.keys():
        return to_pandas(logical(np.array([_LOGICALS.get(field, -1) for field in fields], int)))
    if all(_NUMBER.fullmatch(value.strip()) for value in values):
        numbers = np.array(
            [_parse_number(field) if field in values else np.nan for field in fields]
        )
        is_integer = all(re.fullmatch(r"\s*[-+]?\d{1,15}", field) for field in fields)
        return numbers.astype(int) if is_integer else numbers
    strings = to_value(np.array([None if field == "NA" else field for field in fields], object))
    return to_pandas(learn_factor(strings)(strings))


def _parse_number(field: str) -> float:
    return float.fromhex(field) if "x" in field.lower() else float(field)
