"""A fit's private copy of all that its formula read, so that later changes cannot reach it."""

import copy
import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from slr.arrays import Array
from slr.columns.values import Value, stored, with_stored
from slr.expressions.lookup import Lookup
from slr.linear_algebra import squared_length
from slr.syntax.tree import Node, walk
from slr.threads import WORTH_THREADS, in_parts, in_parts_on_blas

_RUN = 100_000  # rows at a time, which stay in the cache


class Snapshot:
    """`columns` are the frame's, on its complete rows. An input among them is not held twice."""

    def __init__(
        self,
        lookup: Lookup,
        nodes: Sequence[Node],
        columns: Sequence[Value],
        complete: Array | None,
    ) -> None:
        self.functions, self.series, self.learnt = lookup.functions, lookup.series, lookup.learnt
        self.sites, self.columns_read = lookup.sites, lookup.columns_read
        self.labels = None if lookup.labels is None else lookup.labels.view()
        self.complete = complete
        inputs = lookup.inputs
        borrowed = [
            j
            for j, node in enumerate(nodes)
            if complete is not None or _is_borrowed(node, columns[j], inputs)
        ]
        self.columns = list(columns)
        copies, finite = _copies([columns[j] for j in borrowed], complete)
        for j, own in zip(borrowed, copies):
            self.columns[j] = own
        self.finite = {borrowed[k] for k in finite}  # as far as copying has shown
        shared = {node: j for j, node in enumerate(nodes) if inputs.get(node) is columns[j]}
        self.inputs: dict[Node, Value] = {}
        self.incomplete_rows: dict[Node, tuple[Value, Value]] = {}
        others = None if complete is None else np.flatnonzero(~complete)
        for node, value in inputs.items():
            if node not in shared:
                self.inputs[node] = value.copy()
            elif others is None:
                self.inputs[node] = self.columns[shared[node]]
            else:
                self.incomplete_rows[node] = self.columns[shared[node]], value[others]

    def lookup(self, data: object = None, env: Mapping[str, object] | None = None) -> Lookup:
        """A lookup in which everything that was read has the value that it had then."""
        lookup = Lookup(data, env)
        lookup.inputs.update(self.inputs)
        for node, (kept, others) in self.incomplete_rows.items():
            assert self.complete is not None
            whole = np.empty((len(self.complete), *stored(kept).shape[1:]), stored(kept).dtype)
            whole[self.complete], whole[~self.complete] = stored(kept), stored(others)
            lookup.inputs[node] = with_stored(others, whole)
        lookup.functions.update(self.functions)
        lookup.learnt.update(self.learnt)
        lookup.series.update(self.series)
        lookup.sites.update(self.sites)
        lookup.columns_read.update(self.columns_read)
        lookup.labels = self.labels
        return lookup

    def only(self, nodes: Iterable[Node]) -> Snapshot:
        """A snapshot of no more than these expressions read."""
        wanted, part = {inner for node in nodes for inner in walk(node)}, copy.copy(self)
        part.columns, part.columns_read = [], self.columns_read & wanted
        part.inputs = {node: value for node, value in self.inputs.items() if node in wanted}
        part.incomplete_rows = {n: v for n, v in self.incomplete_rows.items() if n in wanted}
        part.series = {node: series for node, series in self.series.items() if node in wanted}
        return part


def _is_borrowed(node: Node, column: Value, inputs: Mapping[Node, Value]) -> bool:
    if node in inputs:
        return True
    read = (inputs[part] for part in walk(node) if part in inputs)
    return any(np.may_share_memory(stored(column), stored(value)) for value in read)


def _copies(values: list[Value], rows: Array | None) -> tuple[list[Value], list[int]]:
    """And which of them were seen to be finite, while they were in the cache."""
    if not values or len(values) * len(values[0]) < WORTH_THREADS:
        return [value.copy() if rows is None else value[rows] for value in values], []
    # One allocation for all the doubles gets large pages, which are far quicker to hand out.
    doubles = [
        j
        for j, value in enumerate(values)
        if isinstance(value, np.ndarray) and value.dtype == float
    ]
    block = np.empty((len(doubles), len(values[0]) if rows is None else np.count_nonzero(rows)))

    sources, starts = [stored(values[j]) for j in doubles], range(0, len(values[0]), _RUN)
    runs = [(k, slice(start, start + _RUN)) for k in range(len(doubles)) for start in starts]

    def copy_all(part: slice) -> set[int]:
        doubtful = set()
        for k, run in runs[part]:
            own = block[k, run]
            own[:] = sources[k][run]
            if not math.isfinite(squared_length(own)):
                doubtful.add(k)
        return doubtful

    def pick(part: slice) -> None:
        assert rows is not None
        done = int(np.count_nonzero(rows[: _RUN * part.start]))
        for start in starts[part]:
            picked = np.flatnonzero(rows[start : start + _RUN])
            for source, target in zip(sources, block[:, done : done + len(picked)]):
                source[start : start + _RUN].take(picked, out=target, mode="clip")
            done += len(picked)

    finite = []
    if rows is None:
        with np.errstate(all="ignore"):
            doubtful = set().union(*in_parts_on_blas(copy_all, len(runs)))
        finite = [j for k, j in enumerate(doubles) if k not in doubtful]
    else:
        in_parts(pick, len(starts))
    copied = dict(zip(doubles, block))

    def own_copy(value: Value) -> Value:
        return value.copy() if rows is None else value[rows]

    return [copied[j] if j in copied else own_copy(v) for j, v in enumerate(values)], finite
