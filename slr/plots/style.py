"""R's graphical parameters in matplotlib's terms."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypedDict, Unpack, cast

import numpy as np
import pandas as pd

from slr.arrays import Array, cycled
from slr.columns.coercion import as_numbers, one_integer
from slr.columns.convert import ColumnLike, to_pandas, to_value
from slr.columns.source import Source
from slr.columns.values import Factor
from slr.design.frame import ModelData
from slr.errors import SlrError, choose, refuse_given, suggestion
from slr.plots import page
from slr.results.pairing import check_paired, get_row_labels, is_among

if TYPE_CHECKING:
    from matplotlib.path import Path

type Rgba = tuple[float, float, float, float]
type LineWidth = float | Iterable[float | None] | None
type _Dashes = str | tuple[int, tuple[int, ...]]

PALETTE = ("#000000", "#DF536B", "#61D04F", "#2297E6", "#28E2E5", "#CD0BBC", "#F5C710", "#9E9E9E")
# Okabe and Ito's eight, which colour-blind readers can tell apart, and some more.
GROUP_COLOURS = """#0072B2 #D55E00 #009E73 #CC79A7 #E69F00 #56B4E9 #000000 #999999 #882255 #332288
#999933 #8C564B #AA00FF #00D000 #FF0060 #004D40 #FFB0A0 #D0D000 #B0A0FF #00D8D8""".split()
# Names that mean another colour in R than on the web.
_R_COLOURS = {
    "green": "#00FF00",
    "gray": "#BEBEBE",
    "grey": "#BEBEBE",
    "purple": "#A020F0",
    "maroon": "#B03060",
    "transparent": "none",
}
_SHADES = {"1": 1.0, "2": 0.932, "3": 0.804, "4": 0.548}
_LINE_TYPES: dict[str, _Dashes] = {
    "blank": "None", "solid": "-", "dashed": "--", "dotted": ":", "dotdash": "-.",
    "longdash": (0, (7, 3)), "twodash": (0, (2, 2, 6, 2)),
}  # fmt: skip
_MARKERS = "so^+xDvX*dP*Xhp" + "so^Doo" + "osD^v"  # open, solid, and open again
_BY_POINT = ("col", "bg", "pch", "cex")
# The sides of the box around a plot, which looks like the character.
BOXES = {
    "o": ("left", "bottom", "right", "top"), "l": ("left", "bottom"), "7": ("right", "top"),
    "c": ("left", "bottom", "top"), "u": ("left", "bottom", "right"),
    "]": ("bottom", "right", "top"), "n": (),
}  # fmt: skip


class Graphics(TypedDict, total=False):
    """R's graphical parameters, of which the first five can differ by point or by line.

    `alpha` and `figsize` are matplotlib's.
    """

    col: ColumnLike | None
    bg: ColumnLike | None
    pch: ColumnLike
    cex: ColumnLike
    lty: str | int | Iterable[str | int]
    lwd: LineWidth
    las: int | None
    main: ColumnLike | None
    xlab: ColumnLike | None
    ylab: ColumnLike | None
    xlim: Iterable[float] | None
    ylim: Iterable[float] | None
    sub: ColumnLike | None
    log: str
    asp: float | None
    axes: bool
    xaxt: str
    yaxt: str
    frame_plot: bool | None
    bty: str
    cex_lab: float
    cex_axis: float
    cex_main: float
    alpha: float | None
    figsize: tuple[float, float] | None


class Line(TypedDict, total=False):
    """matplotlib's arguments for a line."""

    color: Rgba | str
    linestyle: _Dashes
    linewidth: float


def colour(col: object) -> Rgba:
    from matplotlib.colors import to_rgba

    if pd.isna(col):
        return to_rgba("none")
    if pd.api.types.is_number(col) or str(col).isdigit():
        number = one_integer(float(cast("float | str", col)), "A color index")
        return to_rgba(PALETTE[(number - 1) % len(PALETTE)] if number else "white")
    name = str(col).lower().replace(" ", "")
    if grey := re.fullmatch(r"gr[ae]y(100|\d\d?)", name):
        return to_rgba(str(int(grey[1]) / 100))
    try:
        if shade := re.fullmatch(r"([a-z]{3,})([1-4])", name):
            channels = colour(shade[1])[:3]
            red, green, blue = (c / (max(channels) or 1) * _SHADES[shade[2]] for c in channels)
            return red, green, blue, 1.0
        return to_rgba(_R_COLOURS.get(name, str(col) if re.fullmatch(r"C\d", str(col)) else name))
    except ValueError:
        raise SlrError(
            f"'{col}' is not a colour. To colour by groups, pass them as a factor()."
        ) from None


