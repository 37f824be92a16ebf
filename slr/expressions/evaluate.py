"""Evaluating an R expression by walking its tree. Nothing here reaches Python's eval."""

from collections.abc import Callable, Sequence
from typing import cast

import numpy as np
import pandas as pd

from slr.columns.contrasts import scheme_name
from slr.columns.values import Value, is_categorical, logical, text
from slr.errors import SlrError, suggestion
from slr.expressions.functions import FUNCTIONS, Function, Kind, Learnt, find_function
from slr.expressions.lookup import Container, Lookup
from slr.expressions.matching import match_arguments, parameters_of
from slr.expressions.operators import shift
from slr.expressions.public_functions import PUBLIC_FUNCTIONS
from slr.expressions.subscripts import positions, take
from slr.expressions.user_functions import call_on_columns, call_on_frames
from slr.syntax.deparse import deparse, plain_name
from slr.syntax.tree import Call, Name, Node, Number, Sum, Text, Word

_SIGNS = {"+": np.add, "-": np.subtract}


def located(node: Node, error: Exception) -> SlrError:
    if not (isinstance(error, SlrError) and error.is_located):
        error = SlrError(f"In {deparse(node)[:200]}: {error}")
        error.is_located = True
    return error


def evaluate(node: Node, lookup: Lookup) -> Value:
    value = _evaluate(node, lookup)
    if value is None:
        raise SlrError(f"'{plain_name(node)}' is NULL, where a column is needed.")
    if isinstance(value, Container):
        # A frame of numbers can stand as a matrix of predictors.
        if isinstance(value.held, pd.DataFrame) and all(d.kind in "fiu" for d in value.held.dtypes):
            return lookup.keep(node, value.held)
        raise SlrError(
            f"'{plain_name(node)}' is a {type(value.held).__name__}, not a column. Take one with $."
        )
    return value


def _evaluate(node: Node, lookup: Lookup) -> Value | Container | None:
    if (known := lookup.inputs.get(node)) is not None:
        return known
    if isinstance(node, Name):
        return lookup.read(node)
    match node:
        case Number(value, is_integer):
            return np.array([value], dtype=np.int64 if is_integer and value < 2**31 else float)
        case Text(value):
            return text(np.zeros(1, dtype=np.int8), [value])
        case Word(word):
            return _reserved(word)
        case Sum((first, *rest), signs):
            total = evaluate(first, lookup)
            for sign, operand in zip(signs, rest):
                total = _guarded(node, shift, _SIGNS[sign], total, evaluate(operand, lookup))
            return total
    assert isinstance(node, Call)
    function = find_function(node.function)
    if function is None:
        return _call_user_function(node, lookup)
    positional, named = bound_arguments(node, function, lookup)
    if node.function in ("[", "[[") and len(positional) == 2 and is_categorical(positional[1]):
        return _by_name(node, *cast("tuple[Value | Container, Value]", positional), lookup)
    if function.kind is Kind.LEARNS:
        learnt = learnt_by(node, function, lookup, positional, named)
        return _guarded(node, learnt, *row_arguments(function, positional))
    result = _guarded(node, function.apply, *positional, **named)
    if function.takes_containers and any(
        isinstance(argument, Container) for argument in positional
    ):
        return result if isinstance(result, Container) else lookup.admit(node, result)
    return cast(Value, result)


def learnt_by(
    node: Call,
    function: Function,
    lookup: Lookup,
    positional: list[object],
    named: dict[str, object],
) -> Learnt:
    known = lookup.learnt.get(node)
    return cast(
        Learnt, known.function if known else _guarded(node, function.apply, *positional, **named)
    )


def _guarded[Result](
    node: Node, function: Callable[..., Result], /, *positional: object, **named: object
) -> Result:
    try:
        return function(*positional, **named)
    except (ValueError, IndexError, OverflowError, ZeroDivisionError) as error:
        # Besides slr's own refusals, numpy's of odd shapes and pandas' of odd dates.
        raise located(node, error) from None


