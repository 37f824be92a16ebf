"""car's qqPlot(): a Q-Q plot with a pointwise confidence envelope."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple, Unpack, cast

import numpy as np
import pandas as pd
import scipy

from slr.arguments import r_arguments
from slr.arrays import Array, quietly
from slr.columns.convert import ColumnLike
from slr.columns.quantiles import quantiles
from slr.columns.source import Data
from slr.design.frame import ModelData
from slr.design.from_formula import check_formula_arguments, formula_frame
from slr.errors import SlrError, check_level, choose, muted, refuse_given
from slr.fits.capabilities import LeastSquares
from slr.fits.fit import AnyFit, Fit, model_of
from slr.inference.curvature import unexplained
from slr.inference.influence import Influence
from slr.plots.canvas import draw_points, largest, limits_kept, name_points, new_axes, straight_line
from slr.plots.car.style import Id, Naming, draw_grid, whole_number
from slr.plots.frame import decorate
from slr.plots.quantile_plot import plotting_positions, point_labels
from slr.plots.scatter import coordinates
from slr.plots.style import Graphics, Style, colour
from slr.printing.cells import label_texts
from slr.results.containers import NamedRowNumbers, has_names
from slr.results.values import RowNumbers
from slr.settings import Room, checked_size
from slr.stats import continuous, distributions, stream
from slr.stats.moments import numbers_of
from slr.syntax.caller import written_as
from slr.syntax.formula import Formula, is_formula

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LAWS = {
    **dict.fromkeys(["norm", "t", "chisq", "f"], distributions),
    **dict.fromkeys(["unif", "exp", "gamma", "beta", "lnorm", "logis", "weibull"], continuous),
}
# On more rows than this, a simulated envelope is slow and cannot be told from the formula's.
_MOST_SIMULATED = 20_000


class QqKeywords(Graphics, total=False):
    """With the parameters of the distributions."""

    df: float
    df1: float
    df2: float
    ncp: float
    mean: float
    sd: float
    rate: float
    scale: float
    shape: float
    shape1: float
    shape2: float
    meanlog: float
    sdlog: float
    location: float
    min: float
    max: float


_PARAMETERS = QqKeywords.__annotations__.keys() - Graphics.__annotations__.keys()


class _Sample(NamedTuple):
    values: Array  # NaN for a row that is not drawn
    rows: ModelData | pd.Index
    numbers: Array  # the rows' positions, from 1
    title: str
    style: Style
    has_names: bool = True


def _law(letter: str, name: str, parameters: Mapping[str, object]) -> Callable[[Array], Array]:
    function = getattr(_LAWS[name], letter + name)
    try:
        with muted():
            trial = function(0.5, **parameters)
    except TypeError as error:
        raise SlrError(f"Give qqPlot() the parameters of '{name}': {error}.") from None
    if np.isnan(trial).any():
        raise SlrError(f"The parameters of '{name}' are out of its range: {dict(parameters)}.")
    return lambda at: np.asarray(function(at, **parameters))


def _sample_of(x: object, data: Data | None, style: Style) -> _Sample:
    if isinstance(x, Fit):
        influence = Influence(x, "qqPlot")
        frame = influence.model.frame
        values = np.full(frame.row_count, np.nan)
        values[influence.rows] = influence.studentised
        title = f"Studentized Residuals({written_as(x=x)[0]})"
    elif is_formula(x):
        frame = formula_frame(x, data)
        if len(frame.columns) != 1:
            raise SlrError('qqPlot() draws one variable, as in "~ x". Call it for each group.')
        values, title = coordinates(frame.columns[0]), frame.name(0)
    else:
        style.check_paired(x=x)
        values = numbers_of(x, "x")
        is_named = isinstance(x, pd.Series) and has_names(x)
        labels, numbers = point_labels(x, len(values)), np.arange(1, len(values) + 1)
        return _Sample(values, labels, numbers, written_as(x=x)[0], style, is_named)
    places = np.arange(len(values)) if frame.complete is None else np.flatnonzero(frame.complete)
    return _Sample(values, frame, places + 1, title, style.on_rows_of(frame))


def _huber_line(x: Array, y: Array) -> tuple[float, float]:
    """The intercept and slope of Huber's M-estimate, with the scale from the median residual."""
    weights = np.ones(len(x))
    for _ in range(20):
        across, up = (np.average(v, weights=weights) for v in (x, y))
        slope = (weights * (x - across)) @ y / (weights @ (x - across) ** 2)
        misses = np.abs(y - up - slope * (x - across))
        if not (bend := 1.345 * np.median(misses) / 0.6745):
            break
        weights = bend / np.maximum(misses, bend)
    return up - slope * across, slope


def _simulated_bounds(model: LeastSquares, drawn: Array, reps: int, level: float) -> Array:
    """Atkinson's (1985) envelope, from the studentised residuals of simulated responses."""
    checked_size("draws", len(drawn), reps, room=Room.WORKED)
    count, df, samples = model.frame.row_count, model.df_residual, []
    for start in range(0, reps, 100):
        errors = stream.normals(count * min(100, reps - start)).reshape(-1, count).T
        left = unexplained(model, errors * model.is_counted()[:, None])
        squares = left[drawn] ** 2 / (1 - model.leverages[drawn, None])
        t = np.sign(left[drawn]) * np.sqrt(squares * (df - 1) / ((left**2).sum(axis=0) - squares))
        samples.append(np.sort(t, axis=0))
    return np.quantile(np.hstack(samples), [(1 - level) / 2, (1 + level) / 2], axis=1)


