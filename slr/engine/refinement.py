"""Iterative refinement, for the fits whose error estimate calls for it.

The residuals and their products with the columns are taken in extra precision, and the factor at
hand turns them into a correction. If the factor itself is short of digits, it is mended first.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import lapack

from slr.arrays import EPSILON, Array
from slr.engine.precision import (
    Pair,
    accurate_matmul,
    exact_dot,
    exact_product,
    exact_sum,
    power_of_two_above,
)
from slr.engine.problem import Problem
from slr.engine.reduction import Block
from slr.engine.solution import Solution
from slr.engine.triangle import correction
from slr.linear_algebra import matmul

_MOST_STEPS = 4
# Beneath this share of the data, even the extra precision holds only noise.
_NOISE = 2.0**-85


class _Scaled(NamedTuple):
    used: list[int]
    scales: Array
    shifts: Array

    def of(self, block: Block) -> Pair:
        """The used columns, scaled and shifted without any rounding."""
        values = block.columns.block(block.rows)[self.used] / self.scales[:, None]
        return exact_sum(values, -self.shifts[:, None])


class _Gradient:
    """X'Wr, as a high and a low part, and r'Wr for the residuals r of an estimate."""

    def __init__(self, scaled: _Scaled, estimate: Array, estimate_low: Array) -> None:
        self.scaled, self.width = scaled, max(scaled.used) + 1
        self.mix = np.append(-estimate, 1.0)[:, None]
        self.mix_low = np.append(-estimate_low, 0.0)[:, None]
        self.high, self.low, self.squares = np.zeros_like(self.mix), np.zeros_like(self.mix), 0.0

    def add(self, block: Block) -> None:
        high, low = self.scaled.of(block)
        r, r_low = accurate_matmul(high.T, self.mix)
        r, r_low = exact_sum(r, r_low + matmul(low.T, self.mix) + matmul(high.T, self.mix_low))
        pull, pull_low = r, r_low
        if block.weights is not None:
            pull, pull_low = exact_product(block.weights[:, None], r)
            pull_low += block.weights[:, None] * r_low
        part, part_low = accurate_matmul(high, pull)
        part_low = part_low + matmul(high, pull_low) + matmul(low, pull)
        self._take(part, part_low, float((pull * r).sum()))

    def merge(self, other: Self) -> None:
        self._take(other.high, other.low, other.squares)

    def _take(self, high: Array, low: Array, squares: float) -> None:
        self.high, carry = exact_sum(self.high, high)
        self.low += carry + low
        self.squares += squares


class _Refinement:
    """Works on the kept columns and the response, each scaled exactly to about unit length."""

    def __init__(self, problem: Problem, solution: Solution) -> None:
        self.problem, self.solution = problem, solution
        triangle = solution.triangle
        used = [*triangle.kept, solution.response_column]
        self.scales = power_of_two_above(triangle.lengths[used])
        self.shifts = triangle.shifts[used] / self.scales
        self.scaled = _Scaled(used, self.scales, self.shifts)
        self.rescaling = (self.scales[:-1] / solution.lengths)[:, None]
        self.inverse = solution.unit_inverse * self.rescaling

    def mend_inverse(self) -> None:
        """X times the inverse factor should be orthonormal. Factor what it really is."""
        scaled, inverse = self.scaled, self.inverse

        def basis(block: Block) -> Array:
            high, low = scaled.of(block)
            product = accurate_matmul(high[:-1].T, inverse)[0] + matmul(low[:-1].T, inverse)
            return block.weighted(product.T)

        if (upper := correction(self.problem, basis, self.problem.columns.width)) is not None:
            self.inverse = matmul(inverse, lapack.dtrtri(upper)[0])
            self.solution.set_inverse(self.inverse / self.rescaling)

    def run(self) -> None:
        solution = self.solution
        if solution.condition * EPSILON > 1e-13:
            self.mend_inverse()
        units = self.scales[-1] / self.scales[:-1]
        estimate = solution.shifted_coefficients / units
        estimate_low = np.zeros_like(estimate)
        sensitivity = solution.error_scales * self.scales[:-1]
        for _ in range(_MOST_STEPS):
            sums = self.problem.reduce(_Gradient(self.scaled, estimate, estimate_low))
            gradient, squares = (sums.high + sums.low)[:-1, 0], sums.squares
            effects = gradient @ self.inverse
            estimate, estimate_low = exact_sum(estimate, estimate_low + self.inverse @ effects)
            gained = float(effects @ effects)
            coefficients = self.unshifted(estimate, estimate_low)
            remaining = 10 * EPSILON * solution.condition * gained**0.5 * sensitivity
            converged = gained <= squares / 2 and (remaining <= 1e-14 * np.abs(coefficients)).all()
            if converged or gained**0.5 <= _NOISE:
                break
        noise = _NOISE * solution.condition * solution.magnitude / self.scales[-1]
        residual_length = max(squares - gained, 0.0) ** 0.5
        solution.shifted_coefficients = estimate * units
        solution.coefficients = np.where(
            np.abs(coefficients) > noise * sensitivity, coefficients * units, 0.0
        )
        solution.residual_length = (
            residual_length * float(self.scales[-1]) if residual_length > noise else 0.0
        )

    def unshifted(self, estimate: Array, estimate_low: Array) -> Array:
        coefficients = estimate.copy()
        if self.problem.intercept:
            multipliers = np.append(1.0, -self.shifts[1:] * self.scales[0])
            high, low = np.append(estimate, -1.0), np.append(estimate_low, 0.0)
            coefficients[0] = exact_dot(multipliers, high, low)
        return coefficients


def refine(problem: Problem, solution: Solution) -> None:
    if solution.triangle.rank:
        _Refinement(problem, solution).run()
