"""Timing and peak memory of one call. measure.R does the same in R."""

import math
import re
import statistics
import time
from collections.abc import Callable
from pathlib import Path


def median_seconds(
    call: Callable[[], object],
    budget: float = 1.5,
    patience: float = math.inf,
    clock: Callable[[], float] = time.perf_counter,
) -> float:
    """The median of the timings that fill the budget, each of enough calls to fill 20 ms.

    There are at least three, unless that takes more seconds than `patience`.
    """
    start = time.perf_counter()
    call()
    batch = max(1, int(0.02 / (time.perf_counter() - start)))
    timings: list[float] = []
    spent = 0.0
    while spent < budget or (len(timings) < 3 and spent < patience):
        start = clock()
        for _ in range(batch):
            call()
        seconds = clock() - start
        spent += seconds
        if seconds < 0.005:  # the first call was slow, and a clock may tick in whole ms
            batch *= 4
        else:
            timings.append(seconds / batch)
    return statistics.median(timings)


def peak_bytes(call: Callable[[], object]) -> int | None:
    """How far the process's resident memory rises during a call. Linux only."""
    status = Path("/proc/self/status")
    if not status.exists():
        return None

    def kilobytes(field: str) -> int:
        return int(re.search(rf"{field}:\s+(\d+)", status.read_text())[1])

    Path("/proc/self/clear_refs").write_text("5")
    before = kilobytes("VmRSS")
    call()
    return 1024 * (kilobytes("VmHWM") - before)
