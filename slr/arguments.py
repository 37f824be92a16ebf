"""Argument matching, validation and method dispatch for every public function."""

import functools
import inspect
import math
import re
import reprlib
import typing
from collections.abc import Callable, Collection
from typing import NamedTuple

from slr.errors import SlrError, completions, listing, without_own_frames
from slr.validation import Validator, resolve_annotation

# What R and its packages call the argument that slr has first.
FIRST_NAMES = {"fit": ("object", "model", "mod", "x", "formula"), "x": ("object", "formula")}
_ROBUST = 'For robust errors, fit by lm() or glm() and write summary(fit, vcov="HC1").'
# Arguments that users of statsmodels and fixest reach for.
_HABITS = {
    **dict.fromkeys(["cov_type", "cov_kwds", "vcov"], _ROBUST),
    "alpha": "For an interval, write level=0.95.",
    "typ": "For tests of type II or III, write Anova(fit, type=2).",
}


class OwnMethods:
    """A result that answers some of R's generic verbs itself, with arguments of its own."""

    __slots__ = ()
    _shows_as_pandas = False  # a data frame among them has notes that a notebook must keep


class Proxy:
    """An argument that functions see as another object, and whose form their results take."""

    __slots__ = ()

    def unwrap(self) -> object:
        raise NotImplementedError

    @staticmethod
    def wrap(result: object) -> object:
        raise NotImplementedError


def unwrap_proxy[Argument](x: Argument) -> Argument:
    """Return the object that a Proxy stands for, and anything else as it is."""
    return typing.cast(Argument, x.unwrap()) if isinstance(x, Proxy) else x


_NUMBER = Validator(float, __name__)
_METHODS: dict[tuple[str, type], Callable[..., object]] = {}


class _Check(NamedTuple):
    position: int  # among the positional arguments followed by the keyword arguments
    parameter: str
    validator: Validator
    is_positional: bool


def r_arguments[**Parameters, Result](
    function: Callable[Parameters, Result],
) -> Callable[Parameters, Result]:
    """Let a keyword be a unique prefix, or R's name for the first argument.

    Dispatch on the first argument to a `method_of` its class. Convert each argument to its
    annotated type where R would: `1e3` to an int, `c("prediction")` to a str. Reject an invalid
    flag or scalar before the call. The function can truncate a fraction given for an int, or raise
    a more specific SlrError for other types, so these are reported only in place of another
    exception.
    """
    untyped: Callable[..., Result] = function

    @functools.wraps(function)
    def call(*given: Parameters.args, **named: Parameters.kwargs) -> Result:
        for argument in (*given, *named.values()):
            if isinstance(argument, Proxy):
                unwrapped = {name: unwrap_proxy(value) for name, value in named.items()}
                return argument.wrap(call(*map(unwrap_proxy, given), **unwrapped))  # type: ignore
        type_errors: list[str] = []
        try:
            keyword = None if given else _find_first_keyword(untyped, tuple(named))
            first = given[0] if given else named.get(keyword or "")
            if isinstance(first, OwnMethods) and (own := _method_for(function.__name__, first)):
                others = {name: value for name, value in named.items() if name != keyword}
                return typing.cast(Result, own(first, *given[1:], **others))
            keywords, checks = _compile_call(untyped, len(given), tuple(named))
            values = [*given, *named.values()]
            for check in checks:
                if type(values[check.position]) not in check.validator.valid_types:
                    type_errors += _convert_argument(untyped, values, check)
            if not named:
                return untyped(*values)
            return untyped(*values[: len(given)], **dict(zip(keywords, values[len(given) :])))
        except SlrError as error:
            error.__traceback__ = without_own_frames(error.__traceback__)
            raise
        except MemoryError as error:
            raise SlrError(
                f"{function.__name__}() ran out of memory. Free some, or use fewer rows or columns."
                f" {error}".strip()
            ) from None
        except Exception as error:
            if isinstance(error, TypeError) and any(f"'{name}'" in str(error) for name in named):
                _explain_keyword(error, named)
            elif type_errors:
                raise SlrError(" ".join(type_errors)) from None
            raise

    return call


def _convert_argument(
    function: Callable[..., object], values: list[object], check: _Check
) -> list[str]:
    """Convert one of `values` in place. If it is invalid, raise or return the error message."""
    value = values[check.position]
    if (converted := check.validator.convert(value)) is not NotImplemented:
        values[check.position] = converted
        return []
    message = f"{function.__qualname__}(): {check.validator.format_error(check.parameter, value)}"
    if check.is_positional:
        message += _suggest_keyword(function, check.position, value)
    number = _NUMBER.convert(value)
    if check.validator.accepts_integer and isinstance(number, float) and math.isfinite(number):
        values[check.position] = number
    elif check.validator.is_strict:
        raise SlrError(message)
    return [message]


def _suggest_keyword(function: Callable[..., object], position: int, value: object) -> str:
    """Name the only parameter after `position` that accepts `value`, if there is one."""
    names = [
        name
        for name, annotation in list(_shortenable(function).items())[position + 1 :]
        if Validator(annotation, function.__module__).convert(value) is not NotImplemented
    ]
    if len(names) == 1 and isinstance(value, str | int | float):
        return f" If the value is for {names[0]}, write {names[0]}={reprlib.repr(value)}."
    return " If the value is for another parameter, pass it by keyword." if position else ""


