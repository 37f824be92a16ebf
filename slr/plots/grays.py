"""gray() and grey()."""

import numpy as np

from slr.arguments import r_arguments
from slr.columns.convert import ColumnLike
from slr.errors import SlrError
from slr.results.values import Values, unnamed
from slr.stats.moments import numbers_of


@r_arguments
def gray(level: ColumnLike, alpha: float | None = None) -> str | Values:
    """Colours from black (0) to white (1). `alpha` runs from clear (0) to opaque (1).

    >>> gray(0.7), grey(0.5, 0.5)
    ('#B3B3B3', '#80808080')
    """
    levels = numbers_of(level, "level")
    if not all(0 <= share <= 1 for share in [*levels, alpha or 0]):
        raise SlrError("level and alpha must lie between 0 and 1.")
    ending = "" if alpha is None else _byte(alpha)
    colours = [f"#{_byte(share) * 3}{ending}" for share in levels]
    return colours[0] if np.isscalar(level) else unnamed(colours)


def _byte(share: float) -> str:
    return f"{int(255 * share + 0.5):02X}"


grey = gray
