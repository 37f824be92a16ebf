"""One iteration of reweighted least squares: the deviance at a point, and the step from there.

The working weights and residuals are made inside each block and go straight into its
cross-products, so an iteration is one pass and stores nothing the size of the data. What is solved
for is the step and not the coefficients, so the next iteration mends what rounding did to this one.
"""

import functools
import math
from collections.abc import Callable, Collection
from typing import NamedTuple, Protocol, Self

import numpy as np
from scipy.linalg import blas, lapack

from slr.arrays import EPSILON, Array
from slr.engine.centring import Centring, centring_for
from slr.engine.columns import Product
from slr.engine.cross_products import (
    CrossProducts,
    cross_product_triangle,
    dropped_columns_vanish,
    triangle_from_products,
)
from slr.engine.problem import Problem
from slr.engine.reduction import Block
from slr.engine.second_pass import second_pass
from slr.engine.solution import Solution
from slr.engine.solve import confirmed, is_large
from slr.engine.triangle import orthogonal_triangle

# The linear predictor of some rows, where it does not come from coefficients.
type Guess = Callable[[slice], Array]

# Cross-products lose about 8 u k^2 (see solution.py). A step needs few digits, and a covariance
# ten.
_MOST_CONDITION_FOR_STEP = math.sqrt(1e-6 / (8 * EPSILON))
_MOST_CONDITION_FOR_COVARIANCE = math.sqrt(1e-10 / (8 * EPSILON))
# Beyond this, rounding in the weak columns reaches the errors of well-determined coefficients.
_MOST_CONDITION_IN_DOUBLES = 1e4

# With this much of each column's squared length left, the condition is not worth working out.
_SAFE_PIVOT = 1e-5


class Shape(Protocol):
    """What the iterations need of a family."""

    def linkfun(self, mu: Array) -> Array: ...

    def means_and_slopes(self, eta: Array) -> tuple[Array, Array]: ...

    def variance(self, mu: Array) -> Array: ...

    def unit_deviances(self, y: Array, mu: Array) -> Array: ...

    def is_valid(self, eta: Array, mu: Array) -> bool: ...


class Point(NamedTuple):
    """Where the model is made linear. A guess overrules the coefficients, which a step adds to."""

    coefficients: Array  # of all the shifted predictors
    guess: Guess | None = None


class Working(NamedTuple):
    """Some rows at a point."""

    deviance: float  # infinite if a mean is out of its range
    weights: Array
    residuals: Array
    targets: Array  # what the step is fitted to: the residuals, plus a guess's lead


