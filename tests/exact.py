"""Least squares in rational arithmetic: the reference for accuracy."""

import math
from fractions import Fraction

import numpy as np


def _whole_numbers(column):
    """A column as whole numbers over one denominator, which keeps long sums quick."""
    ratios = [float(value).as_integer_ratio() for value in column]
    denominator = max(bottom for _, bottom in ratios)
    return [top * (denominator // bottom) for top, bottom in ratios], denominator


def _root(value):
    """A square root that works beyond the range of a double's square."""
    if not value:
        return 0.0
    half = (value.numerator.bit_length() - value.denominator.bit_length()) // 2
    return math.ldexp(math.sqrt(value / Fraction(4) ** half), half)


def exact_fit(columns, y, weights=None):
    """The coefficients, their standard errors and sigma, each rounded only at the end."""
    scaled = [_whole_numbers(column) for column in (*columns, y)]
    w, w_denominator = _whole_numbers(np.ones(len(y)) if weights is None else weights)
    weighted = [([a * b for a, b in zip(w, c)], bottom * w_denominator) for c, bottom in scaled]
    products = [
        [Fraction(sum(map(int.__mul__, a, b)), a_bottom * b_bottom) for b, b_bottom in scaled]
        for a, a_bottom in weighted
    ]
    p = len(columns)
    rows = [[*products[i], *(Fraction(i == j) for j in range(p))] for i in range(p)]
    for i in range(p):
        rows[i] = [value / rows[i][i] for value in rows[i]]
        for k in set(range(p)) - {i}:
            rows[k] = [a - rows[k][i] * b for a, b in zip(rows[k], rows[i])]
    coefficients = [row[p] for row in rows]
    rss = products[p][p] - sum(b * c for b, c in zip(coefficients, products[p]))
    variance = rss / (sum(map(bool, w)) - p)
    errors = [_root(variance * rows[i][p + 1 + i]) for i in range(p)]
    return np.array(list(map(float, coefficients))), np.array(errors), _root(variance)
