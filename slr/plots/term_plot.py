"""termplot(): each term's part of the fit, against its variable."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, Unpack, cast

import numpy as np

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.columns.convert import ColumnLike, to_pandas
from slr.columns.values import Factor, Matrix, Value
from slr.errors import SlrError, choose, refuse_given
from slr.fits.capabilities import Linearised
from slr.fits.fit import AnyFit, model_of
from slr.inference.intervals import Picks, picked_by
from slr.inference.term_effects import term_effects, term_errors
from slr.plots.canvas import draw_points, figure_of, panel_axes
from slr.plots.frame import decorate
from slr.plots.labels import labels_in
from slr.plots.scatter import coordinates, mark_axis
from slr.plots.smooth import check_span, panel_smooth
from slr.plots.style import Graphics, Line, LineWidth, Style, nth
from slr.results.containers import DataTable, lines_of, make_result_table
from slr.results.records import Fields
from slr.stats.lowess import lowess
from slr.syntax.deparse import plain_name
from slr.syntax.tree import walk

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from slr.plots.canvas import Panels


class TermTables(Fields[DataTable]):
    """For each term, its part `y` at each distinct `x`. The parts add up about `constant`."""

    constant: float

    def lines(self, digits: int | None = None) -> list[str]:
        return [*super().lines(digits), 'attr(,"constant")', *lines_of(self.constant, digits)]


class _Term(NamedTuple):
    label: str
    name: str  # of the variable
    x: Value
    y: Array
    errors: Array | None

    def distinct_rows(self) -> Array:
        return np.unique(coordinates(self.x), return_index=True)[1]

    def table(self) -> DataTable:
        rows = self.distinct_rows()
        errors = {} if self.errors is None else {"se": self.errors[rows]}
        columns = {"x": to_pandas(self.x[rows]), "y": self.y[rows], **errors}
        return make_result_table(columns, len(rows))

    def trace(self, ax: Axes, y: Array, line: Line) -> None:
        rows, x = self.distinct_rows(), coordinates(self.x)
        if isinstance(self.x, Factor):
            ax.plot(x[rows] + [[-0.4], [0.4]], [y[rows], y[rows]], **line)
        else:
            rows = rows[np.unique(np.searchsorted(x[rows], np.linspace(x.min(), x.max(), 1000)))]
            ax.plot(x[rows], y[rows], **line)


def _variable(model: Linearised, term: int, is_transformed: bool) -> tuple[str, Value]:
    """What goes along the axis: for log(x) or poly(x, 2), x itself."""
    frame, label = model.frame, model.terms.term_labels[term]
    if len(model.terms.terms[term]) > 1:
        raise SlrError(f"termplot() cannot draw '{label}'. Pick main effects with terms=.")
    (v,) = model.terms.terms[term]
    x, inputs = frame.columns[v], set(walk(frame.nodes[v])) & set(model.replay.schema.inputs)
    if len(inputs) == 1 and not is_transformed:
        (node,) = inputs
        label = plain_name(node)
        x = x if isinstance(x, Factor) else model.replay.on_fit_rows(node)
    if isinstance(x, Factor):
        return label, Factor(x.codes, x.levels, "factor")
    if isinstance(x, Matrix) and x.values.shape[1] > 1:
        raise SlrError(f"'{label}' has several columns, so it cannot go along one axis.")
    return label, x


def _draw_rug(ax: Axes, x: Array) -> None:
    shown = x[np.unique(np.round((x - x.min()) / (np.ptp(x) or 1), 3), return_index=True)[1]]
    ax.vlines(shown, 0, 0.03, transform=ax.get_xaxis_transform(), color="black", linewidth=0.5)


@r_arguments
def termplot(
    fit: AnyFit,
    *,
    partial_resid: bool = False,
    rug: bool = False,
    terms: Picks | None = None,
    se: bool = False,
    xlabs: ColumnLike | None = None,
    ylabs: ColumnLike | None = None,
    col_term: ColumnLike | None = 2,
    lwd_term: LineWidth = 1.5,
    col_se: ColumnLike | None = "orange",
    lty_se: str | int | Iterable[str | int] = 2,
    lwd_se: LineWidth = 1,
    col_res: ColumnLike = "gray",
    col_smth: ColumnLike | None = "darkred",
    lty_smth: str | int | Iterable[str | int] = 2,
    span_smth: float = 2 / 3,
    smooth: bool | Callable[..., object] | None = None,
    plot: bool = True,
    transform_x: bool = False,
    ax: Panels | None = None,
    **style: Unpack[Graphics],
) -> Figure | TermTables:
    """Each term's part of the fit against its variable. `terms` names them or counts from 1.

    `se` adds lines at two standard errors, and `smooth=panel_smooth` a smooth of the partial
    residuals. The panels share their y axis, unless `ylim="free"`. Returns the figure or, with
    `plot=False`, a table for each term.

    >>> fit = lm("mpg ~ log(hp) + factor(am)", data("mtcars"))
    >>> [ax.get_xlabel() for ax in termplot(fit, partial_resid=True, se=True).axes]
    ['hp', 'am']
    """
    model, chosen = model_of(fit, "termplot", Linearised), Style.of(style)
    chosen.refuse("the colours are col_term, col_se and col_res", "col")
    if smooth not in (None, False, True, panel_smooth):
        raise SlrError("smooth must be panel_smooth or True.")
    if not partial_resid:
        refuse_given("it goes with partial_resid=True", smooth=smooth or None)
    check_span("span_smth", span_smth)
    effects, labels = term_effects(model, model.predictors), model.terms.term_labels
    errors = term_errors(model, model.predictors).T if se else [None] * len(labels)
    parts = [
        _Term(labels[t], *_variable(model, t, transform_x), effects.values[:, t], errors[t])
        for t in picked_by("terms", terms, labels)
    ]
    if not plot:
        refuse_given("plot is False", ax=ax, rug=rug or None, smooth=smooth or None, **style)
        names = [part.name for part in parts]
        tables = TermTables(
            {p.name if names.count(p.name) == 1 else p.label: p.table() for p in parts}
        )
        tables.constant = effects.constant
        return tables
    limits: Iterable[float] | str = "common" if chosen.ylim is None else chosen.ylim
    if isinstance(limits, str):
        limits, chosen.ylim = choose("ylim", limits, ["common", "free"]), None
    points, axes = replace(chosen, col=col_res).on_rows_of(model.frame), panel_axes(len(parts), ax)
    for part, own in zip(parts, axes):
        x, partial = coordinates(part.x), part.y + model.working_residuals
        if partial_resid:
            draw_points(own, x, partial, points)
        part.trace(
            own,
            part.y,
            Style(col=col_term, lwd=lwd_term, lty=chosen.lty, alpha=chosen.alpha).line(),
        )
        for side in (-2, 2) if part.errors is not None else ():
            bound = part.y + side * np.asarray(part.errors)
            part.trace(
                own, bound, Style(col=col_se, lwd=lwd_se, lty=lty_se, alpha=chosen.alpha).line()
            )
        if smooth and not isinstance(part.x, Factor):
            own.plot(*lowess(x, partial, span_smth), **Style(col=col_smth, lty=lty_smth).line())
        if rug:
            _draw_rug(own, x)
        mark_axis(own.xaxis, part.x)
    if isinstance(limits, str) and limits == "common":
        ends = np.array([own.dataLim.intervaly for own in axes])
        chosen.ylim = (ends.min(), ends.max()) if np.ptp(ends) else None
    for i, (part, own) in enumerate(zip(parts, axes)):
        xlab = part.name if xlabs is None else nth(labels_in(xlabs), i)
        ylab = f"Partial for {part.label}" if ylabs is None else nth(labels_in(ylabs), i)
        decorate(own, chosen, cast(str, xlab), cast(str, ylab))
    return figure_of(axes[0])
