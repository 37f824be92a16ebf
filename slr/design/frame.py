"""The model frame: the value of every variable, on the rows that the fit uses."""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from slr.arrays import Array, Rows
from slr.columns.coercion import as_numbers
from slr.columns.values import Factor, Value, is_logical, missing, stored
from slr.design.row_arguments import SUBSET_LABELS, given_node, is_given
from slr.design.snapshot import Snapshot
from slr.engine.place import IN_MEMORY, Place
from slr.errors import SlrError, listing, warn
from slr.expressions.evaluate import evaluate
from slr.expressions.lookup import Lookup
from slr.expressions.public_functions import holds_draw
from slr.expressions.subscripts import positions, take
from slr.linear_algebra import squared_length
from slr.printing.cells import label_text
from slr.printing.text import plural
from slr.results.pairing import Origin, check_same_order, copy_labels, locate_rows, numbered
from slr.syntax.deparse import deparse, plain_name
from slr.syntax.terms import Terms
from slr.syntax.tree import Call, Name, Node, names_in, walk
from slr.threads import WORTH_THREADS, in_parts_on_blas

_GLANCE = 4096  # rows enough to tell whether missing values are likely


class ModelData:
    """`columns` holds the variables of `terms`, and then the weights and offset arguments."""

    place: Place = IN_MEMORY

    def __init__(
        self,
        terms: Terms,
        lookup: Lookup,
        arguments: Mapping[str, Node],
        na_action: str,
        drops_levels: bool = True,
    ) -> None:
        self._describe(terms, arguments, na_action)
        self.selected: Array | None = None  # the rows that subset picks
        self.complete: Array | None = None  # among those, which have no missing value
        self.missing_rows: dict[int, Array] = {}  # for each column that has any, among those picked
        if lookup.source.lazy is not None:
            read = (*terms.variables, *arguments.values())
            lookup.source.expect(name for node in read for name in names_in(node))
        with np.errstate(all="ignore"):
            self.columns = [evaluate(node, lookup) for node in self.nodes]
            subset = evaluate(arguments["subset"], lookup) if "subset" in arguments else None
        self.all_labels, self.origin = _row_labels(terms.variables, self.columns, lookup)
        for j in range(len(terms.variables), len(self.nodes)):
            self.columns[j] = self._paired(self.name(j), self.columns[j], lookup)
        self._check_lengths(lookup)
        picked = None if subset is None else self._select(subset, lookup)
        if lookup.functions:
            self._keep_draws(lookup, subset)
        doubtful = self._take_snapshot(lookup, picked)
        self.columns = list(self.snapshot.columns)
        cure = "Correct it, or leave it out with subset=."
        for k in _not_all_finite([self.columns[j] for j in doubtful]) if doubtful else ():
            check_finite(self.columns[doubtful[k]], self.name(doubtful[k]), self.row_name, cure)
        self.row_count = len(self.columns[0]) if self.columns else len(self.labels)
        if not self.row_count:
            raise SlrError(
                "subset picks no rows." if len(self.all_labels) else "The data has no rows."
            )
        self.given_levels = {
            j: c.levels for j, c in enumerate(self.columns) if isinstance(c, Factor)
        }
        self._drop_unused_levels(of_factors=drops_levels)
        self.weights = self._weights()
        self.offset = total_offset(self, self.columns)

    def _take_snapshot(self, lookup: Lookup, picked: Array | None) -> list[int]:
        """Returns the columns that are not all finite. Large ones are checked while copied."""
        columns, snapshot = self.columns, None
        if _is_large(columns) and all(is_all_finite(column[:_GLANCE]) for column in columns[:50]):
            snapshot = Snapshot(lookup, self.nodes, columns, None)
            unseen = [j for j in range(len(columns)) if j not in snapshot.finite]
            doubtful = [unseen[k] for k in _not_all_finite([columns[j] for j in unseen])]
        else:
            doubtful = _not_all_finite(columns)
        if doubtful:
            self._find_incomplete(doubtful, lookup, picked)
        if snapshot is None or self.complete is not None:
            del snapshot  # before its place is taken, to save memory
            snapshot = Snapshot(lookup, self.nodes, columns, self.complete)
        self.snapshot = snapshot
        return doubtful

    def _describe(self, terms: Terms, arguments: Mapping[str, Node], na_action: str) -> None:
        self.terms, self.arguments, self.na_action = terms, arguments, na_action
        self.extras = [name for name in ("weights", "offset") if name in arguments]
        self.nodes = [*terms.variables, *(arguments[name] for name in self.extras)]

    def _keep_draws(self, lookup: Lookup, subset: Value | None) -> None:
        """A random variable counts as read, or add1() and step() would draw it afresh."""
        pairs = [*zip(self.nodes, self.columns), (self.arguments.get("subset"), subset)]
        for node, value in pairs:
            if node is not None and value is not None and holds_draw(node):
                lookup.inputs[node] = value

    def __getstate__(self) -> dict[str, object]:
        """A pickle leaves out the variables that the formula removed, such as `id` in `. - id`."""
        terms = self.terms
        removed = set(range(1, len(terms.variables))) - {*terms.predictors, *terms.offsets}
        used = [node for j, node in enumerate(self.nodes) if j not in removed]
        columns = [np.empty(0) if j in removed else c for j, c in enumerate(self.columns)]
        snapshot = self.snapshot.only([*used, *self.arguments.values()])
        levels = {j: given for j, given in self.given_levels.items() if j not in removed}
        return {**vars(self), "columns": columns, "snapshot": snapshot, "given_levels": levels}

    def name(self, column: int) -> str:
        beyond = column - len(self.terms.variables)
        return plain_name(self.nodes[column]) if beyond < 0 else self.extras[beyond]

    @functools.cached_property
    def selected_labels(self) -> pd.Index:
        return self.all_labels if self.selected is None else self.all_labels[self.selected]

    @functools.cached_property
    def labels(self) -> pd.Index:
        return (
            self.selected_labels if self.complete is None else self.selected_labels[self.complete]
        )

    @property
    def has_all_rows(self) -> bool:
        return self.selected is None and self.complete is None

    @property
    def rows(self) -> Array:
        """Where the frame's rows stand in the data."""
        rows = np.arange(len(self.all_labels)) if self.selected is None else self.selected
        return rows if self.complete is None else rows[self.complete]

    @property
    def omitted_count(self) -> int:
        return 0 if self.complete is None else len(self.complete) - self.row_count

    @property
    def observation_count(self) -> int:
        """Rows with a weight of zero do not count."""
        return self.row_count if self.weights is None else int(np.count_nonzero(self.weights))

    @property
    def total_weight(self) -> float:
        return self.row_count if self.weights is None else float(self.weights.sum())

    @property
    def total_log_weight(self) -> float:
        weights = self.weights
        return 0.0 if weights is None else float(np.log(weights[weights > 0]).sum())

    @property
    def is_numbered_from_zero(self) -> bool:
        return bool(self.all_labels.equals(pd.RangeIndex(len(self.all_labels))))

    @property
    def specimen(self) -> ModelData:
        """Rows in memory that have all the levels and extremes of these."""
        return self

    def as_read(self) -> Lookup:
        """The variables that the frame was made from."""
        return self.snapshot.lookup(env={})

    def require_rows(self) -> None:
        """Refuse if they are not in memory."""

    def row_name(self, row: int) -> str:
        return label_text(self.labels[row])

    def places_in(
        self, count: int, labels: pd.Index | None, name: str, allows_reordering: bool = False
    ) -> Rows:
        """Where the frame's rows stand in something that has the data's rows, or the frame's.

        `allows_reordering` is for a caller that confirms the rows by their values.
        """
        has_all = count == len(self.all_labels)
        if labels is not None and self.origin.is_labeled:
            if labels.equals(self.labels):
                return slice(None)
            rows = self.all_labels if has_all else self.labels
            places = locate_rows(rows, labels, name, allows_reordering)
            if places is not None:
                return places[self.rows] if has_all else places
        if not has_all and count != self.row_count:
            raise SlrError(
                f"{name} has {plural(count, 'row')}, but the data has {len(self.all_labels)} and"
                f" the fit {self.row_count}."
            )
        return self.rows if has_all and not self.has_all_rows else slice(None)

    def _paired(self, name: str, value: Value, lookup: Lookup) -> Value:
        """An argument that was given as a Series, in the order of the data's rows."""
        if not self.origin.is_labeled or self.arguments[name] != given_node(name):
            return value
        places = locate_rows(self.all_labels, lookup.get_row_labels(given_node(name)), name)
        return value if places is None else value[places]

    def _check_lengths(self, lookup: Lookup) -> None:
        count = len(self.all_labels)
        for j, column in enumerate(self.columns):
            if len(column) != count:
                raise SlrError(
                    f"The variables differ in length: '{self.name(0)}' has {plural(count, 'value')}"
                    f" and '{self.name(j)}' has {len(column)}. Each needs one for every row."
                )
        if lookup.series and self.origin.is_labeled:
            # What an expression reads pairs by position, so its labels must not say otherwise.
            read = [part for node in (*self.nodes, *self.arguments.values()) for part in walk(node)]
            indexes = {plain_name(n): lookup.get_row_labels(n) for n in read if not is_given(n)}
            check_same_order({"the data": self.all_labels, **indexes})

    def _picked_by_label(self, wanted: pd.Index) -> Array:
        labels, cure = self.all_labels, "Pass True and False for each row."
        if not self.origin.is_labeled:
            raise SlrError(f"subset is an Index, but the data has no row labels. {cure}")
        if not labels.is_unique and wanted.isin(labels[labels.duplicated()]).any():
            raise SlrError(f"subset is an Index, but the data's row labels repeat. {cure}")
        places: Array = labels.get_indexer_for(wanted)
        if (places < 0).any():
            absent = listing(wanted[places < 0])
            raise SlrError(f"subset is an Index, but data has no row labelled {absent}.")
        return places

    def _select(self, subset: Value, lookup: Lookup) -> Array:
        count, node = len(self.all_labels), self.arguments["subset"]
        if node == SUBSET_LABELS:
            subset = self._picked_by_label(lookup.series[node].index) + 1
        elif is_logical(subset) and len(subset) and not names_in(node):
            subset = subset[np.arange(count) % len(subset)]
        elif is_logical(subset):
            subset = self._paired("subset", subset, lookup)
        try:
            picked = positions(subset, count, self.all_labels)
        except SlrError as error:
            raise SlrError(f"In subset: {error}") from None
        if isinstance(node, Name) and isinstance(subset, np.ndarray) and (subset == 0).any():
            raise SlrError(
                "subset holds a 0, but it counts rows from 1. Add 1, or pass True and False."
            )
        # A row where the condition is NA counts as missing, as in R.
        self.columns = [take(column, picked) for column in self.columns]
        is_mask = is_logical(subset) and len(subset) == count
        self.selected = np.flatnonzero(stored(subset)) if is_mask else picked
        return picked

    def _find_incomplete(self, doubtful: list[int], lookup: Lookup, picked: Array | None) -> None:
        self._mark_missing(doubtful)
        if self.complete is None:
            return
        omitted = np.unique(np.concatenate([*self.missing_rows.values()]))
        if self.origin.omitted is None:
            self.origin = self.origin._replace(omitted=self.selected_labels[omitted])
        for j in self.missing_rows:
            if len(rows := self._undefined_rows(j, lookup, picked)):
                self._warn_of_undefined(j, len(rows), self.selected_labels[rows[0]])
        counts = {j: len(rows) for j, rows in self.missing_rows.items()}
        self._check_missing(counts, len(self.complete), bool(self.complete.any()))

    def _mark_missing(self, doubtful: list[int]) -> None:
        absent = {j: np.flatnonzero(missing(self.columns[j])) for j in doubtful}
        self.missing_rows = {j: rows for j, rows in absent.items() if len(rows)}
        if self.missing_rows:
            self.complete = np.ones(len(self.columns[0]), dtype=bool)
            for rows in self.missing_rows.values():
                self.complete[rows] = False

    def _check_missing(self, counts: Mapping[int, int], total: int, has_complete: bool) -> None:
        worst = sorted(counts, key=lambda j: -counts[j])
        tally = ", ".join(f"{counts[j]} in '{self.name(j)}'" for j in worst[:10])
        if counts and self.na_action == "na.fail":
            raise SlrError(f"There are missing values ({tally}), and na_action is na_fail.")
        if counts and not has_complete:
            raise SlrError(f"No row is complete. Of {total} rows, values are missing: {tally}.")

    def _undefined_rows(self, column: int, lookup: Lookup, picked: Array | None) -> Array:
        """Those lost to a calculation, such as the log of a negative number."""
        node, rows = self.nodes[column], self.missing_rows[column]
        calculates = any(isinstance(p, Call) and p.function not in _KEEP_NA for p in walk(node))
        if node in lookup.inputs or isinstance(self.columns[column], Factor) or not calculates:
            return rows[:0]
        for value in (lookup.inputs[part] for part in walk(node) if part in lookup.inputs):
            if len(value) == len(self.all_labels):
                rows = rows[~missing(take(value, rows if picked is None else picked[rows]))]
            elif missing(value).any() and len(value) > 1:
                return rows[:0]
        return rows

    def _warn_of_undefined(self, column: int, count: int, first: object) -> None:
        warn(
            f"{deparse(self.nodes[column])} is NaN in {plural(count, 'row')}, which the fit leaves"
            f" out. The first is row {label_text(first)}."
        )

    def _drop_unused_levels(self, of_factors: bool) -> None:
        for j, column in enumerate(self.columns):
            if (
                isinstance(column, Factor)
                and column.kind != "logical"
                and (of_factors or column.kind == "text")
            ):
                self.columns[j] = column.without_unused_levels()
                if column.contrasts is not None and self.columns[j] is not column:
                    warn(
                        f"'{self.name(j)}' has levels with no rows, so the contrasts set on it are"
                        " dropped."
                    )

    def _weights(self) -> Array | None:
        if "weights" not in self.extras:
            return None
        weights = numeric_column(self.columns[len(self.terms.variables)], "weights")
        if weights.min() < 0:
            row = int(weights.argmin())
            raise SlrError(
                f"weights cannot be negative, but row {self.row_name(row)} has {weights[row]:g}."
            )
        if not weights.any():
            raise SlrError("All the weights are zero, so there is nothing to fit.")
        return weights


