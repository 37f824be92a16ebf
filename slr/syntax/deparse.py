"""A tree as R writes it: its spacing, its backticks, and its line breaks in a long call."""

import re

from slr.printing.numbers import number_label
from slr.printing.text import quoted
from slr.syntax.parser import NAME_PATTERN
from slr.syntax.tree import (
    PREFIX,
    RESERVED,
    SUBSCRIPT,
    Call,
    Name,
    Node,
    Number,
    Sum,
    Text,
    Word,
    infix_power,
)

KEYWORDS = RESERVED | {"if", "else", "for", "in", "while", "repeat", "function", "next", "break"}
_SYNTACTIC = re.compile(rf"(?!_){NAME_PATTERN}")
_UNSPACED = frozenset(["/", "^", ":", "%%", "%/%"])


def backticked(name: str) -> str:
    if _SYNTACTIC.fullmatch(name) and name not in KEYWORDS:
        return name
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


def _power(node: Node) -> int:
    """How tightly a node holds together."""
    if isinstance(node, Sum):
        return infix_power("+")
    if isinstance(node, Call) and len(node.arguments) == 2:
        return infix_power(node.function) or SUBSCRIPT
    return SUBSCRIPT


class _Writer:
    """Starts a new line at the first comma or spaced operator past the cutoff."""

    def __init__(self, cutoff: float) -> None:
        self.cutoff = cutoff
        self.lines: list[list[str]] = [[]]
        self.length = self.indent = 0

    def put(self, text: str) -> None:
        self.lines[-1].append(text)
        self.length += len(text) if text.isascii() else len(text.encode(errors="replace"))

    def maybe_break(self, indented: bool) -> bool:
        """Returns whether the expression in hand is now indented."""
        if self.length <= self.cutoff:
            return indented
        if not indented:
            self.indent += 1
        self.lines.append([])
        self.length = 0
        self.put("    " * min(self.indent, 4) + "  " * (self.indent - 4))
        return True

    def write(self, node: Node, weakest: int = 0) -> None:
        """Write a node, in brackets if it would fall apart in its place."""
        if _power(node) < weakest:
            node = Call("(", (node,))
        match node:
            case Name(name):
                self.put(backticked(name))
            case Number(value, is_integer):
                self.put(f"{value:.0f}L" if is_integer else number_label(value))
            case Text(value):
                self.put(quoted(value))
            case Word(text):
                self.put(text)
            case Sum((first, *rest), signs):
                self.write(first, _power(node))
                for sign, operand in zip(signs, rest):
                    self.infix(sign, operand)
            case Call():
                self.call(node)

    def call(self, node: Call) -> None:
        function, arguments = node.function, node.arguments
        if function in ("[", "[["):
            self.write(arguments[0], SUBSCRIPT)
            self.listed(function, arguments[1:], node.names[1:], "]" * len(function))
        elif function == "$":
            self.write(arguments[0], SUBSCRIPT)
            self.put("$")
            self.write(arguments[1])
        elif function in PREFIX and len(arguments) == 1:
            self.put(function)
            self.write(arguments[0], PREFIX[function])
        elif power := infix_power(function):
            # ^ groups to the right, so an equal power on its left needs brackets.
            self.write(arguments[0], power + 1 if function == "^" else power)
            self.infix(function, arguments[1])
        else:
            self.listed("(" if function == "(" else function + "(", arguments, node.names, ")")

    def infix(self, operator: str, right: Node) -> None:
        self.put(operator if operator in _UNSPACED else f" {operator} ")
        indented = operator not in _UNSPACED and self.maybe_break(False)
        power = infix_power(operator)
        self.write(right, power if operator == "^" else power + 1)
        if indented:
            self.indent -= 1

    def listed(
        self, opening: str, items: tuple[Node, ...], names: tuple[str, ...], closing: str
    ) -> None:
        self.put(opening)
        indented = False
        for i, item in enumerate(items):
            if i:
                self.put(", ")
                indented = self.maybe_break(indented)
            if names and names[i]:
                self.put(f"{backticked(names[i])} = ")
            self.write(item)
        if indented:
            self.indent -= 1
        self.put(closing)


def deparse_lines(node: Node, cutoff: float = 60) -> list[str]:
    writer = _Writer(cutoff)
    writer.write(node)
    return ["".join(line) for line in writer.lines]


def deparse(node: Node) -> str:
    return deparse_lines(node, float("inf"))[0]


def plain_name(node: Node) -> str:
    """As `deparse`, but a lone name has no backticks: how a variable is named outside terms."""
    return node.name if isinstance(node, Name) else deparse(node)
