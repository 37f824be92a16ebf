"""The figures behind a plot, which R returns without printing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slr.results.records import Fields

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Drawn(Fields[object]):
    """Once drawn, it takes one line at a prompt. print() gives all of it."""

    ax: Axes | None = None

    def __repr__(self) -> str:
        return str(self) if self.ax is None else f"<{type(self).__name__}: {', '.join(self)}>"
