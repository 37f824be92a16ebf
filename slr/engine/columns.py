"""The columns of a model: described, not stored, and made one cache-sized block at a time."""

import functools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from slr.arrays import Array, Rows, crossed_codes
from slr.engine.precision import Pair, exact_product, exact_sum
from slr.linear_algebra import matmul
from slr.threads import WORTH_THREADS, in_parts_on_blas

_MOST_IN_BLOCK = 800_000  # numbers, for a thread
_FEW_ROWS = 8192  # up to which it does not pay to look at how the columns lie


class Coded(NamedTuple):
    codes: Array  # each row's level
    coding: Array  # levels x columns


class Group(NamedTuple):
    """Columns that are one product of numbers times each crossing of some coded factors."""

    positions: Sequence[int]  # among all columns; the first factor varies fastest
    numbers: Sequence[Array] = ()
    factors: Sequence[Coded] = ()
    # Other numbers, and for each cell the multiple of their product that is taken from this one.
    centres: Sequence[tuple[Sequence[Array], Array]] = ()

    @property
    def cell_count(self) -> int:
        return math.prod(len(factor.coding) for factor in self.factors)

    @property
    def is_sparse(self) -> bool:
        """Whether working cell by cell is cheaper than making the columns."""
        return len(self.positions) >= 6 and self.cell_count <= 4 * len(self.positions)

    def cell_coding(self) -> Array:
        """The value of each column in each cell."""
        return functools.reduce(np.kron, [factor.coding for factor in reversed(self.factors)])

    def cells(self, rows: Rows) -> Array:
        codes = [factor.codes[rows] for factor in self.factors]
        return crossed_codes(codes, [len(factor.coding) for factor in self.factors])

    def multiplier(self, rows: Rows) -> Array | None:
        if not self.centres:
            return _product_of(self.numbers, rows)
        (numbers, by_cell), *others = self.centres
        if numbers or others or not self.factors:
            return self.centred(rows)[0]
        return np.asarray(_product_of(self.numbers, rows) - by_cell[self.cells(rows)])

    def centred(self, rows: Rows) -> Pair:
        """The multiplier and its rounding, however much cancels."""
        high, low = np.asarray(_product_of(self.numbers, rows), dtype=float), np.zeros(())
        cells = self.cells(rows) if self.factors else 0
        for numbers, by_cell in self.centres:
            taken = by_cell[cells]
            if (values := _product_of(numbers, rows)) is not None:
                taken, rounding = exact_product(taken, values.astype(float, copy=False))
                low = low - rounding
            high, carry = exact_sum(high, -taken)
            low = low + carry
        return exact_sum(high, low)

    def values(self, rows: Rows) -> Array | float:
        """The columns, one to a row of the result."""
        product = self.multiplier(rows)
        for codes, coding in self.factors:
            part = coding.T.take(codes[rows], axis=1)
            if product is None or product.ndim == 1:
                product = part if product is None else part * product
            else:
                product = (part[:, None] * product).reshape(-1, part.shape[1])
        return 1.0 if product is None else product


def _product_of(numbers: Sequence[Array], rows: Rows) -> Array | None:
    product = None
    for values in numbers:
        part = values[rows]
        product = part if product is None else np.multiply(product, part, dtype=float)
    return product


