"""Look for cliffs: time each shape of untidy data on many seeds, and compare worst with median.

The data are simulated, or bundled sets resampled to size. A shape keeps its formula and size, while
each seed draws other effects (often none), other rare levels and other empty cells.
"""

import argparse
import statistics
import time
import warnings

import numpy as np
import pandas as pd
from tabulate import tabulate

import slr


def levels(rng, rows, count, skew=0.0):
    """With a skew, some levels are rare. The first, which is the reference, may be one of them."""
    shares = rng.permutation(np.arange(1, count + 1) ** -skew)
    codes = rng.choice(count, rows, p=shares / shares.sum())
    codes[:count] = np.arange(count)
    if skew and rng.random() < 0.3:
        codes[count:][codes[count:] == 0] = 1  # a reference level of one row
    return pd.Categorical.from_codes(codes, [f"L{k:04d}" for k in range(count)])


def simulated(rng, rows, counts=(), skew=0.0, start=1995, empty_cells=False):
    d = {f"x{j}": rng.normal(j, 1, rows) for j in range(8)}
    d["t"] = start + rng.integers(30, size=rows)
    d["income"] = np.round(rng.lognormal(10.5, 0.9, rows))
    d["age"] = rng.integers(18, 80, rows)
    y = rng.normal(size=rows)
    for values in list(d.values()):
        y += rng.choice([0, 0, 0.01, 1]) * (values - values.mean()) / values.std()
    for name, count in zip("gh", counts):
        d[name] = levels(rng, rows, count, skew)
    if empty_cells:
        is_empty = rng.random(counts) < 0.2
        d["h"][is_empty[d["g"].codes, d["h"].codes]] = d["h"].categories[1]
    for name, count in zip("gh", counts):
        y += rng.choice([0, 1]) * rng.normal(size=count)[d[name].codes]
    return pd.DataFrame({"y": y, **d})


def resampled(rng, rows, name):
    frame = pd.DataFrame(slr.data(name))
    return frame.iloc[rng.integers(len(frame), size=rows)].reset_index(drop=True)


def binary(rng, rows, **options):
    d = simulated(rng, rows, **options)
    return d.assign(y=rng.logistic(size=rows) < (d["y"] - d["y"].mean()) / d["y"].std())


EIGHT = " + ".join(f"x{j}" for j in range(8))
# The formula, the rows, what makes the data, and its options.
SHAPES = {
    "null effects": (f"y ~ {EIGHT}", 1_000_000, simulated, {}),
    "incomes and ages": ("y ~ income + log(income) + age + I(age^2)", 1_000_000, simulated, {}),
    "cubic in the year": ("y ~ x0 + t + I(t^2) + I(t^3)", 1_000_000, simulated, {}),
    "1,000 levels": ("y ~ x0 + g", 300_000, simulated, {"counts": [1000]}),
    "1,000 levels, more rows": ("y ~ x0 + g", 3_000_000, simulated, {"counts": [1000]}),
    "rare levels": ("y ~ x0 + income + g", 1_000_000, simulated, {"counts": [1000], "skew": 1.5}),
    "slopes, t from 0": ("y ~ g + h * t", 400_000, simulated, {"counts": [120, 12], "start": 0}),
    "slopes, t a year": ("y ~ g + h * t", 400_000, simulated, {"counts": [120, 12]}),
    "300 slopes, t a year": ("y ~ g * t", 400_000, simulated, {"counts": [300]}),
    "200 parabolas, t a year": ("y ~ g * (t + I(t^2))", 400_000, simulated, {"counts": [200]}),
    "200 slopes, sum contrasts": ("y ~ C(g, contr.sum) * t", 400_000, simulated, {"counts": [200]}),
    "levels, cubic in the year": (
        "y ~ g + t + I(t^2) + I(t^3)", 400_000, simulated, {"counts": [500]},
    ),
    "two-way effects, aliased year": (
        "y ~ x0 + g + factor(t) + t", 400_000, simulated, {"counts": [500], "skew": 1.0},
    ),
    "empty cells": (
        "y ~ x0 + g * h", 400_000, simulated,
        {"counts": [30, 12], "skew": 1.0, "empty_cells": True},
    ),
    "penguins": ("body_mass_g ~ .", 1_000_000, resampled, {"name": "penguins"}),
    "mtcars": ("mpg ~ . + wt:hp", 1_000_000, resampled, {"name": "mtcars"}),
    "longley": ("Employed ~ .", 1_000_000, resampled, {"name": "longley"}),
    "chicks": ("weight ~ Time * Chick + Diet", 1_000_000, resampled, {"name": "ChickWeight"}),
    "logistic, years": ("y ~ g + h * t + I(t^2)", 400_000, binary, {"counts": [120, 12]}),
    "logistic, 200 slopes": ("y ~ g * t", 400_000, binary, {"counts": [200]}),
}  # fmt: skip


def seconds(formula, data):
    """The better of two runs, so that a hiccup of the machine is not taken for a cliff."""
    times = []
    for _ in range(2):
        start = time.perf_counter()
        is_binary = data[formula.split()[0]].dtype == bool
        fit = slr.glm(formula, slr.binomial, data) if is_binary else slr.lm(formula, data)
        str(slr.summary(fit))
        times.append(time.perf_counter() - start)
    return min(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", help="run only those whose names contain one of these")
    parser.add_argument("--seeds", type=int, default=25)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", slr.SlrWarning)
    table = []
    for name, (formula, rows, make, options) in SHAPES.items():
        if any(part in name for part in arguments.shapes or [""]):
            # The first fits of a process wait for the system to hand out memory.
            seconds(formula, make(np.random.default_rng(0), rows, **options))
            draws = (
                make(np.random.default_rng(k), rows, **options) for k in range(arguments.seeds)
            )
            times = [1000 * seconds(formula, data) for data in draws]
            median, worst = statistics.median(times), max(times)
            table.append(
                [name, f"{rows:,}", f"{median:.0f}", f"{worst:.0f}", f"{worst / median:.1f}x"]
            )
    header = ["Shape (ms)", "Rows", "Median", "Worst", "Ratio"]
    print(tabulate(table, header, "pipe", disable_numparse=True, colalign=["left", *["right"] * 4]))


if __name__ == "__main__":
    main()
