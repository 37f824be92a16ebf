"""From a formula to its terms, in R's order.

Sums are taken here, because they also switch the intercept and may run to thousands of terms.
Each product (`a*b`, `a/b`, `(a+b)^2`) is written out with placeholders for its variables and
expanded by patsy. A bound on its size travels with the text, so a formula that would explode is
refused before any work is done.
"""

import functools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from slr.errors import SlrError
from slr.results.display import Printable
from slr.settings import settings
from slr.syntax.deparse import deparse, plain_name
from slr.syntax.formula import TERM_OPERATORS, Formula
from slr.syntax.tree import Call, Name, Node, Number, Sum, Text, Word, call, sum_of

type Term = tuple[int, ...]  # positions in Terms.variables, ascending


@dataclass(frozen=True, eq=False, repr=False)
class Terms(Printable):
    formula: Formula
    variables: tuple[Node, ...]  # in order of first appearance, so the response leads
    labels: tuple[str, ...]  # of the variables
    terms: tuple[Term, ...]
    intercept: bool
    offsets: tuple[int, ...]
    warnings: tuple[str, ...]

    @property
    def term_labels(self) -> list[str]:
        """A fresh list, since fits of the same formula share their terms."""
        return [":".join([self.labels[v] for v in term]) for term in self.terms]

    @functools.cached_property
    def term_sets(self) -> tuple[frozenset[str], ...]:
        """Terms in a form that compares across formulas, where `a:b` is `b:a`."""
        return tuple(frozenset(self.labels[v] for v in term) for term in self.terms)

    @functools.cached_property
    def predictors(self) -> tuple[int, ...]:
        """The variables that some term uses."""
        return tuple(sorted({v for term in self.terms for v in term}))

    @property
    def response_name(self) -> str:
        return plain_name(self.variables[0])

    def term_node(self, term: Term) -> Node:
        return functools.reduce(lambda a, b: call(":", a, b), (self.variables[v] for v in term))

    def simplified(self) -> Formula:
        """The formula with its terms spelt out, as update() leaves it."""
        parts = [*map(self.term_node, self.terms), *(self.variables[v] for v in self.offsets)]
        parts = parts or [Number(1)]
        if self.intercept:
            return Formula(self.formula.response, sum_of(parts))
        return Formula(
            self.formula.response, Sum((*parts, Number(1)), "+" * (len(parts) - 1) + "-")
        )

    def lines(self, digits: int | None = None) -> list[str]:
        return self.formula.lines()


class _Product(NamedTuple):
    text: str  # in patsy's syntax; empty if there are no terms
    size: int  # at least the number of terms
    variables: frozenset[int]


_NOTHING = _Product("", 0, frozenset())


def _placeholders(variables: Iterable[int]) -> str:
    return _balanced([f"v{v}" for v in variables], ":")


def _balanced(parts: Sequence[str], operator: str) -> str:
    """Brackets that keep patsy's recursion shallow."""
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    return f"({_balanced(parts[:half], operator)}{operator}{_balanced(parts[half:], operator)})"


