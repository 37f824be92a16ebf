"""Parts of the rows can be reduced on their own and merged, and a schema holds no rows."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import slr
from slr.design.newdata import read_inputs
from slr.engine.columns import Product
from slr.engine.cross_products import CrossProducts
from slr.engine.problem import Problem
from slr.engine.reduction import Total
from slr.engine.triangle import StackedQR

FORMULA = "y ~ g * x + h + poly(x, z, degree = 2) + ns(z, 3) + scale(w) + I(w^2 - mean(w))"


@pytest.fixture(scope="module")
def frame():
    rng, n = np.random.default_rng(3), 50_000
    numbers = {name: rng.uniform(1, 9, n) for name in "xyzw"}
    return pd.DataFrame({**numbers, **{f: rng.choice(list("abcdefgh"), n) for f in "gh"}})


def test_a_schema_pickles_small_and_codes_rows_as_the_fit_did(frame):
    fit = slr.lm(FORMULA, frame)
    stored = pickle.dumps((fit._model.replay.schema, fit._model.design))
    assert len(stored) < 30_000
    schema, design = pickle.loads(stored)
    variables = schema.evaluate(read_inputs(schema, frame.tail(3))[0], 3)
    assert_allclose(
        design.columns(variables, 3).block(slice(None)).T, slr.model_matrix(fit).tail(3), atol=1e-12
    )


def test_merged_parts_equal_the_whole(frame):
    model = slr.lm(FORMULA, frame)._model
    matrix, weights = model.predictors.block(slice(None)).T, frame["w"].to_numpy()
    shifts = np.zeros(matrix.shape[1])
    product = Product(model.predictors, np.eye(len(shifts)), shifts)

    def merged(start):
        parts = []
        for rows in (slice(0, 7), slice(7, 30_000), slice(30_000, None)):
            columns = model.design.columns(
                [c[rows] for c in model.frame.columns], len(matrix[rows])
            )
            parts.append(Problem(columns, columns.width, weights[rows], True, 0).reduce(start()))
        for part in parts[1:]:
            parts[0].merge(part)
        return parts[0]

    expected = matrix.T @ (matrix * weights[:, None])
    r = merged(lambda: StackedQR(shifts)).r
    total = merged(lambda: Total(lambda block: block.times(product) @ block.times(product).T, 9))
    for found in (
        merged(lambda: CrossProducts(model.predictors, shifts)).matrix(),
        r.T @ r,
        total.value,
    ):
        assert_allclose(found, expected, atol=1e-12 * expected.max())
