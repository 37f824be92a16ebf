"""Counts and sums by one factor or two, which print with their headings."""

from collections.abc import Sequence

import numpy as np

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.base.binding import named_parts
from slr.base.grouping import Grouping, grouped_by_formula
from slr.base.matrices import numbers_in_matrix
from slr.base.shapes import AnyValue, shaped_like
from slr.columns.coercion import as_numbers, labels_of, one_integer
from slr.columns.convert import ColumnLike, to_value
from slr.columns.dimnames import is_matrix
from slr.columns.source import Data, Source, is_frame
from slr.columns.values import Matrix
from slr.design.row_arguments import RowValues
from slr.errors import SlrError, choose, refuse_given
from slr.printing.numbers import mark_undefined
from slr.results.cross_tables import Counts, CrossTable
from slr.syntax.formula import Formula
from slr.syntax.site import Env


@r_arguments
def table(
    *factors: ColumnLike | Data,
    useNA: str = "no",
    dnn: Sequence[str] | None = None,
    **named: ColumnLike,
) -> Counts | CrossTable:
    """How often each level, or each pair of levels, occurs. The labels are text: `counts["4"]`.

    `useNA` is "no", "ifany" or "always". `dnn` gives the headings.

    >>> table(cyl=data("mtcars")["cyl"])
    cyl
     4  6  8
    11  7 14
    """
    use = choose("useNA", useNA, ["no", "ifany", "always"])
    refuse_given("use useNA=", exclude=named.get("exclude"))
    parts = [Source(part).frame().to_dict("series") if is_frame(part) else part for part in factors]
    pairs = named_parts(parts, named)
    if dnn is not None:
        headings = labels_of(to_value(dnn))
        if len(headings) != len(pairs):
            raise SlrError(f"dnn has {len(headings)} headings for {len(pairs)} factors.")
        pairs = [(heading, part) for heading, (_, part) in zip(headings, pairs)]
    grouping = Grouping.of(pairs, use)
    return laid_out(grouping.totals(), grouping)


@r_arguments
def xtabs(
    formula: str | Formula,
    data: Data | None = None,
    subset: RowValues | None = None,
    *,
    env: Env | None = None,
) -> Counts | CrossTable:
    """As `table` of the factors on the right. A variable on the left is summed and not counted.

    >>> xtabs("breaks ~ wool", data("warpbreaks"))
    wool
      A   B
    838 682
    """
    response, grouping = grouped_by_formula(formula, data, subset, env)
    if isinstance(response, Matrix):
        raise SlrError("xtabs() sums one column. For several, use aggregate().")
    return laid_out(grouping.totals(None if response is None else as_numbers(response)), grouping)


def laid_out(cells: Array, grouping: Grouping) -> Counts | CrossTable:
    axes = grouping.axes()
    if len(axes) == 1:
        return Counts(cells, axes[0])
    return CrossTable(cells.reshape(grouping.shape, order="F"), *axes)


@r_arguments
def prop_table(x: ColumnLike | Data, margin: int | ColumnLike | None = None) -> AnyValue:
    """Shares of the total; with `margin=1` of each row's, and with `margin=2` of each column's.

    >>> prop_table([1, 3])
    [1] 0.25 0.75
    """
    values = numbers_in_matrix(x)
    axis = (
        None
        if margin is None
        else 2 - one_integer(to_value(margin), "margin", 1, 2 if is_matrix(x) else 1)
    )
    with np.errstate(all="ignore"):
        shares = values / values.sum(axis, keepdims=True)
    shares = np.where(np.isnan(values), np.nan, mark_undefined(shares))
    return shaped_like(x, Matrix(shares) if is_matrix(x) else shares[:, 0])
