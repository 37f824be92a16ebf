"""Confidence intervals from the profile of the deviance.

R walks out from the estimate in steps of about half a standard error, and reads the ends off a
spline through the signed roots of the rise in deviance. The same walk gives R's digits. Where the
walk cannot find an end, as when an estimate is infinite, the end is solved for.
"""

import functools
import math

import numpy as np

from slr.arrays import Array
from slr.engine.irls import Control, Estimate, plain_path
from slr.engine.working import Guess, Point, Reweighting
from slr.fits.wald import t_multiplier
from slr.models.glm.careful import careful_estimate
from slr.models.glm.estimation import Estimation
from slr.models.glm.valid_start import valid_start
from slr.stats.interpolation import interpolated

# R's settings: the walk goes a little beyond the level, in five steps if the profile is straight.
_STEPS_TO_END, _MOST_STEPS, _POINTS_PER_STEP = 5, 9, 3
_MOST_DOUBLINGS = 60
_LEVEL = 1e-4  # a profile that rises by no more than this share as the distance doubles is flat
_TIGHT = Control(epsilon=1e-10, maxit=100)


class Profile:
    """The deviance with one coefficient held, and the others at their best."""

    def __init__(
        self, estimation: Estimation, estimate: Estimate, column: int, scale: float
    ) -> None:
        self.estimation, self.column, self.scale = estimation, column, scale
        self.deviance = estimate.deviance
        self.free = [j for j in estimate.last_step.triangle.kept if j != column]
        self.model, self.best = estimation.model, estimate.coefficients
        self.centre = float(self.model.unshifted(self.best)[column])
        if column == 0 and estimation.design.intercept:
            # With the intercept held, nothing is left to take up a shift.
            self.best = self.model.unshifted(self.best)
            problem = estimation.problem._replace(intercept=False)
            self.model = Reweighting(problem, estimation.y, self.model.offset, estimation.family)

    def _root(self, deviance: float) -> float:
        return math.sqrt(max(deviance - self.deviance, 0)) / self.scale

    def _holding(self, value: float, coefficients: Array) -> Array:
        held = coefficients.copy()
        held[self.column] = value
        return held

    def _from(self, value: float, guess: Guess) -> Estimate | None:
        start = Point(self._holding(value, np.zeros(len(self.best))), guess)
        return plain_path(self.model, start, self.estimation.control, self.free)

    def walked_ends(self, level: float, error: float, df: float) -> list[float]:
        """NaN for an end that the walk does not reach, or does not reach soundly."""
        reach = t_multiplier(1 - (1 - level) / 4, df)
        # The spline is in units of `error`, since the cube of a coefficient can overflow.
        distances, roots = [0.0], [0.0]
        for sign in (-1, 1):
            coefficients, root = self.best, 0.0
            for step in range(1, _MOST_STEPS + 1):
                distance = sign * step * reach / _STEPS_TO_END
                value = self.centre + distance * error
                found = self._from(value, self.model.linear_predictor(coefficients).__getitem__)
                if found is None or not found.is_sound or self._root(found.deviance) <= root:
                    return [math.nan, math.nan]
                coefficients, root = found.coefficients, self._root(found.deviance)
                distances.append(distance)
                roots.append(sign * root)
                if root >= reach:
                    break
        grid, curve = interpolated(
            np.array(distances), np.array(roots), _POINTS_PER_STEP * len(distances)
        )
        if not (np.diff(curve) > 0).all():
            return [math.nan, math.nan]
        cutoff = t_multiplier(level, math.inf)
        return list(self.centre + error * np.interp([-cutoff, cutoff], curve, grid, np.nan, np.nan))

    def _lowest(self, value: float, inside: Array) -> Estimate | None:
        """None if the value leaves some mean out of range, whatever the other coefficients are."""
        family, held = self.estimation.family, self._holding(value, inside)
        # A fit started from the data is not led astray by estimates that have run far out.
        fresh = self._from(value, self.estimation.usual_guess)
        starts = [held, *([] if fresh is None else [fresh.coefficients])]
        if gone := inside[self.column] - self.best[self.column]:
            onward = (value - self.best[self.column]) / gone * (inside - self.best)
            starts.append(self._holding(value, self.best + onward))
        found = careful_estimate(self.model, family, starts, _TIGHT, self.free)
        if found is None or found.at_boundary or not found.converged:
            start = valid_start(self.model, family, held, self.free)
            if start is not None:
                again = careful_estimate(self.model, family, [start], _TIGHT, self.free)
                found = min(
                    filter(None, [found, again]), key=lambda one: one.deviance, default=None
                )
        return found

    def solved_end(self, level: float, sign: int, stride: float) -> float:
        from scipy.optimize import brentq

        cutoff, inside = t_multiplier(level, math.inf), self.best

        @functools.cache  # it starts from earlier answers, so asking again could give another
        def excess(value: float) -> float:
            nonlocal inside
            found = self._lowest(value, inside)
            root = 2 * cutoff if found is None else self._root(found.deviance)
            if found is not None and root < cutoff:
                inside = found.coefficients
            return root - cutoff

        near = self.centre
        if excess(near) > 0:
            return math.nan
        for doublings in range(_MOST_DOUBLINGS):
            far = near + sign * stride * 2**doublings
            if excess(far) > 0:
                return float(brentq(excess, near, far, xtol=1e-7 * stride))
            if doublings > 3 and abs(excess(far) - excess(near)) < _LEVEL * (excess(far) + cutoff):
                break
            near = far
        return sign * math.inf
