"""Read Parquet, Stata and SPSS files for the command."""

import datetime
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from slr.columns.convert import MAX_EXACT_INTEGER
from slr.errors import SlrError
from slr.printing.cells import label_texts
from slr.readers.files import open_binary
from slr.results.pairing import is_default_numbering, numbered


def read_parquet(path: str) -> pd.DataFrame:
    with open_binary(path, "a Parquet file") as stream:
        try:
            table = pd.read_parquet(stream)
        except ImportError:
            raise SlrError("Reading Parquet needs pyarrow: pip install pyarrow.") from None
    # In the file a named index is a column like any other, so a formula may use it.
    if named := [name for name in table.index.names if name is not None and name not in table]:
        table = table.reset_index(named)
    return table.set_axis(numbered(len(table))) if is_default_numbering(table.index) else table


def convert_partition_keys(frame: pd.DataFrame, directory: str) -> pd.DataFrame:
    """Restore numeric columns stored in names such as year=2020, which Dask reads as categories."""
    keys = {path.name.partition("=")[0] for path in Path(directory).rglob("*=*/")}
    for key in keys.intersection(frame.select_dtypes("category").columns):
        numbers = pd.to_numeric(frame.dtypes[key].categories, errors="coerce")
        if (abs(numbers) < MAX_EXACT_INTEGER).all():  # false for text, and for long identifiers
            frame = frame.astype({key: numbers.dtype})
    return frame


def convert_clock(value: object) -> object:
    """Return a time of day or a duration in seconds, and any other `value` as it is."""
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
    return value.total_seconds() if isinstance(value, datetime.timedelta) else value


def read_stata(path: str) -> pd.DataFrame:
    with open_binary(path, "a Stata file") as stream:
        table = pd.read_stata(stream, convert_categoricals=False)
        stream.seek(0)
        # pandas has no public map from a variable to its label set, so it applies the labels.
        labeled = pd.read_stata(stream).select_dtypes("category")
    value_labels = {
        name: {code: label for code, label in zip(table[name], column) if isinstance(label, str)}
        for name, column in labeled.items()
    }
    return _apply_value_labels(table, value_labels)


def read_spss(path: str) -> pd.DataFrame:
    try:
        import pyreadstat
    except ImportError:
        raise SlrError("Reading SPSS files needs pyreadstat: pip install pyreadstat.") from None
    with open_binary(path, "an SPSS file") as stream:
        table, metadata = pyreadstat.read_sav(stream, output_format="pandas")
    for name in table.columns[table.dtypes == "object"]:
        table[name] = table[name].map(convert_clock)
    return _apply_value_labels(table, metadata.variable_value_labels)


def _apply_value_labels(
    table: pd.DataFrame, value_labels: Mapping[str, Mapping[float | int, str]]
) -> pd.DataFrame:
    """Make a factor, in code order, of each variable whose observed codes all have a label."""
    table = table.mask(table.isin([""]))  # neither format has another missing value for text
    for name, labels in value_labels.items():
        column = table[name].astype("category")
        if set(codes := column.cat.categories) <= labels.keys():
            counts = Counter(labels[code] for code in codes)
            table[name] = column.cat.rename_categories(
                [
                    labels[code] if counts[labels[code]] == 1 else f"{labels[code]} ({text})"
                    for code, text in zip(codes, label_texts(codes))
                ]
            )
    return table.set_axis(numbered(len(table)))
