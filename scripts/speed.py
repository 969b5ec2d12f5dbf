"""The search's speed, as ratios of whole processes. Beside peers, no checker's C compilation is counted."""
import json
import math
import os
import re
import statistics
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import library_models
import peers
from timing import KUBERACE, ROOT, THREADS, run, run_from_cold, target

SCALE_DOWN = str(ROOT / "tests/models/scale_down.kr")
BINDS = "liveness binds { forall p: Pod { pod[p].phase == Assumed leadsto pod[p].phase == Bound } }"
# No one step ends this wait, so it takes the search for loops.
STARTS = "liveness starts { forall p: Pod { pod[p].phase == Assumed leadsto pod[p].phase == Running } }"


@dataclass
class Checker:
    name: str
    command: Sequence[str]
    states_pattern: str
    is_slow: bool = False  # Then it is run only once.


@dataclass
class Figures:
    seconds: float
    bytes_a_state: float
    states: int
    output: str


def kuberace(name: str, arguments: str, *targets: str, threads: int = THREADS) -> Checker:
    options = f"{arguments} --threads {threads} --reduce off --backend native --format json --remedies off"
    command = [KUBERACE, "check", *targets, *options.split()]
    run([*command, "--max-states", "1"], statuses=(3,))  # Fills the cache of native code.
    return Checker(f"kuberace, {name}", command, r'"states": (\d+)')


def scale_down(nodes: int, pods: int, symmetry: str, threads: int = THREADS) -> Checker:
    return kuberace(f"{nodes} x {pods}, symmetry {symmetry}, {threads} threads",
                    f"--set nodes={nodes} --set pods={pods} --symmetry {symmetry}", SCALE_DOWN, threads=threads)


def ceiling(nodes: int, pods: int, symmetry: str, log2_slots: int) -> Checker:
    program = f"./ceiling-{nodes}-{pods}-{symmetry}"
    run(["g++", "-std=c++20", "-O3", "-march=native", "-pthread", f"-DN={nodes}", f"-DP={pods}",
         *(["-DSYM"] if symmetry == "on" else []), str(ROOT / "tests/ceiling/ceiling.cpp"), "-o", program])
    return Checker("the ceiling", [program, str(THREADS), str(log2_slots)], r"states (\d+)")


def spin(promela: str, log2_slots: int) -> Checker:
    """Its fastest mode: parallel, breadth-first, and storing hashes in place of states."""
    Path("model.pml").write_text(promela + "\n")
    run(["spin", "-a", "model.pml"])
    flags = "-O3 -march=native -w -DSAFETY -DNOREDUCE -DNOFAIR -DNOBOUNDCHECK -DMEMLIM=20000 -DBFS_PAR"
    run(["cc", *flags.split(), "pan.c", "-o", "pan"])
    return Checker("SPIN, BFS_PAR", ["./pan", "-n", f"-w{log2_slots}", f"-u{THREADS}"], r"(\d+) states, stored", True)


def rumur(nodes: int, pods: int) -> Checker:
    Path("model.m").write_text(peers.murphi(nodes, pods, "Barrier"))
    options = f"--symmetry-reduction exhaustive --threads {THREADS} --deadlock-detection off"
    options += " --counterexample-trace off --set-capacity 1073741824"
    run(["rumur", *options.split(), "--output", "model.c", "model.m"])
    wide_swap = ["-mcx16"] if os.uname().machine == "x86_64" else []
    run(["cc", "-std=c11", "-O3", "-march=native", *wide_swap, "-fwhole-program", "model.c", "-o", "rumur",
         "-lpthread", "-latomic"])
    return Checker("Rumur, exact symmetry", ["./rumur"], r"(\d+) states, \d+ rules fired", True)


def measure(checker: Checker, repeats: int) -> Figures:
    runs = [run(checker.command, statuses=(0, 1)) for _ in range(1 if checker.is_slow else repeats)]
    states = int(re.findall(checker.states_pattern, runs[0].output)[-1])
    figures = Figures(statistics.median(each.seconds for each in runs), max(each.peak_bytes for each in runs) / states,
                      states, runs[0].output)
    print(f"{checker.name:50}{states:12,} states{figures.seconds:8.2f} s{figures.bytes_a_state:8.1f} bytes each",
          flush=True)
    return figures


