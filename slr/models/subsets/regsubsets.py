"""regsubsets() and leaps(): from a formula, or a matrix and a vector, to the best subsets."""

import string
from collections.abc import Mapping

import numpy as np
import pandas as pd

import slr.models.subsets.methods  # noqa: F401 (it registers them)
from slr.arguments import r_arguments
from slr.columns.convert import ColumnLike, to_value
from slr.columns.source import Data, is_frame
from slr.columns.values import Factor, Matrix
from slr.design.from_formula import check_formula_arguments
from slr.design.row_arguments import RowValues, quoted_expression
from slr.errors import SlrError, choose, one_of
from slr.expressions.lookup import Lookup
from slr.fits.factored import Factored, factored
from slr.fits.request import CallText, NaAction, Request
from slr.models.subsets.results import SubsetSearch
from slr.models.subsets.search import Wishes, search, whole_number
from slr.results.containers import Table
from slr.results.records import Fields
from slr.results.values import Values, unnamed
from slr.syntax.caller import arguments_in_order
from slr.syntax.formula import Formula, as_formula, is_formula
from slr.syntax.site import Env, as_env
from slr.syntax.tree import Call, Text


@r_arguments
def regsubsets(
    x: str | Formula | Data | ColumnLike,
    y: Data | ColumnLike | None = None,
    weights: RowValues | None = None,
    nbest: int = 1,
    nvmax: int | None = 8,
    force_in: ColumnLike | None = None,
    force_out: ColumnLike | None = None,
    intercept: bool = True,
    method: str = "exhaustive",
    really_big: bool = False,
    *,
    data: Data | None = None,
    subset: RowValues | None = None,
    na_action: NaAction | None = None,
    env: Env | None = None,
) -> SubsetSearch:
    """The `nbest` subsets of each size up to `nvmax` that leave the least sum of squares.

    Give a formula and its data, or a matrix and a response. `method` is "exhaustive", "forward" or
    "backward". `force_in` and `force_out` are names of columns, or positions from 1. An exhaustive
    search of over a minute needs `really_big=True`. `coef`, `vcov` and `predict` take `id`, the row
    of the summary counting from 1.

    >>> search = regsubsets("mpg ~ .", data("mtcars"), nvmax=3)
    >>> summary(search).bic
    [1] -37.79462 -46.34824 -46.77320
    >>> coef(search, 2)
    (Intercept)         cyl          wt
      39.686261   -1.507795   -3.190972
    """
    check_formula_arguments(x, data=data, env=env)
    by_row = {"weights": weights, "subset": subset, "na_action": na_action}
    if is_formula(x):
        formula = as_formula(x)
        lookup = Lookup(one_of(y=y, data=data), as_env(env))
        source, call = _factored(formula, lookup, by_row, intercept), _call(formula)
    else:
        source, call = _of_matrix(x, y, by_row, intercept), None
    wishes = Wishes(nbest, nvmax, force_in, force_out, method, really_big)
    return SubsetSearch(search(source, wishes), call)


def _factored(
    formula: Formula, lookup: Lookup, by_row: Mapping[str, object], intercept: bool
) -> Factored:
    request = Request(regsubsets, formula, formula)
    request.take(by_row, lookup)
    return factored(request, lookup, intercept)


def _of_matrix(x: object, y: object, by_row: Mapping[str, object], intercept: bool) -> Factored:
    if y is None:
        raise SlrError('Give a formula, as in "y ~ .", or else a matrix x and a response y.')
    matrix = to_value(x)
    if isinstance(matrix, Factor):
        raise SlrError("x must hold numbers. For factors, use a formula.")
    # As the data, the labels of x pair y and the weights with its rows.
    rows = pd.DataFrame(index=x.index) if isinstance(x, pd.DataFrame) else None
    lookup = Lookup(rows, {"x": matrix if is_frame(x) else x, "y": y})
    source = _factored(as_formula("y ~ x"), lookup, by_row, intercept)
    count = len(source.design.names) - 1
    unnamed_columns = string.ascii_lowercase[:count] if count <= 26 else range(1, count + 1)
    own = matrix.names if isinstance(matrix, Matrix) else ()
    source.design.names[1:] = own or map(str, unnamed_columns)
    return source


def _call(formula: Formula) -> CallText:
    """R shows this call as it was written, without matching names to its arguments."""
    written = arguments_in_order() or [("", formula.node)]
    nodes = [
        quoted_expression(node.value)
        if isinstance(node, Text) and (name in ("weights", "subset") or (i, name) == (2, ""))
        else node
        for i, (name, node) in enumerate(written)
    ]
    names = tuple(name.replace("_", ".") for name, _ in written)
    return CallText(Call("regsubsets.formula", tuple(nodes), names))


class LeapsResult(Fields[Table | Values]):
    """Its last field is named after the method: `Cp`, `adjr2` or `r2`."""

    which: Table
    label: Values
    size: Values
    Cp: Values
    adjr2: Values
    r2: Values


@r_arguments
def leaps(
    x: Data | ColumnLike,
    y: ColumnLike,
    wt: RowValues | None = None,
    int: bool = True,
    method: str = "Cp",
    nbest: float = 10,
    names: ColumnLike | None = None,
    df: float | None = None,
    strictly_compatible: bool = True,
) -> LeapsResult:
    """The older form of regsubsets(): subsets of every size, with "Cp", "adjr2" or "r2".

    Columns are numbered, unless there are `names` or `strictly_compatible` is False.

    >>> trees = data("trees")
    >>> leaps(trees[["Girth", "Height"]], trees["Volume"], nbest=1).size
    [1] 2 3
    """
    method = choose("method", method, ["Cp", "adjr2", "r2"])
    source = _of_matrix(x, y, {"weights": wt}, int)
    labels = source.design.names[1:]
    count = len(labels)
    if names is not None:
        labels = [str(name) for name in np.ravel(np.asarray(names))]
        if len(labels) != count:
            raise SlrError(f"names needs one for each of the {count} columns, not {len(labels)}.")
    elif strictly_compatible and count <= 31:
        labels = list((string.digits[1:] + string.ascii_uppercase)[:count])
    source.design.names[1:] = labels
    found = search(source, Wishes(nbest, None))
    best = SubsetSearch(found, None).summary(
        df=None if df is None else whole_number("df", df) - found.intercept
    )
    return LeapsResult(
        {
            "which": best.which.iloc[:, -count:],
            "label": unnamed(source.names),
            "size": unnamed(found.subsets.sum(axis=1)),
            method: {"Cp": best.cp, "adjr2": best.adjr2, "r2": best.rsq}[method],
        }
    )
