"""aov() with Error(), and model_tables(). transcripts/cases/strata.R holds R's printouts."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import slr
from slr import SlrError, SlrWarning, aov, model_tables, summary, tidy


@pytest.fixture
def npk():
    return slr.data("npk")


def repeated(subjects, seed=0):
    """Shuffled, with text columns."""
    levels = [[f"s{i}" for i in range(subjects)], list("xyz"), list("pq")]
    d = pd.MultiIndex.from_product(levels, names=list("sab")).to_frame(index=False)
    y, x = np.random.default_rng(seed).normal(size=(2, len(d)))
    return d.assign(y=y, x=x).sample(frac=1, random_state=seed)


def projector(columns):
    return columns @ np.linalg.pinv(columns, 1e-10)


@pytest.mark.filterwarnings("ignore:The Error.. model is singular")
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("terms", ["s s:a s:b s:a:b", "s a", "a b a:s b:s"])
def test_strata_are_differences_of_projections(terms, seed):
    d = repeated(7, seed).iloc[:33]
    fit = aov(f"y ~ x + Error({'+'.join(terms.split())})", d)
    columns, y, x = np.ones((len(d), 1)), d["y"].to_numpy(), d["x"].to_numpy()
    for term in [*terms.split(), "Within"]:
        before = projector(columns)
        cells = d.index if term == "Within" else d[term.split(":")].sum(axis=1)
        columns = np.hstack([columns, pd.get_dummies(cells).to_numpy(float)])
        own = projector(columns) - before
        if not (df := round(own.trace())):
            assert term not in list(fit)
            continue
        table = summary(fit[term])
        assert table["Df"].sum() == df
        assert_allclose(table["Sum Sq"].sum(), y @ own @ y)
        assert_allclose(table.loc["x", "Sum Sq"], (x @ own @ y) ** 2 / (x @ own @ x))


def test_thousands_of_subjects():
    d = repeated(6000)
    tables = summary(aov("y ~ a * b + Error(s/(a * b))", d))
    assert [tables[name].loc["Residuals", "Df"] for name in tables] == [5999, 11998, 5999, 11998]
    pairs = d.pivot_table("y", "s", "b")
    t = slr.t_test(pairs["p"] - pairs["q"]).statistic
    assert_allclose(tables["Error: s:b"].loc["b", "F value"], t**2)


@pytest.mark.parametrize("changed", ["I(x / 1e6)", "I(x + 1e6)"])
def test_the_units_of_a_covariate_do_not_matter(changed):
    tables = [tidy(aov(f"y ~ {x} + a + Error(s)", repeated(8))) for x in ("x", changed)]
    assert_allclose(*(table["sumsq"] for table in tables), rtol=1e-6)


def test_an_offset_is_taken_from_the_response():
    formulas = ["y ~ a + offset(x) + Error(s)", "I(y - x) ~ a + Error(s)"]
    assert_allclose(*(tidy(aov(text, repeated(5)))["sumsq"] for text in formulas))


def test_doubtful_error_terms_warn(npk):
    with pytest.warns(SlrWarning, match=r"'id' is numeric.*factor\(id\)"):
        aov("yield ~ N + Error(id)", npk.assign(id=npk["block"].astype(int)))
    with pytest.warns(SlrWarning, match="singular"):
        aov("y ~ a + Error(s/(a * b))", repeated(4).iloc[1:])


def test_a_pickled_fit_can_be_updated_and_tabulated(npk):
    fit = pickle.loads(pickle.dumps(aov("yield ~ N + P + Error(block)", npk)))
    assert list(slr.model_frame(fit)) == ["yield", "N", "P", "block"]
    assert list(summary(slr.update(fit, ". ~ . - P").Within).index) == ["N", "Residuals"]
    assert slr.df_residual(slr.update(fit, ". ~ . - Error(block)")) == 21
    assert "| block     | Residuals |" in slr.kable(fit)
    tables = pickle.loads(pickle.dumps(model_tables(fit, "means")))
    assert_allclose(tables.table()["mean"][:2], npk.groupby("N", observed=True)["yield"].mean())


@pytest.mark.parametrize(
    "verb", "anova confint df_residual fitted glance plot predict residuals TukeyHSD vcov".split()
)
def test_verbs_that_need_one_set_of_estimates_refuse(npk, verb):
    with pytest.raises(SlrError, match=rf"{verb}\(\) does not take.*refit the stratum"):
        getattr(slr, verb)(aov("yield ~ N + Error(block)", npk))


def test_counts_in_a_three_way_table_are_those_of_its_cells():
    d = repeated(3).assign(g=lambda d: np.where(d["s"] == "s0", "u", "v"))
    lines = str(model_tables(aov("y ~ g * a * b", d), "means", cterms="g:a:b")).splitlines()
    counts = [[float(n) for n in line.split()[1:]] for line in lines if "rep" in line]
    assert counts == [[1] * 3, [2] * 3] * 2


def test_rows_of_weight_zero_are_as_if_absent():
    d = repeated(4).assign(w=[0, 0, *[1] * 22])
    fits = aov("y ~ a * b", d, weights="w"), aov("y ~ a * b", d.iloc[2:])
    assert_allclose(*(model_tables(fit).table()[["effect", "n"]] for fit in fits))


def test_standard_errors_that_r_lacks_warn(npk):
    with pytest.warns(SlrWarning, match="unbalanced"):
        assert "se" not in list(model_tables(aov("yield ~ N", npk.iloc[1:]), se=True))
    with pytest.warns(SlrWarning, match="only for type='effects'"):
        model_tables(aov("yield ~ N + Error(block)", npk), "means", se=True)


def test_crossed_parts_keep_all_their_columns():
    split = {"a": {"all": [1, 2]}, "s": {"first": 1, "rest": [2, 3]}}
    table = summary(aov("y ~ a * s", repeated(4)), split=split)[["Df", "Sum Sq"]]
    assert_allclose(table.loc["  a:s: all.first"] + table.loc["  a:s: all.rest"], table.loc["a:s"])


def test_too_many_crossed_cells_are_refused():
    rows = np.arange(6000)
    d = {"y": rows % 7, "s": rows // 2, "item": (rows + 1) // 2}
    with pytest.raises(SlrError, match="too many cells"):
        aov("y ~ Error(factor(s) + factor(item))", d)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: aov("yield ~ N * Error(block)", d), "term of its own"),
        (lambda d: aov("yield ~ Error(N) + Error(block)", d), "once"),
        (lambda d: aov("yield ~ Error(N, block)", d), "one sum"),
        (lambda d: aov("yield ~ Error(Error(block))", d), "one sum"),
        (lambda d: aov("yield ~ Error(block - 1)", d), "outside Error"),
        (lambda d: aov("yield ~ Error(poly(yield, 2))", d), "matrix"),
        (lambda d: aov("yield ~ Error(Within)", d.assign(Within=d["block"])), "Rename"),
        (lambda d: aov("~ N + Error(block)", d), "needs a response"),
        (lambda d: aov("cbind(yield, yield) ~ Error(block)", d), "one response"),
        (lambda d: aov("yield ~ Error(block)", d, weights="yield"), "weights"),
        (lambda d: aov("yield ~ Error(block)", d.head(1)), "One row"),
        (lambda d: slr.glm("yield ~ Error(block)", data=d), r"for aov\(\)"),
        (lambda d: summary(aov("yield ~ N", d), split={"P": {"L": 1}}), "terms are 'N'"),
        (lambda d: summary(aov("yield ~ block", d), split={"block": {"L": 0}}), "from 1 to 5"),
        (lambda d: model_tables(aov("yield ~ 1", d)), "no terms"),
        (lambda d: model_tables(aov("yield ~ N", d), cterms="P"), "cterms"),
        (lambda d: model_tables(aov("yield ~ N + P - 1", d), "means"), "no means"),
        (lambda d: model_tables(aov("yield ~ N", d, weights="yield"), se=True), "weights"),
        (lambda d: model_tables(aov("yield ~ N + Error(block)", d.iloc[1:])), "one stratum"),
        (lambda d: model_tables(slr.glm("yield ~ N", data=d)), "does not take"),
    ],
)
def test_refusals(npk, call, message):
    with pytest.raises(SlrError, match=message):
        call(npk)
