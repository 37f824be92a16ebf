"""Text on a plot. It is mathematics only if it comes from expression()."""

from __future__ import annotations

from typing import TypedDict

import numpy as np
import pandas as pd

from slr.columns.coercion import labels_of
from slr.columns.convert import to_value
from slr.errors import SlrError


class Expression(str):
    """A label in matplotlib's mathtext."""


class Font(TypedDict, total=False):
    """matplotlib's arguments for text."""

    parse_math: bool
    fontsize: float
    fontweight: str
    fontstyle: str


def labels_in(given: object) -> list[str]:
    if isinstance(given, str):
        return [given]
    if isinstance(given, list | tuple) and any(isinstance(one, Expression) for one in given):
        return [label for one in given for label in labels_in(one)]
    return ["" if label is None else label for label in labels_of(to_value(given))]


def heading(given: object) -> str:
    """Several texts go on a line each. None and NA give an empty string."""
    if pd.isna(given) is True:
        return ""
    labels = labels_in(given)
    return labels[0] if len(labels) == 1 else "\n".join(labels)


def font_for(label: str, cex: float = 1, font: int = 1) -> Font:
    import matplotlib as mpl

    if font not in (1, 2, 3, 4):
        raise SlrError(f"font must be 1 (plain), 2 (bold), 3 (italic) or 4 (both), not {font!r}.")
    chosen: Font = {"parse_math": isinstance(label, Expression)}
    if cex != 1:
        chosen["fontsize"] = float(np.round(mpl.rcParams["font.size"] * cex, 2))
    if font != 1:
        chosen["fontweight"] = "bold" if font in (2, 4) else "normal"
        chosen["fontstyle"] = "italic" if font > 2 else "normal"
    return chosen
