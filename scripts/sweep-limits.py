#!/usr/bin/env python3
"""Cuts runs short in every phase of check, prove and solve, and judges how each one ends.

    sweep-limits.py [JOB...] [--by timeout|memory|INT|TERM|HUP] [--cuts 8] [--seed 1]

A run must end with exit 3 or the right verdict, a JSON report that says the same, and no property with a verdict that
the uncut run contradicts. It must end within a second of its limit or signal, or within a margin of its memory.
"""
import argparse
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ladder
from timing import KUBERACE, ROOT, target

HOLDS, VIOLATED, INCONCLUSIVE = 0, 1, 3
STATUSES = {"holds": HOLDS, "violated": VIOLATED, "inconclusive": INCONCLUSIVE}
LONGEST_SECONDS, LATEST_SECONDS = 2.5, 1.0
MIB = 1 << 20
LEAST_MEMORY, MEMORY_MARGIN = 20 * MIB, 32 * MIB

MODELS = {
    "slow-to-compile.kr": """
        var v: [0..39]0..3
        controller c {
          action a(i: 0..39, j: 0..39) when forall k: 0..39 { forall l: 0..39 { v[k] + v[l] != v[i] * v[j] + 1 } } {
            v[i] = 1
          }
        }
        invariant small { v[0] < 2 }""",
    "long-run.kr": """
        param top = 400
        param pause = 1s
        var n: 0..1000000
        controller c { action grow when n < top after pause within 2s { n += 1 } }
        invariant small { n < top }""",
    "lamps.kr": """
        symmetric Lamp[40]
        var lit: set[Lamp]
        controller c { action flip(l: Lamp) { lit[l] = !lit[l] } }
        liveness all_lit(l: Lamp) { always eventually lit[l] }""",
}


@dataclass
class Job:
    name: str
    right: Sequence[int]  # Beside INCONCLUSIVE.
    arguments: Sequence[str]


@dataclass
class Ending:
    status: int
    seconds: float
    peak_bytes: int
    report: Any  # None if it is not JSON.
    errors: str


def write_jobs(folder: Path) -> list[Job]:
    for name, text in MODELS.items():
        (folder / name).write_text(text)
    os.mkfifo(folder / "silent.yaml")
    tests = ROOT / "tests"
    table = [
        ("pipe", (), "check silent.yaml"),
        ("compiling", (HOLDS,), "check slow-to-compile.kr"),
        ("c-compiler", (HOLDS,), f"check {tests}/models/scale_down.kr --backend native"),
        ("search", (), f"check {tests}/cli/endless.kr"),
        ("liveness", (HOLDS,), "check lamps.kr"),
        ("loops", (VIOLATED,), "check taint-eviction-loop"),
        ("timestamps", (VIOLATED,), "check long-run.kr"),
        ("long-trace", (VIOLATED,), "check long-run.kr --set top=50000 --set pause=0s"),
        ("remedies", (VIOLATED,), "check scale-down-race"),
        ("prove-pipe", (), "prove silent.yaml"),
        ("prove", (HOLDS,), "prove restart-count --variant current --certificate proof.smt2"),
        ("prove-hard", (HOLDS,), f"prove {tests}/prove/squares.kr"),
        ("prove-any-size", (HOLDS,), f"prove --any-size {tests}/models/scale_down.kr"),
        ("solve-pipe", (), "solve silent.yaml --for delay"),
        ("solve", (HOLDS,), "solve scale-down-race --variant taint-sleep-recheck --for delay"),
        ("solve-several", (HOLDS,), f"solve {tests}/models/taint_delay.kr --for delay --for scheduler_lag "
                                    "--for bind_latency --for autoscaler_lag --certificate proof.smt2"),
    ]
    rungs = {rung.name: rung for rung in ladder.rungs()}
    phases = {"slices": "shop-drain", "placement": "dump-fragmented", "steering": "dump-large-stolen-room"}
    return [Job(name, right, line.split()) for name, right, line in table] + [
        Job(name, rungs[rung].statuses, rungs[rung].write(folder)) for name, rung in phases.items()]


