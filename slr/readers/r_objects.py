"""R's frames, lists, matrices and vectors as those of pandas, numpy and Python."""

import contextlib
import math
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from slr.columns.matrix_column import MatrixColumn
from slr.readers.r_losses import describe_losses
from slr.readers.r_nodes import Node
from slr.readers.r_times import convert_posixct, convert_posixlt, convert_seconds
from slr.readers.r_vectors import Column, axis_labels, column_of, matrix_of
from slr.results.containers import DataTable, Table, Vector
from slr.results.pairing import numbered

type Saved = pd.DataFrame | pd.Series | Column | dict[str, Saved] | list[Saved] | None

# Classes whose values a matrix of floats would not preserve.
_CODED_CLASSES = {"factor", "Date", "POSIXct", "integer64"}


class NotData(Exception):
    """A function, an environment, a formula, an S4 object or a fit that holds one of these."""


class Converter:
    """Records what is not data by its path, such as `results$fit`, and every other loss."""

    def __init__(self) -> None:
        self.skipped_paths: list[str] = []
        self.losses: list[str] = []

    def convert(self, node: Node, path: str) -> Saved:
        if node.kind == "NILVALUE":
            return None
        if not node.is_vector and node.kind not in ("VEC", "LIST"):
            raise NotData
        skipped_count, loss_count = len(self.skipped_paths), len(self.losses)
        self._record_losses(path, describe_losses(node))
        if node.is_vector:
            index = self._build_time_index(node, path)
            return _array(node, index) if "dim" in node.attributes else _vector(node, index)
        if "data.frame" in node.classes:
            return self._frame(node, path)
        if "POSIXlt" in node.classes:
            return convert_posixlt(node)
        parts = self.named_parts(node, path)
        if len(self.skipped_paths) > skipped_count and set(node.classes) - {"list"}:
            # The remainder of a fit is skipped too, as it could be mistaken for the fit.
            del self.skipped_paths[skipped_count:], self.losses[loss_count:]
            raise NotData
        items = node.items()
        if any(name for name, _ in items):
            return parts
        return [parts.get(f"[[{i + 1}]]") for i in range(len(items))]

    def named_parts(self, node: Node, path: str) -> dict[str, Saved]:
        """An element with no name, or the name of an earlier one, has its position in its key."""
        parts: dict[str, Saved] = {}
        for i, (name, part) in enumerate(node.items()):
            key = name if name and name not in parts else f"{name}[[{i + 1}]]"
            part_path = f"{path}${key}" if path and name else path + key
            with self._skip_on_failure(part_path):
                parts[key] = self.convert(part, part_path)
        return parts

    @contextlib.contextmanager
    def _skip_on_failure(self, path: str) -> Iterator[None]:
        try:
            yield
        except NotData:
            self.skipped_paths.append(path)
        except (ValueError, LookupError, TypeError) as error:  # R lets any object claim any class
            self._record_losses(path, [f"is left out, as it cannot be converted ({error!r})"])

    def _record_losses(self, path: str, losses: Iterable[str]) -> None:
        subject = f"'{path}'" if path else "The object"
        self.losses += [f"{subject} {loss}." for loss in losses]

    def _build_time_index(self, node: Node, path: str) -> pd.Index | None:
        """Return the times of a ts, zoo or xts series."""
        if "tsp" in node.attributes:
            start, end, frequency = node.attributes["tsp"].values
            return pd.Index(start + np.arange(round((end - start) * frequency) + 1) / frequency)
        if "zoo" not in node.classes:
            return None
        index = node.attributes["index"]
        if "xts" not in node.classes:
            return pd.Index(self.convert(index, f"index({path})"))
        # xts stores seconds for every time class. Before version 0.12 the series held the class.
        if "POSIXt" in index.get_strings("tclass") + node.get_strings(".indexCLASS"):
            return pd.Index(convert_posixct(index))
        return pd.Index(convert_seconds(index.to_floats()))

    def _frame(self, node: Node, path: str) -> DataTable:
        rows = _row_labels(node)
        columns = self._convert_columns(node, path, len(rows))
        table = DataTable({j: column for j, (_, column) in enumerate(columns)}, rows, copy=False)
        table.columns = [name for name, _ in columns]
        return table

    def _convert_columns(self, frame: Node, path: str, row_count: int) -> list[tuple[str, Column]]:
        columns = []
        for name, node in frame.items():
            column_path = f"{path}${name}" if path else name
            with self._skip_on_failure(column_path):
                self._record_losses(column_path, describe_losses(node))
                expanded = list(self._expand_column(name, node, column_path, row_count))
                if any(len(values) != row_count for _, values in expanded):
                    raise ValueError(f"its length is not the row count, {row_count}")
                columns += expanded
        return columns

    def _expand_column(
        self, name: str, node: Node, path: str, row_count: int
    ) -> Iterator[tuple[str, Column]]:
        """A numeric matrix stays one column. Any other table is split, as write.csv() does."""
        shape, classes = list(map(int, node.get_strings("dim"))), node.classes
        if "zoo" in classes:
            self._record_losses(path, ["lacks its zoo index, as it is a column"])
        if "data.frame" in classes:
            for inner_name, values in self._convert_columns(node, path, row_count):
                yield f"{name}.{inner_name}", values
        elif "POSIXlt" in classes:
            yield name, convert_posixlt(node)
        elif not node.is_vector:
            converter = Converter()
            cells = converter.named_parts(node, path)
            if converter.skipped_paths or node.kind != "VEC":
                raise NotData
            if "vctrs_rcrd" in classes:
                raise ValueError("its elements are fields, not rows")
            self.losses += converter.losses
            yield name, np.fromiter(cells.values(), object, len(cells))
        elif (width := math.prod(shape[1:])) == 1:
            yield name, column_of(node)
        elif len(shape) == 2 and node.kind in ("INT", "REAL") and not _CODED_CLASSES & {*classes}:
            yield name, MatrixColumn(matrix_of(node))
        else:
            values, labels = column_of(node), axis_labels(node)[1] if len(shape) == 2 else []
            for j, label in enumerate(labels or range(1, width + 1)):
                yield f"{name}.{label}", values[j * shape[0] : (j + 1) * shape[0]]


