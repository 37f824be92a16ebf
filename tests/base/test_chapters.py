"""Whole chapters, ported line for line, print what R 4.5 printed for them.

In chapters/, NAME.out is the output of NAME.R, and NAME.py.txt is its port.
"""

import runpy
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import slr.base

CHAPTERS = Path(__file__).parent / "chapters"


@pytest.mark.filterwarnings("ignore::slr.SlrWarning")
@pytest.mark.parametrize("name", ["diagnostics", "anova", "simulation"])
def test_a_chapter_prints_what_r_prints(name, capsys):
    old = slr.base.par(mfrow=[1, 1])
    runpy.run_path(str(CHAPTERS / f"{name}.py.txt"))
    slr.base.par(old)
    assert capsys.readouterr().out == (CHAPTERS / f"{name}.out").read_text(encoding="utf-8")
    assert plt.get_fignums()
