"""Convert a column of text fields to numbers, logical values, text or a factor."""

import contextlib
import re
from collections.abc import Collection
from decimal import Decimal

import numpy as np
import pandas as pd

from slr.arrays import Array
from slr.columns.convert import MAX_EXACT_INTEGER, PandasArray, to_pandas, to_value
from slr.columns.factors import learn_factor
from slr.columns.values import logical
from slr.errors import SlrError
from slr.readers.number_text import NUMBER, describe_ambiguity, normalize_number
from slr.readers.table_text import TableText

_TRUE, _FALSE = ["T", "TRUE", "True", "true"], ["F", "FALSE", "False", "false"]


def convert_column(
    fields: Array, name: str, column_class: str | None, file: TableText
) -> PandasArray:
    """`column_class` is the column's entry in colClasses."""
    is_text = column_class in ("character", "factor")
    if not is_text and (column := _parse_column(fields, name, column_class, file)) is not None:
        return column
    codes, labels = pd.factorize(fields.astype(object))  # equal values share one str
    texts = np.array([None if x in file.na_strings else x for x in labels], object)[codes]
    if column_class == "factor" or (column_class is None and file.options.get("stringsAsFactors")):
        value = to_value(texts)
        return to_pandas(learn_factor(value)(value))
    return texts


def _parse_column(
    fields: Array, name: str, column_class: str | None, file: TableText
) -> PandasArray | None:
    """Return numbers or logical values, or None for a column that stays text."""
    fields = np.strings.strip(fields)
    is_missing = np.isin(fields, list(file.missing))
    values = fields[~is_missing]
    if column_class != "logical" and (parsed := _parse_numbers(values, name, file)):
        literals, numbers = parsed
        is_valid = numbers == np.floor(numbers)
        if column_class == "numeric" or not (column_class or _are_integer_literals(literals)):
            return _insert_missing(numbers, is_missing)
        if is_valid.all() and (np.abs(numbers) < MAX_EXACT_INTEGER).all():
            return _insert_missing(numbers, is_missing) if is_missing.any() else numbers.astype(int)
        exact = np.array(list(map(Decimal, literals)))
        is_valid &= (exact >= -(2**63)) & (exact < 2**63)
        if is_valid.all():
            return _insert_missing(exact.astype(np.int64), is_missing)
        if not column_class and (exact == numbers).all():
            return _insert_missing(numbers, is_missing)
        if not column_class:  # no numeric dtype holds every digit
            return np.where(is_missing, np.array(None), fields.astype(object))
    elif column_class in ("numeric", "integer"):
        is_valid = np.array([bool(NUMBER[file.marks[0]].fullmatch(value)) for value in values])
    else:
        is_valid = np.isin(values, _TRUE + _FALSE)
        # A column of nothing but F is more likely a sex than a logical value.
        if is_valid.all() and (column_class or (values != "F").any()):
            return to_pandas(logical(np.isin(fields, _TRUE), is_missing))
    if column_class:
        value = values[is_valid.argmin()]
        raise SlrError(
            f"'{name}' cannot be {column_class}: line {file.find_line_number(value)} holds"
            f" '{value}'. If that means missing, add it to na_strings=."
        )
    return None


def _are_integer_literals(literals: Array) -> bool:
    return all(literal.lstrip("+-").isdecimal() for literal in literals)


def _insert_missing(numbers: Array, is_missing: Array) -> PandasArray:
    if not is_missing.any():
        return numbers
    column = np.zeros(len(is_missing), numbers.dtype)
    column[~is_missing] = numbers
    if numbers.dtype.kind == "i":
        return pd.arrays.IntegerArray(column, is_missing)
    return np.where(is_missing, np.nan, column)


def _parse_numbers(values: Array, name: str, file: TableText) -> tuple[Array, Array] | None:
    """Return `values` in the syntax of float() and as floats, or None if one is not a number."""
    content, mark = "".join(values.tolist()), file.marks[0]
    if re.fullmatch(rf"[-+0-9{mark}eEinfaINFA]*", content):  # no pattern match per value is needed
        literals = values if mark == "." else np.strings.replace(values, ",", ".")
        with contextlib.suppress(ValueError):
            numbers = literals.astype(float)
            file.used_marks.update([mark] if mark in content else [])
            return literals, numbers
    distinct = dict.fromkeys(values.tolist())
    if not (mark := _choose_decimal_mark(distinct, name, file, file.marks)):
        return None
    file.used_marks.update([mark] if mark in content else [])
    literals = np.array([normalize_number(value, mark) for value in values], values.dtype)
    return literals, literals.astype(float)


def _choose_decimal_mark(
    values: Collection[str], name: str, file: TableText, assumed_marks: str
) -> str:
    """Return the mark with which all `values` are numbers, or "" if there is none."""
    dec = file.options.get("dec")
    marks = [mark for mark in dec or ".," if all(map(NUMBER[mark].fullmatch, values))]
    value, mark = next(((v, m) for v in values for m in ".," if m in v), ("", file.marks[0]))
    if len(marks) == 2:
        if value and mark not in assumed_marks:
            raise _build_ambiguity_error(value, describe_ambiguity(value), name, file)
        return mark
    if marks == [","] and "," not in file.marks:
        # Multiple-choice answers have this form too. Beside another separator than a comma, decimal
        # commas are common, so only ascending digits such as 1,3 count as a list; R keeps the text.
        pairs = [v.partition(",")[::2] for v in values if "," in v]
        is_list = all(len(a) == len(b) == 1 and "0" < a < b for a, b in pairs)
        if file.dialect.sep == ",":
            is_list = all((a + b).isdecimal() for a, b in pairs)
        elif is_list and not file.is_sep_inferred:
            return ""
        if is_list:
            hint = 'could be a number or a list. Pass dec="," for a number or dec="." for text.'
            raise _build_ambiguity_error(value, hint, name, file)
    return "".join(marks)


def check_decimal_marks(fields: Array, name: str, file: TableText) -> None:
    """In a file whose columns differ in their decimal marks, neither mark can be assumed."""
    values = [value for value in map(str.strip, fields) if value not in file.missing]
    _choose_decimal_mark(values, name, file, assumed_marks="")


def _build_ambiguity_error(value: str, hint: str, name: str, file: TableText) -> SlrError:
    return SlrError(f"In '{name}', '{value}' on line {file.find_line_number(value)} {hint}")
