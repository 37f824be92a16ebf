"""Validation of an argument against the annotation of its parameter."""

import io
import reprlib
import typing
from annotationlib import Format, ForwardRef, call_evaluate_function
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from numbers import Real
from types import NoneType

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

_SUBSTITUTES: dict[object, object] = {
    ArrayLike: Iterable[object] | float, typing.IO: io.IOBase, None: NoneType,
}  # fmt: skip
_SCALAR_NAMES: dict[object, str] = {
    bool: "True or False", int: "an integer", float: "a number", str: "a string", NoneType: "None",
}  # fmt: skip
_CONTAINER_NAMES: dict[object, str] = {
    **dict.fromkeys([Iterable, Collection, Sequence, list], "a vector"),
    tuple: "a tuple",
    Mapping: "a dict",
}
_NAMES = _SCALAR_NAMES | _CONTAINER_NAMES
_NAMES |= {Callable: "a function", np.generic: "a number", np.ndarray: "an array"}
_NAMES |= {io.IOBase: "an open file"}


class Validator:
    """An annotation, compiled to the members of its union and the validators of their items."""

    def __init__(self, annotation: object, module: str) -> None:
        self.members = list(_expand_union(annotation, module))
        origins = [origin for origin, _ in self.members]
        self.accepts_all, self.accepts_integer = object in origins, int in origins
        # Flags and scalars can be misread without an exception, so they are rejected up front.
        self.is_strict = bool in origins or all(
            origin in _SCALAR_NAMES or not isinstance(origin, type) for origin in origins
        )
        self.valid_types: set[type] = set()  # the fast path: no instance of these needs a check

    def convert(self, value: object) -> object:
        """Return `value` or its equivalent of the annotated type; NotImplemented if it has none."""
        candidates = list(_generate_equivalents(value))
        # In R, a scalar is a vector of length one.
        if isinstance(value, list | tuple) and len(value) == 1:
            candidates += _generate_equivalents(value[0])
        elif (
            isinstance(value, np.ndarray | pd.Series | pd.Index | pd.DataFrame) and value.size == 1
        ):
            candidates += _generate_equivalents(np.asarray(value).flat[0])
        return next(filter(self._matches, candidates), NotImplemented)

    def format_error(self, parameter: str, value: object) -> str:
        is_literal = pd.api.types.is_scalar(value) or type(value) in (list, tuple, dict, set)
        text = reprlib.repr(value) if is_literal else f"a value of type {type(value).__name__}"
        return f"{parameter} must be {self._describe_type()}, not {text}."

    def _matches(self, value: object) -> bool:
        if any(_is_subtype(type(value), origin) for origin, items in self.members if not items):
            self.valid_types.add(type(value))
            return True
        return any(self._matches_contents(value, *member) for member in self.members)

    @staticmethod
    def _matches_contents(value: object, origin: object, items: list[Validator]) -> bool:
        if not items:
            return not isinstance(origin, type) and type(value) is type(origin) and value == origin
        if origin is Mapping:  # R's named vector is a Series
            if not isinstance(value, Mapping | pd.Series):
                return False
            return items[1]._matches_all(item for _, item in value.items())
        if isinstance(value, str):
            return origin not in (list, tuple) and items[0]._matches(value)
        if not isinstance(value, Collection):  # a check of its items would exhaust an iterator
            return origin is Iterable and isinstance(value, Iterable)
        if isinstance(value, Mapping) or getattr(value, "ndim", 1) != 1:
            return False
        if len(items) == 1:
            return items[0]._matches_all(value)
        pairs = zip(items, value)
        return len(value) == len(items) and all(item._matches_all([part]) for item, part in pairs)

    def _matches_all(self, values: Iterable[object]) -> bool:
        return all(
            type(value) in self.valid_types or any(map(self._matches, _generate_equivalents(value)))
            for value in values
        )

    def _describe_type(self) -> str:
        return " or ".join(
            dict.fromkeys(
                _NAMES.get(origin, _name_member(origin))
                + (f" (each item {items[-1]._describe_type()})" if items else "")
                for origin, items in self.members
            )
        )


def resolve_annotation(annotation: object, module: str) -> object:
    """Evaluate a string. One with a name imported under TYPE_CHECKING stays a ForwardRef."""
    if isinstance(annotation, str):
        annotation = ForwardRef(annotation, module=module)
    if isinstance(annotation, ForwardRef):
        return annotation.evaluate(format=Format.FORWARDREF)
    return annotation


def _expand_union(annotation: object, module: str) -> Iterator[tuple[object, list[Validator]]]:
    """Yield each class or Literal value, with the validators of a container's items."""
    annotation = resolve_annotation(annotation, module)
    origin, arguments = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if origin in _SUBSTITUTES:
        yield from _expand_union(_SUBSTITUTES[origin], module)
    elif origin in (typing.Union, typing.Required, typing.NotRequired):
        for argument in arguments:
            yield from _expand_union(argument, module)
    elif origin is typing.Literal:
        yield from ((argument, []) for argument in arguments)
    elif isinstance(origin, typing.TypeAliasType):
        value = call_evaluate_function(origin.evaluate_value, Format.FORWARDREF)
        yield from _expand_union(value, module)
    elif isinstance(origin, typing.TypeVar):
        yield from _expand_union(origin.__bound__ or object, module)
    elif origin in _CONTAINER_NAMES and object not in arguments:
        yield origin, [Validator(item, module) for item in arguments if item is not ...]
    elif typing.is_typeddict(origin):
        yield Mapping, []
    else:
        yield origin if isinstance(origin, type) else object, []


def _name_member(origin: object) -> str:
    return f"an instance of {origin.__name__}" if isinstance(origin, type) else repr(origin)


def _is_subtype(actual: type, expected: object) -> bool:
    if not isinstance(expected, type):
        return False
    if typing.is_protocol(expected):
        return all(hasattr(actual, name) for name in typing.get_protocol_members(expected))
    return issubclass(actual, (float, int) if expected is float else expected)


def _generate_equivalents(value: object) -> Iterator[object]:
    """Yield `value`, and then each float, int or bool that equals it."""
    yield value
    if value is pd.NA:
        yield np.nan
    elif isinstance(value, np.generic) and value.dtype.kind in "biu":
        yield (value := value.item())
    elif isinstance(value, Real | Decimal) and not isinstance(value, int | np.timedelta64):
        yield (value := float(value))
        if value.is_integer():
            yield (value := int(value))
    if type(value) is int and value in (0, 1):
        yield bool(value)
