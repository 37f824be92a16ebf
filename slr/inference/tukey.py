"""Tukey's honest significant differences."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from slr.arguments import r_arguments
from slr.arrays import Array, crossed_codes
from slr.columns.values import crossed_names, stored
from slr.errors import SlrError, check_level, listing, warn
from slr.fits.capabilities import LeastSquares
from slr.fits.fit import AnyFit, model_of
from slr.inference.anova import kept_by_term
from slr.inference.comparisons.adjusted_means import adjusted_rows
from slr.inference.comparisons.functions import LinearFunctions
from slr.inference.comparisons.simultaneous import LargestPair, check_residual_df
from slr.printing.numbers import format_number, round_decimals
from slr.results.containers import DataTable, Table, lines_of
from slr.results.forms import TidyOptions, tidy_frame
from slr.results.records import Fields
from slr.settings import settings
from slr.syntax.deparse import deparse_lines

_MOST_GROUPS = 2000


class TukeyResult(Fields[Table]):
    """A table of differences for each term, by the term's label."""

    def __init__(
        self, tables: dict[str, Table], model: LeastSquares, conf_level: float, ordered: bool
    ) -> None:
        super().__init__(tables)
        self.fit_call, self.conf_level, self.is_ordered = model.request.call, conf_level, ordered

    def tidy(self, options: TidyOptions) -> DataTable:
        options.check_ready(self.conf_level)
        parts = [
            tidy_frame(table, term=term, contrast=list(table.index), **{"null.value": 0})
            for term, table in self._values.items()
        ]
        return tidy_frame(pd.concat(parts))

    def table(self) -> pd.DataFrame:
        return self.tidy(TidyOptions())

    def lines(self, digits: int | None = None) -> list[str]:
        shown = {
            name: table.assign(
                **{"p adj": round_decimals(table["p adj"], digits or settings.digits)}
            )
            for name, table in self._values.items()
        }
        return [
            "  Tukey multiple comparisons of means",
            f"    {format_number(100 * self.conf_level, 2)}% family-wise confidence level",
            *["    factor levels have been ordered"] * self.is_ordered,
            *["", f"Fit: {deparse_lines(self.fit_call.node, 500)[0]}", ""],
            *lines_of(shown, digits),
        ]


@r_arguments
def TukeyHSD(
    fit: AnyFit,
    which: str | Iterable[str] | None = None,
    ordered: bool = False,
    conf_level: float = 0.95,
) -> TukeyResult:
    """Simultaneous intervals for the differences between the levels of each factor term.

    With a numeric covariate or a non-orthogonal layout, such as incomplete blocks, they compare the
    model's adjusted means: covariates at their means, and the levels of other factors weighted
    equally.

    >>> TukeyHSD(aov("weight ~ group", data("PlantGrowth")))["group"]
                diff        lwr       upr      p adj
    trt1-ctrl -0.371 -1.0622161 0.3202161 0.39087114
    trt2-ctrl  0.494 -0.1972161 1.1852161 0.19799599
    trt2-trt1  0.865  0.1737839 1.5562161 0.01200642
    """
    model = model_of(fit, "TukeyHSD", LeastSquares)
    check_level("conf_level", conf_level)
    terms = model.terms
    of_factors = {
        label: t
        for t, label in enumerate(terms.term_labels)
        if set(terms.terms[t]) <= model.design.levels.keys()
    }
    if not of_factors:
        raise SlrError(
            "TukeyHSD() compares the levels of factors, and the model has none. Write factor(x) for"
            " numeric groups."
        )
    kept = kept_by_term(model)
    comparable = [label for label, t in of_factors.items() if len(kept[t])]
    which = (comparable or of_factors) if which is None else which
    wanted = [which] if isinstance(which, str) else list(which)
    if unknown := [label for label in wanted if label not in of_factors]:
        raise SlrError(
            f"which names {listing(unknown)}, but the terms made of factors are"
            f" {listing(of_factors)}."
        )
    if confounded := [label for label in wanted if label not in comparable]:
        raise SlrError(
            f"Earlier terms leave {listing(confounded)} no degrees of freedom, so its levels cannot"
            " be compared."
        )
    check_residual_df(model.df_residual)
    tables = {
        label: _differences(model, t, ordered, conf_level)
        for label, t in of_factors.items()
        if label in wanted
    }
    return TukeyResult(tables, model, conf_level, ordered)


