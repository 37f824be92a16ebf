"""R's matching of a call's arguments to a function's parameters."""

import functools
import inspect
from collections.abc import Callable

from slr.errors import SlrError, completions, listing


@functools.lru_cache(maxsize=1024)
def parameters_of(function: Callable[..., object]) -> list[inspect.Parameter]:
    return list(inspect.signature(function).parameters.values())


@functools.lru_cache(maxsize=1024)
def match_arguments(function: Callable[..., object], names: tuple[str, ...]) -> list[str | int]:
    """For each argument, its parameter: a position, or a keyword.

    As in R, named arguments go first, by a unique prefix, and the rest fill what is left in order.
    """
    parameters = parameters_of(function)
    takes_more = any(p.kind is p.VAR_POSITIONAL for p in parameters)
    keywords = {p.name.rstrip("_"): p.name for p in parameters if p.kind is not p.VAR_POSITIONAL}
    in_order = [p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD]
    chosen: dict[int, str] = {}
    for i, name in enumerate(names):
        matches = completions(name.replace(".", "_"), keywords)
        if len(matches) == 1 and keywords[matches[0]] not in chosen.values():
            chosen[i] = keywords[matches[0]]
        elif name and (in_order or not takes_more):
            known = listing(keyword.replace("_", ".") for keyword in keywords)
            raise SlrError(
                f"'{name}' is not an argument here, or is given twice. The arguments are {known}."
            )
    free = [name for name in in_order if name not in chosen.values()]
    unplaced = [i for i in range(len(names)) if i not in chosen]
    chosen.update(zip(unplaced, free))
    if len(unplaced) > len(free) and not takes_more:
        raise SlrError(f"There are too many arguments: it takes {listing(in_order)}.")
    required = [p.name for p in parameters if p.name in in_order and p.default is p.empty]
    if absent := [name for name in required if name not in chosen.values()]:
        raise SlrError(f"The argument '{absent[0]}' is missing.")
    places: dict[str, str | int] = {name: place for place, name in enumerate(required)}
    return [
        places.get(chosen[i], chosen[i]) if i in chosen else len(required) + i
        for i in range(len(names))
    ]
