"""A whole formula, and the substitution of its dots."""

import functools
from collections.abc import Sequence
from typing import TypeGuard

from slr.errors import SlrError
from slr.results.display import Printable
from slr.syntax.deparse import deparse, deparse_lines
from slr.syntax.parser import parse
from slr.syntax.tree import (
    DOT,
    Call,
    Name,
    Node,
    Sum,
    call,
    map_children,
    names_in,
    sum_of,
    walk,
)

TERM_OPERATORS = frozenset(["(", "+", "-", "*", "/", ":", "^", "%in%"])


class Formula(Printable):
    """`response ~ right`. It prints as R prints it, and serves wherever formula text does."""

    def __init__(self, response: Node | None, right: Node) -> None:
        self.response, self.right = response, right
        self.node = call("~", right) if response is None else call("~", response, right)
        self.has_dot = _has_dot(right)

    @functools.cached_property
    def text(self) -> str:
        return deparse(self.node)

    def lines(self, digits: int | None = None) -> list[str]:
        return deparse_lines(self.node)

    def __eq__(self, other: object) -> bool:
        return self.text == other.text if isinstance(other, Formula) else self.text == other

    def __hash__(self) -> int:
        return hash(self.text)

    def with_columns(self, columns: Sequence[str]) -> Formula:
        """Let `.` stand for the columns that the response does not use."""
        used = set(names_in(self.response)) if self.response else set()
        others: list[Node] = [Name(name) for name in columns if name not in used]
        if not others:
            raise SlrError(
                "'.' stands for the other columns of data, but there are none. Pass data=."
            )
        return Formula(self.response, _replace_dot(self.right, sum_of(others), terms_only=True))

    def with_dots_from(self, old: Formula) -> Formula:
        """Let `.` stand for the same side of `old`, as update() does."""
        response = old.response
        if self.response is not None:
            response = _replace_dot(self.response, response or DOT, terms_only=False)
        return Formula(response, _replace_dot(self.right, old.right, terms_only=False))


def _has_dot(node: Node) -> bool:
    if isinstance(node, Sum) or (isinstance(node, Call) and node.function in TERM_OPERATORS):
        return any(map(_has_dot, node.arguments))
    return node == DOT


def _replace_dot(node: Node, by: Node, terms_only: bool) -> Node:
    if node == DOT:
        return by
    if terms_only and isinstance(node, Call) and node.function not in TERM_OPERATORS:
        return node
    changed = map_children(node, lambda child: _replace_dot(child, by, terms_only))
    # R brackets the columns in `. - x`, though nothing depends on it.
    match changed:
        case Sum((Sum() as first, *rest), signs) if first is by and signs[0] == "-":
            return Sum((call("(", by), *rest), signs)
    return changed


@functools.lru_cache(maxsize=256)
def _parse_formula(text: str) -> Formula:
    node = parse(text) if text.strip() else None
    if not (isinstance(node, Call) and node.function == "~"):
        raise SlrError(
            f'The formula "{text[:80]}" has no ~. Write response ~ predictors, as in "y ~ x".'
        )
    if sum(isinstance(part, Call) and part.function == "~" for part in walk(node)) > 1:
        raise SlrError(f'The formula "{text[:80]}" has more than one ~. Join predictors with +.')
    return Formula(node.arguments[0] if len(node.arguments) == 2 else None, node.arguments[-1])


def as_formula(given: object) -> Formula:
    if isinstance(given, Formula):
        return given
    if not isinstance(given, str):
        raise SlrError(
            f'The formula must be text in quotes, such as "y ~ x", not a {type(given).__name__}.'
        )
    return _parse_formula(given)


def is_formula(given: object) -> TypeGuard[str | Formula]:
    return isinstance(given, Formula) or (isinstance(given, str) and "~" in given)


def one_sided(given: str | Formula) -> Formula:
    """The right side of a formula, or a formula of terms that were given without a ~."""
    return Formula(None, as_formula(given if is_formula(given) else f"~{given}").right)
