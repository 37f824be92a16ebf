"""Any result or data frame as a table for a report."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from slr.arguments import r_arguments
from slr.columns.source import Source, is_frame
from slr.errors import SlrError
from slr.fits.fit import behind
from slr.printing.cells import cell_texts, holds_text, label_text, label_texts
from slr.printing.numbers import round_decimals
from slr.report.markup import Markup, format_named, table_markup
from slr.results.containers import Vector
from slr.results.forms import HasTable
from slr.results.pairing import is_default_numbering
from slr.settings import settings

_ALIGNMENTS = {"l": "left", "c": "center", "r": "right"}


def as_table(x: object) -> pd.DataFrame:
    """The table at the heart of a result."""
    if is_frame(x) or isinstance(x, Mapping):
        return Source(x).frame()
    if isinstance(x, Markup):
        return x.to_frame()
    if isinstance(result := behind(x), HasTable):
        return result.table()
    if isinstance(x, pd.Series):
        return x.to_frame("x" if x.name is None or isinstance(x, Vector) else x.name)
    if isinstance(x, np.ndarray) and x.ndim == 2:
        return pd.DataFrame(np.asarray(x), columns=[""] * x.shape[1])
    if pd.api.types.is_scalar(x) or isinstance(x, list | tuple | np.ndarray | pd.Categorical):
        return pd.DataFrame({"x": [x] if pd.api.types.is_scalar(x) else x})
    raise SlrError(
        f"kable() cannot make a table of a {type(x).__name__}. Pass a result or a data frame."
    )


@r_arguments
def kable(
    x: object,
    format: str = "pipe",
    digits: float | Sequence[float] | None = None,
    row_names: bool | None = None,
    col_names: Iterable[object] | float | None = math.nan,
    align: Sequence[str] | None = None,
    caption: str | None = None,
    *,
    escape: bool = True,
    booktabs: bool = False,
) -> Markup:
    """A "pipe" (Markdown), "latex" or "html" table, as a str that a notebook renders.

    `digits` is the decimals to round to, for all columns or for each. `align` has a letter (l, c
    or r) for all columns or for each. Row labels are shown unless they merely count the rows.
    `col_names=None` is R's `NULL`, and leaves the header blank. `escape=False` lets markup in the
    cells, names and caption through. `booktabs=True` gives LaTeX that package's rules.

    >>> print(kable(confint(lm("dist ~ speed", data("cars"))), digits=2))
    |             |   2.5 % |   97.5 % |
    |:------------|--------:|---------:|
    | (Intercept) |  -31.17 |    -3.99 |
    | speed       |    3.10 |     4.77 |
    """
    table, kind = as_table(x), format_named(format)
    width = table.shape[1]
    if col_names is None:
        header = [""] * width
    elif isinstance(col_names, Iterable):
        header = [col_names] if isinstance(col_names, str) else list(map(label_text, col_names))
    elif math.isnan(col_names):
        header = label_texts(table.columns)
    else:
        raise SlrError(f"col_names must be a vector of names or None, not {col_names!r}.")
    decimals = _for_each(_convert_digits(digits), width, "digits")
    letters = _for_each(
        list(align or "") or ["l" if holds_text(c) else "r" for _, c in table.items()],
        width,
        "align",
    )
    if not set(letters) <= _ALIGNMENTS.keys():
        raise SlrError(f"align takes the letters l, c and r, not {align!r}.")
    columns = [_cells(column, places) for (_, column), places in zip(table.items(), decimals)]
    if row_names is None:
        row_names = ".rownames" not in table.columns and not is_default_numbering(table.index)
    if row_names:
        index = table.index
        levels = [label_texts(index.get_level_values(k)) for k in range(index.nlevels)]
        titles = [str(name or "") for name in index.names] if index.nlevels > 1 else [""]
        columns, letters = [*levels, *columns], ["l"] * len(levels) + letters
        header = [*titles, *header] if len(header) == width else header
    if len(header) != len(columns):
        raise SlrError(f"col_names has {len(header)} names, but the table has {width} columns.")
    rows, sides = list(zip(*columns)), [_ALIGNMENTS[letter] for letter in letters]
    return table_markup(header, rows, sides, kind, caption, escape=escape, booktabs=booktabs)


def _convert_digits(digits: float | Sequence[float] | None) -> list[int]:
    """As in R's round(), take the nearest integer. No double has 400 decimals, so inf is that."""
    values = np.ravel(settings.digits if digits is None else digits)
    if values.dtype.kind not in "biuf" or np.isnan(values).any():
        raise SlrError(f"digits must be a number or one for each column, not {digits!r:.100}.")
    return [math.floor(value + 0.5) for value in np.clip(values.astype(float), -400, 400)]


def _for_each[Item](values: list[Item], width: int, name: str) -> list[Item]:
    if len(values) not in (1, width):
        raise SlrError(f"{name} needs one value, or one for each of the {width} columns.")
    return values * width if len(values) == 1 else values


def _cells(column: pd.Series, decimals: int) -> list[str]:
    if column.dtype.kind == "f":
        column = pd.Series(round_decimals(column.to_numpy(float, na_value=np.nan), decimals))
    # Enough significant digits that none of the decimals asked for is lost.
    texts = cell_texts(column, settings.digits if decimals == settings.digits else 15)
    return ["NA" if text == "<NA>" else text.strip() for text in texts]
