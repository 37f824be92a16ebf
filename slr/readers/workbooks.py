"""Read one sheet of an .xlsx workbook for the command, under the rules for delimited text."""

from __future__ import annotations

from collections.abc import Set
from typing import Unpack

import pandas as pd
lazy import openpyxl
lazy from openpyxl.worksheet.worksheet import Worksheet

from slr.errors import SlrError, listing
from slr.readers.files import open_binary
from slr.readers.number_text import NUMBER, describe_ambiguity, is_number, normalize_number
from slr.readers.options import Options, as_texts, check_option
from slr.readers.other_formats import convert_clock
from slr.readers.text_files import read_csv
from slr.syntax.names import syntactic

_TIME = r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)?"  # as Python writes a cell that holds a date
_MAX_HEADER_ROW = 60


def read_workbook(
    path: str,
    variables: Set[str] = frozenset(),
    sheet: str | None = None,
    hidden_rows: bool | None = None,
    header: bool | None = None,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """Read `sheet`, or else the visible sheet whose header has the most of `variables`."""
    check_option("dec", dec := options.get("dec"))
    with open_binary(path, "an .xlsx workbook") as stream:
        worksheet = _select_sheet(openpyxl.load_workbook(stream, data_only=True), sheet, variables)
        _check_formulas(worksheet, openpyxl.load_workbook(stream)[worksheet.title])
        cells = _read_cells(worksheet, hidden_rows)
    missing = as_texts(options.get("na_strings", "NA"))
    cells = cells.apply(_convert_text_numbers, dec=dec, missing=missing)
    options["text"] = cells.to_csv(sep="\t", header=False, index=False)
    options["na_strings"], options["dec"] = ["", *missing], dec and "."
    table = read_csv(header=header, sep="\t", **options)
    for name, column in table.select_dtypes(exclude="number").items():
        if column.dropna().astype(str).str.fullmatch(_TIME).all():
            table[name] = pd.to_datetime(column, format="ISO8601")
    return table


def _select_sheet(workbook: openpyxl.Workbook, name: str | None, variables: Set[str]) -> Worksheet:
    sheets = {sheet.title: sheet for sheet in workbook.worksheets}
    if name is not None:
        if name not in sheets:
            raise SlrError(f"--sheet must be one of {listing(sheets)}, not {name!r}.")
        return sheets[name]
    match_counts = {
        title: max(
            len(variables & {syntactic(str(value).strip()) for value in row})
            for row in sheet.iter_rows(max_row=_MAX_HEADER_ROW, values_only=True)
        )
        for title, sheet in sheets.items()
        if sheet.sheet_state == "visible" and _has_table(sheet)
    }
    titles = [title for title, n in match_counts.items() if n == max(match_counts.values())]
    if len(titles) != 1:
        problem = "Several sheets could hold the data" if titles else "No visible sheet has a table"
        raise SlrError(f"{problem}. Pass --sheet with one of {listing(titles or sheets)}.")
    return sheets[titles[0]]


def _has_table(sheet: Worksheet) -> bool:
    """A cover sheet has at most one text cell in each row."""
    rows = ([value for value in row if value is not None] for row in sheet.values)
    return any(len(row) > 1 or any(is_number(str(value)) for value in row) for row in rows)


def _check_formulas(values: Worksheet, formulas: Worksheet) -> None:
    """Reject a formula with no cached result, which would be read as a missing value."""
    for formula in (cell for row in formulas.iter_rows() for cell in row if cell.data_type == "f"):
        cell = values.cell(formula.row, formula.column)
        if cell.value is None and cell.data_type == "n":  # an empty string has the type "str"
            raise SlrError(
                f"The formula in cell {cell.coordinate} of sheet '{values.title}' has no cached"
                " value. Open the workbook in a spreadsheet program and save it."
            )


def _read_cells(sheet: Worksheet, hidden_rows: bool | None) -> pd.DataFrame:
    """Return the values, indexed from 0, with None for empty cells and errors such as #N/A."""
    rows = [
        [None if c.data_type == "e" else convert_clock(c.value) for c in row] for row in sheet.rows
    ]
    cells = pd.DataFrame(rows, dtype=object)
    value_counts = cells.count(axis=1)
    for merged in sheet.merged_cells.ranges:
        top, left = merged.min_row - 1, merged.min_col - 1
        is_title = value_counts.iloc[top : merged.max_row].sum() == 1
        right = left + 1 if is_title else merged.max_col
        cells.iloc[top : merged.max_row, left:right] = cells.iat[top, left]
    hidden = [i for i in cells.dropna(how="all").index if sheet.row_dimensions[i + 1].hidden]
    if hidden and hidden_rows is None:
        raise SlrError(
            f"Sheet '{sheet.title}' has hidden or filtered rows, starting at row {hidden[0] + 1}."
            " Pass --hidden-rows to include them or --no-hidden-rows to exclude them."
        )
    if not hidden_rows:
        cells.loc[hidden] = None
    return cells


def _convert_text_numbers(column: pd.Series, dec: str | None, missing: list[str]) -> pd.Series:
    """Apply `dec` to numbers stored as text, which have no separator to imply a decimal mark."""
    texts = {
        cell: cell.strip()
        for cell in column
        if isinstance(cell, str) and cell not in missing and is_number(cell.strip())
    }
    if dec == ",":
        if invalid := [text for text in texts.values() if not NUMBER[dec].fullmatch(text)]:
            raise SlrError(f"The text '{invalid[0]}' is not a number with dec={dec!r}.")
        numbers = {c: normalize_number(t, dec) for c, t in texts.items() if "." in c or "," in c}
        return pd.Series([numbers.get(cell, cell) for cell in column], dtype=object)
    fits_both = all(NUMBER[mark].fullmatch(text) for text in texts.values() for mark in NUMBER)
    if fits_both and not dec and (text := next((t for t in texts.values() if "." in t), None)):
        raise SlrError(f"The text '{text}' in column {column.name + 1} {describe_ambiguity(text)}")
    return column
