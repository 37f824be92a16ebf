"""Results, errors and warnings as a Python user meets them."""

import code
import pickle
import pydoc
import re
import traceback
import warnings

import numpy as np
import pandas as pd
import pytest
from IPython.core.formatters import DisplayFormatter

import slr
import slr.base
from slr import ExtrapolationWarning, SlrError, lm, predict, resid, summary


def displayed(x):
    return DisplayFormatter().format(x)[0]


def test_frames_and_long_vectors_display_as_pandas_does_under_its_options():
    penguins = slr.data("penguins")
    fit = lm("body_mass_g ~ species", penguins)
    for rows in (60, 6):
        with pd.option_context("display.max_rows", rows):
            for frame in (penguins, slr.tidy(fit), slr.augment(fit), slr.model_matrix(fit)):
                assert displayed(frame) == displayed(pd.DataFrame(frame))
            for vector in (resid(fit), slr.rnorm(100)):
                assert displayed(vector) == displayed(pd.Series(vector))
    assert len(str(penguins).splitlines()) > 344


def test_summaries_tests_and_short_results_display_rs_text(mtcars):
    fit = lm("mpg ~ wt", mtcars)
    with pd.option_context("display.max_rows", 1):
        for result in (fit, summary(fit), slr.anova(fit), slr.coeftest(fit), slr.bptest(fit)):
            assert displayed(result) == {"text/plain": str(result).removesuffix("\n")}
    for result in (slr.coef(fit), slr.confint(fit)):
        assert displayed(result) == {"text/plain": str(result).removesuffix("\n")}


def test_an_error_shows_the_users_lines_and_no_private_name(mtcars):
    with pytest.raises(SlrError) as caught:
        lm("mpg ~ log(poly(wt, 99))", mtcars)
    assert type(caught.value) is SlrError
    assert [step.filename for step in traceback.extract_tb(caught.tb)] == [__file__]
    with pytest.raises(SlrError) as caught:
        pd.Series(1.0, ["a", "b"]) + slr.coef(lm("mpg ~ wt", mtcars))
    line, message = caught.value._render_traceback_()
    assert "pd.Series(1.0" in line
    assert message.startswith("SlrError: The operands have other labels")


@pytest.mark.parametrize(("action", "count"), [("default", 2), ("always", 10), ("ignore", 0)])
def test_a_line_warns_once(mtcars, action, count):
    fit = lm("mpg ~ wt + hp", mtcars)
    with warnings.catch_warnings(record=True) as caught:
        warnings.resetwarnings()
        warnings.simplefilter(action)
        for wt in range(10, 15):
            predict(fit, {"wt": wt, "hp": 1})
            predict(fit, {"wt": -wt, "hp": 100})
    assert [one.category for one in caught] == [ExtrapolationWarning] * count


def test_vectors_join_a_frame_unless_that_would_shift_them(mtcars):
    shuffled = mtcars.sample(frac=0.9, random_state=0)
    fit = lm("mpg ~ wt", shuffled)
    joined = mtcars.join(resid(fit)).join(slr.fitted(fit)).dropna()
    assert np.allclose(joined["resid"] + joined["fitted"], joined["mpg"])
    vectors = [predict(fit), slr.hatvalues(fit), slr.rstudent(fit), slr.coef(fit), fit.residuals]
    assert [v.name for v in vectors] == ["fit", "hatvalues", "rstudent", "coef", "resid"]
    with pytest.raises(AttributeError):  # pandas joins no array
        mtcars.join(resid(lm("mpg ~ wt", mtcars.to_dict("list"))))


def test_a_vector_of_one_serves_as_a_number():
    statistic = slr.t_test([1, 2, 3]).statistic  # 2 / sqrt(1 / 3)
    assert f"{statistic:.3f}" == "3.464"
    assert float(statistic) == pytest.approx(12**0.5)
    assert statistic > 3
    assert not statistic > 4
    with pytest.raises(TypeError, match="2 values"):
        f"{slr.quantile([1, 2], [0, 1]):.1f}"


@pytest.mark.parametrize(
    ("habit", "cure"),
    [
        (lambda fit: fit.params, r"coef\(fit\)"),
        (lambda fit: fit.pvalues, r"coef\(summary"),
        (lambda fit: fit.rsquared, "r_squared"),
        (lambda fit: fit.fit(), "already fitted"),
    ],
)
def test_a_statsmodels_habit_gets_slrs_spelling(mtcars, habit, cure):
    fit = lm("mpg ~ wt", mtcars)
    with pytest.raises(AttributeError, match=cure):
        habit(fit)
    assert fit.fit.equals(fit.fitted_values)


