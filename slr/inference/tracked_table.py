"""Tables whose metadata is valid only for the values that they were created with."""

from typing import ClassVar, Self

import pandas as pd

from slr.results.containers import Table


class TrackedTable(Table):
    """A copy keeps the class and the metadata. Check `is_unmodified()` before using the metadata.

    The check is needed because pandas modifies in place, and builds many results from `copy()`.
    """

    _metadata: ClassVar[list[str]] = [*Table._metadata, "_snapshot"]
    _snapshot: pd.DataFrame

    def take_snapshot(self) -> Self:
        # Under copy-on-write, this shares memory with the table until the table is modified.
        object.__setattr__(self, "_snapshot", pd.DataFrame(self).reset_index(drop=True))
        return self

    def is_unmodified(self) -> bool:
        """Whether the original columns hold the original values. Columns may have been added."""
        current = pd.DataFrame(self).reset_index(drop=True)
        return bool(current.loc[:, current.columns.isin(self._snapshot)].equals(self._snapshot))