def is_colour(col: str) -> bool:
    """Single letters are colours to matplotlib, but not to R."""
    try:
        colour(col)
    except SlrError:
        return False
    return len(col) > 1 or col.isdigit()


def nth(given: object, index: int) -> object:
    """One of several values, which repeat as needed. A factor gives the number of its level."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return given
    if isinstance(getattr(given, "dtype", None), pd.CategoricalDtype):
        return nth(pd.Categorical(given).codes + 1, index)
    if isinstance(given, np.ndarray) and given.ndim != 1:
        return nth(given.ravel("F"), index)
    several = given if isinstance(given, list | np.ndarray) else list(given)
    if not len(several):
        raise SlrError("A graphical parameter cannot be empty.")
    return several[index % len(several)]


def recycled(values: Array, count: int) -> Array:
    if not len(values) and count:
        raise SlrError("A graphical parameter cannot be empty.")
    return cycled(values, count)


def per_point(given: ColumnLike, count: int) -> tuple[Array, list[str | float | None]]:
    """A parameter that may differ by point: each point's place among its distinct values."""
    value = to_value(given)
    if isinstance(value, Factor):
        distinct: Sequence[str | float] = (
            value.levels if value.kind == "text" else range(1, len(value.levels) + 1)
        )
        return recycled(value.codes, count), [*distinct, None]
    codes, numbers = pd.factorize(as_numbers(value).ravel())
    return recycled(codes, count), [*numbers, None]


