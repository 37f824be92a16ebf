"""The reference grid: the values that each predictor takes, and the model's rows at them.

The grid is never laid out whole. A term depends on few predictors, so its columns are worked out
on the crossing of those alone.
"""

import functools
import math
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from slr.arrays import Array
from slr.columns.coercion import as_factor, labels_of
from slr.columns.convert import to_value
from slr.columns.values import Factor, Matrix, Value, missing, stored, with_stored
from slr.design.frame import is_all_finite, offset_columns
from slr.design.newdata import conformed
from slr.errors import SlrError, listing, suggestion
from slr.fits.capabilities import OneResponse
from slr.inference.comparisons.functions import check_size
from slr.partitions.frame import PartitionedFrame
from slr.partitions.shipping import Elsewhere
from slr.stats.moments import numbers_of
from slr.syntax.deparse import plain_name
from slr.syntax.tree import Call, Node, walk

type Reduction = Callable[[Array], ArrayLike] | type[range] | bool | None
_MAKE_FACTORS = ("factor", "as.factor", "ordered", "as.ordered", "interaction", "as.character", "C")


class Predictor(NamedTuple):
    node: Node
    values: Value  # those in the grid
    observed: Value | None  # on the fit's rows, if it sorts them into groups

    def codes(self) -> Array:
        """The place of each of the fit's rows among the values; -1 if it has none."""
        assert self.observed is not None
        values, observed = stored(self.values), stored(self.observed)
        order = np.argsort(values)
        places = order[np.searchsorted(values, observed, sorter=order).clip(max=len(values) - 1)]
        return np.where(values[places] == observed, places, -1)


class Piece(NamedTuple):
    """Some columns of the model matrix, to which the offset is added as a last column."""

    names: list[str]  # of the predictors that they depend on
    span: range
    table: Array  # an axis for each of those, and one for the columns


class Grid:
    def __init__(
        self, model: OneResponse, at: Mapping[str, object] | None, cov_reduce: Reduction
    ) -> None:
        self.model, replay = model, model.replay
        inputs = replay.schema.inputs
        in_formula = [*model.terms.predictors, *model.terms.offsets]
        parts = [part for v in in_formula for part in walk(model.frame.nodes[v])]
        grouping = {inner for call in _find_factor_calls(parts) for inner in walk(call)}
        short = [one.name for one in inputs.values()]
        self.predictors: dict[str, Predictor] = {}
        for node, one in inputs.items():
            if node in parts:
                name = one.name if short.count(one.name) == 1 else plain_name(node)
                observed = replay.on_specimen(node)
                found = _predictor(node, observed, node in grouping, cov_reduce)
                if isinstance(model.frame, PartitionedFrame):
                    found = _on_dask(found, model.frame, parts, node in grouping, cov_reduce)
                self.predictors[name] = found
        if not isinstance(at, Mapping | None):
            raise SlrError('at must be a dict of values, such as {"x": [1, 2]}.')
        for name, given in (at or {}).items():
            name = self.known_name("at", name)
            self.predictors[name] = _set_to(self.predictors[name], name, given)

    def known_name(self, argument: str, name: str) -> str:
        return known_name(argument, name, self.predictors)

    def size(self, name: str) -> int:
        return len(self.predictors[name].values)

    def is_grouping(self, name: str) -> bool:
        return self.predictors[name].observed is not None

    def names_in(self, variables: Iterable[int]) -> list[str]:
        parts = {part for v in variables for part in walk(self.model.frame.nodes[v])}
        return [name for name, one in self.predictors.items() if one.node in parts]

    @functools.cached_property
    def term_names(self) -> list[list[str]]:
        return [self.names_in(term) for term in self.model.terms.terms]

    def pieces(self, steps: Mapping[str, float] | None = None) -> list[Piece]:
        """Each term's, and the offset's. `steps` are added to predictors, or to whole variables."""
        model, steps = self.model, steps or {}
        frame, width = model.frame, len(model.names)
        groups = [*self.term_names, self.names_in(model.terms.offsets)]
        shapes = [[self.size(name) for name in names] for names in groups]
        ends = np.cumsum([0, *map(math.prod, shapes)]).tolist()
        check_size(ends[-1], width + len(self.predictors), "combinations of levels")
        # The small crossings are stacked, with every other predictor at its first value.
        places = {name: np.zeros(ends[-1], dtype=np.intp) for name in self.predictors}
        for names, shape, start, end in zip(groups, shapes, ends, ends[1:]):
            for name, codes in zip(names, np.indices(shape)):
                places[name][start:end] = codes.ravel()
        first = np.zeros(ends[-1], dtype=np.intp)
        inputs = {node: model.replay.on_specimen(node)[first] for node in model.replay.needed}
        for name, one in self.predictors.items():
            inputs[one.node] = _stepped(one.values, steps.get(name))[places[name]]
        variables = model.replay.variables(inputs, ends[-1])
        for v, value in variables.items():
            if missing(value).any() or not is_all_finite(value):
                raise SlrError(
                    f"'{frame.name(v)}' has no finite value at some point of the grid. Choose"
                    " others with at=."
                )
            if frame.name(v) not in self.predictors:
                variables[v] = _stepped(value, steps.get(frame.name(v)))
        offset = np.zeros(ends[-1])
        for v in offset_columns(frame):
            # One given as an argument stands at its own mean, as in R.
            offset += (
                stored(variables[v])
                if v in model.terms.offsets
                else stored(frame.columns[v]).mean()
            )
        matrix = np.vstack([model.design.columns(variables, ends[-1]).block(slice(None)), offset]).T
        spans = [*model.design.spans, range(width, width + 1)]
        return [
            Piece(names, span, matrix[start:end, span].reshape(*shape, len(span)))
            for names, shape, span, start, end in zip(groups, shapes, spans, ends, ends[1:])
        ]