def _row_labels(
    variables: Sequence[Node], columns: Sequence[Value], lookup: Lookup
) -> tuple[pd.Index, Origin]:
    """The frame's labels, or else those of the first Series in the formula, or else 1, 2, 3."""
    labels = lookup.labels
    if not variables:
        labels = lookup.source.frame().index if labels is None else labels
        return labels.view(), Origin(labels.view(), True)
    count = len(columns[0])
    if labels is None or len(labels) != count:
        read = (lookup.series.get(part) for node in variables for part in walk(node))
        series = [one for one in read if one is not None and len(one.index) == count]
        if not series:
            return numbered(count), Origin(numbered(count), False)
        labels, _, origin = min(series, key=lambda one: one.origin is not None)
        if origin is not None:
            return labels, origin
    labels = copy_labels(labels)
    return labels, Origin(labels, True)


# Functions whose NA is meant, or was already there.
_KEEP_NA = frozenset(["I", "(", "c", "ifelse", "[", "[[", "$", "as.numeric"])


def numeric_column(value: Value, name: str) -> Array:
    try:
        numbers = as_numbers(value)
    except SlrError as error:
        raise SlrError(f"In {name}: {error}") from None
    if numbers.size != len(numbers):
        raise SlrError(f"{name} must be one column of numbers, not a matrix.")
    return numbers.ravel()


