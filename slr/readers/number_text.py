"""Numbers as people write them: `1,234.5` in some places and `1.234,5` in others."""

import re


def _pattern(point: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:(?:[{group}]\d{{3}})+|(?:[ '\u2019\xa0\u202f]\d{{3}})+)"
    digits = rf"(?:(?:\d+|{grouped})(?:[{point}]\d*)?|[{point}]\d+)(?:e[-+]?\d+)?"
    return re.compile(rf"[-+\u2212\uff0d]?(?:{digits}|(?a:inf|infinity|nan))", re.IGNORECASE)


NUMBER = {".": _pattern(".\uff0e", ","), ",": _pattern(",", ".")}
_PLAIN = str.maketrans("\u2212\uff0d\uff0e", "--.")  # float() knows full-width digits, not signs


def is_number(cell: str) -> bool:
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def normalize_number(field: str, mark: str) -> str:
    """Return `field`, whose decimal mark is `mark`, in the syntax of float()."""
    return re.sub(rf"[^-+\w{mark}]", "", field.translate(_PLAIN)).replace(",", ".")


def describe_ambiguity(field: str) -> str:
    point, comma = (float(normalize_number(field, mark)) for mark in ".,")
    return f'could be {point:g} or {comma:g}. Pass dec="." for the first or dec="," for the second.'
