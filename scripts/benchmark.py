#!/usr/bin/env python3
"""Time kuberace beside SPIN and Rumur on scale_down.kr, with a cold cache on each scenario and on manifests, and
its proofs, solutions and answers at the prompt.

Run scripts/setup spin rumur first. Times are of whole processes; compiling a checker is not counted for any of the
three. All of them must find the same number of states. Exits 1 if a target is missed.
"""
import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bundles
import peers

ROOT = Path(__file__).resolve().parent.parent
KUBERACE = str(ROOT / "build/kuberace")
THREADS = 2
LEAST_SPEEDUP = 5
MOST_BYTES_A_STATE = 32
MOST_SECONDS_A_VARIANT = 5
MOST_SECONDS_FOR_ALL_VARIANTS = 60
MOST_SECONDS_A_BUNDLE = 2
FEW_WORKLOADS, MANY_WORKLOADS = 12, 120
MOST_GROWTH = 15
MOST_BYTES_A_BUNDLE = 10**9
MOST_SECONDS_A_PROOF = 15
MOST_SECONDS_A_CONDITION = 60
MOST_SECONDS_A_TYPED_INVARIANT = 1


@dataclass
class Run:
    seconds: float
    peak_bytes: int
    output: str


@dataclass
class Checker:
    name: str
    command: Sequence[str]
    states_pattern: str


@dataclass
class Question:
    arguments: str
    is_right: Callable[[Any], bool]  # Of the JSON report.
    most_seconds: int = MOST_SECONDS_A_PROOF


def run(command: Sequence[str], statuses: Sequence[int] = (0,)) -> Run:
    start = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in statuses:
        sys.exit(f"{' '.join(command)} failed:\n{output}")
    return Run(time.monotonic() - start, usage.ru_maxrss * 1024, output)


def kuberace(nodes: int, pods: int, backend: str, symmetry: str) -> Checker:
    options = f"--set nodes={nodes} --set pods={pods} --threads {THREADS} --reduce off --format json"
    options += f" --backend {backend} --symmetry {symmetry}"
    command = [KUBERACE, "check", str(ROOT / "tests/models/scale_down.kr"), *options.split()]
    run(command)  # Fills the cache of native code.
    return Checker(f"kuberace, {backend}, symmetry {symmetry}", command, r'"states": (\d+)')


def spin(nodes: int, pods: int) -> list[Checker]:
    Path("model.pml").write_text(peers.promela(nodes, pods, "Barrier") + "\n")
    run(["spin", "-a", "model.pml"])
    flags = "-O3 -march=native -w -DSAFETY -DNOREDUCE -DNOFAIR -DNOBOUNDCHECK -DMEMLIM=20000".split()
    run(["cc", *flags, "-DBFS", "pan.c", "-o", "pan-serial"])
    run(["cc", *flags, "-DBFS_PAR", "pan.c", "-o", "pan-parallel"])
    stored = r"(\d+) states, stored"
    return [
        Checker("SPIN, breadth-first, 1 core", ["./pan-serial", "-n", "-w26"], stored),
        Checker(f"SPIN, BFS_PAR, {THREADS} cores", ["./pan-parallel", "-n", "-w26", f"-u{THREADS}"], stored),
    ]


def rumur(nodes: int, pods: int, symmetry: str) -> Checker:
    Path("model.m").write_text(peers.murphi(nodes, pods, "Barrier"))
    options = f"--symmetry-reduction {symmetry} --threads {THREADS} --deadlock-detection off"
    options += " --counterexample-trace off --set-capacity 1073741824"
    run(["rumur", *options.split(), "--output", "model.c", "model.m"])
    wide_swap = ["-mcx16"] if os.uname().machine == "x86_64" else []
    program = f"./rumur-{symmetry}"
    run(["cc", "-std=c11", "-O3", "-march=native", *wide_swap, "-fwhole-program", "model.c", "-o", program,
         "-lpthread", "-latomic"])
    return Checker(f"Rumur, symmetry {symmetry}", [program], r"(\d+) states, \d+ rules fired")


