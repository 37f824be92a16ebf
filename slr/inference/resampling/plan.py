"""Which rows each resample has, drawn in the order that R's boot() draws them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from slr.arrays import Array
from slr.errors import SlrError
from slr.results.values import RowNumbers, Values, unnamed
from slr.stats import stream
from slr.stats.random import distinct_positions

_MOST_HELD = 1_000_000_000  # positions
_BATCH = 250_000


class Plan(NamedTuple):
    sim: str
    stype: str
    draws: int  # how many resamples
    strata: Array  # each row's, from 0
    is_simple: bool  # whether each resample is drawn only when it is needed

    @property
    def groups(self) -> list[Array]:
        ends = np.cumsum(np.bincount(self.strata))[:-1]
        return np.split(np.argsort(self.strata, kind="stable"), ends)

    @property
    def sizes(self) -> Array:
        """Of each row's stratum."""
        return np.bincount(self.strata)[self.strata]

    def resamples(self) -> Array | Iterator[Array]:
        """Positions from 0, with a row for each resample."""
        groups = self.groups
        if self.is_simple:
            return (self._drawn(groups, 1)[0] for _ in range(self.draws))
        if self.draws * len(self.strata) > _MOST_HELD // (20 if self.sim == "balanced" else 1):
            raise SlrError(
                f"{self.draws:,} resamples of {len(self.strata):,} rows are too many to draw at"
                " once. Lower R, or use the ordinary bootstrap with simple=True."
            )
        return self._drawn(groups, self.draws)

    def _drawn(self, groups: list[Array], count: int) -> Array:
        width = len(self.strata)
        drawn = np.empty((count, width), np.min_scalar_type(width))
        for rows in groups:
            size = len(rows)
            if size == 1:
                drawn[:, rows] = rows
            elif self.sim == "permutation":
                for one in drawn:
                    one[rows] = rows[distinct_positions(size, size)]
            elif self.sim == "balanced":
                shuffled = distinct_positions(size * count, size * count) % size
                drawn[:, rows] = rows[shuffled].reshape(count, size)
            else:
                # The first row of every resample is drawn before the second of any.
                for part in np.array_split(rows, min(size, 1 + size * count // _BATCH)):
                    picked = rows[stream.positions_below(size, len(part) * count)]
                    drawn[:, part] = picked.reshape(len(part), count).T
        return drawn

    def argument(self, positions: Array) -> Values:
        """A resample as the statistic takes it: row numbers, frequencies or weights."""
        if self.stype == "i":
            return np.add(positions, 1, dtype=np.int64).view(RowNumbers)
        frequencies = np.bincount(positions, minlength=len(self.strata))
        if self.stype == "f":
            return unnamed(frequencies)
        return unnamed(frequencies / np.bincount(self.strata[positions])[self.strata])
