"""Drawing many points quickly, by merging those that fall in one cell of a grid."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from slr.arrays import Array
from slr.plots.style import Rgba, Style
from slr.stats.moments import numbers_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_UNMERGED_POINTS = 10_000
_GRID_SIZE = 250  # cells along an axis; each is about half as wide as a marker of the default size


def merge_points(
    ax: Axes, x: Array, y: Array, style: Style, marker_scale: float = 1
) -> tuple[Array, Array]:
    """For each occupied cell, the index of one point and the count of points."""
    grid_size = _GRID_SIZE / min(1, max(0.2, marker_scale))
    x_bins = _bin_values(x, "x" in style.log or ax.get_xscale() == "log", style.xlim, grid_size)
    y_bins = _bin_values(y, "y" in style.log or ax.get_yscale() == "log", style.ylim, grid_size)
    cells = x_bins * (y_bins.max(initial=0) + 1) + y_bins
    counts = np.bincount(cells)
    indices = np.empty(len(counts), dtype=np.intp)
    indices[cells] = np.arange(len(cells))
    return indices[counts > 0], counts[counts > 0]


def _bin_values(values: Array, is_log: bool, limits: object, grid_size: float) -> Array:
    """Bins of equal width on the page. Values that cannot be drawn have bin 0 to themselves."""
    bounds = None if limits is None else numbers_of(limits, "xlim or ylim")
    with np.errstate(all="ignore"):
        if is_log:
            values, bounds = np.log(values), None if bounds is None else np.log(bounds)
        is_finite = np.isfinite(values)
        bounds = values[is_finite] if bounds is None else bounds
        lower, upper = bounds.min(initial=np.inf), bounds.max(initial=-np.inf)
        # An axis shows a margin beyond its limits.
        fractions = np.clip((values - lower) / (upper - lower or 1), -0.1, 1.1) + 0.1
    bins = np.where(is_finite & ~np.isnan(fractions), fractions * grid_size + 1, 0)
    return np.asarray(bins, np.intp)


def accumulate_alpha(colors: Rgba | Array, counts: Array) -> Array:
    """The colors that `counts` layers of the translucent `colors` add up to."""
    layered = np.array(np.broadcast_to(colors, (len(counts), 4)), dtype=float)
    layered[:, 3] = 1 - (1 - layered[:, 3]) ** counts
    return layered


def draw_shaded_points(ax: Axes, x: Array, y: Array, counts: Array, color: Rgba) -> None:
    """Merged points of an opaque `color`, which is paler where the count is lower."""
    shades = (np.log(counts) / np.log(counts.max() + 1) * 6).astype(int)
    for shade in np.unique(shades):
        ax.plot(
            x[shades == shade],
            y[shades == shade],
            "o",
            color=(*(1 - (1 - np.array(color[:3])) * (0.35 + 0.13 * shade)), 1),
            markersize=2.2,
            markeredgewidth=0,
            rasterized=True,
            zorder=1,
        )