def compare(checkers: Sequence[Checker], repeats: int) -> dict[str, tuple[float, float]]:
    """Prints a table, and returns each checker's seconds and bytes a state. Ratios are to the first checker."""
    figures: dict[str, tuple[float, float]] = {}
    expected = 0
    print(f"{'':38}{'states':>12}{'seconds':>9}{'ratio':>7}{'bytes a state':>15}")
    for checker in checkers:
        runs = [run(checker.command) for _ in range(repeats if checker.command[0] == KUBERACE else 1)]
        states = int(re.findall(checker.states_pattern, runs[0].output)[-1])
        expected = expected or states
        # BFS_PAR stores hashes, and so may lose a few states.
        if abs(states - expected) > (expected // 100 if "BFS_PAR" in checker.name else 0):
            sys.exit(f"{checker.name} found {states} states, not {expected}")
        seconds = statistics.median(each.seconds for each in runs)
        figures[checker.name] = seconds, max(each.peak_bytes for each in runs) / states
        ratio = seconds / figures[checkers[0].name][0]
        print(f"{checker.name:38}{states:12,}{seconds:9.2f}{ratio:7.1f}{figures[checker.name][1]:15.1f}", flush=True)
    print()
    return figures


def target(met: bool, text: str) -> bool:
    print(f"{'met   ' if met else 'MISSED'}  {text}")
    return met


def against_peers(nodes: int, pods: int, repeats: int) -> bool:
    ours, spins = kuberace(nodes, pods, "native", "off"), spin(nodes, pods)
    figures = compare([ours, kuberace(nodes, pods, "interpreter", "off"), *spins, rumur(nodes, pods, "off")], repeats)
    compare([kuberace(nodes, pods, "native", "on"), rumur(nodes, pods, "exhaustive")], repeats)
    seconds, size = figures[ours.name]
    speedup = min(figures[checker.name][0] for checker in spins) / seconds
    return all([
        target(speedup >= LEAST_SPEEDUP, f"{speedup:.1f} times SPIN's fastest mode, of at least {LEAST_SPEEDUP}"),
        target(size <= MOST_BYTES_A_STATE, f"{size:.1f} bytes a state, of at most {MOST_BYTES_A_STATE}"),
    ])


def scenarios() -> bool:
    times = []
    for scenario in json.loads(run([KUBERACE, "list", "--format", "json"]).output)["scenarios"]:
        for variant in scenario["variants"]:
            os.environ["XDG_CACHE_HOME"] = tempfile.mkdtemp(dir=Path.cwd())
            times.append(run([KUBERACE, "test", scenario["name"], "--variant", variant["name"]]).seconds)
            print(f"{scenario['name'] + ', ' + variant['name']:59}{times[-1]:7.2f}", flush=True)
    return all([
        target(max(times) <= MOST_SECONDS_A_VARIANT,
               f"{max(times):.2f} s for the slowest variant, of at most {MOST_SECONDS_A_VARIANT}"),
        target(sum(times) <= MOST_SECONDS_FOR_ALL_VARIANTS,
               f"{sum(times):.1f} s for them all, of at most {MOST_SECONDS_FOR_ALL_VARIANTS}"),
    ])


def check_from_cold(bundle: Path, options: Sequence[str], repeats: int) -> Run:
    """Prints a row, and returns the median time with the highest peak."""
    runs = []
    for _ in range(repeats):
        os.environ["XDG_CACHE_HOME"] = tempfile.mkdtemp(dir=Path.cwd())
        runs.append(run([KUBERACE, "check", str(bundle), "--format", "json", *options]))
    stats = json.loads(runs[0].output)["stats"]
    seconds, peak = statistics.median(each.seconds for each in runs), max(each.peak_bytes for each in runs)
    print(f"{' '.join([bundle.name, *options]):48}{stats['parts']:6}{stats['parts'] - stats['repeated_parts']:9}"
          f"{stats['states']:10,}{seconds:9.2f}{peak / 1e6:9.0f}", flush=True)
    return Run(seconds, peak, runs[0].output)


def manifests(real: Path | None, repeats: int) -> bool:
    few, many = (Path(f"{count}-workloads.json") for count in (FEW_WORKLOADS, MANY_WORKLOADS))
    few.write_text(bundles.bundle(FEW_WORKLOADS))
    many.write_text(bundles.bundle(MANY_WORKLOADS))
    met = True
    for options in ((), ("--event", "drain:any")):
        print(f"\n{'':48}{'parts':>6}{'searched':>9}{'states':>10}{'seconds':>9}{'peak MB':>9}")
        small, large = (check_from_cold(bundle, options, repeats) for bundle in (few, many))
        cold = check_from_cold(real, options, repeats) if real else small
        growth = large.seconds / small.seconds
        if not options:
            met &= target(cold.seconds < MOST_SECONDS_A_BUNDLE,
                          f"{cold.seconds:.2f} s for {(real or few).name}, of under {MOST_SECONDS_A_BUNDLE}")
        met &= target(growth <= MOST_GROWTH, f"{growth:.1f} times as long for {many.name}, of at most {MOST_GROWTH}")
        met &= target(large.peak_bytes < MOST_BYTES_A_BUNDLE,
                      f"{large.peak_bytes / 1e6:.0f} MB for {many.name}, of under {MOST_BYTES_A_BUNDLE / 1e6:.0f}")
    return met


def proved(name: str, scope: str = "") -> Callable[[Any], bool]:
    return lambda report: any(each["name"] == name and each["proof"] and scope in (each["proof"]["scope"] or "")
                              for each in report["properties"])


def violated(report: Any) -> bool:
    return bool(report["verdict"] == "violated")


def at_least(seconds: int) -> Callable[[Any], bool]:
    return lambda report: [(report["solution"] or {}).get(end) for end in ("min", "max")] == [seconds * 1000, None]


def outlasts_the_lags(report: Any) -> bool:
    left, _, right = (report["solution"] or {}).get("condition", "").partition(" > ")
    return bool(left == "delay" and sorted(right.split(" + ")) == ["autoscaler_lag", "bind_latency", "scheduler_lag"])


def questions() -> list[Question]:
    counts, placement = "restart_count_monotonic", "no_pod_on_deleted_node"
    scale_down = f"prove scale_down.kr --property {placement}"
    delay = "solve taint_delay.kr --for delay"
    return [
        Question(f"prove scale_down.kr --property {counts} --set nodes=3 --set pods=3 --set max_restarts=1000000000",
                 proved(counts)),
        Question("prove restart-count --variant current", proved(counts, "for any max_restarts")),
        Question(f"{scale_down} --any-size", proved(placement, "any number")),
        Question(f"{scale_down} --set fix=Recheck", violated),
        Question(f"{scale_down} --set fix=Recheck --any-size", violated),
        Question(delay, at_least(5)),
        Question("solve scale-down-race --variant taint-sleep-recheck --for delay", at_least(5)),
        Question(f"{delay} --set scheduler_lag=3s --set bind_latency=7s --set autoscaler_lag=2s", at_least(13)),
        Question(f"{delay} --set scheduler_lag=unbounded", lambda report: report["solution"] is None),
        Question("solve crash_loop.kr --for cap", at_least(77)),
        Question(f"{delay} --for scheduler_lag --for bind_latency --for autoscaler_lag", outlasts_the_lags,
                 MOST_SECONDS_A_CONDITION),
    ]


def proofs(repeats: int) -> bool:
    met = True
    for question in questions():
        words = [str(ROOT / "tests/models" / word) if word.endswith(".kr") else word
                 for word in question.arguments.split()]
        runs = []
        for _ in range(repeats):
            os.environ["XDG_CACHE_HOME"] = tempfile.mkdtemp(dir=Path.cwd())
            runs.append(run([KUBERACE, *words, "--format", "json"], statuses=(0, 1, 3)))
        reports = [json.loads(each.output) for each in runs]
        right = all(report["verdict"] != "inconclusive" and question.is_right(report) for report in reports)
        seconds = statistics.median(each.seconds for each in runs)
        met &= target(right and seconds < question.most_seconds,
                      f"{seconds:5.2f} s, of under {question.most_seconds}: {question.arguments}"
                      f"{'' if right else ' (not the right answer)'}")
    return met


def time_answers(command: Sequence[str], lines: Sequence[str]) -> list[tuple[float, str]]:
    """Types each line into one session, and times it until the closing line of its answer."""
    answers = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdin is not None and process.stdout is not None
        for line in lines:
            start, answer = time.monotonic(), ""
            print(line, file=process.stdin, flush=True)
            for printed in process.stdout:
                answer += printed
                if printed.startswith(("Searched", "Answered")):
                    break
            answers.append((time.monotonic() - start, answer))
    return answers


def typed_invariants(nodes: int, pods: int, repeats: int) -> bool:
    command = [KUBERACE, "explore", str(ROOT / "tests/models/scale_down.kr"), "--threads", str(THREADS),
               "--set", f"nodes={nodes}", "--set", f"pods={pods}"]
    typed = {
        "forall p: Pod { pod[p].phase == Absent implies pod[p].node == none }": "HOLDS",
        "forall n: Node { autoscaler.stage[n] == Cleared implies !occupied(n) }": "HOLDS",
        "forall p: Pod { pod[p].restarts > 0 implies pod[p].phase in {Running, Failed} }": "HOLDS",
        "exists n: Node { node[n] != Deleted }": "VIOLATED",
        "forall p: Pod { pod[p].phase == Failed implies old(pod[p].phase) in {Running, Failed} }": "HOLDS",
    }
    os.environ["XDG_CACHE_HOME"] = tempfile.mkdtemp(dir=Path.cwd())
    sessions = [time_answers(command, ["check", *(f"invariant {each}" for each in typed)]) for _ in range(repeats)]
    print(f"        {statistics.median(session[0][0] for session in sessions):5.2f} s for the first check")
    met = True
    for index, (condition, verdict) in enumerate(typed.items(), 1):
        seconds = statistics.median(session[index][0] for session in sessions)
        right = all(verdict in session[index][1] for session in sessions)
        met &= target(right and seconds < MOST_SECONDS_A_TYPED_INVARIANT,
                      f"{seconds:5.2f} s, of under {MOST_SECONDS_A_TYPED_INVARIANT}: {condition}"
                      f"{'' if right else ' (not the right answer)'}")
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=["peers", "scenarios", "manifests", "proofs", "explore"])
    parser.add_argument("--bundle", type=lambda name: Path(name).resolve(),
                        help="healthy manifests to time from cold, in place of twelve generated Deployments")
    parser.add_argument("--nodes", type=int, default=3)
    parser.add_argument("--pods", type=int, default=3)
    parser.add_argument("--repeats", type=int, default=3, help="runs of kuberace to take the median of")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["XDG_CACHE_HOME"] = scratch
        met = True
        if arguments.only in (None, "peers"):
            met &= against_peers(arguments.nodes, arguments.pods, arguments.repeats)
        if arguments.only in (None, "scenarios"):
            met &= scenarios()
        if arguments.only in (None, "manifests"):
            met &= manifests(arguments.bundle, arguments.repeats)
        if arguments.only in (None, "proofs"):
            met &= proofs(arguments.repeats)
        if arguments.only in (None, "explore"):
            met &= typed_invariants(arguments.nodes, arguments.pods, arguments.repeats)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
