"""Formula spellings and large inputs in emmeans() and glht(). Expected values are from R."""

import tracemalloc

import dask.dataframe
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import slr
from slr import SlrError, emmeans, glht, lm

GEOMETRIC_MEANS = [26.3232777, 19.6964674, 14.8822778]
SHIFTED_MEANS = [26.3355132401, 19.6987328240, 14.8972236934]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("np.log(mpg) ~ factor(cyl)", GEOMETRIC_MEANS),
        ("np.log10(mpg) ~ C(cyl)", GEOMETRIC_MEANS),
        ("base::log(mpg, base = 2) ~ base::factor(cyl)", GEOMETRIC_MEANS),
        ("I(np.log(mpg) * 100) ~ factor(cyl)", GEOMETRIC_MEANS),
        ("np.log1p(mpg) ~ factor(cyl)", SHIFTED_MEANS),
        ("log(I((mpg + 1))) ~ factor(cyl)", SHIFTED_MEANS),
    ],
)
def test_response_scale(mtcars, formula, expected):
    assert_allclose(emmeans(lm(formula, mtcars), "cyl", type="response")["response"], expected)


def test_all_pairs_need_no_dense_matrix():
    level_count, rng = 300, np.random.default_rng(0)
    responses = rng.normal(size=(2, level_count))
    fit = lm("y ~ factor(g)", {"y": responses.ravel(), "g": [*range(level_count)] * 2})
    tracemalloc.start()
    try:
        hypotheses = glht(fit, slr.mcp({"factor(g)": "Tukey"}))
        with pytest.raises(SlrError, match="1,000"):
            slr.summary(hypotheses)
        joint_test = slr.summary(hypotheses, slr.Ftest())
        contrasts = slr.pairs(emmeans(fit, "g"), adjust="none")
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak_bytes < 8 * len(contrasts) * level_count / 2
    error_variance = responses.var(axis=0, ddof=1).mean()
    assert_allclose(contrasts["SE"], error_variance**0.5)
    assert_allclose(joint_test.test.fstat, 2 * responses.mean(axis=0).var(ddof=1) / error_variance)


def test_hypotheses_from_a_frame_or_from_levels():
    fit = lm("breaks ~ tension", slr.data("warpbreaks"))
    matrix = glht(fit, slr.mcp(tension="Tukey")).linfct
    assert_allclose(matrix, [[0, 1, 0], [0, 0, 1], [0, -1, 1]])
    assert_allclose(slr.coef(glht(fit, matrix.iloc[:, ::-1])), [-10, -14.7222222, -4.7222222])


def test_dask_error_names_weights():
    frame = dask.dataframe.from_pandas(pd.DataFrame(slr.data("warpbreaks")), npartitions=2)
    with pytest.raises(SlrError, match='weights="proportional"'):
        emmeans(lm("breaks ~ wool + tension", frame), "tension", weights="proportional")
