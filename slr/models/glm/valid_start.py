"""Coefficients that keep every mean in range while one of them is held, by linear programming."""

import numpy as np

from slr.arrays import Array
from slr.engine.working import Reweighting
from slr.models.glm.families import Family
from slr.models.glm.links import LINKS

_BATCH = 200  # the programme takes in rows as they object, so many at a time


def predictor_range(family: Family) -> tuple[float, float]:
    """The values of the linear predictor that give a valid mean."""
    ends = family.linkfun(np.array([family.spread.low, family.spread.high]))
    low, high = (-np.inf, np.inf) if np.isnan(ends).any() or ends[0] == ends[1] else sorted(ends)
    return max(low, 0.0) if LINKS[family.link].is_positive else low, high


def valid_start(model: Reweighting, family: Family, near: Array, free: list[int]) -> Array | None:
    """`near`, with its `free` coefficients moved. None if no values of them will do."""
    from scipy.optimize import linprog

    eta, (low, high) = model.linear_predictor(near), predictor_range(family)
    sides = [(sign, end) for sign, end in ((1, low), (-1, high)) if np.isfinite(end)]
    if not sides:
        return near
    units = np.eye(len(near))[free]
    columns = np.array([model.moves(unit) for unit in units]).reshape(len(free), len(eta)).T
    slack = np.concatenate([sign * (eta - end) for sign, end in sides])
    size, lengths = np.abs(slack).mean(), np.abs(columns).max(axis=0)
    # The last unknown is the least room that any row has. It is made large, up to a limit.
    moves = np.vstack([sign * columns / lengths for sign, _ in sides])
    rows = np.column_stack([-moves, np.ones(len(moves))])
    objective, bounds = -np.eye(len(free) + 1)[-1], [(None, None)] * len(free) + [(None, 0.5)]
    active = np.argsort(slack)[:_BATCH]
    while True:
        best = linprog(objective, rows[active], slack[active] / size, bounds=bounds).x
        if best is None or best[-1] <= 0:
            return None
        room = slack / size + moves @ best[:-1]
        objecting = np.setdiff1d(np.flatnonzero(room < best[-1] / 2), active)
        if not len(objecting):
            return np.asarray(near + size * (best[:-1] / lengths) @ units)
        active = np.concatenate([active, objecting[np.argsort(room[objecting])[:_BATCH]]])