def convert_keywords(
    function: Callable[..., object], named: dict[str, object]
) -> dict[str, object]:
    """Validate keywords that update() stores for `function`. None removes an argument."""
    values = list(named.values())
    for check in _compile_call(function, 0, tuple(named))[1]:
        if values[check.position] is not None:
            _convert_argument(function, values, check)
    return dict(zip(named, values))


def _explain_keyword(error: TypeError, named: Collection[str]) -> None:
    """If Python refused one of the user's keywords, that is no failure inside slr."""
    unknown = re.search(r"unexpected keyword argument '(\w+)'$", str(error))
    if unknown and unknown[1] in named:
        if cure := _HABITS.get(unknown[1]):
            error.args = (f"{error}. {cure}",)
        error.__traceback__ = without_own_frames(error.__traceback__)


def method_of[**Parameters, Result](
    verb: str, kind: type[OwnMethods]
) -> Callable[[Callable[Parameters, Result]], Callable[Parameters, Result]]:
    """Make a function the answer of the public `verb`, such as "plot", to a `kind` of result."""

    def register(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
        function.__qualname__ = verb  # for Python's own messages about arguments
        _METHODS[verb, kind] = r_arguments(function)
        return function

    return register


def _method_for(verb: str, result: OwnMethods) -> Callable[..., object] | None:
    kinds = type(result).__mro__
    return next((_METHODS[verb, kind] for kind in kinds if (verb, kind) in _METHODS), None)


def full_names(written: Collection[str], known: Collection[str], function: str) -> list[str]:
    """The known name that each written one begins. Any other is left for the function to judge."""
    free = [name for name in known if name not in written]
    names: list[str] = []
    for start in written:
        # R ends some names with a dot, as in `formula.`, which ports as an underscore.
        matches = [start] if start in known else completions(start.rstrip("_"), free) or [start]
        if len(matches) > 1:
            raise TypeError(f"{function}() got '{start}', which could be any of {listing(matches)}")
        if matches[0] in names:
            raise TypeError(f"{function}() got multiple values for argument '{matches[0]}'")
        names += matches
    return names


@functools.lru_cache(maxsize=4096)
def _compile_call(
    function: Callable[..., object], positional_count: int, written: tuple[str, ...]
) -> tuple[list[str], list[_Check]]:
    """Return the full name of each keyword in `written`, and the checks of the arguments."""
    keywords = _match_keywords(function, written, positional_count > 0)
    positional: list[tuple[str, object]] = []
    types = _shortenable(function)
    default: object = object
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.KEYWORD_ONLY:
            types[name] = parameter.annotation
        elif parameter.kind is not parameter.VAR_KEYWORD:
            count = positional_count if parameter.kind is parameter.VAR_POSITIONAL else 1
            positional += [(name, parameter.annotation)] * count
        elif not _listed_keywords(function, parameter):
            default = parameter.annotation
    named = [(name, types.get(name, default)) for name in keywords]
    arguments = [*enumerate(positional[:positional_count]), *enumerate(named, positional_count)]
    checks = [
        _Check(index, name, Validator(annotation, function.__module__), index < positional_count)
        for index, (name, annotation) in arguments
        if annotation is not inspect.Parameter.empty
    ]
    return keywords, [check for check in checks if not check.validator.accepts_all]


@functools.lru_cache(maxsize=4096)
def _find_first_keyword(function: Callable[..., object], written: tuple[str, ...]) -> str | None:
    """Return the keyword that names the first parameter: in full, by a prefix or by R's name."""
    types = _shortenable(function)
    first = next(iter(inspect.signature(function).parameters), "")
    if first not in types:
        return None
    if first in written:
        return first
    free = [name for name in types if name not in written]
    matches = {name: completions(name.rstrip("_"), free) for name in written if name not in types}
    prefixes = [name for name in matches if matches[name] == [first]]
    aliases = [
        name
        for alias in FIRST_NAMES.get(first, ())
        for name in matches
        if not matches[name] and alias.startswith(name)
    ]
    return next(iter(prefixes + aliases), None)


def _match_keywords(
    function: Callable[..., object], written: tuple[str, ...], has_first: bool
) -> list[str]:
    types = _shortenable(function)
    first = next(iter(inspect.signature(function).parameters), "")
    if has_first and first not in written:
        types.pop(first, None)
    names = full_names(written, types, function.__qualname__)
    if not has_first and (keyword := _find_first_keyword(function, written)):
        names[written.index(keyword)] = first
    return names


def _shortenable(function: Callable[..., object]) -> dict[str, object]:
    """The type of each parameter that a prefix can stand for."""
    types: dict[str, object] = {}
    after_dots = []
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            if listed := _listed_keywords(function, parameter):
                return types | listed
            # Any name can be the user's own, as a column's is. R too wants these spelt out.
            return {name: kind for name, kind in types.items() if name not in after_dots}
        if parameter.kind is parameter.KEYWORD_ONLY:
            after_dots.append(name)
        if parameter.kind in (parameter.KEYWORD_ONLY, parameter.POSITIONAL_OR_KEYWORD):
            types[name] = parameter.annotation
    return types


def _listed_keywords(
    function: Callable[..., object], parameter: inspect.Parameter
) -> dict[str, object]:
    """The names and types in `**more: Unpack[SomeTypedDict]`; none for any other annotation."""
    annotation = resolve_annotation(parameter.annotation, function.__module__)
    listed = next(iter(typing.get_args(annotation)), object)
    return dict(listed.__annotations__) if typing.is_typeddict(listed) else {}
