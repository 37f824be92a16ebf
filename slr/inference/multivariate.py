"""Tests on several responses at once.

Each compares the sums of squares and products of a hypothesis, H, with those of the residuals, E,
through the eigenvalues of H E^-1. The triangular factor holds roots of both: a term's rows of the
response columns, and the rows below all the terms. The eigenvalues are the squared singular values
of the one root over the other, so no row of the data is read again and nothing is squared early.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from slr.arrays import Array
from slr.engine.triangle import Triangle
from slr.errors import SlrError, choose
from slr.fits.several import SeveralResponses
from slr.inference.anova import anova_table, kept_by_term
from slr.linear_algebra import norms, triangularise
from slr.results.anova_table import AnovaTable
from slr.results.containers import Table

TESTS = ("Pillai", "Wilks", "Hotelling-Lawley", "Roy")
TEST_COLUMNS = ("approx F", "num Df", "den Df", "Pr(>F)")
UNTESTED = [math.nan] * 5
TOLERANCE = 1e-7  # R's, for the share of a response's residual variance that is its own


class Hypothesis(NamedTuple):
    label: str
    root: Array  # of H, with a row for each degree of freedom


def named_test(argument: str, given: str | None) -> str:
    return choose(argument, given or "Pillai", TESTS)


def products_table(model: SeveralResponses, root: Array) -> Table:
    return Table(root.T @ root, model.response_names, model.response_names)


def residual_root(triangle: Triangle) -> Array:
    below = triangle.r[triangle.rank :, triangle.predictor_count :]
    return triangularise(np.array(below, order="F"))


class Errors:
    """The residuals of a fit, as what hypotheses are measured against."""

    def __init__(self, model: SeveralResponses, tolerance: float = TOLERANCE) -> None:
        self.root = residual_root(model.triangle)
        self.df, self.count = model.df_residual, len(model.parts)
        if self.df < self.count:
            raise SlrError(
                f"A test of {self.count} responses needs as many residual degrees of freedom, and"
                f" the fit has {self.df}. Use fewer responses or fewer terms."
            )
        noise = 1e-14 * model.triangle.raw_lengths[-self.count :]
        lost = np.abs(self.root.diagonal()) <= math.sqrt(tolerance) * norms(self.root) + noise
        if lost.any():
            j = int(lost.argmax())
            name = f" ('{model.response_names[j]}')" if model.response_names[j] else ""
            raise SlrError(
                f"The residuals have rank less than {self.count}: response {j + 1}{name} follows"
                " from the predictors and any responses before it. Leave it out of the response."
            )

    def standardised(self, root: Array) -> Array:
        """In the coordinates where E is the identity."""
        return np.asarray(scipy.linalg.solve_triangular(self.root, root.T, trans="T").T)

    def eigenvalues(self, root: Array) -> Array:
        """Largest first. Those beyond the degrees of freedom are exactly 0."""
        values = np.linalg.svd(self.standardised(root), compute_uv=False) ** 2
        return np.append(values, np.zeros(self.count - len(values)))

    def test(self, name: str, eigenvalues: Array, df: int) -> list[float]:
        """The statistic, the F that approximates it, that F's degrees of freedom, and p."""
        if not df:
            return UNTESTED
        p, fewer, more = self.count, min(self.count, df), max(self.count, df)
        values, top = eigenvalues[:fewer], p * df
        bottom: float
        if name == "Pillai":
            statistic, bottom = (values / (1 + values)).sum(), fewer * (self.df - p + fewer)
            ratio = statistic / (1 / (1 + values)).sum()
        elif name == "Wilks":  # by Rao's approximation
            power = math.sqrt((top * top - 4) / (p * p + df * df - 5)) if top > 2 else 1
            logarithm = np.log1p(values).sum()
            statistic, ratio = np.exp(-logarithm), np.expm1(logarithm / power)
            bottom = (self.df - (p - df + 1) / 2) * power - top / 2 + 1
        elif name == "Hotelling-Lawley":
            statistic, bottom = values.sum(), fewer * (self.df - p - 1) + 2
            ratio = statistic / fewer
        else:  # an upper bound on F, so p is a lower bound
            statistic = ratio = values[0]
            top, bottom = more, self.df - more + df
        if bottom <= 0:
            return [statistic, *UNTESTED[1:]]
        f = ratio * bottom / top
        return [statistic, f, top, bottom, scipy.special.fdtrc(top, bottom, f)]

    def row(self, name: str, root: Array) -> list[float]:
        return [len(root), *self.test(name, self.eigenvalues(root), len(root))]


def tests_table(
    rows: Sequence[Sequence[float]], labels: Sequence[str], statistic: str
) -> AnovaTable:
    names = ["Df", statistic, *TEST_COLUMNS]
    return anova_table(dict(zip(names, np.reshape(rows, (-1, len(names))).T)), labels)


def in_sequence(model: SeveralResponses, intercept: bool) -> list[Hypothesis]:
    """Each term given those before it. One that is wholly aliased is left out."""
    triangle = model.triangle
    effects = triangle.r[:, triangle.predictor_count :]
    terms = zip(model.terms.term_labels, kept_by_term(model.parts[0]))
    hypotheses = [Hypothesis(label, effects[places]) for label, places in terms if places]
    if intercept and model.design.intercept:
        shifts = triangle.r[0, 0] * triangle.shifts[triangle.predictor_count :]
        hypotheses.insert(0, Hypothesis("(Intercept)", effects[:1] + shifts))
    return hypotheses


def sequential_tests(errors: Errors, hypotheses: Sequence[Hypothesis], test: str) -> AnovaTable:
    rows = [*(errors.row(test, root) for _, root in hypotheses), [errors.df, *UNTESTED]]
    return tests_table(rows, [*(label for label, _ in hypotheses), "Residuals"], test)
