"""Interactive source, lazy imports and context-aware warnings, each in a new interpreter."""

import subprocess
import sys

import pytest


def run_python(*arguments, **options):
    return subprocess.check_output([sys.executable, *arguments], text=True, timeout=120, **options)


@pytest.mark.parametrize("mode", ["-c", "-i"])
def test_interactive_calls_name_their_arguments(mode):
    source = (
        "import slr\n"
        "d = slr.data('cars')\n"
        "make_fitter = lambda k: lambda: slr.lm('dist ~ speed', d[d['speed'] > k])\n"
        "print(make_fitter(9)().call)\n"
        "print(slr.lm('dist ~ speed',\n  d.head(9)).call)\n"
    )
    output = run_python("-c", source) if mode == "-c" else run_python("-i", input=source)
    assert output.splitlines() == [
        "lm(formula = dist ~ speed, data = d[d$speed > k, ])",
        "lm(formula = dist ~ speed, data = head(d, 9))",
    ]


def test_formulas_resolve_only_the_lazy_imports_that_they_use(tmp_path):
    (tmp_path / "terms.py").write_text("exponent = 2\nsquare = lambda x: x**2\n")
    source = (
        "import pickle, slr\n"
        "lazy from terms import exponent, square\n"
        "lazy import absent_module\n"
        "transform = lambda x: x**2 if len(x) else square(x)\n"
        "for term in 'I(wt^exponent)', 'square(wt)', 'transform(wt)':\n"
        "    fit = pickle.loads(pickle.dumps(slr.lm(f'mpg ~ {term}', slr.data('mtcars'))))\n"
        "    print(round(slr.coef(fit).iloc[1], 4))\n"
    )
    assert run_python("-c", source, cwd=tmp_path).split() == ["-0.7058"] * 3


def test_context_aware_warning_filters_apply():
    source = (
        "import warnings, slr\n"
        "fit = slr.lm('dist ~ speed', slr.data('cars'))\n"
        "for action in 'ignore', 'default', 'always', 'all':\n"
        "    with warnings.catch_warnings(record=True, action=action) as records:\n"
        "        for speed in 100, 200:\n"
        "            slr.predict(fit, {'speed': [speed]})\n"
        "    print(len(records))\n"
    )
    output = run_python("-X", "context_aware_warnings=1", "-c", source)
    assert output.split() == ["0", "1", "2", "2"]