@dataclass
class Style:
    col: ColumnLike | None = None
    bg: ColumnLike | None = None
    pch: ColumnLike = 1
    cex: ColumnLike = 1
    lty: str | int | Iterable[str | int] = 1
    lwd: LineWidth = 1
    las: int | None = None
    main: ColumnLike | None = None
    xlab: ColumnLike | None = None
    ylab: ColumnLike | None = None
    xlim: Iterable[float] | None = None
    ylim: Iterable[float] | None = None
    sub: ColumnLike | None = None
    log: str = ""
    asp: float | None = None
    axes: bool = True
    xaxt: str = "s"
    yaxt: str = "s"
    frame_plot: bool | None = None
    bty: str = "o"
    cex_lab: float = 1
    cex_axis: float = 1
    cex_main: float = 1.2
    alpha: float | None = None
    figsize: tuple[float, float] | None = None
    has_key: bool = True  # whether groups of points get a legend on this panel
    is_col_named: bool = False  # whether col came as the name of a column
    given: tuple[str, ...] = ()  # what the call itself set

    def __post_init__(self) -> None:
        if self.log not in ("", "x", "y", "xy", "yx"):
            raise SlrError(f"log must be 'x', 'y' or 'xy', not {self.log!r}.")
        if self.alpha is not None and not 0 <= self.alpha <= 1:
            raise SlrError(f"alpha must be one number from 0 to 1, not {self.alpha!r}.")
        if self.asp is None or pd.isna(self.asp):
            self.asp = None
        elif not 0 < self.asp < np.inf:
            raise SlrError(f"asp must be a positive finite number, not {self.asp!r}.")
        if self.figsize is not None and not (
            np.shape(self.figsize) == (2,) and all(0 < side <= 100 for side in self.figsize)
        ):
            raise SlrError("figsize takes a width and a height in inches, of at most 100 each.")
        self.bty = choose("bty", str(self.bty).lower(), list(BOXES))
        self.xaxt = choose("xaxt", str(self.xaxt)[:1], ["s", "n"])
        self.yaxt = choose("yaxt", str(self.yaxt)[:1], ["s", "n"])

    @property
    def scale(self) -> float:
        """par(cex=) magnifies text and symbols alike."""
        return cast(float, page.settings.get("cex", 1))

    @classmethod
    def of(cls, given: Mapping[str, object], **defaults: Unpack[Graphics]) -> Style:
        known = list(Graphics.__annotations__)
        for name in given.keys() - known:
            raise TypeError(f"There is no graphical parameter '{name}'.{suggestion(name, known)}")
        lasting = {k: v for k, v in page.settings.items() if k in known and k != "cex"}
        return cls(**cast(Graphics, {**defaults, **lasting, **given}), given=tuple(given))

    def without_par(self) -> Style:
        return Style(**{name: getattr(self, name) for name in self.given})

    def with_column(self, data: object) -> Style:
        """`col` may name a column of the data, if that is not also the name of a colour."""
        if isinstance(self.col, str) and not is_colour(self.col):
            source = Source(data)
            if self.col in source:
                column = cast(ColumnLike, source.column(self.col))
                return replace(self, col=column, is_col_named=True)
        return self

    def groups(self) -> Factor | None:
        """`col`, if it holds groups. As in R, a factor itself picks from the palette."""
        if self.col is None or isinstance(self.col, str | list | tuple):
            return None
        value = to_value(self.col)
        if not (isinstance(value, Factor) and (value.kind == "text" or self.is_col_named)):
            return None
        if value.kind == "text" and all(map(is_colour, value.levels)):
            return None
        if len(value.levels) > len(GROUP_COLOURS):
            raise SlrError(
                f"col has {len(value.levels)} groups, and colours tell at most"
                f" {len(GROUP_COLOURS)} apart."
            )
        return value

    def on_parts(self, parts: Array, count: int, noun: str) -> Style:
        """With its group's colour for each box or bar. `parts` says which each row is in."""
        if (groups := self.groups()) is None:
            return self
        if len(groups) != len(parts):
            raise SlrError(f"col has {len(groups)} values, but there are {len(parts)} rows.")
        parts, codes = parts[parts >= 0], groups.codes[parts >= 0]
        own = np.zeros(count, dtype=int)
        own[parts] = codes
        if (own[parts] != codes).any():
            raise SlrError(f"A {noun} has one colour, but col differs among the rows of one.")
        return replace(self, col=[GROUP_COLOURS[code] if code >= 0 else "0.8" for code in own])

    def tint(self, col: object) -> Rgba:
        red, green, blue, alpha = colour(col)
        return red, green, blue, alpha * (1 if self.alpha is None else self.alpha)

    def refuse(self, reason: str, *names: str) -> None:
        refuse_given(reason, **{name: True for name in names if name in self.given})

    def check_paired(self, **vectors: object) -> None:
        """Values for each point pair with the vectors by position, unless labels say otherwise."""
        varying = {name: getattr(self, name) for name in _BY_POINT}
        check_paired(**vectors, **varying)
        for (name, given), vector in itertools.product(varying.items(), vectors.values()):
            more, rows = get_row_labels(given), get_row_labels(vector)
            if more is None or rows is None or len(more) <= len(rows):
                continue
            if is_among(rows, more) and not rows.equals(more[: len(rows)]):
                raise SlrError(
                    f"{name} has {len(more)} rows, of which only {len(rows)} are drawn. Pick the"
                    " same rows of it, or use .to_numpy() to take its first values."
                )

    def on_rows_of(self, frame: ModelData) -> Style:
        """With the colours and shapes that were given for each row paired with a frame's rows."""

        def paired(name: str, given: ColumnLike) -> ColumnLike:
            labels, count = get_row_labels(given), len(to_value(given))
            is_among_more = labels is not None and count > len(frame.all_labels)
            if count == 1 or not (
                is_among_more or count in (len(frame.all_labels), frame.row_count)
            ):
                return given
            return to_pandas(to_value(given)[frame.places_in(count, labels, name)])

        return replace(
            self,
            col=None if self.col is None else paired("col", self.col),
            bg=None if self.bg is None else paired("bg", self.bg),
            pch=paired("pch", self.pch),
            cex=paired("cex", self.cex),
        )

    def line(self, index: int = 0) -> Line:
        """matplotlib's arguments for the line that is number `index` of several."""
        lty = cast("str | int", nth(self.lty, index))
        names = list(_LINE_TYPES)
        if pd.isna(lty):
            name = "blank"
        elif isinstance(lty, str):
            name = choose("lty", lty, names)
        else:  # 0 is blank, and the six others repeat
            name = names[(one_integer(lty, "lty") - 1) % 6 + 1 if lty else 0]
        return {
            "color": self.tint(1 if self.col is None else nth(self.col, index)),
            "linestyle": _LINE_TYPES[name],
            "linewidth": self.get_line_width(index),
        }

    def get_line_width(self, index: int = 0) -> float:
        width = 1 if self.lwd is None else nth(self.lwd, index)
        return float(np.nan_to_num(float(cast(float, width or 0))))


def marker(pch: str | float | None) -> tuple[str | Path, bool, float]:
    """matplotlib's marker, whether it is filled, and its relative size."""
    if isinstance(pch, str):
        from matplotlib.textpath import TextPath

        if pch == ".":
            return "o", True, 0.2
        return TextPath((-0.3, -0.3), pch[:1].replace("$", r"\$"), size=1), True, 1.6
    if pch is None or pd.isna(pch):
        return "none", False, 1.0
    if not 0 <= pch <= 25:
        raise SlrError(f"pch must be a number from 0 to 25, or a character, not {pch!r}.")
    shape = _MARKERS[int(pch)]
    return shape, 15 <= pch <= 20 or shape in "+x", 0.67 if pch == 20 else 1.0