class Columns:
    def __init__(self, groups: Sequence[Group], row_count: int, width: int) -> None:
        self.groups, self.row_count, self.width = groups, row_count, width

    def followed_by(self, vectors: Sequence[Array]) -> Columns:
        more = [Group((self.width + j,), (vector,)) for j, vector in enumerate(vectors)]
        return Columns([*self.groups, *more], self.row_count, self.width + len(more))

    def centred(self, centres: Mapping[int, Mapping[int, Array]]) -> Columns:
        """`centres` name each group, and those to take from it, by their first columns."""
        if not centres:
            return self
        numbers = {group.positions[0]: group.numbers for group in self.groups}
        taken = {j: [(numbers[k], own[k]) for k in own] for j, own in centres.items()}
        groups = [one._replace(centres=taken.get(one.positions[0], ())) for one in self.groups]
        return Columns(groups, self.row_count, self.width)

    def row_blocks(self, width: int) -> list[slice]:
        """Runs of rows, short enough that `width` columns of them stay in the cache."""
        return self.runs_of(_short_block(width))

    def long_blocks(self, width: int) -> list[slice]:
        """For threads, which short ones would keep waiting for the interpreter.

        They stay small beside the data, and are of one size, so that the threads end together.
        """
        share = max(self.row_count // 16, min(self.row_count // 4, 300_000 // max(width, 12)))
        longest = max(min(_MOST_IN_BLOCK // width, share), _short_block(width))
        count = 2 * math.ceil(self.row_count / longest / 2)
        return self.runs_of(math.ceil(self.row_count / max(count, 1)) or 1)

    def runs_of(self, size: int) -> list[slice]:
        if 0 < self.row_count <= size:
            return [slice(0, self.row_count)]
        return [slice(i, min(i + size, self.row_count)) for i in range(0, self.row_count, size)]

    def block(self, rows: slice, shifts: Array | None = None) -> Array:
        """The given rows, transposed: `block.T` is in the order that LAPACK works in."""
        block = np.empty((self.width, len(range(*rows.indices(self.row_count)))))
        slabs, others = self._slabs if self.row_count > _FEW_ROWS else ((), self.groups)
        for places, matrix in slabs:
            np.subtract(
                matrix[:, rows], 0 if shifts is None else shifts[places, None], block[places]
            )
        for group in others:
            first = group.positions[0]
            if group.factors:
                block[group.positions] = group.values(rows)
            elif shifts is None or not group.numbers:
                block[first] = group.values(rows)
            else:
                np.subtract(group.values(rows), shifts[first], out=block[first], dtype=float)
        return block

    @functools.cached_property
    def _slabs(self) -> tuple[list[tuple[slice, Array]], list[Group]]:
        """Runs of plain columns that lie side by side in memory, as matrices; and the rest.

        One call for a run holds the interpreter for less time than one for each column.
        """
        runs: list[list[Group]] = []
        others = []
        for group in self.groups:
            is_plain = len(group.numbers) == 1 and not (group.factors or group.centres)
            if not is_plain or group.numbers[0].dtype != float:
                others.append(group)
            elif runs and _follows(runs[-1][-1], group):
                runs[-1].append(group)
            else:
                runs.append([group])
        slabs = []
        for run in runs:
            first, start = run[0].numbers[0], run[0].positions[0]
            strides = (first.nbytes, *first.strides)
            matrix = as_strided(first, (len(run), len(first)), strides, writeable=False)
            slabs.append((slice(start, start + len(run)), matrix))
        return slabs, others

    @functools.cached_property
    def split(self) -> tuple[Columns, list[int], list[Group]]:
        """The dense columns on their own, where they stand among all, and the sparse groups."""
        dense, sparse = [], []
        positions: list[int] = []
        for group in self.groups:
            if group.is_sparse:
                sparse.append(group)
            else:
                own = range(len(positions), len(positions) + len(group.positions))
                dense.append(Group(own, group.numbers, group.factors, group.centres))
                positions += group.positions
        return Columns(dense, self.row_count, len(positions)), positions, sparse

    def totals(
        self, shifts: Array | None, weights: Array, of: Callable[[Array], Array] = np.asarray
    ) -> Array:
        """The weighted sum of each column, or of a function that keeps products, such as abs."""
        dense, positions, sparse = self.split
        totals, own_shifts = np.zeros(self.width), None if shifts is None else shifts[positions]
        for rows in dense.row_blocks(dense.width):
            totals[positions] += (of(dense.block(rows, own_shifts)) * weights[rows]).sum(axis=1)
        for group in sparse:
            multiplier = group.multiplier(slice(None))
            parts = weights if multiplier is None else weights * of(multiplier)
            by_cell = np.bincount(group.cells(slice(None)), parts, group.cell_count)
            totals[group.positions] = by_cell @ of(group.cell_coding())
        return totals

    def products(self, matrix: Array, shifts: Array) -> Iterator[tuple[slice, Array]]:
        """`(columns - shifts) @ matrix`, block by block."""
        product = Product(self, matrix, shifts)
        for rows in self.row_blocks(product.width):
            yield rows, product.on(self, rows)

    def combined(self, vector: Array, shifts: Array) -> Array:
        """As `products`, for a vector. Columns of doubles with no shift are used where they lie."""
        result, constant = np.empty(self.row_count), 0.0
        direct, others = [], []
        slabs, rest = self._slabs if self.row_count > _FEW_ROWS else ((), self.groups)
        for places, matrix in slabs:
            if shifts[places].any():
                others += [Group((j,), (row,)) for j, row in enumerate(matrix, places.start)]
            else:
                direct.append((vector[places], matrix))
        for group in rest:
            if group.factors or group.numbers:
                others.append(group)
            else:
                constant += vector[group.positions[0]]
        made = Columns(others, self.row_count, self.width)
        product = Product(made, vector[:, None], shifts) if others else None

        def fill(blocks: list[slice]) -> None:
            for rows in blocks:
                own = result[rows]
                own[:] = constant if product is None else product.on(made, rows)[:, 0] + constant
                for multipliers, matrix in direct:
                    if len(multipliers) > 1:
                        own += multipliers @ matrix[:, rows]
                    else:
                        own += (
                            matrix[0, rows] if multipliers == 1 else multipliers * matrix[0, rows]
                        )

        width = product.width if product else 1
        if self.row_count * self.split[0].width < WORTH_THREADS:
            fill(self.row_blocks(width))
        else:
            # A product holds several arrays for each block, on top of the result.
            blocks = self.long_blocks(width if product is None else max(width, 32))
            in_parts_on_blas(lambda part: fill(blocks[part]), len(blocks))
        return result


def _short_block(width: int) -> int:
    return 8192 if width <= 64 else 2048


def _follows(before: Group, group: Group) -> bool:
    """Whether two plain columns are neighbours, both in the model and in one array."""
    last, own = before.numbers[0], group.numbers[0]
    start, end = (one.__array_interface__["data"][0] for one in (last, own))
    return (
        group.positions[0] == before.positions[0] + 1
        and own.base is not None
        and own.base is last.base
        and own.strides == last.strides
        and end - start == own.nbytes
    )


class Product:
    """`(columns - shifts) @ matrix` without making a dummy. It serves any rows coded alike."""

    def __init__(self, columns: Columns, matrix: Array, shifts: Array) -> None:
        dense, positions, sparse = columns.split
        self.dense_part, self.dense_shifts = np.asfortranarray(matrix[positions]), shifts[positions]
        self.by_cell = [matmul(group.cell_coding(), matrix[group.positions]).T for group in sparse]
        self.width = max(dense.width, matrix.shape[1])  # of the widest array that it makes

    def on(self, columns: Columns, rows: slice) -> Array:
        return self.on_made(columns, rows, columns.split[0].block(rows, self.dense_shifts))

    def on_made(self, columns: Columns, rows: slice, values: Array) -> Array:
        """`values` are the dense columns of these rows, already shifted."""
        product = matmul(values.T, self.dense_part)
        for group, table in zip(columns.split[2], self.by_cell):
            part, multiplier = table.take(group.cells(rows), axis=1), group.multiplier(rows)
            product += (part if multiplier is None else part * multiplier).T
        return product
