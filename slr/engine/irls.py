"""Iteratively reweighted least squares, by R's path wherever that path is sound.

R takes full steps, halves one only if it leaves the range of the mean, and stops when the deviance
no longer changes. Taking the same path gives R's digits and count of iterations. But nothing in it
makes the deviance fall, so it can cycle, or stall far above where it has been. The careful path
halves each step until the deviance falls.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from slr.arrays import Array
from slr.engine.solution import Solution
from slr.engine.working import Point, Reweighting, Visit

_MOST_HALVINGS = 60


class Control(NamedTuple):
    epsilon: float = 1e-8
    maxit: int = 25


class Estimate(NamedTuple):
    coefficients: Array  # of all the shifted predictors
    deviance: float
    iterations: int
    converged: bool
    at_boundary: bool  # whether a step had to be halved to stay in range
    # As in R, the weights and the factor are those of the last step, and so of the point before.
    last_step: Solution
    before: Point
    is_sound: bool = True


def _has_settled(deviance: float, before: float, epsilon: float) -> bool:
    return abs(deviance - before) < epsilon * (abs(deviance) + 0.1)


def plain_path(
    model: Reweighting,
    start: Point,
    control: Control,
    kept: list[int] | None = None,
    fallback: Array | None = None,
) -> Estimate | None:
    """None where R gives up. `fallback` is the coefficients to halve a bad first step towards."""
    visit, at_boundary = model.visit(start), False
    if math.isinf(visit.deviance):
        return None
    if kept is None:
        kept = model.rank_at(visit)
    lowest = math.inf if fallback is None else visit.deviance
    has_risen = False
    for iteration in range(1, control.maxit + 1):
        change, fall = model.change(visit, kept)
        target = visit.point.coefficients + change
        # The step tells how far the deviance should fall. If this is the last, no more is needed.
        seems_last = _has_settled(visit.deviance - 2 * fall, visit.deviance, control.epsilon)
        after = model.visit(Point(target), wants_step=not seems_last)
        for _ in range(control.maxit):
            if math.isfinite(after.deviance) or fallback is None:
                break
            target, at_boundary = (target + fallback) / 2, True
            after = model.visit(Point(target))
        if math.isinf(after.deviance):
            return None
        converged = _has_settled(after.deviance, visit.deviance, control.epsilon)
        is_higher = is_above(after.deviance, lowest, control.epsilon)
        has_risen = has_risen or is_higher
        if converged or iteration == control.maxit:
            is_sound = not (is_higher if converged else has_risen)
            figures = after.deviance, iteration, converged, at_boundary
            return Estimate(target, *figures, model.step(visit, kept), visit.point, is_sound)
        visit, fallback, lowest = after, target, min(lowest, after.deviance)
    return None


def is_above(deviance: float, other: float, epsilon: float) -> bool:
    """By more than the stopping rule leaves open."""
    return deviance > other and not _has_settled(deviance, other, max(10 * epsilon, 1e-7))


def careful_path(
    model: Reweighting, starts: Iterable[Array], control: Control, kept: list[int]
) -> Estimate | None:
    """From the best of some coefficients. None if none of them is in range."""
    visits = [model.visit(Point(start), wants_step=False) for start in starts]
    visit = min(visits, key=lambda one: one.deviance)
    if math.isinf(visit.deviance):
        return None
    for iteration in range(1, control.maxit + 1):
        target = visit.point.coefficients + model.change(visit, kept)[0]
        after, at_boundary = _descend(model, visit, target)
        # A short step changes the deviance little even far from the end, so it must do better.
        is_full = np.array_equal(after.point.coefficients, target)
        epsilon = control.epsilon * (1 if is_full else 1e-4)
        converged = _has_settled(after.deviance, visit.deviance, epsilon)
        if converged or iteration == control.maxit:
            figures = after.deviance, iteration, converged, at_boundary
            return Estimate(
                after.point.coefficients, *figures, model.step(visit, kept), visit.point
            )
        visit = after
    return None


def _descend(model: Reweighting, visit: Visit, target: Array) -> tuple[Visit, bool]:
    """The first of the halved steps that lowers the deviance, and whether one left the range."""
    left_range = False
    for halvings in range(_MOST_HALVINGS):
        after = model.visit(Point(target), wants_step=not halvings)
        if after.deviance <= visit.deviance:
            return after, left_range
        left_range = left_range or math.isinf(after.deviance)
        target = (target + visit.point.coefficients) / 2
    return visit, left_range
