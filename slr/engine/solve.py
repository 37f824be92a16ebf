"""The choice of route: cross-products where ten digits survive them, else the orthogonal one."""

import numpy as np

from slr.arrays import Array
from slr.engine.centring import centring_for
from slr.engine.cross_products import cross_product_triangle, dropped_columns_vanish
from slr.engine.problem import Problem
from slr.engine.refinement import refine
from slr.engine.second_pass import second_pass, with_true_rank
from slr.engine.solution import LENIENT_FLOOR, Solution
from slr.engine.triangle import Triangle, orthogonal_triangle

# Up to this many numbers, a QR is no slower than cross-products.
_SMALL = 20_000
# Below this many, with no large factor, a QR is so quick that it is taken to give even a
# coefficient far smaller than its standard error its own digits.
_CHEAP = 500_000
# From this many, a slower route costs seconds, so it is taken only to save ten digits.
_HUGE = 20_000_000
# The estimates in solution.py take rounding errors to cancel in part, so that k of them add up to
# the root of k. Where rows repeat they add up to k. This margin covers runs of 64 such rows.
_REPEATED_ROWS = 8
# With less than this left of some column, ten digits cannot survive squaring.
_TOO_WEAK = 1e-3


def is_large(problem: Problem) -> bool:
    return _size(problem) > _SMALL and problem.columns.row_count > problem.columns.width


def solve(problem: Problem) -> list[Solution]:
    """A solution for each response, all from one factor."""
    with np.errstate(all="ignore"):
        if not is_large(problem):
            return solve_orthogonally(problem)
        solutions = problem.sharing_cores(lambda: solve_by_cross_products(problem))
        return solutions or solve_orthogonally(problem)


def solve_by_cross_products(problem: Problem) -> list[Solution]:
    """No solutions, if this route cannot be trusted with the problem."""
    return _from_cross_products(problem, problem.shifts())


def _from_cross_products(problem: Problem, shifts: Array) -> list[Solution]:
    first = cross_product_triangle(problem, shifts)
    if first is None:
        return []
    rows, is_plainly_weak = problem.columns.row_count, first.least_share() < _TOO_WEAK
    solutions = [] if is_plainly_weak else _solutions(problem, first)
    margin = 1 if _size(problem) > _HUGE else _REPEATED_ROWS
    is_cheap = _size(problem) < _CHEAP and not problem.columns.split[2]
    floor = LENIENT_FLOOR._replace(at_most=1e4) if is_cheap else LENIENT_FLOOR
    survives = all(solution.survives_squaring(rows, margin, floor) for solution in solutions)
    if solutions and survives and dropped_columns_vanish(problem, first):
        return solutions
    if not problem.centres and (centring := centring_for(problem, first)):
        centred = _from_cross_products(centring.of(problem), centring.shifts)
        if mapped := centring.solutions_from(problem, centred):
            return mapped
    if (triangle := with_true_rank(problem, first)) is None:
        return []
    if triangle is not first or not solutions:
        solutions = _solutions(problem, triangle)
    floor = LENIENT_FLOOR._replace(at_most=10) if is_cheap else LENIENT_FLOOR
    is_exact = not all(solution.has_digits(rows, 10, floor) for solution in solutions)
    if (is_exact and is_cheap) or (correction := second_pass(problem, triangle, is_exact)) is None:
        return []
    if is_exact:
        return [correction.sharp_solution(j) for j in range(len(solutions))]
    return _solutions(problem, correction.triangle)


def solve_orthogonally(problem: Problem) -> list[Solution]:
    solutions = _solutions(problem, orthogonal_triangle(problem, problem.shifts()))
    digits = 10 if _size(problem) > _HUGE else 12
    for solution in solutions:
        if not solution.has_digits(problem.columns.row_count, digits):
            refine(problem, solution)
    return solutions


def _size(problem: Problem) -> int:
    return problem.columns.row_count * problem.columns.width


def _solutions(problem: Problem, triangle: Triangle) -> list[Solution]:
    return [Solution(triangle, j) for j in range(problem.columns.width - problem.predictor_count)]


def rough_triangle(problem: Problem) -> Triangle:
    """The factor by the quickest route, for when a few digits will do."""
    with np.errstate(all="ignore"):
        shifts = problem.shifts()
        first = cross_product_triangle(problem, shifts)
        return (first and confirmed(problem, first)) or orthogonal_triangle(problem, shifts)


def confirmed(problem: Problem, first: Triangle) -> Triangle | None:
    """As `with_true_rank`, but slopes for each level are centred if their rank is in doubt."""
    if dropped_columns_vanish(problem, first):
        return first
    if centring := centring_for(problem, first):
        triangle = cross_product_triangle(centring.of(problem), centring.shifts)
        triangle = triangle and with_true_rank(centring.of(problem), triangle)
        if mapped := triangle and centring.triangle_from(problem, triangle):
            return mapped
    return with_true_rank(problem, first)