def _row_labels(frame: Node) -> pd.Index:
    saved = frame.attributes.get("row.names")
    if saved is None or not len(saved.values):
        return numbered(next((len(column.values) for _, column in frame.items()), 0))
    if np.ma.is_masked(saved.values):  # NA and the count stand for 1 to the count
        return numbered(abs(int(saved.values[1])))
    return pd.Index(column_of(saved))


def _vector(node: Node, time_index: pd.Index | None) -> Saved:
    labels = node.get_strings("names") or None if time_index is None else time_index
    return column_of(node) if labels is None else Vector(column_of(node), labels)


def _array(node: Node, time_index: pd.Index | None) -> Saved:
    shape, labels = list(map(int, node.get_strings("dim"))), axis_labels(node)
    values = column_of(node)
    if not any(labels) and time_index is None:
        if not isinstance(values, np.ndarray):
            fits_float = values.dtype.kind == "i" and "integer64" not in node.classes
            values = node.to_floats() if fits_float else values.to_numpy(object, na_value=None)
        return values.reshape(shape, order="F")
    axes = [names or numbered(size) for names, size in zip(labels, shape)]
    if time_index is not None:
        axes[0] = time_index
    if len(shape) == 1:
        return Vector(values, axes[0])
    if len(shape) > 2:
        titles = [title or None for title in node.attributes["dimnames"].get_strings("names")]
        # R's first dimension varies fastest, and pandas' last.
        cells = pd.MultiIndex.from_product(axes[::-1], names=titles[::-1] or None)
        return pd.Series(values, cells.reorder_levels(list(range(len(shape)))[::-1]))
    columns = {j: values[j * shape[0] : (j + 1) * shape[0]] for j in range(shape[1])}
    return Table(columns, axes[0]).set_axis(axes[1], axis=1)
