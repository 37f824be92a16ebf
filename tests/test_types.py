"""What a type checker, and so an editor, sees of slr from a user's script."""

import inspect
import pkgutil
import re
import subprocess
import sys
import typing
from pathlib import Path

import pytest

import slr

ROOT = Path(__file__).parent.parent
FUNCTIONS = [name for name in [*slr.__all__, "df"] if inspect.isfunction(getattr(slr, name))]

# In strict mode an ignore that is not needed is an error, so each one asserts a refusal.
SCRIPT = """
from typing import assert_type

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from slr import *
from slr.fits.model import Prediction
from slr.models.linear.aov import AovFit
from slr.models.linear.lm import LinearFit
from slr.models.linear.summary import LinearSummary
from slr.results.anova_table import AnovaTable
from slr import DataTable, Table, Values, Vector
from slr.stats.describe import Description, FrameDescription

cars = assert_type(data("cars"), DataTable)
fit = assert_type(lm("dist ~ speed", cars), LinearFit)
groups = assert_type(aov("weight ~ group", data("PlantGrowth")), AovFit)
fit_summary = assert_type(summary(fit), LinearSummary)

assert_type(summary(groups), AnovaTable)
assert_type(summary(pl.DataFrame({"x": [1, 2]})), FrameDescription)
assert_type(summary({"x": [1, 2]}), FrameDescription)
assert_type(summary([1, 2]), Description)
assert_type(coef(fit), Vector)
assert_type(coef(fit_summary), Table)
assert_type(predict(fit, cars), Vector)
assert_type(predict(fit, cars, interval="confidence"), Table)
assert_type(predict(fit, cars, se_fit=True), Prediction)
assert_type(anova(fit), AnovaTable)
assert_type(AIC(fit), float)
assert_type(AIC(fit, fit), Table)
assert_type(update(fit, ". ~ 1"), LinearFit)
assert_type(step(groups), AovFit)

assert_type(fit.coefficients, Vector)
assert_type(fit.predict(cars), Vector)
assert_type(summary(fit).r_squared, float)
fit.nonsense  # type: ignore[attr-defined]
summary(fit).nonsense  # type: ignore[attr-defined]

assert_type(t_test("len ~ supp", data=data("ToothGrowth")).p_value, float)
assert_type(pnorm(1.0), float)
assert_type(qt(0.975, df=10), float)
pnorm([1.0, 2.0]).head()
assert_type(cor([1, 2, 3], rnorm(3)), float)
assert_type(cor(cars), Table)
assert_type(var([1, 2, None], na_rm=True), float)
assert_type(quantile([1, 2]), Vector)
assert_type(quantile([1, 2], names=False), Values)
assert_type(sample(10, 2), Values)
assert_type(na_omit(cars), DataTable)

assert_type(plot(fit, which=[1, 2], id_n=5), Figure)
assert_type(plot("dist ~ speed", data=cars, col="red", xlim=[0, 30]), Axes)
assert_type(plot_fit(fit), Axes)
qqnorm([1, 2], colour="red")  # type: ignore[call-arg]
search = regsubsets("mpg ~ .", data=data("mtcars"))
coef(search, 2).head()
coef(lm_ridge("dist ~ speed", cars, lambda_=[0, 1])).head()
assert_type(vcov(search, 2), Table)
assert_type(predict(search, data("mtcars"), id=3), Vector)
plot(search, scale="Cp")
plot(boot(cars, lambda d, i: 1.0, R=9), index=1)
means = emmeans(groups, "~ group")
pairs(means, adjust="none").head()
confint(means, adjust="sidak").head()
confint(glht(groups, linfct=mcp(group="Tukey"))).confint.round(1)
assert_type(pairs(cars), Figure)
coef(fit, id=2)  # type: ignore[call-overload]
options(**options(digits=3))
options(digits="3")  # type: ignore[arg-type]
"""


def test_a_users_script_has_real_types(tmp_path):
    pytest.importorskip("mypy")
    script = tmp_path / "script.py"
    script.write_text(SCRIPT, encoding="utf-8")
    # From the root, mypy finds slr, its strict settings and its cache.
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", script]
    checked = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout + checked.stderr


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_public_function_says_what_it_returns(name):
    function = getattr(slr, name)
    for form in typing.get_overloads(function) or [function]:
        returned = inspect.signature(form).return_annotation
        assert returned is not inspect.Signature.empty
        text = returned if isinstance(returned, str) else inspect.formatannotation(returned)
        # Only at the top of a union: numpy's arrays, for one, have an Any inside their brackets.
        outermost = re.sub(r"\[.*\]", "", text).split(" | ")
        assert not {"Any", "object"} & set(outermost)


def test_no_function_hides_a_folder_of_its_name():
    folders = {module.name for module in pkgutil.iter_modules(slr.__path__)}
    assert "models" in folders
    assert not folders & set(FUNCTIONS)
