"""What R gets for free from its caller: the text of each argument."""

import ast
import contextlib
import contextvars
import functools
from collections.abc import Iterator, Mapping, Sequence
from types import FrameType
from typing import NamedTuple

from slr.arguments import full_names
from slr.errors import SlrError, user_frame
from slr.syntax.deparse import deparse
from slr.syntax.parser import parse
from slr.syntax.site import Site
from slr.syntax.tree import EMPTY, Call, Name, Node, Number, Sum, Text, Word, call, walk
lazy from slr.syntax.frame_source import FrameSource

_OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.Mod: "%%",
    ast.BitAnd: "&", ast.BitOr: "|", ast.USub: "-", ast.Invert: "!", ast.Eq: "==", ast.NotEq: "!=",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip
_CONSTANTS = {"nan": "NA", "NA": "NA", "NaT": "NA", "inf": "Inf", "pi": "pi"}
_DOTTED = frozenset(
    "na_omit data_frame read_csv read_csv2 read_table read_delim fitted_values weighted_residuals "
    "cooks_distance contr_treatment contr_sum contr_helmert contr_poly contr_SAS "
    "inverse_gaussian negative_binomial glm_control as_numeric as_matrix as_data_frame "
    "as_factor as_character as_integer as_vector expand_grid prop_table is_na loess_control".split()
)
_QUOTED = contextvars.ContextVar[tuple[FrameType, Call] | None]("quoted", default=None)


class Written(NamedTuple):
    """An argument as it stands in the user's source."""

    as_r: Node
    as_python: ast.expr | None  # None if there is no source, and no variable holds the value


def written_arguments(
    parameters: tuple[str, ...], values: Mapping[str, object]
) -> dict[str, Written]:
    """How the user wrote each of `values`, which were passed to a function with `parameters`."""
    written = _written_arguments(_call_in(user_frame()[0]), parameters)
    return {
        name: written.get(name) or _shortened(name, written) or _name_of(value, name)
        for name, value in values.items()
    }


def arguments_in_order() -> list[tuple[str, Node]]:
    """The keyword, if any, and text of each argument in the user's call. Empty without source."""
    node = _call_in(user_frame()[0])
    if not isinstance(node, ast.Call):
        return []
    named = [(keyword.arg, _as_r(keyword.value)) for keyword in node.keywords if keyword.arg]
    return [*(("", _as_r(argument)) for argument in node.args), *named]


def _shortened(name: str, written: Mapping[str, Written]) -> Written | None:
    """The argument, if its keyword was cut short. A shorter keyword may be another's whole name."""
    starts = [keyword for keyword in written if name.startswith(keyword.rstrip("_"))]
    return written[max(starts, key=len)] if starts else None


def argument_sources(parameters: tuple[str, ...], values: Mapping[str, object]) -> dict[str, Node]:
    return {name: one.as_r for name, one in written_arguments(parameters, values).items()}


def is_being_called() -> bool:
    """Whether the attribute that the user's code is fetching has brackets after it."""
    node = _call_in(user_frame()[0])
    parent = getattr(node, "parent", None)
    return isinstance(parent, ast.Call) and parent.func is node


def _call_in(frame: FrameType) -> ast.AST | None:
    node: ast.AST | None = FrameSource.executing(frame).node
    return node


@functools.lru_cache(maxsize=256)
def _written_arguments(node: ast.AST | None, parameters: tuple[str, ...]) -> dict[str, Written]:
    if not isinstance(node, ast.Call):
        return {}
    written = {keyword.arg: keyword.value for keyword in node.keywords if keyword.arg}
    if not any(isinstance(argument, ast.Starred) for argument in node.args):
        written.update(zip(parameters, node.args))
    return {name: Written(_as_r(value), value) for name, value in written.items()}


def _name_of(value: object, default: str) -> Written:
    """Without source, as in eval() or after `**`: a constant, or a variable with that value."""
    if isinstance(value, str | int | float):
        return Written(_as_r(ast.Constant(value)), None)
    for name, held in Site().variables().items():
        if held is value and name.isidentifier() and name[0] != "_":
            return Written(Word(name), ast.Name(name))
    return Written(Word(default), None)