class Reweighting:
    """`problem` has the predictors and the prior weights."""

    def __init__(
        self, problem: Problem, response: Array, offset: Array | None, shape: Shape
    ) -> None:
        self.response, self.offset, self.shape = response, offset, shape
        self.predictors = problem.columns
        self.shifts = np.append(problem.shifts(), 0.0)
        # The response only keeps a place, for the working one.
        self.problem = problem._replace(columns=problem.columns.followed_by([response]))
        self._only_block: Array | None = None
        # Once a step has needed centring, with these columns kept, the next ones start with it.
        self._centring: tuple[Centring, list[int]] | None = None
        self.place, weights = problem.place, problem.weights
        self.has_absent_rows = weights is not None and (
            self.place.is_partitioned or not weights.all()
        )

    def with_response(self, response: Array) -> Reweighting:
        problem = self.problem._replace(columns=self.predictors)
        return Reweighting(problem, response, self.offset, self.shape)

    def linear_predictor(self, coefficients: Array) -> Array:
        if self.place.is_partitioned:
            return self.place.rowwise(lambda: self.linear_predictor(coefficients))
        eta = self.moves(coefficients)
        return eta if self.offset is None else eta + self.offset

    def moves(self, change: Array) -> Array:
        """How a change in the coefficients moves each row's linear predictor."""
        _, positions, sparse = self.problem.columns.split
        if self._only_block is None or sparse:
            return self.predictors.combined(change, self.shifts)
        return np.asarray(np.append(change, 0.0)[positions] @ self._only_block)

    def unshifted(self, coefficients: Array, sign: int = 1) -> Array:
        """With a `sign` of -1, the other way."""
        result = coefficients.copy()
        result[:1] -= sign * (self.shifts[:-1] @ coefficients)
        return result

    def work_out(self, point: Point, rows: slice, y: Array, eta: Array) -> Working:
        """`eta` is that of the point's coefficients."""
        shape, weights = self.shape, self.problem.weights
        prior = None if weights is None else weights[rows]
        lead = None
        if point.guess is not None:
            guessed = point.guess(rows)
            lead, eta = guessed - eta, guessed
        if self.has_absent_rows:
            eta = np.where(prior, eta, shape.linkfun(np.array(0.5)))  # type: ignore[arg-type]
        mu, slopes = shape.means_and_slopes(eta)
        units = shape.unit_deviances(y, mu)
        deviance = float(units.sum() if prior is None else units @ prior)
        if not (math.isfinite(deviance) and shape.is_valid(eta, mu)):
            deviance = math.inf
        working = slopes / shape.variance(mu)
        working *= slopes if prior is None else slopes * prior
        residuals = y - mu
        residuals /= slopes
        return Working(
            deviance, working, residuals, residuals if lead is None else residuals + lead
        )

    def on_all_rows(self, point: Point) -> Working:
        """By a visit's very arithmetic, so that a mean which was just in range still is."""
        eta, vector = np.empty(len(self.response)), np.append(point.coefficients, 0.0)
        for rows, product in self.problem.columns.products(vector[:, None], self.shifts):
            eta[rows] = product[:, 0] if self.offset is None else product[:, 0] + self.offset[rows]
        with np.errstate(all="ignore"):
            return self.work_out(point, slice(None), self.response.astype(float, copy=False), eta)

    def least_squares_at(self, point: Point, kept: Collection[int] | None = None) -> Problem:
        """The problem with its weights and response stored, for the routes seldom taken."""
        weights, _, targets = self.place.rowwise(lambda: self.on_all_rows(point)[1:])
        columns = self.predictors.followed_by([targets])
        return self.problem._replace(columns=columns, weights=weights, kept=kept)

    def visit(self, point: Point, wants_step: bool = True) -> Visit:
        wants_step = wants_step and self._centring is None
        return self.problem.reduce_in_threads(functools.partial(Visit, self, point, wants_step))

    def values_of(self, block: Block, shifts: Array) -> Array:
        """The block's dense columns. If it is the only block, they are made just once."""
        dense = block.columns.split[0]
        if block.rows.stop - block.rows.start < dense.row_count:
            return dense.block(block.rows, shifts)
        if self._only_block is None:
            self._only_block = dense.block(block.rows, shifts)
        return self._only_block.copy()

    def change(self, visit: Visit, kept: list[int]) -> tuple[Array, float]:
        """As `step`, but only the change in the coefficients, and the fall it should bring."""
        centring = self._centring[0] if self._centring and self._centring[1] == kept else None
        if centring is None:
            products = self._products(visit)
        else:
            problem = centring.of(self.least_squares_at(visit.point))
            start = functools.partial(CrossProducts, problem.columns, centring.shifts)
            products = problem.reduce_in_threads(start).matrix()
        used = slice(len(kept)) if len(kept) == len(products) - 1 else kept
        square, pull = products[used][:, used], products[used, -1]
        upper, failed = lapack.dpotrf(square) if kept else (square, True)
        change = np.zeros(len(products) - 1)
        if not failed and (upper.diagonal() ** 2 > _SAFE_PIVOT * square.diagonal()).all():
            effects = blas.dtrsv(upper, pull, trans=1)
            change[used] = blas.dtrsv(upper, effects)
            change = change if centring is None else centring.uncentred(change)
        else:
            step = self.step(visit, kept)
            effects, change = step.effects, step.spread(step.shifted_coefficients)
        return change, float(effects @ effects)

    def _products(self, visit: Visit) -> Array:
        if visit.products is None:
            start = functools.partial(Visit, self, visit.point, True)
            visit.products = self.problem.reduce_in_threads(start).products
        assert visit.products is not None
        return visit.products.matrix()

    def rank_at(self, visit: Visit) -> list[int]:
        """The columns to keep. They are settled once, since later weights may be extreme."""
        triangle = triangle_from_products(self.problem, self._products(visit), self.shifts)
        if triangle is not None and triangle.rank == triangle.predictor_count:
            return triangle.kept
        problem = self.least_squares_at(visit.point)
        if triangle is not None and is_large(problem):
            triangle = confirmed(problem, triangle)
        elif triangle is not None and not dropped_columns_vanish(problem, triangle):
            triangle = None
        return (triangle or orthogonal_triangle(problem, self.shifts)).kept

    def step(self, visit: Visit, kept: list[int]) -> Solution:
        """The step from a visit's point, with all that follows from its factor."""
        problem = self.problem._replace(kept=frozenset(kept))
        triangle = triangle_from_products(problem, self._products(visit), self.shifts)
        solution = None if triangle is None else Solution(triangle, 0)
        return self._trusted(solution, visit.point, kept, _MOST_CONDITION_FOR_STEP)

    def for_covariance(self, solution: Solution, point: Point) -> Solution:
        kept = solution.triangle.kept
        return self._trusted(solution, point, kept, _MOST_CONDITION_FOR_COVARIANCE)

    def _trusted(
        self, solution: Solution | None, point: Point, kept: list[int], most: float
    ) -> Solution:
        if solution is not None and _is_within(solution, most):
            return solution
        problem, found = self.least_squares_at(point, frozenset(kept)), None
        if solution is not None and problem.columns.split[2]:  # these spare making the dummies
            if is_large(problem):
                found = self._by_centring(problem, solution, most) or _corrected(
                    problem, solution, most
                )
            elif solution.unit.diagonal().all():
                found = _corrected(problem, solution, most)
        return found or Solution(orthogonal_triangle(problem, self.shifts), 0)

    def _by_centring(self, problem: Problem, solution: Solution, most: float) -> Solution | None:
        if (centring := centring_for(problem, solution.triangle)) is None:
            return None
        if (triangle := cross_product_triangle(centring.of(problem), centring.shifts)) is None:
            return None
        first = Solution(triangle, 0)
        centred = (
            first if _is_within(first, most) else _corrected(centring.of(problem), first, most)
        )
        mapped = centring.solutions_from(problem, [centred] if centred else [])
        if not mapped:
            return None
        self._centring = centring, triangle.kept
        return mapped[0]


