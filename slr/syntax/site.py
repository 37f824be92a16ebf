"""The place where a user's call was made, and the variables that can be seen from it."""

import inspect
import sys
from collections import ChainMap
from collections.abc import Iterator, Mapping
from types import CodeType, FrameType

from slr.errors import SlrError, user_frame

# Stands for a variable of a function that has returned, so that no global is taken in its place.
GONE = object()


type Env = Mapping[str, object]


def as_env(given: object) -> Env | None:
    if given is None or isinstance(given, Mapping):
        return given
    raise SlrError(f"env must be a dict of variables, not a {type(given).__name__}.")


class Site:
    """It holds no frame, so it keeps no function's variables alive. Its pickle is empty."""

    def __init__(self, env: object = None) -> None:
        self.code: CodeType | None = None
        self.lasting: list[Mapping[str, object]]
        if (given := as_env(env)) is None:
            frame = user_frame()[0]
            self.code = frame.f_code
            in_function = self.code.co_flags & inspect.CO_OPTIMIZED
            self.lasting = [frame.f_globals] if in_function else [frame.f_locals, frame.f_globals]
        else:
            self.lasting = [given]

    def __reduce__(self) -> tuple[type[Site], tuple[dict[str, object]]]:
        return Site, ({},)

    def variables(self) -> Mapping[str, object]:
        """As they are now."""
        if self.code is None or len(self.lasting) > 1:
            return ChainMap(*self.lasting)  # type: ignore[arg-type]
        # Python captures only the outer variables that code names, and a formula's are in text.
        running = {id(frame.f_code): frame for frame in reversed(list(_stack()))}
        functions = _functions_around(self.code, running, self.lasting[0])
        scopes: list[Mapping[str, object]] = [
            running[id(code)].f_locals if id(code) in running else _gone(code) for code in functions
        ]
        is_nested = "<locals>" in functions[-1].co_qualname
        # Any global could be hidden by a variable of an outer function that cannot be traced.
        outermost = dict.fromkeys(self.lasting[0], GONE) if is_nested else self.lasting[0]
        return ChainMap(*scopes, outermost)  # type: ignore[arg-type]


def _stack() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        yield frame
        frame = frame.f_back


def _gone(code: CodeType) -> dict[str, object]:
    return dict.fromkeys([*code.co_varnames, *code.co_cellvars], GONE)


def _functions_around(
    code: CodeType, running: Mapping[int, FrameType], globals_: Mapping[str, object]
) -> list[CodeType]:
    """`code`, and then each function that it is written in, as far out as they can be traced."""
    if "." not in code.co_qualname:
        return [code]
    first, *attributes = code.co_qualname.partition(".<locals>")[0].split(".")
    named = globals_.get(first)
    for attribute in attributes:
        named = getattr(named, attribute, None)
    candidates = [frame.f_code for frame in running.values()]
    if callable(named) and (own := getattr(inspect.unwrap(named), "__code__", None)):
        candidates.append(own)
    return max([[code], *(_nesting(code, outer) for outer in candidates)], key=len)


def _nesting(code: CodeType, outer: CodeType) -> list[CodeType]:
    if outer is code:
        return [code]
    if code.co_qualname.startswith(outer.co_qualname + "."):
        for inner in outer.co_consts:
            if isinstance(inner, CodeType) and (path := _nesting(code, inner)):
                return [*path, outer]
    return []
