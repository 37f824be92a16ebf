"""The parts that tables of terms and comparisons of fits are made of."""

from collections.abc import Mapping, Sequence

import numpy as np
import scipy
from numpy.typing import ArrayLike

from slr.arrays import Array
from slr.errors import SlrError
from slr.fits.model import Model
from slr.printing.numbers import mark_undefined
from slr.results.anova_table import AnovaTable


def f_tests(
    squares: ArrayLike, df: ArrayLike, variance: Array | float, residual_df: Array | float
) -> tuple[Array, Array]:
    """F and its p-value for sums of squares; NA where there is nothing to test."""
    squares, df = np.asarray(squares, dtype=float), np.asarray(df, dtype=float)
    with np.errstate(all="ignore"):
        f = squares / df / variance
    untestable = np.isnan(df) | (df == 0) | (f < 0)
    p = scipy.special.fdtrc(np.abs(df), residual_df, f)
    if np.isinf(residual_df).any():
        p = scipy.special.chdtrc(np.abs(df), f * np.abs(df))
    return np.where(untestable, np.nan, mark_undefined(f)), np.where(
        untestable, np.nan, mark_undefined(p)
    )


def chi_squared_tests(statistics: ArrayLike, df: ArrayLike) -> Array:
    statistics, df = np.asarray(statistics), np.asarray(df)
    p_values = scipy.special.chdtrc(np.abs(df), statistics)
    return np.asarray(np.where((df == 0) | (statistics < 0), np.nan, p_values))


def anova_table(
    columns: Mapping[str, ArrayLike], rows: Sequence[object], kind: type[AnovaTable] = AnovaTable
) -> AnovaTable:
    return kind(
        np.array(list(columns.values()), dtype=float).T, list(rows), list(columns), copy=False
    ).tested()


def kept_by_term(model: Model) -> list[list[int]]:
    """For each term, the places of its columns among those that the fit kept."""
    assign = model.design.assign
    places: list[list[int]] = [[] for _ in range(len(model.design.spans) + 1)]
    for place, column in enumerate(model.kept):
        places[assign[column]].append(place)
    return places[1:]


def model_lines(formulas: Sequence[Sequence[str]]) -> list[str]:
    width = len(str(len(formulas)))
    return [
        line
        for i, (first, *rest) in enumerate(formulas, 1)
        for line in (f"Model {i:{width}}: {first}", *rest)
    ]


def others_as[Kind: Model](first: Model, others: Sequence[Model], kind: type[Kind]) -> list[Kind]:
    """The fits to compare with `first`, which must be of its kind."""
    for other in others:
        if not isinstance(other, kind):
            raise SlrError(f"anova() cannot compare {first.description} with {other.description}.")
    return [other for other in others if isinstance(other, kind)]


def comparison_table(
    columns: Mapping[str, Array], title: str, models: Sequence[Model]
) -> AnovaTable:
    """A row for each model, under a list of their formulas."""
    table = anova_table(columns, range(1, len(models) + 1))
    formulas = [model.terms.formula for model in models]
    table.attrs["models"] = [formula.text for formula in formulas]
    return table.titled(title, "", *model_lines([formula.lines() for formula in formulas]))
