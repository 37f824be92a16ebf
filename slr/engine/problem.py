"""A least-squares problem: the columns [X y], their weights, and the shifts that centre them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from slr.arrays import Array, Rows
from slr.engine.columns import Columns
from slr.engine.place import IN_MEMORY, Place
from slr.engine.reduction import Block, Reduction
from slr.threads import WORTH_THREADS, in_parts_on_blas, on_one_blas_thread

_WIDE = 1500  # columns, from which a factor is worth BLAS's own threads
_SAMPLE_SIZE = 256  # rows enough for a shift, which needs only to be near the mean

# Given a column, those that explain it and the length left, whether that is more than rounding.
type Spares = Callable[[int, Sequence[int], float], bool]


def spares_none(column: int, explaining: Sequence[int], left: float) -> bool:
    return False


def _merged[ReductionT: Reduction](first: ReductionT, second: ReductionT) -> ReductionT:
    first.merge(second)
    return first


class Problem(NamedTuple):
    columns: Columns  # the predictors, then the responses
    predictor_count: int
    weights: Array | None
    intercept: bool  # if so, it is column 0
    tolerance: float
    spares: Spares = spares_none
    kept: Collection[int] | None = None  # the predictors to use, if that is already settled
    centres: Mapping[int, Mapping[int, Array]] = {}  # every pass applies them: see centring.py
    place: Place = IN_MEMORY

    @property
    def counted_rows(self) -> Rows:
        """A row of weight zero is as if absent."""
        return slice(None) if self.weights is None else self.weights > 0

    def shifts(self) -> Array:
        """Roughly the mean of each numeric column.

        An intercept absorbs any shift, and taking a large mean out first saves the digits that it
        would cost.
        """
        if self.place.is_partitioned:
            return self.place.on_sample(self.shifts)
        shifts = np.zeros(self.columns.width)
        if not self.intercept:
            return shifts
        stride = self.columns.row_count // _SAMPLE_SIZE
        if stride % 2 == 0:
            stride += 1  # an even one would see only half of data whose rows alternate
        sample = slice(None, None, stride)
        weights = None if self.weights is None else self.weights[sample]
        total = 0.0 if weights is None else weights.sum()
        shares = None if weights is None or total == 0 else weights / total
        for group in self.columns.groups[1:]:
            if not group.factors and (values := group.multiplier(sample)) is not None:
                if shares is None:
                    shift = np.add.reduce(values.astype(float, copy=False)).item() / len(values)
                else:
                    shift = values @ shares
                shifts[group.positions[0]] = shift
        return shifts

    def sharing_cores[Result](self, work: Callable[[], Result]) -> Result:
        """Between passes, BLAS's own threads would cost more than they save."""
        columns = self.columns
        is_large = columns.row_count * columns.width >= WORTH_THREADS
        return on_one_blas_thread(work) if is_large and columns.width <= _WIDE else work()

    def reduce[ReductionT: Reduction](self, reduction: ReductionT) -> ReductionT:
        """One pass over the rows."""
        if self.place.is_partitioned:
            return self._over_partitions(reduction, lambda: self.reduce(reduction))
        return self._reduce(reduction, self.columns.row_blocks(reduction.width))

    def reduce_in_threads[ReductionT: Reduction](
        self, start: Callable[[], ReductionT]
    ) -> ReductionT:
        """As `reduce`, with a reduction for each thread if there is work enough."""
        if self.place.is_partitioned:
            return self._over_partitions(start(), lambda: self.reduce_in_threads(start))
        first = start()
        if self.columns.row_count * first.width < WORTH_THREADS:
            return self.reduce(first)
        blocks = self.columns.long_blocks(first.width)
        for part in in_parts_on_blas(lambda own: self._reduce(start(), blocks[own]), len(blocks)):
            first.merge(part)
        return first

    def _over_partitions[ReductionT: Reduction](
        self, empty: ReductionT, work: Callable[[], ReductionT]
    ) -> ReductionT:
        """Beside a partition, `work` finds the rows in memory. No threads are started there."""
        total = self.place.gather(work, _merged)
        self.columns.row_count = self.place.count_rows(self.columns.row_count)
        return _merged(empty, total)

    def _reduce[ReductionT: Reduction](
        self, reduction: ReductionT, blocks: list[slice]
    ) -> ReductionT:
        columns = self.columns.centred(self.centres)
        for rows in blocks:
            weights = None if self.weights is None else self.weights[rows]
            reduction.add(Block(columns, rows, weights))
        return reduction
