"""The partitions of a Dask frame, as the place where a fit's rows are."""

import operator
import pickle
from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

import numpy as np
import pandas as pd
lazy from dask.delayed import Delayed

from slr.arrays import Array
from slr.columns.quantiles import QUARTILES, quantiles
from slr.engine.place import Place
from slr.errors import SlrError, muted
from slr.partitions.data import DaskFrame, by_value, have_same, reduce, reduce_lazily, select
from slr.partitions.fingerprint import Fingerprint, added, fingerprint_of, has_changed
from slr.partitions.lazy import lazy_result, pad_to_all_rows
from slr.partitions.quantiles import Sweep, exact_quantiles
from slr.partitions.reading import IN_PARTITION, PartFrame, Recipe
from slr.partitions.shipping import Elsewhere, Making, Parcel, Partition, RowCount, StandIn, packed
from slr.partitions.survey import Survey, survey_of

_SAMPLE_ROWS, _SAMPLE_NUMBERS = 40_000, 1_000_000  # the most of each


class RowsNotKept(SlrError):
    """A pass was asked of a fit that has been through a pickle."""


class _Found(NamedTuple):
    """What a pass brings back."""

    counts: Array  # of all the rows, and of those that are used
    fingerprint: Fingerprint
    survey: Survey | None
    result: object  # None if no row is used


_NO_ROWS = _Found(np.zeros(2), {}, None, None)


def _in_partition() -> Place:
    return IN_PARTITION


def _summarize_partition(frame: PartFrame) -> _Found:
    counts = np.array([len(frame.all_labels), frame.row_count])
    return _Found(counts, fingerprint_of(frame) if frame.row_count else {}, None, None)


def _merge_summaries(first: _Found, second: _Found) -> _Found:
    fingerprint = added(first.fingerprint, second.fingerprint)
    return _Found(first.counts + second.counts, fingerprint, None, None)


