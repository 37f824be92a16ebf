"""Linear equations in named coefficients, such as "2 x - (Intercept) = 4".

A name can be any text, so each is first replaced by its position. R's grammar reads the rest.
"""

import functools
import itertools
import re
from collections.abc import Iterable, Iterator

import numpy as np

from slr.arrays import Array
from slr.errors import SlrError
from slr.syntax.parser import parse
from slr.syntax.tree import Call, Name, Node, Number, Sum

# The multiplier of each coefficient that appears, by its position, and of 1.
type _Combination = dict[int, float]
_ONE = -1

_DECIMAL = re.compile(r"\d+\.?\d*|\.\d+")
_EXPONENT = re.compile(r"[eE][-+]?\d+")
_NAME_GOES_ON = re.compile(r"[\w.:]")


class _Names:
    def __init__(self, names: Iterable[str]) -> None:
        self.places = {name.replace(" ", ""): j for j, name in enumerate(names)}
        self.lengths = sorted(set(map(len, self.places)) - {0}, reverse=True)

    def at(self, text: str, start: int) -> str | None:
        """The longest name that stands here."""
        for length in self.lengths:
            name = text[start : start + length]
            if name in self.places and not _NAME_GOES_ON.match(text, start + len(name)):
                return name
        return None


_names_of = functools.lru_cache(maxsize=4)(_Names)


def equation_rows(text: str, names: tuple[str, ...]) -> Array:
    """The multipliers of `names`, and then the right side, which is 0 if there is none.

    Commas part several equations, and `a = b = c` is two.
    """
    rows = []
    for chain in "".join(_tokens(text.replace(" ", ""), _names_of(names))).split(","):
        sides = [_combination(parse(side)) for side in chain.split("=")]
        for left, right in itertools.pairwise(sides if len(sides) > 1 else [*sides, {}]):
            difference, row = _total([(1, left), (-1, right)]), np.zeros(len(names) + 1)
            row[list(difference)] = list(difference.values())
            row[_ONE] = 0 - row[_ONE]
            if not row[:_ONE].any():
                raise SlrError("No coefficient is left in the equation.")
            rows.append(row)
    return np.array(rows)


def _tokens(text: str, names: _Names) -> Iterator[str]:
    start = 0
    while start < len(text):
        if name := names.at(text, start):
            yield f"`{names.places[name]}`"
            start += len(name)
        elif number := _DECIMAL.match(text, start):
            # A number straight before a name multiplies it, as in "2 x" or even "2 e1".
            end = number.end()
            if not names.at(text, end) and (exponent := _EXPONENT.match(text, end)):
                end = exponent.end()
            yield text[start:end] + ("*" if names.at(text, end) else "")
            start = end
        elif text[start] in "+-*/()=," or text[start].isspace():
            yield text[start].strip() or " "
            start += 1
        else:
            raise SlrError("The equation has an unknown name.")


def _combination(node: Node) -> _Combination:
    match node:
        case Name(place) if place.isdecimal():
            return {int(place): 1.0}
        case Number(value):
            return {_ONE: value}
        case Sum(parts, signs):
            factors = (-1 if sign == "-" else 1 for sign in "+" + signs)
            return _total(zip(factors, map(_combination, parts)))
        case Call("(" | "+" | "-" as sign, [inner]):
            return _total([(-1 if sign == "-" else 1, _combination(inner))])
        case Call("*" | "/" as operator, [first, second]):
            left, right = _combination(first), _combination(second)
            if operator == "*" and left.keys() == {_ONE}:
                left, right = right, left
            if right.keys() == {_ONE} and (operator == "*" or right[_ONE]):
                return _total([(right[_ONE] if operator == "*" else 1 / right[_ONE], left)])
    raise SlrError("The equation is not linear.")


def _total(parts: Iterable[tuple[float, _Combination]]) -> _Combination:
    total: _Combination = {}
    for factor, part in parts:
        for place, value in part.items():
            total[place] = total.get(place, 0.0) + factor * value
    return total
