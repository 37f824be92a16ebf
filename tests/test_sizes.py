"""What is too large is refused before it is made, and the quick routes give the plain answers."""

import math

import numpy as np
import pandas as pd
import pytest

import slr
from slr import base
from slr.syntax.equations import equation_rows

MANY = np.arange(100_000.0)
ROW = MANY[None, :]


def line():
    return slr.lm("dist ~ speed", slr.data("cars"))


TOO_LARGE = {
    "levels": lambda: slr.factor([1], levels=range(1, 10**7 + 1)),
    "levels in a formula": lambda: slr.lm("y ~ factor(y, levels = 1:1e7)", {"y": [1, 2]}),
    "range": lambda: slr.factor([1], labels=range(10**12)),
    "cut": lambda: slr.cut([1], range(3 * 10**6)),
    "gl": lambda: base.gl(10**7, 1),
    "rnorm": lambda: slr.rnorm(1e10),
    "rpois": lambda: base.rpois(1e10, 1),
    "sample": lambda: slr.sample(1e10),
    "simulate": lambda: slr.simulate(line(), 1e9),
    "replicate": lambda: base.replicate(10**5, lambda: MANY),
    "matrix": lambda: base.matrix(0, 10**5, 10**5),
    "diag": lambda: base.diag(MANY),
    "product": lambda: base.as_matrix(MANY) @ ROW,
    "crossprod": lambda: base.crossprod(ROW),
    "cbind": lambda: base.cbind(MANY, *[1] * 5001),
    "cor": lambda: slr.cor(ROW),
    "contr_sum": lambda: slr.contr_sum(MANY),
    "chisq_test": lambda: base.chisq_test(MANY[:5000], MANY[:5000]),
    "split": lambda: base.split(MANY[:2000], [MANY[:2000]] * 2),
    "density": lambda: base.density([1, 2], n=1e10),
    "curve": lambda: base.curve("x", n=1e10),
}

BY_ROW_AND_COLUMN = {
    "model_matrix": slr.model_matrix,
    "x": lambda fit: fit.x,
    "qr": lambda fit: fit.qr,
    "dfbeta": slr.dfbeta,
    "influence_measures": slr.influence_measures,
    "NeweyWest": slr.NeweyWest,
    "terms": lambda fit: slr.predict(fit, type="terms"),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_a_huge_result_is_refused(name):
    with pytest.raises(slr.SlrError, match=r"takes [\d,]+ .* limit is [\d,]+\. .*max_length"):
        TOO_LARGE[name]()


@pytest.mark.parametrize("name", BY_ROW_AND_COLUMN)
def test_the_option_moves_the_limit(name):
    fit, old = line(), slr.options(max_length=1)
    try:
        with pytest.raises(slr.SlrError, match=r"50 by [123] values, and the limit is 25\."):
            BY_ROW_AND_COLUMN[name](fit)
    finally:
        slr.options(**old)
    BY_ROW_AND_COLUMN[name](fit)


def test_running_out_of_memory_is_a_refusal():
    def exhausted():
        raise MemoryError

    with pytest.raises(slr.SlrError, match=r"replicate\(\) ran out of memory"):
        base.replicate(1, exhausted)


def test_a_few_can_be_drawn_from_very_many():
    assert len(slr.sample(1e11, 3)) == 3


def test_weighted_draws_with_ties_are_rs():
    slr.set_seed(5)
    drawn = slr.sample(3000, prob=np.arange(3000) % 3 + 1)
    assert list(drawn[[0, 1, 1499, 2998, 2999]]) == [2295, 1337, 1187, 1138, 2143]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("a", [[1, 0, 0, 0]]),
        ("2 a - (a:b + 1) / 4 = 1e2 * a", [[-98, -0.25, 0, 0.25]]),
        ("2 e1 = -a * 3", [[3, 0, 2, 0]]),
        ("a = a:b = 2, e1", [[1, -1, 0, 0], [0, 1, 0, 2], [0, 0, 1, 0]]),
    ],
)
def test_equations(text, rows):
    assert equation_rows(text, ("a", "a:b", "e1")).tolist() == rows


@pytest.mark.parametrize("text", ["a * a", "a / 0", "1 / a", "a - a", "a)", "a ==", "ab", "a**2"])
def test_what_is_not_a_linear_equation(text):
    with pytest.raises(slr.SlrError):
        equation_rows(text, ("a", "b"))


def test_an_equation_of_thousands_of_terms():
    names = tuple(f"x{j}" for j in range(3000))
    assert (equation_rows(f"({'+'.join(names)}) / 2 = 0.5", names) == 0.5).all()


@pytest.mark.filterwarnings("ignore::slr.SlrWarning")
@pytest.mark.parametrize("seed", range(12))
def test_dropping_among_aliased_columns_agrees_with_least_squares(seed):
    rng = np.random.default_rng(seed)
    d = pd.DataFrame(rng.normal(size=(30, 4)), columns=[*"yabc"])
    d["g"] = np.resize([*"pqrs"], 30)
    d = d.assign(s=d.a + d.b, u=(d.g == "q") + d.c, m=np.where(d.g < "r", "lo", "hi"), k=2.5)
    terms = rng.permutation([*"abcgsumk"])[: rng.integers(5, 9)].tolist()

    def size(kept):
        x = np.column_stack([np.ones(30), pd.get_dummies(d[kept]).to_numpy(float)])
        estimates, _, rank, _ = np.linalg.lstsq(x, d.y, rcond=1e-10)
        return rank, np.square(d.y - x @ estimates).sum()

    table = slr.drop1(slr.lm("y ~ " + " + ".join(terms), d))
    for term in terms:
        rank, rss = size([other for other in terms if other != term])
        assert table.loc[term, "Df"] == size(terms)[0] - rank
        assert table.loc[term, "RSS"] == pytest.approx(rss, rel=1e-10)


def test_a_call_shows_missing_and_infinite_as_r_does():
    result = slr.t_test([1, 2, 4, np.nan, math.nan])
    assert result.data_name == "c(1, 2, 4, NA, NA)"
    assert base.hist([1, -np.inf, math.inf], plot=False).xname == "c(1, -Inf, Inf)"
