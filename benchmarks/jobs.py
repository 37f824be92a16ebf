"""The benchmark's jobs and their simulated data, saved so that every tool reads the same bytes."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np


class Job(NamedTuple):
    name: str
    rows: int
    model: str
    numeric: int  # columns x0, x1, ...
    levels: tuple[int, ...] = ()  # of the factors g and h
    target: float | None = None
    twist: str = ""
    family: str = ""  # of a glm


def plus(count: int) -> str:
    return " + ".join(f"x{j}" for j in range(count))


FACTORS = "x0 + x1 + g + h * x2"
JOBS = [
    Job("simulation loop", 50, "x0", 1, target=2, twist="coefficients only"),
    Job("class exercise", 400, "x0 + log(x1) + x2 * g", 3, (3,), target=2),
    Job("line", 1_000_000, "x0", 1, target=6),
    Job("tall", 1_000_000, plus(10), 10, target=10),
    Job("wide", 20_000, plus(500), 500, target=8),
    Job("factors", 1_000_000, FACTORS, 3, (50, 10), target=25),
    Job("many levels", 100_000, "x0 + x1 + g", 2, (500,), target=15),
    Job("tall, weights", 1_000_000, plus(10), 10, target=10, twist="weights"),
    Job("tall, missing values", 1_000_000, plus(10), 10, target=10, twist="missing"),
    Job("tall, polars input", 1_000_000, plus(10), 10, target=10, twist="polars"),
    Job("factors as text", 1_000_000, FACTORS, 3, (50, 10), twist="text"),
    Job("empty cells", 200_000, "x0 + g * h", 1, (20, 10), twist="empty cells"),
    Job("raw cubic", 1_000_000, "x0 + x1 + I(x1^2) + I(x1^3)", 2, target=6),
    Job("5,000 rows", 5_000, plus(5) + " + g", 5, (8,)),
    Job("50,000 rows", 50_000, plus(20) + " + g", 20, (8,)),
    Job("logistic exercise", 400, "x0 + log(x1) + x2 * g", 3, (3,), target=2, family="binomial"),
    Job("logistic, tall", 1_000_000, plus(10), 10, target=4, family="binomial"),
    Job("logistic, wide", 20_000, plus(200), 200, target=3, family="binomial"),
    Job("Poisson, factors", 1_000_000, FACTORS, 3, (50, 10), target=3, family="poisson"),
]


def simulate(job: Job, seed: int = 1) -> dict[str, np.ndarray]:
    """Numbers as doubles, and factors as codes from 0."""
    rng = np.random.default_rng(seed)
    columns = {
        f"x{j}": rng.uniform(1, 10, job.rows) if j == 1 else rng.normal(j % 7, 1, job.rows)
        for j in range(job.numeric)
    }
    causes = list(columns.values())[:: 2 if job.twist == "half are noise" else 1]
    y = 3 + rng.normal(size=job.rows) + sum(rng.normal(0, 0.5) * x for x in causes)
    for name, count in zip("gh", job.levels):
        columns[name] = rng.integers(count, size=job.rows, dtype=np.int32)
    if job.twist == "empty cells":
        columns["h"][(columns["g"] % 4 == 1) & (columns["h"] > 5)] = 2
    for name, count in zip("gh", job.levels):
        y += rng.normal(size=count)[columns[name]]
    if job.twist == "weights":
        columns["w"] = rng.uniform(0.5, 2, job.rows)
    if job.twist == "missing":
        for name in ("x0", "x3", "x7"):
            columns[name][rng.random(job.rows) < 0.02] = np.nan
    if job.family:
        eta = (y - y.mean()) / y.std()
        is_count = job.family == "poisson"
        y = rng.poisson(np.exp(eta / 2)) if is_count else rng.logistic(size=job.rows) < eta
    return {"y": y.astype(float), **columns}


def save(job: Job, folder: Path) -> None:
    columns = simulate(job)
    for name, values in columns.items():
        values.tofile(folder / name)
    description = {
        "formula": f"y ~ {job.model}",
        "rows": job.rows,
        "twist": job.twist,
        "family": job.family,
        "columns": list(columns),
        "levels": dict(zip("gh", job.levels)),
        "bytes": sum(values.nbytes for values in columns.values()),
    }
    (folder / "job.json").write_text(json.dumps(description))
