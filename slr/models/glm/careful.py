"""The careful path, also where the best means lie at the very end of their range.

A link such as the log for a probability lets a mean reach its bound, where its weight is infinite
and halved steps jam. Moving each response a little inwards keeps the best means inside, as a
logarithmic barrier would. The problem is solved with less and less of that.
"""

import functools
import math
from collections.abc import Callable

import numpy as np

from slr.arrays import Array
from slr.engine.irls import Control, Estimate, careful_path
from slr.engine.place import Place
from slr.engine.working import Point, Reweighting
from slr.models.glm.families import Family

_INWARD_SHARES = (1e-2, 1e-4, 1e-6, 1e-8)
_CLEAR_OF_BOUND = 1e-5


def bound_distance(family: Family, place: Place, means: Callable[[], Array]) -> float:
    """How near the means come to an end of their range that the link can reach, for their size."""
    ends = np.array([family.spread.low, family.spread.high])
    reachable = ends[np.isfinite(ends) & np.isfinite(family.linkfun(ends))]
    if not len(reachable):
        return math.inf

    def measure() -> tuple[float, float, int]:
        values = means().astype(float, copy=False)
        gap = min(np.abs(values - end).min(initial=math.inf) for end in reachable)
        return gap, np.abs(values).sum(), len(values)

    gap, total, count = place.gather(
        measure, lambda a, b: (min(a[0], b[0]), a[1] + b[1], a[2] + b[2])
    )
    return float(gap / (total / count)) if total else math.nan


def is_at_bound(family: Family, place: Place, means: Callable[[], Array]) -> bool:
    return bound_distance(family, place, means) < _CLEAR_OF_BOUND


def _towards(middle: float, share: float, y: Array) -> Array:
    return y + share * (middle - y)


def careful_estimate(
    model: Reweighting, family: Family, starts: list[Array], control: Control, kept: list[int]
) -> Estimate | None:
    y, place = model.response, model.place
    if bound_distance(family, place, lambda: y) != 0:
        return careful_path(model, starts, control, kept)
    middle, iterations = 0.5, 0
    if family.spread.high != 1:
        middle = place.gather(lambda: float(y.sum(dtype=float))) / model.predictors.row_count
    found = None
    for share in _INWARD_SHARES:
        inward = model.with_response(place.rowwise(functools.partial(_towards, middle, share, y)))
        found = careful_path(
            inward, [*starts, *([found.coefficients] if found else [])], control, kept
        )
        if found is None:
            return None
        iterations += found.iterations
    assert found is not None
    eta = model.linear_predictor(found.coefficients)
    if not is_at_bound(family, place, lambda: family.linkinv(eta)):
        found = careful_path(model, [found.coefficients], control, kept) or found
        return found._replace(iterations=iterations + found.iterations)
    deviance = model.visit(Point(found.coefficients), wants_step=False).deviance
    return found._replace(deviance=deviance, iterations=iterations, at_boundary=True)
