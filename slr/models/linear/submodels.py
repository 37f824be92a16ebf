"""Sub-models of a least-squares fit, all from one triangular factor."""

from collections.abc import Callable, Sequence

import numpy as np

from slr.arrays import Array
from slr.design.coding import Design
from slr.engine.solution import Solution
from slr.engine.solve import solve
from slr.engine.triangle import Triangle
from slr.errors import choose
from slr.fits.model import Model
from slr.fits.regression import problem_of
from slr.fits.request import Request
from slr.fits.submodels import Key, Scoring, Size, Submodels, without
from slr.inference.anova import anova_table, chi_squared_tests, f_tests
from slr.models.linear.losses import Losses
from slr.models.linear.response import responses_less_offset
from slr.partitions.frame import PartitionedFrame
from slr.results.anova_table import AnovaTable
from slr.syntax.terms import terms_of
from slr.syntax.tree import Node


def selection_criterion(rss: Array | float, rank: Array | int, n: int, scoring: Scoring) -> Array:
    """AIC without its constants or, if the error variance is known, Mallows' Cp."""
    with np.errstate(divide="ignore"):
        misfit = rss / scoring.scale - n if scoring.scale else n * np.log(rss / n)
    return np.asarray(misfit + scoring.k * rank)


class LinearSubmodels(Submodels):
    def __init__(self, model: Model, triangle: Triangle, more: Sequence[Node]) -> None:
        super().__init__(model, more)
        self.triangle, self.rows = triangle, model.observation_count
        self.kind: Callable[..., Model] = type(model)
        self.spans = dict(zip(self.keys(model.terms), model.design.spans))
        if more:
            self.expect(self.keys(self.frame.terms))

    def expect(self, keys: Sequence[Key]) -> None:
        """Only a term coded in a way not yet seen costs another pass over the rows."""
        if all(key in self.spans for key in keys):
            return
        every = list(dict.fromkeys([*self.spans, *keys]))
        frame, design = self.frame, self.design(every)
        responses, tolerance = responses_less_offset(frame), self.triangle.tolerance
        problem = problem_of(frame, design, responses, frame.weights, tolerance)
        self.triangle, self.spans = solve(problem)[0].triangle, dict(zip(every, design.spans))

    def _triangle_of(self, keys: Sequence[Key]) -> Triangle:
        self.expect(keys)
        intercept = [0] if self.triangle.intercept else []
        return self.triangle.select([*intercept, *(j for key in keys for j in self.spans[key])])

    def fitted_to(self, request: Request) -> Model | None:
        if not isinstance(self.frame, PartitionedFrame):
            return None
        terms = terms_of(request.formula)
        frame, keys = self.frame.narrowed(terms), self.keys(terms)
        if frame is None or self.contrasts is not None:
            return None
        design, triangle = Design(frame, None), self._triangle_of(keys)
        if design.names != self.design(keys).names:
            return None
        responses = responses_less_offset(frame)
        problem = problem_of(frame, design, responses, frame.weights, triangle.tolerance)
        with np.errstate(all="ignore"):
            return self.kind(request, frame, design, problem, Solution(triangle, 0))

    def size(self, keys: Sequence[Key]) -> Size:
        return _size(keys, self._triangle_of(keys))

    def sizes_without(self, keys: Sequence[Key], dropped: Sequence[Key]) -> list[Size]:
        triangle = self._triangle_of(keys)
        losses = Losses(triangle)
        ends = np.cumsum([triangle.intercept, *(len(self.spans[key]) for key in keys)]).tolist()
        columns = {key: list(range(start, end)) for key, start, end in zip(keys, ends, ends[1:])}
        whole = _size(keys, triangle)
        sizes = [whole]
        for gone in dropped:
            staying = without(keys, gone)
            if (loss := losses.without(columns[gone])) is None:
                sizes.append(self.size(staying))
            else:
                deviance = whole.deviance + loss.length * loss.length
                sizes.append(Size(staying, whole.rank - loss.rank, deviance))
        return sizes

    def criterion(self, size: Size, scoring: Scoring) -> float:
        return float(selection_criterion(size.deviance, size.rank, self.rows, scoring))

    def criterion_name(self, scoring: Scoring) -> str:
        return "Cp" if scoring.scale else "AIC"

    def table(self, sizes: Sequence[Size], labels: Sequence[str], scoring: Scoring) -> AnovaTable:
        test = choose("test", scoring.test, ["none", "Chisq", "F"])
        rank, rss = np.array([(size.rank, size.deviance) for size in sizes]).T
        df = np.abs(rank - rank[0])
        rss = np.where(df == 0, rss[0], rss)
        squares, smaller_rss = np.abs(rss - rss[0]), np.minimum(rss, rss[0])
        df[0] = squares[0] = np.nan
        columns = {"Df": df, "Sum of Sq": squares, "RSS": rss}
        columns[self.criterion_name(scoring)] = selection_criterion(rss, rank, self.rows, scoring)
        with np.errstate(all="ignore"):
            if test == "F":
                residual_df = self.rows - np.maximum(rank, rank[0])
                tests = f_tests(squares, df, smaller_rss / residual_df, residual_df)
                columns["F value"], columns["Pr(>F)"] = tests
            elif test == "Chisq" and scoring.scale:
                columns["Pr(>Chi)"] = chi_squared_tests(squares / scoring.scale, df)
            elif test == "Chisq":
                ratios = self.rows * np.log1p(squares / smaller_rss)
                columns["Pr(>Chi)"] = chi_squared_tests(ratios, df)
        return anova_table(columns, ["<none>", *labels])


def _size(keys: Sequence[Key], triangle: Triangle) -> Size:
    length = triangle.residual_length()
    return Size(keys, triangle.rank, length * length)
