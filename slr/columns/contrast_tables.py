"""Contrast matrices as tables, for use outside formulas."""

import numpy as np

from slr.arguments import r_arguments
from slr.columns.coercion import as_numbers, labels_of, one_integer
from slr.columns.contrasts import _named_contrast, contrast_for, contrast_table, polynomials_at
from slr.columns.convert import ColumnLike, to_value
from slr.columns.values import Factor
from slr.errors import SlrError
from slr.printing.cells import label_texts
from slr.results.containers import Table
from slr.settings import Room, checked_size


def _scheme_table(scheme: str, n: ColumnLike, base: int = 1) -> Table:
    is_count = isinstance(n, int | float | np.number)
    given = range(1, one_integer(to_value(n), "n", 0) + 1) if is_count else to_value(n)
    checked_size("values", len(given), len(given), room=Room.WORKED)
    levels = label_texts(given) if isinstance(given, range) else labels_of(given)
    return contrast_table(
        _named_contrast(scheme, levels, base), [] if scheme == "contr.poly" else levels
    )


@r_arguments
def contr_treatment(n: ColumnLike, base: int = 1) -> Table:
    """Each level against the baseline. `n` is the number of levels, or their names.

    >>> contr_treatment(["a", "b", "c"], base=2)
      a c
    a 1 0
    b 0 0
    c 0 1
    """
    return _scheme_table("contr.treatment", n, base)


@r_arguments
def contr_SAS(n: ColumnLike) -> Table:
    """Each level against the last.

    >>> contr_SAS(2)
      1
    1 1
    2 0
    """
    return _scheme_table("contr.SAS", n)


@r_arguments
def contr_sum(n: ColumnLike) -> Table:
    """Each level but the last against the mean of the levels.

    >>> contr_sum(2)
      [,1]
    1    1
    2   -1
    """
    return _scheme_table("contr.sum", n)


@r_arguments
def contr_helmert(n: ColumnLike) -> Table:
    """Each level against the mean of those before it.

    >>> contr_helmert(3)
      [,1] [,2]
    1   -1   -1
    2    1   -1
    3    0    2
    """
    return _scheme_table("contr.helmert", n)


@r_arguments
def contr_poly(n: ColumnLike, scores: ColumnLike | None = None) -> Table:
    """Linear, quadratic and higher trends over the levels, at `scores` or else evenly spaced.

    >>> contr_poly(2)
                 .L
    [1,] -0.7071068
    [2,]  0.7071068
    """
    even = _scheme_table("contr.poly", n)
    if scores is None:
        return even
    points = np.asarray(as_numbers(to_value(scores)), dtype=float)
    if points.shape != (len(even),) or not np.isfinite(points).all():
        raise SlrError(f"scores needs a number for each of the {len(even)} levels.")
    if len(np.unique(points)) < len(points):
        raise SlrError("Two levels have the same score. Merge them, or give each its own.")
    return Table(polynomials_at(points), even.index, even.columns)


@r_arguments
def contrasts(x: ColumnLike) -> Table:
    """How a model codes this factor by default.

    >>> contrasts(data("ToothGrowth")["supp"])
       VC
    OJ  0
    VC  1
    """
    value = to_value(x)
    if not isinstance(value, Factor):
        raise SlrError("contrasts() needs a factor, not numbers. Use factor() first.")
    contrast = contrast_for(value, None)
    return contrast_table(contrast, [] if value.kind == "ordered" else value.levels)
