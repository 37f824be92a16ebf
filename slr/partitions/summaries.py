"""What mean(), poly(), bs() and the like need of a column that is never at hand as a whole.

Most get a few made-up values that have the same mean, range or quantiles as the column, so that
the usual function, with its usual checks, does the rest.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, cast

import numpy as np
from scipy.linalg import eigh_tridiagonal

from slr.arrays import Array
from slr.columns.coercion import as_numbers, one_flag, one_integer, one_number
from slr.columns.quantiles import QUARTILES, quantiles
from slr.columns.values import Time, Value, is_logical, stored, with_stored
from slr.errors import SlrError
from slr.expressions import bases
from slr.expressions.functions import FUNCTIONS, Learnt
from slr.partitions.quantiles import exact_quantiles

Options = Mapping[str, object]


class Column:
    """An expression with a value for each row of all the partitions."""

    kind: Value  # on a few rows

    def reduce[Result](
        self, work: Callable[[Value], Result | None], merge: Callable[[Result, Result], Result]
    ) -> Result:
        raise NotImplementedError

    def like(self, numbers: Sequence[float] | Array) -> Value:
        values = np.array(numbers, dtype=float)
        return with_stored(self.kind, values) if isinstance(self.kind, Time) else values


class Moments(NamedTuple):
    present: int
    absent: int
    total: float
    squares: float  # about the mean
    low: float
    high: float

    @property
    def mean(self) -> float:
        return self.total / self.present if self.present else math.nan

    def merged(self, other: Moments) -> Moments:
        present, squares = self.present + other.present, self.squares + other.squares
        if self.present and other.present:
            gap = self.mean - other.mean
            squares += gap * gap * self.present * other.present / present
        ends = min(self.low, other.low), max(self.high, other.high)
        return Moments(
            present, self.absent + other.absent, self.total + other.total, squares, *ends
        )


def _present(value: Value) -> Array:
    numbers = as_numbers(value).ravel()
    return numbers[~np.isnan(numbers)]


def moments(column: Column) -> Moments:
    def work(value: Value) -> Moments:
        numbers = _present(value)
        squares = float(np.square(numbers - numbers.mean()).sum()) if len(numbers) else 0.0
        ends = float(numbers.min(initial=math.inf)), float(numbers.max(initial=-math.inf))
        return Moments(len(numbers), len(value) - len(numbers), numbers.sum(), squares, *ends)

    return column.reduce(work, Moments.merged)


def _quantiles[Result](
    column: Column,
    probs: Sequence[float],
    count: int,
    ends: Sequence[float] = (-math.inf, math.inf),
) -> Array:
    def sweeper(
        work: Callable[[Array], Result], merge: Callable[[Result, Result], Result]
    ) -> Result:
        def of_value(value: Value) -> Result | None:
            numbers = _between(value, ends)
            return work(numbers) if len(numbers) else None

        return column.reduce(of_value, merge)

    of_nothing = quantiles(np.empty(0), probs)  # which checks the probabilities
    return exact_quantiles(sweeper, probs, count, np.empty(0)) if count else of_nothing


def _between(value: Value, ends: Sequence[float]) -> Array:
    numbers = as_numbers(value).ravel()
    return numbers[(numbers >= min(ends)) & (numbers <= max(ends))]


def _option(options: Options, name: str, default: float | bool) -> Value:
    return cast(Value, options.get(name, default))


def summary(name: str, column: Column, more: Sequence[object], options: Options) -> object:
    """The value of a function of `SUMMARIES`."""
    if one_number(_option(options, "trim", 0), "trim") or (
        one_integer(_option(options, "type", 7), "type") != 7
    ):
        raise SlrError("With a Dask frame, trim= and type= are not available here.")
    found, apply = moments(column), FUNCTIONS[name].apply
    if name == "length":
        return np.array([found.present + found.absent])
    gaps = [math.nan] * bool(found.absent)
    if name == "quantile":
        apply(column.like([0, *gaps]), **options)  # which refuses missing values
        probs = as_numbers(_option(options, "probs", 0)) if "probs" in options else QUARTILES
        return column.like(_quantiles(column, np.ravel(probs).tolist(), found.present))
    few = [found.low, found.high]
    if name in ("mean", "sum"):
        few = [found.mean if name == "mean" else found.total]
    elif name == "median":
        few = list(_quantiles(column, [0.5], found.present))
    elif name in ("sd", "var"):
        half = math.sqrt(found.squares / max(found.present - 1, 1) / 2)
        few = [-half, half]
    return apply(column.like([*few[: found.present], *gaps]), *more, **options)


SUMMARIES = frozenset("mean median sd var quantile min max sum range length".split())


def _cut(name: str, column: Column, more: Sequence[object], options: Options) -> object:
    if len(cast(Value, more[0])) > 1:  # the breaks themselves
        return FUNCTIONS[name].apply(column.kind, *more, **options)
    found = moments(column)
    return FUNCTIONS[name].apply(column.like([found.low, found.high]), *more, **options)


def _scale(name: str, column: Column, more: Sequence[object], options: Options) -> Learnt:
    def is_learnt(option: str) -> bool:
        given = _option(options, option, True)
        return (isinstance(given, bool) or is_logical(given)) and one_flag(given, option)

    found, settings = moments(column), dict(options)
    if is_learnt("center"):
        settings["center"] = np.array([found.mean])
    if is_learnt("scale"):
        middle = bases.scale_settings(np.zeros((1, 1)), _option(settings, "center", 0), False)[0]
        squares = found.squares + found.present * (found.mean - middle) ** 2
        settings["scale"] = np.sqrt(squares / (found.present - 1))
    return cast(Learnt, FUNCTIONS[name].apply(np.zeros(1), **settings))


def _spline(name: str, column: Column, more: Sequence[object], options: Options) -> object:
    learn, found = cast(Callable[..., Learnt], FUNCTIONS[name].apply), moments(column)
    ends = np.array([found.low, found.high])
    if "knots" in options or "df" not in options:
        return learn(ends, **options)
    if "Boundary_knots" in options:
        ends = as_numbers(_option(options, "Boundary_knots", 0))
    with_knots, without = (learn(ends, **{**options, **df})(ends) for df in ({}, {"df": None}))
    probs = np.linspace(0, 1, stored(with_knots).shape[1] - stored(without).shape[1] + 2).tolist()
    count = found.present
    if "Boundary_knots" in options:
        count = column.reduce(lambda value: len(_between(value, ends.tolist())), int.__add__)
    # Each quantile several times over, so that rounding in its place cannot reach the next one.
    few = np.repeat(_quantiles(column, probs, count, ends.tolist()), 4)[2:-1]
    return learn(few, **options)


OF_ONE_COLUMN = {"cut": _cut, "scale": _scale, "bs": _spline, "ns": _spline}


def polynomials(columns: Sequence[Column], more: Sequence[object], options: Options) -> Learnt:
    """`more` holds the degree, if it was given by position."""
    degree = cast(Value, more[0]) if more else _option(options, "degree", 1)

    def orthogonal(k: int, _: Array, top: int) -> Callable[[Array], Array]:
        def merge(first: Array, second: Array) -> Array:
            points, weights = np.hstack([first, second])
            return _gauss_rule(points, weights, size=top + 1)

        def work(value: Value) -> Array:
            return _gauss_rule(as_numbers(value).ravel(), np.ones(len(value)), size=top + 1)

        points, weights = columns[k].reduce(work, merge)
        return bases.orthogonal_powers(points, top, weights)

    parts = [np.zeros(2)] * len(columns)
    return bases.polynomials(parts, degree, _option(options, "raw", False), orthogonal)


def _gauss_rule(x: Array, weights: Array, size: int) -> Array:
    """Points over weights, which sum any polynomial of degree below 2 `size` as the given ones do.

    They are the eigenvalues of the orthogonal polynomials' recurrence (Golub and Welsch, 1969).
    """
    if not np.isfinite(x).all():
        return np.array([[math.nan], [1.0]])
    if len(np.unique(x[: 100 * size])) <= 4 * size:
        distinct, places = np.unique(x, return_inverse=True)
        x, weights = distinct, np.bincount(places, weights)
        if len(x) <= 4 * size:
            return np.array([x, weights])
    total = weights.sum()
    middle = x @ weights / total
    basis = np.vstack(
        [np.full(len(x), total**-0.5), bases.orthogonal_powers(x, size - 1, weights)(x)]
    )
    recurrence = (basis * (weights * (x - middle))) @ basis.T
    points, vectors = eigh_tridiagonal(recurrence.diagonal(), recurrence.diagonal(1))
    return np.array([points + middle, total * vectors[0] ** 2])
