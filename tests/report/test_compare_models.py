"""Choosing and naming the rows of a table of models."""

import pytest

from slr import SlrError, compare_models, equation, kable, lm


@pytest.fixture
def fits(mtcars):
    return lm("mpg ~ wt + hp", mtcars), lm("mpg ~ wt * factor(am) + factor(cyl)", mtcars)


def rows_of(table):
    return [name for name in table.to_frame().index if name]


def test_what_is_left_out_is_still_said(fits):
    table = compare_models(fits, keep=["^factor.am", "wt"], omit="hp", stars=False)
    assert rows_of(table)[:6] == [
        "Response", "factor(am)1", "wt", "factor(cyl)", "wt:factor(am)", "n",
    ]  # fmt: skip
    assert table.to_frame().loc["factor(cyl)"].tolist() == ["No", "Yes"]
    assert rows_of(table)[-1].endswith("Not shown: hp.")
    assert "Not shown: some of factor(cyl)." in compare_models(fits, omit="factor(cyl)6")


def test_the_label_of_a_variable_serves_its_levels_and_interactions(fits):
    labels = {"mpg": "Economy", "wt": "Weight", "factor(am)1": "Manual", "factor(cyl)": "Cyl."}
    table = compare_models(fits, labels=labels)
    assert rows_of(table)[2:8] == ["Weight", "hp", "Manual", "Cyl. 6", "Cyl. 8", "Weight:Manual"]
    assert table.to_frame().loc["Response"].tolist() == ["Economy"] * 2
    assert "&lt;b&gt;" in compare_models(fits, labels={"wt": "<b>"}, format="html")


@pytest.mark.parametrize("options", [{"keep": "wgt"}, {"omit": ["("]}, {"labels": {"wgt": "W"}}])
def test_a_name_that_matches_nothing_is_refused(fits, options):
    with pytest.raises(SlrError, match=r"has '(wgt|\()'"):
        compare_models(fits, **options)


def test_an_equation_keeps_signs_out_of_text_mode(mtcars):
    mtcars["a~b^c%"] = mtcars["hp"]
    text = equation(lm("mpg ~ I(wt^2) + `a~b^c%`", mtcars), "latex")
    assert r"\textrm{I(wt}{}^{2}\textrm{)}" in text
    assert r"\textrm{a}{\sim}\textrm{b}{}^{\wedge}\textrm{c}\%" in text


def test_a_label_reaches_inside_a_term(mtcars):
    fit = lm("log(mpg) ~ I(wt^2) + log(hp) + factor(cyl)", mtcars.assign(log=1))
    labels = {"mpg": "Economy", "wt": "Weight", "factor(cyl)": "Cyl."}
    table = compare_models(fit, labels=labels, omit="factor(cyl)8")
    assert table.to_frame().iloc[0, 0] == "log(Economy)"
    assert rows_of(table)[2:5] == ["I(Weight^2)", "log(hp)", "Cyl. 6"]
    assert "Not shown: some of Cyl." in table


def test_kable_takes_a_table_of_models(fits):
    assert kable(compare_models(fits), "html").count("<tr>") > 20


def test_each_level_of_an_index_is_a_column(mtcars):
    table = kable(mtcars.groupby(["cyl", "am"])[["mpg"]].max()).to_frame()
    assert table.columns.tolist() == ["cyl", "am", "mpg"]
    assert table.iloc[0].tolist() == ["4", "0", "24.4"]


def test_a_negative_power_is_raised_in_an_equation(mtcars):
    assert "{}^{-1}" in equation(lm("mpg ~ I(wt^-1)", mtcars), "latex")
