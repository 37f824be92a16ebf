"""Whether a factor or text, as a predictor, can really be meant as groups.

R gives any text a dummy for each value. Numbers or dates that were read as text then make a fit
that looks right and is not.
"""

import re
import unicodedata
from collections.abc import Sequence

from slr.columns.coercion import is_number_like, stray_text
from slr.columns.values import Factor, stored
from slr.design.frame import ModelData
from slr.errors import SlrError, warn
from slr.settings import settings
from slr.syntax.tree import Call

_FOR_MISSING = re.compile(
    r"""[\s?.*_\N{EN DASH}\N{EM DASH}/-]* | \#[a-z/0]+[!?]? | [<(\[]?(?:
        n[./ ]?[adrk]\.? | k\.?\s?a\.? | nan | nat | null | nil | none | void | blank | empty
        | mis+(?:ing)?(?:\s\w+)? | unk(?:nown)? | un(?:available|defined|recorded|specified)
        | (?:not?|do\s?n.?t|do\snot)[\s_-]\w+ | refused | declined | dk | tbd | error | invalid
    )[>)\]]?""",
    re.IGNORECASE | re.VERBOSE,
)
_YEAR, _DAY, _MONTH = r"[12]\d{3}", r"(?:[0-2]?\d|3[01])", r"(?:0?[1-9]|1[0-2])"
_NAMED = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = re.compile(
    rf"""(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s)? (?:
        {_YEAR} [-/.] {_MONTH} [-/.] {_DAY} | {_YEAR} [-/] {_MONTH} | {_MONTH} [-/] {_YEAR}
        | (?:19|20)\d\d (?:0[1-9]|1[0-2]) [0-3]\d
        | {_DAY} [-/.] {_DAY} [-/.] {_YEAR} | \d\d? [-/] {_DAY} [-/] \d\d | \d\d\.\d\d\.\d\d
        | {_DAY} (?:st|nd|rd|th)? [-/.\s]* {_NAMED} (?:[-/,\s]* \d\d(?:\d\d)?)?
        | {_NAMED} [-/\s]+ (?:{_DAY} (?:st|nd|rd|th)? [-/,\s]+)? \d\d?(?:\d\d)?
        | {_YEAR} [-/\s]+ {_NAMED} (?:[-/\s]+ {_DAY})?
    ) (?:(?:T|,?\s+) \d\d?:\d\d .*)?""",
    re.IGNORECASE | re.VERBOSE,
)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_WITH_UNIT = re.compile(r"\s*-?\d[\d.,]*\s?([^\W\d]{1,3}|°[CF]?)\s*")
_SEASON = re.compile(r"\d\d(\d\d)[-/](\d\d)")


def check_groups(factor: Factor, frame: ModelData, v: int) -> None:
    count = len(factor.levels)
    if count < 2:
        raise SlrError(
            f"'{frame.name(v)}' has only one level, '{factor.levels[0]}', in the rows that are"
            " used, so there is nothing to compare it with. Take it out of the formula."
        )
    if factor.kind != "text":
        return
    node = frame.nodes[v]
    # Text that the formula makes, as format() and paste() do, is meant as text.
    if not isinstance(node, Call) or node.function in ("$", "[", "[["):
        _check_not_misread(frame.given_levels[v], factor, frame, v)
        if count > 10 and (cell := stray_text(factor)) is not None:
            raise _numbers_as_text(cell, factor, frame, v)
        if count > 10 and _share_a_unit(factor.levels):
            raise _numbers_as_text(factor.levels[0], factor, frame, v)
        _warn_of_twins(factor.levels[: settings.max_columns], frame.name(v))
    if 2 < count == frame.row_count and count <= settings.max_columns:
        warn(
            f"'{frame.name(v)}' is text that differs in every row, so each row gets its own"
            " coefficient."
        )


def _check_not_misread(levels: Sequence[str], factor: Factor, frame: ModelData, v: int) -> None:
    sample = [level.strip() for level in levels[:: 1 + len(levels) // 200]]
    if not any(character.isdigit() for level in sample for character in level):
        return
    present = [level for level in sample if not _FOR_MISSING.fullmatch(level)]
    dates = list(filter(_DATE.fullmatch, present))
    if len(dates) > 0.8 * len(present) and not all(map(_is_season, dates)):
        label = frame.terms.labels[v]
        spelling = "" if _ISO_DATE.match(dates[0]) else ' with its format, such as "%d/%m/%Y",'
        times = " To keep the time of day, use pd.to_datetime() first." if ":" in dates[0] else ""
        raise SlrError(
            f"'{frame.name(v)}' is text that looks like dates, such as '{dates[0]}'. Write"
            f" as.Date({label}){spelling} for a trend over time, or factor({label}) for an effect"
            f" of each date.{times}"
        )
    if 0 < len(present) < len(sample) and all(map(is_number_like, present)):
        cell = next(level for level in levels if _FOR_MISSING.fullmatch(level.strip()))
        raise _numbers_as_text(cell, factor, frame, v)


def _share_a_unit(levels: Sequence[str]) -> bool:
    matches = map(_WITH_UNIT.fullmatch, levels[:: 1 + len(levels) // 200])
    units = {match and match[1] for match in matches}
    return len(units) == 1 and None not in units


def _warn_of_twins(levels: Sequence[str], name: str) -> None:
    """Of values that were typed in two ways. Short ones, such as genotypes, may differ by case."""
    seen: dict[str, str] = {}
    for level in levels:
        plain = unicodedata.normalize("NFKC", level).casefold().strip(". ")
        if len(plain) > 3 and (twin := seen.setdefault(plain, level)) != level:
            warn(
                f"'{name}' has both '{twin}' and '{level}', which are fitted as two groups. Correct"
                " one, or write factor() round it if two are meant."
            )
            return


def _is_season(text: str) -> bool:
    """Such as 2009-10, which is not October."""
    match = _SEASON.fullmatch(text)
    return match is not None and int(match[1]) + 1 == int(match[2])


def _numbers_as_text(cell: str, factor: Factor, frame: ModelData, v: int) -> SlrError:
    place, frame = "it", frame.specimen
    if cell in factor.levels:
        holds_cell = stored(frame.columns[v]) == factor.levels.index(cell)
        place = f"row {frame.row_name(int(holds_cell.argmax()))}"
    return SlrError(
        f"'{frame.name(v)}' is text, though most of it looks like numbers: {place} holds"
        f" '{cell}'. Make it numeric (na_strings= or dec= when reading, or pd.to_numeric once"
        f" any signs are stripped), or write factor({frame.terms.labels[v]}) if they are groups."
    )
