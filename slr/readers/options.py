"""The arguments that the text readers share."""

from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from numbers import Integral
from typing import TypedDict

from slr.errors import SlrError, suggestion


class Options(TypedDict, total=False):
    quote: str | None
    dec: str | None
    row_names: int | str | Collection[object] | None
    col_names: Sequence[str] | None
    na_strings: str | Sequence[str] | None
    colClasses: str | Mapping[str, str] | Sequence[str | None] | None
    nrows: int
    skip: int
    check_names: bool
    fill: bool
    strip_white: bool
    comment_char: str | None
    stringsAsFactors: bool
    fileEncoding: str | None
    encoding: str | None
    text: str | None


def check_option(name: str, value: object) -> None:
    match name:
        case "header" | "check_names" | "fill" | "strip_white" | "stringsAsFactors":
            is_valid, expected = str(value) in ("True", "False", "1", "0", "None"), "True or False"
        case "nrows" | "skip":
            is_valid, expected = isinstance(value, Integral), "an integer"
        case "dec":
            is_valid, expected = str(value) in (".", ",", "None"), '"." or ","'
        case "sep" | "comment_char":
            is_short = isinstance(value, str) and len(value.encode()) < 2
            is_valid, expected = (
                value is None or (is_short and value != "\n"),
                'one character or ""',
            )
        case "quote" | "text" | "fileEncoding" | "encoding":
            is_ascii = name != "quote" or str(value).isascii()
            is_valid, expected = isinstance(value, str | None) and is_ascii, "plain text"
        case "col_names" | "colClasses" | "na_strings" | "row_names":
            is_valid, expected = not isinstance(value, Iterator | Set), "a value or a list"
        case _:
            raise TypeError(f"'{name}' is no argument.{suggestion(name, Options.__annotations__)}")
    if not is_valid:
        raise SlrError(f"{name} must be {expected}, not {value!r:.60}.")


def as_texts(given: object) -> list[str]:
    """As in R, one value is a vector of one, and NULL a vector of none."""
    if isinstance(given, Collection) and not isinstance(given, str):
        return ["" if item is None else str(item) for item in given]
    return [] if given is None else [str(given)]