class _Expansion:
    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.variables: list[Node] = []
        self.positions: dict[str, int] = {}
        self.intercept = True
        self.warnings: list[str] = []

    def variable(self, node: Node) -> int:
        position = self.positions.setdefault(deparse(node), len(self.variables))
        if position == len(self.variables):
            self.variables.append(node)
            self.check_size(position - 1)
        return position

    def check_size(self, size: int) -> None:
        if size > self.limit:
            raise SlrError(
                f"The formula has more than {self.limit:,} terms. Use fewer interactions, or raise "
                "the limit with options(max_columns=...)."
            )

    def terms(self, node: Node, adding: bool) -> list[Term]:
        match node:
            case Sum(operands, signs):
                return self.summed(zip("+" + signs, operands), adding)
            case Call("+" | "-" as sign, (operand,)):
                return self.summed([(sign, operand)], adding)
            case Call("(", (inside,)):
                return self.terms(inside, adding)
            case Number(0 | 1) | Word("TRUE" | "FALSE"):
                is_one = node.value == 1 if isinstance(node, Number) else node.text == "TRUE"
                self.intercept = adding == is_one
                return []
            case Word("NULL"):
                return []
            case Number() | Word():
                raise SlrError(
                    f"{deparse(node)} cannot be a term: only 0 and 1 can, for the intercept. "
                    "Put arithmetic inside I(), as in I(2 * x)."
                )
            case Text(value):
                raise SlrError(
                    f'"{value}" in quotes is text, not a term. Write {deparse(Name(value))}.'
                )
            case Call(function) if function in TERM_OPERATORS:
                return _expanded(self.product(node, adding).text)
        return [(self.variable(node),)]

    def summed(self, parts: Iterable[tuple[str, Node]], adding: bool) -> list[Term]:
        terms: dict[Term, None] = {}
        for sign, operand in parts:
            found = self.terms(operand, adding == (sign == "+"))
            if sign == "+":
                terms.update(dict.fromkeys(found))
                self.check_size(len(terms))
                continue
            if found and not any(term in terms for term in found):
                self.warnings.append(
                    f"'- {deparse(operand)}' removes nothing: the model has no such term. "
                    "To subtract, use I(), as in I(a - b)."
                )
            for term in found:
                terms.pop(term, None)
        return list(terms)

    def product(self, node: Node, adding: bool) -> _Product:
        if not (isinstance(node, Call) and node.function in ("*", "/", ":", "^", "%in%")):
            terms = self.terms(node, adding)
            if not terms:
                return _NOTHING
            text = _balanced([_placeholders(term) for term in terms], "+")
            return _Product(text, len(terms), frozenset(v for term in terms for v in term))
        operator, left = node.function, self.product(node.arguments[0], adding)
        if operator == "^":
            return self.power(node, left)
        right = self.product(node.arguments[1], adding)
        if not left.size or (operator == ":" and not right.size):
            self.warnings.append(f"'{deparse(node)}' adds no term, since one side of it has none.")
            return _NOTHING
        if not right.size:
            return left
        if operator == "%in%":
            operator = ":"
            right = _Product(_placeholders(sorted(right.variables)), 1, right.variables)
        pairs, both = left.size * right.size, left.size + right.size
        size = {":": pairs, "*": both + pairs, "/": both}[operator]
        return self.bounded(
            f"({left.text}{operator}{right.text})", size, size, left.variables | right.variables
        )

    def power(self, node: Call, base: _Product) -> _Product:
        exponent = node.arguments[1]
        if not (isinstance(exponent, Number) and 2 <= exponent.value < math.inf):
            raise SlrError(
                f"In '{deparse(node)}', ^ crosses terms and needs a whole number from 2 up. "
                f"For a power, write I({deparse(node)})."
            )
        if base.size == 1:
            self.warnings.append(
                f"'{deparse(node)}' is just {deparse(node.arguments[0])}: in a formula ^ crosses "
                f"terms. For a power, write I({deparse(node)})."
            )
        result, size = base, base.size
        for degree in range(2, min(int(exponent.value), base.size, len(base.variables)) + 1):
            size += math.comb(base.size, degree)
            result = self.bounded(
                f"({base.text}:{result.text})", size, base.size * result.size, base.variables
            )
        return result

    def bounded(self, text: str, size: int, work: int, variables: frozenset[int]) -> _Product:
        size = min(size, 2 ** len(variables) - 1)
        self.check_size(max(size, work // 20))
        return _Product(text, size, variables)


def _expanded(text: str) -> list[Term]:
    if not text:
        return []
    from patsy import ModelDesc

    terms = ModelDesc.from_formula(f"0+{text}").rhs_termlist
    return [tuple(sorted(int(factor.name()[1:]) for factor in term.factors)) for term in terms]


def is_offset(node: Node) -> bool:
    return isinstance(node, Call) and node.function in ("offset", "stats::offset")


@functools.lru_cache(maxsize=256)
def _terms_of(formula: Formula, columns: tuple[str, ...], limit: int) -> Terms:
    if formula.has_dot:
        formula = formula.with_columns(columns)
    expansion = _Expansion(limit)
    if formula.response is not None:
        expansion.variable(formula.response)
    terms = expansion.terms(formula.right, adding=True)
    variables, labels = tuple(expansion.variables), tuple(expansion.positions)
    offsets = [v for v, node in enumerate(variables) if is_offset(node)]
    if formula.response is not None and (0,) in terms:
        terms.remove((0,))
        expansion.warnings.append(
            f"The response {labels[0]} also stands on the right and is dropped there."
        )
    terms = sorted((term for term in terms if not any(v in term for v in offsets)), key=len)
    warnings = tuple(expansion.warnings)
    return Terms(
        formula, variables, labels, tuple(terms), expansion.intercept, tuple(offsets), warnings
    )


def terms_of(formula: Formula, columns: Sequence[str] = ()) -> Terms:
    """The terms, with `.` standing for `columns`."""
    return _terms_of(formula, tuple(columns) if formula.has_dot else (), settings.max_columns)
