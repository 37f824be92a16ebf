"""Finding the estimates: R's path first, and the careful one if that goes wrong."""

import functools
import math
from collections.abc import Callable

import numpy as np

from slr.arrays import Array, quietly
from slr.design.coding import Design
from slr.design.frame import ModelData
from slr.engine.irls import Control, Estimate, is_above, plain_path
from slr.engine.solution import Solution
from slr.engine.solve import rough_triangle
from slr.engine.working import Guess, Point, Reweighting
from slr.errors import SlrError
from slr.fits.regression import problem_of
from slr.models.glm.careful import careful_estimate
from slr.models.glm.families import Family
from slr.models.glm.likelihoods import Fitted
from slr.models.glm.links import LINKS
from slr.models.glm.response import Response
from slr.printing.numbers import UNDEFINED

# Halved steps are shorter, so the careful path may take more of them than R allows its own.
_CAREFUL_ITERATIONS = 200
_MIN_LOG_LINK_MEAN = 1e-14  # the inverse link has a floor of 2.2e-16, as in R
_OF_RESPONSE = ("mean", "deviance_about_mean")  # each costs a pass, whatever the design


def _in_range(y: Array, weights: Array) -> Array:
    """A row of no weight is absent, so nothing in it may be out of range."""
    return y if weights.all() else np.where(weights > 0, y, 0.5)


class Estimation:
    """One design, response and family."""

    def __init__(
        self, frame: ModelData, design: Design, response: Response, family: Family, control: Control
    ) -> None:
        self.frame, self.design, self.response = frame, design, response
        self.family, self.control = family, control
        y, weights = response.values, response.weights
        self.place = frame.place
        self.y = y if weights is None else self.place.rowwise(lambda: _in_range(y, weights))
        self.problem = problem_of(frame, design, [], weights)
        self.model = Reweighting(self.problem, self.y, frame.offset, family)

    def usual_guess(self, rows: slice) -> Array:
        weights = 1.0 if self.response.weights is None else self.response.weights[rows]
        if self.response.trials is not None:
            weights = self.response.trials[rows]
        means = self.family.distribution.start(self.y[rows].astype(float), weights)
        return LINKS[self.family.link].of_mean(means)

    @functools.cached_property
    def mean(self) -> float:
        y, weights = self.y, self.response.weights
        if weights is None:
            return self.place.gather(lambda: float(y.sum(dtype=float))) / self.frame.row_count
        total, weight = self.place.gather(lambda: np.array([y @ weights, weights.sum()]))
        return float(total / weight)

    @functools.cached_property
    def deviance_about_mean(self) -> float:
        return self.place.gather(functools.partial(self._deviance_about, np.array([self.mean])))

    def _deviance_about(self, mean: Array) -> float:
        if self.y.dtype.kind != "f" and self.y.min() >= 0 and self.y.max() <= len(self.y):
            tally = np.bincount(self.y.astype(np.intp, copy=False), self.response.weights)
            return self._deviance(np.arange(len(tally), dtype=float), mean, tally)
        return self._deviance(self.y, mean, self.response.weights)

    def _deviance(self, y: Array, means: Array, weights: Array | None) -> float:
        if len(means) == 1 and y.min() == y.max() == means[0]:
            return 0.0
        with np.errstate(all="ignore"):
            units = self.family.unit_deviances(y.astype(float, copy=False), means)
        return float(units.sum() if weights is None else units[weights > 0] @ weights[weights > 0])

    def null_deviance(self, fitted: Callable[[], Array]) -> float:
        """Of the model with only the offset and any intercept, started from a linear predictor."""
        frame = self.frame
        if not self.design.intercept:
            offset = np.zeros(1) if frame.offset is None else frame.offset
            return self.place.gather(
                lambda: self._deviance(self.y, self.family.linkinv(offset), self.response.weights)
            )
        if frame.offset is None:
            return self.deviance_about_mean
        bare = self.with_design(Design(frame, None, []))
        return bare.estimate(guess=self.place.rowwise(fitted).__getitem__).deviance

    def with_design(self, design: Design, frame: ModelData | None = None) -> Estimation:
        other = Estimation(frame or self.frame, design, self.response, self.family, self.control)
        vars(other).update({k: v for k, v in vars(self).items() if k in _OF_RESPONSE})
        return other

    def with_family(self, family: Family) -> Estimation:
        return Estimation(self.frame, self.design, self.response, family, self.control)

    @functools.cached_property
    def kept(self) -> list[int]:
        """The rank under the prior weights, for when a start gives weights that could mislead."""
        return rough_triangle(self.problem).kept

    @quietly
    def estimate(self, start: Array | None = None, guess: Guess | None = None) -> Estimate:
        """From the coefficients `start`, or the linear predictor `guess`, or else as R starts."""
        return self.model.problem.sharing_cores(lambda: self._estimate(start, guess))

    def _estimate(self, start: Array | None, guess: Guess | None) -> Estimate:
        if self.family.link == "log" and 0 < self.mean < _MIN_LOG_LINK_MEAN:
            raise SlrError(
                f"The mean of the response is {self.mean:.2g}, and the log link needs at least"
                f" {_MIN_LOG_LINK_MEAN:g}. Multiply the response by a constant, which changes only"
                " the intercept."
            )
        zeros = np.zeros(self.problem.predictor_count)
        if start is not None:
            start = self.model.unshifted(start, sign=-1)
            guess = self.model.linear_predictor(start).__getitem__
        kept = None if guess is None else self.kept
        point = Point(zeros, guess or self.usual_guess)
        found = plain_path(self.model, point, self.control, kept, start)
        if found is not None and found.is_sound and not self._is_worse_than_mean(found):
            return found
        is_limit_usual = self.control.maxit >= Control().maxit
        most = (
            max(self.control.maxit, _CAREFUL_ITERATIONS) if is_limit_usual else self.control.maxit
        )
        starts = [*self.flat_starts(), *([] if found is None else [found.coefficients])]
        if start is not None and len(self.kept) == len(start):
            starts.append(start)
        found = careful_estimate(
            self.model, self.family, starts, self.control._replace(maxit=most), self.kept
        )
        if found is None:
            raise SlrError(
                f"No coefficients were found that keep every mean in the range of the"
                f" {self.family.family} family with the {self.family.link} link. Give start=, add"
                " an intercept, or use another link."
            )
        return found

    def _is_worse_than_mean(self, found: Estimate) -> bool:
        """With an intercept and no offset, the mean is among the fits, so it cannot be better."""
        if not (found.converged and self.design.intercept and self.frame.offset is None):
            return False
        is_reachable = np.isfinite(self.family.linkfun(self.mean))
        return bool(is_reachable) and is_above(
            found.deviance, self.deviance_about_mean, self.control.epsilon
        )

    def flat_starts(self) -> list[Array]:
        """Coefficients that give each row about the mean response, as far as the offset allows."""
        family, offset, place, count = (
            self.family,
            self.frame.offset,
            self.place,
            self.frame.row_count,
        )
        typical = self.mean if family.spread.low < self.mean < family.spread.high else 0.5
        level = float(family.linkfun(typical))
        if not math.isfinite(level):
            size = place.gather(lambda: float(np.abs(self.y).sum(dtype=float))) / count
            level = float(family.linkfun(size or 0.5))
        # Some links have a bound on one side, which the offset's extremes must stay clear of.
        gaps = [0.0]
        if offset is not None and (known := self.frame.specimen.offset) is not None:
            gaps = [place.gather(lambda: offset.sum()) / count, known.min(), known.max()]
        if self.design.intercept:
            return [np.eye(1, self.problem.predictor_count)[0] * (level - gap) for gap in gaps]
        ones = self.problem.columns.followed_by([place.rowwise(lambda: np.ones(count))])
        unit = Solution(rough_triangle(self.problem._replace(columns=ones, kept=self.kept)), 0)
        return [unit.spread(unit.coefficients) * (level - gap) for gap in gaps]


