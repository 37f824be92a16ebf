"""Making matrices of numbers, and the algebra of a regression. R's `%*%` is Python's `@`."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from slr.arguments import r_arguments
from slr.arrays import EPSILON, Array, cycled, quietly
from slr.base.frames import as_data_frame
from slr.base.shapes import AnyMatrix, AnyValue, AnyVector, cells_of, shaped_like, vector_from
from slr.columns.coercion import as_numbers, labels_of, one_integer
from slr.columns.convert import ColumnLike, to_value
from slr.columns.dimnames import dimnames_of, is_data_frame, is_matrix
from slr.columns.source import Data, Source, is_frame
from slr.columns.values import Matrix
from slr.errors import SlrError, choose, muted, refuse_given
from slr.expressions import bases
from slr.inference.criteria import LogLikelihood
from slr.inference.influence import hatvalues
from slr.models.linear.lm import lm
from slr.printing.cells import label_texts
from slr.printing.text import plural
from slr.results.containers import AnnotatedTable, DataTable, labels_for, matrix_from
from slr.results.cross_tables import CrossTable, HeadedMatrix
from slr.results.pairing import check_paired
from slr.results.values import Values, unnamed
from slr.settings import Room, checked_size
from slr.stats.moments import numbers_of
from slr.verbs.frames import data_frame


def numbers_in_matrix(x: object, allows_vector: bool = True) -> Array:
    """Rows by columns, perhaps in the memory of `x`. A vector is one column."""
    if is_frame(x):
        frame = Source(x).frame()
        if all(isinstance(kind, np.dtype) and kind.kind in "fiub" for kind in set(frame.dtypes)):
            return np.asarray(frame.to_numpy(float))
        columns = [numbers_of(column, str(name)) for name, column in frame.items()]
        return np.array(columns).reshape(frame.shape[::-1]).T
    values = as_numbers(to_value(x))
    if not is_matrix(x) and not allows_vector:
        raise SlrError("A matrix or a data frame is needed, not a vector.")
    return values if values.ndim == 2 else values[:, None]


@r_arguments
def matrix(
    data: ColumnLike | None = None,
    nrow: int | None = None,
    ncol: int | None = None,
    byrow: bool = False,
    dimnames: Sequence[ColumnLike | None] | Mapping[str, ColumnLike] | None = None,
) -> AnyMatrix:
    """A matrix of numbers, filled column by column unless `byrow=True`.

    `dimnames` is the names of the rows and of the columns, either of which can be None.

    >>> matrix([1, 2, 3, 4], 2)
         [,1] [,2]
    [1,]    1    3
    [2,]    2    4
    """
    values = as_numbers(cells_of(data))
    if nrow is None:
        nrow = math.ceil(len(values) / (int(ncol or 1) or 1))
    if ncol is None:
        ncol = math.ceil(len(values) / (int(nrow) or 1))
    shape = one_integer(nrow, "nrow", 0), one_integer(ncol, "ncol", 0)
    size = checked_size("values", *shape, room=Room.TABLE)
    if not len(values) or size % len(values) or 0 < size < len(values):
        raise SlrError(f"{len(values)} values do not fill {shape[0]} rows by {shape[1]} columns.")
    cells = cycled(values, size).reshape(shape, order="C" if byrow else "F")
    if dimnames is not None and len(dimnames) not in (0, 2):
        raise SlrError(f"dimnames must be [row names, column names], not {dimnames!r:.60}.")
    if isinstance(dimnames, Mapping) and dimnames:
        down, across = dimnames
        named = pd.DataFrame(_named(cells, *dimnames.values()))
        return HeadedMatrix(named.rename_axis(index=down, columns=across))
    return _named(cells, *(dimnames or (None, None)))


def _named(values: Array, rows: object, columns: object) -> AnyMatrix:
    names = [None if given is None else labels_of(to_value(given)) for given in (rows, columns)]
    for given, count, side in zip(names, values.shape, ("rows", "columns")):
        if given is not None and len(given) != count:
            raise SlrError(f"There are {count} {side} but {len(given)} names for them.")
    return matrix_from(values, *names)


@r_arguments
def as_matrix(x: ColumnLike | Data) -> AnyMatrix:
    """A data frame of numbers, or a vector, as a matrix.

    >>> as_matrix(head(data("cars"), 1))
         speed dist
    [1,]     4    2
    """
    return matrix_from(numbers_in_matrix(x).copy("K"), *dimnames_of(x))


@r_arguments
def with_rownames(x: ColumnLike | Data, value: ColumnLike | None) -> AnyMatrix:
    """A copy with these row names: R's `rownames(x) <- v` is `x = with_rownames(x, v)`.

    >>> with_rownames(diag(2), ["a", "b"])
      [,1] [,2]
    a    1    0
    b    0    1
    """
    if is_data_frame(x):
        return data_frame(x, row_names=None if value is None else labels_of(to_value(value)))
    return _named(numbers_in_matrix(x, False).copy(), value, dimnames_of(x)[1])


@r_arguments
def with_colnames(x: ColumnLike | Data, value: ColumnLike | None) -> AnyMatrix:
    """A copy with these column names: R's `colnames(x) <- v` is `x = with_colnames(x, v)`.

    >>> with_colnames(diag(2), ["a", "b"])
         a b
    [1,] 1 0
    [2,] 0 1
    """
    if is_data_frame(x):
        frame = as_data_frame(x)
        names = [] if value is None else labels_of(to_value(value))
        if len(names) != frame.shape[1]:
            raise SlrError(f"There are {frame.shape[1]} columns but {len(names)} names for them.")
        return DataTable(frame.set_axis(names, axis=1))
    return _named(numbers_in_matrix(x, False).copy(), dimnames_of(x)[0], value)


@r_arguments
def t(x: ColumnLike | Data) -> AnyMatrix:
    """The transpose. A vector becomes one row.

    >>> t([1, 2])
         [,1] [,2]
    [1,]    1    2
    """
    if isinstance(x, CrossTable):
        return type(x)(x.T)
    return matrix_from(numbers_in_matrix(x).T.copy("K"), *dimnames_of(x)[::-1])


@r_arguments
def diag(x: ColumnLike = 1, nrow: int | None = None) -> AnyVector | AnyMatrix:
    """The diagonal of a matrix; a matrix with this diagonal; or, for one number, an identity.

    >>> diag(matrix([1, 2, 3, 4], 2))
    [1] 1 4
    """
    rows, columns = dimnames_of(x)
    if is_matrix(x):
        refuse_given("the matrix has its own size", nrow=nrow)
        values = numbers_in_matrix(x).diagonal()
        is_named = rows is not None and label_texts(rows) == label_texts(
            columns if columns is not None else []
        )
        return vector_from(values, rows if is_named else None)
    values = numbers_of(x)
    if len(values) == 1 and nrow is None:
        values, nrow, rows = np.ones(1), one_integer(values, "The size", 0), None
    count = len(values) if nrow is None else one_integer(nrow, "nrow", 0)
    checked_size("values", count, count, room=Room.TABLE)
    names = rows if count == len(values) else None
    return matrix_from(np.diag(cycled(values, count)), names, names)


@r_arguments
def crossprod(x: ColumnLike | Data, y: ColumnLike | Data | None = None) -> AnyMatrix:
    """`t(x) @ y`, or `t(x) @ x`.

    >>> crossprod([1, 2])
         [,1]
    [1,]    5
    """
    check_paired(x=x, y=y)
    left = numbers_in_matrix(x)
    y, right = (x, left) if y is None else (y, numbers_in_matrix(y))
    if len(left) != len(right):
        raise SlrError(f"x has {plural(len(left), 'row')}, but y has {len(right)}.")
    checked_size("values", left.shape[1], right.shape[1], room=Room.TABLE)
    return matrix_from(left.T @ right, dimnames_of(x)[1], dimnames_of(y)[1])


@r_arguments
def solve(a: ColumnLike | Data, b: ColumnLike | Data | None = None) -> AnyVector | AnyMatrix:
    """The inverse of `a`, or the x for which `a @ x` is `b`.

    >>> solve(diag([2, 4]), [1, 1])
    [1] 0.50 0.25
    """
    square, (rows, columns) = numbers_in_matrix(a), dimnames_of(a)
    right = square if b is None else numbers_in_matrix(b)
    if square.shape != (len(right), len(right)):
        raise SlrError(
            f"a is {' by '.join(map(str, square.shape))}, not {len(right)} by {len(right)}."
        )
    if not np.isfinite(square).all():
        raise SlrError("a has missing or infinite values.")
    if np.linalg.cond(square, 1) * EPSILON > 1:
        raise SlrError("The matrix is singular, or within rounding error of it.")
    check_paired(a=a, b=b)
    solution = np.linalg.solve(square, np.eye(len(square)) if b is None else right)
    if b is not None and not is_matrix(b):
        return vector_from(solution[:, 0], columns)
    return matrix_from(solution, columns, rows if b is None else dimnames_of(b)[1])


@r_arguments
@quietly
def hat(x: ColumnLike | Data, intercept: bool = True) -> Values:
    """The leverage of each row in a regression on the columns of `x`.

    >>> hat([1, 2, 3])
    [1] 0.8333333 0.3333333 0.8333333
    """
    columns = numbers_in_matrix(x)
    if not np.isfinite(columns).all():
        raise SlrError("x has missing or infinite values.")
    variables = {"x": Matrix(columns), "y": np.arange(len(columns), dtype=float)}
    with muted():
        return unnamed(hatvalues(lm("y ~ x" if intercept else "y ~ 0 + x", variables)))


@r_arguments
@quietly
def scale(
    x: ColumnLike | Data, center: ColumnLike | bool = True, scale: ColumnLike | bool = True
) -> AnyValue:
    """Take from each column its mean, and divide by its standard deviation.

    A vector stays a vector, where R makes a matrix of it. `attr` gives a matrix's two settings.

    >>> scale([1, 2, 3])
    [1] -1  0  1
    """
    values, (rows, columns) = numbers_in_matrix(x), dimnames_of(x)
    middle, spread = bases.scale_settings(values, to_value(center), to_value(scale))
    scaled = (values - middle) / spread
    if not is_matrix(x):
        return shaped_like(x, scaled[:, 0])
    annotated = AnnotatedTable(scaled, *labels_for(scaled, rows, columns), copy=False)
    for name, given, setting in (("center", center, middle), ("scale", scale, spread)):
        if given is not False:
            annotated.attrs[f"scaled:{name}"] = vector_from(setting, columns)
    return annotated


@r_arguments
def attr(x: object, which: str) -> object:
    """An attribute that R prints below a matrix, such as "assign" or "scaled:center", or a "df".

    >>> show(attr(model_matrix(lm("dist ~ speed", data("cars"))), "assign"))
    [1] 0 1
    """
    if isinstance(x, LogLikelihood):
        return getattr(x, choose("which", which, ["df", "nobs"]))
    attributes = x.attrs if isinstance(x, pd.DataFrame | pd.Series) else {}
    if not attributes:
        raise SlrError(f"A {type(x).__name__} has no attributes. Its fields are x.name.")
    return attributes[choose("which", which, list(attributes))]
