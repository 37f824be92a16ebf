"""How results behave in print(), in a notebook, and where Python expects a plain number."""

import numpy as np
import pandas as pd

from slr.errors import SlrError

MOST_CELLS = 10_000  # beyond this many, output is shortened
_USUAL_MOST_ROWS = 60  # pandas' own default


class Printable:
    """Anything whose text, in print() and in a notebook, is what R would print."""

    def lines(self, digits: int | None = None) -> list[str]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    __str__ = __repr__

    def _repr_html_(self) -> None:
        """Keep notebooks from preferring pandas' HTML to R's text."""


def is_long(row_count: int) -> bool:
    return row_count > (pd.get_option("display.max_rows") or _USUAL_MOST_ROWS)


def as_pandas_shows(result: pd.Series | pd.DataFrame | np.ndarray) -> dict[str, str]:
    """What a notebook displays, by media type."""
    if result.ndim == 1:
        return {"text/plain": repr(pd.Series(result))}
    frame = pd.DataFrame(result)
    shown = {"text/plain": repr(frame), "text/html": frame._repr_html_()}
    return {kind: text for kind, text in shown.items() if text is not None}


class LikeNumber:
    """R has no single numbers, so a vector of one, such as a test's statistic, serves as one."""

    def _only_value(self) -> float:
        values = np.asarray(self)
        if values.size != 1:
            raise TypeError(f"This vector has {values.size} values, where one number is wanted.")
        value: float = values.item()
        return value

    def __float__(self) -> float:
        return float(self._only_value())

    def __int__(self) -> int:
        return int(self._only_value())

    def __format__(self, specification: str) -> str:
        if not specification and np.asarray(self).size != 1:
            return str(self)
        value = self._only_value()
        # Degrees of freedom are stored as floats.
        is_count = specification.endswith("d") and float(value).is_integer()
        return format(int(value) if is_count else value, specification)

    def __bool__(self) -> bool:
        if np.asarray(self).size != 1:
            return bool(super().__bool__())  # type: ignore[misc]
        if pd.isna(value := self._only_value()):
            raise SlrError("A missing value is neither true nor false.")
        return bool(value)
