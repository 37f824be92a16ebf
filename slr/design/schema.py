"""All that a model's variables learnt at the fit, free of its rows: enough to make them anew."""

import pickle
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from slr.columns.coercion import as_factor, as_numbers
from slr.columns.factors import with_known_levels
from slr.columns.values import Factor, Matrix, Value
from slr.errors import SlrError
from slr.syntax.deparse import plain_name
from slr.syntax.tree import Node

type Inputs = Mapping[Node, Value]
type Step = Callable[[Inputs], Value]


class Input(NamedTuple):
    """Something that new data must supply for each row."""

    name: str  # as a user calls it: `x` for `d$x`
    kind: Value  # as at the fit, with no rows
    is_whole_term: bool  # a term that cannot be worked out for new rows, so must be given
    extremes: Value | None  # the least and greatest at the fit, for a numeric input to a term


class Variable(NamedTuple):
    name: str
    kind: Value  # as at the fit, with no rows
    step: Step


@dataclass
class Schema:
    inputs: dict[Node, Input]
    variables: dict[int, Variable]  # by their places in the frame

    def __getstate__(self) -> bytes:
        """What was learnt is held in closures, which pickle only by value."""
        import cloudpickle

        return bytes(cloudpickle.dumps(vars(self)))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))

    def column_names(self) -> Iterator[str]:
        """All that new data may call the inputs."""
        for node, (name, kind, _, _) in self.inputs.items():
            yield from (plain_name(node), name, name.replace(".", "_"))
            yield from kind.names if isinstance(kind, Matrix) else ()

    def evaluate(self, inputs: Inputs, count: int) -> dict[int, Value]:
        """The variables on `count` new rows, with the fit's levels."""
        if count == 0:
            return {j: variable.kind for j, variable in self.variables.items()}
        if count == 1:
            # A lone row would look like a constant, so it goes through twice.
            doubled = {node: value[np.zeros(2, dtype=int)] for node, value in inputs.items()}
            return {j: value[:1] for j, value in self.evaluate(doubled, 2).items()}
        with np.errstate(all="ignore"):
            return {j: _as_at_fit(one, one.step(inputs)) for j, one in self.variables.items()}


def _as_at_fit(variable: Variable, value: Value) -> Value:
    try:
        if isinstance(variable.kind, Factor):
            return with_known_levels(as_factor(value), variable.kind.levels)
        return as_numbers(value) if isinstance(value, Factor) else value
    except SlrError as error:
        raise SlrError(f"'{variable.name}' in newdata cannot be used. {error}") from None