def test_results_that_are_tables_convert_to_frames(mtcars):
    fit = slr.aov("mpg ~ factor(cyl)", mtcars)
    shapes = [
        (slr.summary_lm(fit), (3, 4)),
        (slr.TukeyHSD(fit), (3, 4)),
        (slr.t_test(mtcars["mpg"]), (1, 8)),
        (slr.influence_measures(fit), (32, 7)),
        (slr.kable(slr.anova(fit)), (2, 5)),
        (slr.compare_models(fit), (12, 1)),
    ]
    for result, (rows, least_columns) in shapes:
        frame = result.to_frame()
        assert type(frame) is pd.DataFrame
        assert len(frame) == rows
        assert frame.shape[1] >= least_columns


def test_marginal_means_keep_their_notes_in_a_notebook():
    means = slr.emmeans(lm("breaks ~ wool + tension", slr.data("warpbreaks")), "~ tension")
    assert displayed(means) == {"text/plain": str(means)}
    assert "Results are averaged over the levels of: wool" in str(means)


def test_the_long_fields_of_a_list_are_shortened_in_a_notebook(mtcars):
    long = predict(lm("body_mass_g ~ species", slr.data("penguins")), se_fit=True)
    text = displayed(long)["text/plain"]
    assert f"$se.fit\n{pd.Series(long.se_fit)!r}\n\n$df\n[1] 339" in text
    short = predict(lm("mpg ~ wt", mtcars), se_fit=True)
    assert displayed(short) == {"text/plain": str(short).rstrip()}


def test_results_that_are_already_frames_convert_too(mtcars):
    fit = lm("mpg ~ factor(cyl)", mtcars)
    for result in (slr.anova(fit), slr.confint(fit), slr.coeftest(fit), slr.tidy(fit)):
        frame = result.to_frame()
        assert type(frame) is pd.DataFrame
        assert frame.equals(pd.DataFrame(result))
        frame.iloc[0, 1] = -1
        assert result.iloc[0, 1] != -1


def test_a_list_of_plain_values_is_a_table_only_if_they_line_up(mtcars):
    folds = slr.cv_glm(mtcars, lm("mpg ~ wt", mtcars)).to_frame()
    assert folds["K"].tolist() == [32, 32]
    with pytest.raises(SlrError, match="not one table"):
        slr.base.hist(mtcars["wt"], plot=False).to_frame()


def test_a_statistic_needs_no_format_and_a_count_is_whole():
    test = slr.t_test([1.0, 2.0, 3.0, 6.0])
    assert float(f"{test.statistic}") == pytest.approx(3 / (14 / 12) ** 0.5)
    assert (f"{test.parameter:d}", int(test.parameter)) == ("3", 3)
    assert f"{test.conf_int}" == str(test.conf_int)


def test_each_statement_at_the_prompt_warns(mtcars):
    prompt = code.InteractiveConsole({"fit": lm("mpg ~ wt", mtcars)})
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")
        prompt.push("_ = fit.predict({'wt': [10]})")
        prompt.push("_ = fit.predict({'wt': [20]})")
    assert [str(one.message)[:7] for one in caught] == ["wt = 10", "wt = 20"]


def test_an_argument_of_statsmodels_gets_slrs_spelling(mtcars):
    with pytest.raises(TypeError, match='vcov="HC1"') as caught:
        lm("mpg ~ wt", mtcars, cov_type="HC1")
    assert len(caught.traceback) == 1
    with pytest.raises(TypeError, match=r"'alpha'. For an interval, write level=0.95.$"):
        lm("mpg ~ wt", mtcars).confint(alpha=0.1)


def test_a_wrong_field_shows_only_the_users_line(mtcars):
    with pytest.raises(AttributeError) as caught:
        _ = lm("mpg ~ wt", mtcars).params
    line, message = caught.value._render_traceback_()
    assert __file__ in line
    assert message.endswith("In slr, write coef(fit).")
    assert pickle.loads(pickle.dumps(caught.value)).args == caught.value.args


@pytest.mark.parametrize(
    "name", ["confint", "predict", "tidy", "compare_models", "plot", "step", "Fields"]
)
def test_help_shows_no_private_name(name):
    text = pydoc.plain(pydoc.render_doc(getattr(slr, name)))
    assert not re.findall(r"\b_[A-Za-z]\w+", text)
