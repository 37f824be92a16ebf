"""One pass that finds all that a fit says about its rows, and keeps a few of them."""

import itertools
from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from slr.arrays import Array
from slr.columns.values import Factor, Value, stored
from slr.design.rounding import bases_of
from slr.expressions.evaluate import evaluate
from slr.partitions.data import stacked
from slr.partitions.reading import PartFrame, Recipe
from slr.partitions.witnesses import first_of_each, witnesses
from slr.syntax.tree import Node

_MOST_PATTERNS = 10_000
_MOST_IDLE_WITNESSES = 2000


class Survey(NamedTuple):
    totals: Counter[Hashable]  # counts, sums and digests, which simply add up
    witnesses: pd.DataFrame  # rows of the data, among those that are used
    sample: pd.DataFrame  # likewise, at random
    patterns: frozenset[frozenset[Node]]  # the sets of variables that a row lacks
    undefined: dict[Node, object]  # for a variable that a calculation left NaN, the first such row
    label_range: tuple[object, object] | None  # first and last, if strictly increasing

    def merged(self, other: Survey, recipe: Recipe) -> Survey:
        self.totals.update(other.totals)
        few = stacked(self.witnesses, other.witnesses)
        if len(few) > 4 * len(other.witnesses) + _MOST_IDLE_WITNESSES:
            few = thinned(few, recipe)
        label_range = None
        if self.label_range and other.label_range:
            label_range = _get_label_range(pd.Index([self.label_range[1], other.label_range[0]]))
            label_range = label_range and (self.label_range[0], other.label_range[1])
        sample, patterns = stacked(self.sample, other.sample), self.patterns | other.patterns
        undefined = other.undefined | self.undefined
        return Survey(self.totals, few, sample, _fewest(patterns), undefined, label_range)


def survey_of(frame: PartFrame, rows: pd.DataFrame, sample_size: int) -> Survey:
    count, totals = frame.row_count, Counter[Hashable]()
    totals.update({"all": len(rows), "used": count, "omitted": frame.omitted_count})
    totals.update({("missing", frame.nodes[j]): len(own) for j, own in frame.missing_rows.items()})
    totals.update({("undefined", frame.nodes[j]): len(own) for j, own in frame.undefined.items()})
    undefined = {
        frame.nodes[j]: frame.selected_labels[own[0]]
        for j, own in frame.undefined.items()
        if len(own)
    }
    few = sample = rows.iloc[:0].copy()
    if not frame.has_all_rows:
        left_out = np.ones(len(rows), dtype=bool)
        left_out[frame.rows] = False
        totals["left out"] = int(pd.util.hash_pandas_object(rows.index[left_out]).to_numpy().sum())
    if count:
        inputs = frame.inputs()
        totals.update(_sums(frame, inputs))
        drawn = np.random.default_rng(count).choice(count, min(count, sample_size), replace=False)
        few, sample = (
            _taken(rows, frame, own) for own in (_telling(frame, inputs), np.sort(drawn))
        )
    return Survey(totals, few, sample, _patterns(frame), undefined, _get_label_range(rows.index))


def thinned(rows: pd.DataFrame, recipe: Recipe) -> pd.DataFrame:
    """The witnesses among witnesses."""
    frame = PartFrame(recipe, rows)
    return _taken(rows, frame, _telling(frame, frame.inputs()))


def _taken(rows: pd.DataFrame, frame: PartFrame, places: Array) -> pd.DataFrame:
    return rows.take(places if frame.has_all_rows else frame.rows[places])


def _telling(frame: PartFrame, inputs: dict[Node, Value]) -> Array:
    values = dict(zip(frame.nodes, frame.columns)) | inputs
    # The rule for rank asks about what powers and products are made of.
    for base in {base for node in frame.nodes for base in bases_of(node)} - values.keys():
        if len(value := evaluate(base, frame.lookup)) == len(frame.all_labels):
            values[base] = value[frame.rows]
    found = witnesses(values.values())
    if frame.weights is not None and 0 < len(counted := np.flatnonzero(frame.weights)) < len(
        frame.weights
    ):
        found = np.union1d(found, counted[witnesses(one[counted] for one in values.values())])
    return found


def _sums(frame: PartFrame, inputs: dict[Node, Value]) -> dict[Hashable, float]:
    sums: dict[Hashable, float] = {"response": _digest(frame.columns[0])}
    for node, value in inputs.items():
        if not isinstance(value, Factor):
            numbers = stored(value)
            if np.isnan(total := numbers.sum(dtype=float)):
                numbers = numbers[~np.isnan(numbers)]
                total = numbers.sum(dtype=float)
            sums["sum", node], sums["count", node] = total, len(numbers)
    sums["weights"] = _digest(np.ones(1)) * frame.row_count
    if (weights := frame.weights) is not None:
        counted = weights[weights > 0]
        sums |= {"counted": len(counted), "weight": counted.sum(), "weights": _digest(weights)}
        sums["log weight"] = np.log(counted).sum()
    return sums


def _digest(value: Value) -> int:
    """A sum that, taken modulo 2^64, depends on the values but not on their order or partitions."""
    if isinstance(value, Factor):
        bits = value.by_row(pd.util.hash_array(np.array(value.levels, object)), 0, np.uint64)
    else:
        bits = np.ascontiguousarray(stored(value), float).view(np.uint64)
    return int((bits ^ (bits >> np.uint64(29))).sum())


def _patterns(frame: PartFrame) -> frozenset[frozenset[Node]]:
    if frame.complete is None:
        return frozenset()
    variables, incomplete = (
        [frame.nodes[j] for j in frame.missing_rows],
        np.flatnonzero(~frame.complete),
    )
    lacks = np.zeros((len(incomplete), len(variables)), dtype=bool)
    for k, own in enumerate(frame.missing_rows.values()):
        lacks[np.searchsorted(incomplete, own), k] = True
    distinct = lacks[first_of_each([np.packbits(lacks, axis=1)])]
    distinct = distinct[np.argsort(distinct.sum(axis=1))[:_MOST_PATTERNS]]
    return frozenset(frozenset(itertools.compress(variables, one)) for one in distinct)


def _fewest(patterns: frozenset[frozenset[Node]]) -> frozenset[frozenset[Node]]:
    """The smallest sets are those whose rows a smaller model would get back."""
    return frozenset(sorted(patterns, key=len)[:_MOST_PATTERNS])


def _get_label_range(labels: pd.Index) -> tuple[object, object] | None:
    return (labels[0], labels[-1]) if labels.is_monotonic_increasing and labels.is_unique else None
