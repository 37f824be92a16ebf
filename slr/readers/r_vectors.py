"""The values of an R vector as an array that pandas can hold, by its type and class."""

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from slr.arrays import Array
from slr.columns.contrasts import Choice
from slr.columns.stored_contrasts import dtype_with_contrasts
from slr.columns.values import SECONDS_PER_DAY, Matrix
from slr.readers.r_nodes import Node
from slr.readers.r_times import convert_period, convert_posixct, convert_seconds
from slr.results.factor_array import FactorArray

type Column = Array | ExtensionArray


def column_of(node: Node) -> Column:
    """A matrix comes column by column. Time spans stay numbers, in the unit that R fits them in."""
    classes, values = node.classes, node.values
    if "factor" in classes:
        return _factor(node)
    if "Date" in classes:
        return convert_seconds(node.to_floats() * SECONDS_PER_DAY)
    if "POSIXct" in classes:
        return convert_posixct(node)
    if "Period" in classes:
        return convert_period(node)
    if "haven_labelled_spss" in classes:
        values = _without_missing_codes(node)
    data, absent = np.ma.getdata(values), np.ma.getmaskarray(values)
    if data.dtype.kind == "i":
        data = data.astype(np.int64)
        return pd.arrays.IntegerArray(data, absent) if absent.any() else data
    if data.dtype.kind == "b":
        return pd.arrays.BooleanArray(data, absent) if absent.any() else data
    if data.dtype.kind == "f":
        # R's NA is a signalling NaN, at which numpy's arithmetic would warn.
        return np.where(absent | np.isnan(data), np.nan, data)
    return np.where(absent, np.array(None), data) if absent.any() else data


def axis_labels(node: Node) -> list[list[str]]:
    """For each dimension, its names or an empty list."""
    if "dimnames" not in node.attributes:
        return [[] for _ in node.get_strings("dim")]
    return [labels.labels() for _, labels in node.attributes["dimnames"].items()]


def matrix_of(node: Node) -> Matrix:
    values = node.to_floats().reshape(node.attributes["dim"].values, order="F")
    return Matrix(values, tuple(axis_labels(node)[1]))


def _without_missing_codes(node: Node) -> Array:
    data, attributes = np.ma.getdata(node.values), node.attributes
    codes = attributes["na_values"].values.tolist() if "na_values" in attributes else []
    is_code = pd.Series(data).isin(codes).to_numpy()
    if "na_range" in attributes:
        is_code = is_code | pd.Series(data).between(*attributes["na_range"].values).to_numpy()
    return np.ma.masked_where(is_code, node.values)


def _factor(node: Node) -> pd.Categorical:
    saved = node.attributes["levels"].values.tolist()
    # pandas has no missing level, so that of addNA() goes by the name in R's coefficients.
    na_level = "<NA>" if "NA" in saved else "NA"
    labels = [na_level if level is None else str(level) for level in saved]
    position = {level: i for i, level in enumerate(dict.fromkeys(labels))}
    code_of = np.array([-1, *map(position.get, labels)])
    codes = code_of[np.ma.filled(node.values, 0).astype(np.intp)]
    levels, is_ordered = list(position), "ordered" in node.classes
    if (choice := _contrasts(node)) is None:
        return FactorArray.from_codes(codes, levels, is_ordered)
    return FactorArray.from_codes(codes, dtype=dtype_with_contrasts(levels, is_ordered, choice))


def _contrasts(node: Node) -> Choice | str | None:
    stored = node.attributes.get("contrasts")
    if stored is None:
        return None
    if stored.kind == "STR":
        return stored.labels()[0]
    if not stored.is_vector:
        return "a sparse matrix"  # no scheme has this name, so a fit refuses it
    matrix = matrix_of(stored)
    return Choice(matrix, how_many=matrix.values.shape[1])
