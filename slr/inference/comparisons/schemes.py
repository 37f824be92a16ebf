"""The usual sets of contrasts among some levels."""

import math
from collections.abc import Sequence
from fractions import Fraction
from numbers import Real
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from slr.arrays import Array
from slr.errors import SlrError, listing
from slr.inference.comparisons.functions import check_size
from slr.printing.cells import label_texts
from slr.results.pairing import is_default_numbering

_DEGREES = ("linear", "quadratic", "cubic", "quartic", "degree 5", "degree 6")


class Contrasts(NamedTuple):
    names: list[str]
    weights: scipy.sparse.csr_array  # a row for each contrast, and a column for each level


def from_rows(names: Sequence[str], rows: Array) -> Contrasts:
    return Contrasts(list(names), scipy.sparse.csr_array(rows))


def given_row(title: str, given: object, names: Sequence[str]) -> Array:
    """A user's number for each of `names`. If they are labelled with those, in any order."""
    row = np.ravel(np.array(given, dtype=object))
    is_number = [isinstance(one, Real | np.bool_) and math.isfinite(one) for one in row]
    if len(row) != len(names) or not all(is_number):
        raise SlrError(f"'{title}' needs {len(names)} numbers, for {listing(names)}.")
    if isinstance(given, pd.Series) and not is_default_numbering(given.index):
        places = {label: i for i, label in enumerate(label_texts(given.index))}
        if places.keys() == {*names} and len(places) == len(names):
            row = row[[places[name] for name in names]]
        elif any(places.get(name, i) != i for i, name in enumerate(names)):
            raise SlrError(
                f"'{title}' is labelled {listing(places)}, which only partly matches"
                f" {listing(names)}. Correct the labels, or give a plain list."
            )
    return row.astype(float)


def differences(levels: Sequence[str], plus: Array, minus: Array) -> Contrasts:
    names = [f"{levels[a]} - {levels[b]}" for a, b in zip(plus.tolist(), minus.tolist())]
    identity = scipy.sparse.eye_array(len(levels), format="csr")
    return Contrasts(names, identity[plus] - identity[minus])


def all_pairs(count: int) -> tuple[Array, Array]:
    """The earlier and the later level of each."""
    check_size(count * (count - 1) // 2, count, "pairs")
    earlier, later = np.triu_indices(count, 1)
    return earlier, later


def against(count: int, control: int) -> tuple[Array, Array]:
    return np.delete(np.arange(count), control), np.full(count - 1, control)


def successive(count: int) -> tuple[Array, Array]:
    return np.arange(1, count), np.arange(count - 1)


def from_mean(sizes: Array) -> Array:
    """Each level less the mean of all, which count by their `sizes`."""
    return np.asarray(np.eye(len(sizes)) - sizes / sizes.sum())


def from_others(sizes: Array) -> Array:
    return np.asarray(from_mean(sizes) / (1 - sizes / sizes.sum())[:, None])


def change_points(sizes: Array) -> Array:
    """The mean of the levels after each gap, less that of those before it."""
    after = np.triu(np.ones((len(sizes) - 1, len(sizes))), 1) * sizes
    before = sizes - after
    return np.asarray(after / after.sum(axis=1)[:, None] - before / before.sum(axis=1)[:, None])


def polynomials(count: int, degree: int | None) -> Contrasts:
    """Orthogonal polynomials in evenly spaced levels, as the smallest whole numbers."""
    if degree is not None and not (isinstance(degree, int) and degree > 0):
        raise SlrError(f"max_degree must be a positive whole number, not {degree!r}.")
    centred = np.array([Fraction(2 * i + 1 - count, 2) for i in range(count)])
    earlier, latest, names, rows = 0 * centred, 0 * centred + 1, [], []
    for k in range(min(degree or len(_DEGREES), count - 1)):
        # The three-term recurrence of the discrete Chebyshev polynomials.
        step = Fraction(k * k * (count * count - k * k), 4 * (4 * k * k - 1))
        earlier, latest = latest, centred * latest - step * earlier
        whole = [int(value) for value in latest * math.lcm(*(v.denominator for v in latest))]
        rows.append(np.array(whole, dtype=float) / math.gcd(*whole))
        names.append(_DEGREES[k] if k < len(_DEGREES) else f"degree {k + 1}")
    return from_rows(names, np.array(rows))
