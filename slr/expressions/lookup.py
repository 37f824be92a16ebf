"""Where the names in a formula are found, and the record of what was read."""

import functools
import math
import pickle
from collections.abc import Callable, Mapping
from types import LazyImportType, ModuleType
from typing import NamedTuple

import numpy as np
import pandas as pd

from slr.arguments import unwrap_proxy
from slr.columns.convert import to_value
from slr.columns.source import Source, is_frame
from slr.columns.values import Value, logical
from slr.errors import SlrError, listing, suggestion
from slr.expressions.public_functions import PUBLIC_FUNCTIONS, public_function
from slr.results.pairing import Origin, check_same_order, get_origin, get_row_labels
from slr.results.records import Record
from slr.syntax.deparse import backticked, plain_name
from slr.syntax.site import GONE, Site
from slr.syntax.tree import Name, Node, walk
lazy from slr.expressions.serialization import ValuePickler

_CONSTANTS = {"pi": math.pi, "np.pi": math.pi, "T": True, "F": False, "True": True, "False": False}
_NEVER_CALLED = ("builtins", "io", "_io", "posix", "nt")


def variable_named(name: str, variables: Mapping[str, object]) -> object:
    """The caller's variable, also under the name that the porting rule gives it."""
    if name.startswith("__"):
        return None
    found = variables.get(name)
    found = variables.get(name.replace(".", "_")) if found is None else found
    return found.resolve() if isinstance(found, LazyImportType) else found


class Container:
    """A frame, dict or fit in a formula: not a value itself, but values can be taken from it."""

    def __init__(self, held: object) -> None:
        self.held = held


class UserFunction:
    """A function of the caller's. It pickles by value, so a lambda survives into a new process."""

    def __init__(self, function: Callable[..., object]) -> None:
        self.function = function

    def __getstate__(self) -> bytes:
        return ValuePickler.serialize(self.function)

    def __setstate__(self, state: bytes) -> None:
        self.function = pickle.loads(state)


class Labelling(NamedTuple):
    """What an input had beside its values, as a Series."""

    index: pd.Index
    name: str
    origin: Origin | None = None  # only if the index is positions in data that had no labels


class Lookup:
    """`inputs` holds everything read, under the expression that read it."""

    def __init__(self, data: object, env: Mapping[str, object] | None) -> None:
        self.source, self.site = Source(data), Site(env)
        self.labels = self.source.index
        self.inputs: dict[Node, Value] = {}
        self.series: dict[Node, Labelling] = {}  # for inputs other than a pandas frame's columns
        self.functions: dict[str, UserFunction] = {}
        self.learnt: dict[Node, UserFunction] = {}  # for calls that learnt from other rows
        self.columns_read: set[Node] = set()
        self.sites: dict[str, Site] = {}  # where each variable and function was found

    @functools.cached_property
    def variables(self) -> Mapping[str, object]:
        return self.site.variables()

    def _variable(self, name: str) -> object:
        found = variable_named(name, self.variables)
        if found is GONE:
            raise SlrError(
                f"'{name}' may belong to an enclosing function that has returned, and Python does"
                f' not keep it for a formula. Pass it in, as in env={{"{name}": {name}}}.'
            )
        if found is not None:
            self.sites[name] = self.site
        return found

    def can_find(self, name: str) -> bool:
        found = variable_named(name, self.variables)
        return found is not None and found is not GONE

    def get_row_labels(self, node: Node) -> pd.Index | None:
        """The row labels of an input, if it has any beyond its order."""
        labelling = self.series.get(node)
        return None if labelling is None or labelling.origin else labelling.index

    def labels_in(self, node: Node, count: int) -> pd.Index | None:
        """The labels of an expression with `count` rows: those of the inputs that it reads."""
        found = {
            plain_name(part): self.labels
            if part in self.columns_read and part not in self.series
            else self.get_row_labels(part)
            for part in walk(node)
            if part in self.inputs and len(self.inputs[part]) == count
        }
        check_same_order(found)
        return next((labels for labels in found.values() if labels is not None), None)

    def read(self, node: Name) -> Value | Container:
        name = node.name
        if name in self.source:
            self.columns_read.add(node)
            if self.labels is not None and self.source.is_level(name):
                self._check_not_also_variable(name)
            return self.admit(node, self.source.values(name))
        found = self._variable(name)
        if found is not None and not callable(found) and not isinstance(found, ModuleType):
            return self.admit(node, found)
        if name in _CONSTANTS:
            constant = _CONSTANTS[name]
            return logical(constant) if isinstance(constant, bool) else np.array([constant])
        raise SlrError(self._unknown(name))

    def _check_not_also_variable(self, name: str) -> None:
        """R would not see an index, and a pandas user would expect it to come first."""
        found = variable_named(name, self.variables)
        if found is None or found is GONE or callable(found) or isinstance(found, ModuleType):
            return
        if not np.array_equal(
            np.asarray(found, object), np.asarray(self.source.column(name), object)
        ):
            raise SlrError(
                f"'{name}' is both a level of the data's index and a variable of yours. For the"
                " level, pass data.reset_index(); for the variable, give it another name."
            )

    def admit(self, node: Node, found: object) -> Value | Container:
        if isinstance(found := unwrap_proxy(found), pd.Series):
            if self.source.index is None or node not in self.columns_read:
                origin = get_origin(found) if get_row_labels(found) is None else None
                self.series[node] = Labelling(found.index.view(), str(found.name), origin)
        elif not isinstance(found, np.ndarray) and (
            isinstance(found, Record | Mapping) or is_frame(found)
        ):
            return Container(found)
        return self.keep(node, found)

    def keep(self, node: Node, found: object) -> Value:
        try:
            value = self.inputs[node] = to_value(found)
        except SlrError as error:
            raise SlrError(f"'{plain_name(node)}' cannot be used. {error}") from None
        return value

    def forget(self, node: Node) -> None:
        del self.inputs[node]
        self.series.pop(node, None)
        self.columns_read.discard(node)

    def function(self, name: str) -> UserFunction | None:
        if name not in self.functions:
            is_hidden = variable_named(name, self.variables) is GONE and name in PUBLIC_FUNCTIONS
            found = None if is_hidden else self._variable(name)
            if not callable(found) or getattr(found, "__module__", None) in _NEVER_CALLED:
                found = public_function(name)
            if found is None:
                return None
            self.functions[name] = UserFunction(found)
        return self.functions[name]

    def _unknown(self, name: str) -> str:
        columns = self.source.names
        if name == ".":
            return (
                "'.' stands for all other columns only as a term of its own, not inside a function."
            )
        frame, _, column = name.partition(".")
        if column and is_frame(self._variable(frame)):
            return f"Cannot find '{name}'. For a column of {frame}, write {frame}${column}."
        if not columns:
            hint = suggestion(name, (known for known in self.variables if isinstance(known, str)))
            return (
                f"Cannot find a variable '{name}'.{hint} If it is a column, pass its frame as"
                " data=."
            )
        hint = suggestion(name, columns) or f" The columns are {listing(columns, 20)}."
        if any(backticked(column) != column and name in column for column in columns):
            hint += " A name with spaces or signs goes in `backticks`."
        return f"'{name}' is neither a column of data nor a variable.{hint}"
