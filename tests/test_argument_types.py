"""No argument of the wrong type makes a public function raise an internal exception."""

import contextlib
import doctest
import functools
import inspect
import random
import shutil
import sys
import urllib.request
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest

import slr
import slr.base
from slr.arguments import _METHODS, _listed_keywords
from slr.plots import page

pytestmark = pytest.mark.filterwarnings("ignore")

PUBLIC = {name: getattr(module, name) for module in (slr, slr.base) for name in module.__all__}
FUNCTIONS = {name: value for name, value in PUBLIC.items() if inspect.isfunction(value)}
METHODS = {f"{verb}.{kind.__name__}": (verb, kind) for verb, kind in _METHODS}
# The string is no valid package name or URL, and the integer is no file descriptor.
VALUES = {
    "None": None,
    "str": "wrong type",
    "bool": True,
    "int": -7,
    "float": 2.5,
    "inf": np.inf,
    "nan": np.nan,
    "numbers": [2, 3],
    "strings": ["wrong type", "wrong value"],
    "dict": {"wrong type": 1},
    "object": object(),
    "function": lambda *arguments, **keywords: 1.0,
}
# Values for each parameter. Plots are slow, and share most of their parameters.
SAMPLE_SIZE, PLOT_SAMPLE_SIZE = 2, 1


@pytest.fixture(scope="module")
def working_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("argument_types")
    shutil.copytree(Path(__file__).parent / "files", directory / "tests" / "files")
    return directory


@pytest.fixture(autouse=True)
def isolate_process(working_directory, monkeypatch):
    class ClosedInput:
        def __getattr__(self, name):
            pytest.fail("The call read stdin.")

    monkeypatch.chdir(working_directory)
    monkeypatch.setenv("XDG_CACHE_HOME", str(working_directory))
    monkeypatch.setattr(sys, "stdin", ClosedInput())
    monkeypatch.setattr(
        urllib.request.OpenerDirector,
        "open",
        lambda *_, **__: pytest.fail("The call opened a URL."),
    )
    monkeypatch.setattr(page, "settings", {})
    previous_options = slr.options()
    yield
    slr.options(**previous_options)


def record_example_call(function):
    """Run the docstring examples up to the first call of `function`, and return its arguments."""
    calls = []

    @functools.wraps(function)
    def record_call(*arguments, **keywords):
        calls.append((arguments, keywords))
        return function(*arguments, **keywords)

    scope = {name: record_call if value is function else value for name, value in PUBLIC.items()}
    scope["slr"] = slr
    for example in doctest.DocTestParser().get_examples(inspect.getdoc(function)):
        with contextlib.suppress(slr.SlrError if example.exc_msg else ()):
            exec(example.source, scope)
        if calls:
            return calls[0]
    return (), {}


@functools.cache
def create_results():
    """Return an instance of each class that has registered methods."""
    cars, plants, peas = (slr.data(name) for name in ("mtcars", "PlantGrowth", "npk"))
    fit = slr.lm("weight ~ group", plants)
    generalized = slr.gls("mpg ~ wt", cars, slr.corAR1())
    strata = slr.aov("yield ~ N + Error(block)", peas)
    return [
        slr.emmeans(fit, "group"),
        slr.emmeans(fit, "pairwise ~ group"),
        slr.glht(fit, slr.mcp(group="Dunnett")),
        slr.bgtest(fit),
        generalized,
        slr.summary(generalized),
        slr.corAR1(),
        strata,
        strata["Within"],
        slr.manova("cbind(mpg, hp) ~ wt", cars),
        slr.lm_ridge("mpg ~ wt + hp", cars, lambda_=[0, 1]),
        slr.regsubsets("mpg ~ wt + hp", cars),
        slr.boot(cars["mpg"].to_numpy(), lambda x, i: x[i].mean(), 20),
    ]


def find_failures(name, function, signature_source, arguments, keywords):
    """Replace each argument of a valid call in turn, and describe each internal exception."""
    signature = inspect.signature(signature_source)
    cases = []
    for index, (parameter, details) in enumerate(signature.parameters.items()):
        if details.kind is details.VAR_KEYWORD:
            cases += [
                (key, None) for key in _listed_keywords(signature_source, details) or ["extra"]
            ]
        elif details.kind is details.KEYWORD_ONLY:
            cases.append((parameter, None))
        elif details.kind is details.POSITIONAL_OR_KEYWORD:
            cases.append((parameter, index if index < len(arguments) else None))
        elif index <= len(arguments):
            cases.append((parameter, index))
    initial_figures = set(plt.get_fignums())
    sample_size = PLOT_SAMPLE_SIZE if "ax" in signature.parameters else SAMPLE_SIZE
    failures = []
    for parameter, index in cases:
        for label in random.Random(f"{name}:{parameter}").sample(list(VALUES), sample_size):
            try:
                if index is None:
                    function(*arguments, **keywords | {parameter: VALUES[label]})
                else:
                    function(*arguments[:index], VALUES[label], *arguments[index + 1 :], **keywords)
            except slr.SlrError:
                pass
            except Exception as error:
                is_named = any(f"'{key}'" in str(error) for key in (parameter, *keywords))
                if not (isinstance(error, TypeError) and is_named):
                    failures.append(f"{name}:{parameter}:{label} {error!r}")
            for number in set(plt.get_fignums()) - initial_figures:
                plt.close(number)
    return failures


@pytest.mark.parametrize("name", FUNCTIONS)
def test_function_raises_no_internal_exception(name):
    function = FUNCTIONS[name]
    assert find_failures(name, function, function, *record_example_call(function)) == []


@pytest.mark.parametrize("name", METHODS)
def test_method_raises_no_internal_exception(name):
    verb, kind = METHODS[name]
    result = next(result for result in create_results() if isinstance(result, kind))
    required = {
        "predict.SubsetSearch": [slr.data("mtcars"), 1],
        "coef.SubsetSearch": [1],
        "vcov.SubsetSearch": [1],
        "coef.Correlation": [False],
        "linearHypothesis.GlsFit": ["wt = 0"],
    }
    arguments = (result, *required.get(name, ()))
    assert find_failures(name, PUBLIC[verb], _METHODS[verb, kind], arguments, {}) == []
