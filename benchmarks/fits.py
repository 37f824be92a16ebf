"""Time a whole fit, from formula and data frame to printed summary, beside slr's peers.

Each tool runs in its own process on the same data. Peers that are not installed are left out.
"""

import argparse
import importlib.util
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from jobs import JOBS, save
from tabulate import tabulate

HERE = Path(__file__).parent
TOOLS = ["slr", "R", "fixest", "hea", "statsmodels", "pyfixest", "fastglm", "glum"]
ONLY_FOR_GLM = ["fastglm", "glum"]


def command_for(tool):
    if tool not in ("R", "fixest", "fastglm"):
        return [sys.executable, HERE / "fit_once.py"] if importlib.util.find_spec(tool) else None
    check = [
        "Rscript",
        "-e",
        f"library({'stats' if tool == 'R' else tool}); library(jsonlite)",
    ]
    found = shutil.which("Rscript") and subprocess.run(check, capture_output=True).returncode == 0
    return ["Rscript", HERE / "fit_once.R"] if found else None


def run_job(job, commands):
    results = {}
    with tempfile.TemporaryDirectory() as folder:
        save(job, Path(folder))
        for tool, command in commands.items():
            if tool in ONLY_FOR_GLM and not job.family:
                continue
            done = subprocess.run([*command, tool, folder], capture_output=True, text=True)
            if done.returncode == 0:
                results[tool] = json.loads(done.stdout.splitlines()[-1])
            elif tool == "slr":
                sys.exit(done.stderr)
            else:
                print(f"{tool} failed on {job.name}: {done.stderr[-200:]}", file=sys.stderr)
    for tool, result in results.items():
        # Iterations stop by different rules, and glum scales its errors by n / (n - p).
        tolerance = np.array([1e-3, 2e-2]) if job.family else 1e-7
        if not np.allclose(result["answer"], results["slr"]["answer"], rtol=tolerance, atol=0):
            sys.exit(
                f"{tool} and slr disagree on {job.name}: {result['answer']},"
                f" {results['slr']['answer']}"
            )
    print(
        job.name,
        {tool: round(1000 * r["seconds"], 3) for tool, r in results.items()},
        file=sys.stderr,
    )
    return results


def milliseconds(seconds):
    return f"{float(f'{1000 * seconds:.3g}'):,g}"


def print_tables(results, tools):
    times, memory = [], []
    for job, own in results.items():
        peers = [own[tool]["seconds"] for tool in own if tool != "slr"]
        ratio = f"{min(peers) / own['slr']['seconds']:.1f}x" if peers else ""
        cells = [milliseconds(own[tool]["seconds"]) if tool in own else "" for tool in tools]
        times.append(
            [job.name, f"{job.rows:,}", *cells, ratio, f"{job.target}x" if job.target else ""]
        )
        if job.rows >= 20_000 and own["slr"]["bytes"] is not None:
            memory.append(
                [
                    job.name,
                    *(f"{own[tool]['bytes'] / 1e6:,.0f}" if tool in own else "" for tool in tools),
                ]
            )
    for header, rows in (
        (["Job (ms)", "Rows", *tools, "Ratio", "Target"], times),
        (["Job (peak MB)", *tools], memory),
    ):
        if rows:
            align = ["left", *["right"] * (len(header) - 1)]
            print(tabulate(rows, header, "pipe", disable_numparse=True, colalign=align), end="\n\n")


def draw_chart(results, tools, path):
    import matplotlib.pyplot as plt

    figure, ax = plt.subplots(figsize=(8, 0.3 * len(results) + 1.4), layout="constrained")
    for tool, marker in zip(tools[1:], "osD^vPX"):
        ratios = [
            own[tool]["seconds"] / own["slr"]["seconds"] if tool in own else np.nan
            for own in results.values()
        ]
        ax.plot(ratios, [job.name for job in results], marker, label=tool, alpha=0.8)
    ax.axvline(1, color="black")
    ax.set(xscale="log", xlabel="Time as a multiple of slr's")
    ax.xaxis.set_major_formatter("{x:g}x")
    ax.invert_yaxis()
    ax.grid(alpha=0.3)
    figure.legend(loc="outside upper center", ncols=4, frameon=False)
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "jobs", nargs="*", help="run only the jobs whose names contain one of these"
    )
    parser.add_argument("--peers", nargs="*", default=TOOLS[1:], choices=TOOLS[1:])
    parser.add_argument("--chart", type=Path, help="where to save a chart")
    arguments = parser.parse_args()
    commands = {
        tool: command for tool in ["slr", *arguments.peers] if (command := command_for(tool))
    }
    jobs = [job for job in JOBS if any(part in job.name for part in arguments.jobs or [""])]
    results = {job: run_job(job, commands) for job in jobs}
    print_tables(results, list(commands))
    if arguments.chart:
        draw_chart(results, list(commands), arguments.chart)


if __name__ == "__main__":
    main()
