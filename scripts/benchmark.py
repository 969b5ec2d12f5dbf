#!/usr/bin/env python3
"""Time kuberace: its search beside SPIN, Rumur and a hand-written one, its scenarios and manifests with a cold cache,
the loading of large dumps, the ladder of production set-ups, its proofs, solutions and answers at the prompt, long
histories, which it records on a real control plane, and every command on a small input and a large one.

Run scripts/setup spin rumur libopenmpi-dev python3-yaml first. Exits 1 if a target is missed.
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
import commands
import editing
import gate
import ladder
import loading
import speed
from timing import KUBERACE, ROOT, THREADS, Run, run, run_from_cold, target

MOST_SECONDS_FOR_KIVI = 0.3
MOST_SECONDS_AN_INCIDENT = 10
MOST_SECONDS_A_VARIANT = 5
MOST_SECONDS_FOR_ALL_VARIANTS = 60
MOST_SECONDS_A_BUNDLE = 2
FEW_WORKLOADS, MANY_WORKLOADS = 12, 120
MOST_GROWTH = 15
MOST_BYTES_A_BUNDLE = 10**9
MOST_SECONDS_A_RUNG = 10
MOST_SECONDS_A_LONG_RUNG = {"dump-upgrade": 30, "dump-large": 60, "dump-large-stolen-room": 60,
                            "dump-autoscaler": 40, "guarded-local-volumes": 15, "guarded-zone-loss": 15}
MOST_GIBIBYTES_A_RUNG = 2
MOST_GROWTH_WITH_NODES = 30
MOST_SECONDS_A_TROUBLE = 3
MOST_SECONDS_A_CHART = 10
MOST_SECONDS_A_DUMP = 40
MOST_SECONDS_A_PROOF = 15
MOST_SECONDS_A_CONDITION = 60
MOST_SECONDS_A_TIMED_PROOF = 20
MOST_SECONDS_A_TYPED_INVARIANT = 1
MOST_SECONDS_A_HISTORY = 10


@dataclass
class Question:
    arguments: str
    is_right: Callable[[Any], bool]  # Of the JSON report.
    most_seconds: int = MOST_SECONDS_A_PROOF


def time_variants(from_the_field: bool) -> dict[str, float]:
    times = {}
    for scenario in json.loads(run([KUBERACE, "list", "--format", "json"]).output)["scenarios"]:
        if scenario["name"].startswith("incidents/") != from_the_field:
            continue
        for variant in scenario["variants"]:
            name = f"{scenario['name']}, {variant['name']}"
            times[name] = run_from_cold([KUBERACE, "test", scenario["name"], "--variant", variant["name"]]).seconds
            print(f"{name:69}{times[name]:7.2f}", flush=True)
    return times


def scenarios() -> bool:
    times = time_variants(False).values()
    return all([
        target(max(times) <= MOST_SECONDS_A_VARIANT,
               f"{max(times):.2f} s for the slowest variant, of at most {MOST_SECONDS_A_VARIANT}"),
        target(sum(times) <= MOST_SECONDS_FOR_ALL_VARIANTS,
               f"{sum(times):.1f} s for them all, of at most {MOST_SECONDS_FOR_ALL_VARIANTS}"),
    ])


def incidents() -> bool:
    times = time_variants(True)
    kivi = {name: seconds for name, seconds in times.items() if name.startswith("incidents/c")}
    slowest = max(times.values())
    print(f"        {sum(times.values()):.1f} s for all {len(times)}")
    return all([
        *(target(seconds < MOST_SECONDS_FOR_KIVI, f"{seconds:.2f} s, of under {MOST_SECONDS_FOR_KIVI}: {name}")
          for name, seconds in kivi.items()),
        target(slowest <= MOST_SECONDS_AN_INCIDENT,
               f"{slowest:.2f} s for the slowest variant, of at most {MOST_SECONDS_AN_INCIDENT}"),
    ])


def check_from_cold(bundle: Path, options: Sequence[str], repeats: int) -> Run:
    """Prints a row, and returns the median time with the highest peak."""
    runs = [run_from_cold([KUBERACE, "check", str(bundle), "--format", "json", *options]) for _ in range(repeats)]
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
        print(f"\n{'':48}{'slices':>6}{'searched':>9}{'states':>10}{'seconds':>9}{'peak MB':>9}")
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


def climb(rung: ladder.Rung, repeats: int) -> tuple[bool, float | None]:
    """Prints a row. Returns whether it meets its targets, and the median time if every answer was right."""
    most_seconds = MOST_SECONDS_A_LONG_RUNG.get(rung.name, MOST_SECONDS_A_RUNG)
    command = [KUBERACE, *rung.write(Path.cwd()), "--format", "json", "--threads", str(THREADS),
               "--max-memory", f"{MOST_GIBIBYTES_A_RUNG}Gi", "--timeout", f"{2 * most_seconds}s"]
    runs: list[Run] = []
    right = True
    while right and len(runs) < repeats:
        runs.append(run_from_cold(command, statuses=(0, 1, 2, 3)))
        # A refusal has no report.
        right = bool(runs[-1].output) and rung.is_right(json.loads(runs[-1].output))
    seconds, peak = statistics.median(each.seconds for each in runs), max(each.peak_bytes for each in runs)
    met = target(right and seconds < most_seconds and peak < MOST_GIBIBYTES_A_RUNG * 2**30,
                 f"{seconds:6.2f} s, of under {most_seconds}, in {peak / 1e6:4.0f} MB: {rung.name}"
                 f"{'' if right else ' (not the right answer)'}")
    return met, seconds if right else None


def climb_ladder(rungs: Sequence[ladder.Rung], repeats: int) -> bool:
    met, seconds = True, {}
    for rung in rungs:
        rung_met, seconds[rung.name] = climb(rung, repeats)
        met &= rung_met
    if not {"dump", "dump-large"} <= seconds.keys():
        return met
    small, large = seconds["dump"], seconds["dump-large"]
    if small is None or large is None:
        return target(False, "dump and dump-large cannot be compared without their right answers")
    return met & target(large / small <= MOST_GROWTH_WITH_NODES,
                        f"{large / small:.1f} times as long for ten times the nodes, of at most "
                        f"{MOST_GROWTH_WITH_NODES}")


def trouble(repeats: int) -> bool:
    folder, met = ROOT / "tests/trouble/cases", True
    for line in (folder / "cases.txt").read_text().splitlines():
        if not line or line.startswith("#"):
            continue
        status, _, arguments, *_ = line.split("|")
        words = [re.sub(r"(?=[\w-]+\.yaml)", f"{folder}/", word, count=1) for word in arguments.split()]
        seconds = statistics.median(run_from_cold([KUBERACE, *words], [int(status)]).seconds for _ in range(repeats))
        met &= target(seconds < MOST_SECONDS_A_TROUBLE,
                      f"{seconds:5.2f} s, of under {MOST_SECONDS_A_TROUBLE}:{arguments}")
    return met


def gets_a_verdict(file: Path, options: str, most_seconds: int, repeats: int, on_every_property: bool) -> bool:
    command = [KUBERACE, "check", str(file), *options.split(), "--format", "json",
               "--threads", str(THREADS), "--timeout", f"{2 * most_seconds}s"]
    runs = [run_from_cold(command, statuses=(0, 1, 3)) for _ in range(repeats)]
    report, seconds = json.loads(runs[0].output), statistics.median(each.seconds for each in runs)
    undecided = [each["name"] for each in report["properties"] if each["verdict"] == "inconclusive"]
    is_decided = report["verdict"] != "inconclusive" and not (on_every_property and undecided)
    return target(is_decided and seconds < most_seconds,
                  f"{seconds:6.2f} s, of under {most_seconds}, in {runs[0].peak_bytes / 1e6:4.0f} MB: {file.name}, "
                  f"{report['verdict']}{''.join(f', {name} undecided' for name in undecided)}")


def real_inputs(charts: Sequence[Path], dumps: Sequence[Path], repeats: int) -> bool:
    return all([*(gets_a_verdict(file, "--autoscaler 1.34", MOST_SECONDS_A_CHART, repeats, False) for file in charts),
                *(gets_a_verdict(file, "--event drain:any", MOST_SECONDS_A_DUMP, repeats, True) for file in dumps)])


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
        Question(f"prove scale-down-race --variant taint-sleep-recheck --property {placement}", proved(placement),
                 MOST_SECONDS_A_TIMED_PROOF),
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
        runs = [run_from_cold([KUBERACE, *words, "--format", "json"], statuses=(0, 1, 3)) for _ in range(repeats)]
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


def typed_invariants(repeats: int) -> bool:
    command = [KUBERACE, "explore", str(ROOT / "tests/models/scale_down.kr"), "--threads", str(THREADS),
               "--set", "nodes=3", "--set", "pods=3"]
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


def histories(repeats: int) -> bool:
    run([str(ROOT / "scripts/record.py"), "long-*", "--out", "histories"])
    met = True
    for folder in sorted(Path("histories").iterdir()):
        files = [word for file in folder.glob("*.json") for word in ("--history", str(file))]
        command = [KUBERACE, "conform", str(folder / "bundle.yaml"), *files, "--format", "json"]
        runs = [run(command + (folder / "options").read_text().split()) for _ in range(repeats)]
        stats, seconds = json.loads(runs[0].output)["stats"], statistics.median(each.seconds for each in runs)
        met &= target(seconds < MOST_SECONDS_A_HISTORY, f"{seconds:5.2f} s, of under {MOST_SECONDS_A_HISTORY}: "
                      f"{folder.name}, {stats['events']:,} events of which {stats['followed']} are followed")
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only",
                        choices=["peers", "engine", "library", "orders", "scenarios", "incidents", "manifests",
                                 "loading", "ladder", "trouble", "real", "gate", "proofs", "explore", "lsp",
                                 "histories", "commands"])
    parser.add_argument("--charts", nargs="+", default=[], type=lambda name: Path(name).resolve(), metavar="FILE",
                        help="rendered charts to time in a review, and beside a cluster autoscaler")
    parser.add_argument("--dumps", nargs="+", default=[], type=lambda name: Path(name).resolve(), metavar="FILE",
                        help="dumps of clusters to time in a review, and under a drain of any node")
    parser.add_argument("--bundle", type=lambda name: Path(name).resolve(),
                        help="healthy manifests to time from cold, in place of twelve generated Deployments")
    rungs = {rung.name: rung for rung in ladder.rungs()}
    parser.add_argument("--rung", action="append", choices=rungs, metavar="NAME",
                        help="time this rung of the ladder, in place of all; repeatable")
    parser.add_argument("--command", action="append", default=[], metavar="NAME",
                        help="time this one of the commands, in place of all; repeatable")
    parser.add_argument("--seed", type=int, default=21, help="for the large inputs of the commands")
    parser.add_argument("--plot", type=lambda name: Path(name).resolve(), help="draw time and memory against size here")
    parser.add_argument("--repeats", type=int, default=3, help="runs of kuberace to take the median of")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["XDG_CACHE_HOME"] = scratch
        met = True
        if arguments.only in (None, "peers"):
            met &= speed.against_peers(arguments.repeats)
        if arguments.only in (None, "engine"):
            met &= speed.against_itself(arguments.repeats)
        if arguments.only in (None, "library"):
            met &= speed.on_the_library(arguments.repeats)
        if arguments.only in (None, "orders"):
            speed.orders_left_out()
        if arguments.plot:
            speed.plot_growth(arguments.plot)
        if arguments.only in (None, "scenarios"):
            met &= scenarios()
        if arguments.only in (None, "incidents"):
            met &= incidents()
        if arguments.only in (None, "manifests"):
            met &= manifests(arguments.bundle, arguments.repeats)
        if arguments.only in (None, "loading"):
            met &= loading.dumps(arguments.repeats)
        if arguments.only in (None, "ladder"):
            met &= climb_ladder([rungs[name] for name in arguments.rung or rungs], arguments.repeats)
        if arguments.only in (None, "trouble"):
            met &= trouble(arguments.repeats)
        if arguments.only in (None, "real"):
            met &= real_inputs(arguments.charts, arguments.dumps, arguments.repeats)
        if arguments.only in (None, "gate"):
            met &= gate.reviews(arguments.charts, arguments.dumps, arguments.repeats)
            met &= gate.small_change(arguments.repeats)
        if arguments.only in (None, "proofs"):
            met &= proofs(arguments.repeats)
        if arguments.only in (None, "explore"):
            met &= typed_invariants(arguments.repeats)
        if arguments.only in (None, "lsp"):
            met &= editing.diagnostics(arguments.repeats)
        if arguments.only in (None, "histories"):
            met &= histories(arguments.repeats)
        if arguments.only in (None, "commands"):
            met &= commands.every_command(arguments.seed, arguments.command, arguments.repeats)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
