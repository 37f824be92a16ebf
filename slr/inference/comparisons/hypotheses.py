"""The ways to state general linear hypotheses: equations, a matrix, or comparisons of levels."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, cast

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from slr.arguments import r_arguments
from slr.arrays import Array
from slr.columns.values import stored
from slr.errors import SlrError, choose, warn
from slr.fits.capabilities import OneResponse
from slr.inference.comparisons import schemes
from slr.inference.comparisons.adjusted_means import adjusted_rows
from slr.inference.comparisons.grid import known_name
from slr.inference.hypothesis import parsed_equations
from slr.printing.cells import label_texts
from slr.syntax.deparse import deparse
from slr.syntax.parser import parse

_TYPES = ("Dunnett", "Tukey", "Sequen", "AVE", "Changepoint", "GrandMean")
_SIDES = {"=": 0, "==": 0, "<=": 1, ">=": -1}  # an equation states the null hypothesis
_MIXED = "The equations must all have =, all <=, or all >=."


class Hypotheses(NamedTuple):
    names: list[str]
    rows: Array
    rhs: Array | None = None  # these two, if equations gave them
    side: int | None = None
    type: str = ""  # of the comparisons of levels
    terms: Sequence[str] = ()  # the factor of each
    levels: Sequence[str] = ()  # if the rows are all the pairs of one factor's
    weights: scipy.sparse.csr_array | None = None  # if set, the hypotheses are weights @ rows


class LevelComparisons(NamedTuple):
    """What mcp() gives."""

    factors: dict[str, object]
    interaction_average: bool
    covariate_average: bool


@r_arguments
def mcp(
    named: Mapping[str, object] | None = None,
    /,
    *,
    interaction_average: bool = False,
    covariate_average: bool = False,
    **factors: object,
) -> LevelComparisons:
    """Comparisons of each named factor's levels, for glht().

    Each is "Tukey", "Dunnett", "Sequen", "AVE", "Changepoint", "GrandMean", equations in the
    levels, or a matrix with a column for each level. Give a name such as factor(x) in a dict.

    >>> fit = lm("mpg ~ factor(cyl)", data("mtcars"))
    >>> coef(glht(fit, mcp({"factor(cyl)": "Dunnett"})))
         6 - 4      8 - 4
     -6.920779 -11.563636
    """
    if not isinstance(named, Mapping | None) or not (factors := {**(named or {}), **factors}):
        raise SlrError('mcp() needs a factor and its comparisons, as in mcp(group="Tukey").')
    return LevelComparisons(factors, interaction_average, covariate_average)


def hypotheses_for(model: OneResponse, linfct: object) -> Hypotheses:
    """With a column for every coefficient."""
    if isinstance(linfct, LevelComparisons):
        return _of_levels(model, linfct)
    if linfct is None:
        return Hypotheses(model.kept_names, np.eye(len(model.names))[model.kept])
    if _texts(linfct) is None and np.size(_rows(linfct)[0][1]) == model.rank:
        stated = _stated(linfct, model.kept_names)
        return stated._replace(rows=model.spread(stated.rows.T, 0).T)
    return _stated(linfct, model.names)


def _texts(given: object) -> list[str] | None:
    if isinstance(given, list | tuple | np.ndarray | pd.Series):
        return [*given] if len(given) and all(isinstance(item, str) for item in given) else None
    return [given] if isinstance(given, str) else None


def _rows(given: object) -> list[tuple[str, ArrayLike]]:
    """Each row of numbers with its name, which by default is its place from 1."""
    rows: list[tuple[str, ArrayLike]]
    if isinstance(given, Mapping):
        rows = [(str(name), row) for name, row in given.items()]
    elif isinstance(given, pd.DataFrame):
        index = given.index + 1 if given.index.equals(pd.RangeIndex(len(given))) else given.index
        rows = list(zip(label_texts(index), (given.iloc[i] for i in range(len(given)))))
    else:
        is_nested = isinstance(given, list | tuple | np.ndarray) and any(map(np.ndim, given))
        listed = cast(list[ArrayLike], given if is_nested else [given])
        rows = [(str(i + 1), row) for i, row in enumerate(listed)]
    if not rows:
        raise SlrError("Hypotheses must be equations, or rows of numbers.")
    return rows


def _stated(given: object, names: Sequence[str]) -> Hypotheses:
    if texts := _texts(given):
        labels, rows, constants, sides = zip(*(_equation(text, names) for text in texts))
        if len({*sides}) > 1:
            raise SlrError(_MIXED)
        return Hypotheses(list(labels), np.array(rows), np.array(constants), sides[0])
    named = _rows(given)
    matrix = np.array([schemes.given_row(title, row, names) for title, row in named])
    return Hypotheses([title for title, _ in named], matrix)


def _equation(text: str, names: Sequence[str]) -> tuple[str, Array, float, int]:
    match = re.fullmatch(
        r"(.*?[^<>=])([<>=]?=)\s*([-+]?\s*(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*", text
    )
    rows = parsed_equations(match[1].replace("`", ""), names) if match else np.empty(0)
    if not match or len(rows) != 1 or rows[0, -1]:
        raise SlrError(
            f'"{text}" must have names on its left and a number on its right: "b - a = 0".'
        )
    try:
        label = deparse(parse(match[1])).replace("`", "")
    except SlrError:  # a name such as factor(cyl)6
        label = match[1].strip()
    return label, rows[0, :-1], float(match[3].replace(" ", "")), _SIDES[match[2]]


def _of_levels(model: OneResponse, comparisons: LevelComparisons) -> Hypotheses:
    factors = {model.frame.name(v): v for v in model.design.levels if (v,) in model.terms.terms}
    if not factors:
        raise SlrError("mcp() compares the levels of a factor, and the model has no such term.")
    parts = {}
    for written, given in comparisons.factors.items():
        name = known_name("mcp()", written, factors)
        part = _among_levels(model, factors[name], given)
        weights = scipy.sparse.csr_array(part.rows) if part.weights is None else part.weights
        rows = _level_rows(model, factors[name], comparisons)
        if model.design.intercept:
            if (np.abs(weights.sum(axis=1)) > 1e-6 * abs(weights).sum(axis=1)).any():
                raise SlrError(f"The coefficients of each contrast of '{name}' must sum to zero.")
            rows[:, 0] = 0  # the intercept cancels, and would cost precision
        parts[name] = part._replace(rows=rows, weights=weights)
    first, *others = parts.values()
    terms = [name for name, part in parts.items() for _ in part.names]
    if not others:
        return first._replace(terms=terms)
    if len(sides := {part.side for part in parts.values()} - {None}) > 1:
        raise SlrError(_MIXED)
    rhs = [np.zeros(len(p.names)) if p.rhs is None else p.rhs for p in parts.values()]
    return Hypotheses(
        [f"{name}: {label}" for name, part in parts.items() for label in part.names],
        np.vstack([part.rows for part in parts.values()]),
        np.concatenate(rhs) if sides else None,
        sides.pop() if sides else None,
        ", ".join(dict.fromkeys(part.type for part in parts.values())),
        terms,
        weights=scipy.sparse.block_diag([part.weights for part in parts.values()], format="csr"),
    )


def _among_levels(model: OneResponse, v: int, given: object) -> Hypotheses:
    levels, texts = model.design.levels[v], _texts(given)
    if not texts or len(texts) > 1 or "=" in texts[0]:
        return _stated(given, levels)._replace(type="User-defined")
    type, count = choose("The type of comparisons", texts[0], _TYPES), len(levels)
    sizes = np.bincount(stored(model.frame.columns[v]), minlength=count)
    if type == "GrandMean":
        return Hypotheses(list(levels), schemes.from_mean(sizes), type=type)
    if type in ("AVE", "Changepoint"):
        rows = schemes.from_others(sizes) if type == "AVE" else schemes.change_points(sizes)
        return Hypotheses([f"C {i + 1}" for i in range(len(rows))], rows, type=type)
    if type == "Tukey":
        minus, plus = schemes.all_pairs(count)
    else:
        plus, minus = schemes.against(count, 0) if type == "Dunnett" else schemes.successive(count)
    names, weights = schemes.differences(levels, plus, minus)
    paired_levels = levels * (type == "Tukey")
    return Hypotheses(names, np.eye(count), type=type, levels=paired_levels, weights=weights)


def _level_rows(model: OneResponse, v: int, comparisons: LevelComparisons) -> Array:
    """Each level's row: the intercept, the factor's own term, and any interactions averaged."""
    design, rows = model.design, adjusted_rows(model.frame, model.design, [v])
    for term, label, span in zip(model.terms.terms, model.terms.term_labels, design.spans):
        of_factors = {*term} <= design.levels.keys()
        is_averaged = (
            comparisons.interaction_average if of_factors else comparisons.covariate_average
        )
        if v not in term or (len(term) > 1 and not is_averaged):
            rows[:, span] = 0
            if v in term:
                warn(
                    f"The model has the interaction {label}, which these comparisons leave out. See"
                    f" {'interaction' if of_factors else 'covariate'}_average=True, or emmeans()."
                )
    return rows
