"""The model frame of a Dask frame. It can say much about its rows, but has none to give."""

import pickle
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from slr.columns.values import Factor, is_categorical, stored, with_stored
from slr.design.frame import ModelData
from slr.design.row_arguments import given_node, is_given
from slr.design.snapshot import Snapshot
from slr.errors import SlrError, muted
from slr.expressions.lookup import Lookup
from slr.partitions.data import (
    DaskFrame,
    DaskSeries,
    by_value,
    get_empty_frame,
    have_same,
    reduce,
    select,
    stacked,
)
from slr.partitions.learning import Learning
from slr.partitions.place import Partitions
from slr.partitions.reading import PartFrame, Recipe
from slr.partitions.shipping import Making, StandIn, local_frame, no_rows
from slr.partitions.survey import Survey, thinned
from slr.syntax.terms import Terms
from slr.syntax.tree import Name, Node, names_in, walk

_COMPANY = 200  # ordinary rows beside the witnesses, in a specimen
_ENOUGH_TO_START = 1000  # rows in the first partition, for the fit not to wait for a survey


class PartitionedFrame(ModelData, StandIn):
    """`specimen` is a frame in memory of a few rows, with the same levels, extremes and faults."""

    place: Partitions
    all_labels = labels = selected_labels = origin = property(no_rows)
    selected = complete = rows = has_all_rows = property(no_rows)

    def __init__(self, data: DaskFrame, recipe: Recipe, lookup: Lookup) -> None:
        self._describe(recipe.terms, recipe.arguments, recipe.na_action)
        self.place = Partitions(data, recipe)
        self.snapshot = Snapshot(lookup, [], [], None)  # of the caller's variables alone
        self.totals = Counter[Hashable]()

    def __getstate__(self) -> dict[str, object]:
        return vars(self)

    def in_partition(self) -> Making:
        return local_frame, (self.place.recipe,)

    def owners(self) -> tuple[object, ...]:
        return (self.place,)

    def survey(self, may_wait: bool) -> None:
        """If no variable has levels, the columns are known, so the first pass can do it too."""
        self.place.on_survey = self._adopt
        if not (may_wait and self._start_from_first_partition()):
            self.place.gather(lambda: None)

    def _start_from_first_partition(self) -> bool:
        """Then the sample is of that alone, and the count is a guess, until the first pass."""
        place, recipe = self.place, pickle.loads(self.place.recipe)
        if any(map(is_categorical, recipe.reader.kinds.values())):
            return False
        data, size = select(place.data, place.names).optimize(), place.survey_size(1)

        def sample_of(rows: pd.DataFrame) -> pd.DataFrame | None:
            rows = rows.iloc[:: (1 + len(rows) // size) | 1]  # odd, in case the rows alternate
            frame = PartFrame(recipe, rows)
            return None if any(map(is_categorical, frame.columns)) else rows.take(frame.rows)

        sample = reduce(data.partitions[0], sample_of, stacked)
        if sample is None or len(sample) < _ENOUGH_TO_START:
            return False
        place.sample = sample
        self._stand_in(sample.iloc[:1], len(sample) * data.npartitions)
        return True

    def _adopt(self, survey: Survey | None) -> None:
        if survey is None:
            raise SlrError("The data has no rows.")
        self.totals = totals = survey.totals
        self.place.has_increasing_labels = survey.label_range is not None
        self._is_numbered = survey.label_range == (0, totals["all"] - 1) and (
            survey.sample.index.dtype.kind == "i"
        )
        nodes = list(enumerate(self.nodes))
        for j, node in nodes:
            if node in survey.undefined:
                self._warn_of_undefined(j, totals["undefined", node], survey.undefined[node])
        missing = {j: count for j, node in nodes if (count := totals["missing", node])}
        self._check_missing(missing, totals["used"] + totals["omitted"], totals["used"] > 0)
        if not totals["used"]:
            raise SlrError("subset picks no rows.")
        # All the rows that lack the same variables count as one here.
        self.missing_rows = {
            j: np.flatnonzero([self.nodes[j] in pattern for pattern in survey.patterns])
            for j in missing
        }
        recipe, self.place.sample = pickle.loads(self.place.recipe), survey.sample
        with muted(), np.errstate(all="ignore"):
            few = thinned(survey.witnesses, recipe)
        if totals["used"] <= min(len(survey.sample), _COMPANY):
            few = survey.sample
        else:
            few = stacked(few, survey.sample.iloc[:: 1 + len(survey.sample) // _COMPANY])
        self._survey = survey._replace(witnesses=few, sample=None)
        self._specimen = ModelData(self.terms, recipe.reader.lookup(few), self.arguments, "na.omit")
        columns = enumerate(self._specimen.columns)
        if levels := {
            j: one.levels for j, one in columns if isinstance(one, Factor) and is_categorical(one)
        }:
            self.place.recipe = by_value(
                recipe._replace(levels=levels, given_levels=self._specimen.given_levels)
            )
        self._stand_in(few, totals["used"])

    def _stand_in(self, few: pd.DataFrame, count: int) -> None:
        self.row_count = self.place.count_rows(count)
        with muted(), np.errstate(all="ignore"):
            example = PartFrame(pickle.loads(self.place.recipe), few)
        self.given_levels = example.given_levels
        arrays, self.weights, self.offset = self.place.rowwise(
            lambda: ([stored(column) for column in self.columns], self.weights, self.offset)
        )
        self.columns = [
            array if isinstance(kind, np.ndarray) else with_stored(kind, array)
            for kind, array in zip(example.columns, arrays)
        ]

    def narrowed(self, terms: Terms) -> PartitionedFrame | None:
        """That of some of the variables, with no pass. None if it could have other rows."""
        gone = [j for j, node in enumerate(self.terms.variables) if node not in terms.variables]
        if not {*terms.variables} <= {*self.nodes} or self.missing_rows.keys() & gone:
            return None
        recipe = pickle.loads(self.place.recipe)
        read = {
            part for node in (*terms.variables, *self.arguments.values()) for part in walk(node)
        }
        reader = replace(
            recipe.reader, kinds={n: k for n, k in recipe.reader.kinds.items() if n in read}
        )
        recipe = Recipe(terms, recipe.arguments, recipe.na_action, reader)
        frame = PartitionedFrame(self.place.data, recipe, self.as_read())
        frame.place.counts, frame.place.fingerprint = self.place.counts, self.place.fingerprint
        names = frame.place.names
        few, sample = (select(rows, names) for rows in (self._survey.witnesses, self.place.sample))
        frame._adopt(self._survey._replace(witnesses=few, sample=sample))
        return frame

    def require_rows(self) -> None:
        no_rows()

    @property
    def is_numbered_from_zero(self) -> bool:
        return self._is_numbered

    @property
    def specimen(self) -> ModelData:
        return self._specimen

    @property
    def omitted_count(self) -> int:
        return self.totals["omitted"]

    @property
    def observation_count(self) -> int:
        return self.totals["used" if self.weights is None else "counted"]

    @property
    def total_weight(self) -> float:
        return self.totals["used" if self.weights is None else "weight"]

    @property
    def total_log_weight(self) -> float:
        return self.totals["log weight"]

    def was_read_from(self, data: DaskFrame | None) -> bool:
        """Whether `data` has the same expression. Only a pass detects a changed file."""
        names = {name for name in self.place.names if not is_given(Name(name))}
        return data is not None and have_same(self.place.data, data, names)

    def mean_of(self, node: Node) -> float:
        """Of a column of the data."""
        return self.totals["sum", node] / self.totals["count", node]

    def digest(self, what: str) -> int:
        """Of the "response", "weights", the labels that were "left out", or the count of "all"."""
        return self.totals[what] % 2**64


def partitioned_frame(
    terms: Terms,
    lookup: Lookup,
    arguments: Mapping[str, Node],
    na_action: str,
    series: Mapping[str, DaskSeries],
    may_wait: bool = False,
) -> PartitionedFrame:
    """`series` are the arguments that were given as Dask series."""
    data = with_series(lookup.source.partitioned, series, terms)
    used = {0, *terms.predictors, *terms.offsets}
    removed = [node for j, node in enumerate(terms.variables) if j not in used]
    with np.errstate(all="ignore"):
        reader = Learning(data, lookup, [*terms.variables, *arguments.values()], removed).reader
    frame = PartitionedFrame(data, Recipe(terms, dict(arguments), na_action, reader), lookup)
    frame.survey(may_wait)
    return frame


def with_series(data: DaskFrame, series: Mapping[str, DaskSeries], terms: Terms) -> DaskFrame:
    """A frame of the fit's own, which a later `data["x"] = ...` leaves as it is."""
    added = {}
    for name, one in series.items():
        if one.ndim != 1 or one.divisions != data.divisions:
            raise _unpaired(name)
        # For its labels. Asked for data.index, Dask may read every column.
        response = select(data, set(names_in(terms.variables[0])))
        paired = one.map_partitions(_paired, response, name, meta=get_empty_frame(one))
        added[given_node(name).name] = paired
    return data.assign(**added) if added else data.copy()


def _paired(values: pd.Series, rows: pd.DataFrame, name: str) -> pd.Series:
    """Left to assign(), a row that the series lacks would pass for a missing value."""
    labels = rows.index
    if values.index.equals(labels):
        return values
    if not (values.index.is_unique and labels.isin(values.index).all()):
        raise _unpaired(name)
    return values.reindex(labels)


def _unpaired(name: str) -> SlrError:
    return SlrError(
        f"{name} must be a Dask series with the rows and partitions of the data. Make it from the"
        f' same frame, or name a column, as in {name}="w".'
    )
