"""Pearson's chi-squared tests: of independence in a table, and of goodness of fit."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import scipy

from slr.arguments import r_arguments
from slr.arrays import Array, shape_of
from slr.columns.coercion import as_factor
from slr.columns.convert import ColumnLike, to_value
from slr.columns.source import Data, Source, is_frame
from slr.errors import SlrError, refuse_given, warn
from slr.results.containers import Table, Vector, has_names
from slr.results.cross_tables import Counts, CrossTable, HeadedMatrix
from slr.results.htest import TestResult
from slr.results.pairing import check_paired
from slr.results.values import Values, unnamed
from slr.settings import checked_size
from slr.stats.moments import numbers_of
from slr.syntax.caller import written_as

type Cells = Table | Vector | Values


class ChiSquaredTest(TestResult):
    """A test with the counts, and how far each is from what was expected."""

    observed: Cells
    expected: Cells
    residuals: Cells
    stdres: Cells


@r_arguments
def chisq_test(
    x: ColumnLike | Data,
    y: ColumnLike | None = None,
    correct: bool = True,
    p: ColumnLike | None = None,
    rescale_p: bool = False,
) -> ChiSquaredTest:
    """A test of independence in a table or of two factors, or that counts have the shares `p`.

    `correct` applies Yates' correction, which is only for a table of 2 by 2.

    >>> show(chisq_test([20, 30, 50], p=[0.25, 0.25, 0.5]).p_value)
    [1] 0.3678794
    """
    names = written_as(x=x, y=y)
    given = x if y is None else _crossed(x, y, names)
    if is_frame(given) and not isinstance(given, pd.DataFrame):
        given = Source(given).frame()
    if isinstance(given, pd.Series) and given.index.nlevels > 1:
        raise SlrError("These counts are by several factors. Make a table of them with .unstack().")
    if isinstance(given, pd.DataFrame) and all(
        axis[-1:].tolist() == ["All"] for axis in given.axes
    ):
        raise SlrError("The row and the column 'All' are totals. Leave them out.")
    observed = _counts(given)
    correction, method = 0.0, "Pearson's Chi-squared test"
    if observed.ndim == 2:
        refuse_given("it goes with one row of counts", p=p, rescale_p=rescale_p or None)
        rows, columns = observed.sum(1, keepdims=True), observed.sum(0, keepdims=True)
        if not (rows.all() and columns.all()):
            raise SlrError("A row or column of the table has no counts. Leave it out.")
        total, df = observed.sum(), (rows.size - 1) * (columns.size - 1)
        expected = rows * columns / total
        variances = expected * (1 - rows / total) * (1 - columns / total)
        if correct and df == 1 and (correction := min(0.5, abs(observed - expected).min())):
            method += " with Yates' continuity correction"
    else:
        check_paired(x=x, p=p)
        shares, df = _shares(p, len(observed), rescale_p), len(observed) - 1
        expected = observed.sum() * shares
        variances, method = expected * (1 - shares), "Chi-squared test for given probabilities"
    if expected.min() < 5:
        warn(
            "Chi-squared approximation may be incorrect: an expected count is"
            f" {expected.min():.3g}, which is below 5."
        )
    gaps = observed - expected
    statistic = float(((abs(gaps) - correction) ** 2 / expected).sum())
    as_given, as_plain = _layouts(given, observed.ndim)
    is_whole = (observed == np.rint(observed)).all() and observed.max() < 2**31
    is_table = isinstance(given, Counts | CrossTable)
    return ChiSquaredTest(
        {
            "statistic": {"X-squared": statistic},
            "parameter": {"df": df},
            "p.value": float(scipy.special.chdtrc(df, statistic)),
            "method": method,
            "data.name": " and ".join(names),
            "observed": as_given(observed.astype(int) if is_table and is_whole else observed),
            "expected": as_plain(expected),
            "residuals": as_given(gaps / np.sqrt(expected)),
            "stdres": as_given(gaps / np.sqrt(variances)),
        }
    )


def _crossed(x: object, y: object, names: list[str]) -> CrossTable:
    if is_frame(x) or len(shape_of(x)) > 1:
        raise SlrError("y= has no effect here: x is already a table.")
    check_paired(x=x, y=y)
    factors = [as_factor(to_value(one)) for one in (x, y)]
    first, second = (factor.codes for factor in factors)
    if len(first) != len(second):
        raise SlrError(
            f"x has {len(first)} values and y has {len(second)}. They must be two factors of the"
            " same rows. For the shares that counts should have, write p=."
        )
    is_complete = (first >= 0) & (second >= 0)
    axes, places = [], []
    for factor, name in zip(factors, names):
        used, place = np.unique(factor.codes[is_complete], return_inverse=True)
        if len(used) < 2:
            raise SlrError(f"'{name}' must have at least two levels.")
        heading = name if len(name) <= 30 else ""  # as R does
        axes.append(pd.Index([factor.levels[code] for code in used], dtype=object, name=heading))
        places.append(place)
    checked_size("cells", *map(len, axes))
    cells = np.zeros([len(axis) for axis in axes], dtype=np.int64)
    np.add.at(cells, tuple(places), 1)
    return CrossTable(cells, *axes)


def _counts(x: object) -> Array:
    """A matrix, or a vector if there is only one row or column."""
    if isinstance(x, pd.DataFrame):
        counts = np.array([numbers_of(column, str(name)) for name, column in x.items()]).T
    else:
        counts = numbers_of(x).reshape(shape_of(x) or -1, order="F").copy()
    if not (np.isfinite(counts) & (counts >= 0)).all():
        raise SlrError("The counts must not be negative, missing or infinite.")
    if counts.size < 2 or not counts.any():
        raise SlrError("x needs at least two counts, and one above zero.")
    return counts.ravel() if 1 in counts.shape else counts


def _shares(p: ColumnLike | None, count: int, rescale: bool) -> Array:
    shares = np.full(count, 1 / count) if p is None else numbers_of(p, "p")
    if len(shares) != count or not (np.isfinite(shares) & (shares > 0)).all():
        raise SlrError(f"p needs {count} probabilities, all above zero.")
    if rescale:
        return np.asarray(shares / shares.sum())
    if abs(shares.sum() - 1) > 1.5e-8:
        raise SlrError(f"p sums to {shares.sum():.9g}, not 1. Mend it, or pass rescale_p=True.")
    return shares


def _layouts(x: object, ndim: int) -> tuple[Callable[[Array], Cells], Callable[[Array], Cells]]:
    """How to label cells as `x` is, and as R's expected counts, which are not a table."""
    if isinstance(x, pd.DataFrame) and ndim == 2:
        kind = CrossTable if isinstance(x, CrossTable) else Table
        return (
            lambda cells: kind(cells, x.index.view(), x.columns.view()),
            lambda cells: (HeadedMatrix if kind is CrossTable else Table)(
                cells, x.index.view(), x.columns.view()
            ),
        )
    if isinstance(x, pd.Series) and has_names(x):
        return (
            lambda cells: (Counts if isinstance(x, Counts) else Vector)(cells, x.index.view()),
            lambda cells: Vector(cells, x.index.rename(None)),
        )
    return unnamed, unnamed
