"""The text of a delimited file, with where its header and body are and how wide they are."""

import contextlib
import csv
import io
import itertools
import re
from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd
from numpy.dtypes import StringDType

from slr.arrays import Array
from slr.columns.convert import MAX_EXACT_INTEGER
from slr.errors import SlrError
from slr.printing.text import plural
from slr.readers.dialect import WHITESPACE, Dialect, Row, find_separator
from slr.readers.header import get_modal_width, take_header
from slr.readers.number_text import is_number
from slr.readers.options import Options, as_texts

_SAMPLE = 60  # lines


class TableText:
    """`body` is a sample of the rows below the header.

    `marks` are the decimal marks assumed for a value such as 1,200, and `used_marks` are those of
    the columns converted so far.
    """

    def __init__(
        self, text: str, header: bool | None, sep: str | None, default_sep: str, options: Options
    ) -> None:
        text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
        text, self.options = text.lstrip("\ufeff").rstrip("\x1a"), options
        text = re.sub(r"(?m)^```.*", "", text) if text.startswith("```") else text  # Markdown's
        self.na_strings = set(as_texts(options.get("na_strings", "NA")))
        self.missing = {"", *self.na_strings}
        self.used_marks: set[str] = set()
        self.nrows = min(options["nrows"], len(text)) if options.get("nrows", -1) >= 0 else None
        hint = re.match(r'"?sep=([^\w\n"])"?\n', text)  # Excel's own
        skip = min(max(options.get("skip", 0), 1 if hint else 0), len(text))
        text = "".join(text.split("\n", skip)[skip:]).removesuffix("\n") + "\n"
        self._choose_dialect(text, sep, hint[1] if hint else None, default_sep)
        self._lines = ["\n"] * skip + re.findall(".*\n", self.dialect.standardize_text(text))
        if not (lines := list(itertools.islice(self.dialect.parse_rows(self._lines), _SAMPLE))):
            raise SlrError(f"The file is empty{' after the lines skipped' if skip else ''}.")
        if self.nrows and all(1 < lines[0].extent == row.extent for row in lines[: self.nrows + 1]):
            del lines[self.nrows + 1 :]  # what follows a whole table has no say
        if header is None and default_sep == WHITESPACE:
            header = len(lines[0].fields) == get_modal_width(lines[1:]) - 1
        self.header = take_header(lines, self.missing, bool(header)) if header != 0 else None
        self.body, self.has_row_names = lines[: self.nrows], False
        self._measure()
        self.is_sep_inferred = sep is None and self.dialect.sep != default_sep
        is_ambiguous = self.is_sep_inferred or (sep is None and self.dialect.sep == ",")
        if self.has_row_names and self.width == 2 and is_ambiguous:
            raise SlrError(
                rf"Line {lines[0].line_number} could be one number or text (pass sep='\t'), a row"
                f" name and a value (pass sep={self.dialect.sep!r}), or names below a title"
                " (skip=)."
            )

    def _choose_dialect(
        self, text: str, given_sep: str | None, declared_sep: str | None, default_sep: str
    ) -> None:
        options, is_table = self.options, default_sep == WHITESPACE
        quotes = options.get("quote", "\"'" if is_table else '"') or ""
        comment = options.get("comment_char", "#" if is_table else "") or ""
        usual = Dialect(default_sep, quotes, comment, bool(options.get("strip_white", True)))
        if (sep := declared_sep if given_sep is None else given_sep) is None:
            sep = find_separator("\n".join(text.split("\n", _SAMPLE)[:_SAMPLE]), usual)
        if set(quotes) & {sep or " ", "\r", "\n"} or sep == "\r":
            raise SlrError(f"sep={sep!r} and quote={quotes!r} must differ, and be no line break.")
        self.dialect = usual._replace(sep=sep, comment=comment.replace(sep, ""))
        is_european = sep != "," and ";" in (default_sep, sep if given_sep is None else None)
        self.marks = options.get("dec") or ("," if is_european else ".," if sep == ";" else ".")

    def _measure(self) -> None:
        """Set `width`, the field count, of which a row fills `min_fields` to `max_fields`."""
        usual = get_modal_width(self.body)
        if self.header is None:
            named = len(as_texts(self.options.get("col_names")))
            widest = max([named, *(len(line.fields) for line in self.body)])
            self.width = widest if self.options.get("fill") else usual
            self.min_fields = self.max_fields = self.width
            return
        named = len(self.header.fields)
        self.width = usual if self.header.extent <= usual <= named + 1 else named
        self.min_fields, self.max_fields = self.header.extent, named
        # Lines with a field to spare may merely end in a separator, but "" is a value.
        is_filled = any(line.extent > named for line in self.body) or self._lines[-1].endswith(
            '""\n'
        )
        if self.width > named and is_filled:
            self.min_fields, self.max_fields, self.has_row_names = self.width, self.width, True

    def iter_rows(self) -> Iterator[Row]:
        """Yield the rows of the body, each with `width` fields."""
        start = self.header.line_number if self.header else 0
        rows = (row for row in self.dialect.parse_rows(self._lines) if row.line_number > start)
        for count, row in enumerate(itertools.islice(rows, self.nrows)):
            field_count = len(row.fields)
            is_short = field_count < self.min_fields and not self.options.get("fill")
            if is_short or any(row.fields[self.max_fields :]):
                hint = "Pass fill=True" if is_short else "Quote values that hold the separator"
                note = f" If it is a note below the data, pass nrows={count}." if count else ""
                raise SlrError(
                    f"Line {row.line_number} has {plural(field_count, 'field')} where"
                    f" {self.max_fields} are expected. {hint}, or check sep=, quote= and"
                    f" skip=.{note}"
                )
            if field_count != self.width:
                row.fields[self.width :] = [""] * (self.width - field_count)
            yield row

    def read_fields(self) -> list[Array]:
        """Return each column as strings. Batches limit the number of live str objects."""
        batches = itertools.batched((row.fields for row in self.iter_rows()), 500, strict=False)
        blocks = [np.array(batch, StringDType()) for batch in batches]
        return list(np.concatenate([np.empty((0, self.width), StringDType()), *blocks]).T)

    def read_columns(self, text_columns: Collection[int]) -> list[Array]:
        """As `read_fields`, but pandas parses plain numbers, ten times faster, if it can."""
        # pandas would take -9.0 for the missing code "-9".
        has_numeric_codes = any(map(is_number, self.na_strings - {"NaN"}))
        is_plain = self.width <= self.max_fields and self.marks[0] != self.dialect.sep
        if self.body and is_plain and not has_numeric_codes:
            lines = self._lines[self.body[0].line_number - 1 :][: self.nrows]
            body, first_row = "".join(lines), enumerate(self.body[0].fields)
            words = {j for j, field in first_row if not (is_number(field) or field in self.missing)}
            with contextlib.suppress(pd.errors.ParserError):  # read_fields() names the line
                columns = self._parse_body(body, {*text_columns, *words})
                if self._is_regular(columns, lines, body):
                    return columns
        return self.read_fields()

    def _parse_body(self, body: str, text_columns: set[int]) -> list[Array]:
        table = pd.read_csv(
            io.BytesIO(body.encode(errors="replace")),
            header=None,
            dialect=self.dialect.to_csv_dialect(),
            dtype=dict.fromkeys(text_columns, object),
            na_values={j: self.missing for j in range(self.width) if j not in text_columns},
            keep_default_na=False,
            decimal=self.marks[0],
            low_memory=False,  # its chunks could differ in type
        )
        columns = [column.to_numpy() for _, column in table.items()]
        # Only convert_column() keeps every digit of a large integer.
        unparsed = {
            j
            for j, column in enumerate(columns)
            if column.dtype.kind not in "if" or (np.abs(column) >= MAX_EXACT_INTEGER).any()
        }
        if not unparsed <= text_columns:
            return self._parse_body(body, text_columns | unparsed)
        return [x.astype(StringDType()) if j in unparsed else x for j, x in enumerate(columns)]

    def _is_regular(self, columns: list[Array], lines: list[str], body: str) -> bool:
        """pandas pads a short line, and keeps an empty row, without an error."""
        shape = len(columns[0]), len(columns)
        if shape != (len(lines), self.width) or re.search(r"\n[^\w\n]*\n", body):
            return False
        if not (sep := self.dialect.sep):
            return {*map(len, csv.reader(lines, self.dialect.to_csv_dialect()))} == {self.width}
        quoted_count = sum(np.strings.count(x, sep).sum() for x in columns if x.dtype.kind == "T")
        return bool(body.count(sep) - quoted_count == len(lines) * (self.width - 1))

    def find_line_number(self, value: str) -> int:
        return next(r.line_number for r in self.iter_rows() if value in map(str.strip, r.fields))
