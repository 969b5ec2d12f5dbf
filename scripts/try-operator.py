#!/usr/bin/python3
"""Holds the operator in store_operator/ to its model, on a real control plane.

Its history conforms, and those of three changed operators do not. The stale view that `check` finds in the model costs
the real operator a StatefulSet, and the fix that passes in the model saves it.
"""

import argparse
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import yaml

from lab.api import wait_for
from lab.history import History, watching
from lab.kubelet import Behaviour, Kubelet
from lab.plane import ROOT, Plane, control_plane
from store_operator.drifted import ExtraObject, MissingWrite, WrongCount
from store_operator.reconciler import Reconciler
from store_operator.stage import Stage, markers

FOLDER = ROOT / "scripts" / "store_operator"
RESTART = ("--fault", "controller-restart=1")
FIX = ("--set", "confirms_uid=true")
STALE_READ = "it is being deleted"


@dataclass(frozen=True)
class Case:
    name: str
    reconciler: Reconciler
    refusal: str = ""  # What `conform` says. Empty if the history conforms.
    options: Sequence[str] = ()
    survives_a_stale_restart: bool | None = None  # None for no restart.


CASES = (
    Case("faithful", Reconciler()),
    Case("wrong-count", WrongCount(), "StatefulSet db is created with an owner, spec.replicas 2"),
    Case("extra-object", ExtraObject(), "Secret db is created"),
    Case("missing-write", MissingWrite(), "the model has more to do"),
    Case("stale-view", Reconciler(), options=RESTART, survives_a_stale_restart=False),
    Case("stale-view-fixed", Reconciler(confirms_uid=True), options=FIX, survives_a_stale_restart=True),
)


def tell(what: str, is_right: bool, detail: str = "") -> bool:
    print(f"{what}: as expected" if is_right else f"{what}: FAILED\n{detail}", flush=True)
    return is_right


def answers(program: Path, what: str, command: str, words: Sequence[str], objection: str) -> bool:
    """Whether it exits 1 and says `objection`, or exits 0 if there is none."""
    result = subprocess.run([program.resolve(), command, FOLDER / "store.kr", *words],
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    is_right = result.returncode == (1 if objection else 0) and objection in result.stdout
    return tell(f"{what}: {command} exits {result.returncode}", is_right, result.stdout)


def prepare(plane: Plane) -> None:
    """The garbage collector looks for new kinds only every 30 s, so the definition hurries to be there as it starts."""
    definition = plane.api.create(yaml.safe_load((FOLDER / "definition.yaml").read_text()))
    wait_for("the definition", lambda: any(
        condition["type"] == "Established" and condition["status"] == "True"
        for condition in plane.api.request("GET", plane.api.path_of(definition))["status"]["conditions"] or []))
    room = {"cpu": "4", "memory": "16Gi", "pods": "110"}
    status = {"capacity": room, "allocatable": room, "conditions": [{"type": "Ready", "status": "True"}]}
    plane.api.create({"kind": "Node", "metadata": {"name": "node-1"}, "status": status})


def play(plane: Plane, history: History, case: Case, out: Path, trim: bool) -> bool:
    stage = Stage(plane, history, case.name, case.reconciler)
    stage.live_twice()
    is_right = True
    if case.survives_a_stale_restart is not None:
        survives = stage.survives_a_stale_restart()
        is_right = tell(f"{case.name}: the live Store {'keeps' if survives else 'loses'} its StatefulSet",
                        survives == case.survives_a_stale_restart)
    stage.keep(out / case.name, trim)
    return is_right


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the kuberace to try")
    parser.add_argument("--port", type=int, default=16443, help="the first of three on 127.0.0.1; default: 16443")
    parser.add_argument("--out", type=Path, default=ROOT / "build" / "operator-histories",
                        help="default: build/operator-histories")
    parser.add_argument("--trim", action="store_true", help="leave out bulky fields that nothing reads")
    arguments = parser.parse_args()
    if not arguments.program.is_file():
        parser.error(f"there is no program {arguments.program}")

    kept = (*RESTART, "--property", "live_objects_are_kept")
    results = [answers(arguments.program, "the model", "check", kept, STALE_READ),
               answers(arguments.program, "the fixed model", "check", (*kept, *FIX), "")]
    with control_plane("1.34", arguments.port) as plane:
        prepare(plane)
        with watching(plane, markers()) as history, Kubelet(plane.api, Behaviour(remove_seconds=0)), \
                ThreadPoolExecutor(len(CASES)) as pool:
            results += pool.map(lambda case: play(plane, history, case, arguments.out, arguments.trim), CASES)
    for case in CASES:
        histories = [f"--history={file}" for file in sorted((arguments.out / case.name).glob("*.json"))]
        results.append(answers(arguments.program, case.name, "conform", (*histories, *case.options), case.refusal))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
