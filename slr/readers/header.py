"""Which line holds the column names, below any titles."""

import re
from collections.abc import Sequence
from statistics import mode

from slr.errors import SlrError
from slr.readers.dialect import Row
from slr.readers.number_text import is_number


def get_modal_width(lines: Sequence[Row]) -> int:
    """The later lines win a tie, as titles come first."""
    return mode([len(line.fields) for line in reversed(lines)] or [0])


def take_header(lines: list[Row], missing: set[str], is_stated: bool) -> Row:
    """Remove the header and any titles from `lines`. With header=True, doubts go R's way."""
    del lines[: _count_titles(lines, missing, is_stated)]
    if not is_stated and len(lines) > 1 and len(lines[0].fields) == len(lines[1].fields):
        _check_header(lines, missing)
    return lines.pop(0)


def _count_titles(lines: Sequence[Row], missing: set[str], is_stated: bool) -> int:
    if len(wide := [line for line in lines if line.extent > 1]) < 2:
        return 0
    width = get_modal_width(wide)
    extent = mode(line.extent for line in wide[::-1] if len(line.fields) == width)
    first = next(i for i, line in enumerate(lines) if extent <= line.extent <= width)
    words = _words_over_numbers(lines[first:], missing)
    is_set_off = lines[first].line_number > lines[first - 1].line_number + 1
    for i, line in enumerate(lines[:first]):
        is_slight = line.extent == 1 or 2 * line.extent < extent
        # R would take this line for a header, with names left blank or none for the row names.
        if len(line.fields) in (width - 1, width):
            is_named_below = all(words) and len(words) >= (2 if len(line.fields) == 2 else 1)
            if is_slight and (is_set_off or is_named_below) and (extent > 2 or not is_stated):
                continue
            if is_stated or not (all(words) if words else is_slight and extent > 2):
                return i
            if not is_set_off:
                raise _two_headers(line, lines[first])
        elif not is_slight and (is_stated or not any(words)):
            return i
    if sum(any(map(is_number, line.fields)) for line in lines[:first]) > 1:
        raise _two_headers(lines[0], lines[first])
    return first


def _check_header(lines: Sequence[Row], missing: set[str]) -> None:
    """Refuse a first line that may be data, or a title as wide as the table."""
    words = _words_over_numbers(lines, missing)
    if words and not any(words) and lines[0].fields[0]:
        raise SlrError(
            f"Line {lines[0].line_number} looks like data and not like column names. If the file"
            " has no header, pass header=False; if these are the names, pass header=True."
        )
    words = _words_over_numbers(lines[1:], missing)
    if len(words) > 1 and all(words) and not any(map(is_number, lines[1].fields)):
        raise _two_headers(lines[0], lines[1])


def _words_over_numbers(lines: Sequence[Row], missing: set[str]) -> list[bool]:
    """For each column that is mostly numbers below the first line, whether that line names it."""
    words = []
    for j, top in enumerate(map(str.strip, lines[0].fields)):
        cells = (line.fields[j].strip() for line in lines[1:12] if j < len(line.fields))
        below = [cell for cell in cells if cell not in missing]
        if top not in missing and 2 * sum(map(is_number, below)) > len(below):
            words.append(not is_number(top) or (_is_year(top) and not all(map(_is_year, below))))
    return words


def _is_year(cell: str) -> bool:
    return re.fullmatch(r"(1[89]|20)\d\d", cell) is not None


def _two_headers(upper: Row, lower: Row) -> SlrError:
    return SlrError(
        f"Lines {upper.line_number} and {lower.line_number} both look like column names. If the"
        f" first is a title, pass skip={lower.line_number - 1}. If the second holds units, delete"
        " it; if missing values, pass na_strings=; if data, header=True; if another table's names,"
        " nrows=."
    )
