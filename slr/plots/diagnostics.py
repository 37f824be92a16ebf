"""The six diagnostic panels of plot(fit)."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

import numpy as np
import scipy
from numpy.typing import ArrayLike

from slr.arrays import Array, crossed_codes, quietly
from slr.columns.values import stored
from slr.errors import SlrError, listing, warn
from slr.fits.capabilities import LeastSquares
from slr.fits.fit import AnyFit
from slr.inference.influence import Influence
from slr.plots.canvas import (
    draw_points,
    figure_of,
    has_own_figure,
    largest,
    name_points,
    name_ticks,
    panel_axes,
    straight_line,
)
from slr.plots.frame import decorate, put_page_title
from slr.plots.quantile_plot import normal_scores, quartile_line
from slr.plots.scatter import draw_spikes
from slr.plots.style import PALETTE, Graphics, Line, Style
from slr.printing.cells import label_texts
from slr.stats.lowess import lowess
from slr.stats.moments import numbers_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from slr.plots.canvas import Panels

_GUIDE: Line = {"color": "0.6", "linestyle": ":", "linewidth": 1}
_CONTOUR: Line = {"color": "0.55", "linestyle": "--", "linewidth": 1}


class _Panels:
    def __init__(
        self, fit: AnyFit, style: Style, id_n: float, add_smooth: bool, cook_levels: Sequence[float]
    ) -> None:
        self.influence = influence = Influence(fit, "plot")
        self.model, self.id_n = influence.model, id_n
        self.style = style.on_rows_of(self.model.frame)
        # R draws other residuals, under other names, where the errors are not normal.
        self.is_normal = isinstance(self.model, LeastSquares)
        self.across = "Fitted values" if self.is_normal else "Predicted values"
        self.up = "Standardized residuals" if self.is_normal else "Std. Pearson resid."
        self.add_smooth, self.cook_levels = add_smooth, cook_levels
        self.labels = self.model.frame.labels[influence.rows]
        self.fitted = self.model.linear_predictor[influence.rows]

    def draw(self, ax: Axes, x: Array, y: Array, extremeness: Array, smooth: bool = True) -> None:
        draw_points(ax, x, y, self.style, self.influence.rows, self.model.frame.row_count)
        if smooth and self.add_smooth:
            ax.plot(*lowess(x, y), color=PALETTE[1], linewidth=1.2 * self.style.get_line_width())
        self.style = replace(self.style, has_key=False)  # one serves all panels
        ax.margins(0.05, 0.08)
        name_points(ax, x, y, largest(extremeness, self.id_n), self.labels)

    def residuals_by_fitted(self, ax: Axes) -> tuple[str, str, str]:
        every = self.model.working_residuals if self.is_normal else self.model.pearson_residuals
        residuals = every[self.influence.rows]
        self.draw(ax, self.fitted, residuals, np.abs(residuals))
        ax.axhline(0, **_GUIDE)
        return (
            self.across,
            "Residuals" if self.is_normal else "Pearson Residuals",
            "Residuals vs Fitted",
        )

    def normal_quantiles(self, ax: Axes) -> tuple[str, str, str]:
        values = self.influence.standardised
        if not self.is_normal:
            return self.half_normal_quantiles(ax, np.abs(values))
        self.draw(ax, normal_scores(values), values, np.abs(values), smooth=False)
        straight_line(ax, *quartile_line(values), **(_GUIDE | {"color": "0.4"}))
        return "Theoretical Quantiles", self.up, "Q-Q Residuals"

    def half_normal_quantiles(self, ax: Axes, sizes: Array) -> tuple[str, str, str]:
        special = scipy.special
        scores = special.ndtri((special.ndtr(normal_scores(sizes)) + 1) / 2)
        self.draw(ax, scores, sizes, sizes, smooth=False)
        low, high = np.nanquantile(sizes, [0.25, 0.75])
        left, right = special.ndtri([0.625, 0.875])
        slope = (high - low) / (right - left)
        straight_line(ax, low - slope * left, slope, **(_GUIDE | {"color": "0.4"}))
        return "Theoretical Quantiles", "|Std. Deviance resid.|", "Q-Q Residuals"

    def scale_location(self, ax: Axes) -> tuple[str, str, str]:
        roots = np.sqrt(np.abs(self.influence.standardised_pearson))
        self.draw(ax, self.fitted, roots, roots)
        ax.set_ylim(bottom=0)
        return self.across, f"\N{SQUARE ROOT}|{self.up}|", "Scale-Location"

    def cooks_distances(self, ax: Axes) -> tuple[str, str, str]:
        cooks = self.influence.cooks
        numbers = np.arange(1.0, len(cooks) + 1)
        draw_spikes(ax, numbers, cooks, **Style(lwd=self.style.lwd, alpha=self.style.alpha).line())
        ax.set_ylim(0, 1.08 * np.nanmax(cooks))
        name_points(ax, numbers, cooks, largest(cooks, self.id_n), self.labels)
        return "Obs. number", "Cook's distance", "Cook's distance"

    def residuals_by_leverage(self, ax: Axes) -> tuple[str, str, str]:
        hat, values = self.influence.hat, self.influence.standardised_pearson
        ax.axhline(0, **_GUIDE)
        if np.ptp(hat) < 1e-10 * hat.mean() and self.model.design.levels:
            return self.residuals_by_level(ax)
        self.draw(ax, np.where(hat < 1, hat, np.nan), values, self.influence.cooks)
        top = hat[hat < 1].max()
        ax.set(xlim=(-0.04 * top, 1.04 * top), ylim=ax.get_ylim())
        ax.axvline(0, **_GUIDE)
        grid = np.linspace(0.001 * top, min(1.04 * top, 0.999), 200)
        for level in self.cook_levels:
            for sign in (1, -1):
                contour = sign * np.sqrt(level * self.model.rank * (1 - grid) / grid)
                ax.plot(grid, contour, **_CONTOUR)
                _name_contour(ax, f"{level:g}", grid[-1], contour[-1], (3, 0))
        if len(self.cook_levels):
            if groups := ax.get_legend():
                ax.add_artist(groups).set_clip_on(False)
            ax.legend(
                ax.lines[-1:],
                ["Cook's distance"],
                loc=_emptiest_corner(ax, hat, values),
                frameon=False,
                fontsize=8,
                labelcolor="0.45",
            )
        return "Leverage", self.up, "Residuals vs Leverage"

    def residuals_by_level(self, ax: Axes) -> tuple[str, str, str]:
        """In a balanced design every leverage is the same, so the cells take its place."""
        frame, levels = self.model.frame, self.model.design.levels
        counts = [len(own) for own in reversed(levels.values())]
        cells = crossed_codes([stored(frame.columns[v]) for v in reversed(levels)], counts)
        across = cells[self.influence.rows].astype(float)
        self.draw(ax, across, self.influence.standardised_pearson, self.influence.cooks)
        first, per_level = next(iter(levels.values())), math.prod(counts[:-1])
        name_ticks(ax.xaxis, per_level * np.arange(len(first)) + (per_level - 1) / 2, first)
        ax.set_xlim(-0.5, per_level * len(first) - 0.5)
        return (
            "Factor Level Combinations",
            self.up,
            "Constant Leverage: Residuals vs Factor Levels",
        )

    def cooks_by_leverage(self, ax: Axes) -> tuple[str, str, str]:
        from matplotlib.ticker import MaxNLocator

        odds, cooks = self.influence.hat / self.influence.room, self.influence.cooks
        self.draw(ax, odds, cooks, cooks)
        right, top = 1.04 * np.nanmax(odds), 1.08 * np.nanmax(cooks)
        ax.set(xlim=(0, right), ylim=(0, top))
        ticks = [
            h
            for h in MaxNLocator(6).tick_values(0, right / (1 + right))
            if h < 1 and h / (1 - h) <= right
        ]
        ax.set_xticks([h / (1 - h) for h in ticks], [f"{h:.3g}" for h in ticks])
        # Rows with the same standardised residual lie on a line from the origin.
        for size in MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(
            0, np.nanmax(np.abs(self.influence.standardised_pearson))
        )[1:]:
            slope = size * size / self.model.rank
            end = min(right, 0.95 * top / slope)
            ax.plot([0, end], [0, slope * end], **_CONTOUR)
            _name_contour(ax, f"{size:g}", end, slope * end, (3, 2))
        return "Leverage h", "Cook's distance", "Cook's dist vs Leverage h/(1-h)"


def _emptiest_corner(ax: Axes, x: Array, y: Array) -> int:
    """As matplotlib numbers them. R's is the lower left."""
    across, up = ax.transLimits.transform(np.column_stack([x, y])).T
    low, high, left, right = up < 0.12, up > 0.88, across < 0.45, across > 0.55
    corners = {3: low & left, 2: high & left, 4: low & right, 1: high & right}
    return min(corners, key=lambda corner: corners[corner].sum())


