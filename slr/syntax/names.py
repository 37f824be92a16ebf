"""Column names that a formula can use without backticks."""

import re
from collections import Counter
from collections.abc import Iterable

from slr.syntax.deparse import KEYWORDS
from slr.syntax.parser import NAME_PATTERN

_START = re.compile(r"[^\W\d_]|\.(?!\d)")
_INNER = re.compile(NAME_PATTERN)


def syntactic(name: str) -> str:
    """As R's make.names: `body mass` becomes `body.mass`, and `2019` becomes `X2019`."""
    dotted = "".join(char if _INNER.fullmatch("a" + char) else "." for char in name)
    return ("" if _START.match(name) else "X") + dotted + ("." if name in KEYWORDS else "")


def syntactic_names(names: Iterable[str]) -> list[str]:
    """Syntactic and unique. A name that needed no change keeps its claim over one that did."""
    given = list(names)
    result = [syntactic(name) for name in given]
    return unique_names(result, sorted(range(len(given)), key=lambda i: result[i] != given[i]))


def unique_names(names: Iterable[str], order: Iterable[int] | None = None) -> list[str]:
    """A name that is taken gets .1, .2 and so on. `order` says who has the first claim."""
    result = list(names)
    taken, repeats = set(result), Counter[str]()
    claimed = set()
    for i in order or range(len(result)):
        base = result[i]
        if base in claimed:
            while result[i] in taken:
                repeats[base] += 1
                result[i] = f"{base}.{repeats[base]}"
            taken.add(result[i])
        claimed.add(base)
    return result
