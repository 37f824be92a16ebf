"""car's plots of residuals against each term and the fitted values, with tests of curvature."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

import numpy as np

from slr.arguments import r_arguments
from slr.arrays import Array, quietly
from slr.columns.values import Factor, Matrix, Value
from slr.errors import SlrError, choose, refuse_given, warn
from slr.fits.capabilities import LeastSquares
from slr.fits.fit import AnyFit
from slr.inference.curvature import NO_TEST, curvature_test, tukey_test
from slr.inference.influence import Influence
from slr.plots.canvas import largest, name_points, panel_axes
from slr.plots.car.style import (
    Id,
    Naming,
    QuietTable,
    Smoothing,
    draw_grid,
    loess_line,
    span_of,
    take_title,
    titled_figure,
)
from slr.plots.car.terms import TermNames, along_axis, chosen_terms, one_term
from slr.plots.frame import decorate
from slr.plots.scatter import coordinates, draw_relation
from slr.plots.style import Graphics, Style
from slr.printing.statistics import statistics_lines, table_digits
from slr.results.containers import Vector
from slr.syntax.tree import Call

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from slr.plots.canvas import Panels

_COLUMNS = ["Test stat", "Pr(>|Test stat|)"]


class _Panels:
    """A panel is for a term, given by its place, or for the fitted values, given by None."""

    def __init__(
        self,
        influence: Influence,
        type: str,
        quadratic: bool | None,
        smooth: Smoothing | None,
        id: Id,
    ) -> None:
        self.model = model = influence.model
        self.is_linear = isinstance(model, LeastSquares)
        self.quadratic = self.is_linear if quadratic is None else quadratic
        self.span = span_of(not self.is_linear if smooth is None else smooth)
        self.naming = Naming.of(id, model.frame)
        kinds = ["working", "response", "deviance", "pearson", "rstudent", "rstandard"]
        kind = choose("type", type, kinds)
        self.ylab, self.y = f"{kind.capitalize()} residuals", np.full(model.frame.row_count, np.nan)
        if kind in ("rstudent", "rstandard"):
            is_studentised = kind == "rstudent"
            self.y[influence.rows] = (
                influence.studentised if is_studentised else influence.standardised
            )
        else:
            self.y[influence.rows] = model.residuals(kind).to_numpy()[influence.rows]

    def test(self, term: int | None) -> tuple[float, float]:
        if term is None:
            return tukey_test(self.model)
        (v,) = self.model.terms.terms[term]
        x = self.model.frame.columns[v]
        if isinstance(x, Factor) or (isinstance(x, Matrix) and x.values.shape[1] > 1):
            return NO_TEST
        return curvature_test(self.model, v, coordinates(x))

    def _across(self, term: int | None) -> tuple[Value, str]:
        model = self.model
        if term is None:
            return model.linear_predictor, "Fitted values" if self.is_linear else "Linear Predictor"
        (v,) = model.terms.terms[term]
        x, node, name = model.frame.columns[v], model.frame.nodes[v], model.frame.name(v)
        is_polynomial = isinstance(node, Call) and node.function == "poly"
        if is_polynomial and isinstance(x, Matrix) and x.values.shape[1] > 1:
            return x.values[:, 0], f"Linear part of {name}"
        return along_axis(model, term), name

    def draw(self, ax: Axes, term: int | None, grid: bool, style: Style) -> None:
        across, xlab = self._across(term)
        draw_relation(ax, across, self.y, style.on_rows_of(self.model.frame))
        ax.axhline(0, color="black", linestyle="--", linewidth=0.8)
        x = coordinates(across)
        if not isinstance(across, Factor):
            draw_grid(ax, grid)
            if self.quadratic:
                ax.plot(*_parabola(x, self.y), color="blue", linewidth=style.get_line_width())
            if self.span:
                ax.plot(
                    *loess_line(x, self.y, self.span),
                    color="magenta",
                    linewidth=1.5 * style.get_line_width(),
                )
        decorate(ax, style, xlab, self.ylab)
        name_points(ax, x, self.y, largest(np.abs(self.y), self.naming.n), self.naming.labels)


def _parabola(x: Array, y: Array) -> tuple[Array, Array]:
    x, y = x[np.isfinite(y)], y[np.isfinite(y)]
    if not len(x) or not ((x > x.min()) & (x < x.max())).any():
        return x[:0], y[:0]
    return np.polynomial.Polynomial.fit(x, y, 2, full=True)[0].linspace()


@r_arguments
@quietly
def residualPlot(
    fit: AnyFit,
    variable: str = "fitted",
    type: str = "pearson",
    *,
    quadratic: bool | None = None,
    smooth: Smoothing | None = None,
    id: Id = False,
    grid: bool = True,
    ax: Axes | None = None,
    **style: Unpack[Graphics],
) -> Vector:
    """Residuals against the fitted values or one term. Returns the test of curvature.

    By default a fit by lm() gets a `quadratic` curve, and one by glm() a `smooth`.

    >>> residualPlot(lm("dist ~ speed", data("cars")), "speed")
         Test    Pvalue
    1.5152647 0.1364024
    """
    panels = _Panels(Influence(fit, "residualPlot"), type, quadratic, smooth, id)
    term = None if variable == "fitted" else one_term(panels.model, variable)
    chosen = Style.of(style)
    panels.draw(panel_axes(1, ax)[0], term, grid, chosen)
    return Vector(panels.test(term), ["Test", "Pvalue"])


@r_arguments
@quietly
def residualPlots(
    fit: AnyFit,
    terms: TermNames | None = None,
    *,
    fitted: bool = True,
    plot: bool = True,
    tests: bool = True,
    type: str = "pearson",
    quadratic: bool | None = None,
    smooth: Smoothing | None = None,
    id: Id = False,
    grid: bool = True,
    ax: Panels | None = None,
    **style: Unpack[Graphics],
) -> QuietTable:
    """residualPlot() for each term but interactions, and for the fitted values.

    Prints the tests of adding each one's square, unless `tests=False`, and returns them.

    >>> tests = residualPlots(lm("mpg ~ wt + qsec", data("mtcars")), "~ qsec", fitted=False)
         Test stat Pr(>|Test stat|)
    qsec   -1.3058           0.2023
    """
    panels = _Panels(Influence(fit, "residualPlots"), type, quadratic, smooth, id)
    model, chosen = panels.model, Style.of(style)
    wanted = [t for t in chosen_terms(model, terms) if len(model.terms.terms[t]) == 1]
    shown: list[int | None] = [*wanted, *[None] * fitted]
    if not shown:
        raise SlrError("There is nothing to plot: name some terms, or leave out fitted=False.")
    if plot:
        title, axes = take_title(chosen, "", ax), panel_axes(len(shown), ax)
        for term, own in zip(shown, axes):
            panels.draw(own, term, grid, chosen)
        titled_figure(axes, title, ax)
    else:
        refuse_given("plot is False", ax=ax, quadratic=quadratic, smooth=smooth, **style)
    tested = shown if panels.is_linear else wanted
    names = ["Tukey test" if t is None else model.terms.term_labels[t] for t in tested]
    values = np.array([panels.test(term) for term in tested]).reshape(-1, 2)
    if tests and np.isnan(values).all():
        warn("No test of curvature is possible: each needs a square that the model lacks.")
    elif tests:
        print(*statistics_lines(names, _COLUMNS, values, "tp", table_digits(None, 2), ""), sep="\n")
    return QuietTable(values, names, _COLUMNS)
