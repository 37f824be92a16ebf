"""What coef(), vcov(), predict() and plot() do with a search."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

import numpy as np

from slr.arguments import method_of
from slr.arrays import quietly
from slr.columns.convert import ColumnLike
from slr.columns.source import Data
from slr.columns.values import missing
from slr.design.frame import offset_columns, total_offset
from slr.design.newdata import read_inputs
from slr.design.replay import Replay
from slr.engine.solution import Solution
from slr.errors import SlrError, choose
from slr.models.subsets.results import SubsetSearch
from slr.models.subsets.search import reject_numpy_indices
from slr.plots.canvas import name_ticks, new_axes
from slr.plots.frame import decorate
from slr.plots.labels import labels_in
from slr.plots.style import Graphics, Style
from slr.printing.numbers import format_number, round_significant
from slr.results.containers import Table, Vector
from slr.results.unlabeled import row_vector

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FIELD_OF_SCALE = {"bic": "bic", "Cp": "cp", "adjr2": "adjr2", "r2": "rsq"}


class _Subset:
    """The least-squares fit of one subset."""

    @quietly
    def __init__(self, search: SubsetSearch, number: int) -> None:
        found = search._found
        columns = [j for j in found.order if found.subsets[number - 1, j]]
        self.solution = Solution(found.source.triangle.select(columns), 0)
        self.columns = [columns[k] for k in self.solution.triangle.kept]
        self.names = [found.source.names[j] for j in self.columns]
        self.spare = search.nn - len(self.columns)

    def coefficients(self) -> Vector:
        return Vector(self.solution.coefficients, self.names)

    def covariance(self) -> Table:
        sigma = self.solution.residual_length / self.spare**0.5 if self.spare else np.nan
        return Table(self.solution.covariance(sigma), self.names, self.names)


def _subsets(search: SubsetSearch, ids: ColumnLike | None) -> list[_Subset]:
    reject_numpy_indices("id", ids)
    count, numbers = len(search._found.subsets), np.ravel(np.asarray(ids)).tolist()
    if not numbers or any(isinstance(n, bool) or n not in range(1, count + 1) for n in numbers):
        raise SlrError(
            f"id must be from 1 to {count}, as the rows of summary() count, not {ids!r}."
            " which_min() and which_max() count that way."
        )
    return [_Subset(search, int(number)) for number in numbers]


@method_of("coef", SubsetSearch)
def _coef(fit: SubsetSearch, id: ColumnLike | None = None) -> Vector | list[Vector]:
    each = [subset.coefficients() for subset in _subsets(fit, id)]
    return each if len(each) > 1 else each[0]


@method_of("vcov", SubsetSearch)
def _vcov(fit: SubsetSearch, id: ColumnLike | None = None) -> Table | list[Table]:
    each = [subset.covariance() for subset in _subsets(fit, id)]
    return each if len(each) > 1 else each[0]


@method_of("predict", SubsetSearch)
def _predict(fit: SubsetSearch, newdata: Data, id: ColumnLike | None = None) -> Vector:
    """R has none, so each course writes its own."""
    if fit.call is None:
        raise SlrError("predict() needs a search by formula. Multiply the columns by coef().")
    subset, *others = _subsets(fit, id)
    if others:
        raise SlrError("predict() takes one id at a time.")
    frame, design = fit._found.source.frame, fit._found.source.design
    replay = Replay(frame, [*frame.terms.predictors, *offset_columns(frame)])
    inputs, origin = read_inputs(replay.schema, newdata)
    variables = replay.variables(inputs, len(origin.labels))
    rows = design.columns(variables, len(origin.labels)).block(slice(None))[-fit.np :]
    offset = total_offset(frame, variables)
    values = subset.solution.coefficients @ rows[subset.columns] + (0 if offset is None else offset)
    values[np.any([missing(value) for value in variables.values()], axis=0)] = np.nan
    return row_vector(values, origin.labels, origin)


@method_of("plot", SubsetSearch)
def _plot(
    x: SubsetSearch,
    labels: ColumnLike | None = None,
    *,
    scale: str = "bic",
    ax: Axes | None = None,
    **style: Unpack[Graphics],
) -> Axes:
    """The best subset is on top. The colours, from black to pale grey, share the range equally."""
    scale = choose("scale", scale, list(_FIELD_OF_SCALE))
    names = labels_in(x.xnames if labels is None else labels)
    if len(names) != x.np:
        raise SlrError(f"labels needs {x.np} names, with that of any intercept, not {len(names)}.")
    best = x.summary()
    values = np.asarray(best[_FIELD_OF_SCALE[scale]])
    if not np.isfinite(values).all():
        raise SlrError(f'{scale} is undefined where a fit is perfect. Use scale="r2".')
    which, badness = best.which.to_numpy(), values if scale in ("bic", "Cp") else -values
    chosen = Style.of(style, ylab=scale)
    chosen.refuse("this plot has no points or lines", "pch", "bg", "cex", "lty", "lwd", "log")
    given = [f"gray{10 * i}" for i in range(10)] if chosen.col is None else chosen.col
    colours = np.array([chosen.tint(one) for one in np.ravel(np.asarray(given))])
    order = np.argsort(badness, kind="stable")[::-1]
    shares = (badness[order] - badness.min()) / (np.ptp(badness) or 1)
    shades = colours[np.minimum(shares * len(colours), len(colours) - 1).astype(int)]
    ax, (rows, width) = new_axes(ax), which.shape
    cells = np.where(which[order, :, None], shades[:, None], 0.0)
    extent = (0.5, width + 0.5, 0.5, rows + 0.5)
    ax.imshow(cells, origin="lower", extent=extent, aspect="auto", interpolation="nearest")
    heights = [format_number(value) for value in round_significant(values[order], 2)]
    name_ticks(ax.yaxis, np.arange(rows) + 1, heights)
    name_ticks(ax.xaxis, np.arange(width) + 1, names)
    for label in ax.get_xticklabels():
        label.set(rotation=90, ha="center", rotation_mode="default")
    return decorate(ax, chosen)
