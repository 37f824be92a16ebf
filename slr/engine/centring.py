"""A slope for each of many levels, on a variable far from zero such as the calendar year.

Each such column is nearly its level's dummy, so all of them are weak. With the variable taken about
its mean in each level they are not, and they span the same model. So that one is fitted, and mapped
back. In the same way, the year's square is taken about its line in each level.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from slr.arrays import Array
from slr.engine.columns import Group
from slr.engine.problem import Problem
from slr.engine.solution import Solution
from slr.engine.triangle import Triangle, triangle_of

_ALIKE = 0.98  # the share of a squared length that the parents explain, from which centring pays
_MOST_PARENTS = 7
_RIDGE = 1e-14  # keeps parents that are themselves alike from making a singular system


class Centring(NamedTuple):
    centres: dict[int, dict[int, Array]]  # as a Problem takes them
    shifts: Array  # of the centred columns
    given_shifts: Array
    # Some columns, a parent of each, and the multiple of it that was taken out.
    steps: list[tuple[Array, Array, Array]]

    def of(self, problem: Problem) -> Problem:
        return problem._replace(centres=self.centres)

    def triangle_from(self, problem: Problem, centred: Triangle) -> Triangle | None:
        """None if the columns as given have another rank."""
        r, is_kept = centred.r.copy(order="F"), np.isin(range(len(self.shifts)), centred.kept)
        for columns, parents, multiples in self.steps:
            if (is_kept[columns] & ~is_kept[parents]).any():
                return None
            r[:, columns] += r[:, parents] * multiples
        triangle = triangle_of(problem, r, self.given_shifts).knowing(centred)
        return triangle if triangle.kept == centred.kept else None

    def solutions_from(self, problem: Problem, centred: list[Solution]) -> list[Solution]:
        if not centred or (triangle := self.triangle_from(problem, centred[0].triangle)) is None:
            return []
        solutions = []
        for j, other in enumerate(centred):
            inverse = self.uncentred(other.spread(other.shifted_inverse))[other.kept]
            coefficients = self.uncentred(other.spread(other.shifted_coefficients))[other.kept]
            solutions.append(Solution(triangle, j, inverse))
            solutions[-1].adopt_coefficients(coefficients)
        return solutions

    def uncentred(self, coefficients: Array) -> Array:
        """In place, for all the predictors."""
        for columns, parents, multiples in self.steps:
            coefficients[parents] -= (coefficients[columns].T * multiples).T
        return coefficients


def centring_for(problem: Problem, triangle: Triangle) -> Centring | None:
    """None if there is nothing to gain. Parents are earlier groups with the same factors."""
    centring = Centring({}, triangle.shifts.copy(), triangle.shifts, [])
    sparse = problem.columns.split[2]
    for k, group in enumerate(sparse):
        parents = [one for one in sparse[:k] if _is_parent(one, group)][:_MOST_PARENTS]
        if group.numbers and parents:
            _centre_by_cell(centring, triangle, group, parents)
    if not centring.steps:
        return None
    # The main effects of these slopes would make them weak all over again.
    wanted = [[], *(_addresses(group.numbers) for group in sparse)]
    predictors = [
        one for one in problem.columns.groups if one.positions[0] < problem.predictor_count
    ]
    plain = [one for one in predictors if not one.factors and _addresses(one.numbers) in wanted]
    for k in range(1, min(len(plain), _MOST_PARENTS + 1)):
        _centre_plain(centring, triangle, plain[k], plain[:k])
    return centring


def _centre_by_cell(
    centring: Centring, triangle: Triangle, group: Group, parents: list[Group]
) -> None:
    own = _column_of_cell(group)
    cells = np.flatnonzero(own >= 0)
    if len(cells):
        columns, others = own[cells], np.array([_column_of_cell(p)[cells] for p in parents])
    else:
        # A contrast spans cells, so they must share one centre.
        coding = group.cell_coding()
        parents = [one for one in parents if np.array_equal(one.cell_coding(), coding)]
        columns, others = np.array(group.positions), np.array([p.positions for p in parents])
    if not parents or (multiples := _regress(triangle, columns, others, not len(cells))) is None:
        return
    centres = centring.centres[group.positions[0]] = {}
    for parent, places, values in zip(parents, others, multiples):
        by_cell = np.full(group.cell_count, 0.0 if len(cells) else values[0])
        by_cell[cells] = values[: len(cells)]
        centres[parent.positions[0]] = by_cell
        _note(centring, columns, places, values)


def _centre_plain(
    centring: Centring, triangle: Triangle, group: Group, parents: list[Group]
) -> None:
    columns, others = np.array(group.positions), np.array([p.positions for p in parents])
    if (multiples := _regress(triangle, columns, others)) is None:
        return
    j, places = group.positions[0], others[:, 0]
    for step in zip(others, multiples):
        _note(centring, columns, *step)
    centres = centring.centres[j] = dict(zip(places.tolist(), multiples.copy()))
    if triangle.intercept:
        centres[0] += centring.shifts[j] - triangle.shifts[places] @ multiples
        centring.shifts[j] = 0


def _note(centring: Centring, columns: Array, parents: Array, multiples: Array) -> None:
    used = multiples != 0
    centring.steps.append((columns[used], parents[used], multiples[used]))


def _regress(
    triangle: Triangle, columns: Array, parents: Array, is_pooled: bool = False
) -> Array | None:
    """Each column on its kept `parents`, which have a row each. None if none is like them."""
    r, lengths = triangle.r, np.where(triangle.lengths > 0, triangle.lengths, 1.0)
    is_kept = np.isin(parents, triangle.kept)
    parts = r.T[parents] * is_kept[:, :, None]
    among = np.einsum("aji,bji->jab", parts, parts)
    pulls, squares = np.einsum("aji,ji->ja", parts, r.T[columns]), lengths[columns] ** 2
    if is_pooled:
        among, pulls, squares = (one.sum(axis=0)[None] for one in (among, pulls, squares))
    diagonal = np.einsum("jaa->ja", among)
    diagonal += np.where(diagonal > 0, _RIDGE * diagonal, 1.0)
    multiples = np.linalg.solve(among, pulls[:, :, None])[:, :, 0]
    if not ((multiples * pulls).sum(axis=1) > _ALIKE * squares).any():
        return None
    return np.broadcast_to(multiples.T, parents.shape)


def _addresses(arrays: Sequence[Array]) -> list[int]:
    """A column of a matrix is a new view each time it is taken, so its `id` will not do."""
    return [one.ctypes.data if isinstance(one, np.ndarray) else id(one) for one in arrays]


def _is_parent(parent: Group, group: Group) -> bool:
    first, second = ([id(one.codes) for one in own.factors] for own in (parent, group))
    return first == second and parent.positions[-1] < group.positions[0]


def _column_of_cell(group: Group) -> Array:
    """The column that is each cell's dummy, or else -1."""
    coding = group.cell_coding()
    cells, columns = np.nonzero(coding)
    found = np.full(group.cell_count, -1)
    if len(cells) == len(set(cells)) == len(set(columns)) and (coding[cells, columns] == 1).all():
        found[cells] = np.asarray(group.positions)[columns]
    return found
