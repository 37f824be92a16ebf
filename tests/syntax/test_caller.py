"""The text of a call, found in the caller's source."""

from slr import data, lm


def test_without_source_the_call_names_a_variable_that_holds_the_data():
    scope = {"lm": lm, "stopping": data("cars")}
    assert str(eval("lm('dist ~ speed', stopping)", scope).call).endswith("data = stopping)")


def test_the_call_shows_data_as_r_would_write_it():
    cars = data("cars")
    fit = lm("dist ~ speed", cars[cars["speed"] > 9], weights=None)
    assert str(fit.call) == "lm(formula = dist ~ speed, data = cars[cars$speed > 9, ])"
