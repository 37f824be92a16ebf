"""What cv_glm() and boot() share: a progress bar, and the text of their calls."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import cast

from slr.fits.request import CallText, parameters_of_kind
from slr.syntax.caller import argument_sources
from slr.syntax.tree import Call

QUIET_SECONDS = 2.0


def with_progress[Item](items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
    """The items, with a bar on stderr once they have taken a while. It is wiped at the end."""
    left, due = iter(items), time.monotonic() + QUIET_SECONDS
    for done, item in enumerate(left, 1):
        yield item
        if time.monotonic() >= due and done < total:
            # The bar of plain text needs no widgets, so it works in any notebook.
            from tqdm import tqdm

            yield from tqdm(left, label, total, leave=False, initial=done, mininterval=0.5)
            return


def call_text(function: Callable[..., object], arguments: Mapping[str, object]) -> CallText:
    """As R prints it. None stands for one that was left out, and `more` for R's dots."""
    own = parameters_of_kind(function)
    given = {name: arguments[name] for name in own if arguments[name] is not None}
    given.update(cast(Mapping[str, object], given.pop("more", {})))
    sources = argument_sources(own, given)
    names = tuple(name.replace("_", ".") if name in own else name for name in sources)
    return CallText(Call(function.__name__.replace("_", "."), tuple(sources.values()), names))