def compare(repeats: int, *checkers: Checker) -> list[Figures]:
    """All must find the same states, though SPIN's hashes may lose a few."""
    print()
    figures = [measure(checker, repeats) for checker in checkers]
    for checker, found in zip(checkers, figures):
        if abs(found.states - figures[0].states) > (figures[0].states // 100 if "SPIN" in checker.name else 0):
            sys.exit(f"{checker.name} found {found.states} states, not {figures[0].states}")
    return figures


def at_least(bound: float, ratio: float, text: str) -> bool:
    return target(ratio >= bound, f"{ratio:.2f} {text}, of at least {bound}")


def at_most(bound: float, ratio: float, text: str) -> bool:
    return target(ratio <= bound, f"{ratio:.2f} {text}, of at most {bound}")


def against_peers(repeats: int) -> bool:
    met = True
    for nodes, pods, log2_slots in ((3, 3, 25), (2, 4, 24)):
        ours, best, theirs = compare(repeats, scale_down(nodes, pods, "off"), ceiling(nodes, pods, "off", log2_slots),
                                     spin(peers.promela(nodes, pods, "Barrier"), 26))
        met &= at_least(12, theirs.seconds / ours.seconds, "times as fast as SPIN")
        met &= at_most(1.5, ours.seconds / best.seconds, "times the ceiling's time")
        met &= nodes != 3 or at_most(24, ours.bytes_a_state, "bytes a state")
    for nodes, pods, log2_slots in ((3, 4, 23), (4, 4, 26)):
        ours, best = compare(repeats, scale_down(nodes, pods, "on"), ceiling(nodes, pods, "on", log2_slots))
        met &= at_most(3, ours.seconds / best.seconds, "times the ceiling's time")
    ours, theirs = compare(repeats, scale_down(3, 3, "on"), rumur(3, 3))
    met &= at_least(30, theirs.seconds / ours.seconds, "times as fast as Rumur")
    commit = kuberace("two-phase commit", "--set managers=10 --symmetry off",
                      str(ROOT / "tests/models/two_phase_commit.kr"))
    ours, theirs = compare(repeats, commit, spin(peers.two_phase_commit(10), 27))
    return met & at_least(10, theirs.seconds / ours.seconds, "times as fast as SPIN")


def against_itself(repeats: int) -> bool:
    two, one = compare(repeats, scale_down(3, 3, "off"), scale_down(3, 3, "off", threads=1))
    met = at_least(1.8, one.seconds / two.seconds, "times as fast on 2 threads as on 1")

    Path("waits.kr").write_text(f"optional {BINDS}\noptional {STARTS}\n")
    for nodes, pods, symmetry in ((2, 3, "off"), (3, 2, "off"), (2, 3, "on"), (3, 2, "on")):
        size = f"--set nodes={nodes} --set pods={pods} --symmetry {symmetry}"
        safety, binds, starts = compare(repeats, scale_down(nodes, pods, symmetry), *(
            kuberace(name, f"{size} --property {name}", SCALE_DOWN, "waits.kr") for name in ("binds", "starts")))
        met &= at_most(4, binds.seconds / safety.seconds, "times the time of safety for binds")
        met &= at_most(8, starts.seconds / safety.seconds, "times the time of safety for starts")

    ranks = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--mca", "btl", "tcp,self",
             "--mca", "btl_tcp_if_include", "lo", "-n", "2"]
    alone = scale_down(3, 3, "off", threads=1)
    [shared] = compare(repeats, Checker("2 ranks of 1 thread", [*ranks, *alone.command, "--distributed"],
                                        alone.states_pattern))
    print(f"        {json.loads(shared.output)['stats']['bytes_sent'] / shared.states:.1f} bytes sent for each state")
    return met


