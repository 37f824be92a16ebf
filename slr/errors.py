"""What slr raises and warns, and the wording that its messages share."""

import contextlib
import contextvars
import difflib
import functools
import os
import site
import sys
import traceback
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from types import FrameType, TracebackType

_MUTED = contextvars.ContextVar[tuple[type[Warning], ...]]("muted", default=())


class SlrError(ValueError):
    """A refusal: the message names the cause and says what to do.

    >>> issubclass(SlrError, ValueError)
    True
    """

    is_located = False  # whether it already says which part of a formula it is about

    def _render_traceback_(self) -> list[str]:
        return _for_ipython(self)


class SlrWarning(UserWarning):
    """The result stands, but it may not be what was meant.

    >>> import warnings
    >>> warnings.simplefilter("error", SlrWarning)
    """


class ExtrapolationWarning(SlrWarning):
    """A prediction was asked for outside the range of the fit's data.

    >>> import warnings
    >>> warnings.simplefilter("ignore", ExtrapolationWarning)
    """


@functools.cache
def _is_inside(module: str | None) -> bool:
    # functools stands between slr's own frames in cached properties and single dispatch.
    return str(module).startswith(("slr.", "functools"))


def _is_library(filename: str) -> bool:
    folders = os.path.dirname(__file__), *site.getsitepackages(), os.path.dirname(os.__file__)
    return filename.startswith(tuple(folder + os.sep for folder in folders))


def _for_ipython(error: Exception) -> list[str]:
    """The user's own lines, and the message."""
    steps = traceback.extract_tb(error.__traceback__)
    own = [step for step in steps if not _is_library(step.filename)]
    return [*map(str.rstrip, traceback.format_list(own)), f"{type(error).__name__}: {error}"]


def as_refusal(error: Exception) -> Exception:
    """Have a notebook show one of Python's own errors as briefly as an SlrError."""
    vars(error)["_render_traceback_"] = functools.partial(_for_ipython, error)
    return error


def without_own_frames(trace: TracebackType | None) -> TracebackType | None:
    """Where in slr a refusal was raised is of no use to a user. `python -X dev` keeps it."""
    if trace is None or sys.flags.dev_mode:
        return trace
    rest = without_own_frames(trace.tb_next)
    if _is_inside(trace.tb_frame.f_globals.get("__name__")):
        return rest
    return TracebackType(rest, trace.tb_frame, trace.tb_lasti, trace.tb_lineno)


def user_frame() -> tuple[FrameType, int]:
    """The nearest frame outside slr, and how many frames up it is."""
    frame, depth = sys._getframe(1), 1
    while _is_inside(frame.f_globals.get("__name__")) and (caller := frame.f_back):
        frame, depth = caller, depth + 1
    return frame, depth


def warn(message: str, category: type[Warning] = SlrWarning) -> None:
    """Once for each line of the user's code, though a loop may word it otherwise each time."""
    if issubclass(category, _MUTED.get()):
        return
    (frame, depth), raiser = user_frame(), sys._getframe(1)
    # Python's own memory of warnings lies here too, and a notebook clears it for each cell.
    registry = frame.f_globals.setdefault("__warningregistry__", {})
    seen = registry.get("slr", set())
    # With context-aware warnings, warnings.filters is stale and no public name has the active list.
    filters = warnings._get_filters()  # type: ignore[attr-defined]
    actions = tuple(one[0] for one in filters if issubclass(category, one[2]))
    # By the code and not its file, since at the prompt each statement is line 1 of <stdin>.
    occasion = frame.f_code, frame.f_lineno, raiser.f_code, raiser.f_lineno, actions
    if occasion not in seen or {"always", "all", "error"} & {*actions}:
        warnings.warn(message, category, stacklevel=depth)
        registry["slr"] = seen | {occasion}


@contextlib.contextmanager
def muted(category: type[Warning] = Warning) -> Iterator[None]:
    """Hold back slr's own warnings. The warning filters belong to the user, and to every thread."""
    token = _MUTED.set((*_MUTED.get(), category))
    try:
        yield
    finally:
        _MUTED.reset(token)


def listing(items: Iterable[object], most: int = 10) -> str:
    texts = [f"'{item}'" for item in items]
    more = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + more


def suggestion(word: str, known: Iterable[str]) -> str:
    """' Did you mean ...?' with the nearest known word, or nothing if none is near."""
    by_lower_case = {name.lower(): name for name in known}
    near = difflib.get_close_matches(word.lower(), by_lower_case, n=1)
    return f" Did you mean '{by_lower_case[near[0]]}'?" if near else ""


def completions(start: str, known: Collection[str]) -> list[str]:
    """What R takes `start` for: itself if it is known, or else each name that begins with it."""
    return (
        [start] if start in known else [name for name in known if start and name.startswith(start)]
    )


def choose(argument: str, given: object, choices: Sequence[str]) -> str:
    """The choice that `given` spells out or, as R allows, begins."""
    if isinstance(given, str) and len(matches := completions(given, choices)) == 1:
        return matches[0]
    raise SlrError(f"{argument} must be one of {listing(choices, 20)}, not {given!r}.")


def check_level(argument: str, level: float) -> None:
    if not 0 < level < 1:
        raise SlrError(f"{argument} must lie between 0 and 1, such as 0.95, not {level!r}.")


def one_of[Argument](**arguments: Argument | None) -> Argument | None:
    """The value of whichever of some arguments was given. They stand for the same thing."""
    given = {name: value for name, value in arguments.items() if value is not None}
    if len(given) > 1:
        raise SlrError(f"Give only one of {' and '.join(given)}.")
    return next(iter(given.values()), None)


def refuse_given(reason: str, **arguments: object) -> None:
    """For arguments that this call has no use for. None stands for one that was left out."""
    for name, value in arguments.items():
        if value is not None:
            raise SlrError(f"{name}= has no effect here: {reason}.")
