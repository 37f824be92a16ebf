"""Cells that are already text, laid out as R lays out vectors and matrices."""

from collections.abc import Sequence

from slr.printing.text import pad_left, pad_right, printable, text_width
from slr.settings import settings


def _widest(texts: Sequence[str]) -> int:
    return max(map(len if "".join(texts).isascii() else text_width, texts), default=0)


def _aligned(texts: Sequence[str], right: bool) -> list[str]:
    joined = "".join(texts)
    if joined.isascii() and joined.isprintable():
        width = max(map(len, texts))
        return [t.rjust(width) for t in texts] if right else [t.ljust(width) for t in texts]
    texts = [printable(text) for text in texts]
    width, pad = _widest(texts), pad_left if right else pad_right
    return [pad(text, width) for text in texts]


def vector_lines(cells: Sequence[str], right: bool = True) -> list[str]:
    """An unnamed vector: each line starts with the position of its first cell."""
    cells = _aligned(cells, right)
    margin = len(str(len(cells))) + 2
    count = max(1, (settings.width - margin) // (text_width(cells[0]) + 1))
    return [
        f"[{start + 1}]".rjust(margin) + " " + " ".join(cells[start : start + count])
        for start in range(0, len(cells), count)
    ]


def named_vector_lines(names: Sequence[str], cells: Sequence[str], gap: int = 1) -> list[str]:
    """A named vector: lines of names above lines of cells, all of one width."""
    padded = [text + " " * gap for text in _aligned([*names, *cells], right=True)]
    count = max(1, settings.width // text_width(padded[0]))
    halves = padded[: len(names)], padded[len(names) :]
    starts = range(0, len(names), count)
    return ["".join(half[start : start + count]) for start in starts for half in halves]


def matrix_lines(
    row_names: Sequence[str],
    column_names: Sequence[str],
    columns: Sequence[Sequence[str]],
    right: bool = True,
    gap: int = 1,
    corner: str = "",
) -> list[str]:
    """A matrix, with the columns that do not fit the line continued below."""
    margin = _aligned([corner, *row_names], right=False)
    panels: list[list[list[str]]] = [[margin]]
    used = margin_width = len(margin[0])
    for name, cells in zip(column_names, columns):
        column = _aligned([name, *cells], right)
        width = text_width(column[0]) + gap
        if used + width >= settings.width and len(panels[-1]) > 1:
            panels.append([margin])
            used = margin_width
        panels[-1].append(column)
        used += width
    separator = " " * gap
    return [separator.join(row) for panel in panels for row in zip(*panel)]