def _level_of(envelope: bool | float | Mapping[str, float]) -> float | None:
    if isinstance(envelope, Mapping):
        if envelope.keys() - {"level"}:
            raise SlrError("envelope takes only 'level'. Its colour is col_lines.")
        envelope = envelope.get("level", True)
    if isinstance(envelope, bool):
        return 0.95 if envelope else None
    check_level("envelope", envelope)
    return envelope


@r_arguments
@quietly
def qqPlot(
    x: AnyFit | ColumnLike | Formula,
    distribution: str | None = None,
    *,
    data: Data | None = None,
    envelope: bool | float | Mapping[str, float] = True,
    line: str | None = None,
    simulate: bool | None = None,
    reps: int | None = None,
    id: Id = True,
    grid: bool = True,
    col_lines: str | float | None = "blue",
    ax: Axes | None = None,
    **options: Unpack[QqKeywords],
) -> RowNumbers | NamedRowNumbers | None:
    """A Q-Q plot with a 95% envelope. Returns the positions, from 1, of the points that it names.

    A vector is held against a `distribution` such as "norm" or "chisq", with parameters such as
    `df=`. A fit's studentized residuals are held against t, and its envelope takes `reps` (100)
    samples from the random stream, unless `simulate=False`.

    >>> qqPlot(lm("mpg ~ wt", data("mtcars")))
          Fiat 128 Toyota Corolla
                18             20
    """
    check_formula_arguments(x, data=data)
    model = model_of(x, "qqPlot", LeastSquares) if isinstance(x, Fit) else None
    parameters = {k: v for k, v in options.items() if k in _PARAMETERS}
    if model is None:
        refuse_given("it is for a fit", simulate=simulate, reps=reps)
        law = choose("distribution", distribution or "norm", list(_LAWS))
    else:
        refuse_given("the fit sets the distribution's parameters", **parameters)
        law = choose("distribution", distribution or "t", ["t", "norm"])
        parameters = {"df": model.df_residual - 1} if law == "t" else {}
    usual_line = "quartiles" if model is None else "robust"
    line = choose("line", line or usual_line, ["quartiles", "robust", "none"])
    level = _level_of(envelope)
    if level is None or simulate is False:
        refuse_given("no envelope is simulated", reps=reps)
    reps = whole_number("reps", 100 if reps is None else reps, 2)
    style = Style.of({k: v for k, v in options.items() if k not in _PARAMETERS})
    sample = _sample_of(x, data, style)
    naming = Naming.of(id, sample.rows)
    drawn = np.flatnonzero(np.isfinite(sample.values))
    if len(drawn) < 2:
        raise SlrError("qqPlot() needs at least two values that are not missing.")
    drawn = drawn[np.argsort(sample.values[drawn], kind="stable")]
    y, p = sample.values[drawn], plotting_positions(len(drawn))
    quantile = _law("q", law, parameters)
    z, ax = quantile(p), new_axes(ax)
    if line == "robust":
        intercept, slope = _huber_line(z, y)
    else:
        (low, high), (left, right) = quantiles(y, [0.25, 0.75]), quantile(np.array([0.25, 0.75]))
        slope = (high - low) / (right - left)
        intercept = low - slope * left
    draw_points(ax, z, y, sample.style, drawn, len(sample.values))
    draw_grid(ax, grid)
    xlab = f"{law} {'quantiles' if model is None else 'Quantiles'}"
    decorate(ax, sample.style, xlab, sample.title)
    tint = colour(col_lines)
    if line != "none":
        straight_line(ax, intercept, slope, color=tint, linewidth=1.5 * style.get_line_width())
    if level is not None:
        if model is not None and simulate is not False and len(y) <= _MOST_SIMULATED:
            bounds = _simulated_bounds(model, drawn, reps, level)
        else:
            errors = slope / _law("d", law, parameters)(z) * np.sqrt(p * (1 - p) / len(y))
            margins = np.outer([-1, 1], errors) * scipy.special.ndtri((1 + level) / 2)
            bounds = intercept + slope * z + margins
        shown = np.unique(np.searchsorted(z, np.linspace(z[0], z[-1], 1000)))
        with limits_kept(ax):
            ax.fill_between(
                z[shown], *bounds[:, shown], facecolor=(*tint[:3], 0.15), edgecolor=tint
            )
    named = largest(np.abs(y - y.mean()), naming.n)
    name_points(ax, z, y, named, naming.labels[drawn])
    rows = drawn[named] if model is None else np.sort(drawn[named])
    numbers, labels = sample.numbers[rows], naming.labels[rows]
    if not len(rows):
        return None
    has_own = sample.has_names or naming.labels is not sample.rows
    if has_own and label_texts(labels) != [str(number) for number in numbers]:
        return NamedRowNumbers(numbers, labels)
    return cast(RowNumbers, numbers.view(RowNumbers))
