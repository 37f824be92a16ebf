"""From a request to the estimates: find the correlation, whiten the rows, and solve."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from slr.arrays import Array
from slr.columns.values import is_categorical
from slr.design.coding import Design
from slr.design.frame import ModelData, numeric_column
from slr.engine.columns import Columns
from slr.engine.problem import Problem
from slr.engine.solution import Solution
from slr.engine.solve import solve
from slr.errors import SlrError, listing, warn
from slr.fits.regression import problem_of
from slr.models.gls.layout import pattern_of
from slr.models.gls.patterns import Autoregression, Pattern
from slr.models.gls.search import Optimum, ProfileDeviance, likeliest
from slr.models.gls.structures import Correlation

_MOST_CELLS = 200_000_000  # whitened columns are dense, so they are stored


class Dependence(NamedTuple):
    """A correlation structure, as fitted."""

    correlation: Correlation
    pattern: Pattern
    optimum: Optimum


class Estimates(NamedTuple):
    independent: Solution  # as if no errors were correlated; its shifts serve for both
    whitened: Solution
    dependence: Dependence | None


def response_of(frame: ModelData) -> Array:
    if is_categorical(frame.columns[0]):
        raise SlrError(f"gls() needs numbers as the response, but '{frame.name(0)}' is not.")
    return numeric_column(frame.columns[0], "the response")


def estimate(
    frame: ModelData,
    design: Design,
    correlation: Correlation | None,
    variances: Array | None,
    is_restricted: bool,
) -> Estimates:
    if not 0 < len(design.names) < frame.row_count:
        raise SlrError(
            "gls() needs a coefficient or more, and more rows than coefficients, but has"
            f" {len(design.names)} and {frame.row_count} rows."
        )
    weights = None if variances is None else 1 / variances
    problem = problem_of(frame, design, [response_of(frame)], weights)
    independent = solve(problem)[0]
    _check_solution(independent, design)
    if correlation is None:
        return Estimates(independent, independent, None)
    if frame.row_count * problem.columns.width > _MOST_CELLS:
        raise SlrError(
            f"With a correlation, gls() takes up to {_MOST_CELLS:,} rows times coefficients, but"
            f" has {frame.row_count:,} by {len(design.names):,}."
        )
    pattern, kind = pattern_of(frame, correlation)
    columns = problem.columns.block(slice(None), independent.triangle.shifts)
    if variances is not None:
        columns /= np.sqrt(variances)
    columns = pattern.sorted(columns)
    optimum = _optimum(pattern, columns, correlation, is_restricted)
    is_as_given = optimum.place in ("fixed", "flat")
    value = correlation.value if is_as_given else float(pattern.value_at(optimum.theta))
    fitted = replace(correlation, kind=kind, value=value, unconstrained=optimum.theta)
    _warn_of_doubt(fitted, optimum)
    if not is_as_given and isinstance(pattern, Autoregression):
        _warn_if_sign_is_lost(fitted, pattern.gaps)
    rank = len(design.names)
    white = Columns([], frame.row_count, 0).followed_by([*pattern.whitened(columns, optimum.theta)])
    whitened = solve(Problem(white, rank, None, False, 0.0, kept=range(rank)))[0]
    return Estimates(independent, whitened, Dependence(fitted, pattern, optimum))


def _check_solution(solution: Solution, design: Design) -> None:
    triangle = solution.triangle
    if not math.isfinite(sum(triangle.raw_lengths.tolist())):
        raise SlrError("The values are too large to fit. Divide them by a constant.")
    if triangle.dropped:
        raise SlrError(
            "gls() needs independent columns, but these depend on earlier ones:"
            f" {listing(design.names[j] for j in triangle.dropped)}. Leave out their terms."
        )
    if solution.residual_length <= 1e-14 * triangle.raw_lengths[-1]:
        raise SlrError("The fit is essentially perfect, so gls() has no errors to model.")


def _optimum(
    pattern: Pattern, columns: Array, correlation: Correlation, is_restricted: bool
) -> Optimum:
    if correlation.value <= pattern.lowest:
        raise SlrError(
            f"With groups of up to {pattern.sizes.max()} rows, the value of {correlation.kind}()"
            f" must be above {pattern.lowest:g}."
        )
    start = pattern.theta_at(correlation.value)
    if correlation.fixed:
        return Optimum(start, "fixed")
    return likeliest(ProfileDeviance(pattern, columns, is_restricted), start)


def _warn_of_doubt(correlation: Correlation, optimum: Optimum) -> None:
    name = f"{correlation.parameter.index[0]} = {correlation.value:.4g}"
    if optimum.place == "flat":
        warn(
            f"The data say nothing about the correlation, so it stays at {name}. The usual cause"
            " is a coefficient for each group."
        )
    elif optimum.place == "edge":
        warn(
            f"The likelihood rises all the way to the limit of the correlation, {name}, so sigma,"
            " AIC and the tests may mean little. Try other terms, or another structure."
        )


def _warn_if_sign_is_lost(correlation: Correlation, lags: Array) -> None:
    """With only even lags, a negative autocorrelation is estimated as zero."""
    if not (lags % 2).any() and abs(correlation.value) ** lags[0] < 1e-4:
        interval = np.gcd.reduce(lags.astype(np.int64))
        warn(
            f"Every lag in {correlation.form.text} is a multiple of {interval}, so Phi cannot give"
            f" a negative correlation, and the estimate gives none. Divide the time by {interval}."
        )
