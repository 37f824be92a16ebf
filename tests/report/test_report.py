"""Tables for a report: users' text stays text in each format."""

import re
from xml.etree import ElementTree

import pandas as pd
import pytest

import slr
from slr import compare_models, data, equation, kable, lm

AWKWARD = pd.DataFrame({"Pr(>|t|)": [0.5], "2.5 %": ["<b>a_b</b> & $x$\n*y*"]}, ["[body_mass_g]"])


def test_markdown_escapes():
    header, _, row = kable(AWKWARD).splitlines()
    assert r"Pr(>\|t\|)" in header
    assert [cell.strip() for cell in re.split(r"(?<!\\)\|", row)[1:-1]] == [
        r"\[body\_mass\_g\]",
        "0.5",
        r"&lt;b>a\_b&lt;/b> &amp; \$x\$ \*y\*",
    ]


def test_latex_escapes():
    text = kable(AWKWARD, "latex", caption="100% of a_b")
    for part in (
        r"Pr(\textgreater{}\textbar{}t\textbar{})",
        r"2.5 \%",
        r"{[}body\_mass\_g{]}",
        r"\& \$x\$",
        r"\caption{100\% of a\_b}",
    ):
        assert part in text


def test_html_escapes():
    table = ElementTree.fromstring(kable(AWKWARD, "html", caption="<i>"))
    assert [cell.text.strip() for cell in table.iter("td")] == [
        "[body_mass_g]",
        "0.5",
        "<b>a_b</b> & $x$ *y*",
    ]
    assert table.find("caption").text == "<i>"


@pytest.mark.parametrize(
    ("result", "cell"),
    [
        (lambda fit: fit, "3.932"),
        (slr.summary, "0.416"),
        (slr.anova, "89.567"),
        (slr.coef, "-17.579"),
        (slr.tidy, "9.464"),
        (slr.glance, "419.157"),
        (slr.augment, "-1.849"),
        (slr.logLik, "-206.578"),
        (slr.bptest, "3.215"),
        (slr.ncvTest, "4.65"),
        (slr.outlierTest, "3.185"),
        (slr.extractAIC, "275.263"),
        (slr.influence_measures, "0.115"),
        (lambda fit: slr.summary(fit.model), "Median :15.0"),
        (lambda fit: slr.predict(fit, {"speed": 10}, se_fit=True), "3.125"),
    ],
)
def test_any_result_makes_a_table(result, cell):
    assert cell in kable(result(lm("dist ~ speed", data("cars"))), digits=3)


def test_compare_models_with_robust_errors():
    cars = data("cars")
    fits = lm("dist ~ speed", cars), lm("dist ~ speed", cars)
    text = compare_models(*fits, vcov=[None, "HC1"], names=["a_b", "<c>"], format="html")
    rows = [
        [(cell.text or "").strip() for cell in row]
        for row in ElementTree.fromstring(f"<x>{text}</x>").iter("tr")
    ]
    assert rows[0] == ["", "a_b", "<c>"]
    assert rows[4:6] == [["speed", "3.932***", "3.932***"], ["", "(0.416)", "(0.407)"]]


def test_equation_hides_no_small_coefficient():
    d = {"y_1": [1, 3, 5, 7], "x": [0, -1e6, -2e6, -3e6]}
    assert equation(lm("y_1 ~ x + I(2 * x)", d)) == "y_1 = 1.000 - 2e-06 x"
    assert (
        equation(lm("y_1 ~ x", d), "latex")
        == r"\widehat{\textrm{y}\_\textrm{1}} = 1.000 - 2 \times 10^{-6}\,\textrm{x}"
    )


@pytest.mark.parametrize("kind", ["pipe", "latex", "html"])
def test_markup_passes_only_on_request(kind):
    text = "<b>$x_1$</b>"
    table = {text: [text]}
    assert text not in slr.kable(table, kind, caption=text)
    assert slr.kable(table, kind, caption=text, escape=False).count(text) == 3


def test_a_bar_never_ends_a_markdown_cell():
    assert r"a\|b\|c" in slr.kable({"x": [r"a|b\|c"]}, escape=False)


def test_booktabs_changes_only_the_rules_of_latex():
    table = {"x": [1, 2]}
    rules = [line for line in slr.kable(table, "latex", booktabs=True).split() if "rule" in line]
    assert rules == [r"\toprule", r"\midrule", r"\bottomrule"]
    assert slr.kable(table, booktabs=True) == slr.kable(table)