def _reserved(word: str) -> Value | None:
    if word in ("TRUE", "FALSE"):
        return logical(word == "TRUE")
    if word == "NA":
        return logical(False, unknown=0)
    if word == "NA_character_":
        return text(np.full(1, -1), [])
    return None if word in ("NULL", "") else np.array([np.inf if word == "Inf" else np.nan])


def _by_name(node: Call, x: Value | Container, names: Value, lookup: Lookup) -> Value | Container:
    """`d[["x"]]`, or `coef(fit)["x"]`, where the names are those of the Series that was read."""
    if isinstance(x, Container):
        return lookup.admit(node, _guarded(node, FUNCTIONS[node.function].apply, x, names))
    series = lookup.series.get(node.arguments[0])
    return take(x, _guarded(node, positions, names, len(x), series and series.index))


def matched_nodes(node: Call, function: Function) -> tuple[list[Node], dict[str, Node]]:
    """The arguments that the function requires or takes any number of, and then its options."""
    places = _guarded(
        node, match_arguments, function.apply, node.names or ("",) * len(node.arguments)
    )
    positional = {
        place: argument for place, argument in zip(places, node.arguments) if isinstance(place, int)
    }
    named = {
        place: argument for place, argument in zip(places, node.arguments) if isinstance(place, str)
    }
    return [positional[place] for place in sorted(positional)], named


def bound_arguments(
    node: Call, function: Function, lookup: Lookup
) -> tuple[list[object], dict[str, object]]:
    if node.function == "$":
        key = node.arguments[1]
        return [
            _argument(node.arguments[0], lookup),
            key.value if isinstance(key, Text) else plain_name(key),
        ], {}
    nodes, options = matched_nodes(node, function)
    positional: list[object] = []
    for i, argument in enumerate(nodes):
        if function.takes_containers and i == 0:
            positional.append(_argument(argument, lookup))
        elif node.function in ("[", "c") and argument in (Word(""), Word("NULL")):
            positional.append(None)
        else:
            positional.append(evaluate(argument, lookup))
    named: dict[str, object] = {}
    for name, argument in options.items():
        if name == "contr" and isinstance(argument, Name) and scheme_name(argument.name):
            named[name] = argument.name
        elif argument != Word("NULL"):
            named[name] = evaluate(argument, lookup)
        elif name == "exclude":
            named[name] = np.empty(0)
    if function is FUNCTIONS["cbind"]:
        given = node.names or ("",) * len(nodes)
        named["names"] = tuple(
            n or (a.name if isinstance(a, Name) else "") for n, a in zip(given, nodes)
        )
    return positional, named


def _argument(node: Node, lookup: Lookup) -> Value | Container:
    value = _evaluate(node, lookup)
    return evaluate(node, lookup) if value is None else value


def row_arguments[Item](function: Function, positional: Sequence[Item]) -> Sequence[Item]:
    """What a learnt function is applied to: the first argument, and any more of its kind."""
    takes_more = any(p.kind is p.VAR_POSITIONAL for p in parameters_of(function.apply))
    return positional if takes_more else positional[:1]


def _call_user_function(node: Call, lookup: Lookup) -> Value | Container:
    function = lookup.function(node.function)
    if function is None:
        raise SlrError(_unknown_function(node.function))
    arguments = [_evaluate(argument, lookup) for argument in node.arguments]
    try:
        if any(isinstance(argument, Container) for argument in arguments):
            return lookup.admit(node, call_on_frames(node, function.function, arguments))
        return call_on_columns(node, function.function, arguments, lookup)
    except SlrError as error:
        raise located(node, error) from error.__cause__


def _unknown_function(name: str) -> str:
    if name in ("&&", "||"):
        return f"{name} is for single values. For columns, write {name[0]}."
    if name == "Error":
        return (
            "Error() strata are for aov(), as a term of its formula. Use aov(), or fit the blocking"
            " factor as an ordinary term."
        )
    hint = suggestion(name, [*FUNCTIONS, *PUBLIC_FUNCTIONS])
    return (
        f"There is no function '{name}' for formulas.{hint} You can define it in Python under that"
        " name."
    )
