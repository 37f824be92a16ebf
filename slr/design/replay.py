"""Learning a schema: how to evaluate a fit's variables on new rows, with what they learnt fixed.

Each expression is compiled against the values that the fit read. A part that involves no per-row
input, or that sums up a column, becomes a constant. A function that learns, such as poly(), learns
once from the fit's rows. What is left runs on the new rows. The result is tried on a few of the
fit's own rows: a term that does not reproduce them depends on other rows, and cannot predict. A
user's function may look at other rows only for some values, so it is tried on the new rows too.
"""

import functools
import operator
from collections.abc import Callable, Sequence

import numpy as np

from slr.arrays import Array
from slr.columns.coercion import labels_of
from slr.columns.values import Factor, Time, Value, joined, stored, with_stored
from slr.design.frame import ModelData
from slr.design.row_arguments import given_node
from slr.design.schema import Input, Inputs, Schema, Step, Variable
from slr.errors import SlrError, muted
from slr.expressions.evaluate import (
    bound_arguments,
    evaluate,
    learnt_by,
    located,
    matched_nodes,
    row_arguments,
)
from slr.expressions.functions import Kind, find_function
from slr.expressions.lookup import Labelling, Lookup, UserFunction
from slr.syntax.deparse import plain_name
from slr.syntax.tree import Call, Node, Text, children, walk

_COMPANY = 1000  # how many of the fit's rows go beside new ones, to try a user's function
_SCATTERED = np.array([0.13, 0.5, 0.55, 0.9, 0.97])  # where some rows to try stand in the data


