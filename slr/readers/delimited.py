"""From the text of a delimited file to a data frame, with its names and row names."""

import itertools
import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from slr.errors import SlrError, choose, listing, suggestion
from slr.readers.cell_types import check_decimal_marks, convert_column
from slr.readers.options import as_texts
from slr.readers.table_text import TableText
from slr.results.containers import DataTable
from slr.results.pairing import numbered
from slr.syntax.names import syntactic_names

_CLASSES = ["character", "factor", "numeric", "integer", "logical", "NULL"]
_MAX_ROWS_CHECKED = 200  # for totals, from the end
_TOTAL = re.compile(
    r"\b(?:(?:sub)?total\w{0,2}|totaal|summ?[ae]?|somme|(?:ins)?gesamt)\b", re.IGNORECASE
)


def read_frame(file: TableText) -> DataTable:
    options, raw_names = file.options, _names(file)
    names = syntactic_names(raw_names) if options.get("check_names", True) else raw_names
    labels = options.get("row_names", 1 if file.has_row_names else None)
    is_listed = labels is None or pd.api.types.is_list_like(labels)
    label_column = None if is_listed else _place(labels, names, "row_names")
    as_text = {j: "character" for j, n in enumerate(names) if j == label_column or n == "row.names"}
    classes, columns = _classes(options.get("colClasses"), names) | as_text, {}
    fields = file.read_columns(classes)
    for j in (j for j in range(file.width) if classes.get(j) != "NULL"):
        column = fields[j]
        if column.dtype.kind not in "if":
            column = convert_column(column, names[j], classes.get(j), file)
        # A spreadsheet leaves unnamed, empty columns beside the data.
        if raw_names[j] or j == label_column or not pd.isna(column).all():
            columns[j] = column
    table = DataTable(columns, copy=False)
    if file.used_marks - {file.marks[0]}:
        fields, numeric = file.read_fields(), table.select_dtypes("number").columns
        for j in numeric:
            convert_column(fields[j], names[j], None, file)  # records its decimal mark
        for j in numeric if len(file.used_marks) > 1 else ():
            check_decimal_marks(fields[j], names[j], file)
    _check_for_totals(table, file)
    labels = labels if is_listed else table.pop(label_column)
    table.index = numbered(len(table)) if labels is None else _row_names(labels, len(table))
    table.columns = [names[j] for j in table.columns]
    return table


def _names(file: TableText) -> list[str]:
    names = file.header.fields if file.header else [f"V{j + 1}" for j in range(file.width)]
    if len(given := as_texts(file.options.get("col_names")) or names) != len(names):
        raise SlrError(f"col_names has {len(given)} names, but the file has {len(names)} columns.")
    return ["row.names", *given] if file.has_row_names else [*given, ""][: file.width]


def _classes(given: object, names: list[str]) -> dict[int, str]:
    if isinstance(given, Mapping):
        kinds = {_place(name, names, "colClasses"): kind for name, kind in given.items()}
    elif len(listed := as_texts(given)) > len(names):
        raise SlrError(f"colClasses has {len(listed)} classes for {len(names)} columns.")
    else:
        kinds = dict(zip(range(len(names)), itertools.cycle(listed)))
    return {j: choose("colClasses", kind, _CLASSES) for j, kind in kinds.items() if kind}


def _check_for_totals(table: DataTable, file: TableText) -> None:
    """A firm may be called Total, so a column must add up too. Notes may follow the last total."""
    start = max(2, len(table) - (_MAX_ROWS_CHECKED if file.nrows is None else 0))
    labels = table.iloc[start:].select_dtypes(exclude="number")
    rows = [row for row, *cells in labels.itertuples() if _TOTAL.search(str(cells))]
    if not rows:
        return
    numbers = np.nan_to_num(table.select_dtypes("number").to_numpy(float), posinf=0, neginf=0)
    for previous, row in itertools.pairwise([-1, *rows]):
        for above in (numbers[:row], numbers[previous + 1 : row]):  # a total, or a subtotal
            adds_up = np.isclose(above.sum(axis=0), numbers[row], rtol=0.01, atol=0)
            adds_up[:1] &= table.iloc[:3, 0].tolist() != [1, 2, 3]  # those merely count the rows
            if (adds_up & (np.count_nonzero(above, axis=0) > 1)).any():
                line = next(itertools.islice(file.iter_rows(), row, None))
                is_last = len(rows) == 1 and not numbers[row + 1 :].any()
                remedy = f"pass nrows={row}" if is_last else "delete the totals from the file"
                raise SlrError(
                    f"Line {line.line_number} holds the totals of the lines above. To leave it out,"
                    f" {remedy}; to keep it, pass nrows={len(table)}."
                )


def _row_names(labels: object, count: int) -> pd.Index:
    if getattr(labels, "ndim", 1) != 1:
        raise SlrError("row_names must be a column's name or number, or a vector of names.")
    if len(index := pd.Index(labels).rename(None)) != count:
        raise SlrError(f"row_names has {len(index)} names, but the file has {count} rows.")
    if repeated := listing(index[index.duplicated() | index.isna()].unique(), 3):
        raise SlrError(
            f"Values that repeat or are missing cannot be row names: {repeated}. If the header is"
            " one name short, add the name, pass row_names=None, or check sep= and skip=."
        )
    is_numbered = index.astype(str).str.fullmatch(r"(?:0|-?[1-9][0-9]{0,15})").all()
    return index.astype(int) if is_numbered else index


def _place(column: object, names: list[str], argument: str) -> int:
    if column in names:
        return names.index(str(column))
    if isinstance(column, int | np.integer) and 1 <= int(column) <= len(names):
        return int(column) - 1
    hint = suggestion(str(column), names)
    raise SlrError(f"{argument}: there is no column {column!r}. Name one or count from 1.{hint}")
