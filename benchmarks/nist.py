"""Correct digits on NIST's Statistical Reference Datasets for linear least squares.

The argument is a JSON list of the problems, each with `name`, `formula`, `columns`, and the
certified `coef` and `se`. The data are NIST's and are not shipped with slr.
"""

import json
import sys
import warnings
from pathlib import Path

import numpy as np
from tabulate import tabulate

from slr import SlrWarning, lm, summary


def correct_digits(found, certified):
    """Of the worst entry, up to the 15 that NIST certifies. For a certified 0, decimals."""
    certified = np.array(certified, dtype=float)
    errors = np.abs(found - certified) / np.where(certified == 0, 1, np.abs(certified))
    return -np.log10(max(errors.max(), 1e-15))


def row_for(problem):
    data = {name: np.array(values, dtype=float) for name, values in problem["columns"].items()}
    fit = lm(problem["formula"], data, tol=1e-12 if problem["name"] == "Filip" else None)
    estimates, errors, *_ = summary(fit).coefficients.to_numpy().T
    return (
        problem["name"],
        correct_digits(estimates, problem["coef"]),
        correct_digits(errors, problem["se"]),
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", SlrWarning)  # two of the fits are perfect
    rows = list(map(row_for, json.loads(Path(sys.argv[1]).read_text())))
    print(tabulate(rows, ["Problem", "Coefficients", "Standard errors"], "pipe", floatfmt=".1f"))
