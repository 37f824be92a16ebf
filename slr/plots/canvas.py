"""Getting axes, and putting points and text on them. Text is never read as mathematics."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Unpack, cast

import numpy as np
import pandas as pd

from slr.arrays import Array, Rows
from slr.errors import SlrError
from slr.plots import page
from slr.plots.labels import Expression
from slr.plots.overplotting import (
    MAX_UNMERGED_POINTS,
    accumulate_alpha,
    draw_shaded_points,
    merge_points,
)
from slr.plots.style import (
    GROUP_COLOURS,
    Line,
    Style,
    marker,
    per_point,
    recycled,
)
from slr.printing.cells import label_text
from slr.stats.moments import numbers_of

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

    # The axes to draw on: one, or one for each panel.
    type Panels = Axes | Sequence[Axes] | Array


def new_axes(ax: Axes | None) -> Axes:
    return page.next_panel() if ax is None else _made_current(ax)


def _validate_axes(ax: object) -> Axes:
    from matplotlib.axes import Axes

    if not isinstance(ax, Axes):
        raise SlrError(f"ax must be a matplotlib Axes, as from plt.subplots(), not {ax!r:.60}.")
    return ax


def _made_current(ax: Axes) -> Axes:
    """So that abline() adds to the plot just drawn. A figure made outside pyplot is left alone."""
    if _validate_axes(ax).figure.canvas.manager is not None:
        import matplotlib.pyplot as plt

        plt.sca(ax)
    return ax


def current_axes(ax: Axes | None, verb: str) -> Axes:
    import matplotlib.pyplot as plt

    if ax is None and not plt.get_fignums():
        raise SlrError(
            f"{verb}() adds to a plot, and none is open. Call plot() first (in a notebook, in the"
            " same cell)."
        )
    return plt.gca() if ax is None else _validate_axes(ax)


def panel_axes(count: int, ax: Panels | None) -> list[Axes]:
    """One axes for each panel: the user's own, or a new figure's."""
    if ax is not None:
        axes = list(np.asarray(ax).ravel())
        if len(axes) < count:
            raise SlrError(
                f"There are {count} panels, but ax holds {len(axes)} axes. Pass more, or pick fewer"
                " panels."
            )
        return list(map(_made_current, axes[:count]))
    if count == 1 or (count and page.is_divided()):
        return [new_axes(None) for _ in range(count)]
    if not 0 < count <= 36:
        raise SlrError(f"A figure can hold from 1 to 36 panels, not {count}. Pick some of them.")
    columns = math.ceil(math.sqrt(count))
    rows = math.ceil(count / columns)
    figure = page.new_figure(4.4 * columns, 3.7 * rows)
    return [figure.add_subplot(rows, columns, i + 1) for i in range(count)]


def has_own_figure(ax: Panels | None) -> bool:
    """Whether a call's panels share their figure with no other plot."""
    return ax is None and not page.is_divided()


def figure_of(ax: Axes) -> Figure:
    """A subfigure, if the user's axes are in one, serves as a figure does."""
    return cast("Figure", ax.figure)


