"""Evaluating R's expressions: operators, names and limits."""

import numpy as np
import pytest

from slr import SlrError, coef, lm, nobs


@pytest.mark.parametrize(
    ("term", "message"),
    [
        ("factor(x)", "over 100,000 levels"),
        ("bs(x, df = 5000)", "1,000 knots"),
        ("ns(x, 1000)", "limit is 200,000,000"),
    ],
)
def test_what_would_be_too_large_is_refused_first(term, message):
    with pytest.raises(SlrError, match=message):
        lm(f"I(-x) ~ {term}", {"x": np.arange(300_000.0)})


def test_names_come_from_data_then_from_the_caller(d):
    x, u = "shadowed", d["z"].to_numpy()
    assert [nobs(lm("y ~ x + u", d)) for _ in x[:1]] == [len(u)]
    with pytest.raises(SlrError, match="'u' is neither"):
        lm("y ~ u", d, env={})
    assert coef(lm("y ~ u", d, env={"u": d["x"]})).iloc[1] == coef(lm("y ~ x", d)).iloc[1]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2^-1", 0.5),
        ("-7 %/% 2", -4),
        ("-7 %% 3", 2),
        ("7 - 2 - 1", 4),
        ("sum(-1:2)", 2),
        ("sum(1:3 * 2)", 12),
        ("!1 == 2", 1),
        ("TRUE | TRUE & FALSE", 1),
        ("is.na(NA & TRUE)", 1),
        ("NA | TRUE", 1),
        ("round(2.5) + round(0.15, 1)", 2.1),
    ],
)
def test_operators_follow_r(text, value):
    fit = lm(f"I(zero + ({text})) ~ 1", {"zero": [-1, 1]})
    assert coef(fit).iloc[0] == pytest.approx(value)


@pytest.mark.parametrize(
    "term",
    [
        "eval('1')",
        "open('f')",
        "__import__('os')",
        "run('1')",
        "np.load('f')",
        "np.ndarray(1)",
        "d$to_csv",
        "np$pi",
        "__builtins__",
        "len(x)",
    ],
)
def test_a_formula_cannot_reach_python(d, term):
    with pytest.raises(SlrError, match=r"no function|no 'to_csv'|neither a column"):
        lm(f"y ~ {term}", d, env={"run": eval, "np": np, "d": d, "__builtins__": [1]})
