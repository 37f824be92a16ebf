"""plot_fit(): the data with the fitted line or curve and its bands."""

from __future__ import annotations

import textwrap
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.columns.coercion import as_factor, labels_of
from slr.columns.convert import ColumnLike, to_value
from slr.columns.values import Factor, Matrix, Value, stored, with_stored
from slr.errors import SlrError, choose, listing
from slr.fits.capabilities import LeastSquares, Linearised
from slr.fits.fit import AnyFit, model_of
from slr.fits.wald import t_multiplier
from slr.inference.new_rows import rows_from
from slr.plots.canvas import draw_points, key_beside, new_axes
from slr.plots.frame import decorate
from slr.plots.scatter import coordinates, mark_axis
from slr.plots.style import GROUP_COLOURS, Graphics, Line, Style, nth
from slr.results.pairing import Origin, numbered
from slr.syntax.tree import Node, walk

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

_MOST_GROUPS = 24
_MOST_SEGMENTS = 1000
_CLEAR_POINTS = 300  # more points than this are paled, so that the curves stand out


class _Picture:
    """A variable for the x axis, one to group by, and the others held at typical values."""

    def __init__(self, model: Linearised, x: str | None, by: str | None) -> None:
        self.model, replay = model, model.replay
        self.inputs = {node: replay.on_fit_rows(node) for node in replay.needed}
        self.names = {node: replay.schema.inputs[node].name for node in self.inputs}
        usable = [node for node in replay.term_inputs if not isinstance(self.inputs[node], Matrix)]
        self.discrete = [node for node in usable if self._is_discrete(node)]
        if not usable:
            raise SlrError("plot_fit() needs a model with a predictor to draw along the x axis.")
        self.x = self._named(x, usable) if x else min(usable, key=lambda n: n in self.discrete)
        others = [node for node in self.discrete if node != self.x]
        self.by = self._named(by, others) if by else next(iter(others), None)
        self.held = {
            node: _typical(value)
            for node, value in self.inputs.items()
            if node not in (self.x, self.by)
        }
        self.axis_value = self.inputs[self.x]
        if self.x in self.discrete:
            self.axis_value = replace(as_factor(self.axis_value), kind="factor")
        self.across = coordinates(self.axis_value)

    def _is_discrete(self, node: Node) -> bool:
        """Text, or numbers such as the `cyl` of factor(cyl)."""
        value, frame = self.inputs[node], self.model.frame
        counts = [
            len(levels)
            for v, levels in self.model.design.levels.items()
            if node in walk(frame.nodes[v])
        ]
        return isinstance(value, Factor) or (
            bool(counts) and len(pd.unique(stored(value))) <= max(counts)
        )

    def _named(self, name: str, among: list[Node]) -> Node:
        for node in among:
            if self.names[node] == name:
                return node
        raise SlrError(
            f"'{name}' cannot serve here. The choices are:"
            f" {listing(self.names[n] for n in among) or 'none'}."
        )

    def groups(self) -> dict[str, Array]:
        """The rows of each level of `by`."""
        drawable = ~np.isnan(self.across)
        if self.by is None:
            return {"": np.flatnonzero(drawable)}
        factor = as_factor(self.inputs[self.by]).without_unused_levels()
        if len(factor.levels) > _MOST_GROUPS:
            raise SlrError(
                f"plot_fit() draws at most {_MOST_GROUPS} groups, and there are "
                f"{len(factor.levels)}. Choose another with by=."
            )
        return {
            name: np.flatnonzero(drawable & (factor.codes == k))
            for k, name in enumerate(factor.levels)
        }

    def curve(self, rows: Array) -> tuple[Array, Array, Array]:
        """Places along the axis for one group, the predictions there, and their standard errors."""
        if self.x in self.discrete:
            places, firsts = np.unique(self.across[rows], return_index=True)
            x = self.inputs[self.x][rows[firsts]]
        else:
            places = np.linspace(self.across[rows].min(), self.across[rows].max(), 200)
            x = with_stored(self.inputs[self.x], places)
        fixed = self.held | ({self.by: self.inputs[self.by][rows[:1]]} if self.by else {})
        inputs = {node: value[np.zeros(len(x), dtype=int)] for node, value in fixed.items()}
        new = rows_from(self.model, {**inputs, self.x: x}, Origin(numbered(len(x)), False))
        return places, new.linear_predictor(), new.errors()

    def x_label(self) -> str:
        plain = {node: value for node, value in self.held.items() if not isinstance(value, Matrix)}
        held = ", ".join(f"{self.names[node]} = {labels_of(v)[0]}" for node, v in plain.items())
        return self.names[self.x] + (f"\n(fit at {textwrap.shorten(held, 70)})" if held else "")


def _typical(value: Value) -> Value:
    if isinstance(value, Matrix):
        return Matrix(value.values.mean(axis=0, keepdims=True), value.names)
    if isinstance(value, Factor):
        return with_stored(
            value, np.bincount(value.codes[value.codes >= 0]).argmax(0, keepdims=True)
        )
    return with_stored(value, np.nanquantile(stored(value), [0.5], method="lower"))