def _as_r(node: ast.expr) -> Node:
    """The porting rule in reverse. What it does not cover stays as Python wrote it."""
    match node:
        case ast.Constant(bool(flag)):
            return Word("TRUE" if flag else "FALSE")
        case ast.Constant(None):
            return Word("NULL")
        case ast.Constant(int(number) | float(number)):
            return Number(float(number))
        case ast.Constant(str(text)):
            return _as_formula_if_one(text)
        case ast.List(items) | ast.Tuple(items):
            return call("c", *map(_as_r, items))
        case ast.Dict(keys, values) if names := _constant_texts(keys):
            return Call("list", tuple(map(_as_r, values)), names)
        case ast.Subscript(ast.Name() as frame, ast.Constant(str(column))):
            return call("$", _as_r(frame), Name(column))
        case ast.Subscript(
            whole,
            ast.Compare()
            | ast.BinOp(_, ast.BitAnd() | ast.BitOr())
            | ast.UnaryOp(ast.Invert()) as mask,
        ):
            # A frame is known by the mask's taking a column from it.
            parts = _as_r(whole), _as_r(mask)
            is_frame = any(
                isinstance(p, Call) and p.function == "$" and p.arguments[0] == parts[0]
                for p in walk(parts[1])
            )
            return call("[", *parts, EMPTY) if is_frame else call("[", *parts)
        case ast.Attribute(ast.Name("np" | "numpy" | "math" | "pd" | "pandas"), name) if (
            name in _CONSTANTS
        ):
            return Word(_CONSTANTS[name])
        case ast.Call(ast.Name("float"), [ast.Constant("nan" | "inf" as name)]):
            return Word(_CONSTANTS[str(name)])
        case ast.Attribute(ast.Name("slr"), name):
            return Word(_r_name(name))
        case ast.Attribute(ast.Name() as frame, column):
            return call("$", _as_r(frame), Name(_r_name(column)))
        case ast.UnaryOp(operator, operand) if type(operator) in _OPERATORS:
            return call(_OPERATORS[type(operator)], _as_r(operand))
        case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]) if (
            type(operator) in _OPERATORS
        ):
            symbol, sides = _OPERATORS[type(operator)], (_as_r(left), _as_r(right))
            return Sum(sides, symbol) if symbol in "+-" else Call(symbol, sides)
        case ast.Call(
            ast.Name("data") | ast.Attribute(ast.Name("slr"), "data"), [ast.Constant(str(name))]
        ):
            return Word(name)
        case ast.Call(ast.Attribute(frame, "head" | "tail" as end), [count], []):
            return call(end, _as_r(frame), _as_r(count))
        case ast.Call(
            ast.Name(function) | ast.Attribute(ast.Name("np" | "slr"), function), given, keywords
        ):
            arguments = tuple(map(_as_r, [*given, *(keyword.value for keyword in keywords)]))
            labels = [""] * len(given) + [keyword.arg or "" for keyword in keywords]
            return Call(_r_name(function), arguments, tuple(labels))
        case ast.Name(name):
            return Word(_r_name(name))
    return Word(ast.unparse(node))


def _as_formula_if_one(text: str) -> Node:
    try:
        return parse(text) if "~" in text else Text(text)
    except SlrError:
        return Text(text)


def _r_name(name: str) -> str:
    return name.replace("_", ".") if name in _DOTTED else name


def _constant_texts(nodes: Sequence[ast.expr | None]) -> tuple[str, ...]:
    texts = tuple(
        n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)
    )
    return texts if len(texts) == len(nodes) else ()


def written_as(**vectors: object) -> list[str]:
    """How the user wrote these leading arguments of a function, less any that are None."""
    given = {name: value for name, value in vectors.items() if value is not None}
    frame, quoted = _QUOTED.get() or (None, None)
    if quoted is None or frame is not user_frame()[0]:
        return [deparse(node) for node in argument_sources(tuple(vectors), given).values()]
    labelled = list(zip(quoted.names or [""] * len(quoted.arguments), quoted.arguments))
    named = {label.replace(".", "_"): node for label, node in labelled if label}
    nodes = dict(zip(full_names(named, vectors, quoted.function), named.values()))
    nodes |= dict(zip(vectors, (node for label, node in labelled if not label)))
    return [deparse(nodes.get(name, Word(name))) for name in given]


@contextlib.contextmanager
def called_as(quoted: Call, frame: FrameType) -> Iterator[None]:
    """For a call that the user wrote in quotes, whose arguments are not those in the source."""
    token = _QUOTED.set((frame, quoted))
    try:
        yield
    finally:
        _QUOTED.reset(token)