def pace_from_cold(name: str, arguments: Sequence[str], repeats: int) -> float:
    command = [KUBERACE, "check", *arguments, *f"--threads {THREADS} --reduce off --format json".split()]
    runs = [run_from_cold(command) for _ in range(repeats)]
    stats, seconds = json.loads(runs[0].output)["stats"], statistics.median(each.seconds for each in runs)
    print(f"{name:42}{stats['states']:12,} states of {stats['state_bits']:3} bits{seconds:7.2f} s"
          f"{stats['transitions'] / seconds / 1e6:6.1f} million transitions a second", flush=True)
    return float(stats["transitions"] / seconds)


def on_the_library(repeats: int) -> bool:
    print()
    reference = pace_from_cold("scale_down.kr at 3 x 4", [SCALE_DOWN, "--set", "nodes=3", "--set", "pods=4"], repeats)
    met = True
    for model in library_models.MODELS:
        own = pace_from_cold(model.name, [*model.write(), "--property", "scheduled_pods_fit"], repeats)
        met &= at_most(5, reference / own, "times as many for scale_down.kr")
    return met


def orders_left_out() -> None:
    print(f"\n{'':42}{'variants':>9}{'reduced':>9}{'states':>12}{'in all orders':>15}")
    for scenario in json.loads(run([KUBERACE, "list", "--format", "json"]).output)["scenarios"]:
        reduced, whole = ([each["stats"] for each in json.loads(run(
            [KUBERACE, "test", scenario["name"], "--partial-order", switch, "--format", "json"]).output)["variants"]]
            for switch in ("on", "off"))
        print(f"{scenario['name']:42}{len(whole):9}{sum(each['partial_order'] for each in reduced):9}"
              f"{sum(each['states'] for each in reduced):12,}{sum(each['states'] for each in whole):15,}", flush=True)


def log_chart(left: int, title: str, decades: range, curves: dict[str, list[tuple[int, float]]]) -> str:
    def place(states: float, value: float) -> tuple[int, int]:
        return (round(left + (math.log10(states) - 4) * 70),
                round(230 - (math.log10(value) - decades[0]) * 190 / (len(decades) - 1)))

    parts = [f'<text x="{left}" y="22" font-weight="bold">{title}</text>',
             f'<text x="{left + 140}" y="268" text-anchor="middle">states stored</text>']
    for decade in decades:
        x, y = place(1e4, 10**decade)
        parts.append(f'<path d="M{x} {y}h280" stroke="#8884"/>'
                     f'<text x="{x - 6}" y="{y + 4}" text-anchor="end">{10**decade:g}</text>')
    for decade, label in enumerate(("10k", "100k", "1M", "10M", "100M")):
        parts.append(f'<text x="{left + decade * 70}" y="248" text-anchor="middle">{label}</text>')
    for row, ((name, points), colour) in enumerate(zip(curves.items(), ("#2f81f7", "#d97706"))):
        places = [place(*point) for point in points]
        parts.append(f'<polyline points="{" ".join(f"{x},{y}" for x, y in places)}" fill="none" stroke="{colour}"/>'
                     f'<text x="{left + 8}" y="{56 + 16 * row}" fill="{colour}">{name}</text>')
        parts += [f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>' for x, y in places]
    return "\n".join(parts)


def plot_growth(file: Path) -> None:
    sizes = {"off": ((2, 2), (2, 3), (3, 2), (2, 4), (3, 3)), "on": ((2, 2), (3, 2), (3, 3), (3, 4))}
    measured = {f"symmetry {symmetry}": [measure(scale_down(*size, symmetry), 1) for size in each]
                for symmetry, each in sizes.items()}
    seconds = {name: [(each.states, each.seconds) for each in runs] for name, runs in measured.items()}
    memory = {name: [(each.states, each.bytes_a_state * each.states / 1e6) for each in runs]
              for name, runs in measured.items()}
    file.write_text('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 280" width="720" fill="#808890" '
                    f'font-family="sans-serif" font-size="12">\n{log_chart(50, "Seconds", range(-2, 3), seconds)}\n'
                    f'{log_chart(410, "Peak megabytes", range(1, 5), memory)}\n</svg>\n')
