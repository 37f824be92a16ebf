"""The names of data sets: the list of them, and those near a wrong one."""

import difflib
from collections.abc import Iterable

from slr.printing.text import wrap
from slr.results.containers import DataTable


class Catalogue(DataTable):
    def lines(self, digits: int | None = None) -> list[str]:
        if list(self.columns) not in (["title"], ["title", "source"]):
            return super().lines(digits)
        lines = []
        for name, title, *sources in self.itertuples():
            lines.append(f"{name}: {title}" if title else name)
            lines += [line for source in sources for line in wrap(source, "    ")]
        return lines


def nearest(word: str, known: Iterable[str]) -> str:
    """' Did you mean ...?' with up to three names, or nothing if none is near."""
    names = sorted(set(known))
    near = difflib.get_close_matches(word.lower(), {name.lower() for name in names})
    choices = [f"'{name}'" for lower in near for name in names if name.lower() == lower]
    return f" Did you mean {' or '.join(choices)}?" if choices else ""
