"""Which of pandas' labels R would have as names."""

from typing import TypeGuard

import numpy as np
import pandas as pd

from slr.arguments import unwrap_proxy
from slr.columns.source import AnyFrame, is_frame
from slr.printing.values import is_position_labels
from slr.results.containers import DataTable, Table, UnnamedVector, has_names
from slr.results.pairing import is_default_numbering


def is_data_frame(x: object) -> TypeGuard[AnyFrame]:
    """As against a matrix of results, which is a DataFrame too."""
    return is_frame(x) and (isinstance(x, DataTable) or not isinstance(x, Table))


def is_matrix(x: object) -> bool:
    """Whether something has rows and columns, as a frame or a list of lists has too."""
    if isinstance(x, list | tuple):
        return bool(x) and isinstance(x[0], list | tuple | np.ndarray)
    return x.ndim == 2 if isinstance(x, np.ndarray) else is_frame(x)


def names_of(x: object) -> pd.Index | None:
    """The names of a vector. A column of a data frame has none, as in R."""
    x = unwrap_proxy(x)
    if not isinstance(x, pd.Series) or isinstance(x, UnnamedVector):
        return None
    return x.index.view() if has_names(x) else None


def dimnames_of(x: object) -> tuple[pd.Index | None, pd.Index | None]:
    if not isinstance(x := unwrap_proxy(x), pd.DataFrame):
        return names_of(x), None
    rows, columns = (None if is_position_labels(axis) else axis.view() for axis in x.axes)
    return None if is_default_numbering(x.index) and is_data_frame(x) else rows, columns
