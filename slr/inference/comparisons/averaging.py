"""Averaging the reference grid over the predictors that were not asked for."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from slr.arrays import Array
from slr.errors import SlrError, choose
from slr.inference.comparisons.functions import check_size
from slr.inference.comparisons.grid import Grid, Piece

_SCHEMES = ("equal", "proportional", "outer", "cells", "flat")


class _Shares(NamedTuple):
    names: list[str]
    table: Array  # an axis for each of those predictors


def find_nesting(grid: Grid) -> dict[str, list[str]]:
    """For each nested factor, those that it lies within, going by the formula or the data."""
    factors = [name for name in grid.names_in(grid.model.design.levels) if grid.is_grouping(name)]
    holding = {
        name: {t for t, names in enumerate(grid.term_names) if name in names} for name in factors
    }
    # Nesting that only the data shows leaves some coefficient aliased.
    codes = {name: grid.predictors[name].codes() for name in factors if grid.model.aliased_names}
    nesting: dict[str, list[str]] = {}
    for inner, outer in itertools.permutations(factors, 2):
        is_nested = holding[inner] < holding[outer]
        if codes and not is_nested and grid.size(inner) > grid.size(outer) > 1:
            homes = np.zeros(grid.size(inner) + 1, dtype=np.intp)
            homes[codes[inner]] = codes[outer]
            is_nested = bool(((homes[codes[inner]] == codes[outer]) | (codes[inner] < 0)).all())
        if is_nested and inner not in nesting.get(outer, []):
            nesting.setdefault(inner, []).append(outer)
    return nesting


class Averaging:
    """The cells of the `wanted` predictors, the first varying fastest, and each one's weights."""

    def __init__(
        self, grid: Grid, wanted: Sequence[str], scheme: str, nesting: dict[str, list[str]]
    ) -> None:
        self.grid, self.nesting = grid, nesting
        self.scheme = choose("weights", scheme, _SCHEMES)
        if nesting and self.scheme in ("proportional", "outer"):
            raise SlrError('With nested factors, weights must be "equal", "cells" or "flat".')
        self.wanted = self._with_outer(wanted)
        self.others = [n for n in grid.predictors if n not in self.wanted and grid.size(n) > 1]
        counted = [*grid.predictors] if self.scheme != "equal" else self._with_outer([*nesting])
        is_partitioned = grid.model.frame.place.is_partitioned
        if is_partitioned and self.scheme != "equal" and any(map(grid.is_grouping, counted)):
            raise SlrError(
                f'weights="{self.scheme}" counts the rows in each cell, which needs data in memory,'
                ' not a Dask frame. Use weights="equal", or fit to data.compute().'
            )
        self.codes = {n: grid.predictors[n].codes() for n in counted if grid.is_grouping(n)}
        self.weights = self._row_weights() if self.codes else np.ones(1)
        shape = [grid.size(name) for name in self.wanted]
        check_size(math.prod(shape), len(grid.model.names), "means")
        self.cells = {n: codes.ravel("F") for n, codes in zip(self.wanted, np.indices(shape))}
        exists = np.ones(math.prod(shape), dtype=bool)
        for name in nesting.keys() & self.cells.keys():
            names, counts = self._counts([name, *nesting[name]])
            exists &= counts[tuple(self.cells[n] for n in names)] > 0
        self.cells = {name: codes[exists] for name, codes in self.cells.items()}
        self.count = int(exists.sum())

    def rows(self, pieces: Sequence[Piece]) -> Array:
        """The model matrix of the cells, with the offset last. A cell with no weight is NaN."""
        rows = np.ones((self.count, len(self.grid.model.names) + 1))
        for piece in pieces:
            operands = [_Shares([*piece.names, ""], piece.table), *self._shares(piece.names)]
            axes = list(dict.fromkeys(name for names, _ in operands for name in names))
            kept = [name for name in self.wanted if name in axes]
            # Axes of one value are left out, since einsum can name only so many.
            numbers = {
                n: k for k, n in enumerate(n for n in axes if not n or self.grid.size(n) > 1)
            }
            arguments: list[Array | list[int]] = []
            for names, table in operands:
                lone = tuple(k for k, name in enumerate(names) if name not in numbers)
                arguments += [table.squeeze(lone), [numbers[n] for n in names if n in numbers]]
            kept = [name for name in kept if name in numbers]
            table = np.einsum(*arguments, [numbers[name] for name in [*kept, ""]])
            rows[:, piece.span] = table[tuple(self.cells[name] for name in kept)]
        if self.scheme in ("cells", "flat") and any(name in self.codes for name in self.others):
            names, counts = self._counts(self.wanted)
            rows[counts[tuple(self.cells[name] for name in names)] == 0] = np.nan
        return rows

    def _with_outer(self, names: Sequence[str]) -> list[str]:
        outer = [other for name in names for other in self.nesting.get(name, [])]
        return list(dict.fromkeys([*names, *(self._with_outer(outer) if outer else [])]))

    def _row_weights(self) -> Array:
        """What each of the fit's rows counts for. One that at= leaves out counts for nothing."""
        prior = self.grid.model.prior_weights
        is_inside = np.minimum.reduce(list(self.codes.values())) >= 0
        weights: Array = is_inside * (1.0 if prior is None else prior)
        if not weights.any():
            raise SlrError('No row of the data has the levels in at. Use weights="equal".')
        if self.scheme == "flat":
            rows = np.flatnonzero(weights)
            cells = np.column_stack([codes[rows] for codes in self.codes.values()])
            weights = np.zeros(len(weights))
            weights[rows[np.unique(cells, axis=0, return_index=True)[1]]] = 1
        return weights

    def _counts(self, names: Sequence[str]) -> _Shares:
        """The weight of the data in each cell of those predictors that sort it into groups."""
        names = [name for name in names if name in self.codes]
        if not names:
            return _Shares([], np.array(self.weights.sum()))
        shape = [self.grid.size(name) for name in names]
        check_size(math.prod(shape), 1, "cells")
        cells = np.ravel_multi_index([self.codes[name] for name in names], shape, mode="clip")
        return _Shares(names, np.bincount(cells, self.weights, math.prod(shape)).reshape(shape))

    def _shares(self, names: Sequence[str]) -> list[_Shares]:
        """Tables whose product weights the levels that a term is averaged over."""
        over = [name for name in self._with_outer(names) if name in self.others]
        counted = [name for name in over if name in self.codes and self.scheme != "equal"]
        shares = []
        for name in over:
            if name in self.nesting and name not in counted:
                present = self._counts([name, *self.nesting[name]])
                shares.append(_normalised(_Shares(present.names, present.table > 0), 1))
            elif name not in counted:
                shares.append(_normalised(_Shares([name], np.ones(self.grid.size(name))), 1))
            elif self.scheme == "outer":
                shares.append(_normalised(self._counts([name]), 1))
        if counted and self.scheme != "outer":
            given = [] if self.scheme == "proportional" else self.wanted
            shares.append(_normalised(self._counts([*counted, *given]), len(counted)))
        return shares


def _normalised(shares: _Shares, leading: int) -> _Shares:
    """Summing to 1 over the leading axes, unless there is nothing to sum."""
    totals = shares.table.sum(axis=tuple(range(leading)), keepdims=True)
    return _Shares(shares.names, shares.table / np.where(totals > 0, totals, 1))
