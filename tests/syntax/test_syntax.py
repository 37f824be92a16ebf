"""Parsing and deparsing, the limits on a formula, and that any text is safe to try."""

import random
import warnings

import numpy as np
import pytest

from slr import SlrError, SlrWarning, coef, lm, options, summary
from slr.expressions.functions import FUNCTIONS
from slr.syntax.deparse import deparse, deparse_lines
from slr.syntax.parser import parse

ATOMS = ["x", "z", "k", "g", "wet", "day", "d$x", "0", "1", "2", "0.5", "1e12", "NA", '"hi"', "."]
OPERATORS = "+ - * / ^ : %% %/% %in% == < & |".split()


def expression(rng, depth, atoms=ATOMS):
    choice = rng.random()
    if depth == 0 or choice < 0.2:
        return rng.choice(atoms)
    a, b = (expression(rng, depth - 1, atoms) for _ in range(2))
    if choice < 0.55:
        function = rng.choice([name for name in FUNCTIONS if name[0].isalpha()])
        return f"{function}({rng.choice([a, a, f'{a}, {b}', f'{a}, degree = {b}'])})"
    if choice < 0.7:
        return rng.choice([f"-{a}", f"(!{a})", f"x[{a}]", f"d[{a}, {b}]", f"I({a})"])
    return f"({a} {rng.choice(OPERATORS)} {b})"


def test_deparsing_gives_text_that_parses_to_the_same_tree():
    rng = random.Random(1)
    atoms = [*ATOMS, "`a b`", "`if`", "größe", "5L", r"'it\'s \"so\"'", "1e-300", "Solar.R"]
    for _ in range(1000):
        tree = parse(expression(rng, 4, atoms))
        assert parse(deparse(tree)) == tree
        assert parse("\n".join(deparse_lines(tree))) == tree


def test_any_text_gives_a_fit_or_a_refusal(d):
    rng, fitted = random.Random(2), 0
    for _ in range(2000):
        text = "y ~ " + expression(rng, rng.randint(1, 3))
        if rng.random() < 0.2:
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice("()[]`\"'~,=\n#%$\\é\0") + text[at + 1 :]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", SlrWarning)
            try:
                fitted += "Call:" in str(summary(lm(text, d)))
            except SlrError as error:
                assert str(error)
    assert fitted > 300


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("y ~ x +* z", r"missing before '\*'.\n +y ~ x \+\* z\n {11}\^"),
        ("y ~ log(x", "never closed"),
        ("y = x", "Write ~"),
        ("y + x", "has no ~"),
        ("~ x", "needs a response"),
        ("y ~ x z", "backticks"),
        ("y ~ 2 * x", r"inside I\(\)"),
        ("y ~ x^0.5", r"I\(x\^0.5\)"),
        ("y ~ lg(x)", "no function 'lg'.*'log'"),
        ("y ~ X", "'X' is neither.*Did you mean 'x'"),
        ("y ~ log(x, bse = 2)", "'bse' is not an argument"),
        ("y ~ cbind(x, z)[, 0]", "picks no column"),
        ("y ~ C(g, x[0])", "each of the 3 levels"),
        ("y ~ x + (1 | g)", "random effects"),
        ("y ~ " + "(" * 101 + "x" + ")" * 101, "100 levels"),
        ("y ~ " + "-" * 5000 + "x", "100 levels"),
        ("y ~ I(" + "x*" * 5000 + "x)", "100 levels"),
        ("y ~ I(1:1e12)", "max_length"),
        ("y ~ rep(x, 1e12)", "max_length"),
        ("y ~ poly(x, 1e9, raw = TRUE)", "degree"),
        ("y ~ " + "*".join(f"v{i}" for i in range(40)), "10,000 terms"),
        ("y ~ (" + "+".join(f"v{i}" for i in range(40)) + ")^9", "10,000 terms"),
        ("y ~ factor(x):factor(z):factor(day)", "64,001 columns"),
    ],
    ids=lambda text: text[:25],
)
def test_refusals_name_the_cause(d, text, message):
    with pytest.raises(SlrError, match=message):
        lm(text, d)


def test_nesting_up_to_the_limit_works(d):
    deep = lm("y ~ " + "I(" * 100 + "x" + ")" * 100, d)
    assert deep.predict(d).to_numpy() == pytest.approx(lm("y ~ x", d).predict(d).to_numpy())


def test_two_thousand_terms():
    rng = np.random.default_rng(0)
    columns = {f"x{j}": rng.normal(size=20) for j in range(2001)}
    fit = lm("x2000 ~ " + " + ".join(list(columns)[:-1]), columns)
    assert (len(coef(fit)), fit.rank) == (2001, 20)


def test_the_column_limit_is_an_option(d):
    old = options(max_columns=3)
    try:
        with pytest.raises(SlrError, match="limit is 3"):
            lm("y ~ g + x", d)
    finally:
        options(**old)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("y ~ x^2", r"I\(x\^2\)"),
        ("y ~ x - z", "removes nothing"),
        ("y ~ x + y", "also stands"),
        ("y ~ x + 1 * z", "adds no term"),
    ],
)
def test_a_likely_slip_gives_rs_result_and_a_warning_at_the_users_line(d, text, message):
    with pytest.warns(SlrWarning, match=message) as caught:
        assert list(coef(lm(text, d)).index) == ["(Intercept)", "x"]
    assert caught[0].filename == __file__
