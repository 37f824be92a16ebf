"""Learning what a formula needs from all the partitions, so that each can be evaluated alone.

Expressions are taken from the inside out. Each that learns, such as factor() or mean(), costs a
pass over only the columns that it reads. Each that needs the rows in order is refused.
"""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import cast

import numpy as np
import pandas as pd

from slr.columns.contrasts import scheme_name
from slr.columns.convert import to_value
from slr.columns.source import Source
from slr.columns.values import Matrix, Value, joined
from slr.design.row_arguments import is_given
from slr.errors import SlrError
from slr.expressions.evaluate import bound_arguments, evaluate, located, matched_nodes
from slr.expressions.functions import FUNCTIONS, Function, Kind, Learnt, find_function
from slr.expressions.lookup import Lookup, UserFunction
from slr.expressions.public_functions import holds_draw, public_function
from slr.partitions import summaries
from slr.partitions.categories import find_categorical_dtype
from slr.partitions.data import DaskFrame, get_empty_frame, reduce, select, stacked
from slr.partitions.reading import Reader
from slr.partitions.witnesses import check_level_count, first_of_each, witnesses
from slr.settings import settings
from slr.syntax.deparse import plain_name
from slr.syntax.tree import Call, Name, Node, Number, Text, Word, children, names_in, walk

_BY_POSITION = frozenset([":", "$", "[", "[[", "c"])
_PUBLIC_ROWWISE = ("pnorm", "qnorm", "dnorm", "paste0")
_CURE = "Make it a column of the Dask frame first, as with assign()."


