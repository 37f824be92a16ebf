"""Ridge regression, as MASS has it: the penalty is on columns scaled to a mean square of 1.

With U D V' for those columns, the estimates are V (D / (D^2 + lambda)) U'y. The triangular factor
has the same D and V as the columns, so any number of lambdas costs one pass over the rows.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd

from slr.arguments import OwnMethods, method_of, r_arguments
from slr.arrays import Array, quietly
from slr.columns.convert import ColumnLike
from slr.columns.source import Data
from slr.design.row_arguments import RowValues
from slr.engine.means import compute_column_means
from slr.errors import SlrError, listing
from slr.fits.factored import Factored, factored
from slr.fits.request import NaAction, new_request
from slr.plots.canvas import new_axes
from slr.plots.frame import decorate
from slr.plots.style import Graphics, Style
from slr.printing.numbers import format_number, format_numbers, mark_undefined
from slr.results.containers import DataTable, Table, Vector, lines_of, make_result_table
from slr.results.forms import TidyOptions
from slr.results.records import Fields
from slr.results.values import Values, unnamed
from slr.stats.moments import numbers_of
from slr.syntax.formula import Formula
from slr.syntax.site import Env

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class RidgeFit(Fields[object], OwnMethods):
    """The result of lm_ridge(). The field `coef` is for the scaled columns; `coef(fit)` is not."""

    coef: Table | Vector
    scales: Vector
    Inter: int
    ym: float
    xm: Vector | float
    GCV: Vector
    kHKB: float
    kLW: float

    @property
    def lambda_(self) -> Values:
        return unnamed(self["lambda"])

    def _scaled(self) -> Array:
        """A row for each lambda."""
        return np.asarray(self.coef).reshape(len(self.scales), -1).T

    def table(self) -> pd.DataFrame:
        """The coefficients of the columns as given, with a row for each lambda."""
        slopes, names = self._scaled() / self.scales.to_numpy(), list(self.scales.index)
        if not self.Inter:
            return Table(slopes, self.GCV.index, names)
        intercepts = self.ym - slopes @ np.asarray(self.xm)
        return Table(np.column_stack([intercepts, slopes]), self.GCV.index, ["", *names])

    def lines(self, digits: int | None = None) -> list[str]:
        return lines_of(_coef(self), digits)

    def tidy(self, options: TidyOptions) -> DataTable:
        options.check_ready(None)
        count, width = self._scaled().shape
        columns = {
            "lambda": np.repeat(np.asarray(self.lambda_), width),
            "GCV": np.repeat(self.GCV.to_numpy(), width),
            "term": np.tile(self.scales.index, count),
            "estimate": self._scaled().ravel(),
            "scale": np.tile(self.scales.to_numpy(), count),
        }
        return make_result_table(columns, count * width)


@r_arguments
def lm_ridge(
    formula: str | Formula,
    data: Data | None = None,
    subset: RowValues | None = None,
    na_action: NaAction | None = None,
    lambda_: ColumnLike = 0,
    *,
    contrasts: Mapping[str, object] | None = None,
    env: Env | None = None,
) -> RidgeFit:
    """Ridge regression, for one penalty or several. The intercept is not penalised.

    >>> lm_ridge("Employed ~ GNP + Year", data("longley"), lambda_=[0, 0.1])
                         GNP       Year
    0.0 1198.7081 0.06299296 -0.5923834
    0.1  149.6063 0.03692663 -0.0504506
    """
    request, lookup = new_request(lm_ridge, locals())
    penalties = np.array(numbers_of(lambda_, "lambda_"), dtype=float)
    if not len(penalties) or not (np.isfinite(penalties) & (penalties >= 0)).all():
        raise SlrError("lambda_ must hold finite numbers, each 0 or more.")
    return _fit(factored(request, lookup), penalties)


@quietly
def _fit(source: Factored, penalties: Array) -> RidgeFit:
    triangle, n = source.triangle, source.observation_count
    first = int(triangle.intercept)
    names, lengths = source.names[first:], triangle.centred_lengths[first:-1]
    is_flat = lengths <= 1e-14 * triangle.raw_lengths[first:-1]
    if is_flat.any():
        flat = listing(np.array(names)[is_flat])
        raise SlrError(f"A constant column cannot be scaled. Leave out {flat}.")
    scales, rank = lengths / n**0.5, triangle.rank - first
    # Only the rows within the rank: at a lambda of 0, that gives the limit of small ones.
    rows = triangle.r[first : triangle.rank]
    u, d, vt = np.linalg.svd(rows[:, first:-1] / scales, full_matrices=False)
    effects, least = u.T @ rows[:, -1], triangle.residual_length() ** 2
    divisors = d**2 + penalties[:, None]
    estimates, shrinkage = (d * effects / divisors) @ vt, penalties[:, None] / divisors
    squares = least + ((shrinkage * effects) ** 2).sum(axis=1)
    gcv = squares / (n - rank + shrinkage.sum(axis=1)) ** 2
    if n == triangle.rank:  # the fit at 0 passes through every row, which is no merit
        gcv[penalties == 0] = np.nan
    spread = (rank - 2) * least / (n - triangle.rank) if n > triangle.rank else np.nan
    means = compute_column_means(source.columns)
    labels = format_numbers(penalties)
    is_single = len(penalties) == 1
    return RidgeFit(
        {
            "coef": Vector(estimates[0], names) if is_single else Table(estimates.T, names, labels),
            "scales": Vector(scales, names),
            "Inter": first,
            "lambda": unnamed(penalties),
            "ym": float(means[-1]) if first else np.nan,
            "xm": Vector(means[1:-1], names) if first else np.nan,
            "GCV": Vector(mark_undefined(gcv), labels),
            "kHKB": float(spread / ((effects / d) ** 2).sum()),
            "kLW": float(spread * n / (effects @ effects)),
        }
    )


@method_of("coef", RidgeFit)
def _coef(fit: RidgeFit) -> pd.DataFrame | Vector:
    table = fit.table()
    return table if len(table) > 1 else Vector(table.to_numpy()[0], table.columns)


@method_of("plot", RidgeFit)
def _plot(x: RidgeFit, *, ax: Axes | None = None, **style: Unpack[Graphics]) -> Axes:
    chosen = Style.of(style, col=[1, 2, 3, 4, 5, 6], lty=[1, 2, 3, 4, 5])
    chosen.refuse("this plot has no points", "pch", "bg", "cex")
    if len(x.lambda_) < 2:
        raise SlrError("The plot traces the estimates along lambda_. Fit with several values.")
    ax, order = new_axes(ax), np.argsort(np.asarray(x.lambda_))
    for j, trace in enumerate(x._scaled()[order].T):
        ax.plot(x.lambda_[order], trace, **chosen.line(j))
    return decorate(ax, chosen, "x$lambda", "t(x$coef)")


@r_arguments
def select(obj: RidgeFit) -> None:
    """Print three choices of lambda. `import *` leaves out so common a name: write `slr.select`.

    >>> slr.select(lm_ridge("Employed ~ .", data("longley"), lambda_=[0, 0.003, 0.01]))
    modified HKB estimator is 0.004275357
    modified L-W estimator is 0.03229531
    smallest value of GCV  at 0.003
    """
    if not isinstance(obj, RidgeFit):
        raise SlrError(f"select() needs a fit by lm_ridge(), not a {type(obj).__name__}.")
    print(f"modified HKB estimator is {format_number(obj.kHKB)} ")
    print(f"modified L-W estimator is {format_number(obj.kLW)} ")
    if obj.GCV.notna().any():
        best = obj.lambda_[np.nanargmin(obj.GCV.to_numpy())]
        print(f"smallest value of GCV  at {format_number(best)} ")
