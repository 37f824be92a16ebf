"""Time the calls in verbs.txt beside R's, on a small and a large input. R is optional."""

import argparse
import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import NamedTuple

import matplotlib.pyplot as plt
import numpy as np
from fit_once import load_job
from fits import HERE, milliseconds
from jobs import Job, save
from measure import median_seconds
from tabulate import tabulate

import slr.base
from slr.fits.fit import Fit

SMALL_ROWS = 200
BUDGET = 0.06  # seconds for each timing, after a first call that is not counted
PATIENCE = 0.4


class Call(NamedTuple):
    group: str
    r: str
    python: str
    large: tuple[int, int]  # rows and predictors

    def size(self, is_large):
        return self.large if is_large else (SMALL_ROWS, self.large[1])


def ported(code):
    code = re.sub(r"(?:[\w.]+ )?~ (?:[^,()]|\([^()]*\))+", r'"\g<0>"', code)
    code = re.sub(r'("[^"]*")|(?<=[a-z])\.(?=[a-zA-Z])', lambda m: m[1] or "_", code)
    code = re.sub(r"\$(\w+)", r'["\1"]', code).replace("lambda =", "lambda_ =")
    return code.replace("TRUE", "True").replace("FALSE", "False")


def read_calls():
    """The inputs by name, the calls to time, and the names that need no timing."""
    inputs, calls, exempt = {}, [], set()
    for line in (HERE / "verbs.txt").read_text().splitlines():
        code, _, size = line.partition(" @ ")
        if not line or line.startswith("#"):
            continue
        if line.startswith("["):
            group, usual = code.strip("[]"), size or "500000"
        elif group == "No row":
            exempt.update(line.split())
        else:
            name, code = code.split(" = ", 1) if group == "Inputs" else ("", code)
            r, _, python = code.partition(" | ")
            rows, _, predictors = (size or usual).partition(" x ")
            call = Call(group, r, python or ported(r), (int(rows), int(predictors or 5)))
            if name:
                inputs[name] = call
            else:
                calls.append(call)
    return inputs, calls, exempt


def names_in(code):
    return re.findall(r"\w+", re.sub(r'"[^"]*"', "", code))


def csv_of(d, folder):
    d.to_csv(folder / "d.csv", index=False)
    return folder / "d.csv"


def as_function(code, scope):
    """From a file, since slr reads the text of some calls, at a cost that users pay too."""
    handle, path = tempfile.mkstemp(".py", dir=scope["folder"])
    with open(handle, "w") as file:
        file.write(text := f"def call():\n    {code}\n")
    exec(compile(text, path, "exec"), scope)
    return scope.pop("call")


def states_of(value, seen):
    """The fields of a fit and of the objects behind it, each with a copy as they stand now."""
    if id(value) in seen or not type(value).__module__.startswith("slr."):
        return []
    seen.add(id(value))
    fields = getattr(value, "__dict__", {})
    return [(fields, dict(fields)), *(s for v in fields.values() for s in states_of(v, seen))]


def prepared(call, inputs, scope, fresh):
    """The call as a function, with the inputs that it needs in `scope`."""
    names = [name for name in names_in(call.python) if name in inputs]
    for name in names:
        if name not in fresh:
            fresh[name] = []
            made = inputs[name]._replace(python=f"return {inputs[name].python}")
            scope[name] = prepared(made, inputs, scope, fresh)()
            if isinstance(scope[name], Fit):
                fresh[name] = states_of(scope[name], set())
    run = as_function(call.python, scope)
    states = [state for name in names for state in fresh[name]]

    def on_new_fits():
        # A fit keeps what it has worked out, such as leverages, which R works out every time.
        for fields, at_first in states:
            fields.clear()
            fields.update(at_first)
        return run()

    def drawn():
        on_new_fits()
        figure = plt.gcf()
        figure.savefig(scope["folder"] / "slr.png", dpi=640 / figure.get_figwidth())
        slr.base.par(mfrow=[1, 1])
        plt.close("all")

    return drawn if call.group == "Plots" else on_new_fits if states else run


def time_slr(calls, inputs, folder, cpu):
    scope = {name: getattr(slr.base, name) for name in slr.base.__all__}
    scope |= {"d": load_job(folder)[1], "folder": folder, "csv_of": csv_of}
    clock, fresh, seconds = time.process_time if cpu else time.perf_counter, {}, []
    for call in calls:
        try:
            with open(os.devnull, "w") as nowhere, contextlib.redirect_stdout(nowhere):
                run = prepared(call, inputs, scope, fresh)
                seconds.append(median_seconds(run, BUDGET, PATIENCE, clock))
        except Exception as error:
            print(f"slr failed on {call.python}: {error!r}", file=sys.stderr)
            seconds.append(np.nan)
    return seconds


