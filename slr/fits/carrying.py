"""Carrying a fit's weights, and its other inputs from outside the data, over to other data.

Labels alone cannot be trusted here, since pandas users number rows afresh after they shuffle or
filter. So the rows of the two frames are compared, in the columns that the fit read.
"""

from collections.abc import Collection

import numpy as np
import pandas as pd

from slr.arrays import Array
from slr.columns.coercion import as_numbers
from slr.columns.convert import to_pandas, to_value
from slr.columns.source import Source
from slr.columns.values import Factor, Value
from slr.design.frame import ModelData
from slr.design.row_arguments import SUBSET_LABELS, is_given
from slr.errors import SlrError
from slr.expressions.lookup import Lookup
from slr.results.pairing import is_among, is_permutation, locate_rows, match_labels
from slr.syntax.deparse import plain_name
from slr.syntax.tree import Node


def carry_over(frame: ModelData, lookup: Lookup, needed: Collection[Node]) -> None:
    """Make the inputs that `lookup` kept from the fit pair rightly with the rows of its data."""
    old = frame.all_labels
    carried = [
        node
        for node, value in lookup.inputs.items()
        if node in needed and (is_given(node) or len(value) == len(old) > 1)
    ]
    fingerprints = _fingerprints(frame, lookup.source) if carried else None
    if fingerprints is None:
        return
    new = lookup.source.labels(len(fingerprints[1]))
    by_label = (
        frame.origin.is_labeled and new is not None and _agree_by_label(old, new, *fingerprints)
    )
    in_place = not by_label and _stay_in_place(*fingerprints)
    if in_place and new is not None and frame.origin.is_labeled and is_permutation(old, new):
        in_place = np.array_equal(*fingerprints)
    for node in carried:
        labels = lookup.get_row_labels(node)
        if node == SUBSET_LABELS:
            is_safe = by_label or (in_place and old.equals(new))
        else:
            is_safe = in_place or (by_label and is_given(node) and labels is not None)
        name = plain_name(node).strip("()").removesuffix(" labels")
        if not is_safe:
            cure = f"{name}=" if is_given(node) else "it in the data or in env="
            raise SlrError(
                f"'{name}' was given for the rows of the old data, and the new data has other rows"
                f" or another order. Pass {cure} to update() again."
            )
        if in_place and labels is not None and node != SUBSET_LABELS:
            places = locate_rows(old, labels, name) if frame.origin.is_labeled else None
            if places is not None and len(lookup.inputs[node]) >= len(old):
                lookup.inputs[node] = lookup.inputs[node][places]
            del lookup.series[node]
        elif labels is not None and new is not None and node != SUBSET_LABELS:
            # The rows were compared above, so here the labels can be trusted.
            rows = match_labels(new.unique(), labels, name)[new.unique().get_indexer(new)]
            lookup.inputs[node] = lookup.inputs[node][rows]
            lookup.series[node] = lookup.series[node]._replace(index=new)


def _fingerprints(frame: ModelData, source: Source) -> tuple[Array, Array] | None:
    """A hash of each old row and of each new one. None if the two share no column."""
    then = frame.snapshot.lookup(env={})
    names = {plain_name(node): node for node in then.columns_read if plain_name(node) in source}
    if not names:
        return None
    old = _hashes([then.inputs[node] for node in names.values()])
    return old, _hashes([to_value(source.column(name)) for name in names])


def _hashes(values: list[Value]) -> Array:
    columns = [
        to_pandas(value)
        if isinstance(value, Factor)
        else as_numbers(value).reshape(len(value), -1)[:, 0]
        for value in values
    ]
    table = pd.DataFrame(dict(enumerate(map(pd.Series, columns))))
    return np.asarray(pd.util.hash_pandas_object(table, index=False))


def _agree_by_label(old: pd.Index, new: pd.Index, old_rows: Array, new_rows: Array) -> bool:
    """Whether the new rows are the old ones of the same labels, in other places."""
    if old.equals(new) or not old.is_unique or not is_among(new, old):
        return False
    expected = old_rows[old.get_indexer(new)]
    return bool((expected == new_rows).mean() > 0.5) and not _have_moved(
        expected, new_rows, old_rows
    )


def _stay_in_place(old_rows: Array, new_rows: Array) -> bool:
    return len(old_rows) == len(new_rows) and not _have_moved(old_rows, new_rows, old_rows)


def _have_moved(expected: Array, new_rows: Array, old_rows: Array) -> bool:
    """Rows that are not as expected have been edited, or else are old rows from elsewhere."""
    from_elsewhere = np.isin(new_rows[new_rows != expected], old_rows)
    return bool(from_elsewhere.sum() > max(1, len(from_elsewhere) / 2))


def check_rows_have_not_moved(frame: ModelData, data: object) -> None:
    """For data that is given beside a fit, whose rows are to be paired with the fit's."""
    source = Source(data)
    if (fingerprints := _fingerprints(frame, source)) is None:
        return
    old, new = fingerprints
    paired = new[frame.places_in(len(new), source.labels(len(new)), "data", True)]
    if _have_moved(old[frame.rows], paired, old):
        raise SlrError(
            "data has the fit's rows in another order, under labels that do not show it. Sort the"
            " rows without numbering them afresh, or fit again."
        )
