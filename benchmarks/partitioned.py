"""Times lm() on a Dask frame of Parquet files, beside one read of them and beside Dask's own fits.

python benchmarks/partitioned.py                 20,000,000 x 10, on threads
python benchmarks/partitioned.py --rows 2e6
python benchmarks/partitioned.py --memory        up to 100,000,000 rows, on two workers of 1 GB

The files go in a temporary folder, under --folder if it is given. They take 88 bytes a row.
"""

import argparse
import importlib.util
import re
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd

import slr

NAMES = [f"x{j}" for j in range(1, 11)]
ROWS_IN_FILE = 500_000


def write_files(folder: Path, rows: int) -> list[str]:
    paths = []
    for k, start in enumerate(range(0, rows, ROWS_IN_FILE)):
        rng, count = np.random.default_rng(k), min(ROWS_IN_FILE, rows - start)
        part = pd.DataFrame(rng.normal(size=(len(NAMES), count)).T, columns=NAMES)
        part["y"] = part.to_numpy() @ np.linspace(-1, 1, len(NAMES)) + rng.normal(size=count)
        paths.append(str(folder / f"part.{k:05}.parquet"))
        part.to_parquet(paths[-1], index=False)
    return paths


def seconds(call: Callable[[], object], repeats: int = 3) -> float:
    def once() -> float:
        start = time.perf_counter()
        call()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(repeats))


def by_lstsq(d: dd.DataFrame) -> object:
    matrix = d.assign(one=1.0)[["one", *NAMES, "y"]].to_dask_array(lengths=True)
    return da.linalg.lstsq(matrix[:, :-1], matrix[:, -1])[0].compute()


def by_dask_ml(d: dd.DataFrame) -> object:
    from dask_ml.linear_model import LinearRegression

    matrix = d[[*NAMES, "y"]].to_dask_array(lengths=True)
    return LinearRegression().fit(matrix[:, :-1], matrix[:, -1]).coef_


def compare_times(paths: list[str]) -> None:
    d = dd.read_parquet(paths)
    read = seconds(lambda: d.sum().compute())
    times = {
        "one read, d.sum()": read,
        "lm()": seconds(lambda: slr.lm("y ~ .", d)),
        "lm() and its printed summary": seconds(lambda: str(slr.summary(slr.lm("y ~ .", d)))),
        "Dask's lstsq": seconds(lambda: by_lstsq(d), 1),
    }
    if importlib.util.find_spec("dask_ml"):
        times["dask-ml"] = seconds(lambda: by_dask_ml(d), 1)
    for name, taken in times.items():
        print(f"{name:30}{taken:8.2f} s{taken / read:7.1f} reads")


def peak_megabytes() -> int:
    """Of this process, since it began. Linux only."""
    return int(re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[1]) // 1024


def show_memory(paths: list[str]) -> None:
    from distributed import Client, LocalCluster

    options = {"memory_limit": "1GB", "host": "127.0.0.1", "dashboard_address": None}
    print(f"{'rows':>12}{'fit and summary':>18}{'peak of a worker':>19}{'of the client':>16}")
    for count in sorted({max(len(paths) // share, 1) for share in (20, 5, 2, 1)}):
        with (
            LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
            Client(cluster) as client,
        ):
            Path("/proc/self/clear_refs").write_text("5")
            start = time.perf_counter()
            fit = slr.lm("y ~ .", dd.read_parquet(paths[:count]))
            str(slr.summary(fit))
            taken, worker = time.perf_counter() - start, max(client.run(peak_megabytes).values())
            print(f"{slr.nobs(fit):12,}{taken:16.1f} s{worker:16} MB{peak_megabytes():13} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=float)
    parser.add_argument("--memory", action="store_true")
    parser.add_argument("--folder")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
        paths = write_files(Path(folder), int(arguments.rows or (1e8 if arguments.memory else 2e7)))
        (show_memory if arguments.memory else compare_times)(paths)


if __name__ == "__main__":
    main()