def run(job: Job, folder: Path, options: Sequence[str], blow: tuple[float, int] | None = None) -> Ending:
    """`blow` is when to send which signal. Each run has an empty cache, so that the C compiler has to run."""
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        start = time.monotonic()
        with subprocess.Popen([KUBERACE, *job.arguments, "--format", "json", "--threads", "1", *options], cwd=folder,
                              stdout=out, stderr=errors, env=os.environ | {"XDG_CACHE_HOME": cache}) as process:
            if blow:
                time.sleep(blow[0])
                os.kill(process.pid, blow[1])
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - start
        out.seek(0)
        errors.seek(0)
        try:
            report = json.load(out)
        except ValueError:
            report = None
        return Ending(os.waitstatus_to_exitcode(status), seconds, usage.ru_maxrss * 1024, report,
                      errors.read().decode())


def verdicts_in(ending: Ending) -> dict[str, str]:
    """Those that are decided. Of `solve`, they are at whichever values it has got to."""
    properties = [] if ending.report is None or "solution" in ending.report else ending.report["properties"]
    return {each["name"]: each["verdict"] for each in properties if each["verdict"] != "inconclusive"}


def faults_in(ending: Ending, job: Job, uncut: Ending) -> list[str]:
    if ending.status not in (*job.right, INCONCLUSIVE):
        return [f"exit {ending.status}: {ending.errors.strip()}"]
    if ending.report is None or STATUSES[ending.report["verdict"]] != ending.status:
        return [f"exit {ending.status} without a report that says so"]
    known = verdicts_in(uncut)
    return [f"{name} is {verdict}" for name, verdict in verdicts_in(ending).items()
            if known.get(name, verdict) != verdict]


def sweep(job: Job, folder: Path, by: str, cuts: int, chance: random.Random) -> bool:
    longest = ["--timeout", f"{round(LONGEST_SECONDS * 1000)}ms"]
    uncut = run(job, folder, longest)
    faults = faults_in(uncut, job, uncut)
    latest, most_over, cut_short = uncut.seconds - LONGEST_SECONDS, 0, 0
    for cut in range(cuts):
        share = (cut + chance.random()) / cuts
        seconds = round(0.03 + share * min(uncut.seconds, LONGEST_SECONDS), 3)
        if by == "timeout":
            limit = f"{round(seconds * 1000)}ms"
            ending = run(job, folder, ["--timeout", limit])
        elif by == "memory":
            memory = LEAST_MEMORY + round(share * max(uncut.peak_bytes - LEAST_MEMORY, 0))
            limit, seconds = f"{memory // MIB}Mi", LONGEST_SECONDS
            ending = run(job, folder, ["--max-memory", limit, *longest])
            most_over = max(most_over, ending.peak_bytes - memory)
        else:
            limit = f"{by} at {seconds}s"
            ending = run(job, folder, ["--timeout", "1m"], (seconds, signal.Signals[f"SIG{by}"]))
        faults += [f"with {limit}, {fault}" for fault in faults_in(ending, job, uncut)]
        latest = max(latest, ending.seconds - seconds)
        cut_short += ending.status == INCONCLUSIVE
    for fault in faults:
        print(f"        {fault}")
    over = f" and {most_over // MIB} MiB over" if by == "memory" else ""
    return target(not faults and latest <= LATEST_SECONDS and most_over <= MEMORY_MARGIN,
                  f"{job.name}: {cut_short} of {cuts} inconclusive, at most {max(latest, 0):.2f}s late{over}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help="by default, all")
    parser.add_argument("--by", default="timeout", choices=["timeout", "memory", "INT", "TERM", "HUP"])
    parser.add_argument("--cuts", type=int, default=8, help="for each job, spread over its time or memory")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        jobs = {job.name: job for job in write_jobs(Path(folder))}
        if not set(given.jobs) <= set(jobs):
            parser.error(f"the jobs are {', '.join(jobs)}")
        chance = random.Random(given.seed)
        met = [sweep(jobs[name], Path(folder), given.by, given.cuts, chance) for name in given.jobs or jobs]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
