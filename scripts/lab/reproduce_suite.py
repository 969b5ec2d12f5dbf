"""The bundled incidents, each of which must be reproduced from a fresh trace, and be stopped by its fix."""

import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import ladder
from lab.plane import ROOT, SCRIPT
from lab.reproduce_setup import Refusal

PORTS_PER_RUN = 4
LADDER = "ladder"  # In place of a scenario: its variants are the rungs of ladder.py.


@dataclass(frozen=True)
class Pair:
    scenario: str
    variant: str
    property: str
    kubernetes: str  # For both runs, so that they differ in the fix alone.
    fixed: str
    stopped_by: str  # What the fixed run must end with. A timeout, or any other obstacle, is a failure.
    shows: str = ""  # What the check must have seen in the other run.


PAIRS = {
    "scale-down-race": Pair(
        "scale-down-race", "original", "no_pod_on_deleted_node", "1.34", "taint-sleep-recheck",
        r"looks again 5s after the taint, .* sees etl-\w+ on node-a, and lifts the taint"),
    "slow-scheduler": Pair(
        "scale-down-race", "slow-scheduler", "no_pod_on_deleted_node", "1.34", "taint-sleep-recheck",
        r"the scheduler picks node-b for etl-\w+; node-a has the taints .*ToBeDeletedByClusterAutoscaler"),
    "taint-eviction-loop": Pair(
        "taint-eviction-loop", "original", "no_pod_churn", "1.18", "copy-tolerations",
        r"leaves checkpoint-\w+, which tolerates dedicated, though it has deleted a later probe"),
    "image-pull-backoff": Pair(
        "image-pull-backoff", "current", "job_finishes", "1.34", "job-deadline",
        r"Job report-\d+ has the condition \w+ \(DeadlineExceeded\)"),
    "stolen-room": Pair(
        LADDER, "dump-stolen-room", "pods_get_scheduled", "1.34", "dump-enough-room",
        r"the API server takes the Binding, and big-\w+ has nodeName node-\d+",
        shows=r"big-\w+ still without a node .* Unschedulable: .* 29 Insufficient cpu"),
}


def arguments_for(pair: Pair, variant: str, folder: Path) -> tuple[list[str], str]:
    """In that folder: what checks the variant, and what drives a trace against it."""
    if pair.scenario != LADDER:
        return ["check", pair.scenario, f"--variant={variant}"], f"--variant={variant}"
    check = next(rung for rung in ladder.rungs() if rung.name == variant).write(folder)
    return check, check[1]


def find_trace(pair: Pair, kuberace: Path, folder: Path) -> Path:
    found = subprocess.run([kuberace, *arguments_for(pair, pair.variant, folder)[0], "--property", pair.property,
                            "--kubernetes", pair.kubernetes, "--remedies=off", "--trace-dir", folder],
                           capture_output=True, text=True, cwd=folder)
    if found.returncode != 1:
        raise Refusal(f"kuberace finds no violation of {pair.property} in {pair.scenario}: {found.stderr.strip()}")
    return folder / f"{pair.property}.json"


def run_pair(pair: Pair, kuberace: Path, port: int) -> list[tuple[bool, str]]:
    """The two run side by side, as both mostly wait."""
    def attempt(variant: str, first_port: int, status: int, ending: str) -> tuple[bool, str]:
        started = time.monotonic()
        _, against = arguments_for(pair, variant, Path(folder))
        done = subprocess.run([sys.executable, ROOT / "scripts" / "reproduce.py", trace, against,
                               f"--kuberace={kuberace}", f"--port={first_port}"],
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, cwd=folder)
        title = f"{pair.scenario}: the trace of {pair.variant}, against {variant}"
        print(f"== {title}\n{done.stdout}", flush=True)
        met = done.returncode == status and re.search(ending, done.stdout, re.MULTILINE) is not None
        verdict = f"exit {done.returncode} in {time.monotonic() - started:.0f} s"
        return met, f"ok      {title}: {verdict}" if met else f"FAILED  {title}: {verdict}; wanted {status}, /{ending}/"

    subprocess.run([SCRIPT, "install", "--release", pair.kubernetes], check=True)
    with tempfile.TemporaryDirectory(prefix="reproduce-") as folder, ThreadPoolExecutor(2) as pool:
        trace = find_trace(pair, kuberace, Path(folder))
        runs = [pool.submit(attempt, pair.variant, port, 0, f"^REPRODUCED {pair.property}: {pair.shows}"),
                pool.submit(attempt, pair.fixed, port + PORTS_PER_RUN, 1, f"^NOT REPRODUCED .*{pair.stopped_by}")]
        return [run.result() for run in runs]


def run_suite(chosen: list[str], kuberace: Path, port: int) -> bool:
    results = [result for name in chosen or PAIRS for result in run_pair(PAIRS[name], kuberace, port)]
    print(*(line for _, line in results), sep="\n")
    return all(met for met, _ in results)
