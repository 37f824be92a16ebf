"""R's ways of naming an argument work for every public function."""

import inspect

import pytest

import slr.base
from slr import coef, data_frame, lm, predict, summary, update

FUNCTIONS = {
    name: function
    for name in slr.base.__all__
    if inspect.isfunction(function := getattr(slr.base, name))
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_takes_them(name):
    assert FUNCTIONS[name].__code__ is lm.__code__  # the one wrapper


def test_a_call_prints_with_full_names_however_it_was_written(d):
    w = d["x"] ** 2
    fit = lm(form="y ~ x", da=d, wei=w, sub="x > 0")
    assert str(fit.call) == "lm(formula = y ~ x, data = d, subset = x > 0, weights = w)"
    again = update(object=fit, formula_=". ~ 1", sub="x < 9")
    assert str(again.call) == "lm(formula = y ~ 1, data = d, subset = x < 9, weights = w)"


def test_a_prefix_gives_what_the_full_name_gives(d):
    fit = lm("y ~ x", d)
    full = predict(fit, newdata=d, interval="prediction", level=0.8)
    assert predict(mod=fit, new=d, int=["pred"], lev=[0.8]).equals(full)
    assert str(summary(object=fit, cor=True)) == str(summary(fit, correlation=True))


def test_listed_options_can_be_shortened(tmp_path):
    (tmp_path / "d.txt").write_text("title\na b\n1 x\n")
    read = slr.read_table(tmp_path / "d.txt", head=True, sk=1, strings=True)
    assert list(slr.levels(read["b"])) == ["x"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"newdta": {}}, "unexpected keyword argument 'newdta'"),
        ({"data": {}}, "unexpected keyword argument 'data'"),
        ({"t": "terms"}, "any of 'type', 'terms'"),
        ({"new": {}, "newd": {}}, "multiple values"),
        ({"object": None}, "unexpected keyword argument 'object'"),
    ],
)
def test_a_misspelt_or_doubtful_name_is_a_type_error(d, options, message):
    with pytest.raises(TypeError, match=message):
        predict(lm("y ~ x", d), **options)


def test_a_column_is_never_taken_for_an_option():
    assert list(data_frame(row=1, c=2, s=3, x=4, object=5)) == ["row", "c", "s", "x", "object"]
    assert list(slr.base.expand_grid(s=[1], strings=[2])) == ["s", "strings"]


def test_a_frame_as_the_formula_can_be_updated():
    trees = slr.data("trees")
    smaller = update(lm(trees), ". ~ . - Height")
    assert str(smaller.call) == "lm(formula = Girth ~ Volume, data = trees)"
    assert coef(smaller).equals(coef(lm("Girth ~ Volume", trees)))


def test_a_vector_of_one_from_c_stands_for_its_value(d):
    fit, c = lm("y ~ x", d), slr.base.c
    plain = predict(fit, d, interval="prediction", level=0.8)
    assert predict(fit, d, interval=c("prediction"), level=c(0.8)).equals(plain)
