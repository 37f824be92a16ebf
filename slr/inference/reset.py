"""Ramsey's RESET: whether powers of the fitted values, or of the predictors, improve a fit.

Powers of values far from zero are nearly collinear, so they are never formed. The test depends only
on the space that they span beside the fit's columns. Each power is written as a polynomial in the
centred and scaled values, and exact elimination turns those into a basis whose members differ
plainly. For powers 2 to k beside an intercept, that is just the powers of the centred values.
"""

import functools
import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from numbers import Real
from typing import NamedTuple

import numpy as np
import scipy

from slr.arrays import Array, Rows
from slr.columns.coercion import as_numbers
from slr.columns.values import Factor, is_logical, stored
from slr.engine.columns import Columns
from slr.errors import SlrError, choose
from slr.fits.capabilities import LeastSquares
from slr.inference.row_values import check_own_data
from slr.inference.variance import check_has_residuals
from slr.results.htest import TestResult

_HIGHEST_POWER = 20


class _Variable(NamedTuple):
    values: Array
    is_in_fit: bool  # whether the fit's columns can reproduce it
    is_centred: bool = False  # whether its powers are taken about its mean, and not about zero


def ramsey_reset(
    model: LeastSquares, name: str, power: int | Iterable[int], type: str, data: object
) -> TestResult:
    powers, type = _checked_powers(power), choose("type", type, ["fitted", "regressor", "princomp"])
    check_own_data(model, data)
    check_has_residuals(model)
    if type == "fitted":
        is_in_fit = model.frame.offset is None
        variables = [_Variable(model.linear_predictor, is_in_fit, model.design.intercept)]
    else:
        variables = _numeric_predictors(model)
    if type == "princomp" and variables:
        variables = [_first_component(model, variables)]
    added = [column for variable in variables for column in _columns(model, variable, powers)]
    fit = model.regressors(model.prior_weights).followed_by(added).fit(model.working_residuals)
    effects = fit.effects[np.greater_equal(fit.triangle.kept, len(model.names))]
    df, residual_df = len(effects), model.observation_count - fit.triangle.rank
    if not df:
        raise SlrError(
            "The powers add no column to the fit, so there is nothing to test. That is so if its"
            " predictors are all factors, or take only two values."
        )
    if residual_df < 1:
        raise SlrError("The powers leave no residual degrees of freedom. Use fewer of them.")
    with np.errstate(divide="ignore"):
        statistic = float(np.square(effects / fit.residual_length).sum() * residual_df / df)
    values = {
        "statistic": {"RESET": statistic},
        "parameter": {"df1": df, "df2": residual_df},
        "method": "RESET test",
        "p.value": float(scipy.special.fdtrc(df, residual_df, statistic)),
        "data.name": name,
    }
    return TestResult(values)


def _checked_powers(power: object) -> list[int]:
    given = list(power) if isinstance(power, Iterable) else [power]
    allowed = range(1, _HIGHEST_POWER + 1)
    if not given or not all(isinstance(one, Real) and one in allowed for one in given):
        raise SlrError(f"power must be whole numbers from 1 to {_HIGHEST_POWER}, not {power!r}.")
    return [k for k in allowed if k in given]


def _numeric_predictors(model: LeastSquares) -> list[_Variable]:
    """The variables of the formula, without their interactions."""
    variables = []
    for v in model.terms.predictors:
        value = model.frame.columns[v]
        if not isinstance(value, Factor) or is_logical(value):
            numbers = as_numbers(value) if isinstance(value, Factor) else stored(value)
            is_term = frozenset([model.terms.labels[v]]) in model.terms.term_sets
            variables += [_Variable(column, is_term) for column in np.atleast_2d(numbers.T)]
    return variables


def _first_component(model: LeastSquares, variables: Sequence[_Variable]) -> _Variable:
    """Its direction comes from the covariances, but it is not centred."""
    columns = Columns([], model.frame.row_count, 0).followed_by([v.values for v in variables])
    means = np.array([v.values[model.counted_rows].mean(dtype=float) for v in variables])
    counted, products = model.is_counted(), np.zeros((len(means), len(means)))
    for rows in columns.row_blocks(columns.width):
        block = columns.block(rows, means) * counted[rows]
        products += block @ block.T
    scores = columns.combined(np.linalg.eigh(products)[1][:, -1], np.zeros(len(means)))
    return _Variable(scores, all(variable.is_in_fit for variable in variables))


def _has_constant(model: LeastSquares) -> bool:
    """With no intercept, the first factor that is a term gets a column for every level."""
    alone = [model.frame.columns[v] for term in model.terms.terms if len(term) == 1 for v in term]
    return model.design.intercept or any(isinstance(value, Factor) for value in alone)


def _columns(
    model: LeastSquares, variable: _Variable, powers: list[int]
) -> list[Callable[[Rows], Array]]:
    counted = variable.values[model.counted_rows]
    centre = float(np.average(variable.values, weights=model.prior_weights))
    spread = max(float(counted.max()) - centre, centre - float(counted.min()))
    if spread <= 1e-14 * abs(centre):
        return []

    def on(polynomial: Array, rows: Rows) -> Array:
        scaled = np.subtract(variable.values[rows], centre, dtype=float) / spread
        return np.asarray(np.polyval(polynomial, scaled))

    known = [0] * _has_constant(model) + [1] * variable.is_in_fit
    distance = Fraction(0 if variable.is_centred else centre) / Fraction(spread)
    basis = _distinct_polynomials(distance, known, powers)
    return [functools.partial(on, polynomial) for polynomial in basis]


def _distinct_polynomials(centre: Fraction, known: list[int], powers: list[int]) -> list[Array]:
    """A basis in t for what the `powers` of (centre + t) add to the `known` ones."""
    degrees = range(max(powers), -1, -1)
    every = [*known, *(k for k in powers if k not in known)]
    rows = np.array([[math.comb(k, j) * centre ** max(k - j, 0) for j in degrees] for k in every])
    for i, row in enumerate(rows):
        pivot = np.abs(row).argmax()
        row /= row[pivot]
        others = np.arange(len(rows)) != i
        rows[others] -= np.outer(rows[others, pivot], row)
    return list(rows[len(known) :].astype(float))
