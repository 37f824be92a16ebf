"""Every example in the docstrings, the manual and examples/ runs and prints what it says."""

import doctest
import inspect
import re
import runpy
import sys
import warnings
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import pytest
from nbclient import NotebookClient

import slr
import slr.base
from slr.expressions.functions import FUNCTIONS
from slr.expressions.public_functions import PUBLIC_FUNCTIONS

ROOT = Path(__file__).parent.parent
PUBLIC = {name: getattr(slr.base, name) for name in slr.base.__all__ if name != "pi"} | {
    "df": slr.df,
    "select": slr.select,
    "test": slr.test,
}
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture
def run_examples(monkeypatch):
    monkeypatch.chdir(ROOT)

    def run(text, name, scope):
        test = doctest.DocTestParser().get_doctest(text, scope, name, name, 0)
        with warnings.catch_warnings():
            failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(
                test
            )
        assert not failed
        return attempted

    return run


@pytest.mark.parametrize("name", PUBLIC)
def test_every_public_name_has_an_example_that_holds(name, run_examples):
    assert run_examples(inspect.getdoc(PUBLIC[name]), name, PUBLIC | {"slr": slr})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manual(page, run_examples):
    text = page.read_text(encoding="utf-8")
    # A blank line would end an example's output, and a closing fence would not.
    blocks = [
        block.replace("\n\n", "\n<BLANKLINE>\n")
        for block in re.findall(r"```pycon\n(.*?)```", text, re.S)
    ]
    assert run_examples("\n".join(blocks), page.name, {}) == text.count("\n>>> ")
    for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", text):
        assert (page.parent / target).exists()


def test_the_manual_lists_every_function():
    def unlisted(names, *pages):
        text = " ".join((ROOT / "docs" / page).read_text(encoding="utf-8") for page in pages)
        words = set(re.findall(r"[\w.]+", text))
        return [name for name in names if name[0].isalpha() and name not in words]

    assert unlisted(PUBLIC, "from-r.md", "base.md", "plots.md", "distributions.md") == []
    assert unlisted([*FUNCTIONS, *PUBLIC_FUNCTIONS], "formulas.md") == []


@pytest.mark.parametrize(
    ("script", "printed", "figures"),
    [
        ("penguins.py", "[1] 50.15327", 3),
        ("sheep_and_donkeys.py", "F-statistic: 4.762 on 1 and 3 DF", 3),
        ("logistic.py", "[1] 0.8528529", 1),
        ("sampling_distribution.py", "[1] 140.079156   4.441833   4.457931", 1),
    ],
)
def test_example_scripts(script, printed, figures, capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", [script])
    monkeypatch.setattr(plt, "show", lambda: None)
    runpy.run_path(ROOT / "examples" / script, run_name="__main__")
    assert printed in capsys.readouterr().out
    assert len(plt.get_fignums()) == figures


def test_the_notebook_in_a_real_kernel(monkeypatch):
    monkeypatch.delenv("MPLBACKEND")
    notebook = nbformat.read(ROOT / "examples" / "notebook.ipynb", as_version=4)
    NotebookClient(notebook, timeout=120).execute()
    outputs = {cell.id: cell.get("outputs") for cell in notebook.cells}
    shown = {name: own[-1].get("data") for name, own in outputs.items() if own}
    assert "species, data = penguins)\n\nResiduals:" in shown["summary"]["text/plain"]
    assert "Confidence level used: 0.95" in shown["means"]["text/plain"]
    assert "clustered by Chick (50 clusters" in shown["clusters"]["text/plain"]
    assert len(shown["vector"]["text/plain"].splitlines()) < 15
    for name in ("summary", "anova", "means"):
        assert list(shown[name]) == ["text/plain"]
    for name in ("data", "join", "frame", "tidy", "compared"):
        assert "text/html" in shown[name]
    for name in ("plot-fit", "diagnostics", "pairs", "dates"):
        assert sum("image/png" in out.get("data", ()) for out in outputs[name]) == 1
    for name in ("error", "habit"):
        assert len(outputs[name][0].traceback) == 2
    assert "".join(out.text for out in outputs["warning"]).count("ExtrapolationWarning") == 1
    assert "text/latex" in shown["equation"]
    assert "text/markdown" in shown["kable"]
