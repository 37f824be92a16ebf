"""Results are pandas objects and records that print as R prints."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest

import slr
from slr import coef, data, lm, resid, summary


def test_rs_format_survives_pandas_operations():
    fit = lm("dist ~ speed", data("cars"))
    assert str(2 * coef(fit).head(1)) == "(Intercept) \n  -35.15819 "
    assert repr(np.round(slr.confint(fit).tail(1), 1)) == "      2.5 % 97.5 %\nspeed   3.1    4.8"
    assert slr.anova(fit).loc["speed", "Df"] == 1
    assert slr.anova(fit).to_csv().startswith(",Df,Sum Sq")


def test_long_output_is_shortened():
    x = np.arange(20_000.0)
    text = str(resid(lm("y ~ x", {"x": x, "y": x % 7})))
    assert text.endswith("[ omitted 19900 entries ]")
    assert len(text) < 5000


def test_fields_by_prefix():
    fit = lm("dist ~ speed", data("cars"))
    assert (fit.df, fit["df.residual"], fit.weights) == (48, 48, None)
    assert {"fitted_values", "df_residual"} <= set(dir(fit))
    with pytest.raises(AttributeError, match="could be any of"):
        _ = fit.c
    with pytest.raises(AttributeError, match="Did you mean 'r_squared'"):
        _ = summary(fit).r_sqared


def test_a_summary_numbers_pandas_default_rows_from_one():
    fit = lm("y ~ x", pd.DataFrame({"x": [2, 4, 5, 9, 12], "y": [3, 2, 4, 6, 5]}))
    assert "      1       2       3       4       5 \n 0.3497 -1.2638" in str(summary(fit))
    assert list(resid(fit).index) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    "verb",
    [summary, slr.anova, slr.logLik, slr.coeftest, slr.influence_measures, slr.bptest, slr.TukeyHSD,
     slr.model_frame, slr.augment, slr.formula, slr.kable, slr.extractAIC, slr.summary_lm],
)  # fmt: skip
def test_results_pickle_and_copy(verb):
    result = verb(slr.aov("weight ~ group", data("PlantGrowth")))
    assert str(pickle.loads(pickle.dumps(result))) == str(copy.deepcopy(result)) == str(result)


def test_columns_print_as_in_r_and_grouped_frames_as_in_pandas(capsys):
    mtcars = data("mtcars")
    slr.show(mtcars["mpg"].head(3))
    slr.show(pl.DataFrame({"a": [1.5, None]}))
    assert capsys.readouterr().out == "[1] 21.0 21.0 22.8\n    a\n1 1.5\n2  NA\n"
    assert str(mtcars.groupby("cyl").size()) == str(pd.DataFrame(mtcars).groupby("cyl").size())
    assert "cyl" in str(mtcars.groupby("cyl")[["mpg"]].mean())


def test_import_is_light_and_leaves_df_alone():
    code = (
        "import sys; df = 1; from slr import *; assert df == 1;"
        "print(*{'matplotlib', 'scipy.stats', 'patsy', 'tabulate', 'narwhals'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
