"""Plots of simultaneous intervals, one above another: TukeyHSD(), glht() and emmeans()."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack, cast

import numpy as np

from slr.arguments import method_of
from slr.arrays import Array
from slr.inference.comparisons.estimates import AS_BEFORE, Names, Report, Reporting
from slr.inference.comparisons.glht_results import GeneralHypotheses, SimultaneousIntervals
from slr.inference.comparisons.means import MarginalMeans, MeansList, estimates_of
from slr.inference.tukey import TukeyResult
from slr.plots.canvas import figure_of, name_ticks, panel_axes
from slr.plots.frame import decorate
from slr.plots.style import Graphics, Style
from slr.printing.numbers import format_number

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from slr.plots.canvas import Panels


class _MeansGraphics(Graphics, Reporting, total=False):
    pass


def tukey_panels(result: TukeyResult, ax: Panels | None, style: Style) -> Axes | Figure:
    axes = panel_axes(len(list(result)), ax)
    title = f"{format_number(100 * result.conf_level)}% family-wise confidence level"
    for term, own in zip(result, axes):
        table = result[term]
        _draw_intervals(own, list(table.index), table.to_numpy()[:, :3], "|", style)
        decorate(own, style, f"Differences in mean levels of {term}", "", title)
    return axes[0] if len(axes) == 1 else figure_of(axes[0])


@method_of("plot", GeneralHypotheses)
def _of_hypotheses(
    x: GeneralHypotheses, *, ax: Panels | None = None, **style: Unpack[Graphics]
) -> Axes:
    intervals = x if isinstance(x, SimultaneousIntervals) else SimultaneousIntervals(x, 0.95, None)
    chosen, (own,) = Style.of(style), panel_axes(1, ax)
    _draw_intervals(own, x.stated.names, intervals.confint.to_numpy(), "o", chosen)
    return decorate(own, chosen, "Linear Function", "", intervals.title)


@method_of("plot", MarginalMeans)
@method_of("plot", MeansList)
def _of_means(
    x: MarginalMeans | MeansList,
    *,
    by: Names = AS_BEFORE,
    ax: Panels | None = None,
    **style: Unpack[_MeansGraphics],
) -> Axes | Figure:
    given = dict(style)
    options = {
        name: given.pop(name) for name in ("level", "adjust", "type", "side") if name in given
    }
    chosen = Style.of(cast(Graphics, given))
    means = (
        estimates_of(x, "plot").grouped(by).reporting(cast(Reporting, {**options, "infer": [1, 0]}))
    )
    means, report = means.as_shown(), Report(means)
    estimates, _, _, lower, upper = report.columns.values()
    numbers = np.column_stack([estimates, lower, upper])
    labels, axes = means.labels(means.within), panel_axes(len(report.rows), ax)
    groups = {name: means.labels([name]) for name in means.by}
    for rows, own in zip(report.rows, axes):
        upward = rows[::-1]
        _draw_intervals(own, [labels[i] for i in upward], numbers[upward], "D", chosen, zero=False)
        own.update_datalim([(end, 1) for end in numbers[np.isfinite(numbers)]])  # one scale for all
        own.autoscale_view()
        title = ", ".join(f"{name}: {levels[rows[0]]}" for name, levels in groups.items())
        decorate(own, chosen, report.name, ":".join(means.within), title)
    return axes[0] if len(axes) == 1 else figure_of(axes[0])


def _draw_intervals(
    ax: Axes, names: Sequence[str], numbers: Array, marker: str, style: Style, *, zero: bool = True
) -> None:
    """From the top down. `numbers` has each estimate and its two limits."""
    heights, (estimates, lower, upper) = np.arange(len(names), 0, -1), numbers.T
    finite = numbers[np.isfinite(numbers)]
    if zero:
        ax.axvline(0, color="0.4", linestyle="--", linewidth=0.8)
        finite = np.append(finite, 0)
    # An interval with no end runs a little beyond all else that is drawn.
    reach = np.ptp(finite) / 10 if len(finite) else 0
    ends = numbers[:, 1:].clip(
        finite.min(initial=np.inf) - reach, finite.max(initial=-np.inf) + reach
    )
    ax.hlines(heights, ends[:, 0], ends[:, 1], **style.line())
    for values, shape in ((lower, "|"), (estimates, marker), (upper, "|")):
        ax.plot(values, heights, shape, color=style.line()["color"])
    name_ticks(ax.yaxis, heights, list(names))
    ax.set_ylim(0.5, len(names) + 0.5)