class Replay:
    """Holds the fit's rows while it learns. Its `schema` does not."""

    def __init__(self, frame: ModelData, wanted: Sequence[int]) -> None:
        self.of_all_rows, frame = frame, frame.specimen
        self.frame, self.lookup = frame, frame.as_read()
        self.row_count = len(frame.all_labels)
        self.needed: dict[Node, Value] = {}  # the per-row inputs, as they were at the fit
        self.whole: set[Node] = set()  # terms that cannot be worked out, so must be given
        with np.errstate(all="ignore"), muted():
            steps = {j: self._step_for(j) for j in wanted}
        parts = {part for v in frame.terms.predictors for part in walk(frame.nodes[v])}
        self.term_inputs = [node for node in self.needed if node in parts]  # not an offset's only
        self.schema = Schema(
            {node: self._input(node) for node in self.needed},
            {j: Variable(frame.name(j), frame.columns[j][:0].copy(), steps[j]) for j in steps},
        )

    def _step_for(self, j: int) -> Step:
        node, before = self.frame.nodes[j], set(self.needed)
        step = self._compile(node)
        if step is not None and (node in self.needed or self._is_faithful(step, j)):
            return step
        for unneeded in self.needed.keys() - before:
            del self.needed[unneeded]
        self.needed[node] = self.frame.columns[j]
        self.whole.add(node)
        return operator.itemgetter(node)

    def _reads(self, node: Node) -> list[Value]:
        return [self.lookup.inputs[part] for part in walk(node) if part in self.lookup.inputs]

    def _compile(self, node: Node) -> Step | None:
        """None if the node is a constant."""
        if self.row_count not in map(len, self._reads(node)):
            return None
        if len(evaluate(node, self.lookup)) != self.row_count:
            return None
        if node in self.lookup.inputs:
            self.needed[node] = self.lookup.inputs[node]
            return operator.itemgetter(node)
        function = find_function(node.function) if isinstance(node, Call) else None
        if function is None or function.kind is Kind.ROWWISE:
            parts = [child for child in children(node) if self._reads(child)]
            series = self.lookup.series.items()
            named = {n: one for n, one in series if n in parts and len(one.index) != self.row_count}
            apply = functools.partial(_evaluate_given, node, parts, self.lookup.functions, named)
            return self._applying(node, parts, apply)
        if function.kind is Kind.FIXED:
            return None
        assert isinstance(node, Call)
        positional, options = bound_arguments(node, function, self.lookup)
        parts = list(row_arguments(function, matched_nodes(node, function)[0]))
        return self._applying(
            node, parts, learnt_by(node, function, self.lookup, positional, options)
        )

    def _applying(
        self, node: Node, parts: Sequence[Node], apply: Callable[..., Value]
    ) -> Step | None:
        # The right side of %in% is a set of values, even if it has one for each row.
        is_set = isinstance(node, Call) and node.function == "%in%"
        compiled = [None if is_set and i else self._compile(part) for i, part in enumerate(parts)]
        if not any(compiled):
            return None
        steps = [
            step or functools.partial(_constant, evaluate(part, self.lookup))
            for step, part in zip(compiled, parts)
        ]
        return functools.partial(_run, node, apply, steps)

    def _is_faithful(self, step: Step, j: int) -> bool:
        """Rows out of order, and lone rows, show any dependence on the others."""
        count, column = self.frame.row_count, stored(self.frame.columns[j])
        scattered = np.unique((_SCATTERED * count).astype(int))[::-1]
        first_column = column.reshape(count, -1)[:, 0]
        lone = [np.full(2, row) for row in (first_column.argmin(), first_column.argmax())]
        return all(self._reproduces(step, j, rows) for rows in (np.resize(scattered, 7), *lone))

    def _inputs_of(self, rows: Array) -> dict[Node, Value]:
        in_data = rows if self.frame.has_all_rows else self.frame.rows[rows]
        return {n: value[in_data] for n, value in self.needed.items() if n not in self.whole}

    def _reproduces(self, step: Step, j: int, rows: Array) -> bool:
        try:
            return _agree(step(self._inputs_of(rows)), self.frame.columns[j][rows])
        except SlrError:
            return False

    def _input(self, node: Node) -> Input:
        kind, extremes = self.needed[node][:0].copy(), None
        if node in self.term_inputs and isinstance(kind, np.ndarray | Time):
            numbers, weights = stored(self.on_specimen(node)), self.frame.weights
            numbers = numbers if weights is None else numbers[weights > 0]
            ends = np.array([np.fmin.reduce(numbers), np.fmax.reduce(numbers)])
            extremes = with_stored(kind, ends)
        return Input(self._input_name(node), kind, node in self.whole, extremes)

    def _input_name(self, node: Node) -> str:
        """What a user calls an input: `x` for `d$x`, `d[["x"]]`, `d[, "x"]` and `d[, 1]`."""
        if isinstance(node, Call) and node.function in ("$", "[", "[[") and node not in self.whole:
            key = node.arguments[-1]
            if isinstance(key, Text) or node.function == "$":
                return key.value if isinstance(key, Text) else plain_name(key)
            series = self.lookup.series.get(node)
            return plain_name(node) if series is None else series.name
        return "offset" if node == given_node("offset") else plain_name(node)

    def on_fit_rows(self, node: Node) -> Value:
        self.of_all_rows.require_rows()
        return self.on_specimen(node)

    def on_specimen(self, node: Node) -> Value:
        frame, value = self.frame, self.needed[node]
        if node in self.whole or frame.has_all_rows:
            return value
        if isinstance(value, np.ndarray) and node in frame.nodes:
            return frame.columns[frame.nodes.index(node)]
        return value[frame.rows]

    def variables(self, inputs: Inputs, count: int) -> dict[int, Value]:
        """As the schema gives them, once any function of the user's has passed its trial."""
        values = self.schema.evaluate(inputs, count)
        if self.lookup.functions and count:
            for j, value in values.items():
                self._check_alone(j, inputs, value)
        return values

    def _check_alone(self, j: int, inputs: Inputs, alone: Value) -> None:
        """New rows must get the same values by themselves as beside some of the fit's."""
        node = self.frame.nodes[j]
        calls = {part.function for part in walk(node) if isinstance(part, Call)}
        if node in self.whole or calls.isdisjoint(self.lookup.functions):
            return
        rows = np.arange(0, self.frame.row_count, 1 + self.frame.row_count // _COMPANY)
        together = {n: joined(value, inputs[n]) for n, value in self._inputs_of(rows).items()}
        with np.errstate(all="ignore"), muted():
            both = self.schema.variables[j].step(together)
        if not _agree(both[: len(rows)], self.frame.columns[j][rows]):
            cause = "it no longer gives the fit's own rows the values that they had"
        elif not _agree(both[len(rows) :], alone):
            cause = "its value in one row depends on other rows"
        else:
            return
        raise SlrError(
            f"'{self.frame.name(j)}' cannot be worked out for these new rows: {cause}. Fit with it"
            " as a column of the data."
        )


def _constant(value: Value, inputs: Inputs) -> Value:
    return value


def _run(node: Node, apply: Callable[..., Value], steps: list[Step], inputs: Inputs) -> Value:
    try:
        return apply(*(step(inputs) for step in steps))
    except ValueError as error:
        raise located(node, error) from None


def _evaluate_given(
    node: Node,
    parts: list[Node],
    functions: dict[str, UserFunction],
    series: dict[Node, Labelling],
    *values: Value,
) -> Value:
    lookup = Lookup(None, {})
    lookup.functions, lookup.series, lookup.inputs = functions, series, dict(zip(parts, values))
    return evaluate(node, lookup)


def _agree(found: Value, expected: Value) -> bool:
    if isinstance(expected, Factor):
        return labels_of(found) == labels_of(expected)
    got, wanted = stored(found), stored(expected)
    size = np.abs(wanted[np.isfinite(wanted)]).max(initial=0)
    return got.shape == wanted.shape and np.allclose(got, wanted, 0, 1e-9 * size, equal_nan=True)