def _name_contour(ax: Axes, name: str, x: float, y: float, offset: tuple[int, int]) -> None:
    low, high = ax.get_ylim()
    if low <= y <= high:
        ax.annotate(
            name,
            (x, y),
            xytext=offset,
            textcoords="offset points",
            va="center",
            fontsize=8,
            color="0.45",
            annotation_clip=False,
        )


_PANELS = {
    1: _Panels.residuals_by_fitted,
    2: _Panels.normal_quantiles,
    3: _Panels.scale_location,
    4: _Panels.cooks_distances,
    5: _Panels.residuals_by_leverage,
    6: _Panels.cooks_by_leverage,
}


@quietly
def diagnostic_panels(
    fit: AnyFit,
    which: ArrayLike | None,
    ax: Panels | None,
    id_n: float = 3,
    add_smooth: bool = True,
    cook_levels: Sequence[float] = (0.5, 1.0),
    **style: Unpack[Graphics],
) -> Figure:
    numbers = sorted(set(numbers_of([1, 2, 3, 5] if which is None else which, "which").tolist()))
    if not numbers or not set(numbers) <= _PANELS.keys():
        raise SlrError(f"which picks panels from 1 to 6, not {which!r}.")
    chosen = Style.of(style)
    chosen.refuse("the guides of these panels need plain axes", "log")
    if isinstance(chosen.col, str):
        chosen = chosen.with_column(fit.data)
    panels = _Panels(fit, chosen, id_n, add_smooth, cook_levels)
    if numbers != [1]:
        if not panels.model.residual_length or not panels.model.rank:
            raise SlrError("The fit is perfect or empty, so only which=1 can be drawn.")
        if (pinned := panels.influence.hat == 1).any():
            warn(
                "Rows with leverage 1 have no standardised residual and are not drawn:"
                f" {listing(label_texts(panels.labels[pinned]))}."
            )
    axes = panel_axes(len(numbers), ax)
    for number, own in zip(numbers, axes):
        xlab, ylab, title = _PANELS[int(number)](panels, own)
        decorate(own, chosen, xlab, ylab, title)
        if has_own_figure(ax) or chosen.main is None:
            own.set_title(title, fontsize=11 * chosen.scale * chosen.cex_main / 1.2)
    figure = figure_of(axes[0])
    if has_own_figure(ax):
        figure.supxlabel(
            textwrap.shorten(
                f"{panels.model.request.function_name}({panels.model.terms.formula.text})", 75
            ),
            fontsize=10,
            parse_math=False,
        )
        put_page_title(figure, chosen)
    return figure