@r_arguments
def plot_fit(
    fit: AnyFit,
    x: str | None = None,
    by: str | None = None,
    *,
    interval: str = "both",
    level: float = 0.95,
    residuals: bool = False,
    ax: Axes | None = None,
    **style: Unpack[Graphics],
) -> Axes:
    """The data, with the fitted curve for each level of a factor and its bands. Returns the axes.

    `x` and `by` name the variables to draw along and to group by; by default they are the first
    numeric one and the first factor. Others are held at their median or commonest level. `interval`
    is "both", "confidence", "prediction" or "none". `residuals=True` draws them as dashed segments.
    A fit by glm() is drawn on the scale of the response, and has no prediction band.

    >>> plot_fit(lm("mpg ~ wt * factor(am)", data("mtcars")), residuals=True).get_xlabel()
    'wt'
    """
    from matplotlib.colors import to_hex

    model, chosen = model_of(fit, "plot_fit", Linearised), Style.of(style, pch=16, cex=0.9, lwd=1.8)
    interval = choose("interval", interval, ["both", "confidence", "prediction", "none"])
    has_one_variance = isinstance(model, LeastSquares)
    if interval == "prediction" and not has_one_variance:
        raise model.refusal('With interval="prediction", plot_fit')
    picture, multiplier = _Picture(model, x, by), t_multiplier(level, model.test_df)
    groups, handles = picture.groups(), []
    if isinstance(chosen.col, str):
        chosen = chosen.with_column(fit.data)
    points = chosen.on_rows_of(model.frame)
    is_by_row = points.col is not None and len(to_value(points.col)) == len(picture.across)
    colours: ColumnLike = GROUP_COLOURS if chosen.col is None else chosen.col
    if is_by_row:
        colours = _colours_of_groups(points, groups) if picture.by else "#4D4D4D"
    ax = new_axes(ax)
    is_discrete, up = picture.x in picture.discrete, model.response_values.astype(float)
    alpha = min(max(_CLEAR_POINTS / len(up), 0.2), 0.8) if chosen.alpha is None else chosen.alpha
    for k, rows in enumerate(groups.values()):
        line = replace(chosen, alpha=None, col=colours).line(k)
        dodge = 0.6 * ((k + 0.5) / len(groups) - 0.5) if is_discrete else 0.0
        across = picture.across[rows] + dodge
        tint = to_hex(line["color"], keep_alpha=True) if picture.by else "#4D4D4D"
        col = points.col if is_by_row and not picture.by else tint
        draw_points(ax, across, up[rows], replace(points, col=col, alpha=alpha), rows, len(up))
        if residuals:
            few = slice(None, None, max(1, len(up) // _MOST_SEGMENTS))
            ends = model.mean_of(model.linear_predictor[rows][few]), up[rows][few]
            ax.vlines(across[few], *ends, color=tint, linestyle="--", linewidth=0.7)
        places, centre, errors = picture.curve(rows)
        spreads = {"confidence": errors}
        if has_one_variance:
            spreads["prediction"] = np.hypot(errors, model.scale)
        bands = {
            name: model.mean_bounds(centre, centre - multiplier * s, centre + multiplier * s)
            for name, s in spreads.items()
            if interval in (name, "both")
        }
        beside = dodge + is_discrete * 0.12 / len(groups)
        handles.append(
            _draw_curve(ax, places + beside, model.mean_of(centre), bands, line, is_discrete)
        )
    mark_axis(ax.xaxis, picture.axis_value)
    if is_discrete:
        ax.set_xlim(0.5, np.nanmax(picture.across) + 0.5)
    if picture.by:
        key_beside(ax, handles, list(groups), picture.names[picture.by])
    return decorate(ax, chosen, picture.x_label(), model.terms.response_name)


def _colours_of_groups(style: Style, groups: dict[str, Array]) -> list[object]:
    """Where `col` has a value for each row, a curve takes that of its rows."""
    codes = as_factor(to_value(style.col)).codes
    if any(np.ptp(codes[rows]) for rows in groups.values()):
        raise SlrError(
            "A curve and its points have one colour, but col differs among them. Choose the groups"
            " with by=."
        )
    firsts = [rows[0] for rows in groups.values()]
    if style.groups() is None:
        return [nth(style.col, first) for first in firsts]
    return [GROUP_COLOURS[codes[first]] for first in firsts]


def _draw_curve(
    ax: Axes,
    x: Array,
    y: Array,
    bands: dict[str, tuple[Array, Array]],
    line: Line,
    is_discrete: bool,
) -> Line2D:
    from matplotlib.patheffects import withStroke

    (drawn,) = ax.plot(
        x, y, **({**line, "linestyle": "None", "marker": "D"} if is_discrete else line)
    )
    drawn.set(zorder=3, path_effects=[withStroke(linewidth=line["linewidth"] + 2, foreground="w")])
    for name, (low, high) in bands.items():
        is_outer = name == "prediction"
        if is_discrete:
            ax.vlines(
                x, low, high, color=line["color"], linewidth=1 if is_outer else 3.5, zorder=2.5
            )
        else:
            ax.fill_between(
                x,
                low,
                high,
                color=line["color"],
                alpha=0.09 if is_outer else 0.22,
                linewidth=0,
                zorder=0.5 if is_outer else 2.5,
            )
    return drawn
