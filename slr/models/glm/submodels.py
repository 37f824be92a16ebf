"""Sub-models of a generalised linear model, each fitted afresh as R fits it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from slr.arrays import Array
from slr.design.frame import ModelData
from slr.engine.irls import Estimate
from slr.errors import choose, listing, warn
from slr.fits.model import Model
from slr.fits.regression import Regressors
from slr.fits.submodels import Key, Scoring, Size, Submodels
from slr.inference.anova import anova_table, chi_squared_tests, f_tests
from slr.models.glm.estimation import (
    Estimation,
    last_weights_and_residuals,
    pearson_dispersion,
    selection_criterion,
)
from slr.models.glm.families import Family
from slr.models.glm.separation import find_separation
from slr.results.anova_table import AnovaTable
from slr.syntax.tree import Node


class Part(NamedTuple):
    """One model of the response."""

    estimation: Estimation
    estimate: Estimate

    @property
    def rank(self) -> int:
        return self.estimate.last_step.triangle.rank

    def score_for(self, larger: Part) -> float:
        """Rao's statistic, times the dispersion: what `larger` explains of this one's residuals."""
        weights, residuals = last_weights_and_residuals(*self)
        regressors = Regressors.of(larger.estimation.frame, larger.estimation.design, weights)
        return float(np.square(regressors.effects(residuals)).sum())


class GeneralisedSubmodels(Submodels):
    def __init__(
        self,
        model: Model,
        estimation: Estimation,
        estimate: Estimate,
        is_dispersion_known: bool,
        more: Sequence[Node],
    ) -> None:
        super().__init__(model, more)
        self.rows, self.is_dispersion_known = model.observation_count, is_dispersion_known
        self.whole = Part(estimation, estimate)
        self.parts = {frozenset(self.keys(model.terms)): self.whole}
        family = estimation.family
        self.is_one_step = (family.family, family.link) == ("gaussian", "identity")
        self.has_own_start = not {"start", "init_theta"}.isdisjoint(model.request.options)

    def reweighted(self, frame: ModelData, weights: Array) -> Array | None:
        if self.has_own_start:
            return None
        whole = self.whole.estimation
        response = whole.response._replace(weights=weights)
        estimation = Estimation(frame, whole.design, response, whole.family, whole.control)
        # A start at the whole fit's estimates would save steps, but stop at other digits than R's.
        part = Part(estimation, estimation.estimate())
        if part.rank != self.whole.rank or not part.estimate.converged:
            return None
        return estimation.model.linear_predictor(part.estimate.coefficients)

    def part(self, keys: Sequence[Key]) -> Part:
        """A candidate is not cached, since each one holds a model matrix."""
        if (part := self.parts.get(frozenset(keys))) is None:
            estimation = self.whole.estimation.with_design(self.design(keys), self.frame)
            part = Part(estimation, estimation.estimate())
            if not part.estimate.converged:
                self._warn_of_doubt(part)
        return part

    def move_to(self, keys: Sequence[Key]) -> Size:
        self.parts = {frozenset(keys): self.part(keys)}
        return self.size(keys)

    def _warn_of_doubt(self, part: Part) -> None:
        if find_separation(*part) is None:
            names = listing(part.estimation.design.names)
            warn(
                f"The model of {names} did not converge, so its deviance is too high. Raise maxit=."
            )

    def size(self, keys: Sequence[Key]) -> Size:
        part = self.part(keys)
        return Size(keys, part.rank, part.estimate.deviance)

    def criterion(self, size: Size, scoring: Scoring) -> float:
        return selection_criterion(*self.part(size.keys), scoring.k)

    def dispersion(self, part: Part) -> float:
        if self.is_dispersion_known:
            return 1.0
        return pearson_dispersion(*part, self.rows - part.rank)

    def table(self, sizes: Sequence[Size], labels: Sequence[str], scoring: Scoring) -> AnovaTable:
        test = choose("test", scoring.test, ["none", "Rao", "LRT", "Chisq", "F"])
        current = self.part(sizes[0].keys)
        dispersion, family = scoring.scale or self.dispersion(current), current.estimation.family
        rank, deviance = np.array([(size.rank, size.deviance) for size in sizes]).T
        df = np.abs(rank - rank[0])
        df[0] = np.nan
        with np.errstate(all="ignore"):
            misfit = deviance / dispersion
            if family.family == "gaussian":
                misfit = (
                    deviance / scoring.scale
                    if scoring.scale
                    else self.rows * np.log(deviance / self.rows)
                )
            # The dispersion stays that of the model as it stands, so only changes in AIC are new.
            change = misfit + scoring.k * rank
            aic = self.criterion(sizes[0], scoring) + (change - change[0])
            columns = {"Df": df, "Deviance": deviance} | (
                {} if np.isnan(aic).all() else {"AIC": aic}
            )
            direction = np.where(rank > rank[0], -1, 1)
            if test in ("LRT", "Chisq"):
                statistics = np.maximum(direction * (misfit - misfit[0]), 0) + 0 * df
                columns["LRT" if dispersion == 1 else "scaled dev."] = statistics
                columns["Pr(>Chi)"] = chi_squared_tests(statistics, df)
            elif test == "Rao":
                others = (self.part(size.keys) for size in sizes[1:])
                pairs = (sorted([one, current], key=lambda part: part.rank) for one in others)
                scores = np.array([np.nan, *(small.score_for(large) for small, large in pairs)])
                columns["Rao score" if dispersion == 1 else "scaled Rao sc."] = scores / dispersion
                columns["Pr(>Chi)"] = chi_squared_tests(scores / dispersion, df)
            elif test == "F":
                warn_if_f_is_idle(family, "assumes the quasi family")
                residual_df = self.rows - np.maximum(rank, rank[0])
                larger = np.where(rank > rank[0], deviance, deviance[0])
                squares = np.maximum(direction * (deviance - deviance[0]), 0)
                columns["F value"], columns["Pr(>F)"] = f_tests(
                    squares, df, larger / residual_df, residual_df
                )
        return anova_table(columns, ["<none>", *labels])


def warn_if_f_is_idle(family: Family, claim: str) -> None:
    if family.distribution.is_dispersion_known:
        warn(
            f'The {family.family} family has no dispersion to estimate, so test="F" {claim}. Use'
            ' test="Chisq".'
        )