class Partitions(Place, StandIn):
    is_partitioned = True
    has_increasing_labels = False  # strictly, so that no label can repeat

    def __init__(self, data: DaskFrame, recipe: Recipe) -> None:
        self._data: DaskFrame | None = data
        self.names = {node.name for node in recipe.reader.kinds}
        self.recipe = by_value(recipe)
        self.sample = pd.DataFrame()  # of the rows that are used
        self.counts: tuple[int, int] | None = None  # of all the rows, and of those
        self.fingerprint: Fingerprint = {}
        # Set while the survey waits to share a pass with other work.
        self.on_survey: Callable[[Survey | None], None] | None = None

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_data": None, "sample": pd.DataFrame()}

    @property
    def data(self) -> DaskFrame:
        if self._data is None:
            raise RowsNotKept(
                "This needs a pass over the rows, and a fit to a Dask frame is pickled without"
                " them. Ask for it before pickling, or fit again with update(fit, data=...)."
            )
        return self._data

    def in_partition(self) -> Making:
        return _in_partition, ()

    def owners(self) -> tuple[object, ...]:
        return (self,)

    def packed(self, work: Callable[[], object]) -> Parcel:
        self.data  # noqa: B018 (it refuses if there is none)
        return packed(work)

    def data_shared_with(self, others: Sequence[Partitions]) -> DaskFrame | None:
        """The columns of several fits, if one Dask frame has them all."""
        places = [self, *others]
        for data in (place.data for place in places):
            if all(have_same(data, place.data, place.names) for place in places):
                return select(data, {name for place in places for name in place.names})
        return None

    def _selected(self, parcel: Parcel) -> DaskFrame:
        data = self.data_shared_with(cast(Sequence[Partitions], parcel.owners))
        if data is None:
            raise SlrError(
                "This pairs the rows of different Dask frames. Fit each to the same one."
            )
        return data

    def survey_size(self, partitions: int) -> int:
        return -(-min(_SAMPLE_ROWS, _SAMPLE_NUMBERS // len(self.names)) // partitions)

    def gather[Result](
        self, work: Callable[[], Result], merge: Callable[[Result, Result], Result] = operator.add
    ) -> Result:
        parcel, recipe, on_survey = self.packed(work), self.recipe, self.on_survey
        data = self._selected(parcel)
        size = 0 if on_survey is None else self.survey_size(data.optimize().npartitions)

        def of_rows(rows: pd.DataFrame) -> _Found:
            partition = Partition(rows)
            frame = partition.frame(recipe)
            survey = survey_of(frame, rows, size) if size else None
            result = partition.run(parcel.work) if frame.row_count else None
            return _summarize_partition(frame)._replace(survey=survey, result=result)

        def merged(first: _Found, second: _Found) -> _Found:
            survey, a, b = first.survey, first.result, second.result
            if survey is not None and second.survey is not None:
                survey = survey.merged(second.survey, pickle.loads(recipe))
            if a is not None and b is not None:
                a = merge(cast(Result, a), cast(Result, b))
            return _merge_summaries(first, second)._replace(
                survey=survey, result=b if a is None else a
            )

        found = reduce(data, of_rows, merged) or _NO_ROWS
        counts = int(found.counts[0]), int(found.counts[1])
        if on_survey is not None:
            self.on_survey, self.counts, self.fingerprint = None, counts, found.fingerprint
            on_survey(found.survey)
        self.check_unchanged(counts, found.fingerprint)
        return cast(Result, found.result)

    def check_unchanged(self, counts: tuple[int, int] | None, fingerprint: Fingerprint) -> None:
        if counts != self.counts or has_changed(self.fingerprint, fingerprint):
            raise SlrError(
                "The Dask frame gave other rows than at the last pass over it. Its data has changed"
                " since the fit, or it draws at random. Fit again, on data that stays as it is."
            )

    def make_change_check(self) -> Delayed:
        """A delayed pass that raises if the data no longer has the values that the fit read."""
        recipe = self.recipe

        def check_summary(summary: _Found | None) -> None:
            summary = summary or _NO_ROWS
            self.check_unchanged(tuple(summary.counts), summary.fingerprint)

        return reduce_lazily(
            select(self.data, self.names),
            lambda rows: _summarize_partition(Partition(rows).frame(recipe)),
            _merge_summaries,
            check_summary,
        )

    def count_rows(self, estimate: int) -> int:
        count = RowCount(estimate if self.counts is None else self.counts[1])
        count.recipe = self.recipe
        return count

    def on_sample[Result](self, work: Callable[[], Result]) -> Result:
        parcel = self.packed(work)
        with muted():
            return cast(Result, Partition(self._sample_for(parcel)).run(parcel.work))

    def rowwise[Result](self, work: Callable[[], Result]) -> Result:
        parcel = self.packed(work)
        parcel = parcel._replace(owners=(self, *parcel.owners))

        def stand_in(example: object, keys: tuple[int, ...]) -> object:
            if isinstance(example, np.ndarray):
                return Elsewhere(parcel, keys, example.shape[1:])
            if example is None:
                return None
            assert isinstance(example, list | tuple)
            parts = [stand_in(part, (*keys, k)) for k, part in enumerate(example)]
            return getattr(example, "_make", type(example))(parts)

        with muted():
            return cast(
                Result, stand_in(Partition(self._sample_for(parcel, 100)).run(parcel.work), ())
            )

    def _sample_for(self, parcel: Parcel, most: int | None = None) -> pd.DataFrame:
        """Work that reaches other fits may need columns that this one's sample lacks."""
        places = cast(Sequence[Partitions], parcel.owners)
        names = {name for place in places for name in place.names}
        for place in (self, *places):
            if names <= place.names:
                return place.sample.iloc[:most]
        data, recipe = self._selected(parcel), self.recipe

        def some(rows: pd.DataFrame) -> pd.DataFrame | None:
            used = Partition(rows).frame(recipe).rows
            return rows.take(used[:100]) if len(used) else None

        return reduce(data, some, lambda first, _: first)

    def lazily[Result](self, work: Callable[[], Result]) -> Result:
        parcel, recipe = self.packed(work), self.recipe
        may_repeat_labels = not self.has_increasing_labels

        def of_rows(rows: pd.DataFrame) -> object:
            partition = Partition(rows)
            frame = partition.frame(recipe)
            needs_padding = may_repeat_labels and not frame.has_all_rows
            if frame.row_count:
                result = partition.run(parcel.work)
                return pad_to_all_rows(result, frame) if needs_padding else result
            if needs_padding:
                return rows.index
            return frame.selected_labels if frame.na_action == "na.exclude" else rows.index[:0]

        with muted():
            data, example = self._selected(parcel), of_rows(self.sample.iloc[:100])
            return cast(Result, lazy_result(data, of_rows, example, self.make_change_check()))


def quantiles_in(place: Place, numbers: Callable[[], Array]) -> Array:
    """The quartiles and the extremes, exactly, of fresh numbers for each row."""
    if not place.is_partitioned:
        return quantiles(numbers())

    def sweeper(work: Callable[[Array], Sweep], merge: Callable[[Sweep, Sweep], Sweep]) -> Sweep:
        return place.gather(lambda: work(numbers()), merge)

    return exact_quantiles(sweeper, QUARTILES, int(place.count_rows(0)), place.on_sample(numbers))
