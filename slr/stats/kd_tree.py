"""The k-d tree of loess and the cubic blending on its cells, after Cleveland and Grosse (1991).

Each vertex holds a value and a slope for each predictor. Within a leaf, the surface is a linear
function of those of the leaf's vertices, so it is given here as a basis matrix. The margin, the
treatment of ties and the size limit reproduce the `kd` component of R's fits.
"""

import itertools
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from slr.arrays import Array

_MARGIN = 0.005  # of each predictor's range, on both sides
_MIN_CAPACITY = 200  # of cells and of vertices; with more rows, the capacity is the row count


@dataclass
class _Cell:
    bounds: Array  # a row for each predictor: lower, upper
    axis: int = 0
    children: tuple[_Cell, _Cell] | None = None

    def list_corners(self) -> list[tuple[float, ...]]:
        return list(itertools.product(*self.bounds.tolist()))


class KdTree:
    """Splits, breadth first, each cell that holds more than `leaf_size` rows of `x`."""

    def __init__(self, x: Array, leaf_size: int) -> None:
        columns = np.ascontiguousarray(x.T)
        lower, upper = columns.min(axis=1), columns.max(axis=1)
        margin = _MARGIN * (upper - lower)
        self._root = _Cell(np.column_stack([lower - margin, upper + margin]))
        corners = dict.fromkeys(self._root.list_corners())
        capacity, cell_count = max(_MIN_CAPACITY, len(x)), 1
        queue = deque([(self._root, columns)])
        while queue and max(cell_count + 2, len(corners) + 2 ** (x.shape[1] - 1)) <= capacity:
            cell, columns = queue.popleft()
            if columns.shape[1] <= leaf_size:
                continue
            cell.axis = int(np.ptp(columns, axis=1).argmax())
            cut, is_left = _split_at_median(columns[cell.axis])
            if cut in cell.bounds[cell.axis]:
                continue
            left, right = cell.children = _Cell(cell.bounds.copy()), _Cell(cell.bounds.copy())
            left.bounds[cell.axis, 1] = right.bounds[cell.axis, 0] = cut
            corners |= dict.fromkeys(left.list_corners())
            cell_count += 2
            queue += [(left, columns.compress(is_left, 1)), (right, columns.compress(~is_left, 1))]
        self.vertices = np.array(list(corners))
        self._vertex_indices = {corner: index for index, corner in enumerate(corners)}

    def iterate_bases(self, points: Array) -> Iterator[tuple[Array, Array, Array]]:
        """For each leaf: the indices of its `points`, those of its vertices, and the basis.

        The basis has a row for each point, and for each vertex a column for the value followed by
        one for each slope.
        """
        stack = [(self._root, np.arange(len(points)))]
        while stack:
            cell, indices = stack.pop()
            if not len(indices):
                continue
            if cell.children:
                left, right = cell.children
                is_left = points[:, cell.axis][indices] <= left.bounds[cell.axis, 1]
                stack += [(left, indices.compress(is_left)), (right, indices.compress(~is_left))]
            else:
                vertex_indices, basis = self._compute_basis(cell, points.take(indices, 0))
                yield indices, vertex_indices, basis.reshape(-1, len(indices)).T

    def _compute_basis(self, cell: _Cell, points: Array) -> tuple[Array, Array]:
        corners = np.array([self._vertex_indices[corner] for corner in cell.list_corners()])
        basis = compute_hermite_basis(list(cell.bounds), points)
        if len(cell.bounds) != 2:
            return corners, basis
        # With two predictors, each edge also passes through the vertices of the adjacent cells,
        # which makes the surface continuous: it is the sum over the edges less the tensor product.
        lower, upper = cell.bounds.T
        vertex_indices = np.flatnonzero(
            ((self.vertices >= lower) & (self.vertices <= upper)).all(1)
        )
        vertices = self.vertices[vertex_indices]
        blended = np.zeros((len(vertices), *basis.shape[1:]))
        blended[np.searchsorted(vertex_indices, corners)] = -basis
        for axis in (0, 1):
            normal_basis = compute_hermite_basis([cell.bounds[axis]], points[:, [axis]])
            for bound, (value_weights, slope_weights) in zip(cell.bounds[axis], normal_basis):
                edge = np.flatnonzero(vertices[:, axis] == bound)
                edge = edge[np.argsort(vertices[edge, 1 - axis])]
                edge_basis = compute_hermite_basis(
                    [vertices[edge, 1 - axis]], points[:, [1 - axis]]
                )
                for index, (edge_values, edge_slopes) in zip(edge, edge_basis):
                    blended[index, 0] += edge_values * value_weights
                    blended[index, 1 + axis] += edge_values * slope_weights
                    blended[index, 2 - axis] += edge_slopes * value_weights
        return vertex_indices, blended


def _split_at_median(values: Array) -> tuple[float, Array]:
    """The cut and the mask of the left cell: half of `values`, adjusted to keep ties together."""
    middle = (len(values) + 1) // 2
    median = np.partition(values, middle - 1)[middle - 1]
    is_left, tie_indices = values < median, np.flatnonzero(values == median)
    shortfall = middle - np.count_nonzero(is_left)
    if 2 * shortfall < len(tie_indices):
        return values[is_left].max(), is_left
    # Ties at the maximum are divided, or the right cell would be empty.
    is_left[tie_indices if median < values.max() else tie_indices[:shortfall]] = True
    return median, is_left


def compute_hermite_basis(knots: list[Array], points: Array) -> Array:
    """Tensor-product cubic weights on the grid of `knots`, by knot, value or slope, and point."""
    basis = np.ones((1, len(knots) + 1, len(points)))
    for axis, (axis_knots, values) in enumerate(zip(knots, points.T)):
        widths = np.diff(axis_knots)[:, None]
        # Clipping makes each interval's cubic constant outside it, so that the intervals add up.
        u = np.clip((values - axis_knots[:-1, None]) / widths, 0, 1)
        v = 1 - u
        weights = np.zeros((len(axis_knots), 2, len(values)))
        steps = u * u * (1 + 2 * v)
        weights[0, 0] = 1
        weights[1:, 0] = steps
        weights[:-1, 0] -= steps
        weights[:-1, 1] = u * v * v * widths
        weights[1:, 1] -= u * u * v * widths
        factors = weights[:, [int(column == axis + 1) for column in range(len(knots) + 1)]]
        basis = (basis[:, None] * factors).reshape(-1, *basis.shape[1:])
    return basis
