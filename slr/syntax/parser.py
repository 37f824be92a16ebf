"""A Pratt parser for the part of R that formulas use."""

import functools
import re
from typing import NamedTuple

from slr.errors import SlrError
from slr.syntax.tree import (
    COMPARISON,
    EMPTY,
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
    call,
    children,
    infix_power,
)

MAX_NESTING = 100
MAX_CHARACTERS = 500_000

# Vowel signs and accents are letters to R, though not to `\w`.
NAME_PATTERN = r"(?:[^\W\d]|\.(?!\d))[\w.\u0300-\u036f\u0900-\u0e7f]*"
_TOKEN = re.compile(
    rf"""(?P<space>\s+|\#[^\n]*)
    |(?P<number>(?:0[xX][0-9a-fA-F]{{1,16}}|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)L?)
    |(?P<name>{NAME_PATTERN}(?:::{NAME_PATTERN})?)
    |(?P<backticked>`(?:[^`\\]|\\.)+`)
    |(?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
    |(?P<operator>%[^%\s]*%|\*\*|[<>=!]=|&&|\|\||\[\[|[-+*/^:~<>!&|$=,()\[\]])
    |(?P<unknown>.)""",
    re.VERBOSE | re.DOTALL,
)
_LOOK_ALIKES = dict(zip("\u223c\u02dc\u2212\u2013\u2217\u201c\u201d\u2018\u2019", "~~--*\"\"''"))
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"}


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPES.get(code, code)


