"""legend()."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

import numpy as np

from slr.arguments import r_arguments
from slr.columns.coercion import one_integer, one_number
from slr.columns.convert import ColumnLike, to_value
from slr.errors import SlrError, choose, one_of
from slr.plots.canvas import current_axes
from slr.plots.labels import Expression, font_for, heading, labels_in
from slr.plots.style import LineWidth, Style, colour, marker, nth
from slr.stats.moments import numbers_of

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.legend import Legend

# In the order of matplotlib's codes, from 1.
_PLACES = "topright topleft bottomleft bottomright - left right bottom top center".split()


@r_arguments
def legend(
    x: str | float,
    y: ColumnLike | None = None,
    legend: ColumnLike | None = None,
    fill: ColumnLike | None = None,
    col: ColumnLike = "black",
    *,
    lty: ColumnLike | None = None,
    lwd: LineWidth = None,
    pch: ColumnLike | None = None,
    bty: str = "o",
    bg: str | float | None = "white",
    pt_bg: ColumnLike | None = None,
    cex: float = 1,
    text_col: ColumnLike = "black",
    ncol: int = 1,
    horiz: bool = False,
    title: ColumnLike | None = None,
    inset: ColumnLike = 0,
    ax: Axes | None = None,
) -> Legend:
    """Add a key at a place such as "topleft", or with its top left corner at `x` and `y`.

    >>> ax = plot([1, 2], [3, 4], col=[1, 2])
    >>> key = legend("topleft", legend=["a", "b"], col=[1, 2], pch=1)
    """
    from matplotlib.legend import Legend
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    ax = current_axes(ax, "legend")
    given = one_of(y=y, legend=legend) if isinstance(x, str) else legend
    if given is None or (y is None and not isinstance(x, str)):
        raise SlrError('legend() needs a place and labels: legend("top", legend=["a", "b"]).')
    names, cex = labels_in(given), one_number(to_value(cex), "cex")
    dashes = int(lwd is not None) if lty is None else lty
    style = Style.of({"col": col, "lty": dashes, "lwd": lwd})
    handles: list[Artist] = []
    for k in range(len(names)):
        shape, filled, size = marker(cast("str | float | None", nth(pch, k)))
        line = Line2D([], [], marker=shape, markersize=5 * size * cex)
        line.update(dict(style.line(k)))
        line.set_markeredgecolor(line.get_color())  # or it would be as clear as the face
        line.set_markerfacecolor(colour(nth(col if filled else pt_bg, k)))
        patch = Patch(facecolor=colour(nth(fill, k)), edgecolor="black")
        handles.append(line if fill is None else patch)
    is_named = isinstance(x, str)
    key = Legend(
        ax,
        handles,
        names,
        loc=_PLACES.index(choose("x", x, [p for p in _PLACES if p != "-"])) + 1 if is_named else 2,
        ncols=len(names) if horiz else one_integer(ncol, "ncol", 1, 1000),
        title=heading(title) or None,
        fontsize=font_for("", cex * style.scale).get("fontsize"),
        frameon=choose("bty", bty, ["o", "n"]) == "o",
        facecolor=colour(bg),
        framealpha=None if colour(bg)[3] else 0,  # it overrides the alpha of facecolor
        borderaxespad=0.5 * is_named,
    )
    if is_named:
        across, up = np.resize(numbers_of(inset, "inset"), 2)
        key.set_bbox_to_anchor((across, up, 1 - 2 * across, 1 - 2 * up))
    else:
        key.set_bbox_to_anchor((cast(float, x), cast(float, y)), ax.transData)
    for k, (label, name) in enumerate(zip(key.get_texts(), names)):
        label.set(parse_math=isinstance(name, Expression), color=colour(nth(text_col, k)))
    key.get_title().set_parse_math(isinstance(title, Expression))
    ax.add_artist(key)
    return key
