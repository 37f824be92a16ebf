"""boxplot()."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Unpack

import numpy as np

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.columns.coercion import as_factor
from slr.columns.convert import ColumnLike, to_value
from slr.columns.source import Data, Source, is_frame
from slr.columns.values import Factor, Matrix, crossed_cells, crossed_names
from slr.design.from_formula import check_formula_arguments, checked_terms, frame_in
from slr.design.row_arguments import RowValues
from slr.errors import SlrError, one_of, refuse_given
from slr.expressions.lookup import Lookup
from slr.plots.boxes import Box, box_of, draw_boxes
from slr.plots.canvas import current_axes, name_ticks, new_axes
from slr.plots.drawn import Drawn
from slr.plots.frame import amend, decorate
from slr.plots.labels import labels_in
from slr.plots.scatter import coordinates
from slr.plots.style import Graphics, Style, recycled
from slr.results.records import Record
from slr.results.values import Values, unnamed
from slr.stats.moments import numbers_of
from slr.syntax.formula import Formula, as_formula, is_formula
from slr.syntax.site import Env

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Boxplot(Drawn):
    """`stats` has a column for each box: whisker, hinge, median, hinge, whisker."""

    stats: Values
    n: Values
    conf: Values
    out: Values
    group: Values
    names: Values


@r_arguments
def boxplot(
    x: ColumnLike | Data | Formula,
    *more: ColumnLike | Data,
    data: Data | None = None,
    subset: RowValues | None = None,
    range: float = 1.5,
    varwidth: bool = False,
    notch: bool = False,
    outline: bool = True,
    names: ColumnLike | None = None,
    plot: bool = True,
    border: ColumnLike = "black",
    boxwex: ColumnLike = 0.8,
    horizontal: bool = False,
    add: bool = False,
    at: ColumnLike | None = None,
    ax: Axes | None = None,
    env: Env | None = None,
    **style: Unpack[Graphics],
) -> Boxplot:
    """Box plots of vectors, of the columns of a frame, or of `"y ~ g"`. Returns their figures.

    >>> boxplot("weight ~ group", data("PlantGrowth")).stats[2]
    [1] 5.155 4.550 5.435
    """
    check_formula_arguments(x, data=data, subset=subset, env=env)
    chosen, titles = Style.of(style), ["", ""]
    if is_formula(x):
        if len(more) > 1:
            raise SlrError("After a formula and its data, boxplot() takes arguments by name.")
        table = one_of(data=data, frame=next(iter(more), None))
        lookup, chosen = Lookup(table, env), chosen.with_column(table)
        labels, samples, titles, chosen = _by_formula(as_formula(x), lookup, subset, chosen)
    else:
        labels, samples = _by_column(x, more)
    if not range >= 0:
        raise SlrError(f"range must not be negative, but is {range}.")
    boxes = [box_of(sample, range) for sample in samples]
    if not any(box.n for box in boxes):
        raise SlrError("There are no values that are not missing.")
    labels = labels if names is None else labels_in(names)
    places = np.arange(1.0, len(boxes) + 1) if at is None else numbers_of(at, "at")
    if not len(labels) == len(places) == len(boxes):
        raise SlrError(f"names and at need one value for each of the {len(boxes)} boxes.")
    result = _figures(boxes, labels)
    if not plot:
        refuse_given("plot is False", ax=ax, add=add or None, **style)
        return result

    result.ax = ax = current_axes(ax, "boxplot") if add else new_axes(ax)
    widths = recycled(numbers_of(boxwex, "boxwex"), len(boxes))
    if varwidth:
        widths = widths * np.sqrt(result.n / result.n.max())
    shown = boxes if outline else [box._replace(out=box.out[:0]) for box in boxes]
    draw_boxes(
        ax,
        shown,
        chosen,
        at=places,
        widths=widths,
        border=border,
        notch=notch,
        horizontal=horizontal,
    )
    if add:
        axis = ax.yaxis if horizontal else ax.xaxis
        if names is not None or len(boxes) > 1:
            ticks = dict(
                zip(axis.get_ticklocs(), (tick.get_text() for tick in axis.get_ticklabels()))
            )
            ticks = dict(zip(places, labels)) | {at: name for at, name in ticks.items() if name}
            name_ticks(axis, np.array([*ticks]), [*ticks.values()])
        amend(ax, chosen)
        return result
    (ax.set_ylim if horizontal else ax.set_xlim)(places.min() - 0.5, places.max() + 0.5)
    is_named = len(boxes) > 1 or names is not None
    name_ticks(
        ax.yaxis if horizontal else ax.xaxis, places[: is_named * len(boxes)], labels * is_named
    )
    if horizontal:  # as in R, ylim is still for the values
        chosen.xlim, chosen.ylim, titles = chosen.ylim, chosen.xlim, titles[::-1]
    decorate(ax, chosen, *titles)
    return result


def _by_formula(
    formula: Formula, lookup: Lookup, subset: RowValues | None, style: Style
) -> tuple[list[str], list[Array], list[str], Style]:
    frame = frame_in(lookup, checked_terms(formula, lookup), subset, None, False)
    variables = frame.terms.predictors
    if formula.response is None or not variables:
        raise SlrError('The formula needs a variable on each side, as in "y ~ g".')
    # The first factor varies fastest.
    factors = [as_factor(frame.columns[v]) for v in variables]
    counts = [len(factor.levels) for factor in factors]
    if math.prod(counts) > 1000:
        raise SlrError(f"That would be {math.prod(counts)} boxes. Group the values with cut().")
    cells, y = crossed_cells(factors), coordinates(frame.columns[0])
    labels = crossed_names([factor.levels for factor in factors], ".")
    titles = [" : ".join(map(frame.name, variables)), frame.name(0)]
    if style.groups() is not None:
        style = style.on_rows_of(frame).on_parts(cells, len(labels), "box")
    return labels, [y[cells == k] for k in range(len(labels))], titles, style


def _by_column(x: object, more: tuple[object, ...]) -> tuple[list[str], list[Array]]:
    if not more:
        if is_frame(x):
            source = Source(x)
            x = {name: source.column(name) for name in source.names}
        if isinstance(x, Mapping | Record):
            return list(map(str, x)), [_sample(x[name], str(name)) for name in x]
        if isinstance(x, list | tuple) and len(x) and np.ndim(x[0]):
            x, *rest = x
            more = tuple(rest)
        elif isinstance(value := to_value(x), Matrix):
            numbers = [str(j + 1) for j in range(value.values.shape[1])]
            return list(value.names or numbers), list(value.values.T)
    samples = [_sample(one, "x") for one in (x, *more)]
    return [str(k + 1) for k in range(len(samples))], samples


def _sample(column: object, name: str) -> Array:
    value = to_value(column)
    is_factor = isinstance(value, Factor) and value.kind != "text"
    return coordinates(value) if is_factor else numbers_of(column, name)


def _figures(boxes: list[Box], labels: list[str]) -> Boxplot:
    fields = {
        "stats": np.column_stack([box.stats for box in boxes]),
        "n": [box.n for box in boxes],
        "conf": np.column_stack([box.notches for box in boxes]),
        "out": np.concatenate([box.out for box in boxes]),
        "group": np.repeat(np.arange(1.0, len(boxes) + 1), [len(box.out) for box in boxes]),
        "names": labels,
    }
    return Boxplot({name: unnamed(values) for name, values in fields.items()})