class _Parser:
    def __init__(self, source: str) -> None:
        self.source = source
        matches = (m for m in _TOKEN.finditer(source) if m.lastgroup != "space")
        self.tokens = (_Token(m.lastgroup or "", m[0], m.start()) for m in matches)
        self.end = _Token("end", "", len(source.rstrip()))
        self.next = self.end
        self.depth = 0
        self.heights: dict[int, int] = {}
        self.take()

    def error(self, problem: str, token: _Token) -> SlrError:
        from patsy import Origin

        # Show the one line, and of a long line only the part around the token.
        start = max(self.source.rfind("\n", 0, token.start) + 1, token.start - 60)
        line = self.source[start : token.start + 40].split("\n")[0].replace("\t", " ")
        offset = token.start - start
        carets = Origin(line, offset, offset + min(max(len(token.text), 1), 40)).caretize(indent=4)
        return SlrError(f"{problem}\n{carets}")

    def take(self) -> _Token:
        token, self.next = self.next, next(self.tokens, self.end)
        if self.next.kind == "unknown":
            if self.next.text in "\"'`":
                raise self.error("This quote is never closed, or is empty.", self.next)
            if meant := _LOOK_ALIKES.get(self.next.text):
                raise self.error(
                    f"This only looks like {meant}, as text from a PDF often does. Type it again.",
                    self.next,
                )
            problem = f"A formula cannot hold the character {self.next.text!r}."
            raise self.error(
                f"{problem} If it is part of a name, put the name in `backticks`.", self.next
            )
        return token

    def unexpected(self) -> SlrError:
        token = self.next
        if token.text == "=":
            return self.error(
                "Unexpected '='. Write ~ after the response, or == to compare.", token
            )
        if token.kind == "operator":
            return self.error(f"Unexpected '{token.text}'.", token)
        advice = "Join terms with +, and put a name that has spaces in `backticks`."
        return self.error(f"An operator is missing before {token.text[:40]}. {advice}", token)

    def close(self, bracket: str, opening: _Token) -> None:
        if self.next.kind == "end":
            raise self.error(f"This '{opening.text}' is never closed: add '{bracket}'.", opening)
        if self.next.text != bracket:
            raise self.unexpected()
        self.take()

    def check_nesting(self, levels: int) -> None:
        # One level more for the ~ itself.
        if levels > MAX_NESTING + 1:
            problem = f"The formula is nested more than {MAX_NESTING} levels deep."
            raise self.error(f"{problem} Compute part of it as a column first.", self.next)

    def built(self, node: Node) -> Node:
        inner = (self.heights.get(id(c), 0) for c in children(node) if isinstance(c, Call | Sum))
        self.heights[id(node)] = height = 1 + max(inner, default=0)
        self.check_nesting(height)
        return node

    def expression(self, weakest: int = 0) -> Node:
        """Parse for as long as the operators bind more tightly than `weakest`."""
        self.check_nesting(self.depth)
        self.depth += 1
        left = self.operand()
        while True:
            operator = "^" if self.next.text == "**" else self.next.text
            power = SUBSCRIPT if operator in ("$", "[", "[[") else infix_power(operator)
            if power <= weakest:
                self.depth -= 1
                return left
            left = self.built(self.extend(left, operator, power))

    def extend(self, left: Node, operator: str, power: int) -> Node:
        if operator in ("+", "-"):
            operands, signs = [left], []
            while self.next.text in ("+", "-"):
                signs.append(self.take().text)
                operands.append(self.expression(power))
            return Sum(tuple(operands), "".join(signs))
        token = self.take()
        if operator == "$":
            if self.next.kind not in ("name", "backticked", "text"):
                raise self.error("A column's name must follow '$'.", token)
            return call("$", left, self.atom(self.take()))
        if operator in ("[", "[["):
            subscripts = self.arguments(operator, "]", token)
            if operator == "[[":
                self.close("]", token)
            names = ("", *subscripts.names) if subscripts.names else ()
            return Call(operator, (left, *subscripts.arguments), names)
        right = self.expression(power - 1 if operator == "^" else power)
        if power == COMPARISON and infix_power(self.next.text) == COMPARISON:
            raise self.error("Comparisons cannot be chained: join them with &.", self.next)
        return call(operator, left, right)

    def operand(self) -> Node:
        token = self.next
        if token.kind == "end":
            raise self.error("The formula ends where a name or number should follow.", token)
        if token.kind == "operator" and token.text != "(" and token.text not in PREFIX:
            raise self.error(f"A name or number is missing before '{token.text}'.", token)
        self.take()
        if token.text in PREFIX:
            return self.built(call(token.text, self.expression(PREFIX[token.text])))
        if token.text == "(":
            inside = self.expression()
            self.close(")", token)
            return self.built(call("(", inside))
        if token.kind == "name" and self.next.text == "(":
            return self.built(self.arguments(token.text, ")", self.take()))
        return self.atom(token)

    def atom(self, token: _Token) -> Node:
        if token.kind == "name":
            return Word(token.text) if token.text in RESERVED else Name(token.text)
        if token.kind == "number":
            digits = token.text.removesuffix("L")
            value = float(int(digits, 16)) if digits[:2].lower() == "0x" else float(digits)
            return Number(value, digits != token.text and value.is_integer())
        inside = _ESCAPE.sub(_unescape, token.text[1:-1])
        return Text(inside) if token.kind == "text" else Name(inside)

    def arguments(self, function: str, bracket: str, opening: _Token) -> Call:
        values: list[Node] = []
        names = []
        while values or self.next.text != bracket:
            value = EMPTY if bracket == "]" and self.next.text in (",", "]") else self.expression()
            name = ""
            if self.next.text == "=" and isinstance(value, Name | Text):
                name = value.name if isinstance(value, Name) else value.value
                self.take()
                value = self.expression()
            values.append(value)
            names.append(name)
            if self.next.text != ",":
                break
            self.take()
        self.close(bracket, opening)
        return Call(function, tuple(values), tuple(names) if any(names) else ())


@functools.lru_cache(maxsize=256)
def parse(source: str) -> Node:
    if len(source) > MAX_CHARACTERS:
        raise SlrError(
            f"A formula may have at most {MAX_CHARACTERS:,} characters. Use '.' for all columns."
        )
    parser = _Parser(source)
    node = parser.expression()
    if parser.next.kind != "end":
        raise parser.unexpected()
    return node
