"""The table of functions and operators that a formula can call. A new one is one more entry.

An entry takes values, and its parameters are R's with `_` for `.`. Its kind tells predict() what
to do with new rows:

- ROWWISE: a row's result depends on that row alone, so it is simply called again.
- LEARNS: it returns a function, having learnt from the fit's rows. That function is reused.
- FIXED: its result is not about single rows, so the result at the fit is reused.
"""

import enum
import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from slr.arrays import Array
from slr.columns import factors
from slr.columns.coercion import (
    as_factor,
    as_logical,
    as_numbers,
    as_text,
    one_flag,
    one_integer,
    one_number,
)
from slr.columns.contrast_tables import (
    contr_helmert,
    contr_poly,
    contr_SAS,
    contr_sum,
    contr_treatment,
)
from slr.columns.contrasts import SCHEMES
from slr.columns.values import Value, is_categorical, logical, missing, stored, text
from slr.errors import SlrError
from slr.expressions import bases, conversions, operators, sequences, splines, subscripts, summaries
from slr.expressions.lookup import Container
from slr.expressions.operators import elementwise
from slr.printing.numbers import round_decimals, round_significant
from slr.settings import settings

type Learnt = Callable[..., Value]


class Kind(enum.Enum):
    ROWWISE = enum.auto()
    LEARNS = enum.auto()
    FIXED = enum.auto()


class Function(NamedTuple):
    apply: Callable[..., object]  # a value, what its kind says, or a part of a container
    kind: Kind = Kind.ROWWISE
    takes_containers: bool = False


def _math(function: Callable[..., Array]) -> Function:
    return Function(lambda x: elementwise(function, x))


def _arithmetic(function: Callable[..., Array]) -> Function:
    return Function(lambda x, y: elementwise(function, x, y))


def _parallel(propagating: Callable[..., Array], skipping: Callable[..., Array]) -> Function:
    def apply(x: Value, *more: Value, na_rm: Value | bool = False) -> Value:
        return elementwise(
            operators.fold(skipping if one_flag(na_rm, "na.rm") else propagating), x, *more
        )

    return Function(apply)


def _learns(learn: Callable[..., Learnt]) -> Function:
    return Function(learn, Kind.LEARNS)


def _factor(learn: Callable[..., Learnt]) -> Function:
    """Naming a million levels takes seconds, and no model could use them."""

    @functools.wraps(learn)
    def checked(x: Value, *more: Value, **options: object) -> Learnt:
        most = 10 * settings.max_columns
        if len(x) > most and len(pd.unique(stored(x)[: 2 * most].ravel())) > most:
            raise SlrError(
                f"It has over {most:,} levels, and a model can have {settings.max_columns:,} "
                "columns. options(max_columns=...) raises the limit."
            )
        return learn(x, *more, **options)

    return _learns(checked)


def _fixed(function: Callable[..., Value]) -> Function:
    return Function(function, Kind.FIXED)


def _log(x: Value, base: Value | None = None) -> Value:
    if base is None:
        return elementwise(np.log, x)
    exact = {2.0: np.log2, 10.0: np.log10}.get(as_numbers(base).item() if len(base) == 1 else 0)
    return (
        elementwise(exact, x) if exact else elementwise(lambda a, b: np.log(a) / np.log(b), x, base)
    )


def _rounding(function: Callable[..., Array], default: int) -> Function:
    def apply(x: Value, digits: Value | int = default) -> Value:
        count = one_integer(np.floor(one_number(digits, "digits") + 0.5), "digits", -400, 400)
        return elementwise(lambda values: function(values, count), x)

    return Function(apply)


def _row_count(x: Value | Container) -> Array:
    return np.array([len(subscripts.frame_of(x) if isinstance(x, Container) else x)])


_UFUNCS = "abs sqrt exp expm1 log2 log10 log1p sin cos tan sinh cosh tanh floor trunc sign".split()
_COMPARISONS: dict[str, Callable[..., Array]] = {
    "==": np.equal, "!=": np.not_equal,
    "<": np.less, ">": np.greater, "<=": np.less_equal, ">=": np.greater_equal,
}  # fmt: skip
_CONTRASTS = (contr_treatment, contr_sum, contr_helmert, contr_poly, contr_SAS)