def _is_within(solution: Solution, most: float) -> bool:
    return bool(solution.unit.diagonal().all()) and solution.condition <= most


def _corrected(problem: Problem, solution: Solution, most: float) -> Solution | None:
    if (correction := second_pass(problem, solution.triangle)) is None:
        return None
    solution = Solution(correction.triangle, 0)
    wants_all_digits = most <= _MOST_CONDITION_FOR_COVARIANCE and is_large(problem)
    if wants_all_digits and solution.condition > _MOST_CONDITION_IN_DOUBLES:
        exact = second_pass(problem, solution.triangle, is_exact=True)
        return exact.sharp_solution(0) if exact else solution
    return solution


class Visit:
    """The reduction for one point: its deviance and, if wanted, the cross-products for a step."""

    def __init__(self, model: Reweighting, point: Point, wants_step: bool) -> None:
        columns = model.problem.columns
        self.model, self.point, self.deviance = model, point, 0.0
        self.product = Product(columns, np.append(point.coefficients, 0.0)[:, None], model.shifts)
        self.products = CrossProducts(columns, model.shifts) if wants_step else None
        self.width = self.product.width

    def __getstate__(self) -> dict[str, object]:
        """Only the sums come back from a partition."""
        return {"deviance": self.deviance, "products": self.products}

    def add(self, block: Block) -> None:
        columns, rows, offset = block.columns, block.rows, self.model.offset
        values = self.model.values_of(block, self.product.dense_shifts)
        eta = self.product.on_made(columns, rows, values)[:, 0]
        if offset is not None:
            eta += offset[rows]
        working = self.model.work_out(self.point, rows, values[-1], eta)
        self.deviance += working.deviance
        if self.products is not None:
            values[-1] = working.targets
            self.products.add_made(Block(columns, rows, working.weights), values)

    def merge(self, other: Self) -> None:
        self.deviance += other.deviance
        if self.products is not None and other.products is not None:
            self.products.merge(other.products)