def time_r(batches, inputs, cpu):
    """For each folder of data, the seconds of its calls."""
    if not shutil.which("Rscript"):
        return [[np.nan] * len(calls) for calls in batches.values()]
    plan = {
        "cpu": cpu,
        "budget": BUDGET,
        "patience": PATIENCE,
        "inputs": {name: call.r for name, call in inputs.items()},
        "batches": {str(f): [call._asdict() for call in calls] for f, calls in batches.items()},
    }
    command = ["Rscript", HERE / "verbs.R"]
    done = subprocess.run(
        command, input=json.dumps(plan), stdout=subprocess.PIPE, text=True, check=True
    )
    return [np.array(seconds, float) for seconds in json.loads(done.stdout)]


def compare(calls, inputs, cpu):
    """slr's seconds and R's, by call and size."""
    sizes = sorted({call.size(is_large) for call in calls for is_large in (False, True)})
    with tempfile.TemporaryDirectory() as name:
        batches = {}
        for size in sizes:
            (folder := Path(name, str(len(batches)))).mkdir()
            save(Job("", size[0], ".", size[1], (8,), twist="half are noise"), folder)
            batches[folder] = [c for c in calls if size in (c.size(False), c.size(True))]
        ours = [time_slr(some, inputs, folder, cpu) for folder, some in batches.items()]
        theirs = time_r(batches, inputs, cpu)
    return {
        (call, size): pair
        for size, some, a, b in zip(sizes, batches.values(), ours, theirs)
        for call, pair in zip(some, zip(a, b))
    }


def times(ratio):
    return f"{ratio:,.0f}x" if ratio >= 10 else f"{ratio:.2g}x"


def print_table(rows, header):
    print(tabulate(rows, header, "pipe", disable_numparse=True), end="\n\n")


def print_calls(calls, seconds):
    rows = []
    for call in calls:
        small, large = (
            [milliseconds(ours), milliseconds(theirs), times(theirs / ours)]
            for ours, theirs in (seconds[call, call.size(is_large)] for is_large in (False, True))
        )
        code = call.r.replace("|", r"\|")
        rows.append([f"`{code}`", *small, f"{call.large[0]:,}", *large])
    sides = ["slr", "R", "Ratio"]
    print_table(rows, [f"Call (ms), on {SMALL_ROWS} rows and on more", *sides, "Rows", *sides])


def print_digest(calls, seconds):
    rows = []
    for group in dict.fromkeys(call.group for call in calls):
        for is_large in False, True:
            pairs = [(c, *seconds[c, c.size(is_large)]) for c in calls if c.group == group]
            ranked = sorted((b / a, short_name(c)) for c, a, b in pairs if np.isfinite(b / a))
            if not ranked:
                continue
            ratios = np.array([ratio for ratio, _ in ranked])
            counts = len(ratios), times(np.median(ratios)), sum(ratios < 1), sum(ratios < 2)
            worst = ", ".join(f"`{name}` {times(ratio)}" for ratio, name in ranked[:3])
            rows.append([group, "large" if is_large else "small", *counts, worst])
    print("R's time as a multiple of slr's:\n")
    print_table(rows, ["Group", "Size", "Calls", "Median", "Under 1x", "Under 2x", "Worst"])


def short_name(call):
    called = re.findall(r"([\w.]+)\(", call.r)
    wrappers = "print", "summary", "par", "c"
    return next((name for name in called if name not in wrappers), called[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="time only these groups, or calls with this text")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, as on a busy machine")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    plt.switch_backend("agg")
    inputs, every, exempt = read_calls()
    wanted = options.only or [""]
    calls = [call for call in every if call.group in wanted or any(w in call.r for w in wanted)]
    if not calls:
        parser.error("no group or call matches")
    seconds = compare(calls, inputs, options.cpu)
    print_calls(calls, seconds)
    used = {name for call in [*every, *inputs.values()] for name in names_in(call.python)}
    print("Not timed, on purpose:", *sorted(exempt), end="\n\n")
    if forgotten := set(slr.base.__all__) - used - exempt:
        print("Not timed, and missing from verbs.txt:", *sorted(forgotten), end="\n\n")
    print_digest(calls, seconds)


if __name__ == "__main__":
    main()
