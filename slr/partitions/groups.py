"""Further variables that sort a partitioned fit's rows into groups, such as clusters."""

from collections.abc import Mapping
from typing import cast

import numpy as np
import pandas as pd

from slr.arrays import Array
from slr.columns.convert import is_dask, to_pandas
from slr.design.row_arguments import given_node
from slr.errors import SlrError
from slr.expressions.evaluate import evaluate
from slr.expressions.lookup import Lookup
from slr.partitions.data import DaskSeries
from slr.partitions.frame import PartitionedFrame, with_series
from slr.partitions.learning import Learning
from slr.partitions.place import Partitions
from slr.partitions.reading import PartFrame, Recipe
from slr.partitions.shipping import Elsewhere
from slr.syntax.tree import Name, Node


def group_keys(
    frame: PartitionedFrame,
    given: object,
    lookup: Lookup,
    series: Mapping[str, DaskSeries],
    name: str,
) -> list[Array]:
    """For each of some expressions, or for a Dask series, a hash of its value in each row."""
    if is_dask(given):
        series, given = {**series, name: given}, (given_node(name),)
    if not (
        isinstance(given, tuple) and given and all(isinstance(one, Node.__value__) for one in given)
    ):
        raise SlrError(
            f'With a Dask frame, {name} is a formula such as "~ firm", or a Dask series.'
        )
    data = lookup.source.partitioned
    data = with_series(frame.place.data if data is None else data, series, frame.terms)
    nodes = given
    # A plain column needs no levels to be hashed, and may have more than a model could.
    plain = [node for node in nodes if isinstance(node, Name) and node.name in data.columns]
    reader = Learning(data, lookup, [node for node in nodes if node not in plain]).reader
    reader.kinds = dict.fromkeys(plain) | reader.kinds
    further = Partitions(data, Recipe(frame.terms, {}, frame.na_action, reader))

    def keys(node: Node) -> Array:
        rows: pd.DataFrame = cast(PartFrame, frame).lookup.source.data
        if isinstance(node, Name) and node in plain:
            column = rows[node.name].iloc[frame.rows]
        else:
            column = pd.Series(to_pandas(evaluate(node, reader.lookup(rows))[frame.rows]))
        if (absent := column.isna().to_numpy()).any():
            row = frame.row_name(int(absent.argmax()))
            raise SlrError(f"{name} is missing in row {row}, which the fit uses.")
        return _hashes(column)

    parcel = frame.place.packed(lambda: list(map(keys, nodes)))
    parcel = parcel._replace(owners=(further, *parcel.owners))  # so that its columns are read too
    return [cast(Array, Elsewhere(parcel, (k,), ())) for k in range(len(nodes))]


def _hashes(column: pd.Series) -> Array:
    """The same for the same value, whatever type each partition holds it in."""
    codes, distinct = pd.factorize(column)
    values = pd.Index(distinct.to_numpy()).infer_objects()
    if values.dtype.kind in "mM":
        keys = values.as_unit("us").asi8
    elif values.dtype.kind in "biu":
        keys = values.to_numpy(np.int64)
    elif values.dtype.kind == "f":
        numbers = values.to_numpy(float)
        whole = numbers.astype(np.int64)
        keys = np.where(whole == numbers, whole, numbers.view(np.int64))
    else:
        keys = values.to_numpy(object)
    return np.asarray(pd.util.hash_array(keys, categorize=False)[codes])
