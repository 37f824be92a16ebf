"""Whether some estimates are infinite, found from the data and not from the fitted values.

A row is at an edge if its response is one that the link takes to infinity, such as a 0 under the
logit. Some estimates are infinite exactly if the coefficients have a direction that moves no row
but those at an edge, and each of those only outwards (Albert and Anderson, 1984). Such directions
form a cone, which linear programs explore.

Most fits need none. The residuals of the last step are orthogonal to the weighted columns, so if
each row at an edge keeps a residual that points outwards, no such direction can exist.
"""

import functools
from collections.abc import Sequence

import numpy as np
from scipy.linalg import null_space

from slr.arrays import Array, quietly
from slr.engine.irls import Estimate
from slr.engine.solve import rough_triangle
from slr.errors import SlrError
from slr.linear_algebra import triangularise
from slr.models.glm.estimation import Estimation

# At an edge, no link has a working residual below 1/40. A smaller step cannot turn one inwards.
_HARMLESS_STEP = 0.01
# Rows are scaled to length 1 and directions to a box of side 2. Less movement than this is none.
_STILL = 1e-6
_MOST_TERMS_TO_TRY = 12
_MOST_GATHERED = 2_000_000  # numbers, of the suspect rows of several partitions


class Separation:
    """`rows` hold how each suspect row moves outwards along each of `directions`."""

    def __init__(self, rows: Array, directions: Array) -> None:
        self.rows, self.directions = rows, directions
        self.separated = self._movable(np.zeros((0, rows.shape[1])))

    def _furthest(self, objective: Array, still: Array) -> Array:
        """The best direction in the cone that leaves `still` at zero. Rows join as they object."""
        from scipy.optimize import linprog

        rng, batch = np.random.default_rng(0), 100 + 2 * len(objective)
        active = rng.permutation(len(self.rows))[:batch]
        while True:
            limits, zeros = np.zeros(len(active)), np.zeros(len(still))
            best = linprog(-objective, -self.rows[active], limits, still, zeros, (-1, 1)).x
            if best is None:
                return np.zeros(len(objective))
            moves = self.rows @ best
            objecting = np.setdiff1d(np.flatnonzero(moves < -_STILL / 10), active)
            if not len(objecting):
                return np.asarray(best)
            worst = objecting[np.argsort(moves[objecting])[:batch]]
            active = np.concatenate([active, worst])

    def _movable(self, still: Array) -> Array:
        """The rows that some direction moves. What one round misses is the next one's aim."""
        found = np.zeros(len(self.rows), dtype=bool)
        while not found.all():
            aim = self.rows[~found].sum(axis=0)
            moved = self.rows @ self._furthest(aim / (np.abs(aim).max() or 1), still) > _STILL
            if not (moved & ~found).any():
                break
            found |= moved
        return found

    @functools.cached_property
    def _unsettled(self) -> Array:
        """For each coefficient, whether the rows that are not separated leave it open."""
        staying = triangularise(np.asfortranarray(self.rows[~self.separated]))
        free = null_space(staying, _STILL) if len(staying) else np.eye(self.rows.shape[1])
        sizes = np.linalg.norm(self.directions @ free, axis=1)
        return np.asarray(sizes > _STILL * sizes.max(initial=0))

    def involves(self, column: int) -> bool:
        return bool(self._unsettled[column])

    def is_open(self, column: int, sign: int) -> bool:
        """Whether the likelihood never falls as this coefficient goes off to one side."""
        if not self.involves(column):
            return False
        aim = sign * self.directions[column] / np.linalg.norm(self.directions[column])
        return bool(aim @ self._furthest(aim, np.zeros((0, len(aim)))) > _STILL)

    def terms_to_blame(self, spans: Sequence[range]) -> list[int]:
        """As few as will separate the same rows. Complete separation leaves every term open."""
        blamed = [t for t, span in enumerate(spans) if self._unsettled[span].any()]
        for t in blamed[::-1] if 1 < len(blamed) <= _MOST_TERMS_TO_TRY else []:
            others = [j for k, span in enumerate(spans) if k == t or k not in blamed for j in span]
            still = self.directions[[j for j in others if self._unsettled[j]]]
            still = still / np.linalg.norm(still, axis=1, keepdims=True)
            if self._movable(still).sum() == self.separated.sum():
                blamed.remove(t)
        return blamed


