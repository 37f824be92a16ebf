"""A fit shares nothing with its inputs, and pickles without them."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import slr
from slr import coef, fitted, lm, predict, resid, summary, update


@pytest.mark.parametrize("copies", [1, 10_000])
@pytest.mark.parametrize("gap", [False, True])
def test_a_fit_and_its_inputs_leave_each_other_alone(d, copies, gap):
    columns = {name: np.tile(d[name].to_numpy(copy=True), copies) for name in ("y", "x", "z", "k")}
    columns["x"][3] = np.nan if gap else 1
    before = {name: column.copy() for name, column in columns.items()}
    fit = lm("y ~ x + I(z) + scale(k)", pd.DataFrame(columns, copy=False), weights=columns["z"])
    reference = lm("y ~ x + I(z) + scale(k)", before, weights=before["z"])
    for name, column in columns.items():
        np.testing.assert_array_equal(column, before[name])
        column[:] = 0
    for verb in (coef, resid, fitted):
        result = verb(fit)
        result.iloc[:] = 0
    for verb in (
        coef,
        resid,
        fitted,
        slr.hatvalues,
        slr.model_frame,
        lambda f: predict(f, d.head(3)),
    ):
        assert_allclose(verb(fit), verb(reference))


def test_a_fit_pickles_into_a_new_process_without_unused_columns(d, tmp_path):
    def bent(x):
        return np.abs(x - 5)

    d["note"] = "confidential"
    fit = lm("y ~ bent(x) + poly(z, 2) + C(g, sum) + ns(k, 2)", d)
    text = f"{summary(fit)}\n{predict(fit, d)}\n{slr.drop1(update(fit, '. ~ . + x'))}\n"
    assert b"confidential" not in pickle.dumps(fit)
    (tmp_path / "fit").write_bytes(pickle.dumps((fit, d)))
    code = (
        "import pickle; from slr import *; fit, d = pickle.load(open('fit', 'rb'));"
        "print(summary(fit), predict(fit, d), drop1(update(fit, '. ~ . + x')), sep='\\n')"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True) == text
