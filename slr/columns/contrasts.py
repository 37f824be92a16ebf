"""Contrast matrices: patsy's, under R's names."""

import functools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
import scipy

from slr.arrays import Array
from slr.columns.coercion import as_numbers
from slr.columns.convert import to_value
from slr.columns.values import Factor, Matrix
from slr.errors import SlrError, listing
from slr.printing.cells import label_texts
from slr.printing.values import position_labels
from slr.results.containers import Table
from slr.results.pairing import is_default_numbering
from slr.settings import Room, checked_size, settings

if TYPE_CHECKING:
    import patsy

SCHEMES = ("contr.treatment", "contr.sum", "contr.helmert", "contr.poly", "contr.SAS")


class Contrast(NamedTuple):
    matrix: Array  # levels x columns
    names: Sequence[str]  # empty if the columns are just numbered

    @property
    def suffixes(self) -> Sequence[str]:
        return self.names or [str(j + 1) for j in range(self.matrix.shape[1])]


class Choice(NamedTuple):
    """What C() asks for."""

    scheme: object
    how_many: int | None = None
    base: int = 1


def scheme_name(given: object) -> str | None:
    """R's name for a scheme that is given as text or as one of the contr_* functions."""
    name = given if isinstance(given, str) else getattr(given, "__name__", "")
    dotted = "contr." + name.replace("contr_", "").replace("contr.", "")
    return (
        dotted
        if dotted in SCHEMES and (isinstance(given, str) or name.startswith("contr_"))
        else None
    )


@functools.lru_cache(maxsize=16)
def _scheme_matrix(scheme: str, count: int, base: int) -> Array:
    import patsy

    if scheme == "contr.poly":
        matrix = _orthogonal_polynomials(count)
    else:
        coder = {"contr.sum": patsy.Sum, "contr.helmert": patsy.Helmert}.get(scheme)
        coding = coder() if coder else patsy.Treatment(base - 1)
        matrix = coding.code_without_intercept([str(i) for i in range(count)]).matrix
    matrix.flags.writeable = False
    return matrix


def _orthogonal_polynomials(count: int) -> Array:
    """The discrete Chebyshev polynomials, by their recurrence in whole numbers, so exactly.

    patsy's come from a QR of raw powers, which has lost every digit by 40 levels.
    """
    if count > 95:
        raise SlrError(
            f"Polynomial contrasts take at most 95 levels, not {count}. Make the factor unordered."
        )
    points = range(1 - count, count, 2)
    before, current, columns = [1] * count, list(points), []
    for k in range(1, count):
        total = sum(value * value for value in current)
        columns.append([math.sqrt(v * v / total) * (-1 if v < 0 else 1) for v in current])
        following = [
            ((2 * k + 1) * x * now - k * (count * count - k * k) * then) // (k + 1)
            for x, now, then in zip(points, current, before)
        ]
        before, current = current, following
    return np.array(columns).T


def polynomials_at(scores: Array) -> Array:
    """Orthonormal polynomials in unevenly spaced scores, without the constant.

    Each is the last one times the scores, less its part along the others: raw powers lose digits.
    """
    count, centred = len(scores), scores - scores.mean()
    centred /= np.abs(centred).max()
    columns = np.full((count, count), count**-0.5)
    for k in range(1, count):
        column, earlier = centred * columns[:, k - 1], columns[:, :k]
        for _ in range(2):  # the second pass removes what rounding left
            column -= earlier @ (column @ earlier)
        columns[:, k] = column / np.linalg.norm(column)
    return columns[:, 1:]


def _named_contrast(scheme: str, levels: Sequence[str], base: int = 1) -> Contrast:
    count = len(levels)
    base = count if scheme == "contr.SAS" else base
    if count < 2:
        raise SlrError(f"Contrasts need two levels or more, not {count}.")
    checked_size("values", count, count - 1, room=Room.TABLE)
    if not 1 <= base <= count:
        raise SlrError(f"base must lie between 1 and {count}, not {base}.")
    names: list[str] = []
    if scheme == "contr.poly":
        names = [".L", ".Q", ".C", *(f"^{k}" for k in range(4, count))][: count - 1]
    elif scheme in ("contr.treatment", "contr.SAS"):
        names = [*levels[: base - 1], *levels[base:]]
    # Only small matrices are worth keeping.
    build = _scheme_matrix if count <= 1000 else _scheme_matrix.__wrapped__
    return Contrast(build(scheme, count, base), names)


