"""Times terrars beside Mesa, SimPy and MASON, and checks that their outcomes agree.

Run it with a Python that has mesa 3.5 and simpy. MASON needs a JDK and the path of its jar.
"""

import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
WORKLOADS = ["wolf_sheep", "schelling", "flocking", "events"]


def measure(command, size, runs):
    """The median seconds of a run, and the outcomes."""
    environment = os.environ | {"SIZE": size, "RUNS": str(runs), "OMP_NUM_THREADS": "1"}
    lines = subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout
    seconds, outcomes = zip(*(map(float, line.split()) for line in lines.splitlines()))
    return statistics.median(seconds), outcomes


def gap(ours, theirs):
    """How many standard errors lie between two means, by the spread of our larger sample."""
    error = statistics.stdev(ours) * math.sqrt(1 / len(ours) + 1 / len(theirs))
    return abs(statistics.mean(ours) - statistics.mean(theirs)) / error


def main(scratch):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("terrars", help="a release build")
    parser.add_argument("--mason", metavar="JAR")
    parser.add_argument(
        "--no-python", action="store_true", help="leave out Mesa and SimPy, which take minutes"
    )
    parser.add_argument("--only", choices=WORKLOADS, action="append")
    args = parser.parse_args()
    if args.mason:
        subprocess.run(["javac", "-cp", args.mason, "-d", scratch, HERE / "Peers.java"], check=True)

    print(
        "| Workload | terrars, ms | MASON | Mesa | SimPy | Largest gap in outcomes |\n|---|---|---|---|---|---|"
    )
    agree = True
    for name in args.only or WORKLOADS:
        for size in ["small", "large"]:
            runs, few = (9, 1) if name == "events" else (41, 5)
            ours = [args.terrars, "run", HERE / f"{name}.lua", "--out", "none", "--quiet"]
            python = [] if args.no_python else [sys.executable, HERE / "in_mesa.py"]
            peers = [
                (args.mason and ["java", "-cp", args.mason + os.pathsep + scratch, "Peers", name], runs),
                (python and [*python, name], few),
                (python and name == "events" and [*python, "simpy_events"], few),
            ]
            seconds, outcomes = measure(ours, size, runs)
            theirs = [command and measure(command, size, count) for command, count in peers]
            ratios = [f"{peer[0] / seconds:.1f}" if peer else "" for peer in theirs]
            worst = max((gap(outcomes, peer[1]) for peer in theirs if peer), default=0)
            agree &= worst < 4
            print(
                f"| {name}, {size} | {1000 * seconds:.1f} | {' | '.join(ratios)} | {worst:.1f} |", flush=True
            )
    print("\nA peer's column is its time over ours. Gaps are in standard errors.")
    return 0 if agree else "the outcomes disagree"


with tempfile.TemporaryDirectory() as folder:
    sys.exit(main(folder))
