"""model_tables(): the effects or means of each term of an analysis of variance."""

import math
from collections.abc import Mapping

import numpy as np

from slr.arguments import r_arguments
from slr.arrays import EPSILON, Array, crossed_codes
from slr.columns.coercion import as_factor, labels_of
from slr.columns.convert import ColumnLike, to_value
from slr.columns.values import Matrix
from slr.engine.columns import Columns
from slr.engine.means import compute_column_means
from slr.engine.solve import solve
from slr.errors import SlrError, choose, listing, warn
from slr.fits.fit import AnyFit, behind, model_of
from slr.fits.regression import problem_of
from slr.inference.anova import kept_by_term
from slr.models.linear.model import LinearModel
from slr.models.linear.response import responses_less_offset
from slr.models.linear.strata import StrataModel
from slr.models.linear.term_tables import ModelTables, TermTable

MOST_CELLS = 100_000


@r_arguments
def model_tables(
    fit: AnyFit, type: str = "effects", se: bool = False, cterms: ColumnLike | None = None
) -> ModelTables:
    """A table of "effects" or "means" for each term of a fit by aov(), or those in `cterms`.

    Each term is taken after those before it, as in summary(). So in an unbalanced design, where
    the count of rows is printed below each value, a later term's means are not the plain ones.
    `se=True` adds standard errors, for a balanced design.

    >>> model_tables(aov("weight ~ group", data("PlantGrowth")))
    Tables of effects
    <BLANKLINE>
     group
    group
      ctrl   trt1   trt2
    -0.041 -0.412  0.453
    """
    kind = choose("type", type, ["effects", "means"])
    model, scales = _source(fit)
    labels = model.terms.term_labels
    wanted = list(scales) if cterms is None else labels_of(to_value(cterms))
    if not scales:
        raise SlrError("The model has no terms to make tables of.")
    if not wanted or set(wanted) - scales.keys():
        raise SlrError(f"cterms must be among the terms {listing(scales)}, not {wanted!r}.")
    tables = {label: _table(model, labels.index(label), kind) for label in wanted}
    is_balanced = all(table.is_even for table in tables.values() if table.is_of_factors)
    errors = None
    if se and not is_balanced:
        warn("The design is unbalanced, so there are no standard errors. Use emmeans().")
    elif se:
        errors = _errors(model, tables, scales, kind, isinstance(behind(fit), StrataModel))
    has_mean = kind == "means" and model.design.intercept
    return ModelTables(kind, _grand_mean(model) if has_mean else None, tables, is_balanced, errors)


def _source(fit: AnyFit) -> tuple[LinearModel, dict[str, float]]:
    """A fit without strata and, for each term, the standard error that it is tested against."""
    strata = behind(fit)
    if not isinstance(strata, StrataModel):
        model = model_of(fit, "model_tables", LinearModel)
        return model, dict.fromkeys(_term_df(model), model.scale)
    # A term that lies wholly in one stratum has the effects that it would have without strata.
    frame, design = strata.tested_frame, strata.design
    problem = problem_of(frame, design, responses_less_offset(frame), None)
    model = LinearModel(strata.request, frame, design, problem, solve(problem)[0])
    scales = {}
    for label, df in _term_df(model).items():
        homes = [stratum for stratum in strata.error_strata.values() if label in stratum.term_df]
        if [home.term_df[label] for home in homes] != [df]:
            raise SlrError(
                f"model_tables() needs each term to lie in one stratum, but '{label}' does not: the"
                " design is unbalanced or its blocks are incomplete. For a term that varies"
                ' within blocks, use emmeans() of aov("y ~ block + treatment", ...).'
            )
        scales[label] = homes[0].scale
    return model, scales


def _term_df(model: LinearModel) -> dict[str, int]:
    terms = zip(model.terms.term_labels, kept_by_term(model))
    return {label: len(places) for label, places in terms if places}


def _grand_mean(model: LinearModel) -> float:
    response = Columns([], model.frame.row_count, 0).followed_by(responses_less_offset(model.frame))
    return float(compute_column_means(response, model.frame.weights)[0])


def _projection(model: LinearModel, t: int, kind: str) -> Array:
    """For each row, what a term adds to those before it. For means, its margins add too."""
    sets, solution = model.terms.term_sets, model.solution
    by_term = kept_by_term(model)
    places = by_term[t]
    if kind == "means":
        if not (model.design.intercept or sets[0] <= sets[t]):
            raise SlrError(
                f"Without an intercept, '{model.terms.term_labels[t]}' has effects but no means."
                " Fit the model with one."
            )
        places = [place for other, own in zip(sets, by_term) if other <= sets[t] for place in own]
    multipliers = solution.shifted_inverse[:, places] @ model.effects[places]
    return solution.combine(model.predictors, multipliers)


def _table(model: LinearModel, t: int, kind: str) -> TermTable:
    frame, term, label = model.frame, model.terms.terms[t], model.terms.term_labels[t]
    if any(isinstance(frame.columns[v], Matrix) for v in term):
        raise SlrError(f"'{label}' holds a matrix, so it has no table. Leave it out with cterms=.")
    factors = [as_factor(frame.columns[v]) for v in term]
    shape = [len(factor.levels) for factor in factors]
    if (size := math.prod(shape)) > MOST_CELLS:
        raise SlrError(
            f"The table of '{label}' would have {size:,} cells, and the limit is {MOST_CELLS:,}."
            " Leave it out with cterms=."
        )
    is_of_factors = model.design.levels.keys() >= set(term)
    if not is_of_factors:
        warn(
            f"'{label}' holds a numeric variable, so its table has the fitted line at each value."
            " Write factor() round the variable if it labels groups."
        )
    cells = crossed_codes([factor.codes for factor in factors], shape)
    cells, projection = cells[model.counted_rows], _projection(model, t, kind)[model.counted_rows]
    counts = np.bincount(cells, minlength=size)
    values = np.bincount(cells, projection, size) / np.where(counts > 0, counts, np.nan)
    total_weight = frame.row_count if frame.weights is None else frame.weights.sum()
    spread = model.solution.triangle.centred_lengths[-1] / total_weight**0.5
    values[np.abs(values) < 1000 * EPSILON * spread] = 0  # R prints the rounding error
    if kind == "means" and model.design.intercept:
        values += _grand_mean(model)
    levels = {frame.name(v): factor.levels for v, factor in zip(term, factors)}
    return TermTable(
        levels, values.reshape(shape, order="F"), counts.reshape(shape, order="F"), is_of_factors
    )


def _errors(
    model: LinearModel,
    tables: Mapping[str, TermTable],
    scales: Mapping[str, float],
    kind: str,
    has_strata: bool,
) -> dict[str, float] | None:
    """Of an effect, or of the difference between two means."""
    counts = {label: table.counts.item(0) for label, table in tables.items() if table.is_of_factors}
    if model.frame.weights is not None or not counts:
        raise SlrError("se=True needs a term of factors, and a fit without weights. Use emmeans().")
    if has_strata and kind == "means":
        warn("With Error() strata there are standard errors only for type='effects', as in R.")
        return None
    sides = 2 if kind == "means" else 1
    return {label: scales[label] * math.sqrt(sides / count) for label, count in counts.items()}