class Learning:
    """`lookup` finds the caller's variables, and keeps a record of them."""

    def __init__(
        self, data: DaskFrame, lookup: Lookup, nodes: Iterable[Node], removed: Iterable[Node] = ()
    ) -> None:
        self.data, self.source, self.lookup = data, Source(get_empty_frame(data)), lookup
        self.reader = Reader(functions=lookup.functions)
        nodes = list(nodes)
        self.in_calls = {part for node in nodes for child in children(node) for part in walk(child)}
        unused = {n for n in removed if isinstance(n, Name) and n.name in self.source}
        self.reader.removed = frozenset(n for n in unused - self.in_calls if nodes.count(n) == 1)
        self.reader.kinds.update(dict.fromkeys(self.reader.removed))
        for node in nodes:
            if holds_draw(node):
                raise _refusal(node, "it would be drawn afresh at each pass")
            if not self._is_by_row(node):
                name = plain_name(node).strip("()") if is_given(node) else plain_name(node)
                evaluate(node, lookup)  # for its own complaint, if it cannot be found
                raise SlrError(
                    f"'{name}' does not come from the Dask frame, so its values cannot be paired"
                    f" with the rows. {_CURE}"
                )

    def _is_by_row(self, node: Node) -> bool:
        """Whether it has a value for each row. Once this returns, it can be evaluated anywhere."""
        reader = self.reader
        if node in reader.constants or not any(name in self.source for name in names_in(node)):
            return False
        if isinstance(node, Name):
            if node not in reader.kinds:
                reader.kinds[node] = self._kind(node)
            return True
        if node in reader.learnt:
            return True
        rowwise = [child for child in children(node) if self._is_by_row(child)]
        others = [child for child in children(node) if child not in rowwise]
        for child in others:
            self._hold(child)
        if not rowwise:
            return False
        function = find_function(node.function) if isinstance(node, Call) else FUNCTIONS["+"]
        if function is None or function.kind is Kind.ROWWISE:
            self._check_rowwise(node, function, others)
            return True
        assert isinstance(node, Call)
        try:
            learnt = self._learn(node, function, rowwise)
        except SlrError as error:
            raise located(node, error) from None
        if function.kind is Kind.FIXED:
            reader.constants[node] = cast(Value, learnt)
        else:
            reader.learnt[node] = UserFunction(cast(Learnt, learnt))
        return function.kind is Kind.LEARNS

    def _hold(self, node: Node) -> None:
        """Settle a constant here, where the caller's variables are."""
        constants = self.reader.constants
        is_scheme = isinstance(node, Name) and scheme_name(node.name)
        if node in constants or isinstance(node, Number | Text | Word) or is_scheme:
            return
        of_data = any(name in self.source for name in names_in(node))
        if of_data and isinstance(node, Call) and find_function(node.function) is None:
            self.lookup.function(node.function)  # the reader shares what this finds
        lookup = self.reader.lookup(pd.DataFrame()) if of_data else self.lookup
        constants[node] = evaluate(node, lookup).copy()

    def _check_rowwise(self, node: Node, function: Function | None, others: list[Node]) -> None:
        name = node.function if isinstance(node, Call) else "+"
        if function is None:
            found = self.lookup.function(name)
            if found is None:
                evaluate(node, self.lookup)  # which says that there is none
            assert found is not None
            is_public = name in _PUBLIC_ROWWISE and found.function is public_function(name)
            if not (is_public or isinstance(found.function, np.ufunc)):
                raise _refusal(node, f"{name}() may look at other rows")
        elif name in _BY_POSITION or (name == "%in%" and children(node)[1] not in others):
            raise _refusal(node, "it depends on the order of the rows, or on other rows")
        for other in others if name != "%in%" else ():
            if len(self.reader.constants.get(other, [0])) != 1:
                raise _refusal(node, f"'{plain_name(other)}' would pair with the rows by position")

    def _kind(self, node: Name) -> Value | None:
        """None if each partition can be taken as it comes."""
        name, most = node.name, settings.max_columns
        empty = cast(pd.Series, self.source.column(name))
        dtype = empty.dtype
        # Whole numbers with a gap become doubles, which matters only to the names of levels.
        is_plain = isinstance(dtype, np.dtype) or node not in self.in_calls
        if dtype.kind in "fb" or (dtype.kind in "iu" and is_plain):
            return None
        if isinstance(dtype, pd.CategoricalDtype):
            data = select(self.data, [name])
            if self.source.is_level(name) or not data.iloc[:, 0].cat.known:
                dtype = _some(find_categorical_dtype(data, name, most))
            return to_value(pd.Categorical([], dtype=dtype))

        def telling(rows: pd.DataFrame) -> pd.DataFrame:
            lookup = Lookup(rows, {})
            picked = witnesses([evaluate(node, lookup)])
            check_level_count(len(picked), name, most)
            return rows.take(picked)

        few = reduce(select(self.data, [name]), telling, lambda a, b: telling(stacked(a, b)))
        return evaluate(node, Lookup(_some(few), {}))[:0].copy()

    def _learn(self, node: Call, function: Function, rowwise: list[Node]) -> object:
        name = node.function.rpartition("::")[2]
        nodes = matched_nodes(node, function)[0]
        by_row = [part for part in nodes if part in rowwise]
        takes_several = name in ("poly", "polym", "interaction")
        is_known = function.kind is Kind.LEARNS or name in (*summaries.SUMMARIES, "levels")
        if (
            not is_known
            or by_row != rowwise
            or by_row != nodes[: len(by_row) if takes_several else 1]
        ):
            raise SlrError(
                f"With a Dask frame this cannot be worked out, as it needs all the rows at once or"
                f" in order. {_CURE}"
            )
        lookup = self.reader.lookup(pd.DataFrame())
        lookup.inputs.update(dict.fromkeys(by_row, np.empty(0)))
        positional, options = bound_arguments(node, function, lookup)
        columns, more = [_Column(self, part) for part in by_row], positional[len(by_row) :]
        if name in summaries.SUMMARIES:
            return summaries.summary(name, columns[0], more, options)
        if name in summaries.OF_ONE_COLUMN:
            return summaries.OF_ONE_COLUMN[name](name, columns[0], more, options)
        if name in ("poly", "polym"):
            return summaries.polynomials(columns, more, options)
        return function.apply(*self._distinct(by_row), *more, **options)

    def _distinct(self, nodes: list[Node]) -> list[Value]:
        """Each combination of their values, which is all that a factor is learnt from."""
        name, most = plain_name(nodes[0]), settings.max_columns

        def work(values: list[Value]) -> list[Value]:
            rows = first_of_each(values)
            check_level_count(len(rows), name, most)
            return [value[rows] for value in values]

        return self.reduce(nodes, work, lambda a, b: work(list(map(joined, a, b))))

    def reduce[Result](
        self,
        nodes: Sequence[Node],
        work: Callable[[list[Value]], Result | None],
        merge: Callable[[Result, Result], Result],
    ) -> Result:
        reader = self.reader

        def of_rows(rows: pd.DataFrame) -> Result | None:
            lookup = reader.lookup(rows)
            return work([evaluate(node, lookup) for node in nodes])

        names = {name for node in nodes for name in names_in(node)}
        return _some(reduce(select(self.data, names), of_rows, merge))


class _Column(summaries.Column):
    def __init__(self, learning: Learning, node: Node) -> None:
        self.learning, self.node = learning, node

    @functools.cached_property
    def kind(self) -> Value:  # type: ignore[override]
        return evaluate(self.node, self.learning.reader.lookup(self.learning.source.data))

    def reduce[Result](
        self, work: Callable[[Value], Result | None], merge: Callable[[Result, Result], Result]
    ) -> Result:
        def of_values(values: list[Value]) -> Result | None:
            if isinstance(values[0], Matrix) and values[0].values.shape[1] > 1:
                raise SlrError("With a Dask frame, it takes one column and not a matrix.")
            return work(values[0])

        return self.learning.reduce([self.node], of_values, merge)


def _some[Result](result: Result | None) -> Result:
    if result is None:
        raise SlrError("The data has no rows.")
    return result


def _refusal(node: Node, cause: str) -> SlrError:
    return SlrError(
        f"'{plain_name(node)}' cannot be worked out a partition at a time: {cause}. {_CURE}"
    )
