"""The few global settings, as R's options() holds them."""

import enum
import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TypedDict, Unpack, cast

from slr.arguments import r_arguments
from slr.errors import SlrError, suggestion


@dataclass
class Settings:
    digits: int = 7
    scipen: int = 0
    width: int = 80
    show_signif_stars: bool = True
    contrasts: tuple[str, str] = ("contr.treatment", "contr.poly")
    repos: tuple[str, ...] = ("https://cloud.r-project.org",)
    max_columns: int = 10_000
    max_length: int = 20_000_000


class Options(TypedDict, total=False):
    """The settings, as options() takes and returns them."""

    digits: int
    scipen: int
    width: int
    show_signif_stars: bool
    contrasts: Sequence[str]
    repos: str | Collection[str] | Mapping[str, str]
    max_columns: int
    max_length: int


settings = Settings()


class Room(enum.Enum):
    """How many of each thing may be made, as a multiple of `max_length`."""

    OBJECTS = 0.01  # heavy ones, such as frames
    LABELS = 0.1  # each is a Python string
    SEQUENCE = 1
    WORKED = 10  # numbers that take several arrays of their size to make
    TABLE = 25


def checked_size(what: str, *shape: float, room: Room = Room.SEQUENCE) -> int:
    """The count of cells, to be asked before making what can be far larger than its input."""
    size, most = math.prod(shape), int(room.value * settings.max_length)
    if not all(side >= 0 for side in shape):
        raise SlrError(f"The number of {what} must be 0 or more, not {min(shape):g}.")
    if not size <= most:
        sides = " by ".join(f"{min(side, 1e300):,.15g}" for side in shape)
        raise SlrError(
            f"That takes {sides} {what}, and the limit is {most:,}. If there is memory for more,"
            " options(max_length=...) raises it in proportion."
        )
    return int(size)


_RANGES = {
    "digits": (1, 22),
    "scipen": (-9, 9999),
    "width": (10, 10_000),
    "max_columns": (1, 10**9),
    "max_length": (1, 10**12),
}


@r_arguments
def options(**changes: Unpack[Options]) -> Options:
    """Change settings and return what they were, so that `options(**old)` puts them back.

    `digits`, `scipen`, `width`, `show_signif_stars`, `contrasts` and `repos` are R's. `max_columns`
    limits a model's terms and columns, and `max_length` the size of what slr makes.

    >>> old = options(digits=3)
    >>> show(3.14159)
    [1] 3.14
    >>> options(**old)
    {'digits': 3}
    """
    before = asdict(settings)
    for name in changes:
        if name not in before:
            raise TypeError(f"options() has no setting '{name}'.{suggestion(name, before)}")
    vars(settings).update({name: _checked(name, value) for name, value in changes.items()})
    return cast(Options, {name: before[name] for name in changes or before})


def _checked(name: str, value: object) -> object:
    if name in _RANGES:
        low, high = _RANGES[name]
        if not low <= cast(float, value) <= high:
            raise SlrError(f"{name} must lie between {low} and {high}, not {value!r}.")
        return int(cast(float, value))
    if name == "contrasts":
        names = tuple(value) if isinstance(value, Collection) and not isinstance(value, str) else ()
        if len(names) != 2 or not all(isinstance(one, str) for one in names):
            raise SlrError('contrasts takes two names, such as ["contr.sum", "contr.poly"].')
        return names
    return _repositories(value) if name == "repos" else value


def _repositories(value: object) -> tuple[str, ...]:
    """R's c(CRAN = "...") ports with a name, which plays no part."""
    given = value.values() if isinstance(value, Mapping) else value
    urls = list(given) if isinstance(given, Collection) and not isinstance(given, str) else [given]
    if not (urls and all(re.fullmatch(r"(https?|file)://.+", str(url)) for url in urls)):
        raise SlrError(
            f"repos takes URLs that start with https://, http:// or file://, not {value!r:.100}."
        )
    return tuple(str(url).rstrip("/") for url in urls)
