"""Arithmetic in about twice double precision, from plain doubles, so it is the same everywhere.

A result is a pair (high, low) whose exact sum is the value.
"""

import math

import numpy as np

from slr.arrays import Array
from slr.linear_algebra import matmul

type Pair = tuple[Array, Array]


def exact_sum(a: Array, b: Array) -> Pair:
    """Knuth's two-sum."""
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


def _halves(a: Array) -> Pair:
    stretched = a * (2.0**27 + 1)
    high = stretched - (stretched - a)
    return high, a - high


def exact_product(a: Array, b: Array) -> Pair:
    """Dekker's two-product."""
    product = a * b
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    return product, (a_high * b_high - product + a_high * b_low + a_low * b_high) + a_low * b_low


def exact_dot(multipliers: Array, high: Array, low: Array) -> float:
    """Rounded only at the end. An intercept, as a small difference of large numbers, needs that."""
    return math.fsum([*np.concatenate(exact_product(multipliers, high)), multipliers @ low])


def power_of_two_above(values: Array | float) -> Array:
    powers: Array = np.ldexp(1.0, np.frexp(values)[1])
    return powers


def _slices(matrix: Array, largest: Array | float, bits: int) -> tuple[Array, Array, Array]:
    """Three parts that sum to `matrix`; the first two are short whole numbers of their grid."""
    anchor = 1.5 * power_of_two_above(largest) * 2.0 ** (52 - bits)
    first = (matrix + anchor) - anchor
    rest = matrix - first
    anchor = anchor * 2.0**-bits
    second = (rest + anchor) - anchor
    rest -= second
    return first, second, rest


def accurate_matmul(left: Array, right: Array) -> Pair:
    """`left @ right`, where the entries of `left` are of like scale.

    As Ozaki and others showed, slices with few enough bits multiply and add without any rounding,
    so BLAS can do the work.
    """
    bits = (52 - len(right).bit_length()) // 2
    a1, a2, a3 = _slices(left, max(left.max(initial=0), -left.min(initial=0)), bits)
    b1, b2, b3 = _slices(right, np.abs(right).max(axis=0, initial=0), bits)
    high, low = exact_sum(matmul(a1, b1), matmul(a1, b2) + matmul(a2, b1))
    return exact_sum(high, low + matmul(a1, b3) + matmul(a2, b2 + b3) + matmul(a3, right))
