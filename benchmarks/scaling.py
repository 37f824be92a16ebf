"""Time and memory of lm() and its summary as the rows grow to ten million."""

import tracemalloc

import pandas as pd
from jobs import JOBS, simulate
from measure import median_seconds
from tabulate import tabulate

from slr import lm, summary


def figures(job):
    columns = simulate(job).items()
    data = pd.DataFrame(
        {name: pd.Categorical(v) if name in ("g", "h") else v for name, v in columns}
    )

    def fit():
        return str(summary(lm(f"y ~ {job.model}", data)))

    seconds = median_seconds(fit, budget=0.5)
    tracemalloc.start()
    fit()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    share = peak / data.memory_usage(index=False).sum()
    return [job.name, f"{job.rows:,}", 1000 * seconds, 1e9 * seconds / job.rows, share]


if __name__ == "__main__":
    jobs = [job for job in JOBS if job.name in ("line", "tall", "factors")]
    rows = [figures(job._replace(rows=10**power)) for job in jobs for power in (5, 6, 7)]
    header = ["Job", "Rows", "ms", "ns a row", "Peak memory / data"]
    print(
        tabulate(
            rows, header, "pipe", floatfmt=["", "", ".1f", ".0f", ".2f"], colalign=["left", "right"]
        )
    )