FUNCTIONS: dict[str, Function] = {
    # Operators
    "(": Function(lambda x: x, takes_containers=True),
    "+": Function(functools.partial(operators.shift, np.add)),
    "-": Function(functools.partial(operators.shift, np.subtract)),
    "*": _arithmetic(np.multiply),
    "/": _arithmetic(np.divide),
    "^": _arithmetic(bases.power),
    "%%": _arithmetic(np.mod),
    "%/%": _arithmetic(np.floor_divide),
    **{
        sign: Function(functools.partial(operators.compare, test))
        for sign, test in _COMPARISONS.items()
    },
    "!": Function(operators.negate),
    "&": Function(operators.both),
    "|": Function(operators.either),
    "%in%": Function(operators.is_among),
    ":": Function(sequences.colon),
    "$": Function(subscripts.field, takes_containers=True),
    "[[": Function(subscripts.field, takes_containers=True),
    "[": Function(subscripts.subscript, takes_containers=True),
    # Row by row
    "I": Function(lambda x: x),
    "offset": Function(lambda object: as_numbers(object)),
    **{name: _math(getattr(np, name)) for name in _UFUNCS},
    **{
        f"a{name}": _math(getattr(np, f"arc{name}"))
        for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
    },
    "atan2": Function(lambda y, x: elementwise(np.arctan2, y, x)),
    "log": Function(_log),
    "ceiling": _math(np.ceil),
    "round": _rounding(round_decimals, 0),
    "signif": _rounding(round_significant, 6),
    "gamma": _math(lambda x: scipy.special.gamma(x)),
    "lgamma": _math(lambda x: scipy.special.gammaln(x)),
    "qlogis": _math(lambda p: scipy.special.logit(p)),
    "plogis": _math(lambda q: scipy.special.expit(q)),
    "pmin": _parallel(np.minimum, np.fmin),
    "pmax": _parallel(np.maximum, np.fmax),
    "ifelse": Function(operators.choose_by),
    "xor": Function(lambda x, y: operators.compare(np.not_equal, as_logical(x), as_logical(y))),
    "is.na": Function(lambda x: logical(missing(x))),
    "is.finite": Function(lambda x: logical(np.isfinite(as_numbers(x).ravel()))),
    "as.numeric": Function(conversions.as_numeric),
    "as.double": Function(conversions.as_numeric),
    "as.integer": Function(lambda x: elementwise(np.trunc, conversions.as_numeric(x))),
    "as.logical": Function(lambda x: as_logical(x)),
    "as.character": Function(lambda x: as_text(x)),
    "as.vector": Function(lambda x: as_text(x) if is_categorical(x) else operators.combine(x)),
    "as.Date": Function(conversions.as_date),
    "as.matrix": Function(conversions.as_matrix, takes_containers=True),
    "format": Function(conversions.format_time),
    "paste": Function(conversions.paste),
    "relevel": Function(factors.relevel),
    "cbind": Function(sequences.cbind),
    # Learnt from the fit's rows
    "factor": _factor(factors.learn_factor),
    "as.factor": _factor(factors.learn_as_factor),
    "droplevels": _learns(lambda x: factors.learn_factor(x)),
    "ordered": _factor(factors.learn_ordered),
    "as.ordered": _learns(lambda x: factors.learn_ordered(x)),
    "interaction": _factor(factors.learn_interaction),
    "cut": _learns(factors.learn_cut),
    "C": _factor(conversions.learn_contrasts),
    "scale": _learns(bases.learn_scale),
    "poly": _learns(bases.learn_poly),
    "polym": _learns(bases.learn_poly),
    "bs": _learns(splines.learn_bs),
    "ns": _learns(splines.learn_ns),
    # Summaries
    "mean": _fixed(summaries.mean),
    "median": _fixed(summaries.median),
    "sd": _fixed(summaries.sd),
    "var": _fixed(summaries.var),
    "quantile": _fixed(summaries.quantile),
    "min": _fixed(summaries.pooled(np.min)),
    "max": _fixed(summaries.pooled(np.max)),
    "sum": _fixed(summaries.pooled(np.sum, 0)),
    "range": _fixed(summaries.pooled(lambda x: [x.min(), x.max()])),
    "length": _fixed(_row_count),
    "nrow": Function(_row_count, Kind.FIXED, takes_containers=True),
    "levels": _fixed(lambda x: text(np.arange(len(as_factor(x).levels)), as_factor(x).levels)),
    "unique": _fixed(sequences.unique),
    "which": _fixed(sequences.which),
    "which.max": _fixed(sequences.which_max),
    "which.min": _fixed(sequences.which_min),
    # Whole vectors
    "c": Function(operators.combine),
    "seq": _fixed(sequences.seq),
    "seq_along": _fixed(lambda along_with: sequences.seq(along_with=along_with)),
    "seq_len": _fixed(lambda length_out: sequences.seq(length_out=length_out)),
    "rep": _fixed(sequences.rep),
    "head": _fixed(sequences.head),
    "tail": _fixed(sequences.tail),
    "rev": _fixed(lambda x: x[::-1]),
    "sort": _fixed(sequences.sort),
    "diff": _fixed(sequences.diff),
    "rank": _fixed(sequences.rank),
    "cumsum": _fixed(lambda x: np.cumsum(as_numbers(x))),
    # Contrasts
    **{
        name: _fixed(conversions.contrast_function(table))
        for name, table in zip(SCHEMES, _CONTRASTS)
    },
}


@functools.lru_cache(maxsize=1024)
def find_function(name: str) -> Function | None:
    """One of slr's own, perhaps with its R package in front, or a ufunc as `np.name`."""
    package, _, bare = name.rpartition("::")
    if package in ("", "base", "stats", "splines", "utils") and bare in FUNCTIONS:
        return FUNCTIONS[bare]
    ufunc = vars(np).get(name.removeprefix("np.")) if name.startswith("np.") else None
    if not isinstance(ufunc, np.ufunc) or ufunc.nout != 1 or ufunc.signature:
        return None

    def apply(*values: Value) -> Value:
        if len(values) != ufunc.nin or not any(
            types.startswith("d" * ufunc.nin) for types in ufunc.types
        ):
            raise SlrError(f"{name} must be given {ufunc.nin} column(s), and must work on numbers.")
        result = elementwise(ufunc, *values)
        return (
            logical(result) if isinstance(result, np.ndarray) and result.dtype == bool else result
        )

    return Function(apply)