@quietly
def find_separation(estimation: Estimation, estimate: Estimate) -> Separation | None:
    family, model, step = estimation.family, estimation.model, estimate.last_step
    ends = np.array([family.spread.low, family.spread.high])
    is_open = np.isfinite(ends) & np.isinf(family.linkfun(ends))
    if not (is_open.any() and family.distribution.allows_zero and step.triangle.rank):
        return None
    place, y = estimation.place, estimation.y
    moves = place.rowwise(lambda: model.moves(step.spread(step.shifted_coefficients)))
    is_from_guess = estimate.before.guess is not None
    if (
        not is_from_guess
        and place.gather(lambda: max(moves.max(), -moves.min()), max) < _HARMLESS_STEP
    ):
        return None

    def at_edges() -> tuple[Array, Array, Array]:
        working, signs = model.on_all_rows(estimate.before), np.zeros(len(y))
        for end in ends[is_open]:
            signs[y == end] = np.sign(family.linkfun(end))
        signs[working.weights == 0] = 0
        return signs, (working.targets - moves) / working.residuals, working.weights

    signs, kept_share, weights = place.rowwise(at_edges)
    if place.gather(lambda: bool((kept_share[signs != 0] > 0.5).all()), min):
        return None

    def settled_and_suspect() -> tuple[Array, Array]:
        suspect = signs != 0
        if estimate.converged:
            # A separated row is by now fitted closely, or is still on its way out.
            gaps = np.abs(y - family.linkinv(model.linear_predictor(estimate.coefficients)))
            suspect &= (kept_share < 0.99) | (gaps < 1e-3)
        return ((weights > 0) & ~suspect).astype(float), np.where(suspect, signs, 0)

    separation = _cone(estimation, step.triangle.kept, *place.rowwise(settled_and_suspect))
    return separation if separation is not None and separation.separated.any() else None


def _pooled(first: tuple[Array, Array], second: tuple[Array, Array]) -> tuple[Array, Array]:
    marks, places = np.unique(np.concatenate([first[0], second[0]]), return_index=True)
    rows = np.vstack([first[1], second[1]])[places]
    if rows.size > _MOST_GATHERED:
        raise SlrError(
            "The terms seem to separate the outcomes, so that some estimates are infinite, in too"
            " many rows to check on Dask. To see which terms, fit to a part of the data, such as"
            " data.sample(frac=0.01).compute()."
        )
    return marks, rows


def _cone(
    estimation: Estimation, kept: list[int], settled: Array, signs: Array
) -> Separation | None:
    """Among the directions that move no settled row."""
    columns, shifts = estimation.problem.columns, estimation.model.shifts[:-1]
    directions = np.eye(len(shifts))[:, kept]
    if estimation.place.gather(lambda: bool(settled.any()), max):
        triangle = rough_triangle(estimation.problem._replace(weights=settled))
        directions = triangle.null_directions()[:, np.isin(triangle.dropped, kept)]
        shifts = triangle.shifts
    if not directions.size:
        return None
    # Rows that move alike are one constraint, and a random mix of the directions tells which do.
    mix = directions @ np.random.default_rng(0).uniform(1, 2, size=(int(directions.shape[1]),))
    frame, design = estimation.frame, estimation.design

    def distinct_rows() -> tuple[Array, Array]:
        suspects = np.flatnonzero(signs)
        marks, places = np.unique((columns.combined(mix, shifts) * signs)[suspects], True)
        picked = suspects[places]
        few = design.columns(
            {v: frame.columns[v][picked] for v in frame.terms.predictors}, len(picked)
        )
        parts = [directions[:0], *(part for _, part in few.products(directions, shifts))]
        return marks, np.vstack(parts) * signs[picked, None]

    rows = estimation.place.gather(distinct_rows, _pooled)[1]
    scales = np.abs(rows).max(axis=0).clip(1e-300)
    rows, directions = rows / scales, directions / scales
    lengths = np.linalg.norm(rows, axis=1)
    rows = rows[lengths > 1e-9] / lengths[lengths > 1e-9, None]
    if estimation.problem.intercept:
        directions[0] -= shifts @ directions
    # In units of each column's size, so that the coefficients can be compared.
    sizes = rough_triangle(estimation.problem).raw_lengths
    return Separation(rows, directions * sizes[:, None])
