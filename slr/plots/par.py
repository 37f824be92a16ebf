"""par(): settings for the plots that follow."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TypedDict, Unpack

import numpy as np

from slr.arguments import r_arguments
from slr.errors import SlrError, choose, listing, suggestion
from slr.plots import page
from slr.plots.canvas import current_axes
from slr.plots.style import Style, colour, marker
from slr.results.records import Fields
from slr.stats.moments import numbers_of

_DEFAULTS: dict[str, object] = {
    "mfrow": (1, 1), "mfcol": (1, 1), "mar": (5.1, 4.1, 4.1, 2.1), "oma": (0, 0, 0, 0),
    "mgp": (3, 1, 0), "pty": "m", "new": False, "ask": False, "cex": 1, "cex_lab": 1,
    "cex_axis": 1, "cex_main": 1.2, "col": "black", "pch": 1, "lty": "solid", "lwd": 1,
    "las": None, "bty": "o", "xaxt": "s", "yaxt": "s",
}  # fmt: skip


class ParSettings(TypedDict, total=False):
    mfrow: Iterable[float]
    mfcol: Iterable[float]
    mar: Iterable[float]
    oma: Iterable[float]
    mgp: Iterable[float]
    pty: str
    new: bool
    ask: bool
    cex: float
    cex_lab: float
    cex_axis: float
    cex_main: float
    col: str | float
    pch: str | float
    lty: str | float
    lwd: float
    las: int | None
    bty: str
    xaxt: str
    yaxt: str


class Settings(Fields[object]):
    """Values of par(), which par() takes back."""

    def __repr__(self) -> str:
        return f"<par: {', '.join(self)}>"

    def items(self) -> Iterator[tuple[str, object]]:
        return ((name, self[name]) for name in self)


@r_arguments
def par(
    old: Settings | Mapping[str, object] | str | None = None,
    /,
    *,
    no_readonly: bool = False,
    **settings: Unpack[ParSettings],
) -> Settings | object:
    """Set up the plots that follow. Returns the former settings, which `par(old)` restores.

    `par("mfrow")` reads one setting, `par("usr")` the limits of the current plot, and `par()` all
    that can be set, with `no_readonly` or without.

    >>> old = par(mfrow=[2, 2])
    >>> len(plot(lm("dist ~ speed", data("cars"))).axes)
    4
    >>> _ = par(old)
    """
    if isinstance(old, str):
        if settings:
            raise SlrError("par() either reads a setting or changes some. Make two calls.")
        return _limits() if old == "usr" else _current(_known(old))
    given = {_known(k): v for k, v in [*(() if old is None else old.items()), *settings.items()]}
    changes = {name: _checked(name, value) for name, value in given.items()}
    former = Settings({name: _current(name) for name in changes or _DEFAULTS})
    if "mfrow" in changes:
        changes.pop("mfcol", None)  # par() gives both, and they agree
    if changes.keys() & {"mfrow", "mfcol"}:
        changes = {"mfrow": (1, 1), "mfcol": (1, 1), "cex": 1} | changes
    if changes.keys() & {"mfrow", "oma"}:
        page.turn()
    for name, value in changes.items():
        page.settings[name] = value
        if value == _DEFAULTS[name]:
            del page.settings[name]
    return former


def _known(name: str) -> str:
    if (known := name.replace(".", "_")) not in _DEFAULTS:
        raise SlrError(
            f"par() has no setting '{name}'.{suggestion(name, _DEFAULTS)} It takes"
            f" {listing(_DEFAULTS, 30)}. Set others with matplotlib, on the axes of a plot."
        )
    return known


def _current(name: str) -> object:
    value = page.shape() if name in ("mfrow", "mfcol") else page.settings.get(name, _DEFAULTS[name])
    return np.array(value) if isinstance(value, tuple) else value


def _limits() -> object:
    ax = current_axes(None, 'par("usr")')
    return ax.transScale.transform(ax.viewLim.get_points()).T.ravel()


def _checked(name: str, value: object) -> object:
    default = _DEFAULTS[name]
    if isinstance(default, tuple):
        sizes = numbers_of(value, name)
        if len(sizes) != len(default) or not (np.isfinite(sizes) & (sizes >= 0)).all():
            raise SlrError(f"{name} must be {len(default)} numbers, none of them negative.")
        if name in ("mfrow", "mfcol") and not 1 <= sizes.astype(int).prod() <= 100:
            raise SlrError(f"{name} must give rows and columns for 1 to 100 panels, not {value}.")
        return tuple(sizes.tolist())
    if np.ndim(np.asarray(value)):
        raise SlrError(f"In par(), {name} takes one value.")
    if name == "ask" and value:
        raise SlrError("ask=True has no effect here: each page is a figure of its own.")
    if name == "pty":
        return choose(name, value, ["m", "s"])
    if name not in ("new", "ask"):
        style = Style.of({name: value})  # so that a mistake shows now, and not at each later plot
        style.line(), colour(style.col), marker(np.asarray(style.pch).item())
    return value
