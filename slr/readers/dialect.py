"""Parse text into rows of fields, and infer the separator."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from slr.errors import SlrError
from slr.readers.number_text import is_number

WHITESPACE = ""
_SEPARATORS = ("\t", ";", "|", ",", WHITESPACE)  # the last two occur inside values, and lose a tie


class Row(NamedTuple):
    line_number: int  # of its first line, from 1
    fields: list[str]

    @property
    def extent(self) -> int:
        """The number of fields up to the last that is not empty."""
        return next((j for j in range(len(self.fields), 0, -1) if self.fields[j - 1]), 0)


class Dialect(NamedTuple):
    sep: str
    quotes: str
    comment: str
    strip: bool

    def build_quoted_pattern(self) -> str:
        """Match a quoted field. write.csv doubles an inner quote; write.table escapes it."""
        marks = list(map(re.escape, self.quotes))
        doubled = [rf"{q}(?:[^{q}]*{q}{q})*[^{q}]*{q}" for q in marks]
        escaped = [rf"{q}(?:[^{q}]*\\{q})+[^{q}]*{q}" for q in marks]
        return "|".join(doubled + escaped if self.sep else escaped + doubled) or "(?!)"

    def standardize_text(self, text: str) -> str:
        """Rewrite the syntax that R has and the csv module lacks, keeping the line numbers.

        That is comments, padding outside quotes, further quote characters and escaped quotes.
        """
        blanks = " \t".replace(self.sep, "")
        markers = [*self.comment, *self.quotes[1:], "\\"]
        for blank in filter(text.__contains__, blanks):
            markers += [pair for s in (self.sep, "\n") for pair in (blank + s, s + blank)]
        if text[0] not in blanks and not any(marker in text for marker in markers):
            return text
        sep, comment = re.escape(self.sep or blanks), re.escape(self.comment)
        start, end = rf"(?<![^{sep}\n])", rf"(?=[{sep}{comment}\n])"
        quoted = f"(?P<quoted>{self.build_quoted_pattern()})"
        if not self.sep:
            pattern = rf"{start}{quoted}{end}|[{blanks}]++(?=[{comment}\n])|(?P<tab>\t)"
        elif self.strip:
            pattern = rf"{start}[{blanks}]*+{quoted}[{blanks}]*+{end}"
            pattern += rf"|{start}[{blanks}]+|[{blanks}]++{end}"
        else:
            pattern = rf"{start}{quoted}[{blanks}]*+{end}"
        return re.sub(pattern + (f"|{comment}.*" if comment else ""), self._rewrite_match, text)

    def _rewrite_match(self, match: re.Match[str]) -> str:
        if not (field := match["quoted"]):
            return " " if match.lastgroup == "tab" else ""
        quote, value, standard = field[0], field[1:-1], self.quotes[0]
        is_escaped = quote in value.replace(quote * 2, "")
        value = value.replace("\\" + quote if is_escaped else quote * 2, quote)
        return standard + value.replace(standard, standard * 2) + standard

    def to_csv_dialect(self) -> csv.Dialect:
        csv.field_size_limit(2**31 - 1)
        dialect = csv.excel()
        dialect.delimiter, dialect.skipinitialspace = self.sep or " ", not self.sep
        dialect.quotechar = self.quotes[:1] or None
        dialect.quoting = csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE
        return dialect

    def parse_rows(self, lines: list[str]) -> Iterator[Row]:
        """Yield the rows of standardized `lines` that are not blank."""
        reader, start = csv.reader(lines, self.to_csv_dialect()), 0
        for fields in reader:
            # A stray quote joins lines, so only valid CSV may span them.
            if "\n" in (content := "".join(fields)):
                try:
                    next(csv.reader(lines[start : reader.line_num], reader.dialect, strict=True))
                except csv.Error:
                    raise SlrError(
                        f'Line {start + 1} opens a quote. Close it, or pass quote="".'
                    ) from None
            if content.strip():
                yield Row(start + 1, fields)
            start = reader.line_num


def find_separator(head: str, usual: Dialect) -> str:
    """`head` is the first lines, and `usual` is how R would cut them."""
    masked = re.sub(rf"(?<![^\s,;|])(?:{usual.build_quoted_pattern()})(?![^\s,;|])", "x", head)
    masked = re.sub(rf"{re.escape(usual.comment)}.*", "", masked) if usual.comment else masked
    lines = [line for line in masked.split("\n") if line.strip(" \t,;|")]
    widths = {sep: [len(line.split(sep)) for line in lines] for sep in _SEPARATORS if sep}
    widths[WHITESPACE] = [len(line.split()) for line in lines if line[0] != "#"]  # skip comments
    regular = [sep for sep in _SEPARATORS if _is_regular(*widths[sep])]
    if usual.sep == WHITESPACE:
        # Tabs serve where values hold spaces or are empty, which makes the lines uneven.
        is_even = WHITESPACE in regular and len(set(widths[WHITESPACE])) <= len(set(widths["\t"]))
        return "\t" if "\t" in regular and not is_even else WHITESPACE
    titled = [sep for sep in "\t;|" if _names_numbers([x.split(sep) for x in lines if sep in x])]
    rivals = [sep for sep in titled + regular if sep not in (usual.sep, ",", WHITESPACE)]
    if usual.sep in regular and rivals:
        raise SlrError(
            f"The lines make a table when cut at {usual.sep!r}, and another when cut at"
            f" {rivals[0]!r}. Pass sep={usual.sep!r} or sep={rivals[0]!r}."
        )

    def lines_cut_alike(sep: str) -> int:
        if sep == WHITESPACE and not (sep in regular and any(map(is_number, masked.split()))):
            return 0
        return max(Counter(width for width in widths[sep] if width > 1).values(), default=0)

    best = max(titled or _SEPARATORS, key=lines_cut_alike)
    is_decimal = best == "," and all(is_number(line.strip()) for line in lines if "," in line)
    is_shared = lines_cut_alike(best) >= (1 if len(lines) == 1 else 2)
    return best if is_shared and not is_decimal and usual.sep not in regular else usual.sep


def _is_regular(first: int = 0, *rest: int) -> bool:
    """Whether lines of these widths are a table of several columns, perhaps with row names."""
    return first > 1 and set(rest) in (set(), {first}, {first + 1})


def _names_numbers(rows: list[list[str]]) -> bool:
    """Whether the rows are a table, and the first has a word above a column of numbers."""
    columns = zip(*rows) if len(rows) > 2 and _is_regular(*map(len, rows)) else ()
    return any(not is_number(top) and all(map(is_number, rest)) for top, *rest in columns)
