"""Evaluating a formula on one partition, with all that it learnt from the whole held fixed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from slr.columns.factors import with_known_levels
from slr.columns.values import Factor, Value, is_logical
from slr.design.frame import ModelData, is_all_finite, numeric_column, total_offset
from slr.design.newdata import conformed
from slr.engine.place import Place
from slr.errors import SlrError
from slr.expressions.evaluate import evaluate
from slr.expressions.lookup import Lookup, UserFunction
from slr.results.pairing import Origin
from slr.syntax.terms import Terms
from slr.syntax.tree import Name, Node


@dataclass
class Reader:
    # The columns read. Where a partition could mislead, as by lacking a level, the whole's kind.
    kinds: dict[Name, Value | None] = field(default_factory=dict)
    constants: dict[Node, Value] = field(default_factory=dict)
    learnt: dict[Node, UserFunction] = field(default_factory=dict)
    functions: dict[str, UserFunction] = field(default_factory=dict)
    removed: frozenset[Name] = frozenset()  # as `id` is in `. - id`: only its gaps matter

    def lookup(self, rows: pd.DataFrame) -> Lookup:
        lookup = Lookup(rows, {})
        lookup.inputs.update(self.constants)
        lookup.learnt.update(self.learnt)
        lookup.functions.update(self.functions)
        for node, kind in self.kinds.items():
            if node in self.removed and node.name in lookup.source:
                is_absent = pd.isna(lookup.source.column(node.name))
                lookup.inputs[node] = np.where(is_absent, np.nan, 0.0)
            elif kind is not None and node.name in lookup.source:
                value = evaluate(node, lookup)
                if not (is_logical(value) and is_logical(kind)):
                    lookup.inputs[node] = _like(value, kind)
        return lookup


def _like(value: Value, kind: Value) -> Value:
    if isinstance(value, Factor) and isinstance(kind, Factor) and value.levels == kind.levels:
        return Factor(value.codes, kind.levels, kind.kind, kind.contrasts)
    if isinstance(kind, np.ndarray) and isinstance(value, np.ndarray) and kind.dtype.kind == "f":
        return value.astype(kind.dtype, copy=False)
    return conformed(value, kind)


class Recipe(NamedTuple):
    """All that it takes to make the frame of any partition."""

    terms: Terms
    arguments: Mapping[str, Node]
    na_action: str
    reader: Reader
    levels: Mapping[int, tuple[str, ...]] = {}  # of each factor, once the unused ones are dropped
    given_levels: Mapping[int, tuple[str, ...]] = {}  # and before


class _InPartition(Place):
    def gather(self, *_: object, **__: object):  # type: ignore[no-untyped-def]
        raise RuntimeError("One partition was asked for a figure about all the rows.")


IN_PARTITION = _InPartition()


class PartFrame(ModelData):
    """The frame of one partition, which may have no row to use. It copies and checks nothing."""

    place = IN_PARTITION

    def __init__(self, recipe: Recipe, rows: pd.DataFrame) -> None:
        self._describe(recipe.terms, recipe.arguments, recipe.na_action)
        self.selected = self.complete = None
        self.lookup = lookup = recipe.reader.lookup(rows)
        self.all_labels, self.origin = rows.index, Origin(rows.index, True)
        self.columns = [evaluate(node, lookup) for node in self.nodes]
        for j, column in enumerate(self.columns):
            if len(column) != len(rows):
                raise SlrError(f"'{self.name(j)}' does not give one value for each row.")
        picked = None
        if "subset" in self.arguments:
            subset = evaluate(self.arguments["subset"], lookup)
            if not is_logical(subset) or len(subset) != len(rows):
                raise SlrError("With a Dask frame, subset must be TRUE or FALSE for each row.")
            picked = self._select(subset, lookup)
        self._mark_missing([j for j, one in enumerate(self.columns) if not is_all_finite(one)])
        self.undefined = {j: self._undefined_rows(j, lookup, picked) for j in self.missing_rows}
        if self.complete is not None:
            self.columns = [column[self.complete] for column in self.columns]
        self.row_count = len(self.columns[0])
        self.given_levels = {}
        for j, column in enumerate(self.columns):
            if isinstance(column, Factor):
                self.given_levels[j] = recipe.given_levels.get(j, column.levels)
                self.columns[j] = with_known_levels(column, recipe.levels.get(j, column.levels))
        self.weights = None
        if "weights" in self.extras:
            self.weights = numeric_column(self.columns[len(self.terms.variables)], "weights")
        self.offset = total_offset(self, self.columns)

    def as_read(self) -> Lookup:
        return self.lookup

    def inputs(self) -> dict[Node, Value]:
        """The columns of the data, on the rows that are used."""
        own, read = dict(zip(self.nodes, self.columns)), self.lookup.inputs
        rows = slice(None) if self.has_all_rows else self.rows
        return {n: own[n] if n in own else read[n][rows] for n in self.lookup.columns_read}