def name_ticks(axis: Axis, places: Sequence[float] | Array, names: Sequence[str]) -> None:
    every = max(1, len(names) // 40)
    slanted = axis is axis.axes.xaxis and sum(map(len, names)) > 50
    slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
    axis.set_ticks(places[::every], names[::every], minor=False, parse_math=False, **slant)
    for label, name in zip(axis.get_ticklabels(), names[::every]):
        label.set_parse_math(isinstance(name, Expression))


def draw_points(
    ax: Axes, x: Array, y: Array, style: Style, rows: Rows = slice(None), total: int | None = None
) -> None:
    """`rows` says which these are of the `total` points that the style's vectors are for."""
    colour_codes, colours = per_point(1 if style.col is None else style.col, total or len(y))
    shape_codes, shapes = per_point(style.pch, total or len(y))
    if (groups := style.groups()) is not None:
        colours = [*GROUP_COLOURS[: len(groups.levels)], "0.8"]  # the last is for no group
        if style.has_key:
            _draw_group_key(ax, groups.levels)
    colour_codes = colour_codes[rows].astype(np.intp) % len(colours)
    shape_codes = shape_codes[rows] % len(shapes)
    kinds = colour_codes * len(shapes) + shape_codes
    sizes = recycled(numbers_of(style.cex, "cex"), total or len(y))[rows] * style.scale
    fill_codes, fills = per_point(np.nan if style.bg is None else style.bg, total or len(y))
    for kind in np.flatnonzero(np.bincount(kinds)):
        indices = np.flatnonzero(kinds == kind)
        color = style.tint(colours[kind // len(shapes)])
        pch = shapes[kind % len(shapes)]
        shape, filled, size = marker(pch)
        edges = np.array([color])
        faces = edges if filled else edges[:0]
        if style.bg is not None and pch in range(21, 26):
            faces = np.array([style.tint(fill) for fill in fills])[fill_codes[rows][indices]]
        if is_merged := len(y) > MAX_UNMERGED_POINTS:
            is_opaque = color[3] == 1 and (faces[:, 3] == 1).all()
            marker_scale = 1 if is_opaque else size * sizes[indices[0]]
            selected, counts = merge_points(ax, x[indices], y[indices], style, marker_scale)
            if is_opaque:
                draw_shaded_points(ax, x[indices[selected]], y[indices[selected]], counts, color)
                continue
            indices, edges = indices[selected], accumulate_alpha(color, counts)
            if len(faces):
                faces = accumulate_alpha(faces.take(selected, axis=0, mode="clip"), counts)
        area = (5 * size * sizes[indices] * (1 if len(y) < 1000 else 0.6)) ** 2
        ax.scatter(
            x[indices],
            y[indices],
            area[:1] if np.ptp(area) == 0 else area,
            marker=shape,
            facecolors=faces if len(faces) else "none",
            linewidths=0.7,
            edgecolors=None if shape in ("+", "x") else edges,  # type: ignore[arg-type]
            rasterized=is_merged,
        )


def _draw_group_key(ax: Axes, groups: Sequence[str]) -> None:
    from matplotlib.lines import Line2D

    dots = [Line2D([], [], color=tint, marker="o", ls="") for tint in GROUP_COLOURS[: len(groups)]]
    key_beside(ax, dots, groups)


def largest(values: Array, max_count: float) -> Array:
    """The places of the `max_count` largest values, largest first."""
    keys = -np.nan_to_num(values, nan=-np.inf)
    count = int(max(0, min(max_count, int(np.isfinite(values).sum()))))
    places = (
        np.flatnonzero(keys <= np.partition(keys, count - 1)[count - 1])
        if count > 0
        else np.empty(0, dtype=int)
    )
    return places[np.argsort(keys[places], kind="stable")][:count]


def name_points(ax: Axes, x: Array, y: Array, places: Array, labels: pd.Index) -> None:
    """Label points. Where each label goes is settled when the figure is drawn."""
    from slr.plots.point_names import Arranger

    names = [
        ax.annotate(
            label_text(labels[i]),
            (x[i], y[i]),
            xytext=(5, 0),
            textcoords="offset points",
            va="center",
            fontsize=8,
            parse_math=False,
            in_layout=False,
            arrowprops={"arrowstyle": "-", "linewidth": 0.4, "shrinkA": 0, "shrinkB": 3},
        )
        for i in places
    ]
    ax.add_artist(Arranger(names))


def key_beside(ax: Axes, handles: Sequence[Artist], names: Sequence[str], title: str = "") -> None:
    """A legend to the right of the plot, where it covers nothing."""
    if ax.figure.figure.get_layout_engine() is None:
        box = ax.get_position()
        ax.set_position((box.x0, box.y0, 0.78 * box.width, box.height))
    # The names go in afterwards, as matplotlib would leave out one that starts with _.
    legend = ax.legend(
        handles,
        [""] * len(names),
        loc="upper left",
        bbox_to_anchor=(1, 1),
        fontsize=9,
        frameon=False,
    )
    legend.set_title(title)
    for text, name in zip([legend.get_title(), *legend.get_texts()], [title, *names]):
        text.set(text=name, parse_math=False)


@contextlib.contextmanager
def limits_kept(ax: Axes) -> Iterator[None]:
    x, y = ax.get_xlim(), ax.get_ylim()
    yield
    ax.set(xlim=x, ylim=y)


def straight_line(ax: Axes, intercept: float, slope: float, **line: Unpack[Line]) -> Line2D:
    """A line across the axes. As in R, on a logarithmic axis it is in terms of log10."""
    ends = np.array(ax.get_xlim())
    heights = intercept + slope * ax.xaxis.get_transform().transform(ends)
    heights = ax.yaxis.get_transform().inverted().transform(heights)
    with limits_kept(ax):
        return ax.axline((ends[0], heights[0]), (ends[1], heights[1]), **line)