def default_scheme(factor: Factor) -> str:
    unordered, ordered = settings.contrasts
    return ordered if factor.kind == "ordered" else unordered


def contrast_for(factor: Factor, given: object) -> Contrast:
    """`given` is a scheme or its name, a matrix, a function of the level count, or patsy's own."""
    levels = factor.levels
    scheme, how_many, base = given if isinstance(given, Choice) else Choice(given)
    scheme = default_scheme(factor) if scheme is None else scheme
    if base != 1 and scheme_name(scheme) != "contr.treatment":
        raise SlrError("Only contr.treatment has a base.")
    if name := scheme_name(scheme):
        contrast = _named_contrast(name, levels, base)
    elif isinstance(scheme, str):
        raise SlrError(f"'{scheme}' is not one of the contrasts {listing(SCHEMES)}.")
    elif hasattr(scheme, "code_without_intercept") or hasattr(scheme, "column_suffixes"):
        contrast = _patsy_contrast(scheme, levels)
    else:
        matrix = scheme(len(levels)) if callable(scheme) else _in_level_order(scheme, levels)
        contrast = _own_contrast(matrix, len(levels), how_many)
    if how_many is None:
        return contrast
    return Contrast(contrast.matrix[:, :how_many], contrast.names[:how_many])


def _patsy_contrast(scheme: patsy.Treatment, levels: Sequence[str]) -> Contrast:
    """From any of patsy's codings, its class, or a matrix that one has made."""
    coding = scheme() if isinstance(scheme, type) else scheme
    coded = coding if hasattr(coding, "matrix") else coding.code_without_intercept(list(levels))
    return Contrast(np.array(coded.matrix, dtype=float), coded.column_suffixes)


def _in_level_order(matrix: object, levels: Sequence[str]) -> object:
    """Rows that are labelled with the levels go by those labels."""
    if isinstance(matrix, pd.Series | pd.DataFrame) and not is_default_numbering(matrix.index):
        rows = label_texts(matrix.index)
        if sorted(rows) == sorted(levels) and rows != label_texts(range(1, len(rows) + 1)):
            return matrix.iloc[[rows.index(level) for level in levels]]
    return matrix


def _own_contrast(given: object, count: int, how_many: int | None) -> Contrast:
    """Too few columns are completed with orthogonal ones, as in R."""
    value = to_value(given)
    matrix = np.array(as_numbers(value).T, ndmin=2).T
    names = list(value.names) if isinstance(value, Matrix) else []
    if names == position_labels(len(names), axis=1) or names == [str(j) for j in range(len(names))]:
        names = []
    if len(matrix) != count or not np.isfinite(matrix).all():
        raise SlrError(
            f"The contrast matrix needs a row of numbers for each of the {count} levels."
        )
    width = matrix.shape[1]
    if width >= (how_many or count - 1):
        return Contrast(matrix[:, : how_many or count - 1], names[: how_many or count - 1])
    spanned = np.column_stack([np.ones(count), matrix])
    if np.linalg.matrix_rank(spanned) <= width:
        raise SlrError(
            "The columns of the contrast matrix depend on each other or on the constant."
        )
    rest = scipy.linalg.qr(spanned)[0][:, width + 1 :]
    return Contrast(np.hstack([matrix, rest]), names and [*names, *[""] * rest.shape[1]])


def contrast_table(contrast: Contrast, rows: Sequence[str]) -> Table:
    count, width = contrast.matrix.shape
    columns = list(contrast.names) or position_labels(width, axis=1)
    return Table(contrast.matrix, list(rows) or position_labels(count, axis=0), columns, copy=True)