class _Means(NamedTuple):
    values: Array
    variances: Array  # of each difference between two; NaN if it is unknown


def _is_orthogonal(model: LeastSquares, term_index: int) -> bool:
    """Whether each other term is nested with this one, or crosses it in proportional frequencies.

    Only then are sequential effects free of the other terms.
    """
    rows, weights = model.counted_rows, model.frame.weights

    def compute_cell_weights(variables: set[int]) -> Array:
        """Return, for each row, the total weight of its cell."""
        cells = np.zeros(model.observation_count, dtype=np.intp)
        for v in variables:
            codes = stored(model.frame.columns[v])[rows]
            cells = pd.factorize(cells * len(model.design.levels[v]) + codes)[0]
        return np.bincount(cells, None if weights is None else weights[rows])[cells]

    term = set(model.terms.terms[term_index])
    term_weights = compute_cell_weights(term)
    for other, columns in zip(map(set, model.terms.terms), kept_by_term(model)):
        if other <= term or term <= other or not len(columns):  # an aliased term is not fitted
            continue
        joint, other_weights, shared = map(
            compute_cell_weights, (term | other, other, term & other)
        )
        expected = term_weights, other_weights, term_weights / shared * other_weights
        if not any(np.allclose(joint, one, rtol=1e-9, atol=0) for one in expected):
            return False
    return True


def _sequential_means(model: LeastSquares, t: int, counts: list[int]) -> _Means:
    """R's: each cell's mean of the sequential effects of the term and of its margins."""
    sets, decomposition = model.terms.term_sets, model.decomposition
    places = [
        place for other, own in zip(sets, kept_by_term(model)) if other <= sets[t] for place in own
    ]
    coefficients = decomposition.shifted_inverse[:, places] @ model.effects[places]
    projection = decomposition.combine(model.predictors, coefficients)
    codes = [stored(model.frame.columns[v]) for v in model.terms.terms[t]]
    cells, weights = crossed_codes(codes, counts), model.frame.weights
    sizes = np.bincount(cells, weights, math.prod(counts))
    sizes = np.where(sizes > 0, sizes, np.nan)
    totals = np.bincount(cells, projection if weights is None else projection * weights, len(sizes))
    return _Means(totals / sizes, model.scale**2 * np.add.outer(1 / sizes, 1 / sizes))


def _adjusted_means(model: LeastSquares, t: int) -> _Means:
    rows = adjusted_rows(model.frame, model.design, model.terms.terms[t])
    # Only differences are wanted, and these keep their digits.
    functions = LinearFunctions.of(model, rows - rows[0])
    return _Means(functions.values, functions.difference_variances())


def _differences(model: LeastSquares, t: int, ordered: bool, level: float) -> Table:
    levels = [model.design.levels[v] for v in model.terms.terms[t]]
    counts = list(map(len, levels))
    if math.prod(counts) > _MOST_GROUPS:
        raise SlrError(
            f"'{model.terms.term_labels[t]}' has {math.prod(counts):,} groups, and TukeyHSD()"
            f" takes at most {_MOST_GROUPS:,}."
        )
    has_covariate = len(model.design.levels) < len(model.terms.predictors)
    needs_adjustment = has_covariate or not _is_orthogonal(model, t)
    means, variances = (
        _adjusted_means(model, t) if needs_adjustment else _sequential_means(model, t, counts)
    )
    names = crossed_names(levels)
    order = np.argsort(means, kind="stable") if ordered else np.arange(len(means))
    first, second = (order[places] for places in np.triu_indices(len(means), 1))
    errors = np.sqrt(variances[first, second])
    if needs_adjustment and len(levels) == 1 and np.isnan(errors).any():
        warn(
            f"Some differences in '{model.terms.term_labels[t]}' are NA, as the model cannot"
            " separate them from its other terms. With empty cells, fit it without the interaction."
        )
    differences = np.where(np.isnan(errors), np.nan, means[second] - means[first])
    distribution = LargestPair(len(means), model.df_residual)
    margins = distribution.quantile(level) * errors
    with np.errstate(all="ignore"):
        p = distribution.tail(np.abs(differences) / errors)
    columns = {
        "diff": differences,
        "lwr": differences - margins,
        "upr": differences + margins,
        "p adj": p,
    }
    return Table(
        columns, [f"{names[b]}-{names[a]}" for a, b in zip(first.tolist(), second.tolist())]
    )