def total_offset(frame: ModelData, columns: Mapping[int, Value] | list[Value]) -> Array | None:
    parts = [numeric_column(columns[j], "offset") for j in offset_columns(frame)]
    return functools.reduce(np.add, parts) if parts else None


def offset_columns(frame: ModelData) -> list[int]:
    return [*frame.terms.offsets, *([len(frame.nodes) - 1] if "offset" in frame.extras else [])]


def check_finite(value: Value, name: str, row_name: Callable[[int], str], advice: str) -> None:
    if not is_all_finite(value) and (infinite := np.isinf(stored(value))).any():
        raise SlrError(
            f"'{name}' is infinite in row {row_name(int(np.nonzero(infinite)[0][0]))}. {advice}"
        )


def is_all_finite(value: Value) -> bool:
    """A quick test that errs only towards no."""
    array = stored(value)
    if not array.size:
        return True
    if isinstance(value, Factor):
        return bool(array.min() >= 0)
    if array.dtype.kind != "f":
        return True
    flat = array.ravel(order="K")
    return (
        math.isfinite(squared_length(flat)) if flat.itemsize == 8 else bool(np.isfinite(flat).all())
    )


def _is_large(columns: Sequence[Value]) -> bool:
    return bool(columns) and len(columns) * len(columns[0]) >= WORTH_THREADS


def _not_all_finite(columns: Sequence[Value]) -> list[int]:
    answers: Iterable[bool] = map(is_all_finite, columns)
    if _is_large(columns):
        with np.errstate(all="ignore"):
            parts = in_parts_on_blas(lambda own: [*map(is_all_finite, columns[own])], len(columns))
        answers = itertools.chain(*parts)
    return [j for j, is_finite in enumerate(answers) if not is_finite]


def on_rows_of(frame: ModelData, node: Node, lookup: Lookup, name: str) -> Value:
    """A further variable, paired with the rows of a frame. A single value serves for all."""
    with np.errstate(all="ignore"):
        value = evaluate(node, lookup)
    if len(value) == 1:
        return value[np.zeros(frame.row_count, dtype=int)]
    return value[frame.places_in(len(value), lookup.labels_in(node, len(value)), name)]
