"""Writing tables to workbooks, in which text that starts with "=" must stay text."""

import contextlib
from typing import IO, TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:
    from os import PathLike


def _find_formula_texts(table: pd.DataFrame) -> set[str]:
    """Return the cells and labels of `table` that a writer of workbooks takes for formulas."""
    columns = [column for _, column in table.items()]
    columns += [axis.get_level_values(k) for axis in table.axes for k in range(axis.nlevels)]
    columns += [pd.Index(axis.names, dtype=object) for axis in table.axes]
    texts = (str(cell) for column in columns if column.dtype.kind in "OU" for cell in column)
    return {text for text in texts if text.startswith("=")}


class TextSafeFrame(pd.DataFrame):  # type: ignore[misc]
    """A DataFrame whose `to_excel` writes no formulas."""

    @property
    def _constructor(self) -> type[TextSafeFrame]:
        return TextSafeFrame

    def to_excel(
        self,
        excel_writer: str | PathLike[str] | IO[bytes] | pd.ExcelWriter,
        *,
        sheet_name: str = "Sheet1",
        **options: object,
    ) -> None:
        if not (texts := _find_formula_texts(self)):
            return super().to_excel(excel_writer, sheet_name=sheet_name, **options)  # type: ignore[no-any-return]
        with contextlib.ExitStack() as stack:
            writer = excel_writer
            if not isinstance(writer, pd.ExcelWriter):
                names = options.keys() & {"engine", "engine_kwargs", "storage_options"}
                writer = pd.ExcelWriter(writer, **{name: options.pop(name) for name in names})
                stack.enter_context(writer)
            if writer.engine == "xlsxwriter":
                sheet = writer.sheets.get(sheet_name) or writer.book.add_worksheet(sheet_name)
                sheet.add_write_handler(
                    str,
                    lambda sheet, *cell: sheet.write_string(*cell) if cell[2] in texts else None,
                )
            super().to_excel(writer, sheet_name=sheet_name, **options)
            if writer.engine == "openpyxl":
                for row in writer.sheets[sheet_name].iter_rows():
                    for cell in row:
                        if cell.value in texts:
                            cell.data_type = "s"
        return None


def plain_frame(table: pd.DataFrame) -> pd.DataFrame:
    """The table as a plain DataFrame of its own."""
    return (TextSafeFrame if _find_formula_texts(table) else pd.DataFrame)(table, copy=True)
