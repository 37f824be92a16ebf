"""The tree of an R expression. As in R, an operator is a call of a function named `*` or `(`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple


class Name(NamedTuple):
    """A tuple, unlike the other nodes, because names are hashed so often."""

    name: str


@dataclass(frozen=True, slots=True)
class Number:
    value: float
    is_integer: bool = False


@dataclass(frozen=True, slots=True)
class Text:
    value: str


@dataclass(frozen=True, slots=True)
class Word:
    """A reserved word such as TRUE, an empty subscript, or Python source quoted in a call."""

    text: str


@dataclass(frozen=True, slots=True)
class Call:
    function: str
    arguments: tuple[Node, ...]
    names: tuple[str, ...] = ()  # of the arguments: "" where there is none, or () if none has one


@dataclass(frozen=True, slots=True)
class Sum:
    """`a + b - c`, kept flat so that thousands of terms need no deep recursion."""

    arguments: tuple[Node, ...]
    signs: str  # one between each two arguments


type Node = Name | Number | Text | Word | Call | Sum

DOT = Name(".")
EMPTY = Word("")
RESERVED = frozenset(["TRUE", "FALSE", "NULL", "NA", "NaN", "Inf", "NA_real_", "NA_character_"])

# How tightly each operator binds, as R's ?Syntax orders them.
INFIX = {"~": 1, "|": 2, "||": 2, "&": 3, "&&": 3, "+": 6, "-": 6, "*": 7, "/": 7, ":": 9, "^": 11}
COMPARISON, SPECIAL, SUBSCRIPT = 5, 8, 12
INFIX |= dict.fromkeys(["==", "!=", "<", ">", "<=", ">="], COMPARISON)
PREFIX = {"~": 1, "!": 4, "+": 10, "-": 10}


def infix_power(operator: str) -> int:
    """How tightly an infix operator binds; 0 for anything else."""
    return SPECIAL if len(operator) > 1 and operator[0] == "%" else INFIX.get(operator, 0)


def call(function: str, *arguments: Node) -> Call:
    return Call(function, arguments)


def sum_of(nodes: list[Node]) -> Node:
    return nodes[0] if len(nodes) == 1 else Sum(tuple(nodes), "+" * (len(nodes) - 1))


def children(node: Node) -> tuple[Node, ...]:
    """The expressions inside a node. The name after `$` is not one."""
    if isinstance(node, Call):
        return node.arguments[:1] if node.function == "$" else node.arguments
    return node.arguments if isinstance(node, Sum) else ()


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in children(node):
        yield from walk(child)


def names_in(node: Node) -> list[str]:
    return list(dict.fromkeys(part.name for part in walk(node) if isinstance(part, Name)))


def map_children(node: Node, change: Callable[[Node], Node]) -> Node:
    changed = tuple(map(change, children(node)))
    if isinstance(node, Call):
        return Call(node.function, changed + node.arguments[len(changed) :], node.names)
    return Sum(changed, node.signs) if isinstance(node, Sum) else node
