"""What the text of an argument names now, as against what it named when the call was made.

A name, or a path from one such as `self.train`, is simply followed again. Any other expression
is never run again: the variables in it are watched for changes.
"""

import ast
import functools
import re
from collections.abc import Collection, Iterator
from types import ModuleType

import pandas as pd
lazy from dask.tokenize import tokenize

from slr.columns.convert import is_dask, to_value
from slr.columns.source import Source, is_frame
from slr.columns.values import same_values
from slr.errors import SlrError
from slr.syntax.site import GONE, Site


class Naming:
    def __init__(self, expression: ast.expr) -> None:
        self.expression, self.site = expression, Site()
        self.watched: dict[str, object] = {}
        if names := _watched_names(expression):
            variables = self.site.variables()
            for name in names:
                value = variables.get(name)
                if isinstance(value, pd.DataFrame):
                    self.watched[name] = value.copy(deep=False)
                elif _is_data(value):
                    self.watched[name] = value

    def now(self) -> object:
        """What a name or path leads to; None for another expression, or if it is out of reach."""
        if _watched_names(self.expression):
            return None
        try:
            found = self._follow(self.expression)
        except LookupError, AttributeError, TypeError:
            return None
        return None if found is GONE else found

    def _follow(self, path: ast.expr) -> object:
        match path:
            case ast.Name(name):
                return self.site.variables()[name]
            case ast.Attribute(whole, attribute):
                return getattr(self._follow(whole), attribute)
            case ast.Subscript(whole, ast.Constant(key)):
                return self._follow(whole)[key]  # type: ignore[index]
        return None

    def changed(self, columns: Collection[str]) -> list[str]:
        """The watched variables that differ. Of a frame, its rows and these columns count."""
        variables, columns = self.site.variables(), {*columns, *_words(self.expression)}
        return [
            name
            for name, then in self.watched.items()
            if _is_data(now := variables.get(name)) and not is_same(then, now, columns)
        ]


def _is_data(value: object) -> bool:
    return not (value is None or value is GONE or callable(value) or isinstance(value, ModuleType))


@functools.lru_cache(maxsize=256)
def _watched_names(expression: ast.expr) -> frozenset[str]:
    root = expression
    while isinstance(root, ast.Attribute) or (
        isinstance(root, ast.Subscript) and isinstance(root.slice, ast.Constant)
    ):
        root = root.value
    if isinstance(root, ast.Name):
        return frozenset()
    return frozenset(part.id for part in ast.walk(expression) if isinstance(part, ast.Name))


def _words(expression: ast.expr) -> Iterator[str]:
    """What could be the names of columns."""
    for part in ast.walk(expression):
        if isinstance(part, ast.Attribute):
            yield part.attr
        elif isinstance(part, ast.Constant) and isinstance(part.value, str):
            yield from (part.value, *re.findall(r"\w+", part.value))


def is_same(then: object, now: object, columns: Collection[str] = ()) -> bool:
    if then is now:
        return True
    if is_dask(then) or is_dask(now):
        return is_dask(then) and is_dask(now) and tokenize(then) == tokenize(now)
    try:
        if not (is_frame(then) and is_frame(now)):
            return same_values(to_value(then), to_value(now))
        old, new = Source(then), Source(now)
        if old.index is not None and not old.index.equals(new.index):
            return False
        shared = (name for name in columns if name in old)
        return all(name in new and is_same(old.column(name), new.column(name)) for name in shared)
    except SlrError:
        return False
