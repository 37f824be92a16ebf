"""The result of model_tables(), and how its tables of any number of ways print."""

import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from slr.arrays import Array
from slr.printing.layout import matrix_lines, named_vector_lines
from slr.printing.numbers import format_number, format_numbers, zap_small
from slr.results.containers import DataTable, Table, Vector
from slr.results.cross_tables import Counts, CrossTable, headed_lines
from slr.results.records import Fields

Levels = Mapping[str, Sequence[str]]  # of each factor, by its name


class TermTable(NamedTuple):
    levels: Levels
    values: Array  # with an axis for each factor
    counts: Array
    is_of_factors: bool

    @property
    def is_even(self) -> bool:
        return bool(np.ptp(self.counts) == 0)

    @property
    def replication(self) -> int | Vector | Table:
        """The rows in each cell: one number, if all have the same."""
        return self.counts.item(0) if self.is_even else self.labelled(self.counts, CrossTable)

    def lines(self, shows_counts: bool, digits: int) -> list[str]:
        (name, first), *others = self.levels.items()
        if not shows_counts:
            zapped = zap_small(self.values, digits)
            if others:
                return _layer_lines(self.levels, zapped)
            return [name, *named_vector_lines(first, format_numbers(zapped))]
        if not others:
            columns = [format_numbers(pair, digits) for pair in zip(self.values, self.counts * 1.0)]
            return matrix_lines(["", "rep"], first, columns)
        both = np.stack([self.values, self.counts], axis=1).reshape(-1, *self.values.shape[1:])
        rows = [label for level in first for label in (level, "rep")]
        return _layer_lines({**self.levels, name: rows}, zap_small(both, digits))

    def labelled(self, values: Array, two_way: type[CrossTable]) -> Vector | Table:
        axes = [pd.Index(levels, name=name) for name, levels in self.levels.items()]
        if len(axes) > 2:
            return Layers(values.flatten(), pd.MultiIndex.from_product(axes))
        return (Counts if len(axes) == 1 else two_way)(values.copy(), *axes)


def _layer_lines(levels: Levels, values: Array, digits: int | None = None) -> list[str]:
    """A two-way table for each cell of any further factors. All share one format."""
    flat = values.ravel()
    is_known = ~np.isnan(flat)
    texts = format_numbers(flat[is_known], digits)
    cells = np.full(len(flat), " " * max(map(len, texts), default=0), dtype=object)
    cells[is_known] = texts
    layers = cells.reshape(values.shape).T.reshape(-1, *values.shape[1::-1])
    (corner, rows), (across, columns), *further = levels.items()
    titles = itertools.product(*([f"{name} = {one}" for one in own] for name, own in further[::-1]))
    lines = []
    for title, layer in zip(titles, layers.tolist()):
        body = headed_lines(corner, rows, across, columns, layer, right=False)
        lines += [f", , {', '.join(title[::-1])}", "", *body, ""] if further else body
    return lines


class TwoWay(CrossTable):
    """A table of two factors, with a blank for a cell that has no rows."""

    def lines(self, digits: int | None = None) -> list[str]:
        is_numeric = all(dtype.kind == "f" for dtype in self.dtypes)
        if self.empty or not is_numeric or None in self.index.names + self.columns.names:
            return super().lines(digits)
        levels = {str(axis.name): list(map(str, axis)) for axis in self.axes}
        return _layer_lines(levels, self.to_numpy(float), digits)


class Layers(Vector):
    """A table of three or more factors, with a level of its index for each."""

    def lines(self, digits: int | None = None) -> list[str]:
        levels = {name: list(self.index.unique(name)) for name in self.index.names}
        values = self.reindex(pd.MultiIndex.from_product(levels.values())).to_numpy(float)
        return _layer_lines(levels, values.reshape(*map(len, levels.values())), digits)


class ModelTables(Fields[object]):
    """`tables` and the counts of rows `n` have an entry for each term, as has any `se`."""

    tables: Fields[Vector | Table]
    n: Vector | Fields[int | Vector | Table]
    se: Vector

    def __init__(
        self,
        kind: str,
        grand_mean: float | None,
        tables: Mapping[str, TermTable],
        is_balanced: bool,
        errors: Mapping[str, float] | None,
    ) -> None:
        self._kind, self._grand_mean, self._tables = kind, grand_mean, tables
        self._is_balanced, self._errors = is_balanced, errors
        first = {} if grand_mean is None else {"Grand mean": grand_mean}
        values = {label: one.labelled(one.values, TwoWay) for label, one in tables.items()}
        counts = {label: one.replication for label, one in tables.items() if one.is_of_factors}
        n = Vector(counts) if is_balanced else Fields(counts)
        more = {} if errors is None else {"se": Vector(errors)}
        super().__init__({"tables": Fields({**first, **values}), "n": n, **more})

    def table(self) -> pd.DataFrame:
        """A row for each cell of each term."""
        rows = [
            (label, ":".join(cell), value, count)
            for label, one in self._tables.items()
            for cell, value, count in zip(
                itertools.product(*one.levels.values()), one.values.flat, one.counts.flat
            )
        ]
        return DataTable(rows, columns=["term", "level", self._kind.removesuffix("s"), "n"])

    def lines(self, digits: int | None = None) -> list[str]:
        lines, digits = [f"Tables of {self._kind}"], digits or 4
        if self._grand_mean is not None:
            lines += ["Grand mean", *named_vector_lines([""], [format_number(self._grand_mean)])]
        for label, table in self._tables.items():
            lines += ["", f" {label} ", *table.lines(not self._is_balanced, digits)]
        if self._errors is None:
            return lines
        counts = [str(self._tables[label].counts.item(0)) for label in self._errors]
        columns = list(zip(format_numbers(self._errors.values(), digits), counts))
        title = "of effects" if self._kind == "effects" else "for differences of means"
        body = matrix_lines(["", "replic."], list(self._errors), columns)
        return [*lines, "", f"Standard errors {title}", *body]
