"""The contrasts that R stored on a factor, carried by a pandas categorical.

They ride as the name of its categories. That goes wherever the dtype goes, so they outlast
filtering, sorting, copying and merging and, as in R, are dropped when the levels change.
"""

from dataclasses import replace

import pandas as pd

from slr.columns.values import Factor


class _ContrastNote(str):
    """Text, so that it is a harmless name wherever pandas shows or writes it."""

    choice: object  # as C() would set it
    levels: tuple[str, ...]
    is_ordered: bool


def dtype_with_contrasts(
    levels: list[str], is_ordered: bool, choice: object
) -> pd.CategoricalDtype:
    note = _ContrastNote("with contrasts")
    note.choice, note.levels, note.is_ordered = choice, tuple(levels), is_ordered
    return pd.CategoricalDtype(pd.Index(levels, name=note), is_ordered)


def with_stored_contrasts(factor: Factor, dtype: pd.CategoricalDtype) -> Factor:
    note = dtype.categories.name
    if not isinstance(note, _ContrastNote):
        return factor
    still_fit = (note.levels, note.is_ordered) == (factor.levels, dtype.ordered)
    return replace(factor, contrasts=note.choice) if still_fit else factor