def known_name(argument: str, name: object, known: Iterable[str]) -> str:
    """As a keyword, a name has _ for each dot."""
    names = list(known)
    matches = [one for one in names if name == one] or [
        one for one in names if name == one.replace(".", "_")
    ]
    if not matches:
        raise SlrError(
            f"{argument} names {name!r}, which is not among {listing(names) or 'the predictors'}."
            f"{suggestion(str(name), names)}"
        )
    return matches[0]


def _find_factor_calls(nodes: Iterable[Node]) -> list[Call]:
    calls = (node for node in nodes if isinstance(node, Call))
    return [call for call in calls if call.function.rpartition("::")[2] in _MAKE_FACTORS]


def _stepped(value: Value, step: float | None) -> Value:
    return value if step is None else with_stored(value, stored(value) + step)


def _predictor(node: Node, observed: Value, is_grouping: bool, reduce: Reduction) -> Predictor:
    numbers = stored(observed)
    if isinstance(observed, Matrix):
        return Predictor(node, with_stored(observed, numbers.mean(axis=0, keepdims=True)), None)
    if isinstance(observed, Factor):
        used = np.flatnonzero(np.bincount(numbers.astype(np.intp) + 1)) - 1
        return Predictor(node, with_stored(observed, used), observed)
    numbers = numbers[~np.isnan(numbers)]
    # As in R, a covariate with two values is taken for an indicator, and keeps both.
    has_two = ((numbers == numbers.min()) | (numbers == numbers.max())).all()
    if is_grouping or has_two or reduce is False:
        return Predictor(node, with_stored(observed, np.unique(numbers)), observed)
    if reduce is range:  # R's, which Python's name hides
        reduced = np.array([numbers.min(), numbers.max()])
    else:
        summary = reduce(numbers) if callable(reduce) else numbers.mean()
        reduced = numbers_of(summary, "What cov_reduce gives")
    return Predictor(node, with_stored(observed, reduced), None)


def _on_dask(
    found: Predictor,
    frame: PartitionedFrame,
    parts: list[Node],
    is_grouping: bool,
    reduce: Reduction,
) -> Predictor:
    """A specimen shows each level, and whether there are two values. The survey has the mean."""
    node, values, observed = found
    makers = _find_factor_calls(parts)
    is_witnessed = (
        any(node in one.arguments for one in makers) if is_grouping else reduce in (None, True)
    )
    if not (isinstance(values, Factor) or is_witnessed):
        frame.require_rows()
    if observed is None:
        return Predictor(node, with_stored(values, np.array([frame.mean_of(node)])), None)
    return Predictor(node, values, cast(Array, Elsewhere(None, (), ())))


def _set_to(predictor: Predictor, name: str, given: object) -> Predictor:
    try:
        values, usual = to_value(given), predictor.values
        if isinstance(usual, Factor):
            labels = labels_of(usual)
            known = [known_name("It", label, labels) for label in labels_of(as_factor(values))]
            values = usual[np.array([labels.index(label) for label in known], dtype=np.intp)]
        else:
            values = conformed(values, usual)
    except SlrError as error:
        raise SlrError(f"'{name}' in at cannot be used. {error}") from None
    if not len(values) or len(np.unique(stored(values), axis=0)) < len(values):
        raise SlrError(f"at needs one or more distinct values for '{name}'.")
    is_among = np.isin(stored(values), stored(usual)).all()
    return Predictor(predictor.node, values, predictor.observed if is_among else None)
