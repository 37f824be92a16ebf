"""The cell of each row among the crossings of some factors."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from slr.arrays import Array
from slr.base.shapes import cells_of
from slr.columns.coercion import as_factor
from slr.columns.factors import learn_as_factor
from slr.columns.source import Data, Source, is_frame
from slr.columns.values import Factor, Value, code_type, crossed_cells, missing
from slr.design.from_formula import checked_terms, frame_in
from slr.errors import SlrError
from slr.expressions.lookup import Lookup
from slr.results.pairing import check_paired
from slr.settings import checked_size
from slr.syntax.formula import Formula, as_formula
from slr.syntax.site import Env


@dataclass
class Grouping:
    headings: list[str]
    factors: list[Factor]
    keys: list[Value]  # as they were given, so that numbers are still numbers

    @classmethod
    def of(cls, pairs: Sequence[tuple[str, object]], use_na: str = "no") -> Grouping:
        if not pairs:
            raise SlrError("At least one factor is needed.")
        check_paired(**{name or f"factor {i + 1}": part for i, (name, part) in enumerate(pairs)})
        keys = [cells_of(part) for _, part in pairs]
        if len(lengths := set(map(len, keys))) > 1:
            raise SlrError(f"The factors differ in length: {min(lengths)} and {max(lengths)}.")
        return cls([name for name, _ in pairs], [_coded(key, use_na) for key in keys], keys)

    @property
    def shape(self) -> list[int]:
        return [len(factor.levels) for factor in self.factors]

    def cells(self) -> Array:
        """The first factor varies fastest. A row with a missing level has -1."""
        if math.prod(self.shape) > 2**62:
            raise SlrError("The factors have too many levels to cross.")
        return crossed_cells(self.factors)

    def totals(self, weights: Array | None = None) -> Array:
        count = checked_size("cells", *self.shape)
        return np.bincount(self.cells() + 1, weights, count + 1)[1:]

    def rows(self) -> dict[int, Array]:
        """The rows of each cell that has any, in the order of the cells."""
        cells = self.cells()
        order = np.argsort(cells.astype(code_type(math.prod(self.shape))), kind="stable")
        starts = np.flatnonzero(np.diff(cells[order], prepend=-1))
        return {int(cells[rows[0]]): rows for rows in np.split(order, starts)[1:]}

    def axes(self) -> list[pd.Index]:
        if len(self.factors) > 2:
            raise SlrError(
                "A table can have one factor or two. For more, use aggregate() or pd.crosstab()."
            )
        return [
            pd.Index(factor.levels, dtype=object, name=heading)
            for heading, factor in zip(self.headings, self.factors)
        ]

    def check_length(self, count: int) -> None:
        if count != len(self.keys[0]):
            raise SlrError(f"There are {count} values, but the factor has {len(self.keys[0])}.")


def _coded(key: Value, use_na: str) -> Factor:
    key = as_factor(key)
    coded = learn_as_factor(key)(key)
    if use_na == "no" or (use_na == "ifany" and not missing(coded).any()):
        return coded
    return coded.with_na_level("<NA>")


def grouped_by(x: object, by: object) -> Grouping:
    """`by` is one factor, or a list, dict or frame of them."""
    if is_frame(by):
        by = Source(by).frame().to_dict("series")
    if isinstance(by, Mapping):
        pairs = [(str(name), part) for name, part in by.items()]
    elif isinstance(by, list | tuple) and not any(map(pd.api.types.is_scalar, by)):
        pairs = [("", part) for part in by]
    else:
        pairs = [("", by)]
    for _, part in pairs:
        check_paired(**{"the values": x, "the factor": part})
    return Grouping.of(pairs)


def grouped_by_formula(
    formula: str | Formula, data: Data | None, subset: object, env: Env | None
) -> tuple[Value | None, Grouping]:
    """The response, and the variables on the right, in the rows that are complete."""
    lookup = Lookup(data, env)
    terms = checked_terms(as_formula(formula), lookup)
    frame = frame_in(lookup, terms, subset, None, drops_levels=False)
    pairs = [(frame.name(j), frame.columns[j]) for j in terms.predictors]
    return None if terms.formula.response is None else frame.columns[0], Grouping.of(pairs)