def fitted_rows(estimation: Estimation, estimate: Estimate) -> Fitted:
    place, given, coefficients = (
        estimation.place,
        estimation.response.weights,
        estimate.coefficients,
    )

    def counted(values: Array) -> Array:
        return values if given is None or given.all() else values[given > 0]

    def means() -> Array:
        return counted(estimation.family.linkinv(estimation.model.linear_predictor(coefficients)))

    y, weights, trials = place.rowwise(
        lambda: [None if values is None else counted(values) for values in estimation.response]
    )
    assert y is not None
    known = means if place.is_partitioned else functools.cache(means)
    return Fitted(y, weights, trials, estimate.deviance, known, place)


@quietly
def log_likelihood(estimation: Estimation, estimate: Estimate) -> float:
    """NA for a quasi family."""
    of_fit = estimation.family.distribution.log_likelihood
    return math.nan if of_fit is None else of_fit(fitted_rows(estimation, estimate))


def selection_criterion(estimation: Estimation, estimate: Estimate, k: float) -> float:
    """The AIC, with `k` for each coefficient. A dispersion counts 2, whatever `k` is."""
    penalty = k * estimate.last_step.triangle.rank + 2 * estimation.family.extra_parameters
    return penalty - 2 * log_likelihood(estimation, estimate)


def pearson_dispersion(estimation: Estimation, estimate: Estimate, df: int) -> float:
    """As in R, from the final residuals and the weights of the last step."""
    if not df:
        return UNDEFINED
    weights, residuals = last_weights_and_residuals(estimation, estimate)
    return estimation.place.gather(lambda: float(np.square(residuals) @ weights)) / df


def last_weights_and_residuals(estimation: Estimation, estimate: Estimate) -> tuple[Array, Array]:
    model, before, after = estimation.model, estimate.before, Point(estimate.coefficients)
    return model.place.rowwise(
        lambda: (model.on_all_rows(before).weights, model.on_all_rows(after).residuals)
    )
